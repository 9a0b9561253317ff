//! Result codes and error messages.

use core::ffi::c_char;

use crate::support::*;

/// `MANIPLE_OK` or a `MANIPLE_ERROR_*` code. Treat a code that you do not know as an error.
pub type ManipleResult = u32;

/// The call succeeded.
pub const MANIPLE_OK: ManipleResult = 0;
/// A pointer is null or misaligned, or a value is malformed, not finite or outside its range.
pub const MANIPLE_ERROR_INVALID_ARGUMENT: ManipleResult = 1;
/// A handle is null, or its object is gone.
pub const MANIPLE_ERROR_STALE_HANDLE: ManipleResult = 2;
/// A pool is full. The message names the capacity to raise.
pub const MANIPLE_ERROR_FULL: ManipleResult = 3;
/// A buffer or memory block is too short.
pub const MANIPLE_ERROR_BUFFER_TOO_SMALL: ManipleResult = 4;
/// A request goes past a fixed limit of the library.
pub const MANIPLE_ERROR_LIMIT_EXCEEDED: ManipleResult = 5;
/// Nothing has that id or matches that query.
pub const MANIPLE_ERROR_NOT_FOUND: ManipleResult = 6;
/// An id or a slot is taken already.
pub const MANIPLE_ERROR_CONFLICT: ManipleResult = 7;
/// The object's present state does not allow the call.
pub const MANIPLE_ERROR_INVALID_STATE: ManipleResult = 8;
/// A body or squad would end up following itself.
pub const MANIPLE_ERROR_CYCLE: ManipleResult = 9;
/// A replica may not change replicated state.
pub const MANIPLE_ERROR_NOT_AUTHORITY: ManipleResult = 10;
/// The requester does not own the squad, or the host vetoed the request.
pub const MANIPLE_ERROR_DENIED: ManipleResult = 11;
/// Stored or received bytes are truncated or damaged.
pub const MANIPLE_ERROR_CORRUPT: ManipleResult = 12;
/// Stored or received bytes have another version, or come from a world with other definitions.
pub const MANIPLE_ERROR_INCOMPATIBLE: ManipleResult = 13;
/// The world is in use: by another thread, by the step that runs this callback, or by a step that was begun and not
/// finished. The call did not wait.
pub const MANIPLE_ERROR_BUSY: ManipleResult = 100;

/// Why a call failed. Calls without a world take an optional pointer to one, and write it only when they fail.
#[repr(C)]
#[derive(Clone, Copy, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleError {
    /// What the call returned.
    pub code: ManipleResult,
    /// "argument: cause", in English, ending with a zero byte. The wording may change between releases.
    pub message: [c_char; 252],
}

impl ManipleError {
    #[cold]
    #[inline(never)]
    pub(crate) fn new(code: ManipleResult, argument: &str, cause: &str) -> Self {
        let mut error = Self { code, ..zeroed() };
        write_text(&mut error.message, [argument, ": ", cause].into_iter().flat_map(str::bytes));
        error
    }

    pub(crate) fn of(error: Error) -> Self {
        Self::new(error.kind() as u32, error.argument(), error.cause())
    }
}
