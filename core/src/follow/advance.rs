//! A job's share of the trains: each trail is laid, and its followers are aimed and steered.

use heapless::Vec;

use super::formula::SLACK;
use super::ground::Terrain;
use super::station::{BLOCKED_SECONDS, Scene, Walker};
use super::{FollowerRecord, StationFlags, Train, TrainFlags, Trains, pace, places};
use crate::body::{Bodies, GroupKind, Motion, MotionFlags};
use crate::formation::{Slot, SlotStatus, SlotView};
use crate::handle::{Body, Role};
use crate::intent::{Bound, Group, GroupRecord, Member, MemberFlags, Roster, RosterPart};
use crate::math::{Basis, Vec2, Vec3, max};
use crate::memory::{PoolPart, SliceExt, prefetch_lines};
use crate::navigation::Navigation;
use crate::steering::{BATCH, Frame, Pass, Presence, Surroundings, Workspace};
use crate::tags::TagSet;
use crate::trail::{Pen, Sighting, Trail, Vertex};

/// Raised when the leader has jumped, and when a follower has just been left behind.
pub(crate) const TELEPORTED: u32 = 1;
pub(crate) const LEFT_BEHIND: u32 = 1 << 1;

/// A move is a teleport if it is this many metres longer than twice what the leader's speed explains.
const JUMP: f32 = 8.0;

/// A span of trains that one job owns.
pub(crate) struct TrainsPart<'p> {
    pub roster: RosterPart<'p>,
    trains: &'p mut [Train],
    followers: PoolPart<'p, FollowerRecord>,
    vertices: PoolPart<'p, Vertex>,
    navigation: &'p Navigation<'p>,
}

impl Trains<'_> {
    /// All trains, to be split among jobs.
    pub fn part<'p>(&'p mut self, roster: &'p mut Roster<'_>, navigation: &'p Navigation<'_>) -> TrainsPart<'p> {
        let (followers, vertices) = (self.followers.part(), self.vertices.part());
        TrainsPart { roster: roster.part(), trains: self.table.items_mut(), followers, vertices, navigation }
    }
}

impl TrainsPart<'_> {
    /// Splits off about one `parts`th of the work.
    pub fn split_share(&mut self, parts: usize) -> Self {
        let roster = self.roster.split_share(parts);
        let (trains, end) = (self.trains.split_off_mut(..roster.groups.len()).unwrap_or_default(), self.roster.first);
        Self {
            roster,
            trains,
            followers: self.followers.split_front(end),
            vertices: self.vertices.split_front(end),
            navigation: self.navigation,
        }
    }

    /// Steps every train. Returns whether any raised something for the end of the step.
    #[inline(never)]
    pub fn run(self, frame: &Frame<'_>, work: &mut Workspace<'_>) -> bool {
        let Self {
            roster: RosterPart { first, groups, mut members, obstacles },
            trains,
            mut followers,
            mut vertices,
            navigation,
        } = self;
        let (mut passes, mut turns) = (Vec::<_, BATCH>::new(), Vec::<_, BATCH>::new());
        let (mut raised, mut taken) = (0, 0);
        let motions = &*frame.bodies.motions;
        for (place, (train, group)) in trains.iter_mut().zip(groups).enumerate() {
            let (index, leader) = (first + place as u32, motions.get(group.leader.index as usize));
            let Some(leader) = leader.filter(|_| !group.leader.is_null()) else { continue };
            let (members, followers, vertices) = (members.take(index), followers.take(index), vertices.take(index));
            // Later trains mostly have their records, and their leaders, in the same order.
            prefetch_lines::<2>(&raw const *train, BATCH * size_of::<Train>());
            prefetch_lines::<1>(&raw const *group, BATCH * size_of::<GroupRecord>());
            prefetch_lines::<1>(leader, BATCH * size_of::<Motion>());
            if Pass::lanes(taken, members.len()).end > Workspace::SHARED_LANES && taken > 0 {
                raised |= steer(frame, work, &mut passes, &mut turns, navigation);
                passes.clear();
                turns.clear();
                taken = 0;
            }
            let end = Pass::lanes(taken, members.len()).end;
            // Every group takes at least half a block, so there is room.
            let _ = passes.push(Pass::new(
                frame,
                (group, leader.position),
                Some((leader, Vec3::ZERO)),
                members,
                obstacles.get_rare(index),
                taken,
            ));
            let _ = turns.push(Turn { index, train, leader, followers, vertices, needed: 0.0, unfinished: false });
            taken = end;
        }
        (taken > 0 && steer(frame, work, &mut passes, &mut turns, navigation) != 0) | (raised != 0)
    }
}

/// What a train of a batch has besides its [`Pass`].
pub(super) struct Turn<'t> {
    pub index: u32,
    pub train: &'t mut Train,
    pub leader: &'t Motion,
    pub followers: &'t mut [FollowerRecord],
    pub vertices: &'t mut [Vertex],
    /// The metres of trail that its followers need.
    pub needed: f32,
    /// Whether any follower needs more than keeping pace.
    pub unfinished: bool,
}

impl Turn<'_> {
    #[inline(always)]
    pub fn trail(&self) -> Trail<'_> {
        Trail::new(&self.train.trail, self.vertices, self.leader.position)
    }
}

/// Aims and steers a batch, and returns what its trains raised.
#[inline(never)]
fn steer(
    frame: &Frame<'_>,
    work: &mut Workspace<'_>,
    passes: &mut [Pass<'_>],
    turns: &mut [Turn<'_>],
    navigation: &Navigation<'_>,
) -> u32 {
    let mut raised = 0;
    work.gather(frame, passes);
    let terrain = |turn: &Turn<'_>| {
        let settings = || navigation.settings(GroupKind::Train, turn.index);
        frame.ground.map(|surface| Terrain::new(surface, settings(), turn.leader.position))
    };
    for (pass, turn) in passes.iter_mut().zip(&mut *turns) {
        let Turn { train, leader, followers, vertices, .. } = turn;
        prefetch_lines::<4>(vertices.as_ptr(), BATCH * size_of_val(*vertices));
        if !train.flags.contains(TrainFlags::TRACED) {
            let rear = || rear_of(frame.bodies, leader, pass.members, followers);
            pass.group.raised |=
                train.trace(vertices, leader, (pass.shift(), pass.height > 0.0), (frame.tick, frame.seconds), rear);
        }
        if let Some(terrain) = turn.is_due_for_survey(frame).then(|| terrain(turn)).flatten() {
            work.focus(pass);
            terrain.survey(work, turn);
        }
        let Turn { train, leader, followers, .. } = turn;
        if !train.flags.contains(TrainFlags::LAID_OUT) {
            work.focus(pass);
            let order = core::mem::take(&mut work.links);
            places::lay_out(followers, order, leader.radius, &|place| work.body(place).radius);
            work.links = order;
        }
        if train.flags.contains(TrainFlags::NEW_TRAIL) {
            followers.iter_mut().for_each(|follower| follower.station.unseat());
        }
    }
    pace::keep_pace(frame, work, turns);
    for (pass, turn) in passes.iter_mut().zip(turns) {
        if turn.unfinished {
            aim_the_rest(frame, work, pass, turn);
        }
        if let Some(terrain) = terrain(turn) {
            pass.filter = terrain.filter;
            work.focus(pass);
            terrain.land_slots(work, turn);
        }
        let Turn { index, train, leader, followers, needed, .. } = turn;
        train.close_step(*needed);
        if work.has_modifiers(frame, Bound::Train(*index)) {
            work.focus(pass);
            work.modify(frame, Bound::Train(*index), pass.members, &|place, member| Surroundings {
                group: Group::Followers(Body(pass.group.leader)),
                role: Role::NULL,
                slot: followers.get(place).map(|follower| view(frame, pass.group, member, follower)),
                group_tags: leader.tags,
                traits: TagSet::EMPTY,
            });
        }
        raised |= pass.group.raised;
    }
    work.steer(frame, passes);
    raised
}

/// The way that is behind the leader: as its followers' slots have it if they stand in those, or else toward them.
#[cold]
fn rear_of(bodies: &Bodies<'_>, leader: &Motion, members: &[Member], followers: &[FollowerRecord]) -> Vec3 {
    let standing = members.iter().zip(followers).map(|(member, FollowerRecord { orders, .. })| {
        let ([depth, lateral], toward) =
            (orders.place(), bodies.motions.at(member.body as usize).position - leader.position);
        (toward.level(), Vec2::new(depth, lateral))
    });
    let by_slots =
        standing.clone().fold(Vec2::ZERO, |sum, (toward, slot)| sum + toward * slot.x + toward.right() * slot.y);
    let fits = by_slots.direction().is_some_and(|rear| {
        let is_in_slot =
            |(toward, slot): (Vec2, Vec2)| (rear * slot.x - rear.right() * slot.y - toward).length() < SLACK;
        standing.clone().all(is_in_slot) || standing.clone().any(|(_, slot)| slot.x < 0.0)
    });
    if fits { by_slots } else { standing.fold(Vec2::ZERO, |sum, (toward, _)| sum + toward) }.with_height(0.0)
}

impl Train {
    /// Lays the trail through a step in which the leader has `moved`, and returns what that raises.
    ///
    /// A new trail goes toward `rear` if the leader has neither facing nor velocity.
    #[inline(always)]
    pub fn trace(
        &mut self,
        vertices: &mut [Vertex],
        leader: &Motion,
        (moved, flying): (Vec3, bool),
        (tick, seconds): (u32, f32),
        rear: impl FnOnce() -> Vec3,
    ) -> u32 {
        let (begun, velocity) = (self.trail.count > 0, leader.velocity(tick));
        let reach = JUMP + 2.0 * max(leader.top_speed, self.trail.pace) * seconds;
        let jumped = moved.length_squared() > reach * reach && begun;
        if jumped || !begun {
            self.begin(vertices, leader, velocity, rear());
        }
        let mut pen = Pen { state: &mut self.trail, vertices };
        let facing = || leader.facing().filter(|_| leader.flags.contains(MotionFlags::FACED));
        let (position, moved) = (leader.position, if jumped || !begun { Vec3::ZERO } else { moved });
        pen.trace(&Sighting { position, moved, velocity, flying, facing: &facing, radius: leader.radius }, seconds);
        if jumped { TELEPORTED } else { 0 }
    }

    #[cold]
    fn begin(&mut self, vertices: &mut [Vertex], leader: &Motion, velocity: Vec3, rear: Vec3) {
        let moving = if self.trail.count > 0 { vertices.at(0).direction } else { velocity };
        let heading = leader.facing().or(moving.level().direction()).or((-rear).level().direction());
        Pen { state: &mut self.trail, vertices }
            .begin(leader.position, heading.unwrap_or(Vec2::FORWARD).with_height(0.0));
        self.flags.insert(TrainFlags::NEW_TRAIL);
    }

    /// Keeps `needed` metres of trail, and whatever a squad has asked for in this step.
    #[inline(always)]
    fn close_step(&mut self, needed: f32) {
        let for_squads = if self.flags.contains(TrainFlags::TRACED) { self.trail.needed } else { 0.0 };
        self.trail.needed = max(needed, for_squads);
        self.flags = self.flags.difference(TrainFlags::TRACED | TrainFlags::NEW_TRAIL) | TrainFlags::LAID_OUT;
    }
}

/// Aims the followers that did not just keep pace.
#[inline(never)]
fn aim_the_rest(frame: &Frame<'_>, work: &mut Workspace<'_>, pass: &mut Pass<'_>, turn: &mut Turn<'_>) {
    let Turn { train, leader, followers, vertices, needed, .. } = turn;
    let scene =
        Scene::new(Trail::new(&train.trail, vertices, leader.position), leader.radius, frame.seconds, frame.tick);
    work.focus(pass);
    for (place, member) in pass.members.iter().enumerate() {
        let before = followers.get(place).map_or(0, |it| usize::from(it.station.predecessor)).wrapping_sub(1);
        let predecessor = followers.get(before).map(|_| work.body(before).position);
        let (Some(FollowerRecord { orders, station, .. }), body) = (followers.get_mut(place), work.body(place)) else {
            break;
        };
        if work.is_aimed(place) {
            station.keep_side(orders, max(orders.speed, train.trail.pace) * frame.seconds);
            continue;
        }
        let walker = Walker {
            position: body.position,
            radius: body.radius,
            top_speed: body.top_speed,
            acceleration: body.acceleration,
            // Modifiers run later, so theirs are the last step's policies.
            apart: body.presence != Presence::Steered || member.flags.intersects(MemberFlags::APART),
            blocked: member.stalled > BLOCKED_SECONDS,
            predecessor,
        };
        let aim = station.advance(&scene, orders, &walker);
        work.aim(place, &aim);
        work.set_lag(place, station.lag(&scene.trail));
        work.set_flag(place, MemberFlags::CUT_OFF, station.flags.contains(StationFlags::LEFT_BEHIND));
        pass.group.raised |= if station.flags.contains(StationFlags::UNREPORTED) { LEFT_BEHIND } else { 0 };
        *needed = max(*needed, station.reach(train.trail.head));
    }
}

/// A follower's slot, as modifiers see it.
fn view<'v>(frame: &Frame<'_>, group: &GroupRecord, member: &Member, follower: &FollowerRecord) -> SlotView<'v> {
    let (space, [depth, lateral], station) = (frame.space, follower.orders.place(), &follower.station);
    SlotView {
        slot: Slot::new(member.slot, space.offset_out(Vec3::new(-depth, lateral, 0.0))),
        pose: space.pose_out(group.origin + member.target, &Basis::upright(station.heading)),
        navigation_offset: space.offset_out(Vec3::new(depth - station.depth, station.lateral - lateral, 0.0)),
        status: SlotStatus::Unprojected,
        occupant: frame.bodies.handle(member.body),
    }
}
