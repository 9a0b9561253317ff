//! A squad's pivot as a follower.

use bytemuck::{Pod, Zeroable};

use super::station::{Scene, Walker};
use super::{Orders, Station};
use crate::math::{Vec2, Vec3, max, min};
use crate::trail::Trail;

/// The share of its slowest unit's speed that a pivot travels with. The rest lets units turn and keep their slots.
const TRAVEL: f32 = 0.85;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Escort {
    pub orders: Orders,
    pub station: Station,
    /// The pivot's. Like the station, it may restart from zero.
    pub velocity: Vec3,
}

/// What a squad's units can keep up with.
#[derive(Clone, Copy)]
pub(crate) struct Pace {
    pub top_speed: f32,
    pub acceleration: f32,
    /// The farthest that a slot is from the pivot.
    pub extent: f32,
}

impl Escort {
    /// Steers a pivot at `position` from the leader through one step. Returns its move, and its new heading.
    pub fn advance(&mut self, trail: Trail<'_>, pivot: (Vec3, Vec2), pace: Pace, time: (u32, f32)) -> (Vec3, Vec2) {
        let ((position, heading), (tick, seconds)) = (pivot, time);
        let scene = Scene::new(trail, 0.0, seconds, tick);
        [self.station.depth, self.station.lateral] = self.orders.place();
        let (top_speed, acceleration) = (TRAVEL * pace.top_speed, 0.5 * pace.acceleration);
        let walker =
            Walker { position, radius: 0.0, top_speed, acceleration, apart: false, blocked: false, predecessor: None };
        let aim = self.station.advance(&scene, &self.orders, &walker);
        let wanted = (aim.feed + (aim.goal - position) * scene.rate).limited(aim.speed_limit);
        let wanted = if wanted.length_squared() < 1e-3 { Vec3::ZERO } else { wanted };
        self.velocity += (wanted - self.velocity).limited(acceleration * seconds);

        // The squad takes a reversal as an about-face. Otherwise it wheels with the speed that the outer file has left.
        let goal = self.station.heading;
        let spin = min(max(pace.top_speed - self.velocity.length(), 0.0) / max(pace.extent, 0.1), 2.0);
        let wheels = goal.dot(heading) > -0.6 && (goal - heading).length() > spin * seconds;
        let turn = heading.right() * (spin * seconds * heading.cross(goal).signum());
        (self.velocity * seconds, (heading + turn).direction().filter(|_| wheels).unwrap_or(goal))
    }
}
