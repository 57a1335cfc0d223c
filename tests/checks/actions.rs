//! What effects change, and what templates say.

use crate::common::{answers, load, run, run_ticks, term, transcript};

fn facts_after(script: &str) -> Vec<String> {
    let mut world = load(&format!("{script}  npc jim steps do(act(jim))."));
    assert_eq!(transcript(&run_ticks(&mut world, 5)), "");
    let mut facts: Vec<String> = world.facts().unwrap().iter().map(ToString::to_string).collect();
    facts.sort();
    facts
}

#[test]
fn removals_come_before_additions_and_conditions_see_neither() {
    let script = "n(1).  n(2).  action act(_) causes n(1), not(n(_)), if(n(2), [saw(2)]).";
    assert_eq!(facts_after(script), ["n(1)", "saw(2)"]);
}

#[test]
fn if_takes_the_first_solution_and_each_all_and_neither_binds_for_the_other() {
    let script = "n(1).  n(2).
        action act(_) causes if(n(X), [first(X)]), each(n(X), [each([n(Y), Y > X], [pair(X, Y)]), all(X)]),
                             if(n(3), [yes], [no]).";
    assert_eq!(
        facts_after(script),
        ["all(1)", "all(2)", "first(1)", "n(1)", "n(2)", "no", "pair(1,2)"]
    );
}

#[test]
fn a_variable_that_only_a_rules_negation_sees_is_a_free_argument() {
    let mut world = load(
        "on(cup, shelf).  on(jug, table).  on(table, floor).
         clear(Thing) :- not(on(_, Thing)).
         action lift(_Who, Thing) needs clear(Thing) causes not(on(Thing, _)), lifted(Thing).",
    );
    assert_eq!(answers(&mut world, "plan(jim, [lifted(table)], [], _, Cost)"), ["Cost = 2"]);
}

#[test]
fn a_template_names_values_and_never_reads_them_again() {
    let script = r#"called(box, "{Who}'s big_box").
        action show(Who, Thing) says "{Who} {shows|show} {{{Thing}}}.".
        action quote(Who) says "\"{Who}!\"".
        npc old_tom steps each(member(T, [box, brass_key, a_b(c_d), 1.5, "x_y"]), do(show(old_tom, T))),
                          do(quote(élise))."#;
    let expected = "Old tom shows {{Who}'s big_box}.\nOld tom shows {brass key}.\nOld tom shows {a_b(c_d)}.\n\
                    Old tom shows {1.5}.\nOld tom shows {x_y}.\n\"Élise!\"\n";
    assert_eq!(run(script), expected);
}

#[test]
fn the_player_is_you() {
    let mut world = load(
        r#"player(me).  called(me, "Hero").
           action greet(Who, Other) says "{Who} {greets|greet} {Other}.".
           npc ann steps do(greet(ann, me))."#,
    );
    let mut events = world.tick(&mut (), None);
    world.perform(&mut (), &term("greet(me, ann)")).unwrap();
    events.extend(world.take_events());
    assert_eq!(transcript(&events), "Ann greets you.\nYou greet ann.\n");
}
