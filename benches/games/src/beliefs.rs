//! What beliefs cost, beside the same script with no `remember`.

use npc::World;

use crate::measure::{once, workload};
use crate::workload::{Entrant, Workload, fastest, run};
use crate::{Options, Result, Row};

const REMEMBER: &str = "remember at(Thing, Room) for Who when at(Who, Room) about Thing.";
const TICKS: u32 = 300;

pub fn run_all(options: &Options) -> Result<Vec<Row>> {
    let walkers = std::fs::read_to_string(workload("walkers.npc"))?;
    let entrant = |people: &str, remember: &str| -> Entrant {
        let script = walkers.replace("people(1000)", &format!("people({people})")) + remember;
        Box::new(move || {
            let (time, output) = once(|| run(&mut World::from_source("walkers", &*script)?, TICKS));
            output.map(|_| time)
        })
    };
    let village = Workload::read("village")?;
    let believing = village.edited(&[], REMEMBER)?;
    let entrants = [
        entrant("1000", ""),
        entrant("1000", REMEMBER),
        entrant("10000", REMEMBER),
        village.in_library(),
        believing.in_library(),
    ];
    let times = fastest(&entrants, options.runs)?;
    Ok(vec![
        Row::overhead("1,000 believers in 200 rooms", times[1], "no remember", times[0]),
        Row::overhead("10,000 believers in 2,000 rooms", times[2], "1,000", times[1]),
        Row::overhead("village with a remember", times[4], "without", times[3]),
    ])
}
