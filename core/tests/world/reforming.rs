//! Changing formation, turning about and closing ranks.

use maniple::*;

use crate::host::*;

#[test]
fn a_crowd_forms_every_shape_without_overlap() {
    let mut rng = fastrand::Rng::with_seed(1);
    for &kind in ShapeKind::ALL {
        let mut host = Host::new(64);
        let count = rng.u32(5..60);
        let mut crowd = Shape::new(ShapeKind::Scatter, count, 1.2);
        crowd.seed = rng.u32(..);
        let units: Vec<_> = crowd.slots().map(|slot| host.spawn(slot.offset.map(f64::from))).collect();
        let squad = host.world.form_squad(&units, &Shape::new(kind, 0, 0.0), EAST).unwrap();
        host.world.teleport_pivot(squad, &Pose::new([15.0, 8.0, 0.0], [0.6, 0.8, 0.0])).unwrap();
        host.run(20.0);
        assert!(host.worst_overlap < 0.02, "{kind:?} overlaps by {}", host.worst_overlap);
        assert!(host.worst_error() < 0.11, "{kind:?} is off by {}", host.worst_error());
    }
}
