//! Writing terms. There is one output, which the names of the standard streams all stand for.

use super::text::Form;
use super::{Outcome, Table};
use crate::limits::Limit;
use crate::solver::{Access, Cell, Fault, Machine, Vars, View};
use crate::term::operators::CLAUSE_PRIORITY;
use crate::term::write::characters::is_symbol;
use crate::term::write::{WriteOptions, write};
use crate::term::{Atom, Term};

pub(super) const BUILTINS: Table = &[
    ("nl", 0, |m| m.emit("\n")),
    ("write", 1, |m| say(m, "")),
    ("print", 1, |m| say(m, "")),
    ("writeln", 1, |m| say(m, "\n")),
    ("writeq", 1, |m| write_as(m, Style::QUOTED, "")),
    ("write_canonical", 1, |m| write_as(m, Style::CANONICAL, "")),
    ("write_term", 2, |m| {
        let style = m.style(m.arg(1))?;
        write_as(m, style, "")
    }),
    ("put_char", 1, |m| {
        let character = m.character(m.arg(0))?;
        m.emit(character.encode_utf8(&mut [0; 4]))
    }),
    ("tab", 1, tab),
    ("$stream", 1, |m| m.check_stream(m.arg(0)).map(|()| true)),
];

/// How to write a term.
pub(super) struct Style {
    quoted: bool,
    ignore_ops: bool,
    number_vars: bool,
    spacing: bool,
    /// Call the variables `A`, `B`, ... and `_`, and not by their numbers.
    lettered: bool,
    max_depth: usize,
    priority: u16,
    names: Vec<(Atom, Cell)>,
    ending: &'static str,
}

impl Style {
    const BARE: Style = Style::new(false, false, false);
    pub const PLAIN: Style = Style::new(false, true, false);
    pub const QUOTED: Style = Style::new(true, true, false);
    pub const CANONICAL: Style = Style::new(true, false, true);

    const fn new(quoted: bool, number_vars: bool, canonical: bool) -> Style {
        Style {
            quoted,
            ignore_ops: canonical,
            number_vars,
            spacing: false,
            lettered: canonical,
            max_depth: 0,
            priority: CLAUSE_PRIORITY,
            names: Vec::new(),
            ending: "",
        }
    }
}

impl Machine {
    /// Prints, or adds to the innermost `with_output_to/2`.
    pub fn print(&mut self, text: &str) -> Result<(), Fault> {
        self.charge(text.len() as u64 / 16)?;
        if let Some(captured) = self.gathered.captures.last().map(String::len) {
            self.check_text(captured + text.len())?;
            self.gathered.capture(text);
            return self.reserve(text.len());
        }
        self.require(Access::Full)?;
        if self.output_total + text.len() as u64 > self.limits.output_bytes {
            return Err(Fault::limit(Limit::OutputBytes));
        }
        self.output_total += text.len() as u64;
        self.output.push_str(text);
        Ok(())
    }

    pub(super) fn emit(&mut self, text: &str) -> Outcome {
        self.print(text).map(|()| true)
    }

    fn check_stream(&mut self, stream: Cell) -> Result<(), Fault> {
        match self.shape(stream) {
            Some(("user_output" | "user_error" | "current_output" | "user", 0)) => Ok(()),
            Some((_, 0)) => Err(self.blame(stream, |name| Fault::existence_error("stream", name))),
            _ if self.is_unbound(stream) => Err(Fault::instantiation()),
            _ => Err(self.outside("stream_or_alias", stream)),
        }
    }

    /// The form of a sink such as `atom(A)`, or `None` for a stream.
    pub(super) fn sink(&mut self, sink: Cell) -> Result<Option<Form>, Fault> {
        match self.shape(sink).and_then(|(name, arity)| Some((Form::named(name)?, arity))) {
            Some((form, 1) | (form @ (Form::Chars | Form::Codes), 2)) => Ok(Some(form)),
            _ => self.check_stream(sink).map(|()| None),
        }
    }

    /// Gives `text` to a stream, or to `atom(A)`, `string(S)`, `codes(C)`, `codes(C, Tail)` and
    /// their like.
    pub(super) fn send_text(&mut self, sink: Cell, text: &str) -> Outcome {
        let Some(form) = self.sink(sink)? else { return self.emit(text) };
        let mut value = self.text_cell(form, text)?;
        let tail = self.children(sink).nth(1);
        if let Some(tail) = tail {
            let items = self.items(value)?;
            self.reserve(2 * items.len())?;
            value = self.new_list(&items, tail);
        }
        self.unify(self.child(sink, 0), value)
    }

    /// As `get`, for a term that is to be walked as a tree: each use of a shared part counts.
    pub(super) fn get_tree(&mut self, cell: Cell, vars: &mut Vars) -> Result<Term, Fault> {
        let term = self.get(cell, vars)?;
        self.reserve((term.size() as usize).saturating_mul(4))?;
        Ok(term)
    }

    /// Adds a term to `text`, within the limit on the size of text.
    pub(super) fn append_term(
        &mut self,
        text: &mut String,
        term: &Term,
        options: WriteOptions,
    ) -> Result<(), Fault> {
        let (start, limit) = (text.len(), usize::try_from(self.limits.text_bytes));
        let max_bytes = limit.unwrap_or(usize::MAX).saturating_sub(start);
        write(text, term, &WriteOptions { operators: &self.operators, max_bytes, ..options });
        // Writing costs far more for each byte than copying does.
        self.charge((text.len() - start) as u64 / 4)?;
        self.check_text(text.len())
    }

    pub(super) fn append_written(
        &mut self,
        text: &mut String,
        cell: Cell,
        style: &Style,
    ) -> Result<(), Fault> {
        if let (View::Atom(name) | View::Str(name), false) = (self.view(cell), style.quoted) {
            let name = self.text(name).clone();
            self.append_text(text, &name)?;
            return self.append_ending(text, style.ending);
        }
        let (mut vars, mut names) = (Vars::new(), Vec::new());
        for (name, variable) in &style.names {
            if self.is_unbound(*variable)
                && self.get(*variable, &mut vars)? == Term::Var(names.len() as u32)
            {
                names.push(name.clone());
            }
        }
        let term = if style.lettered {
            self.get_tree(cell, &mut vars)?
        } else {
            self.get(cell, &mut vars)?
        };
        if style.lettered {
            names = letter_names(&term);
        }
        for slot in names.len() as u32..term.variable_bound() {
            let number = vars.get(slot).map_or(0, Cell::address);
            names.push(format!("_G{number}").into());
        }
        let Style { quoted, ignore_ops, number_vars, spacing, max_depth, priority, .. } = *style;
        let options = WriteOptions {
            quoted,
            ignore_ops,
            number_vars,
            spacing,
            max_depth,
            priority,
            variable_names: &names,
            ..WriteOptions::default()
        };
        self.append_term(text, &term, options)?;
        self.append_ending(text, style.ending)
    }

    /// Adds what follows a term. A full stop straight after a symbol would become part of it.
    pub(super) fn append_ending(&mut self, text: &mut String, ending: &str) -> Result<(), Fault> {
        if ending.starts_with('.') && text.ends_with(is_symbol) {
            text.push(' ');
        }
        self.append_text(text, ending)
    }

    /// The style that a list of options of `write_term/2` asks for. It ignores unknown ones.
    pub(super) fn style(&mut self, options: Cell) -> Result<Style, Fault> {
        let (mut style, mut full_stop, mut newline) = (Style::BARE, false, false);
        for option in self.items(options)? {
            let Some((name, 1)) = self.shape(option) else {
                return Err(match self.is_unbound(option) {
                    true => Fault::instantiation(),
                    false => self.outside("write_option", option),
                });
            };
            let value = self.child(option, 0);
            match name {
                "quoted" => style.quoted = self.boolean(value)?,
                "ignore_ops" => style.ignore_ops = self.boolean(value)?,
                "numbervars" => style.number_vars = self.boolean(value)?,
                "fullstop" => full_stop = self.boolean(value)?,
                "nl" => newline = self.boolean(value)?,
                "max_depth" => style.max_depth = self.natural(value)?,
                "priority" => style.priority = self.operator_priority(value)?,
                "spacing" => style.spacing = *self.atom_text(value)? == *"next_argument",
                "variable_names" => {
                    for entry in self.items(value)? {
                        let (name, variable) = self
                            .operands(entry, "=")
                            .ok_or_else(|| self.outside("write_option", option))?;
                        style.names.push((self.atom_text(name)?, variable));
                    }
                }
                _ => {}
            }
        }
        style.ending = match (full_stop, newline) {
            (true, true) => ".\n",
            (true, false) => ". ",
            (false, true) => "\n",
            (false, false) => "",
        };
        Ok(style)
    }

    fn boolean(&mut self, cell: Cell) -> Outcome {
        match self.shape(cell) {
            Some(("true", 0)) => Ok(true),
            Some(("false", 0)) => Ok(false),
            _ => Err(self.wrong_type("bool", cell)),
        }
    }
}

/// Names by variable number: `_` for those that occur once, and `A`, `B`, ... for the others.
pub(super) fn letter_names(term: &Term) -> Vec<Atom> {
    let mut counts = vec![0u32; term.variable_bound() as usize];
    term.occurrences().for_each(|number| counts[number as usize] += 1);
    let mut names = vec![Atom::from("_"); counts.len()];
    let shared = term.variables().into_iter().filter(|number| counts[*number as usize] > 1);
    for (index, number) in shared.enumerate() {
        let letter = char::from(b'A' + (index % 26) as u8);
        names[number as usize] = match index / 26 {
            0 => letter.to_string().into(),
            round => format!("{letter}{round}").into(),
        };
    }
    names
}

/// Writes for a reader, and so in the world's language.
fn say(m: &mut Machine, ending: &str) -> Outcome {
    match m.translation(m.arg(0)) {
        Some(text) => m.emit(&(text + ending)),
        None => write_as(m, Style::PLAIN, ending),
    }
}

fn write_as(m: &mut Machine, style: Style, ending: &str) -> Outcome {
    let mut text = String::new();
    m.append_written(&mut text, m.arg(0), &style)?;
    text.push_str(ending);
    m.emit(&text)
}

fn tab(m: &mut Machine) -> Outcome {
    let count =
        usize::try_from(m.evaluate(&mut crate::solver::NoHooks, m.arg(0))?.to_int()?.max(0))
            .unwrap_or(usize::MAX);
    m.check_text(count)?;
    m.emit(&" ".repeat(count))
}
