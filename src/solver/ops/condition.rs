//! A condition or a goal step, ready to be proved.

use super::code::ProcedureId;
use super::meaning::meaning;
use crate::solver::Query;
use crate::term::Node;

/// A goal, or goals that must hold together, over the variables of a declaration.
#[derive(Clone)]
pub(crate) struct Condition {
    pub written: Node,
    /// The goal that it stands for.
    pub node: Node,
    pub variables: Box<[u32]>,
    pub(super) form: Form,
}

#[derive(Clone)]
pub(super) enum Form {
    True,
    Compiled(ProcedureId, Query),
    /// Compiled code is never freed, so a goal that was made at run time is called as a term.
    Called,
}

impl Condition {
    /// A condition that was made at run time.
    pub fn called(written: &Node) -> Condition {
        Condition::of(written, meaning(written))
    }

    pub(super) fn of(written: &Node, node: Node) -> Condition {
        let form = if node.term.is("true", 0) { Form::True } else { Form::Called };
        Condition { written: written.clone(), variables: node.term.variables().into(), node, form }
    }

    #[inline]
    pub fn is_true(&self) -> bool {
        matches!(self.form, Form::True)
    }
}
