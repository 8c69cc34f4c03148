//! Tables that all threads fill at once.
//!
//! What was there at the last `settle` is read without a lock, and that is nearly all that is asked
//! for. Ids depend on which thread came first, so nothing may be ordered by them.

use std::hash::{BuildHasher, Hash};
use std::ops::Index;
use std::sync::{Mutex, MutexGuard, PoisonError};

use hashbrown::{Equivalent, HashTable};

use super::{Hasher, Table};

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) struct Cache<K, V> {
    settled: Table<K, V>,
    recent: Mutex<Table<K, V>>,
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self { settled: Table::default(), recent: Mutex::default() }
    }
}

impl<K: Hash + Eq, V: Copy> Cache<K, V> {
    pub(super) fn get(&self, key: &(impl Hash + Equivalent<K> + ?Sized)) -> Option<V> {
        self.settled.get(key).copied().or_else(|| lock(&self.recent).get(key).copied())
    }

    /// If two threads both make a value, the first one stands.
    pub(super) fn get_or(&self, key: K, make: impl FnOnce() -> V) -> V {
        self.get(&key).unwrap_or_else(|| {
            let value = make();
            *lock(&self.recent).entry(key).or_insert(value)
        })
    }

    pub(super) fn settle(&mut self) {
        self.settled.extend(lock(&self.recent).drain());
    }

    pub(super) fn bytes(&self) -> usize {
        self.settled.allocation_size()
    }
}

/// One copy of each distinct value, with some facts about it.
pub(super) struct Interner<T, F = ()> {
    values: boxcar::Vec<(T, F)>,
    /// Hashes and ids.
    settled: HashTable<(u64, u32)>,
    recent: Mutex<HashTable<(u64, u32)>>,
}

impl<T, F> Default for Interner<T, F> {
    fn default() -> Self {
        Self { values: boxcar::Vec::new(), settled: HashTable::new(), recent: Mutex::default() }
    }
}

impl<T: Hash + Eq> Interner<T> {
    pub(super) fn id(&self, value: T) -> u32 {
        self.id_with(value, |_| ())
    }
}

impl<T: Hash + Eq, F> Interner<T, F> {
    pub(super) fn id_with(&self, value: T, facts: impl FnOnce(&T) -> F) -> u32 {
        let hash = Hasher::default().hash_one(&value);
        let find = |table: &HashTable<(u64, u32)>, value: &T| {
            table.find(hash, |&(own, id)| own == hash && self[id] == *value).map(|(_, id)| *id)
        };
        let known = find(&self.settled, &value).or_else(|| find(&lock(&self.recent), &value));
        known.unwrap_or_else(|| {
            let facts = facts(&value);
            let mut recent = lock(&self.recent);
            find(&recent, &value).unwrap_or_else(|| {
                let id = self.values.push((value, facts)) as u32;
                recent.insert_unique(hash, (hash, id), |(hash, _)| *hash);
                id
            })
        })
    }

    pub(super) fn facts(&self, id: u32) -> &F {
        &self.values[id as usize].1
    }

    pub(super) fn len(&self) -> usize {
        self.values.count()
    }

    pub(super) fn settle(&mut self) {
        for entry in lock(&self.recent).drain() {
            self.settled.insert_unique(entry.0, entry, |(hash, _)| *hash);
        }
    }
}

impl<T, F> Index<u32> for Interner<T, F> {
    type Output = T;

    fn index(&self, id: u32) -> &T {
        &self.values[id as usize].0
    }
}
