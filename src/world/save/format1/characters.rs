//! The terms that format 1 lists under `characters`.
//!
//! | Term | Holds |
//! |---|---|
//! | `plan(Steps, Count)` | a plan that some queue is inside, and how many steps it has |
//! | `declared(Name, Hash)` | an NPC that the scripts declared, with the hash of its steps |
//! | `npc(Name, Events, Mind)`, `player(Name, Mind)` | in turn order |
//! | `missed(Name)` | an NPC that goes first on the next tick |
//! | `lapsed(Name, Resources)` | claims that ended in the last tick |
//! | `tickets(Last, Cancelled)` | the state of host actions |
//! | `test(Name, Result)` | the test that is running |

use rustc_hash::FxHashMap;

use super::actions::Actions;
use super::values::{any, count, each, flag, optional, text, unsigned};
use super::{hash, queues, steps};
use crate::agent::records::{
    Character, Characters, Lapsed, Line, Part, Plan, Rest, Role, Setback, Test, Verdict,
};
use crate::program::Program;
use crate::term::Term;

pub(super) struct Reader<'a> {
    program: &'a Program,
    actions: Actions<'a>,
    /// The NPCs that the present scripts declare, by name, but for those that have been met.
    declared: FxHashMap<&'a Term, (&'a Role, &'a Part)>,
    records: Characters,
}

impl<'a> Reader<'a> {
    pub fn new(program: &'a Program, roles: &'a [Role]) -> Self {
        let declared = Role::parts(roles).map(|own| (&own.1.name, own)).collect();
        Reader { program, actions: Actions::new(program), declared, records: Characters::default() }
    }

    pub fn finish(self) -> Characters {
        Characters { declarations: self.actions.table.declarations, ..self.records }
    }

    pub fn add(&mut self, record: &Term) -> Option<()> {
        match record.parts()? {
            ("plan", [plan, length]) => {
                let positions = steps::positions(plan, count(length)? as usize, self.program)?;
                self.records.plans.push(Plan { steps: plan.clone(), positions, heading: None });
            }
            ("declared", [name, hash]) => self.add_declared(name, unsigned(hash)?),
            ("npc", [name, events, mind]) => {
                let npc = self.character(name, each(events, any)?, mind)?;
                self.records.npcs.push(npc);
            }
            ("player", [name, mind]) => {
                let player = self.character(name, Vec::new(), mind)?;
                self.records.players.push(player);
            }
            ("missed", [name]) => self.records.missed.push(name.clone()),
            ("lapsed", [holder, resources]) => {
                let lapsed = Lapsed { holder: holder.clone(), resources: each(resources, any)? };
                self.records.lapsed.push(lapsed);
            }
            ("tickets", [last, cancelled]) => {
                self.records.last_ticket = unsigned(last)?;
                self.records.cancelled = each(cancelled, unsigned)?;
            }
            ("test", [npc, result]) => {
                let result = match result.parts()? {
                    ("running", []) => Verdict::Running,
                    ("passed", []) => Verdict::Passed,
                    ("failed", [reason]) => Verdict::Failed { reason: text(reason)? },
                    _ => return None,
                };
                self.records.test = Some(Test { npc: npc.clone(), result });
            }
            _ => return None,
        }
        Some(())
    }

    /// The hash gives the NPC's steps only if the present scripts have the same.
    fn add_declared(&mut self, name: &Term, saved: u64) {
        let is_same = |(role, part): &(&Role, &Part)| {
            role.filled(part).is_some_and(|steps| hash::of_term(&steps) == saved)
        };
        let (steps, part) = match self.declared.remove(name).filter(is_same) {
            Some((role, part)) => (role.steps.clone(), part.clone()),
            None => (None, Part { name: name.clone(), values: Vec::new() }),
        };
        match self.records.cast.last_mut().filter(|role| role.steps == steps) {
            Some(role) => role.npcs.push(part),
            None => self.records.cast.push(Role { steps, npcs: vec![part] }),
        }
    }

    fn character(&mut self, name: &Term, events: Vec<Term>, mind: &Term) -> Option<Character> {
        let ("mind", [queues, resting, line, setbacks, has_begun]) = mind.parts()? else {
            return None;
        };
        let mut queues = each(queues, |queue| queues::queue(queue, &mut self.actions))?;
        let line = optional(line, |line| match line.parts()? {
            ("waits", [place, resources]) => Some(Line {
                place: unsigned(place)?,
                resources: each(resources, any)?,
                is_away: false,
            }),
            _ => None,
        })?;
        // An NPC had one place in line, which was for the queue that had the turn.
        if let Some(top) = queues.last_mut() {
            top.strand.line = line;
        }
        let resting = each(resting, |rest| match rest.parts()? {
            ("rests", [goal, until]) => Some(Rest { goal: goal.clone(), until: until.as_int()? }),
            _ => None,
        })?;
        let setbacks = each(setbacks, |setback| match setback.parts()? {
            ("failed", [goal, tick, reason]) => {
                Some(Setback { goal: goal.clone(), tick: tick.as_int()?, reason: text(reason)? })
            }
            _ => None,
        })?;
        let (name, is_new) = (name.clone(), !flag(has_begun)?);
        Some(Character { name, events, queues, resting, setbacks, is_new, pace: None, role: None })
    }
}
