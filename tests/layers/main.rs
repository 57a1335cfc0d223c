//! Holds the shape of the code: layers that import one way, and folders with no circle of imports.

mod circles;
mod imports;
mod modules;
mod samples;

use std::fs;
use std::path::Path;

use circles::circles;
use imports::imports;
use modules::Crate;

/// Each may import only from those before it.
const LAYERS: [&str; 13] = [
    "footprint",
    "diagnostic",
    "limits",
    "term",
    "syntax",
    "words",
    "facts",
    "solver",
    "program",
    "planner",
    "agent",
    "world",
    "tools",
];

/// The folders of the library that have no circle among their files, nor among their subfolders.
const WITHOUT_CIRCLES: &[&str] =
    &["src/agent", "src/tools/play", "src/tools/report", "src/tools/text"];

/// The one folder that both the library and the binary compile.
const SHARED: &str = "src/tools/text";

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn library() -> Crate {
    Crate::read(root(), "src/lib.rs")
}

/// The imports by which a layer reaches one that comes after it in `layers`.
fn upward_imports(library: &Crate, layers: &[&str]) -> Vec<String> {
    let rank = |module: &[String]| {
        let name = module.first()?;
        let rank = layers.iter().position(|layer| layer == name);
        Some(rank.unwrap_or_else(|| panic!("src/{name} is not in the list of layers")))
    };
    let upward = imports(library).into_iter().filter(|import| {
        let highest = import.route.iter().filter_map(|module| rank(module)).max();
        rank(&import.from).is_some_and(|own| highest > Some(own))
    });
    upward.map(|import| import.describe(library)).collect()
}

#[test]
fn each_layer_imports_only_from_those_before_it() {
    let upward = upward_imports(&library(), &LAYERS);
    assert!(upward.is_empty(), "these reach a higher layer:\n{}", upward.join("\n"));
}

#[test]
fn the_code_map_has_the_layers_in_the_same_order() {
    let page = fs::read_to_string(root().join("ARCHITECTURE.md")).unwrap();
    let rows = page.lines().filter_map(|line| line.strip_prefix("| `src/"));
    let names = rows.filter_map(|row| row.split(['`', '/', '.']).next());
    let ranks = names.filter_map(|name| LAYERS.iter().position(|layer| *layer == name));
    let ranks: Vec<_> = ranks.collect();
    assert!(ranks.len() > 1 && ranks.is_sorted(), "the table has the layers {ranks:?}");
}

#[test]
fn no_imports_go_in_a_circle() {
    let library = library();
    for folder in WITHOUT_CIRCLES {
        let found = circles(&library, folder);
        assert!(found.is_empty(), "{}", found.join("\n"));
    }
}

/// The compiler keeps the binary from private items. This closes the ways round the compiler.
#[test]
fn the_binary_uses_only_the_public_api() {
    let (library, binary) = (library(), Crate::read(root(), "src/bin/npc/main.rs"));
    for module in binary.modules.values() {
        let file = &module.file;
        assert!(file.starts_with("src/bin") || file.starts_with(SHARED), "it compiles {file:?}");
        assert!(!module.includes_code, "{file:?} uses include!");
    }
    for module in library.modules.values() {
        assert!(!module.hides_items, "{:?} uses #[doc(hidden)]", module.file);
    }
    for import in imports(&library) {
        let is_shared = |module| library.modules[module].file.starts_with(SHARED);
        let leaves = is_shared(&import.from) && !is_shared(import.target());
        assert!(!leaves, "{}", import.describe(&library));
    }
}
