//! A save survives a JSON reader that has only doubles, as JavaScript's has.

use std::path::Path;

use serde_json::Value;

use crate::common::{files, render};
use crate::playback::{Script, ending};

/// `value` as such a reader writes it back: each number through a double, which `spell` writes,
/// and the keys in another order.
fn rewritten(value: &Value, spell: fn(f64) -> String) -> String {
    match value {
        Value::Number(number) => spell(number.as_f64().unwrap()),
        Value::Array(items) => {
            let items: Vec<_> = items.iter().map(|item| rewritten(item, spell)).collect();
            format!("[{}]", items.join(", "))
        }
        Value::Object(fields) => {
            let field = |(key, value)| format!("{key:?}: {}", rewritten(value, spell));
            format!("{{{}}}", fields.iter().rev().map(field).collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}

/// As `1000`, `1000.0` and `1e3`.
const SPELLINGS: [fn(f64) -> String; 3] =
    [|number| format!("{number}"), |number| format!("{number:?}"), |number| format!("{number:e}")];

#[test]
fn every_save_is_the_same_after_such_a_reader() {
    for path in files("tests/save/scripts", "npc").iter().chain(&files("tests/save/corpus", "npc"))
    {
        let script = Script::read(path);
        let (mut world, mut other) = (script.load(1), script.load(2));
        for spell in SPELLINGS.into_iter().cycle().take(script.last_tick() as usize) {
            script.tick(&mut world);
            let save = world.save().unwrap();
            let notes = other.restore(&rewritten(&serde_json::from_str(&save).unwrap(), spell));
            assert_eq!(render(&notes.unwrap()), "");
            assert_eq!(ending(&mut other), ending(&mut world), "{}", path.display());
        }
    }
}

#[test]
fn numbers_that_a_double_would_change_come_back_exactly() {
    let script = Script::read(Path::new("tests/save/scripts/numbers.npc"));
    let (mut world, mut other) = (script.load(1), script.load(1));
    script.tick(&mut world);
    let save = world.save().unwrap();
    for spell in SPELLINGS {
        other.restore(&rewritten(&serde_json::from_str(&save).unwrap(), spell)).unwrap();
        assert_eq!(other.save().unwrap(), save);
    }
    for text in [
        r#"[[{"int":"9007199254740993"}],[{"int":"-9223372036854775807"}],[9007199254740991]]"#,
        r#"[[{"float":"1.0"}],[{"float":"1e21"}],[{"float":"-0.0"}],[{"float":"inf"}]]"#,
        r#""until":"1000000000000000002""#,
        r#""deadline":"1000000000000000004""#,
        r#""turns_left":"1000000000000000000""#,
        r#""priority":"1e300""#,
        r#""cost":"1e21""#,
    ] {
        assert!(save.contains(text), "{text} in {save}");
    }
}
