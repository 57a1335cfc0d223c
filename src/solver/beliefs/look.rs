//! A look: bringing a character's beliefs into line with what is in its sight.
//!
//! Each rule has a view, and a view that read nothing which has changed is passed over. In the others,
//! a fact that was there last time only keeps its place in the list.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::read::Pattern;
use super::store::{Doubt, Keys, Note, Place, Sighting, View};
use super::{Covering, Rule};
use crate::facts::{Cell, Row, TableId};
use crate::solver::{Access, Changes, Context, Fault, Looks, Machine, PredId, Viewpoint};
use crate::term::Term;

/// The work of gaining or losing a belief.
const WORK_FOR_A_CHANGE: u64 = 8;
/// How far along its last list a view looks for a fact that it had.
const NEAR: usize = 8;

/// What a character learns at a look, besides what is in its sight.
#[derive(Default)]
pub(crate) struct Lessons {
    /// The facts that its action has added, and its beliefs in those that the action removes.
    added: SmallVec<[(PredId, Term); 1]>,
    removed: SmallVec<[Doubt; 2]>,
    /// Patterns that are in sight for this look alone.
    glimpses: Vec<Term>,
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
struct Look<'a> {
    who: &'a Term,
    number: u32,
    events: &'a mut Vec<Term>,
    /// The serials of the beliefs that its own action has given it.
    own: SmallVec<[u64; 2]>,
    /// What has come into sight, and whether the belief is new.
    arrivals: SmallVec<[(Place, bool); 16]>,
    has_changed: bool,
    /// It has gained or lost a belief.
    has_learned: bool,
}

/// Patterns that have been looked at, and in which false beliefs have yet to be found.
struct Field {
    predicate: PredId,
    /// Its place among the views, unless it is a glimpse.
    view: Option<usize>,
    patterns: SmallVec<[Pattern; 1]>,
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
            self.believer_mut(number).views.iter_mut().flatten().for_each(|view| view.watch = None);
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
                self.refute(look, place, is_replaced);
            }
        }
        Ok(())
    }

    /// Ends a belief that is known to be false. It leaves a denial, unless it `is_replaced` by another with its key.
    fn refute(&mut self, look: &mut Look, place: Place, is_replaced: bool) {
        if is_replaced {
            return self.lose(look, place);
        }
        self.count_work(2 * WORK_FOR_A_CHANGE);
        self.deny(look.number, place, self.now, None);
        look.has_learned = true;
    }

    /// Gives the character a first-hand belief of today's, and says whether it is a new one.
    fn witness(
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

    fn is_awaited(&self, id: PredId) -> [bool; 2] {
        self.beliefs.awaited.get(&id).copied().unwrap_or_default()
    }

    fn miss(&mut self, look: &mut Look, place: Place) {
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

    /// Looks again through each view that may have changed.
    fn survey_views(
        &mut self,
        cx: &mut dyn Context,
        look: &mut Look,
        fields: &mut SmallVec<[Field; 2]>,
    ) -> Result<(), Fault> {
        let mut views = self.believer_mut(look.number).views.take().unwrap_or_else(|| {
            let has_view = |(_, rule): &(u32, &std::sync::Arc<Rule>)| {
                rule.written.when.is_some() && rule.values(look.who, &[]).is_some()
            };
            let rules = (0..).zip(&self.beliefs.rules).filter(has_view);
            rules.map(|(rule, _)| View { rule, watch: None, seen: Vec::new() }).collect()
        });
        let surveyed = views.iter_mut().enumerate().try_for_each(|(index, view)| {
            if view.watch.as_ref().is_some_and(|watch| !self.changed(watch)) {
                return Ok(());
            }
            let (rule, reads) =
                (self.beliefs.rules[view.rule as usize].clone(), self.begin_reads());
            let patterns = self.survey(cx, look, &rule, view);
            view.watch = Some(self.end_reads(reads));
            fields.push(Field {
                predicate: rule.predicate,
                view: Some(index),
                patterns: patterns?,
            });
            Ok(())
        });
        self.believer_mut(look.number).views = Some(views);
        surveyed
    }

    /// Makes the view's list afresh, and gives the patterns that it has in sight. What it no longer
    /// has becomes loose.
    fn survey(
        &mut self,
        cx: &mut dyn Context,
        look: &mut Look,
        rule: &Rule,
        view: &mut View,
    ) -> Result<SmallVec<[Pattern; 1]>, Fault> {
        let (id, covering) = (rule.predicate, self.covering(cx, look.who, rule.predicate)?);
        let mut patterns = match covering.contains(&view.rule) {
            true => self.patterns_in_sight(cx, rule, look.who)?,
            false => SmallVec::new(),
        };
        let (table, mut rows) = (self.predicates[id].table, Vec::new());
        for pattern in &mut patterns {
            self.rows_like(table, pattern, Row::is_live, &mut rows)?;
        }
        let has_tests = self.has_tests(rule, look.who);
        let (old, mut next) =
            (std::mem::replace(&mut view.seen, Vec::with_capacity(rows.len())), 0);
        let surveyed = rows.into_iter().try_for_each(|row| {
            if has_tests && !self.shows(cx, (look.who, view.rule), table, row)? {
                return Ok(());
            }
            let real = self.facts.table(table).row(row).born();
            match old[next..].iter().take(NEAR).position(|own| own.real == real) {
                Some(passed) => {
                    self.believer_mut(look.number).loose.extend(&old[next..next + passed]);
                    view.seen.push(old[next + passed]);
                    next += passed + 1;
                }
                None => view.seen.extend(self.see(cx, look, (id, &covering), row)?),
            }
            Ok(())
        });
        self.believer_mut(look.number).loose.extend(&old[next..]);
        surveyed.map(|()| patterns)
    }

    /// The head of the rule, once for each solution of its `when`.
    pub(super) fn patterns_in_sight(
        &mut self,
        cx: &mut dyn Context,
        rule: &Rule,
        who: &Term,
    ) -> Result<SmallVec<[Pattern; 1]>, Fault> {
        let mut patterns = SmallVec::<[Pattern; 1]>::new();
        let Some((when, mut bindings)) = rule.written.when.as_ref().zip(rule.bindings(who)) else {
            return Ok(patterns);
        };
        self.through(0, |m| {
            m.each_solution(cx, when, &mut bindings, Access::Read, &mut |m, _, bindings| {
                let argument = |arg: &Term| match arg {
                    Term::Var(own)
                        if let Some(slot) =
                            bindings.slot_mut(*own).filter(|slot| slot.term.is_ground()) =>
                    {
                        Ok(slot.clone())
                    }
                    _ => bindings.resolve(m, arg).map(Into::into),
                };
                patterns.push(
                    rule.written.fact.args().iter().map(argument).collect::<Result<_, Fault>>()?,
                );
                m.require_memory(8 * patterns.len() as u64).map(|()| true)
            })
        })?;
        Ok(patterns)
    }

    /// Whether a fact that matches one of the rule's patterns may still be out of sight.
    fn has_tests(&self, rule: &Rule, who: &Term) -> bool {
        rule.tests_fact || self.has_hide_for(rule.predicate, who)
    }

    /// Whether this rule covers the fact in a row, and no `hide` keeps it out of sight.
    fn shows(
        &mut self,
        cx: &mut dyn Context,
        (who, rule): (&Term, u32),
        table: TableId,
        row: u32,
    ) -> Result<bool, Fault> {
        let Rule { predicate, tests_fact, .. } = *self.beliefs.rules[rule as usize];
        let is_covered = !tests_fact
            || self.cover(cx, (who, &[rule]), &self.arguments_in(table, row))?.is_some();
        Ok(is_covered && !self.is_hidden_in(cx, predicate, table, row)?)
    }

    /// Takes in a real row that is in sight, unless it is not covered.
    fn see(
        &mut self,
        cx: &mut dyn Context,
        look: &mut Look,
        (id, covering): (PredId, &Covering),
        row: u32,
    ) -> Result<Option<Sighting>, Fault> {
        let table = self.predicates[id].table;
        let args = self.shared_arguments(table, row)?;
        let Some(cover) = self.cover(cx, (look.who, covering), &args)? else { return Ok(None) };
        let keys = Keys::from_slice(self.facts.table(table).cells(row));
        let (place, is_new) = self.witness(look, id, &keys, cover)?;
        let note = self.believer_mut(look.number).note_mut(place);
        let serial = note.serial;
        note.sightings += 1;
        if note.sightings == 1 && !look.own.contains(&serial) {
            look.arrivals.push((place, is_new));
            if self.is_awaited(id)[0] {
                let fact = Term::compound(self.text(self.predicates[id].name), args);
                look.events.push(Term::compound("noticed", [fact]));
            }
        }
        Ok(Some(Sighting { real: self.facts.table(table).row(row).born(), serial, place }))
    }

    /// Puts the facts that match in sight, whatever hides them.
    fn glimpse(
        &mut self,
        cx: &mut dyn Context,
        look: &mut Look,
        fact: &Term,
        seen: &mut Vec<Sighting>,
    ) -> Result<Option<Field>, Fault> {
        let Some(id) = self.remembered(fact) else { return Ok(None) };
        let (covering, mut pattern, mut rows) =
            (self.covering(cx, look.who, id)?, super::read::pattern_of(fact), Vec::new());
        self.rows_like(self.predicates[id].table, &mut pattern, Row::is_live, &mut rows)?;
        for row in rows {
            seen.extend(self.see(cx, look, (id, &covering), row)?);
        }
        Ok(Some(Field { predicate: id, view: None, patterns: smallvec::smallvec![pattern] }))
    }

    /// Ends each belief that is in the field and was not seen.
    fn find_false(
        &mut self,
        cx: &mut dyn Context,
        look: &mut Look,
        field: &mut Field,
    ) -> Result<(), Fault> {
        let Some(shelf) = self.believer(look.number).shelf(field.predicate, false) else {
            return Ok(());
        };
        let (table, mut rows) =
            (self.believer(look.number).shelves[shelf as usize].table, Vec::new());
        for pattern in &mut field.patterns {
            self.rows_unnoted(table, pattern, Row::is_live, &mut rows)?;
        }
        for place in rows.into_iter().map(|row| Place { shelf, row }) {
            let note = self.believer(look.number).note(place);
            if note.serial == 0
                || note.sightings > 0
                || !self.is_in_field(cx, look, field, table, place.row)?
            {
                continue;
            }
            let believer = self.believer(look.number);
            let note = believer.note(place);
            let is_replaced =
                believer.keyed(note.key).iter().any(|other| believer.note(*other).sightings > 0);
            if !is_replaced || note.told.is_some() {
                self.miss(look, place);
            }
            self.refute(look, place, is_replaced);
        }
        Ok(())
    }

    /// Whether a belief that matches the field is in sight. What it takes to tell joins the view's watch.
    fn is_in_field(
        &mut self,
        cx: &mut dyn Context,
        look: &Look,
        field: &Field,
        table: TableId,
        row: u32,
    ) -> Result<bool, Fault> {
        fn view(m: &mut Machine, number: u32, index: Option<usize>) -> Option<&mut View> {
            m.believer_mut(number).views.as_mut()?.get_mut(index?)
        }
        let Some(rule) = view(self, look.number, field.view).map(|view| view.rule) else {
            return Ok(true);
        };
        if !self.has_tests(&self.beliefs.rules[rule as usize], look.who) {
            return Ok(true);
        }
        let reads = self.begin_reads();
        let shows = self.shows(cx, (look.who, rule), table, row);
        let more = self.end_reads(reads);
        if let Some(watch) =
            view(self, look.number, field.view).and_then(|view| view.watch.as_mut())
        {
            watch.include(more);
        }
        shows
    }
}
