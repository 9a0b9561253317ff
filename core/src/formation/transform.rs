//! The slot transform as a plain function.

use bytemuck::Zeroable;
use pulp::{Simd, WithSimd};

use super::{Slot, spread_in};
use crate::error::Result;
use crate::math::{Basis, Converter, Pose, Space};
use crate::simd::{Backend, Columns, MAX_LANES, Vectors, lane_starts};

/// Where and how [`place_slots`] lays slots out.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Placement {
    /// The host's axes and unit.
    pub space: Space,
    /// The formation's origin.
    pub pivot: Pose,
    /// Whether only the pivot's yaw counts. On by default.
    pub upright: bool,
    /// Scales offsets forward, right and up. The default is 1.
    pub spread: [f32; 3],
    /// Whether all slots face as the pivot does, or each adds its own rotation. On by default.
    pub has_direction: bool,
}

impl Placement {
    /// An upright placement with a direction and no spread.
    pub const fn new(space: Space, pivot: Pose) -> Self {
        Self { space, pivot, upright: true, spread: [1.0; 3], has_direction: true }
    }
}

/// Gives `placed` the world pose of each slot in turn, exactly as a squad would place it. It needs no world.
///
/// All slots are checked before the first is placed.
pub fn place_slots<'s>(
    placement: &Placement,
    slots: impl IntoIterator<Item = Slot<'s>, IntoIter: Clone>,
    mut placed: impl FnMut(Pose),
) -> Result {
    let space = Converter::new(placement.space)?;
    let (origin, basis) = space.pose_in(&placement.pivot, placement.upright)?;
    let spread = spread_in(placement.spread)?;
    let slots = slots.into_iter().map(|slot| slot.geometry(&space));
    slots.clone().try_for_each(|slot| slot.map(drop))?;

    let (backend, mut slots) = (Backend::new(Vectors::Native), slots.flatten());
    let facing = space.pose_out(origin, &basis);
    loop {
        let (mut offsets, mut rotations, mut count) = (Columns::zeroed(), [[0.0; 3]; MAX_LANES], 0);
        for (rotation, slot) in rotations.iter_mut().zip(&mut slots) {
            offsets.set(count, slot.0.scaled(spread));
            (*rotation, count) = (slot.1, count + 1);
        }
        backend.run(Turn(&mut offsets, &basis));
        for (lane, &rotation) in rotations.iter().enumerate().take(count) {
            let position = origin + offsets.get(lane);
            placed(if placement.has_direction {
                Pose { position: space.point_out(position), ..facing }
            } else {
                space.pose_out(position, &basis.compose(&Basis::from_angles(rotation)))
            });
        }
        if count < MAX_LANES {
            return Ok(());
        }
    }
}

struct Turn<'k>(&'k mut Columns, &'k Basis);

impl WithSimd for Turn<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        for at in lane_starts::<S>() {
            self.0.store(at, self.0.load(simd, at).turned(self.1));
        }
    }
}
