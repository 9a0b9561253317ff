//! Formations: their definitions, and the shapes that generate them.

mod shape;
mod shape_layout;
#[cfg(test)]
mod shape_tests;

pub use shape::{SIDE_NAMES, Shape, ShapeKind, ShapeSlot};
