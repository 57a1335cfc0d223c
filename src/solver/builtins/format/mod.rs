//! `format/1,2,3`.

mod columns;
mod numbers;

use std::str::Chars;

use super::output::Style;
use super::{Outcome, Table};
use crate::solver::arithmetic::Number;
use crate::solver::{Cell, Fault, FaultKind, Machine};
use crate::term::Term;
use columns::Page;

pub(super) const BUILTINS: Table = &[
    ("format", 1, |m| print(m, m.arg(0), Cell::NIL)),
    ("format", 2, |m| print(m, m.arg(0), m.arg(1))),
    ("format", 3, |m| {
        let [sink, template, arguments] = m.args();
        if m.sink(sink)?.is_none() {
            return print(m, template, arguments);
        }
        let mut page = Page::blank();
        format(m, template, arguments, &mut page, false)?;
        m.send_text(sink, &page.text)
    }),
];

/// What comes before a fault in the template is still printed.
fn print(m: &mut Machine, template: Cell, arguments: Cell) -> Outcome {
    let mut page = Page::after_output();
    let outcome = format(m, template, arguments, &mut page, true);
    if !outcome.as_ref().is_err_and(|fault| matches!(fault.kind, FaultKind::Limit(_))) {
        m.print(&page.text)?;
    }
    outcome.map(|()| true)
}

/// What `is_printed` is for a reader, and so is in the world's language.
fn format(
    m: &mut Machine,
    template: Cell,
    arguments: Cell,
    page: &mut Page,
    is_printed: bool,
) -> Result<(), Fault> {
    let template = m.list_or_text(template)?;
    let language = m.printing_language().filter(|_| is_printed).cloned();
    let (_, tail) = m.skip_links(arguments, usize::MAX)?;
    let arguments = if m.is_nil(tail) { m.items(arguments)? } else { vec![arguments] };
    let mut formatter = Formatter { m, page, arguments: arguments.into_iter(), is_printed };
    let mut rest = language.as_ref().and_then(|own| own.format(&template)).unwrap_or(&template);
    while let Some((literal, directive)) = rest.split_once('~') {
        formatter.put(literal)?;
        let mut characters = directive.chars();
        formatter.directive(&mut characters)?;
        rest = characters.as_str();
    }
    formatter.put(rest)?;
    formatter.arguments.next().map_or(Ok(()), |_| Err(complaint("too many arguments")))
}

fn complaint(message: &str) -> Fault {
    Fault::error(Term::compound("format", [Term::atom(message)]))
}

struct Formatter<'a> {
    m: &'a mut Machine,
    page: &'a mut Page,
    arguments: std::vec::IntoIter<Cell>,
    is_printed: bool,
}

impl Formatter<'_> {
    fn put(&mut self, text: &str) -> Result<(), Fault> {
        self.m.append_text(&mut self.page.text, text)
    }

    fn repeat(&mut self, character: char, count: usize) -> Result<(), Fault> {
        self.m.check_text(count.saturating_mul(character.len_utf8()))?;
        self.put(&character.to_string().repeat(count))
    }

    fn argument(&mut self) -> Result<Cell, Fault> {
        self.arguments.next().ok_or_else(|| complaint("not enough arguments"))
    }

    /// Takes the next argument, if it has a translation.
    fn translated_argument(&mut self) -> Option<String> {
        let next = self.arguments.as_slice().first().filter(|_| self.is_printed)?;
        self.m.translation(*next).inspect(|_| _ = self.arguments.next())
    }

    fn write(&mut self, style: &Style) -> Result<(), Fault> {
        let term = self.argument()?;
        self.m.append_written(&mut self.page.text, term, style)
    }

    fn number(&mut self) -> Result<Number, Fault> {
        let expression = self.argument()?;
        self.m.evaluate(&mut crate::solver::NoHooks, expression)
    }

    /// The number between the `~` and the letter: digits, `*` for an argument, or `` `c ``.
    fn count(&mut self, characters: &mut Chars) -> Result<Option<usize>, Fault> {
        let text = characters.as_str();
        if let Some(rest) = text.strip_prefix('*') {
            *characters = rest.chars();
            let count = self.argument()?;
            return self.m.natural(count).map(Some);
        }
        if let Some(rest) = text.strip_prefix('`') {
            *characters = rest.chars();
            return Ok(characters.next().map(|character| character as usize));
        }
        let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
        let digits = &text[..text.len() - rest.len()];
        self.m.scan(digits.len())?;
        *characters = rest.chars();
        Ok((!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX)))
    }

    /// Obeys the directive that follows a `~`.
    fn directive(&mut self, characters: &mut Chars) -> Result<(), Fault> {
        self.m.charge(1)?;
        let count = self.count(characters)?;
        // A colon asks for the conventions of the locale, and there are none.
        *characters = characters.as_str().strip_prefix(':').unwrap_or(characters.as_str()).chars();
        match characters.next().ok_or_else(|| complaint("the template ends in a directive"))? {
            'w' | 'a' | 's' if let Some(text) = self.translated_argument() => self.put(&text),
            'w' => self.write(&Style::PLAIN),
            'q' | 'p' => self.write(&Style::QUOTED),
            'k' => self.write(&Style::CANONICAL),
            'W' => {
                let (term, options) = (self.argument()?, self.argument()?);
                let style = self.m.style(options)?;
                self.m.append_written(&mut self.page.text, term, &style)
            }
            letter @ ('a' | 's') => {
                let read = if letter == 'a' { Machine::any_text } else { Machine::list_or_text };
                let argument = self.argument()?;
                let text = read(self.m, argument)?;
                self.put(&text)
            }
            'c' => {
                let code = self.argument()?;
                let character = self.m.character_code(code)?;
                self.repeat(character, count.unwrap_or(1))
            }
            letter @ ('d' | 'D' | 'I' | 'r' | 'R' | 'f' | 'e' | 'g') => {
                self.m.check_text(count.unwrap_or(0))?;
                // Working out digits costs far more than copying them.
                self.m.charge(count.unwrap_or(0) as u64)?;
                let text = numbers::format(letter, count, self.number()?)?;
                self.put(&text)
            }
            'i' => self.argument().map(drop),
            '~' => self.put("~"),
            'n' => self.repeat('\n', count.unwrap_or(1)),
            'N' if self.page.column(self.m)? > 0 => self.put("\n"),
            'N' => Ok(()),
            't' => {
                let code = count.map_or(Some(' '), |code| char::from_u32(code.try_into().ok()?));
                let fill = code.ok_or_else(|| Fault::representation_error("character_code"))?;
                self.page.fill_here(fill);
                Ok(())
            }
            '|' => self.page.stop(self.m, |_, current| count.unwrap_or(current)),
            '+' => self.page.stop(self.m, |last, _| last.saturating_add(count.unwrap_or(8))),
            other => Err(Fault::existence_error("format_character", other.to_string().into())),
        }
    }
}
