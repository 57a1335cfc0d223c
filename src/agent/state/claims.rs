//! Who holds which resource, and who waits for it.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::signal::Signal;
use crate::solver::Machine;
use crate::term::Term;

#[derive(Default)]
pub(in crate::agent) struct Claims {
    holds: BTreeMap<Term, Hold>,
    /// For each resource, the places of those who wait for it. A lower place has waited longer.
    lines: FxHashMap<Term, BTreeSet<u64>>,
    waiters: FxHashMap<u64, Waiter>,
    last_place: u64,
    /// By holder, the resources of actions that have ended in this tick.
    ending: BTreeMap<Term, Vec<Term>>,
    /// The same for the tick that has just run, of which the player's move is still part.
    pub lapsed: BTreeMap<Term, Vec<Term>>,
}

/// One NPC's hold on a resource, with how many of its steps and actions share it.
pub(in crate::agent) struct Hold {
    pub holder: Term,
    steps: u32,
    actions: u32,
}

struct Waiter {
    npc: Term,
    resources: Vec<Term>,
    /// Its queue is suspended. It keeps its place, and holds nobody up meanwhile.
    is_away: bool,
}

/// What holds a claim.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::agent) enum By {
    Step,
    Action,
}

impl Claims {
    /// Whether nobody holds anything or waits for it.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.holds.is_empty() && self.lines.is_empty()
    }

    /// The hold on `resource`, which counts as a read.
    pub fn hold(&self, m: &mut Machine, resource: &Term) -> Option<&Hold> {
        Signal::Claim(resource).note(m);
        self.holds.get(resource)
    }

    /// Every resource with its hold, in standard order, which counts as a read.
    pub fn all(&self, m: &mut Machine) -> impl ExactSizeIterator<Item = (&Term, &Hold)> + use<'_> {
        Signal::AnyClaim.note(m);
        self.holds.iter()
    }

    /// Takes `resource` for `npc`, unless another holds it.
    pub fn take(&mut self, m: &mut Machine, resource: &Term, npc: &Term, by: By) -> bool {
        let new = || Hold { holder: npc.clone(), steps: 0, actions: 0 };
        let hold = self.holds.entry(resource.clone()).or_insert_with(new);
        if hold.holder != *npc {
            return false;
        }
        *hold.count(by) += 1;
        announce(m, resource);
        if by == By::Step {
            // Those who wait for it are now stalled, and can be overtaken in their other lines.
            let others = self.line(resource).flat_map(|(_, waiter)| &waiter.resources);
            let others: FxHashSet<&Term> = others.filter(|other| *other != resource).collect();
            others.into_iter().for_each(|other| self.call_next(m, other));
        }
        true
    }

    pub fn release(&mut self, m: &mut Machine, resource: &Term, by: By) {
        let Some(hold) = self.holds.get_mut(resource) else { return };
        *hold.count(by) = hold.count(by).saturating_sub(1);
        if hold.steps == 0 && hold.actions == 0 {
            self.holds.remove(resource);
            self.call_next(m, resource);
        }
        announce(m, resource);
    }

    /// Marks an action's resources to be released when the tick ends.
    #[inline]
    pub fn end_action(&mut self, npc: &Term, resources: &mut Vec<Term>) {
        if !resources.is_empty() {
            self.hold_until_tick_ends(npc, resources);
        }
    }

    #[inline(never)]
    fn hold_until_tick_ends(&mut self, npc: &Term, resources: &mut Vec<Term>) {
        self.ending.entry(npc.clone()).or_default().append(resources);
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

    /// Who keeps an action of `npc` from claiming `resource`, by holding it or by having waited
    /// longer. What only its own last action holds gives it no right to go first.
    pub fn rival(&self, npc: &Term, resource: &Term, place: Option<u64>) -> Option<&Term> {
        match self.holds.get(resource) {
            Some(hold) if hold.holder != *npc => return Some(&hold.holder),
            Some(hold) if hold.steps > 0 => return None,
            _ => {}
        }
        let lapsed = self.lapsed.iter().filter(|(_, ended)| ended.contains(resource));
        let ahead =
            self.line(resource).take_while(|(own, _)| place.is_none_or(|place| *own < place));
        let ahead = ahead.filter(|(_, waiter)| self.holds_others_up(waiter));
        let ahead = ahead.map(|(_, waiter)| &waiter.npc);
        lapsed.map(|(holder, _)| holder).chain(ahead).find(|other| *other != npc)
    }

    /// Every resource for which a new action of `npc` would have to wait.
    pub fn taken(&self, npc: &Term) -> FxHashSet<Term> {
        let known = self.holds.keys().chain(self.lines.keys());
        known.filter(|resource| self.rival(npc, resource, None).is_some()).cloned().collect()
    }

    /// Those who wait for `resource`, longest first, with their places.
    fn line(&self, resource: &Term) -> impl Iterator<Item = (u64, &Waiter)> + use<'_> {
        let places = self.lines.get(resource).into_iter().flatten();
        places.filter_map(|place| Some((*place, self.waiters.get(place)?)))
    }

    /// A waiter is stalled while another's `claim` step stands in its way. Such a step may last for
    /// ever, and may itself need what the waiter wants, so nobody is held up on its account.
    fn holds_others_up(&self, waiter: &Waiter) -> bool {
        let stalls = |resource| {
            self.holds.get(resource).is_some_and(|hold| hold.steps > 0 && hold.holder != waiter.npc)
        };
        !waiter.is_away && !waiter.resources.iter().any(stalls)
    }

    /// Wakes the first in line for `resource`, if it is free. The rest sleep on.
    fn call_next(&self, m: &mut Machine, resource: &Term) {
        if !self.holds.contains_key(resource)
            && let Some((place, _)) = self.line(resource).find(|(_, own)| self.holds_others_up(own))
        {
            Signal::Place(place).raise(m);
        }
    }

    /// Puts `npc` in line for `resources`, which counts as a read of whether its turn has come.
    /// It keeps its place if it was waiting for the same.
    pub fn wait(
        &mut self,
        m: &mut Machine,
        npc: &Term,
        resources: Vec<Term>,
        place: &mut Option<u64>,
    ) {
        match place.and_then(|place| self.waiters.get_mut(&place)) {
            Some(waiter) if waiter.resources == resources => waiter.is_away = false,
            _ => {
                self.leave(m, place);
                self.last_place += 1;
                for resource in &resources {
                    self.lines.entry(resource.clone()).or_default().insert(self.last_place);
                }
                let waiter = Waiter { npc: npc.clone(), resources, is_away: false };
                self.waiters.insert(self.last_place, waiter);
                *place = Some(self.last_place);
            }
        }
        place.iter().for_each(|place| Signal::Place(*place).note(m));
    }

    /// The resources that the waiter at `place` wants.
    pub fn awaited(&self, place: Option<u64>) -> &[Term] {
        place.and_then(|place| self.waiters.get(&place)).map_or(&[], |waiter| &waiter.resources)
    }

    /// Whether others may pass the waiter at `place`, because it has stepped aside.
    pub fn is_away(&self, place: u64) -> bool {
        self.waiters.get(&place).is_some_and(|waiter| waiter.is_away)
    }

    /// Lets others pass the waiter at `place` until it waits again.
    pub fn step_aside(&mut self, m: &mut Machine, place: Option<u64>) {
        if let Some(waiter) = place.and_then(|place| self.waiters.get_mut(&place)) {
            waiter.is_away = true;
            self.awaited(place).iter().for_each(|resource| self.call_next(m, resource));
        }
    }

    #[inline]
    pub fn leave(&mut self, m: &mut Machine, place: &mut Option<u64>) {
        if let Some(place) = place.take() {
            self.remove_waiter(m, place);
        }
    }

    fn remove_waiter(&mut self, m: &mut Machine, place: u64) {
        for resource in self.waiters.remove(&place).into_iter().flat_map(|waiter| waiter.resources)
        {
            if let Some(line) = self.lines.get_mut(&resource) {
                line.remove(&place);
                if line.is_empty() {
                    self.lines.remove(&resource);
                }
            }
            self.call_next(m, &resource);
        }
    }
}

impl Hold {
    /// Whether only actions of `npc` hold it, and none of its `claim` steps.
    pub fn is_by_action_of(&self, npc: &Term) -> bool {
        self.steps == 0 && self.holder == *npc
    }

    fn count(&mut self, by: By) -> &mut u32 {
        match by {
            By::Step => &mut self.steps,
            By::Action => &mut self.actions,
        }
    }
}

fn announce(m: &mut Machine, resource: &Term) {
    Signal::Claim(resource).raise(m);
    Signal::AnyClaim.raise(m);
}
