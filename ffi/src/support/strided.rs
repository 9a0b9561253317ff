//! Checked views of one column of the host's interleaved arrays.
//!
//! No reference to that memory is ever made: it may be unaligned, and other threads may own the bytes between values.

use core::ffi::c_void;
use core::marker::PhantomData;

use super::layout::check_rows;
use super::{Pod, Result, require};

#[derive(Clone, Copy)]
struct Rows {
    first: *mut u8,
    stride: usize,
    count: usize,
}

impl Rows {
    #[inline(always)]
    fn new(first: *const c_void, stride: usize, size: usize, count: usize, name: &'static str) -> Result<Self> {
        let stride = if stride == 0 { size } else { stride };
        require(stride >= size || count == 0, name, "has a stride shorter than one value")?;
        check_rows(first.addr(), 1, stride, count, name)?;
        Ok(Self { first: first.cast_mut().cast(), stride, count })
    }

    /// `T` must be no larger than the size that was checked.
    #[inline(always)]
    unsafe fn read<T>(self, row: usize) -> Option<T> {
        (row < self.count).then(|| unsafe { self.first.add(row * self.stride).cast::<T>().read_unaligned() })
    }

    /// As [`Self::read`], and the column must be an output.
    #[inline(always)]
    unsafe fn write<T>(self, row: usize, value: T) {
        if row < self.count {
            unsafe { self.first.add(row * self.stride).cast::<T>().write_unaligned(value) };
        }
    }

    /// The rows from `first` on.
    #[inline(always)]
    fn from(self, first: usize) -> Self {
        Self {
            first: self.first.wrapping_add(first.wrapping_mul(self.stride)),
            count: self.count.saturating_sub(first),
            ..self
        }
    }

    /// Writes a value for each of `items`, from the row `first` on.
    #[inline(always)]
    unsafe fn fill<I, T>(self, first: usize, items: &[I], value: impl Fn(&I) -> T) {
        let rows = self.from(first);
        let items = items.get(..rows.count).unwrap_or(items);
        let mut at = rows.first;
        for item in items {
            unsafe { at.cast::<T>().write_unaligned(value(item)) };
            at = at.wrapping_add(rows.stride);
        }
    }
}

/// An input column.
#[derive(Clone, Copy)]
pub(crate) struct Column<T>(Rows, PhantomData<T>);

impl<T: Pod> Column<T> {
    #[inline(always)]
    pub unsafe fn new(first: *const c_void, stride: usize, count: usize, name: &'static str) -> Result<Self> {
        Ok(Self(Rows::new(first, stride, size_of::<T>(), count, name)?, PhantomData))
    }

    #[inline(always)]
    pub fn get(self, row: usize) -> Option<T> {
        unsafe { self.0.read(row) }
    }

    /// The rows from `first` on.
    #[inline(always)]
    pub fn from(self, first: usize) -> Self {
        Self(self.0.from(first), PhantomData)
    }

    #[inline(always)]
    pub fn iter(self) -> impl ExactSizeIterator<Item = T> + Clone {
        (0..self.0.count).map(move |row| self.get(row).unwrap_or(super::zeroed()))
    }
}

/// An output column. Writing past its end does nothing, so a column that was left out needs no special case.
#[derive(Clone, Copy)]
pub(crate) struct ColumnOut<T>(Rows, PhantomData<T>);

impl<T: Pod> ColumnOut<T> {
    #[inline(always)]
    pub unsafe fn new(first: *mut c_void, stride: usize, count: usize, name: &'static str) -> Result<Self> {
        Ok(Self(Rows::new(first, stride, size_of::<T>(), count, name)?, PhantomData))
    }

    pub fn is_wanted(self) -> bool {
        self.0.count > 0
    }

    /// Starts loading what is `bytes` after a row. It never faults, wherever that is.
    #[inline(always)]
    pub fn prefetch(self, row: usize, bytes: usize) {
        let address = self.0.first.wrapping_add(row.wrapping_mul(self.0.stride)).wrapping_add(bytes);
        #[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
        unsafe {
            core::arch::x86_64::_mm_prefetch::<{ core::arch::x86_64::_MM_HINT_T0 }>(address.cast());
        }
        let _ = address;
    }

    #[inline(always)]
    pub fn set(self, row: usize, value: T) {
        unsafe { self.0.write(row, value) }
    }

    #[inline(always)]
    pub fn fill<I>(self, first: usize, items: &[I], value: impl Fn(&I) -> T) {
        unsafe { self.0.fill(first, items, value) }
    }
}

/// An input column of vectors of `f32`, or of `f64` if it is wide.
#[derive(Clone, Copy)]
pub(crate) struct VectorColumn {
    rows: Rows,
    wide: bool,
}

impl VectorColumn {
    #[inline(always)]
    pub unsafe fn new(
        first: *const c_void,
        stride: usize,
        wide: bool,
        count: usize,
        name: &'static str,
    ) -> Result<Self> {
        let size = if wide { size_of::<[f64; 3]>() } else { size_of::<[f32; 3]>() };
        Ok(Self { rows: Rows::new(first, stride, size, count, name)?, wide })
    }

    #[inline(always)]
    pub fn point(self, row: usize) -> Option<[f64; 3]> {
        unsafe { if self.wide { self.rows.read(row) } else { self.rows.read(row).map(widen) } }
    }

    #[inline(always)]
    pub fn vector(self, row: usize) -> Option<[f32; 3]> {
        unsafe { if self.wide { self.rows.read(row).map(narrow) } else { self.rows.read(row) } }
    }

    #[inline(always)]
    pub fn points(self) -> impl ExactSizeIterator<Item = [f64; 3]> + Clone {
        (0..self.rows.count).map(move |row| self.point(row).unwrap_or_default())
    }

    pub fn is_wide(self) -> bool {
        self.wide
    }

    /// Each row's point with the same row of `other`, as far as both go. It is empty unless `S` has the scalars' size.
    #[inline(always)]
    pub fn beside<S: Pod, T: Pod>(self, other: Column<T>) -> impl Iterator<Item = ([S; 3], T)> {
        let (mut point, mut value) = (self.rows.first, other.0.first);
        let fits = size_of::<S>() == if self.wide { size_of::<f64>() } else { size_of::<f32>() };
        (0..if fits { self.rows.count.min(other.0.count) } else { 0 }).rev().map(move |_| {
            // SAFETY: both columns have this row.
            let row = unsafe { (point.cast::<[S; 3]>().read_unaligned(), value.cast::<T>().read_unaligned()) };
            (point, value) = (point.wrapping_add(self.rows.stride), value.wrapping_add(other.0.stride));
            row
        })
    }

    #[inline(always)]
    pub fn vectors(self) -> impl ExactSizeIterator<Item = [f32; 3]> + Clone {
        (0..self.rows.count).map(move |row| self.vector(row).unwrap_or_default())
    }
}

/// An output column of vectors. Writing past its end does nothing.
#[derive(Clone, Copy)]
pub(crate) struct VectorColumnOut(VectorColumn);

impl VectorColumnOut {
    #[inline(always)]
    pub unsafe fn new(first: *mut c_void, stride: usize, wide: bool, count: usize, name: &'static str) -> Result<Self> {
        unsafe { VectorColumn::new(first, stride, wide, count, name) }.map(Self)
    }

    pub fn is_wanted(self) -> bool {
        self.0.rows.count > 0
    }

    #[inline(always)]
    pub fn fill_points<I>(self, first: usize, items: &[I], point: impl Fn(&I) -> [f64; 3]) {
        let VectorColumn { rows, wide } = self.0;
        unsafe {
            if wide { rows.fill(first, items, point) } else { rows.fill(first, items, |item| narrow(point(item))) }
        }
    }

    #[inline(always)]
    pub fn fill_vectors<I>(self, first: usize, items: &[I], vector: impl Fn(&I) -> [f32; 3]) {
        let VectorColumn { rows, wide } = self.0;
        unsafe {
            if wide { rows.fill(first, items, |item| widen(vector(item))) } else { rows.fill(first, items, vector) }
        }
    }

    #[inline(always)]
    pub fn set_point(self, row: usize, point: [f64; 3]) {
        let VectorColumn { rows, wide } = self.0;
        unsafe { if wide { rows.write(row, point) } else { rows.write(row, narrow(point)) } }
    }

    #[inline(always)]
    pub fn set_vector(self, row: usize, vector: [f32; 3]) {
        let VectorColumn { rows, wide } = self.0;
        unsafe { if wide { rows.write(row, widen(vector)) } else { rows.write(row, vector) } }
    }
}

#[inline(always)]
fn widen([x, y, z]: [f32; 3]) -> [f64; 3] {
    [x.into(), y.into(), z.into()]
}

#[inline(always)]
fn narrow([x, y, z]: [f64; 3]) -> [f32; 3] {
    [x as f32, y as f32, z as f32]
}
