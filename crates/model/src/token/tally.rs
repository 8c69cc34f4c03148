//! Which tokens a world mentions, found from how it differs from the last world that was asked about.

use std::fmt;

use super::{COUNTS_FROM, HoldsTokens, Mentions, Token};
use crate::World;

/// A cache for whoever plays one step after another, so that a draw need not read the whole world.
///
/// It gives the right answer for any world, and gives it soonest for a near relative of the last.
#[derive(Default)]
pub struct Tally {
    world: Option<World>,
    counts: Counts,
}

impl Tally {
    pub fn mentions(&mut self, world: &World) -> Mentions {
        match self.world.replace(world.clone()) {
            Some(old) => world.recount(&old, &mut self.counts),
            None => self.counts.add(world),
        }
        self.counts.mentions.clone()
    }
}

impl fmt::Debug for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tally").finish_non_exhaustive()
    }
}

/// How often each token is mentioned.
#[derive(Default)]
pub struct Counts {
    by_token: Vec<u32>,
    mentions: Mentions,
}

impl Counts {
    pub(crate) fn add(&mut self, holder: &(impl HoldsTokens + ?Sized)) {
        holder.visit_tokens(&mut |Token(token)| {
            if token < COUNTS_FROM {
                let at = token as usize;
                self.by_token.resize(self.by_token.len().max(at + 1), 0);
                self.by_token[at] += 1;
                self.mentions.take(token);
            }
        });
    }

    pub(crate) fn subtract(&mut self, holder: &(impl HoldsTokens + ?Sized)) {
        holder.visit_tokens(&mut |Token(token)| {
            if let Some(count @ 1..) = self.by_token.get_mut(token as usize) {
                *count -= 1;
                if *count == 0 {
                    self.mentions.release(token);
                }
            }
        });
    }
}
