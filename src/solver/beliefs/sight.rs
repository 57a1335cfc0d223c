//! What is in a character's sight, and which of its beliefs that shows to be false.
//!
//! Each rule has a view, and a view that read nothing which has changed is passed over. A crowded view of one
//! pattern reads only the rows that have come and gone. Any other reads all its rows again, and one that
//! it had last time only keeps its place in the list.

use smallvec::SmallVec;

use super::look::Look;
use super::read::{Pattern, Rows, is_like};
use super::store::{Keys, Kind, Place, Sighting, View};
use super::{Beliefs, Covering, Rule};
use crate::facts::{Row, TableId};
use crate::solver::{Access, Context, Fault, Machine, PredId, Slot};
use crate::term::Term;

/// How far along its last list a view looks for a fact that it had.
const NEAR: usize = 8;
/// A view with more facts than this is crowded.
const FEW: usize = 32;

/// A part of the world that has been looked at, and in which false beliefs have yet to be found.
pub(super) struct Field {
    predicate: PredId,
    suspects: Suspects,
}

/// The beliefs that may be false.
enum Suspects {
    /// Those in these rows, or with no list all that match, of the view at this place among the views.
    InView(usize, Option<Rows>),
    Glimpsed(Box<Pattern>),
}

impl Machine {
    /// Looks again through each view that may have changed.
    pub(super) fn survey_views(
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
            rules.map(|(rule, _)| View { rule, ..View::default() }).collect()
        });
        let surveyed = views.iter_mut().enumerate().try_for_each(|(index, view)| {
            if view.watch.as_ref().is_some_and(|watch| !self.changed(watch)) {
                return Ok(());
            }
            let (rule, reads) =
                (self.beliefs.rules[view.rule as usize].clone(), self.begin_reads());
            let suspects = self.survey(cx, look, &rule, view);
            view.watch = Some(self.end_reads(reads));
            fields.push(Field {
                predicate: rule.predicate,
                suspects: Suspects::InView(index, suspects?),
            });
            Ok(())
        });
        self.believer_mut(look.number).views = Some(views);
        surveyed
    }

    /// Makes the view's list afresh, and what it no longer has becomes loose. If only a few beliefs can
    /// have become false, it gives their rows.
    fn survey(
        &mut self,
        cx: &mut dyn Context,
        look: &mut Look,
        rule: &Rule,
        view: &mut View,
    ) -> Result<Option<Rows>, Fault> {
        let (id, covering) = (rule.predicate, self.covering(cx, look.who, rule.predicate)?);
        let earlier = view.whole.take();
        let patterns = match covering.contains(&view.rule) {
            true => self.patterns_in_sight(cx, rule, look.who)?,
            false => SmallVec::new(),
        };
        let has_tests = self.has_tests(rule, look.who);
        if let (Some(since), [new], [old], false) =
            (earlier, &patterns[..], &view.patterns[..], has_tests)
            && new.iter().map(Slot::term).eq(old.iter().map(Slot::term))
            && let Some(gone) = self.follow_changes(cx, look, (id, &covering), view, since)?
        {
            view.whole = Some(self.generation());
            return Ok(Some(gone));
        }
        view.patterns = patterns;
        let (table, mut rows) = (self.predicates[id].table, Rows::new());
        for pattern in &mut view.patterns {
            self.rows_like(table, pattern, Row::is_live, &mut rows)?;
        }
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
        if let ([pattern], true) =
            (&mut view.patterns[..], view.seen.len() > FEW && surveyed.is_ok())
        {
            let ((key, known, _), now) = (self.key_for(pattern), self.generation());
            let chain = self.facts.table_mut(table).added_since(&key, known, now);
            view.whole = chain.filter(|(_, length)| *length == view.seen.len()).map(|_| now);
        }
        surveyed.map(|()| None)
    }

    /// Brings a crowded view up to date from the changes to its rows, unless the table cannot tell them. It
    /// gives the rows of the beliefs whose facts have gone.
    fn follow_changes(
        &mut self,
        cx: &mut dyn Context,
        look: &mut Look,
        rules: (PredId, &Covering),
        view: &mut View,
        since: u64,
    ) -> Result<Option<Rows>, Fault> {
        let (table, (key, known, key_decides)) =
            (self.predicates[rules.0].table, self.key_for(&mut view.patterns[0]));
        let Some((added, count)) =
            self.facts.table_mut(table).added_since(&key, known, since).filter(|_| key_decides)
        else {
            return Ok(None);
        };
        self.facts.note(table, &key, known);
        // What has been there longest is the least likely to go.
        let (mut missing, mut gone, mut index) =
            ((view.seen.len() + added.len()).saturating_sub(count), Vec::new(), view.seen.len());
        let is_there = |own: &Sighting| {
            let row = self.facts.table(table).row(own.row);
            row.is_live() && row.born() == own.real
        };
        while missing > 0 && index > 0 {
            index -= 1;
            missing -= usize::from(!is_there(&view.seen[index]));
        }
        let passed = view.seen.len() - index;
        gone.extend(view.seen.extract_if(index.., |own| !is_there(own)));
        self.believer_mut(look.number).loose.extend(&gone);
        self.charge(1 + passed as u64 / 8)?;
        for row in added.into_iter().rev() {
            view.seen.extend(self.see(cx, look, rules, row)?);
        }
        let (believer, mut gone) = (self.believer(look.number), gone);
        gone.sort_unstable_by_key(|own| believer.note(own.place).serial);
        Ok(Some(gone.iter().map(|own| own.place.row).collect()))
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
        Ok(Some(Sighting { row, real: self.facts.table(table).row(row).born(), serial, place }))
    }

    /// Puts the facts that match in sight, whatever hides them.
    pub(super) fn glimpse(
        &mut self,
        cx: &mut dyn Context,
        look: &mut Look,
        fact: &Term,
        seen: &mut Vec<Sighting>,
    ) -> Result<Option<Field>, Fault> {
        let Some(id) = self.remembered(fact) else { return Ok(None) };
        let (covering, mut pattern, mut rows) =
            (self.covering(cx, look.who, id)?, super::read::pattern_of(fact), Rows::new());
        self.rows_like(self.predicates[id].table, &mut pattern, Row::is_live, &mut rows)?;
        for row in rows {
            seen.extend(self.see(cx, look, (id, &covering), row)?);
        }
        Ok(Some(Field { predicate: id, suspects: Suspects::Glimpsed(Box::new(pattern)) }))
    }

    /// Ends each belief that is in the field and was not seen.
    pub(super) fn find_false(
        &mut self,
        cx: &mut dyn Context,
        look: &mut Look,
        field: &mut Field,
    ) -> Result<(), Fault> {
        let Some(shelf) = self.believer(look.number).shelf(field.predicate, Kind::Facts) else {
            return Ok(());
        };
        let (table, mut rows) =
            (self.believer(look.number).shelves[shelf as usize].table, Rows::new());
        match &mut field.suspects {
            Suspects::InView(_, Some(listed)) => rows.append(listed),
            Suspects::InView(index, None) => {
                let mut patterns = std::mem::take(&mut self.view_mut(look, *index).patterns);
                let found = patterns
                    .iter_mut()
                    .try_for_each(|own| self.rows_unnoted(table, own, Row::is_live, &mut rows));
                self.view_mut(look, *index).patterns = patterns;
                found?
            }
            Suspects::Glimpsed(pattern) => {
                self.rows_unnoted(table, pattern, Row::is_live, &mut rows)?
            }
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
            if let Some(start) = self.refute(look, place, is_replaced)?
                && self.is_awaited(field.predicate)[0]
            {
                look.events.push(Term::compound("noticed", [start]));
            }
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
        let Suspects::InView(index, _) = field.suspects else { return Ok(true) };
        let rule = self.view_mut(look, index).rule;
        if !self.has_tests(&self.beliefs.rules[rule as usize], look.who) {
            return Ok(true);
        }
        let reads = self.begin_reads();
        let shows = self.shows(cx, (look.who, rule), table, row);
        let more = self.end_reads(reads);
        if let Some(watch) = &mut self.view_mut(look, index).watch {
            watch.include(more);
        }
        shows
    }

    fn view_mut(&mut self, look: &Look, index: usize) -> &mut View {
        &mut self.believer_mut(look.number).views.get_or_insert_default()[index]
    }

    /// Has the next look weigh a belief that a character has been given, if that may be in its sight.
    pub(super) fn look_again_for(&mut self, number: u32, id: PredId, fact: &Term) {
        let Beliefs { rules, believers, .. } = &mut self.beliefs;
        let shows = |view: &&mut View| {
            rules[view.rule as usize].predicate == id
                && view.patterns.iter().any(|own| is_like(own, fact.args()))
        };
        believers[number as usize]
            .views
            .iter_mut()
            .flatten()
            .filter(shows)
            .for_each(View::distrust);
    }
}
