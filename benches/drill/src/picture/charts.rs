//! The manual's charts, drawn from what the library gives.

use super::{FAINT, colour, svg};
use crate::fault::{Fault, Result};
use crate::host::shape_slots;
use crate::play::{Options, play};
use crate::recording::{RADIUS, Spot, TURN};
use crate::scene::{PATTERNS, SHAPES, Scene, Shape, Source};

/// Forward is up in every cell.
struct Cell {
    label: &'static str,
    /// In grid steps about the cell's middle, with y down.
    content: String,
    /// Half the side of the square that it fills.
    reach: i64,
}

fn body(at: Spot, degrees: i64, fill: &str) -> String {
    format!("<use href=\"#body\" fill=\"{fill}\" transform=\"translate({}) rotate({degrees})\"/>", svg::pair(at))
}

/// The middle of the box round `spots`, and how far the box reaches from it.
fn extent(spots: impl Iterator<Item = Spot> + Clone) -> (Spot, i64) {
    let [(left, right), (bottom, top)] = [0, 1].map(|axis| {
        let along = spots.clone().map(|spot| spot[axis]);
        (along.clone().min().unwrap_or(0), along.max().unwrap_or(0))
    });
    ([(left + right) / 2, (bottom + top) / 2], (right - left).max(top - bottom) / 2)
}

fn chart(title: &str, cells: &[Cell], columns: usize) -> String {
    let side = 2 * cells.iter().map(|cell| cell.reach).max().unwrap_or(0) + 6 * RADIUS;
    let font = side * columns as i64 / 58;
    let (height, mut content) = (side + 2 * font, String::new());
    for (row, cells) in (0..).zip(cells.chunks(columns)) {
        let indent = (columns - cells.len()) as i64 * side / 2;
        for (column, Cell { label, content: drawing, .. }) in (0..).zip(cells) {
            let (x, y, below) = (indent + column * side + side / 2, row * height + side / 2, side / 2 + font / 2);
            let label = format!("<text y=\"{below}\" font-size=\"{font}\">{label}</text>");
            content += &format!("<g transform=\"translate({x},{y})\">{drawing}{label}</g>\n");
        }
    }
    svg::document(title, [0, 0, side * columns as i64, height * cells.len().div_ceil(columns) as i64], 880, &content)
}

/// Every shape. Slot 1, the first to be laid out, has the leaders' colour.
pub fn shapes() -> Result<String> {
    let cell = |(kind, label)| {
        let count = match label {
            "line" | "column" | "echelon_left" | "echelon_right" => 7,
            "wedge" | "vee" => 9,
            "fan" => 8,
            "triangle" => 15,
            _ => 16,
        };
        let slots = shape_slots(&Shape { kind, count, spacing: 3.0 * RADIUS as f64, ..Shape::default() })?;
        let spots = slots.iter().map(|slot| [slot.offset[1].round() as i64, slot.offset[0].round() as i64]);
        let ([x, y], reach) = extent(spots.clone());
        let bodies = slots.iter().zip(spots).map(|(slot, spot)| {
            let degrees = slot.rotation[0].to_degrees().round() as i64 - 90;
            body([spot[0] - x, spot[1] - y], degrees, colour(usize::from(slot.id != 1)))
        });
        Ok(Cell { label, content: bodies.collect(), reach })
    };
    Ok(chart("The shapes, facing up", &(0..).zip(SHAPES).map(cell).collect::<Result<Vec<_>>>()?, 5))
}

/// Where four followers come to rest in each pattern, behind a leader that has walked north.
/// It walks slowly, so that nobody overshoots when it stops.
pub fn patterns() -> Result<String> {
    let cell = |label| {
        let followers = format!("[[follower]]\npattern = '{label}'\nback = 1.5\nside = 1.5\n").repeat(4);
        let text = format!("[[leader]]\nroute = [[0, 0], [0, 10, 0, 0.25]]\n{followers}");
        let scene = Scene::parse(&Source { file: String::new(), text })?;
        let recording = play(&scene, Options { record: true, ..Options::default() })?.recording;
        let frame = recording.and_then(|mut recording| recording.frames.pop()).ok_or(Fault::new("no frames"))?;
        let ([x, y], reach) = extent(frame.bodies.iter().flatten().map(|(spot, _)| *spot));
        let mut content = String::new();
        for (number, (spot, bearing)) in frame.bodies.into_iter().flatten().enumerate() {
            let at = [spot[0] - x, spot[1] - y];
            if number == 0 {
                content += &svg::route(&[at, [at[0], -reach - 2 * RADIUS]], colour(0));
            } else {
                let outward = if spot[0] < 0 { -2 } else { 2 };
                let (x, y) = (at[0] + outward * RADIUS, RADIUS / 2 - at[1]);
                content += &format!("<text x=\"{x}\" y=\"{y}\" font-size=\"56\" fill=\"{FAINT}\">{number}</text>");
            }
            content += &body(at, bearing * -360 / TURN, colour(number.min(1)));
        }
        Ok(Cell { label, content, reach: reach + RADIUS })
    };
    Ok(chart(
        "The patterns, with the leader walking up",
        &PATTERNS.into_iter().map(cell).collect::<Result<Vec<_>>>()?,
        4,
    ))
}
