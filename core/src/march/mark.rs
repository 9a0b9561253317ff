//! The point on the path that one member is steered to.

use bytemuck::{Pod, Zeroable};

use super::{Route, raise};
use crate::math::{Point, max};
use crate::memory::flags;
use crate::steering::{Gathered, Presence};

/// The queue stops waiting for a body that has been held up for this long.
const STUCK_SECONDS: f32 = 2.0;

flags! {
    MarkFlags: u16 {
        /// It was set where its body stood, and has led the body since.
        const SET = 1;
        /// The squad has given up waiting for it.
        const STRAGGLER = 1 << 1;
        /// The host has yet to hear of that.
        const REPORT = 1 << 2;
        /// The host or a modifier kept its body out of the last step's steering.
        const APART = 1 << 3;
        /// Its body has reached a goal of its detour or given that up, and turns back for no other.
        const COMMITTED = 1 << 4;
    }
}

/// The point that one member is steered to.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Mark {
    /// The member's body index, and its position among the members.
    pub body: u32,
    pub place: u16,
    pub flags: MarkFlags,
    /// Along the path from the pivot, and to the path's right.
    pub ahead: f32,
    pub aside: f32,
    /// Metres a second over the ground, onward and to the right.
    pub speed: f32,
    pub sideways: f32,
    /// How long the squad has waited for it.
    pub waited: f32,
    /// While the squad forms, the goal of its [`detour`](super::detour) that its body makes for.
    pub rung: u32,
}

impl Mark {
    /// Sets the mark where a body stands. The search covers the way that the body could be from the pivot.
    pub fn set(&mut self, route: &Route<'_>, pivot: f64, position: Point) {
        let reach = f64::from(2.0 * (position - route.at(pivot).0).length() + 1.0);
        let guess = match self.flags.contains(MarkFlags::SET) {
            true => route.nearest(position, pivot + f64::from(self.ahead), 3.0),
            false => route.nearest(position, pivot, reach),
        };
        let (along, aside) = route.locate(position, guess);
        (self.ahead, self.aside) = ((along - pivot) as f32, aside);
        self.flags.insert(MarkFlags::SET);
    }

    /// Whether its body follows it. Otherwise it stays at the member's open-field place, and nobody waits for it.
    pub(super) fn leads(&self, body: &Gathered) -> bool {
        body.presence == Presence::Steered && !self.flags.contains(MarkFlags::APART)
    }

    /// Whether others wait their turn behind it. They go round one whose body is stuck, which they may be blocking.
    pub(super) fn is_queued(&self) -> bool {
        self.flags & (MarkFlags::SET | MarkFlags::STRAGGLER) == MarkFlags::SET && self.waited < STUCK_SECONDS
    }

    /// Times the wait for a member that is held up, and gives up on it in the end.
    pub(super) fn wait(&mut self, awaited: bool, in_place: bool, seconds: f32, patience: f32) -> u32 {
        self.waited = max(self.waited + if awaited { seconds } else { -seconds }, 0.0);
        if self.flags.contains(MarkFlags::STRAGGLER) {
            self.flags.set(MarkFlags::STRAGGLER, !in_place);
            self.waited = 0.0;
        } else if self.waited > patience {
            self.flags.insert(MarkFlags::STRAGGLER | MarkFlags::REPORT);
            return raise::STRAGGLER;
        }
        0
    }
}
