//! What people call the model's tokens. The model reuses tokens; a run never reuses a name.

use offerlab_model::{Actor, Map, OfferId, Purpose, SharedMap, Token, World};
use offerlab_resources::Name;

/// How a scenario names an offer id that the master never issued.
pub const UNKNOWN: &str = "unknown";

/// 3 for `o3`.
pub(crate) fn offer_number(name: &str) -> Option<u32> {
    name.strip_prefix('o')?.parse().ok()
}

#[derive(Clone, Debug, Default)]
pub struct Names {
    current: SharedMap<Token, (Purpose, Name)>,
    offers_named: u32,
    has_renumbered: bool,
    versions_named: Map<Actor, u32>,
}

impl Names {
    /// Only the operations that someone has a record of.
    pub(crate) fn of_operations(world: &World) -> Self {
        let at_master = world.master().books.iter().flat_map(|books| books.agents.values());
        let tables = at_master.map(|agent| &agent.operations);
        let tables = tables.chain(world.agents().flat_map(|a| &a.memory).map(|m| &m.operations));
        let mut names = Self::default();
        for table in tables.chain(world.providers().map(|provider| &provider.stored.operations)) {
            for (&uuid, record) in table.iter() {
                names.record(
                    Actor::Master,
                    uuid,
                    Purpose::Operation(record.submission.operation.name),
                );
            }
        }
        names
    }

    pub(crate) fn record(&mut self, actor: Actor, token: Token, purpose: Purpose) {
        let next = |prefix: &str, count: &mut u32| {
            *count += 1;
            Name::new(&format!("{prefix}{count}"))
        };
        let name = match purpose {
            Purpose::Version if token >= Token::NO_VERSION => return,
            Purpose::Offer => loop {
                let name = next("o", &mut self.offers_named);
                if !self.has_renumbered || self.current.values().all(|entry| entry.1 != name) {
                    break name;
                }
            },
            Purpose::Version => next("v", self.versions_named.entry(actor).or_default()),
            Purpose::Operation(name) => name,
            Purpose::Status | Purpose::Filter | Purpose::Publish => {
                self.current.remove(&token);
                return;
            }
        };
        self.current.insert(token, (purpose, name));
    }

    pub fn offers_named(&self) -> u32 {
        self.offers_named
    }

    pub(crate) fn renumber_offers(&mut self) {
        (self.offers_named, self.has_renumbered) = (0, true);
    }

    /// `o1` for an offer, `v2` for an owner's second version, and an operation's own name.
    /// A version that counts is its number, as in `#0`.
    pub fn of(&self, token: Token) -> Name {
        if let Some(count) = token.as_count() {
            return Name::new(&format!("#{count}"));
        } else if token == Token::NO_VERSION {
            return Name::new("no version");
        }
        match (self.current.get(&token), token.as_unknown()) {
            (Some((_, name)), _) => *name,
            (None, Some(number @ 1..)) => Name::new(&format!("o{number}")),
            (None, _) => Name::new(UNKNOWN),
        }
    }

    /// The id of an offer. One whose token has since been reused gets an id that nobody knows.
    pub(crate) fn offer(&self, name: Name) -> OfferId {
        let current = self.current.iter().find(|(_, entry)| **entry == (Purpose::Offer, name));
        let number = offer_number(&name).and_then(|number| number.try_into().ok());
        current.map_or(Token::unknown(number.unwrap_or(0)), |(token, _)| *token)
    }
}
