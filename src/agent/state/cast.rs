//! The declared NPCs as they start out, kept so that an edit can be told from what play did.

use std::sync::Arc;

use super::mind::Mind;
use super::queue::{Origin, Queue};
use super::strand::Scope;
use crate::program::{Body, END};
use crate::solver::Bindings;
use crate::term::Term;

#[derive(Default)]
pub(in crate::agent) struct Cast {
    pub members: Vec<Member>,
    /// The names and signatures that a save brought, which stand in place of the members': a
    /// `when` that draws random numbers need not give the same NPCs twice.
    pub inherited: Option<Vec<(Term, i64)>>,
    /// How many of the program's declarations have been read, if any load has ended.
    pub read: Option<usize>,
}

#[derive(Clone)]
pub(in crate::agent) struct Member {
    pub name: Term,
    pub label: Term,
    pub body: Arc<Body>,
    pub values: Box<[Option<Term>]>,
}

impl Cast {
    /// The name of each declared NPC, with its [`Member::signature`].
    pub fn signatures(&self) -> Vec<(Term, i64)> {
        let own = || self.members.iter().map(|member| (member.name.clone(), member.signature()));
        self.inherited.clone().unwrap_or_else(|| own().collect())
    }
}

impl Member {
    /// The NPC at the start of its own steps, which `body` holds.
    pub fn mind(&self, body: Arc<Body>) -> Box<Mind> {
        let mut mind = Box::<Mind>::default();
        if body.first != END {
            let bindings = Bindings::with(self.values.iter().cloned(), Vec::new());
            let scope = Scope::new(body, bindings);
            mind.queues.push(Queue::new(self.label.clone(), 0.0, Origin::Steps, scope));
        }
        mind
    }

    /// A number that changes when the NPC's own steps do, and not when variables are renamed.
    pub fn signature(&self) -> i64 {
        let value = |n: u32| self.values.get(n as usize).cloned().flatten().unwrap_or(Term::Var(n));
        self.body.source.substitute(value).renumbered().fingerprint() as i64
    }
}
