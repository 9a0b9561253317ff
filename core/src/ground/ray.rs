//! Rays along the ground. One that only grazes a corner, or runs along a wall, is clear.

use super::filter::{Filter, Prices};
use super::locate::Spot;
use super::plane::{Flat, Segment, unit};
use super::polygon::Edge;
use super::slots::NONE;
use super::{Surface, TOUCH};
use crate::math::{Vec2, least, most};

/// The most polygons that a ray crosses without getting any farther. It ends the cycles of a folded mesh.
const MOST_IDLE: u32 = 64;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ray {
    /// How much of the way it got: exactly 1 if it is clear.
    pub share: f32,
    pub end: Spot,
    /// The normal of the wall that stopped it, toward the ground. Zero if it is clear.
    pub normal: Vec2,
}

/// How far a ray got.
#[derive(Clone, Copy)]
pub(super) struct Walk {
    pub polygon: u32,
    pub end: Flat,
    pub distance: f64,
    /// What stopped it.
    pub wall: Option<Segment>,
}

#[derive(Clone, Copy)]
struct Beam {
    from: Flat,
    direction: Flat,
}

impl Beam {
    /// How far each end of a side is to the right.
    #[inline(always)]
    fn asides(&self, edge: &Edge<'_>) -> (f64, f64) {
        (self.direction.cross(edge.side.from - self.from), self.direction.cross(edge.end.from - self.from))
    }

    #[inline(always)]
    fn along(&self, point: Flat) -> f64 {
        self.direction.dot(point - self.from)
    }

    /// How far away it crosses a side, or passes the nearer end.
    #[inline(always)]
    fn crossing(&self, edge: &Edge<'_>, (left, right): (f64, f64)) -> f64 {
        self.along(edge.line().at(unit(left / (left - right))))
    }
}

impl Surface<'_> {
    /// Walks straight from a spot, until a wall or a banned area is in the way.
    pub fn ray(&self, from: Spot, by: Vec2, filter: Filter) -> Ray {
        self.ray_by(from, by.into(), filter)
    }

    pub(super) fn ray_by(&self, from: Spot, by: Flat, filter: Filter) -> Ray {
        let walk = self.walk(from.polygon, from.point.into(), by, self.prices(filter));
        let end = self.spot(walk.polygon, walk.end);
        match walk.wall {
            None => Ray { share: 1.0, end, normal: Vec2::ZERO },
            Some(wall) => {
                let share = least(walk.distance / by.length(), 1.0 - f64::from(f32::EPSILON)) as f32;
                Ray { share, end, normal: wall.span().direction().right().rounded() }
            }
        }
    }

    #[inline(never)]
    pub(super) fn walk(&self, polygon: u32, from: Flat, by: Flat, prices: &Prices) -> Walk {
        self.walk_through(polygon, from, by, prices, &mut |_, _| {})
    }

    /// Also tells `visit` each polygon that is crossed, and how far along the ray leaves it.
    #[inline(always)]
    pub(super) fn walk_through(
        &self,
        polygon: u32,
        from: Flat,
        by: Flat,
        prices: &Prices,
        visit: &mut impl FnMut(u32, f64),
    ) -> Walk {
        let length = by.length();
        if length < 1e-9 {
            return Walk { polygon, end: from + by, distance: length, wall: None };
        }
        let beam = Beam { from, direction: by * (1.0 / length) };
        let (mut here, mut behind, mut reached, mut idle, mut turned) = (polygon, NONE, 0.0, 0, false);
        loop {
            let Some((edge, distance)) = self.way_out(here, behind, beam, prices) else {
                let wall = Some(Segment { from, to: from + by.right() });
                return Walk { polygon: here, end: from + beam.direction * reached, distance: reached, wall };
            };
            let open = edge.side.is_open(prices) && idle < MOST_IDLE;
            if !open && distance <= TOUCH && !turned {
                turned = true;
                if let Some(better) = self.polygon_ahead(here, beam, prices) {
                    (here, behind) = (better, NONE);
                    continue;
                }
            }
            visit(here, least(distance, length));
            if distance + if open { 0.0 } else { TOUCH } >= length {
                return Walk { polygon: here, end: from + by, distance: length, wall: None };
            }
            idle = if distance > reached { 0 } else { idle + 1 };
            reached = most(reached, distance);
            if !open {
                let end = from + beam.direction * reached;
                return Walk { polygon: here, end, distance: reached, wall: Some(edge.line()) };
            }
            (behind, here) = (here, edge.side.beyond);
        }
    }

    /// The side by which a beam leaves a polygon, and how far away.
    #[inline(always)]
    fn way_out(&self, polygon: u32, behind: u32, beam: Beam, prices: &Prices) -> Option<(Edge<'_>, f64)> {
        for edge in self.edges(polygon) {
            let (left, right) = beam.asides(&edge);
            if left <= 0.0 && right >= 0.0 && right - left > TOUCH {
                if edge.side.is_open(prices) || (left < -TOUCH && right > TOUCH) {
                    return Some((edge, beam.crossing(&edge, (left, right))));
                }
                break;
            }
        }
        self.grazing_way_out(polygon, behind, beam, prices)
    }

    /// Where a beam passes a corner or runs along a side, the way out that gets farthest; an open one if there is a tie.
    #[inline(never)]
    fn grazing_way_out(&self, polygon: u32, behind: u32, beam: Beam, prices: &Prices) -> Option<(Edge<'_>, f64)> {
        let mut best: Option<((f64, f64), Edge<'_>, f64)> = None;
        for edge in self.edges(polygon) {
            let (left, right) = beam.asides(&edge);
            let runs_along = left.abs() <= TOUCH && right.abs() <= TOUCH;
            let open = edge.side.is_open(prices);
            if (!runs_along && right <= left) || (open && runs_along && edge.side.beyond == behind) {
                continue;
            }
            let farther_end = || most(beam.along(edge.side.from), beam.along(edge.end.from));
            let distance = if runs_along { farther_end() } else { beam.crossing(&edge, (left, right)) };
            // After a weld, the beam may miss the polygon altogether.
            let miss = most(most(left, -right), TOUCH);
            let favour = 4.0 * TOUCH * (2.0 * f64::from(u8::from(open)) + f64::from(u8::from(!runs_along)));
            let order = (-miss, distance + favour);
            if best.is_none_or(|(best, ..)| order > best) {
                best = Some((order, edge, distance));
            }
        }
        best.map(|(_, edge, distance)| (edge, distance))
    }

    /// For a beam that starts on a corner: another polygon at that corner, which the beam leads into.
    #[inline(never)]
    fn polygon_ahead(&self, polygon: u32, beam: Beam, prices: &Prices) -> Option<u32> {
        let (probe, mut best) = (beam.from + beam.direction * (8.0 * self.measures.weld), (f64::INFINITY, polygon));
        let mut last = NONE;
        self.flood(polygon, |here, edge| {
            if core::mem::replace(&mut last, here) != here {
                let miss = (self.nearest_in(here, probe) - probe).squared();
                if miss < best.0 - 1e-12 {
                    best = (miss, here);
                }
            }
            edge.side.is_open(prices) && edge.line().is_within(self.measures.weld, beam.from)
        });
        Some(best.1).filter(|&ahead| ahead != polygon)
    }
}
