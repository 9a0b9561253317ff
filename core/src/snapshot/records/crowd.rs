//! The crowd and the loners.

use super::*;
use crate::crowd::{Cadence, Crowd, CrowdFlags, CrowdRecord, MAX_LAG_STEPS, Manners, Patience, Wish};
use crate::loners::{Door, Loner, LonerFlags, Loners};
use crate::math::{Point, Vec3};

stores! {
    Crowd { stored: settings manners wishes patience cadence pending; scratch: peers index origin has_flyers; }
    Loners { stored: roster orders paths; }
}

flag_lists! {
    CrowdFlags { CROWD: ENABLED ENEMIES_YIELD; .. }
    LonerFlags { LONER: WISHING LED FLYING ARRIVED PARTIAL LOST DISPLACED LINKED CARRIED URGED; .. UNREPORTED }
}

records! {
    CrowdRecord { flags: durable(CROWD), lag_steps: durable(Below(MAX_LAG_STEPS + 1)), floor_height: durable(LENGTH) }
    Manners { toggled_layers: durable(U32), ignored_layers: durable(U32), priority: durable(Below(256)) }
    Wish { level: continuation(U32), flagged: continuation(U32), rank: continuation(U32) }
    Patience { barred: continuation(COMPUTED) }
    Cadence { usual: continuation(COMPUTED) }
    Vec3 { x: continuation(COMPUTED), y: continuation(COMPUTED), z: continuation(COMPUTED) }
    Loner {
        goal: durable(COORDINATE),
        shortfall: durable(COMPUTED),
        wish: durable(VECTOR),
        pace: durable(LENGTH),
        arrive_distance: durable(POSITIVE),
        flags: durable(LONER),
        passed: durable(U32),
        filter: durable(U32),
        ground: continuation(U32),
        polygon: scratch,
        door: nested(Door),
        link: durable(U32),
        reserved: scratch,
    }
    Door {
        mouth: continuation(COMPUTED),
        axis: continuation(COMPUTED),
        length: continuation(COMPUTED),
        width: continuation(COMPUTED),
        waited: continuation(COMPUTED),
    }
    Point { x: durable(COORDINATE), y: durable(COORDINATE), z: durable(COORDINATE) }
}
