//! Working out what a node does, the first time that a search comes to it.

use super::task::{Kind, NodeId, Origin};
use super::walk::Walker;
use crate::planner::analysis::{Code, Instruction};
use crate::planner::bindings::{self, Bindings};
use crate::planner::calls::{self, AnswersId, CallId};
use crate::planner::marks::{self, SYMBOL};
use crate::solver::Fault;
use crate::term::Term;

/// The work of making a node or a fact, in inferences.
pub(super) const WORK_FOR_A_NODE: u64 = 32;

/// A symbol in `term`, which must have a value before `term` can be used.
pub(super) fn symbol_in(term: &Term) -> Option<Term> {
    (marks::marks(term) & SYMBOL != 0).then(|| marks::first_symbol(term).cloned())?
}

impl Walker<'_, '_> {
    #[cold]
    pub fn resolve(&mut self, node: NodeId) -> Result<(), Fault> {
        self.prover.allow_a_turn();
        let origin = self.task.origins[node].clone();
        let (code, known) = (self.task.code(&origin), &origin.bindings);
        self.prover.machine.charge(bindings::work_to_bind(known.len()))?;
        let made = self.task.kinds.len();
        let mut at = |address: &u32| self.task.node_after(&origin, *address, known.clone());
        let kind = match &code.instructions[origin.address as usize] {
            Instruction::Fact { pattern, predicate, next } => {
                let pattern = bindings::fill(pattern, known);
                match symbol_in(&pattern) {
                    Some(symbol) => self.split_on(symbol)?,
                    None if pattern.is_ground() => {
                        let next = at(next);
                        Kind::Has(self.task.fluents.fact(pattern, *predicate), next)
                    }
                    None => Kind::Each(self.task.fluents.probe(&pattern, *predicate)),
                }
            }
            Instruction::Value { variable, next, .. } if known[*variable as usize].is_ground() => {
                let next = at(next);
                self.task.any(&[next])
            }
            Instruction::Value { domain, .. } => Kind::Ask(self.task.domain_call(*domain)),
            Instruction::Fixed(_) | Instruction::Amount(..) | Instruction::Any(_) => {
                self.run_ahead(node, &origin, &code)?
            }
            Instruction::Open(stretch) => {
                match symbol_in(&bindings::fill(&stretch.whole.term, known)) {
                    Some(symbol) => self.split_on(symbol)?,
                    None => Kind::Open,
                }
            }
            Instruction::Unless { test, variables, next } => {
                let next = at(next);
                self.unless(&origin, &code, *test, variables, next)
            }
            Instruction::First { test, otherwise } => Kind::First(at(test), at(otherwise)),
            Instruction::Commit(next) => Kind::Commit(at(next)),
            Instruction::Holds => Kind::Holds,
            Instruction::Act(changes) => self.operator(node, &origin, &code, changes, true)?,
            Instruction::Cause(changes) => self.operator(node, &origin, &code, changes, false)?,
        };
        self.task.kinds[node as usize] = kind;
        self.spend((self.task.kinds.len() - made + 1) as u64 * WORK_FOR_A_NODE)
    }

    fn unless(
        &mut self,
        origin: &Origin,
        code: &Code,
        test: u32,
        variables: &[u32],
        next: NodeId,
    ) -> Kind {
        if let Instruction::Fact { pattern, predicate, .. } = &code.instructions[test as usize]
            && code.is_one_look_up(test)
            && let fact = bindings::fill(pattern, &origin.bindings)
            && fact.is_ground()
            && symbol_in(&fact).is_none()
        {
            return Kind::Lacks(self.task.fluents.fact(fact, *predicate), next);
        }
        Kind::Unless(self.narrow_node(origin, test, variables), next)
    }

    /// The node at `address` with values for only these variables, so that more nodes can share it.
    pub(super) fn narrow_node(
        &mut self,
        origin: &Origin,
        address: u32,
        variables: &[u32],
    ) -> NodeId {
        let keep = |(number, value): (u32, &Term)| {
            if variables.contains(&number) { value.clone() } else { Term::Var(number) }
        };
        self.task.node_after(origin, address, (0..).zip(&*origin.bindings).map(keep).collect())
    }

    /// Where the [`Kind::Ask`] node `node` leads in this search.
    #[inline(never)]
    pub fn ask(&mut self, node: NodeId, call: CallId) -> Result<NodeId, Fault> {
        self.toil(2);
        let (calls, cast) = (&mut self.task.calls, &self.setting.cast);
        let answers = match calls.known(call).or_else(|| calls.unchanged(self.prover, cast, call)) {
            Some(answers) => answers,
            None => {
                self.prover.allow_a_turn();
                let answers = calls.ask(self.prover, cast, call)?;
                self.spend(WORK_FOR_A_NODE / 2).map(|()| answers)?
            }
        };
        self.task.edge(node, answers).map_or_else(|| self.answered(node, answers), Ok)
    }

    #[cold]
    fn answered(&mut self, node: NodeId, answers: AnswersId) -> Result<NodeId, Fault> {
        let (origin, all) = (self.task.origins[node].clone(), self.task.calls.values(answers));
        let (code, known) = (self.task.code(&origin), &origin.bindings);
        let (next, ways): (_, Vec<Bindings>) = match &code.instructions[origin.address as usize] {
            Instruction::Value { variable, next, .. } => {
                let matches = all
                    .iter()
                    .filter_map(|own| bindings::matching(&known[*variable as usize], &own[0].1));
                (*next, matches.map(|values| bindings::extend(known, &values)).collect())
            }
            Instruction::Fixed(stretch) => {
                let (variables, width) = (
                    bindings::fill(&stretch.whole.term, known).variables(),
                    bindings::width(known),
                );
                let values = all.iter().map(|own| calls::restored(own, &variables, width));
                (stretch.next, values.map(|values| bindings::extend(known, &values)).collect())
            }
            _ => (0, Vec::new()),
        };
        let nodes: Vec<_> =
            ways.into_iter().map(|known| self.task.node_after(&origin, next, known)).collect();
        let child = self.task.list(&nodes);
        self.spend((1 + nodes.len() as u64) * WORK_FOR_A_NODE)?;
        Ok(self.task.add_edge(node, answers, child))
    }

    /// Where the [`Kind::Split`] node `node` leads in the imagined world.
    #[inline(never)]
    pub(super) fn split(&mut self, node: NodeId, id: u32) -> Result<NodeId, Fault> {
        self.effort += 12;
        let formula = self.task.formulas[id as usize].1.clone();
        let value = self.evaluate(&formula)?.into();
        let value = self.cast().conceal(&value);
        let key = self.task.calls.number(vec![smallvec::smallvec![(0, value.clone())]]);
        Ok(self.task.edge(node, key).unwrap_or_else(|| {
            let child = self.with_value_for_symbol(node, id, &value);
            self.task.add_edge(node, key, child)
        }))
    }

    /// The [`Kind::Split`] node `node` with `value` in the place of its symbol.
    pub fn with_value_for_symbol(&mut self, node: NodeId, id: u32, value: &Term) -> NodeId {
        let (origin, symbol) =
            (self.task.origins[node].clone(), &self.task.formulas[id as usize].0);
        let known = origin.bindings.iter().map(|own| marks::replaced(own, symbol, value)).collect();
        self.task.node_after(&origin, origin.address, known)
    }
}
