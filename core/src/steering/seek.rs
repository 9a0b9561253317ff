//! The velocity that each member wants, before it gives way.

use pulp::{Simd, WithSimd};

use super::give_way::{BRAKING, MARGIN, reaction_seconds};
use super::obstacle::{BERTH, HORIZON};
use super::workspace::{Block, Workspace};
use super::{Flow, Frame, Pass};
use crate::math::{max, sqrt};
use crate::simd::{Floats, MAX_LANES, Mask, Triple, lane_starts};

/// The share of its acceleration that a member plans to brake with. The rest absorbs disturbances.
const ARRIVAL_BRAKING: f32 = 0.65;
/// Below this speed, in metres a second, a target counts as standing.
pub(super) const STILL: f32 = 0.02;

/// The time constant of the last stretch. It is longer than a step, so that no step overshoots.
#[inline(always)]
fn settling_seconds(step: f32) -> f32 {
    max(0.16, 1.6 * step)
}

/// The highest speed from which `distance` is enough to react for `reaction` seconds and then brake, over `distance`.
#[inline(always)]
pub(crate) fn stopping_rate(distance: f32, braking: f32, reaction: f32) -> f32 {
    2.0 / (sqrt(reaction * reaction + 2.0 * distance / braking) + reaction)
}

/// The share of its distance that a member closes in a second, speed limits aside.
#[inline(always)]
pub(super) fn closing_rate(distance: f32, acceleration: f32, step: f32) -> f32 {
    stopping_rate(distance, ARRIVAL_BRAKING * acceleration, settling_seconds(step))
}

/// Fills in velocity, response, stall time and reach. Returns who might meet whom.
pub(super) fn seek(work: &mut Workspace<'_>, frame: &Frame<'_>, pass: &Pass<'_>) -> Risks {
    frame.backend.run(Seek { count: work.count, blocks: work.used(), seconds: frame.seconds, pass })
}

/// What the careful code has to look at. Most groups need none of it.
pub(super) struct Risks {
    pub each_other: bool,
    pub leader: bool,
}

struct Seek<'k> {
    blocks: &'k mut [Block],
    count: usize,
    seconds: f32,
    pass: &'k Pass<'k>,
}

impl WithSimd for Seek<'_> {
    type Output = Risks;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Risks {
        let Self { blocks, count, seconds, pass } = self;
        macro_rules! all {
            ($value:expr) => {
                Floats::splat(simd, $value)
            };
        }
        let (zero, one, tiny, height) = (all!(0.0), all!(1.0), all!(1e-12), all!(pass.height_weight()));
        let settling = all!(settling_seconds(seconds));
        let (spin, spacing) = match pass.flow {
            Flow::Rigid { spin, spacing } => (spin, spacing),
            Flow::Loose(_) => (0.0, 0.0),
        };
        // Each loop is a long chain of roots and divisions. Keeping them short lets the processor overlap blocks.
        for block in blocks.iter_mut() {
            for at in lane_starts::<S>() {
                let (error, feed) = (block.error.load(simd, at), block.feed.load(simd, at));
                let slowness = one / block.acceleration.load(simd, at).max(all!(1e-4));
                let distance = error.weighted_squared(height).sqrt();
                let root = (settling * settling + all!(2.0 / ARRIVAL_BRAKING) * distance * slowness).sqrt();
                let rate = (all!(2.0) / (root + settling)).min(block.rate.load(simd, at));

                // A walker climbs only as it advances, so a body that the ground holds above its slot still rests.
                let feed_squared = feed.weighted_squared(one);
                let climb = distance * rate + all!(0.3) * feed_squared.sqrt() + height * all!(f32::MAX);
                let mut closing = error * rate;
                closing.z = closing.z.min(climb).max(zero - climb);
                let wanted = feed + closing;

                let wanted_speed = wanted.weighted_squared(one).sqrt();
                let resting = distance.less(block.rest.load(simd, at)) & feed_squared.less(all!(STILL * STILL));
                let limited = (block.speed_limit.load(simd, at) / wanted_speed.max(tiny)).min(one);
                let share = resting.select(zero, limited * block.scale.load(simd, at));
                block.velocity.store(at, wanted * share);
            }
        }
        let (mut strays, mut threatened) = (one.less(zero), one.less(zero));
        for (index, block) in blocks.iter_mut().enumerate() {
            for at in lane_starts::<S>() {
                let (actual, prediction) = (block.actual.load(simd, at), block.prediction.load(simd, at));
                let (velocity, slowness) =
                    (block.velocity.load(simd, at), one / block.acceleration.load(simd, at).max(all!(1e-4)));
                let away = block.target.load(simd, at) - block.position.load(simd, at);
                let away = away.weighted_squared(height).sqrt();
                let response = (away - block.rest.load(simd, at))
                    / (block.catch_up.load(simd, at) - block.rest.load(simd, at)).max(tiny);
                block.response.store(at, response.max(zero).min(one));

                // Linear in the body's velocity, so that noise on positions averages out.
                let (speed_squared, error) = (velocity.dot(velocity), block.error.load(simd, at));
                let progress = actual.dot(velocity) / speed_squared.max(tiny);
                let trying =
                    all!(0.1 * 0.1).less(speed_squared) & all!(0.15 * 0.15).less(error.weighted_squared(height));
                let change = trying.select((one - all!(4.0) * progress).max(all!(-12.0)).min(all!(12.0)), all!(-4.0));
                let stalled = block.stalled.load(simd, at) + change * all!(seconds);
                block.stalled.store(at, stalled.max(zero).min(all!(2.0 * pass.group.stall_seconds)));

                let common = match pass.flow {
                    Flow::Rigid { .. } => prediction,
                    Flow::Loose(velocity) => Triple::splat(simd, velocity),
                };
                let drift =
                    (velocity - common).weighted_squared(height).max((actual - common).weighted_squared(height));
                let drift = drift.sqrt() + all!(spin) * away;
                let stopping = drift * (all!(reaction_seconds(seconds)) + drift * slowness * all!(1.0 / BRAKING));
                let reach = block.radius.load(simd, at) + all!(0.5 * MARGIN) + stopping;
                block.reach.store(at, reach);
                let outside_its_cell = all!(0.5 * spacing).less(reach + away);
                let present = Mask::below(simd, index * MAX_LANES + at, count);
                strays = strays | (outside_its_cell & present);

                if let Some(leader) = &pass.leader {
                    let between =
                        Triple::splat(simd, leader.position - pass.group.origin) - block.position.load(simd, at);
                    let (between, own) = (Triple { z: zero, ..between }, Triple::splat(simd, leader.velocity));
                    let closing = between.dot(velocity - own).max(between.dot(actual - own)).max(zero);
                    let clearance = block.radius.load(simd, at) + all!(leader.radius + BERTH + 0.01);
                    let room = between.dot(between) - clearance * clearance;
                    threatened = threatened | (room.less(closing * all!(2.0 * HORIZON)) & present);
                }
            }
        }
        Risks { each_other: count > 1 && strays.any(), leader: threatened.any() }
    }
}
