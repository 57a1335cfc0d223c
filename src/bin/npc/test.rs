//! `npc test`: runs each test in a fresh world, and says how a failed one got where it did.

use npc::tools::{Host, explain, trace_line};
use npc::{Detail, Diagnostic, Event, EventKind, Limits, World};

use crate::arguments::Test;
use crate::console::Console;
use crate::evidence::Evidence;
use crate::failure::{self, Failure, Outcome};
use crate::project::Project;
use crate::render;
use crate::text::{Colour, count, indent, nearest, printable};

pub fn main(options: Test, console: &mut Console) -> Outcome {
    let project = Project::open(&options.files, &options.loading, Limits::default())?;
    let mut project = project.running(&options.running)?;
    project.detail = Detail::Trace;
    let names = project.load(console, !options.show_output)?.tests();
    let chosen = choose(&names, options.filter.as_deref())?;

    let mut failed = 0;
    for &index in &chosen {
        let name = printable(&names[index]);
        let mut world = project.build(|_| {})?;
        world.start_test(index)?;
        let mut trial = Trial { evidence: Evidence::new(&world), world };
        match trial.run(&name, &options, console) {
            Ok(()) => {
                console.line(&format!("{} {name}", console.out_paint.apply(Colour::Green, "ok  ")));
            }
            Err(reason) => {
                failed += 1;
                console.line(&format!("{} {name}", console.out_paint.apply(Colour::Red, "FAIL")));
                let evidence = trial.evidence.text(&trial.world, console.paint.0);
                console.say(&indent(&(reason + &evidence), 5));
            }
        }
        if console.is_closed() {
            break;
        }
    }
    let skipped = match names.len() - chosen.len() {
        0 => String::new(),
        skipped => format!(", {skipped} filtered out"),
    };
    console.line(&format!("{} passed, {failed} failed{skipped}", chosen.len() - failed));
    Ok(failure::verdict(failed == 0))
}

/// The tests to run. To find none is an error, so that a slip cannot pass for success.
fn choose(names: &[String], filter: Option<&str>) -> Result<Vec<usize>, Failure> {
    if names.is_empty() {
        let help = "declare one, as in: test \"jim leaves\" steps wait(at(jim, hall)).";
        return Err(Failure::new("no-tests", "these scripts have no tests", help));
    }
    let filter = filter.unwrap_or_default().to_lowercase();
    let matches = |index: &usize| names[*index].to_lowercase().contains(&filter);
    let chosen: Vec<_> = (0..names.len()).filter(matches).collect();
    if chosen.is_empty() {
        let help = match nearest(&filter, names.iter().flat_map(|name| name.split(' '))) {
            Some(word) => format!("did you mean \"{word}\"?"),
            None => format!("leave out --filter to run the {}", count(names.len(), "test")),
        };
        return Err(Failure::new(
            "no-tests",
            format!("no test has \"{filter}\" in its name"),
            help,
        ));
    }
    Ok(chosen)
}

struct Trial {
    world: World,
    evidence: Evidence,
}

impl Trial {
    /// Ticks until there is a verdict. A failure comes with its reason, ready to show.
    fn run(&mut self, name: &str, options: &Test, console: &mut Console) -> Result<(), String> {
        for tick in 1..=options.ticks {
            let events = self.world.tick(&mut (), None);
            if let Some(error) = self.record(events, options, console) {
                return Err(render::diagnostic(&error, console.paint));
            }
            if let Some(result) = self.world.test_result() {
                return result.map_err(|reason| explain(&reason, console.paint.0));
            }
            if let Some(status) = self.world.halted() {
                return Err(format!("a script called halt({status}) on tick {tick}"));
            }
            if self.world.is_idle() {
                return Err(
                    self.unfinished(&format!("nothing can happen after tick {tick}"), console)
                );
            }
            console.progress(&|| format!("{name}: tick {tick}"));
        }
        let summary = format!("it did not end within {}", count(options.ticks, "tick"));
        Err(self.unfinished(&summary, console))
    }

    /// Keeps what a failure would show of the events, and gives the first error among them.
    fn record(
        &mut self,
        mut events: Vec<Event>,
        options: &Test,
        console: &mut Console,
    ) -> Option<Diagnostic> {
        let error = events.iter().enumerate().find_map(|(index, event)| match &event.kind {
            EventKind::Error { error, .. } => Some((index, error.clone())),
            _ => None,
        });
        if let Some((index, _)) = &error {
            self.evidence.blame(events[*index].npc.clone());
        }
        events.truncate(error.as_ref().map_or(events.len(), |(index, _)| *index));
        for (index, event) in events.iter().enumerate() {
            console.print(event.output().filter(|_| options.show_output).unwrap_or_default());
            if let EventKind::Note { note, .. } = &event.kind {
                console.diagnostics(std::slice::from_ref(note));
            } else if options.running.trace {
                trace_line(&self.world, &events, index, console.paint.0)
                    .inspect(|line| console.say(line));
            }
        }
        events.into_iter().for_each(|event| self.evidence.add(event));
        error.map(|(_, error)| error)
    }

    /// `summary`, and the step at which the test stands.
    fn unfinished(&mut self, summary: &str, console: &Console) -> String {
        let why = self.evidence.tester().and_then(|npc| self.world.why(npc).ok());
        let why = why.map(|why| explain(&why, console.paint.0)).unwrap_or_default();
        format!("{summary}\n{why}").trim_end().to_owned()
    }
}
