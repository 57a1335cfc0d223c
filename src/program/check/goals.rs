//! Goals that no action can bring about, and `seek` and `find_out` with nothing to go by.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Survey, kind, predicate};
use crate::diagnostic::Diagnostic;
use crate::program::uses::Role;
use crate::program::{Effect, Key, compares_numbers, key, shown};
use crate::solver::Kind;
use crate::syntax::Keyword;
use crate::term::{Node, Term, may_match};

/// How many effects on one predicate are compared with a goal, before it is assumed that one fits.
const MOST_COMPARED: usize = 200;

/// The facts that actions add (`true`) and remove, by predicate.
type Causes<'a> = FxHashMap<(Key, bool), Vec<&'a Term>>;

pub(super) fn check(survey: &mut Survey) {
    let program = survey.program;
    let mut causes = Causes::default();
    for action in &program.actions {
        Effect::each_pattern(&action.effects, &mut |fact, adds| {
            key(&fact.node)
                .into_iter()
                .for_each(|key| causes.entry((key, adds)).or_default().push(&fact.node.term));
        });
    }
    // With an action missing, what it would have caused is unknown.
    let wanted = if program.actions.len() == program.text.actions.len() {
        survey.wanted.clone()
    } else {
        Vec::new()
    };
    if !wanted.is_empty() {
        let changing = survey.dependents(survey.caused().chain(opaque(survey)));
        // The library's goals are for the actions of whichever script uses them.
        for goals in wanted.iter().filter(|goals| !program.text.library.holds(goals.span().source))
        {
            check_wanted(survey, goals, &causes, &changing);
        }
    }
    guides(survey, "seek", Keyword::Recipe);
    guides(survey, "find_out", Keyword::Inquiry);
}

/// Predicates whose rules may call anything.
pub(super) fn opaque(survey: &Survey) -> Vec<Key> {
    let text = &survey.program.text;
    let calls_variable = |body: &Term| {
        let is_control = |term: &Term| {
            matches!(
                term.name(),
                Some(
                    "," | ";"
                        | "->"
                        | "*->"
                        | "not"
                        | r"\+"
                        | "once"
                        | "forall"
                        | "findall"
                        | "really"
                )
            )
        };
        body.subterms(is_control).any(|goal| match goal.parts() {
            Some(("findall", [_, inner, _])) => matches!(inner, Term::Var(_)),
            Some((name, args)) if is_control(goal) && name != "findall" => {
                args.iter().any(|arg| matches!(arg, Term::Var(_)))
            }
            Some((name, [first, ..])) => {
                matches!(name, "call" | "maplist" | "include" | "exclude" | "foldl")
                    && matches!(first, Term::Var(_))
            }
            _ => false,
        }) || matches!(body, Term::Var(_))
    };
    let rules = text
        .clauses
        .iter()
        .filter(|clause| clause.rule().is_some_and(|(_, body)| calls_variable(body)));
    rules.filter_map(|clause| key(&clause.head()?)).collect()
}

/// Warns of a part that can never hold, or else when actions can change no part at all.
fn check_wanted(survey: &mut Survey, goals: &Node, causes: &Causes, changing: &FxHashSet<Key>) {
    let (mut fixed, mut can_change) = (Vec::new(), false);
    for goal in goals.sequence() {
        let is_positive = !matches!(goal.term.parts(), Some(("not" | r"\+", [_])));
        let fact = if is_positive { goal.clone() } else { goal.arg(0) };
        let Some(name) = key(&fact) else { return };
        let id = predicate(survey.machine, &name);
        let fits = |effects: &Vec<&Term>| {
            effects.len() > MOST_COMPARED
                || effects.iter().any(|effect| may_match(effect, &fact.term))
        };
        match survey.machine.kind(id) {
            Kind::Facts if survey.machine.is_quantity(id) && changing.contains(&name) => {
                can_change = true
            }
            Kind::Facts if causes.get(&(name.clone(), is_positive)).is_some_and(fits) => {
                can_change = true
            }
            Kind::Facts => {
                let text = &survey.program.text;
                let may_come = survey.machine.is_dynamic(id)
                    || text.stored.contains(&name)
                    || survey.program.host_predicates.contains(&id);
                let is_never = is_positive && !may_come && survey.machine.clause_count(id) == 0;
                fixed.push((is_never, goal, name, is_positive));
            }
            Kind::Rules if !changing.contains(&name) && !survey.machine.is_dynamic(id) => {
                fixed.push((false, goal, name, is_positive))
            }
            Kind::Library { .. } if compares_numbers(&name.0) => {
                let machine = &*survey.machine;
                let read =
                    fact.term.subterms(|_| true).filter_map(|part| machine.quantity_named(part));
                for name in read.map(|id| machine.indicator(id)) {
                    can_change |= changing.contains(&name);
                    fixed.push((false, goal.clone(), name, is_positive));
                }
            }
            _ => can_change = true,
        }
    }
    let culprit =
        fixed.iter().find(|(is_never, ..)| *is_never).or(fixed.first().filter(|_| !can_change));
    if let Some((_, goal, name, is_positive)) = culprit {
        let written = crate::diagnostic::clip(survey.program.written(goal.span()), 100);
        let is_quantity =
            survey.program.text.quantities.contains(&(name.0.clone(), name.1.wrapping_sub(1)));
        let label = match (survey.calls.contains_key(name), is_positive) {
            _ if is_quantity => format!("no action changes the quantity {}", name.0),
            (true, _) => {
                format!("no action changes anything that the rules of {} read", shown(name))
            }
            (_, true) => "no action's causes add such a fact".into(),
            (_, false) => "no action's causes remove such a fact".into(),
        };
        survey.report.add(
            Diagnostic::warning("unreachable-goal", format!("no action can bring about {written}"))
                .label(goal.span(), label)
                .help("add an action that causes it; if it is for others or the game to bring about, write wait(...)"),
        );
    }
}

/// Warns of each `step` whose goal no `guide` declaration has for its head.
fn guides(survey: &mut Survey, step: &str, guide: Keyword) {
    let Survey { program, machine, report, uses, .. } = survey;
    let guides: Vec<_> =
        program.declarations.iter().filter(|declared| declared.kind == guide).collect();
    let Some(heads) =
        guides.iter().map(|declared| key(&declared.head)).collect::<Option<FxHashSet<Key>>>()
    else {
        return;
    };
    // Within a recipe, a `seek` with no recipe of its own is a plain condition.
    let mut spans: Vec<_> = guides.iter().map(|declared| declared.span).collect();
    spans.sort_unstable();
    for found in
        uses.iter().filter(|found| found.role == Role::Step && found.key.0.as_str() == step)
    {
        let (goal, span) = (found.node.arg(0), found.node.span());
        let before = spans[..spans.partition_point(|guide| *guide <= span)].last();
        let is_exempt = before.is_some_and(|guide| guide.contains(span))
            || program.text.library.holds(span.source);
        if let Some(name) = key(&goal).filter(|name| !is_exempt && !heads.contains(name))
            && matches!(kind(machine, &name), Kind::Facts | Kind::Rules)
        {
            let word = guide.name();
            report.add(
                Diagnostic::warning(
                    "unreachable-goal",
                    format!("no {word} is about {}", shown(&name)),
                )
                .label(goal.span(), format!("{step} fails unless this holds already"))
                .help(format!("declare one: {word} {} steps ... .", goal.term.brief())),
            );
        }
    }
}
