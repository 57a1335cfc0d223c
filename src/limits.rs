//! The bounds that keep a script from hanging or exhausting its host.

/// How much a script may use. Every limit is on by default.
///
/// ```
/// let mut limits = npc::Limits::default();
/// limits.turn_work = 100_000;
/// assert!(limits.turn_work < npc::Limits::default().turn_work);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Bytes of source text, over all files.
    pub source_bytes: u64,
    /// Brackets open at once in source text.
    pub nesting: u64,
    /// Files that include one another in a chain.
    pub include_depth: u64,
    /// Inferences in one NPC's turn, and in one query of the host's.
    pub turn_work: u64,
    /// Inferences in one directive.
    pub directive_work: u64,
    /// States in one search for a plan.
    pub search_states: u64,
    /// Bytes that the solver may use for the terms and stacks of one goal.
    pub memory_bytes: u64,
    /// Bytes in one atom or string.
    pub text_bytes: u64,
    /// Facts and rules in the world.
    pub facts: u64,
    /// Distinct atoms and strings in use.
    pub atoms: u64,
    /// Bytes that all facts, rules and atoms take together, and again, all that NPCs hold.
    pub world_bytes: u64,
    /// NPCs in the world.
    pub npcs: u64,
    /// Queues, over all NPCs.
    pub queues: u64,
    /// Events that wait in sensory buffers, over all NPCs.
    pub buffered_events: u64,
    /// Bytes of output in one tick.
    pub output_bytes: u64,
}

const MIB: u64 = 1 << 20;

impl Default for Limits {
    fn default() -> Self {
        Limits {
            source_bytes: 64 * MIB,
            nesting: 1_000,
            include_depth: 32,
            turn_work: 10_000_000,
            directive_work: 100_000_000,
            search_states: 200_000,
            memory_bytes: 256 * MIB,
            text_bytes: 16 * MIB,
            facts: 10_000_000,
            atoms: 10_000_000,
            world_bytes: 1024 * MIB,
            npcs: 1_000_000,
            queues: 2_000_000,
            buffered_events: 1_000_000,
            output_bytes: 16 * MIB,
        }
    }
}

impl Limits {
    /// The field with this name, for a host that reads its limits from settings.
    ///
    /// ```
    /// let mut limits = npc::Limits::default();
    /// *limits.get_mut("turn_work").unwrap() = 100_000;
    /// assert_eq!(limits.turn_work, 100_000);
    /// assert_eq!(limits.get_mut("speed"), None);
    /// ```
    pub fn get_mut(&mut self, name: &str) -> Option<&mut u64> {
        Some(match name {
            "source_bytes" => &mut self.source_bytes,
            "nesting" => &mut self.nesting,
            "include_depth" => &mut self.include_depth,
            "turn_work" => &mut self.turn_work,
            "directive_work" => &mut self.directive_work,
            "search_states" => &mut self.search_states,
            "memory_bytes" => &mut self.memory_bytes,
            "text_bytes" => &mut self.text_bytes,
            "facts" => &mut self.facts,
            "atoms" => &mut self.atoms,
            "world_bytes" => &mut self.world_bytes,
            "npcs" => &mut self.npcs,
            "queues" => &mut self.queues,
            "buffered_events" => &mut self.buffered_events,
            "output_bytes" => &mut self.output_bytes,
            _ => return None,
        })
    }
}

/// One of the [`Limits`], for saying which was passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    SourceBytes,
    Nesting,
    IncludeDepth,
    TurnWork,
    DirectiveWork,
    SearchStates,
    MemoryBytes,
    TextBytes,
    Facts,
    Atoms,
    WorldBytes,
    Npcs,
    Queues,
    BufferedEvents,
    OutputBytes,
}

impl Limit {
    /// The field of [`Limits`], the flag that sets it, what it counts, and its value in `limits`.
    fn details(self, limits: &Limits) -> (&'static str, &'static str, &'static str, u64) {
        let l = limits;
        match self {
            Self::SourceBytes => ("source_bytes", "source", "bytes of source text", l.source_bytes),
            Self::Nesting => ("nesting", "nesting", "nested brackets", l.nesting),
            Self::IncludeDepth => ("include_depth", "includes", "nested includes", l.include_depth),
            Self::TurnWork => ("turn_work", "work", "inferences in a turn", l.turn_work),
            Self::DirectiveWork => {
                ("directive_work", "directive-work", "inferences in a directive", l.directive_work)
            }
            Self::SearchStates => {
                ("search_states", "states", "states in a search", l.search_states)
            }
            Self::MemoryBytes => {
                ("memory_bytes", "memory", "bytes of solver memory", l.memory_bytes)
            }
            Self::TextBytes => ("text_bytes", "text", "bytes in an atom or string", l.text_bytes),
            Self::Facts => ("facts", "facts", "facts and rules", l.facts),
            Self::Atoms => ("atoms", "atoms", "atoms and strings", l.atoms),
            Self::WorldBytes => {
                ("world_bytes", "world", "bytes that the world holds", l.world_bytes)
            }
            Self::Npcs => ("npcs", "npcs", "NPCs", l.npcs),
            Self::Queues => ("queues", "queues", "queues", l.queues),
            Self::BufferedEvents => {
                ("buffered_events", "events", "buffered events", l.buffered_events)
            }
            Self::OutputBytes => {
                ("output_bytes", "output", "bytes of output in a tick", l.output_bytes)
            }
        }
    }

    /// The name of the field of [`Limits`], which is also the name in `resource_error/1`.
    pub fn name(self) -> &'static str {
        self.details(&Limits::default()).0
    }

    /// For example "the limit of 1000 nested brackets".
    pub fn describe(self, limits: &Limits) -> String {
        let (_, _, unit, value) = self.details(limits);
        format!("the limit of {value} {unit}")
    }

    /// How to raise the limit.
    pub fn help(self) -> String {
        let (field, flag, ..) = self.details(&Limits::default());
        format!("raise it with --max-{flag}, or with Limits::{field} in a host")
    }
}
