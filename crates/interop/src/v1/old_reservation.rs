//! The format from before reservations could be refined: `role` and `reservation` on a resource.

use serde_json::{Value as Json, json};

/// The old fields of one resource.
pub(crate) struct OldFields {
    pub(crate) role: Option<Json>,
    pub(crate) reservation: Option<Json>,
    /// Whether they became its `reservations`.
    pub(crate) is_upgraded: bool,
}

/// `upgradeResource`: takes the old fields out, and where there is no stack makes one of them.
///
/// Whether Mesos would take them as they were is for the caller to judge.
pub(crate) fn upgrade(resource: &mut Json) -> OldFields {
    let mut take = |key| resource.as_object_mut().and_then(|fields| fields.shift_remove(key));
    let (role, reservation) = (take("role"), take("reservation"));
    let entry = match (&role, &reservation) {
        _ if has_stack(resource) => None,
        (_, Some(details)) => {
            let mut entry =
                json!({ "type": "DYNAMIC", "role": role.clone().unwrap_or("*".into()) });
            for (key, value) in details.as_object().into_iter().flatten() {
                entry[key] = value.clone();
            }
            Some(entry)
        }
        (Some(role), None) if role != "*" => Some(json!({ "type": "STATIC", "role": role })),
        (_, None) => None,
    };
    let is_upgraded = entry.is_some();
    if let Some(entry) = entry {
        resource["reservations"] = json!([entry]);
    }
    OldFields { role, reservation, is_upgraded }
}

fn has_stack(resource: &Json) -> bool {
    resource["reservations"].as_array().is_some_and(|stack| !stack.is_empty())
}
