//! Every field of the state, and what a snapshot does with it. `field::records!` explains the classes.
//!
//! A new field or flag fails to compile until it has a line here.

use core::f32::consts::PI;

use super::field::Kind::{self, Below, ByteBelow, F32, F64, I64, Set, TagNumber, U8, U16, U32, U64};
use super::field::{Field, Record, flag_lists, records};
use crate::body::{Bodies, BodyRecord, Clock, Motion, MotionFlags};
use crate::follow::{
    self, Escort, FollowerRecord, OrderFlags, Orders, Request, StationFlags, Train, TrainFlags, Trains, Tuck,
};
use crate::formation::{
    FormationFlags, FormationRecord, Formations, RoleRecord, Roles, ShapeKind, ShapeRecord, Sides, SlotRecord,
};
use crate::handle::Key;
use crate::intent::{
    Drivers, Edits, GroupFlags, GroupRecord, Member, MemberFlags, ModifierRecord, Modifiers, ObstacleRecord, Roster,
    SetRecord,
};
use crate::march::{MarchRecord, Marches, Mark, MarkFlags, Order, Parts, Progress, Station, Survey, Waypoint};
use crate::math::{MAX_COORDINATE, MAX_LENGTH};
use crate::navigation::{Navigation, NavigationFlags, NavigationRecord};
use crate::squad::{Assigner, Ground, Listed, Round, RoundFlags, SlotState, SquadFlags, SquadRecord, Squads};
use crate::state::{State, Tuning};
use crate::tags::PackedNode;
use crate::teams::Teams;
use crate::trail::{Folds, TrailState, Vertex};

/// Lists a store's fields, so that a new one fails to compile. If it is state, give it a row in `sections::SECTIONS`.
macro_rules! stores {
    ($($store:ident { $($class:ident: $($field:ident)+;)+ })*) => {
        $(const _: fn($store<'_>) -> $store<'_> = |store| $store { $($($field: store.$field,)+)+ };)*
    };
}

stores! {
    State {
        fixed: space backend capacities replica shape_tags;
        stored: clock tuning tags bodies drivers formations roles modifiers units followers squads assigner teams;
        stored: navigation;
        stored: marches;
        stored: trains;
        stored: network;
        scratch: ledger plan;
        scratch: events requests workspaces raised stepping chosen;
    }
    Bodies { stored: records motions; }
    Drivers { stored: answers; }
    Formations { stored: table slots text sides; derived: by_id; scratch: staged; }
    Roles { stored: table; }
    Modifiers { stored: sets records on_squads on_trains on_bodies; }
    Roster { fixed: kind; stored: groups members obstacles; }
    Squads { stored: table listed slots grounds rounds; derived: waiting; }
    Assigner { stored: slow squad units cursors; scratch: quick; }
    Navigation { stored: squads trains defaults mesh_version cursor hungry; derived: enabled; }
    Marches { stored: records paths marks stations surveys; }
    Trains { stored: table followers vertices escorts queue ids; derived: escorting; diagnostic: peak; }
    Teams { stored: agents records rules; }
}

/// An index and a generation. Where a handle has to be live, the audit checks that.
const HANDLE: Kind = U32;
const BOOLEAN: Kind = Below(2);
/// A pivot at the mean of its units, or on a trail, may lie a little past the limit on input.
const COORDINATE: Kind = F64(2.0 * MAX_COORDINATE);
/// A distance along a path.
const ALONG: Kind = F64(1e16);
const STATION: Kind = I64(1 << 56);
const LENGTH: Kind = F32(0.0, MAX_LENGTH);
const POSITIVE: Kind = F32(1e-4, MAX_LENGTH);
const VECTOR: Kind = F32(-MAX_LENGTH, MAX_LENGTH);
/// A component of a unit vector.
const UNIT: Kind = F32(-1.01, 1.01);
/// The library's own results have no tight bounds. This one keeps their squares finite.
const COMPUTED: Kind = F32(-1e18, 1e18);
const FINITE: Kind = F32(f32::MIN, f32::MAX);

flag_lists! {
    MotionFlags { MOTION: PLACED TRACKED FACED HOLD FREE SUSPENDED; .. MODIFIED }
    FormationFlags { FORMATION: HAS_DIRECTION DIRECTION_CHOSEN PRIVATE REPLACED; .. }
    Edits { EDITS: MOVE_POLICY DRIVER_POLICY SPEED_OVERRIDE PREDICTION CALLBACK; .. }
    NavigationFlags { NAVIGATION: ENABLED FALLBACK REACHABILITY; .. }
    RoundFlags { ROUND: ANCHORED RUNNING ROOT_ASKED ROOTED SURVEYED DUE ROUTINE TRAVELLING DISPLACED MOVED_FAR DEFERRED; .. }
    GroupFlags { GROUP: GIVE_WAY FLYING; .. }
    MarkFlags { MARK: SET STRAGGLER REPORT APART COMMITTED; .. }
    Parts { PARTS: GROUND LEFT RIGHT LINK; .. }
    TrainFlags { TRAIN: HAS_PATH; TRAIN_PROGRESS: LAID_OUT TRACED NEW_TRAIL; .. }
    OrderFlags { ORDERS: CLAIMED KEEP_SIDE WAIT_FOR_PATH; .. }
    StationFlags {
        SIDE: MIRRORED;
        STATION_PROGRESS: SEATED CATCHING_UP STEPPING_BACK PASSED LEFT_BEHIND UNREPORTED IN_LANE REMEASURING;
        ..
    }
    SquadFlags {
        SQUAD: ACTIVE UPRIGHT DISBANDS DUE;
        SQUAD_PROGRESS: PRICED REFORMING NEWCOMERS TURNING TURNED ON_PATH PROJECTION_PAUSED;
        .. MARCHING
    }
    MemberFlags {
        SEAT: SLOTTED LOCKED NO_LEGAL_SLOT NO_FREE_SLOT PINNED;
        INTENT: VALID MOVING CHANGED NEEDS_PATH HOLD FREE SUSPENDED RESEND CUT_OFF ANCHORED TAGGED;
        POLICIES: HOLD FREE SUSPENDED;
        DRIVER: UNBROKEN;
        .. SINGLED_OUT
    }
}

records! {
    Key { index: durable(U32), generation: durable(U32) }
    Clock { tick: durable(U32), rate: durable(F32(0.0, 2e6)) }
    Tuning {
        assignment_budget: durable(U32),
        longest_step: durable(F32(1e-3, 10.0)),
        // It starts as a capacity, and shows in the hash only once it holds a group back.
        navigation_budget: unhashed_durable(U32),
    }
    Sides { 0: durable(Set) }
    PackedNode { kind: durable(U16), tag: durable(TagNumber) }
    RoleRecord { requires: durable(Set), prefers: durable(Set), holders: derived }
    BodyRecord { host_value: durable(U64), role: durable(U16), group: derived, place: derived }
    Motion {
        position: durable(COORDINATE),
        velocity: durable(VECTOR),
        facing: durable(U16),
        stamp: durable(U32),
        radius: durable(LENGTH),
        top_speed: durable(LENGTH),
        acceleration: durable(POSITIVE),
        tags: durable(Set),
        flags: durable(MOTION),
        leads: derived,
    }
    FormationRecord {
        flags: durable(FORMATION),
        traits: durable(Set),
        condition: durable(HANDLE),
        min_units: durable(U32),
        max_units: durable(U32),
        spacing: durable(F32(0.0, 1e14)),
        least_spacing: durable(F32(0.0, 1e14)),
        text_lengths: durable(U16),
        shape: apart,
    }
    ShapeRecord {
        kind: durable(Below(ShapeKind::ALL.len() as u32)),
        spacing: durable(LENGTH),
        files: durable(U32),
        ranks: durable(U32),
        rank_gap: durable(F32(0.0, 10.0)),
        angle: durable(F32(0.0, PI)),
        seed: durable(U32),
    }
    SlotRecord {
        id: durable(U32),
        weight: durable(F32(-1e9, 1e9)),
        offset: durable(F32(-1e9, 1e9)),
        rotation: durable(F32(-1e3, 1e3)),
        tags: durable(Set),
        facing: derived,
        padding: scratch,
    }
    SetRecord { inline: durable(BOOLEAN), bindings: derived }
    ModifierRecord {
        condition: durable(HANDLE),
        source: durable(Below(5)),
        edits: durable(EDITS),
        policies: durable(POLICIES),
        speed_multiplier: durable(F32(0.0, 1e3)),
        speed_override: durable(LENGTH),
        prediction: durable(VECTOR),
        add_tags: durable(TagNumber),
        remove_tags: durable(TagNumber),
        callback: durable(U64),
    }
    SquadRecord {
        flags: durable(SQUAD) continuation(SQUAD_PROGRESS),
        pivot: durable(COORDINATE),
        asked: durable(UNIT),
        basis: durable(UNIT),
        formation: durable(HANDLE),
        private: durable(HANDLE),
        layout_version: durable(U32),
        tags: durable(Set),
        owner: durable(U64),
        host_value: durable(U64),
        spread: durable(F32(0.0, 1e3)),
        bonuses: durable(F32(0.0, 1e3)),
        about_face_angle: durable(F32(0.0, PI)),
        about_face_seconds: durable(F32(0.0, 1e6)),
        straggler_seconds: durable(F32(0.0, 1e6)),
        stepped: continuation(UNIT),
        settled: continuation(UNIT),
        spacing: continuation(COMPUTED),
        spin: continuation(COMPUTED),
        turning_seconds: continuation(COMPUTED),
        about_face_cosine: derived,
        key: derived,
    }
    Listed { formation: durable(HANDLE), disabled: durable(BOOLEAN) }
    SlotState { price: continuation(FINITE), occupant: derived }
    Ground { offset: durable(COMPUTED), status: durable(ByteBelow(5)), attempt: continuation(U8), tried: continuation(U16) }
    Round {
        anchor: continuation(COORDINATE),
        forward: continuation(UNIT),
        up: continuation(UNIT),
        root: continuation(VECTOR),
        clearance: continuation(COMPUTED),
        seconds: continuation(COMPUTED),
        waited: continuation(COMPUTED),
        drift: continuation(COMPUTED),
        mesh_version: continuation(U32),
        serial: continuation(U16),
        flags: continuation(ROUND),
        tried: continuation(U16),
        root_attempt: continuation(U8),
        open_steps: continuation(U8),
    }
    GroupRecord {
        origin: durable(COORDINATE),
        leader: durable(HANDLE),
        flags: durable(GROUP),
        arrive_distance: durable(POSITIVE),
        catch_up_distance: durable(POSITIVE),
        stall_seconds: durable(F32(0.01, 1e6)),
        changed_distance: durable(LENGTH),
        changed_speed: durable(LENGTH),
        changed_angle: durable(F32(0.0, 7.0)),
        raised: scratch,
    }
    NavigationRecord {
        flags: durable(NAVIGATION),
        update_seconds: durable(F32(0.0, 1e6)),
        distance_threshold: durable(LENGTH),
        yaw_threshold: durable(F32(0.0, PI)),
        filter: durable(U32),
        start_height: durable(VECTOR),
        extent_level: durable(LENGTH),
        extent_height: durable(LENGTH),
        z_offset: durable(VECTOR),
        fallback_radius: durable(LENGTH),
    }
    ObstacleRecord { position: durable(COORDINATE), velocity: durable(VECTOR), radius: durable(LENGTH) }
    Member {
        body: durable(U32),
        flags: durable(SEAT) continuation(INTENT) unhashed_continuation(DRIVER),
        slot: durable(U32),
        offset: continuation(COMPUTED),
        target: continuation(COMPUTED),
        velocity: continuation(COMPUTED),
        prediction: continuation(COMPUTED),
        facing: continuation(COMPUTED),
        response: continuation(COMPUTED),
        stalled: continuation(COMPUTED),
        sent_target: continuation(COMPUTED),
        sent_velocity: continuation(COMPUTED),
        sent_facing: continuation(COMPUTED),
        tags: continuation(TagNumber),
    }
}

records! {
    MarchRecord { progress: nested(Progress), order: nested(Order) }
    Order { along: durable(ALONG), facing: durable(UNIT), phase: durable(Below(4)), halted: durable(BOOLEAN) }
    Waypoint {
        position: durable(COORDINATE),
        along: durable(ALONG),
        pace: durable(LENGTH),
        integral: derived,
        direction: derived,
    }
    Progress {
        end: continuation(ALONG),
        points: continuation(U32),
        speed: continuation(COMPUTED),
        window: continuation(COMPUTED),
        half_width: continuation(COMPUTED),
        idle_seconds: continuation(COMPUTED),
        reached: continuation(BOOLEAN),
        survey: nested(Survey),
    }
    Survey {
        first: continuation(STATION),
        known: continuation(STATION),
        next: continuation(STATION),
        start: continuation(STATION),
        clear_from: continuation(F64(f64::MAX)),
        spacing: continuation(COMPUTED),
        reach: continuation(COMPUTED),
        age: continuation(COMPUTED),
        silence: continuation(COMPUTED),
        epoch: continuation(U32),
        mesh: continuation(U32),
    }
    Mark {
        body: continuation(U32),
        place: continuation(U16),
        flags: continuation(MARK),
        ahead: continuation(COMPUTED),
        aside: continuation(COMPUTED),
        speed: continuation(COMPUTED),
        sideways: continuation(COMPUTED),
        waited: continuation(COMPUTED),
        rung: continuation(U32),
    }
    Station {
        ground: continuation(COMPUTED),
        free: continuation(FINITE),
        eased: continuation(FINITE),
        asked: continuation(PARTS),
        answered: continuation(PARTS),
        failures: continuation(U8),
        lost: continuation(U8),
    }
}

/// A place along a trail, in 32,768ths of a metre. It wraps round.
const TRAIL_MARK: Kind = U32;
type FollowerStation = follow::Station;

records! {
    Train { flags: durable(TRAIN) continuation(TRAIN_PROGRESS), trail: nested(TrailState), squads: derived }
    TrailState {
        anchor: durable(COORDINATE),
        head: durable(TRAIL_MARK),
        count: durable(U32),
        needed: durable(COMPUTED),
        pace: continuation(COMPUTED),
        still: continuation(COMPUTED),
        strayed: continuation(COMPUTED),
        folds: nested(Folds),
    }
    Folds { count: continuation(Below(5)), latest: continuation(TRAIL_MARK), folds: continuation(TRAIL_MARK) }
    Vertex { position: durable(COMPUTED), mark: durable(TRAIL_MARK), direction: durable(COMPUTED) }
    Orders {
        pattern: durable(U8),
        flags: durable(ORDERS),
        slot: durable(U16),
        back: durable(LENGTH),
        side: durable(LENGTH),
        speed: durable(LENGTH),
        catch_up_distance: durable(F32(0.0, 4.0 * MAX_LENGTH)),
        catch_up_speed: durable(LENGTH),
        left_behind_distance: durable(LENGTH),
    }
    FollowerStation {
        flags: durable(SIDE) continuation(STATION_PROGRESS),
        depth: continuation(COMPUTED),
        lateral: continuation(COMPUTED),
        mark: continuation(TRAIL_MARK),
        offset: continuation(COMPUTED),
        heading: continuation(COMPUTED),
        settled: continuation(COMPUTED),
        rearmost: continuation(FINITE),
        predecessor: continuation(U16),
        cursors: continuation(U32),
    }
    Tuck {
        metres: continuation(COMPUTED),
        until: continuation(TRAIL_MARK),
        next_metres: continuation(COMPUTED),
        next_until: continuation(TRAIL_MARK),
        probe: continuation(TRAIL_MARK),
        waited: continuation(COMPUTED),
        mesh_version: continuation(U32),
    }
    FollowerRecord { tuck: nested(Tuck), station: nested(FollowerStation), orders: nested(Orders) }
    Escort { velocity: continuation(COMPUTED), station: nested(FollowerStation), orders: nested(Orders) }
    Request {
        follower: durable(HANDLE),
        for_squad: durable(U16),
        leader: durable(HANDLE),
        id_kind: durable(U16),
        id: durable(U64),
        seconds: durable(F64(1e30)),
        orders: nested(Orders),
    }
}

/// A byte of text.
impl Record for u8 {
    const FIELDS: &'static [Field] = &[Field::BYTE];
}
