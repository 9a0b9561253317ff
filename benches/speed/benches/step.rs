//! A whole step for 1,000 units in moving squads, and rollback, the state hash and snapshots beside it.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use maniple::*;

const UNITS: u32 = 1000;
const SECONDS: f32 = 1.0 / 30.0;

/// Squads that walk east at 2 m/s, with bodies that do as their intents say.
struct Army {
    world: World<'static>,
    bodies: Vec<(Body, [f64; 3])>,
    squads: Vec<(Squad, Pose)>,
}

impl Army {
    fn new(squad_size: u32) -> Result<Self> {
        let desc = WorldDesc::new(Space::Z_UP, UNITS);
        let mut world = World::new(vec![0; World::size(&desc)?].leak(), &desc)?;
        let shape = Shape::new(ShapeKind::Box, squad_size, 2.0);
        let formation = world.create_formation(&FormationDesc::new("box"), Slots::Shape(shape))?;
        let (settings, mut bodies, mut squads) = (BodySettings::new(&desc.space), Vec::new(), Vec::new());
        for first in (0..UNITS).step_by(squad_size as usize) {
            let (north, mut units) = (4.0 * f64::from(first), Vec::new());
            for slot in shape.slots().take((UNITS - first) as usize) {
                let position = [slot.offset[0].into(), north - f64::from(slot.offset[1]), 0.0];
                let body = world.create_body(position, &settings)?;
                units.push(body);
                bodies.push((body, position));
            }
            let pivot = Pose::new([0.0, north, 0.0], [1.0, 0.0, 0.0]);
            squads.push((world.create_squad(&SquadDesc::new(pivot, &[formation], &units))?, pivot));
        }
        let mut army = Self { world, bodies, squads };
        (0..100).try_for_each(|_| army.tick()).map(|()| army)
    }

    /// Pivots and positions in, the step, and velocities out.
    fn tick(&mut self) -> Result {
        for (squad, pivot) in &mut self.squads {
            pivot.position[0] += f64::from(2.0 * SECONDS);
            self.world.set_pivot(*squad, pivot)?;
        }
        self.world.set_positions(self.bodies.iter().copied());
        self.world.step(SECONDS)?;
        for (body, position) in &mut self.bodies {
            let velocity = self.world.intent(*body)?.map_or([0.0; 3], |intent| intent.velocity());
            position.iter_mut().zip(velocity).for_each(|(at, speed)| *at += f64::from(speed * SECONDS));
        }
        Ok(())
    }
}

fn step(criterion: &mut Criterion) {
    for squad_size in [16, 4] {
        let mut group = criterion.benchmark_group(format!("squads_of_{squad_size}"));
        let mut army = Army::new(squad_size).unwrap();
        group.bench_function("step", |bencher| bencher.iter(|| army.tick().unwrap()));

        let world = &mut army.world;
        let (mut copy, mut snapshot) = (vec![0; world.rollback_size()], vec![0; world.snapshot_size()]);
        let mut scratch = vec![0; world.snapshot_scratch_size()];
        world.save_snapshot(&mut snapshot).unwrap();
        group.bench_function("rollback_save_and_restore", |bencher| {
            bencher
                .iter(|| world.save_rollback(&mut copy).and_then(|_| world.restore_rollback(black_box(&copy))).unwrap())
        });
        group.bench_function("state_hash", |bencher| bencher.iter(|| world.state_hash()));
        group.bench_function("snapshot_save", |bencher| bencher.iter(|| world.save_snapshot(&mut snapshot).unwrap()));
        group.bench_function("snapshot_restore", |bencher| {
            bencher.iter(|| world.restore_snapshot(&snapshot, &mut scratch).unwrap())
        });
        println!("A rollback copy has {} bytes, and a snapshot {}.", copy.len(), snapshot.len());
    }
}

criterion_group!(benches, step);
criterion_main!(benches);
