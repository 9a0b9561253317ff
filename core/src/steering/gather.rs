//! Loads a batch's members and bodies into the workspace.

use core::mem::offset_of;

use bytemuck::Zeroable;
use pulp::{Simd, WithSimd};

use super::Block;
use super::pass::HALF;
use super::workspace::Workspace;
use super::{Frame, Pass};
use crate::body::{Motion, MotionFlags};
use crate::intent::{GroupRecord, Member, MemberFlags};
use crate::memory::SliceExt;
use crate::simd::{
    Column, Columns, Floats, MAX_LANES, Triple, Words, absent, copy_window, difference, lane_starts, transpose,
    transpose_quads, window,
};

// The kernels here and in `publish` take these records apart by position.
const _: () = assert!(
    offset_of!(Motion, velocity) == 24
        && offset_of!(Motion, stamp) == 36
        && offset_of!(Motion, radius) == 40
        && offset_of!(Motion, acceleration) == 48
        && offset_of!(Motion, flags) == 54
        && offset_of!(Member, body) == 16
        && offset_of!(Member, flags) == 32
        && offset_of!(Member, slot) == 40
        && offset_of!(Member, prediction) == 56
        && offset_of!(Member, facing) == 80
        && offset_of!(Member, sent_target) == 96
        && offset_of!(Member, sent_facing) == 120
);

/// A body's flags, as they lie in their word of its record.
const fn in_word(flags: MotionFlags) -> u32 {
    (flags.bits() as u32) << if cfg!(target_endian = "little") { 16 } else { 0 }
}

impl Workspace<'_> {
    /// Loads the members' bodies, relative to their groups' origins, and puts the first group in focus.
    #[inline(never)]
    pub fn gather(&mut self, frame: &Frame<'_>, passes: &[Pass<'_>]) {
        passes.first().into_iter().for_each(|pass| self.focus(pass));
        self.filled = passes.last().map_or(0, |pass| (pass.first + pass.members.len().max(1)).div_ceil(MAX_LANES));
        let motions = &*frame.bodies.motions;
        self.modified = frame.backend.run(Gather { blocks: self.used(), passes, motions, tick: frame.tick });
    }
}

struct Gather<'k, 'p> {
    blocks: &'k mut [Block],
    passes: &'k [Pass<'p>],
    motions: &'k [Motion],
    tick: u32,
}

/// Copies the rows of up to half a block's members into that half, and makes its other lanes absent.
#[inline(always)]
fn stage<S: Simd>(simd: S, block: &mut Block, half: usize, members: &[Member], motions: &[Motion], origin: [f64; 4]) {
    for (row, member) in members.iter().enumerate().take(HALF) {
        let (lane, motion) = (half % 2 * HALF + row, motions.get(member.body as usize));
        let motion = motion.unwrap_or_else(absent!());
        block.places.put(lane, difference(simd, window(motion, 0), origin));
        if let [Some(own), Some(its), Some(sent)] = block.rows.each_mut().map(|rows| rows.get_mut(lane)) {
            copy_window(own, member, offset_of!(Member, body));
            copy_window(its, motion, offset_of!(Motion, velocity));
            copy_window(sent, member, offset_of!(Member, sent_target));
        }
    }
    if members.len() < HALF {
        clear(block, half % 2 * HALF + members.len());
    }
}

/// Makes the block's lanes absent from `first` on.
#[inline(never)]
fn clear(block: &mut Block, first: usize) {
    for lane in first..MAX_LANES {
        block.places.put(lane, Zeroable::zeroed());
        block.rows.iter_mut().for_each(|rows| rows.put(lane, Zeroable::zeroed()));
    }
}

impl WithSimd for Gather<'_, '_> {
    /// Whether any has modifiers, or tags that modifiers left.
    type Output = bool;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> bool {
        let Self { blocks, passes, motions, tick } = self;
        // The stores of every block come first, so that they have landed before they are loaded as other vectors.
        for (turn, pass) in passes.iter().enumerate() {
            // The spare lane is taken from a number that keeps it clear of denormals.
            let [x, y, z, _] = window(pass.group, offset_of!(GroupRecord, origin));
            let (origin, mut members) = ([x, y, z, 1.0], &*pass.members);
            let end = passes.get(turn + 1).map_or(2 * blocks.len(), |next| next.first / HALF);
            for half in pass.first / HALF..end {
                let Some(block) = blocks.get_mut(half / 2) else { break };
                block.owners.put(half % 2, turn as u32);
                stage(simd, block, half, members, motions, origin);
                members = members.get(HALF..).unwrap_or_default();
            }
        }
        let zero = Floats::splat(simd, 0.0);
        let mut modified = zero.less(zero);
        for block in blocks {
            let [own, its, _] = block.rows;
            let [_, forward, right, up, flags, stalled, slot, _] = transpose(simd, own);
            let [x, y, z, stamp, radius, top_speed, acceleration, given] = transpose(simd, its);
            block.position = Columns::new(transpose_quads(simd, &block.places));
            (block.flags, block.slot) = (bytemuck::cast(flags), slot);
            (block.stalled, block.error) = (stalled, Columns::new([forward, right, up]));
            (block.radius, block.top_speed, block.acceleration) = (radius, top_speed, acceleration);
            block.rate = Column::splat(f32::MAX);
            let (velocity, mut statuses) = (Columns::new([x, y, z]), Column::splat(0.0));
            for at in lane_starts::<S>() {
                let (flags, given) = (Words::of(flags.load(simd, at)), Words::of(given.load(simd, at)));
                // A body whose position was not given for this step stands still.
                let fresh = Words::of(stamp.load(simd, at)).equals(Words::splat(simd, tick));
                block.actual.store(at, fresh.choose(velocity.load(simd, at), Triple { x: zero, y: zero, z: zero }));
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
        modified.bits() != 0
    }
}
