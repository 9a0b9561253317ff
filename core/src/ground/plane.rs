//! Geometry seen from above, in `f64`, so that a mesh far from the origin behaves like one at it.

use core::ops::{Add, Mul, Sub};

use bytemuck::{Pod, Zeroable};

use crate::math::{Point, Vec2};
use crate::math::{least, most};

/// `share` held within 0 and 1; 0 if it is NaN.
#[inline(always)]
pub(super) fn unit(share: f64) -> f64 {
    least(most(share, 0.0), 1.0)
}

/// A level position or vector: forward and right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Flat {
    pub x: f64,
    pub y: f64,
}

impl Flat {
    pub const ZERO: Self = Self { x: 0.0, y: 0.0 };

    #[inline(always)]
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// Positive when `other` points to this vector's right.
    #[inline(always)]
    pub fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    #[inline(always)]
    pub fn right(self) -> Self {
        Self { x: -self.y, y: self.x }
    }

    #[inline(always)]
    pub fn squared(self) -> f64 {
        self.dot(self)
    }

    #[inline(always)]
    pub fn length(self) -> f64 {
        libm::sqrt(self.squared())
    }

    /// The unit vector this way, or zero if there is none.
    #[inline(always)]
    pub fn direction(self) -> Self {
        let length = self.length();
        if length > 1e-12 { self * (1.0 / length) } else { Self::ZERO }
    }

    #[inline(always)]
    pub fn lerp(self, to: Self, share: f64) -> Self {
        self + (to - self) * share
    }

    #[inline(always)]
    pub fn at_height(self, z: f64) -> Point {
        Point { x: self.x, y: self.y, z }
    }

    #[inline(always)]
    pub fn rounded(self) -> Vec2 {
        Vec2::new(self.x as f32, self.y as f32)
    }
}

impl From<Point> for Flat {
    #[inline(always)]
    fn from(Point { x, y, .. }: Point) -> Self {
        Self { x, y }
    }
}

impl From<Vec2> for Flat {
    #[inline(always)]
    fn from(Vec2 { x, y }: Vec2) -> Self {
        Self { x: x.into(), y: y.into() }
    }
}

impl Add for Flat {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Flat {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl Mul<f64> for Flat {
    type Output = Self;
    #[inline(always)]
    fn mul(self, scale: f64) -> Self {
        Self { x: self.x * scale, y: self.y * scale }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Segment {
    pub from: Flat,
    pub to: Flat,
}

impl Segment {
    #[inline(always)]
    pub fn span(self) -> Flat {
        self.to - self.from
    }

    #[inline(always)]
    pub fn at(self, share: f64) -> Flat {
        self.from.lerp(self.to, share)
    }

    /// How far `point` is to the right of the line, times the segment's length.
    #[inline(always)]
    pub fn aside(self, point: Flat) -> f64 {
        self.span().cross(point - self.from)
    }

    /// Where `point` is along the line: 0 at `from` and 1 at `to`.
    #[inline(always)]
    pub fn share(self, point: Flat) -> f64 {
        self.span().dot(point - self.from) / self.span().squared()
    }

    #[inline(always)]
    pub fn nearest(self, point: Flat) -> Flat {
        self.at(unit(self.share(point)))
    }

    #[inline(always)]
    pub fn is_within(self, reach: f64, of: Flat) -> bool {
        (self.nearest(of) - of).squared() <= reach * reach
    }

    /// Whether the two come within `reach` of each other.
    pub fn comes_within(self, reach: f64, other: Self) -> bool {
        let straddles = |a: Self, b: Self| a.aside(b.from) * a.aside(b.to) < 0.0;
        let end_is_near = |a: Self, b: Self| a.is_within(reach, b.from) || a.is_within(reach, b.to);
        (straddles(self, other) && straddles(other, self)) || end_is_near(self, other) || end_is_near(other, self)
    }
}

/// A level box.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Bounds {
    pub low: Flat,
    pub high: Flat,
}

impl Bounds {
    pub const EMPTY: Self = Self { low: Flat { x: 1e30, y: 1e30 }, high: Flat { x: -1e30, y: -1e30 } };

    #[inline(always)]
    pub fn of(point: Flat) -> Self {
        Self { low: point, high: point }
    }

    #[inline(always)]
    pub fn with(self, point: Flat) -> Self {
        self.and(Self::of(point))
    }

    #[inline(always)]
    pub fn and(self, Self { low, high }: Self) -> Self {
        Self {
            low: Flat { x: least(self.low.x, low.x), y: least(self.low.y, low.y) },
            high: Flat { x: most(self.high.x, high.x), y: most(self.high.y, high.y) },
        }
    }

    #[inline(always)]
    pub fn grown(self, by: f64) -> Self {
        Self { low: self.low - Flat { x: by, y: by }, high: self.high + Flat { x: by, y: by } }
    }

    #[inline(always)]
    pub fn touches(self, Self { low, high }: Self) -> bool {
        (self.low.x <= high.x) & (low.x <= self.high.x) & (self.low.y <= high.y) & (low.y <= self.high.y)
    }

    #[inline(always)]
    pub fn holds(self, point: Flat) -> bool {
        self.touches(Self::of(point))
    }

    /// The longer side.
    #[inline(always)]
    pub fn across(self) -> f64 {
        most(self.high.x - self.low.x, self.high.y - self.low.y)
    }
}
