//! A body as those near it see it during a step.

use bytemuck::{Pod, Zeroable};

use super::Wish;
use crate::math::{Point, Vec2, Vec3, max, min};
use crate::memory::SliceExt;

/// The metres in one unit of a peer's position.
pub(crate) const GRAIN: f32 = 1.0 / 65_536.0;
/// The share of its acceleration that a body plans to brake with. The rest covers a host that is weaker than it says.
pub(crate) const BRAKING: f32 = 0.6;
/// The gap, in metres, that bodies like to keep.
pub(crate) const MARGIN: f32 = 0.1;
/// A body starts to step aside this many seconds before it would meet another that does so too.
pub(crate) const HORIZON: f32 = 0.7;
/// The same for one that will not, and the gap in metres at which it means to pass that one.
pub(crate) const LONG_HORIZON: f32 = 1.5;
pub(crate) const BERTH: f32 = 0.3;
/// Metres. Differences of positions wrap round at several times this.
const LONGEST_REACH: f32 = 4096.0;

/// Three rows of four words, which the avoidance turns into columns.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Peer {
    /// In [`GRAIN`]s, wrapping round. Differences are exact, so the two of a pair see exactly opposite normals.
    pub position: [u32; 3],
    pub radius: f32,
    pub velocity: Vec3,
    /// If it brakes from now on, it goes as far as its velocity takes it in this many seconds.
    pub coasting: f32,
    pub wish: Wish,
    /// The same for comrades.
    pub group: u32,
}

/// From one peer to another.
#[inline(always)]
pub(crate) fn between(from: &Peer, to: &Peer) -> Vec3 {
    let apart = |axis: usize| to.position.at(axis).wrapping_sub(from.position.at(axis)) as i32 as f32 * GRAIN;
    Vec3::new(apart(0), apart(1), apart(2))
}

/// Seen from above, all that a body may touch soon.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Sweep {
    pub centre: Vec2,
    pub reach: f32,
}

impl Sweep {
    #[inline(always)]
    pub fn meets(&self, other: &Self) -> bool {
        let reach = self.reach + other.reach;
        (self.centre - other.centre).length_squared() < reach * reach
    }
}

/// How long a step is, and how long after it its intents take effect.
#[derive(Clone, Copy)]
pub(crate) struct Timing {
    pub tick: u32,
    pub seconds: f32,
    pub lag: f32,
    /// The seconds by which that lag may be off, since later steps may be longer.
    pub doubt: f32,
}

/// How long the steps to come are expected to be. It is kept only for a host that is late.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Cadence {
    /// The mean seconds of about the last eight.
    pub usual: f32,
}

impl Cadence {
    pub fn count(&mut self, seconds: f32) {
        let is_alike = (0.5 * seconds..=2.0 * seconds).contains(&self.usual);
        self.usual = if is_alike { self.usual + 0.125 * (seconds - self.usual) } else { seconds };
    }
}

/// Where a body is when the coming intent takes effect, and how it can move.
#[derive(Clone, Copy)]
pub(crate) struct Mover {
    pub position: Point,
    pub velocity: Vec3,
    pub radius: f32,
    pub acceleration: f32,
}

impl Mover {
    /// As others see it. The sweep is relative to `origin`.
    #[inline(always)]
    pub fn freeze(&self, wish: Wish, group: u32, origin: Point, timing: Timing) -> (Peer, Sweep) {
        let Self { position, velocity, radius, acceleration } = *self;
        // A walker brakes on the level, and a step that it climbs does not make that take longer.
        let climb = if wish.flagged & (Wish::FLYING | Wish::OBSTACLE) == 0 { 0.0 } else { velocity.z };
        let (speed, seconds) = (velocity.level().with_height(climb).length(), timing.seconds);
        let coasting = max(speed / (2.0 * BRAKING * acceleration) - 0.5 * seconds, 0.0) + timing.doubt;
        // Adding 1.5 times 2 to the 52 leaves the nearest whole number in the low bits.
        let grains = |metres: f64| (metres * f64::from(1.0 / GRAIN) + 6_755_399_441_055_744.0).to_bits() as u32;
        let grains = [grains(position.x), grains(position.y), grains(position.z)];
        let (horizon, margin) = if wish.is_steered() { (HORIZON, MARGIN) } else { (LONG_HORIZON, 2.0 * BERTH) };
        let half = 0.5 * max(horizon, coasting + 2.0 * seconds);
        let gain = min(acceleration * seconds, 10.0);
        let reach = radius + margin + speed * (half + seconds) + 2.0 * gain * seconds;
        let centre = (position - origin).level() + velocity.level() * half;
        (
            Peer { position: grains, radius, velocity, coasting, wish, group },
            Sweep { centre, reach: min(reach, LONGEST_REACH) + rounding(centre) },
        )
    }
}

/// More than the error in a centre that is this far from the origin.
#[inline(always)]
fn rounding(centre: Vec2) -> f32 {
    (centre.x.abs() + centre.y.abs()) * (4.0 * f32::EPSILON)
}
