//! The host's axes and unit, and poses in them.

use maniple::{Axis, Pose, Space};

use crate::support::*;

/// A `MANIPLE_AXIS_*` value: one of the host's axes, with a sign.
pub type ManipleAxis = u32;
/// +X.
pub const MANIPLE_AXIS_POSITIVE_X: ManipleAxis = 0;
/// -X.
pub const MANIPLE_AXIS_NEGATIVE_X: ManipleAxis = 1;
/// +Y.
pub const MANIPLE_AXIS_POSITIVE_Y: ManipleAxis = 2;
/// -Y.
pub const MANIPLE_AXIS_NEGATIVE_Y: ManipleAxis = 3;
/// +Z.
pub const MANIPLE_AXIS_POSITIVE_Z: ManipleAxis = 4;
/// -Z.
pub const MANIPLE_AXIS_NEGATIVE_Z: ManipleAxis = 5;

const AXES: [Axis; 6] =
    [Axis::PositiveX, Axis::NegativeX, Axis::PositiveY, Axis::NegativeY, Axis::PositiveZ, Axis::NegativeZ];

/// A `MANIPLE_SPACE_*` value: an engine's axes and unit.
pub type ManipleSpacePreset = u32;
/// X forward, Y right, Z up, centimetres.
pub const MANIPLE_SPACE_UNREAL: ManipleSpacePreset = 0;
/// Z forward, X right, Y up, metres.
pub const MANIPLE_SPACE_UNITY: ManipleSpacePreset = 1;
/// -Z forward, X right, Y up, metres. Bevy and Recast use it too.
pub const MANIPLE_SPACE_GODOT: ManipleSpacePreset = 2;
/// X forward, Y left, Z up, metres: right-handed.
pub const MANIPLE_SPACE_Z_UP: ManipleSpacePreset = 3;

const PRESETS: [Space; 4] = [Space::UNREAL, Space::UNITY, Space::GODOT, Space::Z_UP];

/// The host's axes and unit of length. Every position, vector and length that crosses the API is in this space.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleSpace {
    /// The way an unrotated body faces.
    pub forward: ManipleAxis,
    /// That body's right.
    pub right: ManipleAxis,
    /// Away from the ground.
    pub up: ManipleAxis,
    /// 1 for metres, 100 for centimetres. From 0.001 to 10,000.
    pub units_per_metre: f32,
}

impl ManipleSpace {
    pub(crate) fn get(self) -> Result<Space> {
        Ok(Space {
            forward: choice(self.forward, &AXES, "space.forward")?,
            right: choice(self.right, &AXES, "space.right")?,
            up: choice(self.up, &AXES, "space.up")?,
            units_per_metre: self.units_per_metre,
        })
    }
}

impl From<Space> for ManipleSpace {
    fn from(space: Space) -> Self {
        let [forward, right, up] = [space.forward, space.right, space.up].map(|axis| number(axis, &AXES));
        Self { forward, right, up, units_per_metre: space.units_per_metre }
    }
}

/// A space for defaults, which depend only on the unit.
pub(crate) const fn space_with(units_per_metre: f32) -> Space {
    Space { units_per_metre, ..Space::Z_UP }
}

/// An engine's space. An unknown preset gives a zeroed space, which every call refuses.
#[unsafe(no_mangle)]
pub extern "C" fn maniple_space(preset: ManipleSpacePreset) -> ManipleSpace {
    choice(preset, &PRESETS, "preset").map_or(zeroed(), ManipleSpace::from)
}

/// A position and a rotation in the host's space: a squad's pivot, or a slot in the world.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManiplePose {
    /// Where it is.
    pub position: [f64; 3],
    /// The way it faces, of any length. Zero means the space's forward axis.
    pub forward: [f32; 3],
    /// Where its top points, of any length. Zero means the space's up axis.
    pub up: [f32; 3],
}

impl From<ManiplePose> for Pose {
    fn from(ManiplePose { position, forward, up }: ManiplePose) -> Self {
        Self { position, forward, up }
    }
}

impl From<Pose> for ManiplePose {
    fn from(Pose { position, forward, up }: Pose) -> Self {
        Self { position, forward, up }
    }
}
