//! The C interface of Maniple: checks and conversions, and no behaviour.
//!
//! There is one module an object, and `support` has what they share. Doc comments become `include/maniple.h`.
//!
//! # Safety
//! Every function has the same contract, which the top of the header states: a pointer that is not null points to
//! as much memory as its type, size and count say, and inputs do not overlap outputs.

#![no_std]
#![warn(missing_docs)]
#![allow(clippy::missing_safety_doc, reason = "the contract is the same for all, and is stated above")]
#![cfg_attr(not(test), warn(clippy::indexing_slicing, clippy::unwrap_used, clippy::expect_used, clippy::panic))]

#[cfg(test)]
extern crate std;

mod support;

mod assignment;
mod column;
mod handle;
mod result;
mod space;

pub use assignment::*;
pub use column::*;
pub use handle::*;
pub use result::*;
pub use space::*;

/// The version of this header: major * 1000000 + minor * 1000 + patch.
pub const MANIPLE_VERSION: u32 = 1000;

/// The version of the linked library, in the form of `MANIPLE_VERSION`. It serves any header that is no newer.
#[unsafe(no_mangle)]
pub extern "C" fn maniple_version() -> u32 {
    MANIPLE_VERSION
}
