//! Following changes to the declared NPCs, which come from an edit or from a further load.

use rustc_hash::{FxHashMap, FxHashSet};

use super::import::{Edited, first_notes, not_kept};
use crate::agent::session::Session;
use crate::agent::state::{Member, Role};
use crate::agent::{Detail, EventKind};
use crate::diagnostic::{Diagnostic, Span};
use crate::solver::Machine;
use crate::term::Term;

impl Session<'_> {
    /// Takes in what a further load has added to the program. Queues go on.
    pub fn extend(&mut self, m: &mut Machine) -> Vec<Diagnostic> {
        let records = self.s.export(self.program);
        self.renew_planner();
        self.s.reactions.clear();
        let (entrants, mut diagnostics) = self.read_cast(m);
        match self.import(m, records, Edited::Meanings) {
            Ok(notes) => diagnostics
                .extend(notes.into_iter().map(|note| note.located(&self.program.sources))),
            Err(reason) => diagnostics.push(Diagnostic::error("not-kept", reason)),
        }

        let entrants: Vec<Member> = entrants.into_iter().map(|(member, ..)| member).collect();
        let mut roles = self.s.cast.inherited.take().unwrap_or_else(|| self.s.declared_roles());
        let mut notes = Vec::new();
        self.enrol(m, &roles, &entrants, &mut notes);
        let names: FxHashSet<&Term> = entrants.iter().map(|member| &member.name).collect();
        roles.iter_mut().for_each(|role| role.npcs.retain(|npc| !names.contains(&npc.name)));
        roles.retain(|role| !role.npcs.is_empty());
        roles.extend(Role::of(&entrants));
        self.s.cast.inherited = Some(roles);
        self.s.cast.members.retain(|member| !names.contains(&member.name));
        self.s.cast.members.extend(entrants);
        self.s.generation = m.generation();

        diagnostics.extend(first_notes(notes));
        diagnostics.extend(self.catch_up(m).err().map(|fault| self.diagnose(m, &fault)));
        diagnostics
    }

    /// Follows the edits to the declared NPCs, which were `before` when the state was saved.
    pub(super) fn recast(&mut self, m: &mut Machine, before: &[Role], notes: &mut Vec<Diagnostic>) {
        let members = self.s.cast.members.clone();
        self.enrol(m, before, &members, notes);
        let names: FxHashSet<&Term> = members.iter().map(|member| &member.name).collect();
        for name in before.iter().flat_map(|role| &role.npcs).map(|npc| &npc.name) {
            let has_moved = self.s.roster.mind(name).is_some_and(|mind| mind.role.is_some());
            if !names.contains(name) && !has_moved && self.despawn(m, name) {
                notes.push(not_kept(format!(
                    "{} is removed, as it is no longer declared",
                    name.brief()
                )));
            }
        }
    }

    /// Admits those of `members` that `before` lacks, and restarts those that had other steps.
    fn enrol(
        &mut self,
        m: &mut Machine,
        before: &[Role],
        members: &[Member],
        notes: &mut Vec<Diagnostic>,
    ) {
        let earlier: FxHashMap<&Term, _> =
            Role::parts(before).map(|own| (&own.1.name, own)).collect();
        let (repertoire, roles) = (self.repertoire(), Role::of(members));
        for (member, (role, part)) in members.iter().zip(Role::parts(&roles)) {
            let brought = self.s.roster.mind(&member.name).and_then(|mind| mind.role.clone());
            let as_brought = brought.as_deref().and_then(|role| Some((role, role.npcs.first()?)));
            let earlier = earlier.get(&member.name).copied().or(as_brought);
            if earlier.is_some_and(|earlier| role.agrees(part, earlier)) {
                continue;
            }
            let body = repertoire.declared_body(&member.body.source).unwrap_or(&member.body);
            let (fresh, name) = (member.mind(body.clone()), &member.name);
            if self.s.roster.find(name).is_some() {
                self.visit(m, name, |session, m, mind| {
                    session.abandon_queues(m, name, mind);
                    session.s.totals.queues += fresh.queues.len() as u64;
                    *mind = *fresh;
                    mind.role = brought.as_ref().map(|_| Box::new(role.with(part)));
                });
                notes.push(not_kept(format!(
                    "{} starts over, as its own steps have changed",
                    name.brief()
                )));
            } else if earlier.is_none() {
                match self.admit(m, name.clone(), fresh, Span::NOWHERE) {
                    Ok(()) => self.emit_for(m, name, Detail::Actions, || EventKind::Spawned),
                    Err(fault) => notes.push(not_kept(format!(
                        "{} is left out: {}",
                        name.brief(),
                        m.explain(&fault)
                    ))),
                }
            }
        }
    }
}
