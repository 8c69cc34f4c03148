//! Seeded random runs: every action that the world lists, and every call and operation.

mod operation;
mod scheduler;

use std::collections::BTreeSet;

use offerlab_model::design::{AgentProtocol, Switch, TwoProviders};
use offerlab_model::scheduler::Connection;
use offerlab_model::{Action, AgentId, Fault, Millis, ProviderFault, Release};
use offerlab_resources::{Name, Resources, Scalar};
use offerlab_scenario::{
    AgentChoice, Automatic, CallSpec, Moment, OperationBody, Restatement, Run, Step,
};

pub(crate) use scheduler::scheduler;

pub(crate) const SMALL: &str = "offerlab 1
agent a1 cpus:8;mem:8192;disk:1024;disk(db):512;ports:[1-99]
provider p1 on a1 disk[RAW,profile=fast]:1024;disk(db)[MOUNT,id=m1,profile=fast]:256
framework shop role db principal ops partition-aware checkpoint shared-resources
";

pub(crate) const LARGE: &str = "offerlab 1
agent a1 cpus:8;mem:8192;disk:1024;disk(eng):512;ports:[1-99]
agent a2 cpus:4;cpus(eng):2;mem:4096;disk:512;gpus:2;zones:{x,y}
agent a3 cpus:2;mem:1024;disk:256 without RESIZE_VOLUME,AGENT_OPERATION_FEEDBACK
provider p1 on a1 disk[RAW,profile=fast]:1024;disk[MOUNT,id=m1]:256;disk[RAW,id=r1]:128
provider p2 on a2 disk:2048;disk(eng)[BLOCK,id=b1,profile=slow]:256
framework shop role eng,eng/web principal ops partition-aware checkpoint shared-resources refinement gpu-resources
framework batch role eng,jobs shared-resources failover-timeout 2m min-offer disk:1
offer-timeout 5m
weight eng 2
";

/// Two providers on one agent, and two frameworks in one role, for the designs to differ on.
const VARIED: &str = "offerlab 1
agent a1 cpus:8;mem:8192;disk:1024;disk(eng):512
provider p1 on a1 disk:2048;disk[MOUNT,id=m1,profile=fast]:256
provider p2 on a1 disk:2048;disk[RAW,profile=fast]:1024
";

/// Few enough to collide, and the last ones awkward to write down.
const NAMES: &[&str] = &[
    "r1", "r2", "r3", "web", "db", "api", "log", "e1", "data", "on", "from", "none", "no-agent",
    "of", "my task", "a,b", "#1", "(2)", "x->y", "naïve", "50%", "a:b",
];

/// SplitMix64, so that a seed means the same run whatever the dependencies become.
pub(crate) struct Dice(pub(crate) u64);

impl Dice {
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % bound as u64) as usize
    }

    pub(crate) fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub(crate) fn pick<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let mut items: Vec<_> = items.into_iter().collect();
        (!items.is_empty()).then(|| items.swap_remove(self.below(items.len())))
    }

    fn name(&mut self) -> Name {
        Name::new(NAMES[self.below(NAMES.len())])
    }

    fn names(&mut self) -> Vec<Name> {
        (0..self.below(3)).map(|_| self.name()).collect()
    }

    fn roles(&mut self, own: &BTreeSet<Name>) -> BTreeSet<Name> {
        let stranger = self.one_in(8).then(|| self.name());
        own.iter().copied().filter(|_| self.one_in(3)).chain(stranger).collect()
    }

    fn time(&mut self) -> Millis {
        Millis([0, 0, 0, 1, 1500, 5000, 15_000, 80_000, 660_000][self.below(9)])
    }

    /// A cluster in which about a third of the switches are flipped, and some schedulers use drivers.
    pub(crate) fn cluster(&mut self) -> String {
        let mut text = VARIED.to_owned();
        if self.one_in(2) {
            text += &format!("mesos {}\n", Release::ALL[self.below(Release::ALL.len())]);
        }
        for switch in Switch::ALL {
            if self.one_in(3) || (*switch == Switch::Versions && self.one_in(2)) {
                let others = &switch.settings()[1..];
                text +=
                    &format!("design {}={}\n", switch.as_str(), others[self.below(others.len())]);
            }
        }
        let shop = ["", "", "v0-driver", "single-role"][self.below(4)];
        let batch = ["", "offline", "v0-driver", "v0-driver idle 1h"][self.below(4)];
        text + &format!("framework shop role eng principal ops partition-aware checkpoint {shop}\n")
            + &format!("framework batch role eng,jobs principal ops checkpoint {batch}\n")
    }

    /// Such a cluster, in which `shop` follows one of the strategies, for one instance or two.
    pub(crate) fn cluster_with_rules(&mut self) -> String {
        let strategies = crate::scenarios::files_under("web/scenarios/strategies");
        loop {
            let (_, strategy) = &strategies[self.below(strategies.len())];
            let (_, rest) = strategy.split_once("\nrules shop\n").unwrap();
            let (rules, _) = rest.split_once("\nend\n").unwrap();
            let instances = 1 + self.below(2);
            let text =
                format!("{}rules shop\ninstances {instances}\n{rules}\nend\n", self.cluster());
            // Not every strategy suits a driver, or two instances.
            if Run::open(&text).is_ok() {
                return text;
            }
        }
    }

    /// A step that is likely to be possible.
    pub(crate) fn step(&mut self, now: &Moment) -> Option<Step> {
        let world = &now.world;
        if world.schedulers().any(|scheduler| scheduler.rules.is_some()) && self.one_in(12) {
            return self.pick(world.timers()).map(|(actor, timer)| now.fire(actor, timer));
        }
        match self.below(100) {
            0..68 if !world.busy_links().is_empty() => {
                let link = self.pick(world.busy_links())?;
                now.describe(&Action::Deliver { link, position: 0 })
            }
            0..84 => self.call(now),
            84..89 => self.listed(now, world.actions()),
            89..94 => self.listed(now, world.actions().into_iter().filter(moves_things_on)),
            94 => Some(Step::Wait(self.time())),
            95 => self.pick(Automatic::ALL).map(Step::Hold),
            96 | 97 => self.pick(Automatic::ALL).map(Step::Release),
            98 => {
                let provider = self.pick(world.providers())?.config.name;
                let change = self.pick([ProviderFault::Grow, ProviderFault::Shrink])?;
                let fault = Fault::Provider(provider, change(Scalar::whole(512)));
                Some(Step::Fault { fault, operation: None })
            }
            _ => {
                let (&agent, record) = self.pick(world.master().books.as_ref()?.agents.iter())?;
                let operation = self.conversion(&record.total, "eng".into(), true)?;
                Some(Step::Operator { agent, operation })
            }
        }
    }

    fn listed(&mut self, now: &Moment, actions: impl IntoIterator<Item = Action>) -> Option<Step> {
        let action = self.pick(actions)?;
        assert_eq!(now.world.check(&action), Ok(()), "{action:?} is listed");
        Some(now.describe(&action).expect("every listed action can be written down"))
    }

    fn call(&mut self, now: &Moment) -> Option<Step> {
        let scheduler = self.pick(now.world.schedulers())?;
        let own = &scheduler.info.roles;
        let agent = match self.below(4) {
            0 => AgentChoice::Omitted,
            1 => AgentChoice::Named(AgentId { name: "a1".into(), generation: 2 }),
            _ => AgentChoice::Remembered,
        };
        let refuse = (!self.one_in(5)).then(|| self.time());
        let call = match self.below(40) {
            _ if scheduler.connection == Connection::Offline => CallSpec::RESUBSCRIBE,
            0..12 if scheduler.offers.is_empty() => CallSpec::Revive(BTreeSet::new()),
            0..24 => {
                let offer = self.pick(scheduler.offers.values())?;
                let fits = |other: &&std::sync::Arc<offerlab_model::Offer>| {
                    (other.agent, other.role) == (offer.agent, offer.role)
                };
                let all: Vec<_> = scheduler.offers.values().filter(fits).collect();
                let offered: Resources = all.iter().flat_map(|o| &o.resources).collect();
                let stale = self.pick(["o1", "unknown"].map(Name::new)).filter(|_| self.one_in(20));
                let offers = all.iter().map(|o| now.names.of(o.id)).chain(stale).collect();
                let mut operations = self.operations(offered.clone(), offer.role);
                if now.world.design().two_providers == TwoProviders::Split
                    && let Some(OperationBody::Reserve { input, .. }) =
                        operations.first_mut().map(|first| &mut first.body)
                {
                    input.resources.extend(self.part(&offered, |resource| !resource.is_reserved()));
                }
                // Neither a driver nor an agent that takes whole sets allows an id.
                let takes_sets = now.world.design().agent_protocol == AgentProtocol::WholeSet;
                if (scheduler.info.api.is_driver() || takes_sets) && !self.one_in(10) {
                    operations.iter_mut().for_each(|operation| operation.has_id = false);
                }
                CallSpec::Accept { offers, refuse, operations }
            }
            24..27 => CallSpec::Decline { offers: Vec::new(), refuse },
            27 => CallSpec::Suppress(self.roles(own)),
            28..31 => CallSpec::Revive(self.roles(own)),
            31..34 => {
                let running = self.pick(now.world.agents().flat_map(|a| a.running_tasks()));
                CallSpec::Kill { task: running.map_or(self.name(), |task| task.id), agent }
            }
            34 => match self.names() {
                tasks if tasks.is_empty() => return None,
                tasks => CallSpec::ReconcileTasks { tasks, agent },
            },
            35 => match self.names() {
                operations if operations.is_empty() => {
                    let agent = AgentChoice::Remembered;
                    CallSpec::ReconcileOperations { operations, agent, provider: None }
                }
                operations => {
                    let provider = self.pick([None, Some("p1".into()), Some("p9".into())])?;
                    CallSpec::ReconcileOperations { operations, agent, provider }
                }
            },
            36 => {
                let roles = self.one_in(3).then(|| self.roles(own));
                CallSpec::UpdateFramework(Restatement {
                    roles,
                    suppressed: self.roles(own),
                    traits: None,
                })
            }
            37 if self.one_in(4) => CallSpec::Teardown,
            37 => CallSpec::ReconcileTasks { tasks: Vec::new(), agent: AgentChoice::Remembered },
            38 => CallSpec::Subscribe(Restatement {
                suppressed: self.roles(own),
                ..Default::default()
            }),
            _ => return None,
        };
        Some(Step::Call { framework: scheduler.info.name, call })
    }

    /// Takes up to so many steps at the cursor.
    pub(crate) fn advance(&mut self, run: &mut Run, steps: usize) {
        for _ in 0..steps {
            if let Some(step) = self.step(&run.now().clone()) {
                // A call on a connection that is down is refused, and leaves the run as it was.
                run.act(&step).ok();
            }
        }
    }
}

/// Repairs and held work, without which a run would soon stand still.
fn moves_things_on(action: &Action) -> bool {
    use ProviderFault::{Finish, Reconnect};
    use offerlab_model::{AgentFault, MasterFault, SchedulerFault};
    matches!(
        action,
        Action::Allocate
            | Action::Acknowledge { .. }
            | Action::Continue { .. }
            | Action::Resume { .. }
            | Action::EndTask { .. }
            | Action::Fault(
                Fault::Master(MasterFault::Start)
                    | Fault::Scheduler(_, SchedulerFault::Redetect)
                    | Fault::Agent(_, AgentFault::Start { .. } | AgentFault::Heal)
                    | Fault::Provider(_, Reconnect | Finish(_))
            )
    )
}
