//! Taken destinations: a squad that nears its goal claims it, or the nearest free place beside it.

use super::Rounds;
use crate::march::Terrain;
use crate::math::{Point, Vec2, max, min};
use crate::state::State;
use crate::traffic::{BookingFlags, Party, Plot};

/// A squad claims its place this many seconds before it gets there. Until then, whoever stands there may yet leave.
const CLAIM_SECONDS: f32 = 14.0;
/// The room, in its units' radii, that a squad leaves beside another and beside walls; and by how many of its own radii it
/// would go farther to do better. The most is enough to turn into its facing, and the second lets a body pass.
const ROOMS: [Room; 3] = [
    Room { gap: 5.0, from_walls: 3.5, penalty: 0.0 },
    Room { gap: 3.0, from_walls: 3.5, penalty: 1.0 },
    Room { gap: 3.0, from_walls: 0.0, penalty: 3.0 },
];
/// Places are tried in this many rings round the goal, each a quarter of a squad farther out.
const RINGS: i32 = 24;
/// A place in front of an enemy is looked for in this many steps of half a radius.
const MOST_STEPS_BACK: u32 = 200;
/// The cosines and sines of the turns from its own side by which it looks for room there.
const SIDES: [[f32; 2]; 7] =
    [[1.0, 0.0], [0.87, 0.5], [0.87, -0.5], [0.5, 0.87], [0.5, -0.87], [0.0, 1.0], [0.0, -1.0]];
/// A metre farther to walk counts for this much of a metre farther from the goal.
const WALKING: f32 = 0.25;

struct Room {
    gap: f32,
    from_walls: f32,
    penalty: f32,
}

impl State<'_> {
    /// Returns whether the squad's path has changed.
    pub(super) fn claim_destination(&mut self, squad: u32, rounds: &mut Rounds<'_>) -> bool {
        let Some((outlook, &old)) = self.marches.outlook(squad).zip(self.traffic.squads.get(squad as usize)) else {
            return false;
        };
        let ((goal, facing), mover) = (outlook.destination(), self.mover(squad, &outlook));
        let plot = Plot::new(Vec2::ZERO, facing, self.extent_of(squad));
        let is_same = old.order == outlook.march.progress.plans
            || ((old.origin - goal).level() + old.rest.centre - plot.centre).length() < mover.radius;
        // A claim holds against those on their way, but not against a squad that has come to stand there all the same.
        let is_claimed = is_same && old.flags.contains(BookingFlags::CLAIMED);
        if is_claimed && self.holder_among(BookingFlags::STANDS, squad, goal, &plot, 0.0, rounds).is_none() {
            return false;
        }
        let is_near =
            outlook.is_last_leg() && mover.remaining <= max(CLAIM_SECONDS * mover.pace, 4.0 * plot.half.length());
        let holder =
            (is_near && outlook.ends_at_goal()).then(|| self.holder(squad, goal, &plot, 0.0, rounds)).flatten();
        let from = (outlook.origin - goal).level();
        let place = holder.and_then(|holder| {
            let is_enemy = self.units.members.get(squad).first().is_some_and(|own| self.holds_ground(holder, own.body));
            let facing_it =
                is_enemy.then(|| self.place_before(squad, goal, &plot, from, mover.radius, rounds)).flatten();
            facing_it.or_else(|| self.free_place(squad, goal, &plot, from, mover.radius, rounds))
        });
        let Some(booking) = self.traffic.squads.get_mut(squad as usize) else { return false };
        booking.flags.set(BookingFlags::CLAIMED, is_near);
        let Some(place) = place else { return false };
        booking.rest = plot.moved((place - booking.origin).level());
        booking.bounds = booking.bounds.join(booking.rest.outline().bounds());
        self.marches.move_goal(squad, place, facing);
        // The index has yet to hear of the new place, so the other reviews wait for the next step.
        rounds.operations = u32::MAX / 2;
        true
    }

    /// The spokesman of a group that has claimed ground within `gap` of a plot, which is measured from `origin`.
    fn holder(&self, squad: u32, origin: Point, plot: &Plot, gap: f32, rounds: &mut Rounds<'_>) -> Option<u32> {
        self.holder_among(BookingFlags::empty(), squad, origin, plot, gap, rounds)
    }

    /// The same, of the groups that have these flags.
    fn holder_among(
        &self,
        flags: BookingFlags,
        squad: u32,
        origin: Point,
        plot: &Plot,
        gap: f32,
        rounds: &mut Rounds<'_>,
    ) -> Option<u32> {
        let (manners, mut holder) = (self.traffic.squads.get(squad as usize)?.manners, None);
        self.traffic.booked.overlapping(origin, plot.outline().bounds().grown(gap), |party| {
            let Some(other) = self.traffic.booked(Party(party)).filter(|_| Party(party) != Party::squad(squad)) else {
                return;
            };
            let (booking, offset) = (other.booking, other.booking.origin - origin);
            let holds = booking.flags.contains(BookingFlags::CLAIMED | flags)
                && manners.avoids(booking.manners)
                && (offset.z + other.height(f32::MAX)).abs()
                    < self.crowd.settings.floor_height() + 0.5 * plot.half.length()
                && plot.touches(&booking.rest.moved(offset.level()), gap);
            holder = holder.or(holds.then_some(booking.spokesman));
            rounds.operations += 100;
        });
        holder
    }

    /// The last free place on the straight way to the goal from `from`, so that the front ranks meet. If the enemy stands
    /// in the open, the squad comes at it from a side where it does not shut a door.
    fn place_before(
        &self,
        squad: u32,
        goal: Point,
        plot: &Plot,
        from: Vec2,
        radius: f32,
        rounds: &mut Rounds<'_>,
    ) -> Option<Point> {
        let terrain = self.terrain(squad, rounds.ground);
        let mut last_free = |from: Vec2| {
            let mut offsets = (1..=MOST_STEPS_BACK).map(|step| from.limited(0.5 * radius * step as f32));
            offsets.find(|&offset| self.holder(squad, goal, &plot.moved(offset), 0.25 * radius, rounds).is_none())
        };
        let open = |offset: Vec2| open_place(terrain.as_ref(), goal, plot, offset, ROOMS[0].from_walls * radius);
        let mut sides = SIDES.iter().map(|&[along, aside]| from * along + from.right() * aside);
        let roomy = open(Vec2::ZERO).and_then(|_| sides.find_map(|from| open(last_free(from)?)));
        roomy.or_else(|| terrain.as_ref()?.walk(goal, last_free(from)?))
    }

    /// The free place, in sight of the goal, that is nearest to it and to the squad, which is at `from`.
    #[inline(never)]
    fn free_place(
        &self,
        squad: u32,
        goal: Point,
        plot: &Plot,
        from: Vec2,
        radius: f32,
        rounds: &mut Rounds<'_>,
    ) -> Option<Point> {
        let stride = (plot.half + Vec2::new(0.51, 0.51) * (ROOMS[0].gap * radius)) * 0.5;
        let terrain = self.terrain(squad, rounds.ground);
        let mut best = (f32::MAX, None);
        for ring in 1..=RINGS {
            if ring as f32 * min(stride.x, stride.y) > best.0 {
                break;
            }
            let square = (-ring..=ring).flat_map(|x| (-ring..=ring).map(move |y| (x, y)));
            for (x, y) in square.filter(|(x, y)| x.abs().max(y.abs()) == ring) {
                let offset = plot.heading * (x as f32 * stride.x) + plot.heading.right() * (y as f32 * stride.y);
                for Room { gap, from_walls, penalty } in ROOMS {
                    let cost = offset.length() + WALKING * (offset - from).length() + penalty * plot.half.length();
                    if cost < best.0 && self.holder(squad, goal, &plot.moved(offset), gap * radius, rounds).is_none() {
                        rounds.operations += 3000;
                        let place = open_place(terrain.as_ref(), goal, plot, offset, from_walls * radius);
                        best = place.map_or(best, |place| (cost, Some(place)));
                    }
                }
            }
        }
        best.1
    }
}

/// The point at `offset` from the goal, if a plot there is in sight of it and has `room` from walls.
fn open_place(terrain: Option<&Terrain<'_>>, goal: Point, plot: &Plot, offset: Vec2, room: f32) -> Option<Point> {
    let Some(terrain) = terrain else { return Some(goal + offset.with_height(0.0)) };
    let (place, half) = (terrain.walk(goal, offset)?, plot.half + Vec2::new(room, room));
    let corner = |[ahead, aside]: [f32; 2]| {
        plot.centre + plot.heading * (ahead * half.x) + plot.heading.right() * (aside * half.y)
    };
    let corners = [[1.0, 1.0], [1.0, -1.0], [-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]].map(corner);
    let fits = corners
        .array_windows()
        .all(|&[from, to]| terrain.walk(place, from).and_then(|it| terrain.walk(it, to - from)).is_some());
    fits.then_some(place)
}
