#![cfg(test)]

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use offerlab_interop::export::{self, ExportError, Format, Options};
use offerlab_interop::v1::write::{Sender, Spelling};
use offerlab_interop::v1::{call, events::Transcriber, read};
use offerlab_model::AgentId;
use offerlab_scenario::Run;
use serde_json::{Value as Json, json};

const HOSTILE: &str = r#"offerlab 1
title <script>alert("&")</script> ]]> #59; %%{init}%% $$x$$
agent end cpus:4;mem:8192
framework shop role it%27s%24%28echo%29%60echo%60%5C
settle
shop accept o1
  reserve %3Cb%3E%26%3B%0Aend%00 cpus:1
  launch %27%3Becho%20no%3B%27%22 cpus:1;mem:64
settle
"#;

/// The fields of each event in recordings of real Mesos. Those with `?` came and went.
/// Free text, addresses and container details are left out, here and in the export.
const RECORDED: [(&str, &str); 8] = [
    ("SUBSCRIBED", "framework_id heartbeat_interval_seconds"),
    ("OFFERS", "id framework_id agent_id hostname resources executor_ids? allocation_info"),
    ("RESCIND", "offer_id"),
    ("UPDATE", "task_id state source reason? agent_id executor_id? timestamp uuid"),
    ("SOURCE_MASTER", "task_id state source reason agent_id timestamp unreachable_time?"),
    (
        "UPDATE_OPERATION_STATUS",
        "operation_id state converted_resources? uuid? agent_id? resource_provider_id?",
    ),
    ("FAILURE", "agent_id executor_id? status?"),
    ("ERROR", "message"),
];

fn in_repository(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// The scenarios that restate runs of real Mesos.
fn restated() -> impl Iterator<Item = Run> {
    let files = fs::read_dir(in_repository("tests/scenarios")).unwrap().map(|e| e.unwrap().path());
    let files = files.filter(|path| path.extension().is_some_and(|end| end == "offerlab"));
    files.map(|path| open(&fs::read_to_string(path).unwrap()))
}

fn open(text: &str) -> Run {
    let run = Run::open(text).unwrap();
    assert_eq!(run.problems().next(), None);
    run
}

fn text(run: &Run, format: Format) -> String {
    export::export(run, format, &Options::default()).unwrap()
}

fn accept(run: &Run, number: usize) -> Json {
    let options = Options { accept: Some(number), ..Options::default() };
    export::export(run, Format::Accept, &options).unwrap().parse().unwrap()
}

fn events(run: &Run) -> Vec<Json> {
    text(run, Format::Events).lines().map(|line| line.parse().unwrap()).collect()
}

/// Without what the model does not keep: commands, mount points, order, and a fourth decimal.
fn modelled(json: &Json) -> Json {
    match json {
        Json::Object(fields) => Json::Object(
            (fields.iter())
                .map(|(key, value)| match (key.as_str(), modelled(value)) {
                    ("command" | "container_path", _) => (key.clone(), true.into()),
                    ("labels", Json::Array(mut labels)) => {
                        labels.sort_by_key(Json::to_string);
                        (key.clone(), labels.into())
                    }
                    ("range", _) => {
                        let ends = value.as_array().unwrap().iter();
                        let ends =
                            ends.map(|one| ["begin", "end"].map(|end| one[end].as_u64().unwrap()));
                        let mut members: Vec<_> =
                            ends.flat_map(|[begin, end]| begin..=end).collect();
                        members.sort();
                        (key.clone(), members.into())
                    }
                    (_, value) => (key.clone(), value),
                })
                .collect(),
        ),
        Json::Array(items) => items.iter().map(modelled).collect(),
        Json::Number(number) => number.as_f64().map(|n| (n * 1000.0).round()).into(),
        other => other.clone(),
    }
}

#[test]
fn operations_that_real_mesos_finished_or_launched_are_written_as_they_were_sent() {
    let (framework, agent) = ("f1".into(), AgentId::first("a1".into()));
    let sender = Sender { framework, agent, spelling: Spelling::default() };
    let mut kinds = BTreeMap::new();
    for case in fs::read_to_string(in_repository("tests/corpus/accept.jsonl")).unwrap().lines() {
        for step in case.parse::<Json>().unwrap()["steps"].as_array().unwrap() {
            for sent in step["operations"].as_array().into_iter().flatten() {
                let Ok(operation) = read::operation(sent) else { continue };
                let first_heard = |of: &str, id: &str| &step["see"][of][id][0];
                let went_well = match operation.tasks() {
                    [] => first_heard("operations", &operation.name) == "OPERATION_FINISHED",
                    all => {
                        all.iter().all(|task| first_heard("tasks", &task.id)[0] == "TASK_RUNNING")
                    }
                };
                if went_well {
                    assert_eq!(modelled(&sender.operation(&operation)), modelled(sent));
                    kinds.insert(operation.operation_type(), ());
                }
            }
        }
    }
    assert_eq!(kinds.len(), offerlab_model::OperationType::ALL.len());
}

#[test]
fn an_exported_accept_reads_back_to_a_step_that_exports_the_same() {
    let mut compared = 0;
    for mut run in restated() {
        for step in 1..=run.branch().len() {
            run.go_to(0, step - 1);
            let (mut before, count) = (run.clone(), export::accepts(&run).len());
            run.go_to(0, step);
            if export::accepts(&run).len() > count {
                let json = accept(&run, count + 1);
                let steps = call::steps(json.clone(), &before, &Transcriber::default()).unwrap();
                before.play(&steps[0].to_string()).unwrap();
                assert_eq!(accept(&before, count + 1), json);
                compared += 1;
            }
        }
    }
    assert!(compared > 100, "{compared}");
}

#[test]
fn a_framework_gets_the_format_that_its_capabilities_ask_for() {
    let reserved = |options: &str| {
        let run = open(&format!(
            "offerlab 1\nagent a1 cpus:1;mem:64\nframework f role db principal ops {options}\n\
             settle\nf accept o1\nreserve r1 cpus:1 no-id\nsettle"
        ));
        let sent = accept(&run, 1)["accept"]["operations"][0]["reserve"]["resources"][0].take();
        let offered = events(&run).pop().unwrap()["offers"]["offers"][0]["resources"].take();
        assert!(offered.as_array().unwrap().contains(&sent), "{offered}");
        sent
    };
    let old = json!({"name": "cpus", "type": "SCALAR", "scalar": {"value": 1},
        "role": "db", "reservation": {"principal": "ops"}});
    assert_eq!(reserved("single-role"), old);
    assert_eq!(reserved("")["allocation_info"], json!({"role": "db"}));
    let new = reserved("refinement");
    assert_eq!(new["reservations"], json!([{"type": "DYNAMIC", "role": "db", "principal": "ops"}]));
    assert_eq!(new.get("role"), None);
}

#[test]
fn events_have_the_fields_of_recorded_ones() {
    let mut seen = BTreeMap::new();
    for event in restated().flat_map(|run| events(&run)) {
        let kind = event["type"].as_str().unwrap();
        let body = &event[kind.to_ascii_lowercase()];
        let body = [&body["offers"][0], &body["status"]]
            .into_iter()
            .find(|inner| inner.is_object())
            .unwrap_or(body);
        let kind = if body["source"] == "SOURCE_MASTER" { "SOURCE_MASTER" } else { kind };
        let (kind, fields) = RECORDED.iter().find(|(known, _)| *known == kind).unwrap();
        let expected = fields.split(' ').filter_map(|field| match field.strip_suffix('?') {
            Some(optional) => body.get(optional).map(|_| optional),
            None => Some(field),
        });
        assert!(expected.eq(body.as_object().unwrap().keys()), "{event}");
        seen.insert(kind, ());
    }
    assert_eq!(seen.len(), RECORDED.len());
}

#[test]
fn a_uuid_is_valid_and_belongs_to_one_status() {
    let mut repeats = 0;
    for run in restated() {
        let mut statuses = BTreeMap::new();
        for event in events(&run) {
            let uuids = [
                &event["update"]["status"]["uuid"],
                &event["update_operation_status"]["status"]["uuid"]["value"],
            ];
            let Some(uuid) = uuids.into_iter().find_map(Json::as_str) else { continue };
            let bytes = BASE64_STANDARD.decode(uuid).unwrap();
            assert_eq!((bytes.len(), bytes[6] >> 4), (16, 4));
            if let Some(earlier) = statuses.insert(bytes, event.clone()) {
                assert_eq!(earlier, event);
                repeats += 1;
            }
        }
    }
    assert!(repeats > 0);
}

#[test]
fn everything_stops_at_the_cursor() {
    let mut run = open(HOSTILE);
    run.go_to(0, 1);
    assert_eq!(events(&run).len(), 2);
    assert_eq!(text(&run, Format::Mermaid).matches("->>").count(), 1);
    let refusal = export::export(&run, Format::Curl, &Options::default());
    assert_eq!(refusal, Err(ExportError::NoAccept { framework: None }));
}

#[cfg(unix)]
#[test]
fn a_shell_passes_the_call_to_curl_unchanged() {
    let run = open(HOSTILE);
    let options = Options { master: Some("localhost:1/$(echo)'/".into()), ..Options::default() };
    let command = export::export(&run, Format::Curl, &options).unwrap();
    let script = format!("curl() {{ printf '%s\\0' \"$@\"; }}\nMESOS_STREAM_ID=s1\n{command}");
    let output = std::process::Command::new("sh").args(["-c", &script]).output().unwrap();
    let output = String::from_utf8(output.stdout).unwrap();
    let expected = [
        ["-i", "-X", "POST", "http://localhost:1/$(echo)'/api/v1/scheduler"].join("\0"),
        ["-H", "Content-Type: application/json", "-H", "Mesos-Stream-Id: s1"].join("\0"),
        ["-d", text(&run, Format::Accept).trim_end(), ""].join("\0"),
    ];
    assert_eq!(output, expected.join("\0"));
    assert!(output.contains("';echo no;'") && output.contains("it's$(echo)`echo`"));
}

#[test]
fn text_in_an_svg_stays_text() {
    let run = open(HOSTILE);
    let svg = text(&run, Format::Svg);
    let document = roxmltree::Document::parse(&svg).unwrap();
    let elements: Vec<_> = document.descendants().filter(|node| node.is_element()).collect();
    let known = ["svg", "title", "rect", "path", "text"];
    assert!(elements.iter().all(|element| known.contains(&element.tag_name().name())));
    let texts: Vec<_> = elements.iter().filter_map(|element| element.text()).collect();
    assert!(texts.contains(&run.title().unwrap()));
    assert!(texts.contains(&"RESERVE <b>&;\u{fffd}end\u{fffd}"), "{texts:?}");
}

#[test]
fn text_in_mermaid_stays_text() {
    let mermaid = text(&open(HOSTILE), Format::Mermaid);
    assert!(mermaid.contains("title #60;script#62;alert(#34;#38;#34;)"), "{mermaid}");
    assert!(mermaid.contains("participant A2 as Agent end"));
    assert!(mermaid.contains("M->>A2: RESERVE #60;b#62;#38;#59;\u{fffd}end"));
    assert!(!mermaid.contains(['<', '%', '$', '`', '\0']));
    assert_eq!(mermaid.matches('#').count(), mermaid.matches(';').count());
}

#[test]
fn the_npm_package_ships_the_run_that_the_gallery_has() {
    let [shipped, own] = ["crates/js/npm/examples", "web/scenarios"].map(|folder| {
        fs::read_to_string(in_repository(folder).join("provider-fails-reserve.offerlab"))
    });
    assert_eq!(shipped.unwrap(), own.unwrap());
}

#[test]
fn no_export_can_turn_its_text_around() {
    let run = open(
        "offerlab 1\ntitle a\u{202e}b\u{9b}\nagent a1 cpus:4\nframework f role r\nsettle\nf accept o1\n  \
         launch t%E2%80%AE%C2%9B%E2%81%A6 cpus:1\nsettle\n",
    );
    for &format in Format::ALL.iter() {
        assert!(!text(&run, format).contains(['\u{202e}', '\u{9b}', '\u{2066}']), "{format:?}");
    }
    assert!(text(&run, Format::Accept).contains(r"t\u202e\u009b\u2066"));
    assert_eq!(
        text(&open(&text(&run, Format::Scenario)), Format::Accept),
        text(&run, Format::Accept)
    );
}
