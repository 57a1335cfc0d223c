//! The facts that a task has met: whether each is real, and whether it is in the imagined world.
//!
//! Real facts are looked up one at a time or by pattern, when a search first asks, and the answers
//! are kept until their predicate changes.

use std::collections::BTreeMap;

use super::NodeId;
use crate::planner::bindings;
use crate::planner::prover::Prover;
use crate::planner::table::Table;
use crate::solver::{Fault, Machine, PredId};
use crate::term::{Term, mix};

pub(in crate::planner) type FactId = u32;
pub(super) type ProbeId = u32;

/// The fact is in the imagined world. Means nothing without [`KNOWN`].
pub(super) const HOLDS: u8 = 1;
/// The imagined world and the real one differ on it.
pub(super) const TOGGLED: u8 = 2;
/// It has been looked up.
pub(super) const KNOWN: u8 = 4;
/// A veto may be about it.
pub(super) const VETOABLE: u8 = 8;
/// For short-lived sets of facts.
pub(super) const MARKED: u8 = 16;

/// How many patterns are tried for one that settles a fact without a look-up.
const MOST_COVERS: usize = 8;

#[derive(Default)]
pub(in crate::planner) struct Fluents {
    pub(super) flags: Vec<u8>,
    facts: Table<Term>,
    sketches: Vec<Sketch>,
    /// For each fact, a probe that it matches, if one is known.
    covers: Vec<Option<ProbeId>>,
    probes: Table<Probe>,
    pub(super) groups: Vec<Group>,
    by_predicate: BTreeMap<PredId, u32>,
    found: Vec<Term>,
}

/// A fact's group and a hash of each of its first arguments, for ruling out matches quickly.
#[derive(Clone, Copy)]
struct Sketch([u32; 4]);

/// A pattern, and the real facts that match it.
struct Probe {
    pattern: Term,
    sketch: Sketch,
    /// All ones where the pattern is ground.
    mask: [u32; 4],
    is_known: bool,
    real: Vec<FactId>,
}

/// What has been learnt about one predicate.
pub(super) struct Group {
    pub predicate: PredId,
    /// The predicate's stamp when it was learnt.
    pub stamp: Option<u64>,
    /// Some of it may have been hidden from the actor who learnt it.
    pub is_hidden: bool,
    /// Its facts are the actor's own, and are held with a stand-in for the actor.
    pub is_own: bool,
    /// The nodes that were worked out from it.
    pub dependents: Vec<NodeId>,
    known_facts: Vec<FactId>,
    known_probes: Vec<ProbeId>,
}

impl Group {
    pub fn is_learnt(&self) -> bool {
        !(self.dependents.is_empty() && self.known_facts.is_empty() && self.known_probes.is_empty())
    }
}

/// The actor, and what stands for it in a shared task.
#[derive(Clone, Copy)]
pub(in crate::planner) struct Cast<'a> {
    pub actor: &'a Term,
    pub stand_in: Option<&'a Term>,
}

impl Cast<'_> {
    /// `fact` as the machine knows it.
    pub fn reveal(&self, fact: &Term) -> Term {
        match (self.stand_in, fact.functor()) {
            (Some(stand_in), Some((name, _))) if fact.args().contains(stand_in) => {
                let args = fact.args().iter();
                Term::compound(
                    name,
                    args.map(|arg| if arg == stand_in { self.actor } else { arg }.clone()),
                )
            }
            _ => fact.clone(),
        }
    }

    /// `fact` with the stand-in wherever `pattern` has it.
    fn conceal(&self, fact: Term, pattern: &Term) -> Term {
        match (self.stand_in, fact.functor()) {
            (Some(stand_in), Some((name, _))) if pattern.args().contains(stand_in) => {
                let pairs = pattern.args().iter().zip(fact.args());
                Term::compound(
                    name,
                    pairs.map(|(own, arg)| if own == stand_in { own } else { arg }.clone()),
                )
            }
            _ => fact,
        }
    }
}

impl Fluents {
    pub(super) fn add_group(&mut self, machine: &Machine, predicate: PredId, is_own: bool) {
        self.by_predicate.entry(predicate).or_insert_with(|| {
            self.groups.push(Group {
                predicate,
                stamp: None,
                is_hidden: machine.is_hidden(predicate),
                is_own,
                dependents: Vec::new(),
                known_facts: Vec::new(),
                known_probes: Vec::new(),
            });
            self.groups.len() as u32 - 1
        });
    }

    /// The group of a predicate that some code of the task names.
    pub(super) fn group(&self, predicate: PredId) -> u32 {
        self.by_predicate[&predicate]
    }

    #[inline]
    pub(super) fn group_of(&self, fact: FactId) -> u32 {
        self.sketches[fact as usize].0[0]
    }

    pub fn predicate_of(&self, fact: FactId) -> PredId {
        self.groups[self.group_of(fact) as usize].predicate
    }

    pub fn predicate_of_probe(&self, probe: ProbeId) -> PredId {
        self.groups[self.probes[probe].sketch.0[0] as usize].predicate
    }

    pub fn len(&self) -> usize {
        self.flags.len()
    }

    pub(super) fn probe_count(&self) -> usize {
        self.probes.len()
    }

    pub fn term(&self, fact: FactId) -> &Term {
        &self.facts[fact]
    }

    pub fn fact(&mut self, term: Term, predicate: PredId) -> FactId {
        self.fact_in(term, self.group(predicate))
    }

    fn fact_in(&mut self, term: Term, group: u32) -> FactId {
        let hash = term.fingerprint() as u32;
        self.facts.find(hash, |own| *own == term).unwrap_or_else(|| {
            self.flags.push(0);
            self.covers.push(None);
            self.sketches.push(Sketch::of(&term, group));
            self.facts.push(hash, term)
        })
    }

    pub(super) fn probe(&mut self, pattern: &Term, predicate: PredId) -> ProbeId {
        let pattern = pattern.renumbered();
        let hash = pattern.fingerprint() as u32;
        self.probes.find(hash, |probe| probe.pattern == pattern).unwrap_or_else(|| {
            let is_ground =
                |at: usize| at == 0 || pattern.args().get(at - 1).is_some_and(Term::is_ground);
            let mask = std::array::from_fn(|at| if is_ground(at) { u32::MAX } else { 0 });
            let sketch = Sketch::of(&pattern, self.group(predicate));
            self.probes
                .push(hash, Probe { pattern, sketch, mask, is_known: false, real: Vec::new() })
        })
    }

    /// The real facts that match, once [`Fluents::learn_probe`] has looked them up.
    #[inline]
    pub fn real(&self, probe: ProbeId) -> Option<&[FactId]> {
        let probe = &self.probes[probe];
        probe.is_known.then_some(&probe.real)
    }

    /// False only if the fact does not match.
    #[inline]
    pub fn may_match(&self, probe: ProbeId, fact: FactId) -> bool {
        let (probe, sketch) = (&self.probes[probe], &self.sketches[fact as usize]);
        (0..4).fold(0, |sum, at| sum | (probe.sketch.0[at] ^ sketch.0[at]) & probe.mask[at]) == 0
    }

    #[inline]
    pub(super) fn toggle(&mut self, fact: FactId) -> u8 {
        let flags = &mut self.flags[fact as usize];
        *flags ^= HOLDS | TOGGLED;
        *flags
    }

    pub(super) fn learn_probe(
        &mut self,
        prover: &mut Prover,
        cast: Cast,
        probe: ProbeId,
    ) -> Result<(), Fault> {
        let (pattern, group) = (self.probes[probe].pattern.clone(), self.probes[probe].sketch.0[0]);
        let mut found = std::mem::take(&mut self.found);
        let mut real = std::mem::take(&mut self.probes[probe].real);
        found.clear();
        real.clear();
        prover.stored(&cast.reveal(&pattern), &mut found)?;
        for term in found.drain(..) {
            let fact = self.fact_in(cast.conceal(term, &pattern), group);
            self.settle(fact, true);
            real.push(fact);
        }
        self.found = found;
        (self.probes[probe].real, self.probes[probe].is_known) = (real, true);
        self.groups[group as usize].known_probes.push(probe);
        Ok(())
    }

    pub(super) fn learn_fact(
        &mut self,
        prover: &mut Prover,
        cast: Cast,
        fact: FactId,
    ) -> Result<(), Fault> {
        let is_real = !self.is_covered(fact) && {
            self.found.clear();
            prover.stored(&cast.reveal(&self.facts[fact]), &mut self.found)?;
            !self.found.is_empty()
        };
        self.settle(fact, is_real);
        Ok(())
    }

    /// Whether a probe that has been looked up would have found this fact.
    fn is_covered(&mut self, fact: FactId) -> bool {
        if self.covers[fact as usize].is_some_and(|probe| self.probes[probe].is_known) {
            return true;
        }
        let known = &self.groups[self.group_of(fact) as usize].known_probes;
        let cover = known.iter().take(MOST_COVERS).copied().find(|&probe| {
            self.may_match(probe, fact)
                && bindings::matching(&self.probes[probe].pattern, &self.facts[fact]).is_some()
        });
        self.covers[fact as usize] = cover;
        cover.is_some()
    }

    fn settle(&mut self, fact: FactId, is_real: bool) {
        let flags = self.flags[fact as usize];
        if flags & KNOWN == 0 {
            self.flags[fact as usize] = (flags | KNOWN) ^ if is_real { HOLDS } else { 0 };
            let group = self.group_of(fact);
            self.groups[group as usize].known_facts.push(fact);
        }
    }

    /// Forgets which facts of a group are real. No fact may be toggled.
    pub(super) fn forget(&mut self, group: usize) {
        let group = &mut self.groups[group];
        for fact in group.known_facts.drain(..) {
            self.flags[fact as usize] &= VETOABLE;
        }
        for probe in group.known_probes.drain(..) {
            self.probes[probe].is_known = false;
        }
    }

    pub(super) fn shed(&mut self, count: usize) -> bool {
        self.facts.shed(count) || self.probes.shed(count)
    }
}

impl Sketch {
    fn of(fact: &Term, group: u32) -> Sketch {
        let hash = |at| fact.args().get(at).map_or(0, |arg: &Term| arg.fingerprint() as u32);
        Sketch([group, hash(0), hash(1), hash(2)])
    }
}

/// A fact's share of the hash of a state. Shares are combined by exclusive or.
#[inline]
pub(super) fn share(fact: FactId) -> u32 {
    (mix(0, u64::from(fact)) >> 16) as u32
}
