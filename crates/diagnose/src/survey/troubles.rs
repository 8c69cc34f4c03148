//! What went wrong, in the log's own account, and its tally by cause.

use offerlab_model::{OperationState, TaskState};
use offerlab_wire::Narrowing;

use super::Cite;
use crate::said::{Said, Side};

const MOST_CAUSES: usize = 100;
const EXAMPLES: usize = 3;
const OTHER_CAUSES: &str = "Other causes";
const QUOTED_CHARACTERS: usize = 600;

/// What an earlier line has said about why a task will end badly.
#[derive(Clone)]
pub(crate) struct Omen {
    pub(crate) cause: &'static str,
    pub(crate) detail: String,
    pub(crate) cite: Cite,
}

impl Omen {
    pub(crate) fn of(said: Said, cite: Cite) -> Option<Self> {
        let (cause, detail) = match said {
            Said::Missing(_) => {
                ("the agent did not know the task when it came back", String::new())
            }
            Said::UnknownResource { resource } => (
                "the agent does not know a reservation or a volume that the task uses",
                format!(": {}", quote(resource)),
            ),
            _ => return None,
        };
        Some(Self { cause, detail, cite })
    }
}

pub(crate) fn is_bad(state: TaskState) -> bool {
    use TaskState::*;
    !matches!(state, Staging | Starting | Running | Finished | Killed | Unknown)
}

pub(crate) fn quote(text: &str) -> String {
    let mut start: String = text.trim().chars().take(QUOTED_CHARACTERS).collect();
    start.extend(text.trim().chars().nth(QUOTED_CHARACTERS).map(|_| '…'));
    format!("`{}`", start.replace('`', "'"))
}

/// The first plain words of a message, which are the same whatever it is about.
fn gist(why: &str) -> String {
    if why.contains("than available") || why.contains("does not contain") {
        return "the offer does not hold what is asked for".to_owned();
    }
    let is_plain = |word: &&str| word.trim_end_matches([':', ',']).chars().all(char::is_alphabetic);
    let words: Vec<_> = why.split(' ').filter(is_plain).take(10).collect();
    words.join(" ").trim_end_matches([':', ',']).to_owned()
}

/// The cause, and a sentence about this case of it.
pub(super) fn trouble(side: Side, said: Said, omen: Option<&Omen>) -> Option<(String, String)> {
    use Said::*;
    let both = |text: &str| (text.to_owned(), format!("{text}."));
    let who = if side == Side::Master { "The master" } else { "An agent" };
    Some(match said {
        Aborted(why) => (format!("{who} aborted"), format!("{who} aborted: {}.", quote(why))),
        Started => both(&format!("{who} started again")),
        Disconnected => both("An agent disconnected"),
        ProviderLeft(_) => both("A resource provider disconnected"),
        MarkedGone => both("An operator marked an agent as gone"),
        FrameworkLeft(_) => both("A framework disconnected"),
        FrameworkTimedOut => both("A framework was removed when its failover timeout ran out"),
        Unreachable(why) => {
            let cause = "An agent was marked unreachable";
            (cause.to_owned(), format!("{cause}: {}.", quote(why)))
        }
        InvalidOffers(why) => (
            format!("The master refused an ACCEPT: {}", gist(why)),
            format!("The master refused an ACCEPT: {}.", quote(why)),
        ),
        Refused { kind, why } => (
            format!("The master refused {kind}: {}", gist(why)),
            format!("The master refused a {kind}: {}.", quote(why)),
        ),
        Verdict { task, state, why } if is_bad(state) => {
            let verb = if state == TaskState::Error { "refused" } else { "reported" };
            (
                format!("{} from the master: {}", state.as_str(), gist(why)),
                format!("`{task}` was {verb} with {}: {}.", state.as_str(), quote(why)),
            )
        }
        TaskStatus { task, state } if is_bad(state) => {
            let cause = omen.map_or(String::new(), |omen| format!(": {}", omen.cause));
            let (state, detail) = (state.as_str(), omen.map_or("", |omen| &omen.detail));
            (
                format!("{state} from an agent{cause}"),
                format!("`{task}` failed with {state}{cause}{detail}."),
            )
        }
        OperationStatus { id, uuid, state }
            if state.is_terminal() && state != OperationState::Finished =>
        {
            let name = if id.is_empty() { uuid } else { id };
            (
                state.as_str().to_owned(),
                format!("Operation `{name}` ended with {}.", state.as_str()),
            )
        }
        _ => return None,
    })
}

pub(crate) struct Case {
    pub(crate) text: String,
    pub(crate) cites: Vec<Cite>,
    pub(crate) narrowing: Narrowing,
}

pub(crate) struct Group {
    pub(crate) cause: String,
    pub(crate) count: usize,
    pub(crate) examples: Vec<Case>,
}

#[derive(Default)]
pub(crate) struct Tally(pub(crate) Vec<Group>);

impl Tally {
    pub(super) fn add(&mut self, cause: String, case: Case) {
        let is_new = self.0.iter().all(|group| group.cause != cause);
        let cause =
            if is_new && self.0.len() >= MOST_CAUSES { OTHER_CAUSES.to_owned() } else { cause };
        match self.0.iter_mut().find(|group| group.cause == cause) {
            Some(group) => {
                group.count += 1;
                group.examples.extend((group.examples.len() < EXAMPLES).then_some(case));
            }
            None => self.0.push(Group { cause, count: 1, examples: vec![case] }),
        }
    }
}
