//! Calls and events as bytes, in JSON or protobuf. One schema serves both.

mod json;

use std::sync::LazyLock;

use prost_reflect::prost::Message;
use prost_reflect::{DescriptorPool, DynamicMessage, MessageDescriptor, SerializeOptions};
use serde_json::Value as Json;

static SCHEMA: LazyLock<Result<DescriptorPool, String>> = LazyLock::new(|| {
    let source = include_str!("wire/scheduler.proto");
    let file = protox_parse::parse("scheduler.proto", source).map_err(|error| error.to_string())?;
    let mut pool = DescriptorPool::new();
    pool.add_file_descriptor_proto(file).map_err(|error| error.to_string())?;
    Ok(pool)
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Json,
    Protobuf,
}

fn descriptor(name: &str) -> Result<MessageDescriptor, String> {
    let found = SCHEMA.as_ref()?.get_message_by_name(&format!("mesos.{name}"));
    found.ok_or_else(|| format!("the schema has no {name}"))
}

impl Encoding {
    /// In the order in which Mesos prefers them.
    pub(crate) const ALL: [Self; 2] = [Self::Json, Self::Protobuf];

    pub(crate) fn media_type(self) -> &'static str {
        match self {
            Self::Json => "application/json",
            Self::Protobuf => "application/x-protobuf",
        }
    }

    /// The call as JSON in which every field has its type, and none that is required is missing.
    pub(crate) fn read_call(self, body: &[u8]) -> Result<Json, String> {
        let call = descriptor("Call")?;
        let raw = match self {
            Self::Json => serde_json::from_slice(body).map_err(|error| error.to_string())?,
            Self::Protobuf => {
                let message = DynamicMessage::decode(call.clone(), body)
                    .map_err(|error| error.to_string())?;
                let options = SerializeOptions::new().use_proto_field_name(true);
                message
                    .serialize_with_options(serde_json::value::Serializer, &options)
                    .map_err(|error| error.to_string())?
            }
        };
        json::conform(raw, &call, self)
    }

    /// `name` is `Event` or `Response`.
    pub(crate) fn write(self, name: &str, value: Json) -> Result<Vec<u8>, String> {
        let descriptor = descriptor(name)?;
        let value = json::conform(value, &descriptor, Self::Json)?;
        match self {
            Self::Json => serde_json::to_vec(&value),
            Self::Protobuf => {
                DynamicMessage::deserialize(descriptor, value).map(|it| it.encode_to_vec())
            }
        }
        .map_err(|error| error.to_string())
    }
}
