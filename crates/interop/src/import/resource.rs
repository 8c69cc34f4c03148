//! One resource in v1 JSON: what Mesos would object to, and what was repaired.

use offerlab_resources::{Scalar, ScalarError, Value};
use serde_json::Value as Json;

use super::notes::{Flaw, Notes, Reading};
use crate::v1::old_reservation::{self, OldFields};
use crate::v1::{defects, read};

/// As `Resources::validate` and then `upgradeResource` do.
pub(super) fn upgrade(
    json: &mut Json,
    at: usize,
    path: &str,
    is_call: bool,
    notes: &mut Notes,
) -> Reading<()> {
    let place = if path.is_empty() { "this resource".to_owned() } else { format!("`{path}`") };
    if json["type"].is_null()
        && let Some(kind) = ["scalar", "ranges", "set"].iter().find(|k| !json[**k].is_null())
    {
        notes.repairs.add(at, "A resource's missing `type` was taken from its amount.");
        json["type"] = kind.to_ascii_uppercase().into();
    }
    let OldFields { role, reservation, is_upgraded } = old_reservation::upgrade(json);
    notes.has_old_format |= role.is_some();
    notes.has_new_format |= role.is_none() && !json["reservations"].is_null() && !is_upgraded;
    let mut refuse = |fault: &str| {
        let text = format!("{fault} {REFUSED} See {{}}.");
        notes.objections.example(at, &text, place.trim_matches('`'));
    };
    if !is_upgraded && let Some(top) = json["reservations"].as_array().and_then(|all| all.last()) {
        if role.as_ref().is_some_and(|role| *role != top["role"]) {
            refuse("`role` differs from the role in `reservations`.");
        } else if top["type"] == "DYNAMIC" && role.is_some() != reservation.is_some() {
            refuse("Beside `reservations`, `role` and `reservation` must both be set, or neither.");
        }
        for entry in json["reservations"].as_array_mut().into_iter().flatten() {
            if entry["type"].is_null() {
                refuse("Each entry of `reservations` needs a `type`.");
                entry["type"] = "DYNAMIC".into();
                notes.repairs.add(at, "A reservation with no `type` was read as DYNAMIC.");
            }
        }
    } else if reservation.is_some_and(|old| !old["type"].is_null() || !old["role"].is_null()) {
        refuse(
            "The two reservation formats are mixed: the singular `reservation` may not carry \
             `type` or `role`. Write `reservations: [...]`, or put `role` on the resource.",
        );
        notes
            .repairs
            .add(at, "A `reservation` with a `type` or `role` was read as `reservations`.");
    } else if is_upgraded {
        notes.repairs.add(at, LEGACY);
    }
    let amount = json["scalar"]["value"].as_f64().map(Scalar::from_f64);
    let can_be_held = json["name"] != "" && amount != Some(Err(ScalarError::TooLarge));
    let mut marked = json.clone();
    defects::mark_resources(&mut marked);
    if is_call && can_be_held && json["type"] != "TEXT" && read::exact_resource(&marked).is_ok() {
        return Ok(());
    }
    check_amount(json).map_err(|cause| Flaw::new(at, format!("in {place}, {cause}.")))
}

pub(super) const REFUSED: &str =
    "Mesos would refuse the resource, and so reserve or launch nothing with it.";
const LEGACY: &str = "The old `role` and `reservation` fields were read as a `reservations` \
     stack, as Mesos does. A role with no `reservation` is static.";

/// Outside a call, a scenario cannot hold an amount that Mesos would refuse.
pub(super) fn check_amount(json: &Json) -> Result<(), String> {
    if let Some(amount) = json["scalar"]["value"].as_f64() {
        Scalar::from_f64(amount).map_err(|error| error.to_string())?;
    }
    if json["name"] == "" {
        return Err("the name is empty".into());
    }
    match read::exact_resource(json).map_err(|error| error.to_string())?.value {
        Value::Invalid(_) => Err("ranges must run from low to high, and must not overlap".into()),
        _ => Ok(()),
    }
}
