//! A hash table that numbers its entries and never stalls.
//!
//! A table that doubles rehashes everything at once, which would make one tick late. This one
//! splits a bucket or two with each insertion, and it is emptied in constant time.

use super::scrap::Scrap;
use crate::footprint::{Footprint, footprint};

const NONE: u32 = u32::MAX;
const FIRST_BUCKETS: usize = 32;

pub(super) struct Table<T> {
    entries: Vec<Entry<T>>,
    /// The newest entry of each bucket.
    buckets: Vec<u32>,
    /// One less than the power of two that the number of buckets is growing towards.
    mask: u32,
}

struct Entry<T> {
    hash: u32,
    next: u32,
    value: T,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        let buckets = vec![NONE; FIRST_BUCKETS];
        Table { entries: Vec::new(), buckets, mask: FIRST_BUCKETS as u32 - 1 }
    }
}

impl<T> Table<T> {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn scrap(self, scrap: &mut Scrap)
    where
        T: Send + Sync + 'static,
    {
        scrap.add(self.entries);
        scrap.add(self.buckets);
    }

    pub fn bytes(&self) -> usize
    where
        T: Footprint,
    {
        self.entries.len() * (2 * u32::BYTES + T::BYTES) + footprint(&self.buckets)
    }

    /// Empties it, leaving this many buckets, which must be a power of two.
    pub fn clear(&mut self, buckets: usize) {
        self.entries.clear();
        self.buckets.clear();
        self.buckets.resize(buckets, NONE);
        self.mask = buckets as u32 - 1;
    }

    #[inline]
    fn bucket(&self, hash: u32) -> usize {
        let wide = (hash & self.mask) as usize;
        if wide < self.buckets.len() { wide } else { wide & (self.mask >> 1) as usize }
    }

    #[inline]
    pub fn find(&self, hash: u32, mut is_wanted: impl FnMut(&T) -> bool) -> Option<u32> {
        let mut id = self.buckets[self.bucket(hash)];
        while let Some(entry) = self.entries.get(id as usize) {
            if entry.hash == hash && is_wanted(&entry.value) {
                return Some(id);
            }
            id = entry.next;
        }
        None
    }

    #[inline(always)]
    pub fn push(&mut self, hash: u32, value: T) -> u32 {
        while self.buckets.len() < self.entries.len() * 3 / 2 {
            self.split();
        }
        let (id, bucket) = (self.entries.len() as u32, self.bucket(hash));
        let next = std::mem::replace(&mut self.buckets[bucket], id);
        self.entries.push(Entry { hash, next, value });
        id
    }

    #[inline(never)]
    fn split(&mut self) {
        let new = self.buckets.len();
        if new > self.mask as usize {
            self.mask = self.mask << 1 | 1;
        }
        let old = new & (self.mask >> 1) as usize;
        let mut id = std::mem::replace(&mut self.buckets[old], NONE);
        self.buckets.push(NONE);
        while let Some(entry) = self.entries.get_mut(id as usize) {
            let bucket = &mut self.buckets[(entry.hash & self.mask) as usize];
            id = std::mem::replace(&mut entry.next, std::mem::replace(bucket, id));
        }
    }

    pub fn hash_of(&self, id: u32) -> u32 {
        self.entries[id as usize].hash
    }

    /// Drops up to `count` entries of a table that is no longer used, and says whether any remain.
    pub fn shed(&mut self, count: usize) -> bool {
        self.entries.truncate(self.entries.len().saturating_sub(count));
        !self.entries.is_empty()
    }
}

impl<T> std::ops::Index<u32> for Table<T> {
    type Output = T;

    #[inline]
    fn index(&self, id: u32) -> &T {
        &self.entries[id as usize].value
    }
}

impl<T> std::ops::IndexMut<u32> for Table<T> {
    #[inline]
    fn index_mut(&mut self, id: u32) -> &mut T {
        &mut self.entries[id as usize].value
    }
}
