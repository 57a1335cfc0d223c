//! What a small change to a script costs, beside the script without it.

use npc::{EventKind, World};

use crate::measure::repeated;
use crate::workload::{Entrant, Workload, fastest, patrol, run};
use crate::{Options, Result, Row};

/// What it is called, the text that it replaces, and the text that it adds.
type Change = (&'static str, &'static [(&'static str, &'static str)], &'static str);

const NEEDS: &str = "at(Who, From), next(From, To)";

const HIDE: Change = (
    "an unrelated hide",
    &[],
    "secret(plans).  :- dynamic leaked/1.  hide secret(What) when not(leaked(What)).",
);

const ALL_PORTABLE: Change = (
    "all its things portable",
    &[("between(1, 10, N), assertz(portable", "between(1, 100, N), assertz(portable")],
    "",
);

const PATROL: [Change; 6] = [
    ("a comparison", &[(NEEDS, "at(Who, From), next(From, To), Who > 0")], ""),
    (
        "a rule",
        &[(NEEDS, "way_on(Who, From, To)")],
        "way_on(Who, From, To) :- at(Who, From), next(From, To).",
    ),
    (
        "a script call",
        &[("if(not(alarm(N)), [do(move(N))])", "leg(N)")],
        "script leg(N) steps if(not(alarm(N)), [do(move(N))]).",
    ),
    ("takes 2", &[("at(Who, To).", "at(Who, To) takes 2.")], ""),
    (
        "names like g(N)",
        &[
            ("at(N, hall)", "at(g(N), hall)"),
            ("npc N ", "npc g(N) "),
            ("alarm(N)", "alarm(g(N))"),
            ("move(N)", "move(g(N))"),
        ],
        "",
    ),
    HIDE,
];

pub fn small_changes(options: &Options) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (name, changes) in
        [("patrol", &PATROL[..]), ("village", &[HIDE]), ("town", &[ALL_PORTABLE])]
    {
        let mut workloads = vec![Workload::read(name)?];
        for (_, replacements, addition) in changes {
            workloads.push(workloads[0].edited(replacements, addition)?);
        }
        let entrants: Vec<_> = workloads.iter().map(Workload::in_library).collect();
        let times = fastest(&entrants, options.runs)?;
        for ((change, ..), time) in changes.iter().zip(&times[1..]) {
            rows.push(Row::overhead(&format!("{name} with {change}"), *time, "without", times[0]));
        }
    }
    Ok(rows)
}

const GUARDS: u32 = 1_000;

/// What there are many of, one of them with `#` for its number, and what makes each guard look
/// among them on every turn.
const CROWDS: [(&str, &str, &str); 3] = [
    ("hide rules for others", "hide at(_, _) from stranger(#) when alarm(#).", ""),
    (
        "goals for others",
        "goal flee# for stranger(#) when alarm(#) steps sleep(1).",
        "goal stir for N when at(N, Room), Room == nowhere steps sleep(1).",
    ),
    (
        "reactions to other events",
        "reaction heed# on signal# steps sleep(1).",
        "npc crier steps while(true, notify(_, news)).",
    ),
];

pub fn ten_times_as_many(options: &Options) -> Result<Vec<Row>> {
    let row = |(name, declaration, prompt): (&str, &str, &str)| {
        let entrant = |count: u32| -> Entrant {
            let lines = (0..count).map(|n| declaration.replace('#', &n.to_string()) + "\n");
            let crowd: String = lines.collect();
            Box::new(move || turn_time(&format!("{}\n{crowd}{prompt}", patrol(GUARDS)?)))
        };
        let times = fastest(&[entrant(1_000), entrant(100)], options.runs)?;
        let work = format!("a turn of patrol among 1,000 {name}");
        Ok(Row::overhead(&work, times[0], "among 100", times[1]))
    };
    CROWDS.into_iter().map(row).collect()
}

fn turn_time(script: &str) -> Result<f64> {
    let mut world = World::from_source("patrol", script)?;
    run(&mut world, 5)?;
    let time = repeated(|| world.tick(&mut (), None));
    let events = world.tick(&mut (), None);
    let moves = events.iter().filter(|event| matches!(event.kind, EventKind::ActionDone { .. }));
    if moves.count() != GUARDS as usize {
        return Err("not every guard moves on every tick".into());
    }
    Ok(time / f64::from(GUARDS))
}
