//! The ground in a box, copied out so that eight points at a time can be told how much room they have.
//!
//! It only spares queries whose answers are certain: a point with room has no wall within it, and any other has none.

use heapless::Vec;
use pulp::Simd;

use super::Surface;
use super::filter::Filter;
use super::locate::Extent;
use super::plane::{Flat, Segment};
use super::polygon::Polygon;
use super::slots::NONE;
use crate::math::{Point, Vec2, least};
use crate::simd::{Floats, Level, Mask, Triple, Words};

const MOST_FACES: usize = 24;
const MOST_RIMS: usize = 128;
const MOST_WALLS: usize = 32;
/// Metres from the middle of the largest box to its sides, and more than `f32` can be off by within that.
const LARGEST: f32 = 256.0;
const SLACK: f32 = 0.005;

/// A linear function of a point from the middle of the box.
#[derive(Clone, Copy)]
struct Ramp {
    gradient: Vec2,
    middle: f32,
}

impl Ramp {
    #[inline(always)]
    fn at<S: Simd>(&self, point: Level<S>) -> Floats<S> {
        let (simd, Vec2 { x, y }) = (point.x.0, self.gradient);
        point.x * Floats::splat(simd, x) + point.y * Floats::splat(simd, y) + Floats::splat(simd, self.middle)
    }
}

struct Face {
    polygon: u32,
    /// Where its rims start.
    first_rim: usize,
    /// A point between these heights is surely on it, and on no other.
    heights: [f32; 2],
}

struct Wall {
    /// Metres to its right, and along it from its point that is nearest to the middle of the box.
    aside: Ramp,
    along: Ramp,
    ends: [f32; 2],
}

impl Wall {
    fn new(line: Segment) -> Self {
        let way = line.span().direction();
        let aside = Ramp { gradient: way.right().rounded(), middle: -way.cross(line.from) as f32 };
        let ends = [way.dot(line.from) as f32, way.dot(line.to) as f32];
        Self { aside, along: Ramp { gradient: way.rounded(), middle: 0.0 }, ends }
    }

    #[inline(always)]
    fn squared_distance<S: Simd>(&self, point: Level<S>) -> Floats<S> {
        let (simd, aside, along, [from, to]) = (point.x.0, self.aside.at(point), self.along.at(point), self.ends);
        let beyond = along - along.max(Floats::splat(simd, from)).min(Floats::splat(simd, to));
        aside * aside + beyond * beyond
    }
}

pub(crate) struct Patch {
    half: Vec2,
    faces: Vec<Face, MOST_FACES>,
    /// For each side of a face that crosses the box: positive well inside it.
    rims: Vec<Ramp, MOST_RIMS>,
    walls: Vec<Wall, MOST_WALLS>,
}

impl Patch {
    #[inline(always)]
    pub const fn new() -> Self {
        Self { half: Vec2::ZERO, faces: Vec::new(), rims: Vec::new(), walls: Vec::new() }
    }

    /// Copies what can be reached from `start` within `half` of `middle` along each axis. If that is too much, it stays empty.
    #[inline(never)]
    pub fn fill(&mut self, ground: &Surface<'_>, start: u32, middle: Point, half: Vec2, filter: Filter) {
        let (prices, at, size) = (ground.prices(filter), Flat::from(middle), Flat::from(half));
        let (mut inset, mut last) = (0.0, NONE);
        let is_allowed = |it: &Polygon| it.first_side != NONE && prices.allows(it.area);
        let mut fits = half.x < LARGEST && half.y < LARGEST && ground.polygons.get(start).is_some_and(is_allowed);
        self.half = half;
        ground.flood(start, |polygon, edge| {
            if core::mem::replace(&mut last, polygon) != polygon {
                let record = ground.polygons.get(polygon);
                let heights = record.map_or([0.0; 2], |it| sure_heights(ground, it, middle.z));
                inset = record.map_or(0.0, |it| ground.inset(it)) + f64::from(SLACK);
                fits &= self.faces.push(Face { polygon, first_rim: self.rims.len(), heights }).is_ok();
            }
            let line = Segment { from: edge.side.from - at, to: edge.end.from - at };
            let (span, aside) = (line.span(), line.aside(Flat::ZERO));
            let (run, rise) = (span.x.abs(), span.y.abs());
            let (inside, swing) = (aside - inset * (run + rise), run * size.y + rise * size.x);
            if inside > swing {
                return false;
            }
            fits &= self.rims.push(Ramp { gradient: span.right().rounded(), middle: inside as f32 }).is_ok();
            let centre = line.from + line.to;
            let crosses = (aside.abs() <= swing)
                & (centre.x.abs() <= run + 2.0 * size.x)
                & (centre.y.abs() <= rise + 2.0 * size.y);
            let open = edge.side.is_open(prices);
            if crosses && !open {
                fits &= self.walls.push(Wall::new(line)).is_ok();
            }
            crosses & open & fits
        });
        if !fits {
            self.faces.clear();
        }
    }

    /// For points from the middle: metres within which a body has no wall, and the polygon that it is over, or zero.
    #[inline(always)]
    pub fn room<S: Simd>(&self, point: Triple<S>) -> (Floats<S>, Words<S>) {
        let (simd, level) = (point.x.0, point.level());
        let (zero, mut rims) = (Floats::splat(simd, 0.0), self.rims.as_slice());
        let (mut polygon, mut is_sure) = (zero, Mask::of_bits(simd, 0));
        for face in self.faces.iter().rev() {
            let (mut depth, [low, high]) = (Floats::splat(simd, 1.0), face.heights);
            for rim in rims.split_off(face.first_rim..).unwrap_or_default() {
                depth = depth.min(rim.at(level));
            }
            let is_over = zero.less(depth);
            polygon = is_over.select(Words::splat(simd, face.polygon).floats(), polygon);
            is_sure =
                is_sure | is_over & Floats::splat(simd, low).less(point.z) & point.z.less(Floats::splat(simd, high));
        }
        let mut nearest = Floats::splat(simd, f32::MAX);
        for wall in &self.walls {
            nearest = nearest.min(wall.squared_distance(level));
        }
        let to_border =
            (Floats::splat(simd, self.half.x) - level.x.abs()).min(Floats::splat(simd, self.half.y) - level.y.abs());
        (is_sure.select(nearest.sqrt().min(to_border) - Floats::splat(simd, SLACK), zero), Words::of(polygon))
    }
}

/// The heights, from `level`, between which a body that is well inside a polygon is located on it.
fn sure_heights(ground: &Surface<'_>, polygon: &Polygon, level: f64) -> [f32; 2] {
    if polygon.overlapped != 0 {
        return [0.0; 2];
    }
    let reach = least(ground.measures.step, Extent::BODY.height.into()) - f64::from(SLACK);
    [f64::from(polygon.highest) - reach - level, f64::from(polygon.lowest) + reach - level].map(|height| height as f32)
}
