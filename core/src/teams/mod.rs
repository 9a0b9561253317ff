//! Teams: who is friend or foe, and what each team keeps.

mod agents;
mod attitude;
mod records;
mod signature;

pub(crate) use agents::Agent;
use agents::Agents;
pub use attitude::{Attitude, AttitudeExplanation, AttitudeReason, AttitudeRules, OneWayHostility};
use records::Records;
pub use records::Visibility;

use crate::memory::{Carver, image};

pub(crate) struct Teams<'a> {
    pub agents: Agents<'a>,
    pub records: Records<'a>,
    /// The bits of the [`AttitudeRules`].
    rules: u32,
}

image!(Teams<'_>: agents, records, rules);

impl<'a> Teams<'a> {
    pub fn new(carver: &mut Carver<'a>, bodies: u32, agents: u32, teams: u32, info_bytes: u32, stacks: u32) -> Self {
        Self {
            agents: Agents::new(carver, bodies, agents),
            records: Records::new(carver, teams, info_bytes, stacks),
            rules: 0,
        }
    }

    #[inline(always)]
    pub fn rules(&self) -> AttitudeRules {
        AttitudeRules::from_bits(self.rules)
    }
}
