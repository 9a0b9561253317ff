//! The little vector arithmetic that a host needs.

/// East, north, up.
pub type Point = [f64; 3];

pub fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

/// `from` plus `times` the vector `step`.
pub fn along(from: Point, step: Point, times: f64) -> Point {
    [from[0] + step[0] * times, from[1] + step[1] * times, from[2] + step[2] * times]
}

pub fn length([x, y, z]: Point) -> f64 {
    (x * x + y * y + z * z).sqrt()
}

/// The level unit vector that `vector` points along, unless it is upright.
pub fn level_direction([x, y, _]: Point) -> Option<Point> {
    let level = length([x, y, 0.0]);
    (level > 0.0).then(|| [x / level, y / level, 0.0])
}
