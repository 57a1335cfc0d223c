use npc::{EventKind, Game, Term, Ticket, World};

use crate::common::{actions, load, run_ticks, term, transcript};

const SCRIPT: &str = "
    :- host_predicate(sees/2).  :- host_action(walk/2).  :- host_action(fly/2).
    sees(ann, stand_in).
    action walk(_, To) causes at(To) takes 2.
    action fly(_, To) causes at(To) costs 9.
    action point(Who, What) needs sees(Who, What) causes shown(What).
    reaction duck on bang steps sleep(1).";

/// Notes what it is asked, and leaves the rest to the test.
#[derive(Default)]
struct Recorder {
    in_view: Vec<&'static str>,
    questions: usize,
    started: Vec<(Ticket, Term)>,
    cancelled: Vec<Ticket>,
}

impl Game for Recorder {
    fn answer(&mut self, _: &Term) -> Vec<Term> {
        self.questions += 1;
        let sighting = |what: &&str| Term::compound("sees", ["ann".into(), (*what).into()]);
        self.in_view.iter().map(sighting).collect()
    }

    fn start(&mut self, ticket: Ticket, action: &Term) {
        self.started.push((ticket, action.clone()));
    }

    fn cancel(&mut self, ticket: Ticket) {
        self.cancelled.push(ticket);
    }
}

/// A world after the first tick of `ann`, who runs `steps`.
fn begin(steps: &str) -> (World, Recorder) {
    let mut world = load(&format!("{SCRIPT} npc ann steps {steps}."));
    let mut game = Recorder::default();
    world.tick(&mut game, None);
    (world, game)
}

#[test]
fn a_host_predicate_has_any_number_of_answers() {
    let mut world = load(SCRIPT);
    let mut game = Recorder { in_view: vec!["cat", "dog"], ..Recorder::default() };
    let mut count = |goal| world.query(&term(goal)).game(&mut game).count();
    assert_eq!(["sees(ann, _)", "sees(ann, dog)", "sees(bob, _)"].map(&mut count), [2, 1, 0]);
}

#[test]
fn a_query_does_not_get_a_stand_in_for_the_game_by_accident() {
    let (mut world, goal) = (load(SCRIPT), term("sees(ann, stand_in)"));
    assert!(world.holds(&goal).unwrap());
    world.tick(&mut Recorder::default(), None);
    assert_eq!(world.holds(&goal).unwrap_err().code(), "no-game");
    assert_eq!(world.query(&goal).game(&mut ()).flatten().count(), 1);
}

#[test]
fn calls_between_ticks_wake_no_npc_needlessly() {
    let mut world =
        load(&format!("{SCRIPT} npc n(N) when between(1, 99, N) steps wait(at(home))."));
    let mut game = Recorder::default();
    world.tick(&mut game, None);
    world.add(&term("weather(rain)")).unwrap();
    world.holds(&term("weather(_)")).unwrap();
    world.finish(Ticket(99), true);
    let before = world.work();
    world.tick(&mut game, None);
    assert_eq!(world.work(), before);
}

#[test]
fn why_not_asks_the_game() {
    let (mut world, mut game) = begin("sleep(9)");
    let reason = world.why_not(&mut game, &term("ann"), &term("point(ann, stand_in)")).unwrap();
    assert!(reason.to_string().contains("needs sees(ann,stand_in)"), "{reason}");
}

#[test]
fn an_npc_that_waits_on_the_game_looks_every_tick() {
    let (mut world, mut game) = begin("wait(sees(ann, cat)), print(shoo)");
    assert_eq!(transcript(&world.tick(&mut game, None)), "");
    game.in_view.push("cat");
    assert_eq!(transcript(&world.tick(&mut game, None)), "shoo");
}

#[test]
fn a_search_asks_each_question_once_and_starts_nothing() {
    let (mut world, goals) = (load(SCRIPT), term("[shown(cat), shown(dog), at(home)]"));
    let mut game = Recorder { in_view: vec!["cat", "dog"], ..Recorder::default() };
    let plan = world.plan(&term("ann"), &goals).game(&mut game).find().unwrap().unwrap();
    assert_eq!((plan.actions.len(), game.started.len()), (3, 0));
    assert!(game.questions <= 3, "{}", game.questions);

    game.in_view.pop();
    assert_eq!(world.plan(&term("ann"), &goals).game(&mut game).find().unwrap(), None);
}

#[test]
fn effects_land_when_the_game_reports_success() {
    let (mut world, mut game) = begin("do(walk(ann, home))");
    for _ in 0..10 {
        assert!(actions(&world.tick(&mut game, None)).is_empty());
    }
    let [(ticket, action)] = &game.started[..] else { panic!() };
    assert_eq!(*action, term("walk(ann, home)"));
    assert!(world.finish(*ticket, true) && !world.finish(*ticket, false));
    assert_eq!(actions(&world.tick(&mut game, None)), ["12: walk(ann,home)"]);
    assert!(world.holds(&term("at(home)")).unwrap() && !world.finish(Ticket(99), true));
}

#[test]
fn a_refused_action_is_left_out_of_the_next_plan() {
    let (mut world, mut game) = begin("achieve(at(home))");
    world.finish(game.started[0].0, false);
    let events = [world.tick(&mut game, None), world.tick(&mut game, None)].concat();
    assert!(events.iter().any(|event| matches!(event.kind, EventKind::ActionFailed { .. })));
    assert_eq!(game.started[1].1, term("fly(ann, home)"));
    assert!(!world.holds(&term("at(home)")).unwrap());
}

#[test]
fn an_interruption_cancels_the_ticket_and_resuming_gets_another() {
    let (mut world, mut game) = begin("do(walk(ann, home))");
    let first = game.started[0].0;
    world.notify(&term("ann"), &term("bang")).unwrap();
    world.tick(&mut game, None);
    assert_eq!(game.cancelled, [first]);
    assert!(!world.finish(first, true));
    world.tick(&mut game, None);
    assert!(game.started[1].0 != first && !world.holds(&term("at(home)")).unwrap());
}

#[test]
fn the_game_hears_of_an_action_ended_between_ticks() {
    let (mut world, mut game) = begin("do(walk(ann, home))");
    world.despawn(&term("ann"));
    world.tick(&mut game, None);
    assert_eq!(game.cancelled, [game.started[0].0]);
}

#[test]
fn with_no_game_the_script_stands_in() {
    let script = format!("{SCRIPT} npc ann steps do(walk(ann, home)), do(point(ann, _)).");
    let done = actions(&run_ticks(&mut load(&script), 9));
    assert_eq!(done, ["2: walk(ann,home)", "3: point(ann,stand_in)"]);
}

#[test]
fn under_a_budget_every_npc_gets_its_turn() {
    let mut world = load("npc n(N) when between(1, 20, N) steps numlist(1, 500, _), print(x).");
    let first = transcript(&world.tick(&mut (), Some(10)));
    let rest: String = (0..20).map(|_| transcript(&world.tick(&mut (), Some(10)))).collect();
    assert!(first.len() < 20 && first.len() + rest.len() == 20);
}
