//! Look-ups through beliefs: a believer's own, and `believes`, which reads anyone's.

use smallvec::SmallVec;

use super::store::{Doubt, Kind, Place, signal, unsigned};
use super::{DISPLACES, IMAGINING, TAKES};
use crate::facts::{Cell, Columns, Row, Sight, TableId, work_to_skip};
use crate::solver::{Changes, Context, Fault, Machine, PredId, Slot};
use crate::term::{Matched, Term};

/// The arguments of a fact, which may hold variables.
pub(super) type Pattern = SmallVec<[Slot; 3]>;
pub(super) type Rows = SmallVec<[u32; 16]>;
type Arguments = SmallVec<[Term; 4]>;

/// How a viewer knows a predicate of which some facts are covered for it.
pub(in crate::solver) struct Believed {
    /// Its beliefs, if it has ever had one.
    pub table: Option<TableId>,
    /// Every fact is covered, so that it has no real row but those that it imagines adding.
    pub is_whole: bool,
}

pub(super) fn pattern_of(fact: &Term) -> Pattern {
    fact.args().iter().cloned().map(Slot::from).collect()
}

impl Machine {
    /// The predicate of `fact`, if a `remember` names it.
    pub(super) fn remembered(&mut self, fact: &Term) -> Option<PredId> {
        let (name, arity) = fact.functor()?;
        let functor = Cell::functor(self.intern_atom(name).ok()?, arity);
        self.predicates.find_in_script(functor).filter(|id| self.is_remembered(*id))
    }

    /// How the viewer knows `id`, unless no rule applies to it.
    pub(in crate::solver) fn believed(
        &mut self,
        cx: &mut dyn Context,
        id: PredId,
    ) -> Result<Option<Believed>, Fault> {
        let first =
            self.predicates[id].remembers.first().map(|rule| &self.beliefs.rules[*rule as usize]);
        let (Some(first), Some(viewer)) = (first, self.viewer()) else { return Ok(None) };
        let is_whole = if first.is_for_all && first.is_whole && self.beliefs.tester.is_none() {
            true
        } else {
            let covering = self.covering(cx, &viewer.clone(), id)?;
            if covering.is_empty() {
                return Ok(None);
            }
            self.is_whole(&covering)
        };
        Ok(Some(Believed { table: self.viewers_table(id), is_whole }))
    }

    /// The viewer's beliefs of `id`. If it has never had one, the read is recorded here.
    pub(in crate::solver) fn viewers_table(&mut self, id: PredId) -> Option<TableId> {
        let viewer = self.viewer()?;
        let believer = self.find_believer(viewer).map(|number| self.believer(number));
        let table =
            believer.and_then(|own| Some(own.shelves[own.shelf(id, Kind::Facts)? as usize].table));
        if table.is_none() {
            self.note_signal(signal(viewer));
        }
        table
    }

    /// Whether the viewer knows this fact only through its beliefs.
    fn is_covered(
        &mut self,
        cx: &mut dyn Context,
        id: PredId,
        args: &[Term],
    ) -> Result<bool, Fault> {
        let Some(viewer) = self.viewer().cloned() else { return Ok(false) };
        let covering = self.covering(cx, &viewer, id)?;
        Ok(self.is_whole(&covering) || self.cover(cx, (&viewer, &covering), args)?.is_some())
    }

    pub(in crate::solver) fn is_covered_row(
        &mut self,
        cx: &mut dyn Context,
        id: PredId,
        row: u32,
    ) -> Result<bool, Fault> {
        Ok(self.is_remembered(id) && {
            let args = self.shared_arguments(self.predicates[id].table, row)?;
            self.is_covered(cx, id, &args)?
        })
    }

    pub(super) fn arguments_in(&self, table: TableId, row: u32) -> Arguments {
        self.facts.table(table).cells(row).iter().map(|key| self.term_of(*key)).collect()
    }

    /// As [`Machine::arguments_in`], and keeps the terms of compound arguments for the next time.
    #[inline]
    pub(super) fn shared_arguments(
        &mut self,
        table: TableId,
        row: u32,
    ) -> Result<Arguments, Fault> {
        let mut args = Arguments::new();
        for column in 0..self.facts.table(table).arity {
            args.push(self.key_slot(self.facts.table(table).cells(row)[column])?.into_term());
        }
        Ok(args)
    }

    /// The fact of `id` that a ground row of any table stands for.
    pub(in crate::solver) fn fact_in(&self, id: PredId, table: TableId, row: u32) -> Term {
        Term::compound(self.text(self.predicates[id].name), self.arguments_in(table, row))
    }

    /// Appends the accepted ground rows that match, and records the read.
    pub(super) fn rows_like(
        &mut self,
        table: TableId,
        pattern: &mut Pattern,
        accept: impl Fn(&Row) -> bool,
        rows: &mut Rows,
    ) -> Result<(), Fault> {
        self.find_rows(table, pattern, true, accept, rows)
    }

    pub(super) fn rows_unnoted(
        &mut self,
        table: TableId,
        pattern: &mut Pattern,
        accept: impl Fn(&Row) -> bool,
        rows: &mut Rows,
    ) -> Result<(), Fault> {
        self.find_rows(table, pattern, false, accept, rows)
    }

    /// The key for a look-up, its known columns, and whether every row that has that key matches.
    #[inline]
    pub(super) fn key_for(
        &mut self,
        pattern: &mut Pattern,
    ) -> (SmallVec<[Cell; 8]>, Columns, bool) {
        let (mut key, mut known, mut key_decides) = (SmallVec::<[Cell; 8]>::new(), 0, true);
        for column in 0..pattern.len() {
            let (earlier, [slot, ..]) = pattern.split_at_mut(column) else { break };
            let own = (column < Columns::BITS as usize && slot.term.is_ground())
                .then(|| self.slot_key(slot))
                .flatten();
            known |= Columns::from(own.is_some()) << (column % Columns::BITS as usize);
            key_decides &= own.is_some()
                || matches!(slot.term, Term::Var(_))
                    && earlier.iter().all(|other| other.term != slot.term);
            key.push(own.unwrap_or(Cell::ANY));
        }
        (key, known, key_decides)
    }

    fn find_rows(
        &mut self,
        table: TableId,
        pattern: &mut Pattern,
        is_noted: bool,
        accept: impl Fn(&Row) -> bool,
        rows: &mut Rows,
    ) -> Result<(), Fault> {
        let (key, known, key_decides) = self.key_for(pattern);
        if is_noted {
            self.facts.note(table, &key, known);
        }
        let (mut cursor, mut skipped, mut found) =
            (self.facts.table_mut(table).open(&key, known), 0, 0);
        let (all, accept) =
            (self.facts.table(table), |row: &Row| row.clause.is_none() && accept(row));
        while let Some(row) = all.seek(&mut cursor, (&key, known), accept, &mut skipped) {
            all.pass(&mut cursor, row);
            found += 1;
            if key_decides || is_like(pattern, &self.arguments_in(table, row)) {
                rows.push(row);
            }
        }
        self.charge(1 + found / if key_decides { 4 } else { 1 } + work_to_skip(skipped))
    }

    /// Appends the viewer's beliefs that match `fact`, as they are in `sight`. It says how the viewer
    /// knows the predicate.
    pub(in crate::solver) fn recall(
        &mut self,
        cx: &mut dyn Context,
        (id, fact): (PredId, &Term),
        sight: Sight,
        out: &mut Vec<Term>,
    ) -> Result<Option<Believed>, Fault> {
        let believed = if self.is_hiding() { self.believed(cx, id)? } else { None };
        if believed.is_some() {
            self.count_doubt();
            self.beliefs.consulted.iter_mut().for_each(|all| all.push(fact.renumbered()));
        }
        if let Some(table) = believed.as_ref().and_then(|own| own.table) {
            let mut rows = Rows::new();
            self.rows_like(table, &mut pattern_of(fact), |row| row.is_seen(sight), &mut rows)?;
            self.charge(2 * rows.len() as u64)?;
            out.extend(rows.into_iter().map(|row| self.fact_in(id, table, row)));
        }
        Ok(believed)
    }

    /// The part of [`Machine::stored`] that is beliefs. It says whether that is all of it.
    pub(in crate::solver) fn stored_beliefs(
        &mut self,
        cx: &mut dyn Context,
        pattern: &Term,
        sight: Sight,
        out: &mut Vec<Term>,
    ) -> Result<bool, Fault> {
        match self.remembered(pattern) {
            Some(id) => {
                Ok(self.recall(cx, (id, pattern), sight, out)?.is_some_and(|own| own.is_whole))
            }
            None if self.believes().is_some() && pattern.is("believes", 2) => {
                self.find_believes(pattern, sight, out).map(|()| false)
            }
            None => Ok(false),
        }
    }

    /// Records a read of the viewer's beliefs that match `fact`, or with none, of all that are of `id`.
    pub(in crate::solver) fn note_beliefs(&mut self, id: PredId, fact: Option<&Term>) {
        if Some(id) == self.beliefs.believes {
            match fact.map(|own| &own.args()[0]).filter(|who| who.is_ground()) {
                Some(who) => self.note_signal(signal(who)),
                None => self.note_volatile(),
            }
        } else if self.is_remembered(id)
            && let Some(table) = self.viewers_table(id)
        {
            let (mut key, mut known) = ([Cell::ANY; Columns::BITS as usize], 0);
            for (column, arg) in fact.map_or(&[][..], Term::args).iter().enumerate().take(key.len())
            {
                if let Some(own) = self.slot_key(&mut arg.clone().into()) {
                    (key[column], known) = (own, known | 1 << column);
                }
            }
            self.facts.note(table, &key, known);
        }
    }

    /// Gathers the beliefs that removing `fact` would end: the viewer's own, or for `believes/2` anyone's.
    pub(in crate::solver) fn gather_doubts(
        &mut self,
        predicate: PredId,
        fact: &Term,
        changes: &mut Changes,
    ) -> Result<(), Fault> {
        let sight = self.sight();
        if let (true, [who, said]) = (Some(predicate) == self.beliefs.believes, fact.args()) {
            for (number, place) in self.beliefs_like(who, said, sight)? {
                let table = self.believer(number).shelves[place.shelf as usize].table;
                changes.doubts.push(Doubt { predicate, table, row: place.row });
            }
        } else if let Some(table) = self.viewers_table(predicate) {
            let mut rows = Rows::new();
            self.rows_like(table, &mut pattern_of(fact), |row| row.is_seen(sight), &mut rows)?;
            changes.doubts.extend(rows.into_iter().map(|row| Doubt { predicate, table, row }));
        }
        Ok(())
    }

    /// The beliefs that match `said` of the characters that match `who`, by name and then oldest first.
    pub(super) fn beliefs_like(
        &mut self,
        who: &Term,
        said: &Term,
        sight: Sight,
    ) -> Result<Vec<(u32, Place)>, Fault> {
        let mut believers: Vec<u32> = Vec::new();
        if who.is_ground() {
            self.note_signal(signal(who));
            believers.extend(self.find_believer(who));
        } else {
            self.note_volatile();
            self.charge(self.beliefs.by_name.len() as u64)?;
            believers.extend(
                self.beliefs
                    .by_name
                    .iter()
                    .filter(|(name, _)| who.matches(name))
                    .map(|(_, own)| own),
            );
            believers.sort_unstable_by_key(|number| &self.believer(*number).name);
        }
        let (fact, is_denial) = unsigned(said);
        let (wanted, mut found, mut rows) = (self.remembered(fact), Vec::new(), Rows::new());
        for number in believers {
            let first = found.len();
            for shelf in 0..self.believer(number).shelves.len() as u32 {
                let own = &self.believer(number).shelves[shelf as usize];
                let (table, arity) = (own.table, self.predicates[own.predicate].arity as u32);
                let mut pattern = match fact {
                    _ if (own.kind == Kind::Denials) != is_denial => continue,
                    Term::Var(_) => (0..arity).map(|own| Term::Var(own).into()).collect(),
                    _ if wanted == Some(own.predicate) => pattern_of(fact),
                    _ => continue,
                };
                self.rows_unnoted(table, &mut pattern, |row| row.is_seen(sight), &mut rows)?;
                found.extend(rows.drain(..).map(|row| (number, Place { shelf, row })));
            }
            if wanted.is_none_or(|id| self.is_quantity(id)) {
                found[first..].sort_by_key(|(_, place)| self.believer(number).note(*place).serial);
            }
        }
        self.charge(3 * found.len() as u64)?;
        Ok(found)
    }

    /// Appends the solutions of a `believes` goal among the beliefs in `sight`.
    pub(in crate::solver) fn find_believes(
        &mut self,
        goal: &Term,
        sight: Sight,
        out: &mut Vec<Term>,
    ) -> Result<(), Fault> {
        let (Some((name, _)), [who, said, more @ ..]) = (goal.functor(), goal.args()) else {
            return Ok(());
        };
        let mut has_today = false;
        for (number, place) in self.beliefs_like(who, said, sight)? {
            let (believer, fact) = (self.believer(number), self.said_at(number, place));
            let note = believer.note(place);
            let fact = if believer.is_denial(place) && said.is(r"\+", 1) {
                Term::compound(r"\+", fact.args().iter().cloned())
            } else {
                fact
            };
            let details = (!more.is_empty()).then(|| [note.source(), note.date(self.now).into()]);
            has_today |= details.is_some() && note.sightings > 0;
            let answer = Term::compound(
                name,
                [believer.name.clone(), fact].into_iter().chain(details.into_iter().flatten()),
            );
            out.extend(goal.matches(&answer).then_some(answer));
        }
        if has_today {
            self.facts.changes.note_expiry(self.now.saturating_add(1));
        }
        Ok(())
    }

    /// The answers to `believes`, or to one of the helpers.
    pub(in crate::solver) fn belief_answers(
        &mut self,
        cx: &mut dyn Context,
        id: PredId,
        goal: &Term,
    ) -> Result<Vec<Term>, Fault> {
        let (mut answers, sight) = (Vec::new(), self.sight());
        let holds = match goal.parts().unwrap_or_default() {
            (IMAGINING, _) => self.is_hiding(),
            (TAKES, [speaker, hearer, said]) => {
                self.is_hiding() && self.would_take(cx, speaker, hearer, said)?
            }
            (DISPLACES, [hearer, said, _]) => {
                let answer = |old| Term::compound(DISPLACES, [hearer.clone(), said.clone(), old]);
                return Ok(self.displaced(cx, hearer, said)?.into_iter().map(answer).collect());
            }
            ("$covered", [fact]) => {
                match self.remembered(fact).filter(|_| self.is_hiding() && fact.is_ground()) {
                    Some(id) => self.is_covered(cx, id, fact.args())?,
                    None => false,
                }
            }
            ("$recall", [fact, _]) => {
                let id = self.remembered(fact);
                let is_believer =
                    id.map_or(Ok(false), |id| self.find_known(cx, (id, fact), &mut answers))?;
                answers.extend((!is_believer).then(|| fact.clone()));
                let word = Term::atom(if is_believer { "true" } else { "false" });
                return Ok(answers
                    .into_iter()
                    .map(|fact| Term::compound("$recall", [fact, word.clone()]))
                    .collect());
            }
            _ => {
                self.find_believes(goal, sight, &mut answers)?;
                if Some(id) == self.beliefs.believes {
                    let first = answers.len();
                    self.find_visible(cx, (id, goal), false, &mut answers)?;
                    let is_unasked = |answer: &mut Term| {
                        unsigned(&answer.args()[1]).1 != unsigned(&goal.args()[1]).1
                    };
                    answers.extract_if(first.., is_unasked).for_each(drop);
                }
                return Ok(answers);
            }
        };
        Ok(if holds { vec![goal.clone()] } else { answers })
    }

    /// Appends the facts that match as the viewer knows them, if it is a believer, and says whether it is.
    pub(in crate::solver) fn find_known(
        &mut self,
        cx: &mut dyn Context,
        (id, fact): (PredId, &Term),
        out: &mut Vec<Term>,
    ) -> Result<bool, Fault> {
        let Some(believed) = self.recall(cx, (id, fact), self.sight(), out)? else {
            return Ok(false);
        };
        if !believed.is_whole || self.is_imagining() {
            self.find_visible(cx, (id, fact), believed.is_whole, out)?;
        }
        Ok(true)
    }

    /// Runs `work`, and gives the patterns that the solver looked up among the viewer's beliefs.
    pub fn consulting(&mut self, work: impl FnOnce(&mut Machine)) -> Vec<Term> {
        let outer = self.beliefs.consulted.replace(Vec::new());
        work(self);
        let mut all = std::mem::replace(&mut self.beliefs.consulted, outer).unwrap_or_default();
        let mut seen = rustc_hash::FxHashSet::default();
        all.retain(|pattern| seen.insert(pattern.clone()));
        all
    }

    /// The value that the viewer believes a quantity to have. `fact` has a variable in its place.
    pub(in crate::solver) fn believed_amount(
        &mut self,
        cx: &mut dyn Context,
        id: PredId,
        fact: &Term,
    ) -> Result<Option<Term>, Fault> {
        let mut facts = Vec::new();
        self.recall(cx, (id, fact), self.sight(), &mut facts)?;
        Ok(facts.first().and_then(|fact| fact.args().last().cloned()))
    }
}

/// Whether `args` are those of a fact that matches.
pub(super) fn is_like(pattern: &Pattern, args: &[Term]) -> bool {
    let mut values = Matched::new();
    pattern.iter().zip(args).all(|(own, arg)| own.term.match_into(arg, &mut values))
}
