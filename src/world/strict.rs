//! What the scripts expect of the game, and refusing what they do not know.

use super::World;
use crate::diagnostic::Diagnostic;
use crate::term::{Term, may_match};

impl World {
    /// All that the scripts expect of the game, sorted.
    ///
    /// | Entry | The game should |
    /// |---|---|
    /// | `event(noise/1)` | `notify` it: a reaction waits for it, and no script sends it |
    /// | `fact(health/2)` | `add` it: the scripts read it, and neither state it nor add it |
    /// | `host_action(walk_to/2)` | run it |
    /// | `host_predicate(sees/2)` | answer it |
    ///
    /// A `dynamic` or a `quantity` declaration states no fact. What a `test` asserts or sends does
    /// not count, and the standard library's optional facts are listed only if a script names them.
    ///
    /// ```
    /// let script = ":- dynamic health/2.  reaction flee for Me on noise(_) when health(Me, low) steps [].";
    /// let world = npc::World::from_source("deer.npc", script)?;
    /// let expected = npc::Term::list(world.expectations());
    /// assert_eq!(expected.to_string(), "[event(noise/1),fact(health/2)]");
    /// # Ok::<(), npc::Diagnostics>(())
    /// ```
    pub fn expectations(&self) -> Vec<Term> {
        self.program.expectations(&self.machine)
    }

    /// Call it after each load, so that no check has to survey the scripts during a frame.
    pub(super) fn set_strict(&mut self, is_strict: bool) {
        self.scheduler.is_strict = is_strict;
        if is_strict {
            self.program.interface(&self.machine);
        }
    }

    /// In a strict world, refuses facts and patterns of predicates that the scripts never name, or
    /// that the game answers.
    pub(super) fn check_facts<'a>(
        &self,
        facts: impl IntoIterator<Item = &'a Term>,
    ) -> Result<(), Diagnostic> {
        if !self.scheduler.is_strict {
            return Ok(());
        }
        let interface = self.program.interface(&self.machine);
        let mut predicates =
            facts.into_iter().filter_map(Term::functor).map(|(name, arity)| (name.clone(), arity));
        let is_hosted = |key: &_| {
            self.program.host_predicates.iter().any(|id| self.machine.indicator(*id) == *key)
        };
        let Some(unknown) = predicates.find(|key| !interface.names(key) || is_hosted(key)) else {
            return Ok(());
        };
        let name = Term::indicator(&unknown.0, unknown.1).brief();
        if is_hosted(&unknown) {
            let message = format!("the game answers {name}, so its facts are not read");
            let help = "change the game's answer, and call invalidate if the predicate is stable";
            return Err(Diagnostic::error("effect-on-host", message).help(help));
        }
        let advice = || format!("if the game keeps such facts, write :- dynamic({name}).");
        Err(Diagnostic::error("unknown-predicate", format!("the scripts have no predicate {name}"))
            .help(interface.predicate_like(&unknown).map_or_else(advice, did_you_mean)))
    }

    /// In a strict world, refuses an event that no reaction could match or that nobody would hear.
    /// With no `npc` it is for everyone.
    pub(super) fn check_event(&self, npc: Option<&Term>, event: &Term) -> Result<(), Diagnostic> {
        if !self.scheduler.is_strict {
            return Ok(());
        }
        if let Some(npc) = npc.filter(|npc| !self.has_npc_like(npc)) {
            return Err(self.unknown_npc(npc));
        }
        let interface = self.program.interface(&self.machine);
        if interface.awaits(event) {
            return Ok(());
        }
        let name = event.brief();
        let advice = || format!("add a reaction with the section: on {name}");
        Err(Diagnostic::error("unknown-event", format!("no reaction waits for {name}"))
            .help(interface.event_like(event).map_or_else(advice, did_you_mean)))
    }

    fn has_npc_like(&self, pattern: &Term) -> bool {
        match pattern.is_ground() {
            true => self.scheduler.has_npc(pattern),
            false => self.scheduler.npcs().any(|npc| may_match(pattern, npc)),
        }
    }
}

fn did_you_mean(meant: String) -> String {
    format!("did you mean {meant}?")
}
