//! Seeded crowds of every size, speed and step length, among walls and on two floors.

use fastrand::Rng;
use maniple::Walk;

use crate::arena::*;

/// A number from `low` to `high`, as likely in each octave.
fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low * (high / low).powf(rng.f64())
}

/// Places for discs of these radii, as near to a point as they fit with `gap` between them.
fn pack(rng: &mut Rng, radii: &[f64], [x, y]: [f64; 2], gap: f64, walls: &[[f64; 4]]) -> Vec<Vector> {
    let mut order: Vec<_> = (0..radii.len()).collect();
    rng.shuffle(&mut order);
    let mut places = vec![[f64::INFINITY; 3]; radii.len()];
    for body in order {
        let radius = radii[body];
        let spiral = (0..).map(|turn| {
            let (reach, (sin, cos)) = (0.12 * radius * f64::from(turn).sqrt(), (2.399_963 * f64::from(turn)).sin_cos());
            [x + reach * cos, y + reach * sin, 0.0]
        });
        places[body] = { spiral }
            .find(|&at| {
                walls.iter().all(|wall| room_from(wall, at) > radius + 0.02)
                    && places.iter().zip(radii).all(|(&other, size)| length(minus(at, other)) >= radius + size + gap)
            })
            .unwrap();
    }
    places
}

/// The densest packing of equal discs, in a random order.
fn honeycomb(rng: &mut Rng, count: usize, radius: f64, [x, y]: [f64; 2]) -> Vec<Vector> {
    let (files, pitch) = (count.isqrt(), 2.000_01 * radius);
    let place = |index: usize| {
        let (row, column) = ((index / files) as f64, (index % files) as f64 + 0.5 * (index / files % 2) as f64);
        [x + (column - files as f64 / 2.0) * pitch, y + (row - files as f64 / 2.0) * pitch * 0.75f64.sqrt(), 0.0]
    };
    let mut places: Vec<_> = (0..count).map(place).collect();
    rng.shuffle(&mut places);
    places
}

/// Plays a seed, and says what went wrong.
fn play(seed: u64, instant: bool) -> Result<Arena, String> {
    let rng = &mut Rng::with_seed(seed);
    let (hz, lag, uneven) = (between(rng, 10.0, 144.0), [0, 0, 1, 2, 3][rng.usize(..5)], [0.0, 0.3][rng.usize(..2)]);
    // What is late is taken to have been accelerated to.
    let lag = if instant { 0 } else { lag };
    let mut arena = Arena::with(128, |_, crowd| crowd.lag_steps = lag);
    arena.instant = instant;
    let (smallest, alike) = (between(rng, 0.2, 1.5), rng.u8(..4) == 0);
    let largest = if alike { smallest } else { between(rng, smallest, 3.0) };
    let (floors, count) = (&[0.0, 4.0][..rng.usize(1..=2)], rng.usize(8..=40));
    let span = 1.6 * largest * (count as f64).sqrt() + 2.0;

    // A wall across the middle, with one door that the largest body fits through.
    let (half_door, walled) = (largest * between(rng, 1.3, 5.0), rng.bool());
    let walls = [[-0.5, half_door, 0.5, 1e3], [-0.5, -1e3, 0.5, -half_door]];
    let walls = &walls[..if walled { 2 } else { 0 }];
    if walled {
        arena.build(6.0 * span, walls, floors);
    }
    let mut slowest = f64::MAX;
    for &floor in floors {
        let radii: Vec<_> = (0..count).map(|_| between(rng, smallest, largest)).collect();
        let (gap, split) = (largest * [0.0, 0.2, 1.0][rng.usize(..3)], rng.usize(count / 2..=count));
        let places = |rng: &mut Rng, side: f64, gap: f64, tight: bool| -> Vec<Vector> {
            let parts = [(&radii[..split], side), (&radii[split..], -side)].map(|(radii, side)| match tight {
                true if !radii.is_empty() => honeycomb(rng, radii.len(), largest, [1.5 * side * span, 0.0]),
                _ => pack(rng, radii, [1.5 * side * span, 0.0], gap, walls),
            });
            parts.concat()
        };
        let (starts, goals) = (places(rng, -1.0, gap, alike), places(rng, 1.0, gap.max(0.2 * largest), false));
        for ((&radius, start), goal) in radii.iter().zip(starts).zip(goals) {
            let (speed, acceleration) = (between(rng, 1.0, 15.0), between(rng, 3.0, 40.0));
            let actor = arena.spawn([start[0], start[1], floor], [radius, speed, acceleration]);
            arena.send(actor, [goal[0], goal[1], floor], &Walk::default());
            slowest = slowest.min(speed);
        }
    }
    // Time for the slowest to cross three times, and for all to pass one after another.
    let limit = 30.0 + (9.0 * span + 4.0 * largest * count as f64) / slowest;
    let mut rested = 0.0;
    while arena.now < limit && rested < 1.0 {
        arena.seconds = ((1.0 + uneven * (2.0 * rng.f64() - 1.0)) / hz) as f32;
        arena.tick();
        rested = if arena.fastest() < 1e-6 && arena.farthest() < 0.3 { rested + f64::from(arena.seconds) } else { 0.0 };
    }
    let Arena { overlap, in_wall, now, .. } = arena;
    if overlap < 0.05 && in_wall < 0.05 && rested >= 1.0 {
        return Ok(arena);
    }
    let astray = arena.actors.iter().filter(|actor| length(minus(actor.at, actor.goal)) > 0.3).count();
    Err(format!(
        "seed {seed} ({hz:.0} Hz ±{uneven}, lag {lag}, radii {smallest:.1} to {largest:.1}, door {:.1}): overlap {overlap:.3}, \
         in a wall {in_wall:.3}; after {now:.0} of {limit:.0} s, {astray} of {} up to {:.1} m astray, at up to {:.2} m/s",
        if walled { 2.0 * half_door } else { f64::INFINITY },
        arena.actors.len(),
        arena.farthest(),
        arena.fastest()
    ))
}

fn hold(seeds: impl IntoIterator<Item = u64>) {
    let faults: Vec<_> = seeds.into_iter().filter_map(|seed| play(seed, false).err()).collect();
    assert!(faults.is_empty(), "{} failed:\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn mixed_crowds_never_overlap_and_all_arrive_and_rest() {
    hold(0..12);
}

#[test]
fn so_do_bodies_that_take_a_velocity_at_once() {
    let faults: Vec<_> = (0..8).chain([30, 41, 49, 52, 81, 87]).filter_map(|seed| play(seed, true).err()).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn fast_bodies_with_late_intents_do_not_overshoot_a_door() {
    hold([180, 619, 703, 940]);
}

#[test]
fn a_fast_body_does_not_cut_across_one_that_brakes_beside_it() {
    hold([29, 80]);
}

#[test]
fn neither_a_chain_nor_an_arch_of_bodies_jams_a_door() {
    hold([686, 697, 740]);
}

#[test]
#[ignore = "it takes minutes"]
fn a_thousand_mixed_crowds_do_so_too() {
    hold(0..1000);
}
