//! The trace: one CSV row for each living body on each tick.

use std::io::{Result, Write};

use crate::geometry::Point;

pub struct Trace<W> {
    out: W,
    /// Each body's name as a CSV field.
    fields: Vec<String>,
}

impl<W: Write> Trace<W> {
    pub fn new<'a>(mut out: W, names: impl Iterator<Item = &'a str>) -> Result<Self> {
        writeln!(out, "tick,name,x,y,z")?;
        Ok(Self { out, fields: names.map(text_field).collect() })
    }

    pub fn row(&mut self, tick: u32, body: usize, [x, y, z]: Point) -> Result<()> {
        writeln!(self.out, "{tick},{},{x:.9},{y:.9},{z:.9}", self.fields[body])
    }

    pub fn finish(mut self) -> Result<()> {
        self.out.flush()
    }
}

/// Quoted as RFC 4180 says. A spreadsheet would run a field that starts like a formula, so that gains an apostrophe.
fn text_field(name: &str) -> String {
    let guard = if name.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    let needs_quotes = name.contains([',', ';', '"', '\t', '\r', '\n']) || name.trim() != name;
    if needs_quotes { format!("\"{guard}{}\"", name.replace('"', "\"\"")) } else { format!("{guard}{name}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text() {
        let fields = ["Zoë-1", "a,b", "say \"hi\"", "two\nlines", "=1+1", "\t@SUM(A1,B1)"].map(text_field);
        assert_eq!(fields, ["Zoë-1", "\"a,b\"", "\"say \"\"hi\"\"\"", "\"two\nlines\"", "'=1+1", "\"'\t@SUM(A1,B1)\""]);
    }
}
