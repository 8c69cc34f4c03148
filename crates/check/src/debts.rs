//! What earlier faults have left to come: a broken connection, or a scheduler's return.

use offerlab_model::{Action, Actor, Break, Fault, SchedulerFault, World};
use offerlab_scenario::History;

use crate::Problem;

/// Each has a bit for each actor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Debts {
    /// See `Cost::Owed`.
    pub(crate) certain: u32,
    /// See `Cost::Risked`.
    pub(crate) possible: u32,
}

/// What one action does to the debts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Dues {
    paid: u32,
    incurred: Debts,
}

impl Debts {
    pub(crate) fn after(self, Dues { paid, incurred }: Dues) -> Self {
        let certain = self.certain & !paid | incurred.certain;
        Self { certain, possible: (self.possible & !paid | incurred.possible) & !certain }
    }
}

impl Problem {
    pub(crate) fn bit(&self, actor: Actor) -> u32 {
        1 << self.slot(actor)
    }

    /// It reads nothing of the world but its configuration.
    pub(crate) fn dues(&self, world: &World, action: &Action) -> Dues {
        let mut dues = Dues::default();
        for &client in self.actors.iter().filter(|&&one| world.ends_connection(action, one)) {
            // A scheduler that the search sent away still has to come back after a failover.
            let may_be_away = matches!(action, Action::Fault(Fault::Master(_)))
                && matches!(client, Actor::Scheduler(name) if self.rules(name).is_none());
            dues.paid |= if may_be_away { 0 } else { self.bit(client) };
        }
        match (action, action.endangers()) {
            (_, Some((client, Break::Certain))) => dues.incurred.certain = self.bit(client),
            (_, Some((client, Break::Possible))) => dues.incurred.possible = self.bit(client),
            (&Action::Fault(Fault::Scheduler(name, SchedulerFault::Disconnect)), _)
                if self.rules(name).is_none() =>
            {
                dues.incurred.certain = self.bit(Actor::Scheduler(name))
            }
            _ => {}
        }
        dues
    }

    /// What the steps before the search have left to come, as if it had taken them itself.
    pub(crate) fn debts_after(&self, history: &History) -> Debts {
        let turns = history.iter().flat_map(|m| m.turns.iter().map(|turn| (&m.world, turn)));
        turns.fold(Debts::default(), |debts, (world, turn)| {
            debts.after(self.dues(world, &turn.action))
        })
    }
}
