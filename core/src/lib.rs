//! Group movement for games.

#![no_std]
#![forbid(unsafe_code)]
#![warn(missing_docs)]
#![cfg_attr(not(test), warn(clippy::indexing_slicing, clippy::unwrap_used, clippy::expect_used, clippy::panic))]

#[cfg(test)]
extern crate std;

mod assignment;
mod error;
mod formation;
mod handle;
mod math;
mod memory;
mod simd;
mod tags;
mod teams;

pub use assignment::{
    AssignOptions, AssignSlot, AssignUnit, Assignment, Bonuses, Outcome, Score, assign, assign_scratch_size,
};
pub use error::{Error, ErrorKind, Result};
pub use formation::{SIDE_NAMES, Shape, ShapeKind, ShapeSlot};
pub use handle::{Body, Formation, ModifierSet, Query, Role, Squad};
pub use math::{Axis, Pose, Space};
pub use simd::Vectors;
pub use tags::{QueryNode, Tag};
pub use teams::{Attitude, AttitudeExplanation, AttitudeReason, AttitudeRules, OneWayHostility, Visibility};
