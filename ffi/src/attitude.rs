//! Attitude between bodies, singly and in batches.

use maniple::{Attitude, AttitudeExplanation, AttitudeRules, Body, OneWayHostility};

use crate::support::*;
use crate::*;

/// A `MANIPLE_ATTITUDE_*` value: how one body regards another. Its size and numbers are those of Unreal's
/// `TEnumAsByte<ETeamAttitude::Type>`.
pub type ManipleAttitude = u8;
/// Itself, or on one of its teams.
pub const MANIPLE_ATTITUDE_FRIENDLY: ManipleAttitude = 0;
/// Neither friend nor foe.
pub const MANIPLE_ATTITUDE_NEUTRAL: ManipleAttitude = 1;
/// A team tag of one matches a hostile-to tag of the other.
pub const MANIPLE_ATTITUDE_HOSTILE: ManipleAttitude = 2;

const ATTITUDES: [Attitude; 3] = [Attitude::Friendly, Attitude::Neutral, Attitude::Hostile];

/// `MANIPLE_RULE_*` flags: the options of the attitude rule. A new world has none.
pub type ManipleAttitudeRules = u32;
/// Only the observer's own hostile-to tags make it hostile, not the target's.
pub const MANIPLE_RULE_ONE_WAY_HOSTILITY: ManipleAttitudeRules = 1;
/// Bodies that share a team are friendly even when a hostile-to tag matches.
pub const MANIPLE_RULE_SHARED_TEAM_WINS: ManipleAttitudeRules = 2;

pub(crate) fn rules_in(flags: ManipleAttitudeRules) -> Result<AttitudeRules> {
    let rules = AttitudeRules::from_bits(flags);
    require(rules.to_bits() == flags, "rules", "has an unknown flag").map(|()| rules)
}

/// Gives the options of the attitude rule.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_attitude_get_rules(
    world: *const ManipleWorld,
    rules: *mut ManipleAttitudeRules,
) -> ManipleResult {
    unsafe { read(world, |world| Out::new(rules, "rules")?.put(Ok(world.attitude_rules().to_bits()))) }
}

/// Changes the options, which raises `MANIPLE_EVENT_ATTITUDE_CHANGED` without a body.
///
/// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_attitude_set_rules(
    world: *mut ManipleWorld,
    rules: ManipleAttitudeRules,
) -> ManipleResult {
    unsafe { write(world, |world| world.set_attitude_rules(rules_in(rules)?)) }
}

/// Gives how `observer` regards `target` now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_attitude_get(
    world: *const ManipleWorld,
    observer: ManipleBody,
    target: ManipleBody,
    attitude: *mut ManipleAttitude,
) -> ManipleResult {
    unsafe {
        read(world, |world| {
            Out::new(attitude, "attitude")?.put(world.attitude(observer.into(), target.into()).map(|it| it as u8))
        })
    }
}

/// A `MANIPLE_REASON_*` value: which part of the rule decided an attitude.
pub type ManipleAttitudeReason = u32;
/// No tag ties the two.
pub const MANIPLE_REASON_UNRELATED: ManipleAttitudeReason = 0;
/// The target is the observer.
pub const MANIPLE_REASON_ONESELF: ManipleAttitudeReason = 1;
/// The observer is hostile to a team of the target.
pub const MANIPLE_REASON_OBSERVER_HOSTILE: ManipleAttitudeReason = 2;
/// The target is hostile to a team of the observer.
pub const MANIPLE_REASON_TARGET_HOSTILE: ManipleAttitudeReason = 3;
/// They are on the same team.
pub const MANIPLE_REASON_SHARED_TEAM: ManipleAttitudeReason = 4;

/// Why an observer regards a target as it does. Where several tags could decide, it names the lowest.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleAttitudeExplanation {
    /// A `MANIPLE_ATTITUDE_*` value.
    pub attitude: u32,
    /// The part of the rule that decided.
    pub reason: ManipleAttitudeReason,
    /// The deciding tag: the hostile-to tag that matched, or the shared team. Otherwise zero.
    pub tag: ManipleTag,
    /// The team tag that `tag` matched, which is `tag` itself or lies under it.
    pub team: ManipleTag,
}

impl Growable for ManipleAttitudeExplanation {}

impl From<AttitudeExplanation> for ManipleAttitudeExplanation {
    fn from(AttitudeExplanation { attitude, reason, tag, team, .. }: AttitudeExplanation) -> Self {
        Self { attitude: attitude as u32, reason: reason as u32, tag: tag.to_bits(), team: team.to_bits() }
    }
}

/// Gives the attitude, with the part of the rule and the tag that decided it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_attitude_explain(
    world: *const ManipleWorld,
    observer: ManipleBody,
    target: ManipleBody,
    explanation: *mut ManipleAttitudeExplanation,
    size: usize,
) -> ManipleResult {
    let [observer, target] = [observer, target].map(Body::from);
    unsafe {
        read(world, |world| {
            Out::growable(explanation, size, "explanation")?.put(world.explain_attitude(observer, target))
        })
    }
}

/// Writes how `observer` regards each of `count` targets. `targets` holds `ManipleBody`, `attitudes` `ManipleAttitude`.
///
/// A target that is gone does not fail the call: it is neutral, and the optional `stale` counts it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_attitudes_read(
    world: *const ManipleWorld,
    observer: ManipleBody,
    targets: ManipleColumn,
    attitudes: ManipleColumnOut,
    count: usize,
    stale: *mut usize,
) -> ManipleResult {
    unsafe {
        read(world, |world| {
            let targets = targets.rows::<ManipleBody>(count, "targets")?.iter().map(Body::from);
            let (attitudes, stale) = (attitudes.rows(count, "attitudes")?, Out::optional(stale, "stale")?);
            let mut gone = 0usize;
            world.attitudes(observer.into(), targets)?.fold(
                0,
                #[inline(always)]
                |row, attitude| {
                    let attitude = attitude.unwrap_or_else(|| {
                        core::hint::cold_path();
                        gone += 1;
                        Attitude::Neutral
                    });
                    attitudes.set(row, attitude as ManipleAttitude);
                    row + 1
                },
            );
            stale.put(Ok(gone))
        })
    }
}

/// `MANIPLE_WANT_*` flags: the attitudes that a filter keeps.
pub type ManipleWantedAttitudes = u32;
/// Friendly targets.
pub const MANIPLE_WANT_FRIENDLY: ManipleWantedAttitudes = 1;
/// Neutral targets.
pub const MANIPLE_WANT_NEUTRAL: ManipleWantedAttitudes = 2;
/// Hostile targets.
pub const MANIPLE_WANT_HOSTILE: ManipleWantedAttitudes = 4;

/// Lists, in order, the targets toward which `observer` has a `wanted` attitude. Those that are gone drop out.
///
/// `targets` holds `target_count` rows of `ManipleBody`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_attitudes_filter(
    world: *const ManipleWorld,
    observer: ManipleBody,
    wanted: ManipleWantedAttitudes,
    targets: ManipleColumn,
    target_count: usize,
    kept: *mut ManipleBody,
    capacity: usize,
    count: *mut usize,
) -> ManipleResult {
    use Attitude::{Friendly as F, Hostile as H, Neutral as N};
    const BY_FLAGS: [&[Attitude]; 8] = [&[], &[F], &[N], &[F, N], &[H], &[F, H], &[N, H], &[F, N, H]];
    unsafe {
        read(world, |world| {
            let targets = targets.rows::<ManipleBody>(target_count, "targets")?.iter().map(Body::from);
            let found = world.filter_by_attitude(observer.into(), choice(wanted, &BY_FLAGS, "wanted")?, targets)?;
            ItemsOut::new(kept, capacity, count, "kept")?.list(found.map(Into::into))
        })
    }
}

/// A row of a perception cache that is out of date.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleAttitudeChange {
    /// The row's index.
    pub row: u32,
    /// The `MANIPLE_ATTITUDE_*` value that holds now.
    pub attitude: u32,
}

/// Lists, in order, the rows of a perception cache whose attitude is out of date. It leaves the cache alone.
///
/// `observers` and `targets` hold `ManipleBody`, and `cached` holds `ManipleAttitude`. A row with a body that is gone
/// counts as neutral.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_attitudes_refresh(
    world: *const ManipleWorld,
    observers: ManipleColumn,
    targets: ManipleColumn,
    cached: ManipleColumn,
    row_count: usize,
    changes: *mut ManipleAttitudeChange,
    capacity: usize,
    count: *mut usize,
) -> ManipleResult {
    unsafe {
        read(world, |world| {
            require(u32::try_from(row_count).is_ok(), "row_count", "must fit in 32 bits")?;
            let observers = observers.rows::<ManipleBody>(row_count, "observers")?.iter();
            let targets = targets.rows::<ManipleBody>(row_count, "targets")?.iter();
            let cached = cached.rows::<ManipleAttitude>(row_count, "cached")?.iter();
            let cached = cached.map(|number| choice(number.into(), &ATTITUDES, "cached"));
            cached.clone().try_for_each(|attitude| attitude.map(drop))?;
            let rows = observers.zip(targets).zip(cached);
            let rows =
                rows.map(|((observer, target), cached)| (observer.into(), target.into(), cached.unwrap_or_default()));
            let change = |(row, attitude)| ManipleAttitudeChange { row: row as u32, attitude: attitude as u32 };
            ItemsOut::new(changes, capacity, count, "changes")?.list(world.refresh_attitudes(rows).map(change))
        })
    }
}

/// An agent that is hostile to another by its own tags, when the other's tags do not return it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleOneWayHostility {
    /// The hostile agent. It stands for all agents with the same tags.
    pub observer: ManipleBody,
    /// The agent that it is hostile to, which likewise stands for its like.
    pub target: ManipleBody,
    /// The observer's hostile-to tag.
    pub tag: ManipleTag,
    /// The target's team tag that it matches.
    pub team: ManipleTag,
    /// Zero.
    pub reserved: u32,
}

impl Growable for ManipleOneWayHostility {}

impl From<OneWayHostility> for ManipleOneWayHostility {
    fn from(OneWayHostility { observer, target, tag, team, .. }: OneWayHostility) -> Self {
        Self { observer: observer.into(), target: target.into(), tag: tag.to_bits(), team: team.to_bits(), reserved: 0 }
    }
}

/// Lists hostilities that only one side's tags state, which is often a mistake in the data.
///
/// The order is unspecified, and the time grows with the square of the number of different agents.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_attitudes_find_one_way(
    world: *const ManipleWorld,
    hostilities: *mut ManipleOneWayHostility,
    element_size: usize,
    capacity: usize,
    count: *mut usize,
) -> ManipleResult {
    unsafe {
        read(world, |world| {
            let out = ItemsOut::growable(hostilities, element_size, capacity, count, "hostilities")?;
            out.list(world.one_way_hostilities().map(Into::into))
        })
    }
}
