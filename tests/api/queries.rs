use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use npc::World;

use crate::common::{answers, load, term, transcript};

#[test]
fn answers_come_one_at_a_time_and_outlive_the_query() {
    let mut world = load("");
    let mut query = world.query_text("between(1, inf, N), print(N)").unwrap();
    let first = query.next().unwrap().unwrap();
    assert_eq!(query.take_output(), "1");
    query.next();
    drop(query);
    assert_eq!(first.get("N"), Some(&1.into()));
    assert_eq!(transcript(&world.take_events()), "2");
}

#[test]
fn answers_display_as_at_a_top_level() {
    let mut world = load(":- op(700, xfx, likes).");
    assert_eq!(answers(&mut world, "X = (a likes 'B'), _Y = 1, Z = Z"), ["X = (a likes 'B')"]);
    assert_eq!(answers(&mut world, "X = f(Y, \"s\")."), ["X = f(Y,\"s\")"]);
    assert_eq!(answers(&mut world, "X = Y"), ["Y = X"]);
    assert_eq!(answers(&mut world, "member(_, [a, b])"), ["true", "true"]);
    assert_eq!(answers(&mut world, "[X = 1, Y is X + 1]"), ["X = 1, Y = 2"]);
}

#[test]
fn it_knows_when_the_last_answer_has_come() {
    let mut world = load("");
    let mut query = world.query_text("X = 1 ; X = 2").unwrap();
    query.next();
    assert!(query.may_have_more());
    query.next();
    assert!(!query.may_have_more() && query.next().is_none() && query.next().is_none());
}

#[test]
fn an_error_points_at_the_query_or_the_script() {
    let mut world = load("half(X, Y) :- Y is X / 2.");
    let mut place = |goal| {
        let error = world.query_text(goal).unwrap().next().unwrap().unwrap_err();
        error.labels()[0].file().to_owned()
    };
    assert_eq!([place("half(a, _)"), place("nothing")], ["test.npc", "query"]);
    assert_eq!(world.query_text("f(").err().unwrap()[0].labels()[0].file(), "query");
}

#[test]
fn an_npc_does_not_see_what_is_hidden_from_it() {
    let mut world = load("at(key, box).  hide at(key, _) from ann.");
    let goal = term("at(key, _)");
    assert_eq!(world.query(&goal).seen_by(&"ann".into()).count(), 0);
    assert_eq!(world.query(&goal).seen_by(&"bob".into()).count(), 1);
    assert!(world.holds(&goal).unwrap());
}

#[test]
fn work_is_limited_unless_the_host_says_otherwise() {
    let mut world = load("");
    world.limits_mut().turn_work = 1_000;
    let goal = term("forall(between(1, 5000, _), true)");
    assert!(world.holds(&goal).unwrap_err().help_text().unwrap().contains("turn_work"));
    assert!(world.query(&goal).unlimited().next().unwrap().is_ok());
}

#[test]
fn an_interrupt_ends_the_query_and_keeps_the_world() {
    let flag = Arc::new(AtomicBool::new(false));
    let mut world = World::builder().source("a", "kept.").interrupt(flag.clone()).build().unwrap();
    flag.store(true, Ordering::Relaxed);
    let error = world.query(&term("repeat, fail")).unlimited().next().unwrap().unwrap_err();
    assert_eq!(error.code(), "interrupted");
    flag.store(false, Ordering::Relaxed);
    assert!(world.holds(&"kept".into()).unwrap());
}

#[test]
fn halt_ends_the_answers() {
    let mut world = load("");
    assert_eq!(answers(&mut world, "true ; halt(2) ; true"), ["true"]);
    assert_eq!(world.halted(), Some(2));
}

#[test]
fn a_query_that_is_forgotten_does_no_harm() {
    let mut world = load("n(1).  n(2).  hide n(2) from ann.");
    let mut query = world.query(&term("n(_)")).seen_by(&"ann".into());
    query.next();
    std::mem::forget(query);
    world.tick(&mut (), None);
    assert_eq!(answers(&mut world, "n(X)"), ["X = 1", "X = 2"]);
}
