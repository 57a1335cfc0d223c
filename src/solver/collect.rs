//! Freeing the heap cells and the atoms that nothing can reach.
//!
//! The heap is marked and slid down, above the running goal's barrier only, so the cells that
//! its callers hold never move. Frames may hold stale slots that their clauses will never read.
//! Those are followed like any other, so the marker trusts no address and no tag on the stack.

use super::{Cell, Fault, Machine};
use crate::facts::Tag;
use crate::limits::Limit;

/// The heap grows by at least this many cells between collections.
const LEAST_GROWTH: usize = 1 << 16;
const LEAST_NEW_ATOMS: u64 = 1 << 13;
const LEAST_NEW_TEXT: u64 = 4 << 20;
/// Buffers larger than this many items are given back between ticks.
const KEPT_CAPACITY: usize = 1 << 18;

#[derive(Clone, Default)]
pub(super) struct Collector {
    /// The size of the heap after the last collection, with the work that the next will take.
    heap_kept: usize,
    /// The atom count and bytes after the last sweep, in a goal or between ticks.
    atoms_kept: (u64, u64),
    /// Those after the last sweep between ticks. Only such a sweep frees the atoms of earlier goals.
    atoms_tidied: (u64, u64),
    /// The atoms and bytes of the library, which count against no limit.
    pub own_atoms: u64,
    pub own_bytes: u64,
}

/// Which cells above `floor` are in use.
struct Marks {
    floor: usize,
    bits: Vec<u64>,
    /// How many cells are marked before each word of `bits`.
    before: Vec<u32>,
}

impl Marks {
    #[inline]
    fn has(&self, address: usize) -> bool {
        let offset = address - self.floor;
        self.bits[offset / 64] >> (offset % 64) & 1 != 0
    }

    /// Marks a cell, and gives whether it was unmarked.
    #[inline]
    fn set(&mut self, address: usize) -> bool {
        let (was_set, offset) = (self.has(address), address - self.floor);
        self.bits[offset / 64] |= 1 << (offset % 64);
        !was_set
    }

    fn trace(&mut self, heap: &[Cell], root: Cell, pending: &mut Vec<Cell>) {
        let mut next = Some(root);
        while let Some(cell) = next {
            let address = cell.address();
            if cell.is_pointer() && (self.floor..heap.len()).contains(&address) {
                let parts = match cell.tag() {
                    Tag::Ref => address..address + 1,
                    Tag::Struct if heap[address].tag() == Tag::Functor && self.set(address) => {
                        address + 1..address + 1 + heap[address].arity()
                    }
                    Tag::Struct => address..address,
                    _ => address..heap.len().min(address + 2),
                };
                for part in parts.rev() {
                    let content = heap[part];
                    if content.tag() != Tag::Functor && self.set(part) && content.is_pointer() {
                        pending.push(content);
                    }
                }
            }
            next = pending.pop();
        }
    }

    fn count(&mut self) {
        let mut total = 0;
        for word in &self.bits {
            self.before.push(total);
            total += word.count_ones();
        }
    }

    /// Where the cell at `address`, or else the next marked one, ends up.
    #[inline]
    fn new_address(&self, address: usize) -> usize {
        let Some(offset) = address.checked_sub(self.floor) else { return address };
        let Some(word) = self.bits.get(offset / 64) else { return address };
        let lower = word & ((1 << (offset % 64)) - 1);
        self.floor + (self.before[offset / 64] + lower.count_ones()) as usize
    }

    #[inline]
    fn moved(&self, cell: Cell) -> Cell {
        match cell.is_pointer() {
            true => Cell::pointer(cell.tag(), self.new_address(cell.address())),
            false => cell,
        }
    }
}

impl Machine {
    /// At a call with `arity` arguments, collects what is worth it and checks the memory limit.
    pub(super) fn collect_if_due(&mut self, arity: usize) -> Result<(), Fault> {
        let (floor, limit) = (self.choices[self.run.barrier].heap as usize, self.memory_limit());
        let kept = self.collector.heap_kept.clamp(floor, self.heap.len().max(floor));
        self.collector.heap_kept = kept;
        let (grown, used) = (self.heap.len() - kept, self.memory_used());
        let roots = kept - floor + self.stack_top();
        // Close to the limit it collects sooner, so that garbage leaves room for built-ins.
        let is_due = grown > LEAST_GROWTH.max(2 * roots) || 8 * grown > limit.saturating_sub(used);
        let atoms_are_due = self.atoms_are_due();
        if is_due || atoms_are_due || used > limit {
            self.collect_heap(arity);
            self.collector.heap_kept = self.heap.len();
            if self.memory_used() > limit - limit / 16 {
                return Err(Fault::limit(Limit::MemoryBytes));
            }
        }
        if atoms_are_due {
            self.sweep_atoms(self.run.atoms_since, arity);
        }
        Ok(())
    }

    fn collect_heap(&mut self, arity: usize) {
        let barrier = self.choices[self.run.barrier];
        let (floor, frames) = (barrier.heap as usize, barrier.stack as usize..self.stack_top());
        let words = (self.heap.len() - floor) / 64 + 1;
        let mut marks = Marks { floor, bits: vec![0; words], before: Vec::with_capacity(words) };
        let trailed = self.trail[barrier.trail as usize..].iter().map(|address| *address as usize);
        let older: Vec<usize> = trailed.filter(|address| *address < floor).collect();

        let mut pending = Vec::new();
        let roots = self.x[..arity].iter().chain(&self.stack[frames.clone()]);
        for root in roots.chain(older.iter().map(|address| &self.heap[*address])) {
            marks.trace(&self.heap, *root, &mut pending);
        }
        marks.count();

        for root in self.x[..arity].iter_mut().chain(&mut self.stack[frames]) {
            *root = marks.moved(*root);
        }
        for address in older {
            self.heap[address] = marks.moved(self.heap[address]);
        }
        self.compact_trail(&marks);
        let mut end = floor;
        for (index, word) in marks.bits.iter().enumerate() {
            let mut word = *word;
            while word != 0 {
                let address = floor + 64 * index + word.trailing_zeros() as usize;
                self.heap[end] = marks.moved(self.heap[address]);
                (end, word) = (end + 1, word & (word - 1));
            }
        }
        self.heap.truncate(end);
        self.heap_floor = marks.new_address(self.heap_floor);
    }

    /// Moves the trail's and the choice points' addresses, and drops the entries that no
    /// backtracking needs.
    fn compact_trail(&mut self, marks: &Marks) {
        let mut end = self.choices[self.run.barrier].trail as usize;
        for level in self.run.barrier..self.choices.len() {
            let next = self.choices.get(level + 1).map_or(self.trail.len(), |c| c.trail as usize);
            let choice = &mut self.choices[level];
            for entry in std::mem::replace(&mut choice.trail, end as u32) as usize..next {
                let address = self.trail[entry] as usize;
                if address < marks.floor || (address < choice.heap as usize && marks.has(address)) {
                    self.trail[end] = marks.new_address(address) as u32;
                    end += 1;
                }
            }
            choice.heap = marks.new_address(choice.heap as usize) as u32;
        }
        self.trail.truncate(end);
    }

    /// Whether enough atoms have come since `kept` to pay for reading the whole world.
    fn atoms_have_grown(&self, kept: (u64, u64)) -> bool {
        let (atoms, limits) = (&self.facts.atoms, &self.limits);
        let world = self.facts.bytes() - atoms.bytes() + kept.1 + 8 * self.heap.len() as u64;
        let room = limits.atoms.saturating_add(self.collector.own_atoms).saturating_sub(kept.0);
        let count = LEAST_NEW_ATOMS.max(world / 256).min((room / 2).max(limits.atoms / 64));
        let byte_room = limits.world_bytes.saturating_sub(world) / 2;
        let bytes = LEAST_NEW_TEXT.max(world).min(byte_room.max(limits.world_bytes / 64));
        atoms.count() > kept.0 + count || atoms.bytes() > kept.1 + bytes
    }

    pub(super) fn atoms_are_due(&self) -> bool {
        self.atoms_have_grown(self.collector.atoms_kept)
    }

    fn sweep_atoms(&mut self, since: u64, arity: usize) {
        let live = self.x[..arity].iter().chain(&self.stack[..self.stack_top()]);
        let gathered = self.gathered.items.iter().chain(self.gathered.searches.held_cells());
        self.facts.sweep_atoms(since, live.chain(&self.heap).chain(gathered));
        self.collector.atoms_kept = (self.facts.atoms.count(), self.facts.atoms.bytes());
    }

    /// Takes all that the machine holds now to be the library's own.
    pub(super) fn settle_library(&mut self) {
        let kept = (self.facts.atoms.count(), self.facts.atoms.bytes());
        // The library's clauses are compiled when first called, and bring more atoms and code.
        let (own_atoms, own_bytes) = (kept.0, self.facts.bytes() + (1 << 20));
        self.collector =
            Collector { heap_kept: 0, atoms_kept: kept, atoms_tidied: kept, own_atoms, own_bytes };
    }

    /// Frees what nothing needs any more. The caller holds no cell.
    pub fn tidy(&mut self) {
        if !self.choices.is_empty() {
            return;
        }
        self.forget_imagined();
        self.facts.tidy();
        self.recall_loans();
        self.heap.clear();
        self.trail.clear();
        if self.atoms_have_grown(self.collector.atoms_tidied) {
            self.facts.values.recall();
            self.sweep_atoms(0, 0);
            self.collector.atoms_tidied = self.collector.atoms_kept;
        }
        if self.stack.len() > KEPT_CAPACITY {
            self.stack = Machine::empty_stack();
        }
        for buffer in [&mut self.heap, &mut self.scratch.flat, &mut self.gathered.items] {
            buffer.clear();
            buffer.shrink_to(KEPT_CAPACITY);
        }
        self.trail.shrink_to(KEPT_CAPACITY);
        self.choices.shrink_to(KEPT_CAPACITY);
    }
}
