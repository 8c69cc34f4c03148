//! What the master means by the message with which it refuses a task or an operation.

use offerlab_explain::offers::{Need, misfit};
use offerlab_explain::story;
use offerlab_model::{Defect, Refusal};
use offerlab_resources::{Flaw, Malformed, Name};
use offerlab_scenario::Names;
use serde_json::Value as Json;

use super::front::object::Parser;
use super::front::printed;
use super::notes::{Notes, excerpt};
use super::{item, private};
use crate::v1::defects::executor_differences;

/// By words of the message, the first that matches.
const DEFECTS: [(&str, Defect); 20] = [
    ("ExecutorInfo is not compatible", Defect::ExecutorChanged),
    ("is different from executor", Defect::ExecutorChanged),
    ("invalid health check", Defect::HealthCheck),
    ("invalid check", Defect::Check),
    ("kill_policy.grace_period", Defect::KillPolicy),
    ("max_completion_time", Defect::CompletionTime),
    ("shutdown_grace_period", Defect::ExecutorGracePeriod),
    ("Environment variable", Defect::Environment),
    ("`ContainerInfo` is invalid", Defect::Container),
    ("Docker ContainerInfo is not supported", Defect::GroupContainer),
    ("not supported for nested containers", Defect::GroupContainer),
    (" limit", Defect::Limits),
    ("share_cgroups", Defect::ShareCgroups),
    ("(but not both) of CommandInfo", Defect::CommandOrExecutor),
    ("ExecutorInfo.type", Defect::ExecutorType),
    ("Unknown executor type", Defect::ExecutorType),
    ("ExecutorInfo.command", Defect::ExecutorCommand),
    ("ExecutorInfo.container", Defect::ExecutorCommand),
    ("ExecutorInfo.framework_id", Defect::ExecutorFramework),
    ("invalid FrameworkID", Defect::ExecutorFramework),
];

/// For refusals that the model has no words for, or only with names that the message lacks.
const SENTENCES: [(&str, &str); 11] = [
    (
        "ot authorized",
        "The master's ACLs do not let this principal do it. Check the master's `--acls`, and for \
      a task the `user` that it runs as.",
    ),
    ("ID must not be", "An id cannot be empty, or longer than 255 bytes."),
    ("`id` field cannot be set", "A launch cannot have an operation `id`. Leave it out."),
    (
        "not allocated to a role",
        "A resource has an `allocation_info` with no role. Copy it from the offer.",
    ),
    (
        "multiple allocation roles",
        "Its resources are allocated to several roles. Use the offer's role for all.",
    ),
    (
        "revocable and non-revocable",
        "It takes both revocable and ordinary resources of one name. Use one kind.",
    ),
    (
        "for a resource with role",
        "It reserves for a role other than the one that the offer is allocated to.",
    ),
    (
        "Invalid reservation",
        "Each of a resource's `reservations` needs a `type`, and a role other than `*`.",
    ),
    ("cannot be shared", "Only a persistent volume can be `shared`."),
    ("'persistence' is not set", "The volume has no `disk.persistence`, which holds its id."),
    (
        "multiple resource providers",
        "Its resources must all have one owner, and there must be at least one.",
    ),
];

/// Where one of the master's own messages begins in a line.
pub(super) fn start(line: &str) -> Option<usize> {
    let opening = pattern!(concat!(
        r"Task (?:launched with invalid offers|uses (?:invalid|no|more|duplicate) |has duplicate ID",
        r"|reuses the ID|should have at least one|mixes revocable)|Task's [`']\w+",
        r"|ExecutorInfo (?:is not compatible|has an invalid)|'ExecutorInfo\.\w+",
    ));
    opening.find(line).map(|found| found.start())
}

pub(super) fn is_about_offers(message: &str) -> bool {
    pattern!(r"invalid offers|Offer \S+ is no longer valid|Duplicate offer |REASON_INVALID_OFFERS")
        .is_match(message)
}

/// What a task wanted and what was available, as they were printed.
pub(super) fn shortfall(message: &str) -> Option<(&str, &str)> {
    let found = pattern!(concat!(
        r"(?:uses more resources|Total resources) (.*?) ",
        r"(?:required by task(?: group)? and its executor (?:is|are) more )?than available (.*)",
    ))
    .captures(message)?;
    Some((found.get(1)?.as_str(), found.get(2)?.as_str()))
}

pub(super) fn defect(message: &str) -> Option<Defect> {
    let line = private::first_line(message);
    DEFECTS.iter().find(|(words, _)| line.contains(words)).map(|&(_, defect)| defect)
}

/// The framework's principal, and the one that the operation named instead.
pub(super) fn principals(message: &str) -> Option<(Name, Option<Name>)> {
    let found = pattern!(
        r"attempted by (?:authenticated )?principal '(.+?)'(?:.* with principal '(.+?)')?"
    )
    .captures(message)?;
    Some((Name::new(&found[1]), found.get(2).map(|given| Name::new(given.as_str()))))
}

/// The cause in Offerlab's words, or `None` for a message that it does not know.
pub(super) fn explain(message: &str, subject: Name) -> Option<String> {
    let says = |words: &str| message.contains(words);
    if let Some((wanted, left)) = shortfall(message) {
        return Some(of_shortfall(wanted, left));
    } else if is_about_offers(message) || says("Aggregated offers") || says("No offers specified") {
        return Some(of_offers(message));
    } else if let Some(sentence) = of_executors(message) {
        return Some(sentence);
    } else if says("duplicate ID") {
        return Some(format!(
            "The id {} is already in use, so this second launch is a duplicate. The task that has \
             the id is not harmed, although this status names it. Use a new id for each launch.",
            excerpt(&subject)
        ));
    } else if lacks_input(message) {
        return Some("What was left of the offer does not hold what it starts from.".to_owned());
    }
    let own = SENTENCES.iter().find(|(words, _)| says(words)).map(|(_, it)| (*it).to_owned());
    own.or_else(|| Some(story::refusal(&refusal(message, subject)?, &Names::default())))
}

/// Whether an operation was dropped because the offer did not hold what it converts.
pub(super) fn lacks_input(message: &str) -> bool {
    message.contains("Insufficient") || message.contains("does not contain")
}

fn of_shortfall(wanted: &str, left: &str) -> String {
    let read = |list| printed::list(list, 0).ok().map(|(all, _)| item::resources(&all.into()));
    let Some((resources, left)) = read(wanted).zip(read(left)) else {
        return "It asks for more than was left of the offer. The message's lists of resources are \
                cut or damaged, so paste it whole to see what is short.".to_owned();
    };
    match misfit("It", &Need { resources, any_ports: 0 }, &[left], "offer") {
        Some(answer) => answer.to_string(),
        None => "Its resources differ from the offer's in something that the message does not \
                 show, such as a disk's `metadata` or `provider_id`. Copy each from the offer."
            .to_owned(),
    }
}

/// The model's refusal that a message stands for.
pub(super) fn refusal(message: &str, subject: Name) -> Option<Refusal> {
    let says = |words: &str| message.contains(words);
    let quoted = || {
        let found = pattern!(r"'([^']*)' (?:is not unique|is disallowed|contains invalid)")
            .captures(message);
        found.map_or(subject, |found| Name::new(&excerpt(&found[1])))
    };
    Some(match (principals(message), defect(message)) {
        (Some((framework, given)), _) if says("olume operation") => {
            Refusal::WrongVolumePrincipal { given, framework }
        }
        (Some((framework, given)), _) => Refusal::WrongReservationPrincipal { given, framework },
        (_, Some(defect)) => Refusal::Defective(defect),
        _ if says("reuses the ID") => Refusal::TaskIdInUse(subject),
        _ if says("uses invalid agent") || says("uses invalid slave") => Refusal::WrongAgent,
        _ if says("uses no resources") => Refusal::NoResources,
        _ if says("'gpus' resource") => Refusal::FractionalGpus,
        _ if says("is not unique") => Refusal::DuplicateVolumeId(quoted()),
        _ if says("is disallowed") || says("invalid characters") => Refusal::InvalidId(quoted()),
        _ if says("from unreserved resources") => Refusal::VolumeNotReserved,
        _ if says("Expecting 'volume'") => Refusal::VolumeWithoutMount,
        _ if says("Read-only persistent") => Refusal::ReadOnlyVolume,
        _ if says("host_path") || says("set but empty") || says("Non-persistent volume") => {
            Refusal::Malformed(Malformed::Amount(Flaw::Disk))
        }
        _ if says("Invalid scalar") => Refusal::Malformed(Malformed::Amount(Flaw::Scalar)),
        _ if says("DiskInfo should not be set") => {
            Refusal::Malformed(Malformed::DiskInfoOnOtherResource)
        }
        _ if says("Invalid ranges") || says("Invalid set") => {
            Refusal::Malformed(Malformed::Amount(Flaw::Ranges))
        }
        _ if says("Reservation updates") => Refusal::Malformed(Malformed::Amount(Flaw::Source)),
        _ if says("overlapping resources") => Refusal::Overlap,
        _ if says("uses less ") || says("uses no disk") => Refusal::ExecutorTooSmall,
        _ if says("any shared resources") => Refusal::ExecutorWithSharedVolume,
        _ if says("not dynamically reserved") => Refusal::NotDynamicallyReserved,
        _ if says("cannot be unreserved directly") => Refusal::UnreserveOfVolume,
        _ if says("SHARED_RESOURCES") => Refusal::NeedsSharedResources,
        _ if says("resource provider") => Refusal::SeveralOwners,
        _ => return None,
    })
}

pub(super) fn of_offers(message: &str) -> String {
    let named = pattern!(r"[Oo]ffer (\S+) (?:is no|in offer|has invalid|uses)").captures(message);
    let offer =
        named.map_or("an offer".to_owned(), |found| format!("offer {}", excerpt(&found[1])));
    let cause = match message {
        _ if message.contains("Duplicate offer") => format!("it lists {offer} twice."),
        _ if message.contains("invalid framework") => format!("{offer} is another framework's."),
        _ if message.contains("single agent") || message.contains("single slave") => {
            "its offers are from several agents. Send one ACCEPT for each agent.".to_owned()
        }
        _ if message.contains("same role") => {
            "its offers are for several roles. Send one ACCEPT for each role.".to_owned()
        }
        _ if message.contains("No offers") => "it names no offer.".to_owned(),
        _ if message.contains("no longer valid") => format!(
            "{offer} had already been used, declined or rescinded. An offer serves one call, so \
             put all its tasks in one ACCEPT, or wait for the next offer."
        ),
        _ => "an offer was stale, listed twice, or of another agent, role or framework.".to_owned(),
    };
    format!("The master refused the whole call, so nothing of it started: {cause}")
}

/// From the two executors that the message prints, the fields that differ. Their values are secret.
fn of_executors(message: &str) -> Option<String> {
    let (_, both) = message.split_once("Existing ExecutorInfo:")?;
    let (old, new) = both.split_once("ExecutorInfo:")?;
    let [old, new] = [old, new].map(|text| {
        let node = Parser::new(text, 0).bare_message(|key, _| !key.is_empty()).ok()?;
        let (resources, others) =
            node.fields().iter().partition::<Vec<_>, _>(|(key, _)| key == "resources");
        let mut resources: Vec<_> =
            resources.iter().map(|(_, it)| private::unchecked(it).to_string()).collect();
        resources.sort_unstable();
        let field =
            |(key, it): &(String, _)| (key.clone(), private::json(it, key, &mut Notes::default()));
        Some((others.into_iter().map(field).collect::<Json>(), resources))
    });
    let ((old, old_resources), (new, new_resources)) = old.zip(new)?;
    let mut fields = executor_differences(&old, &new);
    fields.extend((old_resources != new_resources).then_some("resources"));
    (!fields.is_empty()).then(|| changed_executor(&old, &fields))
}

pub(super) fn changed_executor(executor: &Json, fields: &[&str]) -> String {
    format!(
        "Executor {} exists on the agent already, and this task's differs from it in `{}`. Send \
         the same executor each time, or give the new one an id of its own.",
        excerpt(item::text(&executor["executor_id"]).unwrap_or_default()),
        fields.join("`, `")
    )
}
