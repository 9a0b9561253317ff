//! Every fault at every argument and field of every function.

use std::collections::BTreeSet;

use maniple_ffi::*;
use maniple_hostile::{Call, Fault, Outcome, Side, Stage, Verdict, all_calls};

use crate::noise;

fn make(stage: &mut Stage, call: &Call, (side, seed): (Side, u64), fault: Option<Fault>) -> Outcome {
    stage.reset();
    stage.make(call, side, &mut &noise(seed, 256)[..], fault)
}

/// Ways to make a call that succeed, with their sites.
fn successes(stage: &mut Stage, call: &Call, wanted: usize) -> Vec<((Side, u64), Vec<usize>)> {
    let attempts = (0..400).flat_map(|seed| [(Side::Authority, seed), (Side::Replica, seed)]);
    let outcomes = attempts.map(|attempt| (attempt, make(stage, call, attempt, None)));
    let found = outcomes.filter(|(_, outcome)| outcome.code == MANIPLE_OK);
    let found: Vec<_> = found.map(|(attempt, outcome)| (attempt, outcome.sites)).take(wanted).collect();
    assert!(!found.is_empty(), "{} never succeeds, so its refusals would prove nothing", call.name);
    found
}

#[test]
fn the_table_has_every_function_of_the_header() {
    let code = include_str!("../../../../include/maniple.h").lines().filter(|line| !line.starts_with(['/', ' ']));
    let names = code.filter_map(|line| line.split_once('(')?.0.rsplit([' ', '*']).next());
    let declared: BTreeSet<_> = names.filter(|name| name.starts_with("maniple_")).collect();
    let tabled: BTreeSet<_> = all_calls().iter().map(|call| call.name).collect();
    assert_eq!(declared.symmetric_difference(&tabled).collect::<Vec<_>>(), [&""; 0], "see src/calls.rs");
    assert!(tabled.len() < 240, "the fuzz targets choose a call or a frame by one byte");
}

#[test]
fn every_fault_is_refused_or_harmless() {
    let (mut stage, mut wrong, mut tried) = (Stage::default(), BTreeSet::new(), 0);
    for call in all_calls() {
        for (attempt, sites) in successes(&mut stage, call, 4) {
            for fault in
                sites.iter().enumerate().flat_map(|(site, &ways)| (0..ways).map(move |way| Fault { site, way }))
            {
                let Outcome { code, met, .. } = make(&mut stage, call, attempt, Some(fault));
                let verdict = if code == MANIPLE_OK { Verdict::Accept } else { Verdict::Refuse };
                if let Some((what, _, of)) = met.filter(|met| ![verdict, Verdict::Either].contains(&met.1)) {
                    wrong.insert(format!("{} gave {code} for {of} at site {}: {what}", call.name, fault.site));
                }
                tried += 1;
            }
        }
    }
    println!("{tried} faults in {} functions", all_calls().len());
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_full_or_absent_pool_is_named_and_loses_nothing() {
    let (mut stage, mut refused) = (Stage::default(), BTreeSet::new());
    for call in all_calls() {
        for attempt in (0..24).flat_map(|seed| [(Side::Full, seed), (Side::Bare, seed)]) {
            if make(&mut stage, call, attempt, None).code == MANIPLE_ERROR_FULL {
                refused.insert(call.name);
            }
        }
    }
    let makers = all_calls().iter().filter(|call| call.name.ends_with("_create"));
    assert_eq!(makers.map(|call| call.name).filter(|name| !refused.contains(name)).collect::<Vec<_>>(), [""; 0]);
}

/// `tests/sanitize` runs this under Valgrind, which sees any use of what the outputs and the worlds' blocks held.
#[test]
fn every_function_takes_uninitialised_outputs() {
    let mut stage = Stage::default();
    stage.leave_outputs_unset = true;
    all_calls().iter().for_each(|call| drop(successes(&mut stage, call, 3)));
}
