//! A squad's slots, and who holds them.

use maniple::{Score, Seat, SlotQuery, SlotView, UnitInfo};

use crate::support::*;
use crate::*;

/// A `MANIPLE_SLOT_*` value: what the navmesh made of a slot.
pub type ManipleSlotStatus = u32;
/// Navigation is off, or the host sets the offsets.
pub const MANIPLE_SLOT_UNPROJECTED: ManipleSlotStatus = 0;
/// The host has not answered yet.
pub const MANIPLE_SLOT_PENDING: ManipleSlotStatus = 1;
/// It is on the mesh, at or near its own place.
pub const MANIPLE_SLOT_PROJECTED: ManipleSlotStatus = 2;
/// It was moved toward the pivot to reach the mesh.
pub const MANIPLE_SLOT_FALLBACK: ManipleSlotStatus = 3;
/// No place was found. Its occupant keeps station at the nearest good point.
pub const MANIPLE_SLOT_FAILED: ManipleSlotStatus = 4;

/// A copy of one of a squad's slots: its definition, as in `ManipleSlot`, and its present state.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleSlotView {
    /// Where it is in the world and which way it faces, with spread and the navigation offset applied.
    pub pose: ManiplePose,
    /// The unit that holds it, or null.
    pub occupant: ManipleBody,
    /// Forward, right and up from its defined place to where it is.
    pub navigation_offset: [f32; 3],
    /// How that offset came about.
    pub status: ManipleSlotStatus,
    /// As defined.
    pub id: u32,
    /// As defined.
    pub weight: f32,
    /// As defined.
    pub offset: [f32; 3],
    /// As defined.
    pub rotation: [f32; 3],
    /// Its tags. They are the world's, and last until the next call that may change it.
    pub tags: *const ManipleTag,
    /// How many those are.
    pub tag_count: usize,
}

impl Growable for ManipleSlotView {}

impl From<SlotView<'_>> for ManipleSlotView {
    fn from(view: SlotView<'_>) -> Self {
        let (slot, mut made) = (ManipleSlot::from(view.slot), Self { status: view.status as u32, ..zeroed() });
        copy_fields!(view => made: pose, occupant, navigation_offset);
        copy_fields!(slot => made: id, weight, offset, rotation, tags, tag_count);
        made
    }
}

/// A `MANIPLE_OCCUPANCY_*` value.
pub type ManipleOccupancy = u32;
/// Any slot.
pub const MANIPLE_OCCUPANCY_ANY: ManipleOccupancy = 0;
/// Only slots that a unit holds.
pub const MANIPLE_OCCUPANCY_OCCUPIED: ManipleOccupancy = 1;
/// Only slots that none holds.
pub const MANIPLE_OCCUPANCY_FREE: ManipleOccupancy = 2;

/// Which of a squad's slots to list. Each field that is zero passes all.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleSlotQuery {
    /// The sizeof this struct.
    pub struct_size: u32,
    /// Whether they are held.
    pub occupancy: ManipleOccupancy,
    /// Only slots that this role may take.
    pub role: ManipleRole,
    /// Only slots whose tags match.
    pub tags: ManipleQuery,
    /// What `distance` is measured from.
    pub position: [f64; 3],
    /// Only slots within this distance of `position`.
    pub distance: f64,
}

impl Growable for ManipleSlotQuery {}

/// A query that lists all slots.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_slot_query_defaults(
    query: *mut ManipleSlotQuery,
    size: usize,
    units_per_metre: f32,
) -> ManipleResult {
    unsafe { defaults(query, size, units_per_metre, |_| zeroed()) }
}

/// Reads one of a squad's slots, by id. Errors: `MANIPLE_ERROR_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_squad_get_slot(
    world: *const ManipleWorld,
    squad: ManipleSquad,
    id: u32,
    slot: *mut ManipleSlotView,
    size: usize,
) -> ManipleResult {
    unsafe { read(world, |world| Out::growable(slot, size, "slot")?.put(world.slot(squad.into(), id))) }
}

/// Lists the squad's slots that pass the optional `query`, in order of id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_squad_get_slots(
    world: *const ManipleWorld,
    squad: ManipleSquad,
    query: *const ManipleSlotQuery,
    slots: *mut ManipleSlotView,
    element_size: usize,
    capacity: usize,
    count: *mut usize,
) -> ManipleResult {
    unsafe {
        read(world, |world| {
            let (given, mut query) = (optional_descriptor(query, "query")?.unwrap_or(zeroed()), SlotQuery::default());
            copy_fields!(given => query: role, tags);
            query.occupied = choice(given.occupancy, &[None, Some(true), Some(false)], "query.occupancy")?;
            query.near = (given.distance != 0.0).then_some((given.position, given.distance as f32));
            let out = ItemsOut::growable(slots, element_size, capacity, count, "slots")?;
            out.list(world.slots(squad.into(), &query)?.map(ManipleSlotView::from))
        })
    }
}

/// A `MANIPLE_SEAT_*` value: whether a body holds a slot, or why not. A unit without one keeps station behind its
/// squad.
pub type ManipleSeat = u32;
/// It is in no squad.
pub const MANIPLE_SEAT_NO_SQUAD: ManipleSeat = 0;
/// It holds a slot.
pub const MANIPLE_SEAT_SLOT: ManipleSeat = 1;
/// It has yet to be assigned, and moves with the pivot meanwhile.
pub const MANIPLE_SEAT_PENDING: ManipleSeat = 2;
/// Its role allows none of the slots.
pub const MANIPLE_SEAT_NO_LEGAL_SLOT: ManipleSeat = 3;
/// Every slot that it may take went to another unit.
pub const MANIPLE_SEAT_NO_FREE_SLOT: ManipleSeat = 4;

/// A unit's place in its squad. All is zero for a body that is in none.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleUnitInfo {
    /// Its squad.
    pub squad: ManipleSquad,
    /// Its role, or null.
    pub role: ManipleRole,
    /// Whether it holds a slot.
    pub seat: ManipleSeat,
    /// With `MANIPLE_SEAT_SLOT`: the slot's id.
    pub slot: u32,
    /// Boolean: it is locked there.
    pub locked: u32,
    /// Zero.
    pub reserved: u32,
}

impl Growable for ManipleUnitInfo {}

impl From<Option<UnitInfo>> for ManipleUnitInfo {
    fn from(info: Option<UnitInfo>) -> Self {
        let (Some(info), mut made) = (info, zeroed::<Self>()) else { return zeroed() };
        copy_fields!(info => made: squad, role, locked);
        (made.seat, made.slot) = match info.seat {
            Seat::Slot(id) => (MANIPLE_SEAT_SLOT, id),
            Seat::NoLegalSlot => (MANIPLE_SEAT_NO_LEGAL_SLOT, 0),
            Seat::NoFreeSlot => (MANIPLE_SEAT_NO_FREE_SLOT, 0),
            _ => (MANIPLE_SEAT_PENDING, 0),
        };
        made
    }
}

/// Reads a body's place in its squad.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_unit_get(
    world: *const ManipleWorld,
    body: ManipleBody,
    info: *mut ManipleUnitInfo,
    size: usize,
) -> ManipleResult {
    unsafe { read(world, |world| Out::growable(info, size, "info")?.put(world.unit(body.into()))) }
}

/// Puts a unit into the slot with the id `slot` at once, displacing an occupant that is not locked. The lock lasts
/// until it is undone, the slot goes, or the squad switches formation.
///
/// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_NOT_FOUND`, `MANIPLE_ERROR_CONFLICT` if the slot is locked or
/// the unit's role forbids it, `MANIPLE_ERROR_INVALID_STATE` if the body is in no squad.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_unit_lock(world: *mut ManipleWorld, body: ManipleBody, slot: u32) -> ManipleResult {
    unsafe { write(world, |world| world.lock_slot(body.into(), slot)) }
}

/// Lets assignment move a unit again.
///
/// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_INVALID_STATE` if the body is in no squad.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_unit_unlock(world: *mut ManipleWorld, body: ManipleBody) -> ManipleResult {
    unsafe { write(world, |world| world.unlock_slot(body.into())) }
}

/// Has the next step assign the squad's slots from where its units stand. Errors: `MANIPLE_ERROR_NOT_AUTHORITY`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_squad_reassign(world: *mut ManipleWorld, squad: ManipleSquad) -> ManipleResult {
    unsafe { write(world, |world| world.reassign(squad.into())) }
}

/// The terms of the cost of one unit in one slot, as squared lengths. Assignment makes the sum of the totals least.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleScore {
    /// Boolean: the unit's role allows the slot. If not, the rest is zero.
    pub allowed: u32,
    /// The squared distance less the three bonuses.
    pub total: f32,
    /// From the unit to the slot, after the units were moved as a whole onto the formation.
    pub distance_squared: f32,
    /// The bonus for the slot's weight.
    pub weight: f32,
    /// The bonus for the slot's preferred tags.
    pub preferred: f32,
    /// The bonus for keeping the slot.
    pub stay: f32,
}

impl Growable for ManipleScore {}

impl From<Option<Score>> for ManipleScore {
    fn from(score: Option<Score>) -> Self {
        let Some(score @ Score { distance_squared, weight, preferred, stay, .. }) = score else { return zeroed() };
        Self { allowed: 1, total: score.total(), distance_squared, weight, preferred, stay }
    }
}

/// Reads the terms that an assignment made now would weigh for a unit in the slot with the id `slot`.
///
/// Errors: `MANIPLE_ERROR_NOT_FOUND`, `MANIPLE_ERROR_INVALID_STATE` if the body is in no squad.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_unit_explain(
    world: *const ManipleWorld,
    body: ManipleBody,
    slot: u32,
    score: *mut ManipleScore,
    size: usize,
) -> ManipleResult {
    unsafe {
        read(world, |world| Out::growable(score, size, "score")?.put(world.explain_assignment(body.into(), slot)))
    }
}
