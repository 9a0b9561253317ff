//! Where a leader has walked back along its own trail, so that followers need not walk there and back too.

use bytemuck::{Pod, Zeroable};

use super::Mark;
use crate::memory::{SliceExt, sort_by_key};

/// A shortcut: the trail is in the same place at `from` and at `to`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Fold {
    from: Mark,
    /// The leader has come back past all of the trail from `from` to here.
    tip: Mark,
    to: Mark,
}

/// The latest folds, in order of `from`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Folds {
    pub count: u32,
    /// The newest vertex's mark when a fold last grew. The leader is still walking back while no vertex is newer.
    pub latest: Mark,
    pub folds: [Fold; 4],
}

/// What lies between a follower and its leader.
#[derive(Clone, Copy)]
pub(crate) struct Way {
    /// The metres of trail that shortcuts save.
    pub saved: f32,
    /// The metres to the first shortcut.
    pub open: f32,
    /// Whether the leader is coming back along it.
    pub oncoming: bool,
}

impl Way {
    pub const PLAIN: Self = Self { saved: 0.0, open: f32::MAX, oncoming: false };
}

impl Folds {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    fn all(&self) -> &[Fold] {
        self.folds.front(self.count as usize)
    }

    /// Notes that the leader's stride from `before` to `now` took it backward over the trail at `over`.
    #[inline(never)]
    pub(super) fn note(&mut self, over: Mark, before: Mark, now: Mark) {
        let reach = (now - before) + 1.0;
        let folds = self.folds.front_mut(self.count as usize);
        let grows = |fold: &&mut Fold| fold.to - before >= 0.0 && (-1.0..=reach).contains(&(fold.from - over));
        let fold = if let Some(fold) = folds.iter_mut().find(grows) {
            *fold = Fold { from: if fold.from - over > 0.0 { over } else { fold.from }, to: now, ..*fold };
            *fold
        } else {
            let fold = Fold { from: over, tip: if before - over > reach { over + reach } else { before }, to: now };
            if folds.len() < 4 {
                self.folds.put(self.count as usize, fold);
                self.count += 1;
            } else if let Some(oldest) = folds.iter_mut().reduce(|a, b| if b.to - a.to < 0.0 { b } else { a }) {
                *oldest = fold;
            }
            fold
        };
        let folds = self.folds.front_mut(self.count as usize);
        for other in folds.iter_mut().filter(|other| other.to != now) {
            other.to = fold.passed(other.to).unwrap_or(other.to);
        }
        sort_by_key(folds, |fold| fold.from - now);
        self.latest = now;
    }

    /// Drops the folds that end before `tail`.
    #[inline(never)]
    pub(super) fn forget(&mut self, tail: Mark) {
        let old = core::mem::replace(self, Self::zeroed());
        for (to, fold) in self.folds.iter_mut().zip(old.all().iter().filter(|fold| fold.to - tail >= 0.0)) {
            (*to, self.count, self.latest) = (*fold, self.count + 1, old.latest);
        }
    }

    /// Where `mark` is on the way back, if the leader has come back past it.
    pub fn passed(&self, mark: Mark) -> Option<Mark> {
        self.all().iter().find_map(|fold| fold.passed(mark))
    }

    /// The shortcuts that someone at `mark` takes, in turn.
    fn taken(&self, mut mark: Mark) -> impl Iterator<Item = &Fold> {
        self.all().iter().filter(move |fold| {
            let ahead = fold.from - mark >= 0.0;
            mark = if ahead { fold.to } else { mark };
            ahead
        })
    }

    /// The way from `mark` to the leader, whose newest vertex is at `newest`.
    pub fn way(&self, mark: Mark, newest: Mark) -> Way {
        self.taken(mark).fold(Way::PLAIN, |way, fold| Way {
            saved: way.saved + (fold.to - fold.from),
            open: crate::math::min(way.open, fold.from - mark),
            oncoming: fold.to == newest && self.latest == newest,
        })
    }

    /// The mark `metres` farther along that way.
    pub fn onward(&self, mark: Mark, metres: f32) -> Mark {
        self.taken(mark)
            .fold(mark + metres, |to, fold| if to - fold.from > 0.0 { to + (fold.to - fold.from) } else { to })
    }

    /// Whether the trail turns back between two marks.
    pub fn turns_between(&self, from: Mark, to: Mark) -> bool {
        self.all().iter().any(|fold| fold.tip - from > 0.0 && to - fold.tip > 0.0)
    }
}

impl Fold {
    fn passed(&self, mark: Mark) -> Option<Mark> {
        let mirrored = self.to + (self.from - mark);
        let beyond_tip = if mirrored - self.tip > 0.01 { mirrored } else { self.tip + 0.01 };
        (mark - self.from > 0.0 && self.tip - mark >= 0.0).then_some(beyond_tip)
    }
}
