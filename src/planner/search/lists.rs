//! Many short lists in one allocation.

use super::pausable::Pacer;

const CHUNK: usize = 1 << 10;

/// A list for each index.
pub(super) struct Lists<T = u32> {
    starts: Vec<u32>,
    members: Vec<T>,
}

impl<T: Copy + Default> Lists<T> {
    /// Each pair is an index and a member of its list. Members keep their order.
    pub async fn new(count: usize, pairs: &[(u32, T)], pacer: &mut Pacer) -> Lists<T> {
        let mut starts = vec![0; count + 2];
        for some in pairs.chunks(CHUNK) {
            some.iter().for_each(|(index, _)| starts[*index as usize + 2] += 1);
            pacer.spend(some.len() / 2).await;
        }
        (2..count + 2).for_each(|index| starts[index] += starts[index - 1]);
        pacer.spend(count / 4).await;
        let mut members = vec![T::default(); pairs.len()];
        for some in pairs.chunks(CHUNK) {
            for &(index, member) in some {
                members[starts[index as usize + 1] as usize] = member;
                starts[index as usize + 1] += 1;
            }
            pacer.spend(some.len() / 2).await;
        }
        starts.pop();
        Lists { starts, members }
    }

    #[inline]
    pub fn of(&self, index: u32) -> &[T] {
        match self.starts.get(index as usize..index as usize + 2) {
            Some(&[start, end]) => &self.members[start as usize..end as usize],
            _ => &[],
        }
    }

    pub fn pairs(&self) -> impl Iterator<Item = (u32, T)> + Clone {
        let indices = 0..self.starts.len() as u32 - 1;
        indices.flat_map(|index| self.of(index).iter().map(move |member| (index, *member)))
    }

    pub fn total(&self) -> usize {
        self.members.len()
    }
}

impl Lists {
    /// For each of `count` members, the indices of the lists that have it.
    pub async fn inverse(count: usize, pairs: &[(u32, u32)], pacer: &mut Pacer) -> Lists {
        let mut swapped = Vec::with_capacity(pairs.len());
        for some in pairs.chunks(CHUNK) {
            swapped.extend(some.iter().map(|&(index, member)| (member, index)));
            pacer.spend(some.len() / 4).await;
        }
        Lists::new(count, &swapped, pacer).await
    }
}
