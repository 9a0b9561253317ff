//! Tags and tag queries.

use core::ffi::c_char;

use maniple::{QueryNode, Tag};

use crate::support::*;
use crate::*;

/// The most different tags in one list, such as a slot's tags or an agent's teams.
pub const MANIPLE_MAX_TAGS_PER_SET: u32 = 256;

/// Gives the tag with a dotted UTF-8 name. If it is new, it is added for good, with any parents that are missing.
///
/// ASCII case and outer spaces are ignored. Worlds that exchange state must register the same names in the same order.
/// Errors: `MANIPLE_ERROR_INVALID_ARGUMENT` for an empty name or segment; `MANIPLE_ERROR_FULL`;
/// `MANIPLE_ERROR_LIMIT_EXCEEDED` past 1,023 bytes or 65,535 tags.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_tag_register(
    world: *mut ManipleWorld,
    name: *const c_char,
    tag: *mut ManipleTag,
) -> ManipleResult {
    unsafe {
        write(world, |world| Out::new(tag, "tag")?.put(world.register_tag(text(name, "name")?).map(Tag::to_bits)))
    }
}

/// Gives the registered tag with this name. Errors: `MANIPLE_ERROR_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_tag_find(
    world: *const ManipleWorld,
    name: *const c_char,
    tag: *mut ManipleTag,
) -> ManipleResult {
    unsafe { read(world, |world| Out::new(tag, "tag")?.put(world.find_tag(text(name, "name")?).map(Tag::to_bits))) }
}

/// Copies out a tag's full name, as it was first spelt. `count` includes the terminator; 1,024 bytes always suffice.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_tag_get_name(
    world: *const ManipleWorld,
    tag: ManipleTag,
    name: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> ManipleResult {
    unsafe {
        read(world, |world| TextOut::new(name, capacity, count, "name")?.set([world.tag_name(Tag::from_bits(tag))?]))
    }
}

/// Gives the tag that `tag` lies directly under, or zero for a root.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_tag_get_parent(
    world: *const ManipleWorld,
    tag: ManipleTag,
    parent: *mut ManipleTag,
) -> ManipleResult {
    unsafe {
        read(world, |world| Out::new(parent, "parent")?.put(world.tag_parent(Tag::from_bits(tag)).map(Tag::to_bits)))
    }
}

/// Gives, as a boolean, whether `tag` is `parent` or lies under it: `A.B` matches `A`, but `A` does not match `A.B`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_tag_matches(
    world: *const ManipleWorld,
    tag: ManipleTag,
    parent: ManipleTag,
    matches: *mut u32,
) -> ManipleResult {
    let [tag, parent] = [tag, parent].map(Tag::from_bits);
    unsafe { read(world, |world| Out::new(matches, "matches")?.put(world.tag_matches(tag, parent))) }
}

/// A `MANIPLE_QUERY_*` value: the kind of a node.
pub type ManipleQueryKind = u16;
/// Holds for a list with the node's tag or one under it. Directly inside an exact group, only the tag itself counts.
pub const MANIPLE_QUERY_TAG: ManipleQueryKind = 0;
/// Opens a group that holds when one of its items does. It fails when empty.
pub const MANIPLE_QUERY_ANY: ManipleQueryKind = 1;
/// Opens a group that holds when each of its items does. It holds when empty.
pub const MANIPLE_QUERY_ALL: ManipleQueryKind = 2;
/// Opens a group that holds when none of its items does. It holds when empty.
pub const MANIPLE_QUERY_NONE: ManipleQueryKind = 3;
/// As `MANIPLE_QUERY_ANY`, with its own tags matched exactly.
pub const MANIPLE_QUERY_ANY_EXACT: ManipleQueryKind = 4;
/// As `MANIPLE_QUERY_ALL`, with its own tags matched exactly.
pub const MANIPLE_QUERY_ALL_EXACT: ManipleQueryKind = 5;
/// As `MANIPLE_QUERY_NONE`, with its own tags matched exactly.
pub const MANIPLE_QUERY_NONE_EXACT: ManipleQueryKind = 6;
/// Closes the innermost open group.
pub const MANIPLE_QUERY_END: ManipleQueryKind = 7;

/// One word of a query, in reading order: `all(A, none(B))` is ALL, TAG A, NONE, TAG B, END, END.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod)]
#[bytemuck(crate = "layout")]
pub struct ManipleQueryNode {
    /// What the node is.
    pub kind: ManipleQueryKind,
    /// The tag of a `MANIPLE_QUERY_TAG` node. Zero in any other.
    pub tag: ManipleTag,
}

/// Makes a query from one group or one tag. Without nodes it is the empty query, which matches nothing.
///
/// Errors: `MANIPLE_ERROR_FULL`; `MANIPLE_ERROR_LIMIT_EXCEEDED` past 512 nodes or 32 open groups.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_query_create(
    world: *mut ManipleWorld,
    nodes: *const ManipleQueryNode,
    count: usize,
    query: *mut ManipleQuery,
) -> ManipleResult {
    unsafe {
        write(world, |world| {
            // One more than fits, so that the core sees a query that is too long.
            let mut copy = [QueryNode::End; QueryNode::MAX_COUNT + 1];
            for (node, given) in copy.iter_mut().zip(slice(nodes, count, "nodes")?) {
                let known = QueryNode::from_parts(given.kind, Tag::from_bits(given.tag));
                *node = known.ok_or(Error::new(ErrorKind::InvalidArgument, "nodes.kind", "is not a known value"))?;
                require(
                    given.kind == MANIPLE_QUERY_TAG || given.tag == 0,
                    "nodes.tag",
                    "must be zero except in a tag node",
                )?;
            }
            Out::new(query, "query")?.put(world.create_query(copy.get(..count).unwrap_or(&copy)))
        })
    }
}

/// Makes a query from text such as `all(A.B, any(C, D), none_exact(E))`.
///
/// Errors: as `maniple_query_create`, and `MANIPLE_ERROR_NOT_FOUND` for a tag that is not registered.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_query_parse(
    world: *mut ManipleWorld,
    text: *const c_char,
    query: *mut ManipleQuery,
) -> ManipleResult {
    unsafe { write(world, |world| Out::new(query, "query")?.put(world.parse_query(support::text(text, "text")?))) }
}

/// Destroys a query. Wherever it is still in use, it matches nothing from now on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_query_destroy(world: *mut ManipleWorld, query: ManipleQuery) -> ManipleResult {
    unsafe { write(world, |world| world.destroy_query(query.into())) }
}

/// Gives, as a boolean, whether `tags` pass a query. A null query is an absent filter, which everything passes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maniple_query_matches(
    world: *const ManipleWorld,
    query: ManipleQuery,
    tags: *const ManipleTag,
    count: usize,
    matches: *mut u32,
) -> ManipleResult {
    unsafe {
        read(world, |world| {
            Out::new(matches, "matches")?.put(world.query_matches(query.into(), tag_list(tags, count, "tags")?))
        })
    }
}
