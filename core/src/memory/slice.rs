//! Slice operations without a panic path.

use bytemuck::{Pod, Zeroable};

#[inline(always)]
pub(super) fn bytes<T: Pod>(items: &[T]) -> &[u8] {
    bytemuck::try_cast_slice(items).unwrap_or_default()
}

#[inline(always)]
pub(super) fn bytes_mut<T: Pod>(items: &mut [T]) -> &mut [u8] {
    bytemuck::try_cast_slice_mut(items).unwrap_or_default()
}

pub(crate) trait SliceExt<T> {
    /// The item at `index`, or a zeroed one past the end.
    fn at(&self, index: usize) -> T;
    /// Stores `value`, unless `index` is past the end.
    fn put(&mut self, index: usize, value: T);
    /// The first `count` items, or all if there are fewer.
    fn front(&self, count: usize) -> &[T];
    fn front_mut(&mut self, count: usize) -> &mut [T];
    /// Copies as much of `source` as fits.
    fn copy_in(&mut self, source: &[T]);
    /// Moves `count` items from `from` to `to`, if both runs are inside the slice. They may overlap.
    fn shift(&mut self, from: usize, to: usize, count: usize);
}

impl<T: Copy + Zeroable> SliceExt<T> for [T] {
    #[inline(always)]
    fn at(&self, index: usize) -> T {
        self.get(index).copied().unwrap_or_else(T::zeroed)
    }

    #[inline(always)]
    fn put(&mut self, index: usize, value: T) {
        if let Some(item) = self.get_mut(index) {
            *item = value;
        }
    }

    #[inline(always)]
    fn front(&self, count: usize) -> &[T] {
        self.get(..count).unwrap_or(self)
    }

    #[inline(always)]
    fn front_mut(&mut self, count: usize) -> &mut [T] {
        let count = count.min(self.len());
        self.get_mut(..count).unwrap_or_default()
    }

    #[inline(always)]
    fn copy_in(&mut self, source: &[T]) {
        self.iter_mut().zip(source).for_each(|(to, from)| *to = *from);
    }

    #[inline(never)]
    fn shift(&mut self, from: usize, to: usize, count: usize) {
        let Some(end) = from.checked_add(count).filter(|&end| end <= self.len()) else { return };
        if from <= end && to <= self.len() - (end - from) {
            self.copy_within(from..end, to);
        }
    }
}

/// Sorts in place, in O(n log n) and not stably: make keys unique where the order of equals could show.
///
/// It is a heapsort, because the standard sort has a panic path and may order equals differently in each release.
pub(crate) fn sort_by_key<T: Copy + Zeroable, K: PartialOrd>(items: &mut [T], key: impl Fn(&T) -> K) {
    if items.is_sorted_by_key(&key) {
        return;
    }
    // One loop builds the heap and then empties it, so that the sinking is compiled once.
    let (mut root, mut end) = (items.len() / 2, items.len());
    while end > 1 {
        if root > 0 {
            root -= 1;
        } else {
            end -= 1;
            let largest = items.at(0);
            items.put(0, items.at(end));
            items.put(end, largest);
        }
        let (mut hole, item, heap) = (root, items.at(root), items.front_mut(end));
        while let Some(left) = heap.get(2 * hole + 1) {
            let right_is_larger = heap.get(2 * hole + 2).is_some_and(|right| key(left) < key(right));
            let child = 2 * hole + 1 + usize::from(right_is_larger);
            if key(&item) >= key(&heap.at(child)) {
                break;
            }
            heap.put(hole, heap.at(child));
            hole = child;
        }
        heap.put(hole, item);
    }
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    #[test]
    fn sorts_like_the_standard_library() {
        let mut rng = fastrand::Rng::with_seed(1);
        for count in 0..80 {
            let mut items: Vec<u32> = (0..count).map(|_| rng.u32(..30)).collect();
            let mut expected = items.clone();
            expected.sort_unstable();
            super::sort_by_key(&mut items, |&item| item);
            assert_eq!(items, expected);
        }
    }
}
