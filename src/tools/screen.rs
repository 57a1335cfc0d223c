//! The tools' ways of showing text, built on the few that a host has.

use super::explain::explain;
use super::host::Host;
use super::options::Options;
use super::text::Paint;
use crate::planner::Explanation;

pub(super) struct Screen<'a> {
    pub host: &'a mut dyn Host,
    /// For text that is printed.
    pub out_paint: Paint,
    /// For text that is said.
    pub paint: Paint,
}

impl<'a> Screen<'a> {
    pub fn new(host: &'a mut dyn Host, options: &Options) -> Self {
        let (out_paint, paint) = (Paint(options.print_in_colour), Paint(options.say_in_colour));
        Screen { host, out_paint, paint }
    }

    /// Prints a line of its own.
    pub fn line(&mut self, text: &str) {
        self.host.end_line();
        self.host.print(text);
        self.host.print("\n");
    }

    pub fn note(&mut self, text: &str) {
        self.host.say(&self.paint.note(text));
    }

    /// Prints an explanation that the user asked for.
    pub fn explanation(&mut self, explanation: &Explanation) {
        self.line(&explain(explanation, self.out_paint.0));
    }
}
