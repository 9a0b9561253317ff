//! The walls near a spot, found by spreading over the ground, so that those of other floors are not among them.

use super::filter::{Filter, Prices};
use super::locate::Spot;
use super::plane::Flat;
use super::polygon::Edge;
use super::slots::NONE;
use super::{Surface, TOUCH};
use crate::math::{Vec2, least};
use crate::memory::SliceExt;

/// How many polygons a flood remembers. It goes breadth first, so it meets only recent ones again.
const REMEMBERED: usize = 256;
/// The most polygons in one flood.
const MOST_FLOODED: usize = 4096;
/// How often a spot is pushed off its nearest wall. A corner takes two pushes.
const PUSHES: usize = 8;

/// An edge of the ground or of a banned area, relative to the spot that was asked about. The ground is on its right.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Wall {
    pub from: Vec2,
    pub to: Vec2,
}

/// Whether a side is open and within `reach` of a point. If it is a wall within reach that faces the point, it is visited.
#[inline(always)]
fn leads_on<'s>(edge: Edge<'s>, at: Flat, reach: f64, prices: &Prices, visit: impl FnOnce(Edge<'s>)) -> bool {
    let (line, open) = (edge.line(), edge.side.is_open(prices));
    let (aside, squared) = (line.aside(at), line.span().squared());
    if aside * aside > reach * reach * squared || !line.is_within(reach, at) {
        return false;
    }
    if !open && (aside >= 0.0 || aside * aside <= TOUCH * TOUCH * squared) {
        visit(edge);
    }
    open
}

impl Surface<'_> {
    /// Shows `enters` each side of a polygon, and goes on into the neighbours for which it returns true.
    #[inline(always)]
    pub(super) fn flood<'s>(&'s self, start: u32, mut enters: impl FnMut(u32, Edge<'s>) -> bool) {
        let mut recent = heapless::Vec::<u32, REMEMBERED>::new();
        _ = recent.push(start);
        let (mut done, mut found) = (0, 1);
        while done < found {
            let polygon = recent.at(done % REMEMBERED);
            done += 1;
            let known = found;
            for edge in self.edges(polygon) {
                let beyond = edge.side.beyond;
                let has_room = found - done < REMEMBERED && found < MOST_FLOODED;
                if enters(polygon, edge) && beyond != NONE && has_room && !recent.contains(&beyond) {
                    if recent.push(beyond).is_err() {
                        recent.put(found % REMEMBERED, beyond);
                    }
                    found += 1;
                    self.prefetch_polygon(beyond);
                }
            }
            // By now their records have come, which say where their sides are.
            (known..found).for_each(|turn| self.prefetch_sides(recent.at(turn % REMEMBERED)));
        }
    }

    /// Visits the walls within `reach` that face the spot, in an order that depends only on the tiles.
    #[inline]
    pub fn walls_near(&self, spot: Spot, reach: f32, filter: Filter, mut visit: impl FnMut(Wall)) {
        let at = Flat::from(spot.point);
        self.walls_within(spot.polygon, at, reach.into(), self.prices(filter), |edge| {
            visit(Wall { from: (edge.side.from - at).rounded(), to: (edge.end.from - at).rounded() });
        });
    }

    /// Whether [`Self::walls_near`] would visit any.
    pub fn has_wall_near(&self, spot: Spot, reach: f32, filter: Filter) -> bool {
        let (at, prices, mut any) = (Flat::from(spot.point), self.prices(filter), false);
        self.flood(spot.polygon, |_, edge| !any && leads_on(edge, at, reach.into(), prices, |_| any = true));
        any
    }

    #[inline(always)]
    fn walls_within(&self, polygon: u32, at: Flat, reach: f64, prices: &Prices, mut visit: impl FnMut(Edge<'_>)) {
        self.flood(polygon, |_, edge| leads_on(edge, at, reach, prices, &mut visit));
    }

    /// A spot nearby that is `clearance` from every wall. Where there is no room for that, it is between the walls.
    pub fn keep_clear(&self, spot: Spot, clearance: f32, filter: Filter) -> Spot {
        let (prices, clearance) = (self.prices(filter), f64::from(clearance));
        let (mut polygon, mut at, mut last) = (spot.polygon, Flat::from(spot.point), Flat::ZERO);
        for _ in 0..PUSHES {
            let Some((depth, normal)) = self.deepest_wall(polygon, at, clearance, prices) else { break };
            // Sliding along the wall that pushed last gets out of a wedge at once.
            let slide = (normal - last * least(normal.dot(last), 0.0)).direction();
            let gain = slide.dot(normal);
            let push = if gain > 0.1 { slide * (depth / gain) } else { normal * (0.5 * depth) };
            let walk = self.walk(polygon, at, push, prices);
            (polygon, at, last) = (walk.polygon, walk.end, normal);
        }
        if last == Flat::ZERO { spot } else { self.spot(polygon, at) }
    }

    /// How far the nearest wall is inside a disc, and the way out from it.
    pub(super) fn deepest_wall(&self, polygon: u32, at: Flat, radius: f64, prices: &Prices) -> Option<(f64, Flat)> {
        let mut deepest = None;
        if radius > TOUCH {
            self.walls_within(polygon, at, radius, prices, |edge| {
                let away = at - edge.line().nearest(at);
                let depth = radius - away.length();
                if depth > deepest.map_or(0.1 * TOUCH, |(depth, _)| depth) {
                    let normal = if away.length() > TOUCH { away } else { edge.line().span().right() };
                    deepest = Some((depth, normal.direction()));
                }
            });
        }
        deepest
    }
}
