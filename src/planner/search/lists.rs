//! Many short lists in one allocation.

/// A list for each index.
pub(super) struct Lists<T = u32> {
    starts: Vec<u32>,
    members: Vec<T>,
}

impl<T: Copy + Default> Lists<T> {
    /// Each pair is an index and a member of its list. Members keep their order.
    pub fn new(count: usize, pairs: impl Iterator<Item = (u32, T)> + Clone) -> Lists<T> {
        let mut starts = vec![0; count + 2];
        pairs.clone().for_each(|(index, _)| starts[index as usize + 2] += 1);
        (2..count + 2).for_each(|index| starts[index] += starts[index - 1]);
        let mut members = vec![T::default(); starts[count + 1] as usize];
        for (index, member) in pairs {
            members[starts[index as usize + 1] as usize] = member;
            starts[index as usize + 1] += 1;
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
