//! The `causes` of an action: compiling them, and working out what they change.

use super::{Condition, key, shown};
use crate::diagnostic::Diagnostic;
use crate::solver::{Access, Cell, Context, Fault, Kind, Machine, PredId, Template, Vars};
use crate::term::{Node, Term};

/// How deep `if` and `each` may nest, so that effects can be walked by recursion.
const DEEPEST: usize = 32;

/// One member of `causes`. What the condition of an `If` or an `Each` binds is seen by its own
/// effects only. `if(C, Then, Else)` is two `If`s, the second on `not(C)`.
#[derive(Clone)]
pub(crate) enum Effect {
    Add(Pattern),
    Remove(Pattern),
    If(Condition, Vec<Effect>),
    Each(Condition, Vec<Effect>),
    /// The NPC and the event.
    Notify(Node, Node),
}

/// A fact with variables. Its predicate is always known: a bare variable is no effect.
#[derive(Clone)]
pub(crate) struct Pattern {
    pub node: Node,
    pub predicate: PredId,
    pub template: Template,
}

/// What one performance of an action changes. The cells last until the caller's mark is released.
#[derive(Default)]
pub(crate) struct Changes {
    pub removals: Vec<Cell>,
    pub additions: Vec<Cell>,
    /// Each NPC, which may be unbound, and its event.
    pub events: Vec<(Cell, Cell)>,
}

impl Effect {
    /// Calls `visit` with every pattern among `effects`, nested ones too, and whether it is added.
    pub fn each_pattern<'a>(effects: &'a [Effect], visit: &mut impl FnMut(&'a Pattern, bool)) {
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

fn pattern(machine: &mut Machine, node: Node) -> Result<Pattern, Diagnostic> {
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
        _ => {
            let template = machine
                .template(&node.term)
                .map_err(|fault| machine.explain(&fault.at(node.span())))?;
            return Ok(Pattern { node, predicate, template });
        }
    };
    Err(wrong(format!("{} cannot be an effect", shown(&name)), help))
}

const EFFECTS: &str = "an effect is Fact, not(Fact), if(Condition, [Effects]), \
                       each(Condition, [Effects]) or notify(Npc, Event)";

/// Appends what `effects` change under `vars`. It binds none of the variables.
pub(super) fn collect(
    effects: &[Effect],
    machine: &mut Machine,
    context: &mut dyn Context,
    vars: &mut Vars,
    changes: &mut Changes,
) -> Result<(), Fault> {
    for effect in effects {
        match effect {
            Effect::Add(fact) => changes.additions.push(machine.build(&fact.template, vars)),
            Effect::Remove(fact) => changes.removals.push(machine.build(&fact.template, vars)),
            Effect::Notify(npc, event) => {
                changes
                    .events
                    .push((machine.put(&npc.term, vars)?, machine.put(&event.term, vars)?));
            }
            Effect::If(test, inner) | Effect::Each(test, inner) => {
                let numbers = test.node.term.variables();
                let wants_all = matches!(effect, Effect::Each(..));
                for solution in solutions(test, &numbers, wants_all, machine, context, vars)? {
                    let (mut local, values) = (vars.clone(), machine.put_fresh(&solution)?);
                    for (index, number) in numbers.iter().enumerate() {
                        local.set(*number, machine.child(values, index));
                    }
                    collect(inner, machine, context, &mut local, changes)?;
                }
            }
        }
    }
    Ok(())
}

/// The values of the variables `numbers` in the first solution of `test`, or in each. They leave
/// the machine as terms, because cells do not outlive the search for the next solution.
fn solutions(
    test: &Condition,
    numbers: &[u32],
    wants_all: bool,
    machine: &mut Machine,
    context: &mut dyn Context,
    vars: &Vars,
) -> Result<Vec<Term>, Fault> {
    // An action that is really done may draw random numbers here, as that happens only once.
    let access = machine.access;
    machine.access = if access == Access::Read { Access::Read } else { Access::Draw };
    let mark = machine.mark();
    let mut search = || {
        let (mut vars, mut found, mut bytes) = (vars.clone(), Vec::new(), 0u64);
        let row = Term::compound("row", numbers.iter().map(|number| Term::Var(*number)));
        let row = machine.put(&row, &mut vars)?;
        let mut more = machine.solve(context, &test.query, &mut vars)?;
        while more {
            let solution = machine.get_fresh(row)?;
            bytes += u64::from(solution.size()) * BYTES_PER_SUBTERM;
            if bytes > machine.limits.memory_bytes {
                return Err(Fault::limit(crate::limits::Limit::MemoryBytes));
            }
            found.push(solution);
            more = wants_all && machine.next(context, &mark)?;
        }
        Ok(found)
    };
    let found = search();
    machine.release(mark);
    machine.access = access;
    found.map_err(|fault| fault.at(test.node.span()))
}

/// About what one subterm of a [`Term`] takes.
const BYTES_PER_SUBTERM: u64 = 48;
