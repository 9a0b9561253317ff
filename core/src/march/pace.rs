//! The pivot's pace: the fastest at which every unit can still make up its lag.

use pulp::{Simd, WithSimd};

use super::lanes::{Lanes, REVIEW_SECONDS};
use super::order::{Hindrance, ProgressFlags, SignalFlags};
use super::ribbon::StationFlags;
use super::stride::{LEASH, Strides};
use super::{Build, Conditions, MarchPhase, Marcher, MarcherFlags, Marching, raise, waypoint_after};
use crate::intent::{Member, MemberFlags};
use crate::math::{least, max, min, most, sqrt};
use crate::simd::{Column, Floats, MAX_LANES, Mask, lane_starts};
use crate::steering::{Block, Gathered};

/// A unit that is this many metres behind its slot would have the pivot stand: one that moves, and one that cannot.
const STANDING_LAG: f32 = 7.0;
const STUCK_LAG: f32 = 5.0;
/// The pivot keeps this share of its pace all the same, lest those who wait block the one that they wait for.
const LEAST_SHARE: f32 = 0.15;
/// Units that are behind go at up to this many times the pace ordered.
pub(crate) const HURRY: f32 = 1.3;
/// A unit within this many metres of its slot's rank is not behind.
const IN_RANK: f32 = 1.0;
/// A squad of more units than this waits longer in proportion, since its rear has to queue behind the rest.
const QUEUE: f32 = 20.0;
/// The share of the units' acceleration that the pivot uses.
const EFFORT: f32 = 0.8;
/// A unit whose top speed is under this many metres a second cannot move.
pub(super) const ROOTED: f32 = 0.02;
/// A pivot that is slower than this many metres a second stands.
const IDLE: f32 = 0.02;
/// A march goes on blindly for this long while the host has not answered, so that an order is obeyed at once.
const GRACE_SECONDS: f32 = 0.5;
/// A march whose way has yet to be found goes this many metres straight toward its goal.
const UNROUTED_METRES: f32 = 2.0;

/// What the units that count tell the pivot.
pub(super) struct Tally {
    /// The pace ordered, which may be infinite.
    ordered: f32,
    hurrying_speed: f32,
    is_loose: bool,
    /// How quickly its patience runs out with one that can move.
    haste: f32,
    count: f32,
    /// The top speed that the squad keeps to, and the least acceleration.
    top_speed: f32,
    acceleration: f32,
    /// The fastest that the laggards allow, and the body that sets that.
    allowed: f32,
    laggard: u32,
    /// Whether a unit that cannot move is being waited for.
    awaits: bool,
    /// Whether one that was given up is on its way.
    expects: bool,
    /// Sums of the units' densities and lags, and the least and most lag.
    densities: f32,
    lags: f32,
    lag_range: [f32; 2],
    most_astray: f32,
    pub span: [f32; 2],
}

impl Tally {
    pub fn new(ordered: f32, units: usize, &Lanes { is_loose, hurrying_speed, .. }: &Lanes<'_>) -> Self {
        let (far, none) = (f32::MAX, [f32::MAX, -f32::MAX]);
        Self {
            ordered,
            hurrying_speed,
            is_loose,
            haste: min(QUEUE / units as f32, 1.0),
            count: 0.0,
            top_speed: if is_loose { 0.0 } else { far },
            acceleration: far,
            allowed: far,
            laggard: 0,
            awaits: false,
            expects: false,
            densities: 0.0,
            lags: 0.0,
            lag_range: none,
            most_astray: 0.0,
            span: none,
        }
    }

    /// Counts a unit after its stride, unless the squad has given it up. Returns what to raise.
    #[inline(always)]
    pub fn count(
        &mut self,
        marcher: &mut Marcher,
        member: &Member,
        body: &Gathered,
        (strides, lane): (&Strides, usize),
        conditions: &Conditions<'_>,
    ) -> u32 {
        let (lag, astray, density) = (strides.lag.get(lane), strides.astray.get(lane), strides.density.get(lane));
        let is_stuck = member.is_stuck(conditions.stall_seconds) || body.top_speed < ROOTED;
        if marcher.is_straggler() && (is_stuck || lag > IN_RANK) {
            // On a ground the way is known to be open, so one that queues will come too.
            let walks = member.stalled < 0.5 && member.flags.contains(MemberFlags::MOVING);
            self.expects |= !is_stuck && (walks || conditions.terrain.is_some());
            return 0;
        }
        marcher.flags.remove(MarcherFlags::STRAGGLER);
        // One that is on its way is worth waiting for, but not for ever.
        let waiting = match () {
            _ if is_stuck && (lag > IN_RANK || body.top_speed < ROOTED) => 1.0,
            _ if lag > STANDING_LAG && !self.is_loose => self.haste * if member.stalled > 0.5 { 1.0 } else { 0.25 },
            _ => -1.0,
        };
        self.awaits |= is_stuck && lag > IN_RANK && !self.is_loose;
        let allowed = min(body.top_speed, self.hurrying_speed)
            * min(density, 1.0 - lag * if is_stuck { 1.0 / STUCK_LAG } else { 1.0 / STANDING_LAG });
        if allowed < self.allowed && !self.is_loose {
            (self.allowed, self.laggard) = (allowed, marcher.body);
        }
        if body.top_speed >= ROOTED {
            self.top_speed =
                if self.is_loose { max(self.top_speed, body.top_speed) } else { min(self.top_speed, body.top_speed) };
            self.acceleration = min(self.acceleration, body.acceleration);
        }
        let ([least, most], [tail, front]) = (self.lag_range, self.span);
        (self.lag_range, self.span) =
            ([min(least, lag), max(most, lag)], [min(tail, marcher.place), max(front, marcher.place)]);
        (self.count, self.densities, self.lags) = (self.count + 1.0, self.densities + density, self.lags + lag);
        self.most_astray = max(self.most_astray, astray);
        marcher.wait(waiting * conditions.seconds, conditions.patience)
    }

    /// [`Self::count`] for a whole block, if every unit in it is led, on the ribbon and not waited for. Otherwise it
    /// counts none, and returns false.
    #[inline(always)]
    pub fn count_in_step(
        &mut self,
        block: &Block,
        (marchers, members): (&[Marcher], &[Member]),
        strides: &Strides,
        conditions: &Conditions<'_>,
    ) -> bool {
        let is_in_step = |(marcher, member): (&Marcher, &Member)| {
            !marcher.is_straggler()
                & (marcher.waited == 0.0)
                & !member.flags.intersects(MemberFlags::APART)
                & !member.is_stuck(conditions.stall_seconds)
        };
        !self.is_loose
            && marchers.iter().zip(members).all(is_in_step)
            && conditions.backend.run(CountBlock { tally: self, block, marchers, strides })
    }

    pub fn mean_lag(&self) -> f32 {
        self.lags / max(self.count, 1.0)
    }

    fn mean_density(&self) -> f32 {
        if self.count > 0.0 { self.densities / self.count } else { 1.0 }
    }

    pub fn is_squeezed(&self) -> bool {
        self.mean_density() < 0.95
    }

    /// Whether units are so far out of their places that others might be nearer to them.
    pub fn is_out_of_order(&self, build: &Build) -> bool {
        let ([least, most], rank) = (self.lag_range, build.pitch() * self.mean_density());
        !self.is_loose && (most - least > rank || self.most_astray > 0.6 * build.pitch())
    }

    /// Whether all of so many units are near enough to their slots for those to be their targets.
    pub fn is_in_ranks(&self, units: usize) -> bool {
        let [least, most] = self.lag_range;
        self.count == units as f32 && least > -LEASH[0] && most < LEASH[1]
    }

    /// The pace at which nothing holds the squad back.
    fn full_pace(&self) -> f32 {
        if self.top_speed < f32::MAX && self.count > 0.0 { min(self.ordered, self.top_speed) } else { 0.0 }
    }

    /// The pace that the units allow, as the speed of a slot in the open.
    fn pace(&self) -> f32 {
        let [least_lag, _] = self.lag_range;
        let most = self.full_pace() * self.mean_density();
        // With nobody to set the pace, the foremost does.
        let allowed = if self.is_loose { most * (1.0 - least_lag / STANDING_LAG) } else { self.allowed };
        min(max(allowed, if self.awaits { 0.0 } else { LEAST_SHARE * most }), most)
    }
}

struct CountBlock<'k> {
    tally: &'k mut Tally,
    block: &'k Block,
    marchers: &'k [Marcher],
    strides: &'k Strides,
}

impl WithSimd for CountBlock<'_> {
    type Output = bool;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> bool {
        let Self { tally, block, marchers, strides } = self;
        let (units, far) = ((1 << marchers.len().min(MAX_LANES)) - 1, Floats::splat(simd, f32::MAX));
        let (mut in_step, mut allowed) = (0, Column::splat(0.0));
        // The greatest of each is kept as the least of its opposite.
        let [mut top_speed, mut acceleration, mut least_lag, mut most_lag, mut tail, mut front, mut astray] = [far; 7];
        for at in lane_starts::<S>() {
            let (body, present) = (block.bodies(simd, at), Mask::of_bits(simd, units >> at));
            let (lag, place) = (strides.lag.load(simd, at), strides.place.load(simd, at));
            let (one, minus) = (Floats::splat(simd, 1.0), Floats::splat(simd, -1.0));
            let keeps_up =
                lag.less(Floats::splat(simd, STANDING_LAG)) & Floats::splat(simd, ROOTED).less(body.top_speed);
            in_step |= (body.steered & keeps_up & minus.less(place)).bits() << at;
            let share = strides.density.load(simd, at).min(one - lag * Floats::splat(simd, 1.0 / STANDING_LAG));
            allowed.store(at, body.top_speed.min(Floats::splat(simd, tally.hurrying_speed)) * share);
            top_speed = top_speed.min(present.select(body.top_speed, far));
            acceleration = acceleration.min(present.select(body.acceleration, far));
            least_lag = least_lag.min(present.select(lag, far));
            most_lag = most_lag.min(present.select(lag * minus, far));
            tail = tail.min(present.select(place, far));
            front = front.min(present.select(place * minus, far));
            astray = astray.min(present.select(strides.astray.load(simd, at) * minus, far));
        }
        if in_step & units != units {
            return false;
        }
        for (lane, marcher) in marchers.iter().enumerate().take(MAX_LANES) {
            if allowed.get(lane) < tally.allowed {
                (tally.allowed, tally.laggard) = (allowed.get(lane), marcher.body);
            }
            tally.densities += strides.density.get(lane);
            tally.lags += strides.lag.get(lane);
        }
        tally.count += marchers.len() as f32;
        tally.top_speed = min(tally.top_speed, top_speed.least());
        tally.acceleration = min(tally.acceleration, acceleration.least());
        tally.lag_range = [min(tally.lag_range[0], least_lag.least()), max(tally.lag_range[1], -most_lag.least())];
        tally.span = [min(tally.span[0], tail.least()), max(tally.span[1], -front.least())];
        tally.most_astray = max(tally.most_astray, -astray.least());
        true
    }
}

/// The speed from which `distance` is enough to stop in.
fn stopping_speed(distance: f32, braking: f32, seconds: f32) -> f32 {
    min(sqrt(2.0 * braking * max(distance, 0.0)), max(distance, 0.0) / seconds)
}

impl Marching<'_> {
    /// The pace ordered for where the pivot is; infinite for the fastest possible.
    pub(super) fn ordered_pace(&self) -> f32 {
        let pace = waypoint_after(self.path, self.record.order.along).pace;
        if pace > 0.0 { pace } else { 1e18 }
    }

    /// Whether the station past the limit is known to be out of reach, rather than not known.
    fn is_closed(&self) -> bool {
        let next = self.stations.get(self.record.progress.limit as usize + 1);
        next.is_some_and(|station| station.flags.contains(StationFlags::CLOSED))
    }

    /// Where the leg ends for the pivot, and the place that nobody passes in this step.
    pub(super) fn stopping_places(&mut self, conditions: &Conditions<'_>) -> [f32; 2] {
        let (is_closed, progress) = (self.is_closed(), self.record.progress);
        let Some(ribbon) = self.ribbon() else { return [0.0; 2] };
        let place_of = |along: f64| {
            let distance = (along - progress.origin_along) as f32;
            let is_laid = distance <= ribbon.at(ribbon.end()).ahead.along;
            if is_laid { ribbon.place_where(distance, progress.place, |it| it.along) } else { ribbon.end() }
        };
        let (end, [_, front]) = (place_of(progress.leg[1]), progress.span);
        // Files need some of the way ahead to close up in.
        let blind = progress.limit - 0.5 * progress.build.lookahead() / progress.spacing;
        let is_blind = !is_closed && progress.limit < ribbon.end() && blind < front + 2.0 && progress.limit < end;
        let limit = match () {
            _ if is_closed => progress.limit - 0.25,
            _ if is_blind && progress.unanswered_seconds > GRACE_SECONDS => blind,
            _ if progress.flags.contains(ProgressFlags::UNROUTED) => {
                let farthest = progress.origin_along + f64::from(max(progress.build.front, 0.0) + UNROUTED_METRES);
                max(place_of(farthest), progress.place)
            }
            _ => ribbon.end(),
        };
        self.record.progress.unanswered_seconds =
            if is_blind { progress.unanswered_seconds + conditions.seconds } else { 0.0 };
        [end, limit]
    }

    /// Moves the pivot at its last speed, and sets the next. Returns what the end of the step has to do.
    pub(super) fn advance_pivot(&mut self, tally: &Tally, [end, limit]: [f32; 2], conditions: &Conditions<'_>) -> u32 {
        let (seconds, progress, is_closed) = (conditions.seconds, self.record.progress, self.is_closed());
        let Some(ribbon) = self.ribbon() else { return 0 };
        let run_at = |place: f32| ribbon.at(place).run(0.5);
        // Units that are all ahead of their slots do not wait for the pivot.
        let [_, most_lag] = tally.lag_range;
        let skipped = if tally.count > 0.0 && most_lag < -IN_RANK { -tally.mean_lag() } else { 0.0 };
        let (here, end_run) = (run_at(progress.place), run_at(end));
        let shut_run = if limit < ribbon.end() { run_at(limit) - max(progress.build.front, 0.0) } else { f32::MAX };
        let run = max(min(here + progress.speed * seconds + skipped, min(end_run, shut_run)), here);
        let place = max(ribbon.place_where(run, progress.place, |station| station.run(0.5)), progress.place);
        let along = progress.origin_along + f64::from(self.distance_at(place));

        let [_, leg_end] = progress.leg;
        let ends_here = self.distance_at(end) + 1e-2 >= (leg_end - progress.origin_along) as f32;
        let (effort, full) = (EFFORT * min(tally.acceleration, 1e3), tally.full_pace());
        let left = min(if ends_here { end_run } else { f32::MAX }, shut_run) - run;
        let is_limited = progress.signal.flags.contains(SignalFlags::LIMITED);
        let signalled = if is_limited { progress.signal.pace_limit * tally.mean_density() } else { f32::MAX };
        // On a ground the way is known to be open, so only its units held it, and one of them can go on now.
        let is_free =
            conditions.terrain.is_some() && tally.pace() > IDLE && stopping_speed(left, effort, seconds) > IDLE;
        if is_free && !is_closed && self.record.phase() == MarchPhase::Blocked {
            self.record.set_phase(MarchPhase::Marching);
        }
        let pace = if self.record.phase() == MarchPhase::Blocked { 0.0 } else { min(tally.pace(), signalled) };
        let speed = min(min(pace, stopping_speed(left, effort, seconds)), progress.speed + effort * seconds);

        let hindrance = match () {
            _ if pace >= 0.95 * full => Hindrance::None,
            _ if signalled <= pace => Hindrance::Squad,
            _ if tally.is_squeezed() && !tally.awaits => Hindrance::Narrow,
            _ if self.is_in_bend() && !tally.awaits => Hindrance::Bend,
            _ => Hindrance::Laggard,
        };
        let has_arrived = ends_here && run >= end_run - 1e-3;
        // A wall just past the goal stops the front rank, but its slots are about to be moved off that wall.
        let is_shut = is_closed && run >= shut_run - 0.05;
        let has_arrived = has_arrived || (is_shut && ends_here && limit + 2.0 >= end);
        let (order, progress) = (&mut self.record.order, &mut self.record.progress);
        (progress.place, order.along) =
            if has_arrived { (end, leg_end) } else { (place, most(least(along, leg_end), order.along)) };
        (progress.speed, progress.hindrance, progress.laggard) = (speed, hindrance as u32, tally.laggard);
        progress.span = if tally.count > 0.0 { tally.span } else { [place; 2] };
        progress.review_seconds =
            if progress.review_seconds >= REVIEW_SECONDS { 0.0 } else { progress.review_seconds } + seconds;
        let waits = is_limited || tally.awaits || (tally.count == 0.0 && tally.expects);
        let is_idle = speed < IDLE && !waits;
        progress.idle_seconds = if is_idle { progress.idle_seconds + seconds } else { 0.0 };
        let is_last = self.path.last().is_none_or(|point| point.along <= leg_end);
        let gives_up = progress.idle_seconds > conditions.patience + 1.0;
        match () {
            _ if self.record.phase() == MarchPhase::Blocked => 0,
            _ if has_arrived && (is_last || most_lag < IN_RANK || gives_up) => raise::REACHED,
            _ if !has_arrived && (is_shut || gives_up) => raise::BLOCKED,
            _ => 0,
        }
    }

    /// Whether the way turns under the squad, or did just behind it.
    fn is_in_bend(&self) -> bool {
        let [_, front] = self.record.progress.span;
        self.ribbon().is_some_and(|ribbon| ribbon.at(0.0).heading().dot(ribbon.at(front).heading()) < 0.995)
    }
}
