//! One order for several squads.

use maniple::{Arrangement, Deployment, Squad};

use crate::support::*;
use crate::*;

/// A `MANIPLE_ARRANGE_*` value: how several squads stand at the end of one order.
pub type ManipleArrangement = u32;
/// Side by side in one line.
pub const MANIPLE_ARRANGE_ABREAST: ManipleArrangement = 0;
/// One behind the other: by rank, and then as they stand.
pub const MANIPLE_ARRANGE_COLUMN: ManipleArrangement = 1;
/// A line for each rank, the lowest in front.
pub const MANIPLE_ARRANGE_LINES: ManipleArrangement = 2;

const ARRANGEMENTS: [Arrangement; 3] = [Arrangement::Abreast, Arrangement::Column, Arrangement::Lines];

/// Several squads, and where to send them.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleDeployment {
    /// The sizeof this struct.
    pub struct_size: u32,
    /// The length of `squads`, at most 256.
    pub count: u32,
    /// Each at most once.
    pub squads: *const ManipleSquad,
    /// One number for each squad, the lowest in front; or null for all the same.
    pub ranks: *const u32,
    /// The middle of the first line.
    pub point: [f64; 3],
    /// The way to face at the end, of any length; zero for the way from the squads to the point.
    pub facing: [f32; 3],
    /// The speed wanted; zero for the fastest that each squad can keep up.
    pub pace: f32,
    /// The room between one squad and the next; zero for 2 m.
    pub gap: f32,
    /// How they stand at the end.
    pub arrangement: ManipleArrangement,
    /// Boolean: all keep the pace of the slowest.
    pub keep_together: u32,
    /// Zero.
    pub reserved: u32,
}

impl Growable for ManipleDeployment {}

/// An order without squads: abreast, each at its fastest pace.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_deployment_defaults(
    deployment: *mut ManipleDeployment,
    size: usize,
    units_per_metre: f32,
) -> ManipleResult {
    unsafe { defaults(deployment, size, units_per_metre, |_| zeroed()) }
}

/// Sends several squads to a point, each to a place of its own, as `maniple_squad_go_to` sends one. A line keeps the
/// order from left to right that its squads stand in, unless their ways would then cross.
/// Either all get their orders or none does.
///
/// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_FULL`, `MANIPLE_ERROR_LIMIT_EXCEEDED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_squads_deploy(
    world: *mut ManipleWorld,
    deployment: *const ManipleDeployment,
) -> ManipleResult {
    unsafe {
        write(world, |world| {
            let given = descriptor(deployment, "deployment")?;
            require(given.reserved == 0, "deployment.reserved", "must be zero")?;
            let mut order = Deployment::new(given.pace);
            (order.facing, order.gap) = (given.facing, given.gap);
            order.arrangement = choice(given.arrangement, &ARRANGEMENTS, "deployment.arrangement")?;
            order.keep_together = boolean(given.keep_together, "deployment.keep_together")?;
            let squads = slice(given.squads, given.count as usize, "deployment.squads")?;
            let ranks = slice(given.ranks, if given.ranks.is_null() { 0 } else { squads.len() }, "deployment.ranks")?;
            let squad_at = |listed: usize| squads.get(listed).map_or(Squad::NULL, |&squad| squad.into());
            world.deploy_from(squads.len(), &squad_at, ranks, given.point, &order)
        })
    }
}
