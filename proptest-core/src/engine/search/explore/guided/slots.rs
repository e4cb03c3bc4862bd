//! The table in which the corpus looks up a feature by its key. Keys are few and far apart, so the table has
//! two levels, which keeps the slots that are in use close together.

use super::feature::KEYS_PER_GROUP;

/// The distance and length of the best case for one feature, which another case must beat to
/// replace it. Every case is compared with the slots of all its features, so slots are kept small.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    /// How far the best case is from the best possible for the feature. It is always 0 for edges.
    pub distance: u64,
    /// The number of nodes of the best case.
    pub len: u32,
    /// The index of the feature in the corpus.
    pub index: u32,
}

impl Slot {
    /// The slot of a feature that no case has had, which any case beats.
    const EMPTY: Self = Self { distance: u64::MAX, len: u32::MAX, index: u32::MAX };

    pub fn is_empty(self) -> bool {
        self.index == u32::MAX
    }
}

/// The slot of each key.
pub(super) struct Slots {
    /// For each group of consecutive keys, its index in `groups`, or 0 if all its slots are empty.
    directory: Vec<u32>,
    groups: Vec<[Slot; KEYS_PER_GROUP]>,
}

impl Default for Slots {
    fn default() -> Self {
        Self { directory: Vec::new(), groups: vec![[Slot::EMPTY; _]] }
    }
}

impl Slots {
    #[inline(always)]
    pub fn get(&self, key: usize) -> Slot {
        let group = self.directory.get(key / KEYS_PER_GROUP).copied().unwrap_or(0);
        self.groups[group as usize][key % KEYS_PER_GROUP]
    }

    pub fn set(&mut self, key: usize, slot: Slot) {
        self.directory.resize(self.directory.len().max(key / KEYS_PER_GROUP + 1), 0);
        let group = &mut self.directory[key / KEYS_PER_GROUP];
        if *group == 0 {
            *group = self.groups.len() as u32;
            self.groups.push([Slot::EMPTY; _]);
        }
        self.groups[*group as usize][key % KEYS_PER_GROUP] = slot;
    }
}
