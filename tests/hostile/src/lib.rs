//! Gives the C interface bad input, and checks that the world survives it.
//!
//! One table says how to draw the arguments of each C function from a string of bytes. Any argument or field can be
//! given a fault. The tests try every fault in turn, and the fuzz targets choose calls and faults by their input.

mod arguments;
mod calls;
mod draw;
mod frame;
mod growth;
mod handles;
mod invariants;
mod memory;
mod meshes;
mod mutation;
mod names;
mod stage;
mod targets;

pub use calls::{Call, all_calls};
pub use draw::{Fault, Outcome, Verdict};
pub use names::tags;
pub use stage::{Side, Stage};
pub use targets::{battle, calls, delta, extreme_snapshots, meshes, snapshot};
