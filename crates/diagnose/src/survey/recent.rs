//! A map that forgets its older entries, so that no log can fill the memory.

use std::collections::HashMap;

const GENERATION: usize = 50_000;

pub(super) struct Recent<V> {
    newer: HashMap<Box<str>, V>,
    older: HashMap<Box<str>, V>,
}

impl<V> Default for Recent<V> {
    fn default() -> Self {
        Self { newer: HashMap::new(), older: HashMap::new() }
    }
}

impl<V> Recent<V> {
    pub(super) fn insert(&mut self, key: &str, value: V) {
        if self.newer.len() == GENERATION {
            self.older = std::mem::take(&mut self.newer);
        }
        self.newer.insert(key.into(), value);
    }

    pub(super) fn get(&self, key: &str) -> Option<&V> {
        self.newer.get(key).or_else(|| self.older.get(key))
    }

    pub(super) fn remove(&mut self, key: &str) {
        self.newer.remove(key);
        self.older.remove(key);
    }
}
