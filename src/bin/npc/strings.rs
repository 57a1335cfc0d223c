//! `npc strings`: prints all that there is to translate.

use npc::Limits;
use npc::tools::Host;

use crate::arguments::Strings;
use crate::console::Console;
use crate::failure::{self, Outcome};
use crate::project::Project;

pub fn main(options: Strings, console: &mut Console) -> Outcome {
    let mut project = Project::open(&options.files, &options.loading, Limits::default())?;
    console.print(&npc::tools::strings(project.builder())?);
    Ok(failure::verdict(true))
}
