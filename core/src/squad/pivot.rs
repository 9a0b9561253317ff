//! Moving a pivot, and telling a sharp turn from a swing.

use super::{SquadFlags, SquadRecord};
use crate::march::Marching;
use crate::math::{Basis, Point, Vec3, sqrt};
use crate::steering::RigidMotion;

/// Radians a second at which the settled heading follows the real one.
const SETTLING_SPIN: f32 = 1.5;
/// A pivot that turns faster than this, in radians a second, has been set to a new heading rather than steered.
const JUMP_SPIN: f32 = 8.0;
/// A pivot that turns faster than this is swinging, and its units have no time to follow.
const SWING_SPIN: f32 = 4.0;

impl SquadRecord {
    /// Moves the pivot. A sharp turn waits until it has lasted.
    #[inline(always)]
    pub fn steer_pivot(&mut self, position: Point, basis: Basis) {
        (self.pivot, self.asked) = (position, basis);
        let upright = self.flags.contains(SquadFlags::UPRIGHT);
        // An aircraft that loops reverses its heading without any sharp turn.
        let cosine =
            if upright { basis.forward.level().dot(self.settled) } else { basis.forward.dot(self.stepped.forward) };
        if cosine <= self.about_face_cosine {
            self.flags.insert(SquadFlags::TURNING);
        } else {
            self.basis = basis;
            self.turning_seconds = 0.0;
            self.flags.remove(SquadFlags::TURNING | SquadFlags::TURNED);
        }
    }

    /// Takes up the rotation that the host asked for, as if it had always been so.
    #[inline(never)]
    pub fn adopt_rotation(&mut self) {
        (self.basis, self.stepped, self.settled) = (self.asked, self.asked, self.asked.heading());
        self.turning_seconds = 0.0;
        self.flags.remove(SquadFlags::TURNING | SquadFlags::TURNED);
    }

    /// Whether the host has swung the pivot since the last step.
    fn is_swinging(&self, seconds: f32) -> bool {
        (self.asked.forward - self.stepped.forward).length() > SWING_SPIN * seconds
    }

    /// Has the settled heading follow the real one, except through a swing.
    #[inline]
    fn settle(&mut self, seconds: f32) {
        let (heading, reach) = (self.basis.forward.level(), SETTLING_SPIN * seconds);
        let behind = heading - self.settled;
        if behind.length_squared() <= reach * reach {
            self.settled = heading;
        } else if !self.is_swinging(seconds) {
            self.settled = (self.settled + behind.limited(reach)).direction().unwrap_or(heading);
        }
    }

    /// Takes the pivot from a march.
    #[inline(never)]
    pub fn follow_march(&mut self, march: &Marching<'_>, seconds: f32) {
        let (position, heading) = march.pivot(self.pivot, self.basis.heading(), seconds);
        (self.pivot, self.asked) = (position.confined(), Basis::upright(heading));
        self.adopt_rotation();
        self.flags.set(SquadFlags::ON_PATH, march.record.is_on_path());
    }

    /// Times a pending sharp turn. Returns true when it has just lasted long enough.
    #[inline]
    pub(super) fn time_turn(&mut self, seconds: f32) -> bool {
        if !self.flags.contains(SquadFlags::TURNING) {
            self.settle(seconds);
            return false;
        }
        // The first part of the swing was part of this turn too, so the slots go back to where the units still are.
        if self.turning_seconds == 0.0 && self.flags.contains(SquadFlags::UPRIGHT) && self.is_swinging(seconds) {
            self.basis = Basis::upright(self.settled);
            self.stepped = self.basis;
        }
        self.turning_seconds += seconds;
        let lasted = self.turning_seconds >= self.about_face_seconds && !self.flags.contains(SquadFlags::TURNED);
        self.flags.set(SquadFlags::TURNED, lasted || self.flags.contains(SquadFlags::TURNED));
        lasted
    }

    /// How the pivot moved in this step. A move that no member could follow is a jump: it has no velocity.
    #[inline]
    pub(super) fn motion(&mut self, shift: Vec3, seconds: f32, outruns_all: impl Fn(f32) -> bool) -> RigidMotion {
        let (now, before, rate) = (self.basis, core::mem::replace(&mut self.stepped, self.basis), 1.0 / seconds);
        let mut velocity = shift * rate;
        let mut turning = Basis {
            forward: (now.forward - before.forward) * rate,
            right: (now.right - before.right) * rate,
            up: (now.up - before.up) * rate,
        };
        self.spin = sqrt(turning.forward.length_squared() + turning.up.length_squared());
        if self.spin > JUMP_SPIN {
            (turning, self.spin) = (Basis { forward: Vec3::ZERO, right: Vec3::ZERO, up: Vec3::ZERO }, 0.0);
            self.flags.insert(SquadFlags::REFORMING);
        }
        if outruns_all(velocity.length_squared()) {
            velocity = Vec3::ZERO;
            self.flags.insert(SquadFlags::REFORMING);
        }
        RigidMotion { basis: now, velocity, turning }
    }
}
