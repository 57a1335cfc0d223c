//! The actions in a save of format 1, which names a declaration by a hash or by its index.

use super::hash;
use super::values::{any, bindings, count, each, unsigned};
use crate::agent::ActionTable;
use crate::agent::records::{Binding, Choice, Exclusion};
use crate::planner::Step;
use crate::program::Program;
use crate::term::Term;

/// The row of an action that is no longer declared. No table is this long.
const UNDECLARED: u32 = u32::MAX;

pub(super) struct Actions<'a> {
    pub table: ActionTable<'a>,
    program: &'a Program,
    /// The hash of each of the program's actions.
    hashes: Vec<u64>,
}

impl<'a> Actions<'a> {
    pub fn new(program: &'a Program) -> Self {
        let hashes = program.actions.iter().map(hash::of_action).collect();
        Actions { table: ActionTable::new(program), program, hashes }
    }

    fn named(&self, action: &Term) -> &'a [u32] {
        action.functor().map_or(&[], |(name, arity)| self.program.actions_named(name, arity))
    }

    /// Reads `action(Action, AmongNamed, Hash, Values, Cost)`.
    pub fn choice(&mut self, choice: &Term) -> Option<Choice> {
        let ("action", [action, nth, hash, values, cost]) = choice.parts()? else { return None };
        let (hash, values, cost) = (unsigned(hash)?, each(values, any)?, cost.as_float()?);
        let (named, action) = (self.named(action), action.clone());
        let mut candidates = named.get(count(nth)? as usize).into_iter().chain(named).copied();
        Some(match candidates.clone().find(|index| self.hashes[*index as usize] == hash) {
            Some(declaration) => {
                self.table.choice(&Step { declaration, action, bindings: values.into(), cost })
            }
            None => {
                let declaration =
                    candidates.next().map_or(UNDECLARED, |index| self.table.row(index));
                Choice { action, declaration, values: None, cost }
            }
        })
    }

    /// Reads a list of actions and of `'$way'(Action, Index, Values)`.
    pub fn exclusions(&mut self, list: &Term) -> Option<Vec<Exclusion>> {
        each(list, |entry| {
            let Some(("$way", [action, index, values])) = entry.parts() else {
                return Some(Exclusion {
                    action: entry.clone(),
                    declaration: None,
                    values: Vec::new(),
                });
            };
            let (index, values) = (count(index)?, Binding::pairs(&bindings(values)?));
            // An edit may have moved the index, which matters only if the name has several.
            let index = match self.named(action) {
                [only] => Some(*only),
                named => named.contains(&index).then_some(index),
            };
            Some(match index {
                Some(index) => self.table.way(action, index, &values),
                None => Exclusion {
                    action: action.clone(),
                    declaration: Some(UNDECLARED),
                    values: Vec::new(),
                },
            })
        })
    }
}
