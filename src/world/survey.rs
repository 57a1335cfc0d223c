//! What the tools read from a world, beyond the public API.

use super::World;
use crate::agent::{Explainer, Game, Queue, Rating};
use crate::diagnostic::{Label, Span};
use crate::planner::Explanation;
use crate::solver::{with_value, without_value};
use crate::term::Term;

impl World {
    /// How each of an NPC's goals appeals to it.
    pub(crate) fn ratings(&mut self, game: &mut dyn Game, npc: &Term) -> Vec<Rating> {
        let rated = self.inspect(Some(game), |m, cx| Ok(Explainer { cx }.ratings(m, npc)));
        rated.unwrap_or_default()
    }

    /// As [`World::queues`], with the author's call of a library's script in the place of its steps.
    pub(crate) fn queues_as_written(&self, npc: &Term) -> Vec<Queue> {
        self.scheduler.queues(&self.program, npc, true).unwrap_or_default()
    }

    /// What started each of an NPC's queues, in the order of [`World::queues`].
    pub(crate) fn origins(&mut self, npc: &Term) -> Vec<Explanation> {
        self.scheduler.without_game(&self.program).origins(npc)
    }

    /// Whether the start of an NPC's own steps has been reported.
    pub(crate) fn has_begun(&self, npc: &Term) -> bool {
        self.scheduler.has_begun(npc)
    }

    pub(crate) fn label(&self, span: Span) -> Option<Label> {
        self.program.sources.label(span, "here")
    }

    /// Whether the standard library gives this predicate.
    pub(crate) fn library_has(&self, name: &str, arity: usize) -> bool {
        self.program.is_librarys(&name.into(), arity)
    }

    /// Whether a fact is the engine's or a library's own, and means nothing to an author.
    pub(crate) fn is_private(&self, fact: &Term) -> bool {
        fact.name().is_some_and(|name| name.starts_with('$')) || self.program.is_private(fact)
    }

    /// The value that a quantity has with no fact, if this is the fact of one.
    pub(crate) fn start_of(&self, fact: &Term) -> Option<Term> {
        let (name, _) = without_value(fact).filter(|_| self.machine.has_quantities())?;
        Some(self.machine.starts(self.machine.quantity_named(&name)?, &name).into())
    }

    /// For the name of a quantity, the pattern of its facts. Any other pattern stays as it is.
    pub(crate) fn as_facts(&self, pattern: Term) -> Term {
        match self.machine.quantity_named(&pattern) {
            Some(_) => with_value(&pattern, Term::Var(pattern.variable_bound())),
            None => pattern,
        }
    }
}
