//! One growable run of items for each owner, in one array.
//!
//! Runs lie in owner order with slack between them, so a span of owners is one slice that a job can take. A run that
//! outgrows its slack spreads out the smallest neighbourhood that has enough, as in a packed-memory array (Itai,
//! Konheim and Rodeh, 1981). Only the live count decides whether the pool is full.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::{Carver, Image, ImageReader, ImageWriter, List, SliceExt, Usage};
use crate::error::{Error, Result};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Span {
    start: u32,
    len: u32,
}

impl Span {
    #[inline(always)]
    fn range(self, base: usize) -> Range<usize> {
        let start = (self.start as usize).wrapping_sub(base);
        start..start.wrapping_add(self.len as usize)
    }
}

pub(crate) struct Pool<'a, T> {
    items: &'a mut [T],
    spans: List<'a, Span>,
    live: u32,
    peak: u32,
    /// The capacity that a full pool tells the host to raise.
    name: &'static str,
}

impl<'a, T: Pod> Pool<'a, T> {
    pub fn new(carver: &mut Carver<'a>, owners: u32, capacity: u32, name: &'static str) -> Self {
        let spans = List::new(carver, if capacity == 0 { 0 } else { owners });
        Self { items: carver.take(capacity as usize), spans, live: 0, peak: 0, name }
    }

    #[inline(always)]
    pub fn get(&self, owner: u32) -> &[T] {
        self.items.get(self.spans.at(owner as usize).range(0)).unwrap_or_default()
    }

    #[inline(always)]
    pub fn get_mut(&mut self, owner: u32) -> &mut [T] {
        self.items.get_mut(self.spans.at(owner as usize).range(0)).unwrap_or_default()
    }

    /// How many more items fit.
    pub fn room(&self) -> usize {
        self.items.len().saturating_sub(self.live as usize)
    }

    /// Fails unless `count` more items fit.
    pub fn reserve(&self, count: usize) -> Result {
        if count <= self.room() { Ok(()) } else { Err(Error::full(self.name)) }
    }

    /// Fails unless the owner's run can be given the length `len`.
    pub fn reserve_len(&self, owner: u32, len: usize) -> Result {
        self.reserve(len.saturating_sub(self.get(owner).len()))
    }

    /// Sets a run's length. Items that stay keep their values, and new ones are zeroed.
    pub fn resize(&mut self, owner: u32, len: usize) -> Result<&mut [T]> {
        let old = self.get(owner).len();
        if len > old {
            self.reserve(len - old)?;
            self.open(owner as usize, len - old)?;
        }
        if let Some(span) = self.spans.get_mut(owner as usize) {
            span.len = len as u32;
            self.live = self.live.wrapping_sub(old as u32).wrapping_add(len as u32);
            self.peak = self.peak.max(self.live);
        }
        let run = self.get_mut(owner);
        run.iter_mut().skip(old).for_each(|item| *item = T::zeroed());
        Ok(run)
    }

    /// Shortens a run to at most `len` items.
    pub fn truncate(&mut self, owner: u32, len: usize) {
        if len < self.get(owner).len() {
            // Shrinking needs no room, so it cannot fail.
            let _ = self.resize(owner, len);
        }
    }

    /// Inserts `item` before position `at` of the owner's run.
    pub fn insert(&mut self, owner: u32, at: usize, item: T) -> Result {
        let old = self.get(owner).len();
        let (run, at) = (self.resize(owner, old + 1)?, at.min(old));
        run.shift(at, at + 1, old - at);
        run.put(at, item);
        Ok(())
    }

    pub fn push(&mut self, owner: u32, item: T) -> Result {
        self.insert(owner, usize::MAX, item)
    }

    /// Removes the item at `at` and keeps the order of the rest.
    pub fn remove(&mut self, owner: u32, at: usize) -> Option<T> {
        let run = self.get_mut(owner);
        let (item, kept) = (*run.get(at)?, run.len() - 1);
        run.shift(at + 1, at, kept - at);
        self.truncate(owner, kept);
        Some(item)
    }

    /// Empties every run.
    pub fn clear(&mut self) {
        self.spans.truncate(0);
        self.live = 0;
    }

    /// Where an owner's room starts; the end of the pool for those past the last.
    fn start_of(&self, owner: usize) -> usize {
        self.spans.get(owner).map_or(self.items.len(), |span| span.start as usize)
    }

    /// Leaves `extra` free items after the owner's run.
    fn open(&mut self, owner: usize, extra: usize) -> Result {
        while self.spans.len() <= owner {
            let start = self.spans.last().map_or(0, |last| last.range(0).end as u32);
            if !self.spans.push(Span { start, len: 0 }) {
                return Err(Error::full(self.name));
            }
        }
        if self.spans.at(owner).range(0).end + extra <= self.start_of(owner + 1) {
            return Ok(());
        }
        let owners = self.spans.len();
        let spare_in_pool = self.room().saturating_sub(extra).min(2 * owners) as u64;
        let mut reach = 1usize;
        loop {
            let window = owner.saturating_sub(reach)..owners.min(owner.saturating_add(reach).saturating_add(1));
            let used: usize = self.spans.get(window.clone()).unwrap_or_default().iter().map(|s| s.len as usize).sum();
            let base = if window.start == 0 { 0 } else { self.start_of(window.start) };
            let spare = self.start_of(window.end).checked_sub(base + used + extra);
            // Half the pool's own share of slack keeps the next few growths local.
            let roomy = |spare: usize| spare as u64 * 2 * owners as u64 >= spare_in_pool * window.len() as u64;
            match spare {
                Some(spare) if roomy(spare) || window.len() == owners => {
                    self.spread(window, base, owner, extra, spare);
                    return Ok(());
                }
                None if window.len() == owners => return Err(Error::full(self.name)),
                _ => reach = reach.saturating_mul(2),
            }
        }
    }

    /// Lays the window's runs out again from `base`, with `extra` after the owner's and `spare` shared among all.
    fn spread(&mut self, window: Range<usize>, base: usize, owner: usize, extra: usize, spare: usize) {
        let (count, first) = (window.len().max(1) as u64, window.start);
        let spare = (spare as u64).min(count * (u64::from(self.spans.at(owner).len) + extra as u64));
        let slack_before =
            |index: usize| (spare * (index - first) as u64 / count) as usize + if index > owner { extra } else { 0 };
        let mut relocate = |span: &mut Span, start: usize| {
            self.items.shift(span.start as usize, start, span.len as usize);
            span.start = start as u32;
        };
        let spans = self.spans.get_mut(window.clone()).unwrap_or_default();
        let mut packed = base;
        for (index, span) in window.clone().zip(spans.iter_mut()) {
            if packed + slack_before(index) < span.start as usize {
                relocate(span, packed + slack_before(index));
            }
            packed += span.len as usize;
        }
        for (index, span) in window.rev().zip(spans.iter_mut().rev()) {
            packed -= span.len as usize;
            if packed + slack_before(index) > span.start as usize {
                relocate(span, packed + slack_before(index));
            }
        }
    }

    /// All runs, to be split among jobs.
    pub fn part(&mut self) -> PoolPart<'_, T> {
        PoolPart { items: self.items, spans: &self.spans, base: 0 }
    }

    pub fn usage(&self) -> Usage {
        Usage { live: self.live, peak: self.peak, capacity: self.items.len() as u32 }
    }
}

/// The runs of a span of owners. Lengths are fixed while it lives.
pub(crate) struct PoolPart<'p, T> {
    items: &'p mut [T],
    spans: &'p [Span],
    /// The position in the pool of `items[0]`.
    base: usize,
}

impl<T> PoolPart<'_, T> {
    /// Splits off the runs of the owners below `owner`.
    pub fn split_front(&mut self, owner: u32) -> Self {
        let items = core::mem::take(&mut self.items);
        let end = self.spans.get(owner as usize).map_or(usize::MAX, |span| span.range(self.base).start);
        let (front, rest) = items.split_at_mut_checked(end.min(items.len())).unwrap_or_default();
        let base = self.base;
        (self.items, self.base) = (rest, base + front.len());
        Self { items: front, spans: self.spans, base }
    }

    /// The length of an owner's run, in whichever part it is.
    #[inline]
    pub fn len_of(&self, owner: u32) -> usize {
        self.spans.at(owner as usize).len as usize
    }

    /// The owner's run; empty if it is in another part.
    #[inline(always)]
    pub fn get_mut(&mut self, owner: u32) -> &mut [T] {
        self.items.get_mut(self.spans.at(owner as usize).range(self.base)).unwrap_or_default()
    }
}

impl<T: Pod> Image for Pool<'_, T> {
    fn save(&self, out: &mut ImageWriter<'_>) {
        self.spans.save(out);
        self.live.save(out);
        (0..self.spans.len() as u32).for_each(|owner| out.items(self.get(owner)));
    }

    fn load(&mut self, from: &mut ImageReader<'_>) {
        self.spans.load(from);
        self.live.load(from);
        (0..self.spans.len() as u32).for_each(|owner| from.items(self.get_mut(owner)));
    }
}

#[cfg(test)]
mod tests {
    use std::vec;
    use std::vec::Vec;

    use super::*;

    #[test]
    fn behaves_like_vectors_and_is_full_only_by_the_live_count() {
        let mut rng = fastrand::Rng::with_seed(3);
        let mut pool = Carver::leak(|carver| Pool::<u32>::new(carver, 40, 300, "test"));
        let mut model: Vec<Vec<u32>> = vec![vec![]; 40];
        for turn in 1..20_000 {
            let (owner, at, len) = (rng.u32(..40), rng.usize(..12), rng.usize(..30));
            let free = 300 - model.iter().map(Vec::len).sum::<usize>();
            let run = &mut model[owner as usize];
            match rng.u32(..4) {
                0 => {
                    let fits = len <= run.len() + free;
                    assert_eq!(pool.resize(owner, len).is_ok(), fits);
                    run.resize(if fits { len } else { run.len() }, 0);
                }
                1 => assert_eq!(pool.remove(owner, at), (at < run.len()).then(|| run.remove(at))),
                _ => {
                    assert_eq!(pool.insert(owner, at, turn).is_ok(), free > 0);
                    if free > 0 {
                        run.insert(at.min(run.len()), turn);
                    }
                }
            }
            let cut = rng.u32(..=40);
            let mut back = pool.part();
            let mut front = back.split_front(cut);
            for (owner, run) in (0..).zip(&model) {
                let part = if owner < cut { &mut front } else { &mut back };
                assert_eq!(part.get_mut(owner), run);
            }
        }
    }
}
