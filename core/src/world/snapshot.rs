//! Snapshots, which open in every later release, and the state hash.

use super::World;
use crate::error::{Error, ErrorKind, Result};
use crate::memory::{Image, ImageReader, ImageWriter};
use crate::snapshot::{self, Snapshot};

impl World<'_> {
    /// A number that two worlds share when the same calls have brought them to the same state.
    ///
    /// Within one [`BEHAVIOUR_VERSION`](crate::BEHAVIOUR_VERSION) it does not depend on the platform, the vector width,
    /// the number of jobs or the size of any pool. It leaves out the tag dictionary, waiting events and requests, and
    /// driver phases.
    pub fn state_hash(&self) -> u64 {
        snapshot::hash(&self.state)
    }

    /// The bytes that [`Self::save_snapshot`] needs now.
    pub fn snapshot_size(&self) -> usize {
        snapshot::write(&self.state, &mut [])
    }

    /// Writes the whole state into `buffer`, for a saved game or a peer that joins, and returns the bytes used.
    pub fn save_snapshot(&self, buffer: &mut [u8]) -> Result<usize> {
        self.check_between_steps()?;
        let buffer = buffer.get_mut(..self.snapshot_size());
        let buffer =
            buffer.ok_or(Error::new(ErrorKind::BufferTooSmall, "buffer", "is smaller than the snapshot size"))?;
        Ok(snapshot::write(&self.state, buffer))
    }

    /// Copies all that restoring a snapshot may change, and returns the size of the copy.
    fn write_undo(&self, buffer: &mut [u8]) -> usize {
        let mut out = ImageWriter { buffer, written: 0 };
        self.state.tags.save_dictionary(&mut out);
        self.state.save(&mut out);
        out.written
    }

    /// The bytes of scratch that [`Self::restore_snapshot`] needs now. It depends on this world, not on the snapshot,
    /// and is never more than the world's size.
    pub fn snapshot_scratch_size(&self) -> usize {
        self.write_undo(&mut [])
    }

    /// Replaces the whole state, definitions included, by a snapshot's. The world may have any capacities that hold it.
    ///
    /// Handles and tags are as they were at the snapshot, and all others are void. Only tags registered after the
    /// snapshot's, in a world that agrees with it on those, stay. Waiting events and requests are dropped.
    ///
    /// The bytes are checked in full, and `scratch` holds the present state meanwhile, so a failure changes nothing.
    pub fn restore_snapshot(&mut self, snapshot: &[u8], scratch: &mut [u8]) -> Result {
        let snapshot = Snapshot::open(snapshot, self.state.replica)?;
        if self.write_undo(scratch) > scratch.len() {
            return Err(Error::new(ErrorKind::BufferTooSmall, "scratch", "is smaller than the snapshot scratch size"));
        }
        let restored = snapshot.load(&mut self.state).and_then(|()| snapshot::audit(&self.state));
        if restored.is_ok() {
            self.drop_output();
        } else {
            let mut from = ImageReader(scratch);
            self.state.tags.load_dictionary(&mut from);
            self.state.load(&mut from);
        }
        restored
    }

    /// Checks every invariant of the state. No sequence of calls may make it fail.
    #[doc(hidden)]
    pub fn audit(&self) -> Result {
        snapshot::audit(&self.state).map_err(|error| Error::new(error.kind(), "world", error.cause()))
    }
}
