//! The A* searches behind `library(paths)` and `library(grid)`.
//!
//! A built-in cannot call a goal. So a search is an object that `library/paths.pl` opens, feeds
//! with the answers of the script's goals, and closes. Open searches form a stack, as the bags of
//! `findall/3` do, and the built-ins work on the innermost.

mod frontier;
mod graph;
mod grid;
mod map;

use super::{Builtin, Cell, Fault, Machine};
use crate::footprint::{Footprint, footprints};
use crate::limits::Limit;

pub(super) fn builtins() -> impl Iterator<Item = (&'static str, usize, Builtin)> {
    graph::BUILTINS.iter().chain(grid::BUILTINS).copied()
}

#[derive(Clone)]
enum Search {
    Graph(graph::Search),
    Grid(grid::Search),
}

#[derive(Clone)]
struct Open {
    search: Search,
    /// The choice points that there were when it was opened.
    level: usize,
    /// The memory of this search and of all those around it.
    bytes: usize,
}

footprints!(Open = 208);

/// The searches that are open, the innermost last.
#[derive(Clone, Default)]
#[allow(clippy::vec_box, reason = "every built-in takes a search off the stack and puts it back")]
pub(super) struct Searches(Vec<Box<Open>>);

impl Searches {
    #[inline]
    pub fn depth(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn return_to(&mut self, depth: usize) {
        if depth < self.0.len() {
            self.0.truncate(depth);
        }
    }

    /// How many were opened before the choice point at `level`.
    pub fn depth_at(&self, level: usize) -> usize {
        self.0.partition_point(|open| open.level <= level)
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        self.0.last().map_or(0, |open| open.bytes)
    }

    /// The cells whose atoms must be kept.
    pub fn held_cells(&self) -> impl Iterator<Item = &Cell> {
        self.0.iter().flat_map(|open| match &open.search {
            Search::Graph(search) => search.held_cells(),
            Search::Grid(_) => &[],
        })
    }
}

/// What a built-in did with a search.
enum Progress {
    /// The built-in succeeds or fails, and the search stays open.
    Open(bool),
    /// The built-in succeeds or fails, and the search is freed.
    Over(bool),
}

impl Machine {
    fn open_search(&mut self, search: Search) -> Result<bool, Fault> {
        self.keep_search(Box::new(Open { search, level: self.choices.len(), bytes: 0 }));
        self.check_search_memory(0).map(|()| true)
    }

    fn keep_search(&mut self, mut open: Box<Open>) {
        let own = match &open.search {
            Search::Graph(search) => search.bytes(),
            Search::Grid(search) => search.bytes(),
        };
        open.bytes = self.gathered.searches.bytes() + Open::BYTES + own;
        self.gathered.searches.0.push(open);
    }

    /// Lends the innermost search to `work`. A fault frees it.
    fn with_search(
        &mut self,
        work: impl FnOnce(&mut Machine, &mut Search) -> Result<Progress, Fault>,
    ) -> Result<bool, Fault> {
        let Some(mut open) = self.gathered.searches.0.pop() else { return Ok(false) };
        match work(self, &mut open.search)? {
            Progress::Over(succeeds) => Ok(succeeds),
            Progress::Open(succeeds) => {
                self.keep_search(open);
                self.check_search_memory(0).map(|()| succeeds)
            }
        }
    }

    /// Checks the limit on memory, with `lent` bytes for a search that is off the stack. The heap
    /// is left out, as it may be mostly garbage: the next collection checks the whole.
    fn check_search_memory(&self, lent: usize) -> Result<(), Fault> {
        if self.gathered.searches.bytes() + lent > self.memory_limit() {
            return Err(Fault::limit(Limit::MemoryBytes));
        }
        Ok(())
    }
}
