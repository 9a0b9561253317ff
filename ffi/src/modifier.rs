//! Modifier sets and their bindings.

use maniple::{Modifier, ModifierTarget, TagSource};

use crate::intent::{DRIVER_POLICIES, MOVE_POLICIES, intent_tags};
use crate::support::*;
use crate::*;

/// A `MANIPLE_SOURCE_*` value: whose tags a modifier's condition tests.
pub type ManipleTagSource = u32;
/// The member's own.
pub const MANIPLE_SOURCE_BODY: ManipleTagSource = 0;
/// Its slot's.
pub const MANIPLE_SOURCE_SLOT: ManipleTagSource = 1;
/// Its squad's, or its leader's.
pub const MANIPLE_SOURCE_GROUP: ManipleTagSource = 2;
/// The traits of its squad's formation.
pub const MANIPLE_SOURCE_FORMATION: ManipleTagSource = 3;
/// The draft's, as earlier modifiers left them.
pub const MANIPLE_SOURCE_INTENT: ManipleTagSource = 4;

const SOURCES: [TagSource; 5] =
    [TagSource::Body, TagSource::Slot, TagSource::Group, TagSource::Formation, TagSource::Intent];

/// `MANIPLE_EDIT_*` bits: which of a modifier's fields count.
pub type ManipleEdits = u32;
/// `move_policy` replaces the draft's.
pub const MANIPLE_EDIT_MOVE_POLICY: ManipleEdits = 1;
/// `driver_policy` replaces the draft's.
pub const MANIPLE_EDIT_DRIVER_POLICY: ManipleEdits = 2;
/// `speed_multiplier` multiplies the draft's.
pub const MANIPLE_EDIT_SPEED_MULTIPLIER: ManipleEdits = 4;
/// `speed_override` replaces the draft's.
pub const MANIPLE_EDIT_SPEED_OVERRIDE: ManipleEdits = 8;
/// `prediction` replaces the draft's.
pub const MANIPLE_EDIT_PREDICTION: ManipleEdits = 16;
/// After the other edits, the step's callback is called with `callback_value`.
pub const MANIPLE_EDIT_CALLBACK: ManipleEdits = 32;

/// One edit of a member's `ManipleDraft`. A zeroed one changes nothing.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleModifier {
    /// The modifier applies when this query matches; a null query always does.
    pub condition: ManipleQuery,
    /// Any number, by which the callback tells modifiers apart.
    pub callback_value: u64,
    /// Whose tags the condition tests.
    pub source: ManipleTagSource,
    /// Which edits it makes, besides those of tags.
    pub edits: ManipleEdits,
    /// Where the member is to go.
    pub move_policy: ManipleMovePolicy,
    /// Whether its driver runs.
    pub driver_policy: ManipleDriverPolicy,
    /// From 0 to 1,000.
    pub speed_multiplier: f32,
    /// The speed to travel at.
    pub speed_override: f32,
    /// The velocity to take for the slot's own.
    pub prediction: [f32; 3],
    /// Must be zero.
    pub reserved: u32,
    /// Tags to add, as far as the intent has room. Unused places are zero.
    pub add_tags: [ManipleTag; 8],
    /// Tags to remove first, with those under them. Unused places are zero.
    pub remove_tags: [ManipleTag; 8],
}

impl Growable for ManipleModifier {}

impl ManipleModifier {
    fn get(self) -> Result<Modifier> {
        require(self.edits < 2 * MANIPLE_EDIT_CALLBACK, "modifier.edits", "has an unknown bit")?;
        require(self.reserved == 0, "modifier.reserved", "must be zero")?;
        let (has, mut modifier) = (|edit| self.edits & edit != 0, Modifier::default());
        let move_policy = choice(self.move_policy, &MOVE_POLICIES, "modifier.move_policy")?;
        let driver_policy = choice(self.driver_policy, &DRIVER_POLICIES, "modifier.driver_policy")?;
        modifier.condition = self.condition.into();
        modifier.source = choice(self.source, &SOURCES, "modifier.source")?;
        modifier.move_policy = has(MANIPLE_EDIT_MOVE_POLICY).then_some(move_policy);
        modifier.driver_policy = has(MANIPLE_EDIT_DRIVER_POLICY).then_some(driver_policy);
        modifier.speed_multiplier = if has(MANIPLE_EDIT_SPEED_MULTIPLIER) { self.speed_multiplier } else { 1.0 };
        modifier.speed_override = has(MANIPLE_EDIT_SPEED_OVERRIDE).then_some(self.speed_override);
        modifier.prediction = has(MANIPLE_EDIT_PREDICTION).then_some(self.prediction);
        modifier.callback = has(MANIPLE_EDIT_CALLBACK).then_some(self.callback_value);
        (modifier.add_tags, modifier.remove_tags) = (intent_tags(self.add_tags), intent_tags(self.remove_tags));
        Ok(modifier)
    }
}

/// What a modifier set is bound to. Set exactly one field. A group's sets run before a body's.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleModifierTarget {
    /// This squad's units.
    pub squad: ManipleSquad,
    /// This body's followers.
    pub leader: ManipleBody,
    /// This body, in whichever group it is.
    pub body: ManipleBody,
}

unsafe fn modifier_target(target: *const ManipleModifierTarget) -> Result<ModifierTarget> {
    let ManipleModifierTarget { squad, leader, body } = unsafe { value(target, "target") }?;
    if body.bits == 0 {
        return ManipleGroup { squad, leader }.get().map(ModifierTarget::Group);
    }
    require(squad.bits | leader.bits == 0, "target", "sets both a group and a body")?;
    Ok(ModifierTarget::Body(body.into()))
}

/// Makes a set of 1 to 64 modifiers, which run in order.
///
/// With a null `inline_target` the set is shared: any number of targets can bind it, and it lasts until it is
/// destroyed. Otherwise it is bound to that target at once, and is destroyed when its last binding is released. Errors:
/// `MANIPLE_ERROR_FULL`, `MANIPLE_ERROR_LIMIT_EXCEEDED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_modifiers_create(
    world: *mut ManipleWorld,
    modifiers: *const ManipleModifier,
    element_size: usize,
    count: usize,
    inline_target: *const ManipleModifierTarget,
    set: *mut ManipleModifierSet,
) -> ManipleResult {
    unsafe {
        write(world, |world| {
            let modifiers = Items::new(modifiers, element_size, count, "modifiers")?.map(ManipleModifier::get);
            let target = if inline_target.is_null() { None } else { Some(modifier_target(inline_target)?) };
            Out::new(set, "set")?.put(world.create_modifier_set_from(modifiers, target))
        })
    }
}

/// Destroys a set. Errors: `MANIPLE_ERROR_INVALID_STATE` while it is bound.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_modifiers_destroy(world: *mut ManipleWorld, set: ManipleModifierSet) -> ManipleResult {
    unsafe { write(world, |world| world.destroy_modifier_set(set.into())) }
}

/// Applies a set to `target` in every step, after those bound earlier, until it is released or the target goes.
///
/// Errors: `MANIPLE_ERROR_FULL`, `MANIPLE_ERROR_LIMIT_EXCEEDED` if the target has 64 sets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_modifiers_bind(
    world: *mut ManipleWorld,
    target: *const ManipleModifierTarget,
    set: ManipleModifierSet,
) -> ManipleResult {
    unsafe { write(world, |world| world.bind_modifiers(modifier_target(target)?, set.into())) }
}

/// Undoes one binding of a set to `target`. Errors: `MANIPLE_ERROR_NOT_FOUND` if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_modifiers_release(
    world: *mut ManipleWorld,
    target: *const ManipleModifierTarget,
    set: ManipleModifierSet,
) -> ManipleResult {
    unsafe { write(world, |world| world.release_modifiers(modifier_target(target)?, set.into())) }
}
