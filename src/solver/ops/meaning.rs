//! Conditions: goals in which a list means "all of these".

use crate::term::{CONS, NIL, Node, Rewrite, Term, rebuild};

/// The goal that a condition stands for. Lists become conjunctions, inside control constructs
/// too, and a variable becomes `'$holds'(Variable)`, which does the same when it runs.
pub(crate) fn meaning(written: &Node) -> Node {
    let is_plain =
        |goal: &Term| !matches!(goal, Term::Var(_)) && !goal.is(CONS, 2) && !goal.is(NIL, 0);
    if written.term.subterms(is_control).all(is_plain) {
        return written.clone();
    }
    rebuild(written, |node| match (node.term.parts(), node.term.functor()) {
        (Some((NIL, [])), _) => Rewrite::Keep(Node::at(Term::atom("true"), node.span())),
        (Some((CONS, [_, rest])), _) if rest.is(NIL, 0) => Rewrite::Again(node.arg(0)),
        (Some((CONS, [_, _])), _) => Rewrite::Enter(",".into(), node.args().collect()),
        (_, Some((name, _))) if is_control(&node.term) => {
            Rewrite::Enter(name.clone(), node.args().collect())
        }
        _ if matches!(node.term, Term::Var(_)) => {
            Rewrite::Keep(Node::compound("$holds", node.span(), &[node]))
        }
        _ => Rewrite::Keep(node),
    })
}

/// Whether every argument of `term` is itself a condition.
fn is_control(term: &Term) -> bool {
    matches!(
        term.parts(),
        Some(("," | ";" | "->" | "*->" | "forall", [_, _]))
            | Some(("not" | r"\+" | "once" | "really", [_]))
    )
}
