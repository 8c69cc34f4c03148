//! A curl command or a raw HTTP request. Of its credentials, nothing is kept.

use percent_encoding::percent_decode_str;

use super::object::Parser;
use super::shell::{self, Word};
use crate::import::notes::{Flaw, Notes, Reading, excerpt};
use crate::import::tree::Node;

/// The endpoints that take a form, and the v1 operator call that each stands for.
const ENDPOINTS: [(&str, &str); 4] = [
    ("/reserve", "reserve_resources"),
    ("/unreserve", "unreserve_resources"),
    ("/create-volumes", "create_volumes"),
    ("/destroy-volumes", "destroy_volumes"),
];
const DATA_FLAGS: [&str; 7] =
    ["--data-urlencode", "--data-binary", "--data-ascii", "--data-raw", "--data", "--json", "-d"];

pub(in crate::import) struct Request {
    at: usize,
    call: Option<&'static str>,
    /// In lower case.
    headers: Vec<String>,
    body: Vec<Word>,
    /// What to go on reading after. A raw request's JSON body comes next.
    pub(in crate::import) length: usize,
    pub(in crate::import) notes: Notes,
}

/// The request at the start of `text`, if there is one.
pub(in crate::import) fn read(text: &str, at: usize) -> Option<Request> {
    let request = |form, length| {
        let mut notes = Notes::default();
        notes.form(form);
        Request { at, call: None, headers: Vec::new(), body: Vec::new(), length, notes }
    };
    if text.starts_with("curl")
        && pattern!(r#"^curl(?:\.exe)? +(?:[-\\^`"'$<]|\S*[/:]|\S+ +[-\\])"#).is_match(text)
    {
        let (words, length) = shell::words(text);
        return Some(request("curl command", length).with_words(words));
    }
    let start = Some(text).filter(|text| text.starts_with("POST "))?;
    let head = pattern!(r"^POST +(\S+) +HTTP/[\d.]+(?:\s*\n *[\w-]+: .*)*").captures(start)?;
    let mut request = request("HTTP request", head[0].len());
    request.call = endpoint(&head[1]);
    head[0].lines().skip(1).for_each(|line| request.header(line));
    if request.call.is_some() {
        let body = text[request.length..].trim_start();
        let start = text.len() - body.len();
        request.length = start + body.find("\n\n").unwrap_or(body.len());
        request.body.push(Word { at: at + start, text: text[start..request.length].to_owned() });
    }
    Some(request)
}

fn endpoint(url: &str) -> Option<&'static str> {
    let path = url.split('?').next()?.trim_end_matches(['/', ';']);
    ENDPOINTS.iter().find(|(end, _)| path.ends_with(end)).map(|&(_, call)| call)
}

impl Request {
    fn with_words(mut self, words: Vec<Word>) -> Self {
        let mut words = words.into_iter().skip(1);
        while let Some(word) = words.next() {
            let flags = DATA_FLAGS.iter().chain(&["--header", "-H", "--user", "-u"]);
            let Some(&flag) = flags.into_iter().find(|flag| word.text.starts_with(*flag)) else {
                self.call = self.call.or(endpoint(&word.text));
                continue;
            };
            let attached = word.text[flag.len()..].trim_start_matches('=');
            let value = match attached {
                "" => words.next(),
                text => Some(Word { at: word.at + flag.len(), text: text.to_owned() }),
            };
            let Some(value) = value else { break };
            match flag {
                "--header" | "-H" => self.header(&value.text),
                "--user" | "-u" => self.header("authorization:"),
                _ => self.body.push(Word { at: self.at + value.at, ..value }),
            }
            if flag == "--json" {
                self.header("content-type: application/json");
            }
        }
        self
    }

    fn header(&mut self, line: &str) {
        let header = line.trim().to_ascii_lowercase();
        if header.starts_with("authorization:") || header.starts_with("cookie:") {
            self.notes.skips.add(self.at, "The request's credentials. Nothing of them is kept.");
        } else {
            self.headers.push(header);
        }
    }

    pub(in crate::import) fn has_body(&self) -> bool {
        !self.body.is_empty()
    }

    /// The body as a v1 call.
    pub(in crate::import) fn message(&mut self) -> Reading<Node> {
        let body = std::mem::take(&mut self.body);
        if let Some(file) = body.iter().find(|word| pattern!(r"^(\w+=?)?@").is_match(&word.text)) {
            let cause = "curl reads this body from elsewhere. Paste the body itself.";
            return Err(Flaw::new(file.at, cause));
        }
        match (self.call, body.first()) {
            (Some(call), _) => self.form(call, &body),
            (None, Some(Word { at, text })) if text.trim_start().starts_with('{') => {
                let call = self.json(text, *at, None)?;
                self.check_headers(&call);
                Ok(call)
            }
            _ => Err(Flaw::new(
                self.at,
                "the body is not JSON, and the URL ends in none of /reserve, /unreserve, \
                 /create-volumes and /destroy-volumes, so there is no telling what it asks for.",
            )),
        }
    }

    /// What Mesos demands of the headers that go with this v1 call.
    pub(in crate::import) fn check_headers(&mut self, call: &Node) {
        let has = |name: &str| self.headers.iter().any(|header| header.starts_with(name));
        let is_json = |h: &String| h.starts_with("content-type") && h.contains("application/json");
        let needs_stream = call.has("framework_id") && !call.has("subscribe");
        if !self.headers.iter().any(is_json) {
            let text =
                "It lacks the header `Content-Type: application/json`, so Mesos would refuse it.";
            self.notes.objections.add(self.at, text);
        }
        if needs_stream && !has("mesos-stream-id") {
            let text = "It lacks the header `Mesos-Stream-Id`. Mesos would answer 400 Bad Request.";
            self.notes.objections.add(self.at, text);
        }
    }

    fn json(&mut self, text: &str, at: usize, field: Option<&str>) -> Reading<Node> {
        let mut parser = Parser::new(text, at);
        let node = parser.document()?;
        parser.notes.form(parser.form.unwrap_or(super::object::JSON));
        if let Some(field) = field {
            parser.notes.objections.reword("It has", &format!("The field `{field}` has"));
        }
        self.notes.absorb(parser.notes, true);
        Ok(node)
    }

    fn form(&mut self, call: &str, body: &[Word]) -> Reading<Node> {
        let mut fields = Vec::new();
        for Word { at, text } in body {
            // People leave the JSON unencoded, so only a known name after `&` starts a field.
            let start =
                pattern!(r"(?:^|&)(slaveId|agentId|slave_id|agent_id|resources|volumes|source)=");
            let starts: Vec<_> = start.captures_iter(text).filter_map(|f| f.get(1)).collect();
            for (index, name) in starts.iter().enumerate() {
                let end = starts.get(index + 1).map_or(text.len(), |next| next.start() - 1);
                let (value, at) = (&text[name.end() + 1..end], at + name.end() + 1);
                let value = match value.starts_with('%') || value.contains("%22") {
                    true => percent_decode_str(&value.replace('+', " ")).decode_utf8_lossy().into(),
                    false => value.to_owned(),
                };
                fields.push(self.form_field(name.as_str(), &value, at)?);
            }
        }
        let list = if call.ends_with("volumes") { "volumes" } else { "resources" };
        if fields.iter().all(|(name, _)| *name != list) {
            return Err(Flaw::new(self.at, format!("the request has no field `{list}=`.")));
        }
        let kind = Node::text(self.at, &call.to_ascii_uppercase());
        Ok(Node::map(self.at, vec![("type", kind), (call, Node::map(self.at, fields))]))
    }

    fn form_field<'a>(
        &mut self,
        name: &'a str,
        value: &str,
        at: usize,
    ) -> Reading<(&'a str, Node)> {
        if matches!(name, "resources" | "volumes" | "source") {
            return Ok((name, self.json(value, at, Some(name))?));
        }
        if name != "slaveId" {
            let text = format!(
                "The field is `slaveId`, not `{}`. Mesos would answer 400 Bad Request.",
                excerpt(name)
            );
            self.notes.objections.add(at, &text);
        }
        Ok(("agent_id", Node::map(at, vec![("value", Node::text(at, value.trim()))])))
    }
}
