//! Tests of the public API, one module a topic.

mod attitude;
mod gauntlet;
mod host;
mod reforming;
mod teams;
mod walls;
