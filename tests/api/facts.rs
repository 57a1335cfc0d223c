use npc::Term;

use crate::common::{answers, load, run_ticks, term, transcript};

#[test]
fn facts_are_added_once_and_removed_by_pattern() {
    let mut world = load("at(ann, hall).  at(bob, hall).  lit :- true, true.");
    world.add(&term("at(cat, roof)")).unwrap();
    world.add(&term("at(cat, roof)")).unwrap();
    world.remove(&term("at(_, hall)")).unwrap();
    world.remove(&term("never_heard_of(_)")).unwrap();
    world.add(&term("weather(rain)")).unwrap();
    assert_eq!(world.facts().unwrap(), [term("at(cat, roof)"), term("weather(rain)")]);
}

#[test]
fn a_change_that_is_refused_changes_nothing() {
    let mut world = load("at(ann, hall).  near(A, B) :- at(A, P), at(B, P).");
    for fact in ["at(ann, _)", "near(ann, bob)", "42", "atom(x)", "(evil :- halt)"] {
        assert!(world.replace(&term("at(_, _)"), &term(fact)).is_err(), "{fact}");
        assert_eq!(answers(&mut world, "at(ann, X)"), ["X = hall"]);
    }
}

#[test]
fn a_name_is_never_read_as_code() {
    let mut world = load(
        ":- dynamic(guest/1).  action greet(_, Who) says \"Hello, {Who}!\".
         npc host steps guest(Who), do(greet(host, Who)).",
    );
    let name = "x). :- halt. {Who} '\"";
    world.add(&Term::compound("guest", [Term::string(name)])).unwrap();
    assert_eq!(transcript(&run_ticks(&mut world, 5)), format!("Hello, {name}!\n"));
}

#[test]
fn only_a_real_change_wakes_a_waiting_npc() {
    let mut world = load("at(ann, hall).  npc dog steps wait(at(ann, yard)), print(woof).");
    run_ticks(&mut world, 5);
    world.replace(&term("at(ann, _)"), &term("at(ann, hall)")).unwrap();
    assert!(world.is_idle());
    world.replace(&term("at(ann, _)"), &term("at(ann, yard)")).unwrap();
    assert!(!world.is_idle());
    assert_eq!(transcript(&world.tick(&mut (), None)), "woof");
}

#[test]
fn a_deep_term_goes_in_and_comes_out() {
    let deep = (0..100_000).fold(Term::atom("zero"), |inner, _| Term::compound("s", [inner]));
    let (mut world, fact) = (load(""), Term::compound("count", [deep]));
    world.add(&fact).unwrap();
    assert!(world.query(&term("count(_)")).next().unwrap().unwrap().term() == &fact);
}

#[test]
fn a_vast_variable_number_is_an_error() {
    let mut world = load("at(ann, hall).");
    let pattern = Term::compound("at", [Term::Var(u32::MAX), Term::Var(4_000_000_000)]);
    assert!(world.holds(&pattern).is_err() && world.remove(&pattern).is_err());
}
