//! The crowd's settings, and orders for bodies in no group.

use bytemuck::Zeroable;

use super::{SkippedRows, World};
use crate::crowd::{Avoidance, CrowdRecord, CrowdSettings, Manners};
use crate::error::{Error, ErrorKind, Result};
use crate::ground::Filter;
use crate::handle::Body;
use crate::intent::GroupRecord;
use crate::loners::{Goal, Loner, LonerFlags, Loners, Walk, WalkInfo};
use crate::math::Point;
use crate::state::check_path_length;

impl World<'_> {
    /// How bodies avoid each other.
    pub fn crowd_settings(&self) -> CrowdSettings {
        self.state.crowd.settings.settings(self.space().units_per_metre)
    }

    /// Changes how bodies avoid each other, from the next step on.
    pub fn set_crowd_settings(&mut self, settings: &CrowdSettings) -> Result {
        let (record, room) = (CrowdRecord::new(settings, &self.state.space)?, &self.state.capacities);
        if settings.enabled && room.crowd == 0 {
            return Err(Error::full("capacities.crowd"));
        } else if settings.lag_steps > room.lag_steps {
            return Err(Error::full("capacities.lag_steps"));
        }
        self.state.crowd.settings = record;
        if !settings.enabled {
            self.state.crowd.patience.truncate(0);
        }
        Ok(())
    }

    /// A body's layers, mask and priority.
    pub fn avoidance(&self, body: Body) -> Result<Avoidance> {
        self.state.bodies.get(body, "body")?;
        Ok(self.state.crowd.manners_of(body.index()).avoidance())
    }

    /// Changes a body's layers, mask and priority. They count while the crowd is on, and need `capacities.crowd`.
    pub fn set_avoidance(&mut self, body: Body, avoidance: &Avoidance) -> Result {
        self.state.bodies.get(body, "body")?;
        let manners = Manners::new(avoidance)?;
        *self.state.crowd.manners.reach(body.index()).ok_or(Error::full("capacities.crowd"))? = manners;
        Ok(())
    }

    /// Steers a body that is in no group, in place of any earlier order. It has intents from the next step on, and
    /// raises [`BodyArrived`](crate::EventKind::BodyArrived) at the end of a path or at a point.
    ///
    /// Repeating an order changes only its `walk`, and has one that stopped short try again if the ground has changed.
    /// Joining a squad or a leader ends it.
    pub fn steer_body(&mut self, body: Body, goal: Goal<'_>, walk: &Walk) -> Result {
        let space = self.state.space;
        let mut order = self.loner_order(body, walk)?;
        match goal {
            Goal::Path(path) => return self.steer_body_along(body, path.iter().copied(), walk),
            Goal::Stay => {
                order.goal = self.state.bodies.motion(body, "body")?.position;
                order.flags.insert(LonerFlags::ARRIVED);
            }
            Goal::Point(point) => {
                order.goal = space.point_in(point, "goal")?;
                order.flags.set(LonerFlags::LOST, !walk.flying);
            }
            Goal::Velocity(velocity) => {
                order.wish = space.vector_in(velocity, "velocity")?;
                order.flags.insert(LonerFlags::WISHING);
            }
        }
        let state = &mut self.state;
        let Some(stored) = state.loners.admit(&mut state.bodies, body.index())?.first_mut() else { return Ok(()) };
        let kind = LonerFlags::WISHING | LonerFlags::LED | LonerFlags::FLYING;
        let is_new = stored.arrive_distance == 0.0;
        let is_alike =
            stored.goal == order.goal && stored.filter == order.filter && stored.flags & kind == order.flags & kind;
        if matches!(goal, Goal::Point(_)) && !is_new && is_alike {
            (stored.pace, stored.arrive_distance) = (order.pace, order.arrive_distance);
            stored.flags.set(LonerFlags::URGED, stored.has_arrived());
        } else {
            *stored = order;
            state.loners.paths.truncate(body.index(), 0);
            state.crowd.encourage(body.index());
        }
        Ok(())
    }

    #[doc(hidden)]
    pub fn steer_body_along(
        &mut self,
        body: Body,
        path: impl ExactSizeIterator<Item = [f64; 3]> + Clone,
        walk: &Walk,
    ) -> Result {
        let mut order = self.loner_order(body, walk)?;
        let (space, state, corners) = (self.state.space, &mut self.state, path.len().saturating_sub(1));
        check_path_length(path.len())?;
        let points = path.map(|point| space.point_in(point, "path"));
        order.goal = points.clone().try_fold(Point::zeroed(), |_, point| point)?;
        order.flags.insert(LonerFlags::LED);
        state.loners.paths.reserve_len(body.index(), corners)?;
        state.loners.admit(&mut state.bodies, body.index())?.fill(order);
        let stored = state.loners.paths.resize(body.index(), corners)?;
        stored.iter_mut().zip(points.flatten()).for_each(|(to, point)| *to = point);
        state.crowd.encourage(body.index());
        Ok(())
    }

    /// An order without a goal, once the body and `walk` are checked.
    fn loner_order(&self, body: Body, walk: &Walk) -> Result<Loner> {
        let state = &self.state;
        state.authority()?;
        let grouped = state.bodies.get(body, "body")?.group.get().is_some();
        if grouped && Loners::find(&state.bodies, body.index()).is_none()
            || state.trains.queue.get(body.into()).is_some()
        {
            return Err(Error::new(ErrorKind::InvalidState, "body", "is a unit or a follower; take it out first"));
        } else if state.capacities.loners == 0 {
            return Err(Error::full("capacities.loners"));
        }
        let arrive_distance = match walk.arrive_distance {
            0.0 => GroupRecord::new(Point::zeroed()).arrive_distance,
            given => state.space.positive_in(given, "arrive_distance")?,
        };
        let flags = if walk.flying { LonerFlags::FLYING } else { LonerFlags::empty() };
        Ok(Loner {
            pace: state.space.length_in(walk.pace, "pace")?,
            arrive_distance,
            flags,
            filter: Filter(walk.filter),
            ..Loner::zeroed()
        })
    }

    /// Gives many bodies a [`Goal::Velocity`]. Each keeps its `flying` and `filter`. A bad row is skipped.
    pub fn set_wishes(&mut self, rows: impl IntoIterator<Item = (Body, [f32; 3])>) -> Result<Option<SkippedRows>> {
        self.state.authority()?;
        let mut skipped = None;
        for (row, (body, velocity)) in rows.into_iter().enumerate() {
            if let Err(error) = self.set_wish(body, velocity) {
                skipped.get_or_insert(SkippedRows { count: 0, first: row, error }).count += 1;
            }
        }
        Ok(skipped)
    }

    #[inline(always)]
    fn set_wish(&mut self, body: Body, velocity: [f32; 3]) -> Result {
        let state = &mut self.state;
        state.bodies.get(body, "body")?;
        let found = Loners::find(&state.bodies, body.index());
        match found.and_then(|(band, place)| state.loners.orders.get_mut(band).get_mut(place)) {
            Some(loner) if loner.flags.contains(LonerFlags::WISHING) => {
                loner.wish = state.space.vector_in(velocity, "velocity")?;
                Ok(())
            }
            loner => {
                let (flying, Filter(filter)) =
                    loner.map(|it| (it.flags.contains(LonerFlags::FLYING), it.filter)).unwrap_or_default();
                self.steer_body(body, Goal::Velocity(velocity), &Walk { flying, filter, ..Walk::default() })
            }
        }
    }

    /// Ends the order of [`Self::steer_body`], if the body has one. It has no intent after that, and is still avoided.
    pub fn release_body(&mut self, body: Body) -> Result {
        let state = &mut self.state;
        state.bodies.get(body, "body")?;
        state.loners.release(&mut state.bodies, body.index());
        Ok(())
    }

    /// How a body is getting on with the order of [`Self::steer_body`]; `None` if it has none.
    pub fn walk_info(&self, body: Body) -> Result<Option<WalkInfo>> {
        let (state, index) = (&self.state, body.index());
        state.bodies.get(body, "body")?;
        let Some(loner) = state.loners.order(&state.bodies, index) else { return Ok(None) };
        let remaining =
            loner.remaining(state.bodies.motion(body, "body")?.position, state.loners.paths.get(index), f32::MAX);
        Ok(Some(WalkInfo {
            arrived: loner.flags.contains(LonerFlags::ARRIVED),
            partial: loner.flags.contains(LonerFlags::PARTIAL),
            remaining: state.space.length_out(remaining),
        }))
    }
}
