//! The host's modifier callback.

use core::ffi::c_void;

use maniple::{Draft, IntentSink, Job, ModifierCallback, ModifierContext, Steered};

use crate::brief::Briefs;
use crate::intent::{DRIVER_POLICIES, MOVE_POLICIES, intent_tags, tag_array};
use crate::support::*;
use crate::*;

/// What a callback modifier may read. It and all that it points to last for the call only.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleModifierContext {
    /// The modifier's `callback_value`.
    pub value: u64,
    /// The member.
    pub body: ManipleBody,
    /// Its host value.
    pub host_value: u64,
    /// Its group.
    pub group: ManipleGroup,
    /// Its role, or null.
    pub role: ManipleRole,
    /// How far it is from its slot.
    pub distance: f32,
    /// Zero.
    pub reserved: u32,
    /// The step's `user`.
    pub user: *mut c_void,
    /// Its slot, or null if it has none. A follower's has its slot number as the id.
    pub slot: *const ManipleSlotView,
    /// Its own tags.
    pub tags: *const ManipleTag,
    /// How many those are.
    pub tag_count: usize,
    /// Its squad's tags, or its leader's.
    pub group_tags: *const ManipleTag,
    /// How many those are.
    pub group_tag_count: usize,
}

/// The part of an intent that modifiers may edit. An unknown value, or a number that is not finite, is ignored.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleDraft {
    /// Where the member is to go.
    pub move_policy: ManipleMovePolicy,
    /// Whether its driver runs.
    pub driver_policy: ManipleDriverPolicy,
    /// Below 1 it scales the speed. Above 1 it raises the speed limit, up to the member's top speed.
    pub speed_multiplier: f32,
    /// The speed to travel at instead, up to the top speed; negative for none. The member still brakes for its slot.
    pub speed_override: f32,
    /// The slot's own velocity, which the member matches.
    pub prediction: [f32; 3],
    /// Tags for the host to read. Unused places are zero.
    pub tags: [ManipleTag; 8],
}

/// The host's part of a callback modifier. It runs on the thread that runs the member's job, in that thread's own
/// floating-point mode. It must return normally, and any call that it makes on the world fails.
pub type ManipleModifierCallback =
    Option<unsafe extern "C" fn(context: *const ManipleModifierContext, draft: *mut ManipleDraft)>;

// SAFETY: it is a nullable pointer.
unsafe impl layout::Pod for ManipleModifierCallback {}

#[derive(Clone, Copy)]
pub(crate) struct Callback {
    function: ManipleModifierCallback,
    user: *mut c_void,
    briefs: Briefs,
}

// SAFETY: a host that runs jobs on several threads is told that its callback runs on them.
unsafe impl Sync for Callback {}

impl Callback {
    pub unsafe fn new(desc: &ManipleStepDesc) -> Result<Self> {
        Ok(Self { function: desc.callback, user: desc.user, briefs: unsafe { Briefs::new(desc) }? })
    }

    /// Runs a job on a thread whose host expects the floating-point mode `host`.
    pub fn run(&self, job: Job<'_>, host: FloatMode) {
        let call = |context: &ModifierContext<'_>, draft: &mut Draft| self.call(host, context, draft);
        let (briefs, callback) = (self.briefs, self.function.map(|_| &call as &ModifierCallback<'_>));
        let write = move |groups: &Steered<'_, '_>| briefs.write(groups);
        let (mut job, sink) = (Some(job), briefs.is_wanted().then_some(&write as &IntentSink<'_>));
        FloatMode::DEFAULT.run(&mut || job.take().map(|job| job.run_with(callback, sink)));
    }

    #[inline(never)]
    fn call(&self, host: FloatMode, context: &ModifierContext<'_>, draft: &mut Draft) {
        let Some(function) = self.function else { return };
        let slot = context.slot.map(ManipleSlotView::from);
        let context = ManipleModifierContext {
            value: context.value,
            body: context.body.into(),
            host_value: context.host_value,
            group: context.group.into(),
            role: context.role.into(),
            distance: context.distance,
            reserved: 0,
            user: self.user,
            slot: slot.as_ref().map_or(core::ptr::null(), core::ptr::from_ref),
            tags: context.tags.as_ptr().cast(),
            tag_count: context.tags.len(),
            group_tags: context.group_tags.as_ptr().cast(),
            group_tag_count: context.group_tags.len(),
        };
        let mut edited = ManipleDraft {
            move_policy: number(draft.move_policy, &MOVE_POLICIES),
            driver_policy: number(draft.driver_policy, &DRIVER_POLICIES),
            speed_multiplier: draft.speed_multiplier,
            speed_override: draft.speed_override.unwrap_or(-1.0),
            prediction: draft.prediction,
            tags: tag_array(&draft.tags),
        };
        host.run(&mut || unsafe { function(&raw const context, &raw mut edited) });
        draft.move_policy = choice(edited.move_policy, &MOVE_POLICIES, "").unwrap_or(draft.move_policy);
        draft.driver_policy = choice(edited.driver_policy, &DRIVER_POLICIES, "").unwrap_or(draft.driver_policy);
        draft.speed_override = if edited.speed_override < 0.0 { None } else { Some(edited.speed_override) };
        draft.tags = intent_tags(edited.tags);
        copy_fields!(edited => draft: speed_multiplier, prediction);
    }
}
