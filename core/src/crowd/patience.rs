//! What a body does the longer that it is barred: held up by others that keep their places, on its way or round its own.

use bytemuck::{Pod, Zeroable};

use super::Wish;
use crate::math::{clamp, min};

/// After so many seconds it tries each way round in turn, for as long again.
const TRIES: f32 = 2.0;
/// After so many it insists, whatever the others' priority, and keeps that up for two seconds once it moves.
const INSISTS: f32 = 8.0;
/// After so many it stands, unless a way opens ahead of it or it is time to try again.
const GIVES_UP: f32 = 30.0;
/// Those who have given up all try again together, for this many steps in every four times as many.
const RETRY_STEPS: u32 = 256;
/// How many seconds of being barred are forgotten in a second.
const FORGETTING: f32 = 2.0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Patience {
    /// Seconds.
    pub barred: f32,
}

impl Patience {
    /// Counts a step in which its wish had these flags.
    pub fn pass(&mut self, seconds: f32, flags: u32) {
        let next = match flags & Wish::THWARTED {
            Wish::THWARTED => self.barred + seconds,
            0 => self.barred - FORGETTING * seconds,
            _ => self.barred,
        };
        let starts_to_insist = self.barred <= INSISTS && next > INSISTS;
        self.barred = clamp(if starts_to_insist { next + 2.0 * FORGETTING } else { next }, 0.0, GIVES_UP + FORGETTING);
    }

    /// The side that a body at this share of its speed should try: positive for its right, and zero for either.
    pub fn leaning(self, pace: f32) -> f32 {
        let side = match (self.barred / TRIES) as u32 {
            0 => 0.0,
            turn if turn % 2 == 1 => -1.0,
            _ => 1.0,
        };
        side * (1.0 - min(pace, 1.0))
    }

    #[inline(always)]
    pub fn insists(self) -> bool {
        self.barred > INSISTS && !self.has_given_up()
    }

    #[inline(always)]
    pub fn has_given_up(self) -> bool {
        self.barred > GIVES_UP
    }

    /// Whether it has given up, and does not try again in this step.
    pub fn rests(self, tick: u32) -> bool {
        self.has_given_up() && !(tick / RETRY_STEPS).is_multiple_of(4)
    }
}
