//! The default capacities hold what an ordinary game asks of them.

use maniple::*;

use crate::host::*;

#[test]
fn each_of_512_units_can_march_alone_with_its_own_modifier_and_obstacle() -> Result {
    let mut host = Host::new(512);
    host.world.set_default_navigation(&NavigationSettings::on(&Space::Z_UP))?;
    let set = host.world.create_modifier_set(&[Modifier::default()])?;
    for file in 0..512 {
        let north = f64::from(file) * 3.0;
        let unit = host.spawn([0.0, north, 0.0]);
        let squad = host.world.form_squad(&[unit], &Shape::new(ShapeKind::Box, 0, 0.0), EAST)?;
        let path: Vec<_> = (1..=16).map(|leg| [f64::from(leg) * 10.0, north, 0.0]).collect();
        host.world.march(squad, &path, &March::default())?;
        host.world.bind_modifiers(unit, set)?;
        host.world.set_obstacles(squad, &[Obstacle::new([-9.0, north, 0.0], [0.0; 3], 0.5)])?;
        if file % 64 == 0 {
            host.world.step(0.1)?;
        }
    }
    host.world.step(0.1)?;
    assert_eq!((host.world.usage().marches, host.world.bodies().count()), (512, 512));
    Ok(())
}

#[test]
fn a_thousand_bodies_take_under_10_mb_and_a_million_under_1400_bytes_each() {
    let size = |bodies| World::size(&WorldDesc::new(Space::Z_UP, bodies)).unwrap();
    assert!(size(1000) < 10_000_000 && size(1_000_000) < 1_400_000_000, "{} {}", size(1000), size(1_000_000));
}
