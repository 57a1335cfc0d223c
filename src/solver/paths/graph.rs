//! The search of `cheapest_path`, whose nodes are any terms and whose edges a goal gives.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::Progress;
use super::frontier::Frontier;
use crate::footprint::{Footprint, footprints};
use crate::solver::arithmetic::Binary;
use crate::solver::flatten::unflatten;
use crate::solver::{Builtin, Cell, Fault, Machine, NoHooks, Number};

pub(super) const BUILTINS: &[(&str, usize, Builtin)] = &[
    ("$path_open", 1, open),
    ("$path_next", 1, |m| on_graph(m, next)),
    ("$path_edge", 2, |m| on_graph(m, edge)),
    ("$path_cheaper", 1, |m| on_graph(m, cheaper)),
    ("$path_guess", 1, |m| on_graph(m, guess)),
    ("$path_no_guesses", 0, |m| on_graph(m, no_guesses)),
    ("$path_close", 3, |m| on_graph(m, close)),
];

#[derive(Clone)]
pub(super) struct Search {
    nodes: Nodes,
    frontier: Frontier,
    /// Where the edges of the way taken last lead, and at what cost from the start. They wait here
    /// until all are known, and then each for its estimate.
    reached: VecDeque<(u32, Number)>,
}

/// Every node that has been met, numbered from 0.
#[derive(Clone, Default)]
struct Nodes {
    all: Vec<Node>,
    /// The term of each, flattened.
    cells: Vec<Cell>,
    by_term: HashTable<u32>,
}

#[derive(Clone)]
struct Node {
    cells: std::ops::Range<u32>,
    /// The cost of the cheapest way to it in the frontier.
    least: Option<Number>,
}

footprints!(Node = 24);

impl Node {
    fn term<'a>(&self, cells: &'a [Cell]) -> &'a [Cell] {
        &cells[self.cells.start as usize..self.cells.end as usize]
    }
}

impl Nodes {
    /// The number of the node that `term` is. A term with variables is a new node each time.
    fn number(&mut self, m: &mut Machine, term: Cell) -> Result<u32, Fault> {
        let Nodes { all, cells, by_term } = self;
        let start = cells.len();
        m.flatten_onto(&[term], cells, start);
        let flat = &cells[start..];
        m.charge(flat.len() as u64 / 8)?;
        let (hash, number) = (FxBuildHasher.hash_one(flat), all.len() as u32);
        if !flat.iter().any(|cell| cell.is_ref()) {
            let term_of = |known: &u32| all[*known as usize].term(cells);
            if let Some(&known) = by_term.find(hash, |known| term_of(known) == flat) {
                cells.truncate(start);
                return Ok(known);
            }
            by_term.insert_unique(hash, number, |known| FxBuildHasher.hash_one(term_of(known)));
        }
        all.push(Node { cells: start as u32..cells.len() as u32, least: None });
        Ok(number)
    }

    /// A copy of the node's term on the heap.
    fn put(&self, m: &mut Machine, node: u32) -> Result<Cell, Fault> {
        let flat = self.all[node as usize].term(&self.cells);
        m.charge(flat.len() as u64 / 8)?;
        Ok(unflatten(&mut m.heap, flat))
    }

    /// Whether a way to the node at this cost beats all that are known.
    fn is_cheaper(&self, node: u32, cost: Number) -> bool {
        self.all[node as usize].least.is_none_or(|least| cost.compare(least).is_lt())
    }
}

impl Search {
    pub fn bytes(&self) -> usize {
        self.frontier.bytes()
            + self.nodes.all.capacity() * Node::BYTES
            + self.nodes.cells.capacity() * Cell::BYTES
            + 2 * self.nodes.by_term.len() * u32::BYTES
            + self.reached.capacity() * <(u32, Number)>::BYTES
    }

    pub fn held_cells(&self) -> &[Cell] {
        &self.nodes.cells
    }

    /// The first of `reached` that is worth following, after dropping those before it.
    fn first_cheaper(&mut self) -> Option<(u32, Number)> {
        while self
            .reached
            .pop_front_if(|(node, cost)| !self.nodes.is_cheaper(*node, *cost))
            .is_some()
        {}
        self.reached.front().copied()
    }

    fn follow(&mut self, node: u32, cost: Number, bound: Number) {
        self.nodes.all[node as usize].least = Some(cost);
        self.frontier.extend(node, cost, bound);
    }
}

fn on_graph(
    m: &mut Machine,
    work: fn(&mut Machine, &mut Search) -> Result<Progress, Fault>,
) -> Result<bool, Fault> {
    m.with_search(|m, search| match search {
        super::Search::Graph(search) => work(m, search),
        super::Search::Grid(_) => Ok(Progress::Open(false)),
    })
}

/// `'$path_open'(From)`.
fn open(m: &mut Machine) -> Result<bool, Fault> {
    let mut nodes = Nodes::default();
    let start = nodes.number(m, m.arg(0))?;
    nodes.all[start as usize].least = Some(Number::Int(0));
    let search = Search { nodes, frontier: Frontier::new(start), reached: VecDeque::new() };
    m.open_search(super::Search::Graph(search))
}

/// `'$path_next'(Node)` takes the most promising way. With none left it ends the search, and fails.
fn next(m: &mut Machine, search: &mut Search) -> Result<Progress, Fault> {
    while let Some(way) = search.frontier.take() {
        m.charge(1)?;
        let least = search.nodes.all[way.node as usize].least;
        if least.is_none_or(|least| least.compare(way.cost).is_ge()) {
            let node = search.nodes.put(m, way.node)?;
            return m.unify(m.arg(0), node).map(Progress::Open);
        }
    }
    Ok(Progress::Over(false))
}

/// `'$path_edge'(Next, Price)` gives an edge from the node taken last.
fn edge(m: &mut Machine, search: &mut Search) -> Result<Progress, Fault> {
    let Some(way) = search.frontier.taken() else { return Ok(Progress::Open(false)) };
    let cost = Binary::Add.apply(way.cost, m.evaluate(&mut NoHooks, m.arg(1))?)?;
    let node = search.nodes.number(m, m.arg(0))?;
    if search.nodes.is_cheaper(node, cost) {
        search.reached.push_back((node, cost));
    }
    Ok(Progress::Open(true))
}

/// `'$path_cheaper'(Next)` is the next node that waits for an estimate.
fn cheaper(m: &mut Machine, search: &mut Search) -> Result<Progress, Fault> {
    let Some((node, _)) = search.first_cheaper() else { return Ok(Progress::Open(false)) };
    let node = search.nodes.put(m, node)?;
    m.unify(m.arg(0), node).map(Progress::Open)
}

/// `'$path_guess'(Guess)` gives that estimate.
fn guess(m: &mut Machine, search: &mut Search) -> Result<Progress, Fault> {
    let Some((node, cost)) = search.reached.pop_front() else { return Ok(Progress::Open(false)) };
    search.follow(node, cost, Binary::Add.apply(cost, m.evaluate(&mut NoHooks, m.arg(0))?)?);
    Ok(Progress::Open(true))
}

/// `'$path_no_guesses'` gives an estimate of 0 for every node that waits.
fn no_guesses(_: &mut Machine, search: &mut Search) -> Result<Progress, Fault> {
    while let Some((node, cost)) = search.first_cheaper() {
        search.reached.pop_front();
        search.follow(node, cost, cost);
    }
    Ok(Progress::Open(true))
}

/// `'$path_close'(Last, Path, Cost)` ends the search with the way taken last, whose node is `Last`.
fn close(m: &mut Machine, search: &mut Search) -> Result<Progress, Fault> {
    let Some(way) = search.frontier.taken() else { return Ok(Progress::Over(false)) };
    let mut path = m.new_list(&[m.arg(0)], Cell::NIL);
    for node in search.frontier.trail().skip(1) {
        m.charge(1)?;
        let node = search.nodes.put(m, node)?;
        path = m.new_list(&[node], path);
    }
    let cost = m.new_number(way.cost);
    Ok(Progress::Over(m.unify(m.arg(1), path)? && m.unify(m.arg(2), cost)?))
}
