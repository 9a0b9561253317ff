//! March orders.

use maniple::{March, MarchInfo};

use crate::support::*;
use crate::*;

/// A path, and how to march it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleMarch {
    /// The sizeof this struct.
    pub struct_size: u32,
    /// The rows of `points`. From 1 to 65,536.
    pub count: u32,
    /// The positions to pass through, from where the pivot is. They are copied.
    pub points: ManipleVectors,
    /// The speed wanted; zero for the fastest that all units can keep up. Bends, gaps and laggards lower it.
    pub pace: f32,
    /// The way to face at the end, of any length; zero for the way that the path ends.
    pub facing: [f32; 3],
    /// Boolean: the path continues the one under way, if there is one, instead of replacing it.
    pub extend: u32,
    /// Zero.
    pub reserved: u32,
}

impl Growable for ManipleMarch {}

/// A `MANIPLE_MARCH_*` value: where a squad is in its march.
pub type ManipleMarchPhase = u32;
/// It has no order, and the host moves its pivot.
pub const MANIPLE_MARCH_STANDING: ManipleMarchPhase = 0;
/// It is on its way.
pub const MANIPLE_MARCH_MARCHING: ManipleMarchPhase = 1;
/// Its path is blocked. It stands until it gets a new order, is halted, or hears that the mesh changed.
pub const MANIPLE_MARCH_BLOCKED: ManipleMarchPhase = 2;
/// Its pivot has arrived, and its units are taking their slots.
pub const MANIPLE_MARCH_FORMING: ManipleMarchPhase = 3;

/// How a squad's march stands.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleMarchInfo {
    /// What it is doing.
    pub phase: ManipleMarchPhase,
    /// The pivot's speed on a march. Otherwise, the speed at which the host should move the pivot for all to keep up.
    pub pace: f32,
    /// The length of path that the pivot has left.
    pub remaining: f32,
}

impl Growable for ManipleMarchInfo {}

impl From<MarchInfo> for ManipleMarchInfo {
    fn from(info: MarchInfo) -> Self {
        Self { phase: info.phase as u32, pace: info.pace, remaining: info.remaining }
    }
}

/// An order without points, at the fastest pace.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_march_defaults(
    march: *mut ManipleMarch,
    size: usize,
    units_per_metre: f32,
) -> ManipleResult {
    unsafe { defaults(march, size, units_per_metre, |_| zeroed()) }
}

/// Has the pivot walk a path. It takes over smoothly from an earlier order, and raises `MANIPLE_EVENT_ARRIVED` or
/// `MANIPLE_EVENT_BLOCKED`. With navigation on, the squad narrows for gaps; the path itself must then be walkable.
///
/// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_FULL`, `MANIPLE_ERROR_LIMIT_EXCEEDED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_squad_march(
    world: *mut ManipleWorld,
    squad: ManipleSquad,
    march: *const ManipleMarch,
) -> ManipleResult {
    unsafe {
        write(world, |world| {
            let given = descriptor(march, "march")?;
            require(given.reserved == 0, "march.reserved", "must be zero")?;
            let mut order = March::new(given.pace);
            (order.facing, order.extend) = (given.facing, boolean(given.extend, "march.extend")?);
            let points = given.points.rows(given.count as usize, "march.points")?;
            world.march_from(squad.into(), points.points(), &order)
        })
    }
}

/// Stops a march as soon as the pivot can, and forms there without an event. A squad that stands is left alone.
///
/// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_squad_halt(world: *mut ManipleWorld, squad: ManipleSquad) -> ManipleResult {
    unsafe { write(world, |world| world.halt(squad.into())) }
}

/// Reads how a squad's march stands, or the pace to keep for a pivot that the host moves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_squad_get_march(
    world: *const ManipleWorld,
    squad: ManipleSquad,
    info: *mut ManipleMarchInfo,
    size: usize,
) -> ManipleResult {
    unsafe { read(world, |world| Out::growable(info, size, "info")?.put(world.march_info(squad.into()))) }
}
