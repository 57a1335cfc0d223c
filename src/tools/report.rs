//! A run as one web page, with a timeline that has a lane for each NPC.

use super::page;
use super::recording::{Cursor, Recording};
use crate::agent::Event;
use crate::diagnostic::Diagnostic;
use crate::world::World;

/// Past this many rows the page would be too heavy to open.
const MOST_ROWS: usize = 1_500_000;

/// A record of a run, which becomes the page that `npc run --report` writes. The world should have
/// [`Detail::Trace`](crate::Detail::Trace), or the page lacks the plans and the steps.
///
/// ```
/// let mut world = npc::World::from_source("owl.npc", "npc owl steps print(hoot).")?;
/// world.set_detail(npc::Detail::Trace);
/// let mut report = npc::tools::Report::new("The owl", &mut world);
/// let events = world.tick(&mut (), None);
/// report.add(&world, &events);
/// assert!(report.to_html(&world).contains("hoot"));
/// # Ok::<(), npc::Diagnostics>(())
/// ```
pub struct Report {
    recording: Recording,
    full_at: Option<i64>,
}

impl Report {
    /// A report that starts after the world's present tick.
    pub fn new(title: &str, world: &mut World) -> Report {
        let mut recording = Recording::new(title, world, 0);
        recording.catch_up_with_all(world);
        Report { recording, full_at: None }
    }

    /// Sets how a script's errors are written, which is otherwise as `{:#}` writes them.
    #[must_use]
    pub fn draw_errors_with(mut self, draw: fn(&Diagnostic) -> String) -> Report {
        self.recording.draw = draw;
        self
    }

    /// Records the events that `world` has just given.
    pub fn add(&mut self, world: &World, events: &[Event]) {
        for event in events {
            let last = self.recording.last_tick();
            if self.full_at.is_some() || event.tick > last && self.recording.rows() >= MOST_ROWS {
                self.full_at = Some(last);
                return;
            }
            // The player has undone a move, or restored a save.
            if event.tick < last && event.tick >= self.recording.first_tick() {
                self.recording.cut(event.tick);
            }
            self.recording.add(world, event);
        }
    }

    /// The tick after which nothing was recorded, if the page would have grown too heavy to open.
    pub fn full_at(&self) -> Option<i64> {
        self.full_at
    }

    /// The run so far, as one web page that needs no other file.
    pub fn to_html(&self, world: &World) -> String {
        let mut update =
            self.recording.since(&Cursor::default(), self.full_at.unwrap_or(world.now()));
        update.notes.extend(
            self.full_at.map(|tick| format!("The report is full, and ends at tick {tick}.")),
        );
        page::html(Some(&serde_json::to_string(&update).unwrap_or_default()))
    }
}
