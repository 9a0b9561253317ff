//! Which formations a squad has, and which of them is current.

use crate::shape::shape_in;
use crate::support::*;
use crate::*;

/// One of a squad's available formations.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleAvailableFormation {
    /// The formation.
    pub formation: ManipleFormation,
    /// Boolean: it is enabled, and its range of units and its condition hold now.
    pub selectable: u32,
    /// Boolean: the host has disabled it for this squad.
    pub disabled: u32,
}

impl Growable for ManipleAvailableFormation {}

/// Appends to a squad's available formations.
///
/// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_FULL`, `MANIPLE_ERROR_CONFLICT` if one would be listed twice,
/// `MANIPLE_ERROR_INVALID_STATE` for a private layout, `MANIPLE_ERROR_LIMIT_EXCEEDED` past 256.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_squad_add_formations(
    world: *mut ManipleWorld,
    squad: ManipleSquad,
    formations: *const ManipleFormation,
    count: usize,
) -> ManipleResult {
    unsafe { write(world, |world| world.add_formations(squad.into(), handles(formations, count, "formations")?)) }
}

/// Takes a formation out of a squad's list.
///
/// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_NOT_FOUND` if it is not listed, `MANIPLE_ERROR_INVALID_STATE` if
/// it is current.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_squad_remove_formation(
    world: *mut ManipleWorld,
    squad: ManipleSquad,
    formation: ManipleFormation,
) -> ManipleResult {
    unsafe { write(world, |world| world.remove_formation(squad.into(), formation.into())) }
}

/// Lists a squad's available formations in order. A private layout comes first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_squad_get_formations(
    world: *const ManipleWorld,
    squad: ManipleSquad,
    formations: *mut ManipleAvailableFormation,
    element_size: usize,
    capacity: usize,
    count: *mut usize,
) -> ManipleResult {
    unsafe {
        read(world, |world| {
            let out = ItemsOut::growable(formations, element_size, capacity, count, "formations")?;
            out.list(world.available_formations(squad.into())?.map(|it| ManipleAvailableFormation {
                formation: it.formation.into(),
                selectable: it.selectable.into(),
                disabled: it.disabled.into(),
            }))
        })
    }
}

/// Allows or forbids, by the boolean `enabled`, one of the listed formations for this squad. If it is current, it stays
/// so.
///
/// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_NOT_FOUND` if it is not listed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_squad_enable_formation(
    world: *mut ManipleWorld,
    squad: ManipleSquad,
    formation: ManipleFormation,
    enabled: u32,
) -> ManipleResult {
    unsafe {
        write(world, |world| world.set_formation_enabled(squad.into(), formation.into(), boolean(enabled, "enabled")?))
    }
}

/// Switches to an available formation. The units are assigned afresh.
///
/// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_FULL`, `MANIPLE_ERROR_NOT_FOUND` if it is not listed,
/// `MANIPLE_ERROR_INVALID_STATE` if it is not selectable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_squad_select_formation(
    world: *mut ManipleWorld,
    squad: ManipleSquad,
    formation: ManipleFormation,
) -> ManipleResult {
    unsafe { write(world, |world| world.select_formation(squad.into(), formation.into())) }
}

/// Gives the first selectable formation whose traits match, without selecting it. A null query passes all.
///
/// Errors: `MANIPLE_ERROR_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_squad_match_formation(
    world: *const ManipleWorld,
    squad: ManipleSquad,
    traits: ManipleQuery,
    formation: *mut ManipleFormation,
) -> ManipleResult {
    unsafe {
        read(world, |world| Out::new(formation, "formation")?.put(world.match_formation(squad.into(), traits.into())))
    }
}

/// Switches to the first selectable formation whose traits match, and gives it in the optional `formation`.
///
/// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_FULL`, `MANIPLE_ERROR_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_squad_select_matching_formation(
    world: *mut ManipleWorld,
    squad: ManipleSquad,
    traits: ManipleQuery,
    formation: *mut ManipleFormation,
) -> ManipleResult {
    unsafe {
        write(world, |world| {
            Out::optional(formation, "formation")?.put(world.select_matching_formation(squad.into(), traits.into()))
        })
    }
}

/// Keeps the current formation if it is still selectable, and otherwise switches to the first that is. The optional
/// `formation` gets the one that is current. Errors: as `maniple_squad_select_matching_formation`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_squad_ensure_formation(
    world: *mut ManipleWorld,
    squad: ManipleSquad,
    formation: *mut ManipleFormation,
) -> ManipleResult {
    unsafe { write(world, |world| Out::optional(formation, "formation")?.put(world.ensure_formation(squad.into()))) }
}

/// Switches to a private layout of this shape, which refits whenever units come or go.
///
/// The shape's count is ignored. Its spacing is raised to 2.83 times the largest radius; zero means 3.75 times.
/// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_FULL`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_squad_set_shape(
    world: *mut ManipleWorld,
    squad: ManipleSquad,
    shape: *const ManipleShape,
) -> ManipleResult {
    unsafe { write(world, |world| world.set_squad_shape(squad.into(), &shape_in(shape)?)) }
}
