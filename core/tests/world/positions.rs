//! The three ways to give positions agree.

use fastrand::Rng;
use maniple::*;

use crate::host::world_with;

/// A world with gaps among its bodies, and the handles of the living and the dead.
fn populated(space: Space, count: u32) -> (World<'static>, Vec<Body>) {
    let mut desc = WorldDesc::new(space, 40);
    desc.capacities.jobs = 8;
    let mut world = world_with(&desc);
    let settings = BodySettings::new(&space);
    let mut bodies: Vec<_> = (0..count).map(|_| world.create_body([0.0; 3], &settings).unwrap()).collect();
    bodies.iter().skip(2).step_by(5).for_each(|body| world.destroy_body(*body).unwrap());
    bodies.extend([world.create_body([1.0; 3], &settings).unwrap(), Body::NULL, Body::from_bits(1 << 32 | 4000)]);
    (world, bodies)
}

fn any_row(rng: &mut Rng, bodies: &[Body]) -> BodyUpdate {
    let mut row = BodyUpdate::new(bodies[rng.usize(0..bodies.len())], [(); 3].map(|()| rng.f64()));
    match rng.usize(0..24) {
        0 => row.position[rng.usize(0..3)] = [f64::NAN, f64::INFINITY, -1e300][rng.usize(0..3)],
        1 => row.position[0] = 10f64.powi(rng.i32(3..10)),
        2 => row.facing = Some([rng.f32(), -rng.f32(), 0.5]),
        3 => row.velocity = Some([rng.f32(), -rng.f32(), 0.5]),
        4 => row.velocity = Some([f32::NAN; 3]),
        _ => {}
    }
    row
}

#[test]
fn jobs_do_what_one_batch_does_and_a_batch_what_single_calls_do() {
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let (space, count) = ([Space::Z_UP, Space::UNREAL, Space::GODOT][seed as usize % 3], rng.u32(0..40));
        let [(mut whole, bodies), (mut split, _), (mut single, _)] = [(); 3].map(|()| populated(space, count));
        for _ in 0..20 {
            let rows: Vec<_> = (0..rng.usize(0..80)).map(|_| any_row(&mut rng, &bodies)).collect();
            let skipped = whole.set_positions(rows.iter().copied());

            let jobs: Vec<_> = split.position_jobs(rng.u32(1..=8)).unwrap().collect();
            let skipping = jobs.into_iter().rev().map(|job| job.run(rows.iter().copied())).filter(|it| *it).count();
            assert_eq!(skipping > 0, skipped.is_some(), "seed {seed}");
            assert_eq!(split.report_bad_positions(rows.iter().copied()), skipped, "seed {seed}");
            assert_eq!(split.state_hash(), whole.state_hash(), "seed {seed}");
            assert!(split.drain_events().eq(whole.drain_events()), "seed {seed}");

            let refused: Vec<_> = (0..rows.len()).filter(|row| single.set_position(rows[*row]).is_err()).collect();
            assert_eq!(skipped.map(|it| (it.first, it.count)), refused.first().map(|first| (*first, refused.len())));
            for body in bodies.iter().copied() {
                let place = |world: &World<'_>| world.position(body).map(|it| it.position);
                assert_eq!(place(&single), place(&whole), "seed {seed}");
            }
            [&mut whole, &mut split, &mut single].into_iter().for_each(|world| world.step(0.03).unwrap());
        }
    }
}

#[test]
fn a_batch_derives_the_velocity_that_a_single_call_does() {
    let mut rng = Rng::with_seed(1);
    for space in [Space::Z_UP, Space::UNREAL, Space::GODOT] {
        let [(mut whole, bodies), (mut single, _)] = [(); 2].map(|()| populated(space, 30));
        for _ in 0..200 {
            let mut rows: Vec<_> = (0..30).map(|_| any_row(&mut rng, &bodies)).collect();
            rows.retain(|row| single.set_position(*row).is_ok());
            assert_eq!(whole.set_positions(rows), None);
            assert_eq!(single.state_hash(), whole.state_hash());
            [&mut whole, &mut single].into_iter().for_each(|world| world.step(0.03).unwrap());
        }
    }
}
