//! The sync test: going back and playing the same ticks again must give the same states, and so must going on from a
//! snapshot.

use std::collections::VecDeque;

use crate::fault::{Fault, Result};
use crate::game::Game;
use crate::host::Host;

const DEPTH: usize = 8;

/// The start of a tick, in the game and in the library.
struct Moment<'s> {
    game: Game<'s>,
    copy: Vec<u8>,
    hash: u64,
}

pub struct History<'s> {
    /// The latest, oldest first.
    moments: VecDeque<Moment<'s>>,
    snapshot_tick: u32,
    /// From that tick on, a second game in a larger world that started from a snapshot.
    twin: Option<(Game<'s>, Host)>,
}

impl<'s> History<'s> {
    pub fn new(snapshot_tick: u32) -> Self {
        Self { moments: VecDeque::new(), snapshot_tick, twin: None }
    }

    /// Notes this moment, then goes back and plays up to it again. The run goes on from the replayed world.
    pub fn check(&mut self, game: &Game<'s>, host: &Host) -> Result {
        if self.moments.len() > DEPTH {
            self.moments.pop_front();
        }
        let now = Moment { game: game.clone(), copy: host.save()?, hash: host.hash()? };
        if game.tick == self.snapshot_tick {
            self.twin = Some((game.clone(), host.grown()?));
        }
        if let Some((twin, larger)) = &mut self.twin {
            now.reach(twin, larger, "snapshot at", self.snapshot_tick)?;
        }
        self.moments.push_back(now);

        let oldest = &self.moments[0];
        host.restore(&oldest.copy)?;
        let mut replay = oldest.game.clone();
        self.moments.iter().try_for_each(|moment| moment.reach(&mut replay, host, "rollback to", oldest.game.tick))
    }
}

impl Moment<'_> {
    /// Plays a game that was restored to tick `from` up to this moment, and compares the hashes.
    fn reach(&self, game: &mut Game<'_>, host: &Host, means: &str, from: u32) -> Result {
        let (tick, first) = (self.game.tick, self.hash);
        while game.tick < tick {
            game.think(host)?;
            game.act(host)?;
        }
        let second = host.hash()?;
        let cause = || format!("after a {means} tick {from}, tick {tick} has the hash {second:016x}, not {first:016x}");
        if first == second { Ok(()) } else { Err(Fault::new(cause())) }
    }
}
