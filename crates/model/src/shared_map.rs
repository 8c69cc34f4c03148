//! A sorted map whose copies share all but what was changed, for what grows with the roles.
//!
//! A run keeps the world after every step, so copying such a map whole would cost the square of
//! its size. This is a treap whose priorities are hashes of the keys. Equal maps therefore have
//! one shape, and the derived `Eq` and `Hash` are right. A library's tree would not fit the page.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct SharedMap<K, V>(Option<Arc<Node<K, V>>>);

#[derive(Clone, PartialEq, Eq, Hash)]
struct Node<K, V> {
    key: K,
    value: V,
    /// No child's is higher.
    priority: u64,
    before: SharedMap<K, V>,
    after: SharedMap<K, V>,
}

impl<K, V> Default for SharedMap<K, V> {
    fn default() -> Self {
        Self(None)
    }
}

/// Not the tree, whose shape differs between processes, as the hashes of names do.
impl<K: Copy + Ord + Hash + fmt::Debug, V: Clone + fmt::Debug> fmt::Debug for SharedMap<K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

impl<K: Copy + Ord + Hash, V: Clone> SharedMap<K, V> {
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn get(&self, key: &K) -> Option<&V> {
        let mut node = self.0.as_ref()?;
        loop {
            node = match key.cmp(&node.key) {
                Less => node.before.0.as_ref()?,
                Greater => node.after.0.as_ref()?,
                Equal => return Some(&node.value),
            };
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&K, &V)> {
        let (mut above, mut next) = (Vec::new(), self);
        std::iter::from_fn(move || {
            while let Some(node) = &next.0 {
                above.push(node);
                next = &node.before;
            }
            let node = above.pop()?;
            next = &node.after;
            Some((&node.key, &node.value))
        })
    }

    pub fn insert(&mut self, key: K, value: V) {
        let mut hasher = DefaultHasher::new();
        key.hash(&mut hasher);
        self.place(key, value, hasher.finish());
    }

    pub fn remove(&mut self, key: &K) {
        let Some(node) = self.0.as_mut().map(Arc::make_mut) else { return };
        match key.cmp(&node.key) {
            Less => node.before.remove(key),
            Greater => node.after.remove(key),
            Equal => *self = node.before.take().join(node.after.take()),
        }
    }

    fn take(&mut self) -> Self {
        Self(self.0.take())
    }

    fn place(&mut self, key: K, value: V, priority: u64) {
        match self.0.as_mut().filter(|node| node.priority >= priority).map(Arc::make_mut) {
            Some(node) => match key.cmp(&node.key) {
                Less => node.before.place(key, value, priority),
                Greater => node.after.place(key, value, priority),
                Equal => node.value = value,
            },
            None => {
                let (before, after) = self.take().split(&key);
                self.0 = Some(Arc::new(Node { key, value, priority, before, after }));
            }
        }
    }

    /// Around a key that it does not hold.
    fn split(mut self, key: &K) -> (Self, Self) {
        let Some(node) = self.0.as_mut().map(Arc::make_mut) else { return Default::default() };
        let other;
        if node.key < *key {
            (node.after, other) = node.after.take().split(key);
            (self, other)
        } else {
            (other, node.before) = node.before.take().split(key);
            (other, self)
        }
    }

    /// With a map of only greater keys.
    fn join(mut self, mut later: Self) -> Self {
        match (&mut self.0, &mut later.0) {
            (Some(own), Some(other)) if own.priority >= other.priority => {
                let own = Arc::make_mut(own);
                own.after = own.after.take().join(later);
                self
            }
            (Some(_), Some(other)) => {
                let other = Arc::make_mut(other);
                other.before = self.join(other.before.take());
                later
            }
            (Some(_), None) => self,
            (None, _) => later,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;

    use super::SharedMap;

    proptest! {
        #[test]
        fn every_copy_agrees_with_a_b_tree(edits in prop::collection::vec((0..40_u8, any::<Option<u8>>()), 0..120)) {
            let mut copies = vec![(SharedMap::default(), BTreeMap::new())];
            for (key, value) in edits {
                let (mut map, mut tree) = copies.last().unwrap().clone();
                match value {
                    Some(value) => _ = (map.insert(key, value), tree.insert(key, value)),
                    None => _ = (map.remove(&key), tree.remove(&key)),
                }
                copies.push((map, tree));
            }
            for (map, tree) in copies {
                prop_assert!(map.iter().eq(&tree) && (0..40).all(|key| map.get(&key) == tree.get(&key)));
                let mut afresh = SharedMap::default();
                tree.into_iter().for_each(|(key, value)| afresh.insert(key, value));
                prop_assert_eq!(map, afresh);
            }
        }
    }
}
