//! Includes and directives.

use std::io::ErrorKind;

use npc::{Builder, Limits, World};

use crate::common::{answers, load, render, run};

/// A builder for the first of `files`, whose loader knows the rest.
fn project<'a>(files: &'a [(&str, &str)]) -> Builder<'a> {
    World::builder().file(files[0].0).loader(|path| {
        let file = files.iter().find(|(name, _)| *name == path);
        file.map(|(_, text)| text.as_bytes().to_vec()).ok_or(ErrorKind::NotFound.into())
    })
}

fn errors(builder: Builder) -> String {
    render(&builder.build().unwrap_err())
}

#[test]
fn an_include_is_relative_to_its_file_and_read_in_place() {
    let files = [
        ("game/main.npc", "n(1).  :- include('town/inn.npc').  n(4).  4 is_after 3."),
        ("game/town/inn.npc", "n(2).  :- include('../shared/./ops')."),
        ("game/shared/ops.npc", ":- op(700, xfx, is_after).  n(3)."),
    ];
    let mut world = project(&files).build().unwrap();
    assert_eq!(answers(&mut world, "findall(N, n(N), All)"), ["All = [1,2,3,4]"]);
    assert!(project(&files).check().diagnostics.is_empty());
}

#[test]
fn ensure_loaded_reads_a_file_once_and_include_each_time() {
    let main =
        ":- ensure_loaded(a), ensure_loaded('./a.npc').  :- [a].  :- include(b).  :- include(b).";
    let files = [("main.npc", main), ("a.npc", "a.  :- ensure_loaded(main)."), ("b.pl", "b.")];
    let mut world = project(&files).build().unwrap();
    assert_eq!((answers(&mut world, "a").len(), answers(&mut world, "b").len()), (1, 2));
}

#[test]
fn a_file_that_is_included_twice_gets_a_warning() {
    let warnings = |word: &str| {
        let second = format!(":- {word}('./cast.npc').");
        let main = ":- include('cast.npc').  :- include('inn.npc').";
        let files = [("main.npc", main), ("inn.npc", &second), ("cast.npc", "guest(ann).")];
        project(&files).check().diagnostics
    };
    let [twice] = &warnings("include")[..] else { panic!() };
    let places: Vec<&str> = twice.labels().iter().map(|label| label.file()).collect();
    assert_eq!((twice.code(), places), ("included-twice", vec!["inn.npc", "main.npc"]));
    assert!(warnings("ensure_loaded").is_empty());
}

#[test]
fn files_that_cannot_be_read_are_named() {
    let circle = [("a.npc", ":- include('b.npc')."), ("b.npc", ":- include('a.npc').")];
    let missing = [("a.npc", ":- include('b.npc').")];
    let absent = project(&missing).file("absent.npc");
    insta::assert_snapshot!(errors(project(&circle)) + &errors(absent));
}

#[test]
fn includes_nest_up_to_their_limit() {
    let chain = |depth: u64| {
        let mut limits = Limits::default();
        limits.include_depth = 2_000;
        let loader = move |path: &str| {
            let number: u64 = path.trim_end_matches(".npc").parse().unwrap();
            Ok(if number < depth {
                format!(":- include('{}.npc').", number + 1).into()
            } else {
                Vec::new()
            })
        };
        World::builder().limits(limits).file("0.npc").loader(loader).build()
    };
    assert!(chain(2_000).is_ok());
    assert!(render(&chain(2_001).unwrap_err()).contains("the limit of 2000 nested includes"));
}

#[test]
fn source_size_is_counted_over_all_files() {
    let files = [("a.npc", ":- include(b)."), ("b.npc", "fact.")];
    let with_limit = |bytes| {
        let mut limits = Limits::default();
        limits.source_bytes = bytes;
        project(&files).limits(limits)
    };
    assert!(with_limit(19).build().is_ok());
    assert!(errors(with_limit(18)).contains("--max-source"));
}

#[test]
fn includes_that_double_at_each_level_meet_the_size_limit() {
    let loader = |path: &str| {
        let next = path.trim_end_matches(".npc").parse::<u32>().unwrap() + 1;
        Ok(format!(":- include('{next}.npc').\n").repeat(if next < 30 { 2 } else { 0 }).into())
    };
    assert!(errors(World::builder().file("0.npc").loader(loader)).contains("--max-source"));
}

#[test]
fn a_directive_sees_the_clauses_above_it_and_an_initialization_all() {
    let script =
        ":- initialization(show).  n(1).  show :- forall(n(N), print(N)), nl.  :- show.  n(2).";
    assert_eq!(run(script), "1\n12\n");
}

#[test]
fn a_directive_that_fails_warns_and_one_that_throws_is_an_error() {
    let failed = render(load(":- 1 > 2.").warnings());
    let thrown = errors(World::builder().source("test.npc", ":- X is foo + 1, print(X)."));
    let mut limits = Limits::default();
    limits.directive_work = 1_000;
    let endless = errors(
        World::builder().limits(limits).source("test.npc", ":- repeat, fail.  :- repeat, fail."),
    );
    insta::assert_snapshot!(failed + &thrown + &endless);
}

#[test]
fn halt_ends_the_load() {
    let mut world = load("early.  :- halt(3).  late.");
    assert_eq!((world.halted(), world.facts().unwrap()), (Some(3), vec!["early".into()]));
}

#[test]
fn checking_runs_only_what_reading_needs() {
    let script = ":- op(700, xfx, likes), throw(ran).  :- initialization(throw(ran)).  a likes b.";
    assert_eq!(crate::common::check(script), "");
}

#[test]
fn a_predicate_exists_once_an_effect_or_an_assert_names_it() {
    let script = "action a(Who) causes if(true, [not(tired(Who))]).  later :- assertz(done).
                  :- \\+ tired(_), \\+ done, print(neither).";
    assert_eq!(run(script), "neither");
}

#[test]
fn grammar_rules_and_the_quotes_flag_apply_as_they_come() {
    let script = ":- set_prolog_flag(double_quotes, codes).
                  as --> [] ; \"a\", as.
                  action hum(Who) says \"{Who} hums.\".
                  npc jim steps phrase(as, \"aaa\"), do(hum(jim)).";
    assert_eq!(run(script), "Jim hums.\n");
}

#[test]
fn the_files_of_one_directive_are_read_in_order_and_side_by_side() {
    let files =
        [("main.npc", ":- [a, b].  n(3)."), ("a.npc", "n(1)."), ("b.npc", "n(2).  :- include(a).")];
    let mut world = project(&files).build().unwrap();
    assert_eq!(answers(&mut world, "findall(N, n(N), All)"), ["All = [1,2,1,3]"]);
}

#[test]
fn conditional_directives_choose_the_text_to_load() {
    let script = "
        :- if(current_predicate(missing/0)).  n(1).  :- if(true).  n(2).  :- else.  n(3).  :- endif.
        :- elif(1 < 2).  n(4).  :- if(fail).  n(5).  :- else.  n(6).  :- endif.
        :- else.  n(7).
        :- endif.  n(8).";
    assert_eq!(answers(&mut load(script), "findall(N, n(N), All)"), ["All = [4,6,8]"]);
    let errors = |script| errors(World::builder().source("test.npc", script));
    assert!(errors(":- if(fail).  n(1).").contains("this if has no endif"));
    assert!(errors(":- endif.").contains("no if comes before"));
}

#[test]
fn a_predicate_that_only_an_effect_names_replaces_a_step() {
    let script = "action settle(_) causes claim(ann, land).
                  npc ann steps do(settle(ann)), claim(Who, land), print(Who).";
    assert!(load(script).warnings().is_empty());
    assert_eq!(run(script), "ann");
}
