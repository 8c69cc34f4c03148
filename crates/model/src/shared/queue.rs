//! The messages in flight on one link.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::iter::Map;
use std::ops::Index;
use std::sync::Arc;

use super::SharedMap;
use super::node::Entries;
use crate::token::{Counts, HoldsTokens};
use crate::{Message, Token};

type Entry<'a> = (&'a u64, &'a Arc<Message>);
type Messages<'a> = Map<Entries<'a, u64, Arc<Message>>, fn(Entry<'a>) -> &'a Arc<Message>>;

/// Two queues with the same messages are equal and hash alike.
#[derive(Clone, Default)]
pub struct Queue {
    /// Under consecutive numbers, so that taking the first message moves no other.
    messages: SharedMap<u64, Arc<Message>>,
    first: u64,
}

impl Queue {
    pub(crate) const fn new() -> Self {
        Self { messages: SharedMap::new(), first: 0 }
    }

    pub fn len(&self) -> usize {
        self.messages.len()
    }

    pub fn is_empty(&self) -> bool {
        self.messages.is_empty()
    }

    pub fn get(&self, position: usize) -> Option<&Arc<Message>> {
        self.messages.get(&self.number(position))
    }

    pub fn first(&self) -> Option<&Arc<Message>> {
        self.get(0)
    }

    pub fn iter(&self) -> Messages<'_> {
        self.messages.iter().map(|(_, message)| message)
    }

    pub fn contains(&self, message: &Arc<Message>) -> bool {
        self.iter().any(|queued| queued == message)
    }

    pub(crate) fn push(&mut self, message: Arc<Message>) {
        self.insert(self.len(), message);
    }

    pub(crate) fn insert(&mut self, position: usize, message: Arc<Message>) {
        let (mut number, mut displaced) = (self.number(position.min(self.len())), message);
        while let Some(next) = self.messages.insert(number, displaced) {
            (number, displaced) = (number + 1, next);
        }
    }

    pub(crate) fn remove(&mut self, position: usize) -> Option<Arc<Message>> {
        self.get(position)?;
        let mut displaced = self.messages.remove(&self.first)?;
        for number in self.first + 1..=self.number(position) {
            displaced = self.messages.insert(number, displaced)?;
        }
        self.first += 1;
        Some(displaced)
    }

    fn number(&self, position: usize) -> u64 {
        self.first.saturating_add(position as u64)
    }
}

impl Index<usize> for Queue {
    type Output = Arc<Message>;

    #[expect(clippy::expect_used, reason = "as with a slice, the caller has checked the position")]
    fn index(&self, position: usize) -> &Arc<Message> {
        self.get(position).expect("a position within the queue")
    }
}

impl<'a> IntoIterator for &'a Queue {
    type Item = &'a Arc<Message>;
    type IntoIter = Messages<'a>;

    fn into_iter(self) -> Messages<'a> {
        self.iter()
    }
}

impl FromIterator<Arc<Message>> for Queue {
    fn from_iter<I: IntoIterator<Item = Arc<Message>>>(messages: I) -> Self {
        Self { messages: (0..).zip(messages).collect(), first: 0 }
    }
}

impl PartialEq for Queue {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.iter().eq(other)
    }
}

impl Eq for Queue {}

impl Hash for Queue {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.len().hash(state);
        self.iter().for_each(|message| message.hash(state));
    }
}

impl fmt::Debug for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self).finish()
    }
}

impl HoldsTokens for Queue {
    fn visit_tokens(&self, visit: &mut impl FnMut(Token)) {
        self.messages.visit_tokens(visit);
    }

    fn recount(&self, old: &Self, counts: &mut Counts) {
        self.messages.recount(&old.messages, counts);
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn it_behaves_as_a_vector(edits in vec((0..40_usize, 0..3), 0..200)) {
            let (mut queue, mut model) = (Queue::new(), Vec::new());
            for (nth, (at, kind)) in (0..).zip(edits) {
                let message = Arc::new(Message::Rescind(Token::unknown(nth)));
                if kind == 0 {
                    assert_eq!(queue.remove(at), (at < model.len()).then(|| model.remove(at)));
                } else {
                    queue.insert(at, message.clone());
                    model.insert(at.min(model.len()), message);
                }
                assert_eq!(queue.get(at), model.get(at));
                assert_eq!(queue, model.iter().cloned().collect());
            }
        }
    }
}
