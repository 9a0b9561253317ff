//! The fast copy of the state for rollback: the live parts of each container, as they lie in memory.

use bytemuck::Pod;

use super::{SliceExt, bytes, bytes_mut};

/// Appends to a buffer. It counts what does not fit, so an empty buffer measures the image.
pub(crate) struct ImageWriter<'b> {
    pub buffer: &'b mut [u8],
    pub written: usize,
}

impl ImageWriter<'_> {
    #[inline]
    pub fn items<T: Pod>(&mut self, items: &[T]) {
        self.append(bytes(items));
    }

    /// Appends `count`, and that many of `items`, which have `size` bytes each.
    #[inline(never)]
    pub(super) fn counted(&mut self, items: &[u8], size: usize, count: u32) {
        count.save(self);
        self.append(items.front(size.saturating_mul(count as usize)));
    }

    #[inline(never)]
    fn append(&mut self, bytes: &[u8]) {
        if let Some(room) = self.buffer.get_mut(self.written..).and_then(|rest| rest.get_mut(..bytes.len())) {
            room.copy_from_slice(bytes);
        }
        self.written = self.written.saturating_add(bytes.len());
    }
}

/// Reads back what an [`ImageWriter`] wrote.
pub(crate) struct ImageReader<'b>(pub &'b [u8]);

impl ImageReader<'_> {
    /// Past its end a reader gives zeros, and zeroed containers are empty. So loading from this one clears the state.
    pub const fn empty() -> Self {
        Self(&[])
    }

    #[inline]
    pub fn items<T: Pod>(&mut self, items: &mut [T]) {
        self.fill(bytes_mut(items));
    }

    /// Reads what [`ImageWriter::counted`] wrote, and returns the count.
    #[inline(never)]
    pub(super) fn counted(&mut self, items: &mut [u8], size: usize) -> u32 {
        let mut count = 0u32;
        count.load(self);
        self.fill(items.front_mut(size.saturating_mul(count as usize)));
        count
    }

    #[inline(never)]
    fn fill(&mut self, bytes: &mut [u8]) {
        if let Some((front, rest)) = self.0.split_at_checked(bytes.len()) {
            bytes.copy_from_slice(front);
            self.0 = rest;
        } else {
            bytes.fill(0);
        }
    }
}

/// State that rollback saves and loads. Loading needs the same build and the same capacities.
pub(crate) trait Image {
    fn save(&self, out: &mut ImageWriter<'_>);
    fn load(&mut self, from: &mut ImageReader<'_>);
}

impl<T: Pod> Image for T {
    fn save(&self, out: &mut ImageWriter<'_>) {
        out.items(core::slice::from_ref(self));
    }

    fn load(&mut self, from: &mut ImageReader<'_>) {
        from.items(core::slice::from_mut(self));
    }
}

/// Implements [`Image`] for a struct by its fields: `image!(Teams<'_>: agents, stacks)`.
macro_rules! image {
    ($type:ty: $($field:ident),+ $(,)?) => {
        impl $crate::memory::Image for $type {
            fn save(&self, out: &mut $crate::memory::ImageWriter<'_>) {
                $($crate::memory::Image::save(&self.$field, out);)+
            }

            fn load(&mut self, from: &mut $crate::memory::ImageReader<'_>) {
                $($crate::memory::Image::load(&mut self.$field, from);)+
            }
        }
    };
}
pub(crate) use image;
