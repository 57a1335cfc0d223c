//! Reading the `causes` of an action.

use super::cooldown::fresh;
use super::load::is_inform;
use super::{key, shown};
use crate::diagnostic::Diagnostic;
use crate::solver::{
    Condition, DISPLACES, Effect, FactPattern, How, IMAGINING, Kind, Machine, TAKES, change_term,
    without_value,
};
use crate::syntax::Variable;
use crate::term::{Node, Term};

/// How deep `if` and `each` may nest, so that effects can be walked by recursion.
const DEEPEST: usize = 32;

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
            Some(("not" | r"\+", [_])) => effects.push(removal(machine, node.arg(0))?),
            Some((_, [_, _])) if let Some(how) = change(machine, &node) => {
                effects.push(update(machine, how, &node)?)
            }
            Some(("notify", [_, _])) => effects.push(Effect::Notify(node.arg(0), node.arg(1))),
            _ if machine.has_beliefs()
                && key(&node).is_some_and(|name| is_inform(&name))
                && !machine.is_defined(&node.term) =>
            {
                effects.push(Effect::Inform(node))
            }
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
            _ => effects.push(match pattern(machine, node)? {
                fact if machine.is_quantity(fact.predicate) => Effect::Update(How::Set, fact),
                fact => Effect::Add(fact),
            }),
        }
    }
    Ok(effects)
}

/// `effects`, with what a search imagines of each `tell` and `forget`: changes to `believes/2`, under a
/// condition that never holds when the action is really done.
pub(super) fn with_imagined_news(
    machine: &mut Machine,
    effects: Vec<Effect>,
    variables: &mut Vec<Variable>,
) -> Result<Vec<Effect>, Diagnostic> {
    let mut all = Vec::new();
    for effect in effects {
        match effect {
            Effect::If(test, inner) => {
                all.push(Effect::If(test, with_imagined_news(machine, inner, variables)?))
            }
            Effect::Each(test, inner) => {
                all.push(Effect::Each(test, with_imagined_news(machine, inner, variables)?))
            }
            Effect::Inform(goal) if machine.believes().is_some() => {
                all.extend(compile(machine, &imagined_news(&goal, variables), 0)?);
                all.push(Effect::Inform(goal));
            }
            other => all.push(other),
        }
    }
    Ok(all)
}

fn imagined_news(goal: &Node, variables: &mut Vec<Variable>) -> Node {
    let (span, args) = (goal.span(), goal.args().collect::<Vec<Node>>());
    let node = |name: &str, args: &[Node]| Node::compound(name, span, args);
    let ended =
        |who: &Node, fact: &Node| node("not", &[node("believes", &[who.clone(), fact.clone()])]);
    let [_, hearer, fact] = &args[..] else {
        return node("if", &[Node::at(Term::atom(IMAGINING), span), ended(&args[0], &args[1])]);
    };
    let old = fresh(variables, span);
    let displaced = node(
        "each",
        &[node(DISPLACES, &[hearer.clone(), fact.clone(), old.clone()]), ended(hearer, &old)],
    );
    node("if", &[node(TAKES, &args), node(",", &[node("believes", &args[1..]), displaced])])
}

/// How `node` changes a quantity, unless it is a fact of the author's own `:=` or the like.
fn change(machine: &mut Machine, node: &Node) -> Option<How> {
    let how = How::of(&node.term).filter(|how| *how != How::Reset)?;
    let is_quantity = machine.quantity_named(&node.term.args()[0]).is_some();
    (is_quantity || !machine.is_defined(&node.term)).then_some(how)
}

fn update(machine: &mut Machine, how: How, node: &Node) -> Result<Effect, Diagnostic> {
    let name = node.arg(0);
    let (Some(predicate), Some((functor, _))) =
        (machine.quantity_named(&name.term), name.term.functor())
    else {
        return Err(machine.explain(&machine.not_a_quantity(&name.term).at(name.span())));
    };
    let args: Vec<Node> = name.args().chain([node.arg(1)]).collect();
    let node = Node::compound(functor.as_str(), node.span(), &args);
    Ok(Effect::Update(how, FactPattern { node, predicate }))
}

/// Removing the facts of quantities puts each that matches back to its start.
fn removal(machine: &mut Machine, node: Node) -> Result<Effect, Diagnostic> {
    let fact = pattern(machine, node)?;
    if !machine.is_quantity(fact.predicate) {
        return Ok(Effect::Remove(fact));
    }
    let each = Condition::compile(machine, &fact.node).map_err(|fault| machine.explain(&fault))?;
    Ok(Effect::Each(each, vec![Effect::Update(How::Reset, fact)]))
}

/// The changes among `effects` that a bound can forbid, as the list that `'$fits'` takes.
pub(super) fn bounded(machine: &Machine, effects: &[Effect]) -> Option<Term> {
    let own = |effect: &Effect| match effect {
        Effect::Update(how, fact) if machine.may_forbid_change(fact.predicate) => {
            let (name, amount) = without_value(&fact.node.term)?;
            Some(change_term(*how, name, amount.clone()))
        }
        Effect::If(test, inner) | Effect::Each(test, inner) => {
            let word = if matches!(effect, Effect::If(..)) { "if" } else { "each" };
            Some(Term::compound(word, [test.node.term.clone(), bounded(machine, inner)?]))
        }
        _ => None,
    };
    let changes: Vec<Term> = effects.iter().filter_map(own).collect();
    (!changes.is_empty()).then(|| Term::list(changes))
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
        ("is" | "=", 2) => "work the value out in needs and use it here, or set a quantity with :=",
        ("write" | "writeq", 1) | ("nl", 0) => "narrate with says \"...\"",
        _ if is_protected => EFFECTS,
        _ => return Ok(FactPattern { node, predicate }),
    };
    Err(wrong(format!("{} cannot be an effect", shown(&name)), help))
}

const EFFECTS: &str = "an effect is Fact, not(Fact), Quantity += Amount, if(Condition, [Effects]), \
                       each(Condition, [Effects]) or notify(Npc, Event)";
