//! Collections whose copies share all but what was changed, for what grows with roles and tasks.
//!
//! A run keeps the world after every step, so copying such a collection whole would cost the square
//! of its size.

use std::sync::Arc;

use crate::Message;

pub type SharedMap<K, V> = imbl::OrdMap<K, V>;

/// The messages in flight on one link.
pub type Queue = imbl::Vector<Arc<Message>>;

/// `imbl`'s sorted map has no `retain`.
pub(crate) fn retain<K: Ord + Clone, V: Clone>(
    map: &mut SharedMap<K, V>,
    keep: impl Fn(&K, &V) -> bool,
) {
    for (key, _) in map.clone().iter().filter(|(key, value)| !keep(key, value)) {
        map.remove(key);
    }
}
