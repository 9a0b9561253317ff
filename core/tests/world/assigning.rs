//! Assignment through the world: that it is optimal, and how the budget spreads it over steps.

use maniple::*;

use crate::host::*;
use crate::scenery::*;

/// The most units placed, and then the least cost, over every way to give `costs[unit][slot]` out.
fn brute_force(costs: &[Vec<Option<f64>>], taken: u32) -> (i32, f64) {
    let Some((own, rest)) = costs.split_first() else { return (0, 0.0) };
    let free = own.iter().enumerate().filter(|(slot, _)| taken >> slot & 1 == 0);
    let placed = free.filter_map(|(slot, cost)| {
        let (cost, (count, sum)) = ((*cost)?, brute_force(rest, taken | 1 << slot));
        Some((count - 1, sum + cost))
    });
    placed.fold(brute_force(rest, taken), |best, next| if next < best { next } else { best })
}

fn mean(points: &[Position]) -> Position {
    std::array::from_fn(|k| points.iter().map(|point| point[k]).sum::<f64>() / points.len() as f64)
}

#[test]
fn the_total_cost_is_brute_forces_in_any_order_and_at_any_distance() {
    for seed in 0..400 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut host = Host::with(&WorldDesc::new(Space::UNREAL, 8));
        let tags = ["A", "B", "C"].map(|name| host.tag(name));
        let sets: Vec<Vec<Tag>> =
            (0..8).map(|bits| (0..3).filter(|k| bits >> k & 1 == 1).map(|k| tags[k]).collect()).collect();
        let point = |rng: &mut _| [around(rng, 500.0).round(), around(rng, 500.0).round(), around(rng, 50.0).round()];
        let places: Vec<_> = (0..rng.usize(2..7)).map(|_| point(rng)).collect();
        let masks: Vec<_> = places.iter().map(|_| rng.usize(..8)).collect();
        let slots: Vec<_> = (0..places.len())
            .map(|k| Slot::new(rng.u32(..1000) * 8 + k as u32, places[k].map(|x| x as f32)))
            .zip(&masks)
            .map(|(slot, &mask)| {
                with(slot, |it| (it.weight, it.tags) = (1.0 + (slot.id % 5) as f32 * 0.1, &sets[mask]))
            })
            .collect();
        let formation = host.define("any", &slots);

        let away = if seed % 2 == 0 { 500_000.0 } else { 0.0 };
        let starts: Vec<_> = (0..rng.usize(1..7)).map(|_| with(point(rng), |it| it[0] -= away)).collect();
        let roles: Vec<_> = starts.iter().map(|_| (rng.usize(..8) & rng.usize(..8), rng.usize(..8))).collect();
        let mut units = Vec::new();
        for (&start, &(requires, prefers)) in starts.iter().zip(&roles) {
            let role = host.world.create_role(&sets[requires], &sets[prefers]).unwrap();
            units.push(host.spawn_with(start, |it| it.role = role));
        }
        host.muster(&[formation], &with(units.clone(), |it| rng.shuffle(it)));
        // A unit that stands in its slot already would keep the others from being moved onto the formation.
        let lock = Some(rng.usize(..slots.len()))
            .filter(|&k| away > 0.0 && host.world.lock_slot(units[0], slots[k].id).is_ok());
        host.tick();

        let nearest =
            |a: &Position| places.iter().filter(|&b| a != b).map(|&b| distance(*a, b)).fold(f64::MAX, f64::min);
        let area = (places.iter().map(nearest).sum::<f64>() / places.len() as f64).powi(2);
        let (from, to) = (mean(&starts), mean(&places));
        let cost = |unit: usize, slot: usize| {
            let ((requires, prefers), locked) = (roles[unit], lock == Some(slot));
            let moved = std::array::from_fn(|k| starts[unit][k] - from[k] + to[k]);
            let bonus = 9.0 * f64::from(slots[slot].weight) + 4.0 * f64::from((masks[slot] & prefers).count_ones());
            let legal = masks[slot] & requires == requires && (lock.is_none() || locked == (unit == 0));
            legal.then(|| distance(moved, places[slot]).powi(2) - bonus * area)
        };
        let costs: Vec<Vec<_>> =
            (0..units.len()).map(|unit| (0..slots.len()).map(|slot| cost(unit, slot)).collect()).collect();
        let (mut count, mut sum) = (0, 0.0);
        for (unit, seat) in host.seats(&units).into_iter().enumerate() {
            if let Some(slot) = slots.iter().position(|slot| Seat::Slot(slot.id) == seat) {
                (count, sum) = (count - 1, sum + costs[unit][slot].expect("a rule is broken"));
            }
        }
        let best = brute_force(&costs, 0);
        assert!(count == best.0 && sum - best.1 < 1e-3 * area + 200.0, "seed {seed}: {count} {sum} against {best:?}");
    }
}

fn host_with_budget(budget: u32) -> Host {
    let mut host = Host::new(512);
    host.world.set_settings(&with(WorldSettings::default(), |it| it.assignment_budget = budget)).unwrap();
    host
}

fn large_squad(host: &mut Host, count: u32) -> (Squad, Vec<Body>) {
    let units = host.crowd(count, [0.0; 3]);
    (host.world.form_squad(&units, &Shape::new(ShapeKind::Box, 0, 0.0), EAST).unwrap(), units)
}

/// Steps, without moving a body, until the squad's assignment is done. Returns how many steps that took.
fn finish(host: &mut Host, squad: Squad) -> usize {
    let mut steps = 0;
    while host.info(squad).assigning {
        host.world.step(host.seconds).unwrap();
        steps += 1;
        assert!(steps < 5000, "the assignment never ends");
    }
    steps
}

fn is_seated(host: &Host, unit: Body) -> bool {
    matches!(host.seat(unit), Seat::Slot(_))
}

#[test]
fn a_small_budget_gives_the_same_seats_later_and_units_wait_where_they_are() {
    let play = |budget| {
        let mut host = host_with_budget(budget);
        let (squad, units) = large_squad(&mut host, 150);
        host.tick();
        let waited = host.seat(units[0]) == Seat::Pending && host.worst_error() < 1e-4;
        (finish(&mut host, squad), waited, host.seats(&units))
    };
    let (at_once, spread) = (play(u32::MAX), play(2000));
    assert_eq!((at_once.0, at_once.1), (0, false));
    assert!(spread.0 > 10 && spread.1, "took {} steps", spread.0);
    assert_eq!(spread.2, at_once.2);
}

#[test]
fn changes_in_the_middle_of_a_solve_break_no_rule_and_end_at_the_optimum() {
    for seed in 0..24 {
        let (rng, mut host) = (&mut fastrand::Rng::with_seed(seed), host_with_budget(3000));
        let (squad, mut units) = large_squad(&mut host, 60);
        let back = host.tag("Slot.Back");
        let role = host.world.create_role(&[back], &[]).unwrap();
        host.edit_squad(squad, |it| it.bonuses.stay = 0.0);
        for turn in 0..12 {
            (0..rng.u32(1..8)).for_each(|_| host.world.step(0.01).unwrap());
            let unit = pick(rng, &units);
            match rng.u32(..4) {
                0 => host.despawn(units.swap_remove(rng.usize(..units.len()))),
                1 => {
                    units.push(host.spawn([f64::from(turn), 9.0, 0.0]));
                    host.world.add_units(squad, &units).unwrap();
                }
                2 => host.world.set_squad_shape(squad, &Shape::new(pick(rng, ShapeKind::ALL), 0, 0.0)).unwrap(),
                _ => {
                    host.world.remove_units(&[unit]).unwrap();
                    host.edit_body(unit, |it| it.role = role).unwrap();
                    host.world.add_units(squad, &[unit]).unwrap();
                }
            }
            host.world.audit().unwrap();
        }
        finish(&mut host, squad);
        host.world.audit().unwrap();
        let cost = |unit, id| host.world.explain_assignment(unit, id).unwrap().map_or(f32::INFINITY, |it| it.total());
        let held: Vec<_> =
            host.views(squad).iter().filter(|it| !it.occupant.is_null()).map(|it| (it.occupant, it.slot.id)).collect();
        assert!(!host.seats(&units).contains(&Seat::Pending));
        for (&(a, own), &(b, other)) in held.iter().flat_map(|a| held.iter().map(move |b| (a, b))) {
            assert!(cost(a, own) + cost(b, other) <= cost(a, other) + cost(b, own) + 0.05, "seed {seed}: a swap gains");
        }
    }
}

#[test]
fn no_squad_starves_while_others_keep_asking() {
    let mut host = host_with_budget(3000);
    let squads = [40, 40, 40, 3, 3, 3].map(|count| large_squad(&mut host, count));
    for _ in 0..150 {
        squads.iter().for_each(|(squad, _)| host.world.reassign(*squad).unwrap());
        host.world.step(0.01).unwrap();
    }
    assert_eq!(squads.map(|(_, units)| is_seated(&host, units[0])), [true; 6]);
}

#[test]
fn a_death_in_every_step_keeps_neither_seats_nor_an_about_face_from_a_large_squad() {
    let mut host = host_with_budget(10_000);
    let (squad, mut units) = large_squad(&mut host, 200);
    host.world.set_pivot(squad, &Pose::new([0.0; 3], WEST)).unwrap();
    for _ in 0..100 {
        host.despawn(units.pop().unwrap());
        host.tick();
    }
    assert!(units.iter().filter(|&&unit| is_seated(&host, unit)).count() > 80);
    assert_eq!(host.intent_of(units[0]).facing(), WEST);
}

#[test]
fn a_turn_taken_back_in_the_middle_of_its_solve_reshuffles_nobody() {
    let mut host = host_with_budget(500);
    let (squad, units) = host.squad_in("box", Slots::Shape(Shape::new(ShapeKind::Box, 64, 2.0)));
    finish(&mut host, squad);
    host.world.drain_events().count();
    host.world.set_pivot(squad, &Pose::new([0.0; 3], WEST)).unwrap();
    while !host.info(squad).assigning {
        host.tick();
    }
    host.tick();
    assert_eq!(host.intent_of(units[0]).facing(), EAST);
    host.world.set_pivot(squad, &Pose::new([0.0; 3], EAST)).unwrap();
    finish(&mut host, squad);
    assert_eq!(host.events(EventKind::SlotLost), []);
}
