use npc::{Detail, EventKind, Term, World};

use crate::common::{load, run, run_ticks, term};
use crate::said;

fn talker(says: &str, seed: u64) -> World {
    let script = format!("action talk(_) says {says}.  npc tam steps while(true, do(talk(tam))).");
    World::builder().source("talk.npc", script).seed(seed).build().unwrap()
}

fn letters(world: &mut World, ticks: u32) -> String {
    said(world, ticks).replace('\n', "")
}

const FOUR: &str = r#"shuffle(["A", "B", "C", "D"])"#;

#[test]
fn a_cycle_goes_round_and_a_sequence_stays_at_its_end() {
    assert_eq!(letters(&mut talker(r#"cycle(["A", "B", "C"])"#, 0), 7), "ABCABCA");
    assert_eq!(letters(&mut talker(r#"sequence(["A", "B", "C"])"#, 0), 5), "ABCCC");
    assert_eq!(letters(&mut talker(r#"shuffle(["A"])"#, 0), 3), "AAA");
}

#[test]
fn a_shuffle_says_each_once_in_a_round_and_none_twice_running() {
    for (all, seed) in
        ["AB", "ABC", "ABCDE"].into_iter().flat_map(|all| (0..20).map(move |n| (all, n)))
    {
        let variants: Vec<String> = all.chars().map(String::from).collect();
        let heard = letters(&mut talker(&format!("shuffle({variants:?})"), seed), 60).into_bytes();
        assert_eq!(heard.len(), 60);
        assert!(heard.windows(2).all(|pair| pair[0] != pair[1]), "{all} under seed {seed}");
        for round in heard.chunks(all.len()) {
            assert!(all.bytes().all(|letter| round.contains(&letter)), "{all} under seed {seed}");
        }
    }
}

#[test]
fn a_shuffle_follows_the_seed_and_leaves_the_generator_alone() {
    let heard = |seed| letters(&mut talker(FOUR, seed), 24);
    assert_eq!(heard(1), heard(1));
    assert_ne!(heard(1), heard(2));
    assert_ne!(heard(1)[..12], heard(1)[12..]);

    let drawn = |says| {
        let mut world = talker(says, 5);
        run_ticks(&mut world, 9);
        crate::common::answers(&mut world, "random(X)")
    };
    assert_eq!(drawn(FOUR), drawn("\"Hm.\""));
}

#[test]
fn each_actor_has_a_count_which_moves_only_when_the_line_is_narrated() {
    let script = r#"
        action talk(Who) says cycle(["{Who} one", "{Who} two", "{Who} three"]).
        witnessed(_) :- now(Tick), Tick \== 2.
        npc Who when member(Who, [ann, bob]) steps do(talk(Who)), do(talk(Who)), do(talk(Who))."#;
    assert_eq!(run(script), "Ann one\nBob one\nAnn two\nBob two\n");
}

#[test]
fn planning_says_nothing_and_counts_nothing() {
    let script = r#"
        action step(_) needs at(N), N < 3, M is N + 1 causes not(at(N)), at(M) says cycle(["A", "B"]).
        at(0).  npc ann steps achieve(at(3))."#;
    assert_eq!(run(script), "A\nB\nA\n");
}

#[test]
fn a_save_goes_on_exactly_even_under_another_seed() {
    let whole = letters(&mut talker(FOUR, 7), 20);
    for tick in 0..10 {
        let (mut first, mut second) = (talker(FOUR, 7), talker(FOUR, 99));
        let before = letters(&mut first, tick);
        second.restore(&first.save().unwrap()).unwrap();
        assert_eq!(first.checksum(), second.checksum());
        assert_eq!(before + &letters(&mut second, 20 - tick), whole, "from tick {tick}");
    }
    assert!(!talker("\"Hm.\"", 7).save().unwrap().contains("seed"));
}

#[test]
fn the_count_outlasts_an_edit_and_a_move_but_not_the_npc() {
    let longer = r#"sequence(["A", "B", "C", "D", "E"])"#;
    let mut world = talker(r#"sequence(["A", "B", "C"])"#, 0);
    assert_eq!(letters(&mut world, 2), "AB");
    assert_eq!(world.reload(talker(longer, 0)).unwrap(), []);
    assert_eq!(letters(&mut world, 1), "C");

    let (tam, mut other) = (Term::atom("tam"), talker(longer, 0));
    other.despawn(&tam);
    world.move_npc(&tam, &mut other).unwrap();
    assert_eq!(letters(&mut other, 1), "D");
    assert_eq!(other.facts().unwrap(), []);

    other.despawn(&tam);
    other.spawn(&tam, &term("do(talk(tam))")).unwrap();
    assert_eq!(letters(&mut other, 1), "A");
}

#[test]
fn a_budget_changes_when_lines_come_and_not_which() {
    let mut world = talker(FOUR, 3);
    let events: Vec<_> = (0..40).flat_map(|_| world.tick(&mut (), Some(1))).collect();
    let heard = crate::common::transcript(&events).replace('\n', "");
    assert!(heard.len() >= 8 && letters(&mut talker(FOUR, 3), 40).starts_with(&heard), "{heard}");
}

/// The id of each line that a script narrates.
fn ids(script: &str) -> Vec<String> {
    let mut world = load(script);
    world.set_detail(Detail::Narration);
    let id = |event: npc::Event| match event.kind {
        EventKind::Narrated { id, .. } => Some(id),
        _ => None,
    };
    run_ticks(&mut world, 2).into_iter().filter_map(id).collect()
}

#[test]
fn an_id_stays_when_other_lines_are_added_or_moved() {
    let steps = "npc tam steps do(talk(tam)), do(talk(tam)).";
    let before = ids(&format!(r#"action talk(_) says cycle(["Hm.", "Well."]). {steps}"#));
    let after = ids(&format!(
        r#"action nod(_) says "Yes.".  action talk(_) needs fail says "No.".
           action talk(_) says cycle(["Well.", "Hm.", "So."]). {steps}"#
    ));
    // Games name their recordings by these, so they must be the same in every version.
    assert_eq!(before, ["talk-e7e88159", "talk-53924cf9"]);
    assert_eq!([&after[1], &after[0]], [&before[0], &before[1]]);
}

#[test]
fn a_narration_is_an_event_for_a_host_that_asks() {
    let script = r#"action give(Who, N) says "{Who} gives {N} {N#coin#coins}.".
        npc tam steps do(give(tam, 2))."#;
    let lines = |detail| {
        let mut world = World::builder().source("a.npc", script).detail(detail).build().unwrap();
        world.set_language(crate::language(
            "fr",
            &[("{Who} gives {N} {N#coin#coins}.", "{Who} paie.")],
        ));
        let all = world.tick(&mut (), None).into_iter().map(|event| event.to_json());
        all.filter(|line| line.contains("narrated")).collect::<Vec<_>>()
    };
    assert_eq!(lines(Detail::Actions), [""; 0]);
    insta::assert_snapshot!(lines(Detail::Narration).concat());
}
