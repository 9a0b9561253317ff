//! Each body's team and hostile-to tags. Agents with equal tags share one profile.

use bytemuck::{Pod, Zeroable};

use super::signature::{Bits, Signature};
use crate::error::{Error, Result};
use crate::memory::{Carver, Index, List, SliceExt, Table, Usage, image, mix};
use crate::tags::{TagSet, Tags};

/// A body is an agent while either set has a tag.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Agent {
    pub teams: TagSet,
    pub hostile_to: TagSet,
}

impl Agent {
    fn hash(self) -> u64 {
        mix(u64::from(self.teams.0) << 16, self.hostile_to.0.into())
    }
}

/// One cache line. It holds a reference to each of its sets.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Profile {
    pub signature: Signature,
    pub agent: Agent,
    /// How many bodies have it, and the lowest index among them.
    holders: u32,
    pub first: u32,
    unused: u32,
}

/// Finds profiles by body index.
#[derive(Clone, Copy)]
pub(super) struct Lookup<'s> {
    of_body: &'s [u32],
    profiles: &'s [Profile],
}

impl<'s> Lookup<'s> {
    #[inline(always)]
    pub fn of(self, body: u32) -> &'s Profile {
        const NONE: &Profile = &bytemuck::zeroed();
        let Some(profile) = self.of_body.get(body as usize).and_then(|&index| self.profiles.get(index as usize)) else {
            core::hint::cold_path();
            return NONE;
        };
        profile
    }
}

pub(crate) struct Agents<'a> {
    /// By body index: the profile's index. Profile 0 is the empty one, so that a batch need not
    /// branch on who is an agent.
    of_body: List<'a, u32>,
    profiles: Table<'a, Profile>,
    by_sets: Index<'a>,
    bits: Bits,
    live: u32,
    peak: u32,
    capacity: u32,
}

image!(Agents<'_>: of_body, profiles, by_sets, bits, live);

/// The profiles that each of `capacities.tag_sets` makes room for.
const PROFILES_PER_SET: u32 = 4;

impl<'a> Agents<'a> {
    pub fn new(carver: &mut Carver<'a>, bodies: u32, capacity: u32, tag_sets: u32) -> Self {
        let profiles = capacity.min(tag_sets.saturating_mul(PROFILES_PER_SET));
        Self {
            of_body: List::new(carver, if capacity == 0 { 0 } else { bodies }),
            profiles: Table::new(carver, profiles + u32::from(capacity > 0), "capacities.tag_sets"),
            by_sets: Index::new(carver, profiles),
            bits: Bits::zeroed(),
            live: 0,
            peak: 0,
            capacity,
        }
    }

    #[inline(always)]
    pub(super) fn lookup(&self) -> Lookup<'_> {
        Lookup { of_body: &self.of_body, profiles: self.profiles.items() }
    }

    pub(super) fn profiles(&self) -> impl Iterator<Item = &Profile> {
        self.profiles.iter().map(|(_, profile)| profile)
    }

    /// The tag sets that it holds, once for each reference.
    pub fn held_sets(&self) -> impl Iterator<Item = TagSet> {
        self.profiles().flat_map(|profile| [profile.agent.teams, profile.agent.hostile_to])
    }

    pub fn get(&self, body: u32) -> Agent {
        self.lookup().of(body).agent
    }

    /// Every agent with its body's index, in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = (u32, Agent)> {
        (0..self.of_body.len() as u32)
            .map(|body| (body, self.get(body)))
            .filter(|(_, agent)| *agent != Agent::default())
    }

    fn find(&self, agent: Agent) -> Option<u32> {
        self.by_sets.find(agent.hash(), |index| self.profiles.items().at(index as usize).agent == agent)
    }

    /// Fails unless bodies can be given all of these different agents, in any order, while the number of agents fits.
    pub fn reserve_profiles(&self, agents: impl Iterator<Item = Agent>) -> Result {
        let is_scarce = self.profiles.usage().capacity < self.capacity;
        self.profiles.reserve(agents.filter(|&agent| is_scarce && self.find(agent).is_none()).count())
    }

    /// Gives a body these sets, and returns those it had. The caller keeps its own references.
    pub fn replace(&mut self, tags: &mut Tags<'_>, body: u32, agent: Agent) -> Result<Agent> {
        let Profile { agent: old, holders, .. } = *self.lookup().of(body);
        if old == agent {
            return Ok(old);
        } else if holders == 0 && self.live >= self.capacity {
            return Err(Error::full("capacities.agents"));
        }
        let is_agent = agent != Agent::default();
        if is_agent && holders != 1 && self.find(agent).is_none() {
            self.profiles.reserve(1)?;
        }
        self.remove(tags, body);
        if is_agent {
            self.add(tags, body, agent)?;
        }
        Ok(old)
    }

    fn add(&mut self, tags: &mut Tags<'_>, body: u32, agent: Agent) -> Result {
        if self.profiles.items().is_empty() {
            self.profiles.insert(Profile::zeroed())?;
        }
        let index = match self.find(agent) {
            Some(index) => index,
            None => {
                let signature = self.bits.sign(tags, agent);
                let index =
                    self.profiles.insert(Profile { signature, agent, first: body, ..Zeroable::zeroed() })?.index;
                self.by_sets.insert(agent.hash(), index);
                tags.retain(agent.teams);
                tags.retain(agent.hostile_to);
                index
            }
        };
        if let (Some(entry), Some(profile)) =
            (self.of_body.reach(body), self.profiles.items_mut().get_mut(index as usize))
        {
            *entry = index;
            (profile.holders, profile.first) = (profile.holders + 1, profile.first.min(body));
            self.live += 1;
            self.peak = self.peak.max(self.live);
        }
        Ok(())
    }

    /// Makes the body no agent, if it is one.
    pub fn remove(&mut self, tags: &mut Tags<'_>, body: u32) {
        let entry = self.of_body.get_mut(body as usize).map_or(0, core::mem::take);
        let key = self.profiles.key_at(entry);
        let Some(profile) = self.profiles.get_mut(key).filter(|_| entry != 0) else { return };
        self.live = self.live.saturating_sub(1);
        profile.holders = profile.holders.saturating_sub(1);
        if profile.holders == 0 {
            self.by_sets.remove(profile.agent.hash(), key.index);
            tags.release(profile.agent.teams);
            tags.release(profile.agent.hostile_to);
            self.profiles.remove(key);
        } else if profile.first == body {
            profile.first +=
                self.of_body.iter().skip(body as usize).take_while(|&&other| other != entry).count() as u32;
        }
    }

    pub fn usage(&self) -> Usage {
        Usage { live: self.live, peak: self.peak.max(self.live), capacity: self.capacity }
    }
}
