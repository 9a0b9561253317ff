//! Lets a member rest where another group's places overlap its own, once it has tried for long enough to get there.

use pulp::Simd;

use super::super::Block;
use super::neighbours::{Lists, Neighbourhood};
use crate::crowd::{Wish, between};
use crate::memory::SliceExt;
use crate::simd::{MAX_LANES, Mask};

/// Those of the `kept_out` lanes that have given up, and whose places are taken.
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
        resigned |=
            u32::from(patience.has_given_up() && is_taken(around, block, (lane, numbers.at(lane)), lists)) << lane;
        lanes &= lanes - 1;
    }
    Mask::of_bits(kept_out.0, resigned >> at)
}

/// Whether a stranger who is at home stands on a member's place.
#[inline(never)]
fn is_taken(around: &Neighbourhood<'_>, block: &Block, (lane, number): (usize, u32), lists: &Lists) -> bool {
    let own = around.peer(number);
    lists.of(lane).iter().map(|&entry| around.peer(entry)).any(|other| {
        let apart = (between(own, other) - block.error.get(lane)).level().length();
        other.group != own.group && other.wish.flagged & Wish::SETTLED != 0 && apart < own.radius + other.radius
    })
}
