//! Spellings of each form that no sample has.

use offerlab_interop::export::{self, Format};
use offerlab_interop::import::Options;
use offerlab_scenario::{Run, link};

use super::{messages, read, sample, steps, try_with};

const CPUS: &str = r#"{"name":"cpus","type":"SCALAR","scalar":{"value":2},"role":"db","reservation":{"principal":"ops"}}"#;
const RESERVE: &str = "reserve op1 cpus(db,ops):2 verbatim";

fn accept() -> String {
    format!(
        r#"{{"framework_id":{{"value":"f"}},"type":"ACCEPT","accept":{{"offer_ids":[{{"value":"o"}}],"operations":[{{"type":"RESERVE","reserve":{{"resources":[{CPUS}]}}}}]}}}}"#
    )
}

fn chunks(text: &str) -> String {
    let chunks = text.as_bytes().chunks(50).map(String::from_utf8_lossy);
    chunks.map(|chunk| format!("{:x}\r\n{chunk}\r\n", chunk.len())).collect()
}

#[test]
fn a_log_may_have_its_newest_line_first() {
    let log = sample("master-log.log");
    let upwards = read(&log.lines().rev().collect::<Vec<_>>().join("\n"));
    assert_eq!(
        (&upwards.scenario, upwards.understood[0].line),
        (&read(&log).scenario, log.lines().count())
    );
}

#[test]
fn one_reserve_reads_the_same_in_every_form() {
    let json = accept();
    let text = r#"type: RESERVE reserve { resources { name: "cpus" type: SCALAR scalar { value: 2.0 } role: "db" reservation { principal: "ops" } } }"#;
    let head =
        "POST /api/v1/scheduler HTTP/1.1\r\nHost: master:5050\r\nContent-Type: application/json";
    for paste in [
        json.clone(),
        format!("{head}\r\nMesos-Stream-Id: s\r\n\r\n{json}"),
        format!("$ curl -X POST master:5050/api/v1/scheduler \\\n  --data-raw '{json}' | jq ."),
        format!(
            "curl.exe ^\n -d \"{}\" http://master:5050/api/v1/scheduler",
            json.replace('"', "\\\"")
        ),
        format!("{}\n{json}", json.len()),
        format!("{head}\r\nTransfer-Encoding: chunked\r\n\r\n{}0\r\n\r\n", chunks(&json)),
        serde_json::json!({"level": "debug", "msg": format!("sending {json}")}).to_string(),
        format!("DEBUG:pymesos:sending {}", json.replace('"', "'")),
        json.replace("2}", "\"2\"}").replace(['[', ']'], ""),
        serde_json::json!({"log": format!("sent {json}\n"), "stream": "stdout"}).to_string(),
        format!("INFO  2018-02-01 10:00:00,001 [pool-1] OfferAccepter:log(91):   {text}"),
        text.replace(" {", ":<").replace('}', ">"),
        text.replace(" { ", " {\n").replace(" }", "\n}"),
        format!(r#"type: ACCEPT accept {{ offer_ids {{ value: "o" }} operations {{ {text} }} }}"#),
        "I0312 09:31:07.402913   840 master.cpp:1] Applying RESERVE operation for resources \
         cpus(db, ops):2 from framework f (f) at s@1.2.3.4:1 to slave S1 at slave(1)@1.2.3.4:2 (h)"
            .to_owned(),
    ] {
        assert_eq!(steps(&read(&paste))[1..], [format!("{RESERVE} no-id")], "{paste}");
    }
}

#[test]
fn an_operators_reserve_reads_the_same_in_every_form() {
    let encoded: String = format!("[{CPUS}]").bytes().map(|byte| format!("%{byte:02X}")).collect();
    for paste in [
        format!(
            "curl -i -d slaveId=a1 -d resources='[{CPUS}]' -X POST http://m:5050/master/reserve"
        ),
        format!("curl m/master/reserve --data 'slaveId=a1&resources={encoded}'"),
        format!("POST /master/reserve HTTP/1.1\nHost: m\n\nslaveId=a1&resources={encoded}"),
        format!(
            r#"{{"type":"RESERVE_RESOURCES","reserve_resources":{{"agent_id":{{"value":"a1"}},"resources":[{CPUS}]}}}}"#
        ),
    ] {
        let imported = read(&paste);
        assert_eq!(steps(&imported), [format!("operator on a1 {RESERVE}")], "{paste}");
        assert_eq!(imported.objections, [], "{paste}");
    }
}

#[test]
fn an_agent_reads_the_same_in_every_form() {
    let json = r#"[{"name":"cpus","type":"SCALAR","scalar":{"value":4}},{"name":"disk","type":"SCALAR","scalar":{"value":1200000},"role":"db"}]"#;
    let summary = r#""resources":{"cpus":4.0,"disk":1200000.0,"gpus":0.0},"unreserved_resources":{"cpus":4.0},"reserved_resources":{"db":{"disk":1200000.0}}"#;
    for paste in [
        "cpus:4;disk(db):1200000".to_owned(),
        "MESOS_RESOURCES=\"cpus(*):4; disk(db):1200000;\"".to_owned(),
        "mesos-agent --default_role=db --resources='cpus(*):4;disk:1200000' --port=5051".to_owned(),
        format!("mesos-agent --resources='{json}'"),
        "cpus(*):4; disk(db):1.2e+06".to_owned(),
        "cpus:4; disk(reservations: [(STATIC,db)]):1.2e+06".to_owned(),
        format!(
            r#"{{"version":"1.9.0","slaves":[{{"id":"a1","hostname":"h",{summary}}}],"frameworks":[]}}"#
        ),
        format!(
            r#"{{"type":"GET_AGENTS","get_agents":{{"agents":[{{"agent_info":{{"id":{{"value":"a1"}}}},"total_resources":{json}}}]}}}}"#
        ),
    ] {
        let scenario = read(&paste).scenario;
        assert!(scenario.contains("\nagent a1 cpus:4;disk(db):1200000\n"), "{paste}\n{scenario}");
    }
}

#[test]
fn what_can_be_read_is_kept_apart_from_what_mesos_would_take() {
    assert_eq!(read(&accept()).objections, []);
    for (paste, objection) in [
        (accept().replace("}]}}]", "},]}}]"), "trailing commas"),
        (accept().replace('"', "”"), "curly quotes"),
        (accept().replace("offer_ids", "offerIds"), "`offerIds`"),
        (format!("curl m -H 'Content-Type: application/json' -d '{}'", accept()), "Stream-Id"),
    ] {
        let imported = read(&paste);
        assert!(imported.objections[0].text.contains(objection), "{:?}", imported.objections);
        assert!(imported.verdicts[0].repaired, "{paste}");
        assert_eq!(messages(&imported), messages(&read(&accept())));
    }
}

#[test]
fn no_secret_is_kept() {
    let task = r#""command": {"value": "run hunter2", "environment": {"variables": [{"name": "KEY", "value": "hunter2"}]}},
        "container": {"type": "DOCKER", "docker": {"image": "hunter2"}}, "data": "hunter2",
        "labels": {"labels": [{"key": "token", "value": "hunter2"}]}, "unheard_of": "hunter2", "task_id""#;
    let call = sample("accept-reserve-create-launch.json").replace(r#""task_id""#, task);
    let url = "https://me:hunter2@master/api/v1/scheduler?token=hunter2";
    let paste = format!("curl -u me:hunter2 -H 'Authorization: token=hunter2' {url} -d '{call}'");
    let imported = read(&paste);
    assert_eq!(imported.verdicts.len(), 3);
    assert!(!serde_json::to_string(&imported).unwrap().contains("hunter2"));
    assert_eq!(link::decode(&link::encode(&imported.scenario)).unwrap(), imported.scenario);
}

#[test]
fn exported_calls_import_back_to_the_same_thing() {
    let mut compared = 0;
    for (path, text) in crate::scenarios::files_under("web/scenarios") {
        let name = path.display();
        let run = Run::open(&text).unwrap();
        for number in 1..=export::accepts(&run).len() {
            let options = export::Options { accept: Some(number), ..Default::default() };
            let [call, curl] = [Format::Accept, Format::Curl]
                .map(|it| export::export(&run, it, &options).unwrap());
            let imported =
                try_with(&call, &Options::default()).unwrap_or_else(|e| panic!("{name}: {e}"));
            assert_eq!(imported.objections, [], "{name}");
            assert_eq!(imported.scenario, read(&curl).scenario, "{name}");
            let again = Run::open(&imported.scenario).unwrap();
            let again = export::export(&again, Format::Accept, &Default::default()).unwrap();
            let [mut again, call] =
                [again, call].map(|it| it.parse::<serde_json::Value>().unwrap());
            // A call does not say that its offers are of two agents, and one agent has only one `o1`.
            if name.to_string().contains("two-agents") {
                again["accept"]["offer_ids"] = call["accept"]["offer_ids"].clone();
            }
            assert_eq!(again, call, "{name}, {number}");
            compared += 1;
        }
    }
    assert!(compared > 50, "{compared}");
}

#[test]
fn an_imported_call_keeps_the_numbers_of_its_offers() {
    for ids in [&["o7"][..], &["o5", "o2", "o9"], &["o3", "o3"], &["o2", "unknown"]] {
        let listed: Vec<_> = ids.iter().map(|id| format!(r#"{{"value":"{id}"}}"#)).collect();
        let imported = read(&accept().replace(r#"{"value":"o"}"#, &listed.join(",")));
        let call = format!("f accept {}", ids.join(","));
        assert_eq!(
            steps(&imported).iter().rev().nth(1).map(|it| it.replace(", ", ",")),
            Some(call)
        );
    }
}

#[test]
fn a_call_survives_what_loggers_editors_and_mail_do_to_it() {
    let (json, quoted) = (accept(), serde_json::to_string(&accept()).unwrap());
    let pretty = format!("{:#}", json.parse::<serde_json::Value>().unwrap());
    let lead = |lead: &dyn Fn(usize) -> String| -> String {
        pretty.lines().enumerate().map(|(at, line)| lead(at) + line + "\n").collect()
    };
    for paste in [
        format!("level=info call={quoted} attempt=1"),
        format!(r#"{{"level":"debug","body":{quoted}}}"#),
        json.replace("\":", "\"=>"),
        lead(&|_| ">".to_owned()),
        lead(&|at| format!("{:4}\t", at + 8)),
    ] {
        assert_eq!(messages(&read(&paste)), messages(&read(&json)), "{paste}");
    }
}

#[test]
fn a_message_survives_wrapping_and_markdown() {
    let message = "Task uses more resources cpus(*):1; mem(*):900 than available cpus(*):2; mem(*):64; ports(*):[1-9]";
    let status =
        format!(r#"{{"task_id":{{"value":"t"}},"state":"TASK_ERROR","message":"{message}"}}"#);
    for paste in [
        status.replace("; mem", ";\nmem"),
        status.replace("\"TASK_ERROR\"", "7"),
        message.replace("cpus(*)", "cpus(<em>)").replace("mem(*)", "mem(</em>)"),
        message.replace("(*)", "(**)").replace('[', "\\[").replace(']', "\\]"),
    ] {
        let why = read(&paste).verdicts.remove(0).why;
        assert!(why.starts_with("It needs 900 MB") && why.contains("64 MB"), "{paste}\n{why}");
    }
}

#[test]
fn a_scenario_is_not_taken_for_its_lists_of_resources() {
    let refusal = super::refusal("offerlab 1\nagent a1 cpus:4;mem:1024\n");
    assert!(refusal.message.contains("a scenario already"), "{refusal}");
}
