//! March orders.

use maniple::{March, MarchInfo, Patrol};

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
    /// `MANIPLE_ORDER_*` bits.
    pub flags: ManipleOrderFlags,
    /// With `MANIPLE_ORDER_LINK`, the host's number for the link.
    pub link: u32,
}

impl Growable for ManipleMarch {
    /// cbindgen:ignore
    const FIRST_SIZE: usize = core::mem::offset_of!(Self, flags);
}

/// `MANIPLE_ORDER_*` bits: how an order is carried out.
pub type ManipleOrderFlags = u32;
/// The formation faces `facing` all the way, rather than along the path. With no `facing`, it keeps its own.
pub const MANIPLE_ORDER_KEEP_FACING: ManipleOrderFlags = 1;
/// Each unit goes at its own best speed, up to `pace`. They form up on arrival.
pub const MANIPLE_ORDER_LOOSE: ManipleOrderFlags = 2;
/// From its last point the squad goes to its first again, for ever. With one point, that is where it started.
pub const MANIPLE_ORDER_LOOP: ManipleOrderFlags = 4;
/// From its last point the squad goes back the way that it came, and so on for ever. Not with `MANIPLE_ORDER_LOOP`.
pub const MANIPLE_ORDER_TO_AND_FRO: ManipleOrderFlags = 8;
/// The way to each point is a link, which the host carries units over. Use it with `extend`.
pub const MANIPLE_ORDER_LINK: ManipleOrderFlags = 16;

impl ManipleMarch {
    /// The order without its points.
    pub(crate) fn order(&self) -> Result<March> {
        const PATROLS: u32 = MANIPLE_ORDER_LOOP | MANIPLE_ORDER_TO_AND_FRO;
        let has = |flag: u32| self.flags & flag == flag;
        require(self.reserved == 0, "march.reserved", "must be zero")?;
        require(self.flags < 2 * MANIPLE_ORDER_LINK, "march.flags", "has an unknown bit")?;
        require(!has(PATROLS), "march.flags", "cannot both loop and go to and fro")?;
        let mut order = March::new(self.pace);
        (order.facing, order.extend) = (self.facing, boolean(self.extend, "march.extend")?);
        (order.keep_facing, order.loose) = (has(MANIPLE_ORDER_KEEP_FACING), has(MANIPLE_ORDER_LOOSE));
        order.link = has(MANIPLE_ORDER_LINK).then_some(self.link);
        order.patrol = match self.flags & PATROLS {
            MANIPLE_ORDER_LOOP => Patrol::Loop,
            MANIPLE_ORDER_TO_AND_FRO => Patrol::ToAndFro,
            _ => Patrol::None,
        };
        Ok(order)
    }
}

/// A `MANIPLE_HINDRANCE_*` value: what keeps a marching squad below its pace.
pub type ManipleHindrance = u32;
/// Nothing, but for setting off and stopping.
pub const MANIPLE_HINDRANCE_NONE: ManipleHindrance = 0;
/// The outer file of a bend has farther to go.
pub const MANIPLE_HINDRANCE_BEND: ManipleHindrance = 1;
/// Its files do not fit side by side.
pub const MANIPLE_HINDRANCE_NARROW: ManipleHindrance = 2;
/// One unit is behind its place.
pub const MANIPLE_HINDRANCE_LAGGARD: ManipleHindrance = 3;
/// It gives way to another squad.
pub const MANIPLE_HINDRANCE_SQUAD: ManipleHindrance = 4;

/// A `MANIPLE_MARCH_*` value: where a squad is in its march.
pub type ManipleMarchPhase = u32;
/// It has no order, and the host moves its pivot.
pub const MANIPLE_MARCH_STANDING: ManipleMarchPhase = 0;
/// It is on its way.
pub const MANIPLE_MARCH_MARCHING: ManipleMarchPhase = 1;
/// Its path is blocked. It stands until it gets a new order, is halted, or hears that the mesh changed.
/// Over a ground, it also goes on once a unit that was held has caught up.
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
    /// Boolean: its path ends short of its goal, at the nearest place that it can reach.
    pub partial: u32,
    /// What keeps it below its pace. `maniple_squad_get_held_by` says which unit or squad.
    pub hindrance: ManipleHindrance,
}

impl Growable for ManipleMarchInfo {
    /// cbindgen:ignore
    const FIRST_SIZE: usize = core::mem::offset_of!(Self, partial);
}

impl From<MarchInfo> for ManipleMarchInfo {
    fn from(info: MarchInfo) -> Self {
        Self {
            phase: info.phase as u32,
            pace: info.pace,
            remaining: info.remaining,
            partial: info.partial.into(),
            hindrance: info.hindrance as u32,
        }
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
/// `MANIPLE_EVENT_BLOCKED`. With a ground or with navigation on, the squad narrows for gaps. A ground also finds a way
/// round whatever blocks the path. With navigation alone the path must be walkable.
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
            let order = given.order()?;
            let points = given.points.rows(given.count as usize, "march.points")?;
            world.march_from(squad.into(), points.points(), &order)
        })
    }
}

/// Sends a squad to a point, by a way that the step's ground gives. Without a ground, the way is straight. If the point
/// cannot be reached, the squad goes to the nearest that can, and `ManipleMarchInfo.partial` says so. A short move
/// without a `facing` keeps the squad's own.
///
/// `march` is optional, and its `count` and `points` are not read. In all else it is like `maniple_squad_march`.
///
/// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_FULL`.
///
/// cbindgen:ptrs-as-arrays=[[point; 3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_squad_go_to(
    world: *mut ManipleWorld,
    squad: ManipleSquad,
    point: *const f64,
    march: *const ManipleMarch,
) -> ManipleResult {
    unsafe {
        write(world, |world| {
            let order = if march.is_null() { March::default() } else { descriptor(march, "march")?.order()? };
            world.go_to(squad.into(), value(point.cast(), "point")?, &order)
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

/// Who keeps a marching squad below its pace.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleHeldBy {
    /// With `MANIPLE_HINDRANCE_LAGGARD`, that unit. Otherwise null.
    pub laggard: ManipleBody,
    /// With `MANIPLE_HINDRANCE_SQUAD`, that squad. Otherwise null.
    pub squad: ManipleSquad,
}

/// Reads which unit or squad is behind `ManipleMarchInfo.hindrance`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_squad_get_held_by(
    world: *const ManipleWorld,
    squad: ManipleSquad,
    held_by: *mut ManipleHeldBy,
) -> ManipleResult {
    let convert = |info: MarchInfo| ManipleHeldBy { laggard: info.laggard.into(), squad: info.held_by.into() };
    unsafe { read(world, |world| Out::new(held_by, "held_by")?.put(world.march_info(squad.into()).map(convert))) }
}

/// Gives the host's number for the link that a body with `MANIPLE_INTENT_ON_LINK` is on, and zero for any other body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_intent_get_link(
    world: *const ManipleWorld,
    body: ManipleBody,
    link: *mut u32,
) -> ManipleResult {
    unsafe {
        read(world, |world| Out::new(link, "link")?.put(world.link_of(body.into()).map(Option::unwrap_or_default)))
    }
}
