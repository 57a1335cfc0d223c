//! `World::move_npc`.

use npc::{Event, EventKind, Game, Limits, Term, Ticket, World};

use crate::common::{actions, answers, load, render, run_ticks, term};
use crate::reload::edit;
use crate::{facts, restored, ticks};

fn go(npc: &str, from: &mut World, to: &mut World) -> String {
    render(&from.move_npc(&term(npc), to).unwrap())
}

/// A world of `script` that lacks `bob`.
fn without_bob(script: &str) -> World {
    let mut world = load(script);
    assert!(world.despawn(&"bob".into()));
    world.take_events();
    world
}

fn done(events: Vec<Event>) -> Vec<String> {
    actions(&events).iter().filter_map(|line| Some(line.split_once(": ")?.1.to_owned())).collect()
}

#[derive(Default)]
struct Calls(Vec<String>);

impl Game for Calls {
    fn start(&mut self, ticket: Ticket, action: &Term) {
        self.0.push(format!("start {} {action}", ticket.0));
    }

    fn cancel(&mut self, ticket: Ticket) {
        self.0.push(format!("cancel {}", ticket.0));
    }
}

#[test]
fn an_npc_that_moves_before_every_tick_does_what_one_that_stays_does() {
    let script = "at(bob, 0).  quantity coins(_).  bag(bob, pear).  bag(bob, plum).
        action step(W, To) needs at(W, N), N < 4, To is N + 1 causes not(at(W, N)), at(W, To) takes 2.
        action sell(W, T) needs bag(W, T) causes not(bag(W, T)), coins(W) += 2 claims stall takes 3.
        action say(_, _).
        goal moan priority 5 retry 7 steps do(say(bob, moan)), fail.
        reaction jump on boo(X) steps sleep(2), do(say(bob, X)).
        script sale(T) steps claim(square, do(sell(bob, T))).
        npc bob steps achieve(at(bob, 4)), each(bag(bob, T), sale(T)), sleep(4),
            either(within(3, finally(wait(fail), do(say(bob, tidy)))), do(say(bob, late))).";
    let (mut steady, mut worlds) = (load(script), [load(script), without_bob(script)]);
    ticks(&mut worlds[1], 50);
    let mut all = Vec::new();
    for tick in 0..60 {
        let [from, to] = &mut worlds;
        if tick % 13 == 5 {
            for world in [&mut steady, &mut *from] {
                world.notify(&"bob".into(), &term("boo(eek)")).unwrap();
            }
        }
        assert_eq!(go("bob", from, to), "");
        *to = restored(script, &to.save().unwrap());
        let expected = done(steady.tick(&mut (), None));
        assert_eq!(done(to.tick(&mut (), None)), expected, "tick {tick}");
        assert_eq!((facts(to), facts(from)), (facts(&mut steady), String::new()));
        assert_eq!(answers(from, "claimed(_, _)"), [""; 0]);
        all.extend(expected);
        worlds.swap(0, 1);
    }
    for action in
        ["step(bob,4)", "sell(bob,plum)", "say(bob,eek)", "say(bob,tidy)", "say(bob,late)"]
    {
        assert!(all.contains(&action.to_owned()), "{action} is not in {all:?}");
    }
}

#[test]
fn a_fact_goes_with_the_first_npc_that_it_names() {
    let mut town = load(
        "npc bob. npc ann. likes(bob, ann). likes(ann, bob). owner(axe, bob). knows(bob, _).
         seen(at(bob, inn)). quantity gold(_). quantity hp(_). gold(bob, 3). gold(ann, 4).",
    );
    let mut cave = load(
        "npc cy. likes(cy, bob). likes(bob, cy). owner(_, nobody). owner(hat, bob).
         quantity gold(_). quantity hp(_) starts 9. gold(bob, 50). hp(bob, 1).",
    );
    assert_eq!(go("bob", &mut town, &mut cave), "");
    assert_eq!(facts(&mut town), "likes(ann,bob). seen(at(bob,inn)). gold(ann,4).");
    assert_eq!(answers(&mut cave, "likes(A, B)"), ["A = cy, B = bob", "A = bob, B = ann"]);
    assert_eq!(
        answers(&mut cave, "owner(axe, Who) ; owner(hat, Who)"),
        ["Who = nobody", "Who = bob", "Who = nobody"]
    );
    assert_eq!(
        answers(&mut cave, "knows(bob, all), G is gold(bob), H is hp(bob)"),
        ["G = 3, H = 9"]
    );
    go("ann", &mut town, &mut cave);
    assert_eq!(answers(&mut cave, "likes(bob, ann), likes(ann, bob)").len(), 1);
}

#[test]
fn a_name_may_be_a_compound_or_a_number() {
    let mut town = load(
        "npc guard(1). npc 7. post(guard(1), gate). post(guard(2), wall). post(7, well). quantity gold(_). gold(x, 7).",
    );
    let mut cave = load("");
    go("guard(1)", &mut town, &mut cave);
    go("7", &mut town, &mut cave);
    assert_eq!(facts(&mut cave), "post(guard(1),gate). post(7,well).");
    assert_eq!(facts(&mut town), "post(guard(2),wall). gold(x,7).");
}

#[test]
fn a_fact_that_has_no_place_gets_a_note() {
    let mut town = load("npc bob. rich(bob). gold(bob, lots). tall(bob).");
    let mut cave = load("rich(X) :- tall(X).  quantity gold(_).  tall(nobody).");
    let notes = town.move_npc(&"bob".into(), &mut cave).unwrap();
    assert_eq!(notes.iter().map(|note| note.code()).collect::<Vec<_>>(), ["facts-not-kept"; 2]);
    assert_eq!(facts(&mut cave), "tall(nobody). tall(bob).");
}

#[test]
fn an_error_changes_neither_world() {
    let script =
        "has(bob, a). has(bob, b). action work(_) claims saw takes 9. npc bob steps do(work(bob)).";
    let limit = |change: fn(&mut Limits)| {
        let mut world = load("has(bob, c).");
        change(world.limits_mut());
        world
    };
    let cases = [
        ("ann", load(""), "unknown-npc"),
        ("_", load(""), "unknown-npc"),
        ("bob", load("npc bob. has(bob, c)."), "duplicate-npc"),
        ("bob", limit(|limits| limits.npcs = 0), "limit"),
        ("bob", limit(|limits| limits.queues = 0), "limit"),
        ("bob", limit(|limits| limits.buffered_events = 0), "limit"),
        ("bob", limit(|limits| limits.facts = 1), "limit"),
        ("bob", limit(|limits| limits.world_bytes = 100), "limit"),
    ];
    for (npc, mut to, code) in cases {
        let mut from = load(script);
        ticks(&mut from, 1);
        from.notify(&"bob".into(), &"boo".into()).unwrap();
        let before = [from.save().unwrap(), to.save().unwrap()];
        assert_eq!(from.move_npc(&term(npc), &mut to).unwrap_err().code(), code);
        assert_eq!([from.save().unwrap(), to.save().unwrap()], before);
        assert!(from.take_events().is_empty() && to.take_events().is_empty());
    }
}

#[test]
fn a_host_action_starts_again_unless_the_game_has_finished_it() {
    let actions = ":- host_action(walk/1).  action walk(W) causes there(W).";
    for (is_finished, expected) in
        [(false, ["cancel 1", "start 1 walk(bob)"].as_slice()), (true, &[])]
    {
        let mut town = load(&format!("{actions} npc bob steps do(walk(bob))."));
        let (mut cave, mut game) = (load(actions), Calls::default());
        town.tick(&mut Calls::default(), None);
        assert!(!is_finished || town.finish(Ticket(1), true));
        go("bob", &mut town, &mut cave);
        let (left, came) = (town.tick(&mut game, None), cave.tick(&mut game, None));
        assert!(matches!(left.last().unwrap().kind, EventKind::Despawned));
        assert!(matches!(came[0].kind, EventKind::Spawned));
        assert_eq!(game.0, expected);
        assert!(!town.finish(Ticket(1), true));
        assert_eq!(cave.finish(Ticket(1), true), !is_finished);
        cave.tick(&mut game, None);
        assert_eq!((facts(&mut town), facts(&mut cave)), (String::new(), "there(bob).".into()));
    }
}

#[test]
fn a_claim_that_another_holds_is_lost() {
    let setting = "action say(_, _).  action dig(_) claims spade takes 3.";
    let cases = [
        ("do(dig(bob))", ["dig(ann)", "dig(bob)"].as_slice()),
        (
            "either(claim(spade, finally(sleep(9), do(say(bob, tidy)))), do(say(bob, taken)))",
            &["say(bob,tidy)", "dig(ann)", "say(bob,taken)"],
        ),
    ];
    for (steps, expected) in cases {
        let script = format!("{setting} npc ann steps do(dig(ann)).");
        let (mut town, mut cave) =
            (load(&format!("{setting} npc bob steps {steps}.")), load(&script));
        ticks(&mut town, 1);
        ticks(&mut cave, 1);
        assert!(go("bob", &mut town, &mut cave).contains("as spade is claimed by ann"));
        assert_eq!(answers(&mut cave, "claimed(spade, Who)"), ["Who = ann"]);
        let mut cave = restored(&script, &cave.save().unwrap());
        assert_eq!(done(run_ticks(&mut cave, 20)), expected);
    }
}

#[test]
fn other_scripts_count_as_an_edit() {
    let script = |word: &str, road: &str| {
        format!(
            "road(a, b). road(b, {road}). road({road}, z).
             action go(W, To) needs at(W, From), road(From, To) causes not(at(W, From)), at(W, To).
             action {word}(_).
             script day steps while(true, [achieve(at(bob, z)), do({word}(bob))])."
        )
    };
    let mut town = load(&format!("{} at(bob, a). npc bob steps day.", script("bow", "c")));
    let mut cave = load(&script("nod", "d"));
    ticks(&mut town, 1);
    assert_eq!(go("bob", &mut town, &mut cave), "");
    assert_eq!(done(run_ticks(&mut cave, 4)), ["go(bob,d)", "go(bob,z)", "nod(bob)", "nod(bob)"]);

    let mut farm = without_bob("action hoe(_). npc bob steps do(hoe(bob)).");
    assert!(go("bob", &mut cave, &mut farm).contains("bob starts over"));
    assert_eq!(done(run_ticks(&mut farm, 4)), ["hoe(bob)"]);
}

#[test]
fn a_reload_neither_brings_back_nor_loses_an_npc_that_has_moved() {
    let script = |first: u32| {
        format!(
            "action say(_, _). has(bob, map). npc bob steps do(say(bob, {first})), do(say(bob, 2)), sleep(99)."
        )
    };
    let edits = [script(1) + " more.", script(5), "action say(_, _).".to_owned()];
    for (edited, expected) in edits.iter().zip(["say(bob,2)", "say(bob,5)", "say(bob,2)"]) {
        for mut cave in [without_bob(&script(1)), load("action say(_, _). dark.")] {
            let mut town = load(&script(1));
            ticks(&mut town, 1);
            town.add(&term("hurt(bob)")).unwrap();
            go("bob", &mut town, &mut cave);
            edit(&mut town, edited);
            edit(&mut cave, edited);
            assert_eq!((town.npcs(), cave.npcs()), (vec![], vec!["bob".into()]), "{edited}");
            assert!(!facts(&mut town).contains("bob"), "{edited}");
            assert_eq!(done(cave.tick(&mut (), None)), [expected], "{edited}");
            edit(&mut cave, "action say(_, _).");
            assert_eq!(cave.npcs(), ["bob".into()], "{edited}");
            assert_eq!(answers(&mut cave, "hurt(Who)"), ["Who = bob"], "{edited}");
        }
    }
}
