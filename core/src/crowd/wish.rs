//! What a body tells those near it: how it would like to move, and with what right.

use bytemuck::{Pod, Zeroable};

use crate::math::{Vec3, clamp};

/// Ranks are numbers of 31 bits: the host's priority, then what the body is doing, then a place among its like.
pub(crate) mod rank {
    /// The bits of the place, which counts centimetres. The bits above them are the *tier*.
    pub const PLACE_BITS: u32 = 21;
    pub const PLACES: u32 = (1 << PLACE_BITS) - 1;
    pub const WALKING: u32 = 1 << PLACE_BITS;
    pub const MARCHING: u32 = 2 << PLACE_BITS;
    pub const LEADING: u32 = 3 << PLACE_BITS;
    pub const PRIORITY_SHIFT: u32 = PLACE_BITS + 2;
    /// Of a body that makes way for nobody.
    pub const HIGHEST: u32 = i32::MAX as u32;
}

/// Zero is a body that is steered and content to stand.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Wish {
    /// Forward in the low half and right in the high one, as signed multiples of [`Self::SPEED`].
    pub level: u32,
    /// Up in the low half, and the flags.
    pub flagged: u32,
    pub rank: u32,
}

impl Wish {
    /// Metres a second.
    pub const SPEED: f32 = 1.0 / 128.0;
    pub const MOST_SPEEDS: f32 = i16::MAX as f32;

    /// It is among walls that only the host knows, and one may stop it dead.
    pub const GROPING: u32 = 1;
    /// Others that keep their places are in its way, and it gets nowhere.
    pub const BARRED: u32 = 1 << 1;
    pub const SLOWED: u32 = 1 << 2;
    pub const THWARTED: u32 = Self::BARRED | Self::SLOWED;
    /// The bits of the speed up, which does without the lowest three.
    pub const UP: u32 = 0xfff8;
    /// The library does not move it.
    pub const UNSTEERED: u32 = 1 << 16;
    /// It is told to move, and does not.
    pub const STUCK: u32 = 1 << 17;
    pub const FLYING: u32 = 1 << 18;
    /// Its place in the rank says how far along its squad's way it is.
    pub const MARCHING: u32 = 1 << 19;
    /// One that the host has named. It reaches farther up and down than a body.
    pub const OBSTACLE: u32 = 1 << 20;

    /// It has no way to go, but to its place.
    pub const SETTLED: u32 = 1 << 21;
    /// It touches one that is settled or that will not move.
    pub const JOSTLED: u32 = 1 << 22;
    /// It is in a heap of bodies that overlap, and scatters. Without `JOSTLED`, it is buried in a large one.
    pub const HEAPED: u32 = 1 << 23;
    /// It is passing a door, or waiting at one. Both together mean that it has waited long enough.
    pub const PASSING: u32 = 1 << 24;
    pub const WAITING: u32 = 1 << 25;
    /// Tells the two ways through that door apart.
    pub const DOOR_WAY: u32 = 1 << 26;
    /// The top bits say how far it veers to its right.
    pub const VEER_SHIFT: u32 = 27;
    pub const MOST_VEER: f32 = 31.0;

    /// Of a body that goes on as it does.
    #[inline(always)]
    pub fn unsteered(velocity: Vec3, flags: u32) -> Self {
        let half =
            |speed: f32| clamp(speed / Self::SPEED, -Self::MOST_SPEEDS, Self::MOST_SPEEDS) as i32 as u32 & 0xffff;
        let flagged = half(velocity.z) & Self::UP | Self::UNSTEERED | flags;
        Self { level: half(velocity.x) | half(velocity.y) << 16, flagged, rank: rank::HIGHEST }
    }

    #[inline(always)]
    pub fn is_steered(&self) -> bool {
        self.flagged & Self::UNSTEERED == 0
    }
}

/// A wish on its way from a job to the end of the step.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Posted {
    pub wish: Wish,
    /// The body's index plus one; zero for none.
    pub body: u32,
}
