//! The loop that writes a term, with brackets and spaces only where reading needs them.

use smallvec::{SmallVec, smallvec};

use super::WriteOptions;
use super::characters::{continues_word, is_symbol};
use super::tokens::{float_text, needs_quotes, push_quoted};
use crate::term::operators::{ARGUMENT_PRIORITY, CLAUSE_PRIORITY, Operator};
use crate::term::{Atom, CONS, NIL, Term};

pub(super) struct Writer<'a> {
    out: &'a mut String,
    options: &'a WriteOptions<'a>,
    /// The length of `out` before this term.
    start: usize,
    /// What is left to write, last first.
    pending: SmallVec<[Task<'a>; 12]>,
    /// The prefix operator that was written last, if nothing has followed it.
    after_prefix: Option<&'a str>,
}

/// The numbers are depths.
enum Task<'a> {
    Term(&'a Term, Place, usize),
    /// The arguments after the first, and the closing bracket.
    Arguments(&'a [Term], usize),
    /// What follows an item of a list.
    Tail(&'a Term, usize),
    Infix(&'a str),
    Postfix(&'a str),
    Close(char),
}

/// Where a term stands, with the highest priority that needs no brackets there.
#[derive(Clone, Copy)]
enum Place {
    Alone(u16),
    Operand(u16),
}

const ARGUMENT: Place = Place::Alone(ARGUMENT_PRIORITY);

impl<'a> Writer<'a> {
    pub fn new(out: &'a mut String, options: &'a WriteOptions<'a>) -> Self {
        Writer { start: out.len(), out, options, pending: smallvec![], after_prefix: None }
    }

    pub fn run(mut self, term: &'a Term) {
        self.term(term, Place::Alone(self.options.priority), 1);
        while self.out.len() - self.start <= self.options.max_bytes
            && let Some(task) = self.pending.pop()
        {
            match task {
                Task::Term(term, place, depth) => self.term(term, place, depth),
                Task::Arguments([], _) => self.out.push(')'),
                Task::Arguments([next, rest @ ..], depth) => {
                    self.separator(',');
                    self.pending.push(Task::Arguments(rest, depth));
                    self.term(next, ARGUMENT, depth);
                }
                Task::Tail(tail, depth) => self.tail(tail, depth),
                Task::Infix(name) => self.infix(name),
                Task::Postfix(name) => _ = self.name(name),
                Task::Close(bracket) => self.out.push(bracket),
            }
        }
    }

    fn is_too_deep(&self, depth: usize) -> bool {
        self.options.max_depth != 0 && depth > self.options.max_depth
    }

    fn term(&mut self, term: &'a Term, place: Place, depth: usize) {
        match term {
            _ if self.is_too_deep(depth) => _ = self.token("..."),
            Term::Var(number) => self.variable(*number),
            Term::Int(value) => _ = self.token(&value.to_string()),
            Term::Float(value) => _ = self.token(&float_text(*value)),
            Term::Str(text) if self.options.quoted => _ = self.quoted(text, '"'),
            Term::Str(text) => _ = self.token(text),
            Term::Atom(name) => {
                if matches!(place, Place::Operand(_)) && self.options.operators.roles(name).any() {
                    self.open("(", ')');
                }
                self.name(name);
            }
            Term::Compound(compound) => {
                let (Place::Alone(priority) | Place::Operand(priority)) = place;
                self.compound(compound.name(), compound.args(), priority, depth + 1);
            }
        }
    }

    fn variable(&mut self, number: u32) {
        match self.options.variable_names.get(number as usize) {
            Some(name) if !name.is_empty() => self.token(name),
            _ if self.options.anonymous => self.token("_"),
            _ => self.token(&format!("_G{number}")),
        };
    }

    /// `depth` is that of the arguments.
    fn compound(&mut self, name: &'a Atom, args: &'a [Term], priority: u16, depth: usize) {
        match (name.as_str(), args) {
            (CONS, [item, tail]) => {
                self.token("[");
                self.pending.push(Task::Tail(tail, depth + 1));
                self.pending.push(Task::Term(item, ARGUMENT, depth));
            }
            ("{}", [inner]) if !self.options.ignore_ops => {
                self.open("{", '}');
                self.pending.push(Task::Term(inner, Place::Alone(CLAUSE_PRIORITY), depth));
            }
            ("$VAR", [label]) if self.options.number_vars && self.numbered_variable(label) => {}
            _ if !self.options.ignore_ops && self.operation(name, args, priority, depth) => {}
            (_, [first, rest @ ..]) => {
                self.name(name);
                self.out.push('(');
                self.pending.push(Task::Arguments(rest, depth));
                self.pending.push(Task::Term(first, ARGUMENT, depth));
            }
            (_, []) => _ = self.name(name),
        }
    }

    /// Writes the variable that `'$VAR'(label)` stands for, if it stands for one.
    fn numbered_variable(&mut self, label: &Term) -> bool {
        let letter = |number: i64| char::from(b'A' + (number % 26) as u8);
        let starts_variable = |c: char| c.is_uppercase() || c == '_';
        match label {
            Term::Int(number @ ..0) => self.token(&format!("S_{}", number.unsigned_abs())),
            Term::Int(number @ 0..26) => self.token(&letter(*number).to_string()),
            Term::Int(number) => self.token(&format!("{}{}", letter(*number), number / 26)),
            Term::Atom(name) if name.starts_with(starts_variable) => self.token(name),
            _ => return false,
        };
        true
    }

    /// Writes the term in operator form, if it has one.
    fn operation(&mut self, name: &'a Atom, args: &'a [Term], priority: u16, depth: usize) -> bool {
        let roles = self.options.operators.roles(name);
        let operand = |term, priority| Task::Term(term, Place::Operand(priority), depth);
        match (args, roles.prefix, roles.infix, roles.postfix) {
            ([right], Some(operator), ..) => {
                self.bracket_above(priority, operator);
                self.name(name);
                self.after_prefix = Some(name);
                self.pending.push(operand(right, self.right_priority(operator, right)));
            }
            ([left], .., Some(operator)) => {
                self.bracket_above(priority, operator);
                self.pending.push(Task::Postfix(name));
                self.pending.push(operand(left, operator.left()));
            }
            ([left, right], _, Some(operator), _) => {
                self.bracket_above(priority, operator);
                self.pending.push(operand(right, self.right_priority(operator, right)));
                self.pending.push(Task::Infix(name));
                self.pending.push(operand(left, operator.left()));
            }
            _ => return false,
        }
        true
    }

    /// The highest priority that `right` can have after `operator`. Where an operator that groups
    /// to the right meets an equal that groups to the left, reading groups to the left.
    fn right_priority(&self, operator: Operator, right: &Term) -> u16 {
        let groups_left = right.functor().is_some_and(|(name, arity)| {
            let roles = self.options.operators.roles(name);
            let inner = if arity == 1 { roles.postfix } else { roles.infix };
            inner.is_some_and(|inner| inner.left() == operator.priority)
        });
        if groups_left { operator.priority - 1 } else { operator.right() }
    }

    fn bracket_above(&mut self, priority: u16, operator: Operator) {
        if operator.priority > priority {
            self.open("(", ')');
        }
    }

    fn open(&mut self, opening: &str, closing: char) {
        self.token(opening);
        self.pending.push(Task::Close(closing));
    }

    fn tail(&mut self, tail: &'a Term, depth: usize) {
        match tail.parts() {
            Some((NIL, [])) => self.out.push(']'),
            Some((CONS, [_, _])) if self.is_too_deep(depth) => self.out.push_str("|...]"),
            Some((CONS, [item, rest])) => {
                self.separator(',');
                self.pending.push(Task::Tail(rest, depth + 1));
                self.term(item, ARGUMENT, depth);
            }
            _ => {
                self.out.push('|');
                self.pending.push(Task::Close(']'));
                self.term(tail, ARGUMENT, depth - 1);
            }
        }
    }

    fn infix(&mut self, name: &str) {
        match name {
            "," => self.separator(','),
            "|" => self.separator('|'),
            // An operator that needs a space before it gets one after it too.
            _ if self.name(name) => self.out.push(' '),
            _ => {}
        }
    }

    fn separator(&mut self, mark: char) {
        self.out.push(mark);
        if self.options.spacing {
            self.out.push(' ');
        }
    }

    /// Like [`Self::quoted`] and [`Self::token`], it says whether a space had to go first.
    fn name(&mut self, name: &str) -> bool {
        let name = self.within_bound(name);
        if self.options.quoted && needs_quotes(name) {
            self.quoted(name, '\'')
        } else {
            self.token(name)
        }
    }

    fn quoted(&mut self, text: &str, quote: char) -> bool {
        let spaced = self.keep_apart(quote);
        push_quoted(self.out, self.within_bound(text), quote);
        spaced
    }

    fn token(&mut self, text: &str) -> bool {
        let spaced = text.chars().next().is_some_and(|first| self.keep_apart(first));
        self.out.push_str(self.within_bound(text));
        spaced
    }

    /// Enough of `text` to pass `max_bytes`.
    fn within_bound<'t>(&self, text: &'t str) -> &'t str {
        &text[..text.ceil_char_boundary(self.options.max_bytes.saturating_add(1))]
    }

    /// Writes a space if a token that starts with `next` would run into what is there.
    fn keep_apart(&mut self, next: char) -> bool {
        let prefix = self.after_prefix.take();
        let Some(last) = self.out[self.start..].chars().next_back() else { return false };
        let spaced = match next {
            '(' | '{' => prefix.is_some(),
            '0'..='9' if prefix == Some("-") => true,
            '\'' => self.options.quoted && (last == next || last.is_ascii_digit()),
            '"' => self.options.quoted && last == next,
            _ if continues_word(next) => continues_word(last),
            _ => is_symbol(next) && is_symbol(last),
        };
        if spaced {
            self.out.push(' ');
        }
        spaced
    }
}
