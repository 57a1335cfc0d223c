use npc::tools::{Options, Play};
use npc::{Language, World};

use crate::language;

const YARD: &str = r#"
    :- use_module(library(rooms)).
    player(me).  at(me, yard).  exit(yard, north, shed).
    person(otto).  at(otto, yard).  person(ida).  at(ida, shed).  npc otto.  npc ida.
    container(box).  at(box, yard).  opened(box).
    portable(Thing) :- member(Thing, [ball, bat, salt_and_pepper]).
    at(ball, yard).  at(bat, yard).  at(salt_and_pepper, yard).
    called(ida, "Mrs. Lock").
    opening.
    scene(nowhere).
    reaction obey(Action) for otto on requested(me, Action) steps try(Action).
"#;

/// What the prompt shows for each line.
fn shown(script: &str, language: Option<Language>, lines: &[&str]) -> Vec<String> {
    let mut world = World::builder().source("a.npc", script).language(language).build().unwrap();
    let mut play = Play::new(&Options::default());
    play.begin(&mut world, &mut String::new()).unwrap();
    let answer = |line: &&str| {
        let mut text = String::new();
        play.enter(&mut world, line, &mut text);
        text.lines().collect::<Vec<_>>().join(" ")
    };
    lines.iter().map(answer).collect()
}

#[track_caller]
fn expect(script: &str, exchanges: &[(&str, &str)]) {
    let (lines, answers): (Vec<_>, Vec<_>) = exchanges.iter().copied().unzip();
    assert_eq!(shown(script, None, &lines), answers);
}

#[test]
fn a_verb_takes_a_list() {
    expect(
        YARD,
        &[
            ("pick up the ball and the bat", "You take the ball. You take the bat."),
            (
                "put ball, and bat in the box",
                "You put the ball in the box. You put the bat in the box.",
            ),
            ("take salt and pepper", "You take the salt and pepper."),
            ("take ball, box and bat", "You take the ball from the box. You cannot carry the box."),
            ("take bat", "You take the bat from the box."),
            ("give otto ball and bat", "You give the ball to Otto. You give the bat to Otto."),
            ("x box and otto", "The box is open. Otto carries the ball and the bat."),
        ],
    );
}

#[test]
fn all_is_each_thing_for_which_the_action_is_possible() {
    expect(
        YARD,
        &[
            ("drop all", "There is nothing to drop."),
            ("take everything but the bat and the salt and pepper", "You take the ball."),
            ("take all", "You take the bat. You take the salt and pepper."),
            (
                "put all except bat in box",
                "You put the ball in the box. You put the salt and pepper in the box.",
            ),
            ("undo. i", "Undone: it is tick 5 again. You carry the bat and the salt and pepper."),
        ],
    );
}

#[test]
fn a_line_runs_up_to_its_first_command_that_is_not_done() {
    expect(
        YARD,
        &[
            (
                "take ball then drop it, n.s",
                "You take the ball. You put down the ball. You go north. You go south.",
            ),
            (
                "take bat and go north; x Mrs. Lock",
                "You take the bat. You go north. You see nothing special about Mrs. Lock.",
            ),
            ("north. drop bat", "You cannot go that way."),
            (
                "drop bat. tkae bat",
                "You put down the bat. I don't understand \"tkae\". Did you mean \"take\"?",
            ),
            ("take(me, bat). go, south", "You take the bat. You go south."),
            ("quit. drop bat", ""),
        ],
    );
}

#[test]
fn again_and_z() {
    let script = r#"player(me).  action clap(_) says cycle(["Clap.", "Clap, clap."]).
        npc clock steps while(true, [now(T), print(T)])."#;
    expect(
        script,
        &[
            ("again", "There is nothing to repeat."),
            ("clap", "Clap. 2"),
            ("xyzzy", "I don't understand \"xyzzy\". Type \"help\" for the verbs."),
            ("g. again", "Clap, clap. 3Clap. 4"),
            ("z 2", "56"),
            ("g", "78"),
        ],
    );
}

#[test]
fn the_scripts_own_words_win() {
    let script = r#"player(me).  here(all).  here(ball).
        action z(_) says "Zap.".
        action take(_, It) needs here(It) says "Took {It}.".
        action shout(_, Words) says "{Words}!".
        command([say|Words], shout(me, Words))."#;
    expect(
        script,
        &[("z", "Zap."), ("take all", "Took all."), ("say hi, take ball", "[Hi,take,ball]!")],
    );
}

#[test]
fn a_request_is_an_event_that_the_script_may_obey() {
    expect(
        YARD,
        &[
            ("otto, take the ball", "Otto takes the ball."),
            ("Otto, give me the bat. z", "Otto takes the bat. Otto gives the bat to you."),
            ("otto, look", "You can ask others only to do an action."),
            ("otto, take the moon", "You know of no \"moon\" here."),
            ("box, open box", "The box does not answer."),
            ("ida, south", "Mrs. Lock is not here."),
            ("otto, north", "Otto goes north to the shed."),
            ("n. ida, south", "You go north. Mrs. Lock does not answer."),
        ],
    );
}

#[test]
fn an_action_can_be_kept_from_the_player() {
    let script = "player(me).  action wave(_).  action brood(_).  npc_only(brood).";
    let answers = shown(script, None, &["brood", "brood(me)", "help"]);
    assert_eq!(answers[..2], ["I don't understand \"brood\". Type \"help\" for the verbs."; 2]);
    assert!(answers[2].contains("wave") && !answers[2].contains("brood"), "{}", answers[2]);
}

#[test]
fn a_default_refusal_keeps_the_source_out_of_sight() {
    let script = r#"player(me).  lit.  :- dynamic wings/0.
        action fly(_) needs wings.  action swim(_) needs wings.  action read(_) needs lit takes 3.
        refusal(swim(_), "Too cold.").
        npc wind steps sleep(1), retract(lit)."#;
    assert!(shown(script, None, &["fly"])[0].contains("needs wings"));
    let script = format!("{script} default_refusal(\"Not now.\").");
    expect(&script, &[("fly", "Not now."), ("swim", "Too cold."), ("read", "You had to stop.")]);
}

#[test]
fn a_question_says_how_many_choices_it_leaves_out() {
    let question = |count: u32| {
        let script = format!(
            "player(me).  action take(_, It) needs here(It).
             :- forall(between(1, {count}, N), (atomic_list_concat([k, N, '_key'], It), assertz(here(It))))."
        );
        shown(&script, None, &["take key"]).concat()
    };
    assert_eq!(question(2), r#"Do you mean "take k1 key" or "take k2 key"?"#);
    assert!(question(6).ends_with(r#""take k5 key" or "take k6 key"?"#));
    assert!(question(7).ends_with(r#""take k6 key" or 1 other?"#));
    assert!(question(9).ends_with(r#""take k6 key" or 3 others?"#));
}

#[test]
fn a_name_that_a_rule_gives_is_no_thing_of_its_own() {
    let script = r#"player(me).  cast(cook, "Mrs Pugh").  called(Who, Name) :- cast(Who, Name).
        action greet(_, Other) causes greeted(Other).
        free_command([who], (greeted(Other), writeq(Other)))."#;
    expect(script, &[("greet pugh. who", "cook"), ("greet mrs pugh", "")]);
}

#[test]
fn commands_are_typed_in_the_language() {
    let script = r#"player(me).  here(long_sword).  here(short_sword).  here(die).  here(farm).
        action take(_, It) needs here(It) says "Took {It}.".
        action close(_, It) needs here(It) says "Closed {It}.".
        action say(_, Word) says "{Word}!"."#;
    let entries = [
        ("long sword", "l'épée longue"),
        ("short sword", "l'épée courte"),
        ("die", "le dé"),
        ("farm", "la ferme"),
        (">take", "prendre, prends"),
        (">close", "ferme"),
        (">say", "dis"),
        (">the", "le, la, l'"),
        (">it", "le, la"),
        (">at", "de"),
    ];
    let lines = [
        "Prends l’epee longue",
        "prends le dé",
        "ferme-le",
        "ferme la ferme",
        "prends l'épée",
        "take die",
        "dis ferme",
    ];
    insta::assert_snapshot!(shown(script, language("fr", &entries), &lines).join("\n"));
}

#[test]
fn an_unknown_thing_in_a_list_is_refused_by_itself() {
    expect(
        YARD,
        &[("take the ball and the spoon", "You take the ball. You do not see spoon here.")],
    );
}

#[test]
fn a_finished_game_shows_no_source_for_a_request_that_fails() {
    let script = format!("{YARD} default_refusal(\"No.\").  npc_only([eat, lock/3]).");
    let shown = shown(&script, None, &["otto, take the box", "help"]);
    assert_eq!(shown[0], "");
    assert!(!shown[1].contains(" eat,") && !shown[1].contains(" lock,"), "{}", shown[1]);
}
