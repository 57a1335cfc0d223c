//! Runs generated scripts through two `npc` binaries, and prints the first on which they differ.
//!
//! ```sh
//! cargo run --example oracle -- "$(.ci/baseline)" target/release/npc 0..1000
//! ```

mod compare;
#[path = "../../tests/agent/generate/mod.rs"]
mod generate;
mod shrink;

use std::error::Error;
use std::ops::Range;
use std::process::ExitCode;

use compare::{Mode, Pair};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const USAGE: &str = "\
usage: oracle RELEASED CANDIDATE FIRST..END [--loose]

  --loose  leaves out the wording and places of failures and errors, and the trace's steps";

fn main() -> ExitCode {
    match run() {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::from(2)
        }
    }
}

fn seeds(text: &str) -> Option<Range<u64>> {
    let (first, end) = text.split_once("..")?;
    Some(first.parse().ok()?..end.parse().ok()?).filter(|seeds| !seeds.is_empty())
}

/// Whether the two binaries agree on every script.
fn run() -> Result<bool> {
    let (flags, words): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|word| word == "--loose");
    let [released, candidate, range] = &words[..] else { return Err(USAGE.into()) };
    let seeds = seeds(range).ok_or(USAGE)?;
    let pair = Pair::new(released, candidate, !flags.is_empty())?;
    for seed in seeds.clone() {
        let script = generate::Dice::new(seed).script(false);
        if !pair.loads(&script)? {
            return Err(format!("{script}\n% {released} does not load seed {seed}").into());
        }
        for mode in Mode::ALL {
            let Some(mut difference) = pair.difference(&script, seed, mode)? else { continue };
            eprintln!("seed {seed} differs; shrinking it");
            let script = shrink::shrink(&script, |smaller| {
                let found = pair.difference(smaller, seed, mode)?;
                let Some(found) = found else { return Ok(false) };
                let loads = pair.loads(smaller)?;
                if loads {
                    difference = found;
                }
                Ok(loads)
            })?;
            print!("{script}");
            difference.lines().for_each(|line| println!("% {line}"));
            return Ok(false);
        }
    }
    println!("{} scripts ran alike in {} ways each", seeds.count(), Mode::ALL.len());
    Ok(true)
}
