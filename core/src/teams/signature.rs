//! Bit masks that settle most attitudes without reading a tag. They speed answers up and never change one.
//!
//! The first 64 tags that agents use, parents included, each get a bit of their own, so a match on those bits is
//! certain. Later tags share the bits of a second word, where a match has to be confirmed from the tags.

use bytemuck::{Pod, Zeroable};

use super::Agent;
use crate::memory::mix;
use crate::tags::{Tag, Tags};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Masks {
    teams: u64,
    teams_and_parents: u64,
    hostile_to: u64,
}

/// What holds between an observer and a target.
#[derive(Clone, Copy)]
pub(super) struct Ties {
    pub observer_hostile: bool,
    pub target_hostile: bool,
    pub shared_team: bool,
}

impl Masks {
    #[inline(always)]
    fn common(&self, target: &Self) -> [u64; 3] {
        [
            self.hostile_to & target.teams_and_parents,
            self.teams_and_parents & target.hostile_to,
            self.teams & target.teams,
        ]
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Signature {
    own: Masks,
    shared: Masks,
}

impl Signature {
    /// `None` if only the tags can tell.
    #[inline(always)]
    pub fn ties(&self, target: &Self) -> Option<Ties> {
        let [a, b, c] = self.shared.common(&target.shared);
        let [observer_hostile, target_hostile, shared_team] = self.own.common(&target.own).map(|bits| bits != 0);
        (a | b | c == 0).then_some(Ties { observer_hostile, target_hostile, shared_team })
    }
}

/// The tag that owns each bit. A bit is never taken back, so older signatures stay right.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Bits([Tag; 64]);

impl Bits {
    /// The bits of `tags` in the first word and in the second.
    fn masks(&mut self, tags: &mut dyn Iterator<Item = Tag>) -> (u64, u64) {
        tags.fold((0, 0), |(own, shared), tag| {
            match self.0.iter_mut().enumerate().find(|(_, owner)| **owner == tag || owner.is_none()) {
                Some((bit, owner)) => {
                    *owner = tag;
                    (own | 1 << bit, shared)
                }
                None => (own, shared | 1 << (mix(0, tag.to_bits().into()) % 64)),
            }
        })
    }

    pub fn sign(&mut self, tags: &Tags<'_>, agent: Agent) -> Signature {
        let members = |set| tags.members(set).iter().copied();
        let lineage =
            |tag| core::iter::successors(Some(tag), |&tag| Some(tags.parent(tag)).filter(|tag| !tag.is_none()));
        let teams = self.masks(&mut members(agent.teams));
        let above = self.masks(&mut members(agent.teams).flat_map(lineage));
        let hostile_to = self.masks(&mut members(agent.hostile_to));
        Signature {
            own: Masks { teams: teams.0, teams_and_parents: above.0, hostile_to: hostile_to.0 },
            shared: Masks { teams: teams.1, teams_and_parents: above.1, hostile_to: hostile_to.1 },
        }
    }
}
