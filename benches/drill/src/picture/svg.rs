//! What the SVG pictures share.

use super::{GROUND, INK};
use crate::recording::{RADIUS, Spot};

/// A whole document that shows `content` on a plain ground. `view` is left, top, width and height.
pub fn document(title: &str, [left, top, width, height]: [i64; 4], pixels: i64, content: &str) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"{left} {top} {width} {height}\" width=\"{pixels}\" \
         height=\"{}\" font-family=\"system-ui,sans-serif\" text-anchor=\"middle\" fill=\"{INK}\">\n\
         <title>{}</title>\n\
         <defs><g id=\"body\"><circle r=\"{RADIUS}\"/><path d=\"M32 0 0-19 7 0 0 19z\" fill=\"{GROUND}\"/></g></defs>\n\
         <rect x=\"{left}\" y=\"{top}\" width=\"{width}\" height=\"{height}\" rx=\"{}\" fill=\"{GROUND}\"/>\n\
         {content}</svg>\n",
        pixels * height / width.max(1),
        text(title),
        width / 100,
    )
}

/// A spot as SVG coordinates, whose y points down.
pub fn pair([x, y]: Spot) -> String {
    format!("{x},{}", -y)
}

/// A line through `spots`, dashed like a route on a map.
pub fn route(spots: &[Spot], colour: &str) -> String {
    let points: Vec<_> = spots.iter().copied().map(pair).collect();
    let style = "fill=\"none\" stroke-width=\"6\" stroke-dasharray=\"20 24\" opacity=\".6\"";
    format!("<polyline points=\"{}\" stroke=\"{colour}\" {style}/>\n", points.join(" "))
}

/// Escapes markup, and replaces the characters that XML forbids.
pub fn text(raw: &str) -> String {
    let allowed = raw.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
    allowed.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
