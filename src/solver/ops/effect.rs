//! The effects of an action, as they are written.

use super::condition::Condition;
use crate::solver::{How, PredId};
use crate::term::{Node, Term};

/// One member of `causes`. What the condition of an `If` or an `Each` binds is seen by its own
/// effects only. `if(C, Then, Else)` is two `If`s, the second on `not(C)`.
#[derive(Clone)]
pub(crate) enum Effect {
    Add(FactPattern),
    Remove(FactPattern),
    /// A change to a quantity. The pattern is its name, with the amount for a last argument.
    Update(How, FactPattern),
    If(Condition, Vec<Effect>),
    Each(Condition, Vec<Effect>),
    /// The NPC and the event.
    Notify(Node, Node),
    /// A goal of `tell/3` or `forget/2`.
    Inform(Node),
}

/// A fact with variables. Its predicate is always known: a bare variable is no effect.
#[derive(Clone)]
pub(crate) struct FactPattern {
    pub node: Node,
    pub predicate: PredId,
}

/// What an action sends to other characters.
pub(crate) enum Message {
    /// The name may hold variables.
    Event { npc: Term, event: Term },
    /// That of an [`Effect::Inform`].
    Inform(Term),
}

impl Effect {
    /// Calls `visit` with every pattern among `effects`, nested ones too, and whether it is added.
    /// That of an update counts as added.
    pub fn each_pattern<'a>(effects: &'a [Effect], visit: &mut impl FnMut(&'a FactPattern, bool)) {
        Effect::each_change(effects, &mut |effect, pattern| {
            visit(pattern, !matches!(effect, Effect::Remove(_)))
        });
    }

    /// Calls `visit` with every effect that changes a fact, nested ones too, and with its pattern.
    pub fn each_change<'a>(
        effects: &'a [Effect],
        visit: &mut impl FnMut(&'a Effect, &'a FactPattern),
    ) {
        for effect in effects {
            match effect {
                Effect::Add(pattern) | Effect::Update(_, pattern) | Effect::Remove(pattern) => {
                    visit(effect, pattern)
                }
                Effect::If(_, inner) | Effect::Each(_, inner) => Effect::each_change(inner, visit),
                Effect::Notify(..) | Effect::Inform(_) => {}
            }
        }
    }

    /// Whether any of `effects` adds or removes a fact.
    pub fn change_facts(effects: &[Effect]) -> bool {
        let mut change_facts = false;
        Effect::each_pattern(effects, &mut |_, _| change_facts = true);
        change_facts
    }
}
