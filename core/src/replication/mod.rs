//! Replication: an authority publishes its state as records, and replicas mirror it.
//!
//! | File | Job |
//! |---|---|
//! | `network` | What ties this world's bodies to the authority's |
//! | `delta`, `records` | The bytes of a delta, and of each kind of record in it |
//! | `ledger` | The authority's published records, from which deltas are cut |
//! | `mirror` | The changes that a replica makes, for deltas and typed calls alike |
//! | `check`, `seats`, `apply` | Proving that a delta can be applied in full, and then applying it |

mod apply;
mod check;
mod delta;
mod ledger;
mod mirror;
mod network;
mod records;
mod seats;

pub(crate) use check::Plan;
pub use delta::{Acknowledgement, Viewer};
pub(crate) use delta::{Delta, Kind};
pub(crate) use ledger::Ledger;
pub(crate) use mirror::{Current, Growth, PrivateLayout, SquadFacts};
pub(crate) use network::{Claim, Link, Network};
