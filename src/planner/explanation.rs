//! A reason, with the reasons behind it.

use std::fmt;

use super::request::{NoPlan, Request};
use crate::diagnostic::{Diagnostic, Label};

/// Why something is so, as a tree: a line of text, and the lines that account for it.
///
/// Its `Display` form has one line for each node, indented by depth, and no final line break.
///
/// ```
/// let script = ":- dynamic(key/0).  action unlock(_) needs key causes unlocked.";
/// let mut world = npc::World::from_source("door.npc", script)?;
/// let mut search = world.plan(&"ann".into(), &"unlocked".into());
/// assert_eq!(search.find()?, None);
///
/// let reason = search.explain().unwrap();
/// assert_eq!(reason.text, "no plan for ann: unlocked");
/// assert_eq!(reason.children[0].text, "unlock(ann) needs key, which no action causes");
/// # Ok::<(), npc::Diagnostics>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// One line, such as `take(thief,key) needs at(key,_), which no action causes`.
    pub text: String,
    /// The source text that the line is about.
    pub place: Option<Label>,
    /// What lies behind the line.
    pub children: Vec<Explanation>,
    /// The error that the line reports, if a script raised one instead of answering.
    pub error: Option<Diagnostic>,
    /// The failed search, if the line is only its headline so far.
    pub(crate) unexplained: Option<Box<(Request, NoPlan)>>,
}

impl Explanation {
    pub(crate) fn new(text: impl Into<String>) -> Explanation {
        Explanation {
            text: text.into(),
            place: None,
            children: Vec::new(),
            error: None,
            unexplained: None,
        }
    }

    pub(crate) fn at(self, place: Option<Label>) -> Explanation {
        Explanation { place, ..self }
    }

    pub(crate) fn because(mut self, causes: impl IntoIterator<Item = Explanation>) -> Explanation {
        self.children.extend(causes);
        self
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)?;
        let mut pending: Vec<_> = self.children.iter().rev().map(|child| (child, 2)).collect();
        while let Some((line, indent)) = pending.pop() {
            write!(f, "\n{:indent$}{}", "", line.text)?;
            pending.extend(line.children.iter().rev().map(|child| (child, indent + 2)));
        }
        Ok(())
    }
}
