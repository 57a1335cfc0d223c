//! The steps that NPCs were declared with, as a save holds them.

use crate::term::Term;

/// Steps, and the declared NPCs that have them as their own.
#[derive(Clone)]
pub(crate) struct Role {
    /// With its variables numbered from the left. A save of format 1 may leave it unknown, and
    /// an NPC that was spawned and has then moved has none.
    pub steps: Option<Term>,
    pub npcs: Vec<Part>,
}

/// One NPC's share in a role.
#[derive(Clone)]
pub(crate) struct Part {
    pub name: Term,
    /// What its declaration gave each variable of the role's steps.
    pub values: Vec<Option<Term>>,
}

impl Role {
    /// The same steps, for this part alone.
    pub(in crate::agent) fn with(&self, part: &Part) -> Role {
        Role { steps: self.steps.clone(), npcs: vec![part.clone()] }
    }

    /// Each part of `roles`, with its role.
    pub fn parts(roles: &[Role]) -> impl Iterator<Item = (&Role, &Part)> {
        roles.iter().flat_map(|role| role.npcs.iter().map(move |part| (role, part)))
    }

    /// The steps with the values of `part` filled in.
    pub fn filled(&self, part: &Part) -> Option<Term> {
        let value = |n: u32| part.values.get(n as usize).cloned().flatten().unwrap_or(Term::Var(n));
        Some(self.steps.as_ref()?.substitute(value).renumbered())
    }

    /// Whether `part` has the same steps as an NPC of a save, once their values are filled in.
    pub(in crate::agent) fn agrees(&self, part: &Part, (role, saved): (&Role, &Part)) -> bool {
        if self.steps == role.steps && part.values == saved.values {
            return true;
        }
        // Sizes come first, as a short save could stand for steps that are huge once filled in.
        let size = self.size(part);
        role.steps.as_ref().map(|steps| steps.size().into()) <= size
            && role.size(saved) == size
            && role.filled(saved) == self.filled(part)
    }

    /// The size of [`Role::filled`].
    fn size(&self, part: &Part) -> Option<u64> {
        let steps = self.steps.as_ref()?;
        let values = steps.occurrences().filter_map(|n| part.values.get(n as usize)?.as_ref());
        Some(values.map(|value| u64::from(value.size()) - 1).sum::<u64>() + u64::from(steps.size()))
    }
}
