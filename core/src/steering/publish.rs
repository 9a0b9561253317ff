//! Writes a group's results into its members.

use super::Pass;
use super::workspace::Workspace;
use crate::intent::{Member, MemberFlags};
use crate::math::{MAX_LENGTH, Vec3};
use crate::memory::SliceExt;
use crate::simd::MAX_LANES;

/// The flags that each step decides afresh, and whose change the host should hear of.
const STATUS: MemberFlags = MemberFlags::VALID
    .union(MemberFlags::MOVING)
    .union(MemberFlags::NEEDS_PATH)
    .union(MemberFlags::HOLD)
    .union(MemberFlags::FREE)
    .union(MemberFlags::SUSPENDED);

pub(super) fn publish(work: &Workspace<'_>, pass: &Pass<'_>, members: &mut [Member]) {
    let (group, shift) = (*pass.group, pass.shift);
    let [distance, speed, angle] = [group.changed_distance, group.changed_speed, group.changed_angle].map(|x| x * x);
    for (block, members) in work.blocks.iter().zip(members.chunks_mut(MAX_LANES)) {
        for (lane, member) in members.iter_mut().enumerate() {
            let mut status = block.status.at(lane);
            let (target, velocity) = (block.target.get(lane), block.velocity.get(lane));
            let speed_squared = velocity.length_squared();
            if !(status.contains(MemberFlags::VALID) && speed_squared <= 4.0 * MAX_LENGTH * MAX_LENGTH) {
                (member.target, member.velocity) = (member.target - shift, Vec3::ZERO);
                member.invalidate();
                continue;
            }
            member.target = target;
            member.velocity = velocity;
            member.prediction = block.prediction.get(lane);
            member.response = block.response.get(lane);
            member.stalled = block.stalled.get(lane);

            let old = member.flags;
            let stall_seconds = if old.contains(MemberFlags::NEEDS_PATH) { 0.0 } else { group.stall_seconds };
            let lost = (member.stalled > stall_seconds) | old.contains(MemberFlags::CUT_OFF);
            status.set(MemberFlags::NEEDS_PATH, lost & (status == MemberFlags::VALID));
            status.set(MemberFlags::MOVING, speed_squared > 0.0);

            let sent_target = member.sent_target - shift;
            let changed = (old & (STATUS | MemberFlags::RESEND) != status)
                | ((target - sent_target).length_squared() > distance)
                | ((velocity - member.sent_velocity).length_squared() > speed)
                | ((member.facing.level() - member.sent_facing).length_squared() > angle);
            member.sent_target = sent_target;
            if changed {
                (member.sent_target, member.sent_velocity, member.sent_facing) =
                    (target, velocity, member.facing.level());
                status |= MemberFlags::CHANGED;
            }
            member.flags = old.difference(STATUS | MemberFlags::RESEND | MemberFlags::CHANGED) | status;
            if status.contains(MemberFlags::SUSPENDED) {
                member.flags.remove(MemberFlags::UNBROKEN);
            }
        }
    }
}
