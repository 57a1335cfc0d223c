//! Changes to a script, and to a save.

use std::sync::LazyLock;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::terms::{self, any_term, call};
use super::{Dictionary, Random, spliced};

pub static WORDS: LazyLock<Dictionary> =
    LazyLock::new(|| Dictionary::read(include_str!("../../../fuzz/npc.dict")));

/// Changes a term, or adds a directive, a declaration or a section.
pub fn script(text: &str, random: &mut Random) -> String {
    let declarations = npc::declarations();
    match random.random_range(0..12) {
        0 => {
            let directive = WORDS.such(|word| word.starts_with(":- "), random);
            match directive.ends_with('(') {
                true => format!(
                    "{text}\n{}.\n",
                    call(directive, 1, any_term(text, random), text, random)
                ),
                false => format!("{directive}\n{text}"),
            }
        }
        1 => {
            let (keyword, words) = declarations.choose(random).expect("there are declarations");
            let mut new = format!("{text}\n{keyword} {}", any_term(text, random));
            for word in words {
                // Most declarations need their steps, and many other sections rule one another out.
                if random.random_bool(if matches!(*word, "steps" | "on") { 0.8 } else { 0.25 }) {
                    new += &section(word, text, random);
                }
            }
            new + ".\n"
        }
        2 => {
            let ends = declarations.iter().flat_map(|(keyword, words)| {
                let starts = text.match_indices(keyword).map(|(start, _)| start);
                let starts = starts.filter(|start| text[..*start].ends_with('\n'));
                starts.filter_map(move |start| Some((start + text[start..].find(".\n")?, words)))
            });
            let ends: Vec<_> = ends.collect();
            let Some(&(end, words)) = ends.choose(random) else { return text.to_owned() };
            let word = words.choose(random).expect("every declaration has sections");
            spliced(text, end..end, &section(word, text, random))
        }
        _ => terms::mutated(text, &WORDS, random),
    }
}

fn section(word: &str, text: &str, random: &mut Random) -> String {
    match random.random_range(0..4) {
        0 => format!(" {word} {}", random.random_range(0..4)),
        _ => format!(" {word} {}", any_term(text, random)),
    }
}

/// Mostly changes the save. After a change to the script, restoring has an edit to follow.
pub fn script_and_save(input: &str, random: &mut Random) -> String {
    let (text, save) = input.split_once('\0').unwrap_or((input, ""));
    match random.random_range(0..4) {
        0 => format!("{}\0{save}", script(text, random)),
        _ => format!("{text}\0{}", terms::mutated(save, &WORDS, random)),
    }
}
