//! Small scenes and readings that the tests of squads share.

use maniple::*;

use crate::host::*;

pub const WEST: [f32; 3] = [-1.0, 0.0, 0.0];

/// `value` after an edit, for structs that cannot be written as literals.
pub fn with<T>(mut value: T, edit: impl FnOnce(&mut T)) -> T {
    edit(&mut value);
    value
}

pub fn failure<T>(result: Result<T>) -> ErrorKind {
    result.err().expect("the call should fail").kind()
}

#[track_caller]
pub fn assert_near<T: Into<f64> + Copy>(found: [T; 3], expected: Position, tolerance: f64) {
    let found = found.map(Into::into);
    assert!(distance(found, expected) <= tolerance, "{found:?} is not {expected:?}");
}

/// From `-reach` to `reach`.
pub fn around(rng: &mut fastrand::Rng, reach: f64) -> f64 {
    (2.0 * rng.f64() - 1.0) * reach
}

/// One of `items`; a null handle if there are none.
pub fn pick<T: Copy + Default>(rng: &mut fastrand::Rng, items: &[T]) -> T {
    rng.choice(items).copied().unwrap_or_default()
}

/// A rank of slots 2 m apart, with the ids 10, 20 and so on from the left.
pub fn rank(count: u32) -> Vec<Slot<'static>> {
    (1..=count).map(|n| Slot::new(10 * n, [0.0, 2.0 * n as f32 - 1.0 - count as f32, 0.0])).collect()
}

impl Host {
    /// A host whose squad has stood in a [`rank`] for a step, with its events drained.
    pub fn in_rank(count: u32) -> (Self, Squad, Vec<Body>) {
        let mut host = Self::new(32);
        let (squad, units) = host.squad_in("rank", Slots::Authored(&rank(count)));
        host.tick();
        host.world.drain_events().count();
        (host, squad, units)
    }

    /// Bodies in a loose cluster.
    pub fn crowd(&mut self, count: u32, centre: Position) -> Vec<Body> {
        let cluster = with(Shape::new(ShapeKind::Scatter, count, 1.2), |it| it.seed = self.actors.len() as u32);
        cluster.slots().map(|slot| self.spawn(std::array::from_fn(|k| centre[k] + f64::from(slot.offset[k])))).collect()
    }

    pub fn define(&mut self, id: &str, slots: &[Slot]) -> Formation {
        self.world.create_formation(&FormationDesc::new(id), Slots::Authored(slots)).unwrap()
    }

    /// A squad at the origin, facing east.
    pub fn muster(&mut self, formations: &[Formation], units: &[Body]) -> Squad {
        self.world.create_squad(&SquadDesc::new(Pose::default(), formations, units)).unwrap()
    }

    pub fn tag(&mut self, name: &str) -> Tag {
        self.world.register_tag(name).unwrap()
    }

    pub fn edit_body(&mut self, body: Body, edit: impl FnOnce(&mut BodySettings)) -> Result {
        self.world.set_body_settings(body, &with(self.world.body_settings(body)?, edit))
    }

    pub fn edit_squad(&mut self, squad: Squad, edit: impl FnOnce(&mut SquadSettings)) {
        self.world.set_squad_settings(squad, &with(self.world.squad_settings(squad).unwrap(), edit)).unwrap();
    }

    pub fn edit_steering(&mut self, squad: Squad, edit: impl FnOnce(&mut Steering)) {
        self.world.set_steering(squad, &with(self.world.steering(squad).unwrap(), edit)).unwrap();
    }

    /// Puts the pivot `east` metres from the origin, without a velocity.
    pub fn send(&mut self, squad: Squad, east: f64) {
        self.world.teleport_pivot(squad, &Pose::new([east, 0.0, 0.0], EAST)).unwrap();
    }

    pub fn seat(&self, body: Body) -> Seat {
        self.world.unit(body).unwrap().unwrap().seat
    }

    pub fn seats(&self, bodies: &[Body]) -> Vec<Seat> {
        bodies.iter().map(|&body| self.seat(body)).collect()
    }

    pub fn intent_of(&self, body: Body) -> Intent<'_> {
        self.world.intent(body).unwrap().expect("the body should have an intent")
    }

    pub fn info(&self, squad: Squad) -> SquadInfo {
        self.world.squad(squad).unwrap()
    }

    pub fn views(&self, squad: Squad) -> Vec<SlotView<'_>> {
        self.world.slots(squad, &SlotQuery::default()).unwrap().collect()
    }
}
