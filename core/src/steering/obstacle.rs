//! Giving way to what does not give way itself: the leader, and the obstacles that the host names.

use super::Pass;
use super::give_way::{Agent, MARGIN, closing_speed};
use super::seek::STILL;
use super::workspace::{Presence, Workspace};
use crate::intent::ObstacleRecord;
use crate::math::{Vec2, Vec3, clamp, max, min, sqrt};
use crate::memory::SliceExt;

/// A member starts to step aside this many seconds before it would be hit.
pub(super) const HORIZON: f32 = 1.5;
/// The gap, in metres, at which it means to pass.
pub(super) const BERTH: f32 = 0.3;
/// A dodge that needs this share of a member's acceleration comes before all else that it wants.
const URGENT: f32 = 0.3;
/// Metres between two rims, straight up, that put an obstacle on another floor.
const STOREY: f32 = 1.5;

/// An obstacle relative to the group's origin. [`seek`](super::seek) reads the fields by position.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Disc {
    pub position: Vec3,
    pub velocity: Vec3,
    pub radius: f32,
}

/// Each with the rise or drop past which it is out of the way.
#[inline(always)]
fn discs<'p>(pass: &'p Pass<'_>) -> impl Iterator<Item = (Disc, f32)> + 'p {
    let disc = |&ObstacleRecord { position, velocity, radius }| Disc {
        position: position - pass.group.origin,
        velocity,
        radius,
    };
    let leader =
        (pass.leader.radius >= 0.0).then_some((pass.leader, if pass.height > 0.0 { STOREY } else { f32::MAX }));
    leader.into_iter().chain(pass.obstacles.iter().map(move |obstacle| (disc(obstacle), STOREY)))
}

impl Disc {
    /// The way to the obstacle seen from above, unless it is more than `storey` above or below.
    #[inline(always)]
    fn seen_from(&self, position: Vec3, radius: f32, storey: f32) -> Option<Vec2> {
        let between = self.position - position;
        (between.z.abs() - radius - self.radius < storey).then_some(between.level())
    }
}

/// The seconds to the closest approach, if a body with the velocity `relative` soon comes within `clearance`.
#[inline(always)]
fn meeting(between: Vec2, relative: Vec2, clearance: f32) -> Option<f32> {
    let (closing, room) = (between.dot(relative), between.length_squared() - clearance * clearance);
    if 2.0 * HORIZON * max(closing, 0.0) <= room {
        return None;
    }
    let soonest = clamp(closing / max(relative.length_squared(), 1e-9), 0.0, HORIZON);
    ((between - relative * soonest).length_squared() < clearance * clearance).then_some(soonest)
}

/// Turns each velocity that would hit an obstacle soon onto a course that clears it: the edge of its velocity
/// obstacle (Fiorini and Shiller, 1998). Returns whether any member is near enough to need care.
#[inline(never)]
pub(super) fn dodge(work: &mut Workspace<'_>, pass: &Pass<'_>) -> bool {
    let mut near = false;
    for (disc, storey) in discs(pass) {
        for member in 0..work.count {
            let Some((block, lane)) = work.lane_mut(member) else { continue };
            let Some(between) = disc.seen_from(block.position.get(lane), block.radius.get(lane), storey) else {
                continue;
            };
            let (velocity, radii) = (block.velocity.get(lane), block.radius.get(lane) + disc.radius);
            let relative = (velocity - disc.velocity).level();
            let (actual, clearance) = ((block.actual.get(lane) - disc.velocity).level(), radii + BERTH);
            let (meant, real) = (meeting(between, relative, clearance), meeting(between, actual, radii + MARGIN));
            if meant.or(real).is_none() || Presence::of(block.status.at(lane)) != Presence::Steered {
                continue;
            }
            near = true;
            let (distance, error) = (between.length(), block.error.get(lane).level());
            let closing =
                max(block.prediction.get(lane).level().dot(between), 0.0) - disc.velocity.level().dot(between);
            let passing = closing > 5.0 * STILL * distance;
            // A member whose slot is on this side of a standing obstacle walks up to it instead of circling it.
            if distance < 1e-4 || !(passing || error.dot(between) > distance * distance) {
                continue;
            }
            // The side that it is passing on already wins, so that it does not dither.
            let toward = between * (1.0 / distance);
            let course = actual + relative * 0.25;
            let side = if toward.cross(course) < -0.02 { -toward.right() } else { toward.right() };
            let sine = min(clearance / distance, 1.0);
            let outward = side * sqrt(1.0 - sine * sine) - toward * sine;
            let along = toward * sqrt(1.0 - sine * sine) + side * sine;
            let (missing, acceleration) = (max(-actual.dot(outward), 0.0), block.acceleration.get(lane));
            let charging = disc.velocity.level().dot(between) < 0.0;
            let course = if charging && real.is_some_and(|seconds| missing > URGENT * acceleration * seconds) {
                // All of its acceleration goes into getting out of the way.
                actual + outward * (missing + 0.1 * acceleration)
            } else if meant.is_some_and(|seconds| seconds > 0.0) {
                let onward = max(0.5 * relative.length() - relative.dot(along), 0.0);
                relative + outward * max(-relative.dot(outward), 0.0) + along * onward
            } else {
                continue;
            };
            let turned = velocity + (course - relative).with_height(0.0);
            block.velocity.set(lane, turned.limited(block.top_speed.get(lane)));
        }
    }
    near
}

/// Takes away the speed with which an agent would close on an obstacle too fast. Returns true if there was none.
pub(super) fn keep_clear(agents: &mut [Agent], pass: &Pass<'_>, reaction: f32) -> bool {
    let mut clear = true;
    for (disc, storey) in discs(pass) {
        for agent in agents.iter_mut().filter(|agent| agent.yields > 0.0) {
            let position = agent.position.level().with_height(agent.height);
            let Some(between) = disc.seen_from(position, agent.radius, storey) else { continue };
            let normal = between.direction().unwrap_or(Vec2::FORWARD);
            let gap = between.length() - agent.radius - disc.radius;
            let gap = if gap > 0.0 { max(gap - MARGIN, 0.0) } else { gap };
            let relative = (agent.velocity - disc.velocity).level();
            let excess = relative.dot(normal) - closing_speed(gap, agent.acceleration, reaction);
            // Braking on a course that clears it anyway would only take from the step aside.
            if excess > 0.0 && meeting(between, relative, agent.radius + disc.radius + MARGIN).is_some() {
                agent.velocity -= (normal * excess).with_height(0.0);
                clear &= excess < 0.01;
            }
        }
    }
    clear
}
