//! Looking into a world: what it defines, why its NPCs act, its tests, and where the work goes.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::World;
use crate::agent::{CHOOSING, Explainer, Game};
use crate::diagnostic::{Diagnostic, nearest};
use crate::planner::Explanation;
use crate::program::{Declared, Outline};
use crate::syntax::Keyword;
use crate::term::Term;

/// Where the work has gone since [`World::start_stats`]. Each list has the greatest first.
///
/// ```
/// let mut world = npc::World::from_source("sum.npc", "npc ann steps numlist(1, 99, _).")?;
/// world.start_stats();
/// world.tick(&mut (), None);
/// assert_eq!(world.stats().npcs[0].0, "ann".into());
/// # Ok::<(), npc::Diagnostics>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Stats {
    /// Each NPC with its inferences.
    pub npcs: Vec<(Term, u64)>,
    /// Each NPC and goal with their inferences.
    pub goals: Vec<(Term, Term, u64)>,
    /// Each `goal(Name)` and `reaction(Name)`, with the inferences that went to finding whether it
    /// should start: its `when`, and a goal's priority and `wants`. These are part of what `goals`
    /// has under the names `goals` and `reactions`. One with arguments is named as `Name/Arity`.
    pub choosing: Vec<(Term, u64)>,
    /// Each predicate, as `Name/Arity`, with its number of calls.
    pub predicates: Vec<(Term, u64)>,
}

impl World {
    /// What the scripts define, and where.
    pub fn outline(&self) -> Outline {
        self.program.outline(self.warnings.clone())
    }

    /// The name and arity of each predicate that the scripts or the host have made.
    /// [`Reference`](crate::Reference) has the built-in ones.
    pub fn predicates(&self) -> Vec<(String, usize)> {
        let indicators = self.machine.predicates().into_iter().map(|id| self.machine.indicator(id));
        indicators.map(|(name, arity)| (name.to_string(), arity)).collect()
    }

    /// Whether it is one of [`World::predicates`].
    #[cfg(feature = "tools")]
    pub(crate) fn defines(&mut self, name: &str, arity: usize) -> bool {
        self.machine.defines(&name.into(), arity)
    }

    /// Why an NPC is doing what it does: the chain from its action up to the goal, and the event or
    /// condition that started that.
    ///
    /// ```
    /// let script = "hungry.  action eat(_) causes not(hungry) takes 3.
    ///     npc ann.  goal dine when hungry wants not(hungry).";
    /// let mut world = npc::World::from_source("meal.npc", script)?;
    /// world.tick(&mut (), None);
    /// assert!(world.why(&"ann".into())?.to_string().contains("dine"));
    /// # Ok::<(), npc::Diagnostics>(())
    /// ```
    pub fn why(&mut self, npc: &Term) -> Result<Explanation, Diagnostic> {
        let found =
            self.inspect(None, |machine, session| Ok(Explainer { cx: session }.why(machine, npc)))?;
        found.ok_or_else(|| self.unknown_npc(npc))
    }

    /// Why an NPC has not chosen a goal, cannot do an action, or has no plan for a condition.
    pub fn why_not(
        &mut self,
        game: &mut dyn Game,
        npc: &Term,
        thing: &Term,
    ) -> Result<Explanation, Diagnostic> {
        self.inspect(Some(game), |machine, session| {
            Explainer { cx: session }.why_not(machine, npc, thing)
        })
    }

    /// The errors that came more than once, each with its count. Only the first was an event.
    pub fn repeated_errors(&self) -> Vec<(Diagnostic, u64)> {
        self.scheduler.repeated_errors()
    }

    /// How many queues have failed with no event since the last call.
    #[cfg(feature = "tools")]
    pub(crate) fn take_unreported_failures(&mut self) -> u64 {
        self.scheduler.take_unreported_failures()
    }

    /// The names of the `test` declarations, in order.
    pub fn tests(&self) -> Vec<String> {
        let name = |head: &Term| head.as_text().map_or_else(|| head.to_string(), str::to_owned);
        self.test_declarations().map(|(_, test)| name(&test.head.term)).collect()
    }

    /// Starts the test at this index of [`World::tests`], as one more NPC that moves last.
    ///
    /// ```
    /// let script = "test \"time passes\" steps sleep(2), now(3).";
    /// let mut world = npc::World::from_source("clock.npc", script)?;
    /// world.start_test(0)?;
    /// while world.test_result().is_none() {
    ///     world.tick(&mut (), None);
    /// }
    /// assert!(world.test_result().unwrap().is_ok());
    /// # Ok::<(), npc::Diagnostics>(())
    /// ```
    pub fn start_test(&mut self, index: usize) -> Result<(), Diagnostic> {
        let Some((declaration, _)) = self.test_declarations().nth(index) else {
            return Err(Diagnostic::error("unknown-test", format!("there is no test {index}"))
                .help("World::tests lists them, counted from 0"));
        };
        self.serve(None, |machine, session| session.start_test(machine, declaration))
    }

    /// How the started test ended, or `None` while it runs.
    pub fn test_result(&self) -> Option<Result<(), Explanation>> {
        self.scheduler.test_result()
    }

    /// The inferences made so far, loading and queries included. Budgets are in this unit.
    pub fn work(&self) -> u64 {
        self.machine.total_work()
    }

    /// A hash of all that decides how the world goes on: its tick, random generator, facts and NPCs.
    /// Peers in lockstep compare it to see that they are in step.
    ///
    /// It is the same on every platform, whatever questions have been asked and whatever the
    /// [`Detail`](crate::Detail). It may differ between versions of this library, so do not store it.
    ///
    /// ```
    /// let script = "npc hen steps sleep(2), assert(egg).";
    /// let mut one = npc::World::from_source("hen.npc", script)?;
    /// let mut other = npc::World::from_source("hen.npc", script)?;
    /// one.tick(&mut (), None);
    /// assert_ne!(one.checksum(), other.checksum());
    /// other.tick(&mut (), None);
    /// assert_eq!(one.checksum(), other.checksum());
    /// # Ok::<(), npc::Diagnostics>(())
    /// ```
    pub fn checksum(&mut self) -> u64 {
        self.scheduler.checksum(self.machine.checksum())
    }

    /// Starts to count the work of each NPC, goal and predicate, which slows the world a little.
    pub fn start_stats(&mut self) {
        self.machine.start_profile();
        self.scheduler.start_stats();
    }

    /// The counts since [`World::start_stats`].
    pub fn stats(&self) -> Stats {
        let (tests, mut goals): (Vec<_>, Vec<_>) =
            self.scheduler.stats().into_iter().partition(|(_, goal, _)| goal.is(CHOOSING, 1));
        let mut choosing = BTreeMap::new();
        for (_, test, work) in tests {
            *choosing.entry(test.args()[0].clone()).or_default() += work;
        }
        let mut choosing: Vec<(Term, u64)> = choosing.into_iter().collect();
        choosing.sort_by_key(|entry| Reverse(entry.1));
        let mut totals = BTreeMap::new();
        for (npc, _, work) in &goals {
            *totals.entry(npc.clone()).or_default() += work;
        }
        let mut npcs: Vec<(Term, u64)> = totals.into_iter().collect();
        let named = |(predicate, calls)| {
            let (name, arity) = self.machine.indicator(predicate);
            (Term::indicator(&name, arity), calls)
        };
        let mut predicates: Vec<_> = self.machine.profile_counts().into_iter().map(named).collect();
        npcs.sort_by_key(|entry| Reverse(entry.1));
        goals.sort_by_key(|entry| Reverse(entry.2));
        predicates.sort_by_key(|entry| Reverse(entry.1));
        Stats { npcs, goals, choosing, predicates }
    }

    fn test_declarations(&self) -> impl Iterator<Item = (usize, &Declared)> {
        let declarations = self.program.declarations.iter().enumerate();
        declarations.filter(|(_, declared)| declared.kind == Keyword::Test)
    }

    pub(crate) fn unknown_npc(&self, npc: &Term) -> Diagnostic {
        let names: Vec<_> = self.scheduler.npcs().map(Term::brief).collect();
        let help = match nearest(&npc.brief(), names.iter().map(String::as_str)) {
            Some(name) => format!("did you mean {name}?"),
            None => "an `npc` declaration or spawn/2 makes one".to_owned(),
        };
        Diagnostic::error("unknown-npc", format!("there is no NPC {}", npc.brief())).help(help)
    }
}
