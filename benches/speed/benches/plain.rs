//! The functions that need no world: the slot transform and assignment.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use maniple::*;

fn offsets(kind: ShapeKind, count: u32) -> Vec<[f32; 3]> {
    Shape::new(kind, count, 1.5).slots().map(|slot| slot.offset).collect()
}

fn transform(criterion: &mut Criterion) {
    let slots: Vec<_> = (1..).zip(offsets(ShapeKind::Box, 1024)).map(|(id, offset)| Slot::new(id, offset)).collect();
    let placement = Placement::new(Space::UNREAL, Pose::new([1e6, -2e6, 30.0], [0.6, 0.8, 0.0]));
    let mut group = criterion.benchmark_group("transform");
    group.throughput(Throughput::Elements(1024)).bench_function("1024", |bencher| {
        bencher.iter(|| place_slots(black_box(&placement), slots.iter().copied(), |pose| _ = black_box(pose)).unwrap())
    });
}

/// A scattered crowd falls in as a box.
fn assignment(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("assignment");
    for count in [16, 64, 256, 1024] {
        let points = |kind| offsets(kind, count).into_iter().map(|offset| offset.map(f64::from));
        let units: Vec<_> = points(ShapeKind::Scatter).map(AssignUnit::new).collect();
        let slots: Vec<_> = points(ShapeKind::Box).map(AssignSlot::new).collect();
        let mut scratch = vec![0; assign_scratch_size(units.len(), slots.len(), 0).unwrap()];
        let options = AssignOptions::new(Space::Z_UP);
        group.bench_function(count.to_string(), |bencher| {
            bencher.iter(|| {
                assign(&options, units.iter().copied(), slots.iter().copied(), &mut scratch).unwrap().outcomes().next()
            })
        });
    }
}

criterion_group!(benches, transform, assignment);
criterion_main!(benches);
