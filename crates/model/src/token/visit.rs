//! Finds every token in a state, so that a new one collides with none.

use std::sync::Arc;

use imbl::ordmap::DiffItem;
use offerlab_resources::{Name, Resources};

use super::Counts;
use crate::{Actor, Link, Map, Queue, SharedMap, TaskKey, TaskState, Token};

pub trait HoldsTokens {
    fn visit_tokens(&self, visit: &mut impl FnMut(Token));

    /// Takes `counts` from the tokens of `old` to those of `self`. It may skip what the two share.
    fn recount(&self, old: &Self, counts: &mut Counts) {
        counts.subtract(old);
        counts.add(self);
    }
}

/// Implements [`HoldsTokens`] from a pattern. What it binds is visited, and `_` holds no token.
///
/// The pattern must be complete, so a new field or variant cannot be forgotten.
macro_rules! holds_tokens {
    ($name:ident { $($field:ident $(: $skip:tt)?),* $(,)? }) => {
        impl $crate::HoldsTokens for $name {
            fn visit_tokens(&self, visit: &mut impl FnMut($crate::Token)) {
                let Self { $($field $(: $skip)?),* } = self;
                $(holds_tokens!(@visit visit, $field $($skip)?);)*
            }

            fn recount(&self, old: &Self, counts: &mut $crate::token::Counts) {
                $(holds_tokens!(@recount self, old, counts, $field $($skip)?);)*
            }
        }
    };
    (enum $name:ident {
        $($variant:ident $(($($item:tt),*))? $({ $($field:ident $(: $skip:tt)?),* })?,)*
    }) => {
        impl $crate::HoldsTokens for $name {
            fn visit_tokens(&self, visit: &mut impl FnMut($crate::Token)) {
                match self {
                    $(Self::$variant $(($($item),*))? $({ $($field $(: $skip)?),* })? => {
                        $($(holds_tokens!(@visit visit, $item);)*)?
                        $($(holds_tokens!(@visit visit, $field $($skip)?);)*)?
                    })*
                }
            }
        }
    };
    (@recount $new:ident, $old:ident, $counts:ident, $field:ident _) => {};
    (@recount $new:ident, $old:ident, $counts:ident, $field:ident) => {
        $crate::HoldsTokens::recount(&$new.$field, &$old.$field, $counts)
    };
    (@visit $visit:ident, $($field:ident)? _) => {};
    (@visit $visit:ident, $field:ident) => {
        $crate::HoldsTokens::visit_tokens($field, $visit)
    };
}

pub(crate) use holds_tokens;

impl HoldsTokens for Token {
    fn visit_tokens(&self, visit: &mut impl FnMut(Token)) {
        visit(*self);
    }
}

/// For what stands beside a token in a map or a pair.
macro_rules! holds_none {
    ($($plain:ty),*) => {
        $(impl HoldsTokens for $plain {
            fn visit_tokens(&self, _: &mut impl FnMut(Token)) {}
        })*
    };
}

holds_none!((), Actor, Link, Name, Resources, TaskKey, TaskState);

macro_rules! holds_its_target {
    ($($pointer:ty),*) => {
        $(impl<T: HoldsTokens + ?Sized> HoldsTokens for $pointer {
            fn visit_tokens(&self, visit: &mut impl FnMut(Token)) {
                T::visit_tokens(self, visit);
            }

            fn recount(&self, old: &Self, counts: &mut Counts) {
                if !std::ptr::eq::<T>(&**self, &**old) {
                    T::recount(self, old, counts);
                }
            }
        })*
    };
}

holds_its_target!(&T, Arc<T>, Box<T>);

macro_rules! holds_its_items {
    ($($list:ty),*) => {
        $(impl<T: HoldsTokens> HoldsTokens for $list {
            fn visit_tokens(&self, visit: &mut impl FnMut(Token)) {
                self.iter().for_each(|item| item.visit_tokens(visit));
            }
        })*
    };
}

holds_its_items!([T], Vec<T>);

impl<T: HoldsTokens> HoldsTokens for Option<T> {
    fn visit_tokens(&self, visit: &mut impl FnMut(Token)) {
        self.as_slice().visit_tokens(visit);
    }

    fn recount(&self, old: &Self, counts: &mut Counts) {
        match (self, old) {
            (Some(new), Some(old)) => new.recount(old, counts),
            _ => self.as_slice().recount(old.as_slice(), counts),
        }
    }
}

impl<A: HoldsTokens, B: HoldsTokens> HoldsTokens for (A, B) {
    fn visit_tokens(&self, visit: &mut impl FnMut(Token)) {
        self.0.visit_tokens(visit);
        self.1.visit_tokens(visit);
    }
}

impl<A: HoldsTokens, B: HoldsTokens, C: HoldsTokens> HoldsTokens for (A, B, C) {
    fn visit_tokens(&self, visit: &mut impl FnMut(Token)) {
        (&self.0, (&self.1, &self.2)).visit_tokens(visit);
    }
}

impl<K: HoldsTokens + Ord, V: HoldsTokens> HoldsTokens for Map<K, V> {
    fn visit_tokens(&self, visit: &mut impl FnMut(Token)) {
        self.iter().for_each(|entry| entry.visit_tokens(visit));
    }

    fn recount(&self, old: &Self, counts: &mut Counts) {
        let mut old = old.iter().peekable();
        for (key, value) in self.iter() {
            while let Some(gone) = old.next_if(|entry| entry.0 < key) {
                counts.subtract(&gone);
            }
            match old.next_if(|entry| entry.0 == key) {
                Some((_, before)) => value.recount(before, counts),
                None => counts.add(&(key, value)),
            }
        }
        old.for_each(|gone| counts.subtract(&gone));
    }
}

impl<K: HoldsTokens + Ord, V: HoldsTokens + PartialEq> HoldsTokens for SharedMap<K, V> {
    fn visit_tokens(&self, visit: &mut impl FnMut(Token)) {
        self.iter().for_each(|entry| entry.visit_tokens(visit));
    }

    fn recount(&self, old: &Self, counts: &mut Counts) {
        for change in old.diff(self) {
            match change {
                DiffItem::Add(key, value) => counts.add(&(key, value)),
                DiffItem::Update { old, new } => new.1.recount(old.1, counts),
                DiffItem::Remove(key, value) => counts.subtract(&(key, value)),
            }
        }
    }
}

impl HoldsTokens for Queue {
    fn visit_tokens(&self, visit: &mut impl FnMut(Token)) {
        self.iter().for_each(|message| message.visit_tokens(visit));
    }

    /// Messages leave at the head and join at the tail, so those in between pair up.
    fn recount(&self, old: &Self, counts: &mut Counts) {
        let mut new = self.iter().peekable();
        for message in old {
            if new.next_if(|next| Arc::ptr_eq(next, message)).is_none() {
                counts.subtract(message);
            }
        }
        new.for_each(|message| counts.add(message));
    }
}
