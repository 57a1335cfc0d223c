//! The settings that the tools share.

/// What a tool shows, and how. All are off by default.
///
/// ```
/// let mut options = npc::tools::Options::default();
/// options.actions = true;
/// let transcript = npc::tools::Transcript::new(&options);
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Print `TICK: ACTION` when an action is done. The REPL always does.
    pub actions: bool,
    /// Say a line for each event. Plans, steps and changed facts are among them only if the world
    /// has [`Detail::Trace`](crate::Detail::Trace).
    pub trace: bool,
    /// Someone is at the prompt, and can interrupt. In the REPL an empty line then ends an entry,
    /// a very long answer or story is cut, and the default limit on a query's work is lifted.
    pub is_attended: bool,
    /// The text for [`Host::print`](super::Host::print) may have a terminal's colour codes.
    pub print_in_colour: bool,
    /// The text for [`Host::say`](super::Host::say) may have them.
    pub say_in_colour: bool,
}
