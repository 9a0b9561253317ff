//! Limits a velocity so that the member can always brake before it touches anybody.
//!
//! A velocity is judged by its *stop*: where the member would come to stand if it took that velocity for one step and
//! then braked. If two bodies both brake now, some gap is left. Each may use its share of that gap, which is a
//! half-plane for its stop. Braking at once is within every half-plane, so there is always a safe velocity.

use bytemuck::{Pod, Zeroable};
use pulp::Simd;

use super::all;
use super::anticipate::PARKED;
use super::pair::{AllWalk, Own, Pair};
use super::walls::Fence;
use crate::crowd::{BRAKING, Timing, Wish};
use crate::math::Vec3;
use crate::simd::{Column, Columns, Floats, Mask, Triple};

/// Bodies aim to stay this share of their radii inside their limits, which lets them slide. Those who touch already, or
/// whose places may, get that room by overlapping as much.
const TOLERANCE: f32 = 0.01;
/// Two whose centres are nearer than this share of their radii are past saving, and part as they can.
pub(super) const MERGED: f32 = 0.6;
/// How much of the room that a retreat makes is counted on, where an unknown wall may end the retreat.
const TRUST: f32 = 0.4;
/// A member is wedged if its limits leave less than this share of the stop that it wants.
const WEDGED: f32 = 0.1;
/// A body is told to stop dead if this share of its shortest planned stop is beyond a limit by this share of its radius.
const HARD: f32 = 0.8;
const OVERRUN: f32 = 0.03;
/// That is of no use for two whose centres are already nearer than this share of their radii.
const APART: f32 = 0.98;
/// Metres that no stop reaches.
const UNLIMITED: f32 = 1e18;

/// A half-plane: the stop should go no farther along `normal` than `aim`, and must go no farther than `most`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Limit {
    normal: Columns,
    aim: Column,
    most: Column,
    /// How much farther it could go if the neighbour braked its hardest.
    reserve: Column,
}

impl Limit {
    /// Turns it to the line that parts a pair best, which is square to where they come nearest while they brake.
    #[inline(always)]
    pub fn part<S: Simd>(&mut self, own: &Own<S>, pair: &Pair<S>, at: usize) {
        let (simd, one) = (own.simd, all!(own.simd, 1.0));
        let drift = own.level.keep(pair.velocity * pair.coasting - own.velocity * own.coasting);
        let nearest = own.level.keep(nearest_on(pair.to, drift));
        let (least, merged) = (nearest.dot(nearest).sqrt(), pair.radii * all!(simd, MERGED));
        self.normal.store(at, own.level.keep(merged.less(least).choose(nearest * (one / least), pair.normal)));
    }

    /// Adds its reserve for some lanes.
    #[inline(always)]
    pub fn strain<S: Simd>(&mut self, lanes: Mask<S>, at: usize) {
        let reserve = self.reserve.load(lanes.0, at);
        self.aim.update(at, lanes, self.aim.load(lanes.0, at) + reserve);
        self.most.update(at, lanes, self.most.load(lanes.0, at) + reserve);
    }

    /// Makes it no limit for some lanes.
    #[inline(always)]
    pub fn lift<S: Simd>(&mut self, lanes: Mask<S>, at: usize) {
        self.aim.update(at, lanes, all!(lanes.0, UNLIMITED));
        self.most.update(at, lanes, all!(lanes.0, UNLIMITED));
    }
}

pub(super) struct Safety<S: Simd> {
    level: AllWalk,
    seconds: Floats<S>,
    /// The seconds for which a velocity lasts beyond its braking time, and the least for which any does.
    extra: Floats<S>,
    least: Floats<S>,
    /// The planned deceleration, and half its reciprocal.
    braking: Floats<S>,
    slowness: Floats<S>,
    /// The stop if it brakes as hard as it can.
    shortest: Triple<S>,
    /// The stop if it keeps its velocity, and the direction of that.
    kept: Triple<S>,
    heading: Triple<S>,
    /// The share of a change of stop along its way that comes from braking for longer, and not from its speed.
    tilt: Floats<S>,
    /// The lanes that are far too fast for some limit.
    overrun: Mask<S>,
}

impl<S: Simd> Safety<S> {
    #[inline(always)]
    pub fn new(own: &Own<S>, timing: Timing) -> Self {
        let (simd, braking) = (own.simd, own.acceleration * all!(own.simd, BRAKING));
        let (seconds, slowness) = (all!(simd, timing.seconds), all!(simd, 0.5) / braking);
        let (extra, least) =
            (all!(simd, 0.5 * timing.seconds + timing.doubt), all!(simd, timing.seconds + timing.doubt));
        let (zero, overrun) = (Triple::splat(simd, Vec3::ZERO), seconds.less(seconds));
        let (level, speed) = (own.level, own.velocity.dot(own.velocity).sqrt().max(all!(simd, 1e-3)));
        let (heading, halting) = (level.keep(own.velocity * (all!(simd, 1.0) / speed)), speed * slowness);
        let (shortest, kept, tilt) = (zero, zero, halting / (extra + halting + halting));
        let mut safety =
            Self { level, seconds, extra, least, braking, slowness, shortest, kept, heading, tilt, overrun };
        safety.kept = safety.stop(own.velocity);
        safety.shortest = safety.stop(own.velocity - own.velocity.limited(own.acceleration * seconds));
        safety
    }

    #[inline(always)]
    fn stop(&self, velocity: Triple<S>) -> Triple<S> {
        let velocity = self.level.keep(velocity);
        self.level.keep(velocity * (self.extra + velocity.dot(velocity).sqrt() * self.slowness).max(self.least))
    }

    /// Undoes [`Self::stop`].
    #[inline(always)]
    fn velocity(&self, stop: Triple<S>) -> Triple<S> {
        let (simd, length) = (self.seconds.0, stop.dot(stop).sqrt());
        let root = (self.extra * self.extra + all!(simd, 2.0) * length / self.braking).sqrt();
        self.level.keep(stop * (all!(simd, 1.0) / ((root + self.extra) * all!(simd, 0.5)).max(self.least)))
    }

    /// The velocity that one step's acceleration makes of an intent.
    #[inline(always)]
    fn reached(&self, own: &Own<S>, intent: Triple<S>) -> Triple<S> {
        own.velocity + (intent - own.velocity).limited(own.acceleration * self.seconds)
    }

    /// Finishes the half-plane that [`Limit::part`] began. The neighbour works out the same gap, and takes the rest of it.
    #[inline(always)]
    pub fn see(&mut self, own: &Own<S>, pair: &Pair<S>, scattering: Mask<S>, limit: &mut Limit, at: usize) {
        let (simd, zero, one) = (own.simd, all!(own.simd, 0.0), all!(own.simd, 1.0));
        let (normal, merged) = (self.level.keep(limit.normal.load(simd, at)), pair.radii * all!(simd, MERGED));

        // One that retreats makes room only for as long as the other is braking too.
        let (speed, other_speed) = (own.velocity.dot(normal), zero - pair.velocity.dot(normal));
        let both = own.coasting.min(pair.coasting) * pair.groping.select(all!(simd, TRUST), one);
        let travel = speed * zero.less(speed).select(own.coasting, both);
        let other_travel = other_speed * zero.less(other_speed).select(pair.coasting, both);
        let gap = pair.to.dot(normal) - pair.radii;
        let left = gap - (travel + other_travel).max(zero);

        // Whoever closes the gap needs most of it.
        let lead = (speed - other_speed) / (speed.abs() + other_speed.abs() + all!(simd, 0.1));
        let share = pair.heedless.select(one, all!(simd, 0.5) + all!(simd, 0.4) * lead);
        let room = (speed * own.coasting).max(zero - other_travel.max(zero)) + share * left;
        let (slack, shortest) = (share * pair.radii * all!(simd, TOLERANCE), self.shortest.dot(normal));
        let touching = own.settled | gap.less(pair.radii * all!(simd, 0.25 * TOLERANCE));
        let aim = own.settled.select(room, room - slack);
        let aim = pair.heedless.select(aim, aim.max(shortest + share * gap.min(zero) - slack));
        // Braking does not stop one that comes on regardless. Only a dodge helps.
        let charging = pair.heedless & (speed * all!(simd, 0.5)).max(all!(simd, PARKED)).less(other_speed);
        let present = pair.present & !(charging & left.less(zero) & zero.less(gap));
        let present = present & !(scattering & pair.flags.has(Wish::HEAPED));
        let (binding, room) = (present & merged.less(pair.distance), touching.select(room + slack, room));
        // The other counts on the speed of its retreat, which is not kept by going faster in another direction.
        let retreats = speed.less(zero) & zero.less(other_speed);
        let tilted = normal - self.heading * retreats.select(normal.dot(self.heading) * self.tilt, zero);
        let tilted = self.level.keep(tilted * (one / tilted.dot(tilted).sqrt().max(all!(simd, 0.5))));
        let shift = self.kept.dot(tilted - normal);
        limit.normal.store(at, present.choose(tilted.flat_unless(own.flying), Triple { x: zero, y: zero, z: zero }));
        limit.aim.store(at, present.select(aim + shift, zero));
        limit.most.store(at, binding.select((room + shift).max(self.shortest.dot(tilted)), all!(simd, UNLIMITED)));
        limit.reserve.store(at, other_travel.max(zero) * all!(simd, 1.0 - BRAKING));
        let apart = (pair.radii * all!(simd, APART)).less(pair.distance);
        self.overrun = self.overrun | binding & apart & !charging & overruns(own, shortest, room);
    }

    /// Lets some lanes go on, however much too fast they are for what it has seen so far.
    #[inline(always)]
    pub fn forgive(&mut self, lanes: Mask<S>) {
        self.overrun = self.overrun & !lanes;
    }

    /// A wall's half-plane. The whole gap is the member's to use.
    #[inline(always)]
    pub fn see_fence(&mut self, own: &Own<S>, fence: &Fence, limit: &mut Limit, at: usize) {
        let (normal, gap) = (fence.normal.load(own.simd, at), fence.gap.load(own.simd, at));
        limit.normal.store(at, normal);
        limit.aim.store(at, gap);
        limit.reserve.store(at, all!(own.simd, 0.0));
        let shortest = self.shortest.dot(normal);
        limit.most.store(at, (gap + own.radius * all!(own.simd, TOLERANCE)).max(shortest));
        self.overrun = self.overrun | overruns(own, shortest, gap);
    }

    /// The safe intent that is nearest to `wanted`. It is safe whether the host takes it at once or accelerates to it.
    #[inline(always)]
    pub fn keep(&self, own: &Own<S>, wanted: Triple<S>, limits: &[Limit], at: usize) -> Triple<S> {
        let (simd, sought) = (own.simd, self.stop(wanted));
        let (mut intent, mut wedged) = (wanted, own.speed.less(own.speed));
        let stop = self.slide(sought, limits, at);
        let moved = differs(stop, sought);
        if moved.any() {
            let stop = self.stop(self.velocity(self.slide(stop, limits, at)).limited(own.top_speed));
            // A far stop does not settle between two limits that nearly face each other. One step's worth does.
            let (drawn, share) = self.draw_back(stop, limits, at);
            wedged = moved & share.less(all!(simd, WEDGED));
            intent = moved.choose(self.velocity(wedged.choose(stop, drawn)), wanted);
        }
        let next = self.stop(self.reached(own, intent));
        let unsafe_lanes = wedged | self.draw_back(next, limits, at).1.less(all!(simd, 1.0));
        if unsafe_lanes.any() {
            let next = self.stop(self.reached(own, self.velocity(self.slide(next, limits, at))));
            intent = unsafe_lanes.choose(self.velocity(self.draw_back(next, limits, at).0), intent);
        }
        // A host that sets velocities at once can get a body that fast, and can stop it. Any other brakes its hardest.
        self.overrun.choose(intent * all!(simd, 0.0), intent)
    }

    /// Goes from the shortest stop toward `stop` as far as every limit allows. Also returns that share of the way.
    #[inline(always)]
    fn draw_back(&self, stop: Triple<S>, limits: &[Limit], at: usize) -> (Triple<S>, Floats<S>) {
        let simd = self.seconds.0;
        let (way, mut share) = (self.level.keep(stop - self.shortest), all!(simd, 1.0));
        for limit in limits {
            let normal = self.level.keep(limit.normal.load(simd, at));
            let (wanted, room) = (way.dot(normal), limit.most.load(simd, at) - self.shortest.dot(normal));
            let over = (room + all!(simd, 1e-7)).less(wanted);
            if over.any() {
                share = over.select(share.min(room.max(all!(simd, 0.0)) / wanted), share);
            }
        }
        (self.level.keep(self.shortest + way * share), share)
    }

    /// Moves a stop onto each limit's aim that it is beyond, one after another.
    #[inline(always)]
    fn slide(&self, mut stop: Triple<S>, limits: &[Limit], at: usize) -> Triple<S> {
        let (simd, level) = (stop.x.0, self.level);
        for limit in limits {
            stop = level.keep(stop.kept_within(level.keep(limit.normal.load(simd, at)), limit.aim.load(simd, at)));
        }
        stop
    }
}

/// The point of a stretch that is nearest to the origin.
#[inline(always)]
pub(super) fn nearest_on<S: Simd>(from: Triple<S>, along: Triple<S>) -> Triple<S> {
    let (simd, zero) = (from.x.0, all!(from.x.0, 0.0));
    let share = (zero - from.dot(along)) / along.dot(along).max(all!(simd, 1e-12));
    from + along * share.max(zero).min(all!(simd, 1.0))
}

/// Whether a body whose shortest planned stop goes this far would still go well beyond its room.
#[inline(always)]
fn overruns<S: Simd>(own: &Own<S>, shortest: Floats<S>, room: Floats<S>) -> Mask<S> {
    (room.max(all!(own.simd, 0.0)) + own.radius * all!(own.simd, OVERRUN)).less(shortest * all!(own.simd, HARD))
}

#[inline(always)]
fn differs<S: Simd>(a: Triple<S>, b: Triple<S>) -> Mask<S> {
    all!(a.x.0, 0.0).less((a - b).dot(a - b))
}
