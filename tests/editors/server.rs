//! What `npc lsp` answers.

use serde_json::{Value, json};

use crate::client::{Client, range};

const HOUSE: &str = "\
:- include('parts/things.npc').
% Walks to a room.
action move(Who, To)
    needs  at(Who, From), lit(To)
    causes not(at(Who, From)), at(Who, To)
    says   \"{Who} moves.\".
move(left, right).
npc jim
    steps do(move(jim, hall)), move(A, B), length([A, B], _).
";

const THINGS: &str = "\
% Where things are.
at(jim, study).
lit(Room) :- move(Room, _).
";

fn house() -> Client {
    let mut client = Client::start(&[("house.npc", HOUSE), ("parts/things.npc", THINGS)]);
    client.open("house.npc", HOUSE);
    client
}

fn alone(text: &str) -> Client {
    let mut client = Client::start(&[]);
    client.open("new.npc", text);
    client
}

fn hover(client: &mut Client, position: (u32, u32)) -> String {
    let answer = client.ask("hover", "house.npc", position);
    answer["contents"]["value"].as_str().unwrap_or_default().to_owned()
}

fn field(list: &Value, name: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| item[name].as_str().unwrap().to_owned()).collect()
}

#[test]
fn diagnostics_follow_the_text_and_go_with_it() {
    let mut client = alone("a(1)\nb(2).\nc(.\n");
    assert_eq!(
        client.diagnostics("new.npc"),
        ["0:3-4 missing-full-stop", "2:1-2 unclosed-bracket"]
    );
    client.change("new.npc", "locked(a).\nb :- lockd(a).\n");
    assert_eq!(client.diagnostics("new.npc"), ["1:5-13 unknown-predicate"]);
    client.notify(
        "textDocument/didClose",
        json!({ "textDocument": { "uri": client.uri("new.npc") } }),
    );
    assert_eq!(client.diagnostics("new.npc"), [""; 0]);
}

#[test]
fn positions_count_utf16_units_with_every_line_end() {
    for end in ["\n", "\r\n", "\r"] {
        let mut client = alone(&format!("\u{FEFF}é(1).{end}a('😀日本') :- é(1).  b('😀' 2).{end}"));
        assert_eq!(client.diagnostics("new.npc"), ["1:27-28 missing-comma"]);
        assert_eq!(client.places("definition", "new.npc", (1, 13)), ["new.npc 0:1-2"]);
    }
}

#[test]
fn definitions_cross_includes_and_keep_name_spaces_apart() {
    let mut client = house();
    let mut definition = |position| client.places("definition", "house.npc", position);
    assert_eq!(definition((3, 27)), ["parts/things.npc 2:0-3"]);
    assert_eq!(definition((8, 14)), ["house.npc 2:7-11"]);
    assert_eq!(definition((8, 32)), ["house.npc 6:0-4"]);
    assert_eq!(definition((8, 19)), ["house.npc 7:4-7"]);
    assert_eq!(definition((4, 24)), ["house.npc 3:19-23"]);
    assert_eq!(definition((0, 20)), ["parts/things.npc 0:0-0"]);
}

#[test]
fn a_definition_in_the_library_can_be_opened() {
    let mut client = alone(":- use_module(library(rooms)).\nnpc jim steps do(take(jim, key)).\n");
    let place = &client.ask("definition", "new.npc", (1, 18))[0];
    let path = place["uri"].as_str().unwrap().strip_prefix("file://").unwrap();
    let line = place["range"]["start"]["line"].as_u64().unwrap() as usize;
    let text = std::fs::read_to_string(path).unwrap();
    assert!(text.lines().nth(line).unwrap().starts_with("action take("));
}

#[test]
fn references_cover_predicates_variables_and_things() {
    let mut client = house();
    let mut references = |position| client.places("references", "house.npc", position);
    let moves = ["house.npc 6:0-4", "house.npc 8:31-35", "parts/things.npc 2:13-17"];
    assert_eq!(references((6, 1)), moves);
    let who = references((2, 13));
    assert_eq!((who.len(), who[4].as_str()), (5, "house.npc 5:13-16"));
    let jim = ["house.npc 7:4-7", "house.npc 8:18-21", "parts/things.npc 1:3-6"];
    assert_eq!(references((7, 5)), jim);
}

#[test]
fn hover_shows_comments_built_ins_and_keywords() {
    let mut client = house();
    assert_eq!(
        hover(&mut client, (8, 14)),
        "```npc\naction move(Who, To)\n```\n\nWalks to a room."
    );
    assert!(hover(&mut client, (3, 12)).ends_with("Where things are."));
    assert!(hover(&mut client, (8, 45)).starts_with("```npc\nlength("));
    assert!(hover(&mut client, (8, 11)).starts_with("```npc\ndo("));
    assert!(hover(&mut client, (2, 2)).contains("Sections: needs, causes"));
    assert!(hover(&mut client, (3, 5)).contains("must hold"));
    assert_eq!(hover(&mut client, (6, 7)), "");
}

#[test]
fn completion_works_in_a_sentence_that_does_not_parse() {
    let mut client = house();
    client
        .change("house.npc", &format!("{HOUSE}goal rest for Sleeper\n    when li\n    steps do("));
    let labels = field(&client.ask("completion", "house.npc", (10, 11)), "label");
    for wanted in ["lit", "wants", "Sleeper", "length", "achieve", "hall"] {
        assert!(labels.iter().any(|label| label == wanted), "{wanted}");
    }
    for unwanted in ["li", "Who", "recipe"] {
        assert!(labels.iter().all(|label| label != unwanted), "{unwanted}");
    }
    assert_eq!(
        field(&client.ask("completion", "house.npc", (11, 13)), "label"),
        ["Sleeper", "move"]
    );
}

#[test]
fn every_keyword_and_section_word_is_offered_with_its_meaning() {
    for (keyword, sections) in npc::declarations() {
        let mut client = alone(&format!("{keyword} x "));
        let words = sections.iter().map(|word| (*word, 99)).chain([(keyword, 0)]);
        for (word, column) in words {
            let items = client.ask("completion", "new.npc", (0, column));
            let item = items.as_array().unwrap().iter().find(|item| item["label"] == word);
            assert!(item.unwrap()["documentation"]["value"].is_string(), "{word}");
        }
    }
}

#[test]
fn the_outline_lists_what_could_be_read() {
    let mut client = house();
    client.change("house.npc", &format!("broken(.\n{HOUSE}"));
    let outline = client.ask("documentSymbol", "house.npc", (0, 0));
    assert_eq!(field(&outline, "name"), ["move/2", "move/2", "jim"]);
    assert_eq!(field(&outline, "detail"), ["action", "predicate", "npc"]);
    assert_eq!(range(&outline[0]["selectionRange"]), "3:7-11");
}

#[test]
fn an_included_file_is_checked_as_part_of_its_program() {
    let mut client = Client::start(&[("house.npc", HOUSE), ("parts/things.npc", THINGS)]);
    client.open("parts/things.npc", THINGS);
    assert_eq!(client.diagnostics("parts/things.npc"), [""; 0]);
    assert_eq!(client.places("definition", "parts/things.npc", (2, 14)), ["house.npc 6:0-4"]);

    client.open("house.npc", HOUSE);
    assert_eq!(client.diagnostics("house.npc"), [""; 0]);
    client.change("parts/things.npc", &format!("{THINGS}oops("));
    assert_eq!(client.diagnostics("house.npc"), ["0:11-29 unclosed-bracket"]);
}

#[test]
fn files_that_change_on_disk_are_followed() {
    let mut client = house();
    assert_eq!(client.diagnostics("house.npc"), [""; 0]);
    client.write("parts/draft", &format!("{THINGS}oops("));
    std::fs::rename(client.path("parts/draft"), client.path("parts/things.npc")).unwrap();
    assert_eq!(client.diagnostics("house.npc"), ["0:11-29 unclosed-bracket"]);
    std::fs::remove_file(client.path("parts/things.npc")).unwrap();
    assert_eq!(client.diagnostics("house.npc"), ["0:11-29 unreadable-file"]);
    client.write("parts/things.npc", &format!("\n{THINGS}"));
    assert_eq!(client.places("definition", "house.npc", (3, 27)), ["parts/things.npc 3:0-3"]);
}

#[test]
fn a_part_joins_a_program_that_appears_on_disk() {
    let mut client = Client::start(&[("parts/things.npc", THINGS)]);
    client.open("parts/things.npc", THINGS);
    assert_eq!(client.diagnostics("parts/things.npc").len(), 1);
    client.write("draft", HOUSE);
    std::fs::rename(client.path("draft"), client.path("house.npc")).unwrap();
    assert_eq!(client.diagnostics("parts/things.npc"), [""; 0]);
}

#[test]
fn a_client_gets_only_what_it_says_it_can_show() {
    let text = "% Rests.\naction nap(_).\ngoal rest steps do(nap(cat)).\nnpc cat.\nbad(1, [2).";
    let answers = |mut client: Client| {
        client.open("a.npc", text);
        let items = client.ask("completion", "a.npc", (3, 6));
        let item =
            |label| items.as_array().unwrap().iter().find(|it| it["label"] == label).unwrap();
        let (report, outline) =
            (client.report("a.npc"), client.ask("documentSymbol", "a.npc", (0, 0)));
        let error = &report["diagnostics"][0];
        json!([
            client.ask("hover", "a.npc", (1, 8))["contents"],
            [&item("nap")["documentation"], &item("bad")["kind"]],
            [outline[1]["kind"], outline[1]["location"].is_object()],
            [report["version"], error["relatedInformation"].is_array()],
            error["message"].as_str().unwrap().contains("a.npc:5:"),
        ])
    };
    let plain = json!({ "kind": "plaintext", "value": "action nap(_)\n\nRests." });
    let expected = json!([plain, ["Rests.", 12], [6, true], [null, false], true]);
    assert_eq!(answers(Client::capable_of(json!({}), &[])), expected);
    assert_eq!(
        answers(Client::capable_of(json!({ "textDocument": { "hover": 3 } }), &[])),
        expected
    );

    let markdown = |value| json!({ "kind": "markdown", "value": value });
    let hover = markdown("```npc\naction nap(_)\n```\n\nRests.");
    let expected = json!([hover, [markdown("Rests."), 21], [24, false], [0, true], false]);
    assert_eq!(answers(Client::start(&[])), expected);
}

#[test]
fn a_uri_may_have_brackets_and_is_answered_as_it_was_spelt() {
    for folder in ["[old]", "act {2} | é", "%5Bold%5D"] {
        let things = format!("{}/parts/things.npc", folder.replace("%5Bold%5D", "[old]"));
        let (mut client, house) =
            (Client::start(&[(&things, THINGS)]), format!("{folder}/house.npc"));
        client.open(&house, HOUSE);
        assert_eq!(client.diagnostics(&house), [""; 0]);
        assert_eq!(client.places("definition", &house, (8, 14)), [format!("{house} 2:7-11")]);
        assert!(client.places("definition", &house, (3, 27))[0].ends_with("things.npc 2:0-3"));
    }
}

#[test]
fn checking_runs_nothing() {
    let mut client = alone(":- print(hello), halt(3).\n:- repeat, fail.\n");
    assert_eq!(client.diagnostics("new.npc"), [""; 0]);
}

#[test]
fn every_position_of_a_broken_text_has_an_answer() {
    let text = "a('é\\😀, 0'😀 \"{X\\\n/* . 0'\n=.. npc .%\r\n0'";
    let mut client = alone(text);
    for position in (0..6).flat_map(|line| (0..20).map(move |column| (line, column))) {
        for question in ["definition", "references", "hover"] {
            client.ask(question, "new.npc", position);
        }
    }
}

#[test]
fn bad_requests_get_errors_and_the_server_goes_on() {
    let mut client = house();
    assert_eq!(client.request("textDocument/rename", json!({})).unwrap_err().code, -32601);
    assert_eq!(client.request("textDocument/hover", json!(7)).unwrap_err().code, -32602);
    client.notify("textDocument/didOpen", json!("nonsense"));
    assert_eq!(client.ask("hover", "unopened.npc", (0, 0)), Value::Null);
    client.request("shutdown", Value::Null).unwrap();
    client.notify("exit", Value::Null);
    assert!(client.finish().success());
}

#[test]
fn the_server_ends_when_its_client_is_gone() {
    assert_eq!(house().finish().code(), Some(1));
}
