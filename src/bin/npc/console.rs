//! Standard output and standard error, kept in order with each other and with a progress line.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use npc::Diagnostic;
use npc::tools::{Host, Options};

use crate::failure::Failure;
use crate::render;
use crate::text::{Paint, count};

/// The longest that output waits in the buffer, and the pace of the progress line.
const PATIENCE: Duration = Duration::from_millis(100);
/// Work that ends sooner than this shows no progress.
const LONG: Duration = Duration::from_millis(700);
/// Of one batch of diagnostics, no more than this are drawn.
const MOST_DRAWN: usize = 100;

pub struct Console {
    out: BufWriter<Stdout>,
    /// The first failure to write standard output. Nothing is written after it.
    broken: Option<io::Error>,
    /// The last output did not end its line.
    mid_line: bool,
    out_is_terminal: bool,
    err_is_terminal: bool,
    /// For text on standard output.
    pub out_paint: Paint,
    /// For text on standard error.
    pub paint: Paint,
    /// A tool has shown an error, which decides the exit status.
    pub has_errors: bool,
    progress: Option<ProgressBar>,
    quiet_since: Instant,
    last_beat: Instant,
}

impl Console {
    pub fn new() -> Self {
        let out_is_terminal = io::stdout().is_terminal();
        let err_is_terminal = io::stderr().is_terminal();
        Console {
            out: BufWriter::new(io::stdout()),
            broken: None,
            mid_line: false,
            out_is_terminal,
            err_is_terminal,
            out_paint: render::detect_paint(&::console::Term::stdout()),
            paint: render::detect_paint(&::console::Term::stderr()),
            has_errors: false,
            progress: None,
            quiet_since: Instant::now(),
            last_beat: Instant::now(),
        }
    }

    /// The tools' settings for these streams.
    pub fn options(&self, trace: bool) -> Options {
        let mut options = Options::default();
        options.trace = trace;
        (options.print_in_colour, options.say_in_colour) = (self.out_paint.0, self.paint.0);
        options
    }

    /// Writes a line of its own to standard output.
    pub fn line(&mut self, text: &str) {
        self.end_line();
        self.print(text);
        self.print("\n");
    }

    pub fn note(&mut self, text: &str) {
        self.say(&self.paint.note(text));
    }

    /// Draws a batch. If it is too long to read, errors go before warnings.
    pub fn draw(&mut self, diagnostics: &[Diagnostic]) {
        let mut all: Vec<_> = diagnostics.iter().collect();
        if all.len() > MOST_DRAWN {
            all.sort_by_key(|diagnostic| !diagnostic.is_error());
        }
        all.iter()
            .take(MOST_DRAWN)
            .for_each(|diagnostic| self.say(&render::diagnostic(diagnostic, self.paint)));
        if all.len() > MOST_DRAWN {
            let rest = count(all.len() - MOST_DRAWN, "more message");
            self.note(&format!("{rest} left out; `npc check --format short` lists them all"));
        }
    }

    pub fn failure(&mut self, failure: &Failure) {
        match failure {
            Failure::Script(diagnostics) => self.draw(diagnostics),
            Failure::Other { code, message, help } => {
                self.say(&render::error(code, message, help, self.paint));
            }
        }
    }

    pub fn clear_progress(&mut self) {
        if self.err_is_terminal {
            self.quiet_since = Instant::now();
            self.progress.take().inspect(|bar| bar.finish_and_clear());
        }
    }

    pub fn flush(&mut self) {
        if !self.is_closed() {
            self.broken = self.out.flush().err();
        }
    }

    /// Whether standard output takes no more, so that going on is pointless.
    pub fn is_closed(&self) -> bool {
        self.broken.is_some()
    }

    /// Writes what is left. A reader that has stopped reading is no failure.
    pub fn finish(&mut self) -> Result<(), Failure> {
        self.clear_progress();
        if self.out_is_terminal {
            self.end_line();
        }
        self.flush();
        match &self.broken {
            Some(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Failure::cannot_write(Path::new("standard output"), error))
            }
            _ => Ok(()),
        }
    }
}

impl Host for Console {
    /// Writes to standard output.
    fn print(&mut self, text: &str) {
        if text.is_empty() || self.is_closed() {
            return;
        }
        if self.out_is_terminal {
            self.clear_progress();
        }
        self.mid_line = !text.ends_with('\n');
        self.broken = self.out.write_all(text.as_bytes()).err();
    }

    /// Ends the line that a script left open, if there is one.
    fn end_line(&mut self) {
        if self.mid_line {
            self.print("\n");
        }
    }

    /// Writes a line to standard error.
    fn say(&mut self, text: &str) {
        self.flush();
        self.clear_progress();
        let break_first = self.mid_line && self.out_is_terminal && self.err_is_terminal;
        self.mid_line &= !break_first;
        let text = format!("{}{}\n", if break_first { "\n" } else { "" }, text.trim_end());
        // If standard error is gone there is nobody to tell.
        let _ = io::stderr().write_all(text.as_bytes());
    }

    fn diagnostics(&mut self, diagnostics: &[Diagnostic]) {
        self.has_errors |= diagnostics.iter().any(Diagnostic::is_error);
        self.draw(diagnostics);
    }

    /// To be called often during long work: it passes on buffered output, and on a terminal that
    /// has been quiet for a while it shows `status`.
    fn progress(&mut self, status: &dyn Fn() -> String) {
        let now = Instant::now();
        if now - self.last_beat < PATIENCE {
            return;
        }
        self.last_beat = now;
        self.flush();
        let in_the_way = self.mid_line && self.out_is_terminal;
        if self.err_is_terminal && !in_the_way && now - self.quiet_since > LONG {
            let bar = self.progress.get_or_insert_with(|| {
                let style = ProgressStyle::with_template("{spinner} {wide_msg}");
                let bar = ProgressBar::new_spinner();
                bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
            });
            bar.set_message(status());
            bar.tick();
        }
    }
}
