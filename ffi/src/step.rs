//! The step, whole or as jobs for the host's threads.

use core::ffi::c_void;

use maniple::{Job, Step, World};

use crate::access::enter;
use crate::callback::Callback;
use crate::support::*;
use crate::*;

/// One step.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleStepDesc {
    /// The sizeof this struct.
    pub struct_size: u32,
    /// The time to advance. Zero is a pause, which changes nothing; a very long step is clamped.
    pub seconds: f32,
    /// Optional: called for callback modifiers. Without it, they make only their data edits.
    pub callback: ManipleModifierCallback,
    /// Optional: passed on to the callback.
    pub user: *mut c_void,
    /// Optional: rows of `ManipleBriefIntent`, which the jobs fill as they go. That is faster than reading intents
    /// afterwards. A body's row is its `MANIPLE_INDEX`, which is below `capacities.bodies`. Only members of
    /// active groups are written, and none in a pause. The rows must last until the step has finished.
    pub intents: ManipleColumnOut,
    /// The rows of `intents`. Bodies past them are left out.
    pub intent_count: usize,
}

impl Growable for ManipleStepDesc {}

/// A pause without a callback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_step_desc_defaults(
    desc: *mut ManipleStepDesc,
    size: usize,
    units_per_metre: f32,
) -> ManipleResult {
    unsafe { defaults(desc, size, units_per_metre, |_| zeroed()) }
}

/// A job that waits for a thread.
struct Parked {
    /// A pause, or a replica's step, has no work.
    job: Option<Job<'static>>,
    callback: Callback,
}

impl Parked {
    fn run(self) {
        self.job.into_iter().for_each(|job| self.callback.run(job, FloatMode::current()));
    }
}

/// Whoever gets through the gate and finds a job has claimed it.
type Bay = Gate<Option<Parked>>;

/// What a step keeps between begin and finish. The jobs borrow the world, so its gate stays closed meanwhile.
pub(crate) struct Parking {
    bays: &'static [Bay],
    /// The world, while a step has begun.
    stepping: Gate<Option<*mut World<'static>>>,
}

impl Parking {
    /// The bytes that the bays for a capacity of `jobs` take.
    pub fn size(jobs: u32) -> usize {
        size_of::<Bay>().saturating_mul(jobs.max(1) as usize)
    }

    /// `room` must have [`Self::size`] bytes, and be aligned as a world is.
    pub unsafe fn new(room: *mut u8, jobs: u32) -> Self {
        const { assert!(align_of::<Bay>() <= align_of::<ManipleWorld>()) };
        let (first, count) = (room.cast::<Bay>(), jobs.max(1) as usize);
        (0..count).for_each(|index| unsafe { first.add(index).write(Gate::new(None)) });
        Self { bays: unsafe { core::slice::from_raw_parts(first, count) }, stepping: Gate::new(None) }
    }

    fn park(&self, world: &'static mut World<'static>, desc: &ManipleStepDesc, count: u32, host: FloatMode) -> Result {
        require(count > 0, "jobs", "must be at least 1")?;
        let (mut step, callback) = (Step::new(desc.seconds), unsafe { Callback::new(desc) }?);
        step.jobs = count;
        let mut jobs = world.begin_step(step)?;
        for bay in self.bays.iter().take(count as usize) {
            let mut parked = Some(Parked { job: jobs.next(), callback });
            bay.write(|bay| *bay = parked.take());
            // It is still here only if a thread asked for it too early, at this very moment.
            host.run(&mut || parked.take().map(Parked::run));
        }
        Ok(())
    }
}

/// Advances the world on this thread. Each member then has a new intent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_step(world: *mut ManipleWorld, desc: *const ManipleStepDesc) -> ManipleResult {
    let host = FloatMode::current();
    unsafe {
        write(world, |world| {
            let desc = descriptor(desc, "desc")?;
            let callback = Callback::new(&desc)?;
            world.begin_step(Step::new(desc.seconds))?.for_each(|job| callback.run(job, host));
            world.finish_step();
            Ok(())
        })
    }
}

/// Begins a step that is split into `jobs` jobs, from 1 to `capacities.jobs`. Results do not depend on the number.
///
/// Run each job with `maniple_step_run_job`, then call `maniple_step_finish`. Until then every other call finds the
/// world busy, and the callback and its `user` must stay valid. Errors: `MANIPLE_ERROR_FULL` for too many jobs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_step_begin(
    world: *mut ManipleWorld,
    desc: *const ManipleStepDesc,
    jobs: u32,
) -> ManipleResult {
    let mode = FloatMode::current();
    unsafe {
        enter(world, |host| {
            host.parking.stepping.write(|stepping| {
                let world = host.world.close()?;
                let mut begin = || host.parking.park(&mut *world, &descriptor(desc, "desc")?, jobs, mode);
                let begun = FloatMode::DEFAULT.run(&mut begin);
                if begun.is_ok() {
                    *stepping = Some(world)
                } else {
                    host.world.open()
                }
                Some(begun)
            })?
        })
    }
}

/// Runs one job of the step that has begun, counting from 0. Different jobs may run on different threads at once.
///
/// Errors: `MANIPLE_ERROR_INVALID_STATE` if there is no such job or it has run; `MANIPLE_ERROR_BUSY` if it is running.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_step_run_job(world: *mut ManipleWorld, job: u32) -> ManipleResult {
    const ABSENT: Error = Error::new(ErrorKind::InvalidState, "job", "is not waiting in a step that has begun");
    unsafe {
        enter(world, |host| match host.parking.bays.get(job as usize) {
            Some(bay) => bay.write(|bay| bay.take().map(Parked::run).ok_or(ABSENT)),
            None => Some(Err(ABSENT)),
        })
    }
}

/// Ends the step that has begun, after running on this thread any job that nobody ran.
///
/// Errors: `MANIPLE_ERROR_INVALID_STATE` if no step has begun; `MANIPLE_ERROR_BUSY` while a job is running.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_step_finish(world: *mut ManipleWorld) -> ManipleResult {
    unsafe {
        enter(world, |host| {
            host.parking.stepping.write(|stepping| {
                let Some(world) = *stepping else {
                    return Some(Err(Error::new(ErrorKind::InvalidState, "world", "no step has begun")));
                };
                host.parking.bays.iter().try_for_each(|bay| bay.read(|_| ()))?;
                host.parking
                    .bays
                    .iter()
                    .try_for_each(|bay| bay.write(|bay| bay.take().into_iter().for_each(Parked::run)))?;
                FloatMode::DEFAULT.run(&mut || (*world).finish_step());
                *stepping = None;
                host.world.open();
                Some(Ok(()))
            })?
        })
    }
}
