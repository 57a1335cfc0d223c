//! The grounded graph, and keeping it true as the world changes.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::fluents::{FactId, Fluents, ProbeId};
use super::formula::{Comparison, Formula};
use super::operator::{Operator, OperatorId, Update};
use crate::diagnostic::Span;
use crate::footprint::{Footprint, footprint, footprints};
use crate::planner::analysis::{Code, Domain, Instruction};
use crate::planner::bindings::{self, Bindings};
use crate::planner::calls::{CallId, Calls, Query};
use crate::planner::kept::Setting;
use crate::planner::marks;
use crate::planner::prover::Prover;
use crate::planner::scrap::Scrap;
use crate::planner::table::Table;
use crate::solver::Machine;
use crate::term::{Term, mix};

pub(in crate::planner) type NodeId = u32;

/// The node from which nothing follows.
pub(in crate::planner) const DEAD: NodeId = 0;

const BYTES_FOR_A_FACT: usize = 224;

#[derive(Default)]
pub(in crate::planner) struct Task {
    pub fluents: Fluents,
    pub calls: Calls,
    pub kinds: Vec<Kind>,
    pub origins: Table<Origin>,
    /// The nodes that [`Kind::Any`] lists, last first.
    pub children: Vec<NodeId>,
    /// Where a node leads for a fact, for some answers or for a value.
    edges: Table<(NodeId, u32, NodeId)>,
    /// For each fact, its first few edges, which are then found without hashing.
    shortcuts: Vec<[(NodeId, NodeId); 4]>,
    pub operators: Vec<Operator>,
    pub effects: Vec<u32>,
    pub updates: Vec<Update>,
    /// Each with the goal that it was made from.
    pub comparisons: Table<(Term, Comparison)>,
    /// Costs that differ from state to state, and the symbols that [`Kind::Split`] is about.
    pub formulas: Vec<(Term, Formula)>,
    codes: Vec<Arc<Code>>,
    /// For each order of each declaration, its code and the groups that that names.
    by_declaration: FxHashMap<(u32, u64), (u32, Vec<u32>)>,
    /// By the hash of a name, the nodes that would be different if that were the actor.
    pub(super) mentions: FxHashMap<u64, SmallVec<[NodeId; 2]>>,
    /// Bytes that the lengths of the tables do not show.
    pub(super) extra_bytes: usize,
    /// The last search, with its actor and its question, and how often those two have changed.
    last: Option<(u64, Term, u32)>,
    epoch: u64,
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
    /// Goes on with the answers that a call has for this search.
    Ask(CallId),
    /// Goes on if this one of `comparisons` holds.
    Compare(u32, NodeId),
    /// Goes on with the value that this one of `formulas` has, in place of its symbol.
    Split(u32),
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

footprints!(Kind = 12);

/// A place in code, with the values of its variables.
#[derive(Clone, PartialEq)]
pub(in crate::planner) struct Origin {
    pub code: u32,
    pub address: u32,
    pub bindings: Bindings,
}

footprints!(Origin = 24);

impl Task {
    /// The node at which `code` starts under `bindings`. The groups that it names join `groups`.
    pub fn enter(
        &mut self,
        prover: &Prover,
        code: &Arc<Code>,
        bindings: Bindings,
        groups: &mut Vec<u32>,
    ) -> NodeId {
        if self.kinds.is_empty() {
            self.extra_bytes += 2_048;
            self.list(&[]);
        }
        let key = code.declaration.map(|own| (own, code.expected));
        let known = key.and_then(|own| self.by_declaration.get(&own).cloned());
        let (index, own) = known.unwrap_or_else(|| {
            let add = |own: &_| self.fluents.add_group(prover, *own, code.counters.contains(own));
            let entry = (self.codes.len() as u32, code.predicates.iter().map(add).collect());
            self.extra_bytes += 512 + 2 * code.instructions.len() * Instruction::BYTES;
            self.by_declaration.extend(key.map(|own| (own, entry.clone())));
            self.codes.push(code.clone());
            entry
        });
        groups.extend(own);
        self.node(Origin { code: index, address: code.start, bindings })
    }

    pub fn node(&mut self, origin: Origin) -> NodeId {
        let place = u64::from(origin.code) << 32 | u64::from(origin.address);
        let hash = origin.bindings.iter().map(Term::fingerprint).fold(mix(0, place), mix) as u32;
        self.origins.find(hash, |own| *own == origin).unwrap_or_else(|| {
            self.extra_bytes += footprint(&origin.bindings);
            self.kinds.push(Kind::Fresh);
            self.origins.push(hash, origin)
        })
    }

    /// The node at `address` in the code of `from`.
    pub fn node_after(&mut self, from: &Origin, address: u32, bindings: Bindings) -> NodeId {
        self.node(Origin { code: from.code, address, bindings })
    }

    /// What a node does that goes on to each of `nodes`.
    pub(super) fn any(&mut self, nodes: &[NodeId]) -> Kind {
        let start = self.children.len() as u32;
        self.children.extend(nodes.iter().rev());
        Kind::Any(start, self.children.len() as u32)
    }

    /// A node that is at no place in code, and goes on to each of `nodes`.
    pub(super) fn list(&mut self, nodes: &[NodeId]) -> NodeId {
        if let [only] = nodes {
            return *only;
        }
        let (kind, hash) = (self.any(nodes), mix(0, self.kinds.len() as u64) as u32);
        self.kinds.push(kind);
        self.origins
            .push(hash, Origin { code: u32::MAX, address: 0, bindings: bindings::unbound(0) })
    }

    pub fn code(&self, origin: &Origin) -> Arc<Code> {
        self.codes[origin.code as usize].clone()
    }

    /// The code that `node` is a place in.
    #[inline]
    pub fn code_at(&self, node: NodeId) -> Option<&Code> {
        self.codes.get(self.origins[node].code as usize).map(|code| &**code)
    }

    /// Where the [`Kind::Each`] node `node` leads for `fact`.
    #[inline]
    pub fn follow(&mut self, node: NodeId, fact: FactId) -> NodeId {
        let shortcuts = self.shortcuts.get(fact as usize).into_iter().flatten();
        match shortcuts.copied().find(|(from, _)| *from == node) {
            Some((_, child)) => child,
            None => self.edge(node, fact).unwrap_or_else(|| self.child(node, fact)),
        }
    }

    #[inline]
    pub(super) fn edge(&self, node: NodeId, key: u32) -> Option<NodeId> {
        let hash = mix(node.into(), key.into()) as u32;
        self.edges.find(hash, |edge| (edge.0, edge.1) == (node, key)).map(|edge| self.edges[edge].2)
    }

    pub(super) fn add_edge(&mut self, node: NodeId, key: u32, child: NodeId) -> NodeId {
        self.edges.push(mix(node.into(), key.into()) as u32, (node, key, child));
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
        self.shortcuts.resize(self.fluents.len(), [(DEAD, DEAD); 4]);
        match self.shortcuts[fact as usize].iter_mut().find(|(from, _)| *from == DEAD) {
            Some(free) => *free = (node, child),
            None => _ = self.add_edge(node, fact, child),
        }
        child
    }

    /// The call whose answers are the values of `domain`, each given to variable 0.
    pub(super) fn domain_call(&mut self, domain: Domain) -> CallId {
        let goal = Term::compound(marks::domain_name(), [Term::Var(0), domain.number().into()]);
        let (span, predicates) = (Span::NOWHERE, [].into());
        self.calls.call(Query { goal, span, most: usize::MAX, predicates, is_volatile: true })
    }

    /// Readies the task for a search, by forgetting what it learnt from other facts, for another
    /// actor or for another question.
    pub fn align(&mut self, machine: &Machine, setting: &Setting) {
        let Setting { cast, question, serial, .. } = setting;
        self.calls.serial = *serial;
        let last = self.last.replace((*serial, cast.actor.clone(), question.number));
        match last {
            Some((own, ..)) if own == *serial => return,
            Some((_, actor, number)) if actor == cast.actor && number == question.number => {}
            _ => self.epoch += 1,
        }
        for node in self.mentions.remove(&cast.actor.fingerprint()).into_iter().flatten() {
            self.kinds[node as usize] = Kind::Fresh;
        }
        for &index in &question.groups {
            let group = &mut self.fluents.groups[index as usize];
            let stamp = machine.stamp_as_read(group.predicate);
            let has_changed =
                std::mem::replace(&mut group.stamp, stamp) != stamp || stamp.is_none();
            if has_changed {
                group.dependents.drain(..).for_each(|node| self.kinds[node as usize] = Kind::Fresh);
            }
            let is_other = std::mem::replace(&mut group.epoch, self.epoch) != self.epoch;
            if has_changed || is_other || machine.may_hide(group.predicate, &cast.actor) {
                self.fluents.forget(index);
            }
        }
        for (domain, values) in &setting.domains {
            let answer = |value| smallvec::smallvec![(0, cast.conceal(value))];
            let call = self.domain_call(*domain);
            self.calls.answer(call, values.iter().map(answer).collect());
        }
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        let words = self.children.len() + self.effects.len();
        (self.origins.bytes() + self.edges.bytes() + self.extra_bytes + self.calls.bytes)
            + (self.kinds.len() * Kind::BYTES + words * u32::BYTES)
            + self.operators.len() * Operator::BYTES
            + (self.fluents.len() + self.fluents.probe_count()) * BYTES_FOR_A_FACT
    }

    pub fn scrap(self, scrap: &mut Scrap) {
        self.fluents.scrap(scrap);
        self.calls.scrap(scrap);
        self.origins.scrap(scrap);
        self.edges.scrap(scrap);
        self.comparisons.scrap(scrap);
        scrap.add(self.kinds);
        scrap.add(self.children);
        scrap.add(self.shortcuts);
        scrap.add(self.operators);
        scrap.add(self.effects);
        scrap.add(self.updates);
    }

    /// Frees a little of a task that is no longer used, and says whether any is left.
    pub fn shed(&mut self, count: usize) -> bool {
        self.updates.truncate(self.updates.len().saturating_sub(count));
        self.origins.shed(count)
            || self.fluents.shed(count)
            || self.calls.shed(count)
            || self.comparisons.shed(count)
    }
}
