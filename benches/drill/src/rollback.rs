//! The sync test: going back and playing the same ticks again must give the same states.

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

/// The latest moments, oldest first.
#[derive(Default)]
pub struct History<'s>(VecDeque<Moment<'s>>);

impl<'s> History<'s> {
    /// Notes this moment, then goes back and plays up to it again. The run goes on from the replayed world.
    pub fn check(&mut self, game: &Game<'s>, host: &Host) -> Result {
        if self.0.len() > DEPTH {
            self.0.pop_front();
        }
        self.0.push_back(Moment { game: game.clone(), copy: host.save()?, hash: host.hash()? });
        host.restore(&self.0[0].copy)?;
        let (mut replay, from) = (self.0[0].game.clone(), self.0[0].game.tick);
        for moment in &self.0 {
            if moment.game.tick > from {
                replay.think(host)?;
                replay.act(host)?;
            }
            let (tick, first, second) = (replay.tick, moment.hash, host.hash()?);
            if first != second {
                let cause = format!(
                    "after a rollback to tick {from}, tick {tick} has the hash {second:016x}, not {first:016x}"
                );
                return Err(Fault::new(cause));
            }
        }
        Ok(())
    }
}
