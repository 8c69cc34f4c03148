//! The walk along the line must meet the clients as sorting them all would.

use std::collections::BTreeSet;
use std::sync::Arc;

use offerlab_resources::{Name, Resources, Scalar, notation};
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::sample::select;

use super::{Client, Order};
use crate::master::{AgentRecord, Books, FrameworkRecord};
use crate::{AgentConfig, AgentId, FrameworkInfo, Token};

const FRAMEWORKS: &[&str] = &["f", "g", "h"];
const ROLES: &[&str] = &["*", "a", "a-b", "a/x", "a/x/1", "a/x/2", "a/y", "b", "c/x", "c/y"];

fn client() -> impl Strategy<Value = Client> {
    (select(FRAMEWORKS), select(ROLES)).prop_map(|(name, role)| (name.into(), role.into()))
}

fn resources(text: &str) -> Resources {
    notation::parse(text).unwrap().iter().collect()
}

fn books(clients: &BTreeSet<Client>, counted: &[Client], held: &[(Client, &str)]) -> Books {
    let mut books = Books::default();
    for name in FRAMEWORKS.iter().copied().map(Name::new) {
        let roles = clients.iter().filter(|it| it.0 == name).map(|it| it.1).collect();
        books.allocations.enrol(&roles);
        let info = Arc::new(FrameworkInfo::new(name, roles));
        books.frameworks.insert(name, Arc::new(FrameworkRecord::new(info)));
    }
    counted.iter().for_each(|&(name, role)| books.allocations.count(name, role));
    let (name, total) = (Name::new("a1"), resources("cpus:16;mem:16;ports:[1-9]"));
    let config = Arc::new(AgentConfig::new(name, total.clone()));
    let mut agent = AgentRecord::new(AgentId::first(name), config, total, Token::ZERO);
    held.iter().for_each(|&(holder, text)| agent.hold(holder, &resources(text)));
    books.agents.insert(name, Arc::new(agent));
    books
}

proptest! {
    #[test]
    fn the_walk_meets_the_clients_in_the_order_of_their_ranks(
        clients in btree_set(client(), 0..20),
        counted in vec(client(), 0..20),
        held in vec((client(), select(&["cpus:1", "mem:2", "ports:[1-1]"][..])), 0..5),
    ) {
        let books = books(&clients, &counted, &held);
        let order = Order::new(&books, &[("a".into(), Scalar::whole(2))].into_iter().collect());
        let mut sorted: Vec<_> = clients.into_iter().collect();
        order.sort(&mut sorted);
        for at in 0..=sorted.len() {
            let first = order.first(&|client| sorted[at..].contains(&client));
            assert_eq!(first, sorted.get(at).copied());
        }

        let mut afresh = books.clone();
        afresh.line_up();
        assert_eq!(afresh, books, "the line must not depend on how it came about");
    }
}
