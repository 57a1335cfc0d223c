//! Where a strand stands among the others of its NPC, and in which parties.

use std::sync::Arc;

use super::parties::Party;
use crate::program::{Repertoire, Track};
use crate::term::Term;

/// It never changes. The default is that of a queue on the main track.
#[derive(Clone, Default)]
pub(in crate::agent) struct Lane(Option<Arc<Setting>>);

#[derive(Clone, Default)]
struct Setting {
    track: Track,
    /// The name of the track, if it runs beside the main one.
    name: Option<Term>,
    /// The forks that it is inside, outermost first, each with the branch that it is in.
    forks: Vec<(ForkId, u64)>,
    /// The parties that the strands around it lead.
    parties: Vec<Arc<Party>>,
    /// If its NPC is enlisted: the leader, and whoever has enlisted that one in turn.
    leaders: Vec<Term>,
}

/// Tells one fork from every other.
#[derive(Clone, Default)]
pub(in crate::agent) struct ForkId(Arc<()>);

impl Lane {
    /// That of a queue.
    pub fn on(repertoire: &Repertoire, track: Track, leaders: Vec<Term>) -> Lane {
        let is_plain = track == Track::MAIN && leaders.is_empty();
        let name = repertoire.track_name(track.home());
        Lane((!is_plain).then(|| Arc::new(Setting { track, name, leaders, ..Setting::default() })))
    }

    /// That of a branch of a strand in this lane, which leads these `parties`.
    pub fn inner(
        &self,
        fork: &ForkId,
        branch: u64,
        parties: impl Iterator<Item = Arc<Party>>,
    ) -> Lane {
        let mut own = self.0.as_deref().cloned().unwrap_or_default();
        own.forks.push((fork.clone(), branch));
        own.parties.extend(parties);
        Lane(Some(Arc::new(own)))
    }

    #[inline(always)]
    pub fn is_default(&self) -> bool {
        self.0.is_none()
    }

    /// As [`crate::agent::Event::strand`] has it.
    #[inline(always)]
    pub fn label(&self) -> Option<Term> {
        self.0.as_ref().and_then(|own| own.label())
    }

    /// Whether both are the lane of one strand, or both the default.
    pub fn is(&self, other: &Lane) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }

    #[inline(always)]
    pub fn track(&self) -> Track {
        self.0.as_ref().map_or(Track::MAIN, |own| own.track)
    }

    fn forks(&self) -> &[(ForkId, u64)] {
        self.0.as_ref().map_or(&[], |own| &own.forks)
    }

    /// How many forks it is inside.
    pub fn depth(&self) -> usize {
        self.forks().len()
    }

    pub fn parties(&self) -> &[Arc<Party>] {
        self.0.as_ref().map_or(&[], |own| &own.parties)
    }

    pub fn leaders(&self) -> &[Term] {
        self.0.as_ref().map_or(&[], |own| &own.leaders)
    }

    /// Whether two strands of one NPC run side by side, and so keep out of each other's claims.
    #[inline]
    pub fn is_beside(&self, other: &Lane) -> bool {
        let mut forks = self.forks().iter().zip(other.forks());
        self.track().home() != other.track().home()
            || forks.any(|((a, left), (b, right))| Arc::ptr_eq(&a.0, &b.0) && left != right)
    }
}

impl Setting {
    #[inline(never)]
    fn label(&self) -> Option<Term> {
        // The plans that a leader gives are the queue's own.
        let forks = self.forks.iter().skip(usize::from(!self.leaders.is_empty()));
        let branches = forks.map(|(_, number)| Term::Int(number.saturating_add(1) as i64));
        let parts: Vec<Term> = self.name.iter().cloned().chain(branches).collect();
        (!parts.is_empty()).then(|| Term::list(parts))
    }
}
