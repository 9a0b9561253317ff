//! Backing out: of two squads that stand face to face where they cannot pass, one goes ahead of the other to a lay-by.

use super::Rounds;
use crate::math::{Point, max, min};
use crate::state::State;
use crate::traffic::{Booked, Party};

/// Seconds that the two have stood before one gives in.
const STANDOFF_SECONDS: f32 = 1.0;
/// Squads that are bound to collide act on it once their fronts are this many seconds apart.
const WARNING_SECONDS: f32 = 3.0;
/// The places along the other's way that are tried.
const MOST_TRIES: u32 = 160;
/// A squad backs out for one of lower priority only if that would have this many times as far to go.
const RELUCTANCE: f32 = 3.0;

/// A place where the loser can wait for the winner to pass. *Narrows* are where the two do not fit side by side.
struct LayBy {
    point: Point,
    /// The loser's metres to it, and how many of those are in narrows.
    distance: f32,
    narrows: f32,
    /// How far from the winner's front the first narrows are, if there are any before it.
    first_narrows: Option<f32>,
}

impl State<'_> {
    /// If two squads face each other and stand, or are `bound` to collide, sends one to a lay-by: that with less of the
    /// narrows to go back through, or else with the shorter way.
    #[inline(never)]
    pub(super) fn consider_retreat(&mut self, squads: [u32; 2], bound: bool, rounds: &mut Rounds<'_>) -> Option<()> {
        let [first, second] = squads;
        let (a, b) = (self.traffic.booked(Party::squad(first))?, self.traffic.booked(Party::squad(second))?);
        let is_stuck =
            |it: &Booked<'_>| it.booking.waited > STANDOFF_SECONDS && it.advance(f32::MAX) < 4.0 * it.booking.pace;
        let stand = is_stuck(&a) && is_stuck(&b) && b.booking.blocker() == Some(Party::squad(first));
        let (own, other) = (a.outline(0.0), b.outline(0.0).moved((b.booking.origin - a.booking.origin).level()));
        let is_near = (other.front() - own.front()).length() < WARNING_SECONDS * (a.booking.pace + b.booking.pace);
        let face = own.heading().dot(other.heading()) < 0.0
            && (other.tail() - own.tail()).dot(own.heading() - other.heading()) > 0.0;
        if !face || !(stand || bound && is_near) {
            return None;
        }
        let options = [(first, second, a, b), (second, first, b, a)].map(|(loser, winner, own, other)| {
            let lay_by = self.lay_by(loser, winner, rounds)?;
            let weight = if own.booking.manners.priority > other.booking.manners.priority { RELUCTANCE } else { 1.0 };
            Some(((weight * lay_by.narrows, weight * lay_by.distance), loser, lay_by))
        });
        let is_open = options.iter().flatten().all(|(.., lay_by)| lay_by.first_narrows.is_none());
        let (_, loser, lay_by) = options.into_iter().flatten().reduce(|a, b| if b.0 < a.0 { b } else { a })?;
        // A winner that is still in the open may yet wait or move aside, which costs far less.
        let is_hasty = lay_by.narrows > 0.0 && lay_by.first_narrows != Some(0.0) && !stand;
        if is_open || is_hasty {
            return None;
        }
        self.marches.detour(loser, lay_by.point);
        for squad in squads {
            let booking = self.traffic.squads.get_mut(squad as usize)?;
            (booking.waited, booking.stuck, booking.due) = (0.0, 0.0, 0.5);
        }
        Some(())
    }

    /// The first place on the winner's way, beyond the loser, with room for that beside it.
    fn lay_by(&self, loser: u32, winner: u32, rounds: &mut Rounds<'_>) -> Option<LayBy> {
        let (own, way) = (self.marches.outlook(loser)?, self.marches.outlook(winner)?);
        let terrain = self.terrain(winner, rounds.ground).filter(|_| !own.is_on_detour() && !way.is_on_detour())?;
        let (mover, other) = (self.mover(loser, &own), self.mover(winner, &way));
        let (depth, [_, own_front], [_, front]) =
            (mover.ahead + mover.behind + 2.0 * mover.radius, own.under(), way.under());
        let (stride, aside) = (max(0.25 * depth, 4.0 * mover.radius), 0.5 * (mover.span() + other.span()));
        // Metres of way so far with room on the left and on the right.
        let (mut runs, mut narrows, mut first_narrows) = ([0.0; 2], 0.0, None);
        let between = (own.origin - way.origin).level().length();
        for along in (0..MOST_TRIES).map(|tried| front + tried as f32 * stride) {
            let prospect = way.survey(along, 0.5 * stride, Some(&terrain));
            let ([left, right], [left_run, right_run]) = (prospect.free, runs);
            rounds.operations += 1500;
            // The two may close their files to fit.
            let is_roomy = right - left >= 0.8 * aside;
            if !is_roomy {
                first_narrows = first_narrows.or(Some(along - front));
                narrows += if along > between - own_front { stride } else { 0.0 };
            }
            runs = [(-left, left_run), (right, right_run)]
                .map(|(room, run)| if is_roomy && room >= 0.4 * aside { run + stride } else { 0.0 });
            let side = match runs.map(|run| run >= depth + mover.span() && along > between + depth) {
                [false, false] => continue,
                [true, _] => max(-aside, left + 0.5 * mover.width),
                _ => min(aside, right - 0.5 * mover.width),
            };
            let point = terrain.walk(way.origin + prospect.anchor, prospect.heading.right() * side)?;
            return Some(LayBy { point, distance: along - between, narrows, first_narrows });
        }
        None
    }
}
