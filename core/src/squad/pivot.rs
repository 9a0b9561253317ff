//! Moving a pivot, and telling a sharp turn from a swing.

use super::{SquadFlags, SquadRecord};
use crate::math::{Basis, Point, Vec3, sqrt};
use crate::steering::RigidMotion;

/// Radians a second at which the settled heading follows the real one.
const SETTLING_SPIN: f32 = 1.5;
/// A pivot that turns faster than this, in radians a second, has been set to a new heading rather than steered.
const JUMP_SPIN: f32 = 8.0;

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

    /// Times a pending sharp turn. Returns true when it has just lasted long enough.
    #[inline]
    pub(super) fn time_turn(&mut self, seconds: f32) -> bool {
        if !self.flags.contains(SquadFlags::TURNING) {
            let behind = self.basis.forward.level() - self.settled;
            if behind.length_squared() > 0.0 {
                let (reach, heading) = (SETTLING_SPIN * seconds, self.basis.forward.level());
                let caught_up = behind.length_squared() <= reach * reach;
                self.settled = if caught_up {
                    heading
                } else {
                    (self.settled + behind.limited(reach)).direction().unwrap_or(heading)
                };
            }
            return false;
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
