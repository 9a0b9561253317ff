//! Loads a group's members and bodies into the workspace.

use core::mem::offset_of;

use pulp::{Simd, WithSimd};

use super::Frame;
use super::workspace::{Block, Workspace};
use crate::body::{Motion, MotionFlags};
use crate::intent::{GroupRecord, Member, MemberFlags};
use crate::memory::SliceExt;
use crate::simd::{Column, Columns, Floats, MAX_LANES, Triple, Words, lane_starts, prefetch, read_rows};

/// How many records ahead to prefetch.
const AHEAD: usize = 32;

// The kernels here and in `publish` take these records apart by position.
const _: () = assert!(
    offset_of!(Motion, stamp) == 36
        && offset_of!(Motion, radius) == 40
        && offset_of!(Motion, acceleration) == 48
        && offset_of!(Motion, flags) == 62
        && offset_of!(Member, stalled) == 4
        && offset_of!(Member, facing) == 20
        && offset_of!(Member, target) == 32
        && offset_of!(Member, response) == 56
        && offset_of!(Member, body) == 60
        && offset_of!(Member, sent_target) == 96
        && offset_of!(Member, sent_facing) == 120
);

/// A body's flags, as they lie in the last word of its record.
const fn in_word(flags: MotionFlags) -> u32 {
    (flags.bits() as u32) << if cfg!(target_endian = "little") { 16 } else { 0 }
}

/// Up to eight members, with the first standing in for those that are missing.
#[inline(always)]
pub(super) fn eight<'m>(first: &'m Member, members: &'m [Member]) -> [&'m Member; MAX_LANES] {
    let mut all = [first; MAX_LANES];
    all.iter_mut().enumerate().for_each(|(lane, member)| *member = members.get(lane).unwrap_or(first));
    all
}

impl Workspace<'_> {
    /// Loads the members' bodies, relative to the group's origin.
    pub fn gather(&mut self, frame: &Frame<'_>, group: &GroupRecord, members: &[Member]) {
        self.count = members.len().min(self.blocks.len() * MAX_LANES);
        let motions = &*frame.bodies.motions;
        self.modified = frame.backend.run(Gather { blocks: self.blocks, members, motions, group, tick: frame.tick });
    }
}

struct Gather<'k> {
    blocks: &'k mut [Block],
    members: &'k [Member],
    motions: &'k [Motion],
    group: &'k GroupRecord,
    tick: u32,
}

impl WithSimd for Gather<'_> {
    /// Whether any has modifiers, or tags that modifiers left.
    type Output = bool;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> bool {
        let Self { blocks, members, motions, group, tick } = self;
        let (zero, origin) = (Floats::splat(simd, 0.0), group.origin);
        let mut modified = zero.less(zero);
        for (block, members) in blocks.iter_mut().zip(members.chunks(MAX_LANES)) {
            let (Some(first), Some(any_motion)) = (members.first(), motions.first()) else { break };
            let (all, mut bodies) = (eight(first, members), [any_motion; MAX_LANES]);
            let mut level = [Column::splat(0.0); 2];
            for (lane, (motion, member)) in bodies.iter_mut().zip(all).enumerate() {
                *motion = motions.get(member.body as usize).unwrap_or(any_motion);
                // Later groups follow in the pool, and their bodies were mostly made in the same order.
                prefetch(member, AHEAD * size_of::<Member>());
                prefetch(member, AHEAD * size_of::<Member>() + 64);
                prefetch(*motion, AHEAD * size_of::<Motion>());
                block.body.put(lane, member.body);
                block.position.set(lane, motion.position - origin);
                level.iter_mut().zip([motion.velocity.x, motion.velocity.y]).for_each(|(to, part)| to.set(lane, part));
            }
            let [flags, stalled, forward, right, up, ..] = read_rows::<S, _, 0>(simd, &all);
            let [rising, stamp, radius, top_speed, acceleration, .., given] = read_rows::<S, _, 1>(simd, &bodies);
            (block.stalled, block.error) = (stalled, Columns::new([forward, right, up]));
            (block.radius, block.top_speed, block.acceleration) = (radius, top_speed, acceleration);
            (block.speed_limit, block.rate) = (top_speed, Column::splat(f32::MAX));
            block.catch_up = Column::splat(group.catch_up_distance);
            let (velocity, mut statuses) = (Columns::new([level.at(0), level.at(1), rising]), Column::splat(0.0));
            for at in lane_starts::<S>() {
                let (flags, given) = (Words::of(flags.load(simd, at)), Words::of(given.load(simd, at)));
                // A body whose position was not given for this step stands still.
                let fresh = Words::of(stamp.load(simd, at)).equals(Words::splat(simd, tick));
                block.actual.store(at, fresh.choose(velocity.load(simd, at), Triple { x: zero, y: zero, z: zero }));
                let (near, far) =
                    (Floats::splat(simd, group.arrive_distance), Floats::splat(simd, 2.0 * group.arrive_distance));
                block.rest.store(at, flags.has(MemberFlags::MOVING.bits()).select(near, far));

                let (placed, hold) = (given.has(in_word(MotionFlags::PLACED)), given.has(in_word(MotionFlags::HOLD)));
                let free = given.has(in_word(MotionFlags::FREE));
                let status = Words::when(placed, MemberFlags::VALID.bits())
                    | Words::when(hold, MemberFlags::HOLD.bits())
                    | Words::when(free, MemberFlags::FREE.bits())
                    | Words::when(given.has(in_word(MotionFlags::SUSPENDED)), MemberFlags::SUSPENDED.bits());
                statuses.store(at, status.floats());
                block.scale.store(at, (placed & !(hold | free)).select(Floats::splat(simd, 1.0), zero));
                modified = modified | given.has(in_word(MotionFlags::MODIFIED)) | flags.has(MemberFlags::TAGGED.bits());
            }
            block.status = bytemuck::cast(statuses);
        }
        modified.any()
    }
}
