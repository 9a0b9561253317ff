//! Who each member has to mind: the crowd, or without it its own group and leader; and its group's obstacles.

use core::cell::Cell;
use core::ops::Range;

use bytemuck::{Pod, Zeroable};
use pulp::{Simd, WithSimd};

use super::super::{Block, Frame, Pass};
use super::pair::Peers;
use super::{all, wishes};
use crate::crowd::{Finder, HORIZON, MARGIN, Mover, Peer, Shortlist, Sweep, SweepIndex, Unsorted, Wish, between};
use crate::ground::Filter;
use crate::intent::MemberFlags;
use crate::math::{Point, Vec2, clamp, max};
use crate::memory::{SliceExt, sort_by_key};
use crate::simd::{Column, MAX_LANES, Mask, absent, lane_starts};

/// A member minds at most this many others: those that it could touch first.
pub(super) const MOST_NEIGHBOURS: usize = 64;
/// A list is thinned when it has grown this long.
const LONGEST_LIST: usize = 2 * MOST_NEIGHBOURS;
/// The most vectors of candidates that are tested for one member, which bounds the work in a heap.
const MOST_SCANS: u32 = 1024;

/// An entry of a list is a peer's number, with these bits above it.
pub(super) mod entry {
    pub const NUMBER: u32 = (1 << 24) - 1;
    /// The peer is the group's leader or one of its obstacles, and numbered among those.
    pub const NAMED: u32 = 1 << 24;
    /// It does not avoid the member.
    pub const HEEDLESS: u32 = 1 << 25;
    /// The member will not make way for it.
    pub const REFUSED: u32 = 1 << 26;
    /// It will not make way for the member.
    pub const REFUSING: u32 = 1 << 27;
}

/// The neighbours of a block's members.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Lists {
    entries: [[[u32; MAX_LANES]; LONGEST_LIST / MAX_LANES + 1]; MAX_LANES],
    lengths: [u32; MAX_LANES],
    shortlist: Shortlist,
}

impl Lists {
    #[inline(always)]
    pub fn of(&self, lane: usize) -> &[u32] {
        self.entries.get(lane).map_or(&[], |list| list.as_flattened().front(self.lengths.at(lane) as usize))
    }

    #[inline(always)]
    pub fn longest(&self, lanes: Range<usize>) -> usize {
        lanes.map(|lane| self.lengths.at(lane)).max().unwrap_or(0) as usize
    }

    /// Each lane's entry at a place. Past the end of a list it means nothing.
    #[inline(always)]
    pub fn entries(&self, place: usize) -> [u32; MAX_LANES] {
        core::array::from_fn(|lane| {
            self.entries.get(lane).map_or(0, |it| it.as_flattened().at(place % MOST_NEIGHBOURS))
        })
    }

    /// The lanes, from `at` on, whose lists reach to a place.
    #[inline(always)]
    pub fn holds<S: Simd>(&self, simd: S, place: usize, at: usize) -> Mask<S> {
        bytemuck::cast::<_, Column>(self.lengths).words(simd, at).exceeds(crate::simd::Words::splat(simd, place as u32))
    }
}

/// Room for one group's own peers: its members, its leader and its obstacles.
pub(in super::super) struct Locals<'w> {
    pub peers: &'w mut [Peer],
    pub sweeps: &'w mut [Unsorted],
    pub index: SweepIndex<'w>,
}

/// All that the members of one group may meet.
pub(super) struct Neighbourhood<'n> {
    pub frame: &'n Frame<'n>,
    pub pass: &'n Pass<'n>,
    /// The ground's polygon that was found last.
    pub last_polygon: Cell<u32>,
    peers: &'n [Peer],
    index: &'n SweepIndex<'n>,
    /// The group's origin, as the index has it.
    origin: Vec2,
    named: &'n [Peer],
    named_sweeps: &'n [Unsorted],
    pub floor_height: f32,
}

impl Locals<'_> {
    /// Freezes what the crowd's copy lacks. The group's first member is in lane `skip` of `blocks`.
    pub(super) fn survey<'n>(
        &'n mut self,
        frame: &'n Frame<'n>,
        pass: &'n Pass<'n>,
        blocks: &[Block],
        skip: usize,
    ) -> Neighbourhood<'n> {
        let crowd = frame.crowd;
        let (origin, count) = if crowd.is_on() { (crowd.origin, 0) } else { (pass.group.origin, pass.members.len()) };
        let (peers, named) = self.peers.split_at_mut_checked(count).unwrap_or_default();
        let (sweeps, named_sweeps) = self.sweeps.split_at_mut_checked(count).unwrap_or_default();
        if count > 0 {
            frame.backend.run(Members { blocks, skip, frame, origin, peers, sweeps });
            self.index.build(sweeps);
        }
        let count = name(frame, pass, origin, named, named_sweeps);
        let (peers, index) = if crowd.is_on() { (&*crowd.peers, &crowd.index) } else { (&*peers, &self.index) };
        Neighbourhood {
            frame,
            pass,
            last_polygon: pass.polygon.clone(),
            peers,
            index,
            origin: (pass.group.origin - origin).level(),
            named: named.front(count),
            named_sweeps: named_sweeps.front(count),
            floor_height: crowd.settings.floor_height(),
        }
    }
}

/// Freezes a group's obstacles, and its leader unless the crowd has that. Returns how many they are.
fn name(frame: &Frame<'_>, pass: &Pass<'_>, origin: Point, peers: &mut [Peer], sweeps: &mut [Unsorted]) -> usize {
    let leader = (pass.leader.radius >= 0.0 && !frame.crowd.is_on()).then(|| {
        let super::super::pass::Disc { position, velocity, radius, acceleration } = pass.leader;
        (Mover { position: pass.group.origin + position, velocity, radius, acceleration }, 0)
    });
    // Nothing says how an obstacle brakes, so it may stop dead.
    let obstacles = pass.obstacles.iter().map(|it| {
        (Mover { position: it.position, velocity: it.velocity, radius: it.radius, acceleration: 1e9 }, Wish::OBSTACLE)
    });
    let mut count = 0;
    for ((mut mover, flags), (peer, unsorted)) in leader.into_iter().chain(obstacles).zip(peers.iter_mut().zip(sweeps))
    {
        mover.position = mover.position + mover.velocity * frame.timing().lag;
        (*peer, unsorted.sweep) = mover.freeze(Wish::unsteered(mover.velocity, flags), 0, origin, frame.timing());
        count += 1;
    }
    count
}

/// Freezes a group's members, with the wishes that they have in this step.
struct Members<'k> {
    blocks: &'k [Block],
    skip: usize,
    frame: &'k Frame<'k>,
    origin: Point,
    peers: &'k mut [Peer],
    sweeps: &'k mut [Unsorted],
}

impl WithSimd for Members<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { blocks, skip, frame, origin, peers, sweeps } = self;
        let mut frozen = peers.iter_mut().zip(sweeps);
        for block in blocks {
            let members = wishes::of(simd, block).into_iter().zip(block.status).skip(skip);
            for ((posted, status), (peer, unsorted)) in members.zip(&mut frozen) {
                freeze_member(frame, posted, origin, peer, &mut unsorted.sweep);
                if !status.contains(MemberFlags::VALID) {
                    unsorted.sweep.reach = 0.0;
                }
            }
        }
    }
}

#[inline(never)]
fn freeze_member(frame: &Frame<'_>, posted: crate::crowd::Posted, origin: Point, peer: &mut Peer, sweep: &mut Sweep) {
    let (body, steered) = (posted.body.wrapping_sub(1), posted.wish.is_steered());
    let motion = frame.bodies.motions.get(body as usize).unwrap_or_else(absent!());
    let mover = frame.crowd.mover(body, motion, steered, frame.timing());
    let wish = if steered { posted.wish } else { Wish::unsteered(mover.velocity, posted.wish.flagged & Wish::FLYING) };
    (*peer, *sweep) = mover.freeze(wish, 1, origin, frame.timing());
}

impl Neighbourhood<'_> {
    #[inline(always)]
    pub fn peer(&self, entry: u32) -> &Peer {
        let peers = if entry & entry::NAMED == 0 { self.peers } else { self.named };
        peers.get((entry & entry::NUMBER) as usize).unwrap_or_else(absent!())
    }

    #[inline(always)]
    pub fn has_named(&self) -> bool {
        !self.named.is_empty()
    }

    /// [`Self::peer`] for an entry without [`entry::NAMED`].
    #[inline(always)]
    pub fn unnamed_peer(&self, entry: u32) -> &Peer {
        self.peers.get((entry & entry::NUMBER) as usize).unwrap_or_else(absent!())
    }

    /// The areas that a member keeps out of.
    #[inline(always)]
    pub fn filter(&self, block: &Block, lane: usize) -> Filter {
        if self.pass.alone { block.filter.at(lane) } else { self.pass.filter }
    }

    /// The numbers that a block's members have as peers, if the first is at the place `first` in its group.
    #[inline(always)]
    pub fn numbers(&self, block: &Block, first: usize) -> [u32; MAX_LANES] {
        let places = core::array::from_fn(|lane| first.wrapping_add(lane) as u32);
        if self.frame.crowd.is_on() { bytemuck::cast(block.body) } else { places }
    }

    /// Lists the neighbours of the members in `lanes`. Returns the lanes that are too deep in a heap to have any.
    #[inline(always)]
    pub fn list<S: Simd>(
        &self,
        simd: S,
        block: &Block,
        selves: &Peers,
        (lanes, numbers): (u32, [u32; MAX_LANES]),
        lists: &mut Lists,
    ) -> u32 {
        let mut heaped = 0;
        let [xs, ys, reaches] = self.sweeps(simd, block, selves);
        let shortlisted = lists.shortlist.fill(simd, self.index, corners(simd, [&xs, &ys, &reaches], lanes));
        for (lane, (entries, length)) in lists.entries.iter_mut().zip(&mut lists.lengths).enumerate() {
            *length = 0;
            if lanes >> lane & 1 == 0 {
                continue;
            }
            let sweep = Sweep { centre: Vec2::new(xs.get(lane), ys.get(lane)), reach: reaches.get(lane) };
            let (entries, own) = (entries.as_flattened_mut(), numbers.at(lane));
            let mut found = Found { entries, length: 0, scans: 0 };
            match shortlisted {
                Some(count) => lists.shortlist.find(simd, count, &sweep, own, &mut found),
                None => self.index.find(simd, &sweep, own, &mut found),
            }
            let Found { entries, length: count, scans } = found;
            let position = block.position.get(lane).level() + self.origin;
            let mut list = List { around: self, own, entries, length: count, scans, position, heaped: None };
            if count >= LONGEST_LIST {
                (list.length, list.scans) = (0, 0);
                self.index.find(simd, &sweep, own, &mut list);
            }
            if list.heaped == Some(true) {
                heaped |= 1 << lane;
                continue;
            }
            if self.has_named() {
                list.add_named(&sweep);
            }
            if list.length > MOST_NEIGHBOURS || !self.frame.crowd.manners.is_empty() {
                list.thin();
            }
            if let Some(hostility) = self.frame.hostility {
                list.mark_hostile(hostility);
            }
            *length = list.length as u32;
        }
        heaped
    }

    /// Round each member, all that it may touch if it brakes or if it does as it wishes: forward, right and reach.
    #[inline(always)]
    fn sweeps<S: Simd>(&self, simd: S, block: &Block, selves: &Peers) -> [Column; 3] {
        let (seconds, lag) = (all!(simd, self.frame.seconds), all!(simd, self.frame.timing().lag));
        let [mut xs, mut ys, mut reaches] = [Column::splat(0.0); 3];
        for at in lane_starts::<S>() {
            let velocity = selves.velocity.load(simd, at).level();
            let speed = velocity.dot(velocity).sqrt();
            let braking = velocity * (selves.coasting.load(simd, at) + seconds + seconds);
            let wished = block.wish.load(simd, at).level() * all!(simd, HORIZON);
            let middle = (braking + wished) * all!(simd, 0.5);
            let longer = braking.dot(braking).less(wished.dot(wished));
            let middle =
                Mask::choose(longer, wished.with_height(lag), middle.with_height(lag)).level() * all!(simd, 0.5);
            let (braking, wished) = (braking - middle, wished - middle);
            let half = middle.dot(middle).max(braking.dot(braking)).max(wished.dot(wished)).sqrt();
            let gain = (block.acceleration.load(simd, at) * (seconds + lag)).min(all!(simd, 10.0));
            let slack = all!(simd, MARGIN) + speed * seconds + gain * (seconds + seconds + lag);
            let centre = block.position.load(simd, at).level() + velocity * lag + middle;
            xs.store(at, centre.x + all!(simd, self.origin.x));
            ys.store(at, centre.y + all!(simd, self.origin.y));
            reaches.store(at, (block.radius.load(simd, at) + half + slack).min(all!(simd, 4096.0)));
        }
        [xs, ys, reaches]
    }
}

/// The corners of the box round the sweeps of some lanes.
#[inline(always)]
fn corners<S: Simd>(simd: S, [xs, ys, reaches]: [&Column; 3], lanes: u32) -> [Vec2; 2] {
    // The greatest of each is kept as the least of its opposite.
    let far = all!(simd, 1e18);
    let [mut west, mut south, mut east, mut north] = [far; 4];
    for at in lane_starts::<S>() {
        let (x, y) = (xs.load(simd, at), ys.load(simd, at));
        let inward = Mask::of_bits(simd, lanes >> at).select(all!(simd, -MARGIN) - reaches.load(simd, at), far);
        (west, south) = ((inward + x).min(west), (inward + y).min(south));
        (east, north) = ((inward - x).min(east), (inward - y).min(north));
    }
    [Vec2::new(west.least(), south.least()), -Vec2::new(east.least(), north.least())]
}

/// One member's neighbours, up to a full list. Unlike a [`List`], it can stay in registers.
struct Found<'l> {
    entries: &'l mut [u32],
    length: usize,
    scans: u32,
}

impl Finder for Found<'_> {
    #[inline(always)]
    fn take(&mut self, numbers: [u32; MAX_LANES], count: usize) -> bool {
        if let Some(room) = self.entries.get_mut(self.length..).and_then(|rest| rest.first_chunk_mut()) {
            *room = numbers;
        }
        (self.length, self.scans) = (self.length + count, self.scans + 1);
        self.length < LONGEST_LIST && self.scans < MOST_SCANS
    }
}

/// One member's neighbours, thinned whenever they are too many.
struct List<'l> {
    around: &'l Neighbourhood<'l>,
    own: u32,
    entries: &'l mut [u32],
    length: usize,
    scans: u32,
    /// As the index has it.
    position: Vec2,
    /// Whether the member is in a heap, once its list has overflowed.
    heaped: Option<bool>,
}

impl Finder for List<'_> {
    #[inline(always)]
    fn take(&mut self, numbers: [u32; MAX_LANES], count: usize) -> bool {
        if let Some(room) = self.entries.get_mut(self.length..).and_then(|rest| rest.first_chunk_mut()) {
            *room = numbers;
        }
        (self.length, self.scans) = (self.length + count, self.scans + 1);
        if self.length >= LONGEST_LIST {
            return self.overflow();
        }
        self.scans < MOST_SCANS
    }
}

impl List<'_> {
    /// Makes room, unless the member is in a heap. Returns whether to go on.
    #[inline(never)]
    fn overflow(&mut self) -> bool {
        let (around, own) = (self.around, self.around.peer(self.own));
        let heeded = |other: u32| around.frame.crowd.manners_of(self.own).avoids(around.frame.crowd.manners_of(other));
        let overlaps = |&&other: &&u32| {
            let (to, radii) = (between(own, around.peer(other)), own.radius + around.peer(other).radius);
            to.length_squared() < 0.6 * radii * radii
                && other != self.own
                && (!around.frame.crowd.is_on() || heeded(other))
        };
        let probe = || {
            // Those that it is among move as it does, so they are indexed about where it is.
            let centre = self.position + own.velocity.level() * (0.5 * max(HORIZON, own.coasting));
            let cell = around.index.cell_at(centre).iter().take(2 * LONGEST_LIST);
            self.entries.front(self.length).iter().chain(cell).any(|other| overlaps(&other))
        };
        let heaped = self.heaped.unwrap_or_else(probe);
        self.heaped = Some(heaped);
        if heaped {
            self.length = 0;
        }
        self.thin();
        !heaped && self.scans < MOST_SCANS
    }

    #[inline(never)]
    fn add_named(&mut self, sweep: &Sweep) {
        for (number, _) in (0..).zip(self.around.named_sweeps).filter(|(_, named)| sweep.meets(&named.sweep)) {
            self.take([number | entry::NAMED; MAX_LANES], 1);
        }
    }

    #[inline(never)]
    fn mark_hostile(&mut self, hostility: &dyn crate::crowd::Hostility) {
        for run in self.entries.front_mut(self.length).split_mut(|entry| entry & entry::NAMED != 0) {
            hostility.mark(self.around.frame.tags, self.own, run, entry::REFUSED, entry::REFUSING);
        }
    }

    /// Drops those on layers that the member does not avoid, and then all but the nearest.
    #[inline(never)]
    fn thin(&mut self) {
        let crowd = self.around.frame.crowd;
        if crowd.is_on() && !crowd.manners.is_empty() {
            let (own, found) = (crowd.manners_of(self.own), core::mem::take(&mut self.length));
            for place in 0..found {
                let entry = self.entries.at(place);
                let (other, named) = (crowd.manners_of(entry & entry::NUMBER), entry & entry::NAMED != 0);
                self.entries.put(self.length, if other.avoids(own) { entry } else { entry | entry::HEEDLESS });
                self.length += usize::from(named || own.avoids(other));
            }
        }
        if self.length > MOST_NEIGHBOURS {
            let mut keyed = [0u64; LONGEST_LIST + MAX_LANES];
            let (own, keyed) = (self.around.peer(self.own), keyed.front_mut(self.length));
            for (key, &entry) in keyed.iter_mut().zip(&*self.entries) {
                let room = room_between(own, self.around.peer(entry), self.around.floor_height);
                *key = u64::from(max(room, 0.0).to_bits()) << 32 | u64::from(entry);
            }
            sort_by_key(keyed, |&key| key);
            self.entries.iter_mut().zip(keyed).for_each(|(entry, key)| *entry = *key as u32);
            self.length = MOST_NEIGHBOURS;
        }
    }
}

/// Orders neighbours: the least gap while both brake, and a little of the present one.
fn room_between(own: &Peer, other: &Peer, floor_height: f32) -> f32 {
    let mut to = between(own, other);
    if (own.wish.flagged | other.wish.flagged) & (Wish::FLYING | Wish::OBSTACLE) == 0 {
        to.z = if to.z.abs() > floor_height { 1e6 } else { 0.0 };
    }
    let drift = other.velocity * other.coasting - own.velocity * own.coasting;
    let nearest = to + drift * clamp(-to.dot(drift) / max(drift.length_squared(), 1e-12), 0.0, 1.0);
    let radii = own.radius + other.radius;
    nearest.length() - radii + 0.25 * (to.length() - radii)
}
