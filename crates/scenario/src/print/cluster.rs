use offerlab_model::{Cluster, FrameworkConfig, FrameworkInfo};
use offerlab_resources::Resource;
use offerlab_resources::notation::{Escaped, List};

use super::{Duration, flag, option, roles};
use crate::script::FORMAT;

/// The text of a scenario in which nothing has happened yet.
pub fn new_scenario(title: &str, cluster: &Cluster) -> String {
    let mut lines = vec![format!("offerlab {FORMAT}"), format!("title {title}"), String::new()];
    for agent in &cluster.agents {
        let lacks: Vec<_> = agent.lacks.iter().map(|capability| capability.as_str()).collect();
        let without = option("without", (!lacks.is_empty()).then(|| lacks.join(",")));
        lines.push(format!("agent {} {}{without}", agent.name, agent.resources));
    }
    for provider in &cluster.providers {
        let resources: Vec<_> =
            provider.resources.iter().map(|r| Resource { provider: None, ..r.clone() }).collect();
        lines.push(format!(
            "provider {} on {} {}",
            provider.name,
            provider.agent,
            List(&resources)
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
    lines.join("\n") + "\n\n"
}

fn framework(FrameworkConfig { info, offline, suppressed }: &FrameworkConfig) -> String {
    let timeout = Some(info.failover_timeout)
        .filter(|&after| after != FrameworkInfo::DEFAULT_FAILOVER_TIMEOUT);
    let minimums = info.min_offer.iter().flatten().map(|minimum| format!(" min-offer {minimum}"));
    let parts = [
        format!("framework {}", info.name),
        roles("role", &info.roles),
        option("principal", info.principal.map(Escaped)),
        flag("partition-aware", info.partition_aware),
        flag("checkpoint", info.checkpoint),
        flag("shared-resources", info.shared_resources),
        flag("refinement", info.reservation_refinement),
        flag("gpu-resources", info.gpu_resources),
        option("failover-timeout", timeout.map(Duration)),
        minimums.collect(),
        roles("suppressed", suppressed),
        flag("offline", *offline),
    ];
    parts.concat()
}
