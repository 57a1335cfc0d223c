//! Terms lifted off the heap as runs of cells, and put back.
//!
//! In such a run the addresses count from an origin, so putting it back is one shifted copy.
//! The layout is breadth first, and the same for equal terms.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::heap::deref;
use super::{Cell, Fault, Machine};
use crate::facts::Tag;

/// How an attempt to flatten a term ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flat {
    Ground,
    /// It has a variable.
    Open,
    TooLarge,
}

/// Replaces the heap terms in `out[start..]` by copies whose parts follow them, unless `out`
/// would grow past `most`. With `ground_only` it stops at the first variable. With `shared`,
/// a part that is met twice is copied once.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn expand(
    heap: &mut [Cell],
    out: &mut Vec<Cell>,
    (origin, start, most): (usize, usize, usize),
    ground_only: bool,
    mut shared: Option<&mut FxHashMap<Cell, Cell>>,
) -> Flat {
    // A variable that has been met is bound for now to a functor cell that holds its new address.
    let mut variables: SmallVec<[usize; 16]> = SmallVec::new();
    let (mut next, mut result) = (start, Flat::Ground);
    while next < out.len() {
        if out[next].is_pointer() {
            let cell = deref(heap, out[next]);
            let (tag, address) = (cell.tag(), cell.address());
            out[next] = match tag {
                Tag::Ref if ground_only => return Flat::Open,
                Tag::Ref => {
                    result = Flat::Open;
                    variables.push(address);
                    heap[address] = Cell::pointer(Tag::Functor, next - origin);
                    Cell::pointer(Tag::Ref, next - origin)
                }
                Tag::Functor => Cell::pointer(Tag::Ref, address),
                Tag::Atom | Tag::Int | Tag::Str => cell,
                Tag::Struct | Tag::List | Tag::Boxed => {
                    let fresh = Cell::pointer(tag, out.len() - origin);
                    let copy =
                        shared.as_mut().map_or(fresh, |map| *map.entry(cell).or_insert(fresh));
                    if copy == fresh {
                        let mut args = address..address + 2;
                        if tag == Tag::Struct {
                            out.push(heap[address]);
                            args = address + 1..address + 1 + heap[address].arity();
                        }
                        if out.len() + args.len() > most {
                            result = Flat::TooLarge;
                            break;
                        }
                        out.extend(args.map(|arg| Cell::pointer(Tag::Ref, arg)));
                    }
                    copy
                }
            };
        }
        next += 1;
    }
    for address in variables {
        heap[address] = Cell::pointer(Tag::Ref, address);
    }
    result
}

/// Copies a flattened term to the heap.
#[inline]
pub(super) fn unflatten(heap: &mut Vec<Cell>, cells: &[Cell]) -> Cell {
    let origin = heap.len();
    heap.extend(cells.iter().map(|cell| cell.shifted(origin)));
    heap[origin]
}

impl Machine {
    /// Flattens a term into the scratch buffer, if it is ground and has at most `most` cells.
    #[inline]
    pub(super) fn flatten_ground(&mut self, term: Cell, most: usize) -> Flat {
        let flat = &mut self.scratch.flat;
        flat.clear();
        flat.push(term);
        let result = expand(&mut self.heap, flat, (0, 0, most), true, None);
        self.work.fuel -= self.scratch.flat.len() as i64 / 8;
        result
    }

    /// Flattens a term into the scratch buffer as a tree, for the database to keep.
    pub(super) fn flatten_to_store(&mut self, term: Cell) -> Result<Flat, Fault> {
        let mut most = self.heap.len() + 1;
        loop {
            let flat = &mut self.scratch.flat;
            flat.clear();
            flat.push(term);
            let result = expand(&mut self.heap, flat, (0, 0, most), false, None);
            self.charge(self.scratch.flat.len() as u64 / 4)?;
            if result != Flat::TooLarge {
                return Ok(result);
            }
            self.afford_tree(term, 32)?;
            most = usize::MAX;
        }
    }

    /// Appends `roots` to `out`, and then their parts. Cycles and heavy sharing are kept.
    pub(super) fn flatten_onto(&mut self, roots: &[Cell], out: &mut Vec<Cell>, origin: usize) {
        let start = out.len();
        out.extend_from_slice(roots);
        let most = out.len() + self.heap.len();
        if expand(&mut self.heap, out, (origin, start, most), false, None) == Flat::TooLarge {
            self.work.fuel -= (out.len() - start) as i64 / 4;
            out.truncate(start);
            out.extend_from_slice(roots);
            let shared = &mut FxHashMap::default();
            expand(&mut self.heap, out, (origin, start, usize::MAX), false, Some(shared));
        }
    }

    /// A copy of the term with fresh variables.
    pub fn copy(&mut self, term: Cell) -> Result<Cell, Fault> {
        let mut flat = std::mem::take(&mut self.scratch.flat);
        flat.clear();
        self.flatten_onto(&[term], &mut flat, 0);
        let copy = self.reserve(flat.len()).map(|()| unflatten(&mut self.heap, &flat));
        self.scratch.flat = flat;
        copy
    }
}
