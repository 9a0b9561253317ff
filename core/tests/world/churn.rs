//! Long runs of seeded calls: in pools that are nearly full, and for many steps.

use fastrand::Rng;
use maniple::*;

use crate::host::*;
use crate::scenery::*;

/// A world, and every handle that it has issued lately, live or not.
struct Player {
    host: Host,
    tags: [Tag; 3],
    formations: Vec<Formation>,
    roles: Vec<Role>,
    sets: Vec<ModifierSet>,
}

impl Player {
    fn new(capacities: Capacities) -> Self {
        let mut host = Host::with(&with(WorldDesc::new(Space::Z_UP, 0), |it| it.capacities = capacities));
        let tags = ["Slot.Front", "Slot.Left", "Other"].map(|name| host.tag(name));
        Self { host, tags, formations: Vec::new(), roles: vec![Role::NULL], sets: Vec::new() }
    }

    /// Makes the call that `seed` picks. Its arguments depend on the world's state, never on its capacities.
    fn call(&mut self, seed: u64) -> Result {
        let (rng, host) = (&mut Rng::with_seed(seed), &mut self.host);
        let squad = pick(rng, &host.world.squads().collect::<Vec<_>>());
        let bodies = with(host.actors.iter().map(|it| it.body).collect::<Vec<_>>(), |it| rng.shuffle(it));
        let body = bodies.first().copied().unwrap_or_default();
        let units = match (host.world.units(squad), pick(rng, &[0, 2, 5, 40])) {
            (Ok(units), 0) => units.collect(),
            (_, most) => bodies.into_iter().take(rng.usize(..=most)).collect::<Vec<_>>(),
        };
        let (formation, role, set) = (pick(rng, &self.formations), pick(rng, &self.roles), pick(rng, &self.sets));
        let tags = &self.tags[rng.usize(..3)..][..rng.usize(..2)];
        let at = [if rng.u32(..30) == 0 { f64::NAN } else { around(rng, 20.0) }, around(rng, 20.0), 0.0];
        let pose = Pose::new(at, [around(rng, 1.0) as f32, around(rng, 1.0) as f32, 0.3]);
        let shape = Shape::new(pick(rng, ShapeKind::ALL), rng.u32(..40), 1.5);
        let authored: Vec<_> =
            (0..rng.u32(..6)).map(|n| with(Slot::new(rng.u32(..20), [n as f32; 3]), |it| it.tags = tags)).collect();
        let slots = if rng.bool() { Slots::Shape(shape) } else { Slots::Authored(&authored) };
        let target = if rng.bool() { ModifierTarget::Body(body) } else { ModifierTarget::Group(squad.into()) };
        let policy = pick(rng, &[MovePolicy::ToSlot, MovePolicy::Hold, MovePolicy::Free]);
        let modifiers = vec![with(Modifier::default(), |it| it.move_policy = Some(policy)); rng.usize(..3)];
        let world = &mut host.world;
        match rng.u32(..40) {
            0..=4 => world.create_body(at, &with(BodySettings::new(&Space::Z_UP), |it| it.role = role)).map(|body| {
                host.actors.push(Actor { body, position: at, velocity: [0.0; 3], radius: 0.4, acceleration: 12.0 })
            }),
            5 | 6 => world.destroy_body(body).map(|()| host.actors.retain(|it| it.body != body)),
            7 => world
                .create_formation(&FormationDesc::new(&"f".repeat(rng.usize(..9))), slots)
                .map(|it| self.formations.push(it)),
            8 => world.destroy_formation(formation).map(|()| self.formations.retain(|&it| it != formation)),
            9 => world.set_formation_slots(formation, slots),
            10 => world.create_role(tags, &self.tags[..1]).map(|it| self.roles.push(it)),
            11 => world.destroy_role(role).map(|()| self.roles.retain(|&it| it != role)),
            12 | 13 => {
                let listed = [formation];
                let desc = SquadDesc::new(pose, &listed[..rng.usize(..2)], &units);
                world
                    .create_squad(&with(desc, |it| (it.tags, it.settings.disband_when_empty) = (tags, rng.bool())))
                    .map(drop)
            }
            14 | 15 => world.form_squad(&units, &shape, pose.forward).map(drop),
            16 => world.destroy_squad(squad),
            17 | 18 => world.add_units(squad, &units),
            19 => world.remove_units(&units),
            20 => world.set_squad_shape(squad, &shape),
            21 => world.add_formations(squad, &[formation]),
            37 => world.remove_formation(squad, formation),
            22 => world.select_formation(squad, formation),
            23 => world.ensure_formation(squad).map(drop),
            24 => world.set_squad_active(squad, rng.u32(..4) > 0),
            25 => world.set_pivot(squad, &pose),
            26 => world.teleport_pivot(squad, &pose),
            27 => world.lock_slot(body, rng.u32(..8)),
            28 => world.unlock_slot(body),
            29 => host.edit_body(body, |it| (it.role, it.move_policy, it.radius) = (role, policy, rng.f32() - 0.1)),
            30 => world.set_body_tags(body, tags),
            31 => world.set_squad_tags(squad, tags),
            32 => world.set_obstacles(squad, &vec![Obstacle::new(at, EAST, 1.0); rng.usize(..4)]),
            33 if rng.bool() => world.create_modifier_set(&modifiers).map(|it| self.sets.push(it)),
            33 => world.bind_inline_modifiers(target, &modifiers).map(drop),
            34 => world.bind_modifiers(target, set),
            35 => world.destroy_modifier_set(set).map(|()| self.sets.retain(|&it| it != set)),
            36 => world.squad_settings(squad).and_then(|old| {
                world.set_squad_settings(
                    squad,
                    &with(old, |it| (it.spread, it.upright) = (pose.forward.map(|x| x + 0.8), rng.bool())),
                )
            }),
            _ => {
                host.run(0.1);
                Ok(())
            }
        }
    }

    fn destroy_everything(&mut self) {
        let world = &mut self.host.world;
        world.squads().collect::<Vec<_>>().into_iter().for_each(|it| world.destroy_squad(it).unwrap());
        self.host.actors.drain(..).for_each(|it| world.destroy_body(it.body).unwrap());
        self.formations.drain(..).for_each(|it| world.destroy_formation(it).unwrap());
        self.roles.drain(1..).for_each(|it| world.destroy_role(it).unwrap());
        self.sets.drain(..).for_each(|it| world.destroy_modifier_set(it).unwrap());
        world.drain_events().count();
    }
}

/// The capacities that the test keeps tight.
fn tight(it: &mut Capacities) -> [&mut u32; 13] {
    [
        &mut it.bodies,
        &mut it.units,
        &mut it.squads,
        &mut it.group_size,
        &mut it.formations,
        &mut it.formation_slots,
        &mut it.formation_text_bytes,
        &mut it.listed_formations,
        &mut it.squad_slots,
        &mut it.roles,
        &mut it.modifiers,
        &mut it.modifier_bindings,
        &mut it.obstacles,
    ]
}

#[test]
fn any_calls_keep_the_state_sound_fail_cleanly_and_are_full_only_by_the_live_counts() {
    for seed in 0..6 {
        let (rng, limits) = (&mut Rng::with_seed(seed), [48, 42, 4, 38, 6, 90, 20, 4, 60, 3, 6, 2, 4]);
        let room =
            with(Capacities::new(64), |it| tight(it).into_iter().zip(limits).for_each(|(to, limit)| *to = limit));
        let (mut player, mut roomy) = (Player::new(room), Player::new(Capacities::new(128)));
        let (empty, mut refusals) = (player.host.world.usage(), 0);
        for it in [&mut player, &mut roomy] {
            it.host.world.set_settings(&with(WorldSettings::default(), |it| it.assignment_budget = 3000)).unwrap();
        }
        for turn in 0..2500 {
            let (call, hash) = (rng.u64(..), player.host.world.state_hash());
            let result = player.call(call);
            let context = format!("seed {seed}, turn {turn}, {result:?}");
            player.host.world.audit().expect(&context);
            assert!(result.is_ok() || player.host.world.state_hash() == hash, "{context}");
            if result.is_err_and(|error| error.kind() == ErrorKind::Full) {
                let mut before = vec![0; roomy.host.world.snapshot_size()];
                roomy.host.world.save_snapshot(&mut before).unwrap();
                let refused = roomy.call(call).is_err();
                let over =
                    tight(&mut roomy.host.world.usage()).into_iter().zip(limits).any(|(used, limit)| *used > limit);
                assert!(refused || over, "{context}: there was room");
                let mut scratch = vec![0; roomy.host.world.snapshot_scratch_size()];
                roomy.host.world.restore_snapshot(&before, &mut scratch).unwrap();
                (roomy.formations, roomy.roles, roomy.sets) =
                    (player.formations.clone(), player.roles.clone(), player.sets.clone());
                (roomy.host.actors, refusals) = (player.host.actors.clone(), refusals + 1);
            } else {
                assert_eq!(roomy.call(call), result, "{context}");
            }
            assert_eq!(roomy.host.world.state_hash(), player.host.world.state_hash(), "{context}");
        }
        player.destroy_everything();
        assert_eq!(player.host.world.usage(), empty);
        assert!(refusals > 100, "the pools were hardly ever full");
    }
}

/// `MANIPLE_SOAK_STEPS` sets the length.
#[test]
fn steady_spawns_deaths_and_switches_leak_nothing_and_nothing_drifts() {
    let steps = std::env::var("MANIPLE_SOAK_STEPS").map_or(10_000, |steps| steps.parse().unwrap());
    let (rng, mut player) = (&mut Rng::with_seed(9), Player::new(Capacities::new(24)));
    let (empty, host) = (player.host.world.usage(), &mut player.host);
    let (ranks, shape) =
        ([host.define("six", &rank(6)), host.define("nine", &rank(9))], Shape::new(ShapeKind::Box, 0, 0.0));
    let (patrol, mut crowd) = (host.crowd(6, [0.0; 3]), host.crowd(12, [60.0, 0.0, 0.0]));
    let circling = host.muster(&ranks, &patrol);
    let mut squad = host.world.form_squad(&crowd, &shape, EAST).unwrap();
    host.tick();
    let seats = host.seats(&patrol);
    for step in 1..=steps {
        let (sin, cos) = (f64::from(step) * 0.005).sin_cos();
        host.world
            .set_pivot(circling, &Pose::new([15.0 * sin, 15.0 - 15.0 * cos, 0.0], [cos as f32, sin as f32, 0.0]))
            .unwrap();
        match rng.u32(..200) {
            0..10 => {
                host.despawn(crowd.swap_remove(rng.usize(..12)));
                crowd.push(host.spawn([60.0 + around(rng, 10.0), around(rng, 10.0), 0.0]));
                host.world.add_units(squad, &crowd).unwrap();
            }
            10 => {
                squad =
                    host.world.form_squad(&crowd, &with(shape, |it| it.kind = pick(rng, ShapeKind::ALL)), WEST).unwrap()
            }
            11 => {
                // It may be listed already.
                let _ = host.world.add_formations(squad, &ranks);
                host.world.select_formation(squad, pick(rng, &ranks)).unwrap();
            }
            _ => {}
        }
        host.tick();
        assert!(host.world.drain_events().all(|event| event.kind != EventKind::Overflow));
        if step % 1000 == 0 {
            host.world.audit().unwrap();
            assert_eq!(host.seats(&patrol), seats);
            // The leftmost slot circles 5 m inside the pivot.
            let expected = [10.0 * sin, 15.0 - 10.0 * cos, 0.0];
            let view = host.world.slot(circling, 10).unwrap();
            assert_near(host.intent_of(view.occupant).location(), expected, 1e-5);
            assert_near(host.world.position(view.occupant).unwrap().position, expected, 0.05);
        }
    }
    player.formations.extend(ranks);
    player.destroy_everything();
    assert_eq!(player.host.world.usage(), empty);
}
