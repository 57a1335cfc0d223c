//! The actions for which some search in the scripts may have a use.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Survey;
use super::goals::opaque;
use crate::diagnostic::Span;
use crate::program::uses::Role;
use crate::program::{Declared, Effect};
use crate::syntax::Section;
use crate::term::{Node, Term};

/// The places of those declarations. It goes by names alone, so it may give too many.
pub(super) fn useful_actions(survey: &Survey) -> FxHashSet<Span> {
    let all = || survey.actions().map(|(_, declared)| declared.span).collect();
    let is_search = |name: &str| matches!(name, "try" | "plan" | "seek" | "goalseek");
    let searches = survey
        .uses
        .iter()
        .filter(|found| matches!(found.role, Role::Step | Role::Goal) && is_search(&found.key.0));
    // The first argument of a predicate is its NPC.
    let asked =
        searches.filter_map(|found| found.node.args().nth(usize::from(found.role == Role::Goal)));
    let aims: Vec<Node> = survey.wanted.iter().cloned().chain(asked).collect();
    if aims.iter().flat_map(Node::sequence).any(|goal| is_open(&goal.term)) {
        return all();
    }
    let mut serving: FxHashMap<&str, Vec<&Declared>> = FxHashMap::default();
    for (action, declared) in survey.actions() {
        let mut served = Vec::from_iter(declared.head.term.name());
        Effect::each_pattern(&action.effects, &mut |fact, _| served.extend(fact.node.term.name()));
        let mut effects = declared.section(Section::Causes).into_iter().flat_map(names);
        served.extend(effects.any(|name| matches!(name, "tell" | "forget")).then_some("believes"));
        served.into_iter().for_each(|name| serving.entry(name).or_default().push(declared));
    }
    let mut callees: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
    for ((caller, _), called) in &survey.calls {
        callees.entry(caller).or_default().extend(called.iter().map(|(name, _)| name.as_str()));
    }
    let (mut reached, mut useful) = (FxHashSet::default(), FxHashSet::default());
    let mut pending: Vec<&str> = aims.iter().flat_map(names).collect();
    while let Some(name) = pending.pop() {
        if reached.insert(name) {
            pending.extend(callees.remove(name).unwrap_or_default());
            for declared in serving.remove(name).unwrap_or_default() {
                if useful.insert(declared.span) {
                    pending.extend(declared.sections.iter().flat_map(|(_, _, node)| names(node)));
                }
            }
        }
    }
    let may_call_anything = reached.contains("call")
        || opaque(survey).iter().any(|(name, _)| reached.contains(name.as_str()));
    if may_call_anything { all() } else { useful }
}

fn names(node: &Node) -> impl Iterator<Item = &str> {
    node.term.subterms(|_| true).filter_map(Term::name)
}

/// Whether a variable stands for the goal, or for a part of it.
fn is_open(goal: &Term) -> bool {
    let is_control = |term: &Term| matches!(term.name(), Some("," | ";" | "not" | r"\+" | "once"));
    goal.subterms(is_control).any(|part| matches!(part, Term::Var(_)))
}
