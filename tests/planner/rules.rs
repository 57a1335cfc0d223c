//! What the language promises of a plan, case by case.

use crate::{common, load, plan, plan_in};

const ROOMS: &str = "
    at(me, hall).  exit(hall, yard).  exit(yard, hall).  exit(yard, shed).  exit(shed, yard).
    action walk(W, To) needs at(W, From), exit(From, To) causes not(at(W, From)), at(W, To).
";

fn run(script: &str) -> String {
    let events = common::run_ticks(&mut common::load(script), 50);
    common::actions(&events).join("; ") + &common::transcript(&events)
}

#[test]
fn a_goal_that_holds_needs_no_action() {
    assert_eq!(plan(ROOMS, "at(me, hall)", "[]"), "= 0");
    assert_eq!(plan(ROOMS, "[]", "[]"), "= 0");
}

#[test]
fn goals_have_variables_disjunctions_and_lists() {
    assert_eq!(
        plan(ROOMS, "[at(me, P), [P \\== hall], P \\== yard]", "[]"),
        "walk(me,yard) walk(me,shed) = 2"
    );
    assert_eq!(plan(ROOMS, "(at(me, shed) ; at(me, yard))", "[]"), "walk(me,yard) = 1");
    assert_eq!(
        plan(ROOMS, "forall(member(P, [hall, yard]), not(at(me, P)))", "[]"),
        "walk(me,yard) walk(me,shed) = 2"
    );
}

#[test]
fn only_the_actors_own_actions_are_used() {
    let script = "action ring(you) causes rung.  action ring(team(_)) causes rung costs 2.  action ring(me) causes rung costs 3.";
    assert_eq!(plan(script, "rung", "[]"), "ring(me) = 3");
    assert_eq!(plan_in(&mut load(script, true), "team(red)", "rung", "[]"), "ring(team(red)) = 2");
}

#[test]
fn an_actor_that_the_script_names_is_not_taken_for_any_other() {
    let script = "action crown(_) causes king(me).  action feast(W) needs king(W) causes fed(W).";
    let mut world = load(script, true);
    assert!(plan_in(&mut world, "you", "fed(you)", "[]").starts_with("no plan"));
    assert_eq!(plan_in(&mut world, "me", "fed(me)", "[]"), "crown(me) feast(me) = 2");
    assert_eq!(plan_in(&mut world, "me", "king(me)", "[]"), "crown(me) = 1");
}

#[test]
fn counters_need_no_bound() {
    let script = "gold(0).
        action dig(_) needs gold(N), M is N + 1 causes not(gold(N)), gold(M).
        action double(_) needs gold(N), M is N * 2 causes not(gold(N)), gold(M) costs 1.5.";
    assert_eq!(
        plan(script, "[gold(N), N >= 8]", "[]"),
        "dig(me) dig(me) double(me) double(me) = 5"
    );
}

#[test]
fn cost_defaults_to_duration() {
    let script = "action slow(_) causes done takes 3.  action dear(_) causes done costs 4 takes 1.";
    assert_eq!(plan(script, "done", "[]"), "slow(me) = 3");
}

#[test]
fn conditions_keep_the_meaning_of_cuts_and_of_their_order() {
    let script = "pile(a).  pile(b).
        top(X) :- pile(X), !.
        action lift(_, X) needs top(X) causes not(pile(X)), lifted(X).
        action mark(_, X) needs not(pile(X)), member(X, [a, b]) causes marked(X).";
    assert_eq!(plan(script, "lifted(b)", "[]"), "lift(me,a) lift(me,b) = 2");
    assert_eq!(plan(script, "marked(a)", "[]"), "lift(me,a) lift(me,b) mark(me,a) = 3");
}

#[test]
fn goals_that_are_known_only_at_run_time_are_judged_in_the_imagined_world() {
    let script = "task(lit).  action light(_) causes lit.
        action report(_) needs task(G), call(G) causes reported.
        action audit(_) needs maplist([T]>>call(T), [lit, reported]) causes audited.";
    assert_eq!(plan(script, "audited", "[]"), "light(me) report(me) audit(me) = 3");
}

#[test]
fn conditions_of_effects_are_judged_before_the_action() {
    let script = "on.  lamp(a).  lamp(b).
        action flip(_) causes if(on, [not(on), off]), if(off, [not(off), on, each(lamp(L), [lit(L)])]).";
    assert_eq!(plan(script, "[lit(a), lit(b)]", "[]"), "flip(me) flip(me) = 2");
}

#[test]
fn a_protected_condition_can_be_kept_true_in_another_way() {
    let script = "torch.  action burn(_) needs torch causes not(torch), warm.  action kindle(_) causes candle.";
    assert_eq!(plan(script, "warm", "[(torch ; candle)]"), "kindle(me) burn(me) = 2");
}

#[test]
fn a_condition_is_protected_from_when_it_becomes_true() {
    let script = "action borrow(_) causes coin.  action spend(_) needs coin causes not(coin), fed.
        action beg(_) causes fed costs 5.";
    assert_eq!(plan(script, "fed", "[]"), "borrow(me) spend(me) = 2");
    assert_eq!(plan(script, "fed", "[coin]"), "beg(me) = 5");
}

#[test]
fn free_arguments_take_values_through_rules_and_inside_terms() {
    let script = "at(me, cell(0, 0)).  at(well, cell(2, 3)).  colour(red).
        near(A, B) :- at(A, P), at(B, P).
        action jump(W, X, Y) causes not(at(W, _)), at(W, cell(X, Y)).
        action paint(_, C) needs C \\== red causes painted(C).";
    assert_eq!(plan(script, "near(me, well)", "[]"), "jump(me,2,3) = 1");
    assert_eq!(plan(script, "at(me, cell(7, 0))", "[]"), "jump(me,7,0) = 1");
    assert_eq!(plan(script, "painted(blue)", "[]"), "paint(me,blue) = 1");
    assert!(plan(script, "painted(_)", "[]").starts_with("no plan"));
}

#[test]
fn try_gives_its_arguments_to_the_actions_before_it() {
    let script = "action go(W, P) causes not(at(W, _)), at(W, P).  action dig(W, P) needs at(W, P).
        npc me steps try(dig(me, beach)).";
    assert_eq!(run(script), "1: go(me,beach); 2: dig(me,beach)");
}

#[test]
fn a_veto_is_about_real_changes_and_is_judged_in_the_present() {
    let script = "calm.  friend(cat).
        action kick(_, X) needs member(X, [cat, can]) causes not(alive(X)), vented.
        action snap(_) causes not(calm).  action shout(_) causes loud.
        veto kick(_, X) when friend(X).  veto not(alive(_)).  veto loud for me when calm.";
    assert_eq!(plan(script, "vented", "[]"), "kick(me,can) = 1");
    assert!(plan(script, "loud", "[]").starts_with("no plan"));
    assert_eq!(plan_in(&mut load(script, true), "you", "loud", "[]"), "shout(you) = 1");
}

#[test]
fn the_action_named_in_try_ignores_vetoes() {
    assert_eq!(
        run("action shout(_).  veto shout(_).  npc me steps try(shout(me))."),
        "1: shout(me)"
    );
}

#[test]
fn hidden_facts_are_not_planned_on_but_imagined_ones_are() {
    let script = "in(coin, box).  has(ring).
        action open(_) causes opened(box).
        action take(_, X) needs in(X, box), opened(box) causes not(in(X, box)), has(X).
        action put(_, X) needs has(X), opened(box) causes not(has(X)), in(X, box).
        hide in(_, Box) when not(opened(Box)).";
    assert!(plan(script, "has(coin)", "[]").starts_with("no plan"));
    assert_eq!(plan(script, "in(ring, box)", "[]"), "open(me) put(me,ring) = 2");
}

#[test]
fn what_is_kept_between_searches_follows_the_world() {
    let script = format!(
        "{ROOMS} :- dynamic(open/0).  action leave(W) needs at(W, shed), open, now(T), T > 0 causes gone."
    );
    let mut world = load(&script, true);
    assert_eq!(plan_in(&mut world, "me", "at(me, shed)", "[]"), "walk(me,yard) walk(me,shed) = 2");
    world.add(&common::term("exit(hall, shed)")).unwrap();
    assert_eq!(plan_in(&mut world, "me", "at(me, shed)", "[]"), "walk(me,shed) = 1");
    assert!(plan_in(&mut world, "me", "gone", "[]").starts_with("no plan"));
    common::answers(&mut world, "assertz((open :- at(me, _)))");
    assert!(plan_in(&mut world, "me", "gone", "[]").starts_with("no plan"));
    world.tick(&mut (), None);
    assert_eq!(plan_in(&mut world, "me", "gone", "[]"), "walk(me,shed) leave(me) = 2");
}

#[test]
fn a_search_leaves_the_world_as_it_was() {
    let script = format!("{ROOMS} far(W) :- findall(P, at(W, P), [shed]).");
    let mut world = load(&script, true);
    let before = world.facts().unwrap();
    assert_eq!(plan_in(&mut world, "me", "far(me)", "[]"), "walk(me,yard) walk(me,shed) = 2");
    assert!(plan_in(&mut world, "me", "[far(me), throw(oops)]", "[]").contains("oops"));
    assert_eq!(world.facts().unwrap(), before);
    assert_eq!(common::answers(&mut world, "at(me, P)"), ["P = hall"]);
}

#[test]
fn an_error_counts_only_where_a_state_meets_it() {
    let script = "n(1).  action down(_) needs n(1) causes not(n(1)), n(0), low.
        action share(_) needs not(low), n(N), M is 10 / N causes got(M).";
    assert_eq!(plan(script, "[low, got(_)]", "[]"), "share(me) down(me) = 2");
}

#[test]
fn a_paused_search_goes_on_from_the_facts_that_it_began_with() {
    let script = ":- forall(between(0, 300, A), (B is A + 1, assertz(road(A, B)))).
        at(me, 0).  at(you, 0).
        action walk(W) needs at(W, A), road(A, B) causes not(at(W, A)), at(W, B).
        npc me steps achieve([at(me, 300)]), print(arrived).
        npc you steps retract(road(250, 251)), either(achieve([at(you, 300)]), print(cut_off)), assertz(road(250, 251)).";
    let mut world = common::load(script);
    world.set_detail(npc::Detail::Trace);
    let events: Vec<_> = (0..1_500).flat_map(|_| world.tick(&mut (), Some(200))).collect();
    let first_plan =
        events.iter().find(|event| matches!(event.kind, npc::EventKind::Planned { .. }));
    assert!(first_plan.is_none_or(|event| event.tick > 2), "the search did not pause");
    assert!(common::transcript(&events).contains("cut_off"));
}

#[test]
fn the_limit_on_states_is_exact_for_a_chain() {
    let script = "n(0).  action up(_) needs n(N), M is N + 1 causes not(n(N)), n(M).";
    let [me, goal] = ["me", "n(50)"].map(common::term);
    for optimise in [true, false] {
        let mut world = load(script, optimise);
        assert!(world.plan(&me, &goal).max_states(50).find().unwrap().is_some());
        assert!(world.plan(&me, &goal).max_states(49).find().unwrap().is_none());
    }
}

#[test]
fn the_memory_of_a_search_is_bounded() {
    let mut world =
        load("n(0).  action up(_) needs n(N), M is N + 1 causes not(n(N)), n(M).", true);
    world.limits_mut().memory_bytes = 1 << 20;
    assert!(plan_in(&mut world, "me", "[n(N), N * N =:= 2]", "[]").contains("--max-memory"));
    assert_eq!(plan_in(&mut world, "me", "n(2)", "[]"), "up(me) up(me) = 2");
}

#[test]
fn free_arguments_take_values_through_the_variables_of_the_goal() {
    let script = "red(apple).  action get(_, Thing) causes got(Thing).";
    assert_eq!(plan(script, "[red(X), got(X)]", "[]"), "get(me,apple) = 1");
    assert_eq!(plan(script, "forall(member(X, [a, b]), got(X))", "[]"), "get(me,a) get(me,b) = 2");
    assert!(plan(script, "got(_)", "[]").contains("get has no value for Thing"));
}

#[test]
fn a_bound_may_be_a_quantity_that_only_a_fact_names() {
    let script = "quantity room(_Who).  quantity stock(_Who, Cap) max Cap.  cap(room(me)).
        action fill(W) needs cap(C) causes stock(W, C) += 1, filled.
        action build(W) needs not(built) causes built, room(W) += 1.";
    assert_eq!(plan(script, "filled", "[]"), "build(me) fill(me) = 2");
}

#[test]
fn a_script_cannot_write_the_terms_that_the_planner_keeps_for_itself() {
    for value in
        [r#""\0\actor""#, r#""\0\unknown""#, r"'\0\symbol'(1)", r"'\0\symbol'(f('\0\value'))"]
    {
        let script = format!(
            "thing({value}).  action take(_) needs thing(X) causes has(X).
             action use(_) needs has({value}), has(X), X \\== me causes used."
        );
        assert_eq!(plan(&script, "used", "[]"), "take(me) use(me) = 2", "{value}");
    }
}

#[test]
fn a_quantity_in_a_list_of_one_has_its_imagined_value() {
    let script = "quantity coins.  action earn(_) causes coins += 1.";
    assert_eq!(plan(script, "[coins] >= 2", "[]"), "earn(me) earn(me) = 2");
}
