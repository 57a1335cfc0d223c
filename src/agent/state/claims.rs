//! Who holds which resource, and who waits for it.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::lane::Lane;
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
    ending: BTreeMap<Term, Vec<(Term, Lane)>>,
    /// The same for the tick that has just run, of which the player's move is still part.
    pub lapsed: BTreeMap<Term, Vec<Term>>,
}

/// One strand of one NPC.
pub(in crate::agent) type Claimant<'a> = (&'a Term, &'a Lane);

/// One NPC's hold on a resource, with the steps and the actions that share it.
pub(in crate::agent) struct Hold {
    pub holder: Term,
    shares: SmallVec<[(By, Lane); 1]>,
}

struct Waiter {
    npc: Term,
    lane: Lane,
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

    /// Takes `resource` for `npc`, unless another NPC holds it.
    pub fn take(
        &mut self,
        m: &mut Machine,
        resource: &Term,
        (npc, lane): Claimant,
        by: By,
    ) -> bool {
        let new = || Hold { holder: npc.clone(), shares: SmallVec::new() };
        let hold = self.holds.entry(resource.clone()).or_insert_with(new);
        if hold.holder != *npc {
            return false;
        }
        hold.shares.push((by, lane.clone()));
        announce(m, resource);
        if by == By::Step {
            // Those who wait for it are now stalled, and can be overtaken in their other lines.
            let others = self.line(resource).flat_map(|(_, waiter)| &waiter.resources);
            let others: FxHashSet<&Term> = others.filter(|other| *other != resource).collect();
            others.into_iter().for_each(|other| self.call_next(m, other));
        }
        true
    }

    pub fn release(&mut self, m: &mut Machine, resource: &Term, by: By, lane: &Lane) {
        let Some(hold) = self.holds.get_mut(resource) else { return };
        if let Some(share) = hold.shares.iter().rposition(|own| own.0 == by && own.1.is(lane)) {
            hold.shares.remove(share);
        }
        if hold.shares.is_empty() {
            self.holds.remove(resource);
            self.call_next(m, resource);
        }
        announce(m, resource);
    }

    /// Marks an action's resources to be released when the tick ends.
    #[inline]
    pub fn end_action(&mut self, who: Claimant, resources: &mut Vec<Term>) {
        if !resources.is_empty() {
            self.hold_until_tick_ends(who, resources);
        }
    }

    #[inline(never)]
    fn hold_until_tick_ends(&mut self, (npc, lane): Claimant, resources: &mut Vec<Term>) {
        let ended = resources.drain(..).map(|resource| (resource, lane.clone()));
        self.ending.entry(npc.clone()).or_default().extend(ended);
    }

    /// Releases the resources of the actions that have ended, and returns them by holder.
    pub fn end_tick(&mut self, m: &mut Machine) -> BTreeMap<Term, Vec<Term>> {
        if self.ending.is_empty() {
            return BTreeMap::new();
        }
        let ended = std::mem::take(&mut self.ending).into_iter();
        let mut release = |(resource, lane): (Term, Lane)| {
            self.release(m, &resource, By::Action, &lane);
            resource
        };
        ended.map(|(npc, own)| (npc, own.into_iter().map(&mut release).collect())).collect()
    }

    /// Releases now what the ended actions of `npc` hold, as it is leaving the world.
    pub fn forget(&mut self, m: &mut Machine, npc: &Term) {
        self.lapsed.remove(npc);
        for (resource, lane) in self.ending.remove(npc).unwrap_or_default() {
            self.release(m, &resource, By::Action, &lane);
        }
    }

    /// Who keeps an action from claiming `resource`, by holding it or by having waited longer. It may be
    /// the claimant's own NPC, in another lane. What only its own last action holds gives it no right to
    /// go first.
    pub fn rival(&self, who: Claimant, resource: &Term, place: Option<u64>) -> Option<&Term> {
        match self.holds.get(resource) {
            Some(hold) if hold.is_shared_with(who) => return None,
            Some(hold) if hold.excludes(who) => return Some(&hold.holder),
            _ => {}
        }
        let lapsed =
            self.lapsed.iter().filter(|(npc, ended)| *npc != who.0 && ended.contains(resource));
        let ahead =
            self.line(resource).take_while(|(own, _)| place.is_none_or(|place| *own < place));
        let is_other = |waiter: &Waiter| waiter.npc != *who.0 || waiter.lane.is_beside(who.1);
        let ahead = ahead.filter(|(_, waiter)| is_other(waiter) && self.holds_others_up(waiter));
        lapsed.map(|(holder, _)| holder).chain(ahead.map(|(_, waiter)| &waiter.npc)).next()
    }

    /// Whether a `claim` step of a leader of this lane holds the resource, which then needs no claiming.
    pub fn is_lent(&self, lane: &Lane, resource: &Term) -> bool {
        !lane.leaders().is_empty()
            && self.holds.get(resource).is_some_and(|hold| hold.is_lent_to(lane))
    }

    /// Every resource for which a new action would have to wait.
    pub fn taken(&self, who: Claimant) -> FxHashSet<Term> {
        let known = self.holds.keys().chain(self.lines.keys());
        known.filter(|resource| self.rival(who, resource, None).is_some()).cloned().collect()
    }

    /// Those who wait for `resource`, longest first, with their places.
    fn line(&self, resource: &Term) -> impl Iterator<Item = (u64, &Waiter)> + use<'_> {
        let places = self.lines.get(resource).into_iter().flatten();
        places.filter_map(|place| Some((*place, self.waiters.get(place)?)))
    }

    /// A waiter is stalled while another's `claim` step stands in its way. Such a step may last for
    /// ever, and may itself need what the waiter wants, so nobody is held up on its account.
    fn holds_others_up(&self, waiter: &Waiter) -> bool {
        let who = (&waiter.npc, &waiter.lane);
        let stalls = |resource| {
            self.holds
                .get(resource)
                .is_some_and(|hold| hold.has_step() && !hold.is_shared_with(who))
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
        (npc, lane): Claimant,
        resources: Vec<Term>,
        place: &mut Option<u64>,
    ) {
        // A hold of its own side can stop excluding it without coming to an end.
        let is_ours = |own: &&Term| {
            self.holds
                .get(*own)
                .is_some_and(|hold| hold.holder == *npc || lane.leaders().contains(&hold.holder))
        };
        resources.iter().filter(is_ours).for_each(|resource| Signal::Claim(resource).note(m));
        match place.and_then(|place| self.waiters.get_mut(&place)) {
            Some(waiter) if waiter.resources == resources => waiter.is_away = false,
            _ => {
                self.leave(m, place);
                self.last_place += 1;
                for resource in &resources {
                    self.lines.entry(resource.clone()).or_default().insert(self.last_place);
                }
                let waiter =
                    Waiter { npc: npc.clone(), lane: lane.clone(), resources, is_away: false };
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
        !self.has_step() && self.holder == *npc
    }

    fn has_step(&self) -> bool {
        self.shares.iter().any(|(by, _)| *by == By::Step)
    }

    fn is_lent_to(&self, lane: &Lane) -> bool {
        lane.leaders().contains(&self.holder) && self.has_step()
    }

    /// Whether a `claim` step around the claimant holds it.
    fn is_shared_with(&self, (npc, lane): Claimant) -> bool {
        let is_around = |(by, own): &(By, Lane)| *by == By::Step && !own.is_beside(lane);
        (self.holder == *npc && self.shares.iter().any(is_around)) || self.is_lent_to(lane)
    }

    pub fn excludes(&self, who: Claimant) -> bool {
        (self.holder != *who.0 || self.shares.iter().any(|(_, own)| own.is_beside(who.1)))
            && !self.is_shared_with(who)
    }
}

fn announce(m: &mut Machine, resource: &Term) {
    Signal::Claim(resource).raise(m);
    Signal::AnyClaim.raise(m);
}
