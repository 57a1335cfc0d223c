//! The paths that includes give to the loader.

use npc::World;

/// What the loader is asked for when the script `from` says `directives`. Every file is empty.
fn asked(from: &str, directives: &str) -> Vec<String> {
    let mut paths = Vec::new();
    let loader = |path: &str| {
        paths.push(path.to_owned());
        Ok(Vec::new())
    };
    World::builder().source(from, directives).loader(loader).build().unwrap();
    paths
}

#[track_caller]
fn includes(cases: &[(&str, &str, &str)]) {
    for (from, name, path) in cases {
        assert_eq!(asked(from, &format!(":- include({name:?}).")), [*path], "{name} from {from}");
    }
}

#[test]
fn an_include_keeps_the_prefix_and_cannot_climb_into_it() {
    for prefix in [
        "/",
        "res://",
        "user://",
        "rom:/",
        "file:///",
        "file:///C:/",
        "file://server/",
        "https://example.org/",
        "jar:file:///data/app/a.apk!/",
        "jar:file:/a.jar!/",
        "//server/share/",
        "C:/",
        r"C:\",
        r"\\server\share\",
        r"\\?\C:\",
        r"\\?\UNC\server\share\",
    ] {
        let separator = if prefix.ends_with('/') { "/" } else { r"\" };
        let path = |rest: &str| format!("{prefix}{}", rest.replace('/', separator));
        includes(&[
            (&path("main.npc"), "b.npc", &path("b.npc")),
            (&path("assets/main.npc"), "./town//b", &path("assets/town/b.npc")),
            (&path("assets/main.npc"), r"town\b.npc", &path("assets/town/b.npc")),
            (&path("assets/main.npc"), r"..\b.npc", &path("b.npc")),
            (&path("assets/main.npc"), "../../../../b.npc", &path("b.npc")),
            ("res://elsewhere/main.npc", &path("x/../b.npc"), &path("b.npc")),
        ]);
    }
}

#[test]
fn a_relative_path_may_climb_above_where_it_starts() {
    includes(&[
        ("main.npc", r"..\..\b.npc", "../../b.npc"),
        ("./mods/main.npc", "../../b.npc", "../b.npc"),
        (r"mods\inn\main.npc", "../b.npc", r"mods\b.npc"),
        (r"..\main.npc", "../b.npc", r"..\..\b.npc"),
        ("C:main.npc", "../b.npc", "C:../b.npc"),
    ]);
}

#[test]
fn a_folder_that_only_looks_like_a_prefix_is_a_folder() {
    includes(&[
        ("res://wow!/main.npc", "../b.npc", "res://b.npc"),
        ("mods/act:/main.npc", "../b.npc", "mods/b.npc"),
        ("é:/main.npc", "ü:b.npc", "é:/ü:b.npc"),
        ("///mods/main.npc", "../b.npc", "/b.npc"),
        ("//main.npc", "b.npc", "/b.npc"),
    ]);
}

#[test]
fn a_file_is_loaded_once_however_its_path_is_written() {
    let names = [
        "lib/b.npc",
        r"lib\b",
        r"..\game\lib/./b.npc",
        "c:/game/lib/b.npc",
        r"\\?\C:\game\lib\b.npc",
        "main.npc",
    ];
    let directives = names.map(|name| format!(":- ensure_loaded({name:?}).\n")).concat();
    assert_eq!(asked(r"C:\game\main.npc", &directives), [r"C:\game\lib\b.npc"]);
}

#[test]
fn a_file_that_the_host_names_again_is_not_read_again() {
    let mut paths = Vec::new();
    let loader = |path: &str| {
        paths.push(path.to_owned());
        Ok(":- ensure_loaded(b).".into())
    };
    World::builder().file("mods/a.npc").file(r"mods\b.npc").loader(loader).build().unwrap();
    assert_eq!(paths, ["mods/a.npc", "mods/b.npc"]);
}

#[test]
fn a_circle_is_seen_through_either_separator() {
    let builder = World::builder().source(r"mods\a.npc", ":- include('../mods/a.npc').");
    assert_eq!(builder.build().unwrap_err()[0].code(), "include-cycle");
}
