//! `npc play`, from a pipe.

use insta::assert_snapshot;

use crate::desk::Desk;

const SHOP: &str = "\
player(me).
here(brass_key).  here(iron_key).  here(café_crème).  here(bag_of_gold).  here(coin(2)).  here(ruby).
called(coin(2), \"Nora's penny\").
person(nora).  way(up).  fits(brass_key, desk).  locked(desk).  here(\"tea cup\").
verb(get, pick_up).  verb(z, wait).
command([xyzzy], go(me, up)).
hide here(ruby) from me.

action pick_up(Who, Thing) needs here(Thing) causes not(here(Thing)), holding(Who, Thing).
action give(Who, Thing, To) needs holding(Who, Thing), person(To) causes not(holding(Who, Thing)).
action unlock(Who, Thing, Key)
    needs locked(Thing), holding(Who, Key), fits(Key, Thing) causes not(locked(Thing)).
action go(_, Way) needs way(Way).
action bet(_, Amount) needs number(Amount).
action nap(_) takes 3.
";

/// The actions that `input` leads to, with their ticks.
fn done(input: impl AsRef<[u8]>) -> String {
    let ran = Desk::with(SHOP).typing("play a.npc --actions", input);
    let actions = ran.ends(0, &[]).out.lines().filter(|line| !line.starts_with('>'));
    actions.collect::<Vec<_>>().join(" ")
}

#[test]
fn many_spellings_give_the_same_action() {
    for (expected, spellings) in [
        (
            "pick_up(me,brass_key)",
            "pick up brass_key|Pick the BRASS key up!|get “brass key”.|get\u{a0}brass",
        ),
        (
            "pick_up(me,café_crème)",
            "get CAFÉ CRÈME|get cafe\u{301} cre\u{300}me|get the cafe-creme",
        ),
        ("pick_up(me,bag_of_gold)", "get a bag of gold|get bag gold|get gold"),
        ("pick_up(me,coin(2))", "get coin 2|get Nora’s penny|get penny|get coin(2)."),
        ("pick_up(me,\"tea cup\")", "get the tea cup|get cup"),
        ("go(me,up)", "go up|go(me, up).|XYZZY|\tgo,  up"),
        ("bet(me,-2.5)", "bet -2.5."),
    ] {
        for typed in spellings.split('|') {
            assert_eq!(done(typed), format!("1: {expected}"), "{typed}");
        }
    }
}

#[test]
fn the_world_decides_among_readings() {
    for (typed, expected) in [
        ("Unlock the desk with the brass key", "unlock(me,desk,brass_key)"),
        ("unlock desk", "unlock(me,desk,brass_key)"),
        ("give key to Nora", "give(me,brass_key,nora)"),
        ("give Nora the key", "give(me,brass_key,nora)"),
        ("give it to Nora", "give(me,brass_key,nora)"),
        ("get key", "pick_up(me,iron_key)"),
    ] {
        assert!(
            done(format!("get brass key\n{typed}")).ends_with(&format!("2: {expected}")),
            "{typed}"
        );
    }
}

#[test]
fn a_command_that_is_not_done_says_why_and_takes_no_time() {
    let long = format!("get{}", " key".repeat(30));
    let input = format!(
        "gte key\nfrobnicate\nget key\nget bras key\nget ruby\ngive\ngive nora gold\nunlock desk\n\
         nap now\n\n?!\n# get gold\n{long}\nhelp\ngo up\n"
    );
    assert_snapshot!(Desk::with(SHOP).screen("play a.npc --actions", &input));
}

#[test]
fn waiting_and_long_actions_take_their_ticks() {
    assert_eq!(done("wait\nz\nwait 3\nnap\ngo up\nQuit.\ngo up"), "8: nap(me) 9: go(me,up)");
}

#[test]
fn input_may_be_saved_in_any_usual_way() {
    let expected = "1: pick_up(me,café_crème) 2: go(me,up)";
    let utf16 = "\u{feff}get café crème\r\ngo up".encode_utf16().flat_map(u16::to_le_bytes);
    assert_eq!(done(utf16.collect::<Vec<_>>()), expected);
    assert_eq!(done("\u{feff}get café crème\rgo up\r"), expected);
    let windows = b"get \x93caf\xe9 cr\xe8me\x94\ngo up";
    assert_eq!(done(windows), expected);
    Desk::with(SHOP).typing("play a.npc", windows).ends(0, &["Windows-1252", "UTF-8"]);
}

#[test]
fn undo_save_and_restore() {
    let input = "save a.npc\nundo\nget gold\nundo\nget gold\nsave My Game\ngo up\nrestore none\nrestore \"My Game\"\n\
                 get gold\ngo up\nundo\nundo\ngo up\n";
    assert_snapshot!(Desk::with(SHOP).screen("play a.npc --actions", input));
}

#[test]
fn a_saved_game_goes_on_at_its_prompt() {
    let desk = Desk::with(format!("{SHOP}npc clock steps while(true, [now(T), print(T), nl])."));
    desk.typing("play a.npc --save s", "wait\n").prints("1\n>wait\n2\n");
    desk.typing("play a.npc --load s", "wait\n").prints(">wait\n3\n");
    desk.typing("play a.npc --ticks 1", "wait\nwait\n").prints("1\n>wait\n");
}

#[test]
fn a_script_can_describe_answer_and_refuse() {
    let desk = Desk::with(
        "player(me).  at(me, hall).
         action go(Who, To) needs at(Who, hall), To = yard causes not(at(Who, hall)), at(Who, To).
         look :- myself(Me), at(Me, Room), print(Room), nl.
         opening :- look.
         scene(Room) :- at(me, Room).
         free_command([look], look).
         refusal(go(_, _), \"A wall is in the way.\").",
    );
    let expected = "hall\n>look\nhall\n>go yard\nyard\n>go hall\nA wall is in the way.\n";
    assert_eq!(desk.screen("play a.npc", "look\ngo yard\ngo hall\n"), expected);
}

#[test]
fn a_long_action_that_fails_says_so_once_and_leaves_the_turn() {
    let desk = Desk::with(
        "player(me).  light.  action read(_) needs light takes 3.  action sigh(_).
         npc wind steps sleep(1), retract(light).",
    );
    let ran = desk.typing("play a.npc --actions", "read\nsigh\n");
    assert_eq!(ran.ends(0, &["You had to stop"]).err.lines().count(), 1);
    assert!(ran.out.ends_with("2: sigh(me)\n"), "{}", ran.out);
}

#[test]
fn an_error_in_needs_is_the_scripts_unless_the_player_made_up_the_word() {
    let desk =
        Desk::with("player(me).\naction sum(_) needs _ is foo + 1.\naction bet(_, N) needs N > 0.");
    desk.typing("play a.npc", "sum").ends(1, &["error[", "a.npc:2:"]);
    desk.typing("play a.npc", "bet plenty").ends(0, &["plenty"]);
}

#[test]
fn a_game_needs_a_player() {
    Desk::with("npc a.").npc("play a.npc").ends(1, &["player(me)"]);
}
