//! Stored bytes and replication.

use std::ffi::c_void;

use maniple_ffi::*;

use crate::draw::{Draw, Verdict};
use crate::invariants::rollback_copy;
use crate::memory::{ok, zero};
use crate::stage::{Side, delta_of, snapshot_of};

unsafe extern "C" fn allow(user: *mut c_void, _: ManipleSquad, _: ManipleFormation) -> u32 {
    user.addr() as u32
}

type Measure = unsafe extern "C" fn(*const ManipleWorld, *mut usize) -> ManipleResult;

impl Draw<'_, '_> {
    pub fn measured(&self, measure: Measure) -> usize {
        ok(|bytes| unsafe { measure(self.stage.world(self.side), bytes) })
    }

    fn stored_bytes(&mut self, bytes: &[u8]) -> *const c_void {
        let cuts = [("truncated", Verdict::Refuse, bytes.len() / 2), ("empty", Verdict::Refuse, 0)];
        let length = self.spoil(bytes.len(), &cuts);
        self.array(&bytes[..length]).cast()
    }

    /// A snapshot or a rollback copy: the one from an earlier call, or a new one.
    pub fn copy(&mut self, is_snapshot: bool) -> *const c_void {
        let (renew, world) = (self.pick(2) == 1, self.stage.world(self.side));
        let kept = &mut self.stage.copies[self.side as usize][usize::from(is_snapshot)];
        if renew || kept.is_empty() {
            *kept = if is_snapshot { snapshot_of(world) } else { rollback_copy(world) };
        }
        let bytes = kept.clone();
        self.stored_bytes(&bytes)
    }

    pub fn delta(&mut self) -> *const c_void {
        let replica = (self.pick(2) == 0).then(|| self.stage.world(Side::Replica));
        let is_replica = self.side == Side::Replica;
        let bytes = if is_replica { delta_of(self.stage.world(Side::Authority), replica) } else { vec![0; 32] };
        self.stored_bytes(&bytes)
    }

    pub fn viewer(&mut self) -> *const ManipleViewer {
        let mut acknowledgement = ok(|ack| unsafe { maniple_delta_acknowledge(self.stage.world(Side::Replica), ack) });
        acknowledgement.bytes[self.pick(16)] ^= self.one_of(&[0, 0, 1, 255]);
        let teams = self.tags();
        self.desc(ManipleViewer { acknowledgement, teams, team_count: self.count as u32, ..zero() })
    }

    pub fn request(&mut self) -> *const ManipleFormationRequest {
        let (reserved, player, formation) = (self.reserved(), self.number(2).into(), self.filter::<ManipleFormation>());
        let traits = self.leniently(formation.bits != 0, Self::filter);
        let user = std::ptr::without_provenance_mut(self.pick(3));
        self.desc(ManipleFormationRequest { reserved, player, formation, traits, allow: Some(allow), user, ..zero() })
    }

    pub fn squad_state(&mut self) -> *const ManipleSquadState {
        let layout = self.choice(3);
        let shape = self.leniently(layout == MANIPLE_LAYOUT_NONE, Self::shape_value);
        let ManipleShape { kind, count, spacing, files, ranks, rank_gap, angle, seed, .. } = shape;
        let state = ManipleSquadState {
            min_files: shape.min_files,
            max_files: shape.max_files,
            aspect: shape.aspect,
            center_gap: shape.center_gap,
            staggered: shape.staggered,
            tight: shape.tight,
            layout_version: self.number(4),
            pivot: self.pose(),
            formation: self.leniently(layout == MANIPLE_LAYOUT_CURRENT, Self::filter),
            spread: self.spread(),
            upright: self.boolean(),
            disband_when_empty: self.boolean(),
            active: self.boolean(),
            reserved: self.reserved(),
            ..zero()
        };
        self.desc(ManipleSquadState { layout, kind, count, spacing, files, ranks, rank_gap, angle, seed, ..state })
    }

    pub fn squad_lists(&mut self) -> *const ManipleSquadLists {
        let slots = self.one_of(&[0, 6, 2]);
        let (offsets, statuses) = (self.times(slots, |d| d.vector(2.0)), self.times(slots, |d| d.choice(5)));
        let lists = ManipleSquadLists {
            formations: self.several(2),
            formation_count: self.count as u32,
            // One that is not listed has nothing to disable.
            disabled: self.leniently(true, |d| d.several(1)),
            disabled_count: self.count as u32,
            tags: self.tags(),
            tag_count: self.count as u32,
            slot_count: slots as u32,
            offsets: self.array(&offsets).cast(),
            statuses: self.leniently(true, |d| d.array(&statuses)),
            reserved: self.reserved(),
            ..zero()
        };
        self.desc(lists)
    }

    /// The authority's handle of a squad, which a replica cannot tell from one that is yet to arrive.
    pub fn remote_squad(&mut self) -> ManipleSquad {
        self.leniently(true, Self::handle)
    }

    pub fn unit_info(&mut self) -> *const ManipleUnitInfo {
        let (squad, role, seat) = (self.remote_squad(), self.filter(), self.choice(5));
        let (slot, locked, reserved) = (self.number(8), self.boolean(), self.reserved());
        self.elements(&[ManipleUnitInfo { squad, role, seat, slot, locked, reserved }])
    }
}
