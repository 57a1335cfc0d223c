//! Changes to a list of the inspector's requests.

use std::sync::LazyLock;

use rand::RngExt;
use serde_json::{Value, json};

use super::{Dictionary, Random, any_piece, rearranged, script, spliced, terms};

static WORDS: LazyLock<Dictionary> =
    LazyLock::new(|| Dictionary::read(include_str!("../../../fuzz/inspector.dict")));

/// Changes one field of a request, adds a request, or moves requests about.
pub fn requests(input: &str, random: &mut Random) -> String {
    let line = any_piece(input, &['\n'], random);
    match (random.random_range(0..6), serde_json::from_str(&input[line.clone()])) {
        (0, _) => rearranged(input, "\n", random),
        (1, _) | (_, Err(_)) => {
            let request = WORDS.such(|word| word.starts_with('{'), random);
            spliced(input, line.start..line.start, &format!("{request}\n"))
        }
        (_, Ok(mut request)) => {
            change(&mut request, random);
            spliced(input, line, &request.to_string())
        }
    }
}

fn change(value: &mut Value, random: &mut Random) {
    let mut parts: Vec<&mut Value> = match value {
        Value::Object(fields) => {
            fields.iter_mut().filter(|(key, _)| *key != "ask").map(|(_, field)| field).collect()
        }
        Value::Array(items) => items.iter_mut().collect(),
        Value::String(text) if random.random_bool(0.7) => {
            // A space ends the last word, which makes it a term.
            let changed = terms::mutated(&format!("{text} "), &script::WORDS, random);
            return *text = changed.trim_end().to_owned();
        }
        Value::String(_) | Value::Null => {
            return *value = WORDS.such(|word| !word.starts_with(['{', '"']), random).into();
        }
        Value::Bool(flag) => return *flag = !*flag,
        Value::Number(_) if random.random_bool(0.1) => return *value = json!(u64::MAX),
        Value::Number(_) => return *value = json!(random.random_range(0..8)),
    };
    if !parts.is_empty() {
        change(parts.swap_remove(random.random_range(0..parts.len())), random);
    }
}
