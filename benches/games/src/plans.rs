//! The time of one plan in a loaded world. The planner keeps no answers, so each call searches.

use std::fmt::Write;

use dogoap::prelude::{Action, Compare, Datum, Goal, LocalState, Mutator, make_plan};
use npc::{Term, World};

use crate::measure::{arguments, repeated, workload};
use crate::{Result, Row};

/// An NPC, its goal and its protected list.
type Request<'a> = [&'a str; 3];

/// The seconds for one plan, which must have this cost. `between` runs before each.
fn plan_time(
    world: &mut World,
    request: Request,
    cost: f64,
    mut between: impl FnMut(&mut World),
) -> Result<f64> {
    let [npc, goal, protected] = request.map(|text| world.parse(text));
    let (npc, goal, protected) = (npc?, goal?, protected?);
    let mut plan = || {
        between(world);
        world.plan(&npc, &goal).protect(&protected).find()
    };
    if plan()?.map(|plan| plan.cost) != Some(cost) {
        return Err(format!("the plan for {goal} does not cost {cost}").into());
    }
    Ok(repeated(plan))
}

pub fn beside_dogoap(name: &str, cost: f64) -> Result<Vec<Row>> {
    let script = std::fs::read_to_string(workload(&format!("{name}.npc")))?;
    let words = arguments(&script);
    let option =
        |name| words.iter().position(|word| *word == name).map_or("[]", |at| words[at + 1]);
    let request = ["--npc", "--goal", "--protect"].map(option);
    let ours = plan_time(&mut World::from_source(name, script.as_str())?, request, cost, |_| {})?;

    let (start, actions, goal) = translate(&script, request)?;
    let plan = || make_plan(&start, &actions, &goal);
    if plan().map(|(_, cost)| cost as f64) != Some(cost) {
        return Err(format!("dogoap's plan does not cost {cost}").into());
    }
    Ok(vec![Row::race(&format!("{name}, one plan"), ours, "dogoap", repeated(plan))])
}

/// A script of yes/no facts, with an action on each line, as dogoap has it. It has no protected
/// lists, so an action that would break one is left out.
fn translate(
    script: &str,
    [_, goal, protected]: Request,
) -> Result<(LocalState, Vec<Action>, Goal)> {
    fn literal(text: &str) -> (&str, Datum) {
        let negated = text.strip_prefix("not(").and_then(|rest| rest.strip_suffix(')'));
        (negated.unwrap_or(text), Datum::Bool(negated.is_none()))
    }
    let (mut start, mut actions) = (LocalState::new(), Vec::new());
    for line in script.lines().filter(|line| !line.starts_with('%')) {
        let mut words = line.split([' ', ',', '.']).filter(|word| !word.is_empty());
        if !line.starts_with("action ") {
            start = words.fold(start, |start, fact| start.with_datum(fact, Datum::Bool(true)));
            continue;
        }
        let mut action = Action::new(words.nth(1).unwrap_or_default());
        let (mut section, mut is_allowed) = ("", true);
        for word in words {
            let (fact, value) = literal(word);
            match (word, section) {
                ("needs" | "causes" | "costs", _) => section = word,
                (_, "costs") => action = action.set_cost(word.parse()?),
                (_, "needs") => action = action.with_precondition(fact, Compare::Equals(value)),
                _ => {
                    is_allowed &=
                        fact == word || !protected.split(['[', ',', ']']).any(|own| own == fact);
                    action = action.add_mutator(Mutator::Set(fact.to_owned(), value));
                }
            }
            if word != section && section != "costs" {
                start.data.entry(fact.to_owned()).or_insert(Datum::Bool(false));
            }
        }
        actions.extend(is_allowed.then_some(action));
    }
    let (fact, value) = literal(goal);
    Ok((start, actions, Goal::new().with_req(fact, Compare::Equals(value))))
}

const ERRAND: &str = "
    at(me, hall).  at(key, attic).  portable(key).  locked(chest).  at(chest, cellar).
    exit(hall, attic).  exit(attic, hall).  exit(hall, cellar).  exit(cellar, hall).
    action walk(Who, To) needs at(Who, From), exit(From, To) causes not(at(Who, From)), at(Who, To).
    action take(Who, Thing)
        needs portable(Thing), at(Thing, Room), at(Who, Room)
        causes not(at(Thing, Room)), holding(Who, Thing).
    action unlock(Who, Box)
        needs holding(Who, key), at(Who, Room), at(Box, Room), locked(Box) causes not(locked(Box)).
";

/// Half of the unrelated facts belong to predicates that the plan reads, and those predicates
/// change between one plan and the next.
pub fn among_unrelated() -> Result<Vec<Row>> {
    let mut cluttered = ERRAND.to_owned();
    cluttered += ":- forall(between(1, 250000, N), (assertz(at(rock(N), field(N))), assertz(portable(rock(N))),
                                                    assertz(weight(rock(N), N)), assertz(owner(N, you)))).\n";
    for n in 0..1_000 {
        writeln!(
            cluttered,
            "action fuss{n}(Who) needs at(Who, hall), weight(_, {n}) causes fussed{n}(Who)."
        )?;
    }
    let cat = ["roof", "wall"].map(|place| Term::compound("at", ["cat".into(), place.into()]));
    let time = |script: &str| {
        let mut cat = cat.clone();
        plan_time(
            &mut World::from_source("errand", script)?,
            ["me", "not(locked(chest))", "[]"],
            5.0,
            |world| {
                cat.reverse();
                world.replace(&cat[0], &cat[1]).expect("the facts are ground");
            },
        )
    };
    let work = "one plan among 1,000,000 facts and 1,000 actions";
    Ok(vec![Row::overhead(work, time(&cluttered)?, "without them", time(ERRAND)?)])
}
