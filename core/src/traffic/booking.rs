//! Where a group has said that it will be.

use bytemuck::{Pod, Zeroable};

use super::{BEATS, Bounds, CORNERS, Outline, Party, Plot};
use crate::crowd::Manners;
use crate::math::{Point, Vec2, clamp, lerp, max, min};
use crate::memory::flags;
use crate::simd::absent;

/// A group that the host moves is expected to keep its velocity for this many seconds.
pub(crate) const DRIFT_SECONDS: f32 = 10.0;

flags! {
    BookingFlags: u32 {
        /// The group has members on the ground, so others heed it.
        const PRESENT = 1;
        /// Its beats reach the end of its way.
        const ARRIVES = 1 << 1;
        /// It stands at its `rest`, or that was free when it came near.
        const CLAIMED = 1 << 2;
        /// It is a squad that does not march, and opens for those that do.
        const STANDS = 1 << 3;
    }
}

/// What traffic knows of a squad or of a leader's followers. Places are measured from `origin`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Booking {
    /// The group's origin when it was last reviewed.
    pub origin: Point,
    /// How far along its way the pivot was.
    pub along: f64,
    /// Where it stands, or will at the end of its march.
    pub rest: Plot,
    /// Of a group that the host moves.
    pub velocity: Vec2,
    /// Round everything that it has booked.
    pub bounds: Bounds,
    /// Seconds since its review, and until the next.
    pub age: f32,
    pub due: f32,
    /// The seconds of one beat, and the metres of one unit of a beat's numbers.
    pub beat: f32,
    pub grain: f32,
    /// The ages up to which its plan has waits, and has waits or shifts.
    pub waits_until: f32,
    pub busy_until: f32,
    /// Its pace, and the width of street that it takes up.
    pub pace: f32,
    pub span: f32,
    /// The first [`Party`] that would be in its way if it went straight on, plus one. Friends who stand come last.
    pub blocker: u32,
    /// Seconds for which it has been held, and for which nobody has moved in the queue that holds it.
    pub waited: f32,
    pub stuck: f32,
    /// Seconds until it may offer another deal.
    pub truce: f32,
    /// The layers of all its members, and their highest priority.
    pub manners: Manners,
    /// The index of the body whose attitudes stand for the group's.
    pub spokesman: u32,
    /// Which order of its march it has planned for.
    pub order: u32,
    pub flags: BookingFlags,
}

impl Booking {
    /// How far a pivot that is `along` its way has come since the review.
    pub fn progress(&self, along: f64) -> f32 {
        (along - self.along) as f32
    }

    pub fn blocker(&self) -> Option<Party> {
        self.blocker.checked_sub(1).map(Party)
    }
}

/// A marching squad at one beat of its plan, in its booking's grains.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Beat {
    pub x: [i16; CORNERS],
    pub y: [i16; CORNERS],
    pub height: i16,
    /// The pivot's progress since the review, and the squad's shift to the right.
    pub along: i16,
    pub shift: i16,
}

impl Beat {
    pub fn new(outline: &Outline, [height, along, shift]: [f32; 3], grain: f32) -> Self {
        let rate = 1.0 / grain;
        let pack = |metres: f32| (metres * rate) as i16;
        Self {
            x: outline.x.map(pack),
            y: outline.y.map(pack),
            height: pack(height),
            along: pack(along),
            shift: pack(shift),
        }
    }
}

/// A booking with its beats, of which a group that does not march has none.
#[derive(Clone, Copy)]
pub(crate) struct Booked<'b> {
    pub booking: &'b Booking,
    pub beats: &'b [Beat],
}

impl Booked<'_> {
    pub fn marches(&self) -> bool {
        !self.beats.is_empty()
    }

    /// The beats before and after the moment `seconds` from now, and how far it is between them.
    #[inline(always)]
    fn around(&self, seconds: f32) -> (&Beat, &Beat, f32) {
        let last = self.beats.len().saturating_sub(1);
        let time = clamp((self.booking.age + seconds) / self.booking.beat, 0.0, last.min(BEATS) as f32);
        let (before, beat) = (time as i32, |index: usize| self.beats.get(index).unwrap_or_else(absent!()));
        (beat(before as usize), beat((before as usize + 1).min(last)), time - before as f32)
    }

    fn number(&self, seconds: f32, pick: fn(&Beat) -> i16) -> f32 {
        let (before, after, share) = self.around(seconds);
        lerp(pick(before).into(), pick(after).into(), share) * self.booking.grain
    }

    /// How far the pivot is to have come since the review, in so many seconds.
    pub fn advance(&self, seconds: f32) -> f32 {
        self.number(seconds, |beat| beat.along)
    }

    pub fn shift(&self, seconds: f32) -> f32 {
        self.number(seconds, |beat| beat.shift)
    }

    pub fn height(&self, seconds: f32) -> f32 {
        self.number(seconds, |beat| beat.height)
    }

    /// In how many seconds it stands for good. That may be in the past, or never.
    pub fn rests_in(&self) -> f32 {
        let Booking { flags, beat, age, velocity, .. } = *self.booking;
        match self.marches() {
            true if flags.contains(BookingFlags::ARRIVES) => self.beats.len() as f32 * beat - age,
            true => f32::MAX,
            false if velocity == Vec2::ZERO => f32::MIN,
            false => DRIFT_SECONDS - age,
        }
    }

    /// The ground that it covers in so many seconds.
    #[inline(always)]
    pub fn outline(&self, seconds: f32) -> Outline {
        let booking = self.booking;
        if !self.marches() {
            return booking
                .rest
                .moved(booking.velocity * min(max(booking.age + seconds, 0.0), DRIFT_SECONDS))
                .outline();
        }
        let (before, after, share) = self.around(seconds);
        let unpack = |numbers: [i16; CORNERS]| numbers.map(|number| f32::from(number) * booking.grain);
        let outline = |beat: &Beat| Outline { x: unpack(beat.x), y: unpack(beat.y) };
        outline(before).lerp(&outline(after), share)
    }
}
