//! Gets a member out of the way of a body that heeds nobody and is about to run it down.
//!
//! [`safety`](super::safety) counts on the other to brake. Where that body comes on instead, a few intents are played
//! forward, and the member takes the one nearest to its own that clears it, or else the one that comes closest to that.

use pulp::Simd;

use super::all;
use super::anticipate::PARKED;
use super::pair::{Own, Pair};
use super::safety::{Limit, Safety, nearest_on};
use crate::crowd::MARGIN;
use crate::math::Vec3;
use crate::memory::SliceExt;
use crate::simd::{Floats, Mask, Triple};

/// An intent is played forward to these seconds, in straight pieces.
const TIMES: [f32; 8] = [0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.6, 0.8];
/// An overlap that is this many seconds away counts half, since the other may yet stop or turn.
const DOUBT: f32 = 0.16;
/// The changes of intent that are tried: in this many directions, and by these shares of the top speed.
const DIRECTIONS: u32 = 16;
const EFFORTS: [f32; 3] = [0.2, 0.6, 3.0];
/// The cosine and sine of the angle between two of those directions.
const TURN: [f32; 2] = [0.923_879_5, 0.382_683_43];
/// If none of them clears it, the best is turned by about these radians too.
const TWEAKS: [f32; 6] = [0.2, -0.2, 0.1, -0.1, 0.05, -0.05];
/// An overlap of this share of the radii is not worth desperate measures.
const GRAZE: f32 = 0.02;
/// The metres of clearance that a metre a second of change is worth.
const EFFORT_COST: f32 = 0.001;

/// The heedless neighbour that would reach a member first.
pub(super) struct Charge<S: Simd> {
    seconds: Floats<S>,
    to: Triple<S>,
    velocity: Triple<S>,
    radii: Floats<S>,
    /// Its place in the member's list; negative for none.
    place: Floats<S>,
}

impl<S: Simd> Charge<S> {
    #[inline(always)]
    pub fn new(own: &Own<S>) -> Self {
        let (simd, zero) = (own.simd, Triple::splat(own.simd, Vec3::ZERO));
        let seconds = all!(simd, TIMES.at(TIMES.len() - 1));
        Self { seconds, to: zero, velocity: zero, radii: zero.x, place: all!(simd, -1.0) }
    }

    #[inline(always)]
    pub fn see(&mut self, own: &Own<S>, pair: &Pair<S>, place: usize) {
        let simd = own.simd;
        let comes = pair.present & pair.heedless & pair.velocity.dot(pair.normal).less(all!(simd, -PARKED));
        if !comes.any() {
            return;
        }
        let closing = (own.velocity - pair.velocity).dot(pair.normal).max(all!(simd, 1.0));
        let seconds = pair.gap() / closing;
        let first = comes & seconds.less(self.seconds);
        (self.seconds, self.radii) = (first.select(seconds, self.seconds), first.select(pair.radii, self.radii));
        (self.to, self.velocity) = (first.choose(pair.to, self.to), first.choose(pair.velocity, self.velocity));
        self.place = first.select(all!(simd, place as f32), self.place);
    }

    /// The intent, and the lanes where it had to change to clear the charge. It stays within all other `limits`.
    #[inline(always)]
    pub fn dodge(
        &self,
        own: &Own<S>,
        intent: Triple<S>,
        (safety, limits): (&Safety<S>, &mut [Limit]),
        at: usize,
        seconds: f32,
    ) -> (Triple<S>, Mask<S>) {
        let simd = own.simd;
        let charged = all!(simd, -1.0).less(self.place);
        if !charged.any() {
            return (intent, charged);
        }
        let enough = ((self.to.dot(self.to).sqrt() - self.radii) * all!(simd, 0.5)).min(all!(simd, 2.0 * MARGIN));
        let enough = enough.max(all!(simd, 0.0));
        let (mut best, mut merit) = (intent, self.clearance(own, intent, seconds));
        let hit = charged & merit.less(enough * all!(simd, 0.5));
        if !hit.any() {
            return (intent, hit);
        }
        for (place, limit) in limits.iter_mut().enumerate() {
            limit.lift(hit & (self.place - all!(simd, place as f32)).abs().less(all!(simd, 0.5)), at);
        }
        let (mut failing, mut chosen) = (hit, intent);
        // A member that finds no way out counts on its neighbours' braking harder than they plan to.
        for is_desperate in [false, true] {
            let (mut way, [cos, sin]) = (Vec3::FORWARD, TURN);
            let sweep = DIRECTIONS as usize * EFFORTS.len();
            for turn in 0..sweep + if is_desperate { TWEAKS.len() } else { 0 } {
                if turn % EFFORTS.len() == 0 {
                    way = Vec3::new(way.x * cos - way.y * sin, way.x * sin + way.y * cos, 0.0);
                }
                let change = match turn.checked_sub(sweep) {
                    None => {
                        Triple::splat(simd, way * EFFORTS.at(turn % EFFORTS.len()))
                            * own.top_speed.min(all!(simd, 20.0))
                    }
                    Some(tweak) => {
                        chosen + chosen.level().right().with_height(all!(simd, 0.0)) * all!(simd, TWEAKS.at(tweak))
                    }
                };
                let tried = safety.keep(own, (own.velocity + change).limited(own.top_speed), limits, at);
                let cost = (tried - intent).dot(tried - intent).sqrt() * all!(simd, EFFORT_COST);
                let worth = self.clearance(own, tried, seconds).min(enough) - cost;
                let better = failing & merit.less(worth);
                (best, chosen) = (better.choose(tried, best), better.choose(change, chosen));
                merit = better.select(worth, merit);
            }
            failing = failing & merit.less(self.radii * all!(simd, -GRAZE));
            if !failing.any() {
                break;
            }
            limits.iter_mut().for_each(|limit| limit.strain(failing, at));
        }
        (best, hit)
    }

    /// The least gap while the member accelerates to `intent` in steps of `seconds`, and the other keeps on.
    #[inline(always)]
    fn clearance(&self, own: &Own<S>, intent: Triple<S>, seconds: f32) -> Floats<S> {
        let (simd, change, drift) = (own.simd, intent - own.velocity, self.velocity - own.velocity);
        let (step, half) = (all!(simd, seconds), all!(simd, 0.5));
        let gaining = (change.dot(change).sqrt() / own.acceleration).max(step);
        let (mut from, mut least) = (self.to, self.to.dot(self.to).sqrt() - self.radii);
        for time in TIMES {
            let (time, weight) = (all!(simd, time), 1.0 / (1.0 + time * time / (DOUBT * DOUBT)));
            let spent = time.min(gaining);
            let to = self.to + drift * time - change * (half * spent * (spent + step) / gaining + (time - spent));
            let nearest = nearest_on(from, to - from);
            let gap = nearest.dot(nearest).sqrt() - self.radii;
            (from, least) = (to, least.min(gap.max(gap * all!(simd, weight))));
        }
        least
    }
}
