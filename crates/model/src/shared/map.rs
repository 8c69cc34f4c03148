//! A sorted map that is free to copy.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::node::{Entries, Node, WIDTH};

/// Two maps with the same entries are equal and hash alike, whatever the shapes of their trees.
#[derive(Clone)]
pub struct SharedMap<K, V> {
    root: Option<Node<K, V>>,
    len: usize,
}

impl<K, V> SharedMap<K, V> {
    pub const fn new() -> Self {
        Self { root: None, len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn clear(&mut self) {
        *self = Self::new();
    }
}

impl<K: Ord, V> SharedMap<K, V> {
    pub fn get(&self, key: &K) -> Option<&V> {
        self.root.as_ref()?.get(key)
    }

    pub fn contains_key(&self, key: &K) -> bool {
        self.get(key).is_some()
    }

    pub fn iter(&self) -> Entries<'_, K, V> {
        Entries::new(self.root.as_ref(), None)
    }

    /// From the first key that is at least `start`.
    pub fn iter_from(&self, start: K) -> Entries<'_, K, V> {
        Entries::new(self.root.as_ref(), Some(&start))
    }

    pub fn keys(&self) -> impl Iterator<Item = &K> + Clone {
        self.iter().map(|(key, _)| key)
    }

    pub fn values(&self) -> impl Iterator<Item = &V> + Clone {
        self.iter().map(|(_, value)| value)
    }

    /// Visits all entries but some that `other` has too, and the same ones are left out if the two
    /// change places. For a changed copy of `other`, it visits few.
    pub(crate) fn visit_unshared(&self, other: &Self, visit: &mut impl FnMut(&(K, V))) {
        self.root.iter().for_each(|root| root.visit_unshared(other.root.as_ref(), visit));
    }
}

impl<K: Ord + Clone, V: Clone> SharedMap<K, V> {
    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        self.root.as_mut().filter(|root| root.get(key).is_some())?.get_mut(key)
    }

    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        if let Some(old) = self.get_mut(&key) {
            return Some(std::mem::replace(old, value));
        }
        match &mut self.root {
            Some(root) => root.add_to_root(key, value),
            None => self.root = Some(Node::Leaf([(key, value)].into())),
        }
        self.len += 1;
        None
    }

    pub fn remove(&mut self, key: &K) -> Option<V> {
        let root = self.root.as_ref()?;
        let value = root.get(key)?.clone();
        self.root = root.without(key).map(Node::lowered);
        self.len -= 1;
        Some(value)
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&K, &V) -> bool) {
        for (key, _) in self.clone().iter().filter(|(key, value)| !keep(key, value)) {
            self.remove(key);
        }
    }

    /// A map of these entries, which come in order. It shares what it can with this one.
    pub fn updated_to<'a>(&'a self, entries: impl Iterator<Item = (&'a K, &'a V)>) -> Self
    where
        V: PartialEq,
    {
        let (mut map, mut old) = (self.clone(), self.iter().peekable());
        for (key, value) in entries {
            while let Some((gone, _)) = old.next_if(|entry| entry.0 < key) {
                map.remove(gone);
            }
            if old.next_if(|entry| entry.0 == key).is_none_or(|entry| entry.1 != value) {
                map.insert(key.clone(), value.clone());
            }
        }
        old.for_each(|(gone, _)| drop(map.remove(gone)));
        map
    }

    /// Changes the entries that `which` picks, in order. The others stay shared.
    pub fn edit_where(&mut self, which: impl Fn(&V) -> bool, mut edit: impl FnMut(&K, &mut V)) {
        let picked = self.iter().filter(|(_, value)| which(value)).map(|(key, _)| key.clone());
        for key in picked.collect::<Vec<_>>() {
            self.get_mut(&key).into_iter().for_each(|value| edit(&key, value));
        }
    }
}

impl<K, V> Default for SharedMap<K, V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K: Ord + Clone, V: Clone> FromIterator<(K, V)> for SharedMap<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let entries: Vec<_> = entries.into_iter().collect();
        if (1..=WIDTH).contains(&entries.len()) && entries.is_sorted_by(|a, b| a.0 < b.0) {
            return Self { len: entries.len(), root: Some(Node::Leaf(entries.into())) };
        }
        let mut map = Self::new();
        entries.into_iter().for_each(|(key, value)| drop(map.insert(key, value)));
        map
    }
}

impl<K: Ord, V: PartialEq> PartialEq for SharedMap<K, V> {
    fn eq(&self, other: &Self) -> bool {
        self.len == other.len && self.iter().eq(other.iter())
    }
}

impl<K: Ord, V: Eq> Eq for SharedMap<K, V> {}

impl<K: Ord + Hash, V: Hash> Hash for SharedMap<K, V> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.len.hash(state);
        self.iter().for_each(|entry| entry.hash(state));
    }
}

impl<K: Ord + fmt::Debug, V: fmt::Debug> fmt::Debug for SharedMap<K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::hash::{BuildHasher, RandomState};

    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::SharedMap;

    type Plain = BTreeMap<u16, u8>;

    /// Inserts or removes a run of keys, so that whole nodes come and go.
    fn edits() -> impl Strategy<Value = Vec<(u16, u16, Option<u8>)>> {
        vec((0..600_u16, 1..150_u16, any::<Option<u8>>()), 1..20)
    }

    fn plain(map: &SharedMap<u16, u8>) -> Plain {
        map.iter().map(|(&key, &value)| (key, value)).collect()
    }

    proptest! {
        #[test]
        fn it_is_a_sorted_map_whose_copies_stay_as_they_were(edits in edits()) {
            let (mut map, mut model, hasher) = (SharedMap::new(), Plain::new(), RandomState::new());
            for (start, count, value) in edits {
                let (old, mut patched) = (map.clone(), model.clone());
                for key in start..start + count {
                    match value {
                        Some(value) => assert_eq!(map.insert(key, value), model.insert(key, value)),
                        None => assert_eq!(map.remove(&key), model.remove(&key)),
                    }
                }
                assert_eq!(plain(&old), patched);
                assert_eq!(map.len(), model.len());
                assert!(map.iter().eq(&model));
                assert!(map.iter_from(count).eq(model.range(count..)));

                let rebuilt: SharedMap<_, _> = model.clone().into_iter().rev().collect();
                assert_eq!(map, rebuilt);
                assert_eq!(map, old.updated_to(model.iter()));
                assert_eq!(hasher.hash_one(&map), hasher.hash_one(&rebuilt));

                old.visit_unshared(&map, &mut |(key, _)| assert!(patched.remove(key).is_some()));
                map.visit_unshared(&old, &mut |&(k, v)| assert!(patched.insert(k, v).is_none()));
                assert_eq!(patched, model);
            }
        }
    }

    #[test]
    fn a_changed_copy_shares_all_but_one_leaf() {
        let old: SharedMap<_, _> = (0..10_000).map(|key| (key, 0)).collect();
        let (mut new, mut unshared) = (old.clone(), 0);
        new.insert(5_000, 1);
        new.visit_unshared(&old, &mut |_| unshared += 1);
        assert!((1..=super::WIDTH).contains(&unshared), "{unshared}");
    }
}
