//! Moving many pivots in one call.

use maniple::Pose;

use crate::support::*;
use crate::*;

/// Where many squads' pivots are, in the host's own arrays.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManiplePivots {
    /// The sizeof this struct.
    pub struct_size: u32,
    /// The rows in each column.
    pub count: u32,
    /// A `ManipleSquad` in each row.
    pub squads: ManipleColumn,
    /// Their pivots' positions.
    pub positions: ManipleVectors,
    /// The ways that they face, of any length. Zero means the space's forward axis.
    pub forwards: ManipleVectors,
    /// Optional: where their tops point. Only squads that are not upright use it.
    pub ups: ManipleVectors,
}

impl Growable for ManiplePivots {}

/// An empty batch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_pivots_defaults(
    pivots: *mut ManiplePivots,
    size: usize,
    units_per_metre: f32,
) -> ManipleResult {
    unsafe { defaults(pivots, size, units_per_metre, |_| zeroed()) }
}

/// Does `maniple_squad_set_pivot` for each row. A bad row is skipped, and its pivot stays where it was: the call still
/// succeeds, `skipped` (optional) counts such rows, and the world's last error describes the first.
///
/// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_squads_set_pivots(
    world: *mut ManipleWorld,
    pivots: *const ManiplePivots,
    skipped: *mut ManipleSkippedRows,
) -> ManipleResult {
    unsafe {
        crate::positions::write_rows(world, skipped, |world| {
            let batch = descriptor(pivots, "pivots")?;
            let count = batch.count as usize;
            let squads = batch.squads.rows::<ManipleSquad>(count, "pivots.squads")?;
            let positions = batch.positions.rows(count, "pivots.positions")?;
            let (forwards, ups) =
                (batch.forwards.rows(count, "pivots.forwards")?, batch.ups.optional(count, "pivots.ups")?);
            world.set_pivots(squads.iter().zip(positions.points()).enumerate().map(|(row, (squad, position))| {
                let [forward, up] = [forwards, ups].map(|column| column.vector(row).unwrap_or_default());
                (squad.into(), Pose { position, forward, up })
            }))
        })
    }
}
