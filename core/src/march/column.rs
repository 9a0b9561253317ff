//! One step of a march: the marks advance, foremost first, and the pivot sets its pace by them.

use bytemuck::Zeroable;

use super::corridor::FUNNEL;
use super::pace::{MARCHING_SHARE, keeping_pace, waiting_share};
use super::queue::{HEADWAY, Queued};
use super::route::Frame;
use super::{MarchPhase, MarchRecord, Mark, MarkFlags, Route, Station, raise};
use crate::intent::{GroupRecord, Member};
use crate::math::{Point, Vec2, Vec3, clamp, max, min, sqrt};
use crate::memory::SliceExt;
use crate::steering::{Aim, Gathered, Workspace};

/// The seconds in which a mark makes up most of a lag, a gap or a step aside.
const EASE_SECONDS: f32 = 0.45;
/// A mark slows when its body is this many metres and a radius behind, and stops at twice that.
const LEASH: f32 = 0.25;
/// A gap of this many body widths, and the formation's own, splits the squad.
const SPLIT_WIDTHS: f32 = 6.0;
/// A new survey is trusted blindly for this long, so that an order is obeyed at once.
const GRACE_SECONDS: f32 = 0.5;
/// The share of its acceleration that a mark asks of its body.
const EFFORT: f32 = 0.5;

/// A squeeze that moves no file, but has marks keep their order.
const BARELY: f32 = 0.999;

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
    /// The `ahead` of the first mark, if it has come as far as its place.
    foremost: f32,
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

impl Fit {
    /// Below 1 where marks have to queue. A single file fits through any gap, but has no room to change places in it.
    fn squeeze(&self, ranks: &Ranks) -> f32 {
        let [low, high] = self.bounds;
        if high - low < 2.0 * ranks.pitch { min(self.scale, BARELY) } else { self.scale }
    }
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
            foremost: f32::MAX,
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
        let unknown = surveyed.then(|| survey.along(survey.known) - f64::from(0.5 * self.record.progress.lookahead()));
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
        let lag = min(offset.x, ranks.limit) - mark.ahead;
        let mut speed = pivot_speed * stretch + closing_speed(lag * stretch, ease, &body, f32::MAX);
        // Those who catch up after a gap stay together, and fan out as they near their places.
        let late = if self.stations.is_empty() { 0.0 } else { max(lag - ranks.pitch, 0.0) };
        let lane = soon.scale * offset.y;
        let out =
            max(lane.abs() - FUNNEL * late, clamp((mark.aside - soon.shift) * 1f32.copysign(lane), 0.0, lane.abs()));
        let astray = clamp(soon.shift + out.copysign(lane), low, high) - mark.aside;
        // A mark never goes back, so one that waits for its place steps in only as that comes up.
        let early = if speed <= 0.0 { max(-lag, 0.0) } else { 0.0 };
        // Where the way behind the start is not walkable, it makes straight for the place where the way begins.
        let to_way = (self.record.progress.survey.clear_from - along) as f32;
        let most = if to_way > 0.0 { astray.abs() * mark.speed / (to_way + ranks.pitch) } else { f32::MAX };
        let astray = max(astray.abs() - early, 0.0).copysign(astray);
        let mut sideways = closing_speed(astray, ease, &body, min(most, 0.7 * body.top_speed));

        let steered = mark.leads(&body);
        let behind = (target - body.position).level();
        let leash = LEASH + body.radius;
        let leashed = to_way <= 0.0 && behind.dot(tangent.level()) > -0.5 * leash * stretch;
        if behind.length() < leash {
            work.limit_stall(place, 0.0);
        }
        let slack = if leashed { clamp(2.0 - behind.length() / leash, 0.0, 1.0) } else { 1.0 };
        let later = self.fit(ranks, along + f64::from(2.0 * ranks.pitch), Some(&next_frame));
        let mut squeezed = min(here.squeeze(ranks), later.squeeze(ranks));
        let survey = &self.record.progress.survey;
        if !self.stations.is_empty() && survey.number(along) >= survey.known {
            // A new order has yet to be measured here, so the files stay as they are, merged or not.
            (sideways, squeezed) = (0.0, min(squeezed, BARELY));
        }
        if steered {
            let own = Queued { mark, offset, target, radius: body.radius, stretch, scale: squeezed, late: late > 0.0 };
            if squeezed < 1.0 && sideways.abs() > 0.05 {
                let most = self.merging_speed(turn, &own, 1f32.copysign(sideways), work, ranks.pitch, ease);
                sideways = clamp(sideways, -most, most);
            }
            let top = MARCHING_SHARE * body.top_speed;
            let wanted = self.route.pace(along);
            speed = min(speed, sqrt(max(top * top - sideways * sideways, 0.0)));
            speed = min(speed, if wanted > 0.0 { max(2.0 * wanted, pivot_speed * stretch) } else { f32::MAX });
            speed = min(speed, closing_speed((ranks.limit - mark.ahead) * stretch, ease, &body, f32::MAX));
            if let Some(next) =
                self.marks.get(turn + 1).filter(|next| next.is_queued() && (squeezed < 1.0 || late > 0.0))
            {
                // Those who are through a gap do not run off from those who are still in it.
                let keeping_touch = next.speed + (1.3 * ranks.pitch - (mark.ahead - next.ahead) * stretch) / ease;
                let apart = members.get(usize::from(next.place)).map_or(0.0, |it| offset.x - it.offset.x);
                speed = min(
                    speed,
                    max(
                        keeping_touch + max(apart - ranks.pitch, 0.0) / ease,
                        max(pivot_speed * stretch, 0.75 * if wanted > 0.0 { wanted } else { top }),
                    ),
                );
            }
            speed = min(speed, mark.speed + EFFORT * body.acceleration * seconds);
            speed = min(speed, top * slack * if to_way > 0.0 { 1.0 } else { self.clear_of_walls(along, &mark) });
            // A mark that stops more sharply than its body can has it walk back. Only the queue is worth that.
            speed = max(speed, mark.speed - 0.8 * body.acceleration * seconds);
            if tally.disturbed - mark.ahead < 8.0 * ranks.pitch || squeezed < 1.0 || stretch < 0.9 || own.late {
                speed = min(speed, self.queue_speed(turn, &own, work, members, ranks.pitch, ease));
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
                facing: frame.heading.with_height(0.0),
                goal: target,
                feed: prediction,
                speed_limit,
                top_speed,
                catch_up: ranks.catch_up,
            },
        );
        if let Some(member) = members.get_mut(place) {
            // The queue reads the targets of the marks ahead from here.
            member.target = target;
        }

        if steered {
            let undisturbed = lag.abs() < 0.05 && squeezed == 1.0 && stretch >= 0.9;
            tally.disturbed = if undisturbed { tally.disturbed } else { mark.ahead };
            let lag = lag * min(stretch, 1.0);
            tally.split |= tally.previous - mark.ahead > ranks.split && !mark.flags.contains(MarkFlags::STRAGGLER);
            let awaited = tally.split || slack < 0.25;
            tally.raised |= mark.wait(awaited, lag < 1.0 && slack == 1.0, seconds, ranks.patience);
            if !mark.flags.contains(MarkFlags::STRAGGLER) {
                if tally.present == 0 && offset.x - mark.ahead < 0.5 {
                    tally.foremost = mark.ahead;
                }
                tally.count(&body, lag, awaited, stretch);
                tally.moving |= awaited || speed > 0.3 || sideways.abs() > 0.3 || (speed > 0.05 && lag > 1.0);
                // Stepping in from afar is progress too.
                tally.advancing |= speed > 0.02 || sideways.abs() > 0.5;
                tally.previous = mark.ahead;
            }
        }
        mark.ahead += (speed / stretch - pivot_speed) * seconds;
        mark.aside += sideways * seconds;
        (mark.speed, mark.sideways) = (speed, sideways);
        self.marks.put(turn, mark);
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
        // The survey advances with the foremost mark, so that must not be left waiting for the pivot.
        let front = if closed.is_some() { ranks.front } else { min(ranks.front, tally.foremost) };
        let to_stop = ranks.limit - front - progress.speed * seconds;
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

/// The signed speed that closes `distance` in about `ease` seconds, and that the body can brake from.
#[inline]
fn closing_speed(distance: f32, ease: f32, body: &Gathered, most: f32) -> f32 {
    let size = distance.abs();
    min(min(size / ease, sqrt(2.0 * EFFORT * body.acceleration * size)), most).copysign(distance)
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
