//! One observer's attitude to many targets, at a few nanoseconds each.

use core::hint::cold_path;

use super::Attitude::{Friendly, Hostile, Neutral};
use super::agents::{Lookup, Profile};
use super::attitude::ties;
use super::signature::Masks;
use super::{Attitude, AttitudeRules, Teams};
use crate::body::Bodies;
use crate::error::Result;
use crate::handle::Body;
use crate::tags::Tags;

/// All that a batch reads, as plain values and slices that can stay in registers.
#[derive(Clone, Copy)]
pub(crate) struct Observer<'s> {
    body: Body,
    profile: &'s Profile,
    stance: Masks,
    /// Whether any target can need a look at the tags.
    shares_bits: bool,
    /// For a target that is unrelated, on a shared team, hostile, and both.
    outcomes: &'static [Attitude; 4],
    rules: AttitudeRules,
    generations: &'s [u32],
    profiles: Lookup<'s>,
    tags: &'s Tags<'s>,
}

impl<'s> Observer<'s> {
    #[inline(always)]
    pub fn new(teams: &'s Teams<'_>, tags: &'s Tags<'s>, bodies: &'s Bodies<'_>, body: Body) -> Result<Self> {
        bodies.get(body, "observer")?;
        let (rules, profiles) = (teams.rules(), teams.agents.lookup());
        let profile = profiles.of(body.index());
        Ok(Self {
            body,
            profile,
            stance: profile.signature.stance(rules.one_way_hostility),
            shares_bits: profile.signature.shares_bits(),
            outcomes: if rules.shared_team_wins {
                &[Neutral, Friendly, Hostile, Friendly]
            } else {
                &[Neutral, Friendly, Hostile, Hostile]
            },
            rules,
            generations: bodies.records.generations(),
            profiles,
            tags,
        })
    }

    /// `None` for a target that is gone.
    #[inline(always)]
    pub fn attitude(&self, Body(target): Body) -> Option<Attitude> {
        if target.generation & 1 == 0 || self.generations.get(target.index as usize) != Some(&target.generation) {
            cold_path();
            return None;
        }
        if target.index == self.body.index() {
            cold_path();
            return Some(Friendly);
        }
        let other = self.profiles.of(target.index);
        if self.shares_bits && self.profile.signature.is_unsure(&other.signature) {
            return Some(self.rules.decide(ties(self.tags, self.profile, other)).0);
        }
        // Which way these go is close to random, so a branch would often be mispredicted.
        let (hostile, shared_team) = self.stance.toward(&other.signature);
        self.outcomes.get(2 * usize::from(hostile) + usize::from(shared_team)).copied()
    }
}

/// An observer's attitude to each target.
pub(crate) struct Attitudes<'s, I>(pub Observer<'s>, pub I);

impl<I: Iterator<Item = Body>> Iterator for Attitudes<'_, I> {
    type Item = Option<Attitude>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        Some(self.0.attitude(self.1.next()?))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.1.size_hint()
    }

    /// The usual observer gets a loop of its own, in which no call spills the registers.
    #[inline(always)]
    fn fold<B, F: FnMut(B, Self::Item) -> B>(self, mut folded: B, mut add: F) -> B {
        let Self(observer, targets) = self;
        if observer.shares_bits {
            return targets.fold(folded, |folded, target| add(folded, observer.attitude(target)));
        }
        for target in targets {
            folded = add(folded, Observer { shares_bits: false, ..observer }.attitude(target));
        }
        folded
    }
}
