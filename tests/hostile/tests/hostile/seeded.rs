//! The fuzz targets, on seeded input and on the inputs with which they once failed.

use std::path::Path;
use std::{fs, panic};

use crate::noise;

fn run(name: &str, target: fn(&[u8]), runs: u64, longest: u64) {
    let finds = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("finds").join(name)).into_iter().flatten();
    let finds = finds.map(|entry| entry.unwrap().path()).map(|path| (format!("{path:?}"), fs::read(path).unwrap()));
    let seeded = (0..runs).map(|seed| (format!("seed {seed}"), noise(seed, (8 + seed % longest) as usize)));
    let fails = |(name, input): (String, Vec<u8>)| panic::catch_unwind(|| target(&input)).is_err().then_some(name);
    assert_eq!(finds.chain(seeded).filter_map(fails).take(12).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn no_sequence_of_calls_breaks_the_world() {
    run("calls", maniple_hostile::calls, 600, 600);
}

#[test]
fn no_order_breaks_a_battle() {
    run("battle", maniple_hostile::battle, 400, 300);
}

#[test]
fn a_damaged_snapshot_is_refused_or_sound() {
    run("snapshot", maniple_hostile::snapshot, 2000, 60);
}

#[test]
fn no_extreme_number_in_a_snapshot_takes_a_step_out_of_range() {
    let inputs = maniple_hostile::extreme_snapshots();
    assert!(inputs.len() > 1000, "the snapshots' sections were not found");
    let failing = inputs.iter().filter(|input| panic::catch_unwind(|| maniple_hostile::snapshot(input)).is_err());
    let failing: Vec<_> = failing.take(12).collect();
    assert!(failing.is_empty(), "these inputs fail: {failing:?}");
}

#[test]
fn a_damaged_delta_is_refused_or_sound() {
    run("delta", maniple_hostile::delta, 2000, 60);
}

#[test]
fn names_and_queries_follow_their_rules() {
    run("tags", maniple_hostile::tags, 2000, 60);
}

#[test]
fn no_mesh_breaks_a_query_or_a_step() {
    run("meshes", maniple_hostile::meshes, 600, 900);
}
