//! Signs in a paste that something went wrong, which name no task or operation.

pub(in crate::import) struct Omen {
    /// Whether it is about a task, or about an operation. `None` for a whole call.
    pub(in crate::import) is_of_task: Option<bool>,
    /// Why nothing that it may be about can be called applied, and what to paste.
    pub(in crate::import) doubt: String,
}

impl Omen {
    pub(in crate::import) fn on_line(line: usize, words: &str) -> Self {
        Self::of(&format!("Line {line} speaks of"), words)
    }

    /// `words` are a state, a reason, or a part of an HTTP response or of a log's line.
    pub(super) fn of(lead: &str, words: &str) -> Self {
        let starts = |word| words.to_ascii_lowercase().starts_with(word);
        let (is_of_task, rest) = match (starts("task") || starts("reason"), starts("operation")) {
            (true, _) => {
                (Some(true), "this task's. Paste that status with its task id and its `message`")
            }
            (_, true) => {
                (Some(false), "this operation's. Paste that status with its id and its `message`")
            }
            _ => (
                None,
                "about this call. If so, the master applied none of it. Paste the master's \
                         answer, or the statuses that follow the call",
            ),
        };
        Self { is_of_task, doubt: format!("{lead} `{words}`, which may be {rest}.") }
    }
}
