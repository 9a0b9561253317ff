//! Paces a group's members so that all reach their goals at once.
//!
//! Straight, synchronised paths from a least-squares assignment cannot collide (Turpin, Michael and Kumar, 2014).

use pulp::{Simd, WithSimd};

use super::seek::{ARRIVAL_BRAKING, settling_seconds, stopping_rates};
use super::{Block, Frame, Workspace};
use crate::intent::MemberFlags;
use crate::math::{max, min};
use crate::simd::{Column, Floats, MAX_LANES, Triple, Words, lane_starts};

impl Workspace<'_> {
    /// Slows the nearer members of a lone group, and returns the seconds that all will take.
    ///
    /// Nobody waits for a member that is stuck, or much farther off than the rest.
    #[inline(never)]
    pub fn arrive_together(&mut self, frame: &Frame<'_>) -> f32 {
        frame.backend.run(Together { blocks: self.used(), settling: settling_seconds(frame.seconds) })
    }
}

struct Together<'k> {
    blocks: &'k mut [Block],
    settling: f32,
}

impl WithSimd for Together<'_> {
    type Output = f32;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> f32 {
        let Self { blocks, settling } = self;
        macro_rules! all {
            ($value:expr) => {
                Floats::splat(simd, $value)
            };
        }
        let (mut sum, mut counted) = (0.0, 0);
        for block in blocks.iter_mut() {
            for at in lane_starts::<S>() {
                let (error, feed) = (block.error.load(simd, at), block.feed.load(simd, at));
                let error = Triple { z: error.z * block.height.load(simd, at), ..error };
                let limit = block.speed_limit.load(simd, at);
                let (distance, spare) =
                    (error.dot(error).sqrt(), (limit - feed.dot(feed).sqrt()).max(all!(0.25) * limit));
                let status = bytemuck::cast::<_, Column>(block.status).words(simd, at);
                let counts = status.equals(Words::splat(simd, MemberFlags::VALID.bits()))
                    & all!(0.0).less(spare)
                    & block.stalled.load(simd, at).less(all!(1.0));
                let braking = all!(ARRIVAL_BRAKING) * block.acceleration.load(simd, at);
                block.arrival.store(at, counts.select(distance / spare, all!(-1.0)));
                block.braking_rate.store(at, stopping_rates(distance, braking, all!(settling)));
                counted += counts.bits().count_ones();
            }
            // In order, so that every width rounds alike.
            sum = (0..MAX_LANES).fold(sum, |sum, lane| sum + max(block.arrival.get(lane), 0.0));
        }
        let (mut longest, mut rate, others) = (all!(0.0), all!(f32::MAX), all!(max(counted as f32 - 1.0, 1.0)));
        for block in blocks.iter() {
            for at in lane_starts::<S>() {
                let seconds = block.arrival.load(simd, at);
                let patience = all!(3.0) + all!(3.0) * (all!(sum) - seconds) / others;
                let awaited = all!(-1.0).less(seconds) & seconds.less(all!(f32::INFINITY)) & !patience.less(seconds);
                longest = awaited.select(all!(0.0) - seconds, all!(0.0)).min(longest);
                rate = awaited.select(block.braking_rate.load(simd, at), rate).min(rate);
            }
        }
        let longest = 0.0 - longest.least();
        let rate = min(1.0 / longest, rate.least());
        for block in blocks {
            for at in lane_starts::<S>() {
                // A modifier that hurries a member has lifted its cap already.
                let own = block.rate.load(simd, at);
                block.rate.store(at, all!(f32::MAX).less(own).select(all!(f32::INFINITY), all!(rate)));
            }
        }
        longest
    }
}
