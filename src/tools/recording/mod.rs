//! A run as the page shows it: a timeline with a lane for each NPC, the story, and the history of the
//! facts. The report, the inspector and the playground all draw this.

mod events;
mod history;
mod map;
mod rows;
mod tables;
mod timeline;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use history::{History, MOST_FACTS, Moment};
use map::Map;
use rows::{Indexed, Item, Queue};
use tables::{Link, link};
use timeline::Timeline;

use super::text::grouped;
use crate::agent::{Event, EventKind, covers};
use crate::diagnostic::Diagnostic;
use crate::term::Term;
use crate::world::World;

pub(super) struct Recording {
    title: String,
    /// It changes when rows are taken away, and a page must then start again.
    pub edition: u64,
    first_tick: i64,
    map: Option<Map>,
    pub draw: fn(&Diagnostic) -> String,
    timeline: Timeline,
    history: History,
}

/// How much of a recording a page has: the edition, and the length of each list.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Cursor(u64, [usize; 10]);

/// What a page lacks of a recording. `page/protocol.d.ts` describes it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Update<'a> {
    cursor: Cursor,
    is_whole: bool,
    title: &'a str,
    first: i64,
    last: i64,
    now: i64,
    pub notes: Vec<String>,
    map: Option<Map>,
    texts: Vec<&'a str>,
    reasons: Vec<&'a [Link]>,
    lanes: Vec<(Link, usize, usize)>,
    queues: Vec<Indexed<'a, Queue>>,
    items: Vec<Indexed<'a, Item>>,
    story: Vec<(i64, usize, Link)>,
    facts: &'a [Vec<Link>],
    changes: &'a [[i64; 5]],
}

impl Recording {
    /// A recording of nobody yet, which starts after the world's present tick.
    pub fn new(title: &str, world: &World, edition: u64) -> Recording {
        let first_tick = world.now().saturating_add(1);
        Recording {
            title: title.to_owned(),
            edition: edition + 1,
            first_tick,
            map: Map::of(world),
            draw: |error| format!("{error:#}"),
            timeline: Timeline { tick: world.now(), ..Timeline::default() },
            history: History::default(),
        }
    }

    pub fn first_tick(&self) -> i64 {
        self.first_tick
    }

    pub fn last_tick(&self) -> i64 {
        self.timeline.tick
    }

    /// A measure of its size. Steps that do nothing to show add only reasons, so those count too.
    pub fn rows(&self) -> usize {
        let Timeline { items, story, tables, .. } = &self.timeline;
        tables.reasons.len().max(items.len() + story.len() + self.history.changes.len())
    }

    /// Notes that time has come this far, even if nothing has happened.
    pub fn reach(&mut self, tick: i64) {
        self.timeline.tick = self.timeline.tick.max(tick);
    }

    pub fn add(&mut self, world: &World, event: &Event) {
        let item = self.add_to_timeline(world, event);
        self.add_to_history(world, event, item, |_| true);
    }

    /// For an event that changes facts, it gives the item that did so.
    pub fn add_to_timeline(&mut self, world: &World, event: &Event) -> Option<usize> {
        self.reach(event.tick);
        events::add(&mut self.timeline, world, event, self.draw)
    }

    /// Notes the event's changes to the facts that are followed.
    pub fn add_to_history(
        &mut self,
        world: &World,
        event: &Event,
        item: Option<usize>,
        is_followed: impl Fn(&Term) -> bool,
    ) {
        let EventKind::FactsChanged { added, removed } = &event.kind else { return };
        self.reach(event.tick);
        let tables = &mut self.timeline.tables;
        let by = match &event.npc {
            Some(npc) => tables.term(world, npc),
            None => tables.text("(the game)"),
        };
        let at = Moment { tick: self.timeline.tick, by, item: link(item) };
        let changes =
            removed.iter().map(|own| (own, false)).chain(added.iter().map(|own| (own, true)));
        for change in changes.filter(|(fact, _)| is_followed(fact)) {
            self.history.note(world, tables, change, at);
        }
    }

    /// Forgets all that came after this tick.
    pub fn cut(&mut self, tick: i64) {
        self.timeline.cut(tick);
        self.history.cut(tick);
        self.edition += 1;
    }

    /// Takes in what an NPC is doing, of which no event has told. With false its bars end.
    pub fn catch_up_with(&mut self, world: &mut World, npc: &Term, is_watched: bool) {
        events::catch_up(&mut self.timeline, world, npc, is_watched);
    }

    /// Takes in every NPC, every fact and every belief.
    pub fn catch_up_with_all(&mut self, world: &mut World) {
        let npcs = world.npcs();
        let known = self.timeline.lane_of.keys().filter_map(|(npc, _)| npc.clone());
        let others = &known.collect::<BTreeSet<_>>() - &npcs.iter().cloned().collect();
        npcs.iter().chain(&others).for_each(|npc| self.catch_up_with(world, npc, true));

        self.map = Map::of(world);
        let of_map = self.map.into_iter().flat_map(|map| [map.layout(), map.pieces()]);
        let mut facts: Vec<_> = of_map.flat_map(|own| map::solutions(world, own)).collect();
        facts.extend(world.facts().unwrap_or_default());
        let beliefs = npcs.into_iter().chain(world.player()).flat_map(|who| world.beliefs(&who));
        facts
            .extend(beliefs.map(|own| Term::compound("believes", own.args()[..2].iter().cloned())));
        self.history.catch_up(world, &mut self.timeline.tables, &facts, |_| true);
    }

    /// Takes in the facts that match a pattern, or that have its name.
    pub fn catch_up_with_facts(&mut self, world: &mut World, pattern: &Term) {
        let mut facts = world.facts_named(|name| pattern.name() == Some(name)).unwrap_or_default();
        facts.retain(|fact| covers(pattern, fact));
        self.history
            .catch_up(world, &mut self.timeline.tables, &facts, |fact| covers(pattern, fact));
    }

    /// Takes in where everyone is, and with `is_whole` the layout too.
    pub fn catch_up_with_map(&mut self, world: &mut World, is_whole: bool) {
        self.map = Map::of(world);
        let Some(map) = self.map else { return };
        for predicates in is_whole.then(|| map.layout()).into_iter().chain([map.pieces()]) {
            let facts = map::solutions(world, predicates);
            let is_covered = |fact: &Term| map::is_among(fact, predicates);
            self.history.catch_up(world, &mut self.timeline.tables, &facts, is_covered);
        }
    }

    /// Keeps the last line of the story from growing, as a page is about to have it.
    pub fn end_line(&mut self) {
        self.timeline.end_line();
    }

    /// What a page with this cursor lacks, when the world is at the tick `now`.
    pub fn since(&self, Cursor(edition, lengths): &Cursor, now: i64) -> Update<'_> {
        let (line, history) = (&self.timeline, &self.history);
        let own = [
            line.tables.texts.len(),
            line.tables.reasons.len(),
            line.lanes.len(),
            line.queues.len(),
            line.changed_queues.len(),
            line.items.len(),
            line.changed_items.len(),
            line.story.len(),
            history.rows.len(),
            history.changes.len(),
        ];
        let is_whole =
            *edition != self.edition || lengths.iter().zip(own).any(|(had, own)| *had > own);
        let [
            texts,
            reasons,
            lanes,
            queues,
            changed_queues,
            items,
            changed_items,
            story,
            facts,
            changes,
        ] = if is_whole { [0; 10] } else { *lengths };
        let mut update = Update {
            cursor: Cursor(self.edition, own),
            is_whole,
            title: &self.title,
            first: self.first_tick,
            last: line.tick.max(now),
            now,
            notes: Vec::new(),
            map: self.map,
            texts: line.tables.texts[texts..].iter().map(|text| &**text).collect(),
            reasons: line.tables.reasons[reasons..].iter().map(|row| &**row).collect(),
            lanes: line.lanes[lanes..]
                .iter()
                .map(|own| (own.name, own.family, own.trunk))
                .collect(),
            queues: lacking(&line.queues, queues, &line.changed_queues[changed_queues..]),
            items: lacking(&line.items, items, &line.changed_items[changed_items..]),
            story: line.story[story..].to_vec(),
            facts: &history.rows[facts..],
            changes: &history.changes[changes..],
        };
        if let Some((tick, item, text)) = &line.last_line {
            update.texts.push(text.trim_end());
            update.story.push((*tick, *item, line.tables.texts.len() as Link));
        }
        if history.is_partial {
            let most = grouped(MOST_FACTS as u64);
            update.notes.push(format!("Only the first {most} facts of the world were taken in."));
        }
        update
    }
}

/// The rows that a page has `had` and that have `changed`, and then the new ones.
fn lacking<'a, T>(rows: &'a [T], had: usize, changed: &[usize]) -> Vec<Indexed<'a, T>> {
    let changed: BTreeSet<usize> = changed.iter().copied().filter(|index| *index < had).collect();
    changed.into_iter().chain(had..rows.len()).map(|index| Indexed(index, &rows[index])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_that_draw_nothing_still_fill_a_recording() {
        let script = "npc owl steps while(true, [now(Tick), Tick > 0, sleep(1)]).";
        let builder = World::builder().source("owl.npc", script).detail(crate::Detail::Trace);
        let mut world = builder.build().unwrap();
        let mut recording = Recording::new("", &world, 0);
        for _ in 0..50 {
            world.tick(&mut (), None).iter().for_each(|event| recording.add(&world, event));
        }
        assert_eq!(recording.timeline.items.len(), 1);
        assert!(recording.rows() >= 50);
    }
}
