//! Declaring quantities, and the facts that the scripts give them.

use super::Loading;
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Declared, key, shown};
use crate::solver::{Bounds, NoHooks, Number, PredId, Quantity, name_and_value};
use crate::syntax::Section;
use crate::term::{Node, Term};

impl Loading<'_> {
    /// A quantity is declared where it stands, so that the directives below it can use it.
    pub(super) fn declare_quantity(&mut self, declared: &Declared) {
        let Some((name, arity)) = key(&declared.head) else { return };
        let span = declared.head.span();
        if let Some(reason) = self.machine.bars_quantity(&name, arity) {
            let message = format!("{} cannot be a quantity", shown(&(name, arity)));
            let error = Diagnostic::error("bad-quantity", message).label(span, reason);
            return self.report.add(error.help("give it another name"));
        }
        let Some(quantity) = self.quantity(declared) else { return };
        self.define(&(name.clone(), arity + 1), span);
        let id = self.machine.predicate(&name, arity + 1);
        let is_same =
            |own: &std::sync::Arc<Quantity>| own.is_general() || own.name == quantity.name;
        if self.machine.quantity_declarations(id).iter().any(is_same) {
            self.report.add(
                Diagnostic::warning("unreachable-quantity", "this declaration never applies")
                    .label(span, "an earlier one covers all these names")
                    .help("the first declaration that matches a name applies, so put the particular ones first"),
            );
        }
        let earlier = self.machine.clauses(id).and_then(|earlier| {
            self.machine.declare_quantity(id, quantity)?;
            Ok(earlier)
        });
        let is_first = self.machine.quantity_declarations(id).len() == 1;
        let earlier = self.attempt(earlier, span).unwrap_or_default();
        self.machine.remove_clauses(id);
        for (fact, _) in earlier {
            if !is_first || self.is_first_value(&fact, span) {
                let added = self.machine.add_clause(&Node::at(fact, span));
                self.attempt(added, span);
            }
        }
    }

    fn quantity(&mut self, declared: &Declared) -> Option<Quantity> {
        let bound = |section| declared.section(section).cloned();
        let bounds = Bounds {
            min: bound(Section::Min),
            max: bound(Section::Max),
            floor: bound(Section::Floor),
            ceiling: bound(Section::Ceiling),
        };
        let named = declared.head.term.variable_bound();
        if let Some(loose) = bounds.iter().find(|own| own.term.variable_bound() > named) {
            self.report.add(
                Diagnostic::error("bad-quantity", "a bound may use only the variables of the name")
                    .label(loose.span(), "nothing gives this a value")
                    .help("write it as in quantity load(Who) max strength(Who)."),
            );
            return None;
        }
        let starts = match declared.section(Section::Starts) {
            Some(starts) => self.starts(starts)?,
            None => Number::Int(0),
        };
        Some(Quantity { name: declared.head.term.clone(), starts, bounds })
    }

    fn starts(&mut self, starts: &Node) -> Option<Number> {
        let is_plain = |part: &Term| {
            self.machine.quantity_named(part).is_none()
                && !matches!(part.name(), Some("random" | "random_float"))
        };
        let value = match starts.term.subterms(|_| true).all(is_plain) {
            true => self.machine.value_of(&mut NoHooks, &starts.term).ok(),
            false => None,
        };
        if value.is_none() {
            self.report.add(
                Diagnostic::error("bad-quantity", "starts takes a number")
                    .label(starts.span(), "this is not one")
                    .help("give facts to those that start elsewhere, as in coins(abe, 30)."),
            );
        }
        value
    }

    pub(super) fn refuse_hosted_quantities(&mut self) {
        for (name, span, _) in &self.program.text.announced {
            let id = self.machine.predicate(&name.0, name.1);
            if self.machine.is_quantity(id) && self.program.host_predicates.contains(&id) {
                self.report.add(
                    Diagnostic::error(
                        "bad-quantity",
                        format!("{} is a quantity, so the game cannot answer it", shown(name)),
                    )
                    .label(*span, "a quantity's values are facts")
                    .help("have the game add the fact, which replaces the old value"),
                );
            }
        }
    }

    /// Whether `clause` may be added to `id`. A second fact for one quantity may not.
    pub(super) fn admits_value(&mut self, id: PredId, clause: &Node) -> bool {
        !self.machine.is_quantity(id) || self.is_first_value(&clause.term, clause.span())
    }

    fn is_first_value(&mut self, fact: &Term, span: Span) -> bool {
        let Some((name, _)) = self.attempt(name_and_value(fact), span) else { return false };
        let Some((first, place)) = self.values.insert(name.clone(), (fact.clone(), span)) else {
            return true;
        };
        let message = format!("the quantity {} is given two values", name.brief());
        let mut error = Diagnostic::error("bad-quantity", message).label(span, fact.brief());
        if place != span {
            error = error.label(place, first.brief());
        }
        self.report.add(error.help(format!("keep either {} or {}", first.brief(), fact.brief())));
        false
    }
}
