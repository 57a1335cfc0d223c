//! Two goals that undo each other, in one NPC or in two.
//!
//! What a goal's actions change is added up, so that the sum of one that puts every fact back is the
//! negative of the other's. Goals that make something on each round, such as money, never cancel
//! out. Adding up is slow, so it is done for a sample of goals now and then.

use crate::agent::session::Session;
use crate::agent::state::Stint;
use crate::diagnostic::{Diagnostic, Span};
use crate::solver::{Changes, Machine};
use crate::term::Term;

const CODE: &str = "undoing-goals";
/// This many stints in a row must each undo the last.
const REVERSALS: u8 = 6;
/// A sample has this many NPCs at most, and this many goals of each.
const NPCS: usize = 32;
const GOALS: u8 = 8;
/// The ticks between two samples start at the least, and double until they reach the most.
const LEAST_GAP: i64 = 32;
const MOST_GAP: i64 = 1024;
/// At most this many stints are kept, of those that run and of those that have ended.
const MOST_STINTS: usize = 256;

/// An NPC and the name of its goal.
type Pursuer<'a> = (&'a Term, &'a Term);

impl Session<'_> {
    /// Says whether a goal that starts is in the sample.
    #[inline(never)]
    pub(in crate::agent) fn begin_stint(
        &mut self,
        m: &Machine,
        (npc, goal): Pursuer,
        span: Span,
    ) -> bool {
        let (sample, tick) = (&mut self.s.symptoms.sample, m.now);
        if tick >= sample.due {
            sample.due = tick.saturating_add(tick.clamp(LEAST_GAP, MOST_GAP));
            sample.npcs.clear();
            sample.ended.retain(|_, own| own.tick >= tick - 1);
            sample.running.retain(|own| own.tick >= tick - MOST_GAP);
        }
        if sample.npcs.len() < NPCS {
            sample.npcs.entry(npc.clone()).or_insert(GOALS);
        }
        let Some(left @ 1..) =
            sample.npcs.get_mut(npc).filter(|_| sample.running.len() < MOST_STINTS)
        else {
            return false;
        };
        *left -= 1;
        let (npc, goal) = (npc.clone(), goal.clone());
        sample.running.retain(|own| (&own.npc, &own.goal) != (&npc, &goal));
        sample.running.push(Stint { npc, goal, span, change: 0, tick, reversals: 0 });
        true
    }

    /// Adds the effects of an action, which are about to land, to the stint of its goal.
    #[cold]
    pub(in crate::agent) fn sample_changes(
        &mut self,
        m: &mut Machine,
        who: Pursuer,
        changes: &Changes,
    ) {
        let mut running = self.s.symptoms.sample.running.iter_mut();
        if let Some(own) = running.find(|own| (&own.npc, &own.goal) == who) {
            own.change = own.change.wrapping_add(m.net_change(changes));
        }
    }

    /// A sampled goal has ended, or `goes_on` with a new plan.
    #[cold]
    pub(in crate::agent) fn end_stint(&mut self, m: &mut Machine, who: Pursuer, goes_on: bool) {
        let sample = &mut self.s.symptoms.sample;
        let Some(index) = sample.running.iter().position(|own| (&own.npc, &own.goal) == who) else {
            return;
        };
        let mut own = sample.running.remove(index);
        let began = std::mem::replace(&mut own.tick, m.now);
        sample.running.extend(goes_on.then(|| Stint { change: 0, ..own.clone() }));
        if own.change == 0 {
            return;
        }
        let undone = sample.ended.remove(&own.change.wrapping_neg());
        let undone =
            undone.filter(|other| other.tick >= began - 1 && (&other.npc, &other.goal) != who);
        own.reversals = undone.as_ref().map_or(0, |other| other.reversals.saturating_add(1));
        if undone.is_some() || sample.ended.len() < MOST_STINTS {
            sample.ended.insert(own.change, own.clone());
        }
        let Some(other) = undone.filter(|_| own.reversals <= REVERSALS) else { return };
        if own.reversals < REVERSALS {
            // Both stay in the sample for as long as this goes on.
            let left = |npc: &Term| sample.npcs.get(npc).map_or(1, |left| (*left).max(1));
            let both = [&own.npc, &other.npc].map(|npc| (npc.clone(), left(npc)));
            return sample.npcs.extend(both);
        }
        let [first, second] = if other.span <= own.span { [other, own] } else { [own, other] };
        let (one, other) = (first.goal.brief(), second.goal.brief());
        let goals = match first.npc == second.npc {
            true => format!("the goals {one} and {other}"),
            false => format!(
                "{}'s goal {one} and {}'s goal {other}",
                first.npc.brief(),
                second.npc.brief()
            ),
        };
        let message = format!("{goals} keep undoing each other");
        let note = Diagnostic::note(CODE, message)
            .label(first.span, "whenever this has changed some facts")
            .label(second.span, "this changes them all back")
            .help("give one of them a when that rules the other out, or a cooldown; for a round that is meant, such as a patrol, write one goal with both steps");
        self.note_once(m, Some(&first.npc), note);
    }
}
