use crate::common::{answers, check, load, run};

fn text(facts: &str, call: &str) -> String {
    answers(&mut load(facts), call).concat()
}

#[test]
fn a_form_comes_from_called_or_is_the_plain_name() {
    let script = r#"
        called(ada, she, "she").  called(ada, "Ada").  called(bob, title, "").
        action bow(Who) says "{Who:she} bows, as {Who:title} {Who} must.".
        npc Who when member(Who, [ada, bob]) steps do(bow(Who))."#;
    assert_eq!(run(script), "She bows, as Ada Ada must.\nBob bows, as bob must.\n");
}

#[test]
fn a_plural_is_the_first_word_only_for_one() {
    let call =
        r#"findall(_T, (member(_N, [0, 1, 2, -1, 1.0]), text("{N#loaf#loaves}", [_N], _T)), L)"#;
    assert_eq!(text("", call), r#"L = ["loaves","loaf","loaves","loaf","loaves"]"#);
}

#[test]
fn a_slot_with_a_bar_is_a_verb_as_it_always_was() {
    let script =
        r#"action a(Who) says "{Who:x|y} {Who#1|#2} {{a#b}} {{X:y}}".  npc n steps do(a(n))."#;
    assert_eq!(run(script), "Who:x Who#1 {a#b} {X:y}\n");
}

#[test]
fn text_fills_a_template_and_gives_only_a_sentence_a_capital() {
    let facts = r#"player(me).  called(dog, "the {dog}")."#;
    for (call, expected) in [
        (r#"text("{Who} {has|have} {It}.", [dog, old_bone], T)"#, "The {dog} has old bone."),
        (r#"text("{Who} {has|have} {It}!", [me, "a_b"], T)"#, "You have a_b!"),
        (r#"text('{Who} and {Who}', [dog], T)"#, "the {dog} and the {dog}"),
    ] {
        assert_eq!(text(facts, call), format!("T = {expected:?}"));
    }
}

#[test]
fn an_authors_own_text_wins_and_the_library_keeps_the_built_in() {
    let script = ":- use_module(library(rooms)).  text(_, _, mine).  player(me).  at(me, hall).
        :- initialization((text(a, b, T), print(T), nl, look)).";
    assert_eq!(run(script), "mine\nThe hall.\nThere is no way out.\n");
    assert_eq!(
        run("action a(_) causes text(1, 2, 3).  npc n steps do(a(n)), text(1, 2, X), print(X)."),
        "3"
    );
}

#[test]
fn text_serves_in_a_plan() {
    let script = r#"action greet(Who) needs text("Hello, {Who}.", [Who], T) causes wrote(T).
        npc ann steps achieve(wrote(T)), print(T)."#;
    assert_eq!(run(script), "Hello, ann.");
}

#[test]
fn mistakes_are_found_at_load() {
    let script = r#"
action a(_) says cycle([]).
action b(_) says shufle(["Hm."]).
action c(Who) says cycle(["{Who}", "{Whom:she}"]).
action d(Who) says "{Who:two words}".
action e(_, N) says "{N#loaf}".
action f(_) says sequence(["Hm.", 3]).
action g(Who, N) says cycle(["{Who:she}", "{N#a#b}"]).
"#;
    let calls = r#"
h(T) :- text("{Who} and {Other}", [ann], T).
i(T) :- text("{Who", [ann], T).
"#;
    insta::assert_snapshot!(check(script) + &check(calls));
}

#[test]
fn mistakes_in_a_run_are_errors_with_a_place() {
    let script = r#"
called(echo, Name) :- text("{It}", [echo], Name).
action count(_, N) says "{N#loaf#loaves}".
npc a steps do(count(a, many)).
npc b steps Values = [], text("{It}", Values, _).
npc c steps text(_, [], _).
npc d steps text("{It}", it, _).
npc e steps text("{It}", [echo], _).
"#;
    insta::assert_snapshot!(run(script));
}
