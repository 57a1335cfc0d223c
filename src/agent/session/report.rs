//! Reporting events and errors.

use super::handle::Session;
use crate::agent::state::Lane;
use crate::agent::{Detail, EventKind};
use crate::diagnostic::{Diagnostic, Span};
use crate::planner::Explanation;
use crate::program::is_step;
use crate::solver::{Access, Fault, FaultKind, Looks, Machine, Viewpoint};
use crate::term::Term;

/// How many wordings of one kind of error at one place are reported. Others count as the last.
const WORDINGS: usize = 5;

impl Session<'_> {
    #[inline]
    pub(in crate::agent) fn wants(&self, detail: Detail) -> bool {
        self.s.log.detail >= detail
    }

    /// Reports an event of the NPC whose turn it is, if that much detail is wanted.
    #[inline(always)]
    pub(in crate::agent) fn emit(
        &mut self,
        m: &mut Machine,
        detail: Detail,
        kind: impl FnOnce() -> EventKind,
    ) {
        if self.wants(detail) {
            self.s.log.push(m, (m.viewer().cloned(), detail), kind);
        }
    }

    pub(in crate::agent) fn emit_for(
        &mut self,
        m: &mut Machine,
        npc: &Term,
        detail: Detail,
        kind: impl FnOnce() -> EventKind,
    ) {
        if self.s.log.asked >= detail {
            let heading = (Some(npc.clone()), detail);
            self.in_lane(m, &Lane::default(), |cx, m| cx.s.log.push(m, heading, kind));
        } else if self.s.log.tap.is_some() {
            self.s.log.push_to_tap(m, Some(npc.clone()), None, kind());
        }
    }

    /// Runs `work` outside a turn of `npc`, with what it reports put down to that NPC.
    pub(in crate::agent) fn on_behalf_of<T>(
        &mut self,
        m: &mut Machine,
        npc: &Term,
        work: impl FnOnce(&mut Self, &mut Machine) -> T,
    ) -> T {
        if self.s.log.tap.is_some() {
            self.s.log.attend_to(m, Some(npc));
        }
        let result = self.in_lane(m, &Lane::default(), |cx, m| {
            m.looking(Viewpoint::of(npc.clone(), Access::Full), |m| work(cx, m))
        });
        if self.s.log.tap.is_some() {
            let outer = m.viewer().cloned();
            self.s.log.attend_to(m, outer.as_ref());
        }
        result
    }

    /// Runs `work`, with what it reports put down to the strand in this lane.
    #[inline]
    pub(in crate::agent) fn in_lane<T>(
        &mut self,
        m: &mut Machine,
        lane: &Lane,
        work: impl FnOnce(&mut Self, &mut Machine) -> T,
    ) -> T {
        let outer = self.s.log.switch_to(m, lane.clone());
        let result = work(self, m);
        self.s.log.switch_to(m, outer);
        result
    }

    /// As [`Session::emit`], for the strand in this lane.
    #[inline]
    pub(in crate::agent) fn emit_in(
        &mut self,
        m: &mut Machine,
        lane: &Lane,
        detail: Detail,
        kind: impl FnOnce() -> EventKind,
    ) {
        if self.s.log.asked >= detail {
            self.in_lane(m, lane, |cx, m| cx.emit(m, detail, kind));
        } else if self.wants(detail) {
            self.s.log.push_to_tap(m, m.viewer().cloned(), lane.label(), kind());
        }
    }

    /// A line of explanation about a place in the source.
    pub(in crate::agent) fn line(&self, span: Span, text: impl Into<String>) -> Explanation {
        Explanation::new(text).at(self.program.sources.label(span, "here"))
    }

    /// The same, unless the place is in a library, whose text is not the author's and is not quoted.
    pub(in crate::agent) fn authors_line(&self, span: Span, text: String) -> Explanation {
        self.line(if self.program.is_in_library(span) { Span::NOWHERE } else { span }, text)
    }

    pub(in crate::agent) fn diagnose(&self, m: &mut Machine, fault: &Fault) -> Diagnostic {
        self.worded(m, fault).located(&self.program.sources)
    }

    /// Reports a fault in the turn of an NPC, and returns its wording. A `halt` or Ctrl-C stops
    /// the tick.
    #[cold]
    pub(in crate::agent) fn raise(&mut self, m: &mut Machine, fault: &Fault) -> Explanation {
        match fault.kind {
            FaultKind::Halt(status) => {
                (self.s.log.halted, self.s.log.is_stopping) = (Some(status), true);
                self.emit(m, Detail::Output, || EventKind::Halted { status });
                return Explanation::new("the script called halt");
            }
            FaultKind::Interrupted => {
                self.s.log.is_stopping = true;
                return Explanation::new("the run was interrupted");
            }
            _ => {}
        }
        let error = self.worded(m, fault);
        let (span, wording) = (error.span(), error.message().to_owned());
        let reason = self.line(span.unwrap_or(Span::NOWHERE), format!("error: {wording}"));
        let report = &mut self.s.log;
        let seen = report.wordings.entry((span, error.code())).or_default();
        let same = seen.iter().find(|(known, _)| *known == wording).or(seen.get(WORDINGS - 1));
        if let Some((_, index)) = same {
            report.errors[*index].1 += 1;
            return reason;
        }
        let error = dated(error, m.viewer(), m.now).located(&self.program.sources);
        seen.push((wording, report.errors.len()));
        report.errors.push((error.clone(), 1));
        self.emit(m, Detail::Output, || EventKind::Error { error });
        reason
    }

    /// Reports advice about `npc`, or about the whole world.
    #[cold]
    pub(super) fn emit_note(&mut self, m: &mut Machine, npc: Option<Term>, note: Diagnostic) {
        let note = dated(note, npc.as_ref(), m.now).located(&self.program.sources);
        self.s.log.push(m, (npc, Detail::Output), || EventKind::Note { note });
    }

    /// The solver knows only predicates, so a step, a script or an action that was called as one
    /// gets its wording here.
    fn worded(&self, m: &mut Machine, fault: &Fault) -> Diagnostic {
        let Some((name, arity)) = missing_predicate(fault) else { return m.explain(fault) };
        let is_script = !self.repertoire().scripts_named(name, arity).is_empty();
        let (code, message, help) = if is_script || is_step(name, arity) {
            let kind = if is_script { "a script" } else { "a step" };
            let help = "a step cannot be part of a condition, a rule or a Prolog construct: write \
                        if(C, Then, Else) for ->, either(A, B) for ;, and each(C, Plan) for forall";
            ("misplaced-step", format!("{name}/{arity} is {kind}, not a goal"), help.to_owned())
        } else if !self.program.actions_named(name, arity).is_empty() {
            let help =
                format!("write do({name}(...)) to perform it, or try({name}(...)) to plan for it");
            ("bare-action", format!("{name}/{arity} is an action, not a step or a goal"), help)
        } else {
            return m.explain(fault);
        };
        let span = fault.span.unwrap_or(Span::NOWHERE);
        Diagnostic::error(code, message).label(span, "called as a goal here").help(help)
    }
}

/// With the NPC and the tick in front of its message.
fn dated(diagnostic: Diagnostic, npc: Option<&Term>, tick: i64) -> Diagnostic {
    let who = npc.map_or_else(String::new, |npc| format!("{}, ", npc.brief()));
    let message = format!("{who}tick {tick}: {}", diagnostic.message());
    diagnostic.with_message(message)
}

fn missing_predicate(fault: &Fault) -> Option<(&crate::term::Atom, usize)> {
    let FaultKind::Thrown(ball) = &fault.kind else { return None };
    let Some(("error", [formal, _])) = ball.parts() else { return None };
    let Some(("existence_error", [kind, indicator])) = formal.parts() else { return None };
    match indicator.parts() {
        Some(("/", [Term::Atom(name), Term::Int(arity)])) if kind.is("procedure", 0) => {
            Some((name, usize::try_from(*arity).ok()?))
        }
        _ => None,
    }
}
