//! What squads and a leader's followers share: steering settings and obstacles.

use maniple::{Group, Obstacle, Steering};

use crate::support::*;
use crate::*;

/// Members that move together and give way to each other. Set exactly one field, and leave the other null.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleGroup {
    /// This squad's units.
    pub squad: ManipleSquad,
    /// This body's followers.
    pub leader: ManipleBody,
}

impl ManipleGroup {
    pub(crate) fn get(self) -> Result<Group> {
        require(self.squad.bits == 0 || self.leader.bits == 0, "group", "sets both a squad and a leader")?;
        Ok(if self.leader.bits == 0 { Group::Squad(self.squad.into()) } else { Group::Followers(self.leader.into()) })
    }
}

impl From<Group> for ManipleGroup {
    fn from(group: Group) -> Self {
        match group {
            Group::Squad(squad) => Self { squad: squad.into(), ..zeroed() },
            Group::Followers(leader) => Self { leader: leader.into(), ..zeroed() },
            _ => zeroed(),
        }
    }
}

/// How a group's members are steered.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleSteering {
    /// The sizeof this struct.
    pub struct_size: u32,
    /// Boolean: members avoid each other, their leader and the group's obstacles. On by default.
    pub give_way: u32,
    /// Boolean: height counts in arriving and giving way. Off by default: members walk, and the ground sets their
    /// height.
    pub flying: u32,
    /// A member this near a standing slot stops, and sets off again at twice the distance. 0.05 m by default.
    pub arrive_distance: f32,
    /// The distance at which a unit's response ratio is 1. 8 m by default. Followers have their own.
    pub catch_up_distance: f32,
    /// Seconds without progress after which a member needs a path. 1.5 by default.
    pub stall_seconds: f32,
    /// An intent is flagged as changed when its location has moved this far. 0.5 m by default.
    pub changed_distance: f32,
    /// Or when its velocity differs by this much. 0.25 m/s by default.
    pub changed_speed: f32,
    /// Or when its facing has turned by this many radians. 0.1 by default.
    pub changed_angle: f32,
}

impl Growable for ManipleSteering {}

macro_rules! copy_steering {
    ($from:ident => $to:ident) => {
        copy_fields!($from => $to: arrive_distance, catch_up_distance, stall_seconds);
        copy_fields!($from => $to: changed_distance, changed_speed, changed_angle);
    };
}

impl From<Steering> for ManipleSteering {
    fn from(steering: Steering) -> Self {
        let mut made = Self { give_way: steering.give_way.into(), flying: steering.flying.into(), ..zeroed() };
        copy_steering!(steering => made);
        made
    }
}

/// The steering that a new group has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_steering_defaults(
    steering: *mut ManipleSteering,
    size: usize,
    units_per_metre: f32,
) -> ManipleResult {
    unsafe { defaults(steering, size, units_per_metre, |unit| Steering::new(&space_with(unit)).into()) }
}

/// Reads how a group is steered.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_group_get_steering(
    world: *const ManipleWorld,
    group: ManipleGroup,
    steering: *mut ManipleSteering,
    size: usize,
) -> ManipleResult {
    unsafe { read(world, |world| Out::descriptor(steering, size, "steering")?.put(world.steering(group.get()?))) }
}

/// Changes how a group is steered. A leader's followers may be set up before it has any. Errors: `MANIPLE_ERROR_FULL`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_group_set_steering(
    world: *mut ManipleWorld,
    group: ManipleGroup,
    steering: *const ManipleSteering,
) -> ManipleResult {
    unsafe {
        write(world, |world| {
            let (given, mut steering) = (descriptor(steering, "steering")?, Steering::new(&world.space()));
            copy_steering!(given => steering);
            steering.give_way = boolean(given.give_way, "steering.give_way")?;
            steering.flying = boolean(given.flying, "steering.flying")?;
            world.set_steering(group.get()?, &steering)
        })
    }
}

/// Something that a group gives way to and that does not give way itself, such as a player.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleObstacle {
    /// Its centre.
    pub position: [f64; 3],
    /// Its velocity.
    pub velocity: [f32; 3],
    /// Its radius.
    pub radius: f32,
}

impl Growable for ManipleObstacle {}

/// Replaces the obstacles that a group gives way to. They stay as given until the next call.
///
/// Errors: `MANIPLE_ERROR_FULL`, `MANIPLE_ERROR_LIMIT_EXCEEDED` for more than 256.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_group_set_obstacles(
    world: *mut ManipleWorld,
    group: ManipleGroup,
    obstacles: *const ManipleObstacle,
    element_size: usize,
    count: usize,
) -> ManipleResult {
    let obstacle = |given: ManipleObstacle| Ok(Obstacle::new(given.position, given.velocity, given.radius));
    unsafe {
        write(world, |world| {
            world.set_obstacles_from(
                group.get()?,
                Items::new(obstacles, element_size, count, "obstacles")?.map(obstacle),
            )
        })
    }
}
