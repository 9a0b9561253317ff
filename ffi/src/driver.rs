//! Driver phases: when the host takes control of a body, and when it gives it back.

use maniple::DriverPhase;

use crate::support::*;
use crate::*;

/// A `MANIPLE_PHASE_*` value: what the host's driver should do for a body now.
pub type ManipleDriverPhase = u32;
/// Nothing.
pub const MANIPLE_PHASE_IDLE: ManipleDriverPhase = 0;
/// Take control of the body, or decline to, and say which with `maniple_driver_answer`.
pub const MANIPLE_PHASE_ACTIVATE: ManipleDriverPhase = 1;
/// Apply the intent.
pub const MANIPLE_PHASE_APPLY: ManipleDriverPhase = 2;
/// Give control back. It is reported once for each accepted activation.
pub const MANIPLE_PHASE_RELEASE: ManipleDriverPhase = 3;

const PHASES: [DriverPhase; 4] = [DriverPhase::Idle, DriverPhase::Activate, DriverPhase::Apply, DriverPhase::Release];

/// A driver that has to activate or release.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleDriverChange {
    /// The body.
    pub body: ManipleBody,
    /// Its host value.
    pub host_value: u64,
    /// `MANIPLE_PHASE_ACTIVATE` or `MANIPLE_PHASE_RELEASE`.
    pub phase: ManipleDriverPhase,
    /// Zero.
    pub reserved: u32,
}

impl Growable for ManipleDriverChange {}

/// Gives what one body's driver should do now. This takes a release, so that it is reported once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_driver_next_phase(
    world: *mut ManipleWorld,
    body: ManipleBody,
    phase: *mut ManipleDriverPhase,
) -> ManipleResult {
    unsafe {
        write(world, |world| {
            Out::new(phase, "phase")?.put(world.next_driver_phase(body.into()).map(|phase| number(phase, &PHASES)))
        })
    }
}

/// Writes up to `capacity` drivers that have to activate or release, in body order, and sets `count` to how many.
///
/// Each release that is written is taken. An activation is written again until it is answered.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_drivers_drain(
    world: *mut ManipleWorld,
    changes: *mut ManipleDriverChange,
    element_size: usize,
    capacity: usize,
    count: *mut usize,
) -> ManipleResult {
    unsafe {
        write(world, |world| {
            let out = ItemsOut::growable(changes, element_size, capacity, count, "changes")?;
            out.list(world.drain_driver_changes().take(capacity).map(|change| ManipleDriverChange {
                body: change.body.into(),
                host_value: change.host_value,
                phase: number(change.phase, &PHASES),
                reserved: 0,
            }))
        })
    }
}

/// Answers `MANIPLE_PHASE_ACTIVATE` with the boolean `accept`. A rejected driver is not asked again until its intent
/// has lapsed and returned. Errors: `MANIPLE_ERROR_INVALID_STATE` in any other phase.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_driver_answer(
    world: *mut ManipleWorld,
    body: ManipleBody,
    accept: u32,
) -> ManipleResult {
    unsafe { write(world, |world| world.answer_driver(body.into(), boolean(accept, "accept")?)) }
}
