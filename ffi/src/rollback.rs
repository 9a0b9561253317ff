//! The fast copy of the state.

use core::ffi::c_void;

use crate::support::*;
use crate::*;

/// Gives the bytes that `maniple_rollback_save` needs now. It is never more than the world's size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_rollback_size(world: *const ManipleWorld, bytes: *mut usize) -> ManipleResult {
    unsafe { read(world, |world| Out::new(bytes, "bytes")?.put(Ok(world.rollback_size()))) }
}

/// Copies the live state into the `capacity` bytes at `buffer`, at any alignment. The optional `bytes` gets how many it
/// used.
///
/// The copy is for this build and these capacities only; a saved game needs a snapshot. It leaves out the tag
/// dictionary, which only grows, and waiting events. Errors: `MANIPLE_ERROR_BUFFER_TOO_SMALL`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_rollback_save(
    world: *const ManipleWorld,
    buffer: *mut c_void,
    capacity: usize,
    bytes: *mut usize,
) -> ManipleResult {
    unsafe {
        read(world, |world| {
            let (out, needed) = (Out::optional(bytes, "bytes")?, world.rollback_size());
            let room = bytes_out(buffer, capacity, needed, "buffer")?;
            out.put(world.save_rollback(room))
        })
    }
}

/// Returns to a copy that `maniple_rollback_save` made. Waiting events are dropped, and later handles are void.
///
/// For speed only the copy's layout and length are checked: bytes that were changed give a nonsensical world, though
/// never a memory fault. Errors: `MANIPLE_ERROR_INCOMPATIBLE`, `MANIPLE_ERROR_CORRUPT` if it is truncated.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_rollback_restore(
    world: *mut ManipleWorld,
    copy: *const c_void,
    bytes: usize,
) -> ManipleResult {
    unsafe { write(world, |world| world.restore_rollback(slice(copy.cast(), bytes, "copy")?)) }
}
