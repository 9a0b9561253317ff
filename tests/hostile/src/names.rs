//! The body of the fuzz target for tag names and queries, with its own reading of their rules.

use std::ffi::CString;

use maniple_ffi::*;

use crate::draw::take;
use crate::invariants::{audit, is_as_it_was, rollback_copy};
use crate::memory::{World, list, ok, zero};

const GROUPS: [&str; 6] = ["any", "all", "none", "any_exact", "all_exact", "none_exact"];
const NAMES: [&str; 6] = ["A", "A.B", "A.B.C", "A.D", "AB", "É.x"];

fn name_of(world: *mut ManipleWorld, tag: ManipleTag) -> String {
    let bytes: Vec<u8> =
        list(|to: *mut u8, _, room, count| unsafe { maniple_tag_get_name(world, tag, to.cast(), room, count) });
    CString::from_vec_with_nul(bytes).unwrap().into_string().unwrap()
}

/// Gives `text` to the world as a name and as a query.
fn try_text(world: *mut ManipleWorld, text: &CString) {
    let (mut tag, mut found, mut query) = (0, 0, zero());
    // The scratch has to hold the dictionary, so it grows with any new tag.
    let size = || ok(|bytes| unsafe { maniple_snapshot_scratch_size(world, bytes) });
    let before = size();
    if unsafe { maniple_tag_register(world, text.as_ptr(), &mut tag) } == MANIPLE_OK {
        let name = name_of(world, tag);
        assert!(name.eq_ignore_ascii_case(text.to_str().unwrap().trim_ascii()), "{text:?} became {name:?}");
        let parent = ok(|parent| unsafe { maniple_tag_get_parent(world, tag, parent) });
        let parent = (parent != 0).then(|| name_of(world, parent).to_ascii_lowercase());
        assert_eq!(parent.as_deref(), name.to_ascii_lowercase().rsplit_once('.').map(|(parent, _)| parent));
    } else {
        assert_eq!(size(), before, "the refused name {text:?} left tags behind");
    }
    unsafe { maniple_tag_find(world, text.as_ptr(), &mut found) };
    assert_eq!(found, tag, "{text:?}");
    let before = rollback_copy(world);
    if unsafe { maniple_query_parse(world, text.as_ptr(), &mut query) } == MANIPLE_OK {
        ok(|matches| unsafe { maniple_query_matches(world, query, &1, 1, matches) });
        audit(world, text);
        assert_eq!(unsafe { maniple_query_destroy(world, query) }, MANIPLE_OK);
    } else {
        assert!(is_as_it_was(world, &before), "the refused query {text:?} changed the world");
    }
}

/// Draws a query. It gives its text, and whether the `held` names pass it.
fn draw_query(input: &mut &[u8], held: &[&str], exact: bool, depth: u32) -> (String, bool) {
    let byte = usize::from(take(input));
    if byte < 128 || depth == 4 {
        let name = NAMES[byte % NAMES.len()];
        let passes = |held: &&str| *held == name || (!exact && held.starts_with(&format!("{name}.")));
        return (name.to_owned(), held.iter().any(passes));
    }
    let group = byte % GROUPS.len();
    let (texts, results): (Vec<_>, Vec<_>) =
        (0..take(input) % 4).map(|_| draw_query(input, held, group >= 3, depth + 1)).unzip();
    let passes = [results.contains(&true), !results.contains(&false), !results.contains(&true)][group % 3];
    (format!("{}({})", GROUPS[group], texts.join(", ")), passes)
}

/// Lines of any bytes as names and queries; and well-formed queries, against an independent evaluation.
pub fn tags(mut input: &[u8]) {
    let room = ManipleCapacities { tags: 40, tag_name_bytes: 1500, queries: 2, ..World::room(1) };
    let owner = World::new(&room, false);
    let world = owner.raw;
    let register =
        |name: &str| ok(|tag| unsafe { maniple_tag_register(world, CString::new(name).unwrap().as_ptr(), tag) });
    NAMES.into_iter().for_each(|name| _ = register(name));
    input.split(|&byte| byte == 0 || byte == b'\n').for_each(|line| try_text(world, &CString::new(line).unwrap()));

    let bits = take(&mut input);
    let held: Vec<_> = (0..NAMES.len()).filter(|bit| bits >> bit & 1 == 1).map(|bit| NAMES[bit]).collect();
    let (text, passes) = draw_query(&mut input, &held, false, 0);
    let (text, tags) = (CString::new(text).unwrap(), held.iter().copied().map(register).collect::<Vec<_>>());
    let query = ok(|query| unsafe { maniple_query_parse(world, text.as_ptr(), query) });
    let matches = ok(|matches| unsafe { maniple_query_matches(world, query, tags.as_ptr(), tags.len(), matches) });
    assert_eq!(matches == 1, passes, "{text:?} on {held:?}");
}
