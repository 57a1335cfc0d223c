//! The lanes of a recording, and the opening and closing of their bars.

use std::collections::BTreeMap;

use super::rows::{Ending, Item, Kind, Lane, Progress, Queue};
use super::tables::{LONGEST_TEXT, Link, Tables};
use crate::term::Term;
use crate::tools::text::clip;
use crate::tools::trace::brief;
use crate::world::World;

/// The most details that one item keeps.
const MOST_DETAILS: usize = 12;

#[derive(Default)]
pub struct Timeline {
    pub tick: i64,
    pub tables: Tables,
    pub lanes: Vec<Lane>,
    /// By NPC, and by the words for a track or a branch of it.
    pub lane_of: BTreeMap<(Option<Term>, Option<String>), usize>,
    pub queues: Vec<Queue>,
    pub items: Vec<Item>,
    /// The index of each queue and of each item, once for every change to it since it was made.
    pub changed_queues: Vec<usize>,
    pub changed_items: Vec<usize>,
    /// What was printed, each line with its tick and its item, and the line that may still grow.
    pub story: Vec<(i64, usize, Link)>,
    pub last_line: Option<(i64, usize, String)>,
}

impl Timeline {
    /// The lane of an NPC's track or branch. `track` is that which a branch belongs to.
    pub fn lane(
        &mut self,
        world: &World,
        npc: Option<&Term>,
        [track, strand]: [Option<String>; 2],
    ) -> usize {
        let key = (npc.cloned(), strand);
        if let Some(lane) = self.lane_of.get(&key) {
            return *lane;
        }
        let family = key.1.is_some().then(|| self.lane(world, npc, [None, None]));
        let trunk = (track != key.1).then(|| self.lane(world, npc, [track.clone(), track]));
        let who = npc.map_or("(world)".into(), |npc| brief(world, npc));
        let name = key.1.as_ref().map_or(who.clone(), |strand| format!("{who}: {strand}"));
        let (name, own) = (self.tables.text(&name), self.lanes.len());
        let (family, trunk) = (family.unwrap_or(own), trunk.unwrap_or(own));
        self.lane_of.insert(key, own);
        self.lanes.push(Lane { name, family, trunk, ..Lane::default() });
        own
    }

    /// The queue of highest priority, the newest of equals.
    fn top_queue(&self, lane: usize) -> Option<usize> {
        let priority = |queue: &usize| self.queues[*queue].priority;
        let queues = self.lanes[lane].queues.iter().copied();
        queues.max_by(|one, other| priority(one).total_cmp(&priority(other)))
    }

    pub fn progress(&mut self, lane: usize) -> &mut Progress {
        match self.top_queue(lane) {
            Some(queue) => &mut self.queues[queue].progress,
            None => &mut self.lanes[lane].progress,
        }
    }

    /// Starts an item now, under the lane's present queue, step and plan.
    pub fn open(&mut self, lane: usize, kind: Kind, label: Link) -> usize {
        let is_in_step = !matches!(kind, Kind::Goal | Kind::Interruption);
        let item = Item {
            lane,
            kind,
            start: self.tick,
            end: None,
            made_on: self.tick,
            ended_on: None,
            ending: Ending::None,
            label,
            queue: self.top_queue(self.lanes[lane].trunk),
            progress: if is_in_step { *self.progress(lane) } else { Progress::default() },
            details: Vec::new(),
        };
        self.items.push(item);
        self.items.len() - 1
    }

    pub fn mark(&mut self, lane: usize, kind: Kind, label: &str) -> usize {
        let label = self.tables.text(label);
        let mark = self.open(lane, kind, label);
        (self.items[mark].end, self.items[mark].ended_on) = (Some(self.tick + 1), Some(self.tick));
        mark
    }

    pub fn change(&mut self, item: usize) -> &mut Item {
        self.changed_items.push(item);
        &mut self.items[item]
    }

    pub fn detail(&mut self, item: usize, heading: &str, reason: Link) {
        if self.items[item].details.len() < MOST_DETAILS {
            let heading = self.tables.text(heading);
            self.change(item).details.push([heading, reason]);
        }
    }

    /// The action just done, or else a mark for the step that is running.
    pub fn latest(&mut self, lane: usize, label: &str) -> usize {
        let known =
            self.lanes[lane].latest.filter(|own| self.items[*own].ended_on == Some(self.tick));
        let item = known.unwrap_or_else(|| self.mark(lane, Kind::Note, label));
        *self.lanes[lane].latest.insert(item)
    }

    pub fn print(&mut self, lane: usize, text: &str) {
        // A line is often printed in pieces, by several steps.
        if let Some((tick, item, line)) = &mut self.last_line
            && !line.ends_with('\n')
            && (self.items[*item].lane, *tick) == (lane, self.tick)
        {
            extend_line(line, text);
        } else if !text.trim().is_empty() {
            self.end_line();
            let item = self.latest(lane, "prints");
            let (.., line) = self.last_line.insert((self.tick, item, String::new()));
            extend_line(line, text);
        }
    }

    pub fn end_line(&mut self) {
        if let Some((tick, item, line)) = self.last_line.take() {
            self.story.push((tick, item, self.tables.text(line.trim_end())));
        }
    }

    pub fn end_action(&mut self, lane: usize, label: Link, ending: Ending) -> usize {
        let open = &mut self.lanes[lane].actions;
        // The game's result can change an action's name.
        let place = open.iter().position(|bar| self.items[*bar].label == label);
        let bar = place.or(open.len().checked_sub(1)).map(|place| open.remove(place));
        let bar = bar.unwrap_or_else(|| self.open(lane, Kind::Action, label));
        if ending == Ending::Done {
            let trunk = self.lanes[lane].trunk;
            (self.lanes[lane].acted, self.lanes[trunk].acted) = (Some(self.tick), Some(self.tick));
        }
        self.close(bar, ending);
        bar
    }

    /// A bar takes in this tick only if its lane has used the turn.
    pub fn close(&mut self, bar: usize, ending: Ending) {
        let (end, tick) = (self.boundary(self.items[bar].lane), self.tick);
        let item = self.change(bar);
        (item.start, item.end) = (item.start.min(end), Some(end));
        (item.ended_on, item.ending) = (Some(tick), ending);
    }

    fn boundary(&self, lane: usize) -> i64 {
        self.tick + i64::from(self.lanes[lane].acted == Some(self.tick))
    }

    pub fn start_queue(
        &mut self,
        world: &World,
        lane: usize,
        goal: &Term,
        priority: f64,
        why: Link,
    ) {
        self.lanes[lane].queues.push(self.queues.len());
        self.queues.push(Queue {
            lane,
            goal: goal.clone(),
            label: self.tables.term(world, goal),
            priority,
            why,
            started_on: self.tick,
            ended_on: None,
            ending: Ending::None,
            progress: Progress::default(),
        });
        self.settle_top(lane, Ending::Interrupted);
    }

    pub fn queue_named(&self, lane: usize, goal: &Term) -> Option<usize> {
        self.lanes[lane].queues.iter().copied().rfind(|queue| self.queues[*queue].goal == *goal)
    }

    pub fn end_queue(&mut self, queue: usize, ending: Ending) {
        let own = &mut self.queues[queue];
        (own.ended_on, own.ending) = (Some(self.tick), ending);
        let lane = own.lane;
        self.changed_queues.push(queue);
        self.lanes[lane].queues.retain(|other| *other != queue);
        self.settle_top(lane, ending);
    }

    /// Gives the turn to a queue whose score has risen past the others'.
    pub fn raise(&mut self, queue: usize) {
        let lane = self.queues[queue].lane;
        let Some(top) = self.top_queue(lane).filter(|top| *top != queue) else { return };
        self.queues[queue].priority = self.queues[top].priority;
        self.lanes[lane].queues.retain(|other| *other != queue);
        self.lanes[lane].queues.push(queue);
        self.settle_top(lane, Ending::Interrupted);
    }

    /// If another queue has the turn now, closes the last one's bar with `ending` and opens a new.
    fn settle_top(&mut self, lane: usize, ending: Ending) {
        let top = self.top_queue(lane);
        if top == self.lanes[lane].top.and_then(|bar| self.items[bar].queue) {
            return;
        }
        self.lanes[lane].top.take().into_iter().for_each(|bar| self.close(bar, ending));
        if let Some(queue) = top {
            let bar = self.open(lane, Kind::Goal, self.queues[queue].label);
            self.items[bar].start = self.boundary(lane);
            self.lanes[lane].top = Some(bar);
        }
    }

    /// Forgets all that came after this tick.
    pub fn cut(&mut self, tick: i64) {
        self.end_line();
        self.tick = tick;
        self.story.retain(|(own, ..)| *own <= tick);
        self.queues.truncate(self.queues.partition_point(|own| own.started_on <= tick));
        self.items.truncate(self.items.partition_point(|own| own.made_on <= tick));
        (self.changed_queues, self.changed_items) = Default::default();
        for lane in &mut self.lanes {
            *lane =
                Lane { name: lane.name, family: lane.family, trunk: lane.trunk, ..Lane::default() };
        }
        let is_open = |ended_on: Option<i64>| ended_on.is_none_or(|own| own > tick);
        for (index, queue) in self.queues.iter_mut().enumerate() {
            if is_open(queue.ended_on) {
                (queue.ended_on, queue.ending) = (None, Ending::None);
                self.lanes[queue.lane].queues.push(index);
            }
            queue.progress = Progress::default();
        }
        for (index, item) in self.items.iter_mut().enumerate() {
            if let Some(queue) = item.queue.filter(|_| item.progress.step.is_some()) {
                let plan = if item.kind == Kind::Plan { Some(index) } else { item.progress.plan };
                self.queues[queue].progress = Progress { plan, ..item.progress };
            }
            if is_open(item.ended_on) {
                (item.end, item.ended_on, item.ending) = (None, None, Ending::None);
                item.details.clear();
                match item.kind {
                    Kind::Goal => self.lanes[item.lane].top = Some(index),
                    _ => self.lanes[item.lane].actions.push(index),
                }
            }
        }
    }
}

/// Adds as much of `text` as there is room for. A line that is cut still ends where `text` ends it.
fn extend_line(line: &mut String, text: &str) {
    if let Some(room) = LONGEST_TEXT.checked_sub(line.len()) {
        line.push_str(&clip(text, room));
    }
    if text.ends_with('\n') && !line.ends_with('\n') {
        line.push('\n');
    }
}
