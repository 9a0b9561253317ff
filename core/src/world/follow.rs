//! Following: requests, ids and trails.

use super::World;
use crate::error::{Error, ErrorKind, Result};
use crate::follow::{FollowDesc, Follower, IdKind, Pattern, StationFlags, TrainFlags};
use crate::handle::Body;

/// A follower's present state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FollowerInfo {
    /// Its leader; null while the request has found none.
    pub leader: Body,
    /// Whether it follows already. If not, its request is queued.
    pub bound: bool,
    /// Its pattern.
    pub pattern: Pattern,
    /// Its slot number; zero while it waits for an automatic one.
    pub slot: u32,
    /// Whether it is running to get back to its slot.
    pub catching_up: bool,
}

impl World<'_> {
    /// Makes a body, or a squad's pivot, follow a leader. This replaces its earlier request.
    ///
    /// A leader given as a body is bound at once, unless the request waits for its path. Otherwise the request is
    /// queued, and a later step binds it or reports why not.
    pub fn follow(&mut self, follower: impl Into<Follower>, desc: &FollowDesc) -> Result {
        self.state.authority()?;
        self.state.follow(follower.into(), desc)
    }

    /// Ends a follower's request or frees its slot. One that has neither is left alone.
    pub fn stop_following(&mut self, follower: impl Into<Follower>) -> Result {
        let follower = follower.into();
        self.state.authority()?;
        self.state.check_follower(follower)?;
        self.state.stop_following(follower);
        Ok(())
    }

    /// A follower's present state; `None` if it neither follows nor waits to.
    pub fn following(&self, follower: impl Into<Follower>) -> Result<Option<FollowerInfo>> {
        let (state, follower) = (&self.state, follower.into());
        state.check_follower(follower)?;
        let queued = state.trains.queue.get(follower).map(|request| (Body(request.leader), request.orders, None));
        let bound = state.binding(follower).map(|(leader, record)| (leader, record.orders, Some(record.station.flags)));
        Ok(bound.or(queued).map(|(leader, orders, flags)| FollowerInfo {
            leader,
            bound: flags.is_some(),
            pattern: orders.pattern(),
            slot: orders.slot.into(),
            catching_up: flags.is_some_and(|flags| flags.contains(StationFlags::CATCHING_UP)),
        }))
    }

    /// The bodies that are bound to a leader, in order of their handles' indices.
    pub fn followers(&self, leader: Body) -> Result<impl ExactSizeIterator<Item = Body>> {
        let state = &self.state;
        state.bodies.get(leader, "leader")?;
        let members = state.train_of(leader).map_or(&[][..], |train| state.followers.members.get(train));
        Ok(members.iter().map(|member| state.bodies.handle(member.body)))
    }

    /// Gives a body one of the three ids that requests can name it by. Zero takes it away.
    pub fn set_body_id(&mut self, body: Body, kind: IdKind, id: u64) -> Result {
        self.state.bodies.get(body, "body")?;
        self.state.trains.ids.set(body.index(), kind, id)
    }

    /// One of a body's ids; zero for none.
    pub fn body_id(&self, body: Body, kind: IdKind) -> Result<u64> {
        self.state.bodies.get(body, "body").map(|_| self.state.trains.ids.get(body.index(), kind))
    }

    /// Says whether the zone is loading. While it is, requests bind as usual but their retry windows do not run.
    pub fn set_loading(&mut self, loading: bool) {
        self.state.trains.queue.loading = loading.into();
    }

    /// Whether the host has said that the zone is loading.
    pub fn is_loading(&self) -> bool {
        self.state.trains.queue.loading != 0
    }

    /// Starts a leader's trail afresh, as if it had come to where it is along `path`, oldest point first.
    ///
    /// With an empty path the trail extends back from its facing. Either way, requests that wait for its path bind.
    pub fn set_trail(&mut self, leader: Body, path: &[[f64; 3]]) -> Result {
        self.set_trail_from(leader, path.iter().copied())
    }

    #[doc(hidden)]
    pub fn set_trail_from(&mut self, leader: Body, path: impl ExactSizeIterator<Item = [f64; 3]> + Clone) -> Result {
        let (space, state) = (self.state.space, &mut self.state);
        state.authority()?;
        let position = state.bodies.motion(leader, "leader")?.position;
        if path.len() > 65_536 {
            return Err(Error::new(ErrorKind::LimitExceeded, "path", "has at most 65,536 points"));
        }
        let points = path.map(|point| space.point_in(point, "path"));
        points.clone().try_for_each(|point| point.map(drop))?;
        let train = state.open_train(leader)?;
        state.followers.rebase(train, position);
        state
            .trains
            .pen(train)
            .into_iter()
            .for_each(|mut pen| pen.begin_along(points.clone().flatten().chain([position])));
        let flags = TrainFlags::HAS_PATH | TrainFlags::NEW_TRAIL;
        state.trains.get_mut(train).into_iter().for_each(|train| train.flags.insert(flags));
        Ok(())
    }
}
