//! Each sample means what `expected.json` says, however it was saved or wrapped.

use offerlab_interop::import::{Import, Options, decode};
use serde_json::{Value as Json, json};

use super::{messages, read, samples, try_with};

fn list(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

fn each(json: &Json, read: impl Fn(&Json) -> Json) -> Json {
    list(json).iter().map(read).collect()
}

fn resource(json: &Json) -> Json {
    let amount = match json["type"].as_str().unwrap() {
        "SCALAR" => json["scalar"]["value"].clone(),
        "RANGES" => each(&json["ranges"]["range"], |it| json!([it["begin"], it["end"]])),
        _ => json["set"]["item"].clone(),
    };
    let top = list(&json["reservations"]).last().unwrap_or(&Json::Null);
    let label = |it: &Json| (it["key"].as_str().unwrap().to_owned(), it["value"].clone());
    let mut summary = json!({
        "name": json["name"],
        "amount": amount,
        "roles": each(&json["reservations"], |it| it["role"].clone()),
        "kinds": each(&json["reservations"], |it| it["type"].clone()),
        "principal": top["principal"],
        "labels": list(&top["labels"]["labels"]).iter().map(label).collect::<Json>(),
        "persistence_id": json["disk"]["persistence"]["id"],
    });
    let source = &json["disk"]["source"];
    if let Some(kind) = source["type"].as_str() {
        let root = source[kind.to_lowercase()]["root"].as_str().unwrap();
        summary["disk_source"] = format!("{kind}:{root}").into();
    }
    summary
}

fn operation(json: &Json) -> Json {
    let kind = json["type"].as_str().unwrap();
    let body = &json[kind.to_lowercase()];
    let tasks = list(&body["task_infos"]);
    let lists = tasks.iter().chain([body]).flat_map(|it| [&it["resources"], &it["volumes"]]);
    let resources: Json = lists.flat_map(list).map(resource).collect();
    json!({
        "type": kind.split('_').next(),
        "id": json["id"]["value"],
        "tasks": each(&body["task_infos"], |task| task["task_id"]["value"].clone()),
        "resources": if body.is_null() { Json::Null } else { resources },
    })
}

fn offer(json: &Json) -> Json {
    let resources = each(&json["resources"], resource);
    json!({"id": json["id"]["value"], "agent_id": json["agent_id"]["value"], "resources": resources})
}

/// In the terms of `expected.json`.
fn meaning(imported: &Import) -> Json {
    let mut meaning = json!({"offers": [], "events": [], "agents": [], "rescinded": []});
    for understood in &imported.understood {
        let json = &understood.json;
        let body = &json[json["type"].as_str().unwrap_or_default().to_lowercase()];
        let mut add = |key: &str, member| meaning[key].as_array_mut().unwrap().push(member);
        match understood.kind {
            "Offer" => add("offers", offer(json)),
            "scheduler.Event" => {
                add("events", json["type"].clone());
                list(&body["offers"]).iter().for_each(|it| add("offers", offer(it)));
                body.get("offer_id")
                    .into_iter()
                    .for_each(|id| add("rescinded", id["value"].clone()));
            }
            "master.Response.GetAgents.Agent" => {
                let resources = each(&json["total_resources"], resource);
                add(
                    "agents",
                    json!({"id": json["agent_info"]["id"]["value"], "resources": resources}),
                );
            }
            "scheduler.Call" => {
                meaning["offer_ids"] = each(&body["offer_ids"], |id| id["value"].clone());
                meaning["refuse_seconds"] = body["filters"]["refuse_seconds"].clone();
                meaning["operations"] = each(&body["operations"], operation);
            }
            "master.Call" => {
                meaning["by"] = "operator".into();
                meaning["agent_id"] = body["agent_id"]["value"].clone();
                meaning["operations"] = json!([operation(json)]);
            }
            "available" => {
                meaning["task"] = json["task_id"]["value"].clone();
                meaning["requested"] = meaning["operations"][0]["resources"].clone();
                meaning["available"] = each(&json["resources"], resource);
            }
            _ => meaning["resources"] = each(json, resource),
        }
        if let Some(agent) = &understood.agent_id {
            meaning["agent_id"] = agent.as_str().into();
        }
    }
    meaning
}

fn assert_has(found: &Json, expected: &Json, path: &str) {
    match expected {
        // A log's outcomes are compared in `verdicts.rs`.
        Json::Object(fields) if !path.ends_with("labels") => fields
            .iter()
            .filter(|(key, _)| !matches!(key.as_str(), "outcome" | "reason"))
            .for_each(|(key, value)| assert_has(&found[key], value, &format!("{path}.{key}"))),
        Json::Array(members) => {
            assert_eq!(list(found).len(), members.len(), "{path}: {found}");
            list(found).iter().zip(members).for_each(|(a, b)| assert_has(a, b, path));
        }
        Json::Number(number) => assert_eq!(found.as_f64(), number.as_f64(), "{path}"),
        _ => assert_eq!(found, expected, "{path}"),
    }
}

#[test]
fn each_sample_has_its_meaning_or_names_its_mistake() {
    let files = std::fs::read_dir(crate::repository("tests/inputs")).unwrap().count();
    assert_eq!(samples().len(), files - 1);
    for (name, paste, expected) in samples() {
        let Some(error) = expected.get("error") else {
            assert_has(&meaning(&read(&paste)), &expected["meaning"], &name);
            continue;
        };
        let said = match try_with(&paste, &Options::default()) {
            Ok(imported) => {
                let refused = imported.verdicts.iter().filter(|it| json!(it.outcome) == "refused");
                let refusals = refused.map(|it| format!("{} {}", it.operation, it.why));
                imported.objections.iter().map(|it| it.text.clone()).chain(refusals).collect()
            }
            Err(error) => error.message,
        };
        for word in list(&error["must_name"]) {
            assert!(said.contains(word.as_str().unwrap()), "{name} lacks {word}: {said}");
        }
    }
}

#[test]
fn how_a_sample_was_saved_and_what_stands_around_it_change_nothing() {
    for (name, paste, _) in samples() {
        let Ok(plain) = try_with(&paste, &Options::default()) else { continue };
        let windows = format!("\u{feff}{}", paste.replace('\n', "\r\n"));
        let utf16 = |unit: fn(u16) -> [u8; 2]| {
            decode(&windows.encode_utf16().flat_map(unit).collect::<Vec<_>>())
        };
        let prefixed = |prefix| paste.lines().map(|line| format!("{prefix}{line}\n")).collect();
        let others = [
            decode(windows.as_bytes()),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
            format!("Hi all, it's odd (see [1]): \"why?\"\n\n```\n{paste}\n```\n\nThanks {{me}}\n"),
            prefixed("> "),
            prefixed("2024-03-12 09:31:07,402 INFO  "),
            prefixed("scheduler_1  | "),
            windows,
        ];
        for other in others {
            let other = read(&other);
            assert_eq!(messages(&other), messages(&plain), "{name}");
            assert_eq!(other.scenario, plain.scenario, "{name}");
        }
    }
}

#[test]
fn lines_that_a_terminal_cut_are_joined() {
    for name in ["java-offer-multiline.log", "accept-reserve-create-launch.json", "master-log.log"]
    {
        let paste = super::sample(name);
        let lines = match name.starts_with("master") {
            true => paste.clone(),
            false => paste.split_whitespace().collect::<Vec<_>>().join(" "),
        };
        let rows = lines.lines().flat_map(|line| line.as_bytes().chunks(80));
        let cut = String::from_utf8(rows.collect::<Vec<_>>().join(&b'\n')).unwrap();
        assert_eq!(read(&cut).scenario, read(&paste).scenario, "{name}");
    }
}
