//! The crowd's part in the beginning and the end of a step.

use bytemuck::Zeroable;

use super::State;
use crate::crowd::{Posted, Wish};
use crate::intent::MemberFlags;
use crate::math::Vec3;

impl State<'_> {
    /// Freezes the copy of all bodies that the jobs read.
    pub fn index_crowd(&mut self, seconds: f32) {
        if self.crowd.settings.lag_steps > 0 {
            self.crowd.cadence.count(seconds);
        }
        if self.crowd.is_on() {
            self.crowd.freeze(&self.bodies, self.posted, self.crowd.timing(self.clock.tick, seconds));
            self.review_loners();
        }
    }

    /// Keeps the wishes that the jobs posted, and the intents that a late host has yet to apply.
    pub fn finish_crowd(&mut self, seconds: f32) {
        let (crowd, records) = (&mut self.crowd, self.bodies.records.items());
        let posted = if crowd.is_on() { self.bodies.motions.len() } else { 0 };
        for posted in self.posted.iter_mut().take(posted) {
            let Posted { wish, body } = core::mem::replace(posted, Posted::zeroed());
            // The body may have gone since its job ran.
            let body = body.wrapping_sub(1);
            if records.get(body as usize).is_some_and(|record| record.group.get().is_some())
                && let Some(kept) = crowd.wishes.reach(body)
            {
                *kept = wish;
                let is_barred = wish.flagged & Wish::THWARTED == Wish::THWARTED;
                let patience =
                    if is_barred { crowd.patience.reach(body) } else { crowd.patience.get_mut(body as usize) };
                if let Some(patience) = patience.filter(|it| is_barred || it.barred > 0.0) {
                    patience.pass(seconds, wish.flagged);
                }
            }
        }
        if crowd.settings.lag_steps > 0 {
            for body in 0..self.bodies.motions.len() as u32 {
                let member = self.member(&self.bodies.record_at(body));
                match member.map(|it| if it.flags.contains(MemberFlags::VALID) { it.velocity } else { Vec3::ZERO }) {
                    Some(intent) => self.crowd.delay(body, intent),
                    None => self.crowd.pending.truncate(body, 0),
                }
            }
        }
    }
}
