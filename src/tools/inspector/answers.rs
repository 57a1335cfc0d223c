//! The answers that come from the world as it is now, and not from the recording.

use serde_json::{Value, json};

use crate::agent::{Game, Queue, Rating};
use crate::diagnostic::{Diagnostic, Diagnostics, Label, nearest};
use crate::planner::Explanation;
use crate::term::Term;
use crate::tools::text::clip;
use crate::tools::trace::{brief, briefs};
use crate::world::World;

/// A query stops after this much work, as the game waits for it, and after this many answers.
const QUERY_WORK: u64 = 1_000_000;
const MOST_ANSWERS: usize = 100;
const LONGEST_ANSWER: usize = 2_000;
/// The latest beliefs are listed, up to this many.
const MOST_BELIEFS: usize = 500;

pub fn character(world: &mut World, game: &mut dyn Game, npc: &Term) -> Result<Value, Diagnostics> {
    let is_player = world.player().as_ref() == Some(npc);
    let why =
        world.why(npc).map(Some).or_else(|error| if is_player { Ok(None) } else { Err(error) })?;
    let (ratings, beliefs) = (world.ratings(game, npc), world.beliefs_and_truth(npc)?);
    let goal = |Rating { name, priority, appeal, span }: Rating| {
        let place = world.label(span).as_ref().map(place);
        json!({ "name": brief(world, &name), "priority": priority, "appeal": appeal, "place": place })
    };
    let belief = |(fact, source, truth): &(Term, String, Option<String>)| json!({ "fact": brief(world, fact), "source": source, "truth": truth });
    Ok(json!({
        "why": why.as_ref().map(tree),
        "goals": ratings.into_iter().map(goal).collect::<Value>(),
        "queues": world.queues_as_written(npc).iter().map(|own| queue(world, own)).collect::<Value>(),
        "beliefs": beliefs.as_ref().map(|all| all.iter().rev().take(MOST_BELIEFS).map(belief).collect::<Value>()),
        "beliefCount": beliefs.map_or(0, |all| all.len()),
    }))
}

fn queue(world: &World, own: &Queue) -> Value {
    json!({
        "goal": brief(world, &own.goal),
        "track": own.track.as_ref().map(|track| brief(world, track)),
        "hasTurn": own.has_turn,
        "action": own.action.as_ref().map(|action| brief(world, action)),
        "plan": briefs(world, "", &own.plan),
        "steps": briefs(world, "", &own.steps),
        "branches": own.branches.iter().map(|branch| queue(world, branch)).collect::<Value>(),
    })
}

pub fn tree(part: &Explanation) -> Value {
    let children: Value = part.children.iter().map(tree).collect();
    json!({ "text": part.text, "place": part.place.as_ref().map(place), "children": children })
}

fn place(label: &Label) -> Value {
    json!({ "file": label.file(), "line": label.line(), "source": clip(label.line_text().trim(), 200) })
}

pub fn query(
    world: &mut World,
    game: &mut dyn Game,
    (text, viewer): (&str, Option<&Term>),
    may_change: bool,
) -> Result<Value, Diagnostics> {
    let usual = world.limits().turn_work;
    world.limits_mut().turn_work = usual.min(QUERY_WORK);
    let found = world.query_text(text).and_then(|query| {
        let query = if may_change { query.game(game) } else { query.game(game).read_only() };
        let mut query = viewer.into_iter().fold(query, |query, npc| query.seen_by(npc));
        let written =
            |answer: crate::world::Answer| clip(&answer.to_string(), LONGEST_ANSWER).into_owned();
        let answers: Result<Vec<_>, _> =
            query.by_ref().take(MOST_ANSWERS).map(|own| own.map(written)).collect();
        let output = query.take_output();
        Ok(json!({ "answers": answers?, "hasMore": query.may_have_more(), "output": output }))
    });
    world.limits_mut().turn_work = usual;
    found
}

/// A hold before something that the scripts lack would never stop anyone.
pub fn check_goal_or_action(world: &World, pattern: &Term) -> Result<(), Diagnostic> {
    let mut symbols = world.outline().definitions;
    symbols.retain(|own| matches!(own.kind, "action" | "goal" | "reaction"));
    let is_named = |name: &str, arity| pattern.is(name, arity) || pattern.is(name, 0);
    if matches!(pattern, Term::Var(_)) || symbols.iter().any(|own| is_named(&own.name, own.arity)) {
        return Ok(());
    }
    let name = pattern.name().unwrap_or_default();
    let near = nearest(name, symbols.iter().map(|own| own.name.as_str())).unwrap_or(name);
    let help = match symbols.iter().find(|own| own.name == near) {
        Some(own) => format!("did you mean {}?", own.head),
        None => "give the name of one, or _ for them all".to_owned(),
    };
    let message = format!("{} is no goal, reaction or action", brief(world, pattern));
    Err(Diagnostic::error("unknown-name", message).help(help))
}
