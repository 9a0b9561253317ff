//! One marching squad's review: it charts the others, searches, and books.

use bytemuck::Zeroable;

use super::Rounds;
use crate::crowd::{CrowdFlags, Hostility};
use crate::march::ProgressFlags;
use crate::math::{Point, Vec2, max, min};
use crate::memory::prefetch_lines;
use crate::state::State;

use crate::traffic::*;

/// Beats between reviews: of a squad that nobody hinders, and of one that somebody does. They are whole, so that a
/// squad which is changing lanes is found in one.
const CALM_BEATS: f32 = 3.0;
const BUSY_BEATS: f32 = 2.0;
/// Once nobody in its queue has moved for this many seconds, a squad's fear of collisions halves in each second.
/// Squads that press on any sooner crowd into a tunnel together, and jam it.
const PATIENCE_SECONDS: f32 = 16.0;
/// About the instructions of laying a course and booking it, and of one search.
pub(super) const COURSE_OPERATIONS: u32 = 40_000;
pub(super) const SEARCH_OPERATIONS: u32 = 20_000;

/// A squad under review. Its chart is measured from `booking.origin`.
pub(super) struct Planner {
    pub squad: u32,
    /// As it will be booked, but for the plan.
    pub booking: Booking,
    /// Whether it is so near its goal that it walks straight there, whatever it is told.
    pub is_committed: bool,
}

impl Planner {
    pub fn solve(&self, chart: &Chart, clashes: &Clashes, search: &mut Search, rounds: &mut Rounds<'_>) -> Schedule {
        let (course, goal) = (&chart.course, chart.course.goal as usize);
        let straight_on = Schedule::unhindered(goal);
        if self.is_committed || (course.first_lane() == MIDDLE && straight_on.meets(&clashes.brushes).is_none()) {
            return straight_on;
        }
        rounds.operations += SEARCH_OPERATIONS;
        let halvings = max(self.booking.stuck - PATIENCE_SECONDS, 0.0) as u32;
        let collision = COLLISION >> halvings.min(15);
        search.solve(&Problem { clashes, tolls: &course.tolls, first_lane: course.first_lane(), goal, collision })
    }

    /// The booking and the beats of a plan, and how many of those count.
    pub fn write(&self, course: &Course, plan: &Schedule) -> (Booking, [Beat; BEATS], usize) {
        let (mut booking, mut beats) = (self.booking, [Beat::zeroed(); BEATS]);
        let mut before: Option<(Cell, Beat)> = None;
        let mut count = 0;
        for (beat, &cell) in beats.iter_mut().zip(&plan.cells) {
            let has_arrived = |cell: Cell| u32::from(cell.row) == course.goal && usize::from(cell.lane) == MIDDLE;
            if before.is_some_and(|(cell, _)| has_arrived(cell)) {
                booking.flags.insert(BookingFlags::ARRIVES);
                break;
            }
            *beat = before.filter(|before| before.0 == cell).map(|before| before.1).unwrap_or_else(|| {
                let [along, height] = course.pivot(cell.row.into());
                Beat::new(&course.outline(cell), [height, along, course.shift(cell.lane.into())], booking.grain)
            });
            let seconds = count as f32 * course.beat;
            // One that only steps back to the middle at its goal waits for nobody.
            if before.is_some_and(|(before, _)| before.row == cell.row) && u32::from(cell.row) != course.goal {
                (booking.waits_until, booking.busy_until) = (seconds, seconds);
            } else if usize::from(cell.lane) != MIDDLE {
                booking.busy_until = seconds;
            }
            (before, count) = (Some((cell, *beat)), count + 1);
        }
        beats[0].shift = (course.mover.shift / booking.grain) as i16;
        (booking, beats, count)
    }
}

impl State<'_> {
    #[inline(never)]
    pub(super) fn review(&mut self, squad: u32, desk: &mut Desk, rounds: &mut Rounds<'_>) {
        let Desk { charts: [chart, _], clashes: [clashes, ..], search } = desk;
        rounds.operations += 1;
        self.turn_shift(squad);
        if self.claim_destination(squad, rounds) {
            return;
        }
        let Some(mut planner) = self.chart(squad, chart, rounds) else { return };
        let blocker = self.mark_others(&planner, None, chart, clashes, rounds);
        planner.booking.blocker = blocker.map_or(0, |party| party.0 + 1);
        if let Some(blocker) = blocker.and_then(|party| self.traffic.booked(party)) {
            planner.booking.stuck = min(planner.booking.stuck, blocker.booking.stuck + 2.0 * BUSY_BEATS);
        }
        let plan = planner.solve(chart, clashes, search, rounds);
        let collides = plan.meets(&clashes.collides).is_some();
        self.book(&planner, &chart.course, &plan);
        if let Some(partner) = blocker.and_then(Party::as_squad).filter(|_| planner.wants_deal(&plan, collides)) {
            self.offer_deals(planner, plan, partner, desk, rounds);
        }
    }

    /// Under a new order, keeps the part of a squad's shift that is still to its side.
    fn turn_shift(&mut self, squad: u32) -> Option<()> {
        let (booked, outlook) = (self.traffic.booked(Party::squad(squad))?, self.marches.outlook(squad)?);
        if booked.marches() && booked.booking.order != outlook.march.progress.plans {
            let kept = booked.outline(0.0).heading().dot(outlook.lanes(0.0).heading);
            self.marches.get_mut(squad)?.progress.signal.shift *= kept;
        }
        Some(())
    }

    /// Lays a squad's course.
    pub(super) fn chart(&self, squad: u32, chart: &mut Chart, rounds: &mut Rounds<'_>) -> Option<Planner> {
        let (way, old) = (self.marches.outlook(squad)?, *self.traffic.squads.get(squad as usize)?);
        let blocker = old.blocker().and_then(|party| self.traffic.booked(party));
        let widest = blocker.map_or(0.0, |blocker| {
            if blocker.marches() || !self.opens_for(blocker.booking, &old) { blocker.booking.span } else { 0.0 }
        });
        let (course, mover) = (&mut chart.course, self.mover(squad, &way));
        let terrain = self.terrain(squad, rounds.ground);
        course.lay(&mover, widest, &mut |along, half| way.survey(along, half, terrain.as_ref()).into());
        rounds.operations += COURSE_OPERATIONS;
        let (manners, spokesman) = self.manners_among(self.units.members.get(squad));
        let (goal, facing) = way.destination();
        let (rest, mut bounds) =
            (Plot::new((goal - way.origin).level(), facing, self.extent_of(squad)), course.bounds());
        if (course.goal as usize) < BEATS {
            bounds = bounds.join(rest.outline().bounds());
        }
        let was_marching = !self.traffic.beats.get(squad).is_empty();
        let booking = Booking {
            origin: way.origin,
            rest,
            bounds,
            beat: course.beat,
            grain: (bounds.half().x + bounds.half().y + mover.pace * course.beat * BEATS as f32) / 8000.0,
            along: way.march.order.along,
            pace: mover.pace,
            span: mover.span(),
            blocker: old.blocker,
            waited: old.waited,
            stuck: if was_marching { old.stuck } else { 0.0 },
            truce: old.truce,
            manners,
            spokesman,
            order: way.march.progress.plans,
            flags: BookingFlags::PRESENT | (old.flags & BookingFlags::CLAIMED),
            ..Booking::zeroed()
        };
        chart.prepare(self.crowd.settings.floor_height());
        Some(Planner { squad, booking, is_committed: way.march.progress.flags.contains(ProgressFlags::GLIDING) })
    }

    /// Whether one body holds its ground against another.
    pub(super) fn holds_ground(&self, body: u32, against: u32) -> bool {
        !self.crowd.settings.flags.contains(CrowdFlags::ENEMIES_YIELD)
            && self.teams.agents.usage().live > 0
            && self.teams.refuses(&self.tags, body, against)
    }

    /// Whether a group that stands makes way for a squad.
    fn opens_for(&self, group: &Booking, squad: &Booking) -> bool {
        group.manners.priority <= squad.manners.priority && !self.holds_ground(group.spokesman, squad.spokesman)
    }

    /// Whether a squad has been sent at an enemy, whom it then does not go round.
    fn attacks(&self, squad: &Booking, group: &Booking) -> bool {
        let offset = (group.origin - squad.origin).level();
        let is_there = (offset - squad.rest.centre).length() < 0.5 * (squad.span + group.span);
        let ends_there = group.flags.contains(BookingFlags::CLAIMED)
            && squad.rest.touches(&group.rest.moved(offset), 0.2 * squad.span);
        (is_there || ends_there) && self.holds_ground(group.spokesman, squad.spokesman)
    }

    /// A group, as the squad that plans sees it.
    pub(super) fn other<'b>(&self, planner: &Planner, booked: Booked<'b>) -> Other<'b> {
        let (offset, opens) =
            (booked.booking.origin - planner.booking.origin, self.opens_for(booked.booking, &planner.booking));
        let is_hostile =
            !opens && booked.marches() && self.holds_ground(booked.booking.spokesman, planner.booking.spokesman);
        Other { booked, offset, opens, is_hostile, lanes: LaneSet::MAX }
    }

    /// Fills `clashes` with every group but `except`. Returns the one that the squad is held by, if any.
    pub(super) fn mark_others(
        &self,
        planner: &Planner,
        except: Option<Party>,
        chart: &Chart,
        clashes: &mut Clashes,
        rounds: &mut Rounds<'_>,
    ) -> Option<Party> {
        *clashes = Clashes::zeroed();
        let (own, body) =
            (&planner.booking, chart.course.outline(Cell { row: 0, lane: chart.course.first_lane() as u8 }));
        let mut first = None;
        self.traffic.booked.overlapping(own.origin, own.bounds, |party| {
            let party = Party(party);
            let booked =
                self.traffic.booked(party).filter(|_| party != Party::squad(planner.squad) && Some(party) != except);
            let Some(booked) = booked.filter(|booked| own.manners.avoids(booked.booking.manners)) else { return };
            prefetch_lines::<{ (BEATS * size_of::<Beat>()).div_ceil(64) }>(booked.beats.as_ptr(), 0);
            if booked.marches() && follows(booked, own.origin, &body) || self.attacks(own, booked.booking) {
                return;
            }
            let other = self.other(planner, booked);
            let hinders = chart.mark(self.backend, &other, clashes, &mut rounds.operations);
            // Friends who stand will part, so the squad's deals and its patience are with anybody else.
            let parts = other.opens && !booked.marches();
            first = first.into_iter().chain(hinders.map(|time| (parts, time, party))).min();
        });
        first.map(|(.., party)| party)
    }

    pub(super) fn book(&mut self, planner: &Planner, course: &Course, plan: &Schedule) {
        let (booking, beats, count) = planner.write(course, plan);
        // Squads that were ordered together come due at different times.
        let stagger = 1.1 - 0.015 * (planner.squad % 16) as f32;
        let due = stagger * course.beat * if booking.blocker == 0 { CALM_BEATS } else { BUSY_BEATS };
        if let Some((room, kept)) = self
            .traffic
            .beats
            .resize(planner.squad, count)
            .ok()
            .zip(self.traffic.squads.get_mut(planner.squad as usize))
        {
            crate::memory::SliceExt::copy_in(room, &beats);
            *kept = Booking { due, ..booking };
        }
    }
}

/// Whether a squad comes up behind the `body` of another, which is measured from `origin`. It is then the one to look out.
pub(super) fn follows(squad: Booked<'_>, origin: Point, body: &Outline) -> bool {
    let (own, way) = (squad.outline(0.0), body.tail_heading());
    let gap: Vec2 = body.tail() - own.front() - (squad.booking.origin - origin).level();
    own.heading().dot(way) > 0.7
        && gap.dot(way) > 0.0
        && gap.dot(own.heading()) > 0.0
        && way.cross(gap).abs() < 0.5 * (squad.booking.span + gap.dot(way))
}
