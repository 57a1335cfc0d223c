//! Queues that an edit has left in old text: where they will go on, and the notes that say so.

use crate::agent::session::Session;
use crate::agent::state::{Doing, Inside, Origin, Queue, Scope, Strand};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Detour, StepKind};
use crate::solver::Machine;
use crate::term::Term;

impl Session<'_> {
    /// Readies the queues of the NPC in this seat for the new text, and notes what they will lose.
    pub(super) fn follow_edits(&mut self, m: &mut Machine, id: u32, notes: &mut Vec<Diagnostic>) {
        let Some(seat) = self.s.roster.seat_mut(id) else { return };
        let (npc, Some(mut mind)) = (seat.name().clone(), seat.mind.take()) else { return };
        for queue in &mut mind.queues {
            queue.strand.for_each(&mut leave_unbegun);
            let before = notes.len();
            queue
                .strand
                .tree()
                .for_each(|strand| self.note_old_text(m, &npc, (queue, strand), (notes, before)));
        }
        if let Some(seat) = self.s.roster.seat_mut(id) {
            seat.mind = Some(mind);
        }
    }

    /// Adds the notes for one strand, but for those that its queue has had from the index `before` on.
    fn note_old_text(
        &self,
        m: &mut Machine,
        npc: &Term,
        (queue, strand): (&Queue, &Strand),
        (notes, before): (&mut Vec<Diagnostic>, usize),
    ) {
        let calls =
            strand.scoped_frames().filter(|(frame, _)| matches!(frame.inside, Inside::Call));
        let own_frames = &strand.frames[strand.first_own_frame()..];
        let at = strand.scope.step(strand.at).map(|_| strand.at);
        let at = at.or(own_frames.last().map(|frame| frame.step));
        let places = calls.map(|(frame, scope)| (scope, frame.step));
        let (mut call, mut has_way_out) = (None, false);
        for (scope, at) in places.chain(at.map(|at| (&strand.scope, at))) {
            let note = match scope.body.gives_way() {
                true => detour(npc, scope, at),
                false if has_way_out => None,
                false => self.dead_end(m, npc, scope, at).map(|note| {
                    note.label(
                        call.unwrap_or_else(|| self.beginning(npc, queue)),
                        "called from here",
                    )
                }),
            };
            // A script that calls itself may be there many times.
            let is_new = |note: &Diagnostic| {
                notes[before..].iter().all(|own| own.message() != note.message())
            };
            notes.extend(note.filter(is_new));
            has_way_out |= scope.body.gives_way();
            call =
                scope.step(at).map(|step| step.span).filter(|span| *span != Span::NOWHERE).or(call);
        }
    }

    /// The note for steps that no new text replaces, if they loop or cannot go on.
    fn dead_end(&self, m: &mut Machine, npc: &Term, scope: &Scope, at: u32) -> Option<Diagnostic> {
        let body = Some(&scope.body).filter(|body| body.number.is_none())?;
        let message = match &body.heading {
            Some(heading) => {
                body.next_stop(at)?;
                let script = scope.filled(&heading.head).renumbered().brief();
                format!("keeps the old text of {script}, as that script is no longer declared")
            }
            None => {
                let mut acts =
                    body.steps.iter().filter(|step| !matches!(step.kind, StepKind::Goal(_)));
                let action = acts.find_map(|step| step.missing(m, self.program))?;
                format!("keeps the steps that it was given, but there is no action {action}")
            }
        };
        let note = Diagnostic::note("old-text", format!("{} {message}", npc.brief()));
        Some(note.help("declare it again under its old name, or give the NPC new steps"))
    }

    /// Where the declaration that started a queue is written.
    fn beginning(&self, npc: &Term, queue: &Queue) -> Span {
        let own_steps = || {
            let member = self.s.cast.members.iter().find(|member| member.name == *npc)?;
            Some(member.body.steps.first()?.span)
        };
        match &queue.origin {
            Origin::Goal(cause) | Origin::Reaction(cause) => cause.span,
            Origin::Steps => own_steps().unwrap_or(Span::NOWHERE),
            Origin::Order | Origin::Party(_) => Span::NOWHERE,
        }
    }
}

/// The note for old text that will go on in the new text at another place than the matching one.
fn detour(npc: &Term, scope: &Scope, at: u32) -> Option<Diagnostic> {
    let stop = scope.body.next_stop(at)?;
    let (landing, heading) = (scope.body.landing(stop)?, scope.body.heading.as_ref()?);
    let (npc, kind) = (npc.brief(), heading.kind.name());
    let routine = scope.filled(&heading.head).renumbered().brief();
    let lost =
        || format!("{npc} loses its place in the {kind} {routine}, which an edit has changed");
    let (message, label) = match landing.detour {
        Detour::None => return None,
        Detour::Ended => (lost(), "it goes on after this"),
        Detour::Elsewhere => (lost(), "it goes on from here"),
        Detour::Restart => (
            format!("{npc} starts the {kind} {routine} over, as an edit has changed how it begins"),
            "the new text",
        ),
        Detour::Removed => {
            (format!("{npc} leaves the {kind} {routine}, as it is no longer declared"), "")
        }
    };
    Some(Diagnostic::note("not-kept", message).label(landing.span, label))
}

/// A turn that ends an action also begins the next pass or call. If that is in old text and has
/// taken no step, this goes back to where it began, so that the new text applies to all of it.
fn leave_unbegun(strand: &mut Strand) {
    if !matches!(strand.doing, Doing::Nothing)
        || (strand.lane.depth() > 0 && strand.frames.is_empty())
    {
        return;
    }
    let (mut at, mut depth, mut outermost) = (strand.at, strand.callers.len() as u32, None);
    for (index, frame) in strand.frames.iter().enumerate().rev() {
        let scope = strand.scope_at(depth);
        match (&frame.inside, scope.step(frame.step).map(|step| &step.kind)) {
            (Inside::Call, _) if at == scope.body.first => depth -= 1,
            (Inside::Pass(turns), Some(StepKind::While(_, pass)))
                if at == *pass && *turns == strand.turns =>
            {
                outermost = scope.body.edit.as_ref().map(|_| index).or(outermost);
            }
            _ => break,
        }
        at = frame.step;
    }
    for frame in strand.frames.drain(outermost.unwrap_or(strand.frames.len())..).rev() {
        match frame.inside {
            Inside::Call => strand.callers.resume(&mut strand.scope),
            _ => strand.scope.bindings.undo(frame.moment),
        }
        strand.at = frame.step;
    }
    let (body, step) = (&strand.scope.body, strand.scope.step(strand.at));
    let is_at_start = strand.at == body.first && strand.first_own_frame() == strand.frames.len();
    if is_at_start
        && step.is_some_and(|step| !matches!(step.kind, StepKind::While(..)))
        && let Some(landing) = body.landing_at_start().filter(|own| own.detour == Detour::None)
    {
        strand.land(landing);
    }
}
