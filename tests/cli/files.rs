//! The files that the command reads and writes.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::Value;

use crate::desk::{Desk, HOUSE};

#[test]
fn a_missing_file_gets_a_suggestion() {
    let desk = Desk::with("");
    desk.write("maps/tavern.npc", "");
    desk.npc("run maps/tavren.npc").ends(1, &["no such file", "did you mean maps/tavern.npc?"]);
    desk.npc("check maps/tavern").ends(1, &["did you mean maps/tavern.npc?"]);
    desk.npc("run a.npc --language maps").ends(1, &["this is a folder"]);
}

#[test]
fn a_folder_stands_for_its_scripts_and_each_loads_once() {
    let desk = Desk::with("");
    desk.write("inn [old]/b.npc", ":- include(c).  :- print(b).");
    desk.write("inn [old]/A.NPC", ":- print(a).");
    desk.write("inn [old]/c.npc", ":- print(c).");
    for other in ["._b.npc", "notes.txt", "parts/d.npc"] {
        desk.write(&format!("inn [old]/{other}"), "not a script");
    }
    desk.npc("query inn~[old] -g true").prints("acb");
    desk.write("inn [old]/b.npc", ":- include(c).  oops(");
    desk.npc("check inn~[old]").ends(1, &["b.npc:1:21", "found 1 error"]);

    desk.write("circle/one.npc", ":- include(two).");
    desk.write("circle/two.npc", ":- include(one).");
    desk.npc("check circle").ends(1, &["include"]);
    desk.write("empty/notes.txt", "");
    desk.npc("run empty").ends(1, &["the folder empty has no .npc file"]);
}

#[test]
fn a_wildcard_works_where_no_shell_has_expanded_it() {
    let desk = Desk::with("");
    for name in ["b1", "a1", "a22", ".a3"] {
        desk.write(&format!("inn [old]/{name}.npc"), format!(":- print('{name}')."));
    }
    desk.npc("query inn~[old]/*.npc -g nl").prints("a1a22b1\n");
    desk.npc("query inn~[old]/?1.npc -g nl").prints("a1b1\n");
    desk.npc("run inn~[old]/z*.npc").ends(1, &["no file matches inn [old]/z*.npc"]);
}

#[test]
fn paths_may_hold_spaces_and_includes_are_relative() {
    let desk = Desk::with("");
    desk.write("my game/main file.npc", ":- include('the parts/one.npc').");
    desk.write("my game/the parts/one.npc", ":- include('../twö.npc').");
    desk.write("my game/twö.npc", "npc a steps print(hello).");
    desk.npc("run my~game/main~file.npc --save my~game/a~save").prints("hello");
    assert!(desk.path("my game/a save").exists());
}

#[test]
fn a_script_includes_only_from_the_allowed_folders() {
    let desk = Desk::with("secret(xyzzy).");
    let mut outside = vec!["../a.npc".to_owned(), "../none.npc".into(), "x/../../a.npc".into()];
    outside.push(desk.path("a.npc").display().to_string());
    desk.write("mod/main.npc", "");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(desk.path("a.npc"), desk.path("mod/link.npc")).unwrap();
        outside.push("link.npc".into());
    }
    for path in outside {
        desk.write("mod/main.npc", format!(":- include({path:?})."));
        let ran = desk.npc("query mod/main.npc -g secret(X)");
        assert!(!ran.ends(1, &["--allow-dir"]).err.contains("xyzzy"));
        if !path.contains("none") {
            desk.npc("query mod/main.npc -g secret(X) --allow-dir .").prints("X = xyzzy\n");
        }
    }
}

#[cfg(unix)]
#[test]
fn a_script_may_come_through_a_pipe() {
    Desk::with("").typing("run /dev/stdin", "npc a steps print(hello).").prints("hello");
}

#[test]
fn a_saved_run_goes_on_as_if_it_had_not_stopped() {
    let dice = "npc dice steps while(true, [random_between(1, 99, N), print(N), nl]).";
    let desk = Desk::with(format!(":- print(loading), nl.\n{HOUSE}{dice}"));
    let first = desk.npc("run a.npc --actions --ticks 2 --save s.json").out;
    let second = desk.npc("run a.npc --actions --ticks 3 --load s.json --save s.json").out;
    desk.npc("run a.npc --actions --ticks 5").prints(&(first + &second));
    assert_eq!(fs::read_dir(desk.path("")).unwrap().count(), 2, "a draft was left behind");
}

#[test]
fn a_damaged_save_is_refused_and_kept() {
    let desk = Desk::with(HOUSE);
    desk.npc("run a.npc --ticks 1 --save s.json").prints("");
    let cut = desk.read("s.json")[..40].to_owned();
    desk.write("s.json", &cut);
    assert_eq!(desk.npc("run a.npc --load s.json --save s.json").ends(1, &["s.json"]).out, "");
    assert_eq!(desk.read("s.json"), cut);
}

#[test]
fn files_that_cannot_be_written_are_refused_before_the_run() {
    let desk = Desk::with(HOUSE);
    for option in ["--save", "--report", "--events"] {
        assert_eq!(desk.npc(&format!("run a.npc {option} none/x")).ends(1, &["none/x"]).out, "");
        desk.npc(&format!("run a.npc {option} ./a.npc")).ends(2, &["overwritten"]);
    }
    assert_eq!(desk.read("a.npc"), HOUSE);
}

#[test]
fn events_are_json_lines() {
    let desk = Desk::with(HOUSE);
    assert_eq!(desk.npc("run a.npc --events e.jsonl").out, desk.npc("run a.npc").out);
    let text = desk.read("e.jsonl");
    assert!(text.lines().all(|line| serde_json::from_str::<Value>(line).unwrap()["tick"].is_i64()));
    assert!(text.contains("unlock") && text.contains("Jim walks"));
}

#[test]
fn a_report_holds_a_scripts_text_only_as_data() {
    let desk = Desk::with("npc '</script><b>' steps print('<!--</script>').");
    desk.npc("run a.npc --report r.html").ends(0, &[]);
    let page = desk.read("r.html");
    assert_eq!((page.matches("</script>").count(), page.contains("<!--")), (2, false));
    assert!(!page.contains("://"));
}

#[test]
fn a_watched_run_takes_in_good_edits_and_survives_bad_ones() {
    let desk =
        Desk::with(":- include('word.npc').\nnpc a steps while(true, [word(W), print(W), nl]).");
    desk.write("word.npc", "word(one).");
    let (reader, writer) = std::io::pipe().unwrap();
    let mut command = desk.command("run a.npc --watch --delay 5 --ticks 4000");
    command.stdin(Stdio::null()).stdout(writer.try_clone().unwrap()).stderr(writer);
    let mut child = command.spawn().unwrap();
    drop(command);
    let mut lines = BufReader::new(reader).lines().map(Result::unwrap);
    let mut expect = |part: &str| assert!(lines.any(|line| line.contains(part)), "no {part}");
    expect("one");
    desk.write("word.npc", "word(broken");
    expect("was not loaded");
    expect("one");
    // As many editors save.
    desk.write("draft", "word(two).");
    fs::rename(desk.path("draft"), desk.path("word.npc")).unwrap();
    expect("two");
    drop(lines);
    assert!(child.wait().unwrap().success());
}

#[test]
fn no_script_of_a_folder_is_overwritten_whatever_the_case_of_its_ending() {
    let desk = Desk::with("");
    desk.write("game/B.NPC", "b.");
    desk.npc("run game --save game/B.NPC").ends(2, &["would be overwritten"]);
}
