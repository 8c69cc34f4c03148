//! Finds every token in a state, so that a new one collides with none.

use std::sync::Arc;

use offerlab_resources::{Name, Resources};

use crate::{Actor, Link, Map, SharedMap, TaskKey, TaskState, Token};

pub trait HoldsTokens {
    fn visit_tokens(&self, visit: &mut impl FnMut(Token));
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

holds_its_items!([T], Option<T>, Vec<T>);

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

impl<K: HoldsTokens, V: HoldsTokens> HoldsTokens for Map<K, V> {
    fn visit_tokens(&self, visit: &mut impl FnMut(Token)) {
        self.iter().for_each(|entry| entry.visit_tokens(visit));
    }
}

impl<K: HoldsTokens + Ord, V: HoldsTokens> HoldsTokens for SharedMap<K, V> {
    fn visit_tokens(&self, visit: &mut impl FnMut(Token)) {
        self.iter().for_each(|entry| entry.visit_tokens(visit));
    }
}
