//! Who holds which resource, and who waits for it.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use crate::solver::Machine;
use crate::term::Term;

/// The signal that any claim has changed. Those of single resources are odd.
const ANY_CLAIM: u32 = 2;

#[derive(Default)]
pub(super) struct Claims {
    holds: BTreeMap<Term, Hold>,
    /// For each resource, the places of those who wait for it. A lower place has waited longer.
    lines: FxHashMap<Term, BTreeSet<u64>>,
    waiters: BTreeMap<u64, Waiter>,
    last_place: u64,
    /// By holder, the resources of actions that have ended in this tick.
    ending: BTreeMap<Term, Vec<Term>>,
    /// The same for the tick that has just run, of which the player's move is still part.
    pub lapsed: BTreeMap<Term, Vec<Term>>,
}

/// One NPC's hold on a resource, with how many of its steps and actions share it.
struct Hold {
    holder: Term,
    steps: u32,
    actions: u32,
}

struct Waiter {
    npc: Term,
    resources: Vec<Term>,
}

/// What holds a claim.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum By {
    Step,
    Action,
}

impl Claims {
    /// The holder of `resource`, which counts as a read.
    pub fn holder(&self, m: &mut Machine, resource: &Term) -> Option<&Term> {
        m.note_signal(signal(resource));
        self.holds.get(resource).map(|hold| &hold.holder)
    }

    /// Every resource with its holder, in standard order, which counts as a read.
    pub fn all(&self, m: &mut Machine) -> impl ExactSizeIterator<Item = (&Term, &Term)> + use<'_> {
        m.note_signal(ANY_CLAIM);
        self.holds.iter().map(|(resource, hold)| (resource, &hold.holder))
    }

    /// Takes `resource` for `npc`, unless another holds it.
    pub fn take(&mut self, m: &mut Machine, resource: &Term, npc: &Term, by: By) -> bool {
        let hold = self.holds.entry(resource.clone()).or_insert_with(|| {
            announce(m, resource);
            Hold { holder: npc.clone(), steps: 0, actions: 0 }
        });
        if hold.holder != *npc {
            return false;
        }
        *hold.count(by) += 1;
        if by == By::Step {
            m.raise_signal(signal(resource));
        }
        true
    }

    pub fn release(&mut self, m: &mut Machine, resource: &Term, by: By) {
        let Some(hold) = self.holds.get_mut(resource) else { return };
        *hold.count(by) = hold.count(by).saturating_sub(1);
        if hold.steps == 0 && hold.actions == 0 {
            self.holds.remove(resource);
        }
        announce(m, resource);
    }

    /// Marks an action's resources to be released when the tick ends.
    #[inline]
    pub fn end_action(&mut self, npc: &Term, resources: Vec<Term>) {
        if !resources.is_empty() {
            self.ending.entry(npc.clone()).or_default().extend(resources);
        }
    }

    /// Releases the resources of the actions that have ended, and returns them by holder.
    pub fn end_tick(&mut self, m: &mut Machine) -> BTreeMap<Term, Vec<Term>> {
        let ended = std::mem::take(&mut self.ending);
        for resource in ended.values().flatten() {
            self.release(m, resource, By::Action);
        }
        ended
    }

    /// Releases now what the ended actions of `npc` hold, as it is leaving the world.
    pub fn forget(&mut self, m: &mut Machine, npc: &Term) {
        self.lapsed.remove(npc);
        for resource in self.ending.remove(npc).unwrap_or_default() {
            self.release(m, &resource, By::Action);
        }
    }

    /// The first of `resources` that keeps an action of `npc` from starting, and who holds it or
    /// has waited longer for it.
    pub fn obstacle<'a>(
        &'a self,
        m: &mut Machine,
        npc: &Term,
        resources: &'a [Term],
        place: Option<u64>,
    ) -> Option<(&'a Term, &'a Term)> {
        resources.iter().find_map(|resource| {
            if let Some(holder) = self.holder(m, resource) {
                return (holder != npc).then_some((resource, holder));
            }
            let lapsed = self.lapsed.iter().filter(|(_, ended)| ended.contains(resource));
            let ahead = self.lines.get(resource).into_iter().flat_map(|line| {
                line.range(..place.unwrap_or(u64::MAX)).filter_map(|place| self.waiters.get(place))
            });
            let ahead =
                ahead.filter(|waiter| !self.is_stalled(m, waiter)).map(|waiter| &waiter.npc);
            let other = lapsed.map(|(holder, _)| holder).chain(ahead).find(|other| *other != npc);
            other.map(|other| (resource, other))
        })
    }

    /// Whether another's `claim` step stands in the waiter's way. Such a step may last for ever,
    /// and may itself need what the waiter wants, so nobody is held up on that waiter's account.
    fn is_stalled(&self, m: &mut Machine, waiter: &Waiter) -> bool {
        waiter.resources.iter().any(|resource| {
            m.note_signal(signal(resource));
            self.holds.get(resource).is_some_and(|hold| hold.steps > 0 && hold.holder != waiter.npc)
        })
    }

    /// Puts `npc` in line for `resources`. It keeps its place if it was waiting for the same.
    pub fn wait(
        &mut self,
        m: &mut Machine,
        npc: &Term,
        resources: Vec<Term>,
        place: &mut Option<u64>,
    ) {
        if self.awaited(*place) == resources {
            return;
        }
        self.leave(m, place);
        self.last_place += 1;
        for resource in &resources {
            self.lines.entry(resource.clone()).or_default().insert(self.last_place);
        }
        self.waiters.insert(self.last_place, Waiter { npc: npc.clone(), resources });
        *place = Some(self.last_place);
    }

    /// The resources that the waiter at `place` wants.
    pub fn awaited(&self, place: Option<u64>) -> &[Term] {
        place.and_then(|place| self.waiters.get(&place)).map_or(&[], |waiter| &waiter.resources)
    }

    pub fn leave(&mut self, m: &mut Machine, place: &mut Option<u64>) {
        let Some(place) = place.take() else { return };
        for resource in self.waiters.remove(&place).into_iter().flat_map(|waiter| waiter.resources)
        {
            if let Some(line) = self.lines.get_mut(&resource) {
                line.remove(&place);
                if line.is_empty() {
                    self.lines.remove(&resource);
                }
            }
            m.raise_signal(signal(&resource));
        }
    }
}

impl Hold {
    fn count(&mut self, by: By) -> &mut u32 {
        match by {
            By::Step => &mut self.steps,
            By::Action => &mut self.actions,
        }
    }
}

/// Two resources may share a signal, which only makes a sleeper look again too soon.
fn signal(resource: &Term) -> u32 {
    resource.fingerprint() as u32 | 1
}

fn announce(m: &mut Machine, resource: &Term) {
    m.raise_signal(signal(resource));
    m.raise_signal(ANY_CLAIM);
}
