//! Hands intents to the C interface on the job's thread, while they are still in the cache.

use core::mem::offset_of;

use pulp::{Simd, WithSimd};

use super::Pass;
use crate::intent::{GroupRecord, Member, MemberFlags};
use crate::math::Converter;
use crate::memory::SliceExt;
use crate::simd::{Backend, permute, window};

// A row of eight words holds the velocity, the facing and the response.
const MOTION: usize = offset_of!(Member, velocity) - 4;
const _: () = assert!(offset_of!(Member, facing) == MOTION + 16 && offset_of!(Member, response) == MOTION + 28);

/// Takes each batch of groups that have just got their intents.
pub type IntentSink<'s> = dyn Fn(&Steered<'_, '_>) + Sync + 's;

/// An [`IntentSink`], and how words of a member are ordered and scaled for the host's space.
pub(crate) struct Sink<'s> {
    take: &'s IntentSink<'s>,
    axes: Axes,
}

#[derive(Clone, Copy)]
struct Axes {
    origin_order: [u32; 8],
    location_order: [u32; 8],
    location_scale: [f64; 4],
    motion_order: [u32; 8],
    motion_scale: [f32; 8],
}

impl<'s> Sink<'s> {
    pub fn new(take: &'s IntentSink<'s>, space: &Converter) -> Self {
        let ([(x, along_x), (y, along_y), (z, along_z)], units) = (space.outward(), space.length_out(1.0));
        let axes = Axes {
            origin_order: [2 * x, 2 * x + 1, 2 * y, 2 * y + 1, 2 * z, 2 * z + 1, 2 * z, 2 * z + 1],
            location_order: [x, y, z, z, z, z, z, z],
            location_scale: [along_x, along_y, along_z, along_z].map(|sign| f64::from(sign * units)),
            motion_order: [1 + x, 1 + y, 1 + z, 0, 4 + x, 4 + y, 4 + z, 7],
            motion_scale: [along_x * units, along_y * units, along_z * units, units, along_x, along_y, along_z, 1.0],
        };
        Self { take, axes }
    }

    #[inline(always)]
    pub(super) fn pour(&self, backend: Backend, passes: &[Pass<'_>], speeds: &[f32]) {
        (self.take)(&Steered { backend, axes: &self.axes, passes, speeds });
    }
}

/// Groups whose members have just got their intents.
#[derive(Clone, Copy)]
pub struct Steered<'s, 'p> {
    backend: Backend,
    axes: &'s Axes,
    passes: &'s [Pass<'p>],
    /// By lane.
    speeds: &'s [f32],
}

impl core::fmt::Debug for Steered<'_, '_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Steered").finish_non_exhaustive()
    }
}

impl Steered<'_, '_> {
    /// Gives `take` each member's body index, and its intent in the C interface's order: the location; the velocity,
    /// speed, facing and response; the flags and slot. All are zero if it has none.
    #[inline(always)]
    pub fn for_each(&self, take: impl FnMut(u32, [f64; 3], [f32; 8], [u32; 2])) {
        self.backend.run(Pour(self, take));
    }
}

struct Pour<'s, 'p, F>(&'s Steered<'s, 'p>, F);

impl<F: FnMut(u32, [f64; 3], [f32; 8], [u32; 2])> WithSimd for Pour<'_, '_, F> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        const SHOWN: u32 = 2 * MemberFlags::SLOTTED.bits() - 1;
        let Self(&Steered { axes, passes, speeds, .. }, mut take) = self;
        // Copies, which the host's memory cannot alias, stay in registers.
        let Axes { origin_order, location_order, location_scale, motion_order, motion_scale } = *axes;
        for pass in passes {
            let origin =
                bytemuck::cast(permute(simd, window(pass.group, offset_of!(GroupRecord, origin)), origin_order));
            for (member, &speed) in pass.members.iter().zip(speeds.get(pass.first..).unwrap_or_default()) {
                if !member.flags.contains(MemberFlags::VALID) {
                    core::hint::cold_path();
                    take(member.body, [0.0; 3], [0.0; 8], [0; 2]);
                    continue;
                }
                let [x, y, z, w, ..] = permute(simd, window(member, offset_of!(Member, target)), location_order);
                let [x, y, z, _] = crate::simd::widen_and_scale(simd, [x, y, z, w], origin, location_scale);
                let mut motion = permute(simd, window(member, MOTION), motion_order);
                motion.put(3, speed);
                let motion = core::array::from_fn(|word| motion.at(word) * motion_scale.at(word));
                take(member.body, [x, y, z], motion, [member.flags.bits() & SHOWN, member.slot]);
            }
        }
    }
}
