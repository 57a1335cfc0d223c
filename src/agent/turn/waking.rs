//! One seated NPC's turn, and letting it sleep until the next can be different.

use smallvec::SmallVec;

use super::thinker::{Occasion, take_turn};
use crate::agent::Detail;
use crate::agent::run::{Searching, Wake};
use crate::agent::session::Session;
use crate::agent::state::Mind;
use crate::solver::{Machine, Watch};

/// Gives the NPC in this seat a turn.
#[inline(never)]
pub(super) fn seated_turn(cx: &mut Session, m: &mut Machine, id: u32, searching: Searching) {
    if cx.s.log.tap.is_some() && is_held(cx, m, id) {
        return;
    }
    let Some(seat) = cx.s.roster.seat_mut(id) else { return };
    let Some(mut mind) = seat.mind.take() else { return };
    m.expect(&mut seat.name);
    let is_resumed = mind.has_shared_turn && seat.last_tick == m.now;
    let (name, events) =
        (seat.name.clone(), if is_resumed { Vec::new() } else { std::mem::take(&mut seat.events) });
    cx.s.hooks.is_stirred = false;
    seat.last_tick = m.now;
    if std::mem::take(&mut seat.is_dormant) {
        m.unsubscribe(id);
    }
    cx.s.totals.events -= events.len() as u64;
    let (reads, since) = (mind.may_be_polling.then(|| m.begin_reads()), m.work());
    let occasion = Occasion { events, searching, is_player: false, is_resumed };
    let (wake, search_work, is_searching) = take_turn(cx, m, &name, &mut mind, occasion);
    let watch = reads.map(|reads| Box::new(m.end_reads(reads)));
    mind.may_be_polling = wake == Wake::Change;
    mind.has_shared_turn = is_searching && wake != Wake::Search;
    if std::mem::take(&mut cx.s.hooks.has_left) {
        cx.dismiss(m, name.term(), &mut mind);
    } else {
        let is_asleep =
            wake != Wake::NextTurn && fall_asleep(cx, m, id, &mind, wake, watch.as_deref());
        if !is_asleep {
            cx.s.roster.set_alarm(id, None);
        }
        if let Some(seat) = cx.s.roster.seat_mut(id) {
            (seat.mind, seat.is_dormant) = (Some(mind), is_asleep);
            if seat.is_searching | is_searching {
                cx.s.roster.note_search(id, is_searching.then(|| m.work() - since));
            }
        }
    }
    cx.s.roster.wake_readers(m);
    if cx.s.totals.memory.is_due_after((m.work() - since).saturating_sub(search_work)) {
        cx.audit(m);
    }
}

/// Turns the inspector's attention to the NPC in this seat, and says whether it holds that NPC. One
/// that is held leaves the line of searches, or it would keep the others waiting.
#[cold]
fn is_held(cx: &mut Session, m: &mut Machine, id: u32) -> bool {
    let name = cx.s.roster.seat(id).map(|seat| seat.name().clone());
    cx.s.log.attend_to(m, name.as_ref());
    if cx.s.log.is_held {
        cx.s.roster.note_search(id, None);
    }
    cx.s.log.is_held
}

/// Makes the NPC dormant, if all that could change what it does can be watched for. `turn` is what
/// its whole turn read, if that was recorded.
#[inline(never)]
fn fall_asleep(
    cx: &mut Session,
    m: &mut Machine,
    id: u32,
    mind: &Mind,
    wake: Wake,
    turn: Option<&Watch>,
) -> bool {
    let (is_polling, roster) = (wake == Wake::Change, &mut cx.s.roster);
    if cx.s.hooks.is_stirred
        || (is_polling && turn.is_none())
        || roster.seat(id).is_some_and(|seat| !seat.events.is_empty())
    {
        return false;
    }
    let mut watches = SmallVec::new();
    let Some(alarm) = mind.watches(&mut watches) else { return false };
    watches.extend(turn.filter(|_| is_polling));
    if watches.iter().any(|watch| m.changed(watch)) {
        return false;
    }
    let believer = roster.seat(id).filter(|_| m.has_beliefs()).map(|seat| seat.name().clone());
    let look = believer.as_ref().and_then(|name| m.next_look(name));
    let alarm = watches.iter().filter_map(|watch| watch.expiry()).chain(alarm).chain(look).min();
    if alarm.is_some_and(|tick| tick <= m.now.saturating_add(1)) {
        return false;
    }
    watches.iter().for_each(|watch| m.subscribe(watch, id));
    believer.iter().for_each(|name| m.subscribe_to_sight(name, id));
    roster.set_alarm(id, alarm);
    roster.put_to_sleep(id);
    if is_polling && cx.s.log.asked >= Detail::Trace && !cx.s.is_budgeted {
        cx.s.roster.traced.push(id);
    }
    true
}
