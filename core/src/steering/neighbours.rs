//! Finds the members that are within reach of each other: all pairs in a small group, a hashed grid in a large one.

use pulp::{Simd, WithSimd};

use super::Block;
use super::pair::Pair;
use super::workspace::{PAIRS_PER_MEMBER, Workspace};
use crate::math::{Vec3, max};
use crate::memory::SliceExt;
use crate::simd::{Backend, Floats, HALF, MAX_LANES, Mask, Triple, lane_starts};

/// Up to this many members, testing all pairs in vectors beats the grid.
const ALL_PAIRS: usize = 96;
/// The most candidates looked at for one member, which bounds the work in a heap of stacked bodies.
const MOST_CANDIDATES: usize = 256;

/// Writes the pairs nearer than their reaches plus `padding`, and returns how many there are. It may stop at `enough`.
#[inline(never)]
pub(super) fn find(work: &mut Workspace<'_>, backend: Backend, height: f32, padding: f32, enough: usize) -> usize {
    let (count, skip) = (work.count, work.first % MAX_LANES);
    let blocks = work.blocks.get(work.first / MAX_LANES..).unwrap_or_default().front(count.div_ceil(MAX_LANES));
    let pairs = work.pairs.front_mut(count * PAIRS_PER_MEMBER);
    let mut found = Found { blocks, skip, pairs, len: 0, enough, first: 0, height, padding };
    if count <= HALF {
        for a in 1..count {
            found.first = found.len;
            (0..a).for_each(|b| found.offer(a, b));
        }
    } else if count <= ALL_PAIRS {
        backend.run(AllPairs { found: &mut found, count });
    } else {
        grid(&mut found, count, work.links);
    }
    found.len
}

struct Found<'k> {
    blocks: &'k [Block],
    /// The first member's lane. It is zero unless the group has only half a block.
    skip: usize,
    pairs: &'k mut [Pair],
    len: usize,
    enough: usize,
    /// Where the current member's pairs start.
    first: usize,
    height: f32,
    padding: f32,
}

impl Found<'_> {
    #[inline(always)]
    fn disc(&self, member: usize) -> (Vec3, f32) {
        let lane = (self.skip + member) % MAX_LANES;
        self.blocks.get(member / MAX_LANES).map_or((Vec3::ZERO, 0.0), |b| (b.position.get(lane), b.reach.get(lane)))
    }

    /// Keeps the pair if it is within reach. When the member's share of pairs is used up, it keeps the nearest.
    #[inline(always)]
    fn offer(&mut self, a: usize, b: usize) {
        let ((from, reach), (to, other_reach)) = (self.disc(a), self.disc(b));
        let (between, reach) = (to - from, reach + self.padding + other_reach);
        let squared = between.x * between.x + between.y * between.y + between.z * between.z * self.height;
        if squared >= reach * reach || reach < 0.0 {
            return;
        }
        let pair = Pair::candidate(a, b, squared);
        if self.len < (a + 1) * PAIRS_PER_MEMBER && self.len - self.first < 2 * PAIRS_PER_MEMBER {
            self.pairs.put(self.len, pair);
            self.len += 1;
        } else if let Some(own) = self.pairs.get_mut(self.first..self.len) {
            let farthest = own.iter_mut().reduce(|far, next| if next.gap > far.gap { next } else { far });
            farthest.into_iter().filter(|far| far.gap > squared).for_each(|far| *far = pair);
        }
    }
}

struct AllPairs<'k, 'f> {
    found: &'k mut Found<'f>,
    count: usize,
}

impl WithSimd for AllPairs<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { found, count } = self;
        let height = Floats::splat(simd, found.height);
        for a in 1..count {
            if found.len >= found.enough {
                return;
            }
            let (position, reach) = found.disc(a);
            let (position, reach) = (Triple::splat(simd, position), Floats::splat(simd, reach + found.padding));
            found.first = found.len;
            for (index, block) in found.blocks.iter().enumerate().take(a.div_ceil(MAX_LANES)) {
                for at in lane_starts::<S>() {
                    let first = index * MAX_LANES + at;
                    let reach = reach + block.reach.load(simd, at);
                    let near = (block.position.load(simd, at) - position).weighted_squared(height).less(reach * reach);
                    let mut lanes = (near & Mask::below(simd, first, a)).bits();
                    while lanes != 0 {
                        found.offer(a, first + lanes.trailing_zeros() as usize);
                        lanes &= lanes - 1;
                    }
                }
            }
        }
    }
}

/// Chains the members into buckets by their cell, and tests each against the nine cells round it.
fn grid(found: &mut Found<'_>, count: usize, links: &mut [u16]) {
    /// Keeps the nine cells' buckets apart.
    const ROW: i32 = 67;
    let Some((next, heads)) = links.split_at_mut_checked(count) else { return };
    let heads = heads.front_mut((2 * count).next_power_of_two());
    heads.fill(0);
    let mask = heads.len().saturating_sub(1);
    // A few fast members must not make every cell huge: they look through the others one by one instead.
    let mean = (0..count).map(|member| max(found.disc(member).1, 0.0)).sum::<f32>() / count as f32;
    let usual = (0..count).map(|member| found.disc(member).1).filter(|&reach| reach <= 4.0 * mean).fold(0.0, max);
    let per_metre = 1.0 / max(2.0 * usual + found.padding, 1e-3);
    let mut wide = 0;
    for a in 0..count {
        if found.len >= found.enough {
            return;
        }
        let (position, reach) = found.disc(a);
        found.first = found.len;
        if reach > usual {
            (0..a).for_each(|b| found.offer(a, b));
            next.put(a, core::mem::replace(&mut wide, a as u16 + 1));
            continue;
        }
        let cell = |metres: f32| (metres * per_metre + 65536.0) as i32;
        let home = cell(position.x).wrapping_add(cell(position.y).wrapping_mul(ROW));
        let around = [0, -1, 1, -ROW, ROW, -ROW - 1, -ROW + 1, ROW - 1, ROW + 1];
        let mut left = MOST_CANDIDATES;
        for mut link in around.map(|step| heads.at(home.wrapping_add(step) as usize & mask)).into_iter().chain([wide]) {
            while link != 0 && left > 0 {
                found.offer(a, usize::from(link - 1));
                (link, left) = (next.at(usize::from(link - 1)), left - 1);
            }
        }
        next.put(a, heads.at(home as usize & mask));
        heads.put(home as usize & mask, a as u16 + 1);
    }
}
