//! The cost per follower of requests by id, of waiting in the queue and of a step, at four followers to a leader.

use std::time::Duration;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use maniple::*;

const SECONDS: f32 = 1.0 / 30.0;

/// Each leader is followed in `bodies` by its four followers, and has its number as its location id.
struct Zone {
    world: World<'static>,
    bodies: Vec<(Body, [f64; 3])>,
    tick: u32,
}

impl Zone {
    fn new(followers: u32) -> Result<Self> {
        let desc = WorldDesc::new(Space::Z_UP, followers / 4 * 5);
        let mut world = World::new(vec![0; World::size(&desc)?].leak(), &desc)?;
        let mut bodies = Vec::new();
        for leader in 1..=followers / 4 {
            for rank in 0..5 {
                let position = [-3.0 * f64::from(rank), 40.0 * f64::from(leader), 0.0];
                let body = world.create_body(position, &BodySettings::new(&desc.space))?;
                world.set_body_id(body, IdKind::Location, if rank == 0 { leader.into() } else { 0 })?;
                bodies.push((body, position));
            }
        }
        Ok(Self { world, bodies, tick: 0 })
    }

    /// Queues a request for every follower, in all seven patterns. No body has an id of the default kind.
    fn request(&mut self, kind: IdKind) -> Result {
        for (leader, party) in (1u32..).zip(self.bodies.chunks(5)) {
            let desc = FollowDesc::new(Leader::Id(kind, leader.into()), Pattern::from_number(leader % 7), 3.0, 2.0);
            party[1..].iter().try_for_each(|&(follower, _)| self.world.follow(follower, &desc))?;
        }
        Ok(())
    }

    /// Positions in, the step, and velocities out. Leaders walk at 2 m/s round octagons, each in its own phase.
    fn tick(&mut self) -> Result {
        const WAYS: [[f32; 3]; 8] = {
            let (s, d) = (2.0, std::f32::consts::SQRT_2);
            [[s, 0., 0.], [d, d, 0.], [0., s, 0.], [-d, d, 0.], [-s, 0., 0.], [-d, -d, 0.], [0., -s, 0.], [d, -d, 0.]]
        };
        self.world.set_positions(self.bodies.iter().copied());
        self.world.step(SECONDS)?;
        for (index, (body, position)) in (0u32..).zip(&mut self.bodies) {
            let way = || WAYS[(self.tick + index % 239) as usize / 240 % 8];
            let velocity = self.world.intent(*body)?.map_or_else(way, |intent| intent.velocity());
            position.iter_mut().zip(velocity).for_each(|(at, speed)| *at += f64::from(speed * SECONDS));
        }
        self.tick += 1;
        Ok(())
    }
}

fn following(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("following");
    group.sample_size(10).warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(2));
    for followers in [1_000, 10_000, 100_000] {
        let (mut zone, id) = (Zone::new(followers).unwrap(), |name| BenchmarkId::new(name, followers));
        group.throughput(Throughput::Elements(followers.into()));

        zone.world.set_loading(true);
        zone.request(IdKind::Spawn).unwrap();
        group.bench_function(id("waiting"), |bencher| bencher.iter(|| zone.world.step(SECONDS).unwrap()));

        group.bench_function(id("request_bind_and_step"), |bencher| {
            bencher.iter(|| zone.request(IdKind::Location).and_then(|()| zone.world.step(SECONDS)).unwrap())
        });

        zone.request(IdKind::Location).unwrap();
        (0..300).try_for_each(|_| zone.tick()).unwrap();
        group.bench_function(id("frame"), |bencher| bencher.iter(|| zone.tick().unwrap()));
    }
}

criterion_group!(benches, following);
criterion_main!(benches);
