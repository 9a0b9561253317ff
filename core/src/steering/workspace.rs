//! One job's scratch memory, and the loading of a group into it.

use pulp::{Simd, WithSimd};

use super::avoid::{Locals, Scratch};
use super::{Aim, BATCH, Block, Frame, Pass};
use crate::crowd::{Peer, Posted, SweepIndex, Unsorted, Wish};
use crate::ground::Filter;
use crate::intent::{MAX_OBSTACLES, MemberFlags};
use crate::math::{Basis, Vec3, min};
use crate::memory::{Carver, SliceExt};
use crate::simd::{Column, HALF, MAX_LANES, Triple, absent, lane_starts};

/// The links that a workspace has for each member.
const LINKS: usize = 5;

/// How many records after a batch's own to prefetch. The kernels share that out, so that memory works while they do.
#[inline(always)]
pub(super) fn ahead(blocks: &[Block]) -> usize {
    (blocks.len() * MAX_LANES).max(32)
}

/// Whether the library moves a member.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Presence {
    /// It has no valid position.
    Absent,
    /// It holds, is free or is suspended: the others go round it and do not wait for it.
    Apart,
    Steered,
}

impl Presence {
    #[inline(always)]
    pub(super) fn of(status: MemberFlags) -> Self {
        match status {
            MemberFlags::VALID => Self::Steered,
            _ if status.contains(MemberFlags::VALID) => Self::Apart,
            _ => Self::Absent,
        }
    }
}

/// A member's body, as gathered.
#[derive(Clone, Copy)]
pub(crate) struct Gathered {
    pub position: Vec3,
    pub radius: f32,
    pub top_speed: f32,
    pub acceleration: f32,
    pub presence: Presence,
}

/// A pivot at the group's origin.
#[derive(Clone, Copy)]
pub(crate) struct RigidMotion {
    pub basis: Basis,
    pub velocity: Vec3,
    /// The velocity of each axis of `basis`.
    pub turning: Basis,
}

/// Scratch memory for every job.
pub(crate) struct Workspaces<'a> {
    blocks: &'a mut [Block],
    scratch: &'a mut [Scratch],
    peers: &'a mut [Peer],
    sweeps: &'a mut [Unsorted],
    index: &'a mut [f32],
    links: &'a mut [u16],
    /// One job's members, and its members, leader and obstacles. Both fill whole cache lines, so that jobs share none.
    lanes: usize,
    locals: usize,
}

pub(crate) struct Workspace<'w> {
    pub(super) blocks: &'w mut [Block],
    pub(super) scratch: &'w mut [Scratch],
    pub(super) locals: Locals<'w>,
    /// In a crowd, room for the wishes of the members that the job has yet to steer.
    pub posted: &'w mut [Posted],
    /// [`LINKS`] for each member, which only one stage uses at a time.
    pub links: &'w mut [u16],
    /// The first lane and the size of the group in focus. Members are counted from there.
    pub(super) first: usize,
    pub(super) count: usize,
    /// The blocks that the batch fills.
    pub(super) filled: usize,
    /// Whether any gathered body has modifiers of its own, or tags that modifiers left.
    pub(super) modified: bool,
}

impl<'a> Workspaces<'a> {
    pub fn new(carver: &mut Carver<'a>, jobs: u32, group_size: u32, obstacles: u32) -> Self {
        let (jobs, lanes) = (if group_size > 0 { jobs as usize } else { 0 }, group_size as usize);
        let lanes = lanes.next_multiple_of(Workspace::SHARED_LANES);
        let locals = (lanes + 1 + MAX_OBSTACLES.min(obstacles as usize)).next_multiple_of(4);
        Self {
            blocks: carver.take(jobs * lanes / MAX_LANES),
            scratch: carver.take(jobs),
            peers: carver.take(jobs * locals),
            sweeps: carver.take(jobs * locals),
            index: carver.take(jobs * SweepIndex::words(lanes)),
            links: carver.take(jobs * lanes * LINKS),
            lanes,
            locals,
        }
    }

    /// All workspaces, to be split among jobs.
    pub fn part(&mut self) -> Workspaces<'_> {
        let Self { blocks, scratch, peers, sweeps, index, links, lanes, locals } = self;
        Workspaces { blocks, scratch, peers, sweeps, index, links, lanes: *lanes, locals: *locals }
    }

    /// Splits off one job's workspace.
    pub fn split_front(&mut self) -> Workspace<'a> {
        fn cut<'s, T>(slice: &mut &'s mut [T], length: usize) -> &'s mut [T] {
            slice.split_off_mut(..length).unwrap_or_default()
        }
        Workspace {
            blocks: cut(&mut self.blocks, self.lanes / MAX_LANES),
            scratch: cut(&mut self.scratch, 1),
            locals: Locals {
                peers: cut(&mut self.peers, self.locals),
                sweeps: cut(&mut self.sweeps, self.locals),
                index: SweepIndex::new(cut(&mut self.index, SweepIndex::words(self.lanes))),
            },
            posted: &mut [],
            links: cut(&mut self.links, self.lanes * LINKS),
            first: 0,
            count: 0,
            filled: 0,
            modified: false,
        }
    }
}

impl Workspace<'_> {
    /// A batch of several groups has at most this many lanes.
    pub const SHARED_LANES: usize = BATCH * HALF;

    /// Makes the calls that name a member refer to this group of the batch.
    #[inline(always)]
    pub fn focus(&mut self, pass: &Pass<'_>) {
        (self.first, self.count) = (pass.first, pass.members.len());
    }

    #[inline(always)]
    pub(super) fn lane(&self, member: usize) -> Option<(&Block, usize)> {
        let lane = self.first + member;
        self.blocks.get(lane / MAX_LANES).map(|block| (block, lane % MAX_LANES))
    }

    #[inline(always)]
    pub(super) fn lane_mut(&mut self, member: usize) -> Option<(&mut Block, usize)> {
        let lane = self.first + member;
        self.blocks.get_mut(lane / MAX_LANES).map(|block| (block, lane % MAX_LANES))
    }

    /// The blocks that hold members. Their other lanes are absent.
    #[inline(always)]
    pub fn used(&mut self) -> &mut [Block] {
        self.blocks.front_mut(self.filled)
    }

    #[inline(always)]
    pub fn body(&self, member: usize) -> Gathered {
        let (position, presence) = (Vec3::ZERO, Presence::Absent);
        let absent = Gathered { position, radius: 0.0, top_speed: 0.0, acceleration: 0.0, presence };
        self.lane(member).map_or(absent, |(block, lane)| Gathered {
            position: block.position.get(lane),
            radius: block.radius.get(lane),
            top_speed: block.top_speed.get(lane),
            acceleration: block.acceleration.get(lane),
            presence: Presence::of(block.status.at(lane)),
        })
    }

    /// From a member's body to its goal, once it is aimed.
    #[inline(always)]
    pub fn error(&self, member: usize) -> Vec3 {
        self.lane(member).map_or(Vec3::ZERO, |(block, lane)| block.error.get(lane))
    }

    /// Has a member close `error` instead, and keeps its target.
    pub fn redirect(&mut self, member: usize, error: Vec3) {
        self.lane_mut(member).into_iter().for_each(|(block, lane)| block.error.set(lane, error));
    }

    /// An aimed member's slot.
    pub fn target(&self, member: usize) -> Vec3 {
        self.lane(member).map_or(Vec3::ZERO, |(block, lane)| block.target.get(lane))
    }

    /// Moves an aimed member's slot, and its goal too if that is within `near` of it.
    pub fn move_target(&mut self, member: usize, by: Vec3, near: f32) {
        let Some((block, lane)) = self.lane_mut(member) else { return };
        let (target, error) = (block.target.get(lane), block.error.get(lane));
        block.target.set(lane, target + by);
        if (block.position.get(lane) + error - target).level().length_squared() < near * near {
            block.error.set(lane, error + by);
        }
    }

    /// Tells avoidance of a wall to a member's left (0) or right (1): the way to it, and how far its centre may go.
    #[inline(always)]
    pub fn set_rail(&mut self, member: usize, side: usize, normal: Vec3, gap: f32) {
        let Some((block, lane)) = self.lane_mut(member) else { return };
        if block.railed == 0 {
            block.rails = bytemuck::Zeroable::zeroed();
        }
        block.railed |= 1 << lane;
        if let Some(rail) = block.rails.get_mut(side) {
            rail.normal.set(lane, normal);
            rail.gap.set(lane, gap);
        }
    }

    /// Says that a wall which only the host knows may stop a member dead, so that others keep their distance.
    #[inline(always)]
    pub fn set_groping(&mut self, member: usize) {
        if let Some((block, lane)) = self.lane_mut(member) {
            block.wish_flags.set(lane, f32::from_bits(Wish::GROPING));
        }
    }

    /// Says that a member marches in this step, and is `along` metres from any fixed point of its squad's way.
    ///
    /// Of two comrades, the one that is farther along has right of way. Marchers come before walkers.
    #[inline(always)]
    pub fn set_marching(&mut self, member: usize, along: f32) {
        if let Some((block, lane)) = self.lane_mut(member) {
            block.along.set(lane, along);
        }
    }

    #[inline(always)]
    pub fn set_lag(&mut self, member: usize, metres: f32) {
        if let Some((block, lane)) = self.lane_mut(member) {
            block.lag.set(lane, metres);
        }
    }

    /// Says whether a member is on its way or has arrived. Without this, its distance from its goal decides.
    #[inline(always)]
    pub fn set_walking(&mut self, member: usize, walking: bool) {
        if let Some((block, lane)) = self.lane_mut(member) {
            *(if walking { &mut block.walking } else { &mut block.standing }) |= 1 << lane;
        }
    }

    /// Says that a walking member is `progress` metres through a door, and what its wish is to tell of that.
    #[inline(always)]
    pub fn set_door(&mut self, member: usize, progress: f32, flags: u32) {
        if let Some((block, lane)) = self.lane_mut(member) {
            block.along.set(lane, progress);
            block.wish_flags.set(lane, f32::from_bits(flags));
        }
    }

    /// Gives a member that is alone its filter, and the polygon to look for it from.
    #[inline(always)]
    pub fn set_footing(&mut self, member: usize, filter: Filter, polygon: u32) {
        if let Some((block, lane)) = self.lane_mut(member) {
            block.filter.put(lane, filter);
            block.polygon.put(lane, polygon);
        }
    }

    /// The polygon in which avoidance found a member.
    #[inline(always)]
    pub fn polygon(&self, member: usize) -> u32 {
        self.lane(member).map_or(0, |(block, lane)| block.polygon.at(lane))
    }

    /// Gives a member settings of its own, in place of its group's.
    #[inline(always)]
    pub fn set_apart(&mut self, member: usize, flying: bool, arrive_distance: f32) {
        if let Some((block, lane)) = self.lane_mut(member) {
            block.height.set(lane, if flying { 1.0 } else { 0.0 });
            block.arrive_distance.set(lane, arrive_distance);
        }
    }

    /// Caps how long a member has stalled. One that is jostled close to its target needs no path.
    #[inline(always)]
    pub fn limit_stall(&mut self, member: usize, seconds: f32) {
        let Some((block, lane)) = self.lane_mut(member) else { return };
        block.stalled.set(lane, min(block.stalled.get(lane), seconds));
    }

    /// Sets or clears one of a member's own flags. The step would overwrite a change to its record.
    #[inline(always)]
    pub fn set_flag(&mut self, member: usize, flag: MemberFlags, value: bool) {
        let flags = self.lane_mut(member).and_then(|(block, lane)| block.flags.get_mut(lane));
        flags.into_iter().for_each(|flags| flags.set(flag, value));
    }

    /// Changes the way that an aimed member faces.
    #[inline(always)]
    pub fn turn(&mut self, member: usize, turn: impl FnOnce(Vec3) -> Vec3) {
        let Some((block, lane)) = self.lane_mut(member) else { return };
        block.facing.set(lane, turn(block.facing.get(lane)));
    }

    /// Whether [`Block::aim`] has aimed a member.
    #[inline(always)]
    pub fn is_aimed(&self, member: usize) -> bool {
        self.lane(member).is_some_and(|(block, lane)| block.aimed >> lane & 1 == 1)
    }

    /// How a member has been aimed.
    pub fn aim_of(&self, member: usize) -> Aim {
        let (block, lane) = self.lane(member).unwrap_or_else(|| (absent!()(), 0));
        Aim {
            target: block.target.get(lane),
            prediction: block.prediction.get(lane),
            facing: block.facing.get(lane),
            goal: block.position.get(lane) + block.error.get(lane),
            feed: block.feed.get(lane),
            speed_limit: block.speed_limit.get(lane),
            top_speed: block.top_speed.get(lane),
            catch_up: block.catch_up.get(lane),
        }
    }

    /// Aims one member.
    #[inline(always)]
    pub fn aim(&mut self, member: usize, aim: &Aim) {
        let Some((block, lane)) = self.lane_mut(member) else { return };
        let top_speed = min(aim.top_speed, block.top_speed.get(lane));
        block.target.set(lane, aim.target);
        block.prediction.set(lane, aim.prediction);
        block.facing.set(lane, aim.facing);
        block.error.set(lane, aim.goal - block.position.get(lane));
        block.feed.set(lane, aim.feed);
        block.top_speed.set(lane, top_speed);
        block.speed_limit.set(lane, min(aim.speed_limit, top_speed));
        block.catch_up.set(lane, aim.catch_up);
    }

    /// Aims every member of a lone group at its offset from a pivot, facing the same way.
    pub fn place(&mut self, frame: &Frame<'_>, pivot: &RigidMotion, catch_up: f32) {
        frame.backend.run(Place { blocks: self.used(), pivot, catch_up });
    }
}

struct Place<'k> {
    blocks: &'k mut [Block],
    pivot: &'k RigidMotion,
    catch_up: f32,
}

impl WithSimd for Place<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        for block in self.blocks {
            (block.speed_limit, block.catch_up) = (block.top_speed, Column::splat(self.catch_up));
            for at in lane_starts::<S>() {
                let offset = block.error.load(simd, at);
                let target = offset.turned(&self.pivot.basis);
                let prediction = Triple::splat(simd, self.pivot.velocity) + offset.turned(&self.pivot.turning);
                block.target.store(at, target);
                block.prediction.store(at, prediction);
                block.feed.store(at, prediction);
                block.facing.store(at, Triple::splat(simd, self.pivot.basis.forward));
                block.error.store(at, target - block.position.load(simd, at));
            }
        }
    }
}
