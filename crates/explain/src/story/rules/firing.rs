//! The rules that fired in one turn, and what each did.

use offerlab_model::{Call, Fact, Message, Operation};
use offerlab_resources::Name;
use offerlab_scenario::Names;

use crate::story::line::{join, span};
use crate::story::scene::Scene;

/// A longer heading is cut, to keep the story short.
const HEADING_CHARS: usize = 110;

struct Firing<'a> {
    heading: Name,
    instance: usize,
    from: Name,
    to: Name,
    calls: Vec<&'a Call>,
}

fn firings<'a>(facts: &[&'a Fact]) -> Vec<Firing<'a>> {
    let mut all = Vec::new();
    for &fact in facts {
        match fact {
            &Fact::Ruled { heading, instance, from, to } => {
                all.push(Firing { heading, instance, from, to, calls: Vec::new() });
            }
            Fact::Sent { message, .. } => {
                if let (Message::Call(call), Some(last)) = (&**message, all.last_mut()) {
                    last.calls.push(call);
                }
            }
            _ => {}
        }
    }
    all
}

/// Sets `rule`, `gist` and `deeds`. A second rule takes the place of the `remark`.
pub(super) fn tell(s: &mut Scene, has_instances: bool) -> Option<()> {
    let all = firings(&s.own);
    let (first, last) = (all.first()?, all.last()?);
    s.slots.set("rule", &last.quoted());
    s.slots.set("deeds", &format_args!(", and {}", first.story(has_instances, "", s.names)));
    if let Some(second) = all.get(1) {
        let more = match all.len() - 2 {
            0 => String::new(),
            1 => "; one more rule fires after that".to_owned(),
            rest => format!("; {rest} more rules fire after that"),
        };
        let story = second.story(has_instances, "it ", s.names);
        s.slots.set("remark", &format_args!(" Then {story}{more}."));
    }
    // The row has room for one rule: the last that changes a state, if any does.
    let main = all.iter().rfind(|one| one.from != one.to).unwrap_or(first);
    let mut gist = main.gist(has_instances);
    if all.len() > 1 {
        gist += &format!(" (+{})", crate::count(all.len() - 1, "rule"));
    }
    s.slots.set("gist", &gist);
    Some(())
}

impl Firing<'_> {
    fn quoted(&self) -> String {
        match self.heading.char_indices().nth(HEADING_CHARS) {
            Some((end, _)) => format!("“{}…”", self.heading[..end].trim_end()),
            None => format!("“{}”", self.heading),
        }
    }

    /// `follows the rule “…”: it sends REVIVE, and goes from New to Ready`.
    fn story(&self, has_instances: bool, subject: &str, names: &Names) -> String {
        let subject =
            if has_instances { format!("instance {} ", self.instance + 1) } else { subject.into() };
        let calls: Vec<_> = self.calls.iter().map(|call| in_full(call, names)).collect();
        let calls = if calls.is_empty() { "nothing".to_owned() } else { calls.join(", then ") };
        let change = match self.from == self.to {
            true => format!("stays in {}", self.from),
            false => format!("goes from {} to {}", self.from, self.to),
        };
        format!("{subject}follows the rule {}: it sends {calls}, and {change}", self.quoted())
    }

    /// `now Reserving`, or with no change of state `accepts`. A note has no room for both.
    fn gist(&self, has_instances: bool) -> String {
        let weighty = self.calls.iter().find(|call| call.acknowledges().is_none());
        let deed = weighty.or(self.calls.first()).map(|call| in_short(call));
        let who = if has_instances { format!("#{} ", self.instance + 1) } else { String::new() };
        match (deed, self.from == self.to) {
            (Some(deed), true) => deed,
            (None, true) => format!("{who}stays in {}", self.to),
            (_, false) => format!("{who}now {}", self.to),
        }
    }
}

fn in_short(call: &Call) -> String {
    let words = match call {
        Call::Decline { refuse: Some(time), .. } => return format!("declines for {}", span(*time)),
        Call::Accept(_) => "accepts",
        Call::Decline { .. } => "declines",
        Call::Suppress(_) => "suppresses",
        Call::Revive(_) => "revives",
        Call::UpdateFramework { .. } => "unsuppresses",
        Call::Subscribe { .. } => "subscribes",
        Call::Teardown => "tears down",
        Call::Kill(_) => "kills",
        Call::Reconcile(_) | Call::ReconcileOperations(_) => "reconciles",
        _ => "acknowledges",
    };
    words.to_owned()
}

fn in_full(call: &Call, names: &Names) -> String {
    let filter = |refuse: Option<_>| match refuse {
        Some(offerlab_model::Millis(0)) => "no filter".to_owned(),
        Some(time) => format!("filter {}", span(time)),
        None => "default filter".to_owned(),
    };
    let offers = |ids: &[_]| join(&ids.iter().map(|&id| names.of(id)).collect::<Vec<_>>(), ", ");
    let about = |name: Option<Name>| format!(" for {}", name.map_or("all", |name| name.as_str()));
    let detail = match call {
        Call::Accept(accept) => {
            let operations: Vec<_> = accept.operations.iter().map(operation).collect();
            let asked =
                if operations.is_empty() { "no operation".into() } else { join(&operations, ", ") };
            format!(" {} ({asked}; {})", offers(&accept.offers), filter(accept.refuse))
        }
        Call::Decline { offers: ids, refuse } => format!(" {} ({})", offers(ids), filter(*refuse)),
        Call::Kill(query) => about(Some(query.task)),
        Call::Reconcile(queries) => about(queries.first().map(|query| query.task)),
        Call::ReconcileOperations(queries) => about(queries.first().map(|query| query.id)),
        Call::UpdateFramework { .. } => " with no role suppressed".to_owned(),
        _ => String::new(),
    };
    call.wire_name().to_owned() + &detail
}

fn operation(operation: &Operation) -> Name {
    Name::new(&[operation.operation_type().as_str(), &operation.name].join(" "))
}
