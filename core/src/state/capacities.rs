//! How much of everything a world has room for.

use crate::error::{Error, ErrorKind, Result};

/// The most bodies, and so the most of anything that a body owns.
pub(super) const MANY: u32 = 1 << 24;
/// The most items in a pool of small parts.
pub(super) const VERY_MANY: u32 = 1 << 28;

macro_rules! capacities {
    ($($(#[$doc:meta])* $name:ident <= $limit:expr,)*) => {
        /// The size of each of a world's pools. A feature whose capacities are zero takes no memory.
        ///
        /// [`Capacities::new`] gives workable numbers, and [`Default`] gives zeros. A call that finds a pool full names
        /// the field to raise.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
        #[non_exhaustive]
        pub struct Capacities {
            $($(#[$doc])* pub $name: u32,)*
        }

        impl Capacities {
            pub(crate) fn check(&self) -> Result {
                $(if self.$name > $limit {
                    let argument = concat!("capacities.", stringify!($name));
                    return Err(Error::new(ErrorKind::LimitExceeded, argument, "is past the library's limit"));
                })*
                Ok(())
            }

            /// Every capacity, in the order declared.
            pub(crate) fn values(&self) -> impl Iterator<Item = u32> + use<> {
                [$(self.$name),*].into_iter()
            }
        }
    };
}

capacities! {
    /// Bodies of every kind. At most 16,777,216.
    bodies <= MANY,
    /// Bodies that are in squads.
    units <= MANY,
    /// Squads.
    squads <= MANY,
    /// Bodies and squads that follow a leader, or wait to.
    followers <= MANY,
    /// Bodies that lead. One counts from its first follower, trail or group setting until it is destroyed.
    leaders <= MANY,
    /// The ids that leaders are found by, up to three for a body. Zero leaves out their memory for each body.
    body_ids <= VERY_MANY,
    /// The most members in one group, and the most slots in one formation. At most 4,096.
    group_size <= 4096,
    /// Formation definitions, with one for each squad that has a private layout.
    formations <= MANY,
    /// The slots of all those definitions.
    formation_slots <= VERY_MANY,
    /// The bytes of all formations' ids, names, descriptions and icons.
    formation_text_bytes <= VERY_MANY,
    /// The entries of all squads' lists of available formations.
    listed_formations <= VERY_MANY,
    /// The slots of each squad's current formation, summed over squads.
    squad_slots <= VERY_MANY,
    /// Squads that march at one time. Each takes memory for `group_size` units, up to all of them.
    marches <= MANY,
    /// The points of all marches' paths, with two more for each march. A way over a ground takes one for each corner.
    path_points <= VERY_MANY,
    /// Room for marches to measure the free width. Each has a little of its own, and uses about 30 and 4 for each unit.
    corridor_stations <= VERY_MANY,
    /// Roles. At most 65,535.
    roles <= 65_535,
    /// Tags, with their implied parents. At most 65,535, with those of shapes, for which room is added.
    tags <= 65_535,
    /// The bytes of all tags' full names.
    tag_name_bytes <= VERY_MANY,
    /// Distinct sets of tags in use. At most 65,535.
    tag_sets <= 65_535,
    /// Tag queries.
    queries <= MANY,
    /// The modifiers of all sets.
    modifiers <= MANY,
    /// Bindings of modifier sets: this many to squads, as many to leaders' followers, and as many to bodies.
    modifier_bindings <= MANY,
    /// Obstacles: this many for squads, and as many for followers.
    obstacles <= MANY,
    /// Navigation requests that one step may make. Zero leaves navigation out, with its memory for each slot.
    navigation_requests <= MANY,
    /// Bodies that have team or hostile-to tags. Zero leaves out their memory for each body.
    agents <= MANY,
    /// Teams that have info or stacks. At most 65,535.
    teams <= 65_535,
    /// The bytes of all teams' public and private info.
    team_info_bytes <= VERY_MANY,
    /// The counted tags of all teams.
    team_stacks <= MANY,
    /// On an authority that writes deltas: the bytes of its published state, about 32 a body, 160 a squad and 40 a
    /// slot. Zero, the default, leaves out network ids and all tracking of changes. A replica needs none.
    published_bytes <= VERY_MANY,
    /// Events that wait to be drained.
    events <= MANY,
    /// The most jobs that a step is split into. At most 64; zero counts as one.
    jobs <= 64,
    /// 1 makes room for the crowd, which takes 116 bytes for each of `bodies`. Zero, the default, leaves it out.
    crowd <= 1,
    /// Bodies that are steered in no group. Zero by default.
    loners <= MANY,
    /// The corners of all loners' paths, the host's or the ground's. Zero by default.
    loner_points <= VERY_MANY,
    /// The most steps by which the host applies intents late. Each takes 12 bytes a body. At most 16; zero by default.
    lag_steps <= 16,
    /// The nodes of one search for a way over the ground, at about 200 bytes each. Zero, the default, finds no ways.
    path_nodes <= MANY,
    /// Units and followers that walk a path of their own at one time, the host's or the ground's. Zero, the default,
    /// means none, or with `path_nodes` 32 and one for every 16 units or followers.
    detours <= MANY,
}

impl Capacities {
    /// Room for `bodies` bodies with every feature but deltas. A group may have up to 1,024 members.
    ///
    /// There is room for a squad and a leader for each of the first 512 bodies, or for one in four if that is more.
    pub fn new(bodies: u32) -> Self {
        let bodies = bodies.min(MANY);
        // Players order single units about, and each such order makes a squad.
        let groups = (bodies / 4).max(bodies.min(512)) + 16;
        let marches = groups.min(4096);
        Self {
            bodies,
            units: bodies,
            squads: groups,
            followers: bodies,
            leaders: groups,
            body_ids: 3 * bodies,
            group_size: bodies.clamp(64, 1024),
            formations: groups + 64,
            formation_slots: bodies + 2048,
            formation_text_bytes: 8192,
            listed_formations: 4 * groups + 1024,
            squad_slots: 2 * bodies + 256,
            marches,
            path_points: 32 * marches + 1024,
            corridor_stations: 128 * marches + 4 * bodies.min(16_384),
            roles: 64,
            tags: 1024,
            tag_name_bytes: 32_768,
            tag_sets: 1024,
            queries: 128,
            modifiers: 256,
            modifier_bindings: groups + 1024,
            obstacles: groups + 512,
            navigation_requests: 1024,
            agents: bodies,
            teams: 64,
            team_info_bytes: 8192,
            team_stacks: 512,
            published_bytes: 0,
            events: (4 * bodies + 256).min(65_536),
            jobs: 4,
            crowd: 0,
            loners: 0,
            loner_points: 0,
            lag_steps: 0,
            path_nodes: 0,
            detours: 0,
        }
    }

    /// Whether groups have navigation settings, and slots navigation offsets.
    pub(crate) fn navigates(&self) -> bool {
        self.navigation_requests > 0 || self.path_nodes > 0
    }

    pub(crate) fn detour_room(&self) -> u32 {
        let members = self.units.max(self.followers);
        if self.detours > 0 || self.path_nodes == 0 { self.detours } else { members.min(32 + members / 16) }
    }

    /// Whether bodies need positions.
    pub(crate) fn moving(&self) -> bool {
        self.units > 0 || self.followers > 0 || self.loners > 0
    }
}
