//! Joins a polygon to its neighbours, by geometry alone.
//!
//! Two edges are joined where they run against each other within the weld distance, at heights within a step. That
//! one rule covers shared and repeated vertices, the borders of tiles, and T-junctions. An edge with several
//! neighbours is cut into one side for each.

use bytemuck::Zeroable;

use super::Surface;
use super::plane::{Bounds, Flat, Segment};
use super::polygon::{Edge, Polygon, SNUG, Side};
use super::slots::NONE;
use crate::math::{least, most};

/// One of the host's edges, measured in metres from its start.
struct Rail {
    polygon: u32,
    line: Segment,
    heights: [f32; 2],
    direction: Flat,
    length: f64,
}

/// A stretch of a rail that a neighbour lies against.
#[derive(Clone, Copy)]
struct Contact {
    start: f64,
    end: f64,
    /// How far apart the two edges are, in any direction.
    gap: f64,
    neighbour: u32,
    rank: u64,
}

impl Rail {
    fn at(&self, along: f64) -> Flat {
        self.line.from + self.direction * along
    }
}

/// The part of `start..end` in which a value that goes from `first` to `last` is within `limit` of zero.
fn within([start, end]: [f64; 2], [first, last]: [f64; 2], limit: f64) -> Option<[f64; 2]> {
    if least(first, last) > limit || most(first, last) < -limit {
        return None;
    }
    let entry = |value: f64| start + (end - start) * (limit.copysign(value) - first) / (last - first);
    Some([if first.abs() > limit { entry(first) } else { start }, if last.abs() > limit { entry(last) } else { end }])
}

impl Surface<'_> {
    pub(super) fn join(&mut self, polygon: u32) {
        let first = self.polygons.at(polygon).first_side;
        let mut corner = first;
        while self.sides.get(corner).is_some() {
            self.mend_cuts(corner);
            let next = self.sides.at(corner).next;
            self.join_edge(polygon, corner);
            corner = if next == first { NONE } else { next };
        }
        let (overlapped, snug) = self.overlaps(polygon);
        self.polygons.edit(polygon, |polygon| (polygon.overlapped, polygon.snug) = (overlapped.into(), snug.into()));
    }

    /// Makes the edge that starts at a corner one wall again.
    fn mend_cuts(&mut self, corner: u32) {
        let mut next = self.sides.at(corner).next;
        while self.sides.at(next).cut == 1 {
            next = self.sides.remove(next).next;
        }
        self.sides.edit(corner, |side| *side = Side { from: side.from, height: side.height, next, ..Side::zeroed() });
    }

    fn join_edge(&mut self, polygon: u32, corner: u32) {
        let Some(edge) = self.edge(corner) else { return };
        let (line, heights) = (edge.line(), [edge.side.height, edge.end.height]);
        let rail = Rail { polygon, line, heights, direction: line.span().direction(), length: line.span().length() };
        let slack = least(self.measures.weld, 0.25 * rail.length);
        let (mut side, mut reached) = (corner, 0.0);
        while let Some(contact) = self.next_contact(&rail, reached, slack) {
            if contact.start > reached + slack {
                side = self.cut(side, &rail, contact.start);
            }
            let (open, area) = (side, self.polygons.at(contact.neighbour).area);
            let is_last = contact.end >= rail.length - slack;
            if !is_last {
                side = self.cut(side, &rail, contact.end);
            }
            if side == NONE {
                return;
            }
            self.sides.edit(open, |open| (open.beyond, open.area_beyond) = (contact.neighbour, area));
            if is_last {
                return;
            }
            reached = contact.end;
        }
    }

    /// Ends `side` at a place on its rail, and returns the wall that goes on from there; none if there is no room.
    fn cut(&mut self, side: u32, rail: &Rail, along: f64) -> u32 {
        if side == NONE || self.sides.live() - self.corners >= self.most_corners {
            self.dropped = self.dropped.saturating_add(1);
            return NONE;
        }
        let (from, next) = (rail.at(along), self.sides.at(side).next);
        let rest = self.sides.add(Side { from, next, cut: 1, ..Side::zeroed() });
        self.sides.edit(side, |side| side.next = rest);
        rest
    }

    /// The first contact that goes on past `reached`. Of those that start together, the closest wins.
    fn next_contact(&self, rail: &Rail, reached: f64, slack: f64) -> Option<Contact> {
        let order = |contact: &Contact| (most(contact.start, reached + slack), contact.gap, contact.rank);
        let rest = Bounds::of(rail.at(reached)).with(rail.line.to).grown(self.measures.weld);
        let mut best: Option<Contact> = None;
        self.polygons_in(rest, |neighbour, record| {
            for edge in self.whole_edges(neighbour).filter(|_| neighbour != rail.polygon) {
                let Some(contact) = self.contact(rail, neighbour, record, edge) else { continue };
                let goes_on = contact.end > most(contact.start, reached) + slack;
                if goes_on && best.is_none_or(|best| order(&contact) < order(&best)) {
                    best = Some(contact);
                }
            }
        });
        best
    }

    #[inline]
    fn contact(&self, rail: &Rail, neighbour: u32, record: &Polygon, edge: Edge<'_>) -> Option<Contact> {
        let (near, far) = (edge.end.from - rail.line.from, edge.side.from - rail.line.from);
        let (first, last) = (rail.direction.dot(near), rail.direction.dot(far));
        let (start, end) = (most(first, 0.0), least(last, rail.length));
        if start >= end {
            return None;
        }
        let on_edge = |along: f64| near.lerp(far, (along - first) / (last - first));
        let apart = [start, end].map(|along| rail.direction.cross(on_edge(along)).abs());
        let apart = most(apart[0], apart[1]);
        if apart > self.measures.weld {
            return None;
        }
        let rises = [start, end].map(|along| {
            let (at, heights) = (rail.at(along), [edge.end.height, edge.side.height]);
            self.edge_height(neighbour, heights, (along - first) / (last - first), at)
                - self.edge_height(rail.polygon, rail.heights, along / rail.length, at)
        });
        let [start, end] = within([start, end], rises, self.measures.step + self.measures.weld)?;
        Some(Contact { start, end, gap: apart + rises[0].abs() + rises[1].abs(), neighbour, rank: record.rank })
    }

    /// The height at a share of the way along an edge. Detail, where there is any, knows it better than the corners.
    fn edge_height(&self, polygon: u32, [from, to]: [f32; 2], share: f64, at: Flat) -> f64 {
        if self.polygons.get(polygon).is_some_and(|polygon| polygon.detail != NONE) {
            return self.height(polygon, at);
        }
        f64::from(from) + f64::from(to - from) * share
    }

    /// Whether a polygon is overlapped, and whether it is snug.
    fn overlaps(&self, polygon: u32) -> (bool, bool) {
        let (own, weld, steps) = (self.polygons.at(polygon), self.measures.weld, 2.0 * self.measures.step as f32);
        let parts = |a: u32, b: u32, depth: f64| {
            self.whole_edges(a).map(|edge| edge.line()).any(|line| {
                let limit = depth * most(line.span().x.abs(), line.span().y.abs());
                self.whole_edges(b).all(|edge| line.aside(edge.side.from) <= limit)
            })
        };
        let (mut overlapped, mut snug) = (false, true);
        self.polygons_in(own.bounds, |other, record| {
            let near = other != polygon && record.lowest <= own.highest + steps && own.lowest <= record.highest + steps;
            let intrudes = |depth: f64| !parts(polygon, other, depth) && !parts(other, polygon, depth);
            if near && !overlapped && intrudes(SNUG) {
                (overlapped, snug) = (intrudes(weld), false);
            }
        });
        (overlapped, snug)
    }
}
