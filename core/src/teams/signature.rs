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

    fn ties(&self, target: &Self) -> Ties {
        let [observer_hostile, target_hostile, shared_team] = self.common(target).map(|bits| bits != 0);
        Ties { observer_hostile, target_hostile, shared_team }
    }

    /// Whether this [stance](Signature::stance) is hostile to the target, and whether they share a team.
    #[inline(always)]
    pub fn toward(&self, target: &Signature) -> (bool, bool) {
        let [hates, is_hated, shared] = self.common(&target.own);
        (hates | is_hated != 0, shared != 0)
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Signature {
    own: Masks,
    shared: Masks,
}

impl Signature {
    /// The ties that are certain, and the further ones that are possible.
    pub fn ties(&self, target: &Self) -> (Ties, Ties) {
        (self.own.ties(&target.own), self.shared.ties(&target.shared))
    }

    /// An observer's own bits, without those that a target's hostility would match if that does not count.
    #[inline(always)]
    pub fn stance(&self, one_way: bool) -> Masks {
        Masks { teams_and_parents: if one_way { 0 } else { self.own.teams_and_parents }, ..self.own }
    }

    /// Whether it can be [unsure](Self::is_unsure) of any target.
    #[inline(always)]
    pub fn shares_bits(&self) -> bool {
        self.shared.teams_and_parents | self.shared.hostile_to != 0
    }

    /// Whether a tie is possible that only the tags can confirm.
    #[inline(always)]
    pub fn is_unsure(&self, target: &Self) -> bool {
        let [a, b, c] = self.shared.common(&target.shared);
        a | b | c != 0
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
