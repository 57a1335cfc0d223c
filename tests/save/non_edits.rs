//! Renamed variables, unrelated declarations and other line ends are no edit to a running world.

use std::fs;
use std::path::Path;

use crate::common::{files, render};
use crate::playback::{Script, ending};

fn renamed(text: &str) -> String {
    text.replace("Who", "Actor").replace("Thing", "Object")
}

fn with_unrelated(text: &str) -> String {
    let unrelated = "action hum(_).  script doze steps sleep(1).
                     goal idle for nobody steps do(hum(nobody)), doze.";
    format!("{unrelated}\n{text}")
}

fn as_on_windows(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

/// Before every tick the run moves between the script and its changed text, to a world with a new
/// seed. It must go as an unbroken run does, whose lines are returned.
fn check_changes(path: &Path, changes: &[fn(&str) -> String]) -> Vec<String> {
    let script = Script::read(path);
    let unbroken = script.unbroken(1);
    for (change, is_reload) in changes.iter().flat_map(|own| [(own, false), (own, true)]) {
        let texts = [&script.changed(change), &script];
        let mut world = script.load(1);
        for tick in 0..script.last_tick() as usize {
            let mut next = texts[tick % 2].load(2 + tick as u64);
            let notes = if is_reload {
                world.reload(next)
            } else {
                let notes = next.restore(&world.save().unwrap());
                world = next;
                notes
            };
            assert_eq!(render(&notes.unwrap()), "", "{} after tick {tick}", path.display());
            assert_eq!(script.tick(&mut world), unbroken[tick], "{}", path.display());
        }
        assert_eq!(Some(&ending(&mut world)), unbroken.last(), "{}", path.display());
    }
    unbroken.concat()
}

/// How many lines of the script's run hold each of `texts`.
fn counts<const N: usize>(name: &str, texts: [&str; N]) -> [usize; N] {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/save/scripts/{name}.npc"));
    let run = check_changes(&path, &[renamed, with_unrelated, as_on_windows]);
    texts.map(|text| run.iter().filter(|line| line.contains(text)).count())
}

#[test]
fn an_action_with_keeps_keeps_its_values() {
    assert_eq!(counts("keeps", ["fact used(ann,saw)", "action_failed"]), [1, 0]);
}

#[test]
fn a_host_action_keeps_its_ticket() {
    assert_eq!(counts("ticket", ["fact through(ann,gate)", "game start", "cancel"]), [1, 1, 0]);
}

#[test]
fn a_known_failure_is_not_repeated() {
    assert_eq!(counts("hidden", ["action_failed", "fact left_by(east)"]), [2, 1]);
}

#[test]
fn random_facts_and_a_random_cast_are_not_drawn_again() {
    assert_eq!(counts("dice", ["fact dealt(", "end npc"]), [1, 4]);
}

#[test]
fn every_kind_of_step_goes_on_after_an_unrelated_declaration() {
    let paths = files("tests/save/corpus", "npc").into_iter();
    // A search that a budget has paused starts again, so those runs may differ.
    for path in paths.filter(|path| !fs::read_to_string(path).unwrap().contains("% budget")) {
        check_changes(&path, &[with_unrelated]);
    }
}

#[test]
fn a_further_load_keeps_a_random_cast_that_a_save_brought() {
    let script = Script::read(Path::new("tests/save/scripts/dice.npc"));
    let (mut first, mut second) = (script.load(1), script.load(2));
    second.restore(&first.save().unwrap()).unwrap();
    let notes = second.extend(npc::World::builder().source("more.npc", "npc cook.")).unwrap();
    assert_eq!(render(&notes), "");
    assert_eq!(second.npcs(), [first.npcs(), vec!["cook".into()]].concat());
}

#[test]
fn moving_a_section_of_an_action_keeps_its_values() {
    let script = |sections: [&str; 2]| {
        format!(
            "pair(a, b).  action take(_) {} keeps true takes 3.  npc ann steps do(take(ann)).",
            sections.join(" ")
        )
    };
    let (needs, causes) = ("needs pair(X, Y)", "causes got(Y, X)");
    let mut world = crate::common::load(&script([needs, causes]));
    crate::ticks(&mut world, 1);
    world.remove(&crate::common::term("pair(a, b)")).unwrap();
    let mut world = crate::restored(&script([causes, needs]), &world.save().unwrap());
    crate::ticks(&mut world, 2);
    assert_eq!(crate::facts(&mut world), "got(b,a).");
}

#[test]
fn format_1_takes_the_other_line_end_as_no_edit() {
    let script = Script::read(Path::new("tests/save/corpus/plans.npc"));
    let save = fs::read_to_string("tests/save/corpus/plans-2.json").unwrap();
    // A queue that makes no sense is refused in the same scripts, and given up in edited ones.
    let mut file: serde_json::Value = serde_json::from_str(&save).unwrap();
    file.as_object_mut().unwrap().remove("checksum");
    let terms = file["world"]["terms"].as_array_mut().unwrap().iter_mut();
    terms
        .filter(|term| term[0] == "at" && term.get(4).is_some())
        .for_each(|at| at[1] = 9999.into());
    let is_edit = |change: fn(&str) -> String| {
        script.changed(change).load(0).restore(&file.to_string()).is_ok()
    };
    assert_eq!(
        [is_edit(str::to_owned), is_edit(as_on_windows), is_edit(with_unrelated)],
        [false, false, true]
    );
}
