//! Tracks, by which an NPC pursues several queues at once.

use super::repertoire::Repertoire;
use crate::term::Term;

/// A track, by its place in the order of turns.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Track(u32);

impl Track {
    /// The one for all that names no other.
    pub const MAIN: Track = Track(0);
    /// Its queues run on the main track, and also suspend lower priorities on the others.
    pub const ALL: Track = Track(u32::MAX);

    /// The track whose turn its queues use.
    #[inline(always)]
    pub fn home(self) -> Track {
        if self == Track::ALL { Track::MAIN } else { self }
    }

    /// Whether a queue on `other` keeps the turn from a lower one on this.
    #[inline(always)]
    pub fn yields_to(self, other: Track) -> bool {
        other == self.home() || other == Track::ALL
    }
}

impl Repertoire {
    /// The tracks that have names, in the order of their turns.
    #[inline(always)]
    pub fn named_tracks(&self) -> impl ExactSizeIterator<Item = Track> + use<> {
        (1..self.tracks.len() as u32 + 1).map(Track)
    }

    pub fn track_named(&self, name: &Term) -> Option<Track> {
        match name.parts() {
            Some(("main", [])) => Some(Track::MAIN),
            Some(("all", [])) => Some(Track::ALL),
            _ => self.tracks.iter().position(|own| own == name).map(|at| Track(at as u32 + 1)),
        }
    }

    pub fn track_name(&self, track: Track) -> Option<Term> {
        let named = || self.tracks.get((track.0 as usize).checked_sub(1)?).cloned();
        (track == Track::ALL).then(|| Term::atom("all")).or_else(named)
    }

    pub(super) fn add_track(&mut self, name: &Term) -> Track {
        self.track_named(name).unwrap_or_else(|| {
            self.tracks.push(name.clone());
            Track(self.tracks.len() as u32)
        })
    }
}
