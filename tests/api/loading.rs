use std::io::ErrorKind;

use npc::{Limits, World};

use crate::common::{answers, load, run_ticks, transcript};

#[test]
fn a_failed_load_gives_every_diagnostic() {
    let builder = World::builder().source("a.npc", "one(1.\ntwo(2.\n").source("b.npc", "three(.\n");
    let errors = builder.build().unwrap_err();
    let places: Vec<_> = errors.iter().map(|error| &error.labels()[0]).collect();
    let places: Vec<_> = places.iter().map(|place| (place.file(), place.line())).collect();
    assert_eq!(places, [("a.npc", 1), ("a.npc", 2), ("b.npc", 1)]);
    assert_eq!(miette::Diagnostic::related(&errors).unwrap().count(), 3);
}

#[test]
fn files_come_only_through_the_loader() {
    let script = ":- include('../shared/names.npc').";
    assert!(
        World::from_source("town/main.npc", script).unwrap_err().to_string().contains("loader")
    );

    let mut asked = Vec::new();
    let world = World::builder().file("town/main.npc").loader(|path| {
        asked.push(path.to_owned());
        match path {
            "town/main.npc" => Ok(script.into()),
            "shared/names.npc" => Ok("name(ann).".into()),
            _ => Err(ErrorKind::NotFound.into()),
        }
    });
    assert_eq!(answers(&mut world.build().unwrap(), "name(X)"), ["X = ann"]);
    assert_eq!(asked, ["town/main.npc", "shared/names.npc"]);
}

#[test]
fn output_before_an_error_is_not_lost() {
    let mut printed = String::new();
    let builder = World::builder().source("a.npc", ":- print(hello).\n:- throw(oops).");
    assert!(builder.output(|text| printed.push_str(text)).build().is_err());
    assert_eq!(printed, "hello");
}

#[test]
fn going_back_to_before_a_halt_undoes_it() {
    let mut world = load("npc ann steps halt(3).");
    let start = world.snapshot();
    world.tick(&mut (), None);
    assert_eq!(world.halted(), Some(3));
    world.rewind(&start).unwrap();
    assert_eq!(world.halted(), None);
}

#[test]
fn initialization_runs_last_and_may_halt() {
    let mut world = load(":- initialization(main).  :- print(a).  main :- print(b), halt(3).");
    assert_eq!((transcript(&world.take_events()).as_str(), world.halted()), ("ab", Some(3)));
}

#[test]
fn checking_runs_nothing() {
    let outline = World::builder().source("a.npc", ":- throw(oops).  sound :- missing.").check();
    let codes: Vec<_> = outline.diagnostics.iter().map(|found| found.code()).collect();
    assert_eq!(codes, ["unknown-predicate"]);
}

#[test]
fn the_seed_decides_the_run_on_any_thread() {
    let run = |seed| {
        let script = "npc die steps while(true, [random_between(1, 6, N), print(N)]).";
        let mut world = World::builder().source("a.npc", script).seed(seed).build().unwrap();
        std::thread::spawn(move || transcript(&run_ticks(&mut world, 30)))
    };
    let [first, again, other] = [1, 1, 2].map(run).map(|thread| thread.join().unwrap());
    assert!(first == again && first != other);
}

#[test]
fn limits_apply_while_loading() {
    let mut limits = Limits::default();
    limits.directive_work = 1_000;
    let errors = World::builder().source("a.npc", ":- repeat, fail.").limits(limits).build();
    assert!(errors.unwrap_err().to_string().contains("directive_work"));
}

#[test]
fn an_extension_with_broken_text_changes_nothing() {
    let mut world = load("at(ann, hall).");
    assert!(world.extend(World::builder().source("b", "at(bob, hall).  oops(.")).is_err());
    assert_eq!(answers(&mut world, "at(Who, _)"), ["Who = ann"]);

    let late = "script nap steps sleep(1).  npc cat steps nap.  :- initialization(throw(oops)).";
    assert!(world.extend(World::builder().source("late", late)).is_err());
    assert_eq!(world.npcs(), ["cat".into()]);

    let more = "action wave(Who) says \"{Who} waves.\".  npc ann steps do(wave(ann)).";
    world.extend(World::builder().source("c", more)).unwrap();
    assert_eq!(transcript(&run_ticks(&mut world, 5)), "Ann waves.\n");
}
