//! One polygon as the host gave it, checked and put in order.

use bytemuck::{Pod, Zeroable};

use super::plane::{Flat, Segment};
use crate::math::{Point, most};
use crate::memory::SliceExt;

/// The most corners of a polygon.
pub(super) const MOST_CORNERS: usize = 64;
/// Corners closer than this many metres are one, and a polygon that is no wider has no area.
const SAME: f64 = 1e-4;

/// What became of a tile's polygons. Those that are skipped leave a hole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TileReport {
    /// The polygons that were taken.
    pub polygons: u32,
    /// Skipped: they have no area, seen from above.
    pub degenerate: u32,
    /// Skipped: a vertex is not finite, or is over 1e10 m from the origin.
    pub not_finite: u32,
    /// Skipped: they are not convex, or are folded over themselves.
    pub not_convex: u32,
    /// Skipped: an index is past the last vertex.
    pub out_of_range: u32,
}

/// Why a polygon is skipped.
#[derive(Clone, Copy)]
pub(super) enum Flaw {
    Degenerate,
    NotFinite,
    NotConvex,
    OutOfRange,
}

impl TileReport {
    pub(super) fn count(&mut self, flaw: Option<Flaw>) {
        let count = match flaw {
            None => &mut self.polygons,
            Some(Flaw::Degenerate) => &mut self.degenerate,
            Some(Flaw::NotFinite) => &mut self.not_finite,
            Some(Flaw::NotConvex) => &mut self.not_convex,
            Some(Flaw::OutOfRange) => &mut self.out_of_range,
        };
        *count = count.saturating_add(1);
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Outline {
    corners: [Point; MOST_CORNERS],
    len: u64,
}

impl Outline {
    pub fn corners(&self) -> &[Point] {
        self.corners.front(self.len as usize)
    }

    /// Reads corners, drops repeated ones, and winds the rest so that the inside is on the right.
    pub fn read(&mut self, corners: impl Iterator<Item = Result<Point, Flaw>>, weld: f64) -> Result<(), Flaw> {
        let same = |a: Option<&Point>, b: Point| a.is_some_and(|&a| (Flat::from(a) - b.into()).squared() < SAME * SAME);
        self.len = 0;
        for corner in corners {
            let corner = corner?;
            if !same(self.corners().last(), corner) {
                self.corners.put(self.len as usize, corner);
                self.len += 1;
            }
        }
        if same(self.corners().last(), self.corners.at(0)) {
            self.len -= 1;
        }
        self.wind(weld)
    }

    fn lines(&self) -> impl Iterator<Item = Segment> {
        let corners = self.corners().iter().map(|&corner| Flat::from(corner));
        corners.clone().zip(corners.cycle().skip(1)).map(|(from, to)| Segment { from, to })
    }

    fn wind(&mut self, weld: f64) -> Result<(), Flaw> {
        let first = Flat::from(self.corners.at(0));
        let area: f64 = self.lines().map(|line| line.aside(first)).sum();
        let swept: f64 = self.lines().map(|line| line.aside(first).abs()).sum();
        let longest = libm::sqrt(self.lines().map(|line| line.span().squared()).fold(0.0, most));
        if swept <= SAME * longest {
            return Err(Flaw::Degenerate);
        }
        if area < 0.0 {
            self.corners.front_mut(self.len as usize).get_mut(1..).unwrap_or_default().reverse();
        }
        let sound = self.len == 3 || (area.abs() > SAME * longest && self.is_convex(weld) && self.winds_once());
        if sound { Ok(()) } else { Err(Flaw::NotConvex) }
    }

    /// Whether every corner is inside every edge, if each end of the edge may be off by half of `weld`.
    fn is_convex(&self, weld: f64) -> bool {
        self.lines().all(|line| {
            self.corners().iter().map(|&corner| Flat::from(corner)).all(|corner| {
                let aside = line.aside(corner);
                aside >= 0.0 || -aside <= weld * (line.span().length() + (corner - line.nearest(corner)).length())
            })
        })
    }

    fn winds_once(&self) -> bool {
        let first = Flat::from(self.corners.at(0));
        let middle = self.lines().fold(Flat::ZERO, |sum, line| sum + (line.from - first)) * (1.0 / self.len as f64);
        let level = first.y + middle.y;
        self.lines().filter(|line| line.from.y <= level && line.to.y > level).count() == 1
    }
}
