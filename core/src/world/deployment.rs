//! One order for several squads.

use bytemuck::Zeroable;

use super::World;
use crate::error::{Error, ErrorKind, Result, require};
use crate::handle::Squad;
use crate::march::Manner;
use crate::math::{Vec2, Vec3, min};
use crate::memory::{SliceExt, sort_by_key};
use crate::state::{Command, Patrol};
use crate::traffic::{Arrangement, Deployed, MAX_DEPLOYED, arrange};

/// Metres between squads, unless the host says otherwise.
const GAP: f32 = 2.0;

/// How to send several squads to a point. Lengths are in the host's unit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Deployment {
    /// How they stand at the end.
    pub arrangement: Arrangement,
    /// The speed wanted; zero for the fastest that each squad can keep up.
    pub pace: f32,
    /// The way to face at the end, of any length; zero for the way from the squads to the point.
    pub facing: [f32; 3],
    /// The room between one squad and the next; zero for 2 m.
    pub gap: f32,
    /// Whether all keep the pace of the slowest.
    pub keep_together: bool,
}

impl Deployment {
    /// Abreast, at this pace.
    pub const fn new(pace: f32) -> Self {
        Self { arrangement: Arrangement::Abreast, pace, facing: [0.0; 3], gap: 0.0, keep_together: false }
    }
}

impl World<'_> {
    /// Sends up to 256 squads to a point, each to a place of its own, as [`Self::go_to`] sends one. The point is the
    /// middle of the first line, and a line keeps the order from left to right that its squads stand in, unless
    /// their ways would then cross.
    ///
    /// `ranks` is empty, or has a number for each squad, the lowest in front. Either all get their orders or none does.
    pub fn deploy(&mut self, squads: &[Squad], ranks: &[u32], point: [f64; 3], order: &Deployment) -> Result {
        self.deploy_from(
            squads.len(),
            &|listed| squads.get(listed).copied().unwrap_or(Squad::NULL),
            ranks,
            point,
            order,
        )
    }

    #[doc(hidden)]
    pub fn deploy_from(
        &mut self,
        count: usize,
        squad_at: &dyn Fn(usize) -> Squad,
        ranks: &[u32],
        point: [f64; 3],
        order: &Deployment,
    ) -> Result {
        let (space, state) = (self.state.space, &mut self.state);
        state.authority()?;
        let mut room = [Deployed::zeroed(); MAX_DEPLOYED];
        let deployed =
            room.get_mut(..count).ok_or(Error::new(ErrorKind::LimitExceeded, "squads", "are at most 256"))?;
        require(ranks.is_empty() || ranks.len() == count, "ranks", "must be empty, or one for each squad")?;
        let (point, mut pace) = (space.point_in(point, "point")?, space.length_in(order.pace, "pace")?);
        let gap = Some(space.length_in(order.gap, "gap")?).filter(|&gap| gap > 0.0).unwrap_or(GAP);
        let facing = space.direction_in(order.facing, "facing")?.and_then(|facing| facing.level().direction());

        let (mut travel, mut slowest) = (Vec2::ZERO, f32::MAX);
        for (listed, it) in deployed.iter_mut().enumerate() {
            let squad = squad_at(listed);
            let pivot = (state.squads.get(squad)?.pivot - point).level();
            *it = Deployed {
                listed: listed as u32,
                rank: ranks.at_or_zero(listed),
                pivot,
                place: Vec2::ZERO,
                extent: state.extent_of(squad.index()),
            };
            travel -= pivot;
            if !state.units.members.get(squad.index()).is_empty() {
                slowest = min(slowest, state.top_speed_of(squad.index()));
            }
        }
        let squad_of = |it: &Deployed| squad_at(it.listed as usize);
        sort_by_key(deployed, |it| squad_of(it).index());
        require(
            deployed.array_windows().all(|[a, b]| squad_of(a) != squad_of(b)),
            "squads",
            "must not hold one twice",
        )?;
        if order.keep_together && slowest < f32::MAX {
            pace = if pace > 0.0 { min(pace, slowest) } else { slowest };
        }
        let facing = facing.or(travel.direction()).unwrap_or(Vec2::FORWARD);
        deployed.iter_mut().for_each(|it| it.pivot = Vec2::new(it.pivot.dot(facing), facing.cross(it.pivot)));
        arrange(deployed, order.arrangement, gap);
        let place = |it: &Deployed| -> Vec3 { (facing * it.place.x + facing.right() * it.place.y).with_height(0.0) };
        let command = Command { pace, facing, extend: false, manner: Manner::empty(), patrol: Patrol::None };
        let needs = deployed.iter().map(|it| state.order_needs(squad_of(it), 1, &command));
        let [marches, waypoints] = needs.fold([0; 2], |[a, b], [marches, waypoints]| [a + marches, b + waypoints]);
        state.marches.paths.reserve(waypoints)?;
        state.marches.records.reserve(marches)?;
        for it in deployed.iter() {
            state.go_to(squad_of(it), point + place(it), &command)?;
            state.stop_following(squad_of(it).into());
        }
        Ok(())
    }
}
