//! Turns recordings into things to look at.

pub mod animation;
pub mod charts;
pub mod replay;
mod svg;

const GROUND: &str = "#161b22";
const INK: &str = "#e6edf3";
const FAINT: &str = "#8b949e";
const WALL: &str = "#484f58";
/// The first is for leaders.
const COLOURS: [&str; 7] = ["#f2c14e", "#58a6ff", "#ff7b72", "#56d364", "#d2a8ff", "#39c5cf", "#ffa657"];

fn colour(number: usize) -> &'static str {
    COLOURS[if number == 0 { 0 } else { 1 + (number - 1) % (COLOURS.len() - 1) }]
}
