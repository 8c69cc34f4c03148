//! The design switches and their settings, in words.

use offerlab_model::{Design, Release, Switch};

/// Where a setting comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Shipped,
    Older,
    /// In a review, a ticket or on the developers' list.
    Proposed,
    /// A variation that shows what a rule is for.
    WhatIf,
}

impl Origin {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Shipped => "Shipped",
            Self::Older => "Older releases",
            Self::Proposed => "Only proposed",
            Self::WhatIf => "A what-if",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct SwitchWords {
    pub title: &'static str,
    pub line: &'static str,
    /// In the order of [`Switch::settings`].
    pub settings: &'static [SettingWords],
}

/// A title, an origin and one line.
#[derive(Clone, Debug, PartialEq)]
pub struct SettingWords(pub &'static str, pub Origin, pub &'static str);

#[rustfmt::skip]
pub fn words(switch: Switch) -> SwitchWords {
    use {Origin::*, SettingWords as S};
    let (title, line, settings): (_, _, &[_]) = match switch {
        Switch::Versions => ("Versions", "How an owner tells that a request was built on an old picture.", &[
            S("UUIDs", Shipped, "A failure or a change of capacity draws a new one. Any other stamp is rejected."),
            S("none", WhatIf, "Nothing is stamped, so no request is rejected as stale."),
            S("counter", Proposed, "Every change adds 1, and a smaller stamp is rejected."),
            S("predicted counter", Proposed, "Every change adds 1, and the master counts ahead for what it sends."),
            S("failure counter", Proposed, "Only failures and changes of capacity add 1. A restart resets it."),
            S("stored failure counter", WhatIf, "Only failures and changes of capacity add 1. It survives a restart."),
            S("agent-wide maximum", Proposed, "The agent checks stamps against the highest of its owners' counters."),
        ]),
        Switch::TwoProviders => ("RESERVE over two providers", "One operation whose resources have several owners.", &[
            S("refused", Shipped, "The master refuses it."),
            S("split", Proposed, "The agent gives each owner its part, so half of it can fail."),
        ]),
        Switch::ProviderCheckpoint => ("Failed provider checkpoint", "What follows when a provider cannot store an operation.", &[
            S("abort the agent", Shipped, "The provider runs in the agent's process, and takes it down."),
            S("no remedy", WhatIf, "The provider runs outside the agent, and only fails the operation."),
            S("stale stream id", Proposed, "An outside provider subscribes again, which voids the requests on its old stream."),
            S("rescind the launch", Proposed, "An outside provider fails it. The master kills the tasks built on any operation that does not finish, whatever the cause."),
        ]),
        Switch::Publishing => ("Publish", "What keeps a task off a reservation that failed.", &[
            S("checked", Shipped, "The provider refuses to publish what it does not hold."),
            S("blind", WhatIf, "The provider publishes whatever it is asked to."),
            S("versioned", Proposed, "The provider refuses a stale stamp (MESOS-9654), and no longer checks what it holds."),
            S("barrier", WhatIf, "The agent holds a launch until earlier operations have finished. The provider no longer checks what it holds."),
        ]),
        Switch::OperationsWait => ("Operations wait", "Whether an operation waits to cancel garbage collection.", &[
            S("no", Shipped, "The agent takes an operation up on arrival."),
            S("yes", Proposed, "It may wait, so a LAUNCH can overtake its RESERVE (MESOS-8582)."),
        ]),
        Switch::Queue => ("Agent's queue", "Which launches and operations keep their order on the agent.", &[
            S("per executor", Shipped, "The launches of one executor. Operations join no queue."),
            S("per framework", Proposed, "All launches and operations of one framework (MESOS-9957)."),
            S("per agent", WhatIf, "All of them, so one slow launch holds up everyone."),
        ]),
        Switch::AgentProtocol => ("Agent protocol", "How the master changes an agent's own resources.", &[
            S("operations", Shipped, "It sends each operation, and the agent answers with a status."),
            S("whole set", Older, "It sends every reservation and volume at once, and the master's word wins. An operation with an id is refused."),
        ]),
        Switch::GuardedAgent => ("Guarded agent", "What the agent does with an operation that it cannot apply.", &[
            S("off", Shipped, "It aborts."),
            S("on", WhatIf, "It drops the operation, and never speculates on a stale stamp."),
        ]),
        Switch::DriverMemory => ("V0 driver", "Which roles stay suppressed when the driver re-registers.", &[
            S("remembers", Shipped, "Since 1.9, each SUBSCRIBE names the roles that are suppressed."),
            S("forgets", Older, "Up to 1.8, every re-registration lifts all suppression."),
            S("named roles only", Proposed, "It remembers calls that name roles, but not a plain suppressOffers()."),
        ]),
        Switch::Unsuppress => ("Un-suppressing", "What happens to a role's filters when it is un-suppressed without a REVIVE.", &[
            S("clears filters", Shipped, "Since 1.9 they are cleared, as by REVIVE."),
            S("keeps filters", Older, "They stay, so declined resources are still held back."),
        ]),
    };
    SwitchWords { title, line, settings }
}

/// Such as `Publish: blind`.
pub fn setting_title(design: Design, switch: Switch) -> String {
    let words = words(switch);
    [words.title, ": ", words.settings[design.setting(switch)].0].concat()
}

/// `Shipped Mesos`, or the title of each setting that departs from it.
pub fn departures(design: Design) -> String {
    let titles: Vec<_> = design.departures().map(|switch| setting_title(design, switch)).collect();
    if titles.is_empty() { "Shipped Mesos".to_owned() } else { titles.join(" · ") }
}

/// The same with its release, if it has one or stands beside another's.
pub fn title(design: Design, beside: Design) -> String {
    let release = crate::release::title(design.release);
    match design.is_shipped() {
        _ if [design.release, beside.release] == [Release::Unreleased; 2] => departures(design),
        true => release,
        false => format!("{release} · {}", departures(design)),
    }
}

/// How a design other than the shipped one stands to Mesos.
pub fn standing(design: Design) -> &'static str {
    let origin = |switch| words(switch).settings[design.setting(switch)].1;
    if design.departures().all(|switch| origin(switch) == Origin::Older) {
        "As in an older release"
    } else {
        "Not shipped Mesos"
    }
}

/// Each design that differs from this one in a single switch, with that switch.
pub fn neighbours(design: Design) -> Vec<(Switch, Design)> {
    let others = |&switch: &Switch| {
        let settings = (0..switch.settings().len()).filter(move |&at| at != design.setting(switch));
        settings.map(move |setting| (switch, design.with(switch, setting)))
    };
    Switch::ALL.iter().flat_map(others).collect()
}
