//! The effects of an action, as they are written.

use super::condition::Condition;
use crate::solver::PredId;
use crate::term::{Node, Term};

/// One member of `causes`. What the condition of an `If` or an `Each` binds is seen by its own
/// effects only. `if(C, Then, Else)` is two `If`s, the second on `not(C)`.
#[derive(Clone)]
pub(crate) enum Effect {
    Add(FactPattern),
    Remove(FactPattern),
    If(Condition, Vec<Effect>),
    Each(Condition, Vec<Effect>),
    /// The NPC and the event.
    Notify(Node, Node),
}

/// A fact with variables. Its predicate is always known: a bare variable is no effect.
#[derive(Clone)]
pub(crate) struct FactPattern {
    pub node: Node,
    pub predicate: PredId,
}

/// An event that an action sends, and whom to. The name may hold variables.
pub(crate) struct Message {
    pub npc: Term,
    pub event: Term,
}

impl Effect {
    /// Calls `visit` with every pattern among `effects`, nested ones too, and whether it is added.
    pub fn each_pattern<'a>(effects: &'a [Effect], visit: &mut impl FnMut(&'a FactPattern, bool)) {
        for effect in effects {
            match effect {
                Effect::Add(pattern) => visit(pattern, true),
                Effect::Remove(pattern) => visit(pattern, false),
                Effect::If(_, inner) | Effect::Each(_, inner) => Effect::each_pattern(inner, visit),
                Effect::Notify(..) => {}
            }
        }
    }

    /// Whether any of `effects` adds or removes a fact.
    pub(super) fn change_facts(effects: &[Effect]) -> bool {
        let mut change_facts = false;
        Effect::each_pattern(effects, &mut |_, _| change_facts = true);
        change_facts
    }
}
