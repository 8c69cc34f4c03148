//! Resources as the corpus writes them: a map from kind to amount.

use offerlab_resources::{Name, Reservation, Resource, Resources, Value};
use serde_json::{Map, Value as Json, json};

pub(crate) fn ledger(resources: &Resources) -> Json {
    // Disks that never merge in Mesos may still share a kind string.
    let mut merged = Resources::new();
    for resource in &resources.distinct() {
        merged.insert(&Resource::new(Name::new(&kind(resource)), resource.value.clone()));
    }
    Json::Object(
        merged.iter().map(|r| (r.name.to_string(), amount(&r.value))).collect::<Map<_, _>>(),
    )
}

fn amount(value: &Value) -> Json {
    match value {
        Value::Scalar(scalar) if scalar.thousandths() % 1000 == 0 => {
            json!(scalar.thousandths() / 1000)
        }
        Value::Scalar(scalar) => json!(scalar.to_f64()),
        _ => json!(value.to_string().trim_matches(['[', ']', '{', '}'])),
    }
}

fn kind(resource: &Resource) -> String {
    let text = |name: Option<Name>| name.map_or("", Name::as_str);
    let mut parts = vec![resource.name.to_string()];
    parts.extend(resource.provider.map(|provider| format!("provider={provider}")));
    parts.extend(
        resource
            .source
            .map(|s| format!("source={},{},{}", s.kind.as_str(), text(s.id), text(s.profile))),
    );
    parts.extend(resource.reservations.iter().map(|reservation| match reservation {
        Reservation::Static { role } => format!("static={role}"),
        Reservation::Dynamic { role, principal, labels, .. } => {
            let labels: String =
                labels.iter().map(|(key, value)| format!(",{key}:{value}")).collect();
            format!("dynamic={role},{}{labels}", text(*principal))
        }
    }));
    parts.extend(resource.volume.map(|volume| format!("volume={}", volume.id)));
    parts.extend(resource.is_shared().then(|| "shared".to_owned()));
    parts.join(" ")
}
