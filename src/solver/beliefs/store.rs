//! One believer's beliefs and denials: a row for each, with a note of where it came from.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::read::Pattern;
use crate::facts::{Cell, TableId, Watch};
use crate::solver::{Fault, Machine, PredId};
use crate::term::{Term, mix};

/// The arguments of a fact, as a row holds them.
pub(super) type Keys = SmallVec<[Cell; 4]>;

#[derive(Clone)]
pub(super) struct Believer {
    pub name: Term,
    pub shelves: Vec<Shelf>,
    /// By the hash of their key.
    pub by_key: FxHashMap<u64, SmallVec<[Place; 2]>>,
    /// One for each rule that can put something in its sight. They are made at its first look.
    pub views: Option<Vec<View>>,
    /// What was in sight at its last look, and is in no view.
    pub loose: Vec<Sighting>,
    /// When each belief that is out of sight fades. An entry may be out of date.
    pub fading: BinaryHeap<Reverse<(i64, u64, Place)>>,
    pub last_look: i64,
    /// The hash of all that it believes, unless that has changed since.
    pub checksum: Option<u64>,
}

/// A believer's beliefs of one predicate, or its denials.
#[derive(Clone)]
pub(super) struct Shelf {
    pub predicate: PredId,
    pub kind: Kind,
    pub table: TableId,
    /// One for each row.
    pub notes: Vec<Note>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Facts,
    Denials,
    /// Beliefs that a quantity is at its start. That is no fact in the real world, so look-ups pass them by.
    Starts,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    pub shelf: u32,
    pub row: u32,
}

#[derive(Clone, Default)]
pub(super) struct Note {
    /// Grows with each belief that anyone gains. It is 0 once the row has gone.
    pub serial: u64,
    pub key: u64,
    /// It means nothing while the fact is in sight.
    pub date: i64,
    /// Without this, the source is `seen`.
    pub told: Option<Arc<Told>>,
    pub rule: u32,
    /// How many [`Sighting`]s it has. With any, it is in sight.
    pub sightings: u32,
}

/// Who passed a piece of news on, and where it began.
#[derive(Clone, PartialEq)]
pub(crate) struct Told {
    pub speaker: Term,
    pub tick: i64,
    /// The character who saw it, or made it up.
    pub origin: Term,
    pub is_lie: bool,
}

/// What one rule put in a believer's sight.
#[derive(Clone, Default)]
pub(super) struct View {
    pub rule: u32,
    /// While it is unchanged, another look would find the same.
    pub watch: Option<Watch>,
    /// The head of the rule, once for each solution of its `when`.
    pub patterns: SmallVec<[Pattern; 1]>,
    pub seen: Vec<Sighting>,
    /// If `seen` is long, and is all the rows that match the one pattern: the generation that it is of.
    pub whole: Option<u64>,
}

/// A real fact in sight, and the belief in it.
#[derive(Clone, Copy)]
pub(super) struct Sighting {
    /// The real row, and the generation in which that was added, which tells it from every other.
    pub row: u32,
    pub real: u64,
    pub serial: u64,
    pub place: Place,
}

/// A belief that an action's effects would remove.
#[derive(Clone, Copy)]
pub(in crate::solver) struct Doubt {
    /// The predicate that the effect names.
    pub predicate: PredId,
    pub table: TableId,
    pub row: u32,
}

impl Believer {
    fn new(name: Term) -> Believer {
        Believer {
            name,
            shelves: Vec::new(),
            by_key: FxHashMap::default(),
            views: None,
            loose: Vec::new(),
            fading: BinaryHeap::new(),
            last_look: i64::MIN,
            checksum: None,
        }
    }

    #[inline]
    pub fn shelf(&self, id: PredId, kind: Kind) -> Option<u32> {
        let is_it = |shelf: &Shelf| (shelf.predicate, shelf.kind) == (id, kind);
        self.shelves.iter().position(is_it).map(|shelf| shelf as u32)
    }

    #[inline]
    pub fn note(&self, place: Place) -> &Note {
        &self.shelves[place.shelf as usize].notes[place.row as usize]
    }

    #[inline]
    pub fn note_mut(&mut self, place: Place) -> &mut Note {
        &mut self.shelves[place.shelf as usize].notes[place.row as usize]
    }

    #[inline]
    pub fn is_denial(&self, place: Place) -> bool {
        self.shelves[place.shelf as usize].kind == Kind::Denials
    }

    /// Its beliefs and denials that have this key.
    #[inline]
    pub fn keyed(&self, key: u64) -> SmallVec<[Place; 2]> {
        self.by_key.get(&key).map_or_else(SmallVec::new, |places| SmallVec::from_slice(places))
    }

    /// All its beliefs and denials, in the order in which it gained them.
    pub fn places(&self) -> Vec<Place> {
        let mut all: Vec<Place> = self.by_key.values().flatten().copied().collect();
        all.sort_unstable_by_key(|place| self.note(*place).serial);
        all
    }

    /// Has the next look start afresh, as its beliefs have changed behind the backs of its views.
    pub fn unsettle(&mut self) {
        for view in self.views.iter_mut().flatten() {
            view.distrust();
            self.loose.append(&mut view.seen);
        }
    }
}

impl View {
    /// Has the next look read all that it shows.
    pub fn distrust(&mut self) {
        (self.watch, self.whole) = (None, None);
    }
}

impl Note {
    pub fn date(&self, now: i64) -> i64 {
        if self.sightings > 0 { now } else { self.date }
    }

    pub fn source(&self) -> Term {
        source(self.told.as_deref())
    }
}

pub(super) fn source(told: Option<&Told>) -> Term {
    told.map_or_else(|| Term::atom("seen"), |told| Term::compound("told", [told.speaker.clone()]))
}

/// `fact`, or with `is_denial` its negation.
pub(super) fn signed(fact: Term, is_denial: bool) -> Term {
    if is_denial { Term::compound("not", [fact]) } else { fact }
}

/// The fact in `Fact` or `not(Fact)`, and whether it was the second.
pub(super) fn unsigned(said: &Term) -> (&Term, bool) {
    match said.parts() {
        Some(("not" | r"\+", [fact])) => (fact, true),
        _ => (said, false),
    }
}

/// The signal that is raised when this character's beliefs, or their sources or dates, change.
pub(super) fn signal(who: &Term) -> u64 {
    mix(u64::MAX, who.fingerprint())
}

impl Machine {
    #[inline]
    pub(super) fn find_believer(&self, who: &Term) -> Option<u32> {
        self.beliefs.by_name.get(who).copied()
    }

    pub(super) fn make_believer(&mut self, who: &Term) -> u32 {
        self.find_believer(who).unwrap_or_else(|| {
            let (beliefs, new) = (&mut self.beliefs, Believer::new(who.clone()));
            let number = beliefs.vacant.pop().unwrap_or(beliefs.believers.len() as u32);
            match beliefs.believers.get_mut(number as usize) {
                Some(vacant) => *vacant = new,
                None => beliefs.believers.push(new),
            }
            beliefs.by_name.insert(who.clone(), number);
            number
        })
    }

    #[inline(always)]
    pub(super) fn believer(&self, number: u32) -> &Believer {
        &self.beliefs.believers[number as usize]
    }

    #[inline(always)]
    pub(super) fn believer_mut(&mut self, number: u32) -> &mut Believer {
        &mut self.beliefs.believers[number as usize]
    }

    /// Drops all that a character believes, and frees its tables for another.
    pub fn dismiss_believer(&mut self, who: &Term) {
        let Some(number) = self.beliefs.by_name.remove(who) else { return };
        let old = std::mem::replace(self.believer_mut(number), Believer::new(Term::Int(0)));
        for place in old.places() {
            self.facts.remove(old.shelves[place.shelf as usize].table, place.row, None);
        }
        for Shelf { table, .. } in old.shelves {
            self.beliefs.spare_tables.entry(self.facts.table(table).arity).or_default().push(table);
        }
        self.beliefs.vacant.push(number);
        self.raise_signal(signal(who));
    }

    /// Says that a believer's rows or notes have changed.
    pub(super) fn announce_beliefs(&mut self, number: u32) {
        let believer = self.believer_mut(number);
        believer.checksum = None;
        let signal = signal(&believer.name);
        self.raise_signal(signal);
    }

    #[inline]
    pub(super) fn keys_at(&self, number: u32, place: Place) -> &[Cell] {
        self.facts.table(self.believer(number).shelves[place.shelf as usize].table).cells(place.row)
    }

    /// The belief at `place`, or the denial as `not(Fact)`.
    pub(super) fn said_at(&self, number: u32, place: Place) -> Term {
        let shelf = &self.believer(number).shelves[place.shelf as usize];
        signed(self.fact_in(shelf.predicate, shelf.table, place.row), shelf.kind == Kind::Denials)
    }

    /// The believer's row for this fact, which has this key.
    #[inline]
    pub(super) fn find_belief(
        &self,
        number: u32,
        kind: (PredId, bool),
        keys: &[Cell],
        key: u64,
    ) -> Option<Place> {
        let believer = self.believer(number);
        let shelf = believer.shelf(kind.0, self.kind_of(kind, keys))?;
        let is_it = |place: &Place| place.shelf == shelf && self.keys_at(number, *place) == keys;
        believer.by_key.get(&key)?.iter().copied().find(is_it)
    }

    #[inline]
    fn kind_of(&self, (id, is_denial): (PredId, bool), keys: &[Cell]) -> Kind {
        let args = || keys.iter().map(|key| self.term_of(*key));
        match is_denial {
            true => Kind::Denials,
            false
                if self.is_quantity(id)
                    && self.is_at_start(
                        id,
                        &Term::compound(self.text(self.predicates[id].name), args()),
                    ) =>
            {
                Kind::Starts
            }
            false => Kind::Facts,
        }
    }

    /// Runs `work` on the keys of a ground fact.
    pub(super) fn with_keys<T>(
        &mut self,
        fact: &Term,
        work: impl FnOnce(&mut Machine, &[Cell]) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let (mark, mut keys) = (self.mark(), Vec::new());
        let held = self.put_fresh(fact).and_then(|fact| self.hold_arguments(fact, &mut keys));
        self.release(mark);
        let result = held.and_then(|_| work(self, &keys));
        self.facts.values.release(&keys);
        result
    }

    /// Adds a belief or a denial that the believer lacks. The caller has seen that there is room.
    pub(super) fn shelve(
        &mut self,
        number: u32,
        (id, is_denial): (PredId, bool),
        keys: &[Cell],
        note: Note,
    ) -> Place {
        let kind = self.kind_of((id, is_denial), keys);
        let shelf = self.believer(number).shelf(id, kind);
        let shelf = shelf.unwrap_or_else(|| self.add_shelf(number, id, kind));
        self.facts.values.hold_all(keys);
        self.beliefs.serial += 1;
        let note = Note { serial: self.beliefs.serial, ..note };
        let believer = &mut self.beliefs.believers[number as usize];
        let Shelf { table, notes, .. } = &mut believer.shelves[shelf as usize];
        let place = Place { shelf, row: self.facts.add(*table, keys, None, false) };
        believer.by_key.entry(note.key).or_default().push(place);
        if notes.len() <= place.row as usize {
            notes.resize(place.row as usize + 1, Note::default());
        }
        notes[place.row as usize] = note;
        self.let_fade(number, place);
        self.record_belief(true, number, place);
        place
    }

    #[cold]
    fn add_shelf(&mut self, number: u32, predicate: PredId, kind: Kind) -> u32 {
        let arity = self.predicates[predicate].arity;
        let spare = self.beliefs.spare_tables.get_mut(&arity).and_then(Vec::pop);
        let table = spare.unwrap_or_else(|| self.facts.add_table(arity));
        let shelves = &mut self.believer_mut(number).shelves;
        shelves.push(Shelf { predicate, kind, table, notes: Vec::new() });
        shelves.len() as u32 - 1
    }

    /// Removes a belief or a denial, and gives its note.
    pub(super) fn unshelve(&mut self, number: u32, place: Place) -> Note {
        self.record_belief(false, number, place);
        let believer = &mut self.beliefs.believers[number as usize];
        let note = std::mem::take(believer.note_mut(place));
        if let std::collections::hash_map::Entry::Occupied(mut keyed) =
            believer.by_key.entry(note.key)
        {
            keyed.get_mut().retain(|own| *own != place);
            if keyed.get().is_empty() {
                keyed.remove();
            }
        }
        self.facts.remove(believer.shelves[place.shelf as usize].table, place.row, None);
        note
    }

    /// Puts a denial of today's in the place of a belief.
    pub(super) fn deny(&mut self, number: u32, place: Place) {
        let believer = self.believer(number);
        let (id, Note { key, rule, .. }) =
            (believer.shelves[place.shelf as usize].predicate, believer.note(place));
        let note = Note { key: *key, rule: *rule, date: self.now, ..Note::default() };
        let keys = Keys::from_slice(self.keys_at(number, place));
        self.facts.values.hold_all(&keys);
        self.unshelve(number, place);
        if let Some(earlier) = self.find_belief(number, (id, true), &keys, note.key) {
            self.unshelve(number, earlier);
        }
        self.shelve(number, (id, true), &keys, note);
        self.facts.values.release(&keys);
    }

    #[inline]
    fn record_belief(&mut self, is_added: bool, number: u32, place: Place) {
        if self.journal.is_some() {
            let believes = Term::compound(
                "believes",
                [self.believer(number).name.clone(), self.said_at(number, place)],
            );
            self.journal.iter_mut().for_each(|journal| journal.push((is_added, believes.clone())));
        }
    }

    /// The tick on which this belief fades, if it is out of sight and does not last for ever.
    #[inline]
    pub(super) fn fades_on(&self, note: &Note) -> Option<i64> {
        let lasts = self.beliefs.rules[note.rule as usize].written.lasts;
        lasts.filter(|_| note.sightings == 0).map(|lasts| note.date.saturating_add(lasts))
    }

    /// Notes when a belief that has just been given its date is to fade.
    #[inline]
    pub(super) fn let_fade(&mut self, number: u32, place: Place) {
        let note = self.believer(number).note(place);
        let Some(due) = self.fades_on(note) else { return };
        let entry = Reverse((due, note.serial, place));
        let mut fading = std::mem::take(&mut self.believer_mut(number).fading);
        if fading.len() == fading.capacity() {
            fading.retain(|entry| self.is_fading(number, entry.0));
            fading.reserve(fading.len());
        }
        fading.push(entry);
        self.believer_mut(number).fading = fading;
    }

    /// Whether this entry of [`Believer::fading`] is up to date.
    pub(super) fn is_fading(&self, number: u32, (due, serial, place): (i64, u64, Place)) -> bool {
        let note = self.believer(number).note(place);
        note.serial == serial && self.fades_on(note) == Some(due)
    }
}
