//! A scripted route, and where it puts its walker at any time.

use crate::geometry::{Point, along, length, level_direction, minus};

/// Go to `at` at `speed`, then wait there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Waypoint {
    pub at: Point,
    pub speed: f64,
    pub wait: f64,
}

impl Default for Waypoint {
    fn default() -> Self {
        Self { at: [0.0; 3], speed: 2.0, wait: 0.0 }
    }
}

/// At least one waypoint.
#[derive(Clone, Debug)]
pub struct Route {
    points: Vec<Waypoint>,
    /// For each waypoint, when the walker gets there, and the way it then faces.
    arrivals: Vec<(f64, Point)>,
}

impl Default for Route {
    fn default() -> Self {
        Self::new(vec![Waypoint::default()])
    }
}

impl Route {
    pub fn new(points: Vec<Waypoint>) -> Self {
        let legs = points.array_windows().map(|[from, to]| (from, to, minus(to.at, from.at)));
        let mut facing = legs.clone().find_map(|(.., leg)| level_direction(leg)).unwrap_or([1.0, 0.0, 0.0]);
        let (mut arrivals, mut clock) = (vec![(0.0, facing)], 0.0);
        for (from, to, leg) in legs {
            clock += from.wait + length(leg) / to.speed;
            facing = level_direction(leg).unwrap_or(facing);
            arrivals.push((clock, facing));
        }
        Self { points, arrivals }
    }

    pub fn points(&self) -> &[Waypoint] {
        &self.points
    }

    pub fn start(&self) -> Point {
        self.points[0].at
    }

    pub fn end(&self) -> &Waypoint {
        &self.points[self.points.len() - 1]
    }

    /// Along the first leg that has level length.
    pub fn first_facing(&self) -> Point {
        self.arrivals[0].1
    }

    /// When the walker reaches the last point.
    pub fn seconds(&self) -> f64 {
        self.arrivals[self.arrivals.len() - 1].0
    }

    /// The walker's position, and the way it last moved.
    pub fn pose(&self, seconds: f64) -> (Point, Point) {
        let reached = self.arrivals.partition_point(|(arrival, _)| *arrival <= seconds).saturating_sub(1);
        let (from, (arrival, facing)) = (self.points[reached], self.arrivals[reached]);
        let departure = arrival + from.wait;
        match self.points.get(reached + 1).zip(self.arrivals.get(reached + 1)) {
            Some((to, &(due, heading))) if seconds > departure => {
                (along(from.at, minus(to.at, from.at), (seconds - departure) / (due - departure)), heading)
            }
            _ => (from.at, facing),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn walker_waits_climbs_and_keeps_the_way_it_last_moved() {
        let stop = |at, wait| Waypoint { at, speed: 2.0, wait };
        let (lift, corner) = ([0.0, 0.0, 2.0], [0.0, 4.0, 2.0]);
        let stops = [([0.0; 3], 1.0), (lift, 0.0), (lift, 0.0), (corner, 3.0), ([-2.0, 4.0, 2.0], 0.0)];
        let route = Route::new(stops.map(|(at, wait)| stop(at, wait)).to_vec());
        let (north, west) = ([0.0, 1.0, 0.0], [-1.0, 0.0, 0.0]);
        assert_eq!(route.pose(0.5), ([0.0; 3], north));
        assert_eq!(route.pose(1.5), ([0.0, 0.0, 1.0], north));
        assert_eq!(route.pose(7.0), (corner, north));
        assert_eq!(route.pose(7.5), ([-1.0, 4.0, 2.0], west));
        assert_eq!(route.pose(99.0), ([-2.0, 4.0, 2.0], west));
    }
}
