//! A vector of fixed capacity.

use core::ops::{Deref, DerefMut};

use bytemuck::Pod;

use super::{Carver, Image, ImageReader, ImageWriter, SliceExt, Usage, bytes, bytes_mut};

pub(crate) struct List<'a, T> {
    items: &'a mut [T],
    len: u32,
    peak: u32,
}

impl<'a, T: Pod> List<'a, T> {
    pub fn new(carver: &mut Carver<'a>, capacity: u32) -> Self {
        Self { items: carver.take(capacity as usize), len: 0, peak: 0 }
    }

    /// How many more items fit.
    #[inline]
    pub fn room(&self) -> usize {
        self.items.len().saturating_sub(self.len as usize)
    }

    /// Appends `item`, or returns false if the list is full.
    #[inline]
    pub fn push(&mut self, item: T) -> bool {
        let Some(next) = self.items.get_mut(self.len as usize) else { return false };
        *next = item;
        self.len += 1;
        self.peak = self.peak.max(self.len);
        true
    }

    /// The item at `index`, after growing the list with zeroed items to reach it. For columns beside a table.
    pub fn reach(&mut self, index: u32) -> Option<&mut T> {
        if self.len <= index {
            self.grow(index);
        }
        self.get_mut(index as usize)
    }

    #[inline(never)]
    fn grow(&mut self, last: u32) {
        let reached = self.items.front_mut((last as usize).saturating_add(1));
        bytes_mut(reached.get_mut(self.len as usize..).unwrap_or_default()).fill(0);
        self.len = reached.len() as u32;
        self.peak = self.peak.max(self.len);
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.len = len.min(self.len as usize) as u32;
    }

    /// Drops the first `count` items.
    #[inline(never)]
    pub fn drain_front(&mut self, count: usize) {
        let kept = self.len().saturating_sub(count);
        self.items.shift(count, 0, kept);
        self.truncate(kept);
    }

    pub fn usage(&self) -> Usage {
        Usage { live: self.len, peak: self.peak, capacity: self.items.len() as u32 }
    }
}

impl<T: Pod> Deref for List<'_, T> {
    type Target = [T];
    #[inline(always)]
    fn deref(&self) -> &[T] {
        self.items.front(self.len as usize)
    }
}

impl<T: Pod> DerefMut for List<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        self.items.front_mut(self.len as usize)
    }
}

impl<T: Pod> Image for List<'_, T> {
    fn save(&self, out: &mut ImageWriter<'_>) {
        out.counted(bytes(self.items), size_of::<T>(), self.len);
    }

    fn load(&mut self, from: &mut ImageReader<'_>) {
        self.len = from.counted(bytes_mut(self.items), size_of::<T>());
    }
}
