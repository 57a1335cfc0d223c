//! Going from the old text of an edited routine into the new.

use rustc_hash::FxHashMap;

use super::flow::Flow;
use super::runner::Runner;
use crate::agent::state::{Exit, Inside, Strand};
use crate::program::{Landing, Step};
use crate::solver::{Access, Bindings, Condition, Fault};
use crate::term::Term;

impl Runner<'_, '_, '_> {
    /// Begins a pass of a `while` in old text, unless there is new text to go to.
    #[cold]
    pub(super) fn begin_old_pass(&mut self, step: &Step, pass: u32) -> Result<Flow, Fault> {
        if self.give_way() {
            return Ok(Flow::Move(self.strand.at));
        }
        let moment = self.strand.scope.bindings.moment();
        if !self.holds(&Condition::called(&step.node.arg(0)), Access::Draw)? {
            return Ok(Flow::Go(step.next));
        }
        self.enter(Inside::Pass(self.strand.turns))?.moment = moment;
        Ok(Flow::Go(pass))
    }

    /// Whether the fault says that an action, a script or a predicate does not exist.
    pub(super) fn is_about_missing(&self, fault: &Fault) -> bool {
        matches!(self.m.explain(fault).code(), "unknown-action" | "unknown-predicate")
    }

    /// Sets out for new text from the present step, and says whether there is any.
    pub(super) fn give_way(&mut self) -> bool {
        let Some(frame) = self.strand.way_out() else { return false };
        self.turn.progress();
        self.leave(Exit::Retake(frame));
        true
    }

    /// The strand is to take its present step afresh, which in old text means going to the landing.
    /// It gives the index of a frame instead, if that must be left first.
    #[cold]
    pub(super) fn retake(&mut self) -> Option<u32> {
        let landing = self.strand.scope.body.landing(self.strand.at)?;
        let mut own = self.strand.first_own_frame()..self.strand.frames.len();
        let left = own.find(|at| !landing.constructs.contains_key(&self.strand.frames[*at].step));
        if left.is_none() {
            self.strand.land(landing);
        }
        left.map(|at| at as u32)
    }
}

impl Strand {
    /// How many frames stay when the strand sets out for new text. Steps that no routine declares,
    /// such as those of a script that is gone, go by way of a caller that has been edited.
    pub(in crate::agent) fn way_out(&self) -> Option<u32> {
        if self.scope.body.gives_way() {
            return Some(self.frames.len() as u32);
        } else if self.scope.body.number.is_some() {
            return None;
        }
        let calls = (0..).zip(self.scoped_frames());
        calls
            .filter(|(_, (frame, scope))| {
                matches!(frame.inside, Inside::Call) && scope.body.gives_way()
            })
            .map(|(index, _)| index)
            .last()
    }

    /// The index of the first frame that belongs to the running scope.
    pub(in crate::agent) fn first_own_frame(&self) -> usize {
        let call = self.frames.iter().rposition(|frame| matches!(frame.inside, Inside::Call));
        call.map_or(0, |index| index + 1)
    }

    /// The index just past the frames of the scope that holds this frame.
    pub(super) fn end_of_scope(&self, frame: u32) -> u32 {
        let own = self.frames[frame as usize..].iter();
        frame + own.take_while(|frame| !matches!(frame.inside, Inside::Call)).count() as u32
    }

    /// Moves the running scope to the landing. Values that the new text has no variable for come
    /// after its variables, as results and other values may refer to them.
    pub(in crate::agent) fn land(&mut self, landing: Landing) {
        let Landing { body, at, variables, kept, constructs, .. } = landing;
        let (first, scope) = (self.first_own_frame(), &mut self.scope);
        let kept: FxHashMap<u32, u32> = kept.into_iter().map(|(new, old)| (old, new)).collect();
        // For each count of old slots, the count of new slots that holds them.
        let mut counts = vec![variables];
        for old in 0..scope.bindings.values().len() as u32 {
            counts.push(counts[old as usize] + u32::from(!kept.contains_key(&old)));
        }
        let count = |old: u32| counts[(old as usize).min(counts.len() - 1)];
        let number = |old: u32| kept.get(&old).copied().unwrap_or_else(|| count(old));
        let renumber = |term: &Term| term.substitute(|old| Term::Var(number(old)));

        let mut values = vec![None; count(u32::MAX) as usize];
        for (old, value) in (0..).zip(scope.bindings.values()) {
            values[number(old) as usize] = value.map(renumber);
        }
        let trail = scope.bindings.trail().iter().copied().map(number).collect();
        scope.bindings = Bindings::with(values, trail);
        scope.results.iter_mut().for_each(|(_, value)| *value = renumber(value));
        let head = body.heading.as_ref().map(|heading| heading.head.clone());
        scope.call = head.zip(scope.call.take().map(|(_, span)| span));
        (scope.body, self.at) = (body, at);

        for frame in &mut self.frames[first..] {
            frame.step = constructs.get(&frame.step).copied().unwrap_or(at);
            frame.moment.slots = count(frame.moment.slots);
            match &mut frame.inside {
                Inside::Each(each) => each.0 = renumber(&each.0),
                Inside::Cleanup(Exit::Abandon(guard, found)) if *guard as usize >= first => {
                    found.iter_mut().for_each(|(variable, _)| *variable = number(*variable));
                }
                _ => {}
            }
        }
        self.guards.iter_mut().for_each(|guard| guard.watch = None);
    }
}
