//! Definitions, and choosing among them.

use maniple::*;

use crate::host::*;
use crate::scenery::*;

#[test]
fn a_definition_reads_back_and_only_its_id_identifies_it() {
    let mut host = Host::new(8);
    let (traits, front) = ([host.tag("Trait.Defence")], [host.tag("Slot.Front")]);
    let desc = with(FormationDesc::new("wall"), |it| {
        (it.display_name, it.description, it.icon) = ("Schildwall", "Hält", "wall.png");
        (it.traits, it.has_direction, it.min_units, it.max_units) = (&traits, Some(false), 1, 9);
    });
    let key =
        with(Slot::new(u32::MAX, [1.0, 2.0, 3.0]), |it| (it.weight, it.rotation, it.tags) = (4.0, [0.5; 3], &front));
    let slots = [key, Slot::new(0, [0.0; 3])];
    let wall = host.world.create_formation(&desc, Slots::Authored(&slots)).unwrap();
    let namesake = host.world.create_formation(&with(desc, |it| it.id = "Wall"), Slots::Authored(&slots)).unwrap();
    assert_eq!(host.world.formation(wall), Ok(desc));
    assert!(host.world.formation_slots(wall).unwrap().eq([slots[1], key]));
    assert_eq!([host.world.find_formation("wall"), host.world.find_formation("Wall")], [Ok(wall), Ok(namesake)]);
    assert_eq!(failure(host.world.find_formation("Schildwall")), ErrorKind::NotFound);
}

#[test]
fn a_malformed_definition_is_refused_by_name() {
    let (mut host, squad, _) = Host::in_rank(2);
    let (hash, slot) = (host.world.state_hash(), Slot::new(1, [0.0; 3]));
    let cases: [(&[Slot], _); 5] = [
        (&[], "slots"),
        (&[slot, Slot::new(2, [1.0; 3]), slot], "slot.id"),
        (&[Slot::new(1, [f32::NAN; 3])], "slot.offset"),
        (&[with(slot, |it| it.weight = f32::NAN)], "slot.weight"),
        (&[with(slot, |it| it.rotation[2] = f32::INFINITY)], "slot.rotation"),
    ];
    for (slots, argument) in cases {
        let made = host.world.create_formation(&FormationDesc::new("new"), Slots::Authored(slots));
        let replaced = host.world.set_formation_slots(host.info(squad).formation, Slots::Authored(slots));
        assert_eq!([made.unwrap_err().argument(), replaced.unwrap_err().argument()], [argument; 2]);
    }
    for id in ["", "rank"] {
        let made = host.world.create_formation(&FormationDesc::new(id), Slots::Authored(&[slot]));
        assert_eq!(made.unwrap_err().argument(), "formation.id");
    }
    assert_eq!(host.world.state_hash(), hash);
}

#[test]
fn reordering_the_slots_changes_no_result() {
    let hash = |seed| {
        let (mut host, mut slots) = (Host::new(16), rank(9));
        fastrand::Rng::with_seed(seed).shuffle(&mut slots);
        // Stacked units tie for every slot.
        let (formation, units) = (host.define("rank", &slots), [0; 6].map(|_| host.spawn([-5.0, 0.0, 0.0])));
        host.muster(&[formation], &units);
        host.run(2.0);
        host.world.state_hash()
    };
    assert!((1..5).all(|seed| hash(seed) == hash(0)));
}

#[test]
fn shapes_tag_their_slots_under_the_chosen_root() {
    let mut host = Host::with(&with(WorldDesc::new(Space::Z_UP, 16), |it| it.slot_tag_root = "Game.Slot"));
    let (squad, _) = host.squad_in("box", Slots::Shape(Shape::new(ShapeKind::Box, 9, 2.0)));
    for SlotView { slot, pose, .. } in host.views(squad) {
        let has = |side| slot.tags.contains(&host.world.find_tag(&format!("Game.Slot.{side}")).unwrap());
        let [east, north, _] = pose.position;
        let middle = east.hypot(north) < 1.0;
        assert_eq!(
            ["Front", "Back", "Left", "Right", "Center", "Inner", "Outer"].map(has),
            [east > 1.0, east < -1.0, north > 1.0, north < -1.0, north.abs() < 1.0, middle, !middle]
        );
    }
}

#[test]
fn replacing_slots_keeps_the_ids_that_survive_in_every_squad() {
    let (mut host, squad, units) = Host::in_rank(3);
    let (formation, others) = (host.info(squad).formation, host.crowd(2, [9.0; 3]));
    let (second, version) = (host.muster(&[formation], &others), host.info(squad).layout_version);
    // The two survivors change sides, which a fresh assignment would undo.
    let slots = [Slot::new(10, [0.0, 2.0, 0.0]), Slot::new(30, [0.0, -2.0, 0.0]), Slot::new(7, [3.0, 0.0, 0.0])];
    host.world.set_formation_slots(formation, Slots::Authored(&slots)).unwrap();
    assert!(host.events(EventKind::SlotLost).iter().map(|it| (it.body, it.value)).eq([(units[1], 20)]));
    host.tick();
    assert_eq!(host.seats(&units), [10, 7, 30].map(Seat::Slot));
    assert!(host.info(squad).layout_version > version);
    assert!(host.views(second).iter().map(|it| it.slot.id).eq([7, 10, 30]));
}

#[test]
fn a_switch_assigns_afresh_and_no_slot_is_assigned_before_ready() {
    use EventKind::*;
    let (mut host, squad, units) = Host::in_rank(2);
    let mirrored = host.define("mirrored", &[Slot::new(10, [0.0, 1.0, 0.0]), Slot::new(20, [0.0, -1.0, 0.0])]);
    let version = host.info(squad).layout_version;
    host.world.lock_slot(units[0], 10).unwrap();
    host.world.add_formations(squad, &[mirrored]).unwrap();
    host.world.select_formation(squad, mirrored).unwrap();
    host.tick();
    let events = host.world.drain_events().map(|it| (it.kind, it.value)).collect::<Vec<_>>();
    let (changed, ready) = ((FormationChanged, 0), (FormationReady, version + 1));
    assert_eq!(events, [(SlotLost, 10), (SlotLost, 20), changed, ready, (SlotAssigned, 20), (SlotAssigned, 10)]);
    host.world.select_formation(squad, mirrored).unwrap();
    assert_eq!((host.world.drain_events().count(), host.info(squad).layout_version), (0, version + 1));
}

#[test]
fn a_squad_without_a_formation_assigns_nothing_and_moves_with_its_pivot() {
    let mut host = Host::new(8);
    let (unit, unlisted) = (host.spawn([1.0, 2.0, 0.0]), host.define("rank", &rank(1)));
    let squad = host.muster(&[], &[unit]);
    host.tick();
    let hash = host.world.state_hash();
    assert_eq!(failure(host.world.ensure_formation(squad)), ErrorKind::InvalidState);
    assert_eq!(failure(host.world.select_formation(squad, unlisted)), ErrorKind::NotFound);
    assert_eq!(failure(host.world.lock_slot(unit, 10)), ErrorKind::NotFound);
    assert_eq!((host.world.state_hash(), host.world.drain_events().count()), (hash, 0));
    host.send(squad, 5.0);
    host.tick();
    assert_eq!((host.seat(unit), host.intent_of(unit).location()), (Seat::Pending, [6.0, 2.0, 0.0]));
    host.world.add_formations(squad, &[unlisted]).unwrap();
    assert_eq!(host.world.ensure_formation(squad), Ok(unlisted));
}

#[test]
fn the_first_match_that_is_enabled_in_range_and_allowed_by_the_squads_tags_is_selected() {
    let (mut host, squad, units) = Host::in_rank(3);
    let (defence, veteran) = ([host.tag("Trait.Defence.Wall")], host.tag("Squad.Veteran"));
    let [defensive, veterans, fronts] =
        ["Trait.Defence", "Squad", "Slot"].map(|it| host.world.parse_query(it).unwrap());
    let kinds = [
        ("few", 0, 2, Query::NULL),
        ("many", 4, 0, Query::NULL),
        ("elite", 0, 0, veterans),
        ("any", 3, 3, Query::NULL),
    ];
    let [few, many, elite, any] = kinds.map(|(id, min, max, condition)| {
        let desc = with(FormationDesc::new(id), |it| {
            (it.traits, it.min_units, it.max_units, it.condition) = (&defence, min, max, condition)
        });
        host.world.create_formation(&desc, Slots::Shape(Shape::new(ShapeKind::Box, 4, 2.0))).unwrap()
    });
    let (world, first) = (&mut host.world, Formation::from_bits(1 << 32));
    world.add_formations(squad, &[few, many, elite, any]).unwrap();
    assert!(world.available_formations(squad).unwrap().map(|it| it.selectable).eq([true, false, false, false, true]));
    assert_eq!((world.match_formation(squad, defensive), world.squad(squad).unwrap().formation), (Ok(any), first));
    assert_eq!(failure(world.select_formation(squad, many)), ErrorKind::InvalidState);
    assert_eq!(failure(world.match_formation(squad, fronts)), ErrorKind::NotFound, "slot tags are not traits");
    world.set_squad_tags(squad, &[veteran]).unwrap();
    assert_eq!(world.select_matching_formation(squad, defensive), Ok(elite));
    assert_eq!(world.ensure_formation(squad), Ok(elite));
    [first, elite].into_iter().for_each(|formation| world.set_formation_enabled(squad, formation, false).unwrap());
    world.remove_units(&units[..1]).unwrap();
    assert_eq!(world.ensure_formation(squad), Ok(few));
    assert_eq!(failure(world.destroy_formation(many)), ErrorKind::InvalidState);
    assert_eq!(failure(world.add_formations(squad, &[many])), ErrorKind::Conflict);
}

#[test]
fn a_formation_that_is_not_current_can_be_unlisted_and_then_destroyed() {
    let (mut host, squad, units) = Host::in_rank(2);
    let (world, old) = (&mut host.world, Formation::from_bits(1 << 32));
    assert_eq!(failure(world.remove_formation(squad, old)), ErrorKind::InvalidState);
    world.set_squad_shape(squad, &Shape::new(ShapeKind::Ring, 0, 0.0)).unwrap();
    assert!(world.formations().eq([old]) && world.bodies().eq(units));
    world.remove_formation(squad, old).unwrap();
    assert_eq!(failure(world.remove_formation(squad, old)), ErrorKind::NotFound);
    world.destroy_formation(old).unwrap();
    assert_eq!(world.formations().count(), 0);
}

#[test]
fn a_formation_holds_4096_slots_and_no_more() {
    let mut host = Host::with(&with(WorldDesc::new(Space::Z_UP, 4096), |it| it.capacities.group_size = 4096));
    let mut make = |id, count| {
        host.world.create_formation(&FormationDesc::new(id), Slots::Shape(Shape::new(ShapeKind::Box, count, 1.0)))
    };
    assert_eq!(failure(make("more", 4097)), ErrorKind::LimitExceeded);
    let most = make("most", 4096).unwrap();
    assert_eq!(host.world.formation_slots(most).unwrap().len(), 4096);
}
