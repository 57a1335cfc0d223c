//! A look: bringing a character's beliefs into line with what is in its sight.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::sight::Field;
use super::store::{Doubt, Note, Place, Sighting, View};
use crate::facts::Cell;
use crate::solver::{Access, Changes, Context, Fault, Looks, Machine, PredId, Viewpoint};
use crate::term::Term;

/// The work of gaining or losing a belief.
const WORK_FOR_A_CHANGE: u64 = 8;

/// What a character learns at a look, besides what is in its sight.
#[derive(Default)]
pub(crate) struct Lessons {
    /// The facts that its action has added, and its beliefs in those that the action removes.
    added: SmallVec<[(PredId, Term); 1]>,
    removed: SmallVec<[Doubt; 2]>,
    /// Patterns that are in sight for this look alone.
    glimpses: Vec<Term>,
    /// The effects answer an event of the last tick, and what they add is dated then.
    pub is_late: bool,
}

impl Lessons {
    pub fn glimpsing(glimpses: Vec<Term>) -> Lessons {
        Lessons { glimpses, ..Lessons::default() }
    }

    fn is_empty(&self) -> bool {
        self.added.is_empty() && self.removed.is_empty() && self.glimpses.is_empty()
    }
}

/// One look in progress.
pub(super) struct Look<'a> {
    pub who: &'a Term,
    pub number: u32,
    pub events: &'a mut Vec<Term>,
    /// The serials of the beliefs that its own action has given it.
    pub own: SmallVec<[u64; 2]>,
    /// What has come into sight, and whether the belief is new.
    pub arrivals: SmallVec<[(Place, bool); 16]>,
    has_changed: bool,
    /// It has gained or lost a belief.
    has_learned: bool,
}

impl Machine {
    /// What the viewer will learn from making `changes`.
    pub fn lessons(&mut self, changes: &Changes) -> Result<Lessons, Fault> {
        let mut lessons =
            Lessons { removed: SmallVec::from_slice(&changes.doubts), ..Lessons::default() };
        for &(id, start) in &changes.additions {
            if self.is_remembered(id) {
                let keys = &changes.keys[start as usize..][..self.predicates[id].arity];
                lessons.added.push((id, self.fact_of(id, keys)?));
            }
        }
        Ok(lessons)
    }

    /// Has a character look round, and says whether it has gained or lost a belief. The events that it is
    /// to get are added to `events`. With `is_thorough` it trusts no watch.
    pub fn look(
        &mut self,
        cx: &mut dyn Context,
        who: &Term,
        (lessons, is_thorough): (Lessons, bool),
        events: &mut Vec<Term>,
    ) -> Result<bool, Fault> {
        let number = self.make_believer(who);
        let last_look =
            std::mem::replace(&mut self.beliefs.believers[number as usize].last_look, self.now);
        if is_thorough {
            self.believer_mut(number).views.iter_mut().flatten().for_each(View::distrust);
        }
        if lessons.is_empty() && self.next_look_of(number).is_none_or(|tick| tick > self.now) {
            return Ok(false);
        }
        let (own, arrivals) = Default::default();
        let mut look =
            Look { who, number, events, own, arrivals, has_changed: false, has_learned: false };
        // A character that slept through its turns would have seen the same in each.
        let last_seen = last_look.max(self.now.saturating_sub(1));
        let viewpoint = Viewpoint::of(who.clone(), Access::Read);
        let looked = self.looking(viewpoint, |m| m.look_round(cx, &mut look, lessons, last_seen));
        if look.has_changed | look.has_learned {
            self.announce_beliefs(number);
        }
        looked.map(|()| look.has_learned)
    }

    /// The first tick on which a look could change something though no fact does.
    fn next_look_of(&self, number: u32) -> Option<i64> {
        let believer = self.believer(number);
        let Some(views) = believer.views.as_ref().filter(|_| believer.loose.is_empty()) else {
            return Some(self.now);
        };
        let due = |view: &View| match &view.watch {
            Some(watch) if !self.changed(watch) => watch.expiry(),
            _ => Some(self.now),
        };
        views.iter().filter_map(due).chain(believer.fading.peek().map(|entry| entry.0.0)).min()
    }

    /// The first tick on which `who` must look again, if no fact changes before.
    pub fn next_look(&self, who: &Term) -> Option<i64> {
        self.next_look_of(self.find_believer(who)?)
    }

    /// Wakes `sleeper` once something changes in the sight of `who`.
    pub fn subscribe_to_sight(&mut self, who: &Term, sleeper: u32) {
        let Some(number) = self.find_believer(who) else { return };
        let views = self.beliefs.believers[number as usize].views.iter().flatten();
        views
            .flat_map(|view| &view.watch)
            .for_each(|watch| self.facts.changes.subscribe(watch, sleeper));
    }

    fn look_round(
        &mut self,
        cx: &mut dyn Context,
        look: &mut Look,
        lessons: Lessons,
        last_seen: i64,
    ) -> Result<(), Fault> {
        self.fade(look);
        self.learn_effects(cx, look, &lessons)?;
        let (mut fields, mut glimpsed) = (SmallVec::<[Field; 2]>::new(), Vec::new());
        let surveyed = self.survey_views(cx, look, &mut fields).and_then(|()| {
            let mut glimpse = |pattern| {
                self.glimpse(cx, look, pattern, &mut glimpsed).map(|field| fields.extend(field))
            };
            lessons.glimpses.iter().try_for_each(&mut glimpse)
        });
        // An error must still leave each count of sightings right.
        let mut loose = std::mem::take(&mut self.believer_mut(look.number).loose);
        loose.drain(..).for_each(|sighting| self.lose_sight(look, sighting, last_seen));
        self.believer_mut(look.number).loose = loose;
        for (place, is_new) in std::mem::take(&mut look.arrivals) {
            self.displace(look, place, is_new, true);
        }
        let found = surveyed.and_then(|()| {
            fields.iter_mut().try_for_each(|field| self.find_false(cx, look, field))
        });
        glimpsed.into_iter().for_each(|sighting| self.lose_sight(look, sighting, self.now));
        self.fade(look);
        if found.is_err() {
            self.believer_mut(look.number).unsettle();
        }
        found
    }

    fn fade(&mut self, look: &mut Look) {
        while let Some(&Reverse(entry)) = self.believer(look.number).fading.peek() {
            let is_fading = self.is_fading(look.number, entry);
            if is_fading && entry.0 > self.now {
                break;
            }
            self.believer_mut(look.number).fading.pop();
            if is_fading {
                self.lose(look, entry.2);
            }
        }
    }

    fn lose(&mut self, look: &mut Look, place: Place) {
        self.count_work(WORK_FOR_A_CHANGE);
        self.unshelve(look.number, place);
        look.has_learned = true;
    }

    /// Learns the effects of the character's own action, which send it no event.
    fn learn_effects(
        &mut self,
        cx: &mut dyn Context,
        look: &mut Look,
        lessons: &Lessons,
    ) -> Result<(), Fault> {
        let believer = self.believer(look.number);
        let place = |doubt: &Doubt| {
            let shelf =
                believer.shelves.iter().position(|shelf| shelf.table == doubt.table)? as u32;
            let place = Place { shelf, row: doubt.row };
            Some((place, believer.note(place).serial)).filter(|(_, serial)| *serial != 0)
        };
        let removed: SmallVec<[(Place, u64); 2]> =
            lessons.removed.iter().filter_map(place).collect();
        for (id, fact) in &lessons.added {
            let covering = self.covering(cx, look.who, *id)?;
            let Some(cover) = self.cover(cx, (look.who, &covering), fact.args())? else { continue };
            let (place, is_new) =
                self.with_keys(fact, |m, keys| m.witness(look, *id, keys, cover))?;
            self.believer_mut(look.number).note_mut(place).date -= i64::from(lessons.is_late);
            self.let_fade(look.number, place);
            look.own.push(self.believer(look.number).note(place).serial);
            self.displace(look, place, is_new, false);
        }
        self.charge((removed.len() * look.own.len()) as u64 / 64)?;
        for (place, serial) in removed {
            if self.believer(look.number).note(place).serial == serial
                && !look.own.contains(&serial)
            {
                let believer = self.believer(look.number);
                let is_own = |other: &Place| look.own.contains(&believer.note(*other).serial);
                let is_replaced = believer.keyed(believer.note(place).key).iter().any(is_own);
                self.refute(look, place, is_replaced)?;
            }
        }
        Ok(())
    }

    /// Ends a belief that is known to be false. Unless it `is_replaced` by another with its key, it leaves
    /// a denial, or for a quantity the belief that it is at its start, which is given back.
    pub(super) fn refute(
        &mut self,
        look: &mut Look,
        place: Place,
        is_replaced: bool,
    ) -> Result<Option<Term>, Fault> {
        let believer = self.believer(look.number);
        let (id, Note { rule, key, .. }) =
            (believer.shelves[place.shelf as usize].predicate, believer.note(place));
        let cover = (*rule, *key);
        if is_replaced {
            self.lose(look, place);
        } else if self.is_quantity(id)
            && let Some(start) = self.at_start(id, &self.said_at(look.number, place))
        {
            self.lose(look, place);
            let (place, _) = self.with_keys(&start, |m, keys| m.witness(look, id, keys, cover))?;
            self.let_fade(look.number, place);
            return Ok(Some(start));
        } else {
            self.count_work(2 * WORK_FOR_A_CHANGE);
            self.deny(look.number, place);
            look.has_learned = true;
        }
        Ok(None)
    }

    /// Gives the character a first-hand belief of today's, and says whether it is a new one.
    pub(super) fn witness(
        &mut self,
        look: &mut Look,
        id: PredId,
        keys: &[Cell],
        (rule, key): (u32, u64),
    ) -> Result<(Place, bool), Fault> {
        self.charge(WORK_FOR_A_CHANGE)?;
        let date = self.now;
        if let Some(place) = self.find_belief(look.number, (id, false), keys, key) {
            let note = self.believer_mut(look.number).note_mut(place);
            (note.date, note.told) = (date, None);
            look.has_changed |= note.sightings == 0;
            return Ok((place, false));
        }
        self.check_room(1)?;
        look.has_learned = true;
        Ok((
            self.shelve(
                look.number,
                (id, false),
                keys,
                Note { key, rule, date, ..Note::default() },
            ),
            true,
        ))
    }

    /// Drops the denials that have the key of this belief. If it `is_new`, it drops the beliefs out of sight too.
    fn displace(&mut self, look: &mut Look, place: Place, is_new: bool, sends_events: bool) {
        let believer = self.believer(look.number);
        for other in
            believer.keyed(believer.note(place).key).into_iter().filter(|own| *own != place)
        {
            let believer = self.believer(look.number);
            let note = believer.note(other);
            if believer.is_denial(other) {
                self.lose(look, other);
            } else if is_new && note.sightings == 0 && !look.own.contains(&note.serial) {
                if sends_events && note.told.is_some() {
                    self.miss(look, other);
                }
                self.lose(look, other);
            }
        }
    }

    pub(super) fn is_awaited(&self, id: PredId) -> [bool; 2] {
        self.beliefs.awaited.get(&id).copied().unwrap_or_default()
    }

    pub(super) fn miss(&mut self, look: &mut Look, place: Place) {
        let believer = self.believer(look.number);
        if self.is_awaited(believer.shelves[place.shelf as usize].predicate)[1] {
            let (fact, source) = (self.said_at(look.number, place), believer.note(place).source());
            look.events.push(Term::compound("missed", [fact, source]));
        }
    }

    fn lose_sight(&mut self, look: &mut Look, Sighting { serial, place, .. }: Sighting, date: i64) {
        let note = self.believer_mut(look.number).note_mut(place);
        if note.serial == serial {
            note.sightings -= 1;
            if note.sightings == 0 {
                (note.date, look.has_changed) = (date, true);
                self.let_fade(look.number, place);
            }
        }
    }
}
