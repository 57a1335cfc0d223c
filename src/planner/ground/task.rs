//! The grounded graph, and keeping it true as the world changes.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::fluents::{Cast, FactId, Fluents, ProbeId};
use crate::planner::analysis::{Analysis, Code, Domain, Instruction, Relevance};
use crate::planner::bindings::{self, Bindings};
use crate::planner::prover::Prover;
use crate::planner::request::Step;
use crate::planner::table::Table;
use crate::program::Program;
use crate::solver::{Fault, Machine};
use crate::term::{Term, mix};

pub(in crate::planner) type NodeId = u32;
pub(in crate::planner) type OperatorId = u32;

/// The node from which nothing follows.
pub(in crate::planner) const DEAD: NodeId = 0;

pub(in crate::planner) struct Task {
    pub relevance: Arc<Relevance>,
    /// What stands for the actor, if every actor shares the task.
    pub stand_in: Option<Term>,
    /// Where each relevant action starts, last first.
    pub roots: Vec<NodeId>,
    pub fluents: Fluents,
    pub kinds: Vec<Kind>,
    pub origins: Table<Origin>,
    /// The nodes that [`Kind::Any`] lists, last first.
    pub children: Vec<NodeId>,
    /// Where a [`Kind::Each`] node leads for a fact.
    pub(super) edges: Table<(NodeId, FactId, NodeId)>,
    pub operators: Vec<Operator>,
    pub effects: Vec<u32>,
    /// For each fact, its first few edges, which are then found without hashing.
    shortcuts: Vec<[(NodeId, NodeId); 4]>,
    /// The step for each operator and actor that has been asked for.
    steps: Table<(OperatorId, Term, Step)>,
    codes: Vec<Arc<Code>>,
    by_declaration: FxHashMap<u32, usize>,
    /// Nodes that must be worked out again in each search.
    pub(super) fleeting: Vec<NodeId>,
    /// The values that free arguments were given, and the nodes that were made from them.
    pub(super) domains: Vec<(Domain, Arc<[Term]>, Vec<NodeId>)>,
    /// Bytes that the lengths of the tables do not show.
    pub(super) extra_bytes: usize,
    last_search: u64,
    last_actor: Option<Term>,
}

/// What a node does.
#[derive(Clone, Copy)]
pub(in crate::planner) enum Kind {
    /// It has not been worked out.
    Fresh,
    Has(FactId, NodeId),
    Lacks(FactId, NodeId),
    /// Goes on with each matching fact.
    Each(ProbeId),
    /// Goes on to each of this range of `children`.
    Any(u32, u32),
    /// Asks the solver in each imagined world.
    Open,
    /// Goes on to the second if the first comes to no end.
    Unless(NodeId, NodeId),
    /// Goes on from the first `Commit` that the first comes to, or else to the second.
    First(NodeId, NodeId),
    Commit(NodeId),
    /// The end of a condition.
    Holds,
    /// The end of an action, or of the condition of one of its effects.
    Does(OperatorId),
}

/// A place in code, with the values of its variables.
#[derive(Clone, PartialEq)]
pub(in crate::planner) struct Origin {
    pub code: u32,
    pub address: u32,
    pub bindings: Bindings,
}

/// A ground action, or a ground conditional effect.
#[derive(Clone, Copy)]
pub(in crate::planner) struct Operator {
    pub cost: f64,
    pub node: NodeId,
    /// Bounds in `effects` of its removals, its additions, and the nodes of its conditional
    /// effects.
    pub(super) bounds: [u32; 4],
    /// It can bring the goal nearer.
    pub is_useful: bool,
    /// A veto may be about the action.
    pub is_vetoable: bool,
}

impl Operator {
    #[inline]
    fn part(&self, part: usize) -> Range<usize> {
        self.bounds[part] as usize..self.bounds[part + 1] as usize
    }

    #[inline]
    pub fn removals(&self) -> Range<usize> {
        self.part(0)
    }

    #[inline]
    pub fn additions(&self) -> Range<usize> {
        self.part(1)
    }

    #[inline]
    pub fn conditionals(&self) -> Range<usize> {
        self.part(2)
    }
}

/// The world as a search found it.
#[derive(Default)]
pub(in crate::planner) struct Outset {
    /// Tells this search from every other of its planner.
    pub serial: u64,
    /// The stamp of each of the task's predicates.
    pub stamps: Vec<u64>,
    pub domains: Vec<(Domain, Arc<[Term]>)>,
}

impl Task {
    pub fn new(
        analysis: &mut Analysis,
        prover: &mut Prover,
        relevance: Arc<Relevance>,
        stand_in: Option<Term>,
    ) -> Result<Task, Fault> {
        let mut task = Task {
            relevance: relevance.clone(),
            stand_in,
            roots: Vec::new(),
            fluents: Fluents::default(),
            kinds: vec![Kind::Any(0, 0)],
            origins: Table::default(),
            children: Vec::new(),
            edges: Table::default(),
            operators: Vec::new(),
            effects: Vec::new(),
            shortcuts: Vec::new(),
            steps: Table::default(),
            codes: Vec::new(),
            by_declaration: FxHashMap::default(),
            fleeting: Vec::new(),
            domains: Vec::new(),
            extra_bytes: 2048,
            last_search: 0,
            last_actor: None,
        };
        task.origins.push(0, Origin { code: u32::MAX, address: 0, bindings: bindings::unbound(0) });
        for root in relevance.roots.iter().rev() {
            let code = analysis.action(prover, root.declaration)?;
            let node = task.enter(prover.machine, &code, root.bindings.clone());
            task.roots.push(node);
        }
        Ok(task)
    }

    /// The node at which `code` starts under `bindings`.
    pub fn enter(&mut self, machine: &Machine, code: &Arc<Code>, bindings: Bindings) -> NodeId {
        let known = code.declaration.and_then(|own| self.by_declaration.get(&own).copied());
        let index = known.unwrap_or_else(|| {
            for predicate in code.predicates() {
                let places = self.relevance.places.as_ref().and_then(|all| all.get(&predicate));
                self.fluents.add_group(machine, predicate, places.is_some_and(|own| *own != 0));
            }
            self.extra_bytes += code.instructions.len() * size_of::<Instruction>();
            self.by_declaration.extend(code.declaration.map(|own| (own, self.codes.len())));
            self.codes.push(code.clone());
            self.codes.len() - 1
        });
        self.node(Origin { code: index as u32, address: code.start, bindings })
    }

    pub fn node(&mut self, origin: Origin) -> NodeId {
        let place = u64::from(origin.code) << 32 | u64::from(origin.address);
        let hash = origin.bindings.iter().map(Term::fingerprint).fold(mix(0, place), mix) as u32;
        self.origins.find(hash, |own| *own == origin).unwrap_or_else(|| {
            self.extra_bytes += size_of_val(&*origin.bindings);
            self.kinds.push(Kind::Fresh);
            self.origins.push(hash, origin)
        })
    }

    /// The node at `address` in the code of `from`.
    pub fn node_after(&mut self, from: &Origin, address: u32, bindings: Bindings) -> NodeId {
        self.node(Origin { code: from.code, address, bindings })
    }

    pub fn code(&self, origin: &Origin) -> Arc<Code> {
        self.codes[origin.code as usize].clone()
    }

    /// Where the [`Kind::Each`] node `node` leads for `fact`.
    #[inline]
    pub fn follow(&mut self, node: NodeId, fact: FactId) -> NodeId {
        let shortcuts = self.shortcuts.get(fact as usize).into_iter().flatten();
        match shortcuts.copied().find(|(from, _)| *from == node) {
            Some((_, child)) => child,
            None => self.follow_edge(node, fact),
        }
    }

    fn follow_edge(&mut self, node: NodeId, fact: FactId) -> NodeId {
        let hash = mix(u64::from(node), u64::from(fact)) as u32;
        if let Some(edge) = self.edges.find(hash, |edge| (edge.0, edge.1) == (node, fact)) {
            return self.edges[edge].2;
        }
        let child = self.child(node, fact);
        self.shortcuts.resize(self.fluents.len(), [(DEAD, DEAD); 4]);
        match self.shortcuts[fact as usize].iter_mut().find(|(from, _)| *from == DEAD) {
            Some(free) => *free = (node, child),
            None => drop(self.edges.push(hash, (node, fact, child))),
        }
        child
    }

    #[cold]
    fn child(&mut self, node: NodeId, fact: FactId) -> NodeId {
        let origin = self.origins[node].clone();
        let mut child = DEAD;
        if let Instruction::Fact { pattern, next, .. } =
            &self.code(&origin).instructions[origin.address as usize]
            && let Some(values) = bindings::matching(
                &bindings::fill(pattern, &origin.bindings),
                self.fluents.term(fact),
            )
        {
            child = self.node_after(&origin, *next, bindings::extend(&origin.bindings, &values));
        }
        child
    }

    pub fn stamps(&self, machine: &Machine) -> impl Iterator<Item = u64> {
        self.fluents.groups.iter().map(|group| machine.stamp(group.predicate))
    }

    /// Forgets all that is not true of the world as a search found it, and counts the rest as read.
    pub fn align(&mut self, machine: &mut Machine, actor: &Term, outset: &Outset) {
        if std::mem::replace(&mut self.last_search, outset.serial) == outset.serial {
            return;
        }
        let is_new_actor = self.stand_in.is_some() && self.last_actor.as_ref() != Some(actor);
        if is_new_actor {
            self.last_actor = Some(actor.clone());
        }
        for index in 0..self.fluents.groups.len() {
            let (group, stamp) =
                (&mut self.fluents.groups[index], outset.stamps.get(index).copied());
            let has_changed = std::mem::replace(&mut group.stamp, stamp) != stamp;
            if has_changed {
                refresh(&mut self.kinds, &mut group.dependents);
            }
            let is_hidden = machine.may_hide(group.predicate, actor);
            let was_hidden = std::mem::replace(&mut group.is_hidden, is_hidden);
            if has_changed || is_hidden || was_hidden || (group.is_own && is_new_actor) {
                self.fluents.forget(index);
            }
            let group = &self.fluents.groups[index];
            if group.is_learnt() {
                machine.note_predicate(group.predicate);
            }
        }
        refresh(&mut self.kinds, &mut self.fleeting);
        for (domain, values) in &outset.domains {
            match self.domains.iter_mut().find(|(own, ..)| own == domain) {
                Some((_, old, _)) if old == values => {}
                Some((_, old, nodes)) => {
                    *old = values.clone();
                    refresh(&mut self.kinds, nodes);
                }
                None => self.domains.push((*domain, values.clone(), Vec::new())),
            }
        }
    }

    pub(super) fn cast<'a>(stand_in: &'a Option<Term>, actor: &'a Term) -> Cast<'a> {
        Cast { actor, stand_in: stand_in.as_ref() }
    }

    /// The action that `operator` is when `actor` does it.
    pub fn step(&mut self, program: &Program, operator: OperatorId, actor: &Term) -> Step {
        let hash = mix(actor.fingerprint(), operator.into()) as u32;
        if let Some(known) = self.steps.find(hash, |own| own.0 == operator && own.1 == *actor) {
            return self.steps[known].2.clone();
        }
        let Operator { node, cost, .. } = self.operators[operator as usize];
        let origin = &self.origins[node];
        let declaration = self.codes[origin.code as usize].declaration.unwrap_or_default();
        let bindings = match &self.stand_in {
            Some(stand_in) => {
                let values = origin.bindings.iter();
                values.map(|value| if value == stand_in { actor } else { value }.clone()).collect()
            }
            None => origin.bindings.clone(),
        };
        let action = bindings::fill(&program.actions[declaration as usize].head.term, &bindings);
        let step = Step { declaration, action, bindings, cost };
        self.extra_bytes += BYTES_FOR_A_FACT + size_of_val(&*step.bindings);
        self.steps.push(hash, (operator, actor.clone(), step.clone()));
        step
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        let words = self.children.len() + self.effects.len();
        (self.origins.bytes() + self.edges.bytes() + self.extra_bytes)
            + (self.kinds.len() * size_of::<Kind>() + words * size_of::<u32>())
            + (self.operators.len() * size_of::<Operator>() + self.steps.bytes())
            + (self.fluents.len() + self.fluents.probe_count()) * BYTES_FOR_A_FACT
    }

    /// Frees a little of a task that is no longer used, and says whether any is left.
    pub fn shed(&mut self, count: usize) -> bool {
        self.origins.shed(count) || self.fluents.shed(count) || self.steps.shed(count)
    }
}

const BYTES_FOR_A_FACT: usize = 192;

fn refresh(kinds: &mut [Kind], nodes: &mut Vec<NodeId>) {
    for node in nodes.drain(..) {
        kinds[node as usize] = Kind::Fresh;
    }
}
