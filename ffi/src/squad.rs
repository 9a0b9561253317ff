//! Squads: making them, their settings, their pivots and their units.

use maniple::{SquadDesc, SquadInfo, SquadSettings};

use crate::shape::shape_in;
use crate::support::*;
use crate::*;

/// A squad's settings.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleSquadSettings {
    /// The sizeof this struct.
    pub struct_size: u32,
    /// Scales slot offsets forward, right and up. From 0 to 1,000; 1 by default.
    pub spread: [f32; 3],
    /// Boolean: only the pivot's yaw counts. On by default; turn it off for aircraft and ships.
    pub upright: u32,
    /// Boolean: the squad is destroyed when its last unit leaves. Off by default.
    pub disband_when_empty: u32,
    /// Assignment's bonus for each unit of a slot's weight. Bonuses are multiples of the slot spacing, from 0 to 1,000,
    /// and are squared in the cost. 3 by default.
    pub weight_bonus: f32,
    /// The bonus for each slot tag that a unit's role prefers. 2 by default.
    pub preferred_bonus: f32,
    /// The bonus for keeping one's slot. 0.25 by default.
    pub stay_bonus: f32,
    /// A turn of at least this many radians reassigns slots instead of swinging round. 120 degrees by default; zero is
    /// off.
    pub about_face_angle: f32,
    /// How long such a heading must last. Until then the formation keeps its old one. 0.25 by default.
    pub about_face_seconds: f32,
    /// How long a march waits for a member before it reports it and goes on. 10 by default.
    pub straggler_seconds: f32,
    /// The host's number for the player who may request formations; zero for nobody.
    pub owner: u64,
    /// Any number. The squad's own events carry it.
    pub host_value: u64,
}

impl Growable for ManipleSquadSettings {}

macro_rules! copy_settings {
    ($from:ident => $to:ident) => {
        copy_fields!($from => $to: spread, about_face_angle, about_face_seconds, straggler_seconds, owner, host_value)
    };
}

impl From<SquadSettings> for ManipleSquadSettings {
    fn from(settings: SquadSettings) -> Self {
        let (mut made, bonuses) = (zeroed::<Self>(), settings.bonuses);
        copy_settings!(settings => made);
        copy_fields!(settings => made: upright, disband_when_empty);
        (made.weight_bonus, made.preferred_bonus, made.stay_bonus) = (bonuses.weight, bonuses.preferred, bonuses.stay);
        made
    }
}

unsafe fn squad_settings(settings: *const ManipleSquadSettings) -> Result<SquadSettings> {
    let (given, mut settings) = (unsafe { descriptor(settings, "settings") }?, SquadSettings::default());
    copy_settings!(given => settings);
    settings.upright = boolean(given.upright, "settings.upright")?;
    settings.disband_when_empty = boolean(given.disband_when_empty, "settings.disband_when_empty")?;
    let bonuses = &mut settings.bonuses;
    (bonuses.weight, bonuses.preferred, bonuses.stay) = (given.weight_bonus, given.preferred_bonus, given.stay_bonus);
    Ok(settings)
}

/// A new squad.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleSquadDesc {
    /// The sizeof this struct.
    pub struct_size: u32,
    /// The length of `formations`. At most 256.
    pub formation_count: u32,
    /// The length of `units`.
    pub unit_count: u32,
    /// The length of `tags`.
    pub tag_count: u32,
    /// Where its formation stands.
    pub pivot: ManiplePose,
    /// Its available formations. The first selectable one becomes current.
    pub formations: *const ManipleFormation,
    /// Its units, which leave the squads that they were in.
    pub units: *const ManipleBody,
    /// Its tags, which formations' conditions and modifiers test.
    pub tags: *const ManipleTag,
    /// Optional: its settings.
    pub settings: *const ManipleSquadSettings,
}

impl Growable for ManipleSquadDesc {}

/// A squad's present state.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleSquadInfo {
    /// Its pivot. While a sharp turn has yet to last, the slots still have the rotation before it.
    pub pivot: ManiplePose,
    /// Its current formation, or null. Once it has one it is ready, and its slots can be read.
    pub formation: ManipleFormation,
    /// Rises whenever the set of slots changes.
    pub layout_version: u32,
    /// How many units it has.
    pub units: u32,
    /// How many slots it has.
    pub slots: u32,
    /// Boolean: steps give its units intents.
    pub active: u32,
    /// Boolean: an assignment is waiting or unfinished.
    pub assigning: u32,
    /// Boolean: its slots have yet to be fitted to the navmesh where the pivot is now.
    pub projecting: u32,
}

impl Growable for ManipleSquadInfo {}

impl From<SquadInfo> for ManipleSquadInfo {
    fn from(info: SquadInfo) -> Self {
        let mut made = zeroed::<Self>();
        copy_fields!(info => made: pivot, formation, layout_version, units, slots, active, assigning, projecting);
        made
    }
}

/// The settings that a squad has unless it is given others.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_squad_settings_defaults(
    settings: *mut ManipleSquadSettings,
    size: usize,
    units_per_metre: f32,
) -> ManipleResult {
    unsafe { defaults(settings, size, units_per_metre, |_| SquadSettings::default().into()) }
}

/// An empty squad at the origin.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_squad_desc_defaults(
    desc: *mut ManipleSquadDesc,
    size: usize,
    units_per_metre: f32,
) -> ManipleResult {
    unsafe { defaults(desc, size, units_per_metre, |_| zeroed()) }
}

/// Makes an active squad. Its units get slots in the next step.
///
/// Errors: those of `maniple_squad_add_units` and `maniple_squad_add_formations`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_squad_create(
    world: *mut ManipleWorld,
    desc: *const ManipleSquadDesc,
    squad: *mut ManipleSquad,
) -> ManipleResult {
    unsafe {
        write(world, |world| {
            let given = descriptor(desc, "desc")?;
            let formations = handles(given.formations, given.formation_count as usize, "desc.formations")?;
            let units = handles(given.units, given.unit_count as usize, "desc.units")?;
            let mut desc = SquadDesc::new(given.pivot.into(), formations, units);
            desc.tags = tag_list(given.tags, given.tag_count as usize, "desc.tags")?;
            if !given.settings.is_null() {
                desc.settings = squad_settings(given.settings)?;
            }
            Out::new(squad, "squad")?.put(world.create_squad(&desc))
        })
    }
}

/// Makes a squad from a box selection. It takes `units` from their squads and stands at their centre, facing the
/// optional `forward`, in a private layout (see `maniple_squad_set_shape`). It disbands when it is empty.
///
/// Errors: those of `maniple_squad_add_units`.
///
/// cbindgen:ptrs-as-arrays=[[forward; 3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_squad_form(
    world: *mut ManipleWorld,
    units: *const ManipleBody,
    count: usize,
    shape: *const ManipleShape,
    forward: *const f32,
    squad: *mut ManipleSquad,
) -> ManipleResult {
    unsafe {
        write(world, |world| {
            let (out, forward) = (Out::new(squad, "squad")?, optional_value(forward.cast(), "forward")?);
            out.put(world.form_squad(handles(units, count, "units")?, &shape_in(shape)?, forward.unwrap_or_default()))
        })
    }
}

/// Destroys a squad, with its private layout. Its units stay, in no group. Errors: `MANIPLE_ERROR_NOT_AUTHORITY`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_squad_destroy(world: *mut ManipleWorld, squad: ManipleSquad) -> ManipleResult {
    unsafe { write(world, |world| world.destroy_squad(squad.into())) }
}

/// Lists every live squad.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_world_get_squads(
    world: *const ManipleWorld,
    squads: *mut ManipleSquad,
    capacity: usize,
    count: *mut usize,
) -> ManipleResult {
    unsafe {
        read(world, |world| ItemsOut::new(squads, capacity, count, "squads")?.list(world.squads().map(Into::into)))
    }
}

/// Reads a squad's present state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_squad_get(
    world: *const ManipleWorld,
    squad: ManipleSquad,
    info: *mut ManipleSquadInfo,
    size: usize,
) -> ManipleResult {
    unsafe { read(world, |world| Out::growable(info, size, "info")?.put(world.squad(squad.into()))) }
}

/// Sets the boolean `active`. An inactive squad keeps its units and their slots, but gives no intents, so their drivers
/// release. Errors: `MANIPLE_ERROR_NOT_AUTHORITY`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_squad_set_active(
    world: *mut ManipleWorld,
    squad: ManipleSquad,
    active: u32,
) -> ManipleResult {
    unsafe { write(world, |world| world.set_squad_active(squad.into(), boolean(active, "active")?)) }
}

/// Reads a squad's settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_squad_get_settings(
    world: *const ManipleWorld,
    squad: ManipleSquad,
    settings: *mut ManipleSquadSettings,
    size: usize,
) -> ManipleResult {
    unsafe { read(world, |world| Out::descriptor(settings, size, "settings")?.put(world.squad_settings(squad.into()))) }
}

/// Changes a squad's settings. New bonuses count from the next assignment. Errors: `MANIPLE_ERROR_NOT_AUTHORITY`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_squad_set_settings(
    world: *mut ManipleWorld,
    squad: ManipleSquad,
    settings: *const ManipleSquadSettings,
) -> ManipleResult {
    unsafe { write(world, |world| world.set_squad_settings(squad.into(), &squad_settings(settings)?)) }
}

/// Lists a squad's tags.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_squad_get_tags(
    world: *const ManipleWorld,
    squad: ManipleSquad,
    tags: *mut ManipleTag,
    capacity: usize,
    count: *mut usize,
) -> ManipleResult {
    unsafe {
        read(world, |world| {
            ItemsOut::new(tags, capacity, count, "tags")?.list(tag_numbers(world.squad_tags(squad.into())?))
        })
    }
}

/// Replaces a squad's tags. Its current formation stays, even if its condition no longer holds.
///
/// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_FULL`, `MANIPLE_ERROR_LIMIT_EXCEEDED` for more than 256.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_squad_set_tags(
    world: *mut ManipleWorld,
    squad: ManipleSquad,
    tags: *const ManipleTag,
    count: usize,
) -> ManipleResult {
    unsafe { write(world, |world| world.set_squad_tags(squad.into(), tag_list(tags, count, "tags")?)) }
}

/// Moves the pivot, and ends a march. The slots' velocity is derived from the moves between steps.
///
/// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_squad_set_pivot(
    world: *mut ManipleWorld,
    squad: ManipleSquad,
    pivot: *const ManiplePose,
) -> ManipleResult {
    unsafe { write(world, |world| world.set_pivot(squad.into(), &value(pivot, "pivot")?.into())) }
}

/// Puts the pivot somewhere else at once, without velocity or a turn to wait for, and reassigns the slots.
///
/// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_squad_teleport(
    world: *mut ManipleWorld,
    squad: ManipleSquad,
    pivot: *const ManiplePose,
) -> ManipleResult {
    unsafe { write(world, |world| world.teleport_pivot(squad.into(), &value(pivot, "pivot")?.into())) }
}

/// Moves bodies into a squad, out of the squads that they were in.
///
/// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_FULL`, `MANIPLE_ERROR_INVALID_STATE` for a follower,
/// `MANIPLE_ERROR_LIMIT_EXCEEDED` if the squad would have too many different roles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_squad_add_units(
    world: *mut ManipleWorld,
    squad: ManipleSquad,
    units: *const ManipleBody,
    count: usize,
) -> ManipleResult {
    unsafe { write(world, |world| world.add_units(squad.into(), handles(units, count, "units")?)) }
}

/// Takes bodies out of their squads. One that is in none is left alone. Errors: `MANIPLE_ERROR_NOT_AUTHORITY`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_units_remove(
    world: *mut ManipleWorld,
    units: *const ManipleBody,
    count: usize,
) -> ManipleResult {
    unsafe { write(world, |world| world.remove_units(handles(units, count, "units")?)) }
}

/// Lists a squad's units, in order of their handles' indices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_squad_get_units(
    world: *const ManipleWorld,
    squad: ManipleSquad,
    units: *mut ManipleBody,
    capacity: usize,
    count: *mut usize,
) -> ManipleResult {
    unsafe {
        read(world, |world| {
            ItemsOut::new(units, capacity, count, "units")?.list(world.units(squad.into())?.map(Into::into))
        })
    }
}
