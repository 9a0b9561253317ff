//! The C interface of Maniple: checks and conversions, and no behaviour.

#![no_std]
#![warn(missing_docs)]

/// The version of this header: major × 1,000,000 + minor × 1,000 + patch.
pub const MANIPLE_VERSION: u32 = 1000;

/// The version of the linked library, in the form of `MANIPLE_VERSION`. It serves any header that is no newer.
#[unsafe(no_mangle)]
pub extern "C" fn maniple_version() -> u32 {
    MANIPLE_VERSION
}
