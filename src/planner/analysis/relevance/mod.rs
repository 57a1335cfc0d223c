//! Which actions and facts can matter to a goal, found by working backwards over patterns.
//!
//! An action is relevant if it can add a fact that something relevant wants there, or remove one
//! that it wants gone. Leaving the others out of a plan never breaks it and never makes it dearer.
//! Goals that no action affects are asked on the way, so that `holding(ann, Key)` after
//! `unlocks(Key, gate)` wants that gate's keys and nothing else.

mod instances;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::code::{Direction, Names};
use super::demand::{Demand, Filter, Move, Read};
use super::patterns::Patterns;
use super::reads::{ANY, Literal, Sense, is_affected, with_any_arguments};
use super::{Analysis, Code, Trust};
use crate::planner::bindings::{self, Bindings, Values};
use crate::planner::calls::{AnswersId, CallId, Calls};
use crate::planner::marks::{Cast, mentions};
use crate::planner::prover::Prover;
use crate::planner::vetoes::{always_forbids, may_forbid_change};
use crate::program::Effect;
use crate::solver::{Fault, How, PredId};
use crate::term::Term;

/// A predicate with more patterns than this, or a larger one, gets one that covers them all.
const MOST_PATTERNS: usize = 4_096;
const LARGEST_PATTERN: u32 = 48;
/// An action with more useful instances than this is tried with only the values that they share.
const MOST_ROOTS: usize = 8;
/// A fixed goal lists at most this many values.
const MOST_VALUES: usize = 2_048;
/// After this many instances, every pattern is made as wide as can be.
const MOST_VISITS: usize = 100_000;
/// A fixed goal with several answers **splits** an instance or a pattern, once for each answer after the
/// first. Rules within rules multiply the splits, so those of one instance are limited, and so are all.
const MOST_SPLITS: usize = 16_384;
const MOST_SPLITS_IN_ALL: usize = 1 << 20;
/// A plan that depends on more patterns than this watches their whole predicates.
const MOST_WATCHED: usize = 32;
/// The work of looking at one instance of an action, and of making or noting one pattern.
const WORK_FOR_AN_INSTANCE: u64 = 48;
const WORK_FOR_A_PATTERN: u64 = 16;

/// Code, and the values that it starts with.
pub(in crate::planner) type Entry = (Arc<Code>, Bindings);

#[derive(Default)]
pub(in crate::planner) struct Relevance {
    /// The actions to try in each state, in the order of their declarations.
    pub roots: Vec<Entry>,
    /// Patterns for the facts that are read. `None` if all may be.
    patterns: Option<Patterns>,
    watched: Vec<(PredId, Term)>,
    /// The predicates of which any change can matter.
    watched_whole: Vec<PredId>,
    names: Names,
    /// The fixed goals that it rests on, and their answers.
    asked: Vec<(CallId, Option<AnswersId>)>,
}

impl Relevance {
    /// The changes to this fact that can help, if it is read at all.
    #[inline]
    pub fn sense(&self, predicate: PredId, fact: &Term) -> Option<Sense> {
        self.patterns.as_ref().map_or(Some(Sense::BOTH), |own| own.covering(predicate, fact))
    }

    /// Whether it treats `actor` as someone other than the stand-in.
    pub fn names(&self, actor: &Term) -> bool {
        self.names.has(actor)
    }

    /// Whether the fixed goals that it rests on still have the same answers, for this actor. The first
    /// `checked` are known to. It gives `None` if the work counter comes to `deadline` first.
    pub fn is_current(
        &self,
        prover: &mut Prover,
        (calls, cast): (&mut Calls, &Cast),
        checked: &mut usize,
        deadline: u64,
    ) -> Result<Option<bool>, Fault> {
        while let Some(&(call, answers)) = self.asked.get(*checked) {
            if instances::answer(prover, calls, cast, call)? != answers {
                return Ok(Some(false));
            }
            *checked += 1;
            prover.machine.count_work(*checked as u64 % 2);
            if prover.machine.work() >= deadline && *checked < self.asked.len() {
                return Ok(None);
            }
        }
        Ok(Some(true))
    }

    /// Counts all that can matter as read. Unless `is_exact`, it may count more, to be quick.
    pub fn note(&self, prover: &mut Prover, cast: &Cast, is_exact: bool) -> Result<(), Fault> {
        if !prover.machine.is_recording() {
            return Ok(());
        }
        self.watched_whole.iter().for_each(|predicate| prover.machine.note_predicate(*predicate));
        if is_exact || self.watched.len() <= MOST_WATCHED {
            return self.watched.iter().try_for_each(|(_, own)| {
                prover.charge(WORK_FOR_A_PATTERN / 4)?;
                prover.machine.note_pattern(&cast.reveal(own))
            });
        }
        let groups = self.watched.chunk_by(|a, b| a.0 == b.0);
        groups.for_each(|group| prover.machine.note_predicate(group[0].0));
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        512 + 256 * (self.roots.len() + self.watched.len()) + 16 * self.asked.len()
    }
}

pub(in crate::planner) struct Finder<'a, 'b> {
    pub analysis: &'a mut Analysis,
    pub prover: &'a mut Prover<'b>,
    pub calls: &'a mut Calls,
    pub cast: &'a Cast,
    pub found: &'a mut Findings,
}

/// How far a [`Finder`] has come. It can go on from here after a pause.
#[derive(Default)]
pub(in crate::planner) struct Findings {
    patterns: Patterns,
    /// What is still to be looked at: instances whose reads have yet to be noted, with the values
    /// that they were given; then actions that may bring something about; then other such things.
    needed: VecDeque<(Entry, Bindings)>,
    causes: VecDeque<(u32, Literal)>,
    pending: VecDeque<Literal>,
    roots: BTreeMap<u32, Vec<Bindings>>,
    visited: FxHashSet<(u32, Bindings)>,
    splits: usize,
    /// The declarations that have been looked at, and all that they and the ends name.
    considered: FxHashSet<u32>,
    predicates: Vec<PredId>,
    names: Names,
    asked: BTreeMap<CallId, Option<AnswersId>>,
    /// Patterns whose real facts it rests on, though a search may never read them.
    listed: Vec<(PredId, Term)>,
    is_unknown: bool,
}

impl Findings {
    /// The start of a look for what is relevant to `ends`: goals, protected conditions and last
    /// actions. `heads` are the actions that could have come last.
    pub fn new<'a>(
        trust: Trust,
        ends: impl Iterator<Item = &'a Entry>,
        heads: &[&Term],
    ) -> Findings {
        let mut found = Findings { is_unknown: trust == Trust::None, ..Findings::default() };
        heads.iter().for_each(|head| found.names.add_arguments(head));
        for end in ends {
            found.take_in(&end.0);
            found.needed.push_back((end.clone(), end.1.clone()));
        }
        found
    }

    fn take_in(&mut self, code: &Code) {
        self.names.add_all(&code.names);
        self.predicates.extend(&code.predicates);
    }
}

/// One instance of some code, as far as its variables have values.
#[derive(Clone, Copy)]
struct Instance<'a> {
    code: &'a Code,
    /// The values that it had before any fixed goal was asked.
    given: &'a Bindings,
    /// Once [`Findings::splits`] is this high, fixed goals are no longer asked about it.
    most_splits: usize,
}

impl Finder<'_, '_> {
    /// Goes on until it has the answer, or until the work counter reads `deadline`.
    pub fn find(mut self, deadline: u64) -> Result<Option<Relevance>, Fault> {
        let program = self.prover.program;
        loop {
            let found = &mut *self.found;
            if let Some(((code, known), given)) = found.needed.pop_front() {
                let most_splits = MOST_SPLITS_IN_ALL.min(found.splits + MOST_SPLITS);
                self.need(Instance { code: &code, given: &given, most_splits }, &known)?;
            } else if let Some((declaration, wanted)) = found.causes.pop_front() {
                self.prover.charge(WORK_FOR_AN_INSTANCE)?;
                self.consider(declaration, &wanted)?;
            } else if let Some(wanted) = found.pending.pop_front().filter(|_| !found.is_unknown) {
                let wider = found.patterns.wider(wanted.predicate, &wanted.term);
                if !wider.is_some_and(|own| own.includes(wanted.sense)) {
                    let actions = program.actions_affecting(wanted.predicate).iter();
                    found.causes.extend(actions.map(|declaration| (*declaration, wanted.clone())));
                }
            } else {
                break;
            }
            if self.prover.machine.work() >= deadline {
                return Ok(None);
            }
        }
        if self.found.is_unknown {
            self.found.roots.clear();
            for declaration in 0..program.actions.len() as u32 {
                if let Some((code, own)) = self.own(declaration)? {
                    self.found.roots.insert(
                        declaration,
                        vec![bindings::extend(&bindings::unbound(code.variables), &own)],
                    );
                }
            }
        }
        self.finish().map(Some)
    }

    fn finish(self) -> Result<Relevance, Fault> {
        let mut roots = Vec::new();
        for (declaration, all) in std::mem::take(&mut self.found.roots) {
            let mut code = self.analysis.action(self.prover, declaration)?;
            let is_given = |own: &u32| {
                all.iter().all(|known| known.get(*own as usize).is_some_and(Term::is_ground))
            };
            let expected = (0..u64::BITS).filter(is_given).map(|own| 1 << own).sum();
            let keyed = self.analysis.action_expecting(self.prover, declaration, expected)?;
            if keyed.variables == code.variables {
                code = keyed;
            }
            roots.extend(all.into_iter().map(|known| (code.clone(), known)));
        }
        let (prover, is_unknown) = (&*self.prover, self.found.is_unknown);
        self.found.predicates.sort_unstable();
        self.found.predicates.dedup();
        self.found.predicates.retain(|own| {
            is_unknown || !is_affected(prover, *own) || may_forbid_change(prover, *own)
        });
        let mut watched: Vec<_> = self.found.patterns.widest().filter(|_| !is_unknown).collect();
        watched.append(&mut self.found.listed);
        watched.sort_by_key(|(predicate, _)| *predicate);
        let found = std::mem::take(self.found);
        Ok(Relevance {
            roots,
            patterns: (!is_unknown).then_some(found.patterns),
            watched,
            watched_whole: found.predicates,
            names: found.names,
            asked: found.asked.into_iter().collect(),
        })
    }

    /// The code of an action, and the values that make the actor the one who does it, if it can be.
    fn own(&mut self, declaration: u32) -> Result<Option<(Arc<Code>, Values)>, Fault> {
        let who = &self.prover.program.actions[declaration as usize].head.term.args()[0];
        let Some(values) = bindings::matching(who, self.cast.name()) else {
            self.found.names.add(who);
            return Ok(None);
        };
        let code = self.analysis.action(self.prover, declaration)?;
        if self.found.considered.insert(declaration) {
            self.found.take_in(&code);
        }
        Ok(Some((code, values)))
    }

    /// Adds the ways in which this action can bring about `wanted`.
    fn consider(&mut self, declaration: u32, wanted: &Literal) -> Result<(), Fault> {
        let head = &self.prover.program.actions[declaration as usize].head.term;
        if always_forbids(self.prover, head) {
            return Ok(());
        }
        let Some((code, own)) = self.own(declaration)? else { return Ok(()) };
        let is_up = wanted.sense == Sense::ADDING;
        for outcome in code.outcomes.iter().filter(|own| own.predicate == wanted.predicate) {
            let mut values = own.clone();
            let mut pairs = outcome.pattern.args().iter().zip(wanted.term.args());
            if matches!(outcome.direction, Direction::Adds(adds) if adds != is_up)
                || !pairs.all(|(arg, value)| {
                    *value == ANY || bindings::match_into(arg, value, &mut values)
                })
            {
                continue;
            }
            let matched = bindings::extend(&bindings::unbound(code.variables), &values);
            let filters: Vec<&Filter> =
                code.demand.filters.iter().chain(&outcome.filters).collect();
            // Only what `needs` is sure to bind says which facts it reads.
            let settled =
                |known: &Bindings| keeping(known, |variable| code.bound.contains(&variable));
            let given = settled(&matched);
            for known in self.instances(&filters, matched)? {
                let is_useful = match &outcome.direction {
                    Direction::Moves(how, amount) => {
                        may_move(*how, &bindings::fill(amount, &known), is_up)
                    }
                    Direction::Adds(_) => true,
                };
                let known = settled(&known);
                if is_useful
                    && self
                        .found
                        .visited
                        .insert((declaration, known.iter().chain(&*given).cloned().collect()))
                {
                    let is_early = |variable: u32| {
                        !code.tested.contains(&variable)
                            || bindings::value_of(&own, variable).is_some()
                    };
                    add_root(
                        self.found.roots.entry(declaration).or_default(),
                        keeping(&known, is_early),
                    );
                    self.found.needed.push_back(((code.clone(), known), given.clone()));
                }
            }
        }
        Ok(())
    }

    /// Notes what an instance reads.
    fn need(&mut self, instance: Instance, known: &Bindings) -> Result<(), Fault> {
        self.found.is_unknown |= instance.code.is_unknown;
        self.prover.charge(WORK_FOR_AN_INSTANCE)?;
        self.need_part(instance, &instance.code.demand, known, &[])
    }

    fn need_part(
        &mut self,
        instance: Instance,
        demand: &Demand,
        known: &Bindings,
        outer: &[&Filter],
    ) -> Result<(), Fault> {
        let own: Vec<&Filter> = demand.filters.iter().collect();
        let all = [&own, outer].concat();
        let instances = if self.found.splits < instance.most_splits {
            let mut instances = self.instances(&own, known.clone())?;
            for read in demand.reads.iter().filter(|read| read.is_sure) {
                instances =
                    self.narrowed_by_read(instances, (instance.code, demand), read, &own)?;
            }
            instances
        } else {
            vec![known.clone()]
        };
        self.found.splits += instances.len().saturating_sub(1);
        for known in instances {
            for read in &demand.reads {
                self.need_read(instance, read, &known, &all)?;
            }
            for part in &demand.parts {
                self.need_part(instance, part, &known, &all)?;
            }
        }
        Ok(())
    }

    fn need_read(
        &mut self,
        instance: Instance,
        read: &Read,
        known: &Bindings,
        filters: &[&Filter],
    ) -> Result<(), Fault> {
        let literal = &read.literal;
        let is_idle = |Move { how, amount, declared }: &Move| {
            let differ = |(a, b): (&Term, &Term)| a.is_ground() && b.is_ground() && a != b;
            !may_move(*how, &bindings::fill(amount, known), literal.sense == Sense::REMOVING)
                || bindings::fill(&literal.term, known)
                    .args()
                    .iter()
                    .zip(declared.args())
                    .any(differ)
        };
        if !is_affected(self.prover, literal.predicate)
            || read.against.as_ref().is_some_and(is_idle)
        {
            return Ok(());
        }
        // To follow a walk backwards place by place would only list the map.
        let is_move = is_move(instance.code, literal);
        let term = bindings::fill(&literal.term, if is_move { instance.given } else { known });
        let is_covered = self
            .found
            .patterns
            .covering(literal.predicate, &term)
            .is_some_and(|own| own.includes(literal.sense));
        let may_split = !is_move && !is_covered && self.found.splits < instance.most_splits;
        let mut terms = vec![term];
        for filter in filters.iter().filter(|own| own.is_generator && may_split) {
            let goal = bindings::fill(&filter.goal, known);
            let shares = |term: &Term| {
                goal.occurrences().any(|own| term.occurrences().any(|other| own == other))
            };
            let is_own = |term: &Term| mentions(term, self.cast.name());
            if let [term] = &terms[..]
                && shares(term)
                && !(is_own(&goal) && is_own(term) && is_walked(self.prover, literal.predicate))
                && let Some(answers) = self.solutions(filter, &goal, MOST_VALUES)?
            {
                terms = answers.iter().map(|values| bindings::apply(term, values)).collect();
            }
        }
        self.found.splits += terms.len().saturating_sub(1);
        terms.iter().for_each(|term| self.want(term, literal));
        self.prover.charge(WORK_FOR_A_PATTERN * terms.len() as u64)
    }

    fn want(&mut self, term: &Term, Literal { predicate, sense, .. }: &Literal) {
        let Some((name, arity)) = term.functor() else { return };
        let is_counter = self.analysis.is_counter(self.prover, *predicate);
        let is_amount = is_counter || self.prover.machine.is_quantity(*predicate);
        let each = |(index, arg): (usize, &Term)| {
            if arg.is_ground() && !(is_amount && index + 1 == arity) { arg.clone() } else { ANY }
        };
        let mut term = Term::compound(name, term.args().iter().enumerate().map(each));
        if self.found.patterns.count(*predicate) >= MOST_PATTERNS
            || term.size() > LARGEST_PATTERN
            || self.found.visited.len() > MOST_VISITS
        {
            term = with_any_arguments(&term);
        }
        let sense = if is_counter { Sense::BOTH } else { *sense };
        let covered = self.found.patterns.covering(*predicate, &term);
        if covered.is_none_or(|covered| !covered.includes(sense)) {
            self.found.patterns.add(*predicate, &term, sense);
        }
        for own in [Sense::ADDING, Sense::REMOVING] {
            if sense.includes(own) && !covered.is_some_and(|covered| covered.includes(own)) {
                self.found.pending.push_back(Literal {
                    term: term.clone(),
                    predicate: *predicate,
                    sense: own,
                });
            }
        }
    }
}

/// Whether this change may raise a quantity, or else lower it.
fn may_move(how: How, amount: &Term, is_up: bool) -> bool {
    match (how, amount.as_float()) {
        (How::Raise | How::Lower, Some(amount)) => {
            amount != 0.0 && (amount > 0.0) == (is_up == (how == How::Raise))
        }
        _ => true,
    }
}

/// Whether the action removes the fact that it reads, and adds another of its predicate.
fn is_move(code: &Code, read: &Literal) -> bool {
    let fits = |(own, arg): (&Term, &Term)| {
        own == arg || matches!(own, Term::Var(any) if !code.bound.contains(any))
    };
    let own = || code.outcomes.iter().filter(|own| own.predicate == read.predicate);
    let mut removed = own().filter(|own| matches!(own.direction, Direction::Adds(false)));
    own().any(|own| matches!(own.direction, Direction::Adds(true)))
        && removed.any(|own| own.pattern.args().iter().zip(read.term.args()).all(fits))
}

/// Whether some action swaps one of its actor's facts of `predicate` for another, as a walk does.
fn is_walked(prover: &Prover, predicate: PredId) -> bool {
    prover.program.actions_affecting(predicate).iter().any(|declaration| {
        let (action, mut found) = (&prover.program.actions[*declaration as usize], [false; 2]);
        Effect::each_pattern(&action.effects, &mut |fact, adds| {
            let is_own = fact.node.term.args().contains(&action.head.term.args()[0]);
            found[usize::from(adds)] |= is_own && fact.predicate == predicate;
        });
        found == [true; 2]
    })
}

/// `known`, with values for only the variables that are `wanted`.
fn keeping(known: &Bindings, is_wanted: impl Fn(u32) -> bool) -> Bindings {
    let each =
        |(own, value): (u32, &Term)| if is_wanted(own) { value.clone() } else { Term::Var(own) };
    (0..).zip(&**known).map(each).collect()
}

/// Adds a root unless another covers it.
fn add_root(roots: &mut Vec<Bindings>, known: Bindings) {
    let covers = |wide: &[Term], narrow: &[Term]| {
        wide.iter().zip(narrow).all(|(wide, narrow)| matches!(wide, Term::Var(_)) || wide == narrow)
    };
    if roots.iter().any(|root| covers(root, &known)) {
        return;
    }
    roots.retain(|root| !covers(&known, root));
    roots.push(known.clone());
    if roots.len() > MOST_ROOTS {
        let is_shared =
            |own: u32| roots.iter().all(|root| root[own as usize] == known[own as usize]);
        *roots = vec![keeping(&known, is_shared)];
    }
}
