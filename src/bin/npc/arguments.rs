//! The commands and their options, as `--help` shows them.

use std::path::PathBuf;

use clap::{Arg, Args, Parser, Subcommand, ValueEnum};

use crate::limits::LimitOptions;
use crate::text::amount;

/// A Prolog-flavoured language for the characters in games. With no command, it opens the REPL.
#[derive(Parser)]
#[command(name = "npc", version, args_conflicts_with_subcommands = true)]
#[command(mut_args = hide_if_limit)]
#[command(override_usage = "npc COMMAND [OPTIONS] FILE...\n       npc [OPTIONS] [FILE]...")]
#[command(after_help = "Examples:
  npc run village.npc --ticks 50       watch the NPCs act
  npc play tavern.npc                  join them at a prompt
  npc village.npc                      ask them why, in the REPL
  npc help run                         the options of one command")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub repl: Repl,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run the NPCs, and print what they say and do
    #[command(after_help = "Examples:
  npc run village.npc --ticks 50 --actions
  npc run village.npc --trace --seed 7
  npc run village.npc --report run.html
  npc run village.npc --inspect
  npc run village.npc --ticks 100 --save day1.json
  npc run village.npc --ticks 100 --load day1.json")]
    Run(Run),
    /// Run the NPCs, with a player at a prompt
    #[command(after_help = "The script names the player with a fact such as `player(me).`
At the prompt, `help` lists the verbs.

Examples:
  npc play tavern.npc
  npc play tavern.npc --watch
  npc play tavern.npc < walkthrough.txt")]
    Play(Play),
    /// Prove a goal once, and print its bindings
    #[command(after_help = "Examples:
  npc query village.npc -g 'at(Who, kitchen)'
  npc query -g 'X is 6 * 7'")]
    Query(Query),
    /// Print the cheapest plan for a goal
    #[command(after_help = "Examples:
  npc plan cellar.npc --npc thief --goal 'opened(chest)'
  npc plan cellar.npc --npc thief --goal 'opened(chest)' --protect 'not(broken(chest))'
  npc plan kitchen.npc --npc cook --goal '[soup, bread]' --max-states 2M")]
    Plan(Plan),
    /// Report errors and warnings, and run nothing
    #[command(after_help = "Examples:
  npc check village.npc
  npc check village.npc --deny-warnings --format json")]
    Check(Check),
    /// Print all that the scripts say or understand, as a .pot file for translators
    #[command(after_help = "Examples:
  npc strings tavern.npc > tavern.pot
  npc play tavern.npc --language fr.po")]
    Strings(Strings),
    /// Run each `test` declaration in a fresh world
    #[command(after_help = "Examples:
  npc test village.npc village_tests.npc
  npc test village.npc village_tests.npc --filter guard --trace")]
    Test(Test),
    /// Query, step and question a world at a prompt
    #[command(after_help = "At the prompt, `:help` lists the commands.

Examples:
  npc repl village.npc
  printf ':tick 5\\n:why guard\\n' | npc repl village.npc")]
    Repl(Repl),

    /// Serve an editor with errors, definitions, hover and completion
    #[command(after_help = "\
An editor starts this, and speaks the Language Server Protocol on standard input and output.

Examples:
  npc lsp")]
    Lsp {
        /// Some editors add this, to ask for what is done anyway
        #[arg(long, hide = true)]
        stdio: bool,
    },
}

/// What every command needs to load scripts.
#[derive(Args, Clone)]
pub struct Loading {
    /// Let scripts include files under this folder, as well as under the FILEs' own
    #[arg(long, value_name = "FOLDER")]
    pub allow_dir: Vec<PathBuf>,
    #[command(flatten)]
    pub limits: LimitOptions,
}

/// What every command that runs something takes.
#[derive(Args, Clone)]
pub struct Running {
    /// The seed of the random number generator
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Show each goal, plan, step, interruption and failure on standard error
    #[arg(long)]
    pub trace: bool,
    /// Say and understand everything in this translation
    #[arg(long, value_name = "FILE.po")]
    pub language: Option<PathBuf>,
}

/// What `run` and `play` share.
#[derive(Args)]
pub struct Simulation {
    /// The scripts, loaded in order into one world
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub running: Running,
    /// Also print `TICK: ACTION` when an action is done
    #[arg(long)]
    pub actions: bool,
    /// The work that one tick may do; a search that needs more goes on next tick
    #[arg(long, value_name = "N", value_parser = budget)]
    pub budget: Option<u64>,
    /// At the end, say where the work went, by NPC, goal and predicate
    #[arg(long)]
    pub stats: bool,
    /// Write every event to this file as JSON Lines
    #[arg(long, value_name = "FILE")]
    pub events: Option<PathBuf>,
    /// Write a timeline of the run to this file, as one web page
    #[arg(long, value_name = "FILE.html")]
    pub report: Option<PathBuf>,
    /// Go on from this saved world
    #[arg(long, value_name = "FILE")]
    pub load: Option<PathBuf>,
    /// Save the world to this file at the end
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Reload the scripts into the running world whenever one is edited
    #[arg(long)]
    pub watch: bool,
}

#[derive(Args)]
pub struct Run {
    /// Stop after this many ticks [default: 1000, or no end with --watch or --inspect]
    #[arg(long, value_name = "N", value_parser = amount, allow_negative_numbers = true)]
    pub ticks: Option<u64>,
    /// Pause this long after each tick [default: 0, or 200 with --watch or --inspect]
    #[arg(long, value_name = "MILLISECONDS")]
    pub delay: Option<u64>,
    /// Show the running world in a browser on this machine, until Ctrl-C [default port: a free one]
    #[arg(long, value_name = "PORT", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "0")]
    pub inspect: Option<u16>,
    /// Let the inspector hold NPCs, and let its queries change the world
    #[arg(long, requires = "inspect")]
    pub allow_changes: bool,
    #[command(flatten)]
    pub simulation: Simulation,
    #[command(flatten)]
    pub loading: Loading,
}

#[derive(Args)]
pub struct Play {
    /// End the game after this many ticks [default: no end]
    #[arg(long, value_name = "N", value_parser = amount, allow_negative_numbers = true)]
    pub ticks: Option<u64>,
    #[command(flatten)]
    pub simulation: Simulation,
    #[command(flatten)]
    pub loading: Loading,
}

#[derive(Args)]
pub struct Query {
    /// The scripts, loaded in order into one world
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The goal to prove
    #[arg(short, long, allow_hyphen_values = true)]
    pub goal: String,
    #[command(flatten)]
    pub running: Running,
    #[command(flatten)]
    pub loading: Loading,
}

#[derive(Args)]
pub struct Plan {
    /// The scripts, loaded in order into one world
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// Whose actions to use; need not be a declared NPC
    #[arg(long, value_name = "WHO")]
    pub npc: String,
    /// A condition, or a list of conditions, to bring about
    #[arg(short, long)]
    pub goal: String,
    /// A condition, or a list of conditions, that no action may make false
    #[arg(long, value_name = "CONDITION")]
    pub protect: Option<String>,
    /// Settle for a good plan where proving one the cheapest would take long
    #[arg(long)]
    pub quick: bool,
    #[command(flatten)]
    pub running: Running,
    #[command(flatten)]
    pub loading: Loading,
}

#[derive(Args)]
pub struct Check {
    /// The scripts, checked together as one world
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// Exit with status 1 if there is a warning
    #[arg(long)]
    pub deny_warnings: bool,
    /// How to write the findings
    #[arg(long, value_enum, default_value_t = Format::Human)]
    pub format: Format,
    /// Check this translation too
    #[arg(long, value_name = "FILE.po")]
    pub language: Option<PathBuf>,
    #[command(flatten)]
    pub loading: Loading,
}

#[derive(Args)]
pub struct Strings {
    /// The scripts, loaded in order into one world
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub loading: Loading,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// Drawn beside the source, on standard error
    Human,
    /// One line each, FILE:LINE:COLUMN first, on standard error
    Short,
    /// One JSON array, on standard output
    Json,
}

#[derive(Args)]
pub struct Test {
    /// The scripts, loaded in order into each test's world
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// Run only the tests whose names contain this text, in any letter case
    #[arg(short, long, value_name = "TEXT")]
    pub filter: Option<String>,
    /// The ticks that each test may take
    #[arg(long, value_name = "N", value_parser = amount, default_value_t = 1000)]
    pub ticks: u64,
    /// Print what the scripts print and narrate, which otherwise only a failure shows
    #[arg(long)]
    pub show_output: bool,
    #[command(flatten)]
    pub running: Running,
    #[command(flatten)]
    pub loading: Loading,
}

#[derive(Args)]
pub struct Repl {
    /// The scripts, loaded in order into one world
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub running: Running,
    #[command(flatten)]
    pub loading: Loading,
}

/// The first page of help is for the commands. Each of them lists the limits.
fn hide_if_limit(option: Arg) -> Arg {
    let is_limit = option.get_long().is_some_and(|name| name.starts_with("max-"));
    option.hide(is_limit)
}

fn budget(text: &str) -> Result<u64, String> {
    match amount(text)? {
        0 => Err("a tick needs a budget of at least 1; leave --budget out for no budget".into()),
        work => Ok(work),
    }
}
