//! `satisfy` and `change_urge` of `library(drives)` as effects.

use super::library::Library;
use crate::program::Declared;
use crate::program::cooldown::fresh;
use crate::syntax::{Section, Variable};
use crate::term::{CONS, Node, Rewrite, Term, rebuild};

/// Puts in place of each the change of facts that it stands for, which a search can imagine.
pub(super) fn expand_effects(library: &Library, declared: &mut Declared) {
    let Declared { sections, variables, .. } = declared;
    let Some(after) = library.name_of("drives_after", 5) else { return };
    for (.., causes) in sections.iter_mut().filter(|(word, ..)| *word == Section::Causes) {
        // The condition of an `if` or an `each` is not an effect, and is the next node visited.
        let mut is_condition = false;
        *causes = rebuild(causes, |node| match node.term.parts() {
            _ if std::mem::take(&mut is_condition) => Rewrite::Keep(node),
            Some((name @ ("," | CONS | "if" | "each"), [_, _, ..])) => {
                is_condition = matches!(name, "if" | "each");
                Rewrite::Enter(name.into(), node.args().collect())
            }
            Some((name @ "satisfy", args @ [_, _]) | (name @ "change_urge", args @ [_, _, _]))
                if library.name_of(name, args.len()).is_some_and(|own| own.as_str() == name) =>
            {
                Rewrite::Keep(change_of_facts(&node, &after, variables))
            }
            _ => Rewrite::Keep(node),
        });
    }
}

fn change_of_facts(effect: &Node, after: &str, variables: &mut Vec<Variable>) -> Node {
    let (span, who, need) = (effect.span(), effect.arg(0), effect.arg(1));
    let change = effect.args().nth(2).unwrap_or_else(|| Node::at(Term::Int(-100), span));
    let [old, since, new, now] = std::array::from_fn(|_| fresh(variables, span));
    let node = |name: &str, args: &[Node]| Node::compound(name, span, args);
    let set = |level, tick| node("drives_set", &[who.clone(), need.clone(), level, tick]);
    let test = node(after, &[who.clone(), need.clone(), change, new.clone(), now.clone()]);
    node("if", &[test, node(",", &[node("not", &[set(old, since)]), set(new, now)])])
}
