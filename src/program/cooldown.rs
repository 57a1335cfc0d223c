//! The `cooldown` of an action, as one more need and one more effect.
//!
//! Doing the action leaves the fact `'$cooldown'(Actor, Declaration, Until)`. So waking, saving and the
//! planner need nothing more: a search stays on one tick, and can use the action only once.

use super::Declared;
use crate::diagnostic::Span;
use crate::syntax::Variable;
use crate::term::{Node, Term};

pub(crate) const COOLDOWN: &str = "$cooldown";
/// The end of a cooldown of `inf`. No run comes to this tick, and a save holds it as a plain number.
pub(crate) const FOR_EVER: i64 = (1 << 53) - 1;

/// A variable that the author has not written.
pub(super) fn fresh(variables: &mut Vec<Variable>, span: Span) -> Node {
    variables.push(Variable { name: "_".into(), span });
    Node::at(Term::Var(variables.len() as u32 - 1), span)
}

/// The goal and the effect that `length` stands for. `among_named` declarations of its name come earlier.
pub(super) fn expand(
    (declared, among_named): (&Declared, usize),
    length: &Node,
    variables: &mut Vec<Variable>,
) -> [Node; 2] {
    let (span, head) = (length.span(), &declared.head);
    let node = |name: &str, args: &[&Node]| {
        Node::compound(name, span, &args.iter().copied().cloned().collect::<Vec<_>>())
    };
    let declaration = Node::at(declared.handle(among_named), span);
    let fact = |until: &Node| node(COOLDOWN, &[&head.arg(0), &declaration, until]);
    let [until, now, old, new, then] = [(); 5].map(|()| fresh(variables, span));
    let is_early = node(",", &[&node("now", &[&now]), &node("<", &[&now, &until])]);
    let need = node(r"\+", &[&node(",", &[&fact(&until), &is_early])]);
    if length.term.is("inf", 0) {
        return [need, fact(&Node::at(FOR_EVER.into(), span))];
    }
    let end =
        node(",", &[&node("now", &[&then]), &node("is", &[&new, &node("+", &[&then, length])])]);
    [need, node("if", &[&end, &node(",", &[&node("not", &[&fact(&old)]), &fact(&new)])])]
}

/// The fact that `goal` looks for, if it is the need that a cooldown stands for.
pub(crate) fn cooldown_fact(goal: &Term) -> Option<&Term> {
    let (r"\+", [both]) = goal.parts()? else { return None };
    both.args().first().filter(|fact| both.is(",", 2) && fact.is(COOLDOWN, 3))
}
