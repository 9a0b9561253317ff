//! A member and one of its neighbours, in each lane.

use pulp::Simd;

use super::super::Block;
use super::super::seek::STILL;
use super::neighbours::{Neighbourhood, entry};
use super::{all, veer};
use crate::crowd::{GRAIN, HORIZON, LONG_HORIZON, Wish, rank};
use crate::memory::SliceExt;
use crate::simd::{Column, Columns, Floats, MAX_LANES, Mask, Triple, Words, columns_of, window};

/// Metres between two rims, straight up, that put an obstacle on another floor.
pub(super) const STOREY: f32 = 1.5;
/// The cosine of the widest angle between two who go the same way.
const SAME_WAY: f32 = 0.2;

/// Metres a second. Two on one spot part the way that their wishes differ, if that is by more than this.
const PARTING: f32 = 0.05;

/// Eight [`Peer`](crate::crowd::Peer)s, field by field.
pub(super) struct Peers {
    /// Words, as are the last five.
    position: [Column; 3],
    radius: Column,
    pub velocity: Columns,
    pub coasting: Column,
    level: Column,
    pub flagged: Column,
    rank: Column,
    group: Column,
    entry: Column,
}

impl Peers {
    /// How far each rises while it brakes.
    #[inline(always)]
    fn climb<S: Simd>(&self, simd: S, at: usize) -> Floats<S> {
        self.velocity.load(simd, at).z * self.coasting.load(simd, at)
    }

    /// [`Self::gather`] for the vector that starts at lane `at`. The other lanes may hold anything.
    #[inline(always)]
    pub fn gather_from<S: Simd>(simd: S, around: &Neighbourhood<'_>, entries: [u32; MAX_LANES], at: usize) -> Self {
        if S::F32_LANES > 1 {
            return Self::gather(simd, around, entries);
        }
        let words: [f32; 12] = bytemuck::cast(*around.peer(entries.at(at)));
        let [x, y, z, radius, forward, right, up, coasting, level, flagged, rank, group] = words.map(Column::splat);
        let (velocity, entry) = (Columns::new([forward, right, up]), bytemuck::cast(entries));
        Self { position: [x, y, z], radius, velocity, coasting, level, flagged, rank, group, entry }
    }

    #[inline(always)]
    pub fn gather<S: Simd>(simd: S, around: &Neighbourhood<'_>, entries: [u32; MAX_LANES]) -> Self {
        macro_rules! gather {
            ($($peer:ident)*) => {{
                let [$($peer),*] = entries;
                let [$($peer),*] =
                    if around.has_named() { [$(around.peer($peer)),*] } else { [$(around.unnamed_peer($peer)),*] };
                (
                    columns_of(simd, [$(window($peer, 0)),*]),
                    columns_of(simd, [$(window($peer, 16)),*]),
                    columns_of(simd, [$(window($peer, 32)),*]),
                )
            }};
        }
        let ([x, y, z, radius], [forward, right, up, coasting], [level, flagged, rank, group]) =
            gather!(a b c d e f g h);
        let (velocity, entry) = (Columns::new([forward, right, up]), bytemuck::cast(entries));
        Self { position: [x, y, z], radius, velocity, coasting, level, flagged, rank, group, entry }
    }
}

/// A place is near within this many radii.
const NEAR_RADII: f32 = 8.0;
/// A member that has stalled for this many seconds is held up.
const HELD_UP: f32 = 0.8;

/// Whether it is known that nobody flies. The rules are compiled once for each case, and [`Self::keep`] tells the
/// compiler which vectors have no height, so that it leaves a third of the arithmetic out.
#[derive(Clone, Copy)]
pub(super) struct AllWalk(pub bool);

impl AllWalk {
    /// A vector that is level between walkers.
    #[inline(always)]
    pub fn keep<S: Simd>(self, vector: Triple<S>) -> Triple<S> {
        if self.0 { Triple { z: all!(vector.x.0, 0.0), ..vector } } else { vector }
    }

    /// Some lanes in which somebody flies.
    #[inline(always)]
    fn flyers<S: Simd>(self, lanes: Mask<S>) -> Mask<S> {
        if self.0 { Mask::of_bits(lanes.0, 0) } else { lanes }
    }
}

/// The member. A walker's vectors are level.
pub(super) struct Own<S: Simd> {
    pub simd: S,
    pub level: AllWalk,
    pub flying: Mask<S>,
    /// It has no way to go, but to its place.
    pub settled: Mask<S>,
    /// Its place stands still, and is near.
    pub nearly_home: Mask<S>,
    /// It marches, or passes a door.
    pub in_order: Mask<S>,
    /// It is among walls that only the host knows.
    pub groping: Mask<S>,
    /// It has got nowhere for a while.
    pub held_up: Mask<S>,
    pub radius: Floats<S>,
    pub top_speed: Floats<S>,
    pub acceleration: Floats<S>,
    pub velocity: Triple<S>,
    pub coasting: Floats<S>,
    /// The velocity that it seeks, and the direction of that.
    pub sought: Triple<S>,
    pub straight: Triple<S>,
    pub veer: Floats<S>,
    pub may_veer: Mask<S>,
    /// That velocity after veering, with its length and its direction.
    pub wish: Triple<S>,
    pub speed: Floats<S>,
    pub heading: Triple<S>,
    /// Its mean velocity over the horizon and over the long one: less than its wish if it is about to arrive.
    pub course: Triple<S>,
    pub long_course: Triple<S>,
    /// How far it means to go.
    pub trip: Floats<S>,
    /// Its rank by its own right, and as the others know it.
    pub own_rank: Words<S>,
    pub rank: Words<S>,
}

impl<S: Simd> Own<S> {
    #[inline(always)]
    pub fn new(simd: S, block: &Block, selves: &Peers, at: usize, level: AllWalk) -> Self {
        let flying = level.flyers(all!(simd, 0.0).less(block.height.load(simd, at)));
        let (wish, feed) =
            (block.wish.load(simd, at).flat_unless(flying), block.feed.load(simd, at).flat_unless(flying));
        let (speed, distance, radius) =
            (wish.dot(wish).sqrt(), block.distance.load(simd, at), block.radius.load(simd, at));
        let (flags, per_speed) = (block.wish_flags.words(simd, at), all!(simd, 1.0) / speed.max(all!(simd, STILL)));
        let marching = flags.has(Wish::MARCHING);
        let may_veer = (flags & (Wish::SETTLED | Wish::PASSING | Wish::WAITING)).equals(Words::splat(simd, 0))
            & (marching | (radius * all!(simd, 3.0)).less(distance));
        let (sought, veer) = (wish, may_veer.select(veer::of(selves.flagged.words(simd, at)), all!(simd, 0.0)));
        let wish = veer::turned(sought, veer);
        // What a follower's feed has above its slot's speed lasts only until it is in that slot.
        let slot = block.prediction.load(simd, at);
        let pace = slot.dot(slot).sqrt() + all!(simd, STILL);
        let hurries = (pace * pace).less(feed.dot(feed)) & !marching;
        let feed = hurries.choose(feed.limited(pace), feed);
        let distance = hurries.select(distance.max(block.away.load(simd, at)), distance);
        let closing = wish - feed;
        let lasting = marching.select(all!(simd, 1e9), distance / closing.dot(closing).sqrt().max(all!(simd, 1e-9)));
        Self {
            simd,
            level,
            flying,
            settled: flags.has(Wish::SETTLED),
            nearly_home: distance.less(radius * all!(simd, NEAR_RADII))
                & feed.dot(feed).less(all!(simd, STILL * STILL))
                & !marching,
            in_order: marching | flags.has(Wish::PASSING),
            groping: flags.has(Wish::GROPING),
            held_up: all!(simd, HELD_UP).less(block.stalled.load(simd, at)),
            radius,
            sought,
            straight: level.keep(sought * per_speed),
            veer,
            may_veer,
            top_speed: block.top_speed.load(simd, at),
            acceleration: block.acceleration.load(simd, at),
            velocity: selves.velocity.load(simd, at).flat_unless(flying),
            coasting: selves.coasting.load(simd, at),
            wish,
            speed,
            heading: level.keep(wish * per_speed),
            course: level.keep(feed + closing * (lasting * all!(simd, 1.0 / HORIZON)).min(all!(simd, 1.0))),
            long_course: level.keep(feed + closing * (lasting * all!(simd, 1.0 / LONG_HORIZON)).min(all!(simd, 1.0))),
            trip: distance + marching.select(speed, feed.dot(feed).sqrt()) * all!(simd, 2.0),
            own_rank: block.rank.words(simd, at),
            rank: selves.rank.words(simd, at),
        }
    }
}

/// The neighbour, as the member sees it. Between two walkers all vectors are level.
#[derive(Clone, Copy)]
pub(super) struct Pair<S: Simd> {
    /// The lanes that have a neighbour, on their own floor.
    pub present: Mask<S>,
    /// To its centre: the vector, its length and its direction.
    pub to: Triple<S>,
    pub distance: Floats<S>,
    pub normal: Triple<S>,
    pub radii: Floats<S>,
    pub velocity: Triple<S>,
    pub coasting: Floats<S>,
    pub wish: Triple<S>,
    pub wish_speed: Floats<S>,
    /// One over that, or over the least speed that counts.
    pub per_wish_speed: Floats<S>,
    pub rank: Words<S>,
    pub flags: Words<S>,
    /// It does nothing to avoid the member.
    pub heedless: Mask<S>,
    /// It will not make way: it is heedless, stuck or hostile.
    pub firm: Mask<S>,
    /// The member will not make way for it.
    pub refused: Mask<S>,
    /// Both march in one squad.
    pub comrades: Mask<S>,
    /// That, or both pass a door: their ranks say who is farther along.
    pub in_order: Mask<S>,
    pub same_way: Mask<S>,
    /// An unknown wall may stop one of the two dead.
    pub groping: Mask<S>,
    /// Its tier is above the member's, or below.
    pub above: Mask<S>,
    pub below: Mask<S>,
    /// Its whole rank is above the member's. Exactly one of two outranks the other.
    pub outranks: Mask<S>,
}

impl<S: Simd> Pair<S> {
    #[inline(always)]
    pub fn new(
        own: &Own<S>,
        (selves, others): (&Peers, &Peers),
        at: usize,
        listed: Mask<S>,
        floor_height: f32,
    ) -> Self {
        let simd = own.simd;
        macro_rules! apart {
            ($axis:literal) => {
                (others.position[$axis].words(simd, at) - selves.position[$axis].words(simd, at)).signed()
                    * all!(simd, GRAIN)
            };
        }
        let (flags, entry) = (others.flagged.words(simd, at), others.entry.words(simd, at));
        let (spatial, radii) =
            (own.level.flyers(own.flying | flags.has(Wish::FLYING)), own.radius + others.radius.load(simd, at));
        let to = Triple { x: apart!(0), y: apart!(1), z: apart!(2) };
        let floor = flags.has(Wish::OBSTACLE).select(radii + all!(simd, STOREY), all!(simd, floor_height));
        // Two who meet on a steep slope are on one floor before they could stop.
        let later = to.z + others.climb(simd, at) - selves.climb(simd, at);
        let apart = to.z.min(later).max(all!(simd, 0.0) - to.z.max(later));
        let present = listed & (spatial | !floor.less(apart));

        let level = others.level.words(simd, at);
        let wish = Triple { x: level.low_half(), y: level.high_half(), z: flags.low_half() } * all!(simd, Wish::SPEED);
        let (mut to, wish) = (to.flat_unless(spatial), wish.flat_unless(spatial));
        let (number, own_number) = (entry & (entry::NUMBER | entry::NAMED), selves.entry.words(simd, at));
        let stacked = present & to.dot(to).less(all!(simd, GRAIN * GRAIN));
        if stacked.any() {
            let apart = wish - own.wish + (in_disc(number) - in_disc(own_number)) * all!(simd, PARTING);
            to = own.level.keep(stacked.choose(apart * all!(simd, GRAIN), to));
        }
        let distance = to.dot(to).sqrt();

        let heedless = flags.has(Wish::UNSTEERED) | entry.has(entry::HEEDLESS);
        let (stuck, refused) = (flags.has(Wish::STUCK), entry.has(entry::REFUSED) & !heedless);
        let velocity = others.velocity.load(simd, at).flat_unless(spatial);
        let wish = (heedless | stuck).choose(velocity, wish);
        let wish_speed = wish.dot(wish).sqrt();
        let firm = heedless | stuck | entry.has(entry::REFUSING);
        let rank = others.rank.words(simd, at);
        let both = flags.common(selves.flagged.words(simd, at));
        let comrades = both.has(Wish::MARCHING) & others.group.words(simd, at).equals(selves.group.words(simd, at));
        let (tier, own_tier) = (rank & !rank::PLACES, own.rank & !rank::PLACES);
        Self {
            present,
            to,
            distance,
            normal: own.level.keep(to * (all!(simd, 1.0) / distance.max(all!(simd, 1e-12)))),
            radii,
            velocity,
            coasting: others.coasting.load(simd, at),
            wish,
            wish_speed,
            per_wish_speed: all!(simd, 1.0) / wish_speed.max(all!(simd, STILL)),
            rank,
            flags,
            heedless,
            firm,
            refused,
            comrades,
            in_order: comrades | both.has(Wish::PASSING),
            same_way: (wish_speed * all!(simd, SAME_WAY) + all!(simd, STILL)).less(wish.dot(own.heading)),
            groping: (flags | selves.flagged.words(simd, at)).has(Wish::GROPING),
            above: tier.exceeds(own_tier),
            below: own_tier.exceeds(tier),
            outranks: rank.exceeds(own.rank) | rank.equals(own.rank) & own_number.exceeds(number),
        }
    }

    /// Itself, for a rule that reads it back from memory.
    #[inline(always)]
    pub fn read(&self, level: AllWalk) -> Self {
        let (to, normal) = (level.keep(self.to), level.keep(self.normal));
        Self { to, normal, velocity: level.keep(self.velocity), wish: level.keep(self.wish), ..*self }
    }

    /// Between the rims. It is negative for an overlap.
    #[inline(always)]
    pub fn gap(&self) -> Floats<S> {
        self.distance - self.radii
    }
}

/// A velocity of at most 1 for each body. They are spread evenly over a disc.
#[inline(always)]
pub(super) fn in_disc<S: Simd>(numbers: Words<S>) -> Triple<S> {
    // Multiples of these two fractions fill a square evenly, and its rings are shrunk to circles.
    let side = |fraction: u32| numbers.map(|number| number.wrapping_add(1).wrapping_mul(fraction)).high_half();
    let (x, y) = (side(0xc13f_a9a9), side(0x91e1_0da5));
    let scale = x.abs().max(y.abs()) / (x * x + y * y + all!(x.0, 1.0)).sqrt();
    Triple { x, y, z: all!(x.0, 0.0) } * (scale * all!(x.0, 1.0 / 32_768.0))
}
