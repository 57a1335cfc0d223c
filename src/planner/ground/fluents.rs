//! The facts that a task has met: whether each is real, and whether it is in the imagined world.
//!
//! Real facts are looked up one at a time or by pattern, when a search first asks, and the answers
//! are kept until their predicate, the actor or the question changes. A quantity or a counter is one
//! fact here whatever its value, which is kept beside it.

use std::collections::BTreeMap;

use super::NodeId;
use crate::planner::analysis::Sense;
use crate::planner::bindings;
use crate::planner::marks::{Cast, any_value};
use crate::planner::prover::{Prover, surprise};
use crate::planner::question::Question;
use crate::planner::scrap::Scrap;
use crate::planner::table::Table;
use crate::planner::vetoes::may_forbid_change;
use crate::solver::{Fault, Number, PredId, with_value, without_value};
use crate::term::{Term, mix};

pub(in crate::planner) type FactId = u32;
pub(super) type ProbeId = u32;
pub(super) type Flags = u16;

/// The fact is in the imagined world. Means nothing without [`KNOWN`].
pub(super) const HOLDS: Flags = 1;
/// The imagined world and the real one differ on it.
pub(super) const TOGGLED: Flags = 2;
/// It has been looked up.
pub(super) const KNOWN: Flags = 4;
/// A veto may be about it.
pub(super) const VETOABLE: Flags = 8;
/// For short-lived sets of facts.
pub(super) const MARKED: Flags = 16;
/// Nothing relevant reads it, so effects on it are passed over.
pub(super) const IGNORED: Flags = 32;
/// Adding or raising it can help, and removing or lowering it can.
pub(super) const WANTED: Flags = 64;
pub(super) const UNWANTED: Flags = 128;
/// Its value in the imagined world is not the real one.
pub(super) const SHIFTED: Flags = 256;

/// How many patterns are tried for one that settles a fact without a look-up.
const MOST_COVERS: usize = 8;

#[derive(Default)]
pub(in crate::planner) struct Fluents {
    pub(super) flags: Vec<Flags>,
    facts: Table<Term>,
    sketches: Vec<Sketch>,
    notes: Vec<Note>,
    /// For as many facts as is needed to cover the quantities and counters.
    pub(super) amounts: Vec<Amount>,
    probes: Table<Probe>,
    pub(super) groups: Vec<Group>,
    by_predicate: BTreeMap<PredId, u32>,
    found: Vec<Term>,
}

#[derive(Clone, Copy, Default)]
struct Note {
    /// A probe that the fact matches, if one is known.
    cover: Option<ProbeId>,
    /// The last question that came to it, and the flags that say what it means to that.
    question: u32,
    sense: Flags,
}

#[derive(Clone, Copy)]
pub(super) struct Amount {
    pub real: Number,
    pub imagined: Number,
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

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Content {
    Facts,
    Counters,
    Quantities,
}

/// What has been learnt about one predicate.
pub(super) struct Group {
    pub predicate: PredId,
    pub content: Content,
    is_vetoable: bool,
    /// The predicate's stamp when it was learnt.
    pub stamp: Option<u64>,
    /// The task's count of changes of actor and of question, when it was learnt.
    pub epoch: u64,
    /// The nodes that were worked out from it.
    pub dependents: Vec<NodeId>,
    known_facts: Vec<FactId>,
    known_probes: Vec<ProbeId>,
}

/// What it takes to look a fact up for a search.
pub(super) struct Asker<'a, 'b> {
    pub prover: &'a mut Prover<'b>,
    pub cast: &'a Cast,
    pub question: &'a Question,
}

impl Fluents {
    pub(super) fn add_group(
        &mut self,
        prover: &Prover,
        predicate: PredId,
        is_counter: bool,
    ) -> u32 {
        *self.by_predicate.entry(predicate).or_insert_with(|| {
            let content = match (is_counter, prover.machine.is_quantity(predicate)) {
                (true, _) => Content::Counters,
                (_, true) => Content::Quantities,
                _ => Content::Facts,
            };
            self.groups.push(Group {
                predicate,
                content,
                is_vetoable: may_forbid_change(prover, predicate),
                stamp: None,
                epoch: 0,
                dependents: Vec::new(),
                known_facts: Vec::new(),
                known_probes: Vec::new(),
            });
            self.groups.len() as u32 - 1
        })
    }

    /// The group of a predicate that some code of the task names.
    pub(super) fn group(&self, predicate: PredId) -> u32 {
        self.by_predicate[&predicate]
    }

    #[inline]
    pub(super) fn group_of(&self, fact: FactId) -> &Group {
        &self.groups[self.sketches[fact as usize].0[0] as usize]
    }

    pub fn predicate_of(&self, fact: FactId) -> PredId {
        self.group_of(fact).predicate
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

    /// The fact that stands for the quantity or the counter `name`.
    pub fn amount(&mut self, name: &Term, predicate: PredId) -> FactId {
        self.fact(with_value(name, any_value().clone()), predicate)
    }

    fn fact_in(&mut self, term: Term, group: u32) -> FactId {
        let hash = term.fingerprint() as u32;
        self.facts.find(hash, |own| *own == term).unwrap_or_else(|| {
            let Group { is_vetoable, content, .. } = self.groups[group as usize];
            self.flags.push(if is_vetoable { VETOABLE } else { 0 });
            if content != Content::Facts {
                let zero = Amount { real: Number::Int(0), imagined: Number::Int(0) };
                self.amounts.resize(self.flags.len(), zero);
            }
            self.notes.push(Note::default());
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
    pub(super) fn toggle(&mut self, fact: FactId) -> Flags {
        let flags = &mut self.flags[fact as usize];
        *flags ^= HOLDS | TOGGLED;
        *flags
    }

    pub(super) fn learn_probe(&mut self, asker: &mut Asker, probe: ProbeId) -> Result<(), Fault> {
        let (pattern, group) = (self.probes[probe].pattern.clone(), self.probes[probe].sketch.0[0]);
        let mut real = std::mem::take(&mut self.probes[probe].real);
        real.clear();
        let mut found = self.look_up(asker, &pattern, group)?;
        let is_plain = self.groups[group as usize].content == Content::Facts;
        for term in found.drain(..) {
            if !is_plain && let Some((name, value)) = without_value(&term) {
                let term = with_value(&asker.cast.conceal_arguments(name), any_value().clone());
                real.push(self.fact_in(term, group));
                Number::of(value).ok_or_else(surprise)?;
            } else {
                let fact = self.fact_in(asker.cast.conceal_arguments(term), group);
                real.push(fact);
                self.settle(asker.question, fact, true);
            }
        }
        // Each counter is looked up by itself too, which shows that it has only one number.
        for &fact in real.iter().filter(|_| !is_plain) {
            self.learn_amount(asker, fact)?;
        }
        self.found = found;
        (self.probes[probe].real, self.probes[probe].is_known) = (real, true);
        self.groups[group as usize].known_probes.push(probe);
        Ok(())
    }

    /// The real facts that match a pattern, in a buffer that should be put back.
    fn look_up(
        &mut self,
        asker: &mut Asker,
        pattern: &Term,
        group: u32,
    ) -> Result<Vec<Term>, Fault> {
        let (mut found, mut pattern) =
            (std::mem::take(&mut self.found), asker.cast.reveal(pattern));
        if self.groups[group as usize].content != Content::Facts
            && let Some((name, _)) = without_value(&pattern)
        {
            pattern = with_value(&name, Term::Var(name.variable_bound()));
        }
        found.clear();
        asker.prover.stored(&pattern, &mut found)?;
        Ok(found)
    }

    pub(super) fn learn_fact(&mut self, asker: &mut Asker, fact: FactId) -> Result<(), Fault> {
        if self.group_of(fact).content != Content::Facts {
            return self.learn_amount(asker, fact);
        }
        let is_real = !self.is_covered(fact) && {
            let (term, group) = (self.facts[fact].clone(), self.sketches[fact as usize].0[0]);
            self.found = self.look_up(asker, &term, group)?;
            !self.found.is_empty()
        };
        self.settle(asker.question, fact, is_real);
        Ok(())
    }

    fn learn_amount(&mut self, asker: &mut Asker, fact: FactId) -> Result<(), Fault> {
        let (term, group) = (self.facts[fact].clone(), self.sketches[fact as usize].0[0]);
        self.found = self.look_up(asker, &term, group)?;
        let Group { predicate, content, .. } = self.groups[group as usize];
        let real = match (&self.found[..], without_value(&asker.cast.reveal(&term))) {
            ([only], _) => only.args().last().and_then(Number::of).ok_or_else(surprise)?,
            ([], Some((name, _))) => asker.prover.machine.starts(predicate, &name),
            _ => return Err(surprise()),
        };
        let amount = &mut self.amounts[fact as usize];
        amount.real = real;
        if self.flags[fact as usize] & SHIFTED == 0 {
            amount.imagined = real;
        }
        let exists = content == Content::Quantities || !self.found.is_empty();
        self.settle(asker.question, fact, exists);
        Ok(())
    }

    /// Whether a probe that has been looked up would have found this fact.
    fn is_covered(&mut self, fact: FactId) -> bool {
        if self.notes[fact as usize].cover.is_some_and(|probe| self.probes[probe].is_known) {
            return true;
        }
        let known = &self.group_of(fact).known_probes;
        let cover = known.iter().take(MOST_COVERS).copied().find(|&probe| {
            self.may_match(probe, fact)
                && bindings::matching(&self.probes[probe].pattern, &self.facts[fact]).is_some()
        });
        self.notes[fact as usize].cover = cover;
        cover.is_some()
    }

    /// Finds what the fact means to `question`, and gives its flags.
    #[inline]
    pub(super) fn sense(&mut self, question: &Question, fact: FactId) -> Flags {
        let flags = self.flags[fact as usize];
        if flags & (KNOWN | IGNORED) != 0 {
            return flags;
        }
        if self.notes[fact as usize].question != question.number {
            self.weigh(question, fact);
        }
        let flags = flags | self.notes[fact as usize].sense;
        if flags & IGNORED != 0 {
            self.keep(fact, flags);
        }
        flags
    }

    fn weigh(&mut self, question: &Question, fact: FactId) {
        let group = self.group_of(fact);
        let sense = match question.relevance.sense(group.predicate, &self.facts[fact]) {
            None if !group.is_vetoable => IGNORED,
            sense => {
                let flag = |own, flag| {
                    if sense.is_some_and(|sense| sense.includes(own)) { flag } else { 0 }
                };
                flag(Sense::ADDING, WANTED) | flag(Sense::REMOVING, UNWANTED)
            }
        };
        let note = &mut self.notes[fact as usize];
        (note.question, note.sense) = (question.number, sense);
    }

    fn settle(&mut self, question: &Question, fact: FactId, is_real: bool) {
        let flags = self.sense(question, fact);
        if flags & KNOWN == 0 {
            self.keep(fact, (flags | KNOWN) ^ if is_real { HOLDS } else { 0 });
        }
    }

    #[inline]
    fn keep(&mut self, fact: FactId, flags: Flags) {
        self.flags[fact as usize] = flags;
        self.groups[self.sketches[fact as usize].0[0] as usize].known_facts.push(fact);
    }

    /// Forgets which facts of a group are real, and what they mean. No fact may be toggled.
    pub(super) fn forget(&mut self, group: u32) {
        let group = &mut self.groups[group as usize];
        for fact in group.known_facts.drain(..) {
            self.flags[fact as usize] &= VETOABLE;
        }
        for probe in group.known_probes.drain(..) {
            self.probes[probe].is_known = false;
        }
    }

    pub(super) fn scrap(self, scrap: &mut Scrap) {
        self.facts.scrap(scrap);
        self.probes.scrap(scrap);
        scrap.add(self.sketches);
        scrap.add(self.notes);
        scrap.add(self.amounts);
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
