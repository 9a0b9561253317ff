//! Tests of the public API, one module a topic.

mod assigning;
mod attitude;
mod battle;
mod churn;
mod formations;
mod gauntlet;
mod host;
mod intents;
mod marching;
mod modifiers;
mod navigation;
mod projection;
mod reforming;
mod replication;
mod replication_refusals;
mod replication_typed;
mod scenery;
mod skirmish;
mod snapshot_bytes;
mod snapshots;
mod spaces;
mod squads;
mod teams;
mod walls;
