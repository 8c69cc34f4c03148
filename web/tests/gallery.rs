//! The gallery gives the same runs in wasm and natively: both must match `gallery.txt`.
#![cfg(test)]

use offerlab_explain::story::why;
use offerlab_scenario::Run;
use offerlab_web::library::{BUILT, Library};

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

/// FNV-1a, which unlike the standard hashers is the same everywhere.
fn digest(text: &str, seed: u64) -> u64 {
    text.bytes().fold(seed, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

/// For each scenario: its steps, and a digest of every event, world and sentence in it.
fn summary() -> String {
    let line = |name: &str, run: Run| {
        let (mut steps, mut hash) = (0, 0xcbf2_9ce4_8422_2325);
        for moments in run.branches().iter().map(|branch| branch.moments()) {
            steps += moments.len() - 1;
            for (step, moment) in moments.iter().enumerate() {
                hash = digest(
                    &format!("{:?}{:?}{}", moment.turns, moment.world, why(&moments[..=step]).text),
                    hash,
                );
            }
        }
        format!("{name} {steps} {hash:016x}\n")
    };
    Library::read(BUILT)
        .unwrap()
        .gallery
        .iter()
        .map(|entry| line(entry.name, Run::open(entry.text).unwrap()))
        .collect()
}

#[cfg_attr(target_arch = "wasm32", wasm_bindgen_test::wasm_bindgen_test)]
#[cfg_attr(not(target_arch = "wasm32"), test)]
fn every_run_matches_its_digest() {
    if std::env::var_os("OFFERLAB_BLESS").is_some() {
        return std::fs::write("tests/gallery.txt", summary()).unwrap();
    }
    let hint = "after a change to the model or its wording, run `OFFERLAB_BLESS=1 cargo test -p offerlab-web`";
    assert_eq!(summary(), include_str!("gallery.txt").replace('\r', ""), "{hint}");
}
