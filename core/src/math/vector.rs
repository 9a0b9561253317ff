//! Level and spatial vectors in `f32`, and world positions in `f64`.

use core::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

use bytemuck::{Pod, Zeroable};

use super::{MAX_COORDINATE, least, most, sqrt};

/// Vectors shorter than this have no usable direction.
const TINY: f32 = 1e-6;

macro_rules! vector {
    ($(#[$doc:meta])* $name:ident { $first:ident $(, $field:ident)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
        #[repr(C)]
        pub(crate) struct $name { pub $first: f32, $(pub $field: f32),* }

        impl $name {
            pub const ZERO: Self = Self { $first: 0.0, $($field: 0.0),* };
            pub const FORWARD: Self = Self { $first: 1.0, $($field: 0.0),* };

            #[inline(always)]
            pub const fn new($first: f32, $($field: f32),*) -> Self {
                Self { $first, $($field),* }
            }

            #[inline(always)]
            pub fn dot(self, other: Self) -> f32 {
                self.$first * other.$first $(+ self.$field * other.$field)*
            }

            #[inline(always)]
            pub fn length_squared(self) -> f32 {
                self.dot(self)
            }

            #[inline(always)]
            pub fn length(self) -> f32 {
                sqrt(self.length_squared())
            }

            /// The unit vector this way, unless the vector is too short to have a direction.
            #[inline(always)]
            pub fn direction(self) -> Option<Self> {
                let length = self.length();
                (length > TINY).then(|| self * (1.0 / length))
            }

            /// The vector, shortened if it is longer than `most`.
            #[inline(always)]
            pub fn limited(self, most: f32) -> Self {
                let squared = self.length_squared();
                if squared > most * most { self * (most / sqrt(squared)) } else { self }
            }

            #[inline(always)]
            pub fn lerp(self, to: Self, share: f32) -> Self {
                self + (to - self) * share
            }
        }

        impl Add for $name {
            type Output = Self;
            #[inline(always)]
            fn add(self, other: Self) -> Self {
                Self { $first: self.$first + other.$first, $($field: self.$field + other.$field),* }
            }
        }

        impl Sub for $name {
            type Output = Self;
            #[inline(always)]
            fn sub(self, other: Self) -> Self {
                Self { $first: self.$first - other.$first, $($field: self.$field - other.$field),* }
            }
        }

        impl Mul<f32> for $name {
            type Output = Self;
            #[inline(always)]
            fn mul(self, scale: f32) -> Self {
                Self { $first: self.$first * scale, $($field: self.$field * scale),* }
            }
        }

        impl Neg for $name {
            type Output = Self;
            #[inline(always)]
            fn neg(self) -> Self {
                Self { $first: -self.$first, $($field: -self.$field),* }
            }
        }

        impl AddAssign for $name {
            #[inline(always)]
            fn add_assign(&mut self, other: Self) {
                *self = *self + other;
            }
        }

        impl SubAssign for $name {
            #[inline(always)]
            fn sub_assign(&mut self, other: Self) {
                *self = *self - other;
            }
        }
    };
}

vector! {
    /// A level vector: forward and right.
    Vec2 { x, y }
}

vector! {
    /// A vector: forward, right and up.
    Vec3 { x, y, z }
}

impl Vec2 {
    /// The vector turned a quarter to its right.
    #[inline(always)]
    pub fn right(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// Positive when `other` points to this vector's right.
    #[inline(always)]
    pub fn cross(self, other: Self) -> f32 {
        self.x * other.y - self.y * other.x
    }

    #[inline(always)]
    pub fn with_height(self, z: f32) -> Vec3 {
        Vec3::new(self.x, self.y, z)
    }
}

impl Vec3 {
    pub const UP: Self = Self::new(0.0, 0.0, 1.0);

    #[inline(always)]
    pub const fn from_array([x, y, z]: [f32; 3]) -> Self {
        Self { x, y, z }
    }

    #[inline(always)]
    pub const fn to_array(self) -> [f32; 3] {
        [self.x, self.y, self.z]
    }

    /// The vector seen from above.
    #[inline(always)]
    pub fn level(self) -> Vec2 {
        Vec2::new(self.x, self.y)
    }

    /// The product axis by axis.
    #[inline(always)]
    pub fn scaled(self, by: Self) -> Self {
        Self::new(self.x * by.x, self.y * by.y, self.z * by.z)
    }

    /// Forward crossed with right is up.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    /// Whether every component is a number no larger than `bound`.
    #[inline(always)]
    pub fn within(self, bound: f32) -> bool {
        (self.x.abs() <= bound) & (self.y.abs() <= bound) & (self.z.abs() <= bound)
    }
}

/// A position in the world. The difference of two is a [`Vec3`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Point {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

impl Point {
    /// The largest coordinate in the state. A pivot among its units, or on a trail, may lie past the limit on input.
    pub const FARTHEST: f64 = 2.0 * MAX_COORDINATE;

    /// The nearest point that the state may hold.
    ///
    /// A restored offset may be far longer than the world, and a point that is stored from it has to load again.
    #[inline(always)]
    pub fn confined(self) -> Self {
        let confine = |coordinate: f64| least(most(coordinate, -Self::FARTHEST), Self::FARTHEST);
        Self { x: confine(self.x), y: confine(self.y), z: confine(self.z) }
    }

    /// Whether every coordinate is a number no larger than `bound`.
    #[inline(always)]
    pub fn within(self, bound: f64) -> bool {
        (self.x.abs() <= bound) & (self.y.abs() <= bound) & (self.z.abs() <= bound)
    }
}

impl Add<Vec3> for Point {
    type Output = Self;
    #[inline(always)]
    fn add(self, by: Vec3) -> Self {
        Self { x: self.x + f64::from(by.x), y: self.y + f64::from(by.y), z: self.z + f64::from(by.z) }
    }
}

impl Sub for Point {
    type Output = Vec3;
    #[inline(always)]
    fn sub(self, from: Self) -> Vec3 {
        Vec3::new((self.x - from.x) as f32, (self.y - from.y) as f32, (self.z - from.z) as f32)
    }
}
