//! A run as one web page, with a timeline that has a lane for each NPC.

mod timeline;

use timeline::Timeline;

use crate::agent::Event;
use crate::diagnostic::Diagnostic;
use crate::world::World;

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const MODULES: [&str; 2] = [include_str!("chart.js"), include_str!("page.js")];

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
    title: String,
    timeline: Timeline,
    draw: fn(&Diagnostic) -> String,
}

impl Report {
    /// A report that starts after the world's present tick.
    pub fn new(title: &str, world: &mut World) -> Report {
        let draw = |error: &Diagnostic| format!("{error:#}");
        Report { title: title.to_owned(), timeline: Timeline::new(world), draw }
    }

    /// Sets how a script's errors are written, which is otherwise as `{:#}` writes them.
    #[must_use]
    pub fn draw_errors_with(self, draw: fn(&Diagnostic) -> String) -> Report {
        Report { draw, ..self }
    }

    /// Records the events that `world` has just given.
    pub fn add(&mut self, world: &World, events: &[Event]) {
        events.iter().for_each(|event| self.timeline.add(world, event, self.draw));
    }

    /// The tick after which nothing was recorded, if the page would have grown too heavy to open.
    pub fn full_at(&self) -> Option<i64> {
        self.timeline.full_at
    }

    /// The run so far, as one web page that needs no other file.
    pub fn to_html(&self, world: &World) -> String {
        // All of a script's text is in this JSON, and without `<` it cannot leave its element.
        let data = self.timeline.to_json(&self.title, world.now()).replace('<', "\\u003c");
        // Joined into one module, they have nothing left to import.
        let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
        let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
        let page = PAGE.replacen("/*style*/", STYLE, 1).replacen("/*script*/", &script, 1);
        page.replacen("\"data\":0", &format!("\"data\":{data}"), 1)
    }
}
