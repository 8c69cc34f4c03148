//! Chooses the functions that a first visit goes without.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use crate::wasm::{Function, Module};

/// A shorter function costs as much to stand in for as to keep. It may also be doing the work of
/// its twin in another module, since the optimisers merge identical functions under one name.
/// And wasm-opt may have copied it into a caller, which would then read constants not yet loaded.
const SMALLEST_BYTES: usize = 64;

/// The names of the functions of the modules in `list`.
pub(crate) fn listed<'a>(module: &Module<'a>, list: &str) -> Result<BTreeSet<&'a str>> {
    let mut listed = BTreeSet::new();
    for path in
        list.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
    {
        let (module_path, method) = path.split_once(' ').unwrap_or((path, ""));
        let (mangled, mut found) = (mangle(module_path), false);
        for function in &module.functions {
            if function.body.len() >= SMALLEST_BYTES
                && is_in(function, &mangled)
                && function.name.ends_with(method)
            {
                listed.insert(function.name);
                found = true;
            }
        }
        ensure!(
            found,
            "the page has no function of `{path}` to defer. Check the path, and mark the functions \
             that other modules call `#[inline(never)]`"
        );
    }
    Ok(listed)
}

/// The names in `listed`, and of all that only they call. Other code can call through `slots`.
pub(crate) fn functions<'a>(
    module: &Module<'a>,
    listed: &BTreeSet<&str>,
    slots: &BTreeSet<usize>,
) -> Vec<&'a str> {
    let (mut is_kept, mut pending) = (vec![false; module.functions.len()], module.entries.clone());
    pending.extend(slots.iter().filter_map(|slot| module.table.get(slot)));
    while let Some(at) = pending.pop() {
        let function = &module.functions[at];
        if !listed.contains(function.name) && !std::mem::replace(&mut is_kept[at], true) {
            pending.extend(&function.callees);
        }
    }
    let deferred = module.functions.iter().zip(is_kept).filter(|(_, is_kept)| !is_kept);
    deferred.map(|(function, _)| function.name).collect()
}

/// A path as Rust's v0 symbols spell it.
fn mangle(path: &str) -> String {
    path.split("::").map(|name| format!("{}{name}", name.len())).collect()
}

/// A symbol's first path, after `Cs` and its crate's hash, is where the function was written.
/// Demangling would lose that for a method, and show only its type.
fn is_in(function: &Function, mangled: &str) -> bool {
    let path = function.name.split_once("Cs").and_then(|(_, rest)| rest.split_once('_'));
    path.is_some_and(|(_, path)| path.starts_with(mangled))
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAIN: &str = "_RNvCs1a_3web4main";
    const METHOD: &str = "_RNvMNtCs1a_3web5learnNtB4_4View6lesson";
    const CLOSURE: &str = "_RNCNvNtCs1a_3web5learn4hint0B5_";
    const TINY: &str = "_RNvNtCs1a_3web5learn4tiny";
    const DROP: &str = "_RINvNtCs2b_4core3ptr13drop_in_placeNtNtCs1a_3web5learn5StudyE";
    const HELPER: &str = "_RNvNtCs1a_3web8learning6helper";

    fn module() -> Module<'static> {
        let mut module = Module::default();
        let graph: [(_, &[usize]); 6] = [
            (MAIN, &[1, 3, 4]),
            (METHOD, &[4, 5]),
            (CLOSURE, &[]),
            (TINY, &[]),
            (DROP, &[]),
            (HELPER, &[5]),
        ];
        for (name, callees) in graph {
            let body = if name == TINY { &[0][..] } else { &[0; SMALLEST_BYTES] };
            module.functions.push(Function { name, body, place: 0, callees: callees.to_vec() });
        }
        (module.entries, module.table) = (vec![0], [(7, 2)].into());
        module
    }

    fn deferred(list: &str, slots: &[usize]) -> Vec<&'static str> {
        let listed = listed(&module(), list).unwrap();
        functions(&module(), &listed, &slots.iter().copied().collect())
    }

    #[test]
    fn defers_a_module_and_what_only_it_calls() {
        assert_eq!(deferred("# Lessons.\n\nweb::learn\n", &[7]), [METHOD, CLOSURE, HELPER]);
        assert_eq!(deferred("web::learning", &[7]), [HELPER]);
    }

    #[test]
    fn defers_a_function_whose_address_only_deferred_code_has() {
        assert_eq!(deferred("web::learning", &[]), [CLOSURE, HELPER]);
    }

    #[test]
    fn a_path_with_no_function_is_an_error() {
        assert!(listed(&module(), "web::learn\nweb::lear").is_err());
    }
}
