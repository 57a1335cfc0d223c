//! Who is looking, what a goal may do, and which rows it has.

use rustc_hash::FxHashMap;

use super::bindings::Slot;
use super::choices::{HIDING, IMAGINING, Lens, READ_ONLY};
use super::ops::ProcedureId;
use super::predicates::Definition;
use super::{Context, Fault, Machine, PredId};
use crate::diagnostic::Span;
use crate::facts::{Row, Sight, TableId};
use crate::term::{Node, PatternIndex, Term};

/// What a goal may do besides reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Access {
    Read,
    /// It may draw random numbers.
    Draw,
    /// It may also print, and change the world.
    Full,
}

/// On whose behalf goals run. Only the methods of [`Looks`] change a machine's, and each puts the
/// old one back.
#[derive(Clone)]
pub(crate) struct Viewpoint {
    pub(super) viewer: Option<Slot>,
    lens: Lens,
    access: Access,
}

impl Viewpoint {
    /// Nobody's: it has every fact, and may do anything.
    pub const WORLD: Viewpoint = Viewpoint { viewer: None, lens: IMAGINING, access: Access::Full };

    /// A character's: it lacks the facts that are hidden from that character.
    #[inline]
    pub fn of(viewer: impl Into<Slot>, access: Access) -> Viewpoint {
        Viewpoint { viewer: Some(viewer.into()), lens: IMAGINING | HIDING, access }
    }

    #[inline(always)]
    pub(super) fn lens(&self) -> Lens {
        self.lens
    }
}

/// A machine, or something that holds one and so must be passed on in its place.
pub(crate) trait Looks {
    fn machine(&mut self) -> &mut Machine;

    /// Runs `work` from another viewpoint.
    #[inline(always)]
    fn looking<T>(&mut self, viewpoint: Viewpoint, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.machine().viewpoint, viewpoint);
        let result = work(self);
        self.machine().viewpoint = outer;
        result
    }

    /// Runs `work` for the same viewer, with leave to do what `access` allows.
    #[inline(always)]
    fn allowing<T>(&mut self, access: Access, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.machine().viewpoint.access, access);
        let result = work(self);
        self.machine().viewpoint.access = outer;
        result
    }

    /// Runs `work` for the same viewer, with nothing hidden.
    #[inline(always)]
    fn really<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.machine().viewpoint.lens;
        self.machine().viewpoint.lens &= !HIDING;
        let result = work(self);
        self.machine().viewpoint.lens = outer;
        result
    }
}

impl Looks for Machine {
    #[inline(always)]
    fn machine(&mut self) -> &mut Machine {
        self
    }
}

/// The `hide` declarations.
#[derive(Clone, Default)]
pub(super) struct Hides {
    /// For each, the test whose inputs are a fact's arguments and then the viewer.
    tests: Vec<ProcedureId>,
    /// For each predicate, its declarations by their `from`.
    audiences: FxHashMap<PredId, PatternIndex>,
    pub tally: HideTally,
}

/// Counts that only grow. Two readings tell whether hiding bore on what ran between them.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct HideTally {
    /// Look-ups of predicates of which something may be hidden from the viewer.
    pub look_ups: u64,
    /// Facts that were found and were kept from the viewer.
    pub withheld: u64,
}

impl Machine {
    /// The character on whose behalf goals run.
    #[inline]
    pub fn viewer(&self) -> Option<&Term> {
        self.viewpoint.viewer.as_ref().map(Slot::term)
    }

    #[inline]
    pub fn is_hiding(&self) -> bool {
        self.viewpoint.lens & HIDING != 0
    }

    /// Whether any `hide` or `remember` has been loaded.
    #[inline]
    pub fn has_hides(&self) -> bool {
        !self.hides.tests.is_empty() || self.has_beliefs()
    }

    /// Checks that the running goal may do what `needed` allows.
    #[inline]
    pub fn require(&self, needed: Access) -> Result<(), Fault> {
        if self.viewpoint.access >= needed && self.at.lens & READ_ONLY == 0 {
            return Ok(());
        }
        Err(refusal(needed))
    }

    #[inline]
    pub fn hide_tally(&self) -> HideTally {
        self.hides.tally
    }

    /// Runs `work` through the lens of the goal that is running.
    pub(super) fn through<T>(&mut self, lens: Lens, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.viewpoint.lens, lens & (HIDING | IMAGINING));
        let result = work(self);
        self.viewpoint.lens = outer;
        result
    }

    /// Which rows exist for this viewpoint, before any is hidden.
    #[inline(always)]
    pub(super) fn sight(&self) -> Sight {
        Sight {
            generation: self.generation_read(),
            imagining: self.viewpoint.lens & IMAGINING != 0,
        }
    }

    /// Hides what matches `fact` from `who` when `when` holds. The three share their variables.
    pub fn add_hide(&mut self, fact: &Node, who: &Node, when: &Node) -> Result<(), Fault> {
        let Some((name, arity)) = fact.term.functor() else {
            return Err(Fault::type_error("callable", fact.term.clone()).at(fact.span()));
        };
        let (id, hide) = (self.predicate(name, arity), self.predicates.known.hide);
        if !self.predicates[id].defined {
            self.check_replaceable(id).map_err(|fault| fault.at(fact.span()))?;
        }
        let head = Node::compound("$hide", fact.span(), &[fact.clone(), who.clone()]);
        let rule = Node::compound(":-", fact.span(), &[head, when.clone()]);
        let patterns = fact.term.args().iter().chain([&who.term]).cloned().collect();
        let test = self.add_test(patterns, when);
        let number = self.hides.tests.len() as u32;
        self.hides.tests.push(test);
        self.hides.audiences.entry(id).or_default().add(&who.term, number);
        if let Definition::Hides(rules) = &mut self.predicates[hide].definition {
            rules.push(rule);
        }
        self.predicates[id].hidden = true;
        self.predicates.rules_generation += 1;
        self.predicates.unlink(id);
        self.predicates.unlink(hide);
        self.facts.changes.change_everything();
        Ok(())
    }

    /// Whether `viewer` may have other facts of the predicate than the real ones.
    pub fn may_hide(&self, id: PredId, viewer: &Term) -> bool {
        self.predicates[id].hidden
            && (self.is_remembered(id)
                || Some(id) == self.believes()
                || self.has_hide_for(id, viewer))
    }

    pub(super) fn has_hide_for(&self, id: PredId, viewer: &Term) -> bool {
        self.hides.audiences.get(&id).is_some_and(|own| !own.candidates(viewer).is_empty())
    }

    /// Counts a look-up whose answers may not be the real ones.
    #[inline]
    pub(super) fn count_doubt(&mut self) {
        self.hides.tally.look_ups += 1;
        self.hides.tally.withheld += 1;
    }

    /// Begins a look-up through `lens`, and says whether its rows must pass [`Machine::withholds`].
    pub(super) fn is_filtered(&mut self, id: PredId, lens: Lens) -> bool {
        let is_filtered =
            lens & HIDING != 0 && self.viewer().is_some_and(|viewer| self.may_hide(id, viewer));
        self.hides.tally.look_ups += u64::from(is_filtered);
        is_filtered
    }

    /// Whether a ground row that exists is kept from the viewer, who has those that it imagines adding.
    pub(super) fn withholds(
        &mut self,
        cx: &mut dyn Context,
        id: PredId,
        row: u32,
    ) -> Result<bool, Fault> {
        Ok(self.table(id).row(row).imagined != Some(true) && self.is_hidden_row(cx, id, row)?)
    }

    /// Whether the viewer lacks a real ground row: a `hide` covers it, or it is known only through beliefs.
    pub(super) fn is_hidden_row(
        &mut self,
        cx: &mut dyn Context,
        id: PredId,
        row: u32,
    ) -> Result<bool, Fault> {
        if self.is_covered_row(cx, id, row)? {
            self.count_doubt();
            return Ok(true);
        }
        self.is_hidden_in(cx, id, self.predicates[id].table, row)
    }

    /// Whether a `hide` covers the fact of `id` in a ground row. The declarations are judged in the real world.
    pub(super) fn is_hidden_in(
        &mut self,
        cx: &mut dyn Context,
        id: PredId,
        table: TableId,
        row: u32,
    ) -> Result<bool, Fault> {
        let declarations = self.hides.audiences.get(&id).zip(self.viewer());
        let declarations = declarations.map(|(own, viewer)| own.candidates(viewer));
        for number in declarations.unwrap_or_default() {
            let test = self.hides.tests[number as usize];
            match self.through(0, |m| m.run_test(cx, test, table, row))? {
                Some(false) => {}
                Some(true) => {
                    self.hides.tally.withheld += 1;
                    return Ok(true);
                }
                None => return self.is_hidden_fact(cx, &self.fact_in(id, table, row)),
            }
        }
        Ok(false)
    }

    /// As [`Machine::is_hidden_in`], by the clauses that the solver's own look-ups use.
    #[cold]
    pub(super) fn is_hidden_fact(
        &mut self,
        cx: &mut dyn Context,
        fact: &Term,
    ) -> Result<bool, Fault> {
        let test = Term::compound("$really_hidden", [fact.clone()]);
        let mark = self.mark();
        let is_hidden = self.put_fresh(&test).and_then(|test| self.call(cx, test, Span::NOWHERE));
        self.release(mark);
        is_hidden
    }

    /// Appends the ground rows that match and that the viewer has, or with `only_imagined` those of them
    /// that it imagines adding.
    pub(super) fn find_visible(
        &mut self,
        cx: &mut dyn Context,
        (id, pattern): (PredId, &Term),
        only_imagined: bool,
        out: &mut Vec<Term>,
    ) -> Result<(), Fault> {
        let (sight, mut rows) = (self.sight(), Vec::new());
        let accept = |row: &Row| {
            row.is_seen(sight)
                && row.clause.is_none()
                && (!only_imagined || row.imagined == Some(true))
        };
        let pattern = self.put_fresh(pattern)?;
        self.find_matches(pattern, !only_imagined, accept, &mut rows)?;
        let is_filtered = self.is_filtered(id, self.viewpoint.lens());
        for (_, row) in rows {
            if !(is_filtered && self.withholds(cx, id, row)?) {
                out.push(self.row_fact(id, row)?);
            }
        }
        Ok(())
    }
}

#[cold]
fn refusal(needed: Access) -> Fault {
    let (code, message, help) = match needed {
        Access::Full => (
            "condition-writes",
            "a condition may only read, but this one prints or changes the world",
            "move this goal into the steps, or into an action's causes",
        ),
        _ => (
            "condition-draws",
            "this condition may be tested any number of times, so it cannot draw random numbers",
            "draw in a step, or in the condition of an if, while or each, and pass the value on",
        ),
    };
    Fault::script(code, message.into(), help.into())
}
