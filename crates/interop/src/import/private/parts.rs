//! The types of the private fields, as far as a slip in them changes what the master does.

use Type::{Bytes, Choice, Flag, Many, Number, One, Text, Unchecked};

pub(in crate::import) enum Type {
    Text,
    /// Base64 in JSON.
    Bytes,
    Number,
    Flag,
    /// An enum, with its values.
    Choice(&'static str),
    /// A message: the fields that it requires, and the types of its fields.
    One(&'static str, &'static [(&'static str, &'static Type)]),
    Many(&'static Type),
    Unchecked,
}

pub(super) fn type_of(fields: &[(&str, &'static Type)], name: &str) -> &'static Type {
    fields.iter().find(|(own, _)| *own == name).map_or(&Unchecked, |(_, kind)| kind)
}

static DURATION: Type = One("nanoseconds", &[("nanoseconds", &Number)]);
static LABELS: Type =
    One("", &[("labels", &Many(&One("key", &[("key", &Text), ("value", &Text)])))]);
static SECRET: Type = One(
    "",
    &[
        ("type", &Choice("UNKNOWN REFERENCE VALUE")),
        ("reference", &One("name", &[])),
        ("value", &One("data", &[("data", &Bytes)])),
    ],
);
static VARIABLE: Type = One(
    "name",
    &[
        ("name", &Text),
        ("type", &Choice("UNKNOWN VALUE SECRET")),
        ("value", &Text),
        ("secret", &SECRET),
    ],
);
static URI: Type =
    One("value", &[("value", &Text), ("executable", &Flag), ("extract", &Flag), ("cache", &Flag)]);
static COMMAND: Type = One(
    "",
    &[
        ("uris", &Many(&URI)),
        ("environment", &One("", &[("variables", &Many(&VARIABLE))])),
        ("shell", &Flag),
        ("value", &Text),
        ("arguments", &Many(&Text)),
        ("user", &Text),
    ],
);

static PROBE: Type = One("port", &[("port", &Number), ("path", &Text), ("scheme", &Text)]);
static CHECK_TYPE: Type = Choice("UNKNOWN COMMAND HTTP TCP");
static HEALTH_CHECK: Type = One(
    "",
    &[
        ("type", &CHECK_TYPE),
        ("command", &COMMAND),
        ("http", &PROBE),
        ("tcp", &PROBE),
        ("delay_seconds", &Number),
        ("interval_seconds", &Number),
        ("timeout_seconds", &Number),
        ("grace_period_seconds", &Number),
        ("consecutive_failures", &Number),
    ],
);
static CHECK: Type = One(
    "",
    &[
        ("type", &CHECK_TYPE),
        ("command", &One("command", &[("command", &COMMAND)])),
        ("http", &PROBE),
        ("tcp", &PROBE),
        ("delay_seconds", &Number),
        ("interval_seconds", &Number),
        ("timeout_seconds", &Number),
    ],
);

static IMAGE: Type = One(
    "type",
    &[
        ("type", &Choice("APPC DOCKER")),
        ("docker", &One("name", &[("name", &Text)])),
        ("appc", &One("name", &[])),
    ],
);
static VOLUME_SOURCE: Type = One(
    "",
    &[
        ("type", &Choice("UNKNOWN DOCKER_VOLUME HOST_PATH SANDBOX_PATH SECRET CSI_VOLUME")),
        ("docker_volume", &One("name", &[])),
        ("host_path", &One("path", &[])),
        ("sandbox_path", &One("path", &[])),
        ("secret", &SECRET),
    ],
);
static VOLUME: Type = One(
    "container_path mode",
    &[
        ("mode", &Choice("RW RO")),
        ("container_path", &Text),
        ("host_path", &Text),
        ("image", &IMAGE),
        ("source", &VOLUME_SOURCE),
    ],
);
static PORT_MAPPINGS: Type = Many(&One(
    "host_port container_port",
    &[("host_port", &Number), ("container_port", &Number), ("protocol", &Text)],
));
static DOCKER: Type = One(
    "image",
    &[
        ("image", &Text),
        ("network", &Choice("HOST BRIDGE NONE USER")),
        ("port_mappings", &PORT_MAPPINGS),
        ("privileged", &Flag),
        ("force_pull_image", &Flag),
        ("parameters", &Many(&One("key value", &[("key", &Text), ("value", &Text)]))),
    ],
);
static NETWORK: Type =
    One("", &[("name", &Text), ("labels", &LABELS), ("port_mappings", &PORT_MAPPINGS)]);
static CONTAINER: Type = One(
    "type",
    &[
        ("type", &Choice("DOCKER MESOS")),
        ("volumes", &Many(&VOLUME)),
        ("hostname", &Text),
        ("docker", &DOCKER),
        ("mesos", &One("", &[("image", &IMAGE)])),
        ("network_infos", &Many(&NETWORK)),
        ("linux_info", &One("", &[("share_cgroups", &Flag), ("share_pid_namespace", &Flag)])),
    ],
);
static PORT: Type = One("number", &[("number", &Number), ("name", &Text), ("labels", &LABELS)]);
static DISCOVERY: Type = One(
    "visibility",
    &[
        ("visibility", &Choice("FRAMEWORK CLUSTER EXTERNAL")),
        ("name", &Text),
        ("version", &Text),
        ("ports", &One("", &[("ports", &Many(&PORT))])),
        ("labels", &LABELS),
    ],
);

/// The private fields of a task, an executor and a volume.
pub(super) static FIELDS: [(&str, &Type); 13] = [
    ("command", &COMMAND),
    ("container", &CONTAINER),
    ("health_check", &HEALTH_CHECK),
    ("check", &CHECK),
    ("kill_policy", &One("", &[("grace_period", &DURATION)])),
    ("max_completion_time", &DURATION),
    ("shutdown_grace_period", &DURATION),
    ("discovery", &DISCOVERY),
    ("labels", &LABELS),
    ("data", &Bytes),
    ("name", &Text),
    ("source", &Text),
    ("host_path", &Text),
];
