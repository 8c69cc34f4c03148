//! The text of the live run, as far as the server has told it.

use offerlab_scenario::Run;
use offerlab_wire::live::{RUN_PATH, Update};

#[derive(Default)]
pub(super) struct Transcript {
    revision: u64,
    head: String,
    steps: Vec<String>,
}

impl Transcript {
    /// Where to ask for what follows.
    pub(super) fn address(&self) -> String {
        format!("{RUN_PATH}?revision={}&steps={}", self.revision, self.steps.len())
    }

    /// The run after this update, unless that is `shown` still.
    pub(super) fn take(&mut self, update: Update, shown: &Run) -> Option<Run> {
        let is_sequel = update.head == self.head
            && update.from == self.steps.len()
            && update.from == shown.branch().len();
        let new_steps = update.steps.concat();
        self.steps.truncate(update.from);
        self.steps.extend(update.steps);
        (self.revision, self.head) = (update.revision, update.head);
        if is_sequel && new_steps.is_empty() {
            return None;
        }
        let continued = is_sequel.then(|| shown.clone()).and_then(|mut run| {
            run.go_to(0, usize::MAX);
            run.play(&new_steps).ok().map(|()| run)
        });
        continued.or_else(|| Run::open(&(self.head.clone() + &self.steps.concat())).ok())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEAD: &str = "offerlab 1\nagent a1 cpus:1\nframework shop role shop\n";

    fn update(head: &str, from: usize, steps: &[&str]) -> Update {
        let steps = steps.iter().map(|step| format!("{step}\n")).collect();
        Update { revision: 1, head: head.to_owned(), from, steps, status: Default::default() }
    }

    #[test]
    fn updates_add_up_to_the_whole_run_and_a_new_server_starts_it_again() {
        let (mut transcript, start) = (Transcript::default(), Run::open(HEAD).unwrap());
        let first = transcript.take(update(HEAD, 0, &["wait 1s"]), &start).unwrap();
        let second = transcript.take(update(HEAD, 1, &["master restart"]), &first).unwrap();
        assert_eq!(second.position(), 2);
        assert!(transcript.take(update(HEAD, 2, &[]), &second).is_none());

        let wider = format!("{HEAD}framework db role db\n");
        let third = transcript.take(update(&wider, 2, &["wait 2s"]), &second).unwrap();
        assert_eq!((third.position(), third.cluster().frameworks.len()), (3, 2));
        assert_eq!(transcript.take(update(&wider, 0, &[]), &third).unwrap().position(), 0);
    }
}
