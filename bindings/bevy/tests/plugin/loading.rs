use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use bevy_asset::prelude::*;
use bevy_npc::prelude::*;

use crate::game::{Game, WALKS, logged};

const TOWN: &[(&str, &str)] = &[
    ("town/main.npc", ":- print(loading).  :- include(shops/inn)."),
    (
        "town/shops/inn.npc",
        ":- include('../../rules.npc').  :- sheet('prices.csv', price(item, cost)).",
    ),
    ("town/shops/prices.csv", "item,cost\nale,2\n"),
    ("rules.npc", "cheap(Item) :- price(Item, Cost), Cost < 3."),
];

/// The town, and how often its directive has run.
fn town() -> (Game, impl Fn() -> usize) {
    let (mut game, runs) = (Game::with_files(TOWN), Arc::new(AtomicUsize::new(0)));
    let counter = runs.clone();
    game.app.insert_resource(NpcScript::new("town/main.npc").with(move |builder| {
        let counter = counter.clone();
        builder.output(move |_| _ = counter.fetch_add(1, Ordering::SeqCst))
    }));
    game.load();
    (game, move || runs.load(Ordering::SeqCst))
}

#[test]
fn nested_includes_and_sheets_load_and_directives_run_once() {
    let (mut game, runs) = town();
    assert!(game.holds("cheap(ale)"));
    assert_eq!(runs(), 1);
    assert_eq!(logged("ERROR"), [""; 0]);
}

#[test]
fn an_edit_to_a_sheet_or_an_include_reloads_once() {
    let (mut game, runs) = town();
    game.tick();
    game.edit("town/shops/prices.csv", "item,cost\nale,5\n");
    assert!(game.holds("price(ale, 5), not(cheap(ale))"));
    game.edit("rules.npc", "cheap(Item) :- price(Item, Cost), Cost < 9.");
    assert!(game.holds("cheap(ale)"));
    assert_eq!((runs(), game.world().now()), (3, 1));
}

#[test]
fn saving_the_same_text_or_a_file_no_longer_included_reloads_nothing() {
    let (mut game, runs) = town();
    game.write("rules.npc", TOWN[3].1);
    assert!(game.next_load().is_none());
    game.edit("town/shops/inn.npc", "open(inn).");
    game.write("rules.npc", "broken(");
    assert!(game.next_load().is_none());
    assert_eq!(runs(), 2);
}

#[test]
fn an_include_that_a_directive_chooses_is_found_and_watched() {
    let mut game = Game::new(
        ":- dynamic(hard/0).  :- assert(hard).  :- if(hard).  :- include(hard).  :- endif.",
    );
    game.write("hard.npc", "wolves(9).");
    game.load();
    assert!(game.holds("wolves(9)"));
    game.edit("hard.npc", "wolves(12).");
    assert!(game.holds("wolves(12)"));
}

#[test]
fn a_broken_edit_leaves_the_old_world_running() {
    let (mut game, _) = Game::walking();
    game.write("main.npc", "fine.\nbroken(");
    assert!(game.errors().starts_with("main.npc:2:"));
    assert_eq!(logged("ERROR main.npc:2:").len(), 1);
    game.finish(true);
    game.tick();
    game.tick();
    assert_eq!(game.running(), ["walk_to(ash,tower)"]);
    game.edit("main.npc", &format!("{WALKS} mended."));
    assert!(game.holds("mended, at(ash, gate)"));
}

#[test]
fn a_first_load_that_fails_goes_on_when_the_missing_file_is_made_and_mended() {
    let mut game = Game::new("\n:- include('cellar.npc').");
    let errors = game.errors();
    assert!(errors.starts_with("main.npc:2:") && errors.contains("no such file"), "{errors}");
    game.write("cellar.npc", "rats(");
    assert!(game.errors().starts_with("cellar.npc:1:"));
    assert!(!game.ecs().contains_resource::<NpcWorld>());
    game.write("cellar.npc", "rats(3).");
    game.load();
    assert!(game.holds("rats(3)"));
}

#[test]
fn a_path_that_cannot_be_read_is_an_error_at_the_include() {
    for (path, reason) in [
        ("../outside.npc", "not inside the asset folder"),
        ("/outside.npc", "not inside the asset folder"),
        ("nowhere://a.npc", "nowhere"),
        ("a.npc#", "label"),
        ("main.npc#part", "part"),
        ("main.npc", "include"),
    ] {
        let errors = Game::new(&format!(":- include('{path}').")).errors();
        assert!(errors.starts_with("main.npc:1:") && errors.contains(reason), "{errors}");
    }
}

#[test]
fn a_script_that_is_not_there_is_an_error() {
    for path in ["absent.npc", ""] {
        let mut game = Game::with_files(&[]);
        game.app.insert_resource(NpcScript::new(path));
        assert!(game.errors().contains(&format!("cannot read {path}")));
    }
}

#[test]
fn files_that_load_each_other_reload() {
    let mut game = Game::new(":- ensure_loaded(other).  one.");
    game.write("other.npc", ":- ensure_loaded(main).  two.");
    game.load();
    game.edit("other.npc", ":- ensure_loaded(main).  three.");
    assert!(game.holds("one, three"));
}

#[test]
fn includes_stay_in_the_source_of_their_script() {
    let mut game = Game::with_files(&[("a/main.npc", ":- include('../b.npc')."), ("b.npc", "b(")]);
    game.app.insert_resource(NpcScript::new("mods://a/main.npc"));
    assert!(game.errors().starts_with("mods://b.npc:1:"));
}

#[test]
fn a_byte_order_mark_and_crlf_are_decoded() {
    let mut game = Game::new("\u{feff}:- include(wide).\r\nnarrow.\r\n");
    let wide = "\u{feff}name('Zoë').\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    game.write("wide.npc", wide.collect::<Vec<_>>());
    game.load();
    assert!(game.holds("narrow, name('Zoë')"));
}

#[test]
fn the_settings_reach_the_builder() {
    let script = "npc die steps random_between(1, 1000000, N), print(N).";
    let mut game = Game::with_files(&[("main.npc", script), ("more.npc", "more.")]);
    let settings = NpcScript::new("main.npc").with(|builder| builder.seed(7).strict(true));
    game.app.insert_resource(settings.with(|builder| builder.file("more.npc")));
    game.load();
    let mut plain = npc::World::builder().source("main.npc", script).seed(7).build().unwrap();
    let events = plain.tick(&mut (), None);
    assert_eq!(Some(&*game.said()), events.iter().find_map(npc::Event::output));
    assert!(game.holds("more") && game.world().add(&"unknown".into()).is_err());
}

#[test]
fn another_script_starts_a_new_world_with_the_games_entities() {
    let mut game = Game::loaded(&format!("{WALKS} npc rat."));
    let ash = game.spawn("ash");
    game.tick();
    let rat = game.entity("rat").unwrap();
    game.write("cave.npc", "npc bat.");
    game.app.insert_resource(NpcScript::new("cave.npc"));
    game.load();
    assert!(game.running().is_empty() && !game.exists(rat));
    assert_eq!((game.npcs(), game.world().now()), ("[bat,ash]".into(), 0));
    assert_eq!(game.entity("ash"), Some(ash));
}

#[test]
fn a_translation_loads_as_an_asset() {
    let mut game = Game::loaded("action bow(_) says \"Hello.\".  npc ann steps do(bow(ann)).");
    let header = "msgid \"\"\nmsgstr \"Language: fr\\n\"\n";
    game.write("fr.po", format!("{header}\nmsgid \"Hello.\"\nmsgstr \"Salut.\"\n"));
    let file = game.ecs().resource::<AssetServer>().load::<NpcFile>("fr.po");
    game.next_load();
    let bytes = game.ecs().resource::<Assets<NpcFile>>().get(&file).unwrap().bytes();
    let language = npc::Language::parse("fr.po", bytes).unwrap();
    game.world().set_language(Some(language));
    assert_eq!(game.said(), "Salut.\n");
}
