//! `--report`: the run as one web page, with a timeline that has a lane for each NPC.

mod timeline;

use std::path::{Path, PathBuf};

use npc::{Event, World};

use crate::console::Console;
use crate::failure::Failure;
use crate::files;
use timeline::Timeline;

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const MODULES: [&str; 2] = [include_str!("chart.js"), include_str!("page.js")];

pub struct Report {
    title: String,
    timeline: Timeline,
}

impl Report {
    pub fn new(scripts: &[PathBuf], world: &mut World) -> Report {
        let names = scripts.iter().filter_map(|path| Some(path.file_name()?.to_string_lossy()));
        Report { title: names.collect::<Vec<_>>().join(", "), timeline: Timeline::new(world) }
    }

    pub fn add(&mut self, world: &World, event: &Event) {
        self.timeline.add(world, event);
    }

    pub fn write(self, world: &World, path: &Path, console: &mut Console) -> Result<(), Failure> {
        if let Some(tick) = self.timeline.full_at {
            console.note(&format!("the report is full, and ends at tick {tick}"));
        }
        // All of a script's text is in this JSON, and without `<` it cannot leave its element.
        let data = self.timeline.into_json(&self.title, world.now()).replace('<', "\\u003c");
        // Joined into one module, they have nothing left to import.
        let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
        let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
        let page = PAGE.replacen("/*style*/", STYLE, 1).replacen("/*script*/", &script, 1);
        files::write_atomically(path, &page.replacen("\"data\":0", &format!("\"data\":{data}"), 1))
    }
}
