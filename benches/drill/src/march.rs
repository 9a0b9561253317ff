//! Hands a squad's route to the library. An order has one pace and no pauses, so a route may take several.

use crate::fault::Result;
use crate::host::Host;
use crate::route::Waypoint;

/// A change of pace is ordered this many seconds early, before the squad brakes for the end of its path.
const NOTICE: f64 = 1.0;

/// What is left of a squad's route.
#[derive(Clone, Copy, Default)]
pub struct Itinerary<'s> {
    ahead: &'s [Waypoint],
    /// Seconds to stand before the next order.
    wait: f64,
    /// The pace of the order under way; zero if the next order replaces whatever the squad is doing.
    pace: f64,
}

impl<'s> Itinerary<'s> {
    pub fn new(ahead: &'s [Waypoint], wait: f64) -> Self {
        Self { ahead, wait, pace: 0.0 }
    }

    /// Gives the next order if it is due.
    pub fn advance(&mut self, host: &Host, squad: usize, seconds: f64) -> Result {
        let Some(leg) = self.ahead.chunk_by(|a, b| a.wait == 0.0 && a.speed == b.speed).next() else { return Ok(()) };
        let is_under_way = self.pace > 0.0;
        let notice = if self.wait > 0.0 { 0.0 } else { NOTICE * self.pace };
        if is_under_way && host.path_left(squad)? > notice {
            return Ok(());
        }
        if self.wait > seconds / 2.0 {
            self.wait -= seconds;
            return Ok(());
        }
        let last = leg[leg.len() - 1];
        *self = Self { ahead: &self.ahead[leg.len()..], wait: last.wait, pace: last.speed };
        host.march(squad, &leg.iter().map(|point| point.at).collect::<Vec<_>>(), last.speed, is_under_way)
    }
}
