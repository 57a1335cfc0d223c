//! Working out what a node does, the first time that a search comes to it.

use rustc_hash::FxHashSet;

use super::fluents::VETOABLE;
use super::task::{Kind, NodeId, Operator, Origin};
use super::walk::Walker;
use crate::diagnostic::Span;
use crate::planner::analysis::{Change, Code, Instruction, Sense, Stretch};
use crate::planner::bindings::{self, Bindings};
use crate::planner::prover::blame;
use crate::planner::vetoes::{Subject, may_forbid};
use crate::solver::{Fault, PredId};
use crate::term::Term;

/// The work of making a node or a fact, in inferences.
pub(super) const WORK_FOR_A_NODE: u64 = 32;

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
                if pattern.is_ground() {
                    let next = at(next);
                    Kind::Has(self.task.fluents.fact(pattern, *predicate), next)
                } else {
                    Kind::Each(self.task.fluents.probe(&pattern, *predicate))
                }
            }
            Instruction::Value { variable, domain, next } => {
                let value = &known[*variable as usize];
                let domains = &mut self.task.domains;
                let choices = match domains.iter_mut().find(|(own, ..)| own == domain) {
                    Some((_, values, nodes)) if !value.is_ground() => {
                        nodes.push(node);
                        let matches =
                            values.iter().filter_map(|own| bindings::matching(value, own));
                        matches.map(|values| bindings::extend(known, &values)).collect()
                    }
                    _ => vec![known.clone()],
                };
                self.any(&origin, *next, choices)
            }
            Instruction::Fixed(stretch) => {
                let solutions = self.solve(stretch, known)?;
                self.depend(node, stretch);
                self.any(&origin, stretch.next, solutions)
            }
            Instruction::Open(_) => Kind::Open,
            Instruction::Any(branches) => {
                let branches: Vec<_> = branches.iter().map(at).collect();
                self.list(branches.into_iter())
            }
            Instruction::Unless { test, variables, next } => {
                let next = at(next);
                self.unless(&origin, &code, *test, variables, next)
            }
            Instruction::First { test, otherwise } => Kind::First(at(test), at(otherwise)),
            Instruction::Commit(next) => Kind::Commit(at(next)),
            Instruction::Holds => Kind::Holds,
            Instruction::Act(changes) => self.operator(node, &origin, changes, code.declaration)?,
            Instruction::Cause(changes) => self.operator(node, &origin, changes, None)?,
        };
        self.task.kinds[node as usize] = kind;
        self.spend((self.task.kinds.len() - made + 1) as u64 * WORK_FOR_A_NODE)
    }

    /// The bindings after each solution of `stretch` in the world that the machine shows.
    pub(super) fn solve(
        &mut self,
        stretch: &Stretch,
        known: &Bindings,
    ) -> Result<Vec<Bindings>, Fault> {
        let most = if stretch.is_last { 1 } else { usize::MAX };
        let solutions = self.prover.extensions(&stretch.whole, known, most);
        solutions.map_err(|fault| self.trace(fault, stretch, known))
    }

    /// The goals of a stretch run as one, so this runs fewer of them to see which is to blame.
    fn trace(&mut self, fault: Fault, stretch: &Stretch, known: &Bindings) -> Fault {
        if fault.span != stretch.whole.span().known() {
            return fault;
        }
        let earliest = (1..stretch.goals.len().min(16)).find_map(|count| {
            self.prover.extensions(&Stretch::join(&stretch.goals[..count]), known, usize::MAX).err()
        });
        earliest.filter(|earliest| earliest.culprit == fault.culprit).unwrap_or(fault)
    }

    /// Arranges for `node` to be worked out again when what `stretch` reads changes.
    fn depend(&mut self, node: NodeId, stretch: &Stretch) {
        if stretch.is_volatile {
            return self.task.fleeting.push(node);
        }
        for &predicate in &stretch.predicates {
            let group = self.task.fluents.group(predicate);
            self.task.fluents.groups[group as usize].dependents.push(node);
            self.task.extra_bytes += size_of::<NodeId>();
        }
    }

    fn any(&mut self, origin: &Origin, next: u32, choices: Vec<Bindings>) -> Kind {
        let nodes = choices.into_iter().map(|known| self.task.node_after(origin, next, known));
        let nodes: Vec<_> = nodes.collect();
        self.list(nodes.into_iter())
    }

    fn list(&mut self, nodes: impl DoubleEndedIterator<Item = NodeId>) -> Kind {
        let start = self.task.children.len() as u32;
        self.task.children.extend(nodes.rev());
        Kind::Any(start, self.task.children.len() as u32)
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
        {
            return Kind::Lacks(self.task.fluents.fact(fact, *predicate), next);
        }
        Kind::Unless(self.narrow_node(origin, test, variables), next)
    }

    /// The node at `address` with values for only these variables, so that more nodes can share it.
    fn narrow_node(&mut self, origin: &Origin, address: u32, variables: &[u32]) -> NodeId {
        let keep = |(number, value): (u32, &Term)| {
            if variables.contains(&number) { value.clone() } else { Term::Var(number) }
        };
        self.task.node_after(origin, address, (0..).zip(&*origin.bindings).map(keep).collect())
    }

    fn operator(
        &mut self,
        node: NodeId,
        origin: &Origin,
        changes: &[Change],
        declaration: Option<u32>,
    ) -> Result<Kind, Fault> {
        let known = &origin.bindings;
        let (mut removals, mut additions, mut conditionals) = (Vec::new(), Vec::new(), Vec::new());
        let mut is_useful = false;
        for change in changes {
            match change {
                Change::Add { pattern, predicate } => {
                    let fact = bindings::fill(&pattern.term, known);
                    if !fact.is_ground() {
                        return Err(unbound_effect(&self.cast().reveal(&fact), pattern.span()));
                    }
                    additions.extend(self.effect(fact, *predicate, true, &mut is_useful)?);
                }
                Change::Remove { pattern, predicate, sweep } => {
                    let fact = bindings::fill(pattern, known);
                    if fact.is_ground() {
                        removals.extend(self.effect(fact, *predicate, false, &mut is_useful)?);
                    } else if let Some(sweep) = sweep.filter(|_| self.may_matter(&fact, *predicate))
                    {
                        is_useful |=
                            self.task.relevance.may_help(*predicate, &fact, Sense::REMOVING);
                        conditionals.push(self.narrow_node(origin, sweep, &pattern.variables()));
                    }
                }
                Change::Conditional(address) => {
                    is_useful = true;
                    conditionals.push(self.task.node_after(origin, *address, known.clone()));
                }
            }
        }
        // Each fact is named once, and one that is both removed and added is only added.
        let mut named = FxHashSet::default();
        additions.retain(|fact| named.insert(*fact));
        removals.retain(|fact| named.insert(*fact));
        let action = declaration.map(|index| &self.prover.program.actions[index as usize]);
        let cost = match action {
            Some(action) => {
                self.prover.cost(action, known).map_err(|fault| blame(fault, action.span))?
            }
            None => 0.0,
        };
        let is_vetoable = action.is_some_and(|action| {
            may_forbid(self.prover.program, Subject::Action, &action.head.term)
        });
        let mut bounds = [self.task.effects.len() as u32; 4];
        for (index, part) in [removals, additions, conditionals].into_iter().enumerate() {
            self.task.effects.extend(part);
            bounds[index + 1] = self.task.effects.len() as u32;
        }
        self.task.operators.push(Operator { cost, node, bounds, is_useful, is_vetoable });
        Ok(Kind::Does(self.task.operators.len() as u32 - 1))
    }

    fn may_matter(&self, pattern: &Term, predicate: PredId) -> bool {
        self.task.relevance.may_help(predicate, pattern, Sense::WATCHED)
            || may_forbid(self.prover.program, Subject::Removal, pattern)
    }

    /// The number of a fact that an effect changes, unless nothing looks at it.
    fn effect(
        &mut self,
        fact: Term,
        predicate: PredId,
        adds: bool,
        is_useful: &mut bool,
    ) -> Result<Option<u32>, Fault> {
        self.prover.machine.charge(u64::from(fact.size()))?;
        let relevance = &self.task.relevance;
        let is_vetoable = [Subject::Addition, Subject::Removal]
            .into_iter()
            .any(|subject| may_forbid(self.prover.program, subject, &fact));
        if !is_vetoable && !relevance.may_help(predicate, &fact, Sense::WATCHED) {
            return Ok(None);
        }
        *is_useful |= relevance.may_help(predicate, &fact, Sense::of_effect(adds));
        let fact = self.task.fluents.fact(fact, predicate);
        self.task.fluents.flags[fact as usize] |= if is_vetoable { VETOABLE } else { 0 };
        Ok(Some(fact))
    }
}

fn unbound_effect(fact: &Term, span: Span) -> Fault {
    let message = format!("a plan would add {}, which has an argument with no value", fact.brief());
    let help = "an added fact must be ground: bind each of its variables in needs".to_owned();
    blame(Fault::script("unbound-effect", message, help), span)
}
