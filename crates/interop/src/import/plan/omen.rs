//! Signs in a paste that something went wrong, which name no task or operation.

pub(in crate::import) struct Omen {
    /// Whether it is about a task, or about an operation. `None` for a whole call.
    pub(in crate::import) is_of_task: Option<bool>,
    /// Why nothing that it may be about can be called applied, and what to paste.
    pub(in crate::import) doubt: String,
}

impl Omen {
    /// `words` are a state, or a part of an HTTP response.
    pub(in crate::import) fn on_line(line: usize, words: &str) -> Self {
        let starts = |word| words.to_ascii_lowercase().starts_with(word);
        let (is_of_task, rest) = match (starts("task"), starts("operation")) {
            (true, _) => {
                (Some(true), "this task's. Paste that status with its task id and its `message`")
            }
            (_, true) => {
                (Some(false), "this operation's. Paste that status with its id and its `message`")
            }
            _ => (
                None,
                "the answer to this call. If so, the master did nothing with it, and the \
                         body of that answer says why",
            ),
        };
        Self { is_of_task, doubt: format!("Line {line} speaks of `{words}`, which may be {rest}.") }
    }
}
