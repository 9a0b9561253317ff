//! Group movement for games.

#![no_std]
#![forbid(unsafe_code)]
#![warn(missing_docs)]
#![cfg_attr(not(test), warn(clippy::indexing_slicing, clippy::unwrap_used, clippy::expect_used, clippy::panic))]

#[cfg(test)]
extern crate std;

mod assignment;
mod body;
mod draw;
mod error;
mod events;
mod follow;
mod formation;
mod handle;
mod intent;
mod leaders;
mod march;
mod math;
mod memory;
mod navigation;
mod replication;
mod simd;
mod snapshot;
mod squad;
mod state;
mod steering;
mod step;
mod tags;
mod teams;
mod trail;
mod wire;
mod world;

pub use assignment::{
    AssignOptions, AssignSlot, AssignUnit, Assignment, Bonuses, Outcome, Score, assign, assign_scratch_size,
};
pub use draw::{DebugKind, DebugLayer, DebugShape};
pub use error::{Error, ErrorKind, Result};
pub use events::{Event, EventKind};
pub use follow::{FollowDesc, Follower, IdKind, Leader, Pattern};
pub use formation::{
    FormationDesc, Placement, SIDE_NAMES, Shape, ShapeKind, ShapeSlot, Slot, SlotStatus, SlotView, Slots, place_slots,
};
pub use handle::{Body, Formation, ModifierSet, Query, Role, Squad};
pub use intent::{
    Draft, DriverChange, DriverPhase, DriverPolicy, Group, IntentTags, Modifier, ModifierTarget, MovePolicy, Obstacle,
    Steering, TagSource,
};
pub use march::MarchPhase;
pub use math::{Axis, Pose, Space};
pub use navigation::{NavigationAnswer, NavigationKind, NavigationRequest, NavigationSettings};
pub use replication::{Acknowledgement, Viewer};
pub use simd::Vectors;
pub use snapshot::{BEHAVIOUR_VERSION, SNAPSHOT_VERSION};
pub use squad::SquadSettings;
pub use state::{Capacities, WorldDesc};
#[doc(hidden)]
pub use steering::{IntentSink, Steered};
pub use steering::{ModifierCallback, ModifierContext};
pub use step::{Job, Jobs, Step};
pub use tags::{QueryNode, Tag};
pub use teams::{Attitude, AttitudeExplanation, AttitudeReason, AttitudeRules, OneWayHostility, Visibility};
#[doc(hidden)]
pub use world::IntentRow;
pub use world::{
    BodySettings, BodyUpdate, Following, FormationRequest, Intent, March, MarchInfo, Seat, SkippedRows, SlotQuery,
    SquadDesc, SquadInfo, SquadLists, SquadState, UnitInfo, World, WorldSettings,
};
