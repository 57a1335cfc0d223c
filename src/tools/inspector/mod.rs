//! The page of the report, over a world that is running.

mod answers;
mod requests;

use std::sync::Arc;

use super::page;
use super::recording::Recording;
use crate::agent::{Entry, Event, EventKind, Tap};
use crate::world::World;

/// A recording with more rows than this is dropped, and a new one starts.
const MOST_ROWS: usize = 300_000;

/// Records a running world, and answers the requests of the web page that shows it. It does no I/O:
/// the crate `npc-serve` carries the page and its requests.
///
/// It leaves the run, its events and its count of work as they would have been, unless it
/// [may change](Inspector::may_change) the world. Only the NPCs that the page watches are traced.
///
/// ```
/// let mut world = npc::World::from_source("owl.npc", "npc owl steps print(hoot).")?;
/// let mut inspector = npc::tools::Inspector::new("The owl");
/// inspector.record(&mut world);
/// world.tick(&mut (), None);
/// let answer = inspector.answer(&mut world, &mut (), r#"{"ask": "update"}"#);
/// assert!(answer.contains("hoot"));
/// # Ok::<(), npc::Diagnostics>(())
/// ```
pub struct Inspector {
    title: String,
    may_change: bool,
    watches_all: bool,
    /// The tap in the world lasts as long as this does.
    life: Arc<()>,
    recording: Option<Recording>,
    /// The world has gone back to this tick. What came after it is kept until the world goes on.
    behind: Option<i64>,
    /// How often the page has asked for the map since its layout was last read.
    map_age: u32,
}

impl Inspector {
    /// An inspector that watches nobody until the page asks, and changes nothing.
    pub fn new(title: &str) -> Inspector {
        let (may_change, watches_all, life, recording, behind, map_age) = Default::default();
        Inspector {
            title: title.to_owned(),
            may_change,
            watches_all,
            life,
            recording,
            behind,
            map_age,
        }
    }

    /// With true, the page may hold NPCs, and its queries may change the world.
    #[must_use]
    pub fn may_change(self, may_change: bool) -> Inspector {
        Inspector { may_change, ..self }
    }

    /// With true, every NPC and every fact is traced from the start, which suits a small world.
    #[must_use]
    pub fn watch_all(self, watches_all: bool) -> Inspector {
        Inspector { watches_all, ..self }
    }

    /// The web page. It posts each request to `ask`, beside its own address.
    pub fn page() -> String {
        page::html(None)
    }

    /// Takes in what has happened since the last call. Call it once before the first tick, and then after
    /// each. It follows a restore and a reload, and starts afresh when it is given another world.
    pub fn record(&mut self, world: &mut World) {
        self.with_tap(world, |_, _, _| ());
    }

    /// Brings the recording up to date, and lends `work` the tap.
    fn with_tap<T>(
        &mut self,
        world: &mut World,
        work: impl FnOnce(&mut Self, &mut World, &mut Tap) -> T,
    ) -> T {
        let owner = Arc::downgrade(&self.life);
        let mut tap =
            world.take_tap().filter(|tap| tap.owner.ptr_eq(&owner)).unwrap_or_else(|| {
                self.start_again(world);
                let entries = vec![Entry::Jump(world.now())];
                Box::new(Tap { owner, watches_all: self.watches_all, entries, ..Tap::default() })
            });
        self.take_entries(world, &mut tap);
        let result = work(self, world, &mut tap);
        world.put_tap(Some(tap));
        result
    }

    fn start_again(&mut self, world: &World) {
        let edition = self.recording.as_ref().map_or(0, |old| old.edition);
        (self.recording, self.behind) = (Some(Recording::new(&self.title, world, edition)), None);
    }

    fn take_entries(&mut self, world: &mut World, tap: &mut Tap) {
        let Some(recording) = &mut self.recording else { return };
        let (mut has_jumped, mut is_lost) = (false, false);
        for entry in std::mem::take(&mut tap.entries) {
            match entry {
                Entry::Jump(tick) => {
                    is_lost |= tick < recording.first_tick() - 1;
                    (self.behind, has_jumped) =
                        (Some(tick).filter(|own| *own < recording.last_tick()), true);
                }
                Entry::Event(event) if !is_lost => {
                    if let Some(tick) = self.behind.take() {
                        recording.cut(tick);
                        has_jumped = true;
                    }
                    add(recording, world, tap, &event);
                }
                Entry::Event(_) => {}
            }
        }
        if let Some(tick) = self.behind.take_if(|tick| world.now() > *tick) {
            recording.cut(tick);
            has_jumped = true;
        }
        if is_lost || recording.rows() > MOST_ROWS {
            self.start_again(world);
            has_jumped = true;
        }
        let Some(recording) = self.recording.as_mut().filter(|_| self.behind.is_none()) else {
            return;
        };
        recording.reach(world.now());
        if has_jumped && tap.watches_all {
            recording.catch_up_with_all(world);
        } else if has_jumped {
            tap.watched.iter().for_each(|npc| recording.catch_up_with(world, npc, true));
            tap.followed.iter().for_each(|pattern| recording.catch_up_with_facts(world, pattern));
            self.map_age = 0;
        }
    }
}

/// A change by an NPC that is not watched, or by the game, is in the history alone.
fn add(recording: &mut Recording, world: &World, tap: &Tap, event: &Event) {
    let has_lane = event.npc.is_some() && tap.watches(event.npc.as_ref());
    let is_shown = has_lane || !matches!(event.kind, EventKind::FactsChanged { .. });
    let item = is_shown.then(|| recording.add_to_timeline(world, event)).flatten();
    recording.add_to_history(world, event, item, |fact| tap.follows(fact));
}
