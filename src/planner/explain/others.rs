//! What others could do for an actor, and what they keep from it. A plan holds only the actor's own actions.

use super::amounts::Want;
use super::trials::{MOST_INSTANCES, Trials};
use super::ways::{Way, ways_to_cause};
use super::{MOST_ALTERNATIVES, first_solution, kind, line};
use crate::diagnostic::Span;
use crate::planner::Explanation;
use crate::planner::analysis::conjuncts;
use crate::planner::bindings;
use crate::planner::prover::Prover;
use crate::solver::{Kind, Looks};
use crate::term::{Node, Term};

/// A line for each action of another's that would bring `goal` about. One that names no actor, and
/// that nobody could do now, counts only if `is_only_hope`.
pub(super) fn helpers(
    trials: &mut Trials,
    prover: &mut Prover,
    (goal, wants): (&Term, &[Want]),
    is_only_hope: bool,
) -> Vec<Explanation> {
    let mut lines: Vec<Explanation> = Vec::new();
    for way in ways_to_cause(prover, None, goal, wants) {
        let helper = if trials.is_asked {
            prover.really(|prover| helper(trials, prover, &way))
        } else {
            let is_others =
                way.action.head.term.args()[0].is_ground() && way.actor() != trials.request.actor;
            is_others.then(|| Way { known: way.known.clone(), ..way })
        };
        let is_open = is_only_hope && !way.actor().is_ground();
        let Some(way) = helper.or(is_open.then_some(way)) else { continue };
        let who = Some(way.actor()).filter(Term::is_ground);
        let who = who.map_or_else(|| "someone else".to_owned(), |who| who.brief());
        let text = format!("{who} could bring it about with {}", way.head().brief());
        if lines.len() < MOST_ALTERNATIVES && lines.iter().all(|own| own.text != text) {
            lines.push(line(prover, text, way.action.head.span()));
        }
    }
    lines
}

/// A line for the fact that has another in the actor's place, as when someone else holds what is wanted.
pub(super) fn rival(prover: &mut Prover, actor: &Term, goal: &Term) -> Option<Explanation> {
    let (name, args) = goal.parts().filter(|(_, args)| args.len() > 1 && goal.is_ground())?;
    let anyone = |arg: &Term| if arg == actor { Term::Var(0) } else { arg.clone() };
    let pattern = Term::compound(name, args.iter().map(anyone));
    let fact = bindings::apply(&pattern, &first_solution(prover, &pattern)?);
    let removal = Term::compound("not", [fact.clone()]);
    (fact != *goal && ways_to_cause(prover, Some(actor), &removal, &[]).is_empty()).then(|| {
        let (fact, actor) = (fact.brief(), actor.brief());
        Explanation::new(format!("{fact} holds instead, and no action of {actor}'s ends that"))
    })
}

/// `way` as another character would do it: one who could do it now, or one that it is meant for.
fn helper<'a>(trials: &mut Trials, prover: &mut Prover, way: &Way<'a>) -> Option<Way<'a>> {
    let (action, actor) = (way.action, &trials.request.actor);
    let is_named = action.head.term.args()[0].is_ground();
    let (instances, is_viable) =
        trials.instances(prover, &conjuncts(&action.tests), way.known.clone());
    if !is_viable && !is_named {
        return None;
    }
    let now = prover.extensions(&action.tests, &way.known, MOST_INSTANCES).unwrap_or_default();
    let ways = now.into_iter().chain(instances.into_iter().take(MOST_INSTANCES));
    ways.map(|known| Way { action, known }).find(|way| {
        let who = way.actor();
        who != *actor && who.is_ground() && (is_named || is_character(prover, &who))
    })
}

/// An action's first argument may fit a chair as well as a person.
fn is_character(prover: &mut Prover, who: &Term) -> bool {
    let is_npc = Term::compound("intends", [who.clone(), Term::Var(0)]);
    [is_npc, Term::compound("player", [who.clone()])].into_iter().any(|goal| {
        kind(prover, &goal) != Some(Kind::Undefined)
            && prover.holds(&Node::at(goal, Span::NOWHERE)).unwrap_or(false)
    })
}
