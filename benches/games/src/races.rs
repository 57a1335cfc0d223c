//! Whole runs of the ordinary workloads, beside Lua and an earlier npc.

use crate::workload::{Workload, medians};
use crate::{Options, Result, Row};

/// A row for each workload and peer, and for several workloads the geometric mean of each peer's.
pub fn beside_peers(names: &[&'static str], options: &Options) -> Result<Vec<Row>> {
    let peers = ["Lua 5.4", "LuaJIT", "the baseline"];
    let (mut rows, mut speeds) = (Vec::new(), peers.map(|_| Vec::new()));
    for name in names {
        let workload = Workload::read(name)?;
        let mut entrants =
            vec![workload.in_library(), workload.in_lua("lua5.4"), workload.in_lua("luajit")];
        entrants.extend(options.baseline.as_ref().map(|npc| workload.in_command(npc)));
        let times = medians(&entrants, options.runs)?;
        let work = format!("{name}, loading and {} ticks", workload.ticks()?);
        for ((peer, theirs), speeds) in peers.iter().zip(&times[1..]).zip(&mut speeds) {
            rows.push(Row::race(&work, times[0], peer, *theirs));
            speeds.push(theirs / times[0]);
        }
    }
    for (peer, speeds) in peers.iter().zip(speeds).filter(|(_, speeds)| speeds.len() > 1) {
        let mean = speeds.iter().product::<f64>().powf(1.0 / speeds.len() as f64);
        rows.push(Row {
            peer: peer.to_string(),
            result: format!("{mean:.2} times as fast"),
            ..Row::alone(format!("geometric mean of the {}", speeds.len()), String::new())
        });
    }
    Ok(rows)
}

/// Worlds in which almost every NPC waits. They have no Lua of their own, so patrol's is the yardstick.
pub fn waiting(name: &'static str, options: &Options) -> Result<Vec<Row>> {
    let (workload, yardstick) = (Workload::read(name)?, Workload::read("patrol")?);
    let times = medians(&[workload.in_library(), yardstick.in_lua("lua5.4")], options.runs)?;
    let work = format!("{name}, loading and {} ticks", workload.ticks()?);
    Ok(vec![Row {
        result: format!("{:.4} times as long", times[0] / times[1]),
        ..Row::race(&work, times[0], "patrol in Lua 5.4", times[1])
    }])
}
