//! A game that depends on Maniple by git URL, and moves a squad into a wedge.

use maniple::{BodySettings, Pose, Shape, ShapeKind, Space, World, WorldDesc};

fn main() -> maniple::Result {
    const SECONDS: f32 = 1.0 / 30.0;
    let desc = WorldDesc::new(Space::Z_UP, 8);
    let mut memory = vec![0; World::size(&desc)?];
    let mut world = World::new(&mut memory, &desc)?;

    let mut positions = [0.0, 1.5, 3.0, 4.5, 6.0].map(|y| [0.0, y, 0.0]);
    let settings = BodySettings::new(&Space::Z_UP);
    let units = positions.iter().map(|&at| world.create_body(at, &settings)).collect::<Result<Vec<_>, _>>()?;
    let east = [1.0, 0.0, 0.0];
    let squad = world.form_squad(&units, &Shape::new(ShapeKind::Wedge, 5, 1.5), east)?;
    world.teleport_pivot(squad, &Pose::new([20.0, 0.0, 0.0], east))?;

    for _ in 0..600 {
        assert_eq!(world.set_positions(units.iter().copied().zip(positions)), None);
        world.step(SECONDS)?;
        for (&unit, position) in units.iter().zip(&mut positions) {
            let velocity = world.intent(unit)?.map_or([0.0; 3], |intent| intent.velocity());
            position.iter_mut().zip(velocity).for_each(|(at, speed)| *at += f64::from(speed * SECONDS));
        }
    }
    assert!(positions.iter().all(|&[x, y, _]| (x - 20.0).hypot(y) < 4.0), "the squad did not arrive: {positions:?}");
    Ok(())
}
