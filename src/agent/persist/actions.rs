//! Actions in records: a declaration is known by its structure, and its values follow that.

use std::cell::OnceCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::records::{Binding, Choice, Declaration, Exclusion};
use crate::planner::Step;
use crate::program::{Action, Program};
use crate::term::Term;

/// How many variables the values of an action may mention beyond those that they list. The number
/// of a variable sizes the tables that hold it, so it must be in proportion.
const UNLISTED_VARIABLES: usize = 256;

/// A declaration's head and needs, with their variables numbered from the left. A variable's
/// *rank* is its number here, which no other section of the declaration can move.
struct Shape {
    head: Term,
    needs: Term,
    /// By rank, the number of each variable in the declaration.
    numbers: Vec<u32>,
    /// By number, the rank of each variable of the declaration that has one.
    ranks: Vec<Option<u32>>,
}

impl Shape {
    fn of(action: &Action) -> Shape {
        let parts = [action.head.term.clone(), action.needs.written.term.clone()];
        let both = Term::compound(":-", parts);
        let (numbers, both) = (both.variables(), both.renumbered());
        let mut ranks = vec![None; action.variables.len()];
        (0..).zip(&numbers).for_each(|(rank, number)| ranks[*number as usize] = Some(rank));
        Shape { head: both.args()[0].clone(), needs: both.args()[1].clone(), numbers, ranks }
    }

    fn is(&self, head: &Term, needs: &Term) -> bool {
        self.head == *head && self.needs == *needs
    }

    /// Variables that a proof has made come after the declaration's own, in both numberings.
    fn rank(&self, number: u32) -> Option<u32> {
        let made = || Some(number - self.ranks.len() as u32 + self.numbers.len() as u32);
        self.ranks.get(number as usize).copied().unwrap_or_else(made)
    }

    fn number(&self, rank: u32) -> u32 {
        let made = || (rank - self.numbers.len() as u32).saturating_add(self.ranks.len() as u32);
        self.numbers.get(rank as usize).copied().unwrap_or_else(made)
    }

    fn ranked(&self, values: &[Term]) -> Option<Vec<Option<Term>>> {
        let count = values.len().checked_sub(self.ranks.len())? + self.numbers.len();
        let mut is_whole = true;
        let ranked = (0..count as u32).map(|rank| match &values[self.number(rank) as usize] {
            Term::Var(own) if *own == self.number(rank) => None,
            value if value.is_ground() => Some(value.clone()),
            value => Some(value.substitute(|number| {
                let rank = self.rank(number);
                is_whole &= rank.is_some();
                Term::Var(rank.unwrap_or_default())
            })),
        });
        Some(ranked.collect()).filter(|_| is_whole)
    }

    fn numbered(&self, ranked: &[Option<Term>]) -> Option<Arc<[Term]>> {
        let count = ranked.len().checked_sub(self.numbers.len())? + self.ranks.len();
        let mut values: Vec<Term> = (0..count as u32).map(Term::Var).collect();
        for (rank, value) in (0..).zip(ranked) {
            let Some(value) = value else { continue };
            let is_bound = |rank: u32| ranked.get(rank as usize).is_some_and(Option::is_some);
            let may_loop = matches!(value, Term::Var(other) if *other >= rank && is_bound(*other));
            if may_loop || value.variable_bound() as usize > ranked.len() + UNLISTED_VARIABLES {
                return None;
            }
            values[self.number(rank) as usize] =
                value.substitute(|rank| Term::Var(self.number(rank)));
        }
        Some(values.into())
    }
}

/// The shapes of a program's actions, each made when it is first wanted.
struct Shapes<'a> {
    program: &'a Program,
    made: Vec<OnceCell<Shape>>,
}

impl<'a> Shapes<'a> {
    fn of(program: &'a Program) -> Self {
        Shapes { program, made: program.actions.iter().map(|_| OnceCell::new()).collect() }
    }

    fn get(&self, index: u32) -> &Shape {
        self.made[index as usize].get_or_init(|| Shape::of(&self.program.actions[index as usize]))
    }

    fn named(&self, action: &Term) -> &'a [u32] {
        action.functor().map_or(&[], |(name, arity)| self.program.actions_named(name, arity))
    }
}

/// Makes the records of actions, and the table of declarations that they refer to.
pub(crate) struct ActionTable<'a> {
    pub declarations: Vec<Declaration>,
    shapes: Shapes<'a>,
    /// The row of `declarations` for each of the program's actions that has one.
    rows: FxHashMap<u32, u32>,
}

impl<'a> ActionTable<'a> {
    pub fn new(program: &'a Program) -> Self {
        ActionTable { declarations: Vec::new(), shapes: Shapes::of(program), rows: <_>::default() }
    }

    /// The row for the program's action at `index`.
    pub fn row(&mut self, index: u32) -> u32 {
        *self.rows.entry(index).or_insert_with(|| {
            let Shape { head, needs, .. } = self.shapes.get(index);
            let earlier = self.shapes.named(head).iter().take_while(|other| **other != index);
            let alike = earlier.clone().filter(|other| self.shapes.get(**other).is(head, needs));
            self.declarations.push(Declaration {
                head: head.clone(),
                needs: needs.clone(),
                among_alike: alike.count() as u32,
                among_named: earlier.count() as u32,
            });
            self.declarations.len() as u32 - 1
        })
    }

    pub fn choice(&mut self, step: &Step) -> Choice {
        Choice {
            action: step.action.clone(),
            declaration: self.row(step.declaration),
            values: self.shapes.get(step.declaration).ranked(&step.bindings),
            cost: step.cost,
        }
    }

    /// The record that leaves out `action` when the program's action at `index` has these values.
    pub fn way(&mut self, action: &Term, index: u32, values: &[(u32, Term)]) -> Exclusion {
        let shape = self.shapes.get(index);
        let ranked = |(number, value): &(u32, Term)| {
            Some(Binding { variable: shape.rank(*number)?, value: value.clone() })
        };
        let values = values.iter().filter_map(ranked).collect();
        Exclusion { action: action.clone(), declaration: Some(self.row(index)), values }
    }

    pub(super) fn exclusions(&mut self, excluded: &[Term]) -> Vec<Exclusion> {
        let exclusion = |entry: &Term| match Step::way_parts(entry) {
            Some((action, index, values)) if (index as usize) < self.shapes.made.len() => {
                self.way(action, index, &values)
            }
            _ => Exclusion { action: entry.clone(), declaration: None, values: Vec::new() },
        };
        excluded.iter().map(exclusion).collect()
    }
}

/// Finds the actions of records among the present declarations.
pub(super) struct ActionFinder<'a> {
    shapes: Shapes<'a>,
    /// For each saved declaration, the action that stands for it, and whether it has the same shape.
    found: Vec<Option<(u32, bool)>>,
}

impl<'a> ActionFinder<'a> {
    pub fn new(program: &'a Program, saved: &[Declaration]) -> Self {
        let shapes = Shapes::of(program);
        let find = |Declaration { head, needs, among_alike, among_named }: &Declaration| {
            let named = shapes.named(head);
            let mut alike = named.iter().filter(|index| shapes.get(**index).is(head, needs));
            let same = alike.clone().nth(*among_alike as usize).or_else(|| alike.next());
            let index = same.or(named.get(*among_named as usize)).or(named.first())?;
            Some((*index, same.is_some()))
        };
        ActionFinder { found: saved.iter().map(find).collect(), shapes }
    }

    fn find(&self, action: &Term, row: u32) -> Option<(u32, Option<&Shape>)> {
        let (index, is_same) = (*self.found.get(row as usize)?)?;
        let shape = self.shapes.get(index);
        (shape.head.functor() == action.functor()).then_some((index, is_same.then_some(shape)))
    }

    /// The action, if it is still declared, and whether it has kept its values.
    pub fn step(&self, choice: &Choice) -> Option<(Step, bool)> {
        let (declaration, shape) = self.find(&choice.action, choice.declaration)?;
        let values = shape.zip(choice.values.as_ref()).and_then(|(shape, own)| shape.numbered(own));
        let (has_values, action, cost) = (values.is_some(), choice.action.clone(), choice.cost);
        let step = Step { declaration, action, bindings: values.unwrap_or_default(), cost };
        (cost.is_finite() && cost >= 0.0).then_some((step, has_values))
    }

    /// A failure under a head and needs that have since been edited is forgotten.
    pub fn excluded(&self, saved: &[Exclusion]) -> Vec<Term> {
        let entry = |Exclusion { action, declaration, values }: &Exclusion| {
            let Some(row) = declaration else { return Some(action.clone()) };
            let (index, Some(shape)) = self.find(action, *row)? else { return None };
            let values = values.iter().map(|own| (shape.number(own.variable), own.value.clone()));
            Some(Step::way_from(action, index, values))
        };
        saved.iter().filter_map(entry).collect()
    }
}
