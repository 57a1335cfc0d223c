//! Branches, tracks and parties, as the REPL, the trace and the report show them.

use npc::tools::{Options, Repl, Report};
use npc::{Detail, World};

use crate::memory::Memory;

const BALL: &str = "
action dance(_Who) takes 4.
action chat(_Who) takes 3.
action bow(_Who) takes 2.
action guard(_Who) takes 20.

goal waltz for ann with bob priority 5 cooldown inf
    steps bob: do(bow(bob)), together([do(dance(ann)), bob: do(dance(bob))]).
goal small_talk for ann track voice cooldown inf steps sleep(2), do(chat(ann)).
goal tango for cy with dee steps dee: do(dance(dee)).
goal duty for dee priority 9 steps do(guard(dee)).

npc dee.  npc ann.  npc bob.  npc cy.
";

fn ball() -> World {
    World::builder().source("ball.npc", BALL).detail(Detail::Trace).build().unwrap()
}

/// Each entry, and then what it shows.
fn session(entries: &[&str]) -> String {
    let (mut world, mut host) = (ball(), Memory::default());
    let mut repl = Repl::start(&mut world, &Options::default(), &mut host);
    let mut shown = |entry: &&str| {
        repl.enter(&mut world, entry, &mut host);
        format!(
            "> {entry}\n{}{}",
            std::mem::take(&mut host.printed),
            std::mem::take(&mut host.said)
        )
    };
    entries.iter().map(&mut shown).collect()
}

#[test]
fn why_says_whom_the_leader_waits_for_and_who_is_not_free() {
    let entries =
        [":tick", ":why ann", ":tick 3", ":why ann", ":why bob", ":queue ann", ":whynot cy tango"];
    insta::assert_snapshot!(session(&entries));
}

#[test]
fn the_trace_names_tracks_and_branches() {
    insta::assert_snapshot!(session(&[":trace ann", ":tick 8"]));
}

#[test]
fn the_report_gives_each_track_and_branch_a_lane() {
    let mut world = ball();
    let mut report = Report::new("Ball", &mut world);
    for _ in 0..8 {
        let events = world.tick(&mut (), None);
        report.add(&world, &events);
    }
    let page = report.to_html(&world);
    for lane in ["ann: voice", "ann: branch 1"] {
        assert!(page.contains(lane), "{lane}");
    }
}

#[test]
fn a_track_is_a_name() {
    let errors =
        World::from_source("t.npc", "goal hum for ann track 3 steps []. npc ann.").unwrap_err();
    assert!(errors[0].message().contains("track"), "{errors:?}");
}
