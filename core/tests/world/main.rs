//! Tests of the public API, one module a topic.

mod attitude;
mod gauntlet;
mod host;
mod marching;
mod reforming;
mod skirmish;
mod snapshot_bytes;
mod snapshots;
mod teams;
mod walls;
