//! Rays for a body: they also stop at gaps that it does not fit through.

use super::gaps::Gauge;
use crate::ground::Surface;
use crate::ground::filter::Filter;
use crate::ground::locate::Spot;
use crate::ground::plane::Flat;
use crate::ground::ray::Ray;
use crate::math::{Point, Vec2, least, most};

impl Surface<'_> {
    /// A ray that ends the body's clearance short of the first gap that is too narrow. It may still brush a corner.
    pub fn ray_for(&self, from: Spot, by: Vec2, radius: f32, filter: Filter) -> Ray {
        let (gauge, start, span) = (Gauge::new(self, radius, 0.0, 0.0), Flat::from(from.point), Flat::from(by));
        let mut open = 1.0;
        if self.clearance(radius) > 0.0 {
            self.walk_through(from.polygon, start, span, self.prices(filter), &mut |polygon, _| {
                open = least(open, gauge.first_closed(self, polygon, start, start + span));
            });
        }
        if open >= 1.0 {
            return self.ray(from, by, filter);
        }
        let share = most(open - f64::from(self.clearance(radius)) / span.length(), 0.0);
        let ray = self.ray_by(from, span * share, filter);
        Ray { share: ray.share * share as f32, ..ray }
    }

    /// Whether a body can walk straight to within its radius of a point, and within `height` above or below it.
    pub fn leads_straight(&self, from: Spot, to: Point, radius: f32, height: f32, filter: Filter) -> bool {
        let short = to - self.ray_for(from, (to - from.point).level(), radius, filter).end.point;
        short.level().length() <= 0.5 * radius + 0.01 && short.z.abs() <= height
    }
}
