//! The host's changes to the facts.

use std::slice::from_ref;

use super::World;
use crate::diagnostic::Diagnostic;
use crate::limits::Limit;
use crate::program::{COOLDOWN, SAID};
use crate::solver::{Access, Cell, Fault, Kind, Looks, Machine};
use crate::term::Term;

impl World {
    /// Adds a fact, unless it is there. It may hold no variable. The fact of a quantity replaces
    /// the old one, whatever the bounds say.
    pub fn add(&mut self, fact: &Term) -> Result<(), Diagnostic> {
        self.change(&[], from_ref(fact))
    }

    /// Removes every fact that matches `pattern`.
    pub fn remove(&mut self, pattern: &Term) -> Result<(), Diagnostic> {
        self.change(from_ref(pattern), &[])
    }

    /// Puts `fact` in the place of those that match `pattern`. If it is the only match, nothing
    /// changes, no NPC is woken and nothing is allocated, so a game can call this on every frame.
    ///
    /// ```
    /// use npc::{Term, World};
    ///
    /// let mut world = World::from_source("map.npc", "at(jim, study).")?;
    /// let at = |place| Term::compound("at", ["jim".into(), place]);
    /// world.replace(&at(Term::Var(0)), &at("hall".into()))?;
    /// assert_eq!(world.facts()?, [at("hall".into())]);
    /// # Ok::<(), npc::Diagnostics>(())
    /// ```
    pub fn replace(&mut self, pattern: &Term, fact: &Term) -> Result<(), Diagnostic> {
        self.check_facts([pattern, fact])?;
        let is_so = self.serve(None, |machine, _| {
            if !fact.is_ground() || fact.functor().is_none() {
                return Ok(false);
            }
            let (pattern, fact) = (machine.put_fresh(pattern)?, machine.put_fresh(fact)?);
            machine.is_only_match(pattern, fact)
        })?;
        if is_so { Ok(()) } else { self.change(from_ref(pattern), from_ref(fact)) }
    }

    /// Removes every match of the `removals` and then makes the `additions`, as an action's
    /// effects do: all of it, or on an error none.
    pub fn change(&mut self, removals: &[Term], additions: &[Term]) -> Result<(), Diagnostic> {
        fn put_all(machine: &mut Machine, terms: &[Term]) -> Result<Vec<Cell>, Fault> {
            terms.iter().map(|term| machine.put_fresh(term)).collect()
        }
        if let Some(rule) = additions.iter().find(|term| term.is(":-", 2)) {
            return Err(Diagnostic::error("not-a-fact", format!("{} is a rule", rule.brief()))
                .help("World::extend loads rules"));
        }
        self.check_facts(removals.iter().chain(additions))?;
        self.serve(None, |machine, _| {
            let (removals, additions) = (put_all(machine, removals)?, put_all(machine, additions)?);
            machine.change(&removals, &additions)
        })
    }

    /// Says that the game may now answer differently the goals of a `stable` host predicate that match
    /// `pattern`. Their kept answers are dropped, and the NPCs that wait on them look again.
    ///
    /// ```
    /// use npc::{Game, Term, World};
    ///
    /// struct Gate(bool);
    /// impl Game for Gate {
    ///     fn answer(&mut self, goal: &Term) -> Vec<Term> {
    ///         if self.0 { vec![goal.clone()] } else { Vec::new() }
    ///     }
    /// }
    ///
    /// let script = ":- host_predicate(open/1, [stable]).  npc cat steps wait(open(gate)).";
    /// let mut world = World::from_source("gate.npc", script)?;
    /// world.tick(&mut Gate(false), None);
    /// assert!(world.is_idle());
    ///
    /// world.invalidate(&world.parse("open(_)")?)?;
    /// world.tick(&mut Gate(true), None);
    /// assert!(world.queues(&"cat".into()).is_empty());
    /// # Ok::<(), npc::Diagnostics>(())
    /// ```
    pub fn invalidate(&mut self, pattern: &Term) -> Result<(), Diagnostic> {
        self.serve(None, |machine, session| session.invalidate(machine, pattern))
    }

    /// The value of a quantity, or of any arithmetic expression, as a number.
    ///
    /// ```
    /// use npc::{Term, World};
    ///
    /// let mut world = World::from_source("purse.npc", "quantity coins(_Who) starts 5.")?;
    /// let coins = Term::compound("coins", ["abe".into()]);
    /// assert_eq!(world.amount(&coins)?, Term::from(5));
    /// world.add(&Term::compound("coins", ["abe".into(), 12.into()]))?;
    /// assert_eq!(world.amount(&coins)?, Term::from(12));
    /// # Ok::<(), npc::Diagnostics>(())
    /// ```
    pub fn amount(&mut self, expression: &Term) -> Result<Term, Diagnostic> {
        self.inspect(None, |machine, session| {
            machine
                .allowing(Access::Read, |machine| machine.value_of(session, expression))
                .map(Term::from)
        })
    }

    /// Every fact, predicate by predicate. To get those that match a pattern, use
    /// [`World::query`].
    pub fn facts(&mut self) -> Result<Vec<Term>, Diagnostic> {
        self.facts_named(|_| true)
    }

    /// Whether `viewer` knows of one of [`World::facts`].
    #[cfg(feature = "tools")]
    pub(crate) fn is_known_to(&mut self, viewer: &Term, fact: &Term) -> bool {
        let (name, arity) = fact.functor().expect("a fact has a name");
        let predicate = self.machine.predicate(name, arity);
        !self.machine.may_hide(predicate, viewer)
            || self.query(fact).seen_by(viewer).next().is_some()
    }

    /// The facts of the predicates that have one of the wanted names.
    pub(crate) fn facts_named(
        &mut self,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<Term>, Diagnostic> {
        self.inspect(None, |machine, _| {
            machine.allow(u64::MAX, Limit::TurnWork);
            let mut facts = Vec::new();
            for predicate in machine.predicates() {
                let (name, _) = machine.indicator(predicate);
                if matches!(machine.kind(predicate), Kind::Facts | Kind::Rules)
                    && !matches!(name.as_str(), COOLDOWN | SAID)
                    && is_wanted(&name)
                {
                    facts.extend(machine.facts_of(predicate)?);
                }
            }
            Ok(facts)
        })
    }
}
