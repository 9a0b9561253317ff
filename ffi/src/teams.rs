//! Agents' tags, and what teams keep.

use core::ffi::c_void;

use maniple::{Tag, Visibility};

use crate::support::*;
use crate::*;

/// Replaces a body's team tags and hostile-to tags in one change. A body is an agent while it has any of either.
///
/// A real change raises `MANIPLE_EVENT_TEAM_TAGS_CHANGED`, `MANIPLE_EVENT_HOSTILE_TAGS_CHANGED` or both, and then
/// `MANIPLE_EVENT_ATTITUDE_CHANGED`. Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_FULL`, and
/// `MANIPLE_ERROR_LIMIT_EXCEEDED` past `MANIPLE_MAX_TAGS_PER_SET`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_agent_set(
    world: *mut ManipleWorld,
    body: ManipleBody,
    teams: *const ManipleTag,
    team_count: usize,
    hostile_to: *const ManipleTag,
    hostile_count: usize,
) -> ManipleResult {
    unsafe {
        write(world, |world| {
            let teams = tag_list(teams, team_count, "teams")?;
            world.set_agent(body.into(), teams, tag_list(hostile_to, hostile_count, "hostile_to")?)
        })
    }
}

/// Adds a team tag to a body, unless it has it. Events and errors: as `maniple_agent_set`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_agent_join_team(
    world: *mut ManipleWorld,
    body: ManipleBody,
    team: ManipleTag,
) -> ManipleResult {
    unsafe { write(world, |world| world.join_team(body.into(), Tag::from_bits(team))) }
}

/// Takes this exact team tag from a body, if it has it. Events and errors: as `maniple_agent_set`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_agent_leave_team(
    world: *mut ManipleWorld,
    body: ManipleBody,
    team: ManipleTag,
) -> ManipleResult {
    unsafe { write(world, |world| world.leave_team(body.into(), Tag::from_bits(team))) }
}

/// Makes a body hostile to these tags and all under them. Events and errors: as `maniple_agent_set`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_agent_add_hostile_tags(
    world: *mut ManipleWorld,
    body: ManipleBody,
    tags: *const ManipleTag,
    count: usize,
) -> ManipleResult {
    unsafe { write(world, |world| world.add_hostile_tags(body.into(), tag_list(tags, count, "tags")?)) }
}

/// Takes these exact tags from a body's hostile-to tags. Events and errors: as `maniple_agent_set`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_agent_remove_hostile_tags(
    world: *mut ManipleWorld,
    body: ManipleBody,
    tags: *const ManipleTag,
    count: usize,
) -> ManipleResult {
    unsafe { write(world, |world| world.remove_hostile_tags(body.into(), tag_list(tags, count, "tags")?)) }
}

/// Lists a body's team tags, in ascending order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_agent_get_team_tags(
    world: *const ManipleWorld,
    body: ManipleBody,
    tags: *mut ManipleTag,
    capacity: usize,
    count: *mut usize,
) -> ManipleResult {
    unsafe {
        read(world, |world| {
            ItemsOut::new(tags, capacity, count, "tags")?.list(tag_numbers(world.team_tags(body.into())?))
        })
    }
}

/// Lists a body's hostile-to tags, in ascending order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_agent_get_hostile_tags(
    world: *const ManipleWorld,
    body: ManipleBody,
    tags: *mut ManipleTag,
    capacity: usize,
    count: *mut usize,
) -> ManipleResult {
    unsafe {
        read(world, |world| {
            ItemsOut::new(tags, capacity, count, "tags")?.list(tag_numbers(world.hostile_tags(body.into())?))
        })
    }
}

/// Lists the bodies that have this exact team tag, in the order of their indices. It visits every agent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_team_get_members(
    world: *const ManipleWorld,
    team: ManipleTag,
    bodies: *mut ManipleBody,
    capacity: usize,
    count: *mut usize,
) -> ManipleResult {
    let team = Tag::from_bits(team);
    unsafe {
        read(world, |world| {
            ItemsOut::new(bodies, capacity, count, "bodies")?.list(world.team_members(team)?.map(Into::into))
        })
    }
}

/// Lists the teams that have info or stacks, in ascending order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_world_get_teams(
    world: *const ManipleWorld,
    teams: *mut ManipleTag,
    capacity: usize,
    count: *mut usize,
) -> ManipleResult {
    unsafe {
        read(world, |world| ItemsOut::new(teams, capacity, count, "teams")?.list(world.teams().map(Tag::to_bits)))
    }
}

/// A `MANIPLE_VISIBILITY_*` value: who is sent a team's info.
pub type ManipleVisibility = u32;
/// Every replica.
pub const MANIPLE_VISIBILITY_PUBLIC: ManipleVisibility = 0;
/// Only replicas whose viewer is on the team.
pub const MANIPLE_VISIBILITY_PRIVATE: ManipleVisibility = 1;

pub(crate) fn visibility_in(number: ManipleVisibility) -> Result<Visibility> {
    choice(number, &[Visibility::Public, Visibility::Private], "visibility")
}

/// Replaces a team's public or private info with a copy of `count` bytes. Zero bytes remove it.
///
/// A real change raises `MANIPLE_EVENT_TEAM_INFO_CHANGED`. Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_FULL`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_team_set_info(
    world: *mut ManipleWorld,
    team: ManipleTag,
    visibility: ManipleVisibility,
    bytes: *const c_void,
    count: usize,
) -> ManipleResult {
    let team = Tag::from_bits(team);
    unsafe {
        write(world, |world| {
            world.set_team_info(team, visibility_in(visibility)?, slice(bytes.cast(), count, "bytes")?)
        })
    }
}

/// Copies out a team's public or private info, as a list of bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_team_get_info(
    world: *const ManipleWorld,
    team: ManipleTag,
    visibility: ManipleVisibility,
    bytes: *mut c_void,
    capacity: usize,
    count: *mut usize,
) -> ManipleResult {
    unsafe {
        read(world, |world| {
            let info = world.team_info(Tag::from_bits(team), visibility_in(visibility)?)?;
            ItemsOut::new(bytes.cast(), capacity, count, "bytes")?.list(info.iter().copied())
        })
    }
}

/// Adds `change` to a team's count of a tag; taking more than there is leaves zero. The optional `count` gets the sum.
///
/// A real change raises `MANIPLE_EVENT_TEAM_STACK_CHANGED`. Errors: `MANIPLE_ERROR_NOT_AUTHORITY`,
/// `MANIPLE_ERROR_FULL`, and `MANIPLE_ERROR_INVALID_ARGUMENT` if the count would not fit in 32 bits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_team_add_stack(
    world: *mut ManipleWorld,
    team: ManipleTag,
    tag: ManipleTag,
    change: i64,
    count: *mut u32,
) -> ManipleResult {
    let [team, tag] = [team, tag].map(Tag::from_bits);
    unsafe { write(world, |world| Out::optional(count, "count")?.put(world.add_team_stack(team, tag, change))) }
}

/// Gives a team's count of this exact tag.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_team_get_stack(
    world: *const ManipleWorld,
    team: ManipleTag,
    tag: ManipleTag,
    count: *mut u32,
) -> ManipleResult {
    let [team, tag] = [team, tag].map(Tag::from_bits);
    unsafe { read(world, |world| Out::new(count, "count")?.put(world.team_stack(team, tag))) }
}

/// Lists the tags whose count in a team is not zero, in ascending order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_team_get_stack_tags(
    world: *const ManipleWorld,
    team: ManipleTag,
    tags: *mut ManipleTag,
    capacity: usize,
    count: *mut usize,
) -> ManipleResult {
    unsafe {
        read(world, |world| {
            let stacks = world.team_stacks(Tag::from_bits(team))?;
            ItemsOut::new(tags, capacity, count, "tags")?.list(stacks.map(|(tag, _)| tag.to_bits()))
        })
    }
}
