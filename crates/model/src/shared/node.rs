//! A B+ tree that copies the path to what it changes.
//!
//! A node splits when it is full and goes when it is empty. Nodes are never merged, so the depth is
//! at most that of a tree with every key that was ever inserted.

use std::slice;
use std::sync::Arc;

use crate::meter;

/// The most entries or children of one node.
pub(super) const WIDTH: usize = 12;
/// Copying an entry costs this many looks, since the copy is kept.
const LOOKS_PER_COPY: usize = 3;

#[derive(Clone)]
pub(super) enum Node<K, V> {
    Leaf(Arc<[(K, V)]>),
    /// Each child with a lower bound on its keys. The bounds ascend.
    Branch(Arc<[(K, Self)]>),
}

impl<K: Ord, V> Node<K, V> {
    pub(super) fn get(&self, key: &K) -> Option<&V> {
        meter::count(2);
        match self {
            Self::Leaf(entries) => Some(&entries[search(entries, key).ok()?].1),
            Self::Branch(children) => children[child_for(children, key)].1.get(key),
        }
    }

    /// Visits every entry that `other` may lack. It skips the subtrees that the two share.
    pub(super) fn visit_unshared(&self, other: Option<&Self>, visit: &mut impl FnMut(&(K, V))) {
        match (self, other) {
            (Self::Leaf(own), Some(Self::Leaf(theirs))) if Arc::ptr_eq(own, theirs) => {}
            (Self::Branch(own), Some(Self::Branch(theirs))) if Arc::ptr_eq(own, theirs) => {}
            (Self::Leaf(entries), _) => entries.iter().for_each(visit),
            (Self::Branch(children), _) => {
                for (at, (_, child)) in children.iter().enumerate() {
                    child.visit_unshared(other.and_then(|it| it.counterpart(children, at)), visit);
                }
            }
        }
    }

    /// The child that goes with `theirs[at]`: the one with its bound, or else the first with the
    /// first. Asked the other way round, it makes the same pairs.
    fn counterpart(&self, theirs: &[(K, Self)], at: usize) -> Option<&Self> {
        let Self::Branch(own) = self else { return None };
        let bound = &theirs[at].0;
        match search(own, bound) {
            Ok(found) => Some(&own[found].1),
            Err(_) => (at == 0 && search(theirs, &own[0].0).is_err()).then(|| &own[0].1),
        }
    }
}

impl<K: Ord + Clone, V: Clone> Node<K, V> {
    pub(super) fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        match self {
            Self::Leaf(entries) => {
                let at = search(entries, key).ok()?;
                Some(&mut edit(entries)[at].1)
            }
            Self::Branch(children) => {
                let at = child_for(children, key);
                edit(children)[at].1.get_mut(key)
            }
        }
    }

    /// Adds a key that the tree with this root lacks.
    pub(super) fn add_to_root(&mut self, key: K, value: V) {
        if let Some(right) = self.add(key, value) {
            let bound = match self {
                Self::Leaf(entries) => entries[0].0.clone(),
                Self::Branch(children) => children[0].0.clone(),
            };
            *self = Self::Branch(Arc::new([(bound, self.clone()), right]));
        }
    }

    /// Returns the upper half, if this node had to split.
    fn add(&mut self, key: K, value: V) -> Option<(K, Self)> {
        match self {
            Self::Leaf(entries) => {
                let at = entries.partition_point(|entry| entry.0 < key);
                let right = grow(entries, at, (key, value))?;
                Some((right[0].0.clone(), Self::Leaf(right)))
            }
            Self::Branch(children) => {
                let at = child_for(children, &key);
                let (bound, child) = &mut edit(children)[at];
                if key < *bound {
                    *bound = key.clone();
                }
                let sibling = child.add(key, value)?;
                let right = grow(children, at + 1, sibling)?;
                Some((right[0].0.clone(), Self::Branch(right)))
            }
        }
    }

    /// What is left without the key, if anything is.
    pub(super) fn without(&self, key: &K) -> Option<Self> {
        match self {
            Self::Leaf(entries) => match search(entries, key) {
                Ok(at) => shrunk(entries, at).map(Self::Leaf),
                Err(_) => Some(self.clone()),
            },
            Self::Branch(children) => {
                let at = child_for(children, key);
                let Some(child) = children[at].1.without(key) else {
                    return shrunk(children, at).map(Self::Branch);
                };
                let mut children = children.clone();
                edit(&mut children)[at].1 = child;
                Some(Self::Branch(children))
            }
        }
    }

    /// Without the levels at the top that have a single child.
    pub(super) fn lowered(self) -> Self {
        match &self {
            Self::Branch(children) if children.len() == 1 => children[0].1.clone().lowered(),
            _ => self,
        }
    }
}

fn search<K: Ord, V>(entries: &[(K, V)], key: &K) -> Result<usize, usize> {
    entries.binary_search_by(|entry| entry.0.cmp(key))
}

fn child_for<K: Ord, T>(children: &[(K, T)], key: &K) -> usize {
    children[1..].partition_point(|(bound, _)| bound <= key)
}

fn edit<T: Clone>(items: &mut Arc<[T]>) -> &mut [T] {
    meter::count(items.len() * LOOKS_PER_COPY);
    Arc::make_mut(items)
}

/// Inserts the item. If that makes too many, it keeps the lower half and returns the upper.
fn grow<T: Clone>(items: &mut Arc<[T]>, at: usize, item: T) -> Option<Arc<[T]>> {
    meter::count(items.len() * LOOKS_PER_COPY);
    let count = items.len() + 1;
    let kept = if count > WIDTH { count / 2 } else { count };
    let old = items.clone();
    let mut all = old[..at].iter().cloned().chain([item]).chain(old[at..].iter().cloned());
    *items = all.by_ref().take(kept).collect();
    (kept < count).then(|| all.collect())
}

fn shrunk<T: Clone>(items: &[T], at: usize) -> Option<Arc<[T]>> {
    meter::count(items.len() * LOOKS_PER_COPY);
    (items.len() > 1).then(|| items[..at].iter().chain(&items[at + 1..]).cloned().collect())
}

/// The entries of a tree, in the order of their keys.
pub struct Entries<'a, K, V> {
    leaf: slice::Iter<'a, (K, V)>,
    /// For each level above the leaf, the children that are still to come.
    above: Vec<slice::Iter<'a, (K, Node<K, V>)>>,
}

impl<'a, K: Ord, V> Entries<'a, K, V> {
    /// From the first key that is at least `start`.
    pub(super) fn new(root: Option<&'a Node<K, V>>, start: Option<&K>) -> Self {
        let mut entries = Self { leaf: [].iter(), above: Vec::new() };
        root.into_iter().for_each(|root| entries.descend(root, start));
        entries
    }

    fn descend(&mut self, mut node: &'a Node<K, V>, start: Option<&K>) {
        loop {
            match node {
                Node::Branch(children) => {
                    let at = start.map_or(0, |key| child_for(children, key));
                    self.above.push(children[at + 1..].iter());
                    node = &children[at].1;
                }
                Node::Leaf(entries) => {
                    let at = start.map_or(0, |key| entries.partition_point(|it| it.0 < *key));
                    meter::count(entries.len() - at);
                    self.leaf = entries[at..].iter();
                    return;
                }
            }
        }
    }
}

impl<'a, K: Ord, V> Iterator for Entries<'a, K, V> {
    type Item = (&'a K, &'a V);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some((key, value)) = self.leaf.next() {
                return Some((key, value));
            }
            match self.above.last_mut()?.next() {
                Some((_, child)) => self.descend(child, None),
                None => drop(self.above.pop()),
            }
        }
    }
}

impl<K, V> Clone for Entries<'_, K, V> {
    fn clone(&self) -> Self {
        Self { leaf: self.leaf.clone(), above: self.above.clone() }
    }
}
