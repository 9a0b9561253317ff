//! Lets a member rest short of its place, once it has tried for long enough to get there.

use pulp::Simd;

use super::super::Block;
use super::neighbours::{Lists, Neighbourhood};
use crate::body::{GroupKind, GroupLink};
use crate::crowd::{Wish, between};
use crate::memory::SliceExt;
use crate::simd::{MAX_LANES, Mask};

/// Those of the `kept_out` lanes that have given up, and do not try again now.
#[inline(always)]
pub(super) fn resigned<S: Simd>(
    kept_out: Mask<S>,
    block: &Block,
    (around, lists, numbers): (&Neighbourhood<'_>, &Lists, [u32; MAX_LANES]),
    at: usize,
) -> Mask<S> {
    let (mut lanes, mut resigned) = (kept_out.bits() << at, 0);
    while lanes != 0 {
        let lane = lanes.trailing_zeros() as usize;
        let patience = around.frame.crowd.patience.at_or_zero(block.body.get(lane).to_bits() as usize);
        let rests = patience.rests(around.frame.tick)
            || patience.has_given_up() && is_taken(around, block, (lane, numbers.at(lane)), lists);
        resigned |= u32::from(rests) << lane;
        lanes &= lanes - 1;
    }
    Mask::of_bits(kept_out.0, resigned >> at)
}

/// Whether one who is at home stands on a member's place. A squad's own places never overlap, but those on a trail may.
#[inline(never)]
fn is_taken(around: &Neighbourhood<'_>, block: &Block, (lane, number): (usize, u32), lists: &Lists) -> bool {
    let own = around.peer(number);
    let is_unit = bytemuck::cast::<_, GroupLink>(own.group).index(GroupKind::Squad).is_some();
    lists.of(lane).iter().map(|&entry| around.peer(entry)).any(|other| {
        let apart = (between(own, other) - block.error.get(lane)).level().length();
        !(is_unit && other.group == own.group)
            && other.wish.flagged & Wish::SETTLED != 0
            && apart < own.radius + other.radius
    })
}
