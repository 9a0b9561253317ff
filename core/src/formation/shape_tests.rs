use std::string::String;
use std::vec::Vec;

use super::shape::ShapeKind::*;
use super::shape::*;

fn slots(kind: ShapeKind, count: u32) -> Vec<ShapeSlot> {
    Shape::new(kind, count, 2.0).slots().collect()
}

fn least_distance(slots: &[ShapeSlot]) -> f32 {
    let squared = |a: &ShapeSlot, b: &ShapeSlot| {
        let (x, y) = (a.offset[0] - b.offset[0], a.offset[1] - b.offset[1]);
        x * x + y * y
    };
    let pairs = slots.iter().enumerate().flat_map(|(i, a)| slots[..i].iter().map(move |b| squared(a, b)));
    pairs.fold(f32::INFINITY, f32::min).sqrt()
}

fn assert_sound(shape: Shape) {
    let slots: Vec<ShapeSlot> = shape.slots().collect();
    assert!(slots.iter().map(|slot| slot.id).eq(1..=shape.count), "{shape:?}");
    assert!(least_distance(&slots) >= shape.spacing * 0.998, "{shape:?}");
    for axis in 0..3 {
        let mean = slots.iter().map(|slot| f64::from(slot.offset[axis])).sum::<f64>() / f64::from(shape.count);
        assert!(mean.abs() < 2e-3 * f64::from(shape.spacing), "{shape:?}");
    }
    assert!(slots.iter().all(|slot| slot.weight >= 1.0 && slot.yaw.abs() <= core::f32::consts::PI), "{shape:?}");
    assert!(!shape.has_direction() || slots.iter().all(|slot| slot.yaw == 0.0), "{shape:?}");
    assert!(slots.iter().any(|slot| slot.sides & 1 == 1), "{shape:?} has no front");
}

#[test]
fn every_shape_is_complete_centred_and_spaced() {
    let mut rng = fastrand::Rng::with_seed(1);
    for &kind in ShapeKind::ALL {
        (1..=70).chain([4096]).for_each(|count| assert_sound(Shape::new(kind, count, 150.0)));
        for _ in 0..300 {
            let mut shape = Shape::new(kind, rng.u32(1..90), 0.1 + rng.f32() * 5.0);
            (shape.files, shape.ranks, shape.seed) = (rng.u32(..3) * rng.u32(..9), rng.u32(..6), rng.u32(..));
            (shape.rank_gap, shape.angle) = (1.0 + rng.f32() * 2.0, 0.1 + rng.f32() * 3.0);
            assert_sound(shape);
        }
    }
}

#[test]
fn shapes_are_no_looser_than_their_spacing_asks() {
    for &kind in ShapeKind::ALL {
        let slack = if kind == Scatter { 1.5 } else { 1.001 };
        assert!(least_distance(&slots(kind, 30)) < 2.0 * slack, "{kind:?}");
    }
}

#[test]
fn ranks_have_the_lengths_that_their_kind_names() {
    let lengths = |shape: Shape| {
        let slots: Vec<ShapeSlot> = shape.slots().collect();
        slots.chunk_by(|a, b| a.offset[0] == b.offset[0]).map(<[_]>::len).collect::<Vec<_>>()
    };
    let shape = |kind, count| Shape::new(kind, count, 1.0);
    assert_eq!(lengths(shape(Line, 7)), [7]);
    assert_eq!(lengths(Shape { ranks: 2, ..shape(Line, 7) }), [4, 3]);
    assert_eq!(lengths(Shape { files: 2, ..shape(Column, 5) }), [2, 2, 1]);
    assert_eq!(lengths(shape(Box, 10)), [4, 4, 2]);
    assert_eq!(lengths(shape(Wedge, 5)), [1, 2, 2]);
    assert_eq!(lengths(shape(Triangle, 10)), [1, 2, 3, 4]);
    assert_eq!(lengths(shape(Diamond, 5)), [1, 3, 1]);
    assert_eq!(lengths(shape(Diamond, 9)), [1, 2, 3, 2, 1]);
}

#[test]
fn a_box_of_nine_is_tagged_by_where_each_slot_stands() {
    let names = |slot: &ShapeSlot| -> String { slot.side_names().collect() };
    let expected = "FrontCenterOuter FrontRightOuter FrontLeftOuter CenterInner RightOuter LeftOuter \
                    BackCenterOuter BackRightOuter BackLeftOuter";
    assert!(slots(Box, 9).iter().map(names).eq(expected.split(' ')));
    assert_eq!(slots(Box, 9)[2].offset, [2.0, -2.0, 0.0]);
    assert!(slots(EchelonLeft, 2)[1].offset[1] < 0.0 && slots(Vee, 3)[0].offset[0] < 0.0);
}

#[test]
fn stepping_up_a_rank_gains_more_than_it_costs() {
    for kind in [Column, Box, Wedge, EchelonRight, Triangle, Diamond] {
        let slots = slots(kind, 25);
        for slot in slots.iter().filter(|slot| slot.offset[0] < slots[0].offset[0]) {
            let pays = |ahead: &ShapeSlot| {
                let cost = least_distance(&[*slot, *ahead]).powi(2) + 0.5 * 0.5;
                ahead.offset[0] > slot.offset[0] && (ahead.weight - slot.weight) * 6.0 * 6.0 > cost
            };
            assert!(slots.iter().any(pays), "{kind:?} {slot:?}");
        }
    }
}

#[test]
fn closed_shapes_face_away_from_their_middle() {
    for slot in [Ring, HollowSquare].into_iter().flat_map(|kind| slots(kind, 16)) {
        let [x, y, _] = slot.offset;
        assert!(x * slot.yaw.cos() + y * slot.yaw.sin() > 0.85 * x.hypot(y), "{slot:?}");
    }
}

#[test]
fn a_scatter_depends_on_its_seed_and_keeps_its_places_as_it_grows() {
    let (few, more) = (slots(Scatter, 10), slots(Scatter, 40));
    let from_first = |slots: &[ShapeSlot], at: usize| slots[at].offset[1] - slots[0].offset[1];
    assert!((0..10).all(|at| (from_first(&few, at) - from_first(&more, at)).abs() < 1e-4));
    assert!(Shape { seed: 1, ..Shape::new(Scatter, 10, 2.0) }.slots().ne(few));
}

#[test]
fn a_bad_shape_names_its_field_and_has_no_slots() {
    for &kind in ShapeKind::ALL {
        let good = Shape::new(kind, 4, 1.0);
        for (shape, field) in [
            (Shape { count: 0, ..good }, "shape.count"),
            (Shape { count: u32::MAX, ..good }, "shape.count"),
            (Shape { spacing: f32::NAN, ..good }, "shape.spacing"),
            (Shape { rank_gap: 0.5, ..good }, "shape.rank_gap"),
            (Shape { angle: 90.0, ..good }, "shape.angle"),
        ] {
            assert_eq!((shape.check().unwrap_err().argument(), shape.slots().count()), (field, 0));
        }
    }
}
