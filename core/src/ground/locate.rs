//! The nearest point of the ground.

use super::Surface;
use super::filter::{Filter, Prices};
use super::plane::{Bounds, Flat};
use super::polygon::{Edge, Polygon};
use super::slots::NONE;
use crate::math::{Point, least, most};

/// How many polygons from its hint a point is looked for, before the index is asked.
const HOPS: usize = 4;
/// Metres. A point on an edge is over the polygons on both sides, however it was rounded.
const OVER: f64 = 1e-6;

/// The least wins: the squared distance, then the difference in height, then the polygon's rank.
type Order = (f64, f64, u64);

/// A point of the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Spot {
    pub point: Point,
    /// Where it is stored, which depends on the ground's history: keep it out of snapshots and hashes. Zero is none.
    pub polygon: u32,
}

/// Half the size of the box in which the ground is looked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Extent {
    pub level: f32,
    pub height: f32,
}

impl Extent {
    /// Finds the ground of a body that is pressed against a wall, or whose position is its middle.
    pub const BODY: Self = Self { level: 2.0, height: 2.0 };
}

impl Surface<'_> {
    /// The nearest point within the box. Ground straight above or below counts as a step nearer than it is.
    pub fn locate(&self, point: Point, extent: Extent, filter: Filter) -> Option<Spot> {
        self.nearest(point, extent, self.prices(filter))
    }

    /// The same as [`Self::locate`] for any hint, and much faster if that is the polygon of a point nearby.
    pub fn locate_from(&self, hint: u32, point: Point, extent: Extent, filter: Filter) -> Option<Spot> {
        let (prices, at, mut polygon) = (self.prices(filter), Flat::from(point), hint);
        for _ in 0..HOPS {
            let Some(record) = self.polygons.get(polygon).filter(|record| record.first_side != NONE) else { break };
            if let Some(spot) = self.plainly_on((polygon, record), point, 0.0, extent, prices) {
                return Some(spot);
            }
            let leads_there = |edge: &Edge<'_>| edge.side.beyond != NONE && edge.line().aside(at) < 0.0;
            let is_past = |edge: &Edge<'_>| edge.line().span().dot(at - edge.side.from) > 0.0;
            let way =
                self.edges(polygon).filter(leads_there).reduce(|best, edge| if is_past(&edge) { edge } else { best });
            // Where no side leads on, this polygon is likely to be the nearest, so the search can be small.
            if way.is_none()
                && let Some(((squared, ..), _)) = self.nearest_on(polygon, record, point, extent, prices)
            {
                return self.nearest_within(point, narrowed(extent, libm::sqrt(squared)), prices).map(|(_, spot)| spot);
            }
            polygon = way.map_or(NONE, |edge| edge.side.beyond);
        }
        self.nearest(point, extent, prices)
    }

    /// True only if a body is located on this polygon, and is more than `room` metres from all its sides.
    pub fn has_room_on(&self, polygon: u32, point: Point, room: f32, filter: Filter) -> bool {
        let record = self.polygons.get(polygon).filter(|record| record.first_side != NONE);
        let spot =
            record.and_then(|it| self.plainly_on((polygon, it), point, room.into(), Extent::BODY, self.prices(filter)));
        spot.is_some()
    }

    /// The ground at a point that is well inside a polygon and within a step of it, if no other polygon can rival that.
    /// It must be `room` metres farther inside than that takes.
    #[inline]
    fn plainly_on(
        &self,
        (polygon, record): (u32, &Polygon),
        point: Point,
        room: f64,
        extent: Extent,
        prices: &Prices,
    ) -> Option<Spot> {
        let (at, inset) = (Flat::from(point), self.inset(record) + room);
        let is_inside = |edge: Edge<'_>| {
            let span = edge.line().span();
            edge.line().aside(at) > inset * (span.x.abs() + span.y.abs())
        };
        let plainly = record.overlapped == 0 && prices.allows(record.area) && self.edges(polygon).all(is_inside);
        let reach = least(self.measures.step, extent.height.into());
        plainly.then(|| self.spot(polygon, at)).filter(|spot| (spot.point.z - point.z).abs() <= reach)
    }

    #[inline]
    pub(super) fn spot(&self, polygon: u32, at: Flat) -> Spot {
        Spot { point: at.at_height(self.height(polygon, at)), polygon }
    }

    pub(super) fn nearest(&self, point: Point, extent: Extent, prices: &Prices) -> Option<Spot> {
        let mut plain = None;
        self.cells.visit(&self.polygons, Bounds::of(point.into()), &mut |polygon, record| {
            plain = self.plainly_on((polygon, record), point, 0.0, extent, prices);
            plain.is_none()
        });
        if plain.is_some() {
            return plain;
        }
        // Ground under the point bounds how far to the side any can be nearer.
        let under = self.nearest_within(point, Extent { level: 0.0, ..extent }, prices);
        let extent = under.map_or(extent, |(distance, _)| narrowed(extent, distance));
        if extent.level == 0.0 {
            return under.map(|(_, spot)| spot);
        }
        self.nearest_within(point, extent, prices).map(|(_, spot)| spot)
    }

    fn nearest_within(&self, point: Point, extent: Extent, prices: &Prices) -> Option<(f64, Spot)> {
        let mut best: Option<(Order, Spot)> = None;
        self.polygons_in(search_box(point, extent), |polygon, record| {
            let found = self.nearest_on(polygon, record, point, extent, prices);
            if found.is_some_and(|(order, _)| best.is_none_or(|(best, _)| order < best)) {
                best = found;
            }
        });
        best.map(|((squared, ..), spot)| (libm::sqrt(squared), spot))
    }

    /// A polygon's nearest point, if that is within the box.
    #[inline(never)]
    fn nearest_on(
        &self,
        polygon: u32,
        record: &Polygon,
        point: Point,
        extent: Extent,
        prices: &Prices,
    ) -> Option<(Order, Spot)> {
        let (at, height) = (Flat::from(point), f64::from(extent.height));
        let in_reach = f64::from(record.lowest) <= point.z + height && f64::from(record.highest) >= point.z - height;
        if !in_reach || !prices.allows(record.area) {
            return None;
        }
        let nearest = Some(self.nearest_in(polygon, at)).filter(|&it| search_box(point, extent).holds(it))?;
        let spot = self.spot(polygon, nearest);
        let (aside, rise) = ((nearest - at).squared(), (spot.point.z - point.z).abs());
        let above = if aside <= OVER * OVER { most(rise - self.measures.step, 0.0) } else { rise };
        let order = (if aside <= OVER * OVER { 0.0 } else { aside } + above * above, rise, record.rank);
        (rise <= height).then_some((order, spot))
    }
}

fn search_box(point: Point, extent: Extent) -> Bounds {
    Bounds::of(point.into()).grown(f64::from(extent.level) + OVER)
}

/// The part of a box that may hold anything nearer than `distance`.
fn narrowed(extent: Extent, distance: f64) -> Extent {
    Extent { level: crate::math::min(distance as f32 * 1.01, extent.level), ..extent }
}
