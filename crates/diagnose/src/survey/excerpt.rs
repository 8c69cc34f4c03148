//! The lines about the agent in focus, from both logs, cut to a stretch that both cover.

use std::collections::HashSet;

use super::trail::LINES_AROUND;
use super::{Agent, Cite, File, Focus, Kept, Survey};
use crate::glog::Time;
use crate::said::{self, Said};

/// Of a long history, so many lines lead up to the focus, and so many follow it.
const LEAD: usize = 40;
const SEQUEL: usize = 60;
/// Two logs that begin or end within so many seconds of each other cover the same stretch.
const SLACK_SECONDS: u64 = 5;

pub(crate) struct Excerpt {
    /// Empty if the log does not give it.
    pub(crate) agent_id: String,
    pub(crate) master: Vec<Kept>,
    pub(crate) agent: Vec<Kept>,
    pub(crate) configuration: Option<Kept>,
    /// Whether the logs go on about the agent after these lines.
    pub(crate) is_cut: bool,
    /// Whether the logs have other agents, or more of this one.
    pub(crate) is_part: bool,
    pub(crate) master_ends_early: bool,
    pub(crate) agent_ends_early: bool,
    /// Whether nothing is known of what the agent logged next, after the last of its lines here.
    pub(crate) agent_breaks_off: bool,
    /// The files that are the logs of other agents.
    pub(crate) other_files: Vec<String>,
}

impl Survey {
    pub(crate) fn excerpt(&self) -> Option<Excerpt> {
        let focus = self.focus.as_ref()?;
        let only = self.agents.keys().next().filter(|_| self.agents.len() == 1);
        let id = focus.agent.as_ref().or(only).or_else(|| self.homes.get(&focus.task));
        // A guess at the agent is wrong if the logs are of two clusters.
        let id = id.filter(|id| {
            let file = &self.files[focus.cite.file];
            let is_stranger =
                |it: &Agent| are_strangers(&it.trail.lines().0, &file.trail.lines().0);
            focus.agent.is_some() || !self.agents.get(*id).is_some_and(is_stranger)
        });
        let known = id.and_then(|id| self.agents.get(id));
        let (mut master, mut is_cut) = known.map(|it| it.trail.lines()).unwrap_or_default();
        if let (Some(first), Some(last)) = (master.first().map(|it| it.time), master.last()) {
            let last = Some(last.time).filter(|_| is_cut);
            let is_within = |it: &Kept| first < it.time && last.is_none_or(|last| it.time <= last);
            let others = self.general.lines().0.into_iter().chain(self.schedulers_of(&master));
            master.extend(others.filter(is_within).collect::<Vec<_>>());
        }
        let agent_files = self.files.iter().enumerate().filter(|(_, file)| file.has_agent);
        let (own, others): (Vec<_>, Vec<_>) = agent_files.partition(|&(index, file)| {
            let is_shared = |line: &Kept| master.iter().any(|other| are_related(line, other));
            match (&file.agent, id) {
                _ if index == focus.cite.file && !file.has_master => true,
                (Some(own), Some(id)) => own == id,
                _ => {
                    let lines = file.trail.lines().0;
                    master.is_empty()
                        || !are_strangers(&master, &lines)
                            && lines.iter().rev().take(LINES_AROUND).any(is_shared)
                }
            }
        });
        let mut agent = Vec::new();
        for (lines, is_short) in own.iter().map(|(_, file)| file.trail.lines()) {
            agent.extend(lines);
            is_cut |= is_short;
        }
        for lines in [&mut master, &mut agent] {
            lines.sort_by_key(|it| (self.files[it.cite.file].first_time, it.cite));
        }
        let leading = if master.is_empty() { &mut agent } else { &mut master };
        let is_part = leading.len() >= LINES_AROUND || self.agents.len() > 1;
        is_cut |= shorten(leading, focus);
        align(&mut master, &mut agent, is_cut);

        let end = |files: &mut dyn Iterator<Item = &File>| files.map(|file| file.last_time).max();
        let ends_before = |end: Option<Time>, other: &[Kept]| {
            end.zip(other.last())
                .is_some_and(|(end, last)| end.plus_seconds(SLACK_SECONDS) < last.time)
        };
        let trails = known.map(|it| &it.trail).into_iter().chain(own.iter().map(|it| &it.1.trail));
        let is_cut = is_cut || self.files.iter().any(|file| self.filter.is_late(file.last_time));
        let is_last = |Cite { file, line }| self.files[file].last_glog_line == line;
        Some(Excerpt {
            agent_id: id.map(|id| id.to_string()).unwrap_or_default(),
            configuration: trails.filter_map(|trail| trail.configuration.clone()).next(),
            is_cut,
            agent_breaks_off: is_cut || agent.last().is_some_and(|it| is_last(it.cite)),
            master_ends_early: ends_before(
                end(&mut self.files.iter().filter(|it| it.has_master)),
                &agent,
            ),
            agent_ends_early: ends_before(end(&mut own.iter().map(|it| it.1)), &master),
            other_files: others.iter().map(|(_, file)| file.name.clone()).collect(),
            is_part,
            master,
            agent,
        })
    }

    /// The lines on how the frameworks that these lines name come and go.
    fn schedulers_of(&self, lines: &[Kept]) -> Vec<Kept> {
        let ids = frameworks_in(lines);
        let names = ids.iter().filter_map(|id| self.frameworks.get(*id));
        let names: HashSet<_> = names.map(|it| &*it.name).collect();
        let mut all = self.schedulers.lines().0;
        all.retain(|line| match line.read() {
            Some((Said::Subscribing { name, .. }, _)) => names.contains(name),
            Some((Said::FrameworkAdded, message)) => {
                said::framework_name_of(message).is_some_and(|name| names.contains(name))
            }
            Some((Said::FrameworkLeft(id) | Said::FrameworkRemoved(id), _)) => ids.contains(id),
            _ => false,
        });
        all
    }
}

fn frameworks_in(lines: &[Kept]) -> HashSet<&str> {
    lines.iter().filter_map(|line| said::framework_of(line.read()?.1)).collect()
}

/// Tasks of two clusters may share a name, but their frameworks' ids differ.
fn are_strangers(one: &[Kept], other: &[Kept]) -> bool {
    let (one, other) = (frameworks_in(one), frameworks_in(other));
    !one.is_empty() && !other.is_empty() && one.is_disjoint(&other)
}

fn are_related(one: &Kept, other: &Kept) -> bool {
    let (Some((one, _)), Some((other, _))) = (one.read(), other.read()) else { return false };
    one.uuid().is_some_and(|uuid| other.uuid() == Some(uuid))
        || one.tasks().any(|task| other.tasks().any(|it| it == task))
}

fn says(line: &Kept, test: impl Fn(Said) -> bool) -> bool {
    line.read().is_some_and(|(said, _)| test(said))
}

/// Cuts a long history down to the part around the focus. Returns whether it cut the end.
fn shorten(lines: &mut Vec<Kept>, focus: &Focus) -> bool {
    if lines.len() < LINES_AROUND {
        return false;
    }
    let at = lines.iter().position(|line| focus.time <= line.time).unwrap_or(lines.len() - 1);
    let is_launch = |line: &Kept| {
        says(line, |said| {
            matches!(said, Said::TaskAdded { .. } | Said::Assigned(_))
                && said.tasks().any(|task| task == focus.task)
        })
    };
    let from = lines[..=at].iter().rposition(is_launch).unwrap_or(at).min(at.saturating_sub(LEAD));
    let is_accept = |line: &Kept| says(line, |said| said == Said::Accept);
    let end = lines.iter().skip(at + SEQUEL).position(is_accept).map(|more| at + SEQUEL + more);
    let end = end.unwrap_or(at + LINES_AROUND / 2);
    let is_cut = end < lines.len();
    lines.truncate(end);
    lines.drain(..lines[..=from].iter().rposition(is_accept).unwrap_or(from));
    is_cut
}

/// Drops what one log has from before the other begins, and from after a cut.
fn align(master: &mut Vec<Kept>, agent: &mut Vec<Kept>, is_cut: bool) {
    let (Some(first), Some(last), Some(other)) = (master.first(), master.last(), agent.first())
    else {
        return;
    };
    let (first, last, other) = (first.time, last.time, other.time);
    let is_whole = |lines: &[Kept]| {
        lines.iter().any(|it| says(it, |said| matches!(said, Said::Registered(_))))
    };
    if !(is_whole(master) && is_whole(agent)) {
        agent.retain(|line| first <= line.time);
        if first.plus_seconds(SLACK_SECONDS) < other {
            master.retain(|line| other <= line.time.plus_seconds(1));
        }
    }
    agent.retain(|line| !is_cut || line.time <= last);
}
