//! A step: begin on one thread, run the jobs on any, finish on one.
//!
//! | Phase | Stages | Start at |
//! |---|---|---|
//! | Begin | timing, losses, requests, pivots, assignment, routes, loners' paths, index the crowd | [`State::begin_stages`] |
//! | Job | gather, guide, modify, seek, avoid, publish | [`SquadsPart::run`], [`TrainsPart::run`], [`LonersPart::run`] |
//! | Finish | events, wishes, navigation requests | [`State::finish_step`] |

use crate::crowd::{CrowdFlags, Posted};
use crate::error::{Error, Result, require};
use crate::follow::TrainsPart;
use crate::ground::{Ground, Surface};
use crate::loners::LonersPart;
use crate::math::min;
use crate::squad::{SquadsPart, TURN_DUE};
use crate::state::State;
use crate::steering::{Frame, IntentSink, ModifierCallback, Sink, Workspace, Workspaces};
use crate::traffic::Passing;

/// A step shorter than this many seconds is a pause.
const SHORTEST_STEP: f32 = 1e-6;

/// One step's length, and how to run it.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Step<'s> {
    /// The time to advance. Zero is a pause, which changes nothing; a very long step is clamped.
    pub seconds: f32,
    /// How many jobs to split the step into, up to the capacity. Results do not depend on it. Default 1.
    pub jobs: u32,
    /// Called for callback modifiers. Without one, they make only their data edits.
    pub callback: Option<&'s ModifierCallback<'s>>,
    /// The walkable surface, lent for this step. It must have the world's space. None by default.
    pub ground: Option<&'s Ground<'s>>,
}

impl Step<'_> {
    /// A step in one job, without a callback.
    pub const fn new(seconds: f32) -> Self {
        Self { seconds, jobs: 1, callback: None, ground: None }
    }
}

impl From<f32> for Step<'_> {
    fn from(seconds: f32) -> Self {
        Self::new(seconds)
    }
}

/// The jobs of a step that has begun. Each is independent of the others.
#[must_use = "members get no new intent unless their job runs"]
pub struct Jobs<'w> {
    frame: Frame<'w>,
    squads: SquadsPart<'w>,
    trains: TrainsPart<'w>,
    loners: LonersPart<'w>,
    passing: Passing<'w>,
    workspaces: Workspaces<'w>,
    posted: &'w mut [Posted],
    /// One for each job that is left.
    raised: &'w mut [u8],
}

/// A share of a step's groups. It may be sent to another thread.
#[must_use = "members get no new intent unless their job runs"]
pub struct Job<'w> {
    frame: Frame<'w>,
    squads: SquadsPart<'w>,
    trains: TrainsPart<'w>,
    loners: LonersPart<'w>,
    passing: Passing<'w>,
    workspace: Workspace<'w>,
    raised: &'w mut u8,
}

impl<'w> Iterator for Jobs<'w> {
    type Item = Job<'w>;

    fn next(&mut self) -> Option<Job<'w>> {
        let parts = self.raised.len();
        let mut job = Job {
            raised: self.raised.split_off_first_mut()?,
            frame: self.frame,
            squads: self.squads.split_share(parts),
            trains: self.trains.split_share(parts),
            loners: self.loners.split_share(parts),
            passing: self.passing,
            workspace: self.workspaces.split_front(),
        };
        if self.frame.crowd.is_on() {
            let members = job.squads.roster.count() + job.trains.roster.count() + job.loners.roster.count();
            job.workspace.posted = self.posted.split_off_mut(..members).unwrap_or_default();
        }
        Some(job)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.raised.len(), Some(self.raised.len()))
    }
}

impl ExactSizeIterator for Jobs<'_> {}

impl Job<'_> {
    /// Steers this job's groups.
    pub fn run(self) {
        let callback = self.frame.callback;
        self.run_with(callback, None);
    }

    /// Replaces the step's callback and adds a sink, which lets the C interface give each thread its own.
    #[doc(hidden)]
    #[inline(never)]
    pub fn run_with(mut self, callback: Option<&ModifierCallback<'_>>, sink: Option<&IntentSink<'_>>) {
        let sink = sink.map(|sink| Sink::new(sink, self.frame.space));
        let (frame, work) = (&Frame { callback, sink: sink.as_ref(), ..self.frame }, &mut self.workspace);
        *self.raised = (self.squads.run(frame, work, self.passing)
            | self.trains.run(frame, work)
            | self.loners.run(frame, work, self.passing))
        .into();
    }
}

impl State<'_> {
    pub fn begin_step<'w>(&'w mut self, step: &Step<'w>) -> Result<Jobs<'w>> {
        require(step.seconds >= 0.0 && step.seconds.is_finite(), "seconds", "must be finite and not negative")?;
        if step.jobs as usize > self.raised.len() {
            return Err(Error::full("capacities.jobs"));
        }
        let ground = step.ground.map(|ground| ground.surface(&self.space.space)).transpose()?;
        self.finish_step();
        let seconds = min(step.seconds, self.tuning.longest_step);
        self.stepping = (seconds >= SHORTEST_STEP).then_some(seconds);
        let runs = self.stepping.is_some() && !self.replica;
        if runs {
            self.begin_stages(seconds, ground);
        }
        let blocking = self.crowd.settings.flags == CrowdFlags::ENABLED && self.teams.agents.usage().live > 0;
        Ok(Jobs {
            frame: Frame {
                seconds,
                tick: self.clock.tick,
                backend: self.backend,
                space: &self.space,
                bodies: &self.bodies,
                tags: &self.tags,
                modifiers: &self.modifiers,
                crowd: &self.crowd,
                hostility: blocking.then_some(&self.teams),
                detours: &self.detours,
                ground,
                finds_ways: ground.is_some() && self.capacities.path_nodes > 0,
                callback: step.callback,
                sink: None,
            },
            squads: self.squads.part(
                &mut self.units,
                &mut self.marches,
                &self.formations,
                &self.roles,
                &self.navigation,
            ),
            trains: self.trains.part(&mut self.followers, &self.navigation),
            loners: self.loners.part(),
            passing: self.traffic.passing(),
            workspaces: self.workspaces.part(),
            posted: self.posted,
            raised: self.raised.get_mut(..if runs { step.jobs.max(1) as usize } else { 0 }).unwrap_or_default(),
        })
    }

    /// What has to happen on one thread, in this order, before any group is steered.
    fn begin_stages(&mut self, seconds: f32, ground: Option<&Surface<'_>>) {
        self.retime_velocities(seconds);
        self.refit_thinned_squads();
        self.resolve_requests(seconds);
        self.drive_pivots(seconds);
        self.project_on_ground(ground);
        self.assign();
        self.route_marches(ground);
        self.plan_detours(ground);
        if let Some(ground) = ground {
            self.plan_loners(ground);
        }
        self.direct_traffic(seconds, ground);
        self.index_crowd(seconds);
    }

    /// Acts on what the jobs raised, and asks the host what the groups need to know.
    pub fn finish_step(&mut self) {
        let Some(seconds) = self.stepping.take() else { return };
        if self.raised.iter_mut().fold(0, |any, raised| any | core::mem::take(raised)) != 0 {
            self.finish_squads();
            self.finish_trains();
            self.finish_loners();
        }
        self.finish_crowd(seconds);
        self.ask_navigation(seconds);
        self.clock.tick = self.clock.tick.wrapping_add(1);
        self.clock.rate = 1.0 / seconds;
    }

    /// Acts, in squad order, on what the jobs raised.
    fn finish_squads(&mut self) {
        for index in 0..self.units.groups.len() {
            let raised = self.units.groups.get_mut(index).map_or(0, |group| core::mem::take(&mut group.raised));
            if raised & TURN_DUE != 0 {
                self.restart_assignment(self.squads.handle(index as u32));
            }
            if raised & !TURN_DUE != 0 {
                self.finish_march(self.squads.handle(index as u32), raised);
            }
        }
    }
}
