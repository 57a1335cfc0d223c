//! Whole runs of the ordinary workloads, beside Lua and an earlier npc.

use npc::Detail;

use crate::workload::{Workload, fastest};
use crate::{Options, Result, Row};

/// A row for each workload and peer, and for several workloads the geometric mean of each peer's.
pub fn beside_peers(names: &[&'static str], options: &Options) -> Result<Vec<Row>> {
    let peers = ["Lua 5.4", "LuaJIT", "the baseline"];
    let (mut rows, mut speeds) = (Vec::new(), peers.map(|_| Vec::new()));
    for name in names {
        let workload = Workload::read(name)?;
        let mut entrants =
            vec![workload.in_library(), workload.in_lua("lua5.4"), workload.in_lua("luajit")];
        if let Some(npc) = &options.baseline {
            entrants.extend([workload.in_command(npc), workload.with_detail(Detail::Output)]);
        }
        let times = fastest(&entrants, options.runs)?;
        let work = format!("{name}, loading and {} ticks", workload.ticks()?);
        // The baseline is a command, which builds no events but the output, so neither does its rival.
        let ours = [times[0], times[0], times[times.len() - 1]];
        for (((peer, ours), theirs), speeds) in
            peers.iter().zip(ours).zip(&times[1..]).zip(&mut speeds)
        {
            rows.push(Row::race(&work, ours, peer, *theirs));
            speeds.push(theirs / ours);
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
    let times = fastest(&[workload.in_library(), yardstick.in_lua("lua5.4")], options.runs)?;
    let work = format!("{name}, loading and {} ticks", workload.ticks()?);
    Ok(vec![Row {
        result: format!("{:.4} times as long", times[0] / times[1]),
        ..Row::race(&work, times[0], "patrol in Lua 5.4", times[1])
    }])
}
