//! Collecting events, errors and statistics.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::steps::is_step;
use super::{Detail, Event, EventKind, Scheduler, Session};
use crate::diagnostic::{Diagnostic, Span};
use crate::planner::Explanation;
use crate::solver::{Fault, FaultKind, Machine};
use crate::term::Term;

/// How many wordings of one kind of error at one place are reported. Others count as the last.
const WORDINGS: usize = 5;

/// The place and the code of an error.
type Site = (Option<Span>, &'static str);

#[derive(Default)]
pub(super) struct Report {
    pub detail: Detail,
    events: Vec<Event>,
    /// Each error that was reported, and how often it has happened.
    errors: Vec<(Diagnostic, u64)>,
    /// For each site, the wordings that were reported and their indices in `errors`.
    wordings: FxHashMap<Site, Vec<(String, usize)>>,
    /// Queues that ended in failure with no event, because the level of detail left it out.
    pub unreported_failures: u64,
    halted: Option<i32>,
    /// A `halt` or Ctrl-C has cut the tick short.
    pub is_stopping: bool,
    /// Work by NPC and goal, if it is being counted.
    pub work: Option<BTreeMap<(Term, Term), u64>>,
}

impl Scheduler {
    pub fn set_detail(&mut self, detail: Detail) {
        self.report.detail = detail;
        self.roster.wake_all();
    }

    pub fn detail(&self) -> Detail {
        self.report.detail
    }

    /// All that has happened since the last call, what was printed included.
    pub fn take_events(&mut self, m: &mut Machine) -> Vec<Event> {
        self.report.flush(m);
        std::mem::take(&mut self.report.events)
    }

    /// The status that a step gave to `halt`, if one has.
    pub fn halted(&self) -> Option<i32> {
        self.report.halted
    }

    /// The errors that happened more often than the once that they were reported, and how often.
    pub fn repeated_errors(&self) -> Vec<(Diagnostic, u64)> {
        self.report.errors.iter().filter(|(_, times)| *times > 1).cloned().collect()
    }

    #[cfg(feature = "tools")]
    pub fn take_unreported_failures(&mut self) -> u64 {
        std::mem::take(&mut self.report.unreported_failures)
    }

    pub fn start_stats(&mut self) {
        self.report.work = Some(BTreeMap::new());
    }

    /// The work done since [`Scheduler::start_stats`], by NPC and goal.
    pub fn stats(&self) -> Vec<(Term, Term, u64)> {
        let rows = self.report.work.iter().flatten();
        rows.map(|((npc, goal), work)| (npc.clone(), goal.clone(), *work)).collect()
    }
}

impl Report {
    /// Turns what has been printed into an event.
    #[inline]
    pub fn flush(&mut self, m: &mut Machine) {
        if !m.output.is_empty() {
            let kind = EventKind::Output { text: std::mem::take(&mut m.output) };
            self.events.push(Event { tick: m.now, npc: m.myself.clone(), kind });
        }
    }

    /// Counts the work done since the reading `since` against a goal.
    #[inline]
    pub fn count(&mut self, m: &Machine, npc: &Term, goal: impl FnOnce() -> Term, since: u64) {
        if let Some(work) = self.work.as_mut().filter(|_| m.work() > since) {
            *work.entry((npc.clone(), goal())).or_default() += m.work() - since;
        }
    }
}

impl Session<'_> {
    #[inline]
    pub(super) fn wants(&self, detail: Detail) -> bool {
        self.s.report.detail >= detail
    }

    /// Reports an event of the NPC whose turn it is, if that much detail is wanted.
    #[inline]
    pub(super) fn emit(
        &mut self,
        m: &mut Machine,
        detail: Detail,
        kind: impl FnOnce() -> EventKind,
    ) {
        if self.wants(detail) {
            self.s.report.flush(m);
            self.s.report.events.push(Event { tick: m.now, npc: m.myself.clone(), kind: kind() });
        }
    }

    pub(super) fn emit_for(
        &mut self,
        m: &mut Machine,
        npc: &Term,
        detail: Detail,
        kind: impl FnOnce() -> EventKind,
    ) {
        if self.wants(detail) {
            self.s.report.flush(m);
            self.s.report.events.push(Event { tick: m.now, npc: Some(npc.clone()), kind: kind() });
        }
    }

    /// Reports the changes that the machine has noted, if it is noting them.
    #[inline]
    pub(super) fn emit_changes(&mut self, m: &mut Machine) {
        let Some(journal) = m.journal.as_mut().filter(|journal| !journal.is_empty()) else {
            return;
        };
        let (mut added, mut removed) = (Vec::new(), Vec::new());
        for (is_added, fact) in journal.drain(..) {
            if is_added { &mut added } else { &mut removed }.push(fact);
        }
        self.emit(m, Detail::Trace, || EventKind::FactsChanged { added, removed });
    }

    /// A line of explanation about a place in the source.
    pub(super) fn line(&self, span: Span, text: impl Into<String>) -> Explanation {
        Explanation::new(text).at(self.program.sources.label(span, "here"))
    }

    pub(super) fn diagnose(&self, m: &mut Machine, fault: &Fault) -> Diagnostic {
        self.worded(m, fault).located(&self.program.sources)
    }

    /// Reports a fault in the turn of an NPC, and returns its wording. A `halt` or Ctrl-C stops
    /// the tick.
    #[cold]
    pub(super) fn raise(&mut self, m: &mut Machine, fault: &Fault) -> Explanation {
        match fault.kind {
            FaultKind::Halt(status) => {
                (self.s.report.halted, self.s.report.is_stopping) = (Some(status), true);
                self.emit(m, Detail::Output, || EventKind::Halted { status });
                return Explanation::new("the script called halt");
            }
            FaultKind::Interrupted => {
                self.s.report.is_stopping = true;
                return Explanation::new("the run was interrupted");
            }
            _ => {}
        }
        let error = self.worded(m, fault);
        let (span, wording) = (error.span(), error.message().to_owned());
        let reason = self.line(span.unwrap_or(Span::NOWHERE), format!("error: {wording}"));
        let report = &mut self.s.report;
        let seen = report.wordings.entry((span, error.code())).or_default();
        let same = seen.iter().find(|(known, _)| *known == wording).or(seen.get(WORDINGS - 1));
        if let Some((_, index)) = same {
            report.errors[*index].1 += 1;
            return reason;
        }
        let who = m.myself.as_ref().map_or_else(String::new, |npc| format!("{}, ", npc.brief()));
        let error = error.with_message(format!("{who}tick {}: {wording}", m.now));
        let error = error.located(&self.program.sources);
        seen.push((wording, report.errors.len()));
        report.errors.push((error.clone(), 1));
        self.emit(m, Detail::Output, || EventKind::Error { error });
        reason
    }

    /// The solver knows only predicates, so a step, a script or an action that was called as one
    /// gets its wording here.
    fn worded(&self, m: &mut Machine, fault: &Fault) -> Diagnostic {
        let Some((name, arity)) = missing_predicate(fault) else { return m.explain(fault) };
        let is_script = self.s.repertoire.scripts.contains_key(&(name.clone(), arity));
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
