//! Intents that a step's jobs write straight into the host's array.

use maniple::Steered;

use crate::support::*;
use crate::*;

/// The part of an intent that moves a body. It never grows. The fields are those of `ManipleIntent`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleBriefIntent {
    /// Where the member should be.
    pub location: [f64; 3],
    /// The velocity that takes it there.
    pub velocity: [f32; 3],
    /// The length of that velocity.
    pub speed: f32,
    /// The unit vector that it should face along.
    pub facing: [f32; 3],
    /// 0 in its slot, rising to 1 at the catch-up distance.
    pub response: f32,
    /// Without `MANIPLE_INTENT_VALID`, every field is zero.
    pub flags: ManipleIntentFlags,
    /// A unit's slot id, or a follower's slot number.
    pub slot: u32,
}

/// The host's rows, by body index.
#[derive(Clone, Copy)]
pub(crate) struct Briefs(ColumnOut<[[f32; 4]; 4]>);

// SAFETY: a body is in one group, and so only one job writes its row.
unsafe impl Sync for Briefs {}

impl Briefs {
    pub unsafe fn new(desc: &ManipleStepDesc) -> Result<Self> {
        const { assert!(size_of::<ManipleBriefIntent>() == size_of::<[[f32; 4]; 4]>()) };
        // The index that stands for no body must have no row.
        unsafe { desc.intents.optional(desc.intent_count.min(u32::MAX as usize), "desc.intents") }.map(Self)
    }

    pub fn is_wanted(self) -> bool {
        self.0.is_wanted()
    }

    pub fn write(self, groups: &Steered<'_, '_>) {
        groups.for_each(move |body, words| {
            self.0.prefetch(body as usize, 32 * size_of::<ManipleBriefIntent>());
            self.0.set(body as usize, words);
        });
    }
}
