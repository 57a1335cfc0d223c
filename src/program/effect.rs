//! The `causes` of an action: compiling them, and working out what they change.

use super::{key, shown};
use crate::diagnostic::Diagnostic;
use crate::limits::Limit;
use crate::solver::{
    Access, Bindings, Changes, Condition, Context, FactPattern, Fault, Kind, Machine, SUBTERM_BYTES,
};
use crate::term::{Node, Term};

/// How deep `if` and `each` may nest, so that effects can be walked by recursion.
const DEEPEST: usize = 32;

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
}

pub(super) fn compile(
    machine: &mut Machine,
    causes: &Node,
    depth: usize,
) -> Result<Vec<Effect>, Diagnostic> {
    if depth > DEEPEST {
        return Err(Diagnostic::error(
            "bad-effect",
            format!("effects nest more than {DEEPEST} deep"),
        )
        .label(causes.span(), "too deep")
        .help("join the conditions of nested if and each into one"));
    }
    let mut effects = Vec::new();
    for node in causes.sequence() {
        let branch = |machine: &mut Machine, test: &Node, index| {
            let test =
                Condition::compile(machine, test).map_err(|fault| machine.explain(&fault))?;
            Ok::<_, Diagnostic>((test, compile(machine, &node.arg(index), depth + 1)?))
        };
        match node.term.parts() {
            Some(("true", [])) => {}
            Some(("not" | r"\+", [_])) => {
                effects.push(Effect::Remove(pattern(machine, node.arg(0))?))
            }
            Some(("notify", [_, _])) => effects.push(Effect::Notify(node.arg(0), node.arg(1))),
            Some(("each", [_, _])) => {
                let (test, inner) = branch(machine, &node.arg(0), 1)?;
                effects.push(Effect::Each(test, inner));
            }
            Some(("if", [_, _, otherwise @ ..])) if otherwise.len() <= 1 => {
                let test = node.arg(0);
                let (holds, inner) = branch(machine, &test, 1)?;
                effects.push(Effect::If(holds, inner));
                if !otherwise.is_empty() {
                    let (fails, inner) =
                        branch(machine, &Node::compound("not", test.span(), &[test]), 2)?;
                    effects.push(Effect::If(fails, inner));
                }
            }
            _ => effects.push(Effect::Add(pattern(machine, node)?)),
        }
    }
    Ok(effects)
}

fn pattern(machine: &mut Machine, node: Node) -> Result<FactPattern, Diagnostic> {
    let wrong = |message: String, help: &str| {
        Diagnostic::error("bad-effect", message).label(node.span(), "not a fact").help(help)
    };
    let Some(name) = key(&node) else {
        return Err(match node.term {
            Term::Var(_) => wrong(
                "a variable cannot be a whole effect, as the planner must know what an action changes".into(),
                "put it inside a fact, as in has(Who, Thing); a fact's name starts with a small letter",
            ),
            _ => wrong(format!("{} cannot be an effect", node.term.brief()), EFFECTS),
        });
    };
    let predicate = machine.predicate(&name.0, name.1);
    let is_protected = matches!(machine.kind(predicate), Kind::Library { protected: true });
    let help = match (name.0.as_str(), name.1) {
        ("assert" | "asserta" | "assertz", 1) => "write the fact alone: causes opened(Door)",
        ("retract" | "retractall", 1) => "remove a fact with not: causes not(opened(Door))",
        ("," | "[|]", 2) => "give each fact a not of its own: not(a), not(b)",
        (";" | "->" | "*->", 2) => "choose between effects with if(Condition, [Effects])",
        ("is" | "=", 2) => "work the value out in needs, and use it here",
        ("write" | "writeq", 1) | ("nl", 0) => "narrate with says \"...\"",
        _ if is_protected => EFFECTS,
        _ => return Ok(FactPattern::new(machine, node, predicate)),
    };
    Err(wrong(format!("{} cannot be an effect", shown(&name)), help))
}

const EFFECTS: &str = "an effect is Fact, not(Fact), if(Condition, [Effects]), \
                       each(Condition, [Effects]) or notify(Npc, Event)";

/// Where the effects of one action are gathered.
pub(super) struct Gathering<'a> {
    pub changes: &'a mut Changes,
    /// Absent when the action is only imagined.
    pub messages: Option<&'a mut Vec<Message>>,
}

impl Gathering<'_> {
    /// Adds what `effects` change under `bindings`, which it leaves as they were.
    pub fn add(
        &mut self,
        effects: &[Effect],
        m: &mut Machine,
        cx: &mut dyn Context,
        bindings: &mut Bindings,
    ) -> Result<(), Fault> {
        effects.iter().try_for_each(|effect| match effect {
            Effect::Add(fact) => m.gather_addition(fact, bindings, self.changes),
            Effect::Remove(fact) => m.gather_removal(fact, bindings, self.changes),
            Effect::Notify(npc, event) => self.send(npc, event, m, bindings),
            Effect::If(test, inner) => self.add_under(test, false, inner, m, cx, bindings),
            Effect::Each(test, inner) => self.add_under(test, true, inner, m, cx, bindings),
        })
    }

    #[inline(never)]
    fn send(
        &mut self,
        npc: &Node,
        event: &Node,
        m: &mut Machine,
        bindings: &Bindings,
    ) -> Result<(), Fault> {
        let Some(messages) = &mut self.messages else { return Ok(()) };
        if messages.len() as u64 * SUBTERM_BYTES > m.limits.memory_bytes {
            return Err(Fault::limit(Limit::MemoryBytes));
        }
        let (npc, event) = (bindings.resolve(m, &npc.term)?, bindings.resolve(m, &event.term)?);
        messages.push(Message { npc, event });
        Ok(())
    }

    /// Adds `effects` under the first solution of `test`, or under each.
    #[inline(never)]
    fn add_under(
        &mut self,
        test: &Condition,
        wants_all: bool,
        effects: &[Effect],
        m: &mut Machine,
        cx: &mut dyn Context,
        bindings: &mut Bindings,
    ) -> Result<(), Fault> {
        let mut changes_facts = false;
        let access = match self.messages {
            Some(_) => Access::Draw,
            None => {
                Effect::each_pattern(effects, &mut |_, _| changes_facts = true);
                if !changes_facts {
                    return Ok(());
                }
                Access::Read
            }
        };
        // Every solution is found before an inner condition can draw a random number.
        let is_nested =
            effects.iter().any(|effect| matches!(effect, Effect::If(..) | Effect::Each(..)));
        let (mut solutions, mut weight) = (Vec::new(), 0);
        m.each_solution(cx, test, bindings, access, &mut |m, cx, solution| {
            if !is_nested {
                return self.add(effects, m, cx, solution).map(|()| wants_all);
            }
            weight += solution.weight();
            if weight * SUBTERM_BYTES > m.limits.memory_bytes {
                return Err(Fault::limit(Limit::MemoryBytes));
            }
            solutions.push(solution.clone());
            Ok(wants_all)
        })?;
        solutions.iter_mut().try_for_each(|solution| self.add(effects, m, cx, solution))
    }
}
