//! Seeded random schedulers, each with a small cluster and a check.

use offerlab_scenario::plan::FaultKind;

use super::Dice;

impl Dice {
    fn of<'a>(&mut self, texts: &[&'a str]) -> &'a str {
        texts[self.below(texts.len())]
    }

    /// The text, in all but one case of `odds`.
    fn mostly<'a>(&mut self, odds: usize, text: &'a str) -> &'a str {
        if self.one_in(odds) { "" } else { text }
    }
}

/// A scenario whose rules are sound in outline, with some left out and some of their actions odd.
pub(crate) fn scheduler(seed: u64) -> String {
    let dice = &mut Dice(seed);
    let (agents, has_provider) = ([1, 1, 1, 2, 2, 3][dice.below(6)], dice.one_in(8));
    let mut text =
        format!("offerlab 1\n{}", dice.of(&["", "", "", "mesos 1.7.3\n", "mesos 1.9.0\n"]));
    for agent in 1..=agents {
        text += &format!("agent a{agent} cpus:{};disk:10\n", dice.of(&["1", "1", "1", "2"]));
    }
    text += if has_provider { "provider p1 on a1 disk:10\n" } else { "" };
    let is_driver = dice.one_in(6);
    text += &format!(
        "framework db role db principal ops{}{}{}\n",
        dice.mostly(3, " partition-aware"),
        dice.mostly(3, " checkpoint"),
        if is_driver { " v0-driver" } else { "" }
    );
    text += dice.of(&["", "", "", "", "", "", "", "framework other role other idle 1h\n"]);
    let disk = if has_provider && dice.one_in(2) { "disk@p1:10" } else { "disk:10" };
    text + &rules(dice, disk, is_driver) + &checks(dice, agents)
}

fn rules(dice: &mut Dice, disk: &str, is_driver: bool) -> String {
    let (style, all) = (dice.below(4), format!("cpus:1;{disk}"));
    let task = dice.of(&["t$instance-$run", "t$instance-$run", "t$run", "t"]);
    let id = if is_driver { " no-id" } else { dice.mostly(2, " no-id") };
    let refuse = dice.of(&["0s", "1h", "1h", "5s"]);
    let reserve = format!("reserve r$id {all} labels owner=db,id=$id{id}");
    let create = format!("create c$id {disk} from r$id volume v$id{id}");
    let (goal, first, then, held) = match style {
        0 => ("", format!("launch {task} cpus:1"), "Up", "cpus:1".to_owned()),
        1 => (" on reservation", reserve, "Down", format!("reservation {all} labels id=$id")),
        2 => (" on volume", format!("{reserve}\n{create}"), "Down", "volume v$id".to_owned()),
        _ => {
            let launch = format!("launch {task} {all} from c$id,r$id");
            (" on volume", format!("{reserve}\n{create}\n{launch}"), "Up", "volume v$id".to_owned())
        }
    };
    let (held, launch) = match style {
        0 => (held, format!("launch {task} cpus:1")),
        1 => (held, format!("launch {task} {all} from offer")),
        _ => (
            held + " and has reservation cpus:1 labels id=$id",
            format!("launch {task} {all} from offer"),
        ),
    };
    let (kill, ask) = (format!("kill {task}\n"), format!("reconcile task {task}\n"));
    let odd = |dice: &mut Dice| {
        let subscribe = if is_driver { "" } else { "subscribe\n" };
        let list = if is_driver { "" } else { "reconcile operations\n" };
        let rare = [&*kill, &*ask, "suppress\n", "revive\n", subscribe, "reconcile tasks\n", list];
        if dice.one_in(7) { dice.of(&rare).to_owned() } else { String::new() }
    };
    let uninstalls = dice.one_in(10);
    let mut text = format!(
        "rules db\ngoal {}{goal}{}\ninstances {}\nstate New\nstate Down{}\nstate Up{}\nids id, run\n{}",
        dice.of(&["running", "running", "running", "finished"]),
        if uninstalls { " then uninstalled" } else { "" },
        if task == "t" { "1" } else { dice.of(&["1", "1", "2"]) },
        dice.mostly(2, " deadline 5m"),
        dice.mostly(2, " deadline 30s"),
        dice.mostly(4, "stored state, id, run\n"),
    );
    let has = |state: &str| text.contains(&format!("{state} deadline"));
    let after_end = dice.of(&["goto Down", "goto Down", "forget id\ngoto New"]);
    let optional = [
        (
            true,
            "on offer has stray reservation labels owner=db\naccept refuse 0s\nrelease\n"
                .to_owned(),
        ),
        (
            true,
            format!(
                "in Down on offer has {held}\nnew run\naccept refuse {refuse}\n{launch}\ngoto Up\n"
            ),
        ),
        (
            true,
            format!(
                "in Up on task {task} ended, TASK_UNKNOWN\n{}{after_end}\n",
                dice.mostly(4, "revive\n")
            ),
        ),
        (has("Up"), format!("in Up on deadline\n{ask}")),
        (has("Down"), "in Down on deadline\nforget id\nrevive\ngoto New\n".to_owned()),
        (dice.one_in(3), "on task stray TASK_RUNNING\nkill\n".to_owned()),
        (dice.one_in(3), "on subscribed\nrevive\n".to_owned()),
        (dice.one_in(5), "in Up on agent lost\nforget id\nrevive\ngoto New\n".to_owned()),
        (dice.one_in(6), "on rescind\nrevive\n".to_owned()),
        (id.is_empty() && style > 0, "on operation r$id failed\nforget id\ngoto New\n".to_owned()),
        (uninstalls, format!("on uninstall\n{kill}teardown\n")),
    ];
    text += &format!(
        "in New on offer has {all}\nnew id\n{}accept refuse {refuse}\n{first}\n{}goto {then}\n",
        if then == "Up" { "new run\n" } else { "" },
        odd(dice)
    );
    for (_, rule) in optional.iter().filter(|(applies, _)| *applies) {
        let rule =
            rule.clone() + &if rule.ends_with("teardown\n") { String::new() } else { odd(dice) };
        text += dice.mostly(8, &rule);
    }
    text + dice.of(&[
        "on offer\ndecline refuse 1h\n",
        "on offer\ndecline refuse 1h\n",
        "on offer\ndecline refuse 2m\n",
        "",
    ]) + "end\n"
}

fn checks(dice: &mut Dice, agents: usize) -> String {
    let mut text = String::from(dice.of(&[
        "check scheduler\n",
        "check scheduler\n",
        "check scheduler, mesos\n",
    ]));
    let claims = [
        "never agent a1 reserved and not master a1 reserved",
        "never db in Up and not task * runs",
        "possible task * runs and db in Down",
        "possible task * heard TASK_STARTING and not agent a1 reserved",
        "always not quiet or agreement",
        "eventually quiet and not db filtered",
        "eventually task * runs and not db in Up",
        "never in-flight master -> a1 LAUNCH and db in New",
        "possible sent db -> master REVIVE and task * runs",
    ];
    if dice.one_in(3) {
        text += &format!("check {}\n", dice.of(&claims));
    }
    let kind = |dice: &mut Dice| FaultKind::ALL[dice.below(FaultKind::ALL.len())].as_str();
    text += &match dice.below(if agents == 1 { 10 } else { 8 }) {
        0 | 1 => "check faults 0\n".to_owned(),
        2 => format!("check faults 1 of {}, link\n", dice.of(&["lost", "late"])),
        8 => "check faults 1\n".to_owned(),
        9 => format!("check faults 2 of {}\n", kind(dice)),
        _ => format!("check faults 1 of {}\n", kind(dice)),
    };
    text + "check retries 1\n"
}
