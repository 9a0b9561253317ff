//! Writes a batch's results into its members.

use core::mem::offset_of;

use pulp::{Simd, WithSimd};

use super::Block;
use super::workspace::{Workspace, ahead};
use super::{Frame, Pass};
use crate::body::Motion;
use crate::intent::{GroupRecord, Member, MemberFlags};
use crate::math::MAX_LENGTH;
use crate::memory::{SliceExt, prefetch_lines};
use crate::simd::{Column, Columns, Floats, MAX_LANES, Triple, Words, lane_starts, set_window, spread, transpose};

/// The flags that each step decides afresh, and whose change the host should hear of.
const STATUS: MemberFlags = MemberFlags::VALID
    .union(MemberFlags::MOVING)
    .union(MemberFlags::NEEDS_PATH)
    .union(MemberFlags::HOLD)
    .union(MemberFlags::FREE)
    .union(MemberFlags::SUSPENDED);

const BOUNDS: usize = offset_of!(GroupRecord, stall_seconds);
const _: () = assert!(
    offset_of!(GroupRecord, changed_distance) == BOUNDS + 4
        && offset_of!(GroupRecord, changed_speed) == BOUNDS + 8
        && offset_of!(GroupRecord, changed_angle) == BOUNDS + 12
);

pub(super) fn publish(work: &mut Workspace<'_>, frame: &Frame<'_>, passes: &mut [Pass<'_>]) {
    let (blocks, motions) = (work.blocks.front_mut(work.filled), &*frame.bodies.motions);
    frame.backend.run(Publish { blocks, speeds: work.speeds, passes, motions });
}

struct Publish<'k, 'p> {
    blocks: &'k mut [Block],
    speeds: &'k mut [f32],
    passes: &'k mut [Pass<'p>],
    motions: &'k [Motion],
}

impl WithSimd for Publish<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { blocks, speeds, passes, motions } = self;
        // The bodies of later groups were mostly made in the same order.
        let body = passes.first().and_then(|pass| pass.members.first()).map_or(0, |member| member.body as usize);
        let (motions, mut later) = (motions.as_ptr().wrapping_add(body), ahead(blocks) * size_of::<Motion>());
        for (block, speeds) in blocks.iter_mut().zip(speeds.as_chunks_mut::<MAX_LANES>().0) {
            prefetch_lines::<MAX_LANES>(motions, later);
            later += MAX_LANES * size_of::<Motion>();
            if let Some(groups) = block.groups(passes) {
                *speeds = bytemuck::cast(finish_rows(simd, block, groups));
            }
        }
        for pass in passes {
            let mut blocks = blocks.get(pass.first / MAX_LANES..).unwrap_or_default().iter();
            let (whole, rest) = pass.members.as_chunks_mut::<MAX_LANES>();
            for (members, block) in whole.iter_mut().zip(&mut blocks) {
                deliver(block, 0, members);
            }
            blocks.next().into_iter().for_each(|block| deliver(block, pass.first, rest));
        }
    }
}

#[inline(always)]
fn deliver(block: &Block, first: usize, members: &mut [Member]) {
    for (member, lane) in members.iter_mut().zip(first % MAX_LANES..MAX_LANES) {
        for (offset, rows) in [32, 64, 96].into_iter().zip(&block.rows) {
            rows.get(lane).into_iter().for_each(|row| set_window(member, offset, row));
        }
    }
}

/// Leaves the last three rows of each member in the block's `rows`, and returns the members' speeds.
#[inline(always)]
fn finish_rows<S: Simd>(simd: S, block: &mut Block, [low, high]: [&Pass<'_>; 2]) -> Column {
    let zero = Floats::splat(simd, 0.0);
    let [own, motion, sent] = &mut block.rows;
    let [a, b, c, d, e, f, mut sent_x, mut sent_y] = transpose(simd, *sent);
    let (mut sent_targets, mut sent_velocities) = (Columns::new([a, b, c]), Columns::new([d, e, f]));
    let (mut flags, mut stalled) = (bytemuck::cast::<_, Column>(block.flags), block.stalled);
    let (mut velocities, mut speeds) = (block.velocity, Column::splat(0.0));
    let [patience, changed_distance, changed_speed, changed_angle] = spread(simd, [&*low.group, high.group], BOUNDS);
    for at in lane_starts::<S>() {
        macro_rules! exceeds {
            ($squared:expr, $bound:ident) => {{
                let bound = $bound.load(simd, at);
                (bound * bound).less($squared)
            }};
        }
        let old = flags.words(simd, at);
        let status = bytemuck::cast::<_, Column>(block.status).words(simd, at);
        let (target, velocity) = (block.target.load(simd, at), velocities.load(simd, at));
        let speed_squared = velocity.dot(velocity);
        let sound = speed_squared.less(Floats::splat(simd, 4.0 * MAX_LENGTH * MAX_LENGTH));
        let valid = status.has(MemberFlags::VALID.bits()) & sound;
        let velocity = valid.choose(velocity, Triple { x: zero, y: zero, z: zero });
        let waited = valid.select(stalled.load(simd, at), zero);

        let patience = old.has(MemberFlags::NEEDS_PATH.bits()).select(zero, patience.load(simd, at));
        let steered = status.equals(Words::splat(simd, MemberFlags::VALID.bits()));
        let lost = (patience.less(waited) | old.has(MemberFlags::CUT_OFF.bits())) & steered;
        let status = status
            | Words::when(lost, MemberFlags::NEEDS_PATH.bits())
            | Words::when(zero.less(speed_squared), MemberFlags::MOVING.bits());
        let status = status.unless(!valid, STATUS.bits());

        let sent_target = sent_targets.load(simd, at) - Triple::halves(simd, at, low.shift, high.shift);
        let (sent_velocity, Triple { x, y, .. }) = (sent_velocities.load(simd, at), block.facing.load(simd, at));
        let (moved, sped, last_x, last_y) =
            (target - sent_target, velocity - sent_velocity, sent_x.load(simd, at), sent_y.load(simd, at));
        let changed = !(old & STATUS.union(MemberFlags::RESEND).bits()).equals(status)
            | exceeds!(moved.dot(moved), changed_distance)
            | exceeds!(sped.dot(sped), changed_speed)
            | exceeds!((x - last_x) * (x - last_x) + (y - last_y) * (y - last_y), changed_angle);
        sent_targets.store(at, changed.choose(target, sent_target));
        sent_velocities.store(at, changed.choose(velocity, sent_velocity));
        sent_x.store(at, changed.select(x, last_x));
        sent_y.store(at, changed.select(y, last_y));

        let kept = old & !STATUS.union(MemberFlags::RESEND).union(MemberFlags::CHANGED).bits();
        let kept = kept.unless(!valid | status.has(MemberFlags::SUSPENDED.bits()), MemberFlags::UNBROKEN.bits());
        flags.store(at, (kept | status | Words::when(changed, MemberFlags::CHANGED.bits())).floats());
        stalled.store(at, waited);
        velocities.store(at, velocity);
        speeds.store(at, speed_squared.sqrt());
    }
    let ([a, b, c], [d, e, f]) = (sent_targets.parts(), sent_velocities.parts());
    *sent = transpose(simd, [a, b, c, d, e, f, sent_x, sent_y]);
    let ([a, b, c], [d, e, climb]) = (block.target.parts(), block.prediction.parts());
    *own = transpose(simd, [flags, stalled, block.slot, a, b, c, d, e]);
    let ([a, b, c], [d, e, f]) = (velocities.parts(), block.facing.parts());
    *motion = transpose(simd, [climb, a, b, c, d, e, f, block.response]);
    speeds
}
