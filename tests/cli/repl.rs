//! The REPL, from a pipe.

use insta::assert_snapshot;

use crate::desk::{Desk, HOUSE};

/// What was typed, and then what came of it.
fn session(input: &str) -> String {
    format!("{input}---\n{}", Desk::with(HOUSE).screen("a.npc", input))
}

#[test]
fn a_semicolon_asks_for_more_answers() {
    let input = "member(X, [1, 2, 3]).\n;\nbetween(1, 3, X).\n*\nX = 1 ; fail.\n;\n\
                 ?- print(a),\n\n  X = 'a. b'. fail.\nX = last";
    let expected = "X = 1 ;\nX = 2 .\nX = 1 ;\nX = 2 ;\nX = 3.\nX = 1 ;\nfalse.\n\
                    a\nX = 'a. b'.\nfalse.\nX = last.\n";
    Desk::with("").typing("", input).prints(expected);
}

#[test]
fn facts_rules_and_declarations_can_be_added() {
    let input = ":add awake(cat)\nloud(X) :-\n  awake(X).\naction purr(Who)\n  needs loud(Who)\n  \
                 says \"{Who} purrs.\".\nnpc cat steps do(purr(cat)), sleep(9).\n:tick\n";
    Desk::with("").typing("repl", input).prints("1: purr(cat)\nCat purrs.\n");
}

#[test]
fn time_goes_on_and_back() {
    assert_snapshot!(session(
        ":back\n:tick\n:until at(jim, study)\n:tick 600\n:back 600\n:facts locked\n:back\n\
         :facts at(jim, _)\n:back 9\n:until at(jim, roof)\n:reset\n:trace jim\n:tick.\n"
    ));
}

#[test]
fn going_back_keeps_what_was_typed_before() {
    let input = ":tick 2\n:add late\n:tick 300\n:back 10\n:facts late\n:back 291\n:facts late\n";
    assert_eq!(Desk::with("").typing("", input).ends(0, &["to tick 1", "no facts"]).out, "late.\n");
}

#[test]
fn an_npc_can_be_questioned() {
    assert_snapshot!(session(
        ":tick\nnotify(jim, noise).\n:tick\n:npcs\n:queue jim\n:why jim\n:whynot jim work\n\
         :whynot jim unlock(jim, desk)\n:as jim at(ghost, _)\nat(ghost, _).\n:facts ghost\n\
         :facts exit/2\n:plan jim not(locked(desk))\n\
         :plan jim not(locked(desk)) protects at(jim, hall)\n\
         :run jim achieve(at(jim, study)),\n:run jim [achieve(at(jim, study)),\n print(here)]\n\
         :remove at(_, study)\n"
    ));
}

#[test]
fn mistakes_say_what_to_type() {
    assert_snapshot!(session(
        ":tikc\n:re\n:why\n:why jmi\n:why Jim\n:tick soon\n:npcs all\n:load none.npc\n;\n\
         hungry(jim).\nnpcs.\nat(jim hall).\n:help finall\nlocked(X)\n:quit\nfail.\n"
    ));
}

#[test]
fn help_knows_commands_keywords_and_names() {
    assert_snapshot!(session(":help\n:help :back\n:help move\n:help append/3\n:help veto\n"));
}

#[test]
fn dots_that_name_a_folder_are_no_full_stop() {
    for folder in [".", "more/.."] {
        let desk = Desk::with("extra(1).");
        desk.write("more/notes.txt", "");
        assert_eq!(desk.typing("repl", format!(":load {folder}\nextra(X).\n")).out, "X = 1.\n");
    }
}

#[test]
fn files_can_be_loaded_and_worlds_saved() {
    let desk = Desk::with(HOUSE);
    desk.write("more files/b.npc", ":- print(hello), nl.\nextra(1).");
    let input =
        ":load more files/b.npc\nextra(X).\n:tick\n:save s.json\n:tick\n:restore s.json\nnow(T).\n";
    let ran = desk.typing("a.npc", input);
    assert!(ran.out.starts_with("hello\nX = 1.\n") && ran.out.ends_with("T = 1.\n"), "{}", ran.out);
}

#[test]
fn a_pipe_keeps_the_limit_on_work_and_halt_leaves() {
    let ran = Desk::with("").typing("--max-work 1000", "repeat, fail.\ntrue.\nhalt(4).\ntrue.\n");
    assert_eq!(ran.ends(4, &["--max-work"]).out, "true.\n");
}
