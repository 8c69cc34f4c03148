//! The parts of Mesos's v1 protobuf messages that an import keeps, and the names of those it drops.
//!
//! Only a field that is listed as kept gets any further, which is what keeps secrets out of links.

use Field::{Choice, Flag, Id, Ids, Many, Number, One, Text, Texts, Whole};

pub(super) struct Message {
    pub(super) kept: &'static [(&'static str, Field)],
    /// Without one of these, Mesos refuses the request.
    pub(super) required: &'static str,
    /// The master validates or compares these, and they may hold secrets.
    pub(super) checked: &'static str,
    /// Real fields that make no difference here.
    pub(super) unused: &'static str,
}

#[derive(Clone, Copy)]
pub(super) enum Field {
    Text,
    Texts,
    Number,
    Whole,
    Flag,
    Choice,
    /// Its keys are the user's own.
    Map,
    /// `{"value": …}`.
    Id,
    Ids,
    One(&'static Message),
    Many(&'static Message),
}

impl Message {
    pub(super) const fn of(kept: &'static [(&'static str, Field)]) -> Self {
        Self { kept, required: "", checked: "", unused: "" }
    }

    const fn requiring(self, required: &'static str) -> Self {
        Self { required, ..self }
    }

    const fn checking(self, checked: &'static str) -> Self {
        Self { checked, ..self }
    }

    pub(super) fn checks(&self, name: &str) -> bool {
        self.checked.split_whitespace().any(|own| own == name)
    }

    const fn besides(self, unused: &'static str) -> Self {
        Self { unused, ..self }
    }

    pub(super) fn field(&self, name: &str) -> Option<(&'static str, Field)> {
        self.kept.iter().copied().find(|(own, _)| *own == name)
    }

    pub(super) fn knows(&self, name: &str) -> bool {
        self.field(name).is_some()
            || self.checks(name)
            || self.unused.split_whitespace().any(|own| own == name)
    }
}

/// Unused fields that may hold secrets, which the report says are dropped.
pub(super) const PRIVATE: [&str; 2] = ["data", "labels"];

static EMPTY: Message = Message::of(&[]);
static SCALAR: Message = Message::of(&[("value", Number)]);
static RANGE: Message = Message::of(&[("begin", Whole), ("end", Whole)]);
static RANGES: Message = Message::of(&[("range", Many(&RANGE))]);
static SET: Message = Message::of(&[("item", Texts)]);
static ROLE: Message = Message::of(&[("role", Text)]);
static LABEL: Message = Message::of(&[("key", Text), ("value", Text)]).requiring("key");
static LABELS: Message = Message::of(&[("labels", Many(&LABEL))]);
static RESERVATION: Message =
    Message::of(&[("type", Choice), ("role", Text), ("principal", Text), ("labels", One(&LABELS))]);
static PERSISTENCE: Message = Message::of(&[("id", Text), ("principal", Text)]).requiring("id");
static VOLUME: Message = Message::of(&[("container_path", Text), ("mode", Choice)])
    .requiring("container_path mode")
    .checking("host_path")
    .besides("image source");
static ROOT: Message = Message::of(&[("root", Text)]);
static SOURCE: Message = Message::of(&[
    ("type", Choice),
    ("path", One(&ROOT)),
    ("mount", One(&ROOT)),
    ("vendor", Text),
    ("id", Text),
    ("metadata", One(&LABELS)),
    ("profile", Text),
])
.requiring("type");
static DISK: Message = Message::of(&[
    ("persistence", One(&PERSISTENCE)),
    ("volume", One(&VOLUME)),
    ("source", One(&SOURCE)),
]);
pub(super) static RESOURCE: Message = Message::of(&[
    ("provider_id", Id),
    ("name", Text),
    ("type", Choice),
    ("scalar", One(&SCALAR)),
    ("ranges", One(&RANGES)),
    ("set", One(&SET)),
    ("role", Text),
    ("allocation_info", One(&ROLE)),
    ("reservation", One(&RESERVATION)),
    ("reservations", Many(&RESERVATION)),
    ("disk", One(&DISK)),
    ("revocable", One(&EMPTY)),
    ("shared", One(&EMPTY)),
])
.requiring("type");

static EXECUTOR: Message = Message::of(&[
    ("type", Choice),
    ("executor_id", Id),
    ("framework_id", Id),
    ("resources", Many(&RESOURCE)),
])
.requiring("executor_id")
.checking("command container name source data discovery shutdown_grace_period labels");
pub(super) static TASK: Message = Message::of(&[
    ("name", Text),
    ("task_id", Id),
    ("agent_id", Id),
    ("resources", Many(&RESOURCE)),
    ("executor", One(&EXECUTOR)),
])
.requiring("name agent_id")
.checking(
    "command container health_check check kill_policy discovery max_completion_time limits \
     data labels",
);
pub(super) static LAUNCH: Message = Message::of(&[("task_infos", Many(&TASK))]);
static GROUP: Message = Message::of(&[("tasks", Many(&TASK))]);
static LAUNCH_GROUP: Message =
    Message::of(&[("executor", One(&EXECUTOR)), ("task_group", One(&GROUP))]);
static RESOURCES: Message =
    Message::of(&[("source", Many(&RESOURCE)), ("resources", Many(&RESOURCE))]);
static VOLUMES: Message = Message::of(&[("volumes", Many(&RESOURCE))]);
static GROW: Message = Message::of(&[("volume", One(&RESOURCE)), ("addition", One(&RESOURCE))]);
static SHRINK: Message = Message::of(&[("volume", One(&RESOURCE)), ("subtract", One(&SCALAR))]);
static CREATE_DISK: Message =
    Message::of(&[("source", One(&RESOURCE)), ("target_type", Choice), ("target_profile", Text)]);
static DESTROY_DISK: Message = Message::of(&[("source", One(&RESOURCE))]);
pub(super) static OPERATION: Message = Message::of(&[
    ("type", Choice),
    ("id", Id),
    ("launch", One(&LAUNCH)),
    ("launch_group", One(&LAUNCH_GROUP)),
    ("reserve", One(&RESOURCES)),
    ("unreserve", One(&RESOURCES)),
    ("create", One(&VOLUMES)),
    ("destroy", One(&VOLUMES)),
    ("grow_volume", One(&GROW)),
    ("shrink_volume", One(&SHRINK)),
    ("create_disk", One(&CREATE_DISK)),
    ("destroy_disk", One(&DESTROY_DISK)),
])
.requiring("type");

static CAPABILITY: Message = Message::of(&[("type", Choice)]);
pub(super) static FRAMEWORK: Message = Message::of(&[
    ("name", Text),
    ("id", Id),
    ("failover_timeout", Number),
    ("checkpoint", Flag),
    ("role", Text),
    ("roles", Texts),
    ("principal", Text),
    ("capabilities", Many(&CAPABILITY)),
    ("offer_filters", Field::Map),
])
.requiring("user name")
.besides("user hostname webui_url labels");
static SUBSCRIBE: Message =
    Message::of(&[("framework_info", One(&FRAMEWORK)), ("suppressed_roles", Texts)])
        .besides("offer_constraints force");
static FILTERS: Message = Message::of(&[("refuse_seconds", Number)]);
pub(super) static ACCEPT: Message = Message::of(&[
    ("offer_ids", Ids),
    ("operations", Many(&OPERATION)),
    ("filters", One(&FILTERS)),
]);
static DECLINE: Message = Message::of(&[("offer_ids", Ids), ("filters", One(&FILTERS))]);
static ROLES: Message = Message::of(&[("roles", Texts)]);
static SUBJECT: Message = Message::of(&[
    ("task_id", Id),
    ("operation_id", Id),
    ("agent_id", Id),
    ("resource_provider_id", Id),
    ("uuid", Text),
])
.besides("kill_policy");
static RECONCILE: Message = Message::of(&[("tasks", Many(&SUBJECT))]);
static RECONCILE_OPERATIONS: Message = Message::of(&[("operations", Many(&SUBJECT))]);
pub(super) static CALL: Message = Message::of(&[
    ("framework_id", Id),
    ("type", Choice),
    ("subscribe", One(&SUBSCRIBE)),
    ("update_framework", One(&SUBSCRIBE)),
    ("accept", One(&ACCEPT)),
    ("decline", One(&DECLINE)),
    ("revive", One(&ROLES)),
    ("suppress", One(&ROLES)),
    ("kill", One(&SUBJECT)),
    ("acknowledge", One(&SUBJECT)),
    ("acknowledge_operation_status", One(&SUBJECT)),
    ("reconcile", One(&RECONCILE)),
    ("reconcile_operations", One(&RECONCILE_OPERATIONS)),
])
.requiring("type framework_id")
.besides("accept_inverse_offers decline_inverse_offers shutdown message request");

pub(super) static OFFER: Message = Message::of(&[
    ("id", Id),
    ("framework_id", Id),
    ("agent_id", Id),
    ("hostname", Text),
    ("resources", Many(&RESOURCE)),
    ("executor_ids", Ids),
    ("allocation_info", One(&ROLE)),
])
.besides("url domain attributes unavailability");
pub(super) static OFFERS: Message =
    Message::of(&[("offers", Many(&OFFER))]).besides("inverse_offers");
/// Each at the place of its number, which some clients print.
pub(super) const TASK_STATES: [&str; 14] = [
    "STARTING",
    "RUNNING",
    "FINISHED",
    "FAILED",
    "KILLED",
    "LOST",
    "STAGING",
    "ERROR",
    "KILLING",
    "DROPPED",
    "UNREACHABLE",
    "GONE",
    "GONE_BY_OPERATOR",
    "UNKNOWN",
];
pub(super) static STATUS: Message = Message::of(&[
    ("task_id", Id),
    ("operation_id", Id),
    ("state", Choice),
    ("message", Text),
    ("source", Choice),
    ("reason", Choice),
    ("agent_id", Id),
    ("resource_provider_id", Id),
    ("converted_resources", Many(&RESOURCE)),
])
.besides(
    "data executor_id timestamp uuid healthy check_status labels container_status \
     unreachable_time limitation",
);
static UPDATE: Message = Message::of(&[("status", One(&STATUS))]);
static SUBSCRIBED: Message =
    Message::of(&[("framework_id", Id), ("heartbeat_interval_seconds", Number)])
        .besides("master_info");
static RESCIND: Message = Message::of(&[("offer_id", Id)]);
static FAILURE: Message = Message::of(&[("agent_id", Id), ("executor_id", Id)]).besides("status");
static ERROR: Message = Message::of(&[("message", Text)]);
pub(super) static EVENT: Message = Message::of(&[
    ("type", Choice),
    ("subscribed", One(&SUBSCRIBED)),
    ("offers", One(&OFFERS)),
    ("rescind", One(&RESCIND)),
    ("update", One(&UPDATE)),
    ("update_operation_status", One(&UPDATE)),
    ("failure", One(&FAILURE)),
    ("error", One(&ERROR)),
])
.besides("inverse_offers rescind_inverse_offer message");

static ON_AGENT: Message = Message::of(&[
    ("agent_id", Id),
    ("resources", Many(&RESOURCE)),
    ("volumes", Many(&RESOURCE)),
    ("volume", One(&RESOURCE)),
    ("addition", One(&RESOURCE)),
    ("subtract", One(&SCALAR)),
    ("source", Many(&RESOURCE)),
])
.requiring("agent_id");
pub(super) static OPERATOR_CALL: Message = Message::of(&[
    ("type", Choice),
    ("reserve_resources", One(&ON_AGENT)),
    ("unreserve_resources", One(&ON_AGENT)),
    ("create_volumes", One(&ON_AGENT)),
    ("destroy_volumes", One(&ON_AGENT)),
    ("grow_volume", One(&ON_AGENT)),
    ("shrink_volume", One(&ON_AGENT)),
])
.requiring("type");

/// What protobuf text with no outer braces can be.
pub(super) static OUTERMOST: [&Message; 11] = [
    &OFFER,
    &OPERATION,
    &CALL,
    &EVENT,
    &OPERATOR_CALL,
    &ACCEPT,
    &LAUNCH,
    &TASK,
    &STATUS,
    &RESOURCE,
    &FRAMEWORK,
];
