//! `remember` declarations.

use super::Loading;
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Declared, Key, key, shown};
use crate::solver::{Condition, Kind, PredId, Remember, without_value};
use crate::syntax::Section;
use crate::term::{Node, Term, may_match};

/// The most subterms that an `about` may have.
const LARGEST_KEY: u32 = 64;

/// Whether this names `tell/3` or `forget/2`, which are effects in a script with a `remember`.
pub(in crate::program) fn is_inform((name, arity): &Key) -> bool {
    matches!((name.as_str(), arity), ("tell", 3) | ("forget", 2))
}

fn refusal(
    message: impl Into<String>,
    span: Span,
    label: &str,
    help: impl Into<String>,
) -> Diagnostic {
    Diagnostic::error("bad-remember", message).label(span, label).help(help)
}

impl Loading<'_> {
    /// The first `remember` brings in the built-ins for beliefs, so that the directives below it can use them.
    pub(super) fn allow_beliefs(&mut self) {
        let text = &mut self.program.text;
        if std::mem::replace(&mut text.has_beliefs, true) {
            return;
        }
        let is_only_caused = |name: &Key| {
            is_inform(name) && !text.stored.contains(name) && !text.defined.contains_key(name)
        };
        for (name, arity) in text.implied.extract_if(is_only_caused) {
            let id = self.machine.predicate(&name, arity);
            self.machine.undeclare(id);
        }
        self.machine.allow_beliefs();
        for name in [("believes", 2), ("believes", 4), ("tell", 3), ("forget", 2)] {
            let id = self.machine.predicate(&name.0.into(), name.1);
            if !matches!(self.machine.kind(id), Kind::Library { .. }) {
                self.shadow(&(name.0.into(), name.1));
            }
        }
    }

    pub(super) fn install_remember(&mut self, declared: &Declared) -> Result<(), Diagnostic> {
        let (id, count) =
            (self.remembered_predicate(&declared.head)?, declared.variables.len() as u32);
        let who = declared.section(Section::For).map_or(Term::Var(count), |who| who.term.clone());
        let mut condition = |section| {
            let compiled =
                declared.section(section).map(|node| Condition::compile(self.machine, node));
            compiled
                .transpose()
                .map_err(|fault| self.machine.explain(&fault.at(declared.head.span())))
        };
        let (when, only) = (condition(Section::When)?, condition(Section::Only)?);
        let fact = declared.head.term.clone();
        let name =
            without_value(&fact).filter(|_| self.machine.is_quantity(id)).map(|(name, _)| name);
        if name.is_some() {
            require_any_value(declared)?;
        }
        let key = match declared.section(Section::About) {
            Some(about) => checked_key(about, [&fact, &who])?,
            None => checked_key(
                &Node::at(name.unwrap_or_else(|| fact.clone()), declared.head.span()),
                [&fact, &who],
            )?,
        };
        let lasts = declared.section(Section::Lasts).map(|lasts| {
            lasts.term.as_int().filter(|ticks| *ticks > 0).ok_or_else(|| {
                let help = "write it as lasts 100, or leave it out for a memory that never fades";
                refusal(
                    "lasts takes a whole number of ticks, one or more",
                    lasts.span(),
                    "this is not one",
                    help,
                )
            })
        });
        let lasts = lasts.transpose()?;
        self.machine
            .add_remember(id, Remember { fact, who, when, only, key, lasts, variables: count + 1 });
        Ok(())
    }

    fn remembered_predicate(&mut self, head: &Node) -> Result<PredId, Diagnostic> {
        let name = key(head).unwrap_or_else(|| ("".into(), 0));
        let id = self.machine.predicate(&name.0, name.1);
        let (label, help) = match self.machine.kind(id) {
            _ if self.program.host_predicates.contains(&id) => (
                "the game answers it".to_owned(),
                "have the game keep it as facts; its own sight can be a host predicate in when"
                    .to_owned(),
            ),
            Kind::Undefined if self.machine.quantity_named(&head.term).is_some() => (
                "this is the name of a quantity".to_owned(),
                format!(
                    "remember its fact, which has one more argument for the value, as in {}(..., _)",
                    name.0
                ),
            ),
            Kind::Rules => {
                ("it has rules".to_owned(), "remember the facts that those rules read".to_owned())
            }
            Kind::Facts if self.machine.has_open_facts(id) => {
                ("one of its facts has a variable".to_owned(), "give each fact in full".to_owned())
            }
            Kind::Facts | Kind::Undefined if Some(id) != self.machine.believes() => return Ok(id),
            _ => {
                ("it is built in".to_owned(), "remember a predicate of the script's own".to_owned())
            }
        };
        Err(refusal(format!("{} cannot be remembered", shown(&name)), head.span(), &label, help))
    }

    /// Tells the machine which of `noticed` and `missed` some reaction could match.
    pub(super) fn await_sights(&mut self) {
        let awaited: Vec<&Node> = self.program.awaited_events().collect();
        self.machine.await_sights(|fact| {
            let events = [
                Term::compound("noticed", [fact.clone()]),
                Term::compound("missed", [fact.clone(), Term::Var(0)]),
            ];
            events.map(|event| awaited.iter().any(|on| may_match(&on.term, &event)))
        });
    }
}

fn checked_key(about: &Node, known: [&Term; 2]) -> Result<Term, Diagnostic> {
    let is_known =
        |variable: u32| known.iter().any(|term| term.occurrences().any(|own| own == variable));
    let help = "say what a belief is about, as in remember at(Thing, _) about Thing";
    if about.term.size() > LARGEST_KEY {
        Err(refusal(
            "the key of a belief is too large",
            about.span(),
            "this has too many parts",
            help,
        ))
    } else if !about.term.occurrences().all(is_known) {
        let message = "about may use only the variables of the fact, and that of for";
        Err(refusal(message, about.span(), "nothing gives this a value", help))
    } else {
        Ok(about.term.clone())
    }
}

/// A quantity has one value at a time, so what is said of it may not depend on the value.
fn require_any_value(declared: &Declared) -> Result<(), Diagnostic> {
    let value = declared.head.arg(declared.head.term.args().len() - 1);
    let uses = declared.nodes().flat_map(|node| node.term.occurrences());
    if matches!(value.term, Term::Var(_))
        && uses.filter(|own| Term::Var(*own) == value.term).count() == 1
    {
        return Ok(());
    }
    Err(refusal(
        "a quantity is remembered whatever its value",
        value.span(),
        "this must match any",
        "write _ here",
    ))
}
