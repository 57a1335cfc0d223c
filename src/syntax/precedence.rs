//! Turns a flat run of operands and operators into a term, by their priorities.

use super::scanner::NamedOperator;
use super::tree::{Extent, Forest, Tree};
use crate::term::operators::{Fixity, Operator, OperatorKind};
use crate::term::{Atom, Term};

/// A member of a run. The grammar sees to it that operands and infix operators take turns.
pub(crate) enum Piece {
    Operand(Tree),
    Operator(NamedOperator, Extent),
    Comma(Extent),
    Bar(Extent),
}

/// A run that the grammar accepts and that is still no term.
#[derive(Debug)]
pub(crate) enum Misfit {
    /// The term that `inner` makes binds too loosely to be an operand of `outer`.
    Clash { outer: Extent, inner: Extent },
    /// This comma or bar comes after the tail of a list.
    AfterTail(Extent),
}

/// The stacks of the pass, which are kept from sentence to sentence to save allocations.
pub(crate) struct Builder {
    pub forest: Forest,
    /// The runs that are open, the innermost last.
    pieces: Vec<Piece>,
    operands: Vec<Operand>,
    /// Operators that wait for their right operand to end.
    waiting: Vec<(NamedOperator, Extent)>,
    comma: NamedOperator,
    bar: NamedOperator,
}

struct Operand {
    tree: Tree,
    priority: u16,
    /// Its outermost operator, if its priority is above 0.
    operator: Extent,
}

/// The brackets around a run, which decide what separates its terms.
#[derive(Clone, Copy, PartialEq)]
enum Around {
    Term,
    Arguments,
    List,
}

impl Builder {
    pub fn new() -> Builder {
        let infix = |name: &str, priority| NamedOperator {
            name: name.into(),
            operator: Operator { priority, kind: OperatorKind::Xfy },
        };
        Builder {
            forest: Forest::default(),
            pieces: Vec::new(),
            operands: Vec::new(),
            waiting: Vec::new(),
            comma: infix(",", 1000),
            bar: infix("|", 1105),
        }
    }

    pub fn clear(&mut self) {
        self.forest.clear();
        self.pieces.clear();
        self.operands.clear();
        self.waiting.clear();
    }

    /// Adds to the innermost run, and gives the index of the piece.
    pub fn push(&mut self, piece: Piece) -> usize {
        self.pieces.push(piece);
        self.pieces.len() - 1
    }

    /// The term of the run that starts at `run`.
    pub fn term(&mut self, run: usize) -> Result<Tree, Misfit> {
        self.resolve(run, Around::Term)?;
        Ok(self.pop().tree)
    }

    pub fn compound(&mut self, name: Atom, run: usize, extent: Extent) -> Result<Tree, Misfit> {
        self.resolve(run, Around::Arguments)?;
        Ok(self.forest.compound(name, self.operands.drain(..).map(|arg| arg.tree), extent))
    }

    pub fn list(&mut self, run: usize, extent: Extent) -> Result<Tree, Misfit> {
        let closing = Extent { start: extent.end - 1, end: extent.end };
        let mut list = match self.resolve(run, Around::List)? {
            true => self.pop().tree,
            false => self.forest.leaf(Term::Atom(Atom::nil()), closing),
        };
        while let Some(Operand { tree: item, .. }) = self.operands.pop() {
            let link = if self.operands.is_empty() { extent } else { item.extent.to(closing) };
            list = self.forest.compound(Atom::cons(), [item, list], link);
        }
        Ok(list)
    }

    /// Leaves one operand for each term of the run, and says whether the last is a list's tail.
    fn resolve(&mut self, run: usize, around: Around) -> Result<bool, Misfit> {
        let (mut pieces, mut has_tail) = (std::mem::take(&mut self.pieces), false);
        for piece in pieces.drain(run..) {
            match piece {
                Piece::Operand(tree) => {
                    self.operands.push(Operand { tree, priority: 0, operator: Extent::default() });
                }
                Piece::Operator(named, extent) => self.shift(named, extent)?,
                Piece::Comma(extent) | Piece::Bar(extent) if has_tail => {
                    return Err(Misfit::AfterTail(extent));
                }
                Piece::Comma(_) if around != Around::Term => self.reduce(u16::MAX)?,
                Piece::Comma(extent) => self.shift(self.comma.clone(), extent)?,
                Piece::Bar(_) if around == Around::List => {
                    has_tail = true;
                    self.reduce(u16::MAX)?;
                }
                Piece::Bar(extent) => self.shift(self.bar.clone(), extent)?,
            }
        }
        self.pieces = pieces;
        self.reduce(u16::MAX)?;
        Ok(has_tail)
    }

    fn shift(&mut self, named: NamedOperator, extent: Extent) -> Result<(), Misfit> {
        let fixity = named.operator.kind.fixity();
        if fixity != Fixity::Prefix {
            self.reduce(named.operator.left())?;
        }
        if fixity == Fixity::Postfix {
            return self.apply(named, extent);
        }
        self.waiting.push((named, extent));
        Ok(())
    }

    /// Applies the waiting operators of at most this priority.
    fn reduce(&mut self, priority: u16) -> Result<(), Misfit> {
        while let Some((named, extent)) =
            self.waiting.pop_if(|(named, _)| named.operator.priority <= priority)
        {
            self.apply(named, extent)?;
        }
        Ok(())
    }

    fn apply(&mut self, named: NamedOperator, at: Extent) -> Result<(), Misfit> {
        let NamedOperator { name, operator } = named;
        let fixity = operator.kind.fixity();
        let right = (fixity != Fixity::Postfix).then(|| self.operand(operator.right(), at));
        let left = (fixity != Fixity::Prefix).then(|| self.operand(operator.left(), at));
        let (left, right) = (left.transpose()?, right.transpose()?);
        let extent_of = |side: &Option<Tree>| side.as_ref().map_or(at, |tree| tree.extent);
        let extent = extent_of(&left).to(extent_of(&right));
        let tree = self.forest.compound(name, left.into_iter().chain(right), extent);
        self.operands.push(Operand { tree, priority: operator.priority, operator: at });
        Ok(())
    }

    /// Takes an operand of at most this priority for the operator at `outer`.
    fn operand(&mut self, priority: u16, outer: Extent) -> Result<Tree, Misfit> {
        match self.pop() {
            operand if operand.priority <= priority => Ok(operand.tree),
            operand => Err(Misfit::Clash { outer, inner: operand.operator }),
        }
    }

    fn pop(&mut self) -> Operand {
        self.operands.pop().expect("the grammar gives every operator its operands")
    }
}
