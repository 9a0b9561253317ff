//! Rotations, kept as the three axes they turn onto.

use bytemuck::{Pod, Zeroable};

use super::{Vec2, Vec3};

/// A rotation: where forward, right and up point.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Basis {
    pub forward: Vec3,
    pub right: Vec3,
    pub up: Vec3,
}

impl Basis {
    pub const IDENTITY: Self = Self { forward: Vec3::FORWARD, right: Vec3::new(0.0, 1.0, 0.0), up: Vec3::UP };

    /// The yaw that turns forward onto the unit vector `heading`.
    #[inline(always)]
    pub fn upright(heading: Vec2) -> Self {
        Self { forward: heading.with_height(0.0), right: heading.right().with_height(0.0), up: Vec3::UP }
    }

    /// The rotation that looks along the unit vector `forward`, with its top as near to `up` as that allows.
    pub fn looking(forward: Vec3, up: Vec3) -> Self {
        let right = up.cross(forward).direction().or_else(|| Vec3::UP.cross(forward).direction());
        let right = right.unwrap_or(Self::IDENTITY.right);
        Self { forward, right, up: forward.cross(right) }
    }

    /// Yaw to the right, then pitch up, then roll to the right, in radians.
    pub fn from_angles([yaw, pitch, roll]: [f32; 3]) -> Self {
        let [(sin_yaw, cos_yaw), (sin_pitch, cos_pitch), (sin_roll, cos_roll)] = [yaw, pitch, roll].map(libm::sincosf);
        let level = Self::upright(Vec2::new(cos_yaw, sin_yaw));
        let up = Vec3::UP * cos_pitch - level.forward * sin_pitch;
        Self {
            forward: level.forward * cos_pitch + Vec3::UP * sin_pitch,
            right: level.right * cos_roll - up * sin_roll,
            up: up * cos_roll + level.right * sin_roll,
        }
    }

    /// Turns a local vector into the world.
    #[inline(always)]
    pub fn apply(&self, local: Vec3) -> Vec3 {
        self.forward * local.x + self.right * local.y + self.up * local.z
    }

    /// Turns a world vector into the local frame.
    #[inline(always)]
    pub fn undo(&self, world: Vec3) -> Vec3 {
        Vec3::new(world.dot(self.forward), world.dot(self.right), world.dot(self.up))
    }

    /// This rotation after the local rotation `inner`.
    pub fn compose(&self, inner: &Self) -> Self {
        Self { forward: self.apply(inner.forward), right: self.apply(inner.right), up: self.apply(inner.up) }
    }

    /// The way it faces seen from above.
    #[inline(always)]
    pub fn heading(&self) -> Vec2 {
        self.forward.level().direction().unwrap_or(Vec2::new(self.right.y, -self.right.x))
    }
}
