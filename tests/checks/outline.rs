//! Definitions and references.

use npc::{Symbol, World};

#[test]
fn a_broken_file_has_an_outline_of_what_could_be_read() {
    let script = "\
% Where things are,
% people too.
at(jim, hall).
at(key, attic).

:- dynamic alarm/0.   % Set by the game.
this is (broken.

/* Walks, in one turn. */
action go(Who, To) needs not(alarm) causes not(at(Who, _)), at(Who, To), moved(Who).
script flee(Who) steps do(go(Who, yard)), maplist(moved, [Who]).
npc jim steps flee(jim).
test \"jim flees\" steps wait(at(jim, yard)).
";
    let outline = World::builder().source("test.npc", script).check();
    let line = |symbol: &Symbol| {
        let Symbol { kind, name, arity, place, head, comment, .. } = symbol;
        format!("{place} {kind} {name}/{arity} {head} {comment:?}\n")
    };
    let lines = |symbols: &[Symbol]| symbols.iter().map(line).collect::<String>();
    assert_eq!(outline.diagnostics.len(), 1);
    insta::assert_snapshot!(format!(
        "{}\n{}",
        lines(&outline.definitions),
        lines(&outline.references)
    ));
}

#[test]
fn definitions_reach_into_the_library() {
    let outline = World::builder().source("test.npc", ":- use_module(library(rooms)).").check();
    let take = outline.definitions.iter().find(|symbol| symbol.name == "take").unwrap();
    assert_eq!((take.kind, take.place.file()), ("action", "library(rooms)"));
    assert!(!take.comment.is_empty());
    let file = outline.references.iter().find(|symbol| symbol.kind == "file").unwrap();
    assert_eq!((file.place.file(), file.whole.file()), ("test.npc", "library(rooms)"));
}
