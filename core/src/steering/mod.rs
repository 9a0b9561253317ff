//! From targets to intents, for units and followers alike.
//!
//! A job runs each group through one [`Workspace`]: [`gather`](Workspace::gather) the bodies, aim every member
//! ([`place`](Workspace::place) or [`aim`](Workspace::aim)), then [`modify`](Workspace::modify) and
//! [`steer`](Workspace::steer). Members are stored as whole records, which suits joining, reading and saving. The
//! workspace holds one group's hot fields in lanes, and stays in the first-level cache.

mod gather;
mod give_way;
mod modify;
mod neighbours;
mod obstacle;
mod publish;
mod seek;
mod workspace;

pub(crate) use modify::Surroundings;
pub use modify::{ModifierCallback, ModifierContext};
pub(crate) use seek::stopping_rate;
pub(crate) use workspace::{Aim, Gathered, Presence, RigidMotion, Workspace, Workspaces};

use crate::body::{Bodies, MotionFlags};
use crate::intent::{GroupFlags, GroupRecord, Member, Modifiers, ObstacleRecord};
use crate::math::{Converter, Point, Vec3};
use crate::simd::Backend;
use crate::tags::Tags;

/// What every job of a step reads.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'f> {
    pub seconds: f32,
    pub tick: u32,
    pub backend: Backend,
    pub space: &'f Converter,
    pub bodies: &'f Bodies<'f>,
    pub tags: &'f Tags<'f>,
    pub modifiers: &'f Modifiers<'f>,
    pub callback: Option<&'f ModifierCallback<'f>>,
    pub sink: Option<&'f IntentSink<'f>>,
}

impl Frame<'_> {
    /// The body that a group follows, as something to give way to.
    #[inline(always)]
    pub fn leader_of(&self, group: &GroupRecord) -> Option<ObstacleRecord> {
        let leader = self.bodies.motions.get(group.leader.index as usize).filter(|_| !group.leader.is_null())?;
        let (position, velocity, radius) = (leader.position, leader.velocity(self.tick), leader.radius);
        leader.flags.contains(MotionFlags::PLACED).then_some(ObstacleRecord { position, velocity, radius })
    }
}

/// A group whose members have just got their intents.
#[derive(Clone, Copy)]
pub struct Steered<'s> {
    pub(crate) space: &'s Converter,
    pub(crate) origin: &'s Point,
    pub(crate) members: &'s [Member],
}

/// Takes each group's intents on its job's thread, while they are still in the cache.
pub type IntentSink<'s> = dyn Fn(Steered<'_>) + Sync + 's;

/// How a group's targets move relative to each other, which bounds who can meet whom.
#[derive(Clone, Copy)]
pub(crate) enum Flow {
    /// As one body that turns `spin` radians a second. No two targets are nearer than `spacing`.
    Rigid { spin: f32, spacing: f32 },
    /// Each in its own way, at about this velocity.
    Loose(Vec3),
}

/// One group's turn at steering.
#[derive(Clone, Copy)]
pub(crate) struct Pass<'p> {
    pub group: &'p GroupRecord,
    /// How far the group's origin moved in this step.
    pub shift: Vec3,
    pub flow: Flow,
    /// Whether height counts.
    pub flying: bool,
    pub obstacles: &'p [ObstacleRecord],
    pub leader: Option<ObstacleRecord>,
}

impl Pass<'_> {
    /// What a difference in height counts for: 1 in the air, 0 on the ground.
    #[inline(always)]
    fn height_weight(&self) -> f32 {
        if self.flying { 1.0 } else { 0.0 }
    }
}

impl Workspace<'_> {
    /// Turns the members' aims into intents. The caller has set each member's facing.
    pub fn steer(&mut self, frame: &Frame<'_>, pass: &Pass<'_>, members: &mut [Member]) {
        let risks = seek::seek(self, frame, pass);
        if pass.group.flags.contains(GroupFlags::GIVE_WAY) {
            let dodged = (risks.leader || !pass.obstacles.is_empty()) && obstacle::dodge(self, pass);
            if dodged || risks.each_other {
                give_way::give_way(self, frame, pass, dodged);
            }
        }
        publish::publish(self, frame, pass, members);
        if let Some(sink) = frame.sink {
            sink(Steered { space: frame.space, origin: &pass.group.origin, members });
        }
    }
}
