//! Keeps a group's bodies apart.
//!
//! Two bodies may close no faster than lets them stop before they touch (a safety barrier: Wang, Ames and Egerstedt,
//! 2017). First the members negotiate: each pair shares out its excess speed, so that those who stand make room for
//! those who pass. Then each limits itself by what its neighbours really do, since a wall may hold one back.

use bytemuck::{Pod, Zeroable};

use super::pair::{self, Pair};
use super::seek::{STILL, stopping_rate};
use super::workspace::{Presence, Workspace};
use super::{Frame, Pass, neighbours, obstacle};
use crate::math::{Vec2, Vec3, max, min};
use crate::memory::SliceExt;

/// The gap, in metres, that members like to keep.
pub(super) const MARGIN: f32 = 0.1;
/// The share of its acceleration that a member plans to brake with for another.
pub(super) const BRAKING: f32 = 0.7;
/// Once anyone gives way, pairs this many metres out of reach count too: a push may bring them together.
const PADDING: f32 = 0.3;
const ROUNDS: usize = 5;

#[inline(always)]
pub(super) fn reaction_seconds(step: f32) -> f32 {
    max(0.15, 2.0 * step)
}

/// The fastest that a gap may close. It is negative for an overlap, which should open.
#[inline(always)]
pub(super) fn closing_speed(gap: f32, acceleration: f32, reaction: f32) -> f32 {
    if gap > 0.0 { gap * stopping_rate(gap, BRAKING * acceleration, reaction) } else { max(gap / reaction, -1.5) }
}

/// A member in the negotiation. On the ground, heights are zeroed.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Agent {
    pub position: Vec3,
    pub actual: Vec3,
    pub wanted: Vec3,
    pub velocity: Vec3,
    pub error: Vec3,
    /// Its true height above the origin.
    pub height: f32,
    pub radius: f32,
    pub top_speed: f32,
    pub acceleration: f32,
    /// Its share of giving way, against another's. Zero when the library does not move it, negative when it is absent.
    pub yields: f32,
    /// The share of its velocity that is safe.
    safe: f32,
}

/// Changes the velocities in the workspace so that no two members collide.
pub(super) fn give_way(work: &mut Workspace<'_>, frame: &Frame<'_>, pass: &Pass<'_>, dodged: bool) {
    let (height, reaction) = (pass.height, reaction_seconds(frame.seconds));
    if !dodged && neighbours::find(work, frame.backend, height, 0.0, 1) == 0 {
        return;
    }
    load_agents(work, height);
    let found = neighbours::find(work, frame.backend, height, PADDING, usize::MAX);
    let agents = work.agents.front_mut(work.count);
    let kept = pair::measure(work.pairs, found, agents, frame.backend, reaction);
    let pairs = work.pairs.front(kept);
    if !dodged && !pairs.iter().any(|pair| pair.is_in_conflict(agents)) {
        return;
    }
    pairs.iter().for_each(|pair| step_aside(pair, agents));
    for _ in 0..ROUNDS {
        if negotiate(pairs, agents) & obstacle::keep_clear(agents, pass, reaction) {
            break;
        }
    }
    agents.iter_mut().for_each(|agent| agent.velocity = agent.velocity.limited(max(agent.top_speed, 0.0)));
    keep_safe(pairs, agents);
    store_velocities(work, height);
}

fn load_agents(work: &mut Workspace<'_>, height: f32) {
    let flatten = Vec3::new(1.0, 1.0, height);
    for member in 0..work.count {
        let Some((block, lane)) = work.lane(member) else { return };
        let (actual, error) = (block.actual.get(lane).scaled(flatten), block.error.get(lane).scaled(flatten));
        let radius = block.radius.get(lane);
        // Those in their slots make room for those on their way. Among the stuck, some insist more than others,
        // which makes them take turns.
        let widths = min(error.length() / max(2.0 * radius, 1e-3), 2.0);
        let insistence = 1.0 + block.stalled.get(lane) * (1 + member * 5 % 8) as f32 * widths * widths;
        let travelling = min(widths, 1.0);
        let (wanted, yields) = match Presence::of(block.status.at(lane)) {
            Presence::Steered if block.top_speed.get(lane) * block.scale.get(lane) > 0.0 => {
                (block.velocity.get(lane).scaled(flatten), (3.0 - 2.0 * travelling) / insistence)
            }
            Presence::Absent => (Vec3::ZERO, -1.0),
            _ => (actual, 0.0),
        };
        let agent = Agent {
            position: block.position.get(lane).scaled(flatten),
            actual,
            wanted,
            velocity: wanted,
            error: if yields > 0.0 { error } else { Vec3::ZERO },
            height: block.position.get(lane).z,
            radius,
            top_speed: if yields > 0.0 { block.top_speed.get(lane) } else { f32::MAX },
            acceleration: block.acceleration.get(lane),
            yields,
            safe: 1.0,
        };
        work.agents.put(member, agent);
    }
}

/// Turns speed that a pair has to give up into a step sideways, if one of them has to get past the other.
fn step_aside(pair: &Pair, agents: &mut [Agent]) {
    let Some([a, b]) = pair.agents(agents) else { return };
    let relative = a.wanted - b.wanted;
    let excess = relative.dot(pair.normal) - max(pair.polite, 0.0);
    let distance = pair.gap + a.radius + b.radius;
    let swap = (a.error - b.error).dot(pair.normal) > distance;
    if excess <= 0.0 || !swap {
        return;
    }
    let right = pair.normal.level().direction().unwrap_or(Vec2::FORWARD).right().with_height(0.0);
    // Head on, both keep to their right.
    let side = if relative.dot(right) < -0.05 * excess { -right } else { right };
    let step = side * max(0.8 * excess - 0.5 * relative.dot(side), 0.0);
    a.velocity += step * pair.share;
    b.velocity -= step * (1.0 - pair.share);
}

/// One round in which each pair shares out its excess closing speed. Returns true if there was none to speak of.
fn negotiate(pairs: &[Pair], agents: &mut [Agent]) -> bool {
    let mut settled = true;
    for pair in pairs {
        let Some([a, b]) = pair.agents(agents) else { continue };
        let excess = (a.velocity - b.velocity).dot(pair.normal) - pair.polite;
        if excess > 0.0 {
            a.velocity -= pair.normal * (excess * pair.share);
            b.velocity += pair.normal * (excess * (1.0 - pair.share));
            settled &= excess < 0.01;
        }
    }
    settled
}

/// Slides each member along the neighbours that it may not approach, then slows it by whatever excess is left, or would
/// be if a wall turned it.
fn keep_safe(pairs: &[Pair], agents: &mut [Agent]) {
    for last in [false, false, true] {
        for pair in pairs {
            let Some([a, b]) = pair.agents(agents) else { continue };
            let limits = [pair.safe_speed(b, pair.normal), pair.safe_speed(a, -pair.normal)];
            for ((agent, normal), limit) in [(a, pair.normal), (b, -pair.normal)].into_iter().zip(limits) {
                let speed = max(agent.velocity.dot(normal), if last { pair.sliding_speed(agent, normal) } else { 0.0 });
                if speed <= limit + 1e-3 || agent.yields <= 0.0 {
                    continue;
                }
                if last {
                    agent.safe = min(agent.safe, limit / speed);
                } else {
                    agent.velocity -= normal * (speed - limit);
                }
            }
        }
    }
}

fn store_velocities(work: &mut Workspace<'_>, height: f32) {
    for member in 0..work.count {
        let agent = work.agents.at(member);
        let Some((block, lane)) = work.lane_mut(member).filter(|_| agent.yields > 0.0) else { continue };
        let mut velocity = agent.velocity * agent.safe;
        if velocity.length_squared() < STILL * STILL && block.feed.get(lane).length_squared() < STILL * STILL {
            velocity = Vec3::ZERO;
        } else if height == 0.0 {
            velocity.z = block.velocity.get(lane).z;
        }
        block.velocity.set(lane, velocity.limited(agent.top_speed));
    }
}
