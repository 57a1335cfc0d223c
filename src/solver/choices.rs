//! Choice points, frames and backtracking.

use super::{Cell, Machine};
use crate::facts::{Tag, copy_few};
use crate::footprint::footprints;

/// Bits of a lens, which is how the running goal sees the world.
pub(super) type Lens = u8;
/// Facts that are hidden from the NPC are left out.
pub(super) const HIDING: Lens = 1;
/// The imagined world, if there is one, stands in for the real.
pub(super) const IMAGINING: Lens = 2;
/// The goal may only read, whatever its caller may do.
pub(super) const READ_ONLY: Lens = 4;

/// A frame is its caller's frame, its continuation, its own end, and then its variables.
const FRAME_HEADER: usize = 3;

/// The registers that say where the running goal is.
#[derive(Clone, Copy, Default)]
pub(super) struct Position {
    /// The stack address of the current frame.
    pub frame: u32,
    /// The code to go on with when the current call succeeds.
    pub continuation: u32,
    /// How many choice points there were at the current call, which is what a cut leaves.
    pub level: u32,
    pub lens: Lens,
}

#[derive(Clone, Copy)]
pub(super) struct Choice {
    /// The code to go on with on backtracking.
    pub alternative: u32,
    pub at: Position,
    pub heap: u32,
    pub trail: u32,
    /// The top of the stack, just under which this choice point's registers are saved.
    pub stack: u32,
    pub saved: u32,
    /// Tells a choice point that holds a place in a table from later ones in the same slot.
    pub serial: u32,
}

footprints!(Choice = 40);

impl Machine {
    /// The stack of a machine that is running nothing: one empty frame.
    pub(super) fn empty_stack() -> Vec<Cell> {
        vec![Cell::count(0), Cell::count(0), Cell::count(FRAME_HEADER)]
    }

    #[inline(always)]
    pub(super) fn stack_top(&self) -> usize {
        self.stack[self.at.frame as usize + 2].address().max(self.stack_floor)
    }

    #[inline(always)]
    fn make_room(&mut self, end: usize) {
        if end > self.stack.len() {
            self.grow_stack(end);
        }
    }

    #[cold]
    fn grow_stack(&mut self, end: usize) {
        self.stack.resize(end + (end / 8).clamp(256, 1 << 16), Cell::NIL);
    }

    #[inline(always)]
    pub(super) fn push_frame(&mut self, variables: usize) {
        let frame = self.stack_top();
        let end = frame + FRAME_HEADER + variables;
        self.make_room(end);
        let header = [self.at.frame as usize, self.at.continuation as usize, end].map(Cell::count);
        self.stack[frame..frame + FRAME_HEADER].copy_from_slice(&header);
        self.at.frame = frame as u32;
    }

    #[inline(always)]
    pub(super) fn pop_frame(&mut self) {
        let frame = self.at.frame as usize;
        self.at.continuation = self.stack[frame + 1].address() as u32;
        self.at.frame = self.stack[frame].address() as u32;
    }

    /// A variable of the current frame.
    #[inline(always)]
    pub(super) fn slot(&mut self, slot: u16) -> &mut Cell {
        &mut self.stack[self.at.frame as usize + FRAME_HEADER + slot as usize]
    }

    /// Pushes a choice point that restores the first `saved` registers.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn push_choice(&mut self, alternative: u32, saved: usize) {
        let top = self.stack_top();
        self.make_room(top + saved);
        copy_few(&mut self.stack[top..top + saved], &self.x);
        (self.heap_floor, self.stack_floor) = (self.heap.len(), top + saved);
        self.choices.push(Choice {
            alternative,
            at: self.at,
            heap: self.heap_floor as u32,
            trail: self.trail.len() as u32,
            stack: self.stack_floor as u32,
            saved: saved as u32,
            serial: 0,
        });
    }

    /// Leaves at most `level` choice points.
    #[inline(always)]
    pub(super) fn cut_to(&mut self, level: usize) {
        if level < self.choices.len() {
            self.choices.truncate(level);
            let floors = |choice: &Choice| (choice.heap as usize, choice.stack as usize);
            (self.heap_floor, self.stack_floor) = self.choices.last().map_or((0, 0), floors);
        }
    }

    #[inline(always)]
    pub(super) fn pop_choice(&mut self) {
        self.cut_to(self.choices.len().saturating_sub(1));
    }

    /// Returns to the state of the newest choice point, which stays, and gives its alternative.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn backtrack(&mut self) -> usize {
        let Some(choice) = self.choices.last() else { return super::code::EXHAUSTED as usize };
        if self.trail.len() > choice.trail as usize {
            for address in &self.trail[choice.trail as usize..] {
                self.heap[*address as usize] = Cell::pointer(Tag::Ref, *address as usize);
            }
            self.trail.truncate(choice.trail as usize);
        }
        self.heap.truncate(choice.heap as usize);
        self.at = choice.at;
        let saved = &self.stack[(choice.stack - choice.saved) as usize..choice.stack as usize];
        copy_few(&mut self.x[..saved.len()], saved);
        choice.alternative as usize
    }
}
