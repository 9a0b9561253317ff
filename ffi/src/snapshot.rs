//! Snapshots and the state hash.

use core::ffi::c_void;

use crate::support::*;
use crate::*;

/// The format of the snapshots that the linked library writes. It reads that one and all earlier ones.
#[unsafe(no_mangle)]
pub extern "C" fn maniple_snapshot_version() -> u32 {
    maniple::SNAPSHOT_VERSION
}

/// Rises with any release in which the same calls may give other bits. Lockstep peers must have the same one.
#[unsafe(no_mangle)]
pub extern "C" fn maniple_behaviour_version() -> u32 {
    maniple::BEHAVIOUR_VERSION
}

/// Gives a number that two worlds share when the same calls have brought them to the same state.
///
/// Within one `maniple_behaviour_version` it does not depend on the platform, the vector width, the number of jobs or
/// the size of any pool. It leaves out the tag dictionary, waiting events and requests, and driver phases.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_state_hash(world: *const ManipleWorld, hash: *mut u64) -> ManipleResult {
    unsafe { read(world, |world| Out::new(hash, "hash")?.put(Ok(world.state_hash()))) }
}

/// Gives the bytes that `maniple_snapshot_save` needs now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_snapshot_size(world: *const ManipleWorld, bytes: *mut usize) -> ManipleResult {
    unsafe { read(world, |world| Out::new(bytes, "bytes")?.put(Ok(world.snapshot_size()))) }
}

/// Writes the whole state into the `capacity` bytes at `buffer`, at any alignment, for a saved game or a peer that
/// joins. The optional `bytes` gets how many it used. Errors: `MANIPLE_ERROR_BUFFER_TOO_SMALL`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_snapshot_save(
    world: *const ManipleWorld,
    buffer: *mut c_void,
    capacity: usize,
    bytes: *mut usize,
) -> ManipleResult {
    unsafe {
        read(world, |world| {
            let out = Out::optional(bytes, "bytes")?;
            out.put(world.save_snapshot(bytes_out(buffer, capacity, world.snapshot_size(), "buffer")?))
        })
    }
}

/// Gives the bytes of scratch that `maniple_snapshot_restore` needs now. It depends on this world, not on the snapshot,
/// and is never more than the world's size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_snapshot_scratch_size(world: *const ManipleWorld, bytes: *mut usize) -> ManipleResult {
    unsafe { read(world, |world| Out::new(bytes, "bytes")?.put(Ok(world.snapshot_scratch_size()))) }
}

/// Replaces the whole state, definitions included, by a snapshot's. The world may have any capacities that hold it.
///
/// Handles and tags are as they were at the snapshot, and all others are void. Only tags registered after the
/// snapshot's, in a world that agrees with it on those, stay. Waiting events and requests are dropped.
///
/// The bytes are checked in full, and `scratch`, at any alignment, holds the present state meanwhile, so a failure
/// changes nothing. Neither is kept. Errors: `MANIPLE_ERROR_CORRUPT`, `MANIPLE_ERROR_INCOMPATIBLE` for a later format
/// or between an authority and a replica, `MANIPLE_ERROR_FULL`, `MANIPLE_ERROR_BUFFER_TOO_SMALL`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_snapshot_restore(
    world: *mut ManipleWorld,
    snapshot: *const c_void,
    snapshot_bytes: usize,
    scratch: *mut c_void,
    scratch_bytes: usize,
) -> ManipleResult {
    unsafe {
        write(world, |world| {
            let snapshot = slice(snapshot.cast(), snapshot_bytes, "snapshot")?;
            world.restore_snapshot(
                snapshot,
                bytes_out(scratch, scratch_bytes, world.snapshot_scratch_size(), "scratch")?,
            )
        })
    }
}
