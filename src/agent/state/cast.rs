//! The declared NPCs as they start out, kept so that an edit can be told from what play did.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::mind::Mind;
use super::queue::{Origin, Queue};
use super::role::{Part, Role};
use super::strand::Scope;
use crate::program::{Body, END};
use crate::solver::Bindings;
use crate::term::Term;

#[derive(Default)]
pub(in crate::agent) struct Cast {
    pub members: Vec<Member>,
    /// The roles that a save brought, which stand in place of the members': a `when` that draws
    /// random numbers need not give the same NPCs twice.
    pub inherited: Option<Vec<Role>>,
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
    /// The role of a declared NPC, with its own part alone.
    pub fn role_of(&self, name: &Term) -> Option<Role> {
        let Some(roles) = &self.inherited else {
            let member = self.members.iter().find(|member| member.name == *name)?;
            return Role::of(std::slice::from_ref(member)).pop();
        };
        Role::parts(roles).find(|(_, part)| part.name == *name).map(|(role, part)| role.with(part))
    }
}

impl Role {
    /// The roles of `members`, whose order the parts keep.
    pub(in crate::agent) fn of(members: &[Member]) -> Vec<Role> {
        let role = |members: &[Member]| {
            let source = &members[0].body.source;
            let variables = source.variables();
            let npcs = members.iter().map(|member| member.part(&variables)).collect();
            Role { steps: Some(source.renumbered()), npcs }
        };
        members.chunk_by(|one, next| one.body.source == next.body.source).map(role).collect()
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

    /// Its part in a role whose steps have these variables, from the left.
    fn part(&self, variables: &[u32]) -> Part {
        let mut numbers = FxHashMap::default();
        let mut renumbered = |old: u32| {
            if numbers.is_empty() {
                numbers.extend(variables.iter().copied().zip(0..));
            }
            let next = numbers.len() as u32;
            Term::Var(*numbers.entry(old).or_insert(next))
        };
        let values = variables.iter().map(|variable| {
            Some(self.values.get(*variable as usize)?.as_ref()?.substitute(&mut renumbered))
        });
        Part { name: self.name.clone(), values: values.collect() }
    }
}
