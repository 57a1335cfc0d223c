//! `:help`.

use super::commands::{self, Command};
use super::session::{Done, Session};
use super::vocabulary::Vocabulary;
use crate::diagnostic::Diagnostic;
use crate::program::Symbol;
use crate::solver::Reference;
use crate::syntax::declarations;
use crate::tools::text::{Colour, clip, indent, meaning, nearest, printable};

const INTRODUCTION: &str = "\
A goal with a full stop is a query. After an answer, ; gives the next, * gives
all and Enter stops. A rule, a directive or a declaration is added to the world.
Tab completes. Ctrl-C stops what is running and keeps the world.
";

/// The directives that are no predicates, and so are not in the [`Reference`].
const DIRECTIVES: [(&str, &str); 9] = [
    ("use_module(library(Name))", "Loads a part of the standard library, such as rooms or grid."),
    ("include(File)", "Reads another script here, as if its text stood in this place."),
    ("ensure_loaded(File)", "Loads another script, unless it has been loaded already."),
    (
        "sheet(File, Fact)",
        "Makes a fact of each row of a CSV file. Fact has the headings as arguments.",
    ),
    ("host_predicate(Name/Arity)", "Lets the game answer this predicate."),
    ("host_action(Name/Arity)", "Lets the game carry out this action."),
    ("initialization(Goal)", "Runs the goal once every file is loaded and the NPCs are made."),
    ("planning(quick)", "Lets each search take a good plan without proving it the cheapest."),
    ("planning(cheapest)", "Has each search find the cheapest plan. This is the default."),
];

/// A predicate in many pieces shows only its first few.
const MOST_DEFINITIONS: usize = 8;

impl Session<'_> {
    pub fn help(&mut self, topic: &str) -> Done {
        if topic.is_empty() {
            self.screen.line(INTRODUCTION);
            for Command { name, usage, summary, .. } in commands::ALL {
                self.screen.line(&format!("{:20} {summary}", format!(":{name} {usage}")));
            }
            return Ok(());
        }
        let entries = self.entries(topic);
        if entries.is_empty() {
            let commands = commands::ALL.iter().map(|command| command.name.to_owned());
            let help = match nearest(
                topic,
                Vocabulary::of(self.world).names.into_iter().chain(commands),
            ) {
                Some(name) => format!("did you mean {name}?"),
                None => "give the name of a command, a keyword, a predicate or an action".into(),
            };
            let message = format!("nothing is called {}", clip(topic, 60));
            return Err(Diagnostic::error("unknown-name", message).help(help).into());
        }
        for (heading, body) in entries {
            let heading = self.screen.out_paint.apply(Colour::Bold, &printable(&heading));
            self.screen.line(&heading);
            self.screen.line(&indent(&printable(body.trim()), 2));
        }
        Ok(())
    }

    /// A heading and a description for everything that `topic` could mean.
    fn entries(&self, topic: &str) -> Vec<(String, String)> {
        let arity =
            topic.rsplit_once('/').and_then(|(name, arity)| Some((name, arity.parse().ok()?)));
        let (name, arity) = arity.map_or((topic, None), |(name, arity)| (name, Some(arity)));
        let is_meant =
            |own: &str, count: usize| own == name && arity.is_none_or(|n: usize| n == count);

        let commands = commands::ALL.iter().filter(|one| one.name == topic.trim_start_matches(':'));
        let commands = commands.map(|Command { name, usage, summary, example, .. }| {
            let example =
                (!example.is_empty()).then(|| format!("\nfor example, :{name} {example}"));
            (format!(":{name} {usage}"), format!("{summary}{}", example.unwrap_or_default()))
        });
        let keywords = declarations()
            .into_iter()
            .filter(|(keyword, sections)| *keyword == topic || sections.contains(&topic))
            .map(|(keyword, sections)| {
                let meaning = meaning(keyword, topic).unwrap_or_default();
                match keyword == topic {
                    true => {
                        let body = format!("{meaning}\nIts sections are: {}", sections.join(", "));
                        (format!("{keyword} ..."), body)
                    }
                    false => (format!("{keyword} ... {topic} ..."), meaning.to_owned()),
                }
            });
        let directives = DIRECTIVES
            .into_iter()
            .filter(|(usage, _)| usage.split('(').next() == Some(name))
            .map(|(usage, summary)| (format!(":- {usage}."), summary.to_owned()));
        let definitions = self.world.outline().definitions.into_iter();
        let definitions = definitions.filter(|symbol| is_meant(&symbol.name, symbol.arity));
        let definitions = definitions.take(MOST_DEFINITIONS).map(describe);
        let built_in = Reference::all().iter().filter(|one| is_meant(one.name, one.arity));
        let built_in = built_in.map(|one| (one.usage.to_owned(), one.summary.to_owned()));
        commands.chain(keywords).chain(directives).chain(definitions).chain(built_in).collect()
    }
}

/// A definition's place, the comment above it, and how its text starts.
fn describe(symbol: Symbol) -> (String, String) {
    let Symbol { kind, name, arity, place, whole, comment, .. } = symbol;
    let source = clip(&whole.text()[whole.range()], 600);
    let comment: String = comment.lines().map(|line| format!("% {line}\n")).collect();
    (format!("{kind} {name}/{arity}, at {}:{}", place.file(), place.line()), comment + &source)
}
