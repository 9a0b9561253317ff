//! The free width beside a stretch of a way.

use super::filter::Filter;
use super::locate::Spot;
use super::plane::Flat;
use super::{Surface, TOUCH};
use crate::math::{Vec2, least, max, most};

/// Both arrays have the left and then the right.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Breadth {
    /// The distance to the ground's edge, up to the reach.
    pub free: [f32; 2],
    /// How much higher the ground is there.
    pub rise: [f32; 2],
    /// Whether an island stands in the free width.
    pub islands: bool,
}

/// What one sweep over the strip found.
struct Sweep {
    free: [f64; 2],
    /// The distance to the nearest island, and the size of the largest.
    island: [f64; 2],
    largest_island: f32,
    level: bool,
}

/// A strip across the way. In its frame, `x` is ahead and `y` to the right.
struct Strip {
    from: Spot,
    heading: Flat,
    half_length: f64,
    reach: f64,
    island: f32,
    filter: Filter,
}

impl Strip {
    fn local(&self, point: Flat) -> Flat {
        let offset = point - self.from.point.into();
        Flat { x: self.heading.dot(offset), y: self.heading.cross(offset) }
    }
}

/// The least and the most `y` of the part of a line that has `x` within `half` of zero.
#[inline(always)]
fn clip(from: Flat, to: Flat, half: f64) -> Option<(f64, f64)> {
    if least(from.x, to.x) > half || most(from.x, to.x) < -half {
        return None;
    }
    let held = |end: Flat| match end.x.abs() > half {
        true => from.y + (to.y - from.y) * (half.copysign(end.x) - from.x) / (to.x - from.x),
        false => end.y,
    };
    let (a, b) = (held(from), held(to));
    Some((least(a, b), most(a, b)))
}

impl Surface<'_> {
    /// Measures to both sides of the stretch within `half_length` of a spot, through islands up to `island` across.
    pub fn breadth(
        &self,
        from: Spot,
        heading: Vec2,
        half_length: f32,
        reach: f32,
        island: f32,
        filter: Filter,
    ) -> Breadth {
        let (heading, half_length, reach) = (Flat::from(heading), half_length.into(), reach.into());
        let strip = Strip { from, heading, half_length, reach, island, filter };
        let mut sweep = self.sweep(&strip, 0.0);
        if sweep.largest_island > 0.0 {
            // Getting round an island may take the sweep out of the strip, by up to the diagonal of its box.
            sweep = self.sweep(&strip, 1.5 * f64::from(island));
        }
        let ([left, right], [left_island, right_island]) = (sweep.free, sweep.island);
        let rise = |aside: f64| {
            let ray = self.ray_by(from, heading.right() * aside, filter);
            if ray.share > 0.1 { (ray.end.point.z - from.point.z) as f32 / ray.share } else { 0.0 }
        };
        Breadth {
            free: [left as f32, right as f32],
            rise: if sweep.level { [0.0; 2] } else { [rise(-left), rise(right)] },
            islands: left_island < left || right_island < right,
        }
    }

    /// Spreads over the strip, and up to `detour` ahead of it and behind.
    #[inline(never)]
    fn sweep(&self, strip: &Strip, detour: f64) -> Sweep {
        let (prices, height) = (self.prices(strip.filter), strip.from.point.z as f32);
        let mut sweep = Sweep { free: [strip.reach; 2], island: [f64::INFINITY; 2], largest_island: 0.0, level: true };
        self.flood(strip.from.polygon, |polygon, edge| {
            let (from, to, open) = (strip.local(edge.side.from), strip.local(edge.end.from), edge.side.is_open(prices));
            sweep.level &= self.polygons.get(polygon).is_some_and(|own| own.lowest == height && own.highest == height);
            let Some((low, high)) = clip(from, to, strip.half_length + if open { detour } else { 0.0 }) else {
                return false;
            };
            let [left, right] = sweep.free;
            let in_reach = high >= -left && low <= right;
            if open || !in_reach {
                return in_reach;
            }
            let is_island = edge.side.island_size() <= strip.island;
            let [left, right] = if is_island { &mut sweep.island } else { &mut sweep.free };
            // A wall that runs ahead has the ground on its right, so it bounds the left.
            if to.x - from.x > TOUCH && low <= TOUCH {
                *left = least(*left, most(-high, 0.0));
            } else if from.x - to.x > TOUCH && high >= -TOUCH {
                *right = least(*right, most(low, 0.0));
            }
            if is_island {
                sweep.largest_island = max(sweep.largest_island, edge.side.island_size());
            }
            false
        });
        sweep
    }
}
