//! The `says` of an action: one line, or several variants and the order in which they come.
//!
//! Narrating a variant leaves the fact `'$said'(Actor, Declaration, Count)`. So saving, reloading and
//! moving an NPC need nothing more.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Declared;
use crate::diagnostic::{Diagnostic, Sources, Span, nearest};
use crate::solver::{Access, Bindings, Context, Fault, Looks, Machine};
use crate::term::{Node, Term, hash_text, mix};
use crate::words::Template;

pub(crate) const SAID: &str = "$said";

#[derive(Clone)]
pub(crate) struct Narration {
    pub lines: Vec<Line>,
    /// Absent if it is a single template.
    pub order: Option<Order>,
    declaration: Term,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Order {
    Shuffle,
    Cycle,
    Sequence,
}

#[derive(Clone)]
pub(crate) struct Line {
    /// The action's name and a hash of the template, so that no other edit changes it.
    pub id: String,
    pub template: Template,
    pub span: Span,
    /// The action's number for each of the template's variables.
    numbers: Vec<u32>,
}

/// A line that is ready to be narrated.
pub(crate) struct Telling {
    /// Its index in [`Narration::lines`].
    pub line: usize,
    pub values: Vec<Term>,
    /// It has no line end.
    pub text: String,
    actor: Term,
    /// How many of the declaration's variants have been narrated for this actor.
    count: i64,
}

impl Narration {
    /// `declaration` is what the count of its variants goes by.
    pub(super) fn compile(
        says: &Node,
        (declared, declaration): (&Declared, Term),
        sources: &Sources,
    ) -> Result<Narration, Diagnostic> {
        let order = match says.term.parts() {
            Some(("shuffle", [_])) => Some(Order::Shuffle),
            Some(("cycle", [_])) => Some(Order::Cycle),
            Some(("sequence", [_])) => Some(Order::Sequence),
            _ => None,
        };
        let written = order.map_or_else(|| Ok(vec![says.clone()]), |_| variants(&says.arg(0)))?;
        let named =
            declared.variables.iter().zip(0..).filter(|(variable, _)| &*variable.name != "_");
        let numbers = named.map(|(variable, number)| (variable.name.as_str(), number)).collect();
        let action = declared.head.term.name().unwrap_or_default();
        let lines = written.iter().map(|text| Line::compile(text, action, &numbers, sources));
        Ok(Narration { lines: lines.collect::<Result<_, _>>()?, order, declaration })
    }

    /// Each slot, as the number of its variable and its place.
    pub(super) fn variables(&self) -> impl Iterator<Item = (u32, Span)> {
        self.lines.iter().flat_map(|line| {
            line.template.slots().map(|slot| (line.numbers[slot.variable], slot.span))
        })
    }

    /// The next line for `actor`. Names come from the real world, whatever is hidden from the actor.
    pub(super) fn tell(
        &self,
        actor: &Term,
        machine: &mut Machine,
        context: &mut dyn Context,
        bindings: &Bindings,
    ) -> Result<Telling, Fault> {
        let tell = |m: &mut Machine| {
            let actor = bindings.resolve(m, actor)?;
            let (index, count) = match self.order {
                Some(order) => self.choose(order, m, context, &actor)?,
                None => (0, 0),
            };
            let line = &self.lines[index];
            let mut values = Vec::with_capacity(line.numbers.len());
            for number in &line.numbers {
                values.push(bindings.resolve(m, &Term::Var(*number))?.renumbered());
            }
            let text = m.narrate(context, (&line.template, line.span), &actor, &values);
            let text = text.map_err(|fault| fault.at(line.span))?;
            Ok(Telling { line: index, values, text, actor, count })
        };
        let told: Result<_, Fault> = machine.allowing(Access::Read, |machine| machine.really(tell));
        told.map_err(|fault| fault.at(self.lines[0].span))
    }

    /// The index of the next variant, and the count that it comes from.
    fn choose(
        &self,
        order: Order,
        m: &mut Machine,
        context: &mut dyn Context,
        actor: &Term,
    ) -> Result<(usize, i64), Fault> {
        let said = m.first_answer(context, &self.said(actor, Term::Var(0)), Span::NOWHERE)?;
        let count = said.and_then(|fact| fact.args()[2].as_int()).unwrap_or(0).max(0);
        let length = self.lines.len() as i64;
        let (round, index) = ((count / length) as u64, (count % length) as usize);
        let index = match order {
            Order::Cycle => index,
            Order::Sequence => count.min(length - 1) as usize,
            Order::Shuffle => {
                m.charge(length as u64)?;
                self.shuffled(mix(m.seed, actor.fingerprint()), round)[index]
            }
        };
        Ok((index, count))
    }

    /// The order of one round, which does not start with the line that ended the round before.
    fn shuffled(&self, seed: u64, round: u64) -> Vec<usize> {
        let dealt = |round: u64| {
            let mut order: Vec<usize> = (0..self.lines.len()).collect();
            order.sort_by_cached_key(|index| {
                [hash_text(&self.lines[*index].id), *index as u64, round]
                    .into_iter()
                    .fold(seed, mix)
            });
            order
        };
        // Two lines can only take turns.
        if round == 0 || self.lines.len() < 3 {
            return dealt(0);
        }
        let mut order = dealt(round);
        if order.first() == dealt(round - 1).last() {
            order.swap(0, 1);
        }
        order
    }

    /// Moves on to the next variant. Neither the trace nor a `seek` sees that as a change.
    pub fn count(&self, m: &mut Machine, told: &Telling) -> Result<(), Fault> {
        if self.order.is_none() {
            return Ok(());
        }
        let (mark, records) = (m.mark(), (m.journal.take(), m.digest.take()));
        let changed = m.put_fresh(&self.said(&told.actor, Term::Var(0))).and_then(|old| {
            let new = m.put_fresh(&self.said(&told.actor, told.count.saturating_add(1).into()))?;
            m.change(&[old], &[new])
        });
        (m.journal, m.digest) = records;
        m.release(mark);
        changed
    }

    /// Actors that are not known share one count.
    fn said(&self, actor: &Term, count: Term) -> Term {
        let actor = if actor.is_ground() { actor.clone() } else { Term::list([]) };
        Term::compound(SAID, [actor, self.declaration.clone(), count])
    }
}

fn variants(list: &Node) -> Result<Vec<Node>, Diagnostic> {
    let length = list.term.as_list().map_or(0, |items| items.len());
    if length == 0 {
        return Err(Diagnostic::error("bad-template", "variants are a list of one text or more")
            .label(list.span(), "not such a list")
            .help("write it as says cycle([\"Hm.\", \"Well, well.\"])"));
    }
    let links = std::iter::successors(Some(list.clone()), |link| link.args().nth(1));
    Ok(links.take(length).map(|link| link.arg(0)).collect())
}

impl Line {
    fn compile(
        says: &Node,
        action: &str,
        numbers: &FxHashMap<&str, u32>,
        sources: &Sources,
    ) -> Result<Line, Diagnostic> {
        let span = says.span();
        let Some(text) = says.term.quoted_text() else {
            let orders = ["shuffle", "cycle", "sequence"];
            let help = match says.term.name().and_then(|name| nearest(name, orders)) {
                Some(order) => format!("write variants as says {order}([\"Hm.\", \"Well.\"])"),
                None if says.term.subterms(|_| true).any(|own| matches!(own, Term::Str(_))) => {
                    "write variants as says shuffle([\"Hm.\", \"Well.\"]), or with cycle or sequence".into()
                }
                None => "write it as says \"{Who} {waves|wave}.\"".into(),
            };
            let error = Diagnostic::error("bad-template", "says takes text in quotes");
            return Err(error.label(span, "not text").help(help));
        };
        let template = template_at(&text, span, sources)?;
        let unknown = |name: &String| !numbers.contains_key(name.as_str());
        if let Some(slot) =
            template.slots().find(|slot| unknown(&template.variables[slot.variable]))
        {
            return Err(unknown_variable(&template.variables[slot.variable], slot.span, numbers));
        }
        Ok(Line {
            id: format!("{action}-{:08x}", hash_text(&text) >> 32),
            numbers: template.variables.iter().map(|name| numbers[name.as_str()]).collect(),
            template,
            span,
        })
    }
}

/// The template whose quotes are at `span`.
pub(super) fn template_at(
    text: &str,
    span: Span,
    sources: &Sources,
) -> Result<Template, Diagnostic> {
    let written = sources.text(span.source).get(span.start as usize + 1..).unwrap_or_default();
    // A place within the template is known only where no escape has shifted it.
    let same = written.bytes().zip(text.bytes()).take_while(|(one, other)| one == other).count();
    Template::parse(text, |Range { start, end }| match end <= same {
        true => {
            Span { start: span.start + 1 + start as u32, end: span.start + 1 + end as u32, ..span }
        }
        false => span,
    })
}

fn unknown_variable(name: &str, span: Span, numbers: &FxHashMap<&str, u32>) -> Diagnostic {
    let help = match nearest(name, numbers.keys().copied()) {
        Some(near) => format!("did you mean {{{near}}}?"),
        None if name.starts_with(char::is_lowercase) => {
            "a verb has two forms, as in {opens|open}; for plain braces write {{ and }}".into()
        }
        None => "name a variable of the head or of needs; for plain braces write {{ and }}".into(),
    };
    Diagnostic::error("bad-template", format!("{{{name}}} is not a variable of this action"))
        .label(span, "nothing gives this a value")
        .help(help)
}
