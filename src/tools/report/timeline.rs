//! Turns events into the bars and marks that the report draws, each with its details.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::agent::{Event, EventKind};
use crate::diagnostic::Diagnostic;
use crate::planner::Explanation;
use crate::term::Term;
use crate::tools::explain::{explain, quote};
use crate::tools::plan::plan_cost;
use crate::tools::text::clip;
use crate::tools::trace::{brief, briefs, strand_words};
use crate::world::World;

/// Past this many items the page would be too heavy to open.
const MOST_ITEMS: usize = 1_000_000;
/// The most details that one item keeps, and the most characters in each.
const MOST_DETAILS: usize = 12;
const LONGEST_DETAIL: usize = 4_000;

/// An index into the table of texts. Most texts come up many times.
type Text = usize;

/// The page has the same lists, in the same order.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Goal,
    Action,
    Plan,
    Interruption,
    Failure,
    Error,
    Note,
}

#[derive(Clone, Copy, PartialEq)]
enum Ending {
    None,
    Done,
    Failed,
    Cancelled,
    Interrupted,
}

struct Item {
    lane: usize,
    kind: Kind,
    /// It covers the ticks from `start` up to, but not including, `end`.
    start: i64,
    end: Option<i64>,
    ending: Ending,
    label: Text,
    /// The goal and the plan that it belongs to.
    goal: Option<usize>,
    plan: Option<usize>,
    /// Headings with their texts.
    details: Vec<(Text, Text)>,
}

struct Goal {
    name: Term,
    priority: f64,
    why: String,
    plan: Option<usize>,
    /// The step that it is on, with its source line.
    step: Option<Text>,
}

#[derive(Default)]
struct Lane {
    name: Text,
    /// The first lane of its NPC, and for a branch the lane that has the goals of its track.
    family: usize,
    trunk: Option<usize>,
    /// The step and the plan of a branch.
    step: Option<Text>,
    plan: Option<usize>,
    /// The live queues, oldest first.
    goals: Vec<Goal>,
    /// The open bar of the goal that has the turn, and those of its actions.
    top: Option<(Term, usize)>,
    actions: Vec<usize>,
    /// The last tick whose turn went to an action.
    acted: Option<i64>,
    /// The item that output and changes of fact belong to, until the next step or tick.
    latest: Option<(i64, usize)>,
}

#[derive(Default)]
pub struct Timeline {
    first_tick: i64,
    tick: i64,
    pub full_at: Option<i64>,
    texts: FxHashMap<String, Text>,
    lanes: Vec<Lane>,
    /// By NPC, and by the words for a track or a branch of it.
    lane_of: BTreeMap<(Option<Term>, Option<String>), usize>,
    items: Vec<Item>,
    /// What was printed, each line with its item.
    story: Vec<(usize, String)>,
}

impl Timeline {
    /// Starts with the NPCs in the order of their turns, and any goals that a save left running.
    pub fn new(world: &mut World) -> Timeline {
        let first_tick = world.now() + 1;
        let mut timeline = Timeline { first_tick, tick: first_tick, ..Timeline::default() };
        for npc in world.npcs() {
            let first = timeline.lanes.len();
            timeline.lane(world, &Some(npc.clone()), None);
            for queue in world.queues(&npc).into_iter().rev().filter(|_| first_tick > 1) {
                let track =
                    queue.track.filter(|own| !own.is("all", 0)).map(|own| brief(world, &own));
                let lane = timeline.lane(world, &Some(npc.clone()), track);
                let why = "It was running when the world was saved.".to_owned();
                let (name, priority) = (queue.goal, queue.priority);
                timeline.lanes[lane].goals.push(Goal {
                    name,
                    priority,
                    why,
                    plan: None,
                    step: None,
                });
            }
            (first..timeline.lanes.len())
                .for_each(|lane| timeline.settle_top(world, lane, Ending::None));
        }
        timeline
    }

    pub fn add(&mut self, world: &World, event: &Event, draw: fn(&Diagnostic) -> String) {
        if self.items.len() >= MOST_ITEMS && event.tick > self.tick {
            self.full_at = Some(self.tick);
            return;
        }
        self.tick = event.tick.max(self.first_tick);
        let lane = self.lane_for(world, event);
        let show = |term| brief(world, term);
        match &event.kind {
            EventKind::GoalStarted { goal, priority, trigger, .. } => {
                let why = match trigger {
                    Some(event) => {
                        format!("A reaction to {}, at priority {priority}.", show(event))
                    }
                    None if let Some(("party_of", [leader])) = goal.parts() => {
                        format!("Enlisted by {}, at priority {priority}.", show(leader))
                    }
                    None if *priority == 0.0 => "The NPC's own steps, at priority 0.".to_owned(),
                    None => format!("The goal of highest priority, at {priority}."),
                };
                let (name, priority) = (goal.clone(), *priority);
                self.lanes[lane].goals.push(Goal { name, priority, why, plan: None, step: None });
                self.settle_top(world, lane, Ending::Interrupted);
            }
            EventKind::GoalDone { goal, .. } => self.end_goal(world, lane, goal, Ending::Done),
            EventKind::GoalCancelled { goal, .. } => {
                self.end_goal(world, lane, goal, Ending::Cancelled)
            }
            EventKind::GoalFailed { goal, reason, .. } => {
                let bar = self.lanes[lane].top.as_ref().filter(|(top, _)| top == goal);
                bar.map(|(_, bar)| *bar).inspect(|&bar| self.give_reason(bar, reason));
                self.end_goal(world, lane, goal, Ending::Failed);
            }
            EventKind::Suspended { goal, by, .. } => {
                self.mark(
                    lane,
                    Kind::Interruption,
                    &format!("{} interrupts {}", show(by), show(goal)),
                );
            }
            EventKind::Step { step, place, .. } => {
                let place = place.as_ref().map(|at| format!("\n{}", quote(at)));
                let step = self.text(&(show(step) + &place.unwrap_or_default()));
                let own = &mut self.lanes[lane];
                (own.latest, own.step, own.plan) = (None, Some(step), None);
                if let Some(goal) = self.lanes[lane].top_goal() {
                    (goal.step, goal.plan) = (Some(step), None);
                }
            }
            EventKind::Planned { step, actions, cost, is_cheapest, .. } => {
                let mark = self.mark(lane, Kind::Plan, &show(step));
                self.detail(mark, "Plan", &briefs(world, "", actions).join("\n"));
                self.detail(mark, "Cost", &plan_cost(*cost, *is_cheapest));
                self.lanes[lane].top_goal().into_iter().for_each(|goal| goal.plan = Some(mark));
                (self.lanes[lane].plan, self.items[mark].plan) = (Some(mark), None);
                self.items[mark].goal.inspect(|&bar| self.items[bar].plan = Some(mark));
            }
            EventKind::StepFailed { step, reason, .. } => {
                let mark = self.mark(lane, Kind::Failure, &show(step));
                self.give_reason(mark, reason);
            }
            EventKind::Error { error, .. } => {
                let mark = self.mark(lane, Kind::Error, &clip(error.message(), 200));
                self.detail(mark, "Reason", &draw(error));
            }
            EventKind::ActionStarted { action, .. } => {
                let bar = self.open(lane, Kind::Action, &show(action));
                self.lanes[lane].actions.push(bar);
            }
            EventKind::ActionDone { action, .. } => {
                let bar = self.end_action(lane, &show(action), Ending::Done);
                self.lanes[lane].latest = Some((self.tick, bar));
            }
            EventKind::ActionFailed { action, reason, .. } => {
                let bar = self.end_action(lane, &show(action), Ending::Failed);
                self.give_reason(bar, reason);
            }
            EventKind::ActionCancelled { action, .. } => {
                self.end_action(lane, &show(action), Ending::Cancelled);
            }
            EventKind::FactsChanged { added, removed, .. } => {
                let changes = [briefs(world, "− ", removed), briefs(world, "+ ", added)].concat();
                let item = self.latest(lane, "changes facts");
                self.detail(item, "Facts changed", &changes.join("\n"));
            }
            EventKind::Output { text, .. } => self.output(lane, text),
            EventKind::Spawned => drop(self.mark(lane, Kind::Note, "spawned")),
            EventKind::Despawned => drop(self.mark(lane, Kind::Note, "despawned")),
            _ => {}
        }
    }

    fn lane_for(&mut self, world: &World, event: &Event) -> usize {
        let Some(strand) = &event.strand else { return self.lane(world, &event.npc, None) };
        let track = strand.args().first().filter(|own| own.as_int().is_none());
        let trunk = self.lane(world, &event.npc, track.map(|own| brief(world, own)));
        let lane = self.lane(world, &event.npc, strand_words(world, event));
        self.lanes[lane].trunk = Some(trunk).filter(|trunk| *trunk != lane);
        lane
    }

    fn lane(&mut self, world: &World, npc: &Option<Term>, strand: Option<String>) -> usize {
        let key = (npc.clone(), strand);
        if let Some(lane) = self.lane_of.get(&key) {
            return *lane;
        }
        let (who, first) =
            (npc.as_ref().map_or("(world)".into(), |npc| brief(world, npc)), self.lanes.len());
        let (name, family) = match &key.1 {
            Some(strand) => (format!("{who}: {strand}"), self.lane(world, npc, None)),
            None => (who, first),
        };
        let name = self.text(&name);
        self.lane_of.insert(key, self.lanes.len());
        self.lanes.push(Lane { name, family, ..Lane::default() });
        self.lanes.len() - 1
    }

    fn text(&mut self, text: &str) -> Text {
        let next = self.texts.len();
        self.texts.get(text).copied().unwrap_or_else(|| {
            self.texts.insert(text.to_owned(), next);
            next
        })
    }

    /// Starts an item now, under the lane's present goal, step and plan.
    fn open(&mut self, lane: usize, kind: Kind, label: &str) -> usize {
        let (label, heading) = (self.text(label), self.text("Step"));
        let Lane { trunk, plan, step, .. } = self.lanes[lane];
        let goal = self.lanes[trunk.unwrap_or(lane)].top.as_ref().map(|(_, bar)| *bar);
        let of_goal = self.lanes[lane].top_goal().map(|top| (top.plan, top.step));
        let (plan, step) = of_goal.or(trunk.map(|_| (plan, step))).unwrap_or_default();
        let details = step.filter(|_| kind != Kind::Interruption).map(|step| (heading, step));
        let (start, ending, details) = (self.tick, Ending::None, details.into_iter().collect());
        self.items.push(Item { lane, kind, start, end: None, ending, label, goal, plan, details });
        self.items.len() - 1
    }

    fn mark(&mut self, lane: usize, kind: Kind, label: &str) -> usize {
        let mark = self.open(lane, kind, label);
        self.items[mark].end = Some(self.tick + 1);
        mark
    }

    fn detail(&mut self, item: usize, heading: &str, text: &str) {
        if self.items[item].details.len() < MOST_DETAILS {
            let detail = (self.text(heading), self.text(&clip(text, LONGEST_DETAIL)));
            self.items[item].details.push(detail);
        }
    }

    fn give_reason(&mut self, item: usize, reason: &Explanation) {
        self.detail(item, "Reason", &explain(reason, false));
    }

    /// The action just done, or else a mark for the step that is running.
    fn latest(&mut self, lane: usize, label: &str) -> usize {
        let item = match self.lanes[lane].latest {
            Some((tick, item)) if tick == self.tick => item,
            _ => self.mark(lane, Kind::Note, label),
        };
        self.lanes[lane].latest = Some((self.tick, item));
        item
    }

    fn output(&mut self, lane: usize, text: &str) {
        // A line is often printed in pieces, by several steps.
        if let Some((item, line)) = self.story.last_mut()
            && !line.ends_with('\n')
            && (self.items[*item].lane, self.items[*item].start) == (lane, self.tick)
        {
            line.push_str(&clip(text, LONGEST_DETAIL.saturating_sub(line.len())));
        } else if !text.trim().is_empty() {
            let item = self.latest(lane, "prints");
            self.story.push((item, clip(text, LONGEST_DETAIL).into_owned()));
        }
    }

    fn end_action(&mut self, lane: usize, label: &str, ending: Ending) -> usize {
        let (text, open) = (self.text(label), &mut self.lanes[lane].actions);
        // The game's result can change an action's name.
        let place = open
            .iter()
            .position(|bar| self.items[*bar].label == text)
            .or(open.len().checked_sub(1));
        let bar = place.map(|place| open.remove(place));
        let bar = bar.unwrap_or_else(|| self.open(lane, Kind::Action, label));
        if ending == Ending::Done {
            let trunk = self.lanes[lane].trunk.unwrap_or(lane);
            (self.lanes[lane].acted, self.lanes[trunk].acted) = (Some(self.tick), Some(self.tick));
        }
        self.close(lane, bar, ending);
        bar
    }

    /// A bar takes in this tick only if its lane has used the turn.
    fn close(&mut self, lane: usize, bar: usize, ending: Ending) {
        let end = self.boundary(lane);
        let item = &mut self.items[bar];
        (item.start, item.end, item.ending) = (item.start.min(end), Some(end), ending);
    }

    fn boundary(&self, lane: usize) -> i64 {
        self.tick + i64::from(self.lanes[lane].acted == Some(self.tick))
    }

    fn end_goal(&mut self, world: &World, lane: usize, goal: &Term, ending: Ending) {
        let goals = &mut self.lanes[lane].goals;
        goals.iter().rposition(|own| own.name == *goal).map(|index| goals.remove(index));
        self.settle_top(world, lane, ending);
    }

    /// If another goal has the turn now, closes the last one's bar with `ending` and opens a new.
    fn settle_top(&mut self, world: &World, lane: usize, ending: Ending) {
        let top = self.lanes[lane].top_goal().map(|goal| (goal.name.clone(), goal.why.clone()));
        if top.as_ref().map(|top| &top.0) == self.lanes[lane].top.as_ref().map(|top| &top.0) {
            return;
        }
        if let Some((_, bar)) = self.lanes[lane].top.take() {
            self.close(lane, bar, ending);
        }
        if let Some((name, why)) = top {
            let bar = self.open(lane, Kind::Goal, &brief(world, &name));
            self.items[bar].start = self.boundary(lane);
            self.detail(bar, "Why", &why);
            self.lanes[lane].top = Some((name, bar));
        }
    }

    pub fn to_json(&self, title: &str, now: i64) -> String {
        #[derive(Serialize)]
        struct Data<'a> {
            title: &'a str,
            first: i64,
            last: i64,
            texts: Vec<&'a str>,
            /// The name of each lane, and that of its NPC.
            lanes: Vec<[Text; 2]>,
            items: Vec<Vec<i64>>,
            story: Vec<(usize, Text)>,
        }
        let (first, last) = (self.first_tick, self.full_at.unwrap_or(now).max(self.first_tick));
        // The last line of the story may still grow, so the lines join the table only here.
        let mut table: FxHashMap<_, _> =
            self.texts.iter().map(|(text, at)| (&**text, *at)).collect();
        let mut story = Vec::new();
        for (item, line) in &self.story {
            let next = table.len();
            story.push((*item, *table.entry(line.trim_end()).or_insert(next)));
        }
        let mut texts = vec![""; table.len()];
        table.into_iter().for_each(|(text, index)| texts[index] = text);
        // The lanes of one NPC go together.
        let mut order: Vec<usize> = (0..self.lanes.len()).collect();
        order.sort_by_key(|lane| {
            (self.lanes[*lane].family, self.lanes[*lane].trunk.unwrap_or(*lane))
        });
        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, lane)| places[*lane] = place);
        let names =
            |lane: &usize| [*lane, self.lanes[*lane].family].map(|own| self.lanes[own].name);
        let lanes = order.iter().map(names).collect();
        let items = self.items.iter().map(|item| item.to_row(places[item.lane], last)).collect();
        let data = Data { title, first, last, texts, lanes, items, story };
        serde_json::to_string(&data).unwrap_or_default()
    }
}

impl Lane {
    /// The queue of highest priority, the newest of equals.
    fn top_goal(&mut self) -> Option<&mut Goal> {
        self.goals.iter_mut().max_by(|one, other| one.priority.total_cmp(&other.priority))
    }
}

impl Item {
    /// Numbers only, as names for the fields would make the page several times larger.
    fn to_row(&self, lane: usize, last_tick: i64) -> Vec<i64> {
        let link = |item: Option<usize>| item.map_or(-1, |index| index as i64);
        let end = self.end.unwrap_or(last_tick + 1);
        let mut row = vec![lane as i64, self.kind as i64, self.start, end, self.ending as i64];
        row.extend([self.label as i64, link(self.goal), link(self.plan)]);
        row.extend(self.details.iter().flat_map(|&(heading, text)| [heading as i64, text as i64]));
        row
    }
}
