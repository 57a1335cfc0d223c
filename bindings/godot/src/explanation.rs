//! A tree of reasons.

use godot::prelude::*;
use npc::Explanation;

use crate::variants::text;

/// One line of a reason, with its place in the scripts and the lines that account for it.
#[derive(GodotClass)]
#[class(no_init)]
pub struct NpcExplanation {
    #[var(no_set)]
    text: GString,
    #[var(no_set)]
    file: GString,
    #[var(no_set)]
    line: i64,
    #[var(no_set)]
    children: Array<Gd<NpcExplanation>>,
}

impl NpcExplanation {
    pub fn new(reason: &Explanation) -> Gd<Self> {
        let place = reason.place.as_ref();
        Gd::from_object(NpcExplanation {
            text: text(&reason.text),
            file: text(place.map_or("", |place| place.file())),
            line: place.map_or(0, |place| place.line() as i64),
            children: reason.children.iter().map(Self::new).collect(),
        })
    }

    /// Stands for the answer to a call that failed, so that the game need not test for null.
    pub fn of_error() -> Gd<Self> {
        let (file, line, children) = Default::default();
        let text = text("the call failed, with an error in Godot's output");
        Gd::from_object(NpcExplanation { text, file, line, children })
    }

    fn gather(&self, depth: usize, lines: &mut Vec<String>) {
        lines.push(format!("{}{}", "  ".repeat(depth), self.text));
        self.children.iter_shared().for_each(|child| child.bind().gather(depth + 1, lines));
    }
}

#[godot_api]
impl IRefCounted for NpcExplanation {
    fn to_string(&self) -> GString {
        let mut lines = Vec::new();
        self.gather(0, &mut lines);
        text(&lines.join("\n"))
    }
}
