//! Tests of the public API, one module a topic.

mod assigning;
mod attitude;
mod battle;
mod capacities;
mod churn;
#[path = "../../../tests/compat/snapshot.rs"]
mod compat;
#[path = "../../../tests/compat/snapshot_2.rs"]
mod compat_2;
mod following;
mod following_ground;
mod formations;
mod gauntlet;
mod grounded;
mod host;
mod intents;
mod leaders;
mod losses;
mod marching;
mod marching_ground;
mod modifiers;
mod navigation;
mod needs;
mod offsets;
mod orders;
mod party;
mod patrols;
mod positions;
mod projection;
mod reforming;
mod replication;
mod replication_refusals;
mod replication_reuse;
mod replication_typed;
mod routes;
#[path = "../../../tests/compat/saves.rs"]
mod saves;
mod scenery;
mod skirmish;
mod snapshot_bytes;
mod snapshots;
mod spaces;
mod squads;
mod tailoring;
mod teams;
mod town;
mod town_traffic;
mod traffic;
mod trails;
mod tunnels;
mod walls;
mod whims;
