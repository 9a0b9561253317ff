//! Where each of several squads goes, when one order sends them all.

use bytemuck::{Pod, Zeroable};

use super::Bounds;
use crate::math::{Vec2, max};
use crate::memory::sort_by_key;

/// The most squads in one order.
pub(crate) const MAX_DEPLOYED: usize = 256;

/// A line is searched for ways that cross at most this many times.
const MOST_PASSES: u32 = 8;

/// How several squads stand at the end of one order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Arrangement {
    /// Side by side in one line.
    #[default]
    Abreast,
    /// One behind the other: by rank, and then as they stand.
    Column,
    /// A line for each rank, the lowest in front.
    Lines,
}

/// One squad of an order. Everything is measured forward and right in the facing that the order ends with.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Deployed {
    /// Its place in the host's list.
    pub listed: u32,
    pub rank: u32,
    /// Its pivot from the point that was ordered: as it stands, and as [`arrange`] places it.
    pub pivot: Vec2,
    pub place: Vec2,
    /// The ground that it covers, from its pivot.
    pub extent: Bounds,
}

/// Lays the squads out `gap` apart. The first line is centred on the point, and those in a line have one front.
///
/// A line keeps the order from left to right that its squads stand in, but two whose straight ways would cross
/// trade places.
pub(crate) fn arrange(squads: &mut [Deployed], arrangement: Arrangement, gap: f32) {
    sort_by_key(squads, |squad| match arrangement {
        Arrangement::Abreast => (0, squad.pivot.y, squad.listed),
        Arrangement::Column => (squad.rank, -squad.pivot.x, squad.listed),
        Arrangement::Lines => (squad.rank, squad.pivot.y, squad.listed),
    });
    let same_line = |a: &Deployed, b: &Deployed| match arrangement {
        Arrangement::Abreast => true,
        Arrangement::Column => false,
        Arrangement::Lines => a.rank == b.rank,
    };
    let (mut rest, mut next_front) = (squads, None);
    while let Some(&first) = rest.first() {
        let count = 1 + rest.iter().skip(1).take_while(|squad| same_line(&first, squad)).count();
        let Some(line) = rest.split_off_mut(..count) else { return };
        let size = |squad: &Deployed| squad.extent.half() * 2.0;
        let width = line.iter().fold(-gap, |width, squad| width + size(squad).y + gap);
        let depth = line.iter().fold(0.0, |depth, squad| max(depth, size(squad).x));
        let front = next_front.unwrap_or(0.5 * depth);
        let lay_out = |line: &mut [Deployed]| {
            let mut left = -0.5 * width;
            for squad in line {
                squad.place = Vec2::new(front - squad.extent.high.x, left - squad.extent.low.y);
                left += size(squad).y + gap;
            }
        };
        lay_out(line);
        untangle(line, lay_out);
        next_front = Some(front - depth - gap);
    }
}

/// Trades the places of squads whose ways cross. Between squads of one size each trade shortens the ways, so this ends.
fn untangle(line: &mut [Deployed], lay_out: impl Fn(&mut [Deployed])) {
    for _ in 0..MOST_PASSES {
        let mut has_traded = false;
        for pair in (1..line.len()).flat_map(|second| (0..second).map(move |first| [first, second])) {
            if let Ok([a, b]) = line.get_disjoint_mut(pair)
                && a.parts(b)
                && b.parts(a)
            {
                core::mem::swap(a, b);
                lay_out(line);
                has_traded = true;
            }
        }
        if !has_traded {
            return;
        }
    }
}

impl Deployed {
    /// Whether the other's way starts and ends on different sides of the line that this one's way lies on.
    fn parts(&self, other: &Self) -> bool {
        let [from, to] = [other.pivot, other.place].map(|point| (self.place - self.pivot).cross(point - self.pivot));
        from * to < 0.0
    }
}
