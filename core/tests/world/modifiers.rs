//! Modifiers and driver phases.

use std::sync::Mutex;

use maniple::DriverPhase::*;
use maniple::*;

use crate::host::*;
use crate::scenery::*;

fn modifier(edit: impl FnOnce(&mut Modifier)) -> Modifier {
    with(Modifier::default(), edit)
}

/// A squad of two on its way at top speed, and the squad as a target.
fn travelling() -> (Host, Squad, Vec<Body>, ModifierTarget) {
    let (mut host, squad, units) = Host::in_rank(2);
    host.send(squad, 100.0);
    (host, squad, units, ModifierTarget::Group(squad.into()))
}

fn speeds(host: &mut Host, units: &[Body]) -> Vec<f32> {
    host.tick();
    units.iter().map(|&unit| (host.intent_of(unit).speed() * 10.0).round() / 10.0).collect()
}

#[test]
fn sets_apply_in_order_from_the_group_to_the_body_until_released() {
    let (mut host, _, units, all) = travelling();
    let (one, policy) = (ModifierTarget::Body(units[0]), |policy| modifier(|it| it.move_policy = Some(policy)));
    let own = host.world.bind_inline_modifiers(one, &[policy(MovePolicy::Free), policy(MovePolicy::ToSlot)]).unwrap();
    let shared = host.world.create_modifier_set(&[policy(MovePolicy::Hold)]).unwrap();
    host.world.bind_modifiers(all, shared).unwrap();
    assert_eq!(speeds(&mut host, &units), [5.0, 0.0]);
    assert_eq!(failure(host.world.destroy_modifier_set(shared)), ErrorKind::InvalidState);
    host.world.release_modifiers(one, own).unwrap();
    assert_eq!(speeds(&mut host, &units), [0.0, 0.0]);
    assert_eq!(failure(host.world.bind_modifiers(one, own)), ErrorKind::StaleHandle);
    host.world.release_modifiers(all, shared).unwrap();
    assert_eq!(speeds(&mut host, &units), [5.0, 5.0]);
    host.world.destroy_modifier_set(shared).unwrap();
}

#[test]
fn speed_edits_combine_and_never_pass_the_top_speed() {
    let cases =
        [(0.5, None, 1.3), (1.0, Some(2.0), 2.0), (0.5, Some(4.0), 1.0), (1.5, Some(2.0), 4.5), (9.0, Some(9.0), 5.0)];
    for (multiplier, speed, expected) in cases {
        let (mut host, _, units, all) = travelling();
        let edit = modifier(|it| (it.speed_multiplier, it.speed_override) = (multiplier, speed));
        host.world.bind_inline_modifiers(all, &[edit; 2]).unwrap();
        assert!((speeds(&mut host, &units)[0] - expected).abs() < 0.11, "{multiplier} {speed:?}");
    }
}

#[test]
fn a_condition_tests_only_the_tags_of_its_source() {
    let sources = [TagSource::Body, TagSource::Slot, TagSource::Group, TagSource::Formation, TagSource::Intent];
    let mut host = Host::new(8);
    let names = ["Body", "Slot", "Group", "Formation", "Intent"];
    let tags = names.map(|name| [host.tag(&format!("{name}.Own"))]);
    let (desc, slot) =
        (with(FormationDesc::new("one"), |it| it.traits = &tags[3]), with(rank(1)[0], |it| it.tags = &tags[1]));
    let (formation, unit) =
        (host.world.create_formation(&desc, Slots::Authored(&[slot])).unwrap(), host.spawn([0.0; 3]));
    let (squad, target, hit) = (host.muster(&[formation], &[unit]), ModifierTarget::Body(unit), host.tag("Hit"));
    host.world.set_body_tags(unit, &tags[0]).unwrap();
    host.world.set_squad_tags(squad, &tags[2]).unwrap();
    for (source, own) in sources.into_iter().zip(names) {
        for name in names {
            let condition = host.world.parse_query(name).unwrap();
            let mark = modifier(|it| it.add_tags.insert(tags[4][0]).unwrap());
            let test = modifier(|it| {
                (it.condition, it.source) = (condition, source);
                it.add_tags.insert(hit).unwrap();
                it.remove_tags.insert(host.world.find_tag("Intent").unwrap()).unwrap();
            });
            let set = host.world.bind_inline_modifiers(target, &[mark, test]).unwrap();
            host.tick();
            assert_eq!(host.intent_of(unit).tags().as_slice(), if name == own { [hit] } else { tags[4] });
            host.world.release_modifiers(target, set).unwrap();
        }
    }
    host.tick();
    assert!(host.intent_of(unit).tags().as_slice().is_empty() && host.intent_of(unit).changed());
}

#[test]
fn a_callback_reads_the_member_and_its_bad_edits_are_ignored() {
    let (mut host, squad, units, _) = travelling();
    let (role, tag) = (host.world.create_role(&[], &[]).unwrap(), host.tag("Hurt"));
    host.edit_body(units[1], |it| (it.host_value, it.role) = (77, role)).unwrap();
    host.world.set_body_tags(units[1], &[tag]).unwrap();
    let calls = [1, 2].map(|value| modifier(|it| it.callback = Some(value)));
    host.world.bind_inline_modifiers(ModifierTarget::Body(units[1]), &calls).unwrap();
    let seen = Mutex::new(Vec::new());
    let callback = |it: &ModifierContext<'_>, draft: &mut Draft| {
        assert_eq!(
            (it.body, it.host_value, it.group, it.role, it.tags),
            (units[1], 77, squad.into(), role, &[tag][..])
        );
        assert_eq!((it.slot.unwrap().pose.position, it.distance), ([100.0, -1.0, 0.0], 100.0));
        seen.lock().unwrap().push((it.value, draft.speed_multiplier));
        (draft.speed_multiplier, draft.speed_override, draft.prediction) = match it.value {
            1 => (0.5, Some(4.0), EAST),
            _ => (f32::NAN, Some(-1.0), [f32::INFINITY; 3]),
        };
    };
    host.world.step(with(Step::new(0.1), |it| it.callback = Some(&callback))).unwrap();
    assert_eq!(*seen.lock().unwrap(), [(1, 1.0), (2, 0.5)]);
    assert_eq!(host.intent_of(units[1]).prediction(), EAST);
    assert_near(host.intent_of(units[1]).velocity(), [2.0, 0.0, 0.0], 1e-5);
}

fn phases(host: &mut Host) -> Vec<DriverPhase> {
    host.world.drain_driver_changes().map(|change| change.phase).collect()
}

#[test]
fn every_cause_releases_a_driver_exactly_once_without_any_event() {
    let causes: [fn(&mut Host, Squad, Body); 7] = [
        |host, squad, _| host.world.destroy_squad(squad).unwrap(),
        |host, squad, _| host.world.set_squad_active(squad, false).unwrap(),
        |host, _, unit| host.world.remove_units(&[unit]).unwrap(),
        |host, _, unit| _ = host.muster(&[], &[unit]),
        |host, _, unit| _ = host.world.set_positions([(unit, [f64::NAN; 3])]),
        |host, _, unit| host.edit_body(unit, |it| it.driver_policy = DriverPolicy::Suspended).unwrap(),
        |host, _, unit| {
            let suspend = modifier(|it| it.driver_policy = Some(DriverPolicy::Suspended));
            host.world.bind_inline_modifiers(ModifierTarget::Body(unit), &[suspend]).unwrap();
        },
    ];
    for (cause, accept) in causes.into_iter().flat_map(|cause| [(cause, true), (cause, false)]) {
        let mut host = Host::with(&with(WorldDesc::new(Space::Z_UP, 8), |it| it.capacities.events = 0));
        let (squad, units) = host.squad_in("one", Slots::Authored(&rank(1)));
        assert_eq!(failure(host.world.answer_driver(units[0], true)), ErrorKind::InvalidState);
        host.tick();
        assert_eq!(phases(&mut host), [Activate]);
        host.world.answer_driver(units[0], accept).unwrap();
        host.run(0.2);
        assert_eq!(host.world.next_driver_phase(units[0]), Ok(if accept { Apply } else { Idle }));
        cause(&mut host, squad, units[0]);
        host.world.step(0.1).unwrap();
        // By now some of the causes have passed, and the release still waits.
        host.run(0.2);
        let releases = (0..3).flat_map(|_| phases(&mut host)).filter(|&phase| phase == Release);
        assert_eq!(releases.count(), usize::from(accept));
        assert_ne!(host.world.next_driver_phase(units[0]), Ok(Apply));
    }
}

#[test]
fn a_driver_runs_through_a_reassignment_and_is_not_inherited_with_a_reused_index() {
    let (mut host, squad, units) = Host::in_rank(2);
    units.iter().for_each(|&unit| host.world.answer_driver(unit, true).unwrap());
    host.despawn(units[0]);
    let heir = host.spawn([5.0; 3]);
    host.world.set_squad_shape(squad, &Shape::new(ShapeKind::Ring, 0, 0.0)).unwrap();
    host.tick();
    assert_eq!([heir, units[1]].map(|body| host.world.next_driver_phase(body)), [Ok(Idle), Ok(Apply)]);
}
