//! Which variables of an edited routine can keep the values that they had in its old text.
//!
//! Names do not count. A variable of the head, the `for` or the `on` is known by its place there.
//! Any other is known by its *source*: the first goal or step that mentions it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::heading::Heading;
use super::pairing::Fate;
use super::steps::{Body, Place, Step, StepKind};
use crate::diagnostic::Span;
use crate::term::{Node, Term};

/// A goal or a step that has run, and so may have given variables their values.
struct Source {
    term: Term,
    /// The step that it is written in. One in the `when` has none.
    at: Option<u32>,
    /// The step to go back to in order to run it again: that one, or a construct around it.
    step: Option<u32>,
}

/// The sources that have run when the old text stands at some place.
pub(super) struct Past<'a> {
    heading: &'a Heading,
    /// By their terms, with the variables numbered from the left.
    by_shape: FxHashMap<Term, Vec<OldSource>>,
}

struct OldSource {
    /// From the left.
    variables: Vec<u32>,
    /// Where its pair is in the new text, if it has one. The `when` is paired with the `when`.
    pair: Option<Option<u32>>,
}

/// What the new text has, when it stands at some place.
#[derive(Default)]
pub(super) struct Carried {
    /// For each of its variables that keeps a value, the number that it had.
    pub kept: FxHashMap<u32, u32>,
    taken: FxHashSet<u32>,
    /// The first source that must run again, as a later step needs a variable that it binds. It is
    /// `Some(None)` if that source is in the heading.
    pub missing: Option<Option<u32>>,
}

impl<'a> Past<'a> {
    pub fn at(body: &Body, heading: &'a Heading, fates: &[Fate], place: Place) -> Self {
        let mut by_shape = FxHashMap::<_, Vec<_>>::default();
        for Source { term, at, .. } in sources(body, heading, place) {
            let pair = match at.map(|at| fates[at as usize]) {
                None => Some(None),
                Some(Fate::Paired(step)) => Some(Some(step)),
                Some(_) => None,
            };
            by_shape
                .entry(term.renumbered())
                .or_default()
                .push(OldSource { variables: term.variables(), pair });
        }
        Past { heading, by_shape }
    }

    pub fn carry(&self, body: &Body, heading: &Heading, place: Place) -> Carried {
        let (mut carried, mut seen) = (Carried::default(), FxHashSet::default());
        let needed = needed(body, place);
        for (old, new) in self.heading.parts().into_iter().zip(heading.parts()).take(3) {
            old.zip(new).into_iter().for_each(|(old, new)| carried.pair_places(old, new));
            seen.extend(new.into_iter().flat_map(Term::occurrences));
        }
        if seen.iter().any(|own| needed.contains(own) && !carried.kept.contains_key(own)) {
            carried.missing = Some(None);
        }
        let sources = sources(body, heading, place);
        let shapes: FxHashSet<_> =
            sources.iter().map(|own| (own.term.renumbered(), own.at)).collect();
        for Source { term, at, step } in sources {
            let (variables, shape) = (term.variables(), term.renumbered());
            if variables.iter().all(|own| seen.contains(own)) {
                continue;
            }
            let agrees = |(new, old): (&u32, &u32)| match seen.contains(new) {
                true => carried.kept.get(new) == Some(old),
                false => !carried.taken.contains(old),
            };
            // An old source is kept for its own pair, if that still says the same.
            let is_free = |old: &&OldSource| {
                old.pair.is_none_or(|pair| pair == at || !shapes.contains(&(shape.clone(), pair)))
            };
            let alike = self.by_shape.get(&shape).into_iter().flatten();
            let mut alike = alike.filter(is_free).map(|old| &old.variables);
            if let Some(olds) = alike.find(|olds| variables.iter().zip(*olds).all(agrees)) {
                variables.iter().zip(olds).for_each(|(new, old)| carried.keep(*new, *old));
            } else if variables.iter().any(|own| needed.contains(own) && !seen.contains(own)) {
                carried.missing.get_or_insert(step);
            }
            seen.extend(variables);
        }
        carried
    }
}

impl Carried {
    fn keep(&mut self, new: u32, old: u32) {
        if !self.kept.contains_key(&new) && self.taken.insert(old) {
            self.kept.insert(new, old);
        }
    }

    fn pair_places(&mut self, old: &Term, new: &Term) {
        let mut pending = vec![(old, new)];
        while let Some((old, new)) = pending.pop() {
            match (old, new) {
                (Term::Var(old), Term::Var(new)) => self.keep(*new, *old),
                _ if old.args().len() == new.args().len() => {
                    pending.extend(old.args().iter().zip(new.args()).rev());
                }
                _ => {}
            }
        }
    }

    /// Whether `new` says what `old` did, with the variables that are kept.
    pub fn is_same(&self, old: &Term, new: &Term) -> bool {
        *old == new
            .substitute(|own| Term::Var(self.kept.get(&own).copied().unwrap_or(u32::MAX - 1)))
    }
}

/// The sources that have run when `body` stands at `place`, in order.
fn sources(body: &Body, heading: &Heading, place: Place) -> Vec<Source> {
    let mut all = Vec::new();
    let mut add = |terms: Vec<Term>, at, step| {
        all.extend(terms.into_iter().map(|term| Source { term, at, step }));
    };
    add(heading.when.iter().flat_map(goals).collect(), None, None);
    for Place { within, member } in body.path(place) {
        if let Some((at, _)) = within.filter(|(at, _)| binds_on_entry(&body.steps[*at as usize])) {
            add(own_terms(&body.steps[at as usize]), Some(at), Some(at));
        }
        for earlier in body.members(within).take(member as usize) {
            let mut pending = vec![earlier];
            while let Some(at) = pending.pop() {
                let step = &body.steps[at as usize];
                // A loop that has ended leaves no values behind.
                if !matches!(step.kind, StepKind::While(..) | StepKind::Each(..)) {
                    add(own_terms(step), Some(at), Some(earlier));
                    pending.extend(body.inner(at).rev());
                }
            }
        }
    }
    all
}

/// The variables that steps may yet use when `body` stands at `place`.
fn needed(body: &Body, place: Place) -> FxHashSet<u32> {
    let mut needed = FxHashSet::default();
    for Place { within, member } in body.path(place) {
        let is_last = within == place.within;
        let later = body.members(within).skip(member as usize + usize::from(!is_last));
        later.for_each(|at| needed.extend(body.steps[at as usize].node.term.occurrences()));
        // These read their arguments again, or have more steps to run.
        if let Some(step) = within.map(|(at, _)| &body.steps[at as usize]) {
            let again = match step.kind {
                StepKind::While(..) | StepKind::Until(..) => step.node.term.args().first(),
                StepKind::Either(..) | StepKind::Finally(..) => step.node.term.args().last(),
                _ => None,
            };
            needed.extend(again.into_iter().flat_map(Term::occurrences));
        }
    }
    needed
}

fn binds_on_entry(step: &Step) -> bool {
    matches!(step.kind, StepKind::If(..) | StepKind::While(..) | StepKind::Each(..))
}

/// What a step says, apart from the steps inside it.
fn own_terms(step: &Step) -> Vec<Term> {
    use StepKind::*;
    let (term, first) = (&step.node.term, step.node.term.args().first());
    match (&step.kind, first) {
        (Either(..) | Finally(..) | Fork(_, Some(_)) | Branch(_) | With(..) | Ask(..), _) => {
            Vec::new()
        }
        (If(..) | While(..) | Each(..) | Until(..) | Within(..) | Claim(..), Some(test)) => {
            goals(test)
        }
        // An action is not done again just because it has a new name.
        (Do(_) | Try { .. }, Some(action @ Term::Compound(_))) => {
            vec![Term::compound("do", [Term::list(action.args().iter().cloned())])]
        }
        _ => vec![term.clone()],
    }
}

fn goals(condition: &Term) -> Vec<Term> {
    Node::at(condition.clone(), Span::NOWHERE)
        .sequence()
        .into_iter()
        .map(|goal| goal.term)
        .collect()
}
