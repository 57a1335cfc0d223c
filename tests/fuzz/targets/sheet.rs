//! The target for spreadsheets.

use npc::{Builder, Term};

use super::{builder, inspect, resaved};

/// The input is the fact of a `sheet` directive on one line, and then the file. That must read the
/// same when Windows saves it, and its facts must be those of a script that writes them out.
pub fn check(input: &[u8]) {
    let Some(end) = input.iter().position(|byte| *byte == b'\n') else { return };
    let (fact, file) = (String::from_utf8_lossy(&input[..end]), &input[end + 1..]);
    let Ok(fact) = builder(b"").build().unwrap().parse(&fact) else { return };
    let script = format!(":- sheet('cast.csv', ({fact})).");
    let read = |file: &[u8]| facts(builder(script.as_bytes()).loader(|_| Ok(file.to_vec())));
    let outcome = read(file);
    if let Some(other) = resaved(file) {
        assert_eq!(read(&other), outcome);
    }
    if let Ok(rows) = &outcome {
        let written: String = rows.iter().map(|row| format!("({row}).\n")).collect();
        assert_eq!(facts(builder(written.as_bytes())), outcome);
    }
}

/// The facts of the world, or the codes of its errors.
fn facts(builder: Builder) -> Result<Vec<Term>, Vec<&'static str>> {
    match builder.build() {
        Ok(mut world) => {
            inspect(world.warnings());
            Ok(world.facts().unwrap())
        }
        Err(errors) => {
            inspect(&errors);
            Err(errors.iter().map(|error| error.code()).collect())
        }
    }
}
