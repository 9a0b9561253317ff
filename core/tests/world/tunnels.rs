//! Two squads that meet at a tunnel with room for one file.

use maniple::*;

use crate::host::{Actor, EAST, Host, Position, distance};
use crate::routes::Field;

/// The tunnel runs east between these.
const MOUTHS: [f64; 2] = [20.0, 40.0];

struct Meeting {
    field: Field,
    host: Host,
    /// The first goes east, and the second west. Each has nine units, in that order among the actors.
    squads: [Squad; 2],
}

impl Meeting {
    const GOALS: [Position; 2] = [[65.0, -20.0, 0.0], [-5.0, 20.0, 0.0]];

    /// The squads stand so many metres before their mouths.
    fn new([west, east]: [f64; 2], priorities: [u32; 2]) -> Self {
        let field = Field::new(&[[MOUTHS[0], 0.5, MOUTHS[1], 40.0], [MOUTHS[0], -40.0, MOUTHS[1], -1.0]]);
        let mut host = Host::with(&WorldDesc::for_needs(Space::Z_UP, &Needs::new(64, Uses::MARCHING | Uses::CROWD)));
        let squads = [0, 1].map(|side| {
            let (x, mut avoidance) = ([MOUTHS[0] - west, MOUTHS[1] + east][side], Avoidance::default());
            avoidance.priority = priorities[side];
            let place = |unit: u8| [x + 1.2 * (f64::from(unit / 3) - 1.0), 1.2 * (f64::from(unit % 3) - 1.0), 0.0];
            let units: Vec<Body> = (0..9).map(|unit| host.spawn(place(unit))).collect();
            units.iter().for_each(|&unit| host.world.set_avoidance(unit, &avoidance).unwrap());
            host.world.form_squad(&units, &Shape::new(ShapeKind::Box, 9, 1.2), [EAST, [-1.0, 0.0, 0.0]][side]).unwrap()
        });
        Self { field, host, squads }
    }

    fn send(&mut self, side: usize) {
        self.host.world.go_to(self.squads[side], Self::GOALS[side], &March::new(2.0)).unwrap();
    }

    fn pivot(&self, side: usize) -> Position {
        self.host.world.squad(self.squads[side]).unwrap().pivot.position
    }

    /// How far east a squad's units are, on average.
    fn middle(&self, side: usize) -> f64 {
        self.host.actors[9 * side..][..9].iter().map(|actor| actor.position[0]).sum::<f64>() / 9.0
    }

    fn run_until(&mut self, mut is_over: impl FnMut(&mut Self) -> bool) {
        let ends = (0..6000).any(|_| {
            self.field.tick(&mut self.host);
            is_over(self)
        });
        assert!(ends, "the pivots are at {:.1?}", [0, 1].map(|side| self.pivot(side)));
    }

    /// Runs until both stand at their goals. Returns the most metres that each has given up on the way.
    fn finish(&mut self, mut watch: impl FnMut(&mut Self)) -> [f64; 2] {
        let (mut farthest, mut lost) = ([f64::MIN; 2], [0.0f64; 2]);
        self.run_until(|it| {
            watch(it);
            for (side, come) in [it.middle(0), -it.middle(1)].into_iter().enumerate() {
                farthest[side] = farthest[side].max(come);
                lost[side] = lost[side].max(farthest[side] - come);
            }
            it.squads.iter().all(|&squad| it.host.world.march_info(squad).unwrap().phase == MarchPhase::Standing)
        });
        assert!((0..2).all(|side| distance(self.pivot(side), Self::GOALS[side]) < 0.1));
        assert!(self.host.worst_error() < 0.5 && self.host.worst_overlap < 0.05);
        lost
    }
}

#[test]
fn a_squad_that_is_nearly_through_is_not_sent_back_by_one_in_the_open() {
    for (waiting, priority) in [1.8, 2.4, 3.0].into_iter().flat_map(|waiting| [(waiting, 0), (waiting, 1)]) {
        for come in [28.0, 30.0, 32.0, 34.0, 35.0, 36.0] {
            let mut meeting = Meeting::new([10.0, waiting], [0, priority]);
            meeting.send(0);
            meeting.run_until(|it| it.middle(0) > come);
            meeting.send(1);
            let [lost, _] = meeting.finish(|_| {});
            assert!(lost < 1.0, "from {come}, it went back {lost} m for one of priority {priority} at {waiting}");
        }
    }
}

/// Both are in the tunnel before they can see each other.
fn face_to_face(priorities: [u32; 2]) -> Meeting {
    let mut meeting = Meeting::new([5.0, 5.0], priorities);
    let mut crowd = meeting.host.world.crowd_settings();
    crowd.enabled = false;
    meeting.host.world.set_crowd_settings(&crowd).unwrap();
    (0..2).for_each(|side| meeting.send(side));
    meeting.run_until(|it| it.middle(0) > MOUTHS[0] + 2.0);
    crowd.enabled = true;
    meeting.host.world.set_crowd_settings(&crowd).unwrap();
    meeting
}

#[test]
fn of_two_that_meet_in_the_middle_the_one_of_lower_priority_backs_out() {
    for high in 0..2 {
        let lost = face_to_face([0, 1].map(|side| u32::from(side == high))).finish(|_| {});
        assert!(lost[high] < 1.0 && lost[1 - high] > 4.0, "{lost:?}");
    }
}

#[test]
fn an_order_that_comes_while_a_squad_gathers_at_its_lay_by_is_routed_round_the_walls() {
    for metres in 2..12 {
        let (mut meeting, mut last) = (face_to_face([0, 1]), [0.0; 3]);
        meeting.run_until(|it| it.pivot(0)[0] < MOUTHS[0] - f64::from(metres) || it.middle(1) < MOUTHS[0]);
        // One unit is held, so the pivot comes to wait for it. In some of these runs, that is at the lay-by.
        let held = Actor { velocity: [0.0; 3], ..meeting.host.actors[0] };
        meeting.run_until(|it| {
            it.host.actors[0] = held;
            std::mem::replace(&mut last, it.pivot(0)) == last
        });
        meeting.send(0);
        meeting.finish(|it| assert!(it.field.walls.clearance(it.pivot(0)) > 0.0, "in a wall at {:.1?}", it.pivot(0)));
    }
}
