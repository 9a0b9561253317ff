//! A saved game of the first release, which every later one has to open.
//!
//! `snapshot-1.bin` is never written again. It was made by `campaign`, with
//! `cargo test -p maniple --test world compat::write -- --ignored`. Only its durable part is checked, through the public
//! API: a later release may move otherwise.

use maniple::*;

use crate::host::{EAST, Host, distance, world_with};
use crate::skirmish::arena_for;
use crate::snapshots::{restore, save};
use crate::walls::{Wall, Walls};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/compat/snapshot-1.bin");

const fn handle(index: u64, generation: u64) -> u64 {
    generation << 32 | index
}

const fn body(index: u64) -> Body {
    Body::from_bits(handle(index, 1))
}

const FALLEN: Body = body(0);
const CAPTAIN: Body = Body::from_bits(handle(0, 3));
const GUARDS: [Body; 4] = [body(1), body(2), body(3), body(4)];
const SCOUTS: [Body; 3] = [body(5), body(6), body(7)];
const PORTERS: [Body; 2] = [body(8), body(9)];
const LATECOMER: Body = body(10);
const BAGGAGE: [Body; 2] = [body(11), body(12)];
const GUARD: Squad = Squad::from_bits(handle(0, 1));
const PATROL: Squad = Squad::from_bits(handle(1, 1));
const TRAIN: Squad = Squad::from_bits(handle(2, 1));
const SHIELD: Role = Role::from_bits(handle(0, 1));
const IS_TOWN: Query = Query::from_bits(handle(0, 1));
const CAUTION: ModifierSet = ModifierSet::from_bits(handle(0, 1));
const GOAL: [f64; 3] = [30.0, 52.0, 0.0];

fn walls() -> Walls {
    Walls::new(0.4, [Wall::between([-10.0, 44.0], [20.0, 44.0], 1.0)])
}

fn tags(world: &World) -> Result<[Tag; 5]> {
    let [a, b, c, d, e] =
        ["Faction.Town", "Faction.Räuber", "Rank.Shield", "Mood.Wary", "Gold"].map(|it| world.find_tag(it));
    Ok([a?, b?, c?, d?, e?])
}

/// A copy of a `#[non_exhaustive]` value with some fields changed.
fn with<T>(mut value: T, edit: impl FnOnce(&mut T)) -> T {
    edit(&mut value);
    value
}

fn slots(shield: &[Tag]) -> [Slot<'_>; 3] {
    let tip = with(Slot::new(7, [2.0, 0.0, 0.0]), |it| (it.weight, it.tags) = (3.0, shield));
    [tip, with(Slot::new(20, [0.0, -2.0, 0.0]), |it| it.rotation = [-0.5, 0.0, 0.0]), Slot::new(21, [0.0, 2.0, 0.0])]
}

fn description(traits: &[Tag]) -> FormationDesc<'_> {
    with(FormationDesc::new("watch"), |it| {
        (it.display_name, it.description, it.icon, it.traits) =
            ("Wache", "Trois gardes, à l'arrêt", "watch.png", traits);
        (it.has_direction, it.min_units, it.max_units, it.condition) = (Some(false), 2, 9, IS_TOWN);
    })
}

fn shield_bearer(settings: &mut BodySettings) {
    (settings.host_value, settings.radius, settings.top_speed) = (0x0123_4567_89AB_CDEF, 0.5, 3.5);
    (settings.acceleration, settings.role) = (9.0, SHIELD);
}

fn squad_settings(settings: &mut SquadSettings) {
    (settings.spread, settings.owner, settings.host_value) = ([1.0, 1.5, 1.0], 77, 78);
    (settings.about_face_angle, settings.about_face_seconds, settings.straggler_seconds) = (2.5, 0.5, 4.0);
    settings.bonuses.stay = 0.75;
}

fn steering(steering: &mut Steering) {
    (steering.arrive_distance, steering.catch_up_distance, steering.stall_seconds) = (0.0625, 6.0, 2.0);
    (steering.changed_distance, steering.changed_speed, steering.changed_angle) = (1.0, 0.5, 0.25);
}

fn navigation(settings: &mut NavigationSettings) {
    (settings.enabled, settings.filter, settings.update_seconds, settings.fallback_radius) = (true, 5, 0.5, 4.0);
}

fn world_settings(settings: &mut WorldSettings) {
    (settings.assignment_budget, settings.longest_step, settings.navigation_budget) = (500_000, 0.125, 256);
}

/// A guard that stands, a patrol on the march, and a captain with followers and a squad behind him.
fn campaign() -> Result<World<'static>> {
    let mut host = Host::with(&arena_for(32));
    for name in ["Faction.Town", "Faction.Räuber", "Rank.Shield", "Mood.Wary", "Gold"] {
        host.world.register_tag(name)?;
    }
    let [town, robbers, shield, wary, gold] = tags(&host.world)?;
    host.world.create_role(&[shield], &[wary])?;
    host.world.parse_query("all(Faction.Town, none_exact(Faction))")?;
    let fallen = host.spawn([0.0; 3]);
    host.despawn(fallen);
    host.spawn([0.0, -40.0, 0.0]);
    host.spawn_with([2.0, 0.0, 0.0], shield_bearer);
    host.spawn([0.0, 3.0, 0.0]);
    host.spawn([0.0, -3.0, 0.0]);
    host.spawn_with([-9.0, 0.0, 0.0], |it| it.move_policy = MovePolicy::Hold);
    let others = [[0, 42], [0, 40], [0, 38], [-2, -38], [-2, -42], [-20, -60], [-9, -39], [-9, -41]];
    others.into_iter().for_each(|[x, y]| _ = host.spawn([x.into(), y.into(), 0.0]));

    let world = &mut host.world;
    world.set_settings(&with(world.settings(), world_settings))?;
    let watch = world.create_formation(&description(&[wary]), Slots::Authored(&slots(&[shield])))?;
    let ring =
        world.create_formation(&FormationDesc::new("ring"), Slots::Shape(Shape::new(ShapeKind::Ring, 6, 2.0)))?;
    let (formations, own_tags) = ([watch, ring], [town]);
    let desc = with(SquadDesc::new(Pose::new([0.0; 3], EAST), &formations, &GUARDS), |it| it.tags = &own_tags);
    world.create_squad(&with(desc, |it| squad_settings(&mut it.settings)))?;
    world.set_formation_enabled(GUARD, ring, false)?;
    world.set_steering(GUARD, &with(world.steering(GUARD)?, steering))?;
    world.set_obstacles(GUARD, &[Obstacle::new([8.0, 8.0, 0.0], [0.0; 3], 1.0)])?;
    world.set_navigation_offsets(GUARD, &[(21, [0.25, 0.0, 0.0])])?;
    world.lock_slot(GUARDS[1], 20)?;

    let caution = with(Modifier::default(), |it| (it.condition, it.source) = (IS_TOWN, TagSource::Group));
    world.create_modifier_set(&[with(caution, |it| it.add_tags.insert(wary).unwrap())])?;
    world.bind_modifiers(ModifierTarget::Group(GUARD.into()), CAUTION)?;
    let suspend = with(Modifier::default(), |it| it.driver_policy = Some(DriverPolicy::Suspended));
    world.bind_inline_modifiers(ModifierTarget::Body(GUARDS[2]), &[suspend])?;

    world.form_squad(&SCOUTS, &Shape::new(ShapeKind::Line, 0, 2.0), EAST)?;
    world.set_navigation(PATROL, &with(world.navigation(PATROL)?, navigation))?;
    world.march(PATROL, &[[30.0, 40.0, 0.0], GOAL], &with(March::new(2.0), |it| it.facing = [-1.0, 0.0, 0.0]))?;

    world.set_body_id(CAPTAIN, IdKind::Location, 4711)?;
    world.set_trail(CAPTAIN, &[[-20.0, -40.0, 0.0]])?;
    world.follow(PORTERS[0], &FollowDesc::new(Leader::Id(IdKind::Location, 4711), Pattern::InverseV, 2.0, 2.0))?;
    world.follow(PORTERS[1], &with(FollowDesc::new(CAPTAIN, Pattern::InverseV, 2.0, 2.0), |it| it.slot = 2))?;
    world.follow(LATECOMER, &FollowDesc::new(Leader::Id(IdKind::Spawn, 9), Pattern::EchelonLeft, 3.0, 1.0))?;
    world.form_squad(&BAGGAGE, &Shape::new(ShapeKind::Line, 0, 2.0), EAST)?;
    world.follow(TRAIN, &FollowDesc::new(CAPTAIN, Pattern::Behind, 9.0, 0.0))?;
    world.set_loading(true);

    world.set_body_tags(CAPTAIN, &[wary])?;
    world.set_network_id(CAPTAIN, 900)?;
    world.set_agent(CAPTAIN, &[town], &[robbers])?;
    world.set_agent(LATECOMER, &[robbers], &[])?;
    world.set_attitude_rules(with(AttitudeRules::default(), |it| it.one_way_hostility = true))?;
    world.set_team_info(town, Visibility::Public, b"banner")?;
    world.set_team_info(town, Visibility::Private, b"password")?;
    world.add_team_stack(town, gold, 250)?;

    host.actor(CAPTAIN).velocity = [1.5, 0.0, 0.0];
    walls().run(&mut host, 4.0);
    host.world.answer_driver(GUARDS[0], true)?;
    Ok(host.world)
}

fn check_definitions(world: &World) -> Result {
    let [town, robbers, shield, wary, gold] = tags(world)?;
    assert_eq!((world.tag_name(robbers)?, world.tag_parent(robbers)?), ("Faction.Räuber", world.find_tag("Faction")?));
    assert!(world.query_matches(IS_TOWN, &[town])? && !world.query_matches(IS_TOWN, &[robbers])?);
    let (watch, ring) = (world.find_formation("watch")?, world.find_formation("ring")?);
    assert_eq!(world.formation(watch)?, description(&[wary]));
    assert_eq!(world.formation_slots(watch)?.collect::<Vec<_>>(), slots(&[shield]));
    assert_eq!(world.formation_slots(ring)?.len(), 6);
    assert!(
        world.available_formations(GUARD)?.map(|it| (it.formation, it.selectable)).eq([(watch, true), (ring, false)])
    );
    assert_eq!(world.settings(), with(world.settings(), world_settings));

    assert!(!world.has_body(FALLEN) && world.has_body(CAPTAIN));
    assert_eq!(world.body_settings(GUARDS[0])?, with(world.body_settings(GUARDS[0])?, shield_bearer));
    assert_eq!((world.body_tags(CAPTAIN)?, world.find_network_body(900)?), (&[wary][..], CAPTAIN));
    assert_eq!(world.attitude(CAPTAIN, LATECOMER)?, Attitude::Hostile);
    assert_eq!(world.attitude(LATECOMER, CAPTAIN)?, Attitude::Neutral);
    assert_eq!(world.team_info(town, Visibility::Public)?, b"banner");
    assert_eq!((world.team_info(town, Visibility::Private)?, world.team_stack(town, gold)?), (&b"password"[..], 250));
    Ok(())
}

fn check_groups(world: &World) -> Result {
    assert!(world.squads().eq([GUARD, PATROL, TRAIN]) && world.units(PATROL)?.eq(SCOUTS));
    assert_eq!(world.squad(GUARD)?.formation, world.find_formation("watch")?);
    assert_eq!(world.squad_settings(GUARD)?, with(world.squad_settings(GUARD)?, squad_settings));
    assert_eq!(world.steering(GUARD)?, with(world.steering(GUARD)?, steering));
    assert_eq!(world.navigation(PATROL)?, with(world.navigation(PATROL)?, navigation));
    assert_eq!((world.slot(GUARD, 21)?.navigation_offset, world.usage().obstacles), ([0.25, 0.0, 0.0], 1));
    let seats = GUARDS.map(|unit| world.unit(unit).unwrap().map(|it| (it.seat, it.locked)).unwrap());
    assert_eq!(
        seats,
        [(Seat::Slot(7), false), (Seat::Slot(20), true), (Seat::Slot(21), false), (Seat::NoFreeSlot, false)]
    );
    assert_eq!(world.march_info(PATROL)?.phase, MarchPhase::Marching);

    let following = |follower: Follower| world.following(follower).unwrap().map(|it| (it.leader, it.pattern, it.slot));
    assert_eq!(PORTERS.map(|it| following(it.into())), [1, 2].map(|slot| Some((CAPTAIN, Pattern::InverseV, slot))));
    assert_eq!(following(TRAIN.into()), Some((CAPTAIN, Pattern::Behind, 1)));
    assert_eq!(following(LATECOMER.into()), Some((Body::NULL, Pattern::EchelonLeft, 0)));
    assert!(world.is_loading() && world.body_id(CAPTAIN, IdKind::Location)? == 4711);
    assert!(distance(world.position(CAPTAIN)?.position, [5.95, -40.0, 0.0]) < 1e-3);
    Ok(())
}

/// The captain stands, and everybody else finishes what they were doing.
fn check_sequel(world: World<'static>) -> Result {
    let mut host = Host { world, ..Host::new(0) };
    for body in [CAPTAIN].into_iter().chain((1..=12).map(body)) {
        let (position, settings) = (host.world.position(body)?.position, host.world.body_settings(body)?);
        let (radius, acceleration) = (settings.radius.into(), settings.acceleration.into());
        host.actors.push(crate::host::Actor { body, position, velocity: [0.0; 3], radius, acceleration });
    }
    host.world.set_body_id(GUARDS[3], IdKind::Spawn, 9)?;
    walls().run(&mut host, 40.0);

    let arrivals = host.events(EventKind::Arrived);
    let (world, pivot) = (&host.world, host.world.squad(PATROL)?.pivot);
    assert!(arrivals.len() == 1 && distance(pivot.position, GOAL) < 0.1 && pivot.forward[0] < -0.99);
    let at = |body| world.position(body).unwrap().position;
    assert!(distance(at(PORTERS[0]), [3.95, -38.0, 0.0]) < 0.5 && distance(at(PORTERS[1]), [3.95, -42.0, 0.0]) < 0.5);
    assert!(distance(world.squad(TRAIN)?.pivot.position, [-3.05, -40.0, 0.0]) < 0.5);
    assert_eq!(world.following(LATECOMER)?.map(|it| (it.leader, it.bound)), Some((GUARDS[3], true)));
    let [first, _, suspended, holding] = GUARDS.map(|unit| world.intent(unit).unwrap().unwrap());
    assert_eq!(first.tags().as_slice(), [world.find_tag("Mood.Wary")?]);
    assert_eq!((suspended.driver_policy(), holding.move_policy()), (DriverPolicy::Suspended, MovePolicy::Hold));

    assert_eq!(host.spawn([0.0; 3]), body(13));
    host.world.release_modifiers(ModifierTarget::Group(GUARD.into()), CAUTION)?;
    host.world.destroy_modifier_set(CAUTION)
}

fn check(snapshot: &[u8]) -> Result {
    let mut world = world_with(&arena_for(64));
    restore(&mut world, snapshot)?;
    check_definitions(&world)?;
    check_groups(&world)?;
    check_sequel(world)
}

#[test]
fn the_first_release_s_saved_game_opens_and_plays_on() -> Result {
    check(&std::fs::read(PATH).unwrap())
}

#[test]
fn it_does_so_without_its_continuation_part_too() -> Result {
    check(&crate::snapshot_bytes::Parsed::from_bytes(&std::fs::read(PATH).unwrap()).of_another_behaviour())
}

#[test]
#[ignore = "it replaces the kept snapshot"]
fn write() -> Result {
    let snapshot = save(&campaign()?);
    check(&snapshot).map(|()| std::fs::write(PATH, snapshot).unwrap())
}
