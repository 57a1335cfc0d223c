//! Old text, and the way from it into the edited routine.
//!
//! *Old text* is the steps of a routine that a strand was inside when the routine was edited. The
//! strand goes on in it as far as a *stop*: the test of a `while`, or a step that names something
//! which is gone. From there it goes to a [`Landing`].

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::heading::Heading;
use super::pairing::{Fate, pair};
use super::repertoire::Repertoire;
use super::steps::{Body, END, Place, Step, StepKind};
use super::variables::Past;
use crate::diagnostic::Span;
use crate::program::Program;
use crate::solver::{Condition, Kind, Machine};
use crate::syntax::Keyword;
use crate::term::{Node, Term};

/// What has become of the routine that some old text belonged to.
pub(crate) struct Edit {
    successor: Option<Successor>,
    /// Where a strand goes that must start the routine over. A script that is gone has none.
    restart: Option<Landing>,
    /// For each step, the first stop among it and the steps inside it.
    stops: Vec<Option<u32>>,
}

struct Successor {
    body: Arc<Body>,
    variables: u32,
    span: Span,
    fates: Vec<Fate>,
}

/// Where a strand goes on after old text, and what it takes along.
#[derive(Clone)]
pub(crate) struct Landing {
    pub body: Arc<Body>,
    pub at: u32,
    /// How many variables `body` has.
    pub variables: u32,
    /// For each of them that keeps a value, the number that it had.
    pub kept: FxHashMap<u32, u32>,
    /// For each old construct that the strand stays inside, its step in `body`.
    pub constructs: FxHashMap<u32, u32>,
    pub detour: Detour,
    pub span: Span,
}

/// How far a landing is from the place at which the strand stood.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Detour {
    None,
    /// It is at another step of the routine.
    Elsewhere,
    /// It is at the end of a list of steps, as nothing replaces or follows the old step.
    Ended,
    /// It starts the routine over.
    Restart,
    /// It leaves a goal, a reaction or an inquiry that is no longer declared.
    Removed,
}

impl Repertoire {
    /// Makes `old`, which was compiled at run time, the old text of the routine with this heading.
    pub fn old_text(
        &self,
        m: &mut Machine,
        program: &Program,
        mut old: Body,
        heading: &Heading,
    ) -> Body {
        let successor = self.successor(heading, &old.source).map(|routine| Successor {
            body: routine.body.clone(),
            variables: routine.variables,
            span: routine.head.span(),
            fates: pair(&old, &routine.body),
        });
        let span = successor.as_ref().map(|successor| successor.span);
        let span =
            span.or(self.named(heading.kind, &heading.head).first().map(|own| own.head.span()));
        let restart = (span.is_some() || heading.kind != Keyword::Script).then(|| {
            let plan = restarting(heading);
            let kept: FxHashMap<u32, u32> = (0..).zip(plan.variables()).collect();
            let body = self.new_body(m, program, &Node::at(plan.renumbered(), Span::NOWHERE));
            Landing {
                at: body.first,
                body,
                variables: kept.len() as u32,
                kept,
                constructs: FxHashMap::default(),
                detour: if span.is_some() { Detour::Restart } else { Detour::Removed },
                span: span.unwrap_or(Span::NOWHERE),
            }
        });
        let mut stops = vec![None; old.steps.len()];
        for (at, step) in old.steps.iter_mut().enumerate().rev() {
            // Only a loop whose test has failed looks for an edit, so other passes pay nothing.
            if let StepKind::While(test, _) = &mut step.kind {
                *test = Condition::called(&Node::at(Term::atom("fail"), step.span));
            }
            if matches!(step.kind, StepKind::While(..)) || step.missing(m, program).is_some() {
                stops[at] = Some(at as u32);
            }
            if let Some((construct, _)) = step.place.within {
                stops[construct as usize] = stops[at].or(stops[construct as usize]);
            }
        }
        old.heading = Some(Box::new(heading.clone()));
        old.edit = Some(Box::new(Edit { successor, restart, stops }));
        old
    }
}

/// The steps that start a routine over. A goal needs none, as it starts when its `when` holds.
fn restarting(heading: &Heading) -> Term {
    match (heading.kind, &heading.on) {
        (Keyword::Script, _) => heading.head.clone(),
        (Keyword::Inquiry, _) => Term::compound("find_out", [heading.head.clone()]),
        (Keyword::Reaction, Some(event)) => {
            let me = || Term::Var(u32::MAX - 1);
            let again = Term::compound("notify", [me(), event.clone()]);
            Term::list([Term::compound("myself", [me()]), again])
        }
        _ => Term::list([]),
    }
}

impl Step {
    /// The action, script or predicate that the step calls, if there is no such thing.
    pub fn missing(&self, m: &mut Machine, program: &Program) -> Option<Term> {
        let called = match &self.kind {
            StepKind::Do(asked) => &asked.action,
            StepKind::Try { action, .. } => action,
            StepKind::Goal(goal) => &goal.node.term,
            _ => return None,
        };
        let (name, arity) = called.functor()?;
        let is_missing = match self.kind {
            StepKind::Goal(_) => {
                let predicate = m.predicate(name, arity);
                m.kind(predicate) == Kind::Undefined
            }
            _ => program.actions_named(name, arity).is_empty(),
        };
        is_missing.then(|| Term::indicator(name, arity))
    }
}

impl Body {
    /// Whether it is old text from which a strand has somewhere to go.
    pub fn gives_way(&self) -> bool {
        self.edit.as_ref().is_some_and(|edit| edit.restart.is_some())
    }

    /// The stop that a strand which stands at this step of old text is likely to reach first.
    pub fn next_stop(&self, at: u32) -> Option<u32> {
        let (stops, mut place) = (&self.edit.as_ref()?.stops, self.steps.get(at as usize)?.place);
        loop {
            let mut later = self.members(place.within).skip(place.member as usize);
            if let Some(stop) = later.find_map(|step| stops[step as usize]) {
                return Some(stop);
            }
            let (construct, _) = place.within?;
            let step = &self.steps[construct as usize];
            if matches!(step.kind, StepKind::While(..)) {
                return Some(construct);
            }
            place = Place { member: step.place.member + 1, ..step.place };
        }
    }

    /// Where a strand goes that has taken no step of this old text.
    pub fn landing_at_start(&self) -> Option<Landing> {
        self.land(Place::START, |_| (Place::START, Detour::None))
    }

    /// Where a strand goes that is about to take this step of old text.
    pub fn landing(&self, at: u32) -> Option<Landing> {
        self.land(self.steps.get(at as usize)?.place, |Successor { body, fates, .. }| {
            let mut step = at;
            loop {
                match (fates[step as usize], self.steps[step as usize].place.within) {
                    (Fate::Paired(new), _) => {
                        return (body.steps[new as usize].place, Detour::None);
                    }
                    (Fate::Gap(place), _) => return (place, Detour::Elsewhere),
                    (Fate::Enclosed, Some((construct, _))) => step = construct,
                    (Fate::Enclosed, None) => return (Place::START, Detour::Elsewhere),
                }
            }
        })
    }

    /// The landing for a strand at `from`. It is the place that `aim` gives, or else the nearest
    /// one before that from which the new text has all that it needs.
    fn land(&self, from: Place, aim: impl Fn(&Successor) -> (Place, Detour)) -> Option<Landing> {
        let (edit, old_heading) = (self.edit.as_ref()?, self.heading.as_ref()?);
        let Some(successor) = &edit.successor else { return edit.restart.clone() };
        let (new, heading) = (&successor.body, successor.body.heading.as_ref()?);
        let (past, (mut place, mut detour)) =
            (Past::at(self, old_heading, &successor.fates, from), aim(successor));
        loop {
            let carried = past.carry(new, heading, place);
            let holders = |body: &Body, place| {
                body.path(place).filter_map(|own| Some(own.within?.0)).collect::<Vec<u32>>()
            };
            let constructs: Vec<_> =
                holders(self, from).into_iter().zip(holders(new, place)).collect();
            // These read their first argument once, on entry.
            let is_outdated = |(old, at): &&(u32, u32)| {
                let (old, step) = (&self.steps[*old as usize], &new.steps[*at as usize]);
                match (&old.kind, &step.kind) {
                    (StepKind::Fork(was, old), StepKind::Fork(join, new)) => {
                        (was, old.as_ref().map(Range::len)) != (join, new.as_ref().map(Range::len))
                    }
                    (
                        _,
                        StepKind::Each(..)
                        | StepKind::Within(..)
                        | StepKind::Claim(..)
                        | StepKind::With(..)
                        | StepKind::Ask(..),
                    ) => !carried.is_same(&old.node.term.args()[0], &step.node.term.args()[0]),
                    _ => false,
                }
            };
            let outdated = || constructs.iter().find(is_outdated).map(|(_, at)| Some(*at));
            match carried.missing.or_else(outdated) {
                Some(Some(back)) => {
                    (place, detour) = (new.steps[back as usize].place, Detour::Elsewhere)
                }
                Some(None) => return edit.restart.clone(),
                None => {
                    let step = new.find(place.within, place.member);
                    let shown = step.or(new.members(place.within).next_back());
                    return Some(Landing {
                        body: new.clone(),
                        at: step.unwrap_or_else(|| new.after_members(place.within)),
                        variables: successor.variables,
                        kept: carried.kept,
                        constructs: constructs.into_iter().collect(),
                        detour: if step.is_some() || detour == Detour::None {
                            detour
                        } else {
                            Detour::Ended
                        },
                        span: shown.map_or(successor.span, |at| new.steps[at as usize].span),
                    });
                }
            }
        }
    }

    /// The step that follows the last of those in an argument of a construct.
    fn after_members(&self, within: Option<(u32, u32)>) -> u32 {
        let Some((construct, argument)) = within else { return END };
        let step = &self.steps[construct as usize];
        match (&step.kind, argument) {
            (StepKind::If(..), _) | (StepKind::Either(..), 1) => step.next,
            _ => END,
        }
    }
}
