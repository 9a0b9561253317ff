//! Bulk data: columns of the host's own arrays, read and written in place.

use core::ffi::c_void;

use crate::support::*;

/// A `MANIPLE_SCALAR_*` value: the type of a vector's three components.
pub type ManipleScalar = u32;
/// `float`.
pub const MANIPLE_SCALAR_F32: ManipleScalar = 0;
/// `double`.
pub const MANIPLE_SCALAR_F64: ManipleScalar = 1;

/// One input value in each row of the host's array. Its type is given where the column is used.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleColumn {
    /// The first row's value, at any alignment. Null leaves an optional column out.
    pub data: *const c_void,
    /// Bytes from one row to the next. Zero means that the values are packed.
    pub stride: usize,
}

/// One output value in each row of the host's array. The bytes between values are never touched.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleColumnOut {
    /// The first row's value, at any alignment. Null leaves an optional column out.
    pub data: *mut c_void,
    /// Bytes from one row to the next. Zero means that the values are packed.
    pub stride: usize,
}

/// One input vector x, y, z in each row of the host's array.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleVectors {
    /// The first row's x, at any alignment. Null leaves an optional column out.
    pub data: *const c_void,
    /// Bytes from one row to the next. Zero means that the vectors are packed.
    pub stride: u32,
    /// The components' type.
    pub scalar: ManipleScalar,
}

/// One output vector x, y, z in each row of the host's array. The bytes between vectors are never touched.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleVectorsOut {
    /// The first row's x, at any alignment. Null leaves an optional column out.
    pub data: *mut c_void,
    /// Bytes from one row to the next. Zero means that the vectors are packed.
    pub stride: u32,
    /// The components' type.
    pub scalar: ManipleScalar,
}

impl ManipleColumn {
    /// The column's `count` rows. It is an error to leave it out, unless there are none.
    #[inline(always)]
    pub(crate) unsafe fn rows<T: Pod>(self, count: usize, name: &'static str) -> Result<Column<T>> {
        unsafe { Column::new(self.data, self.stride, count, name) }
    }

    /// The column's `count` rows, or no rows if it is left out.
    #[inline(always)]
    pub(crate) unsafe fn optional<T: Pod>(self, count: usize, name: &'static str) -> Result<Column<T>> {
        unsafe { self.rows(if self.data.is_null() { 0 } else { count }, name) }
    }
}

impl ManipleColumnOut {
    /// The column's `count` rows. It is an error to leave it out, unless there are none.
    #[inline(always)]
    pub(crate) unsafe fn rows<T: Pod>(self, count: usize, name: &'static str) -> Result<ColumnOut<T>> {
        unsafe { ColumnOut::new(self.data, self.stride, count, name) }
    }

    /// The column's `count` rows, or no rows if it is left out.
    #[inline(always)]
    pub(crate) unsafe fn optional<T: Pod>(self, count: usize, name: &'static str) -> Result<ColumnOut<T>> {
        unsafe { self.rows(if self.data.is_null() { 0 } else { count }, name) }
    }
}

fn is_wide(scalar: ManipleScalar, name: &'static str) -> Result<bool> {
    require(scalar <= MANIPLE_SCALAR_F64, name, "has an unknown scalar type")?;
    Ok(scalar == MANIPLE_SCALAR_F64)
}

impl ManipleVectors {
    /// The column's `count` rows. It is an error to leave it out, unless there are none.
    #[inline(always)]
    pub(crate) unsafe fn rows(self, count: usize, name: &'static str) -> Result<VectorColumn> {
        unsafe { VectorColumn::new(self.data, self.stride as usize, is_wide(self.scalar, name)?, count, name) }
    }

    /// The column's `count` rows, or no rows if it is left out.
    #[inline(always)]
    pub(crate) unsafe fn optional(self, count: usize, name: &'static str) -> Result<VectorColumn> {
        unsafe { self.rows(if self.data.is_null() { 0 } else { count }, name) }
    }
}

impl ManipleVectorsOut {
    /// The column's `count` rows. It is an error to leave it out, unless there are none.
    #[inline(always)]
    pub(crate) unsafe fn rows(self, count: usize, name: &'static str) -> Result<VectorColumnOut> {
        unsafe { VectorColumnOut::new(self.data, self.stride as usize, is_wide(self.scalar, name)?, count, name) }
    }

    /// The column's `count` rows, or no rows if it is left out.
    #[inline(always)]
    pub(crate) unsafe fn optional(self, count: usize, name: &'static str) -> Result<VectorColumnOut> {
        unsafe { self.rows(if self.data.is_null() { 0 } else { count }, name) }
    }
}
