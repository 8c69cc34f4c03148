use std::fmt::{self, Display, Formatter};

use offerlab_model::scheduler::Api;
use offerlab_model::{Cluster, Design, FrameworkConfig, FrameworkInfo, Release};
use offerlab_resources::Resource;
use offerlab_resources::notation::{Escaped, List};

use super::{Duration, flag, option, roles};
use crate::script::FORMAT;

/// The switches that are not as shipped, such as `versions=none publish=blind`.
pub struct Settings(pub Design);

impl Display for Settings {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (index, switch) in self.0.departures().enumerate() {
            let gap = if index == 0 { "" } else { " " };
            write!(f, "{gap}{}={}", switch.as_str(), self.0.value(switch))?;
        }
        Ok(())
    }
}

/// A design in a sentence: `shipped Mesos`, `Mesos 1.7.3`, `queue=agent` or `Mesos 1.7.3, queue=agent`.
pub struct Named(pub Design);

impl Display for Named {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match (self.0.release, self.0.is_shipped()) {
            (Release::Unreleased, true) => f.write_str("shipped Mesos"),
            (Release::Unreleased, false) => Settings(self.0).fmt(f),
            (release, true) => write!(f, "Mesos {release}"),
            (release, false) => write!(f, "Mesos {release}, {}", Settings(self.0)),
        }
    }
}

/// The text of a scenario in which nothing has happened yet.
pub fn new_scenario(title: &str, cluster: &Cluster) -> String {
    let mut lines = vec![format!("offerlab {FORMAT}"), format!("title {title}"), String::new()];
    if cluster.design.release != Release::Unreleased {
        lines.push(format!("mesos {}", cluster.design.release));
    }
    for agent in &cluster.agents {
        let lacks: Vec<_> = agent.lacks.iter().map(|capability| capability.as_str()).collect();
        let without = option("without", (!lacks.is_empty()).then(|| lacks.join(",")));
        let executors = flag("http-executors", agent.http_executors);
        lines.push(format!("agent {} {}{executors}{without}", agent.name, agent.resources));
    }
    for provider in &cluster.providers {
        let resources: Vec<_> =
            provider.resources.iter().map(|r| Resource { provider: None, ..r.clone() }).collect();
        lines.push(format!(
            "provider {} on {} {}{}",
            provider.name,
            provider.agent,
            List(&resources),
            flag("scripted", provider.scripted)
        ));
    }
    lines.extend(cluster.frameworks.iter().map(framework));
    lines.extend(
        cluster.master.offer_timeout.map(|after| format!("offer-timeout {}", Duration(after))),
    );
    lines.extend(
        cluster
            .master
            .weights
            .iter()
            .map(|(&role, weight)| format!("weight {} {weight}", Escaped(role))),
    );
    if !cluster.design.is_shipped() {
        lines.push(format!("design {}", Settings(cluster.design)));
    }
    for FrameworkConfig { info, rules, .. } in &cluster.frameworks {
        lines.extend(
            rules.iter().map(|rules| format!("\nrules {}\n{}end", info.name, rules.source)),
        );
    }
    lines.join("\n") + "\n\n"
}

fn framework(config: &FrameworkConfig) -> String {
    let FrameworkConfig { info, offline, suppressed, idle, is_program, .. } = config;
    let parts = [
        format!("framework {}", info.name),
        roles("role", &info.roles),
        option("principal", info.principal.map(Escaped)),
        traits(info, info.checkpoint),
        roles("suppressed", suppressed),
        flag("offline", *offline && !is_program),
        flag("v0-driver", info.api.is_driver()),
        flag("single-role", info.api == Api::SingleRoleDriver),
        flag("no-multi-role", info.api == Api::SingleRoleHttp),
        option("idle", idle.map(Duration)),
        flag("program", *is_program),
    ];
    parts.concat()
}

/// Its capabilities, its failover timeout and its minimum offers.
pub(super) fn traits(info: &FrameworkInfo, says_checkpoint: bool) -> String {
    let timeout = Some(info.failover_timeout)
        .filter(|&after| after != FrameworkInfo::DEFAULT_FAILOVER_TIMEOUT);
    let minimums = info.min_offer.iter().flatten().map(|minimum| format!(" min-offer {minimum}"));
    let parts = [
        flag("partition-aware", info.partition_aware),
        flag("checkpoint", says_checkpoint),
        flag("shared-resources", info.shared_resources),
        flag("refinement", info.reservation_refinement),
        flag("gpu-resources", info.gpu_resources),
        option("failover-timeout", timeout.map(Duration)),
        minimums.collect(),
    ];
    parts.concat()
}
