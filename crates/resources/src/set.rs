//! A set of names as a sorted vector, which is far less WebAssembly than a B-tree.

use std::borrow::Borrow;
use std::fmt;
use std::ops::{BitOr, Deref, Sub};

use crate::Name;

/// Reads as a slice, in the order of the names' text.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NameSet(Vec<Name>);

impl NameSet {
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    pub fn contains(&self, name: &Name) -> bool {
        self.0.binary_search(name).is_ok()
    }

    /// Whether it is new.
    pub fn insert(&mut self, name: Name) -> bool {
        self.0.binary_search(&name).map_err(|at| self.0.insert(at, name)).is_err()
    }

    /// Whether it was there.
    pub fn remove(&mut self, name: &Name) -> bool {
        self.0.binary_search(name).map(|at| self.0.remove(at)).is_ok()
    }

    pub fn retain(&mut self, keep: impl Fn(&Name) -> bool) {
        self.0.retain(&keep as &dyn Fn(&Name) -> bool);
    }
}

impl Deref for NameSet {
    type Target = [Name];

    fn deref(&self) -> &[Name] {
        &self.0
    }
}

impl<'a> IntoIterator for &'a NameSet {
    type Item = &'a Name;
    type IntoIter = std::slice::Iter<'a, Name>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<N: Borrow<Name>> Extend<N> for NameSet {
    fn extend<I: IntoIterator<Item = N>>(&mut self, names: I) {
        for name in names {
            self.insert(*name.borrow());
        }
    }
}

impl FromIterator<Name> for NameSet {
    fn from_iter<I: IntoIterator<Item = Name>>(names: I) -> Self {
        let mut set = Self::new();
        set.extend(names);
        set
    }
}

impl<const N: usize> From<[Name; N]> for NameSet {
    fn from(names: [Name; N]) -> Self {
        Self::from_iter(names)
    }
}

impl BitOr for &NameSet {
    type Output = NameSet;

    fn bitor(self, other: &NameSet) -> NameSet {
        let mut union = self.clone();
        union.extend(other);
        union
    }
}

impl Sub for &NameSet {
    type Output = NameSet;

    fn sub(self, other: &NameSet) -> NameSet {
        let mut difference = self.clone();
        difference.retain(|name| !other.contains(name));
        difference
    }
}

impl fmt::Debug for NameSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self).finish()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn agrees_with_a_b_tree(a in "[a-h]{0,9}", b in "[a-h]{0,9}") {
            let names = |text: &str| text.split("").map(Name::new).collect::<Vec<_>>();
            let [set_a, set_b] = [&a, &b].map(|text| NameSet::from_iter(names(text)));
            let [tree_a, tree_b] = [&a, &b].map(|text| BTreeSet::from_iter(names(text)));
            prop_assert!((&set_a | &set_b).iter().eq(&(&tree_a | &tree_b)));
            prop_assert!((&set_a - &set_b).iter().eq(&(&tree_a - &tree_b)));
            prop_assert_eq!(set_a.cmp(&set_b), tree_a.cmp(&tree_b));
        }
    }
}
