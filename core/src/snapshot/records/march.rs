//! Marches.

use super::*;
use crate::march::{
    Build, Manner, MarchRecord, Marcher, MarcherFlags, Marches, Order, Progress, ProgressFlags, Signal, SignalFlags,
    Station, StationFlags, Waypoint, WaypointFlags,
};

/// A distance along a path.
const ALONG: Kind = F64(1e16);
/// A length on a ribbon, or a place. Nothing is ever so far from a squad, but for a body that the host has put there.
const NEAR: Kind = F32(-1e15, 1e15);
/// A unit's place, which counts short spacings from stations that may be as far away as [`NEAR`] allows.
const UNIT_PLACE: Kind = COMPUTED;

stores! {
    Marches { stored: records paths marchers stations cursor; scratch: station_peak; }
}

flag_lists! {
    Manner { MANNER: KEEPS_FACING LOOSE; .. }
    WaypointFlags { WAYPOINT: UNROUTED GOAL CORNER RECURS LINK SHORT PARTIAL; .. }
    ProgressFlags { PROGRESS: PLANNED TURNS FITTED GLIDING UNROUTED TRIMMED LINKS NARROWS; .. }
    SignalFlags { SIGNAL: LIMITED WAITS; .. }
    MarcherFlags { MARCHER: LOCATED STRAGGLER REPORT SEES HIDDEN COMMITTED; .. }
    StationFlags {
        STATION: KNOWN LOST CLOSED ISLANDS LINKED STALE ASKED_SURFACE ASKED_LEFT ASKED_RIGHT ASKED_WAY GOT_SURFACE GOT_LEFT
            GOT_RIGHT GOT_WAY MISSED_ONCE MISSED_TWICE; ..
    }
}

records! {
    MarchRecord { progress: nested(Progress), order: nested(Order) }
    Order {
        along: durable(ALONG),
        facing: durable(UNIT),
        phase: durable(Below(4)),
        halted: durable(BOOLEAN),
        manner: durable(MANNER),
        reserved: scratch,
    }
    Waypoint {
        position: durable(COORDINATE),
        along: durable(ALONG),
        pace: durable(LENGTH),
        flags: durable(WAYPOINT),
        link: durable(U32),
        stamp: continuation(U32),
        cut: continuation(F32(0.0, 1e15)),
        reserved: scratch,
    }
    Progress {
        origin: continuation(COORDINATE),
        origin_along: continuation(ALONG),
        leg: continuation(ALONG),
        ground: continuation(U64),
        flags: continuation(PROGRESS),
        walls: continuation(Below(3)),
        mesh: continuation(U32),
        laid: continuation(U32),
        passed: continuation(U32),
        plans: continuation(U32),
        spacing: continuation(F32(0.0, 1e15)),
        reach: continuation(F32(0.0, 1e15)),
        place: continuation(NEAR),
        span: continuation(UNIT_PLACE),
        limit: continuation(NEAR),
        speed: continuation(LENGTH),
        fitted_shift: continuation(NEAR),
        review_seconds: continuation(COMPUTED),
        idle_seconds: continuation(COMPUTED),
        unanswered_seconds: continuation(COMPUTED),
        hindrance: continuation(Below(5)),
        laggard: continuation(U32),
        build: nested(Build),
        signal: nested(Signal),
    }
    Build {
        left: continuation(NEAR),
        right: continuation(NEAR),
        back: continuation(NEAR),
        front: continuation(NEAR),
        least_radius: continuation(LENGTH),
        mean_radius: continuation(F32(0.0, 1e15)),
        largest_radius: continuation(LENGTH),
        count: continuation(LENGTH),
        top_speeds: continuation(LENGTH),
    }
    Signal {
        shift: continuation(NEAR),
        pace_limit: continuation(LENGTH),
        held_by: continuation(HANDLE),
        flags: continuation(SIGNAL),
    }
    Marcher {
        body: continuation(U32),
        flags: continuation(MARCHER),
        place: continuation(UNIT_PLACE),
        waited: continuation(COMPUTED),
        stands: continuation(NEAR),
        speed_limit: continuation(FINITE),
    }
    Station {
        anchor: continuation(NEAR),
        heading: continuation(UNIT),
        along: continuation(NEAR),
        wish: continuation(NEAR),
        free: continuation(NEAR),
        slope: continuation(NEAR),
        band: continuation(NEAR),
        run: continuation(NEAR),
        flags: continuation(STATION),
        epoch: continuation(U16),
    }
}
