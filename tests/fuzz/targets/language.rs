//! The target for translations.

use std::sync::LazyLock;

use npc::tools::{Options, Play};
use npc::{EventKind, Language};

use super::{INN, builder, inspect, resaved};

/// The input is a `.po` file. It may change what is said and nothing else, and must say the same
/// when Windows saves it. The player then types some of its texts.
pub fn check(input: &[u8]) {
    static PLAIN: LazyLock<Run> = LazyLock::new(|| run(None).unwrap());
    let language = match Language::parse("fuzz.po", input) {
        Ok(language) => language,
        Err(error) => return inspect([&error]),
    };
    inspect(language.warnings());
    let Some(translated) = run(Some(language.clone())) else { return };
    assert_eq!(translated.checksums, PLAIN.checksums);
    if let Some(other) = resaved(input) {
        assert_eq!(run(Some(Language::parse("fuzz.po", &other).unwrap())), Some(translated));
    }

    let mut world = builder(INN).language(Some(language)).build().unwrap();
    let (mut play, mut shown) = (Play::new(&Options::default()), String::new());
    play.begin(&mut world, &mut shown).unwrap();
    let file = String::from_utf8_lossy(input);
    let texts = file.lines().filter_map(|line| line.strip_prefix("msgstr \""));
    let phrases: Vec<&str> = texts.filter_map(|text| text.split(['"', ',', '|']).next()).collect();
    for words in phrases.rchunks(2).take(4) {
        play.enter(&mut world, &words.join(" "), &mut shown);
    }
}

#[derive(Debug, Default, PartialEq)]
struct Run {
    said: String,
    /// The world's, after each tick.
    checksums: Vec<u64>,
}

/// `None` if it passes a limit, as a long translation may. It can have no other error.
fn run(language: Option<Language>) -> Option<Run> {
    let (mut world, mut run) = (builder(INN).language(language).build().unwrap(), Run::default());
    for _ in 0..8 {
        for event in world.tick(&mut (), None) {
            if let EventKind::Error { error, .. } = &event.kind {
                assert_eq!(error.code(), "limit", "{error:#}");
                return None;
            }
            run.said.extend(event.output());
        }
        run.checksums.push(world.checksum());
    }
    Some(run)
}
