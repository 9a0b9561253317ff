//! What a scene's events ask of the world.

use super::*;

impl Host {
    pub fn remove(&self, body: usize) -> Result {
        call!(self, maniple_body_destroy(self.bodies[body]))
    }

    pub fn select(&self, squad: usize, formation: usize) -> Result {
        call!(self, maniple_squad_select_formation(self.squads[squad], self.formations[formation]))
    }

    pub fn turn(&self, squad: usize, degrees: f64) -> Result {
        let info: ManipleSquadInfo = get!(self, maniple_squad_get(self.squads[squad]), size_of_val)?;
        call!(self, maniple_squad_set_pivot(self.squads[squad], &pose(info.pivot.position, degrees)))
    }

    /// Orders a march along a route, one leg at a time, since each has its own pace.
    pub fn march(&self, squad: usize, route: &[crate::route::Waypoint]) -> Result {
        for (leg, point) in route.iter().enumerate() {
            let points = ManipleVectors { data: point.at.as_ptr().cast(), stride: 0, scalar: MANIPLE_SCALAR_F64 };
            let (struct_size, pace, extend) = (size_of::<ManipleMarch>() as u32, point.speed as f32, (leg > 0).into());
            let order = ManipleMarch { struct_size, count: 1, points, pace, facing: [0.0; 3], extend, reserved: 0 };
            call!(self, maniple_squad_march(self.squads[squad], &order))?;
        }
        Ok(())
    }

    pub fn spread(&self, squad: usize, spread: Point) -> Result {
        let settings = get!(self, maniple_squad_get_settings(self.squads[squad]), size_of_val)?;
        let settings = ManipleSquadSettings { spread: narrow(spread), ..settings };
        call!(self, maniple_squad_set_settings(self.squads[squad], &settings))
    }
}
