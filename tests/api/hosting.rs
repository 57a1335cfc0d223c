//! What a game can say about its answers and its actions, and about who has a turn.

use npc::{Detail, Event, EventKind, Game, Term, Ticket, World};

use crate::common::{actions, check, load, term, transcript};

/// Sees the things in its list, and counts the questions.
#[derive(Default)]
struct Eyes {
    seen: Vec<&'static str>,
    asked: u32,
}

impl Game for Eyes {
    fn answer(&mut self, goal: &Term) -> Vec<Term> {
        self.asked += 1;
        let seen = |thing: &&str| Term::compound("sees", [goal.args()[0].clone(), (*thing).into()]);
        self.seen.iter().map(seen).collect()
    }
}

fn ticks(world: &mut World, game: &mut dyn Game, count: u32) -> Vec<Event> {
    (0..count).flat_map(|_| world.tick(game, None)).collect()
}

const WATCHERS: &str = ":- host_predicate(sees/2, [stable]).
    npc Who when member(Who, [ann, bob]) steps wait(sees(Who, Thing)), print(Who-Thing).";

#[test]
fn waiting_on_a_stable_predicate_is_free_until_the_game_invalidates_it() {
    let (mut world, mut eyes) = (load(WATCHERS), Eyes::default());
    world.tick(&mut eyes, None);
    eyes.seen.push("fox");
    assert_eq!(world.tick_into(&mut eyes, None, &mut Vec::new()), 0);
    assert_eq!(eyes.asked, 2);

    world.invalidate(&term("sees(bob, fox)")).unwrap();
    assert_eq!(transcript(&ticks(&mut world, &mut eyes, 2)), "bob-fox");
    world.invalidate(&term("sees(_, _)")).unwrap();
    assert_eq!(transcript(&ticks(&mut world, &mut eyes, 2)), "ann-fox");
    assert_eq!(eyes.asked, 4);
}

#[test]
fn a_query_reads_the_kept_answers_and_keeps_none_of_its_own() {
    let (mut world, mut eyes) = (load(WATCHERS), Eyes::default());
    assert_eq!(world.query(&term("sees(ann, _)")).game(&mut eyes).count(), 0);
    eyes.seen.push("fox");
    assert_eq!(transcript(&world.tick(&mut eyes, None)), "ann-foxbob-fox");
    eyes.seen.clear();
    assert_eq!(world.query(&term("sees(ann, _)")).game(&mut eyes).count(), 1);
}

#[test]
fn plans_and_failed_searches_follow_an_invalidation() {
    let mut world = load(
        ":- host_predicate(sees/2, [stable]).
         action grab(Who, Thing) needs sees(Who, Thing) causes has(Who, Thing).
         npc ann.  goal hoard for ann retry 1 wants has(ann, gem).",
    );
    let mut eyes = Eyes::default();
    ticks(&mut world, &mut eyes, 2);
    let asked = eyes.asked;
    eyes.seen.push("gem");
    assert!(actions(&ticks(&mut world, &mut eyes, 3)).is_empty());
    assert_eq!(eyes.asked, asked);
    world.invalidate(&term("sees(ann, _)")).unwrap();
    assert_eq!(actions(&ticks(&mut world, &mut eyes, 1)), ["6: grab(ann,gem)"]);
}

#[test]
fn a_restore_drops_the_kept_answers() {
    let (mut world, mut eyes) = (load(WATCHERS), Eyes::default());
    world.tick(&mut eyes, None);
    world.rewind(&world.snapshot()).unwrap();
    eyes.seen.push("fox");
    assert_eq!(transcript(&world.tick(&mut eyes, None)), "ann-foxbob-fox");
}

#[test]
fn a_declared_cost_counts_for_each_question_and_a_mod_cannot_lower_it() {
    let work = |directives: &str| {
        let mut world = load(&format!("{directives} npc ann steps wait(sees(ann, _))."));
        world.tick_into(&mut Eyes::default(), None, &mut Vec::new())
    };
    let plain = work(":- host_predicate(sees/2).");
    assert_eq!(work(":- host_predicate(sees/2, [cost(700)])."), plain + 700);
    let twice = ":- host_predicate(sees/2, cost(700)).  :- host_predicate(sees/2, [cost(1)]).";
    assert_eq!(work(twice), plain + 700);
}

#[test]
fn mistakes_about_host_predicates_are_errors() {
    for options in ["[cost(-1)]", "[cost(high)]", "[stabel]"] {
        let errors = check(&format!(":- host_predicate(sees/2, {options})."));
        assert!(errors.contains("not an option of a host predicate"), "{errors}");
    }
    let error = load(WATCHERS).invalidate(&term("sees(ann)")).unwrap_err();
    assert_eq!(error.code(), "not-a-host-predicate");
}

#[test]
fn a_question_with_another_game_does_not_take_the_predicates_from_the_game() {
    let script = ":- host_predicate(sees/2).  sees(ann, ghost).  npc ann.
        action greet(Who, Other) needs sees(Who, Other).";
    let (mut world, mut eyes) = (load(script), Eyes { seen: vec!["fox"], asked: 0 });
    world.tick(&mut eyes, None);
    for _ in 0..2 {
        world.save().unwrap();
        assert!(world.is_possible(&mut (), &term("greet(ann, ghost)")).is_ok());
        assert!(world.is_possible(&mut eyes, &term("greet(ann, ghost)")).is_err());
        assert_eq!(world.holds(&term("sees(ann, _)")).unwrap_err().code(), "no-game");
    }
}

/// Ends each action at once as its function says, or else lets it run.
struct Referee(fn(&Term) -> Option<Result<Term, String>>);

impl Game for Referee {
    fn attempt(&mut self, _: Ticket, action: &Term) -> Option<Result<Term, String>> {
        self.0(action)
    }

    fn cancel(&mut self, ticket: Ticket) {
        panic!("{ticket:?} was cancelled");
    }
}

fn failures(events: &[Event]) -> Vec<String> {
    let reason = |event: &Event| match &event.kind {
        EventKind::ActionFailed { reason, .. } => Some(reason.to_string()),
        _ => None,
    };
    events.iter().filter_map(reason).collect()
}

#[test]
fn a_refused_action_is_planned_around_in_the_same_turn() {
    let mut world = load(
        ":- host_action(go/2).  way(bridge, 1).  way(ford, 2).
         action go(_, Way) needs way(Way, Cost) costs Cost causes across.
         npc ann steps achieve(across), print(done).",
    );
    let mut game = Referee(|action| match action.args()[1].name() {
        Some("bridge") => Some(Err("it is burning".into())),
        _ => Some(Ok(action.clone())),
    });
    let events = ticks(&mut world, &mut game, 2);
    assert_eq!(failures(&events), ["the game reported that go(ann,bridge) failed: it is burning"]);
    assert_eq!(
        (actions(&events), transcript(&events)),
        (vec!["1: go(ann,ford)".into()], "done".into())
    );
    assert!(world.tickets().is_empty());
}

#[test]
fn an_action_that_finishes_at_once_still_takes_the_turn() {
    let mut world = load(
        ":- host_action(nod/1).  action nod(_) takes 9.  npc a steps while(true, do(nod(a))).",
    );
    let events = ticks(&mut world, &mut Referee(|action| Some(Ok(action.clone()))), 2);
    assert_eq!(actions(&events), ["1: nod(a)", "2: nod(a)"]);
}

const DICE: &str = ":- host_action(roll/2).  action roll(Who, Pips) causes score(Who, Pips).
    npc ann steps do(roll(ann, Pips)), print(Pips).";

#[test]
fn a_result_reaches_the_steps_and_the_effects_even_through_a_save() {
    let (mut world, mut game) = (load(DICE), Referee(|_| None));
    ticks(&mut world, &mut game, 2);
    let [(ticket, npc, action)] = &world.tickets()[..] else { panic!() };
    assert_eq!((npc, action), (&term("ann"), &term("roll(ann, _)")));

    let mut later = load(DICE);
    later.restore(&world.save().unwrap()).unwrap();
    assert_eq!(later.tickets(), world.tickets());
    assert!(later.finish_with(*ticket, Ok(term("roll(ann, 5)"))) && later.tickets().is_empty());
    world.restore(&later.save().unwrap()).unwrap();
    let events = world.tick(&mut game, None);
    assert_eq!(
        (actions(&events), transcript(&events)),
        (vec!["3: roll(ann,5)".into()], "5".into())
    );
    assert!(world.holds(&term("score(ann, 5)")).unwrap());
}

#[test]
fn code_that_is_passed_as_a_name_is_pointed_to_parse() {
    let error = load(DICE).holds(&"score(ann, N)".into()).unwrap_err();
    assert!(error.help_text().unwrap().ends_with("reads code with parse"));
}

#[test]
fn a_result_for_another_action_is_a_failure() {
    let events = load(DICE).tick(&mut Referee(|_| Some(Ok(term("roll(bob, 2)")))), None);
    let reason = "the game reported that roll(ann,_) failed: it turned out as roll(bob,2)";
    assert_eq!(failures(&events), [reason]);
    let events = load(DICE).tick(&mut Referee(|_| Some(Ok(term("2")))), None);
    assert!(failures(&events)[0].ends_with("its result must be the whole action, not 2"));
}

#[test]
fn with_no_game_a_fact_of_the_same_name_stands_in_for_the_result() {
    let script = format!("{DICE} roll(_, 3).");
    assert_eq!(check(&script), "");
    assert_eq!(transcript(&ticks(&mut load(&script), &mut (), 2)), "3");
    assert!(transcript(&load(DICE).tick(&mut (), None)).contains("a fact of roll"));
}

const CROWD: &str =
    "action hum(_).  npc n(N) when between(1, 60, N) steps while(true, do(hum(n(N)))).";

#[test]
fn npcs_with_a_slow_pace_are_spread_over_the_ticks_and_keep_it_in_a_save() {
    let mut world = load(CROWD);
    world.npcs().iter().for_each(|npc| world.set_pace(npc, 4).unwrap());
    let mut later = load(CROWD);
    later.restore(&world.save().unwrap()).unwrap();
    let counts = [(); 8].map(|()| actions(&later.tick(&mut (), None)).len());
    assert!(counts[..4] == counts[4..] && counts[..4].iter().sum::<usize>() == 60, "{counts:?}");
    assert!(counts.iter().all(|count| (5..30).contains(count)), "{counts:?}");
    assert_eq!(world.set_pace(&term("n(61)"), 2).unwrap_err().code(), "unknown-npc");
}

#[test]
fn a_paused_npc_keeps_its_events_and_holds_nobody_up() {
    let mut world = load(
        "action draw(_) claims well takes 2.
         npc Who when member(Who, [ann, bob, cat]) steps do(draw(Who)).
         reaction greet for bob on hello priority 0 steps print(hello).",
    );
    world.tick(&mut (), None);
    world.set_pace(&term("bob"), 0).unwrap();
    world.notify(&term("bob"), &term("hello")).unwrap();
    let events = ticks(&mut world, &mut (), 6);
    assert_eq!(actions(&events), ["2: draw(ann)", "4: draw(cat)"]);
    assert!(world.is_idle() && transcript(&events).is_empty());
    assert!(world.why(&term("bob")).unwrap().to_string().contains("the game has paused bob"));

    world.set_pace(&term("bob"), 1).unwrap();
    let events = ticks(&mut world, &mut (), 3);
    assert_eq!(
        (actions(&events), transcript(&events)),
        (vec!["9: draw(bob)".into()], "hello".into())
    );
}

#[test]
fn a_world_can_be_read_from_several_threads_and_used_where_a_panic_is_caught() {
    let mut world = load("npc hen.");
    std::thread::scope(|scope| assert_eq!(scope.spawn(|| world.npcs()).join().unwrap().len(), 1));
    assert_eq!(std::panic::catch_unwind(|| world.now()).unwrap(), 0);
    let ticked = std::panic::catch_unwind(move || {
        world.tick(&mut (), None);
        world.now()
    });
    assert_eq!(ticked.unwrap(), 1);
}

#[test]
fn a_snapshot_writes_the_save_of_its_moment_on_another_thread() {
    let mut world = load(
        ":- dynamic p/1, q/1.  p(1).  p(f(2.5, \"x\")).  p(_).  q(X) :- p(X).  r(1).
         npc a steps while(true, [now(T), assertz(p(g(T))), assertz((q(T) :- r(T))), sleep(1)]).",
    );
    ticks(&mut world, &mut (), 3);
    let (snapshot, save) = (world.snapshot(), world.save().unwrap());
    ticks(&mut world, &mut (), 3);
    world.remove(&term("r(_)")).unwrap();
    let written = std::thread::scope(|scope| scope.spawn(|| snapshot.save()).join().unwrap());
    assert_eq!(written, save);
    assert!(world.rewind(&snapshot).unwrap().is_empty());
    assert_eq!(world.save().unwrap(), save);
}

#[test]
fn in_a_strict_world_an_answer_of_another_predicate_is_an_error() {
    struct Careless;
    impl Game for Careless {
        fn answer(&mut self, _: &Term) -> Vec<Term> {
            vec![term("sees(bob, fox)"), term("see(ann, fox)")]
        }
    }
    let text = |is_strict| {
        let mut world =
            World::builder().source("a.npc", WATCHERS).strict(is_strict).build().unwrap();
        transcript(&world.tick(&mut Careless, None))
    };
    assert_eq!(text(false), "bob-fox");
    assert!(text(true).contains("the game answered sees(ann,_) with see(ann,fox)"));
}

#[test]
fn a_rewind_gives_the_same_tickets_again_and_a_restore_gives_new_ones() {
    let mut world = load(":- host_action(wave/1).  action wave(_).  npc ann steps do(wave(ann)).");
    let (start, mut eyes) = (world.snapshot(), Eyes::default());
    let mut play = |world: &mut World| {
        world.tick(&mut eyes, None);
        (world.tickets()[0].0, world.checksum())
    };
    let first = play(&mut world);
    world.rewind(&start).unwrap();
    assert_eq!(play(&mut world), first);
    world.restore(&start.save()).unwrap();
    assert_eq!(play(&mut world).0, Ticket(2));
}

#[test]
fn why_says_that_a_wait_is_for_the_game() {
    let mut world = load(":- host_predicate(sees/2).  npc ann steps wait(sees(ann, rat)).");
    world.tick(&mut Eyes::default(), None);
    let why = world.why(&term("ann")).unwrap().to_string();
    assert!(why.contains("sees(ann,rat) depends on what the game answers"), "{why}");
}

#[test]
fn a_misspelt_invalidation_gets_a_suggestion() {
    let error = load(WATCHERS).invalidate(&term("seas(_, _)")).unwrap_err();
    assert_eq!(error.help_text(), Some("did you mean sees/2?"));
}

#[test]
fn levels_of_detail_keep_their_released_numbers_and_sort_by_how_much_they_report() {
    let levels = [Detail::Output, Detail::Actions, Detail::Narration, Detail::Trace];
    assert_eq!(levels.map(|level| level as u8), [0, 1, 3, 2]);
    assert!(levels.is_sorted_by(|less, more| less < more));
}
