//! The small worlds that calls are made on, with every feature in use and nearly full pools.

use std::cell::Cell;
use std::ptr::{null, null_mut};

use maniple_ffi::*;

use crate::frame::{Ground, frame};
use crate::handles::{Kind, Known, create, make_stale};
use crate::invariants::message;
use crate::memory::{Block, World, defaults, ok, saved, stored, zero};
use crate::meshes::Yard;

/// One of the stage's worlds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    /// Squads march and stand, followers follow and wait, and each pool has a little room left.
    Authority,
    /// Its replica, a few changes behind.
    Replica,
    /// The authority's state in pools of their high-water marks.
    Full,
    /// Every capacity is zero.
    Bare,
}

impl Side {
    pub const ALL: [Self; 4] = [Self::Authority, Self::Replica, Self::Full, Self::Bare];
}

pub struct Stage {
    worlds: [World; 4],
    start: ([Block; 4], Known),
    /// Which worlds have been handed out since they were as at the start.
    used: [Cell<bool>; 4],
    /// The authority's bytes in the middle of a battle.
    battle: Block,
    /// The ground, and its bytes at the start.
    yard: (Yard, Block),
    /// Memory in which no world or ground was made.
    pub(crate) blank: Block,
    pub(crate) known: Known,
    /// How many tags the worlds start with.
    pub(crate) tags: ManipleTag,
    /// The latest snapshot and rollback copy of each world.
    pub(crate) copies: [[Vec<u8>; 2]; 4],
    /// Leaves outputs uninitialised for a memory checker to watch, instead of marking them.
    pub leave_outputs_unset: bool,
}

fn room() -> ManipleCapacities {
    ManipleCapacities {
        crowd: 1,
        loners: 4,
        loner_points: 16,
        lag_steps: 2,
        path_nodes: 64,
        detours: 2,
        bodies: 22,
        units: 15,
        squads: 4,
        followers: 7,
        leaders: 4,
        body_ids: 4,
        group_size: 10,
        formations: 6,
        formation_slots: 36,
        formation_text_bytes: 80,
        listed_formations: 8,
        squad_slots: 26,
        marches: 2,
        path_points: 16,
        corridor_stations: 160,
        roles: 3,
        tags: 12,
        tag_name_bytes: 100,
        tag_sets: 28,
        queries: 3,
        modifiers: 5,
        modifier_bindings: 3,
        obstacles: 3,
        navigation_requests: 24,
        agents: 5,
        teams: 2,
        team_info_bytes: 16,
        team_stacks: 3,
        published_bytes: 3000,
        events: 8,
        jobs: 3,
        ..World::room(1)
    }
}

/// Makes a call that has to succeed.
macro_rules! must {
    ($call:ident($world:expr $(, $argument:expr)*)) => {
        assert_eq!(unsafe { $call($world $(, $argument)*) }, MANIPLE_OK, "{}", message($world))
    };
}

/// What both peers register. It gives the last tag.
fn define(world: *mut ManipleWorld, known: &mut Known) -> ManipleTag {
    let names = [c"Team.Red", c"Team.Blue", c"Unit.Heavy"];
    let tags = names.map(|name| ok(|tag| unsafe { maniple_tag_register(world, name.as_ptr(), tag) }));
    for (kind, count) in [(Kind::Formation, 3), (Kind::Role, 1), (Kind::Query, 2), (Kind::Modifiers, 2)] {
        (0..count).for_each(|number| known.add(kind, create(world, kind, number)));
    }
    let front = ok(|tag| unsafe { maniple_tag_find(world, c"Slot.Front".as_ptr(), tag) });
    known.add(Kind::Role, ok(|role| unsafe { maniple_role_create(world, &front, 1, null(), 0, role) }).bits);
    for id in 1..=19u32 {
        let place = [f64::from(id % 5) * 1.5, f64::from(id / 5) * 1.5, 0.0];
        let body = ok(|body| unsafe { maniple_body_bind(world, id.into(), place.as_ptr().cast(), null(), body) });
        known.add(Kind::Body, body.bits);
    }
    tags[2]
}

fn make_squads(world: *mut ManipleWorld, known: &mut Known) {
    let (bodies, formations) = (known.all::<ManipleBody>(), known.all::<ManipleFormation>());
    let heavy = ManipleBodySettings { role: known.all()[1], ..defaults(maniple_body_settings_defaults) };
    must!(maniple_body_set_settings(world, bodies[0], &heavy));
    for units in [&bodies[..5], &bodies[5..8]] {
        let desc = ManipleSquadDesc {
            formation_count: 2,
            formations: formations.as_ptr(),
            unit_count: units.len() as u32,
            units: units.as_ptr(),
            settings: &ManipleSquadSettings { owner: 1, ..defaults(maniple_squad_settings_defaults) },
            ..defaults(maniple_squad_desc_defaults)
        };
        known.add(Kind::Squad, ok(|squad| unsafe { maniple_squad_create(world, &desc, squad) }).bits);
    }
    let shape = defaults(maniple_shape_defaults);
    let formed = ok(|squad| unsafe { maniple_squad_form(world, &bodies[8], 4, &shape, null(), squad) });
    known.add(Kind::Squad, formed.bits);
}

fn give_orders(world: *mut ManipleWorld, known: &Known, tag: ManipleTag) {
    let (bodies, squads) = (known.all::<ManipleBody>(), known.all::<ManipleSquad>());
    let navigation = ManipleNavigationSettings { enabled: 1, ..defaults(maniple_navigation_settings_defaults) };
    for group in [ManipleGroup { squad: squads[0], ..zero() }, ManipleGroup { leader: bodies[12], ..zero() }] {
        must!(maniple_group_set_navigation(world, group, &navigation));
        let obstacle = ManipleObstacle { position: [6.0, 1.0, 0.0], velocity: [0.0; 3], radius: 0.5 };
        must!(maniple_group_set_obstacles(world, group, &obstacle, size_of_val(&obstacle), 1));
    }
    let path = [[0.0f32; 3], [9.0, 0.0, 0.0], [14.0, 2.0, 0.0]];
    let points = ManipleVectors { data: path.as_ptr().cast(), ..zero() };
    must!(maniple_squad_march(
        world,
        squads[0],
        &ManipleMarch { count: 3, points, ..defaults(maniple_march_defaults) }
    ));
    let follow = ManipleFollowDesc {
        leader: bodies[12],
        pattern: 3,
        back: 1.5,
        side: 1.0,
        ..defaults(maniple_follow_desc_defaults)
    };
    for follower in [(bodies[13], zero()), (bodies[14], zero()), (zero(), squads[2])] {
        must!(maniple_follower_start(world, ManipleFollower { body: follower.0, squad: follower.1 }, &follow));
    }
    let waiting = ManipleFollowDesc { leader: zero(), leader_id: 2, ..follow };
    must!(maniple_follower_start(world, ManipleFollower { body: bodies[15], ..zero() }, &waiting));
    must!(maniple_body_set_id(world, bodies[0], MANIPLE_ID_SPAWN, 1));
    must!(maniple_modifiers_bind(world, &ManipleModifierTarget { squad: squads[0], ..zero() }, known.all()[0]));
    for (body, team) in bodies.iter().zip([tag - 2, tag - 3, tag - 3]) {
        must!(maniple_agent_set(world, *body, &team, 1, &(tag - 2), 1));
    }
    must!(maniple_team_set_info(world, tag - 2, MANIPLE_VISIBILITY_PUBLIC, b"blue".as_ptr().cast(), 4));
    must!(maniple_team_add_stack(world, tag - 2, tag, 3, null_mut()));
}

/// Turns the crowd on, and sends two squads and three loners at the ground's door from both sides.
fn join_battle(world: *mut ManipleWorld, known: &Known, ground: *const ManipleGround) {
    let (bodies, squads) = (known.all::<ManipleBody>(), known.all::<ManipleSquad>());
    let crowd = ManipleCrowdSettings { enabled: 1, ..defaults(maniple_crowd_settings_defaults) };
    must!(maniple_crowd_set_settings(world, &crowd));
    for (&body, y) in bodies[5..8].iter().chain(&bodies[18..]).zip([-0.5, 1.0, 2.5, 6.0]) {
        must!(maniple_body_set_position(world, body, [17.0, y, 0.0].as_ptr().cast(), null(), null()));
    }
    must!(maniple_squad_teleport(world, squads[1], &ManiplePose { position: [17.0, 1.0, 0.0], ..zero() }));
    for (squad, x) in [(squads[0], 16.0), (squads[1], -12.0)] {
        must!(maniple_squad_go_to(world, squad, [x, 1.0, 0.0].as_ptr().cast(), null()));
    }
    for (&body, x) in bodies[16..].iter().zip([15.0, 15.0, -5.0]) {
        let walk = ManipleWalk { goal: MANIPLE_GOAL_POINT, point: [x, -6.0, 0.0], ..defaults(maniple_walk_defaults) };
        must!(maniple_body_steer(world, body, &walk));
    }
    (0..6).for_each(|_| frame(world, known, 0.1, Ground::Lent(ground)));
}

pub fn snapshot_of(world: *mut ManipleWorld) -> Vec<u8> {
    saved(|to, room, used| unsafe { maniple_snapshot_save(world, to, room, used) })
}

pub fn restore(world: *mut ManipleWorld, snapshot: &[u8]) -> ManipleResult {
    let scratch = Block::new(ok(|bytes| unsafe { maniple_snapshot_scratch_size(world, bytes) }));
    let (bytes, count) = (snapshot.as_ptr().cast(), snapshot.len());
    unsafe { maniple_snapshot_restore(world, bytes, count, scratch.start.cast(), scratch.size) }
}

/// Publishes, and writes the delta for `replica`, or for a peer who has just joined. It is empty if that fails.
pub fn delta_of(authority: *mut ManipleWorld, replica: Option<*mut ManipleWorld>) -> Vec<u8> {
    let acknowledgement = replica.map_or(zero(), |world| ok(|ack| unsafe { maniple_delta_acknowledge(world, ack) }));
    let viewer = ManipleViewer { acknowledgement, ..defaults(maniple_viewer_defaults) };
    unsafe { maniple_publish(authority, 1) };
    let size = |bytes| unsafe { maniple_delta_size(authority, &viewer, bytes) };
    stored(size, |to, room, used| unsafe { maniple_delta_write(authority, &viewer, to, room, used) })
        .unwrap_or_default()
}

pub fn apply(replica: *mut ManipleWorld, delta: &[u8]) -> ManipleResult {
    unsafe { maniple_delta_apply(replica, delta.as_ptr().cast(), delta.len(), null_mut()) }
}

impl Default for Stage {
    fn default() -> Self {
        let (authority, replica) = (World::new(&room(), false), World::new(&room(), true));
        let (world, mut known) = (authority.raw, Known::new(make_stale(authority.raw, false)));
        make_stale(replica.raw, true);
        define(replica.raw, &mut Known::default());
        let tags = define(world, &mut known);
        make_squads(world, &mut known);
        frame(world, &known, 0.1, Ground::Open);
        must!(maniple_agent_join_team(world, known.all()[1], tags));
        assert_eq!(apply(replica.raw, &delta_of(world, None)), MANIPLE_OK, "{}", message(replica.raw));
        give_orders(world, &known, tags);
        (0..8).for_each(|_| frame(world, &known, 0.1, Ground::Corridor(2.5)));
        delta_of(world, None);

        let size = size_of::<ManipleCapacities>();
        let used = ok(|used| unsafe { maniple_world_get_capacities(world, MANIPLE_MEASURE_PEAK, used, size) });
        let full = World::new(&ManipleCapacities { navigation_requests: room().navigation_requests, ..used }, false);
        assert_eq!(restore(full.raw, &snapshot_of(world)), MANIPLE_OK, "{}", message(full.raw));
        let bare = World::new(&ManipleCapacities { struct_size: size as u32, ..zero() }, false);

        let worlds = [authority, replica, full, bare];
        let (blocks, yard) = (worlds.each_ref().map(|world| world.block.copy()), Yard::new());
        let bytes = yard.block.copy();
        join_battle(world, &known, yard.raw);
        let battle = worlds[0].block.copy();
        worlds[0].block.copy_from(&blocks[0]);
        Self {
            worlds,
            used: <_>::default(),
            battle,
            start: (blocks, known.clone()),
            yard: (yard, bytes),
            blank: Block::zeroed(1 << 14),
            known,
            tags,
            copies: <_>::default(),
            leave_outputs_unset: false,
        }
    }
}

impl Stage {
    pub fn world(&self, side: Side) -> *mut ManipleWorld {
        self.used[side as usize].set(true);
        self.worlds[side as usize].raw
    }

    pub fn ground(&self) -> *mut ManipleGround {
        self.yard.0.raw
    }

    /// Has the authority, which must be as it was at the start, be in a battle on the ground.
    pub(crate) fn skip_to_battle(&mut self) {
        self.used[Side::Authority as usize].set(true);
        self.worlds[Side::Authority as usize].block.copy_from(&self.battle);
    }

    /// Puts back every byte of every world as it was at the start.
    pub fn reset(&mut self) {
        for ((world, start), used) in self.worlds.iter().zip(&self.start.0).zip(&self.used) {
            if used.take() {
                world.block.copy_from(start);
            }
        }
        self.yard.0.block.copy_from(&self.yard.1);
        self.known.clone_from(&self.start.1);
        self.copies = <_>::default();
    }
}
