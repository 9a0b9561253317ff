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

    pub fn spread(&self, squad: usize, spread: Point) -> Result {
        let settings = get!(self, maniple_squad_get_settings(self.squads[squad]), size_of_val)?;
        let settings = ManipleSquadSettings { spread: narrow(spread), ..settings };
        call!(self, maniple_squad_set_settings(self.squads[squad], &settings))
    }
}
