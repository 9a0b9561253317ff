//! How much of everything a world has room for, and how much of that is in use.

use maniple::{Capacities, World};

use crate::support::*;
use crate::*;

/// The size of each of a world's pools. A feature whose capacities are zero takes no memory. A call that finds a pool
/// full names the field to raise.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleCapacities {
    /// The sizeof this struct.
    pub struct_size: u32,
    /// Bodies of every kind. At most 16,777,216.
    pub bodies: u32,
    /// Bodies that are in squads.
    pub units: u32,
    /// Squads.
    pub squads: u32,
    /// Bodies and squads that follow a leader, or wait to.
    pub followers: u32,
    /// Bodies that lead. One counts from its first follower, trail or group setting until it is destroyed.
    pub leaders: u32,
    /// The ids that leaders are found by, up to three for a body. Zero leaves out their memory for each body.
    pub body_ids: u32,
    /// The most members in one group, and the most slots in one formation. At most 4,096.
    pub group_size: u32,
    /// Formation definitions, with one for each squad that has a private layout.
    pub formations: u32,
    /// The slots of all those definitions.
    pub formation_slots: u32,
    /// The bytes of all formations' ids, names, descriptions and icons.
    pub formation_text_bytes: u32,
    /// The entries of all squads' lists of available formations.
    pub listed_formations: u32,
    /// The slots of each squad's current formation, summed over squads.
    pub squad_slots: u32,
    /// Squads that march at one time. Each takes memory for `group_size` units, up to all of them.
    pub marches: u32,
    /// The points of all marches' paths, with two more for each march. A way over a ground takes one for each corner.
    pub path_points: u32,
    /// Room for marches to measure the free width. Each has a little of its own, and uses about 30 and 4 for each unit.
    pub corridor_stations: u32,
    /// Roles. At most 65,535.
    pub roles: u32,
    /// Tags, with their implied parents. At most 65,535, with those of shapes, for which room is added.
    pub tags: u32,
    /// The bytes of all tags' full names.
    pub tag_name_bytes: u32,
    /// Distinct sets of tags in use. At most 65,535.
    pub tag_sets: u32,
    /// Tag queries.
    pub queries: u32,
    /// The modifiers of all sets.
    pub modifiers: u32,
    /// Bindings of modifier sets: this many to squads, as many to leaders' followers, and as many to bodies.
    pub modifier_bindings: u32,
    /// Obstacles: this many for squads, and as many for followers.
    pub obstacles: u32,
    /// Navigation requests that one step may make. Zero leaves navigation out, with its memory for each slot.
    pub navigation_requests: u32,
    /// Bodies that have team or hostile-to tags. Zero leaves out their memory for each body.
    pub agents: u32,
    /// Teams that have info or stacks. At most 65,535.
    pub teams: u32,
    /// The bytes of all teams' public and private info.
    pub team_info_bytes: u32,
    /// The counted tags of all teams.
    pub team_stacks: u32,
    /// On an authority that writes deltas: the bytes of its published state, about 32 a body, 160 a squad and 40 a
    /// slot. Zero, the default, leaves out network ids and all tracking of changes. A replica needs none.
    pub published_bytes: u32,
    /// Events that wait to be drained.
    pub events: u32,
    /// The most jobs that a step is split into. At most 64; zero counts as one.
    pub jobs: u32,
    /// 1 makes room for the crowd, which takes 116 bytes for each of `bodies`. Zero, the default, leaves it out.
    pub crowd: u32,
    /// Bodies that are steered in no group. Zero by default.
    pub loners: u32,
    /// The corners of all loners' paths, the host's or the ground's. Zero by default.
    pub loner_points: u32,
    /// The most steps by which the host applies intents late. Each takes 12 bytes a body. At most 16; zero by default.
    pub lag_steps: u32,
    /// The nodes of one search for a way over the ground, at about 200 bytes each. Zero, the default, finds no ways.
    pub path_nodes: u32,
    /// Units and followers that walk a path of their own at one time, the host's or the ground's. Zero, the default,
    /// means none, or with `path_nodes` 32 and one for every 16 units or followers.
    pub detours: u32,
}

impl Growable for ManipleCapacities {
    /// cbindgen:ignore
    const FIRST_SIZE: usize = core::mem::offset_of!(Self, jobs) + size_of::<u32>();
}

macro_rules! convert {
    ($($field:ident)*) => {
        impl From<ManipleCapacities> for Capacities {
            fn from(given: ManipleCapacities) -> Self {
                let mut capacities = Self::default();
                copy_fields!(given => capacities: $($field),*);
                capacities
            }
        }

        impl From<Capacities> for ManipleCapacities {
            fn from(capacities: Capacities) -> Self {
                Self { struct_size: 0, $($field: capacities.$field),* }
            }
        }
    };
}

convert! {
    bodies
    units
    squads
    followers
    leaders
    body_ids
    group_size
    formations
    formation_slots
    formation_text_bytes
    listed_formations
    squad_slots
    marches
    path_points
    corridor_stations
    roles
    tags
    tag_name_bytes
    tag_sets
    queries
    modifiers
    modifier_bindings
    obstacles
    navigation_requests
    agents
    teams
    team_info_bytes
    team_stacks
    published_bytes
    events
    jobs
    crowd
    loners
    loner_points
    lag_steps
    path_nodes
    detours
}

/// Room for `bodies` bodies with every feature but deltas. A group may have up to 1,024 members.
///
/// There is room for a squad and a leader for each of the first 512 bodies, or for one in four if that is more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_capacities_defaults(
    capacities: *mut ManipleCapacities,
    size: usize,
    bodies: u32,
) -> ManipleResult {
    unsafe { defaults(capacities, size, 1.0, |_| Capacities::new(bodies).into()) }
}

/// A `MANIPLE_MEASURE_*` value: what to count in each pool.
pub type ManipleMeasure = u32;
/// What it has room for.
pub const MANIPLE_MEASURE_CAPACITY: ManipleMeasure = 0;
/// What is in use now.
pub const MANIPLE_MEASURE_USAGE: ManipleMeasure = 1;
/// The most that was ever in use. For `group_size`, the largest group or formation now.
pub const MANIPLE_MEASURE_PEAK: ManipleMeasure = 2;

/// Reads one measure of each of a world's pools.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_world_get_capacities(
    world: *const ManipleWorld,
    measure: ManipleMeasure,
    capacities: *mut ManipleCapacities,
    size: usize,
) -> ManipleResult {
    const MEASURES: [fn(&World<'static>) -> Capacities; 3] = [World::capacities, World::usage, World::peak_usage];
    unsafe {
        read(world, |world| {
            Out::descriptor(capacities, size, "capacities")?.put(Ok(choice(measure, &MEASURES, "measure")?(world)))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_capacity_of_the_core_is_a_field_in_c() {
        assert_eq!(size_of::<ManipleCapacities>(), size_of::<u32>() + size_of::<Capacities>());
    }
}
