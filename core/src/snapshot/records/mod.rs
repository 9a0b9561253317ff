//! Every field of the state, and what a snapshot does with it, in a file for each feature. `field::records!` explains
//! the classes.
//!
//! A new field or flag fails to compile until it has a line in its feature's file.

mod bodies;
mod crowd;
mod detours;
mod follow;
mod formations;
mod groups;
mod march;
mod navigation;
mod squads;
mod traffic;
mod world;

use core::f32::consts::PI;

use super::field::Kind::{self, *};
use super::field::{Field, Record, flag_lists, records};
use crate::math::{MAX_LENGTH, Point};

/// Lists a store's fields, so that a new one fails to compile. If it is state, give it a row in `sections::SECTIONS`.
macro_rules! stores {
    ($($store:ident { $($class:ident: $($field:ident)+;)+ })*) => {
        $(const _: fn($store<'_>) -> $store<'_> = |store| $store { $($($field: store.$field,)+)+ };)*
    };
}
use stores;

/// An index and a generation. Where a handle has to be live, the audit checks that.
const HANDLE: Kind = U32;
const BOOLEAN: Kind = Below(2);
const COORDINATE: Kind = F64(Point::FARTHEST);
const LENGTH: Kind = F32(0.0, MAX_LENGTH);
const POSITIVE: Kind = F32(1e-4, MAX_LENGTH);
const VECTOR: Kind = F32(-MAX_LENGTH, MAX_LENGTH);
/// A component of a unit vector.
const UNIT: Kind = F32(-1.01, 1.01);
/// The library's own results have no tight bounds. This one keeps their squares finite.
const COMPUTED: Kind = F32(-1e18, 1e18);
const FINITE: Kind = F32(f32::MIN, f32::MAX);

/// A byte of text.
impl Record for u8 {
    const FIELDS: &'static [Field] = &[Field::BYTE];
}
