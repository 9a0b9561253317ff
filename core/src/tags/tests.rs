use std::collections::{BTreeMap, BTreeSet};
use std::string::String;
use std::vec::Vec;
use std::{format, vec};

use super::*;
use crate::error::ErrorKind;
use crate::handle::Query;

fn tags(tags: u32, name_bytes: u32, sets: u32, queries: u32) -> Tags<'static> {
    Carver::leak(|carver| Tags::new(carver, tags, name_bytes, sets, queries))
}

/// The 39 names of up to three segments over three letters.
fn names() -> Vec<String> {
    let mut names: Vec<String> = ["a", "b", "c"].map(String::from).into();
    for parent in 0..12 {
        names.extend(["a", "b", "c"].map(|last| format!("{}.{last}", names[parent])));
    }
    names
}

fn under(name: &str, parent: &str) -> bool {
    name == parent || name.starts_with(&format!("{parent}."))
}

#[test]
fn names_ignore_ascii_case_and_outer_spaces_and_bring_their_parents() {
    let mut tags = tags(10, 100, 0, 0);
    let tag = tags.register("  Unit.Écu-2.Heavy\t").unwrap();
    assert_eq!((tags.find("UNIT.Écu-2.heavy"), tags.register("unit.Écu-2.HEAVY")), (Ok(tag), Ok(tag)));
    assert_eq!((tags.name(tag), tags.name(tags.parent(tag))), (Ok("Unit.Écu-2.Heavy"), Ok("Unit.Écu-2")));
    assert_eq!(tags.find("Unit.écu-2").unwrap_err().kind(), ErrorKind::NotFound);
    assert_eq!(tags.len(), 3);
    assert!(!tags.is_under(tag, Tag::NONE) && tags.name(Tag::NONE).is_err() && tags.name(Tag(4)).is_err());
}

#[test]
fn a_refused_name_registers_nothing() {
    let mut tags = tags(2, 8, 0, 0);
    for name in ["", "  ", ".", "A.", ".A", "A..B", "A. .B", "A\0B"] {
        assert_eq!(tags.register(name).unwrap_err().kind(), ErrorKind::InvalidArgument, "{name:?}");
    }
    assert_eq!(tags.register(&"a".repeat(1024)).unwrap_err().kind(), ErrorKind::LimitExceeded);
    assert_eq!(tags.register("A.B.C").unwrap_err().argument(), "capacities.tags");
    assert_eq!(tags.register("Long.Name").unwrap_err().argument(), "capacities.tag_name_bytes");
    assert_eq!(tags.usage().map(|usage| usage.peak), [0; 4]);
}

#[test]
fn a_dictionary_holds_65535_tags_and_no_more() {
    let mut tags = tags(u32::MAX, 400_000, 0, 0);
    for number in 1..=u16::MAX {
        assert_eq!(tags.register(&format!("{number}")), Ok(Tag(number)));
    }
    assert_eq!(tags.register("more").unwrap_err().kind(), ErrorKind::LimitExceeded);
    assert_eq!(tags.find("65535"), Ok(Tag(u16::MAX)));
}

#[test]
fn fingerprints_agree_only_when_the_numbering_does() {
    let filled = |names: &[&str]| {
        let mut tags = tags(9, 99, 0, 0);
        names.iter().for_each(|name| assert!(tags.register(name).is_ok()));
        tags
    };
    let first = filled(&["A.B", "C"]).fingerprint();
    assert_eq!(filled(&["a", "a.b", "c"]).fingerprint(), first);
    assert_eq!(filled(&["A.B", "C", "D"]).fingerprint_at(3), Some(first));
    assert_eq!(filled(&["A"]).fingerprint_at(3), None);
    for other in [&["C", "A.B"][..], &["A", "B", "C"], &["A.B"]] {
        assert_ne!(filled(other).fingerprint(), first);
    }
}

#[test]
fn equal_sets_share_the_lowest_free_number_until_their_last_release() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut tags = tags(39, 200, 12, 0);
    let all: Vec<Tag> = names().iter().map(|name| tags.register(name).unwrap()).collect();
    let mut held: Vec<(BTreeSet<Tag>, TagSet)> = vec![];
    for _ in 0..4000 {
        if rng.bool() && !held.is_empty() {
            tags.release(held.swap_remove(rng.usize(..held.len())).1);
        } else {
            let list: Vec<Tag> = (0..rng.usize(1..4)).map(|_| all[rng.usize(..6)]).collect();
            let members: BTreeSet<Tag> = list.iter().copied().collect();
            let live: BTreeMap<_, _> = held.iter().cloned().collect();
            let free = (1..=12).map(TagSet).find(|set| !live.values().any(|used| used == set));
            let set = tags.intern(&list, "tags").ok();
            assert_eq!(set, live.get(&members).copied().or(free));
            held.extend(set.map(|set| (members, set)));
        }
        assert!(held.iter().all(|(members, set)| tags.members(*set).iter().eq(members)));
    }
}

#[test]
fn a_set_is_refused_past_256_different_tags_and_a_failed_group_holds_nothing() {
    let mut tags = tags(300, 1000, 4, 0);
    let all: Vec<Tag> = (0..257).map(|number| tags.register(&format!("{number}")).unwrap()).collect();
    let error = tags.intern_all([(&all[..3], "few"), (&all, "many")]).unwrap_err();
    assert_eq!((error.kind(), error.argument(), tags.usage()[2].live), (ErrorKind::LimitExceeded, "many", 0));
    let set = tags.intern(&all[..256].repeat(2), "tags").unwrap();
    assert_eq!(tags.members(set), &all[..256]);
}

/// A random query as text, and whether it holds for `held`.
fn random_query(rng: &mut fastrand::Rng, names: &[String], held: &[&str], depth: u32, exact: bool) -> (String, bool) {
    if depth == 0 || rng.u32(..3) == 0 {
        let name = &names[rng.usize(..15)];
        return (name.to_uppercase(), held.iter().any(|held| if exact { held == name } else { under(held, name) }));
    }
    let (operator, exact) = (["any", "all", "none"][rng.usize(..3)], rng.bool());
    let (items, results): (Vec<_>, Vec<_>) =
        (0..rng.u32(..4)).map(|_| random_query(rng, names, held, depth - 1, exact)).unzip();
    let holds = match operator {
        "any" => results.contains(&true),
        "all" => !results.contains(&false),
        _ => !results.contains(&true),
    };
    (format!("{operator}{} ({} )", if exact { "_exact" } else { "" }, items.join(" , ")), holds)
}

#[test]
fn queries_agree_with_a_recursive_model_on_strings() {
    let mut rng = fastrand::Rng::with_seed(2);
    let (mut tags, mut names) = (tags(39, 200, 1, 1), names());
    rng.shuffle(&mut names);
    names.iter().for_each(|name| assert!(tags.register(name).is_ok()));
    names.sort_by_key(String::len);
    for _ in 0..3000 {
        let held: Vec<&str> = (0..rng.u32(..5)).map(|_| names[rng.usize(..39)].as_str()).collect();
        let list: Vec<Tag> = held.iter().map(|name| tags.find(name).unwrap()).collect();
        let (text, holds) = random_query(&mut rng, &names, &held, 4, false);
        let (set, query) = (tags.intern(&list, "tags").unwrap(), tags.parse_query(&text).unwrap());
        assert_eq!(tags.passes(query, set), holds, "{text} on {held:?}");
        let name = &names[rng.usize(..39)];
        assert_eq!(tags.has(set, tags.find(name).unwrap()), held.iter().any(|held| under(held, name)));
        tags.destroy_query(query).unwrap();
        tags.release(set);
    }
}

#[test]
fn an_absent_filter_passes_but_an_empty_or_destroyed_query_does_not() {
    let mut tags = tags(0, 0, 0, 2);
    let (empty, always) = (tags.parse_query(" ").unwrap(), tags.parse_query("all()").unwrap());
    assert_eq!([Query::NULL, empty, always].map(|query| tags.passes(query, TagSet::EMPTY)), [true, false, true]);
    assert_eq!(tags.create_query(&[]).unwrap_err().argument(), "capacities.queries");
    tags.destroy_query(always).unwrap();
    assert_eq!(tags.parse_query("all()").map(Query::index), Ok(always.index()));
    assert!(!tags.passes(always, TagSet::EMPTY) && tags.check_query(always, "query").is_err());
}

#[test]
fn queries_nest_32_deep_and_malformed_text_is_refused() {
    let mut tags = tags(9, 99, 0, 3);
    let odd = tags.register("Odd (a, b)").unwrap();
    tags.register("A").unwrap();
    let nested = |depth: usize| format!("{}\"Odd (a, b)\"{}", "none(".repeat(depth), ")".repeat(depth));
    let query = tags.parse_query(&nested(32)).unwrap();
    assert!(tags.matches(query, &[odd]) && !tags.matches(query, &[]));
    for text in [nested(33), format!("any({}A)", "A,".repeat(510))] {
        assert_eq!(tags.parse_query(&text).unwrap_err().kind(), ErrorKind::LimitExceeded);
    }
    for text in ["all(A", "A)", "A,A", "all(A,)", "all(,A)", "some(A)", "(A)", "all(any() A)", "\"A", "all() all()"] {
        assert_eq!(tags.parse_query(text).unwrap_err().kind(), ErrorKind::InvalidArgument, "{text}");
    }
    assert_eq!(tags.parse_query("any(B)").unwrap_err().kind(), ErrorKind::NotFound);
    assert_eq!(tags.usage()[3].peak, 1);
}
