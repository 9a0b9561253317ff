//! Network ids, deltas, and the owner's formation request.

use core::ffi::c_void;

use maniple::{Acknowledgement, Formation, FormationRequest, Viewer};

use crate::body::optional_body_settings;
use crate::support::*;
use crate::*;

/// Gives one of the host's actors its body. `id` is any number but zero that names the actor on every peer.
///
/// An authority makes a body with that id; deltas carry only bodies that have one. A replica hands over the body that
/// stood in for the actor, or makes one for the data to reach later. `settings` is optional, and a replica ignores its
/// role. Errors: `MANIPLE_ERROR_CONFLICT` if the id is bound already, `MANIPLE_ERROR_FULL`.
///
/// cbindgen:ptrs-as-arrays=[[position; 3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_body_bind(
    world: *mut ManipleWorld,
    id: u64,
    position: *const f64,
    settings: *const ManipleBodySettings,
    body: *mut ManipleBody,
) -> ManipleResult {
    unsafe {
        write(world, |world| {
            let settings = optional_body_settings(settings, &world.space())?;
            Out::new(body, "body")?.put(world.bind_body(id, value(position.cast(), "position")?, &settings))
        })
    }
}

/// Says that a body's actor is gone. The body is destroyed, unless this is a replica whose authority still has it: then
/// it stands in for the actor again, with a host value of zero. It also ends a body that typed calls have filled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_body_unbind(world: *mut ManipleWorld, body: ManipleBody) -> ManipleResult {
    unsafe { write(world, |world| world.unbind_body(body.into())) }
}

/// Gives a body another network id. With zero, replicas are told that it is gone.
///
/// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_CONFLICT`, `MANIPLE_ERROR_FULL` without `published_bytes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_body_set_network_id(
    world: *mut ManipleWorld,
    body: ManipleBody,
    id: u64,
) -> ManipleResult {
    unsafe { write(world, |world| world.set_network_id(body.into(), id)) }
}

/// Gives a body's network id; zero if it has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_body_get_network_id(
    world: *const ManipleWorld,
    body: ManipleBody,
    id: *mut u64,
) -> ManipleResult {
    unsafe { read(world, |world| Out::new(id, "id")?.put(world.network_id(body.into()))) }
}

/// Gives the body with this network id. Errors: `MANIPLE_ERROR_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_body_find_network_id(
    world: *const ManipleWorld,
    id: u64,
    body: *mut ManipleBody,
) -> ManipleResult {
    unsafe { read(world, |world| Out::new(body, "body")?.put(world.find_network_body(id))) }
}

/// What a replica has received. Send it to the authority in any packet.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleAcknowledgement {
    /// The same on every platform. All zeros means nothing yet.
    pub bytes: [u8; 16],
}

/// Whom a delta is for.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleViewer {
    /// The sizeof this struct.
    pub struct_size: u32,
    /// The length of `teams`.
    pub team_count: u32,
    /// The one that arrived last from its replica. An old one only makes the delta larger.
    pub acknowledgement: ManipleAcknowledgement,
    /// The exact tags of the teams whose private info it may read.
    pub teams: *const ManipleTag,
}

impl Growable for ManipleViewer {}

unsafe fn viewer_in<'a>(viewer: *const ManipleViewer) -> Result<Viewer<'a>> {
    let given = unsafe { descriptor(viewer, "viewer") }?;
    let teams = unsafe { tag_list(given.teams, given.team_count as usize, "viewer.teams") }?;
    Ok(Viewer::new(Acknowledgement(given.acknowledgement.bytes), teams))
}

/// A viewer who has just joined, and is on no team.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_viewer_defaults(
    viewer: *mut ManipleViewer,
    size: usize,
    units_per_metre: f32,
) -> ManipleResult {
    unsafe { defaults(viewer, size, units_per_metre, |_| zeroed()) }
}

/// Records the present state as the one that deltas lead to. Call it once before each round of deltas.
///
/// `session` stays the same from call to call, and differs for each new authority that the same replicas may meet: take
/// the time at which the world was made, say. Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_FULL`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_publish(world: *mut ManipleWorld, session: u32) -> ManipleResult {
    unsafe { write(world, |world| world.publish(session)) }
}

/// Gives the bytes that `maniple_delta_write` needs for this viewer, until the next publication.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_delta_size(
    world: *const ManipleWorld,
    viewer: *const ManipleViewer,
    bytes: *mut usize,
) -> ManipleResult {
    unsafe { read(world, |world| Out::new(bytes, "bytes")?.put(world.delta_size(&viewer_in(viewer)?))) }
}

/// Writes all that was published since the viewer's acknowledgement into the `capacity` bytes at `buffer`, at any
/// alignment. `bytes` gets how many it used.
///
/// Errors: `MANIPLE_ERROR_NOT_AUTHORITY`, `MANIPLE_ERROR_BUFFER_TOO_SMALL`, `MANIPLE_ERROR_INVALID_STATE` before the
/// first publication, `MANIPLE_ERROR_INCOMPATIBLE` for an acknowledgement of something that was never published.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_delta_write(
    world: *const ManipleWorld,
    viewer: *const ManipleViewer,
    buffer: *mut c_void,
    capacity: usize,
    bytes: *mut usize,
) -> ManipleResult {
    unsafe {
        read(world, |world| {
            let (out, viewer) = (Out::new(bytes, "bytes")?, viewer_in(viewer)?);
            out.put(world.write_delta(&viewer, bytes_out(buffer, capacity, world.delta_size(&viewer)?, "buffer")?))
        })
    }
}

/// Applies the `bytes` of a delta to a replica, in full or not at all, and raises the events of its net changes. The
/// optional boolean `applied` is 0 for a delta that brings nothing: one that is idle, repeated or overtaken.
///
/// Errors: `MANIPLE_ERROR_CORRUPT`, `MANIPLE_ERROR_INCOMPATIBLE` for another version or other definitions,
/// `MANIPLE_ERROR_FULL`, `MANIPLE_ERROR_INVALID_STATE` on an authority.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_delta_apply(
    world: *mut ManipleWorld,
    delta: *const c_void,
    bytes: usize,
    applied: *mut u32,
) -> ManipleResult {
    unsafe {
        write(world, |world| {
            Out::optional(applied, "applied")?.put(world.apply_delta(slice(delta.cast(), bytes, "delta")?))
        })
    }
}

/// Gives what a replica has received, for the authority's next `ManipleViewer`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_delta_acknowledge(
    world: *const ManipleWorld,
    acknowledgement: *mut ManipleAcknowledgement,
) -> ManipleResult {
    unsafe {
        read(world, |world| {
            let bytes = world.acknowledgement().0;
            Out::new(acknowledgement, "acknowledgement")?.put(Ok(ManipleAcknowledgement { bytes }))
        })
    }
}

/// Asked about the formation that a request would make current. It returns 0 to veto it, and may read the world.
pub type ManipleRequestCallback =
    Option<unsafe extern "C" fn(user: *mut c_void, squad: ManipleSquad, formation: ManipleFormation) -> u32>;

/// A player's request that a squad switch formation.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ManipleFormationRequest {
    /// The sizeof this struct.
    pub struct_size: u32,
    /// Zero.
    pub reserved: u32,
    /// Who asks, as the host's transport vouches. It must be the squad's owner.
    pub player: u64,
    /// The formation wanted; or null, for the first selectable one whose traits match.
    pub formation: ManipleFormation,
    /// Those traits. A null query passes all.
    pub traits: ManipleQuery,
    /// Optional: the host's veto.
    pub allow: ManipleRequestCallback,
    /// Passed to `allow`.
    pub user: *mut c_void,
}

// SAFETY: there is no padding, and any address is a valid optional function pointer until it is called.
unsafe impl Pod for ManipleFormationRequest {}
impl Growable for ManipleFormationRequest {}

/// A request from nobody for the first selectable formation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_formation_request_defaults(
    request: *mut ManipleFormationRequest,
    size: usize,
    units_per_metre: f32,
) -> ManipleResult {
    unsafe { defaults(request, size, units_per_metre, |_| zeroed()) }
}

/// Grants a request if it comes from the squad's owner and the host does not veto it. The optional `formation` gets the
/// one that is current then.
///
/// Errors: `MANIPLE_ERROR_DENIED`, and those of `maniple_squad_select_formation` and
/// `maniple_squad_select_matching_formation`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_squad_request_formation(
    world: *mut ManipleWorld,
    squad: ManipleSquad,
    request: *const ManipleFormationRequest,
    formation: *mut ManipleFormation,
) -> ManipleResult {
    let (mut given, mut chosen) = (zeroed::<ManipleFormationRequest>(), Formation::NULL);
    unsafe {
        let reviewed = read(world, |world| {
            given = descriptor(request, "request")?;
            require(given.reserved == 0, "request.reserved", "must be zero")?;
            let wanted = match Formation::from(given.formation) {
                Formation::NULL => FormationRequest::Matching(given.traits.into()),
                wanted => FormationRequest::Formation(wanted),
            };
            world.review_request(squad.into(), given.player, wanted).map(|formation| chosen = formation)
        });
        if reviewed != MANIPLE_OK {
            return reviewed;
        }
        // The world is not held meanwhile, so the request is checked once more below.
        let allowed = given.allow.is_none_or(|allow| allow(given.user, squad, chosen.into()) != 0);
        write(world, |world| {
            let (out, wanted) = (Out::optional(formation, "formation")?, FormationRequest::Formation(chosen));
            out.put(world.request_formation(squad.into(), given.player, wanted, |_, _| allowed))
        })
    }
}
