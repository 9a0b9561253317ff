//! How fast a pivot may go.

use crate::math::{clamp, lerp, max, min};

/// The share of its top speed that a member marches at. The rest lets it keep its place.
pub(super) const MARCHING_SHARE: f32 = 0.92;
/// Members this many metres behind do not slow the pivot. Another `FULL_LAG` slows it all they can.
const FREE_LAG: f32 = 0.5;
const FULL_LAG: f32 = 4.0;

/// The fastest that the pivot may go for a member whose slot moves `stretch` times as fast as the pivot does.
#[inline]
pub(super) fn keeping_pace(top_speed: f32, stretch: f32) -> f32 {
    MARCHING_SHARE * top_speed / max(stretch, 1e-3)
}

/// The share of its pace that a pivot keeps when members are `lag` metres behind: from 1 down to `least`.
#[inline]
pub(super) fn waiting_share(lag: f32, least: f32) -> f32 {
    lerp(1.0, least, clamp((lag - FREE_LAG) / FULL_LAG, 0.0, 1.0))
}

/// The pace for a pivot that the host moves. Each member gives its top speed, the speed that the pivot's turning
/// alone gives its slot, and its distance from that slot.
pub(crate) fn advised_pace(members: impl Iterator<Item = [f32; 3]>) -> f32 {
    let (mut pace, mut lag) = (None, 0.0);
    for [top_speed, wheeling, distance] in members {
        let own = max(keeping_pace(top_speed, 1.0) - wheeling, 0.0);
        (pace, lag) = (Some(pace.map_or(own, |pace| min(pace, own))), max(lag, distance));
    }
    pace.unwrap_or(0.0) * waiting_share(lag, 0.4)
}
