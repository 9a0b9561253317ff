//! The unit of a workspace: the members that one vector holds.

use bytemuck::{Pod, Zeroable};
use pulp::Simd;

use super::Pass;
use super::avoid::Fence;
use crate::ground::Filter;
use crate::intent::MemberFlags;
use crate::math::Vec3;
use crate::memory::SliceExt;
use crate::simd::{Column, Columns, Floats, MAX_LANES, Mask, Triple, Words};

/// Less than any distance along a way.
pub(super) const NOT_MARCHING: f32 = f32::MIN;

/// Eight members, field by field. Positions are relative to the group's origin.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Block {
    /// The turns in the batch of the groups that the two halves belong to.
    pub(super) owners: [u32; 2],
    /// The places in those groups of the halves' first members.
    pub(super) places: [u32; 2],
    pub(super) aimed: u32,
    /// A bit for each lane that is known to be on its way, or to have arrived. For the others the distance decides.
    pub(super) walking: u32,
    pub(super) standing: u32,
    pub(super) railed: u32,
    /// From each lane's [`Pass`] and group.
    pub(super) height: Column,
    pub(super) arrive_distance: Column,
    pub(super) stall_seconds: Column,

    /// Words: the bodies' indices, which are out of range in absent lanes.
    pub(super) body: Column,
    /// The members' own flags and slots, as the step will leave them.
    pub(super) flags: [MemberFlags; MAX_LANES],
    pub(super) slot: Column,
    pub(super) position: Columns,
    /// The velocity that the body really has.
    pub(super) actual: Columns,
    pub(super) radius: Column,
    pub(super) top_speed: Column,
    pub(super) acceleration: Column,
    pub(super) stalled: Column,
    /// `MemberFlags`: `VALID` and the policies.
    pub(super) status: [MemberFlags; MAX_LANES],

    pub(super) target: Columns,
    pub(super) prediction: Columns,
    pub(super) facing: Columns,
    /// From the body to its goal. Until the group is aimed, the member's offset.
    pub(super) error: Columns,
    pub(super) feed: Columns,
    pub(super) speed_limit: Column,
    /// The largest share of the error to close in a second.
    pub(super) rate: Column,
    /// Scales the velocity; zero for a member that is not to move.
    pub(super) scale: Column,
    pub(super) catch_up: Column,
    /// Metres along its squad's way or through a door, or [`NOT_MARCHING`].
    pub(super) along: Column,
    /// Metres by which a follower is behind its slot along the trail, however near a bend has brought the two.
    pub(super) lag: Column,
    /// Walls to the left and right that the guide knows of, where there is no ground. They count in the `railed` lanes.
    pub(super) rails: [Fence; 2],
    /// While a group re-forms: the seconds to the goal, or -1 if nobody waits for that, and the rate that can brake.
    pub(super) arrival: Column,
    pub(super) braking_rate: Column,

    pub(super) velocity: Columns,
    pub(super) speed: Column,
    pub(super) response: Column,
    /// The distances to the goal and to the target, and one over the acceleration.
    pub(super) distance: Column,
    pub(super) away: Column,
    pub(super) slowness: Column,
    /// Two members may meet if they are nearer than the sum of their reaches.
    pub(super) reach: Column,

    /// The parts of its [`Wish`](crate::crowd::Wish). The last two are words.
    pub(super) wish: Columns,
    pub(super) wish_flags: Column,
    pub(super) rank: Column,
    /// The ground's polygon where it was, or zero. It only speeds the search up.
    pub(super) polygon: [u32; MAX_LANES],
    /// For a member that is alone, in place of its group's.
    pub(super) filter: [Filter; MAX_LANES],
}

/// Where a member is to go, or one in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Aim<V = Vec3, F = f32> {
    /// The slot and its velocity, as the intent reports them.
    pub target: V,
    pub prediction: V,
    pub facing: V,
    /// The member moves with `feed`, and closes on `goal` without overshooting it.
    pub goal: V,
    pub feed: V,
    /// Caps the speed; giving way may still use `top_speed`.
    pub speed_limit: F,
    /// Caps every speed, as the body's own top speed does.
    pub top_speed: F,
    /// The distance from `target` at which the response ratio is 1.
    pub catch_up: F,
}

/// A member's body in each lane.
pub(crate) struct Bodies<S: Simd> {
    pub position: Triple<S>,
    pub top_speed: Floats<S>,
    pub acceleration: Floats<S>,
    pub stalled: Floats<S>,
    /// Whether the library moves it, and did in the last step without its being cut off.
    pub steered: Mask<S>,
}

impl Block {
    /// The groups that its halves belong to.
    #[inline(always)]
    pub(super) fn groups<'s, 'p>(&self, passes: &'s [Pass<'p>]) -> Option<[&'s Pass<'p>; 2]> {
        let [low, high] = self.owners;
        Some([passes.get(low as usize)?, passes.get(high as usize)?])
    }

    #[inline(always)]
    pub(super) fn set_status(&mut self, lane: usize, status: MemberFlags) {
        self.status.put(lane, status);
        if status != MemberFlags::VALID && status != MemberFlags::VALID | MemberFlags::SUSPENDED {
            self.scale.set(lane, 0.0);
        }
    }

    /// For each half, its group's turn in the batch and its first member's place.
    #[inline(always)]
    pub fn halves(&self) -> [(usize, usize); 2] {
        let ([lower, higher], [low, high]) = (self.owners, self.places);
        [(lower as usize, low as usize), (higher as usize, high as usize)]
    }

    #[inline(always)]
    pub fn bodies<S: Simd>(&self, simd: S, at: usize) -> Bodies<S> {
        const APART: MemberFlags = MemberFlags::APART.union(MemberFlags::CUT_OFF);
        let [status, flags] = bytemuck::cast::<_, [Column; 2]>([self.status, self.flags]);
        let status = status.words(simd, at) | (flags.words(simd, at) & APART.bits());
        Bodies {
            position: self.position.load(simd, at),
            top_speed: self.top_speed.load(simd, at),
            acceleration: self.acceleration.load(simd, at),
            stalled: self.stalled.load(simd, at),
            steered: status.equals(Words::splat(simd, MemberFlags::VALID.bits())),
        }
    }

    /// The members' offsets, until they are aimed, and their radii.
    #[inline(always)]
    pub fn builds<S: Simd>(&self, simd: S, at: usize) -> (Triple<S>, Floats<S>) {
        (self.error.load(simd, at), self.radius.load(simd, at))
    }

    #[inline(always)]
    pub fn position_of(&self, lane: usize) -> Vec3 {
        self.position.get(lane)
    }

    /// Aims the members in `lanes`, counting from lane `at`. The others are still to be aimed one by one.
    #[inline(always)]
    pub fn aim<S: Simd>(&mut self, at: usize, lanes: Mask<S>, aim: &Aim<Triple<S>, Floats<S>>) {
        let (simd, earlier) = (lanes.0, if at == 0 { 0 } else { self.aimed });
        let own = self.top_speed.load(simd, at);
        let top_speed = aim.top_speed.min(own);
        self.target.store(at, aim.target);
        self.prediction.store(at, aim.prediction);
        self.facing.store(at, aim.facing);
        self.error.store(at, aim.goal - self.position.load(simd, at));
        self.feed.store(at, aim.feed);
        self.top_speed.store(at, lanes.select(aim.top_speed, Floats::splat(simd, f32::MAX)).min(own));
        self.speed_limit.store(at, aim.speed_limit.min(top_speed));
        self.catch_up.store(at, aim.catch_up);
        self.aimed = earlier | lanes.bits() << at;
    }

    /// [`Workspace::set_marching`](super::Workspace::set_marching) for `lanes`, counting from lane `at`.
    #[inline(always)]
    pub fn set_marching<S: Simd>(&mut self, at: usize, lanes: Mask<S>, along: Floats<S>) {
        self.along.update(at, lanes, along);
    }

    /// A bit for each lane that [`Self::aim`] has aimed.
    #[inline(always)]
    pub fn aimed(&self) -> u32 {
        self.aimed
    }
}
