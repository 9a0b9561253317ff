//! Writes a group's results into its members.

use pulp::{Simd, WithSimd};

use super::workspace::{Block, Workspace};
use super::{Frame, Pass};
use crate::intent::{Member, MemberFlags};
use crate::math::MAX_LENGTH;
use crate::memory::SliceExt;
use crate::simd::{Column, Columns, Floats, MAX_LANES, Triple, Words, lane_starts, rows, rows_mut, transpose};

/// The flags that each step decides afresh, and whose change the host should hear of.
const STATUS: MemberFlags = MemberFlags::VALID
    .union(MemberFlags::MOVING)
    .union(MemberFlags::NEEDS_PATH)
    .union(MemberFlags::HOLD)
    .union(MemberFlags::FREE)
    .union(MemberFlags::SUSPENDED);

pub(super) fn publish(work: &mut Workspace<'_>, frame: &Frame<'_>, pass: &Pass<'_>, members: &mut [Member]) {
    frame.backend.run(Publish { blocks: work.blocks, members, pass });
}

struct Publish<'k> {
    blocks: &'k mut [Block],
    members: &'k mut [Member],
    pass: &'k Pass<'k>,
}

impl WithSimd for Publish<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let (group, shift) = (*self.pass.group, Triple::splat(simd, self.pass.shift));
        let (zero, one) = (Floats::splat(simd, 0.0), Floats::splat(simd, 1.0));
        macro_rules! exceeds {
            ($squared:expr, $bound:expr) => {
                Floats::splat(simd, $bound * $bound).less($squared)
            };
        }
        for (block, members) in self.blocks.iter_mut().zip(self.members.chunks_mut(MAX_LANES)) {
            let [own, sent] = &mut block.rows;
            for (lane, member) in members.iter().enumerate() {
                own.put(lane, rows(member).at(0));
                sent.put(lane, rows(member).at(3));
            }
            let [mut flags, mut stalled, .., facing_x, facing_y, _] = transpose(simd, *own);
            let [a, b, c, d, e, f, mut sent_x, mut sent_y] = transpose(simd, *sent);
            let (mut sent_targets, mut sent_velocities) = (Columns::new([a, b, c]), Columns::new([d, e, f]));
            let mut velocities = block.velocity;
            for at in lane_starts::<S>() {
                let old = Words::of(flags.load(simd, at));
                let status = Words::of(bytemuck::cast::<_, Column>(block.status).load(simd, at));
                let (target, velocity) = (block.target.load(simd, at), velocities.load(simd, at));
                let speed_squared = velocity.weighted_squared(one);
                let sound = speed_squared.less(Floats::splat(simd, 4.0 * MAX_LENGTH * MAX_LENGTH));
                let valid = status.has(MemberFlags::VALID.bits()) & sound;
                let velocity = valid.choose(velocity, Triple { x: zero, y: zero, z: zero });
                let waited = valid.select(block.stalled.load(simd, at), zero);

                let patience =
                    old.has(MemberFlags::NEEDS_PATH.bits()).select(zero, Floats::splat(simd, group.stall_seconds));
                let steered = status.equals(Words::splat(simd, MemberFlags::VALID.bits()));
                let lost = (patience.less(waited) | old.has(MemberFlags::CUT_OFF.bits())) & steered;
                let status = status
                    | Words::when(lost, MemberFlags::NEEDS_PATH.bits())
                    | Words::when(zero.less(speed_squared), MemberFlags::MOVING.bits());
                let status = status.unless(!valid, STATUS.bits());

                let (sent_target, sent_velocity) =
                    (sent_targets.load(simd, at) - shift, sent_velocities.load(simd, at));
                let (x, y, last_x, last_y) =
                    (facing_x.load(simd, at), facing_y.load(simd, at), sent_x.load(simd, at), sent_y.load(simd, at));
                let changed = !(old & STATUS.union(MemberFlags::RESEND).bits()).equals(status)
                    | exceeds!((target - sent_target).weighted_squared(one), group.changed_distance)
                    | exceeds!((velocity - sent_velocity).weighted_squared(one), group.changed_speed)
                    | exceeds!((x - last_x) * (x - last_x) + (y - last_y) * (y - last_y), group.changed_angle);
                sent_targets.store(at, changed.choose(target, sent_target));
                sent_velocities.store(at, changed.choose(velocity, sent_velocity));
                sent_x.store(at, changed.select(x, last_x));
                sent_y.store(at, changed.select(y, last_y));

                let kept = old & !STATUS.union(MemberFlags::RESEND).union(MemberFlags::CHANGED).bits();
                let kept =
                    kept.unless(!valid | status.has(MemberFlags::SUSPENDED.bits()), MemberFlags::UNBROKEN.bits());
                flags.store(at, (kept | status | Words::when(changed, MemberFlags::CHANGED.bits())).floats());
                stalled.store(at, waited);
                velocities.store(at, velocity);
            }
            let ([a, b, c], [d, e, f]) = (block.target.parts(), velocities.parts());
            *own = transpose(simd, [a, b, c, d, e, f, block.response, bytemuck::cast(block.body)]);
            let ([a, b, c], [d, e, f]) = (sent_targets.parts(), sent_velocities.parts());
            *sent = transpose(simd, [a, b, c, d, e, f, sent_x, sent_y]);
            (block.status, block.stalled) = (bytemuck::cast(flags), stalled);
            for (lane, member) in members.iter_mut().enumerate() {
                rows_mut(member).put(1, own.at(lane % MAX_LANES));
                rows_mut(member).put(3, sent.at(lane % MAX_LANES));
                (member.flags, member.stalled) = (block.status.at(lane % MAX_LANES), block.stalled.get(lane));
                member.prediction = block.prediction.get(lane);
            }
        }
    }
}
