//! What a goal read, whether that has changed since, and who sleeps until it does.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::TableId;
use super::index::{Columns, each_column};
use crate::footprint::{footprint, footprints};
use crate::term::mix;

/// A table is watched by at most this many sets of columns; other reads watch all of it.
const MOST_COLUMN_SETS: usize = 8;
/// A goal that reads more topics than this watches their whole tables instead.
const MOST_TOPICS: usize = 2048;
/// The table, with no rows, whose topics are the signals of higher layers.
pub(super) const SIGNALS: TableId = TableId(0);

/// The rows of a table that have given values in some columns. With no columns, all its rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Topic {
    table: TableId,
    columns: Columns,
    hash: u64,
}

footprints!((Topic, u32) = 24);

impl Topic {
    fn whole(table: TableId) -> Topic {
        Topic { table, columns: 0, hash: 0 }
    }

    #[inline]
    fn new(table: TableId, columns: Columns, hash_of: impl Fn(usize) -> u64) -> Topic {
        Topic { table, columns, hash: each_column(columns).map(hash_of).fold(0, mix) }
    }
}

/// All that a goal read, and when.
#[derive(Clone, Debug)]
pub(crate) struct Watch {
    /// Each with the place that its interest had, which saves searching for it.
    topics: SmallVec<[(Topic, u32); 1]>,
    since: u64,
    expiry: Expiry,
}

/// The first tick on which a result may differ although no fact has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Expiry(i64);

impl Expiry {
    /// For what may differ each time that it is read, as the game's answers may.
    const AT_ONCE: Expiry = Expiry(i64::MIN);
    const NEVER: Expiry = Expiry(i64::MAX);
}

impl Default for Expiry {
    fn default() -> Expiry {
        Expiry::NEVER
    }
}

impl Watch {
    pub fn bytes(&self) -> usize {
        footprint(&self.topics)
    }

    /// Adds what a later recording read.
    pub fn include(&mut self, later: Watch) {
        self.topics.extend(later.topics);
        self.expiry = self.expiry.min(later.expiry);
    }

    /// Makes it count the changes since `earlier` began too.
    pub fn backdate(&mut self, earlier: &Watch) {
        self.since = self.since.min(earlier.since);
    }

    /// The tick from which it counts as changed whatever the facts do, if there is one.
    #[inline]
    pub fn expiry(&self) -> Option<i64> {
        (self.expiry != Expiry::NEVER).then_some(self.expiry.0)
    }
}

/// A recording of reads that has begun.
#[must_use]
pub(crate) struct Reads {
    outer_start: Option<usize>,
    outer_expiry: Expiry,
    since: u64,
}

/// A recording that waits for an inspection to end.
#[must_use]
pub(crate) struct Suspended {
    recording: Option<usize>,
    expiry: Expiry,
    was_suspended: bool,
}

/// A topic that someone has asked about.
#[derive(Clone)]
struct Interest {
    topic: Topic,
    stamp: u64,
    /// Sleepers, each with the entry of [`Stamps::naps`] that it had when it subscribed.
    sleepers: SmallVec<[(u32, u32); 2]>,
    recent: bool,
}

#[derive(Clone, Default)]
struct Watched {
    stamp: u64,
    column_sets: Vec<Columns>,
    /// Set once a row has had a variable, after which only the whole table can be watched.
    coarse: bool,
}

/// The change stamps of a world.
#[derive(Clone, Default)]
pub(crate) struct Stamps {
    generation: u64,
    /// The last generation in which anything at all may have changed.
    all_changed_in: u64,
    tables: Vec<Watched>,
    interests: Vec<Interest>,
    /// Where each topic is among the interests.
    places: FxHashMap<Topic, u32>,
    interests_kept: usize,
    /// For each sleeper, a count that moves on when it wakes, which cancels all its subscriptions at once.
    naps: Vec<u32>,
    woken: Vec<u32>,
    read: Vec<Topic>,
    /// How many topics the last condensing left. A goal can read any number of whole tables.
    condensed: usize,
    /// Where the innermost recording starts in `read`, if one is open.
    recording: Option<usize>,
    expiry: Expiry,
    /// During an inspection, a new watch adds no [`Interest`], and so changes no later stamp.
    is_suspended: bool,
}

impl Stamps {
    pub(super) fn add_table(&mut self) {
        self.tables.push(Watched::default());
    }

    #[inline]
    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub fn stamp(&self, table: TableId) -> u64 {
        self.tables[table.index()].stamp
    }

    /// Stamps a change to a row whose columns have these hashes, and gives its generation.
    #[inline(always)]
    pub(super) fn touch(&mut self, table: TableId, hash_of: impl Fn(usize) -> u64) -> u64 {
        self.generation += 1;
        let watched = &mut self.tables[table.index()];
        watched.stamp = self.generation;
        if !watched.column_sets.is_empty() {
            self.wake(table, hash_of);
        }
        self.generation
    }

    /// As [`Stamps::touch`], for a row that changes in some columns. `hash_of` is told whether to
    /// look at the new row or the old.
    #[inline(always)]
    pub(super) fn touch_both(
        &mut self,
        table: TableId,
        changed: Columns,
        hash_of: impl Fn(bool, usize) -> u64,
    ) -> u64 {
        self.touch(table, |column| hash_of(false, column));
        if self.tables[table.index()].column_sets.iter().any(|set| set & changed != 0) {
            self.wake(table, |column| hash_of(true, column));
        }
        self.generation
    }

    #[inline(never)]
    fn wake(&mut self, table: TableId, hash_of: impl Fn(usize) -> u64) {
        for columns in &self.tables[table.index()].column_sets {
            if let Some(place) = self.places.get(&Topic::new(table, *columns, &hash_of)) {
                let interest = &mut self.interests[*place as usize];
                interest.stamp = self.generation;
                rouse(interest, &mut self.naps, &mut self.woken);
            }
        }
    }

    /// A row with variables could match any key, so the table's keyed topics no longer serve.
    pub(super) fn coarsen(&mut self, table: TableId) {
        let watched = &mut self.tables[table.index()];
        watched.coarse = true;
        if watched.column_sets.iter().any(|set| *set != 0) {
            watched.column_sets.retain(|set| *set == 0);
            self.change_everything();
        }
    }

    /// Counts everything as changed, as when a rule is added.
    pub fn change_everything(&mut self) {
        self.generation += 1;
        self.all_changed_in = self.generation;
        self.places.clear();
        for mut interest in self.interests.drain(..) {
            rouse(&mut interest, &mut self.naps, &mut self.woken);
        }
    }

    /// Counts everything as changed, and forgets what has been watched. `are_coarse` says for each
    /// table whether it has a row with a variable.
    pub(super) fn start_afresh(&mut self, are_coarse: impl Iterator<Item = bool>) {
        self.change_everything();
        self.interests_kept = 0;
        for (watched, is_coarse) in self.tables.iter_mut().zip(are_coarse) {
            (watched.column_sets, watched.coarse) = (Vec::new(), is_coarse);
        }
    }

    /// Stamps a change to a table that has no rows to tell it by.
    pub fn touch_table(&mut self, table: TableId) {
        self.touch(table, |_| 0);
    }

    pub fn raise_signal(&mut self, signal: u64) {
        self.touch(SIGNALS, |_| signal);
    }

    pub fn note_signal(&mut self, signal: u64) {
        self.note(SIGNALS, 1, |_| signal);
    }

    #[inline]
    pub fn is_recording(&self) -> bool {
        self.recording.is_some()
    }

    /// Records a read of the rows whose `columns` have these hashes.
    pub fn note(&mut self, table: TableId, columns: Columns, hash_of: impl Fn(usize) -> u64) {
        let Some(start) = self.recording else { return };
        let watched = &mut self.tables[table.index()];
        let full = watched.column_sets.len() >= MOST_COLUMN_SETS;
        let keyed = !watched.coarse && (!full || watched.column_sets.contains(&columns));
        let topic = if keyed { Topic::new(table, columns, hash_of) } else { Topic::whole(table) };
        if self.read[start..].last() != Some(&topic) {
            self.read.push(topic);
            if self.read.len() - start > 2 * MOST_TOPICS.max(self.condensed) {
                self.condense(start);
            }
        }
    }

    pub fn note_volatile(&mut self) {
        self.expiry = Expiry::AT_ONCE;
    }

    pub fn note_expiry(&mut self, tick: i64) {
        self.expiry = self.expiry.min(Expiry(tick));
    }

    pub fn note_watch(&mut self, watch: &Watch) {
        self.expiry = self.expiry.min(watch.expiry);
        if let Some(start) = self.recording {
            self.read.extend(watch.topics.iter().map(|(topic, _)| *topic));
            if self.read.len() - start > 2 * MOST_TOPICS.max(self.condensed) {
                self.condense(start);
            }
        }
    }

    /// Drops repeats from the reads after `start`, and widens them if there are still too many.
    fn condense(&mut self, start: usize) {
        let mut topics = self.read.split_off(start);
        topics.sort_unstable();
        topics.dedup();
        if topics.len() > MOST_TOPICS {
            topics.iter_mut().for_each(|topic| *topic = Topic::whole(topic.table));
            topics.dedup();
        }
        self.condensed = topics.len();
        self.read.append(&mut topics);
    }

    /// Until [`Stamps::resume`], nothing that is read has any bearing on who wakes.
    pub fn suspend(&mut self) -> Suspended {
        Suspended {
            recording: self.recording.take(),
            expiry: self.expiry,
            was_suspended: std::mem::replace(&mut self.is_suspended, true),
        }
    }

    pub fn resume(&mut self, Suspended { recording, expiry, was_suspended }: Suspended) {
        (self.recording, self.expiry, self.is_suspended) = (recording, expiry, was_suspended);
    }

    #[inline]
    pub fn is_suspended(&self) -> bool {
        self.is_suspended
    }

    pub fn begin_reads(&mut self) -> Reads {
        Reads {
            outer_start: self.recording.replace(self.read.len()),
            outer_expiry: std::mem::take(&mut self.expiry),
            since: self.generation,
        }
    }

    pub fn end_reads(&mut self, reads: Reads) -> Watch {
        let start = self.recording.unwrap_or(0).min(self.read.len());
        self.read[start..].sort_unstable();
        let (mut topics, mut last) = (SmallVec::new(), None);
        for index in start..self.read.len() {
            let topic = self.read[index];
            if last.replace(topic) != Some(topic) {
                let has_place = topic.columns != 0 && !self.is_suspended;
                topics.push((topic, if has_place { self.place(topic) } else { u32::MAX }));
            }
        }
        let watch = Watch { topics, since: reads.since, expiry: self.expiry };
        self.read.truncate(start);
        (self.recording, self.expiry) = (reads.outer_start, reads.outer_expiry);
        self.note_watch(&watch);
        watch
    }

    /// Starts to stamp the topic, and gives the place of its interest. Until then, its table's stamp
    /// is all that is known of it.
    fn place(&mut self, mut topic: Topic) -> u32 {
        let watched = &mut self.tables[topic.table.index()];
        if watched.coarse {
            topic = Topic::whole(topic.table);
        }
        if !watched.column_sets.contains(&topic.columns) {
            watched.column_sets.push(topic.columns);
        }
        let place = *self.places.entry(topic).or_insert_with(|| {
            let (stamp, sleepers) = (watched.stamp, SmallVec::new());
            self.interests.push(Interest { topic, stamp, sleepers, recent: true });
            self.interests.len() as u32 - 1
        });
        self.interests[place as usize].recent = true;
        place
    }

    #[inline]
    pub fn changed(&self, watch: &Watch, now: i64) -> bool {
        watch.expiry <= Expiry(now) || self.facts_changed(watch)
    }

    #[inline(always)]
    fn facts_changed(&self, watch: &Watch) -> bool {
        let stamp = |(topic, place): &(Topic, u32)| match self.interests.get(*place as usize) {
            Some(interest) if interest.topic == *topic => interest.stamp,
            _ => self.topic_stamp(topic),
        };
        self.all_changed_in > watch.since
            || watch.topics.iter().any(|read| stamp(read) > watch.since)
    }

    #[inline(never)]
    fn topic_stamp(&self, topic: &Topic) -> u64 {
        let place = self.places.get(topic).filter(|_| topic.columns != 0);
        place.map_or_else(|| self.stamp(topic.table), |place| self.interests[*place as usize].stamp)
    }

    /// Accepts all changes so far.
    pub fn renew(&self, watch: &mut Watch) {
        watch.since = self.generation;
    }

    /// Wakes `sleeper` when a fact that the watch read changes, or at once if one already has.
    pub fn subscribe(&mut self, watch: &Watch, sleeper: u32) {
        if self.naps.len() <= sleeper as usize {
            self.naps.resize(sleeper as usize + 1, 0);
        }
        if self.facts_changed(watch) {
            self.unsubscribe(sleeper);
            return self.woken.push(sleeper);
        }
        let naps = std::mem::take(&mut self.naps);
        let entry = (sleeper, naps[sleeper as usize]);
        // Even a goal that read no fact must hear when everything changes.
        let unread = [(Topic { table: SIGNALS, columns: 1, hash: 0 }, u32::MAX)];
        for (topic, _) in if watch.topics.is_empty() { &unread[..] } else { &watch.topics } {
            let place = self.place(*topic);
            let sleepers = &mut self.interests[place as usize].sleepers;
            if sleepers.len() == sleepers.capacity() {
                sleepers.retain(|(sleeper, nap)| naps[*sleeper as usize] == *nap);
                sleepers.reserve(sleepers.len());
            }
            if sleepers.last() != Some(&entry) {
                sleepers.push(entry);
            }
        }
        self.naps = naps;
    }

    pub fn unsubscribe(&mut self, sleeper: u32) {
        if let Some(nap) = self.naps.get_mut(sleeper as usize) {
            *nap = nap.wrapping_add(1);
        }
    }

    /// Moves the sleepers that have woken to `into`, in no promised order.
    #[inline]
    pub fn take_woken(&mut self, into: &mut Vec<u32>) {
        if !self.woken.is_empty() {
            into.append(&mut self.woken);
        }
    }

    /// Forgets the topics that nobody has asked about of late. A watch on a forgotten topic falls
    /// back on its table's stamp, which can only make it look again too soon.
    pub(super) fn tidy(&mut self) {
        if self.interests.len() > 2 * self.interests_kept + 4096 {
            let mut kept = 0;
            self.interests.retain_mut(|interest| {
                interest.sleepers.retain(|(sleeper, nap)| self.naps[*sleeper as usize] == *nap);
                kept += usize::from(!interest.sleepers.is_empty());
                std::mem::take(&mut interest.recent) || !interest.sleepers.is_empty()
            });
            self.places = self.interests.iter().map(|interest| interest.topic).zip(0..).collect();
            self.interests_kept = kept.max(self.interests.len() * 3 / 5);
        }
    }
}

fn rouse(interest: &mut Interest, naps: &mut [u32], woken: &mut Vec<u32>) {
    for (sleeper, nap) in interest.sleepers.drain(..) {
        if naps[sleeper as usize] == nap {
            naps[sleeper as usize] = nap.wrapping_add(1);
            woken.push(sleeper);
        }
    }
}
