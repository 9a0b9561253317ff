//! Groups, their members, and the intent that a step leaves in each. Squads and trains share all of it.

mod driver;
mod group;
mod member;
mod modifier;
mod roster;

pub(crate) use driver::Drivers;
pub use driver::{DriverChange, DriverPhase};
pub use group::{Group, Obstacle, Steering};
pub(crate) use group::{GroupFlags, GroupRecord, MAX_OBSTACLES, ObstacleRecord};
pub use member::{DriverPolicy, IntentTags, MovePolicy};
pub(crate) use member::{Member, MemberFlags};
pub(crate) use modifier::{Bound, Edits, MAX_IN_A_ROW, ModifierRecord, Modifiers, SetRecord};
pub use modifier::{Draft, Modifier, ModifierTarget, TagSource};
pub(crate) use roster::{Roster, RosterPart};
