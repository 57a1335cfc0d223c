//! The `says` templates of actions.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Declared;
use crate::diagnostic::{Diagnostic, Sources, Span, nearest};
use crate::limits::Limit;
use crate::solver::{Access, Bindings, Context, Fault, Kind, Looks, Machine};
use crate::term::write::{WriteOptions, write};
use crate::term::{Node, Term};

/// A template, taken apart once, so that no name is ever read as part of one.
#[derive(Clone)]
pub(crate) struct Narration {
    parts: Vec<Part>,
    span: Span,
}

#[derive(Clone)]
enum Part {
    Text(String),
    /// `{Var}`, by its number.
    Name(u32, Span),
    /// `{opens|open}`.
    Verb {
        others: String,
        player: String,
    },
}

impl Narration {
    pub(super) fn compile(
        says: &Node,
        declared: &Declared,
        sources: &Sources,
    ) -> Result<Narration, Diagnostic> {
        let span = says.span();
        let Some(template) = text_of(&says.term) else {
            return Err(Diagnostic::error("bad-template", "says takes text in quotes")
                .label(span, "not text")
                .help("write it as says \"{Who} {waves|wave}.\""));
        };
        // A place within the template is known only where no escape has shifted it.
        let written = sources.text(span.source).get(span.start as usize + 1..).unwrap_or_default();
        let place =
            |Range { start, end }: Range<usize>| match written.get(..end) == template.get(..end) {
                true => Span {
                    start: span.start + 1 + start as u32,
                    end: span.start + 1 + end as u32,
                    ..span
                },
                false => span,
            };
        let stray = |at: usize, message: &str, brace: &str| {
            Diagnostic::error("bad-template", message).label(place(at..at + 1), "this one").help(
                format!("pair it, as in {{Who}}, or write {brace}{brace} for the brace itself"),
            )
        };
        let named =
            declared.variables.iter().zip(0..).filter(|(variable, _)| &*variable.name != "_");
        let numbers = named.map(|(variable, number)| (variable.name.as_str(), number)).collect();
        let (mut parts, mut at) = (Vec::new(), 0);
        while let Some(brace) = template[at..].find(['{', '}']).map(|offset| at + offset) {
            parts.push(Part::Text(template[at..brace].into()));
            let (sign, rest) = template[brace..].split_at(1);
            if rest.starts_with(sign) {
                parts.push(Part::Text(sign.into()));
                at = brace + 2;
            } else if sign == "}" {
                return Err(stray(brace, "a } in this template closes nothing", "}"));
            } else {
                let end = rest.find(['{', '}']).filter(|end| rest[*end..].starts_with('}'));
                let end =
                    end.ok_or_else(|| stray(brace, "a { in this template is never closed", "{"))?;
                at = brace + end + 2;
                // Comparing the text before each slot would be quadratic in a huge template.
                let span = if at < 4096 { place(brace..at) } else { span };
                parts.push(slot(&rest[..end], span, &numbers)?);
            }
        }
        parts.push(Part::Text(template[at..].into()));
        Ok(Narration { parts, span })
    }

    /// Each `{Var}`, as its number and its place.
    pub(super) fn variables(&self) -> impl Iterator<Item = (u32, Span)> {
        self.parts.iter().filter_map(|part| match part {
            Part::Name(number, span) => Some((*number, *span)),
            _ => None,
        })
    }

    /// The line for `actor`. Names come from the real world, whatever is hidden from the actor.
    pub(super) fn tell(
        &self,
        actor: &Term,
        machine: &mut Machine,
        context: &mut dyn Context,
        bindings: &Bindings,
    ) -> Result<String, Fault> {
        let tell = |machine: &mut Machine| {
            Teller { machine, context, span: self.span }.line(&self.parts, actor, bindings)
        };
        let line = machine.allowing(Access::Read, |machine| machine.really(tell));
        let line = line.map_err(|fault| fault.at(self.span))?;
        Ok(capitalised(&line))
    }
}

/// The first letter is the one after any opening quotes or brackets.
fn capitalised(line: &str) -> String {
    let (opening, rest) = line.split_at(line.find(char::is_alphanumeric).unwrap_or(0));
    let mut letters = rest.chars();
    opening
        .chars()
        .chain(letters.next().into_iter().flat_map(char::to_uppercase))
        .chain(letters)
        .collect()
}

/// The text of a quoted term, whatever the `double_quotes` flag made of it.
pub(super) fn text_of(term: &Term) -> Option<String> {
    let character = |item: &Term| match item {
        Term::Int(code) => char::from_u32(u32::try_from(*code).ok()?),
        _ => item.as_text()?.parse().ok(),
    };
    match term.as_list() {
        Some(items) => items.into_iter().map(character).collect(),
        None => term.as_text().map(str::to_owned),
    }
}

fn slot(inside: &str, span: Span, numbers: &FxHashMap<&str, u32>) -> Result<Part, Diagnostic> {
    let wrong = |message: String| Diagnostic::error("bad-template", message);
    if let Some((others, player)) = inside.split_once('|') {
        if player.contains('|') {
            return Err(wrong("a verb in a template has two forms".into())
                .label(span, "more than two")
                .help("write the form for others and then the form for the player: {opens|open}"));
        }
        return Ok(Part::Verb { others: others.into(), player: player.into() });
    }
    let name = inside.trim();
    if let Some(number) = numbers.get(name) {
        return Ok(Part::Name(*number, span));
    }
    let help = match nearest(name, numbers.keys().copied()) {
        Some(near) => format!("did you mean {{{near}}}?"),
        None if name.starts_with(char::is_lowercase) => {
            "a verb has two forms, as in {opens|open}; for plain braces write {{ and }}".into()
        }
        None => "name a variable of the head or of needs; for plain braces write {{ and }}".into(),
    };
    Err(wrong(format!("{{{name}}} is not a variable of this action"))
        .label(span, "nothing gives this a value")
        .help(help))
}

struct Teller<'a> {
    machine: &'a mut Machine,
    context: &'a mut dyn Context,
    span: Span,
}

impl Teller<'_> {
    fn line(&mut self, parts: &[Part], actor: &Term, bindings: &Bindings) -> Result<String, Fault> {
        let actor = bindings.resolve(self.machine, actor)?;
        let by_player = self.is_player(&actor)?;
        let mut line = String::new();
        for part in parts {
            match part {
                Part::Text(text) => line.push_str(text),
                Part::Verb { others, player } => {
                    line.push_str(if by_player { player } else { others })
                }
                Part::Name(number, _) => {
                    let value = bindings.resolve(self.machine, &Term::Var(*number))?.renumbered();
                    self.name(&value, &mut line)?;
                }
            }
            if line.len() as u64 > self.machine.limits.output_bytes {
                return Err(Fault::limit(Limit::OutputBytes));
            }
        }
        Ok(line)
    }

    fn name(&mut self, value: &Term, line: &mut String) -> Result<(), Fault> {
        if self.is_player(value)? {
            line.push_str("you");
            return Ok(());
        }
        let called = match value.is_ground() {
            true => self.ask(Term::compound("called", [value.clone(), Term::Var(0)]))?,
            false => None,
        };
        match (called, value) {
            (Some(answer), _) => self.write(&answer.args()[1], line),
            (None, Term::Atom(name)) => line.push_str(&name.replace('_', " ")),
            (None, _) => self.write(value, line),
        }
        Ok(())
    }

    fn write(&self, value: &Term, line: &mut String) {
        let max_bytes = usize::try_from(self.machine.limits.output_bytes).unwrap_or(usize::MAX);
        let options = WriteOptions {
            operators: &self.machine.operators,
            max_bytes,
            ..WriteOptions::default()
        };
        write(line, value, &options);
    }

    fn is_player(&mut self, value: &Term) -> Result<bool, Fault> {
        Ok(value.is_ground() && self.ask(Term::compound("player", [value.clone()]))?.is_some())
    }

    /// The first answer to `goal`, if the script defines its predicate.
    fn ask(&mut self, goal: Term) -> Result<Option<Term>, Fault> {
        let machine = &mut *self.machine;
        let predicate = goal.functor().map(|(name, arity)| machine.predicate(name, arity));
        if predicate.is_none_or(|predicate| matches!(machine.kind(predicate), Kind::Undefined)) {
            return Ok(None);
        }
        let mark = machine.mark();
        let answer = machine.put_fresh(&goal).and_then(|goal| {
            machine
                .call(self.context, goal, self.span)?
                .then(|| machine.get_fresh(goal))
                .transpose()
        });
        machine.release(mark);
        answer
    }
}
