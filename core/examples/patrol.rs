//! A zone server with one patrol. The guards spawn before their captain and name him by his spawn id. The server sends
//! a packet only when an intent has changed, and hands a guard back to its own AI when the driver is released.
//!
//! Run it with `cargo run -p maniple --example patrol`.

use maniple::{
    Body, BodySettings, DriverPhase, DriverPolicy, EventKind, FollowDesc, IdKind, Leader, Pattern, Result, Space,
    World, WorldDesc,
};

const TICK: f32 = 0.1;
const CAPTAIN_SPAWN_ID: u64 = 4711;
const CAPTAIN_SPEED: f64 = 2.0;

/// The server's record of a character. Its place in the zone's list is its body's host value.
#[derive(Default)]
struct Npc {
    body: Body,
    position: [f64; 3],
    /// Whether the formation moves it, and not its own AI.
    driven: bool,
    releases: u32,
    packets: u32,
}

struct Zone<'m> {
    world: World<'m>,
    npcs: Vec<Npc>,
    events: Vec<EventKind>,
}

impl Zone<'_> {
    fn spawn(&mut self, position: [f64; 3]) -> Result<Body> {
        let mut settings = BodySettings::new(&self.world.space());
        settings.host_value = self.npcs.len() as u64;
        let body = self.world.create_body(position, &settings)?;
        self.npcs.push(Npc { body, position, ..Npc::default() });
        Ok(body)
    }

    fn tick(&mut self) -> Result {
        let skipped = self.world.set_positions(self.npcs.iter().map(|npc| (npc.body, npc.position)));
        assert_eq!(skipped, None);
        self.world.step(TICK)?;
        self.events.extend(self.world.drain_events().map(|event| event.kind));

        for change in self.world.drain_driver_changes().collect::<Vec<_>>() {
            let npc = &mut self.npcs[change.host_value as usize];
            npc.driven = change.phase == DriverPhase::Activate;
            if npc.driven {
                self.world.answer_driver(npc.body, true)?;
            } else {
                npc.releases += 1;
            }
        }
        for npc in self.npcs.iter_mut().filter(|npc| npc.driven) {
            let Some(intent) = self.world.intent(npc.body)? else { continue };
            npc.packets += u32::from(intent.changed());
            for (axis, speed) in npc.position.iter_mut().zip(intent.velocity()) {
                *axis += f64::from(speed * TICK);
            }
        }
        Ok(())
    }

    fn wait(&mut self, ticks: u32) -> Result {
        (0..ticks).try_for_each(|_| self.tick())
    }

    /// The server moves the captain itself: here, along one axis.
    fn walk_captain(&mut self, axis: usize, metres: f64) -> Result {
        let stride = CAPTAIN_SPEED * f64::from(TICK);
        for _ in 0..(metres.abs() / stride).round() as u32 {
            self.npcs.last_mut().expect("the captain spawns last").position[axis] += stride.copysign(metres);
            self.tick()?;
        }
        Ok(())
    }

    fn set_fighting(&mut self, guard: Body, fighting: bool) -> Result {
        let mut settings = self.world.body_settings(guard)?;
        settings.driver_policy = if fighting { DriverPolicy::Suspended } else { DriverPolicy::Active };
        self.world.set_body_settings(guard, &settings)
    }

    fn count(&self, kind: EventKind) -> usize {
        self.events.iter().filter(|&&seen| seen == kind).count()
    }
}

fn main() -> Result {
    let desc = WorldDesc::new(Space::Z_UP, 16);
    let mut memory = vec![0; World::size(&desc)?];
    let mut zone = Zone { world: World::new(&mut memory, &desc)?, npcs: Vec::new(), events: Vec::new() };

    // The zone takes longer to load than a request would wait, so it stops their clocks.
    zone.world.set_loading(true);
    let order = FollowDesc::new(Leader::Id(IdKind::Spawn, CAPTAIN_SPAWN_ID), Pattern::from_name("wedge"), 3.0, 2.0);
    for position in [[-3.0, 2.0, 0.0], [-3.0, -2.0, 0.0], [-6.0, 3.0, 0.0], [-6.0, -3.0, 0.0]] {
        let guard = zone.spawn(position)?;
        zone.world.follow(guard, &order)?;
    }
    zone.wait(400)?;
    assert!(zone.npcs.iter().all(|guard| !guard.driven));
    let captain = zone.spawn([0.0; 3])?;
    zone.world.set_body_id(captain, IdKind::Spawn, CAPTAIN_SPAWN_ID)?;
    zone.world.set_loading(false);

    // East, then north with one guard held up by a fight, then back south.
    zone.walk_captain(0, 30.0)?;
    assert_eq!(zone.count(EventKind::LeaderBound), 4);
    zone.set_fighting(zone.npcs[0].body, true)?;
    zone.walk_captain(1, 20.0)?;
    assert!(!zone.npcs[0].driven && zone.npcs[0].position[1] < 5.0);
    zone.set_fighting(zone.npcs[0].body, false)?;
    zone.walk_captain(1, 30.0)?;
    zone.walk_captain(1, -30.0)?;
    zone.wait(50)?;

    // The captain stands at (30, 20) and faces south, so his left is east.
    for (guard, [east, north]) in zone.npcs.iter().zip([[32.0, 23.0], [28.0, 23.0], [34.0, 26.0], [26.0, 26.0]]) {
        let [x, y, _] = guard.position;
        println!("a guard stands at ({x:.1}, {y:.1}) after {} packets in 600 ticks", guard.packets);
        assert!((x - east).hypot(y - north) < 0.3 && guard.packets < 300);
    }
    let packets = |zone: &Zone| zone.npcs.iter().map(|npc| npc.packets).sum::<u32>();
    let sent = packets(&zone);
    zone.wait(50)?;
    assert_eq!(packets(&zone), sent, "a patrol at rest sends nothing");

    zone.npcs.pop();
    zone.world.destroy_body(captain)?;
    zone.wait(5)?;
    assert_eq!(zone.count(EventKind::LeaderLost), 4);
    assert!(zone.npcs.iter().map(|guard| (guard.driven, guard.releases)).eq([2, 1, 1, 1].map(|n| (false, n))));
    Ok(())
}

#[test]
fn guards_that_spawn_first_follow_their_captain_until_he_dies() -> Result {
    main()
}
