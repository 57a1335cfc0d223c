//! Association lists: AVL trees of `t` and `t(Key, Value, Balance, Left, Right)`.
//!
//! The balance is `<` when the left side is deeper, `>` when the right one is, and `-` otherwise.

use std::cmp::Ordering::{Equal, Less};

use smallvec::SmallVec;

use super::sorting::Repeats;
use super::{Outcome, Table};
use crate::solver::{AtomId, Cell, Fault, Machine, View};

pub(super) const BUILTINS: Table = &[
    ("get_assoc", 3, get),
    ("put_assoc", 4, put),
    ("del_assoc", 4, delete),
    ("list_to_assoc", 2, from_list),
    ("ord_list_to_assoc", 2, from_list),
];

/// No balanced tree that fits in memory is this deep, so a deeper one is cyclic or malformed.
const MAX_DEPTH: usize = 96;

const LEFT: usize = 0;
const RIGHT: usize = 1;

#[derive(Clone, Copy)]
struct Branch {
    key: Cell,
    value: Cell,
    /// The side that is deeper.
    lean: Option<usize>,
    sides: [Cell; 2],
}

/// The branches from the root down, each with the side that was taken.
type Path = SmallVec<[(Branch, usize); 24]>;

/// The atoms that trees are made of.
struct Trees {
    name: AtomId,
    level: Cell,
    leans: [Cell; 2],
}

impl Trees {
    fn new(m: &mut Machine) -> Result<Trees, Fault> {
        let leans = [m.new_atom("<")?, m.new_atom(">")?];
        Ok(Trees { name: m.intern("t")?, level: m.new_atom("-")?, leans })
    }

    fn empty(&self) -> Cell {
        Cell::atom(self.name)
    }

    /// The root of a tree, unless it is empty.
    fn open(&self, m: &mut Machine, tree: Cell) -> Result<Option<Branch>, Fault> {
        let tree = m.deref(tree);
        match m.view(tree) {
            View::Atom(name) if name == self.name => Ok(None),
            View::Compound { name, arity: 5 } if name == self.name => {
                let [key, value, balance, left, right] = [0, 1, 2, 3, 4].map(|i| m.child(tree, i));
                let lean = self.leans.iter().position(|lean| *lean == m.deref(balance));
                Ok(Some(Branch { key, value, lean, sides: [left, right] }))
            }
            _ => Err(m.wrong_type("btree", tree)),
        }
    }

    /// The root of a tree that its parent's balance says is not empty.
    fn open_deep(&self, m: &mut Machine, tree: Cell) -> Result<Branch, Fault> {
        self.open(m, tree)?.ok_or_else(|| m.wrong_type("btree", tree))
    }

    fn close(&self, m: &mut Machine, branch: Branch) -> Cell {
        let Branch { key, value, lean, sides: [left, right] } = branch;
        let balance = lean.map_or(self.level, |side| self.leans[side]);
        m.new_compound(self.name, &[key, value, balance, left, right])
    }

    /// Goes down to `key`, and gives its branch if it is there.
    fn descend(
        &self,
        m: &mut Machine,
        root: Cell,
        key: Cell,
        mut passing: impl FnMut(Branch, usize),
    ) -> Result<Option<Branch>, Fault> {
        let mut tree = root;
        for depth in 0..MAX_DEPTH {
            let found = self.open(m, tree)?;
            let order = found.map_or(Ok(Equal), |branch| m.compare(key, branch.key))?;
            let Some(branch) = found.filter(|_| order != Equal) else {
                return m.charge(depth as u64).map(|()| found);
            };
            let side = if order == Less { LEFT } else { RIGHT };
            passing(branch, side);
            tree = branch.sides[side];
        }
        Err(m.wrong_type("btree", root))
    }

    /// Rebuilds the branches of `path` over `tree`, whose depth has changed by `change`.
    fn rebuild(
        &self,
        m: &mut Machine,
        path: &Path,
        mut tree: Cell,
        mut change: i8,
    ) -> Result<Cell, Fault> {
        for &(mut branch, side) in path.iter().rev() {
            branch.sides[side] = tree;
            if change != 0 {
                let gaining = if change > 0 { side } else { 1 - side };
                branch = match branch.lean {
                    None => Branch { lean: Some(gaining), ..branch },
                    Some(lean) if lean != gaining => Branch { lean: None, ..branch },
                    Some(_) => self.rotate(m, branch, gaining)?,
                };
                // Growth ends at a branch that it levels, and shrinking at one that still leans.
                if (change > 0) == branch.lean.is_none() {
                    change = 0;
                }
            }
            tree = self.close(m, branch);
        }
        Ok(tree)
    }

    /// Balances a branch whose `deep` side is two levels deeper than the other.
    fn rotate(&self, m: &mut Machine, mut top: Branch, deep: usize) -> Result<Branch, Fault> {
        let shallow = 1 - deep;
        let mut child = self.open_deep(m, top.sides[deep])?;
        if child.lean != Some(shallow) {
            let was_level = child.lean.is_none();
            (top.sides[deep], top.lean) = (child.sides[shallow], was_level.then_some(deep));
            (child.sides[shallow], child.lean) = (self.close(m, top), was_level.then_some(shallow));
            return Ok(child);
        }
        let mut middle = self.open_deep(m, child.sides[shallow])?;
        child.sides[shallow] = middle.sides[deep];
        child.lean = (middle.lean == Some(shallow)).then_some(deep);
        top.sides[deep] = middle.sides[shallow];
        top.lean = (middle.lean == Some(deep)).then_some(shallow);
        (middle.sides[deep], middle.sides[shallow]) = (self.close(m, child), self.close(m, top));
        Ok(Branch { lean: None, ..middle })
    }

    /// The tree of sorted `pairs`, and its depth. The recursion halves them at each level.
    fn balanced(&self, m: &mut Machine, pairs: &[(Cell, Cell)]) -> (Cell, u32) {
        let (smaller, rest) = pairs.split_at(pairs.len() / 2);
        let Some((&(key, value), larger)) = rest.split_first() else { return (self.empty(), 0) };
        let ((left, left_depth), (right, right_depth)) =
            (self.balanced(m, smaller), self.balanced(m, larger));
        let lean = (left_depth > right_depth).then_some(LEFT);
        (self.close(m, Branch { key, value, lean, sides: [left, right] }), left_depth + 1)
    }
}

fn get(m: &mut Machine) -> Outcome {
    let [key, tree, value] = m.args();
    let found = Trees::new(m)?.descend(m, tree, key, |_, _| {})?;
    found.map_or(Ok(false), |branch| m.unify(value, branch.value))
}

fn put(m: &mut Machine) -> Outcome {
    let [key, tree, value, result] = m.args();
    let (trees, mut path) = (Trees::new(m)?, Path::new());
    let found = trees.descend(m, tree, key, |branch, side| path.push((branch, side)))?;
    let leaf = Branch { key, value, lean: None, sides: [trees.empty(); 2] };
    let bottom = trees.close(m, Branch { value, ..found.unwrap_or(leaf) });
    let tree = trees.rebuild(m, &path, bottom, found.is_none().into())?;
    m.unify(result, tree)
}

fn delete(m: &mut Machine) -> Outcome {
    let [key, tree, value, result] = m.args();
    let (trees, mut path) = (Trees::new(m)?, Path::new());
    let found = trees.descend(m, tree, key, |branch, side| path.push((branch, side)))?;
    let Some(found) = found else { return Ok(false) };
    let mut bottom = found.sides[RIGHT];
    if let Some(mut heir) = trees.open(m, found.sides[LEFT])? {
        // The largest key on the left takes the place of the one that goes.
        let place = path.len();
        path.push((found, LEFT));
        while let Some(larger) = trees.open(m, heir.sides[RIGHT])? {
            if path.len() > MAX_DEPTH {
                return Err(m.wrong_type("btree", tree));
            }
            path.push((heir, RIGHT));
            heir = larger;
        }
        (path[place].0.key, path[place].0.value, bottom) = (heir.key, heir.value, heir.sides[LEFT]);
    }
    let tree = trees.rebuild(m, &path, bottom, -1)?;
    Ok(m.unify(value, found.value)? && m.unify(result, tree)?)
}

fn from_list(m: &mut Machine) -> Outcome {
    let [list, result] = m.args();
    let items = m.items(list)?;
    let pairs = items.iter().map(|item| m.pair(*item)).collect::<Result<_, _>>()?;
    let pairs = m.sort_entries(pairs, Less, Repeats::Drop)?;
    if pairs.len() < items.len() {
        return Err(m.outside("unique_key_pairs", list));
    }
    m.reserve(6 * pairs.len())?;
    let (tree, _) = Trees::new(m)?.balanced(m, &pairs);
    m.unify(result, tree)
}
