//! A polygon is a ring of sides, with its inside on their right. Each side is all wall, or all open to one neighbour.

use bytemuck::{Pod, Zeroable};

use super::Surface;
use super::filter::Prices;
use super::plane::{Bounds, Flat, Segment};
use super::slots::{NONE, chained};
use crate::math::{least, most};
use crate::memory::prefetch_lines;

/// The most polygons that are looked through round one corner.
const LARGEST_FAN: usize = 256;

/// Metres. The polygons of a baked mesh overlap by no more than rounding does.
pub(super) const SNUG: f64 = 1e-4;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Polygon {
    pub bounds: Bounds,
    /// A hash of its tile's id and its place in the tile. It breaks ties.
    pub rank: u64,
    pub lowest: f32,
    pub highest: f32,
    pub first_side: u32,
    /// A chain of sides, three to a triangle, that give the heights inside. Without it the corners give them.
    pub detail: u32,
    pub first_narrow: u32,
    pub first_exit: u32,
    /// The next of its tile.
    pub next: u32,
    pub next_in_bucket: u32,
    /// The hash of the cell that it is filed under.
    pub cell: u32,
    pub area: u8,
    /// 1 if another polygon lies over or under it, within two steps.
    pub overlapped: u8,
    /// 1 if no such polygon reaches in past its edges by more than [`SNUG`]. Otherwise one may, by the weld distance.
    pub snug: u8,
    pub unused: u8,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Side {
    pub from: Flat,
    pub height: f32,
    pub next: u32,
    /// The polygon that it opens to. A wall has none.
    pub beyond: u32,
    pub area_beyond: u8,
    /// 1 if it starts where an edge was cut, and not at one of the host's corners.
    pub cut: u8,
    /// For a wall of an island, the centimetres across that island. Otherwise zero.
    pub island: u16,
}

chained!(Polygon);
chained!(Side);

impl Side {
    #[inline(always)]
    pub fn is_open(&self, prices: &Prices) -> bool {
        self.beyond != NONE && prices.allows(self.area_beyond)
    }

    /// The metres across its island; infinite if it is part of none.
    #[inline(always)]
    pub fn island_size(&self) -> f32 {
        if self.island == 0 { f32::INFINITY } else { f32::from(self.island) * 0.01 }
    }
}

/// A side with both of its ends.
#[derive(Clone, Copy)]
pub(super) struct Edge<'s> {
    pub index: u32,
    pub side: &'s Side,
    pub end: &'s Side,
}

impl Edge<'_> {
    #[inline(always)]
    pub fn line(&self) -> Segment {
        Segment { from: self.side.from, to: self.end.from }
    }
}

/// How deep inside a triangle a point is, as its least barycentric weight, and the triangle's height there.
fn sample([a, b, c]: [&Side; 3], at: Flat) -> (f64, f64) {
    let (to_b, to_c, to_point) = (b.from - a.from, c.from - a.from, at - a.from);
    let area = to_b.cross(to_c);
    if area.abs() < 1e-9 {
        return (f64::NEG_INFINITY, 0.0);
    }
    let (of_b, of_c) = (to_point.cross(to_c) / area, to_b.cross(to_point) / area);
    let rise = of_b * f64::from(b.height - a.height) + of_c * f64::from(c.height - a.height);
    (least(least(of_b, of_c), 1.0 - of_b - of_c), f64::from(a.height) + rise)
}

impl Surface<'_> {
    #[inline(always)]
    pub(super) fn edge(&self, index: u32) -> Option<Edge<'_>> {
        let side = self.sides.get(index)?;
        Some(Edge { index, side, end: self.sides.get(side.next)? })
    }

    /// A point this many metres inside a polygon that is not overlapped is over no other.
    #[inline(always)]
    pub(super) fn inset(&self, polygon: &Polygon) -> f64 {
        2.0 * if polygon.snug == 1 { SNUG } else { self.measures.weld }
    }

    /// Asks for the memory of a polygon's record.
    #[inline(always)]
    pub fn prefetch_polygon(&self, polygon: u32) {
        if let Some(record) = self.polygons.get(polygon) {
            prefetch_lines::<2>(&raw const record.lowest, 0);
        }
    }

    /// Asks for the memory of a polygon's sides, which mostly lie in a row.
    #[inline(always)]
    pub fn prefetch_sides(&self, polygon: u32) {
        if let Some(first) = self.polygons.get(polygon).and_then(|polygon| self.sides.get(polygon.first_side)) {
            prefetch_lines::<4>(first, 0);
        }
    }

    /// A polygon's sides, in order.
    #[inline(always)]
    pub(super) fn edges(&self, polygon: u32) -> impl Iterator<Item = Edge<'_>> {
        let first = self.polygons.get(polygon).map_or(NONE, |polygon| polygon.first_side);
        let (mut index, mut coming) = (first, self.sides.get(first));
        core::iter::from_fn(move || {
            let side = coming?;
            let end = self.sides.get(side.next)?;
            coming = (side.next != first).then_some(end);
            Some(Edge { index: core::mem::replace(&mut index, side.next), side, end })
        })
    }

    /// A polygon's edges as the host gave them, without cuts.
    #[inline(always)]
    pub(super) fn whole_edges(&self, polygon: u32) -> impl Iterator<Item = Edge<'_>> {
        let mut start = None;
        self.edges(polygon).filter_map(move |edge| {
            let first = *start.get_or_insert(edge);
            (edge.end.cut == 0).then(|| {
                start = None;
                Edge { end: edge.end, ..first }
            })
        })
    }

    /// The height of a polygon at a point in it, or just outside.
    #[inline]
    pub(super) fn height(&self, polygon: u32, at: Flat) -> f64 {
        match self.polygons.get(polygon) {
            Some(record) if record.lowest < record.highest => self.sloping_height(polygon, record, at),
            level => level.map_or(0.0, |record| record.lowest.into()),
        }
    }

    #[inline(never)]
    fn sloping_height(&self, polygon: u32, record: &Polygon, at: Flat) -> f64 {
        let mut best = (f64::NEG_INFINITY, f64::from(record.lowest));
        let mut holds = |triangle: [&Side; 3]| {
            let sampled = sample(triangle, at);
            if sampled.0 > best.0 {
                best = sampled;
            }
            sampled.0 >= 0.0
        };
        if record.detail != NONE {
            let mut corners = self.sides.chain(record.detail, |side| side.next).map(|(_, side)| side);
            core::iter::from_fn(|| Some([corners.next()?, corners.next()?, corners.next()?])).any(holds);
        } else if let Some(hub) = self.sides.get(record.first_side) {
            self.whole_edges(polygon).skip(1).any(|edge| holds([hub, edge.side, edge.end]));
        }
        least(most(best.1, record.lowest.into()), record.highest.into())
    }

    /// The point of a polygon that is nearest to `to`, seen from above.
    pub(super) fn nearest_in(&self, polygon: u32, to: Flat) -> Flat {
        let (mut inside, mut nearest, mut distance) = (false, to, f64::INFINITY);
        for line in self.whole_edges(polygon).map(|edge| edge.line()) {
            let rises = line.to.y > to.y;
            inside ^= (line.from.y > to.y) != rises && (line.aside(to) > 0.0) == rises;
            let point = line.nearest(to);
            if (point - to).squared() < distance {
                (nearest, distance) = (point, (point - to).squared());
            }
        }
        if inside { to } else { nearest }
    }

    /// Turns about the corner that a side starts at, to the wall that starts there, and gives it with its polygon.
    pub(super) fn wall_from(&self, polygon: u32, side: u32, prices: &Prices) -> Option<(u32, Edge<'_>)> {
        let (mut here, mut edge) = (polygon, self.edge(side)?);
        let corner = edge.side.from;
        for _ in 0..LARGEST_FAN {
            if !edge.side.is_open(prices) {
                return Some((here, edge));
            }
            here = Some(edge.side.beyond).filter(|&beyond| beyond != polygon)?;
            let distance = |edge: &Edge<'_>| (edge.side.from - corner).squared();
            edge = self.edges(here).reduce(|best, edge| if distance(&edge) < distance(&best) { edge } else { best })?;
        }
        None
    }
}
