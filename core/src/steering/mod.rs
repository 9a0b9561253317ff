//! From targets to intents, for units and followers alike.
//!
//! A job runs its groups through one [`Workspace`]: [`gather`](Workspace::gather) the bodies, aim every member
//! ([`place`](Workspace::place) or [`aim`](Workspace::aim)), then [`modify`](Workspace::modify) and
//! [`steer`](Workspace::steer). Members are stored as whole records, which suits joining, reading and saving. The
//! workspace holds the hot fields of one group, or of a batch of small ones, in lanes. Lanes never affect each other
//! across groups, so no result depends on how groups were batched.

mod block;
mod gather;
mod give_way;
mod modify;
mod neighbours;
mod obstacle;
mod pair;
mod pass;
mod publish;
mod seek;
mod sink;
mod together;
mod workspace;

pub(crate) use block::{Aim, Block};
pub(crate) use modify::Surroundings;
pub use modify::{ModifierCallback, ModifierContext};
pub(crate) use pass::{BATCH, Flow, Pass};
pub(crate) use seek::stopping_rate;
pub(crate) use sink::Sink;
pub use sink::{IntentSink, Steered};
pub(crate) use workspace::{Gathered, Presence, RigidMotion, Workspace, Workspaces};

use crate::body::Bodies;
use crate::intent::{GroupFlags, Modifiers};
use crate::math::Converter;
use crate::simd::Backend;
use crate::tags::Tags;

/// What every job of a step reads.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'f> {
    pub seconds: f32,
    pub tick: u32,
    pub backend: Backend,
    pub space: &'f Converter,
    pub bodies: &'f Bodies<'f>,
    pub tags: &'f Tags<'f>,
    pub modifiers: &'f Modifiers<'f>,
    pub callback: Option<&'f ModifierCallback<'f>>,
    pub sink: Option<&'f Sink<'f>>,
}

impl Workspace<'_> {
    /// Turns the aims of the gathered groups' members into intents.
    #[inline(always)]
    pub fn steer(&mut self, frame: &Frame<'_>, passes: &mut [Pass<'_>]) {
        let risks = seek::seek(self, frame, passes);
        if risks.each_other | risks.leader != 0 || passes.iter().any(|pass| !pass.obstacles.is_empty()) {
            self.avoid(frame, passes, risks);
        }
        publish::publish(self, frame, passes);
        if let Some(sink) = frame.sink {
            sink.pour(frame.backend, passes, self.used());
        }
    }

    /// Has the groups that are at risk dodge and give way.
    #[inline(never)]
    fn avoid(&mut self, frame: &Frame<'_>, passes: &[Pass<'_>], risks: seek::Risks) {
        for (turn, pass) in passes.iter().enumerate() {
            let (each_other, leader) =
                (risks.each_other >> (turn % BATCH) & 1 == 1, risks.leader >> (turn % BATCH) & 1 == 1);
            if (each_other || leader || !pass.obstacles.is_empty()) && pass.group.flags.contains(GroupFlags::GIVE_WAY) {
                self.focus(pass);
                let dodged = (leader || !pass.obstacles.is_empty()) && obstacle::dodge(self, pass);
                if dodged || each_other {
                    give_way::give_way(self, frame, pass, dodged);
                }
            }
        }
    }
}
