//! Explanations drawn beside their source.

use super::text::{Colour, Paint, printable, source_line};
use crate::planner::Explanation;

/// An explanation as an indented tree, with the source line under each part that has one. With
/// `colour`, the text has the escape codes of a terminal.
///
/// ```
/// let mut world = npc::World::from_source("owl.npc", "npc owl steps sleep(5).")?;
/// world.tick(&mut (), None);
/// let text = npc::tools::explain(&world.why(&"owl".into())?, false);
/// assert!(text.contains("owl.npc:1: npc owl steps sleep(5)."));
/// # Ok::<(), npc::Diagnostics>(())
/// ```
pub fn explain(explanation: &Explanation, colour: bool) -> String {
    let (mut lines, mut rest) = (Vec::new(), vec![(0, explanation)]);
    let mut last_place = None;
    while let Some((depth, part)) = rest.pop() {
        let margin = "  ".repeat(depth);
        lines.push(format!("{margin}{}", printable(&part.text)));
        if let Some(place) = &part.place {
            let at = Some((place.file(), place.line()));
            if std::mem::replace(&mut last_place, at) != at {
                let source = source_line(place.file(), place.line(), place.line_text());
                lines.push(format!(
                    "{margin}{}",
                    Paint(colour).apply(Colour::Faint, &format!("│ {source}"))
                ));
            }
        }
        rest.extend(part.children.iter().rev().map(|child| (depth + 1, child)));
    }
    lines.join("\n")
}
