//! One step of a march: the marks advance, foremost first, and the pivot sets its pace by them.
//!
//! A mark only ever waits for marks ahead of it, so the queue cannot deadlock.

use bytemuck::{Pod, Zeroable};

use super::pace::{MARCHING_SHARE, keeping_pace, waiting_share};
use super::route::Frame;
use super::{MarchPhase, MarchRecord, Route, Station, raise};
use crate::intent::{GroupRecord, Member};
use crate::math::{Point, Vec2, Vec3, clamp, max, min, sqrt};
use crate::memory::{SliceExt, flags};
use crate::steering::{Aim, Gathered, Presence, Workspace};

/// The seconds in which a mark makes up most of a lag, a gap or a step aside.
const EASE_SECONDS: f32 = 0.45;
/// The metres between the rims of two bodies in a queue.
const HEADWAY: f32 = 0.35;
/// A mark slows when its body is this many metres and a radius behind, and stops at twice that.
const LEASH: f32 = 0.25;
/// A gap of this many body widths, and the formation's own, splits the squad.
const SPLIT_WIDTHS: f32 = 6.0;
/// A new survey is trusted blindly for this long, so that an order is obeyed at once.
const GRACE_SECONDS: f32 = 0.5;
/// Metres a second at which a mark edges into a file that has no room for it yet.
const EDGING_SPEED: f32 = 0.3;
/// The queue stops waiting for a body that has been held up for this long.
const STUCK_SECONDS: f32 = 2.0;
/// The share of its acceleration that a mark asks of its body.
const EFFORT: f32 = 0.5;

flags! {
    MarkFlags: u16 {
        /// It was set where its body stood, and has led the body since.
        const SET = 1;
        /// The squad has given up waiting for it.
        const STRAGGLER = 1 << 1;
        /// The host has yet to hear of that.
        const REPORT = 1 << 2;
        /// The host or a modifier kept its body out of the last step's steering.
        const APART = 1 << 3;
    }
}

/// The point that one member is steered to.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Mark {
    /// The member's body index, and its position among the members.
    pub body: u32,
    pub place: u16,
    pub flags: MarkFlags,
    /// Along the path from the pivot, and to the path's right.
    pub ahead: f32,
    pub aside: f32,
    /// Metres a second over the ground, onward and to the right.
    pub speed: f32,
    pub sideways: f32,
    /// How long the squad has waited for it.
    pub waited: f32,
}

impl Mark {
    /// Sets the mark where a body stands. The search covers the way that the body could be from the pivot.
    pub fn set(&mut self, route: &Route<'_>, pivot: f64, position: Point) {
        let reach = f64::from(2.0 * (position - route.at(pivot).0).length() + 1.0);
        let guess = match self.flags.contains(MarkFlags::SET) {
            true => route.nearest(position, pivot + f64::from(self.ahead), 3.0),
            false => route.nearest(position, pivot, reach),
        };
        let (along, aside) = route.locate(position, guess);
        (self.ahead, self.aside) = ((along - pivot) as f32, aside);
        self.flags.insert(MarkFlags::SET);
    }
}

/// A marching squad, for one job.
pub(crate) struct Column<'c> {
    pub record: &'c mut MarchRecord,
    pub route: Route<'c>,
    pub marks: &'c mut [Mark],
    pub stations: &'c [Station],
}

/// What the members have in common in this step.
struct Ranks {
    seconds: f32,
    origin: Point,
    /// The extent of their offsets.
    left: f32,
    right: f32,
    front: f32,
    /// The widest queueing distance between two of them.
    pitch: f32,
    /// The gap in the queue at which those behind it are being waited for.
    split: f32,
    /// How far ahead of the pivot a mark may go.
    limit: f32,
    patience: f32,
    catch_up: f32,
}

/// What the marks so far tell the pivot.
struct Tally {
    pace: f32,
    acceleration: f32,
    /// In metres over the ground: of all members, and of those that are being waited for.
    lag: f32,
    waiting_lag: f32,
    /// Whether any is still on its way, and whether any of those advanced.
    moving: bool,
    advancing: bool,
    present: u32,
    raised: u32,
    /// The `ahead` of the last mark that counted, and of the last that was out of its open-field place.
    previous: f32,
    disturbed: f32,
    split: bool,
}

/// How the formation fits the corridor at one place.
#[derive(Clone, Copy)]
struct Fit {
    scale: f32,
    shift: f32,
    bounds: [f32; 2],
    height: f32,
}

impl Column<'_> {
    pub fn is_planned(&self) -> bool {
        self.record.progress.points > 0
    }

    /// Notes which members modifiers have held or freed, for the next step.
    pub fn heed(&mut self, members: &[Member]) {
        for mark in self.marks.iter_mut() {
            let policies = members.get(usize::from(mark.place)).map(|member| member.flags.policies());
            mark.flags.set(MarkFlags::APART, policies != Some(Default::default()));
        }
    }

    /// The pivot's place and heading now. At the end it takes the final facing, so that slots are projected there.
    pub fn pivot(&self) -> (Point, Vec2) {
        let (along, frame) = (self.record.order.along, self.route.frame(self.record.order.along));
        let height = self.record.progress.survey.bounds(self.stations, along).map_or(0.0, |(_, height)| height);
        let MarchRecord { order, progress } = *self.record;
        let last = self.route.at(along).1.level().direction().unwrap_or(frame.heading);
        let heading = if progress.reached == 0 { frame.heading } else { order.facing.direction().unwrap_or(last) };
        (frame.centre + Vec3::UP * height, heading)
    }

    /// Squeezes the files together as far as the corridor demands, and shifts them no farther than that.
    fn fit(&self, ranks: &Ranks, along: f64, frame: Option<&Frame>) -> Fit {
        let measured = self.record.progress.survey.bounds(self.stations, along);
        let ([low, high], height) = measured.unwrap_or((frame.map_or([-f32::MAX, f32::MAX], Frame::unfolded), 0.0));
        let [low, high] = if low <= high { [low, high] } else { [0.5 * (low + high); 2] };
        let scale =
            if high - low >= ranks.right - ranks.left { 1.0 } else { (high - low) / (ranks.right - ranks.left) };
        let shift = clamp(0.0, low - ranks.left * scale, high - ranks.right * scale);
        Fit { scale, shift, bounds: [low, high], height }
    }

    /// Aims every member at its mark and advances the march. Returns what the end of the step has to do.
    pub fn step(
        &mut self,
        work: &mut Workspace<'_>,
        members: &mut [Member],
        group: &GroupRecord,
        seconds: f32,
        patience: f32,
    ) -> u32 {
        let closed = self.record.progress.survey.closed_at(self.stations, &self.route);
        let ranks = self.survey_ranks(work, members, group, seconds, patience, closed);
        self.sort(members);
        let mut tally = Tally {
            pace: f32::MAX,
            acceleration: f32::MAX,
            lag: 0.0,
            waiting_lag: 0.0,
            moving: false,
            advancing: false,
            present: 0,
            raised: 0,
            previous: -f32::MAX,
            disturbed: f32::MAX,
            split: false,
        };
        (0..self.marks.len()).for_each(|turn| self.advance_mark(turn, work, members, &ranks, &mut tally));
        self.advance_pivot(&ranks, &tally, closed) | tally.raised
    }

    fn survey_ranks(
        &mut self,
        work: &Workspace<'_>,
        members: &[Member],
        group: &GroupRecord,
        seconds: f32,
        patience: f32,
        closed: Option<f64>,
    ) -> Ranks {
        let GroupRecord { origin, catch_up_distance: catch_up, .. } = *group;
        let (along, survey) = (self.record.order.along, &self.record.progress.survey);
        let (mut left, mut right, mut front, mut back, mut radius) = (f32::MAX, -f32::MAX, -f32::MAX, f32::MAX, 0.0);
        for mark in self.marks.iter_mut() {
            let (offset, body) =
                (members.get(usize::from(mark.place)).map_or(Vec3::ZERO, |it| it.offset), work.body(mark.place.into()));
            (left, right, radius) = (min(left, offset.y), max(right, offset.y), max(radius, body.radius));
            (front, back) = (max(front, offset.x), min(back, offset.x));
            if !mark.leads(&body) {
                *mark = Mark {
                    ahead: offset.x,
                    aside: offset.y,
                    body: mark.body,
                    place: mark.place,
                    flags: mark.flags & MarkFlags::APART,
                    ..Mark::zeroed()
                };
            } else if !mark.flags.contains(MarkFlags::SET) {
                mark.set(&self.route, along, origin + body.position);
            }
        }
        if self.marks.is_empty() {
            (left, right, front, back) = (0.0, 0.0, 0.0, 0.0);
        }
        let surveyed = !self.stations.is_empty() && survey.age > GRACE_SECONDS;
        let unknown = surveyed.then(|| survey.along(survey.known) - f64::from(0.5 * survey.lookahead()));
        let limit = closed.or(unknown).map_or(f32::MAX, |limit| (limit - along) as f32);
        let split = SPLIT_WIDTHS * (2.0 * radius + HEADWAY) + (front - back) + self.route.window;
        Ranks { seconds, origin, left, right, front, pitch: 2.0 * radius + HEADWAY, split, limit, patience, catch_up }
    }

    /// Puts the foremost first. In a rank, the nearer to the path goes first. The order barely changes between steps.
    fn sort(&mut self, members: &[Member]) {
        let key =
            |mark: &Mark| mark.ahead - 0.01 * members.get(usize::from(mark.place)).map_or(0.0, |it| it.offset.y.abs());
        for turn in 1..self.marks.len() {
            let mark = self.marks.at(turn);
            let passed =
                self.marks.front(turn).iter().rev().take_while(|earlier| key(earlier) + 0.002 < key(&mark)).count();
            if passed > 0 {
                self.marks.shift(turn - passed, turn - passed + 1, passed);
                self.marks.put(turn - passed, mark);
            }
        }
    }

    fn advance_mark(
        &mut self,
        turn: usize,
        work: &mut Workspace<'_>,
        members: &mut [Member],
        ranks: &Ranks,
        tally: &mut Tally,
    ) {
        let (mut mark, pivot_speed) = (self.marks.at(turn), self.record.progress.speed);
        let (place, seconds) = (usize::from(mark.place), ranks.seconds);
        let (body, Some(offset)) = (work.body(place), members.get(place).map(|member| member.offset)) else { return };
        let (along, ease) = (self.record.order.along + f64::from(mark.ahead), max(EASE_SECONDS, 2.0 * seconds));

        // The mark's place, and how that moves with a metre along the path.
        let probe = max(mark.speed * seconds, 0.2);
        let (frame, next_frame) = (self.route.frame(along), self.route.frame(along + f64::from(probe)));
        let here = self.fit(ranks, along, Some(&frame));
        let soon = self.fit(ranks, along + f64::from(probe + mark.speed * ease), Some(&next_frame));
        let target = (frame.point(mark.aside) - ranks.origin) + Vec3::UP * (offset.z + here.height);
        let tangent = (next_frame.point(mark.aside) - frame.point(mark.aside)) * (1.0 / probe);
        let stretch = max(tangent.length(), 0.05);

        let [low, high] = here.bounds;
        let wanted_aside = clamp(soon.shift + soon.scale * offset.y, low, high);
        let mut sideways = closing_speed(wanted_aside - mark.aside, ease, &body, 0.7 * body.top_speed);
        let lag = min(offset.x, ranks.limit) - mark.ahead;
        let mut speed = pivot_speed * stretch + closing_speed(lag * stretch, ease, &body, f32::MAX);

        let steered = mark.leads(&body);
        let behind = (target - body.position).level();
        let leash = LEASH + body.radius;
        let leashed =
            along >= self.record.progress.survey.clear_from && behind.dot(tangent.level()) > -0.5 * leash * stretch;
        let slack = if leashed { clamp(2.0 - behind.length() / leash, 0.0, 1.0) } else { 1.0 };
        let squeezed = min(here.scale, self.fit(ranks, along + f64::from(2.0 * ranks.pitch), Some(&next_frame)).scale);
        if steered {
            let own = Queued { mark, offset, target, radius: body.radius, stretch, scale: squeezed };
            if squeezed < 1.0 && sideways.abs() > 0.05 {
                let most = self.merging_speed(turn, &own, 1f32.copysign(sideways), work, ranks, ease);
                sideways = clamp(sideways, -most, most);
            }
            let top = MARCHING_SHARE * body.top_speed;
            let wanted = self.route.pace(along);
            speed = min(speed, sqrt(max(top * top - sideways * sideways, 0.0)));
            speed = min(speed, if wanted > 0.0 { max(2.0 * wanted, pivot_speed * stretch) } else { f32::MAX });
            speed = min(speed, closing_speed((ranks.limit - mark.ahead) * stretch, ease, &body, f32::MAX));
            speed = min(speed, mark.speed + EFFORT * body.acceleration * seconds);
            speed = min(speed, top * slack * self.clear_of_walls(along, &mark));
            if tally.disturbed - mark.ahead < 8.0 * ranks.pitch || squeezed < 1.0 || stretch < 0.9 {
                speed = min(speed, self.queue_speed(turn, &own, work, members, ranks, ease));
            }
        }
        speed = max(speed, 0.0);

        let prediction = tangent * (speed / stretch) + (frame.heading.right() * sideways).with_height(0.0);
        let (speed_limit, top_speed) = (f32::MAX, f32::MAX);
        work.aim(
            place,
            &Aim {
                target,
                prediction,
                goal: target,
                feed: prediction,
                speed_limit,
                top_speed,
                catch_up: ranks.catch_up,
            },
        );
        if let Some(member) = members.get_mut(place) {
            // The queue reads the targets of the marks ahead from here.
            (member.target, member.facing) = (target, frame.heading.with_height(0.0));
        }

        if steered {
            let undisturbed = lag.abs() < 0.05 && squeezed == 1.0 && stretch >= 0.9;
            tally.disturbed = if undisturbed { tally.disturbed } else { mark.ahead };
            let lag = lag * min(stretch, 1.0);
            tally.split |= tally.previous - mark.ahead > ranks.split && !mark.flags.contains(MarkFlags::STRAGGLER);
            let awaited = tally.split || slack < 0.25;
            tally.raised |= mark.wait(awaited, lag < 1.0 && slack == 1.0, ranks);
            if !mark.flags.contains(MarkFlags::STRAGGLER) {
                tally.count(&body, lag, awaited, stretch);
                tally.moving |= awaited || speed > 0.3 || sideways.abs() > 0.3 || (speed > 0.05 && lag > 1.0);
                tally.advancing |= speed > 0.02;
                tally.previous = mark.ahead;
            }
        }
        mark.ahead += (speed / stretch - pivot_speed) * seconds;
        mark.aside += sideways * seconds;
        (mark.speed, mark.sideways) = (speed, sideways);
        self.marks.put(turn, mark);
    }

    /// The share of its speed that a mark keeps while a wall is just ahead of it and it has yet to step in.
    fn clear_of_walls(&self, along: f64, mark: &Mark) -> f32 {
        let survey = &self.record.progress.survey;
        let [low, high] = survey.walls(self.stations, along, 2.0 * survey.spacing + 0.3 * mark.speed);
        clamp(1.25 - max(low - mark.aside, mark.aside - high) / 0.3, 0.0, 1.0)
    }

    /// The fastest that a mark may step toward `side` (1 or -1) among merging files.
    ///
    /// It waits for those that are before it in the queue, and edges in among the others, who wait for it.
    fn merging_speed(
        &self,
        turn: usize,
        own: &Queued,
        side: f32,
        work: &Workspace<'_>,
        ranks: &Ranks,
        ease: f32,
    ) -> f32 {
        let level = |other: &&Mark| (other.ahead - own.mark.ahead).abs() * own.stretch < ranks.pitch;
        let earlier = self.marks.front(turn).iter().rev().take_while(level).map(|other| (other, 0.0));
        let later = self.marks.iter().skip(turn + 1).take_while(level).map(|other| (other, EDGING_SPEED));
        let mut speed = f32::MAX;
        for (other, least) in earlier.chain(later).filter(|(other, _)| other.is_queued()) {
            let (beside, behind) =
                ((other.aside - own.mark.aside) * side, (other.ahead - own.mark.ahead) * own.stretch);
            let pitch = own.radius + work.body(other.place.into()).radius + 0.4 * HEADWAY;
            if beside > 0.0 && behind.abs() < pitch {
                let room = beside - sqrt(pitch * pitch - behind * behind);
                speed = min(speed, max(other.sideways * side + room / ease, least));
            }
        }
        speed
    }

    /// The fastest that a mark may go behind those ahead of it whose files are about to merge with its own.
    fn queue_speed(
        &self,
        turn: usize,
        own: &Queued,
        work: &Workspace<'_>,
        members: &[Member],
        ranks: &Ranks,
        ease: f32,
    ) -> f32 {
        let mut speed = f32::MAX;
        let earlier =
            self.marks.front(turn).iter().rev().take_while(|other| other.ahead - own.mark.ahead < 8.0 * ranks.pitch);
        for other in earlier.filter(|other| other.is_queued()) {
            let Some(member) = members.get(usize::from(other.place)) else { continue };
            let defined = (member.offset - own.offset).level();
            let outranks = defined.x > 0.1 * ranks.pitch;
            // In the open, a mark may pass those that belong beside or behind it.
            if own.scale == 1.0 && !outranks {
                continue;
            }
            let pitch = min(own.radius + work.body(other.place.into()).radius + HEADWAY, defined.length());
            let beside = min((other.aside - own.mark.aside).abs(), defined.y.abs() * own.scale);
            if beside >= pitch && (own.scale == 1.0 || !outranks) {
                continue;
            }
            // In a narrow place ranks keep their order, even where the files have room to pass.
            let needed = max(sqrt(max(pitch * pitch - beside * beside, 0.0)), if outranks { 0.1 * pitch } else { 0.0 });
            let apart = (member.target - own.target).level().length_squared();
            let gap = sqrt(max(apart - (other.aside - own.mark.aside) * (other.aside - own.mark.aside), 0.0));
            speed = min(speed, other.speed + (gap - needed) / ease);
        }
        speed
    }

    fn advance_pivot(&mut self, ranks: &Ranks, tally: &Tally, closed: Option<f64>) -> u32 {
        let (along, seconds) = (self.record.order.along, ranks.seconds);
        // The front does not dawdle in a narrow place: that would only hold up those behind it.
        let in_the_open = self.fit(ranks, along + f64::from(ranks.front), None).scale;
        let share =
            min(waiting_share(tally.lag, 1.0 - 0.6 * in_the_open * in_the_open), waiting_share(tally.waiting_lag, 0.0));
        let wanted = self.route.pace(along);
        let pace = if wanted > 0.0 { min(wanted, tally.pace) } else { tally.pace };
        let blocked = self.record.phase() == MarchPhase::Blocked;

        let MarchRecord { order, progress } = &mut *self.record;
        order.along += f64::from(progress.speed * seconds);
        let to_end = (progress.end - order.along) as f32;
        let way_ends = closed.is_some_and(|closed| closed + f64::from(2.0 * progress.survey.spacing) < progress.end);
        let to_stop = ranks.limit - ranks.front - progress.speed * seconds;
        let left = if closed.is_some() && !way_ends { to_end } else { min(to_end, to_stop) };
        let effort = EFFORT * min(tally.acceleration, 1e3);
        let braking = min(sqrt(2.0 * effort * max(left, 0.0)), max(left, 0.0) / seconds);
        let speed = min(min(pace * share, braking), progress.speed + effort * seconds);
        progress.speed = if tally.present == 0 || blocked { 0.0 } else { speed };

        let stuck = progress.speed < 0.02 && !tally.advancing;
        progress.idle_seconds = if stuck { progress.idle_seconds + seconds } else { 0.0 };
        let given_up = progress.idle_seconds > ranks.patience + 1.0;
        if blocked {
            0
        } else if to_end < 1e-3 {
            let reached = core::mem::replace(&mut progress.reached, 1) == 0;
            if reached {
                raise::REACHED
            } else if !tally.moving || given_up {
                raise::GATHERED
            } else {
                0
            }
        } else if given_up || (way_ends && left < 0.05) {
            raise::BLOCKED
        } else {
            0
        }
    }
}

/// A mark that looks for its place in the queue.
struct Queued {
    mark: Mark,
    offset: Vec3,
    target: Vec3,
    radius: f32,
    /// Metres over the ground for one along the path.
    stretch: f32,
    /// How far the files are about to be squeezed.
    scale: f32,
}

/// The signed speed that closes `distance` in about `ease` seconds, and that the body can brake from.
#[inline]
fn closing_speed(distance: f32, ease: f32, body: &Gathered, most: f32) -> f32 {
    let size = distance.abs();
    min(min(size / ease, sqrt(2.0 * EFFORT * body.acceleration * size)), most).copysign(distance)
}

impl Mark {
    /// Whether its body follows it. Otherwise it stays at the member's open-field place, and nobody waits for it.
    pub(super) fn leads(&self, body: &Gathered) -> bool {
        body.presence == Presence::Steered && !self.flags.contains(MarkFlags::APART)
    }

    /// Whether others wait their turn behind it. They go round one whose body is stuck, which they may be blocking.
    fn is_queued(&self) -> bool {
        self.flags & (MarkFlags::SET | MarkFlags::STRAGGLER) == MarkFlags::SET && self.waited < STUCK_SECONDS
    }

    /// Times the wait for a member that is held up, and gives up on it in the end.
    fn wait(&mut self, awaited: bool, in_place: bool, ranks: &Ranks) -> u32 {
        self.waited = max(self.waited + if awaited { ranks.seconds } else { -ranks.seconds }, 0.0);
        if self.flags.contains(MarkFlags::STRAGGLER) {
            self.flags.set(MarkFlags::STRAGGLER, !in_place);
            self.waited = 0.0;
        } else if self.waited > ranks.patience {
            self.flags.insert(MarkFlags::STRAGGLER | MarkFlags::REPORT);
            return raise::STRAGGLER;
        }
        0
    }
}

impl Tally {
    fn count(&mut self, body: &Gathered, lag: f32, awaited: bool, stretch: f32) {
        self.pace = min(self.pace, keeping_pace(body.top_speed, stretch));
        self.acceleration = min(self.acceleration, body.acceleration);
        self.lag = max(self.lag, lag);
        self.waiting_lag = max(self.waiting_lag, if awaited { lag } else { 0.0 });
        self.present += 1;
    }
}
