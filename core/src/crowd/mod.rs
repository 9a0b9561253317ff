//! What avoidance knows beyond one group: the crowd's settings, each body's layers and priority, and the copy of all
//! bodies that is frozen for a step.

mod index;
mod patience;
mod peer;
mod settings;
mod shortlist;
mod wish;

use bytemuck::Zeroable;
pub(crate) use index::{Finder, SweepIndex, Unsorted};
pub(crate) use patience::Patience;
pub(crate) use peer::{
    BERTH, BRAKING, Cadence, GRAIN, HORIZON, LONG_HORIZON, MARGIN, Mover, Peer, Sweep, Timing, between,
};
use pulp::{Simd, WithSimd};
pub use settings::{Avoidance, CrowdSettings};
pub(crate) use settings::{CrowdFlags, CrowdRecord, MAX_LAG_STEPS, Manners};
pub(crate) use shortlist::Shortlist;
pub(crate) use wish::{Posted, Wish, rank};

use crate::body::{Bodies, Motion, MotionFlags};
use crate::math::{Point, Vec3, min};
use crate::memory::{Carver, List, Pool, SliceExt, image, prefetch};
use crate::simd::{Backend, MAX_LANES};
use crate::tags::Tags;

/// The bodies and the vectors of candidates, together, that one visit looks at.
const MOST_VISITED: usize = 1536;

pub(crate) struct Crowd<'a> {
    pub settings: CrowdRecord,
    /// By body index, as far as the last body that was given any.
    pub manners: List<'a, Manners>,
    /// By body index: each member's wish in the last step.
    pub wishes: List<'a, Wish>,
    /// By body index, as far as the last body that was ever barred.
    pub patience: List<'a, Patience>,
    pub cadence: Cadence,
    /// By body index: the intents that a late host has yet to apply, oldest first.
    pub pending: Pool<'a, Vec3>,

    /// By body index, for this step.
    pub peers: &'a mut [Peer],
    pub index: SweepIndex<'a>,
    /// What the index's sweeps are relative to.
    pub origin: Point,
    /// Whether any of the peers flies.
    pub has_flyers: bool,
}

image!(Crowd<'_>: settings, manners, wishes, patience, cadence, pending);

/// Tells who refuses to make way for whom.
pub(crate) trait Hostility: Sync {
    /// Adds bits to the body indices in `others`: `refused` where `body` is hostile to that one, and `refusing` where
    /// that one is hostile to `body`. The indices are the low 24 bits.
    fn mark(&self, tags: &Tags<'_>, body: u32, others: &mut [u32], refused: u32, refusing: u32);

    /// Whether `body` is hostile to `other`.
    fn refuses(&self, tags: &Tags<'_>, body: u32, other: u32) -> bool {
        let mut marked = [other];
        self.mark(tags, body, &mut marked, 1 << 31, 0);
        marked != [other]
    }
}

impl<'a> Crowd<'a> {
    /// Room for a crowd of `crowded` bodies, which may be none, and for `bodies` that are `lag_steps` late.
    ///
    /// The peers take at least `lent` bytes, which are anybody's between the start of a step and [`Self::freeze`].
    pub fn new(carver: &mut Carver<'a>, crowded: u32, bodies: u32, lag_steps: u32, lent: usize) -> Self {
        let late = if lag_steps > 0 { bodies } else { 0 };
        Self {
            settings: CrowdRecord::zeroed(),
            manners: List::new(carver, crowded),
            wishes: List::new(carver, crowded),
            patience: List::new(carver, crowded),
            cadence: Cadence::zeroed(),
            pending: Pool::new(carver, late, late * lag_steps, "capacities.lag_steps"),
            peers: carver.take(lent.div_ceil(size_of::<Peer>()).max(crowded as usize)),
            index: SweepIndex::carve(carver, crowded),
            origin: Point::zeroed(),
            has_flyers: false,
        }
    }

    #[inline(always)]
    pub fn is_on(&self) -> bool {
        self.settings.flags.contains(CrowdFlags::ENABLED)
    }

    #[inline(always)]
    pub fn manners_of(&self, body: u32) -> Manners {
        self.manners.at_or_zero(body as usize)
    }

    /// Clears what was kept for a body that is gone.
    pub fn forget(&mut self, body: u32) {
        self.manners.put_or_drop(body as usize, Manners::zeroed());
        self.wishes.put_or_drop(body as usize, Wish::zeroed());
        self.patience.put_or_drop(body as usize, Patience::zeroed());
        self.pending.truncate(body, 0);
    }

    /// Has a body that had given up try again, now that it has a new order.
    pub fn encourage(&mut self, body: u32) {
        if self.patience.at_or_zero(body as usize).has_given_up() {
            self.patience.put_or_drop(body as usize, Patience::zeroed());
        }
    }

    #[inline(always)]
    pub fn timing(&self, tick: u32, seconds: f32) -> Timing {
        let (steps, usual) = (self.settings.lag_steps as f32, self.cadence.usual);
        let lag = if steps > 0.0 { steps * usual + (seconds - usual) } else { 0.0 };
        Timing { tick, seconds, lag, doubt: 0.25 * min(steps, 4.0) * usual }
    }

    /// A body once the host has applied the intents that it is late with. One that is not steered goes straight on.
    #[inline(always)]
    pub fn mover(&self, body: u32, motion: &Motion, steered: bool, Timing { tick, seconds, .. }: Timing) -> Mover {
        let Motion { position, radius, acceleration, .. } = *motion;
        let mut mover = Mover { position, velocity: motion.velocity(tick), radius, acceleration };
        for step in 0..self.settings.lag_steps as usize {
            let seconds = if step == 0 { seconds } else { self.cadence.usual };
            if steered {
                let intent = self.pending.get(body).at_or_zero(step);
                mover.velocity += (intent - mover.velocity).limited(acceleration * seconds);
            }
            mover.position = mover.position + mover.velocity * seconds;
        }
        mover
    }

    /// Shows `see` the index and the peer of each body but `own` that may soon be within `reach` of a point, on any
    /// floor. It stops when `see` returns false, or after about a thousand, and returns whether it showed all.
    #[inline(never)]
    pub fn visit(
        &self,
        backend: Backend,
        point: Point,
        reach: f32,
        own: u32,
        see: &mut dyn FnMut(u32, &Peer) -> bool,
    ) -> bool {
        let sweep = Sweep { centre: (point - self.origin).level(), reach };
        backend.run(Visit { crowd: self, sweep, own, see, left: MOST_VISITED })
    }

    /// Notes an intent that the host will apply late.
    pub fn delay(&mut self, body: u32, intent: Vec3) {
        let steps = self.settings.lag_steps as usize;
        if let Ok(pending) = self.pending.resize(body, steps) {
            pending.shift(1, 0, steps.saturating_sub(1));
            pending.put(steps.wrapping_sub(1), intent);
        }
    }

    /// Copies and indexes every body for the jobs to read. It leaves `scratch` zeroed.
    #[inline(never)]
    pub fn freeze(&mut self, bodies: &Bodies<'_>, scratch: &mut [Posted], timing: Timing) {
        const APART: MotionFlags = MotionFlags::HOLD.union(MotionFlags::FREE).union(MotionFlags::SUSPENDED);
        let sweeps: &mut [Unsorted] =
            bytemuck::try_cast_slice_mut(scratch.front_mut(bodies.motions.len())).unwrap_or_default();
        let records = bodies.records.items().iter().zip(bodies.records.generations());
        let all = (0..).zip(bodies.motions.iter().zip(records));
        let is_present =
            |motion: &Motion, generation: u32| motion.flags.contains(MotionFlags::PLACED) && generation & 1 == 1;
        let first = all.clone().find(|(_, (motion, (_, generation)))| is_present(motion, **generation));
        self.origin = first.map_or(Point::zeroed(), |(_, (motion, _))| motion.position);
        let (peers, mut flags) = (core::mem::take(&mut self.peers), 0);
        for (((body, (motion, (record, &generation))), peer), unsorted) in all.zip(&mut *peers).zip(&mut *sweeps) {
            prefetch(motion, 24 * size_of::<Motion>());
            prefetch(&raw const *peer, 24 * size_of::<Peer>());
            let last = self.wishes.at_or_zero(body as usize);
            let steered = record.group.get().is_some() && !motion.flags.intersects(APART) && last.is_steered();
            let mover = self.mover(body, motion, steered, timing);
            let wish = if steered { last } else { Wish::unsteered(mover.velocity, last.flagged & Wish::FLYING) };
            (*peer, unsorted.sweep) = mover.freeze(wish, bytemuck::cast(record.group), self.origin, timing);
            if is_present(motion, generation) {
                flags |= wish.flagged;
            } else {
                unsorted.sweep.reach = 0.0;
            }
        }
        (self.peers, self.has_flyers) = (peers, flags & Wish::FLYING != 0);
        self.index.build(sweeps);
    }
}

struct Visit<'v> {
    crowd: &'v Crowd<'v>,
    sweep: Sweep,
    own: u32,
    see: &'v mut dyn FnMut(u32, &Peer) -> bool,
    /// Zero once it has stopped.
    left: usize,
}

impl Finder for Visit<'_> {
    #[inline(always)]
    fn take(&mut self, numbers: [u32; MAX_LANES], count: usize) -> bool {
        let mut found = numbers.into_iter().take(count);
        let goes_on = found.all(|body| self.crowd.peers.get(body as usize).is_none_or(|peer| (self.see)(body, peer)));
        self.left = if goes_on { self.left.saturating_sub(count + 1) } else { 0 };
        self.left > 0
    }
}

impl WithSimd for Visit<'_> {
    type Output = bool;

    #[inline(always)]
    fn with_simd<S: Simd>(mut self, simd: S) -> bool {
        let Self { crowd, sweep, own, .. } = self;
        crowd.index.find(simd, &sweep, own, &mut self);
        self.left > 0
    }
}
