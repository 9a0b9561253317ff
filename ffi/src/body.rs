//! Bodies, their settings, and the position of one.

use maniple::{BodySettings, BodyUpdate, Space};

use crate::intent::{DRIVER_POLICIES, MOVE_POLICIES};
use crate::support::*;
use crate::*;

/// What a body is like.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleBodySettings {
    /// The sizeof this struct.
    pub struct_size: u32,
    /// 0.4 m by default.
    pub radius: f32,
    /// No intent is faster. 5 m/s by default.
    pub top_speed: f32,
    /// How fast the host can change its velocity, which sets how early it brakes. Above zero; 12 m/s/s by default.
    pub acceleration: f32,
    /// What modifiers start from.
    pub move_policy: ManipleMovePolicy,
    /// What modifiers start from.
    pub driver_policy: ManipleDriverPolicy,
    /// Any number, such as an entity id or a pointer. Events carry it.
    pub host_value: u64,
    /// The slots that it requires and prefers as a unit; null for any.
    pub role: ManipleRole,
}

impl Growable for ManipleBodySettings {}

impl From<BodySettings> for ManipleBodySettings {
    fn from(settings: BodySettings) -> Self {
        let mut made = zeroed::<Self>();
        copy_fields!(settings => made: radius, top_speed, acceleration, host_value, role);
        made.move_policy = number(settings.move_policy, &MOVE_POLICIES);
        made.driver_policy = number(settings.driver_policy, &DRIVER_POLICIES);
        made
    }
}

impl ManipleBodySettings {
    fn get(self, space: &Space) -> Result<BodySettings> {
        let mut settings = BodySettings::new(space);
        copy_fields!(self => settings: radius, top_speed, acceleration, host_value, role);
        settings.move_policy = choice(self.move_policy, &MOVE_POLICIES, "settings.move_policy")?;
        settings.driver_policy = choice(self.driver_policy, &DRIVER_POLICIES, "settings.driver_policy")?;
        Ok(settings)
    }
}

/// Null gives the defaults.
pub(crate) unsafe fn optional_body_settings(
    settings: *const ManipleBodySettings,
    space: &Space,
) -> Result<BodySettings> {
    unsafe { optional_descriptor(settings, "settings") }?.map_or(Ok(BodySettings::new(space)), |given| given.get(space))
}

/// A person on foot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_body_settings_defaults(
    settings: *mut ManipleBodySettings,
    size: usize,
    units_per_metre: f32,
) -> ManipleResult {
    unsafe { defaults(settings, size, units_per_metre, |unit| BodySettings::new(&space_with(unit)).into()) }
}

/// Makes a body at `position`. `settings` is optional. Errors: `MANIPLE_ERROR_FULL`.
///
/// cbindgen:ptrs-as-arrays=[[position; 3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_body_create(
    world: *mut ManipleWorld,
    position: *const f64,
    settings: *const ManipleBodySettings,
    body: *mut ManipleBody,
) -> ManipleResult {
    unsafe {
        write(world, |world| {
            let settings = optional_body_settings(settings, &world.space())?;
            Out::new(body, "body")?.put(world.create_body(value(position.cast(), "position")?, &settings))
        })
    }
}

/// Destroys a body, and every part that it plays. Its driver gets no release.
///
/// Errors: `MANIPLE_ERROR_NOT_AUTHORITY` on a replica whose authority has a say in the body; see `maniple_body_unbind`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_body_destroy(world: *mut ManipleWorld, body: ManipleBody) -> ManipleResult {
    unsafe { write(world, |world| world.destroy_body(body.into())) }
}

/// Gives, as a boolean, whether the handle refers to a live body. A stale handle is no error here.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_body_exists(
    world: *const ManipleWorld,
    body: ManipleBody,
    exists: *mut u32,
) -> ManipleResult {
    unsafe { read(world, |world| Out::new(exists, "exists")?.put(Ok(world.has_body(body.into())))) }
}

/// Lists every live body, in order of index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_world_get_bodies(
    world: *const ManipleWorld,
    bodies: *mut ManipleBody,
    capacity: usize,
    count: *mut usize,
) -> ManipleResult {
    unsafe {
        read(world, |world| ItemsOut::new(bodies, capacity, count, "bodies")?.list(world.bodies().map(Into::into)))
    }
}

/// Reads a body's settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_body_get_settings(
    world: *const ManipleWorld,
    body: ManipleBody,
    settings: *mut ManipleBodySettings,
    size: usize,
) -> ManipleResult {
    unsafe { read(world, |world| Out::descriptor(settings, size, "settings")?.put(world.body_settings(body.into()))) }
}

/// Changes a body's settings. A new role reassigns its squad.
///
/// Errors, for a new role: `MANIPLE_ERROR_NOT_AUTHORITY`, and `MANIPLE_ERROR_LIMIT_EXCEEDED` if its squad would have
/// too many different roles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_body_set_settings(
    world: *mut ManipleWorld,
    body: ManipleBody,
    settings: *const ManipleBodySettings,
) -> ManipleResult {
    unsafe {
        write(world, |world| {
            world.set_body_settings(body.into(), &descriptor(settings, "settings")?.get(&world.space())?)
        })
    }
}

/// Lists a body's own tags, which modifiers test.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_body_get_tags(
    world: *const ManipleWorld,
    body: ManipleBody,
    tags: *mut ManipleTag,
    capacity: usize,
    count: *mut usize,
) -> ManipleResult {
    unsafe {
        read(world, |world| {
            ItemsOut::new(tags, capacity, count, "tags")?.list(tag_numbers(world.body_tags(body.into())?))
        })
    }
}

/// Replaces a body's own tags. Errors: `MANIPLE_ERROR_FULL`, `MANIPLE_ERROR_LIMIT_EXCEEDED` for more than 256.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_body_set_tags(
    world: *mut ManipleWorld,
    body: ManipleBody,
    tags: *const ManipleTag,
    count: usize,
) -> ManipleResult {
    unsafe { write(world, |world| world.set_body_tags(body.into(), tag_list(tags, count, "tags")?)) }
}

/// Where the library believes a body to be.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleBodyMotion {
    /// Its last valid position.
    pub position: [f64; 3],
    /// The level unit vector that it faces along, as given or derived; zero if that is not known yet.
    pub facing: [f32; 3],
    /// Its velocity, as given or derived.
    pub velocity: [f32; 3],
}

impl Growable for ManipleBodyMotion {}

impl From<BodyUpdate> for ManipleBodyMotion {
    fn from(BodyUpdate { position, facing, velocity, .. }: BodyUpdate) -> Self {
        Self { position, facing: facing.unwrap_or_default(), velocity: velocity.unwrap_or_default() }
    }
}

/// Reads a body's position, facing and velocity. Errors: `MANIPLE_ERROR_FULL` in a world that has no room for movement.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_body_get_motion(
    world: *const ManipleWorld,
    body: ManipleBody,
    motion: *mut ManipleBodyMotion,
    size: usize,
) -> ManipleResult {
    unsafe { read(world, |world| Out::growable(motion, size, "motion")?.put(world.position(body.into()))) }
}

/// Tells the library where one body is. `facing` and `velocity` are optional, as in `ManiplePositions`.
///
/// cbindgen:ptrs-as-arrays=[[position; 3], [facing; 3], [velocity; 3]]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_body_set_position(
    world: *mut ManipleWorld,
    body: ManipleBody,
    position: *const f64,
    facing: *const f32,
    velocity: *const f32,
) -> ManipleResult {
    unsafe {
        write(world, |world| {
            let mut update = BodyUpdate::new(body.into(), value(position.cast(), "position")?);
            update.facing = optional_value(facing.cast(), "facing")?;
            update.velocity = optional_value(velocity.cast(), "velocity")?;
            world.set_position(update)
        })
    }
}
