//! Runs the examples in the README and under `docs/`. A fence's language says how:
//!
//! - `prolog` must load with no error or warning, unless it has a line `% exit: N`. It is saved for
//!   later blocks as `example.npc`, or by the name in a line `% file: NAME`. With a line
//!   `% run: npc ...`, the next `text` block is that command's output; its `>` lines are typed in.
//! - In `console`, each `$ npc ...` line is run, and what follows is what it writes. It must exit
//!   with 0, unless the next command is `echo $?`, which shows its status.
//! - `csv NAME` is saved for later blocks by that name.
//! - `rust` is a doc test, and `c` is lines of the sample host.
//!
//! The code for an engine, under `docs/engines`, is run by that engine's step of `.ci/run`.
//!
//! In expected output, a line `...` stands for any lines. `PAGE=docs/words.md` runs one page alone.

#![cfg(all(unix, feature = "cli"))]

#[path = "../common/mod.rs"]
mod common;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const NPC: &str = env!("CARGO_BIN_EXE_npc");

struct Block {
    line: usize,
    language: String,
    text: String,
}

type Verdict = Result<(), String>;

#[test]
fn every_example_works() {
    let mut pages = common::files("docs", "md");
    pages.extend(common::files("README.md", "md"));
    if let Ok(page) = std::env::var("PAGE") {
        pages = vec![at_root(&page)];
    }
    let mut faults = Vec::new();
    for page in &pages {
        let name = page.strip_prefix(ROOT).unwrap().to_str().unwrap();
        let folder = tempfile::tempdir().unwrap();
        std::os::unix::fs::symlink(at_root("examples"), folder.path().join("examples")).unwrap();
        let blocks = blocks(&fs::read_to_string(page).unwrap());
        for (index, block) in blocks.iter().enumerate() {
            let verdict = match block.language.as_str() {
                "prolog" => script(&block.text, &blocks[index + 1..], folder.path()),
                "console" => session(&block.text, folder.path()),
                "rust" | "rust,no_run" if !name.starts_with("docs/engines/") => is_doc_test(name),
                "c" => is_excerpt(&block.text, "bindings/c/example/host.c"),
                fence if let Some(file) = fence.strip_prefix("csv ") => {
                    fs::write(folder.path().join(file), &block.text).map_err(|e| e.to_string())
                }
                "" => Err("the fence names no language".into()),
                _ => Ok(()),
            };
            faults.extend(verdict.err().map(|fault| format!("{name}:{}: {fault}", block.line)));
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n\n"));
}

fn at_root(path: &str) -> PathBuf {
    Path::new(ROOT).join(path)
}

fn blocks(page: &str) -> Vec<Block> {
    let (mut blocks, mut lines) = (Vec::new(), page.lines().zip(1..));
    while let Some((opening, line)) = lines.next() {
        let Some(language) = opening.trim_start().strip_prefix("```") else { continue };
        let indent = opening.len() - opening.trim_start().len();
        let inside = lines.by_ref().take_while(|(text, _)| text.trim() != "```");
        let text = inside.map(|(text, _)| format!("{}\n", text.get(indent..).unwrap_or("")));
        blocks.push(Block { line, language: language.to_owned(), text: text.collect() });
    }
    blocks
}

fn script(text: &str, later: &[Block], folder: &Path) -> Verdict {
    let file = *common::headers(text, "file").first().unwrap_or(&"example.npc");
    fs::write(folder.join(file), text).unwrap();
    let status = common::headers(text, "exit").first().map(|status| status.parse().unwrap());
    if status.is_none() {
        let builder = npc::World::builder().file(file).loader(|path| fs::read(folder.join(path)));
        let found = builder.build().map_or_else(|all| all.to_vec(), |w| w.warnings().to_vec());
        if !found.is_empty() {
            return Err(common::render(&found));
        }
    }
    let Some(arguments) = common::command_line(text, Path::new(file)) else { return Ok(()) };
    let expected = later.iter().find(|block| block.language == "text");
    let expected = &expected.ok_or("no text block follows")?.text;
    let output = run(Command::new(NPC).args(arguments), expected, folder);
    if output.status.code() != status.or(Some(0)) {
        return Err(format!("{}\n{}", output.status, String::from_utf8_lossy(&output.stderr)));
    }
    compare(expected, &output)
}

fn session(text: &str, folder: &Path) -> Verdict {
    let text = format!("\n{text}");
    let exchanges: Vec<_> = text
        .split("\n$ ")
        .skip(1)
        .map(|text| text.split_once('\n').unwrap_or((text, "")))
        .collect();
    if exchanges.is_empty() {
        return Err("the block has no command".into());
    }
    exchanges.iter().enumerate().try_for_each(|(index, &(command, expected))| {
        if !command.starts_with("npc ") && !command.contains("| npc") {
            return Ok(());
        }
        let line = format!("npc() {{ \"$0\" \"$@\"; }}; exec 2>&1; {command}");
        let output = run(Command::new("sh").args(["-c", &line, NPC]), expected, folder);
        compare(expected, &output).map_err(|fault| format!("{command}: {fault}"))?;
        let status = match exchanges.get(index + 1) {
            Some(("echo $?", shown)) => shown.trim(),
            _ => "0",
        };
        match output.status.code() {
            Some(code) if code.to_string() == status => Ok(()),
            _ => Err(format!("{command}: {}, and the page expects {status}", output.status)),
        }
    })
}

/// Runs a command, typing in the lines that `transcript` shows after a prompt.
fn run(command: &mut Command, transcript: &str, folder: &Path) -> Output {
    let typed = transcript.lines().filter_map(|line| line.strip_prefix('>'));
    let input = folder.join("typed");
    fs::write(&input, typed.map(|line| format!("{line}\n")).collect::<String>()).unwrap();
    let command = command.current_dir(folder).env("NO_COLOR", "1");
    command.stdin(fs::File::open(input).unwrap()).output().unwrap()
}

fn compare(expected: &str, output: &Output) -> Verdict {
    fn lines(text: &str) -> Vec<&str> {
        text.trim_end().lines().map(str::trim_end).collect()
    }
    fn matches(expected: &[&str], got: &[&str]) -> bool {
        match expected {
            [] => got.is_empty(),
            ["...", rest @ ..] => (0..=got.len()).any(|skipped| matches(rest, &got[skipped..])),
            [line, rest @ ..] => got.first() == Some(line) && matches(rest, &got[1..]),
        }
    }
    let got = String::from_utf8_lossy(&output.stdout);
    if matches(&lines(expected), &lines(&got)) { Ok(()) } else { Err(format!("it writes\n{got}")) }
}

fn is_doc_test(page: &str) -> Verdict {
    let library = fs::read_to_string(at_root("src/lib.rs")).unwrap();
    let is_listed = library.contains(&format!("include_str!(\"../{page}\")"));
    is_listed.then_some(()).ok_or("src/lib.rs must list this page, to run its Rust".into())
}

fn is_excerpt(text: &str, sample: &str) -> Verdict {
    let whole = fs::read_to_string(at_root(sample)).unwrap();
    let stranger = text.lines().map(str::trim).find(|line| !whole.contains(line));
    stranger.map_or(Ok(()), |line| Err(format!("{sample} lacks the line {line}")))
}
