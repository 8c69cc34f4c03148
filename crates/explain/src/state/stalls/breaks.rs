//! The break that a lost message may lead to, as the search assumes it.

use offerlab_model::{Actor, Break};

use super::Stalls;

impl Stalls<'_> {
    /// They follow the most important stall, because the page shows only the first few.
    pub(super) fn breaks(&mut self) {
        let world = &self.now.world;
        let rest = self.found.split_off(self.found.len().min(1));
        for (&client, &outlook) in self.now.breaks.iter() {
            let is_cut_off = matches!(client, Actor::Agent(name) if world.is_partitioned(name));
            let Some(action) = world.break_of(client).filter(|_| !is_cut_off) else { continue };
            let (reason, remedy) = match outlook {
                Break::Certain => (
                    format!("The connection of {client} has yet to break."),
                    "Its messages are lost only with its socket, so a search counts on the break.",
                ),
                Break::Possible => (
                    format!("The connection of {client} may break, or stay up."),
                    "What it sends to the master travels apart, so a search tries both.",
                ),
            };
            self.add(reason, remedy, self.button(format!("Break {client}'s connection"), &action));
        }
        rest.into_iter().for_each(|stall| self.push(stall));
    }
}
