//! Who has how much of a tick: what a budget has put off, and what the host holds back.

use super::World;
use crate::diagnostic::Diagnostic;
use crate::term::Term;

impl World {
    /// The NPCs whose turn a budget has put off, in the order in which they will have it.
    ///
    /// ```
    /// let script = "action hum(_).  npc Who when member(Who, [ann, bob]) steps do(hum(Who)).";
    /// let mut world = npc::World::from_source("hum.npc", script)?;
    /// world.tick(&mut (), Some(1));
    /// assert!(world.missed().eq([&"bob".into()]));
    /// # Ok::<(), npc::Diagnostics>(())
    /// ```
    pub fn missed(&self) -> impl Iterator<Item = &Term> {
        self.scheduler.missed()
    }

    /// The NPCs whose search for a plan a budget has paused or has not yet let start. The one that has
    /// waited longest comes first.
    pub fn searching(&self) -> impl Iterator<Item = &Term> {
        self.scheduler.searching()
    }

    /// Gives an NPC a turn only once in every `ticks` ticks. 1 is the usual pace, and 0 pauses it.
    ///
    /// NPCs with the same pace are spread over the ticks. Events wait in the NPC's buffer, and it keeps
    /// its claims and its running action. An action's `takes` counts turns, so it lasts longer, while
    /// `sleep` still counts ticks. The pace is saved.
    ///
    /// ```
    /// let script = "npc owl steps while(true, print(hoot)).";
    /// let mut world = npc::World::from_source("owl.npc", script)?;
    /// world.set_pace(&"owl".into(), 4)?;
    /// let events: Vec<_> = (0..12).flat_map(|_| world.tick(&mut (), None)).collect();
    /// assert_eq!(events.iter().filter_map(npc::Event::output).count(), 3);
    /// # Ok::<(), npc::Diagnostics>(())
    /// ```
    pub fn set_pace(&mut self, npc: &Term, ticks: u32) -> Result<(), Diagnostic> {
        let mut session = self.scheduler.without_game(&self.program);
        let is_known = session.set_pace(&mut self.machine, npc, ticks);
        if is_known { Ok(()) } else { Err(self.unknown_npc(npc)) }
    }
}
