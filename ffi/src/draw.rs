//! Debug draw.

use core::ffi::c_char;

use maniple::DebugShape;

use crate::support::*;
use crate::*;

/// A `MANIPLE_DRAW_*` value: how to draw a shape. Ignore kinds that you do not know.
pub type ManipleDebugKind = u32;
/// A mark at `from`.
pub const MANIPLE_DRAW_POINT: ManipleDebugKind = 0;
/// A line from `from` to `to`.
pub const MANIPLE_DRAW_LINE: ManipleDebugKind = 1;
/// `text` at `from`.
pub const MANIPLE_DRAW_LABEL: ManipleDebugKind = 2;

/// `MANIPLE_LAYER_*` bits: what shapes show, for the host to choose and colour by.
pub type ManipleDebugLayers = u32;
/// A point for each slot, and a label with its id. `body` is the occupant, or null.
pub const MANIPLE_LAYER_SLOTS: ManipleDebugLayers = 1;
/// A short line the way that each slot and pivot faces.
pub const MANIPLE_LAYER_FACING: ManipleDebugLayers = 2;
/// A line from each member to its slot.
pub const MANIPLE_LAYER_OCCUPANCY: ManipleDebugLayers = 4;
/// A point where a slot failed to project, and a line from a moved slot's own place to where it is.
pub const MANIPLE_LAYER_NAVIGATION: ManipleDebugLayers = 8;
/// Lines along each leader's trail. `body` is the leader.
pub const MANIPLE_LAYER_TRAILS: ManipleDebugLayers = 16;
/// A line from each moving member to where its velocity takes it in a second.
pub const MANIPLE_LAYER_INTENTS: ManipleDebugLayers = 32;
/// A point at each pivot, and lines along what is left of its path.
pub const MANIPLE_LAYER_PATHS: ManipleDebugLayers = 64;
/// Every layer, with those of later releases.
pub const MANIPLE_LAYER_ALL: ManipleDebugLayers = 0x7fff_ffff;

/// One thing to draw.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleDebugShape {
    /// How to draw it.
    pub kind: ManipleDebugKind,
    /// The bit of the layer that it is in.
    pub layer: ManipleDebugLayers,
    /// Its position, or a line's start.
    pub from: [f64; 3],
    /// A line's end; otherwise the same as `from`.
    pub to: [f64; 3],
    /// The body that it belongs to, or null.
    pub body: ManipleBody,
    /// The squad that it belongs to, or null.
    pub squad: ManipleSquad,
    /// A label's text; otherwise empty.
    pub text: [c_char; 16],
}

impl Growable for ManipleDebugShape {}

fn layer_bit(shape: &DebugShape<'_>) -> ManipleDebugLayers {
    1u32.unbounded_shl(shape.layer as u32)
}

impl From<&DebugShape<'_>> for ManipleDebugShape {
    fn from(shape: &DebugShape<'_>) -> Self {
        let mut made = Self { kind: shape.kind as u32, layer: layer_bit(shape), ..zeroed() };
        copy_fields!(shape => made: from, to, body, squad);
        write_text(&mut made.text, shape.text.bytes());
        made
    }
}

/// Lists the points, lines and labels that show the world's state, in the chosen `layers`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_debug_draw(
    world: *const ManipleWorld,
    layers: ManipleDebugLayers,
    shapes: *mut ManipleDebugShape,
    element_size: usize,
    capacity: usize,
    count: *mut usize,
) -> ManipleResult {
    unsafe {
        read(world, |world| {
            let mut out = ItemsOut::growable(shapes, element_size, capacity, count, "shapes")?;
            world.debug_draw(|shape| {
                if layers & layer_bit(shape) != 0 {
                    out.push(shape.into());
                }
            });
            out.finish()
        })
    }
}
