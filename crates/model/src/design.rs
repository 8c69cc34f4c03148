//! The designs that Mesos's developers debated, as switches. The default is what shipped.

use crate::{Difference, Release, Version};

macro_rules! switches {
    ($(
        $(#[$about:meta])*
        $field:ident: $switch:ident = $name:literal {
            $($(#[$doc:meta])* $setting:ident = $value:literal,)*
        }
    )*) => {
        /// A release, and one setting of each switch.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct Design { pub release: Release, $(pub $field: $switch,)* }

        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Switch { $($switch,)* }

        $(
            $(#[$about])*
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            pub enum $switch { $($(#[$doc])* $setting,)* }

            impl $switch {
                const ALL: &[Self] = &[$(Self::$setting,)*];
            }
        )*

        impl Switch {
            pub const ALL: &[Self] = &[$(Self::$switch,)*];

            /// Stored scenarios depend on these names, and on those of the settings.
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$switch => $name,)* }
            }

            /// The names of its settings, the shipped one first.
            pub fn settings(self) -> &'static [&'static str] {
                match self { $(Self::$switch => &[$($value,)*],)* }
            }
        }

        impl Design {
            /// The commit, which is what a scenario means unless it names a release.
            pub const SHIPPED: Self =
                Self { release: Release::Unreleased, $($field: $switch::ALL[0],)* };

            /// An index into [`Switch::settings`].
            pub fn setting(self, switch: Switch) -> usize {
                match switch { $(Switch::$switch => self.$field as usize,)* }
            }

            /// The same design but for one switch. An index out of range changes nothing.
            pub fn with(mut self, switch: Switch, setting: usize) -> Self {
                match switch {
                    $(Switch::$switch => {
                        self.$field = *$switch::ALL.get(setting).unwrap_or(&self.$field);
                    })*
                }
                self
            }
        }
    };
}

switches! {
    /// How an owner tells that a request was built on an old picture of its resources.
    versions: Versions = "versions" {
        Uuid = "uuid",
        None = "none",
        /// Every success, failure and change of capacity adds 1.
        Counter = "counter",
        /// The same, and the master adds 1 for each speculative operation that it sends.
        PredictedCounter = "predicted-counter",
        /// Adds 1 wherever a UUID would be drawn. A restart resets it.
        FailureCounter = "failure-counter",
        StoredFailureCounter = "stored-failure-counter",
        /// Owners count failures, and the agent checks requests against the highest count.
        Maximum = "maximum",
    }
    /// A RESERVE whose resources have more than one owner.
    two_providers: TwoProviders = "two-providers" {
        Refused = "refused",
        Split = "split",
    }
    /// What follows when a provider cannot store an operation. For any setting but the first, the
    /// provider runs outside the agent's process.
    provider_checkpoint: ProviderCheckpoint = "provider-checkpoint" {
        Abort = "abort",
        NoRemedy = "no-remedy",
        /// It closes its stream, which voids the requests on it, and subscribes again.
        StreamId = "stream-id",
        /// The master kills the tasks that it launched on the operation's output.
        RescindLaunch = "rescind-launch",
    }
    /// What keeps a task off a reservation that failed. Only the first checks the provider's total.
    publish: Publishing = "publish" {
        Checked = "checked",
        Blind = "blind",
        Versioned = "versioned",
        /// The agent holds a launch until earlier operations on its owners have finished.
        Barrier = "barrier",
    }
    /// Whether an operation waits to cancel the collection of its framework's directory.
    operations_wait: OperationsWait = "operations-wait" {
        No = "no",
        Yes = "yes",
    }
    /// Which launches and operations keep their order on the agent.
    queue: Queue = "queue" {
        Executor = "executor",
        Framework = "framework",
        Agent = "agent",
    }
    /// How the master tells an agent about the agent's own resources.
    agent_protocol: AgentProtocol = "agent-protocol" {
        Operations = "operations",
        /// `CheckpointResourcesMessage`, with every reservation and volume.
        WholeSet = "whole-set",
    }
    /// Whether the agent drops what it cannot apply, instead of aborting.
    guarded_agent: GuardedAgent = "guarded-agent" {
        Off = "off",
        On = "on",
    }
    /// Which suppressed roles the V0 driver names when it re-registers.
    driver: DriverMemory = "driver" {
        Remembers = "remembers",
        Forgets = "forgets",
        /// Those of calls that name roles, but not of a plain `suppressOffers()`.
        NamedRoles = "named-roles",
    }
    /// What happens to a role's filters when it leaves the suppressed set without a REVIVE.
    unsuppress: Unsuppress = "unsuppress" {
        ClearsFilters = "clears-filters",
        KeepsFilters = "keeps-filters",
    }
}

impl Default for Design {
    fn default() -> Self {
        Self::SHIPPED
    }
}

impl Design {
    /// A release as it shipped.
    pub fn of(release: Release) -> Self {
        let mut design = Self { release, ..Self::SHIPPED };
        if release.has(Difference::WholeSets) {
            design.agent_protocol = AgentProtocol::WholeSet;
        }
        if release.has(Difference::DriverForgets) {
            design.driver = DriverMemory::Forgets;
        }
        if release.has(Difference::UnsuppressKeepsFilters) {
            design.unsuppress = Unsuppress::KeepsFilters;
        }
        design
    }

    /// Its release, with no switch flipped.
    pub fn shipped(self) -> Self {
        Self::of(self.release)
    }

    pub fn is_shipped(self) -> bool {
        self == self.shipped()
    }

    /// The switches that are not as its release shipped them.
    pub fn departures(self) -> impl Iterator<Item = Switch> {
        self.differences(self.shipped())
    }

    /// Another release, with the same switches flipped.
    pub fn on(self, release: Release) -> Self {
        self.departures().fold(Self::of(release), |new, it| new.with(it, self.setting(it)))
    }

    pub fn has(self, difference: Difference) -> bool {
        self.release.has(difference)
    }

    /// The name of a switch's setting.
    pub fn value(self, switch: Switch) -> &'static str {
        switch.settings()[self.setting(switch)]
    }

    pub fn with_all(self, settings: &[(Switch, usize)]) -> Self {
        settings.iter().fold(self, |design, &(switch, setting)| design.with(switch, setting))
    }

    /// The switches on which two designs disagree.
    pub fn differences(self, other: Self) -> impl Iterator<Item = Switch> {
        Switch::ALL.iter().copied().filter(move |&s| self.setting(s) != other.setting(s))
    }

    pub fn is_guarded(self) -> bool {
        self.guarded_agent == GuardedAgent::On
    }

    /// Whether providers run in processes of their own, and so outlive their agent.
    pub fn has_external_providers(self) -> bool {
        self.provider_checkpoint != ProviderCheckpoint::Abort
    }
}

impl Versions {
    /// Whether whoever is at `current` takes a request with this stamp.
    pub fn accepts(self, stamped: Version, current: Version) -> bool {
        match self {
            Self::None => true,
            Self::Uuid | Self::FailureCounter | Self::StoredFailureCounter => stamped == current,
            Self::Counter | Self::PredictedCounter | Self::Maximum => stamped >= current,
        }
    }

    pub fn are_counters(self) -> bool {
        !matches!(self, Self::Uuid | Self::None)
    }

    pub fn count_successes(self) -> bool {
        matches!(self, Self::Counter | Self::PredictedCounter)
    }
}
