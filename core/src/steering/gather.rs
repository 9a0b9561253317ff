//! Loads a group's members and bodies into the workspace.

use core::mem::offset_of;

use pulp::{Simd, WithSimd};

use super::Frame;
use super::workspace::{Block, Workspace};
use crate::body::{Motion, MotionFlags};
use crate::intent::{GroupRecord, Member, MemberFlags};
use crate::memory::SliceExt;
use crate::simd::{Column, Columns, Floats, MAX_LANES, Mask, Triple, Words, lane_starts, prefetch, rows, transpose};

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
        // The scalar stores of every block come first, so that they have landed before vectors are loaded from them.
        for (block, members) in blocks.iter_mut().zip(members.chunks(MAX_LANES)) {
            for (lane, member) in members.iter().enumerate() {
                let Some(motion) = motions.get(member.body as usize) else { continue };
                // Later groups follow in the pool, and their bodies were mostly made in the same order.
                prefetch(member, AHEAD * size_of::<Member>());
                prefetch(member, AHEAD * size_of::<Member>() + 64);
                prefetch(motion, AHEAD * size_of::<Motion>());
                block.body.put(lane, member.body);
                block.position.set(lane, motion.position - origin);
                block.actual.set(lane, motion.velocity);
                let [own, its] = &mut block.rows;
                own.put(lane, rows(member).at(0));
                its.put(lane, rows(motion).at(1));
            }
        }
        for (index, block) in blocks.iter_mut().enumerate().take(members.len().div_ceil(MAX_LANES)) {
            let [own, its] = block.rows;
            let [flags, stalled, forward, right, up, ..] = transpose(simd, own);
            let [_, stamp, radius, top_speed, acceleration, .., given] = transpose(simd, its);
            (block.stalled, block.error) = (stalled, Columns::new([forward, right, up]));
            (block.radius, block.top_speed, block.acceleration) = (radius, top_speed, acceleration);
            (block.speed_limit, block.rate) = (top_speed, Column::splat(f32::MAX));
            block.catch_up = Column::splat(group.catch_up_distance);
            let (velocity, mut statuses) = (block.actual, Column::splat(0.0));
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
                let touched = given.has(in_word(MotionFlags::MODIFIED)) | flags.has(MemberFlags::TAGGED.bits());
                modified = modified | (touched & Mask::below(simd, index * MAX_LANES + at, members.len()));
            }
            block.status = bytemuck::cast(statuses);
        }
        modified.any()
    }
}
