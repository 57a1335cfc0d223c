//! A plan as a flat list of steps, which every strand that runs it shares.
//!
//! Each step names the one that follows it, so lists and `if` need no state at run time.

use std::ops::Range;

use super::edit::Edit;
use super::heading::Heading;
use crate::diagnostic::Span;
use crate::solver::{Call, Condition, Expression};
use crate::term::{Node, Term};

/// In place of a step: the plan that the innermost construct is running is complete.
pub(crate) const END: u32 = u32::MAX;

/// A compiled plan.
pub(crate) struct Body {
    /// What it was compiled from, which is how a save names it.
    pub source: Term,
    pub steps: Vec<Step>,
    pub first: u32,
    /// Its place among the repertoire's bodies, unless it was made at run time.
    pub number: Option<u32>,
    /// Whose steps these are, if they are those of an author's script, goal, reaction or inquiry.
    pub heading: Option<Box<Heading>>,
    /// It has one if that routine has since been edited.
    pub edit: Option<Box<Edit>>,
}

pub(crate) struct Step {
    pub kind: StepKind,
    pub next: u32,
    pub span: Span,
    pub node: Node,
    pub(super) place: Place,
}

/// Where a step is written.
#[derive(Clone, Copy)]
pub(super) struct Place {
    /// The construct that holds it, and which of its arguments does, unless the body itself does.
    pub within: Option<(u32, u32)>,
    /// How many steps come before it there.
    pub member: u32,
}

/// Each `u32` is the first step of an inner plan.
pub(crate) enum StepKind {
    Do(ActionCall),
    Try {
        action: Term,
        protected: Term,
    },
    Achieve {
        goals: Condition,
        protected: Term,
    },
    If(Condition, u32, u32),
    While(Condition, u32),
    Wait(Condition),
    Sleep(Expression),
    Each(Condition, u32),
    Either(u32, u32),
    Until(Condition, u32),
    Within(Expression, u32),
    Finally(u32, u32),
    Claim(Term, u32),
    Seek(Condition),
    FindOut(Condition),
    /// A `together` or a `race`, with its [`StepKind::Branch`] steps, unless its list is made at run time.
    Fork(Join, Option<Range<u32>>),
    Branch(u32),
    With(Term, u32),
    /// `Other: Steps`, with its branch, and the goal that it is if `Other` is not enlisted.
    Ask(Term, u32, Box<Condition>),
    /// Runs the plans that the leader of a party gives.
    Serve,
    /// With the routines that have the script's name.
    Script(Call, Box<[u32]>),
    /// A variable, whose value is a plan.
    Variable,
    Goal(Condition),
}

/// Which of its branches a step waits for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Join {
    All,
    First,
}

/// The action of a `do`.
pub(crate) struct ActionCall {
    pub action: Term,
    pub call: Call,
    pub variables: Box<[u32]>,
    /// The declarations that have the action's name. There are none if the action is a variable.
    pub declarations: Box<[u32]>,
}

impl Place {
    pub const START: Place = Place { within: None, member: 0 };
}

impl Step {
    /// Whether it is inside no construct.
    pub fn is_at_top(&self) -> bool {
        self.place.within.is_none()
    }
}

impl Body {
    /// The arguments of a construct that can hold steps.
    pub(super) const ARGUMENTS: [u32; 3] = [0, 1, 2];

    /// Where a step stands in the source: the construct and the argument that hold it, unless the
    /// body itself does, and how many steps come before it there.
    pub fn place(&self, at: u32) -> (Option<(u32, u32)>, u32) {
        let Place { within, member } = self.steps[at as usize].place;
        (within, member)
    }

    /// The step at a [`Body::place`].
    pub fn find(&self, within: Option<(u32, u32)>, member: u32) -> Option<u32> {
        // Steps are numbered breadth first, so they are in the order of their places.
        let place = |step: &Step| (step.place.within, step.place.member);
        self.steps.binary_search_by_key(&(within, member), place).ok().map(|at| at as u32)
    }

    /// The steps that an argument of a construct holds, or those at the top of the body.
    pub(super) fn members(&self, within: Option<(u32, u32)>) -> Range<u32> {
        let start = self.steps.partition_point(|step| step.place.within < within);
        start as u32..self.steps.partition_point(|step| step.place.within <= within) as u32
    }

    /// The steps that a construct holds, in all its arguments.
    pub(super) fn inner(&self, at: u32) -> impl DoubleEndedIterator<Item = u32> {
        Body::ARGUMENTS.into_iter().flat_map(move |argument| self.members(Some((at, argument))))
    }

    /// The place of each construct around `place`, outermost first, and then `place` itself.
    pub(super) fn path(&self, place: Place) -> impl Iterator<Item = Place> + use<> {
        let holder = |own: &Place| Some(self.steps[own.within?.0 as usize].place);
        std::iter::successors(Some(place), holder).collect::<Vec<_>>().into_iter().rev()
    }
}
