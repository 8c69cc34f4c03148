//! How hard a search tries. The scenario does not hold this.

use std::ops::RangeInclusive;

use offerlab_wire::{Random, SearchRequest};
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use crate::ui::{Checkbox, PHONE_WIDTH, Section, TextField, browser};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Settings {
    pub(super) is_random: bool,
    /// As typed, by [`Number`].
    numbers: [String; 3],
}

#[derive(Clone, Copy)]
enum Number {
    Megabytes,
    Runs,
    Seed,
}

impl Number {
    fn range(self) -> RangeInclusive<u32> {
        match self {
            // A wasm module has 4 GB in all, and the search's figure is an estimate.
            Self::Megabytes => 10..=3000,
            Self::Runs => 1..=1_000_000_000,
            Self::Seed => 0..=1_000_000_000,
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        let megabytes = if browser::width() <= PHONE_WIDTH { "250" } else { "1000" };
        Self { is_random: false, numbers: [megabytes, "10000", "1"].map(str::to_owned) }
    }
}

impl Settings {
    fn value(&self, number: Number) -> Option<u32> {
        self.numbers[number as usize]
            .trim()
            .parse()
            .ok()
            .filter(|value| number.range().contains(value))
    }

    pub(super) fn request(&self, text: String) -> Option<SearchRequest> {
        let random = match self.is_random {
            true => Some(Random {
                runs: self.value(Number::Runs)?.into(),
                seed: self.value(Number::Seed)?.into(),
            }),
            false => None,
        };
        Some(SearchRequest { text, megabytes: self.value(Number::Megabytes)? as usize, random })
    }

    pub(super) fn is_readable(&self) -> bool {
        self.request(String::new()).is_some()
    }
}

#[derive(PartialEq, Properties)]
pub(super) struct EffortProps {
    pub(super) settings: Settings,
    pub(super) on_change: Callback<Settings>,
}

#[component]
pub(super) fn Effort(EffortProps { settings, on_change }: &EffortProps) -> Html {
    let field = |label: &'static str, number: Number| {
        let (old, is_faulty, range) =
            (settings.clone(), settings.value(number).is_none(), number.range());
        let on_input = on_change.reform(move |text| {
            let mut new = old.clone();
            new.numbers[number as usize] = text;
            new
        });
        html! {
            <>
                <TextField {label} value={settings.numbers[number as usize].clone()} is_number=true {is_faulty} {on_input} />
                if is_faulty {
                    <p class="warn small">{ format!("Write a whole number from {} to {}.", range.start(), range.end()) }</p>
                }
            </>
        }
    };
    let toggled = Settings { is_random: !settings.is_random, ..settings.clone() };
    html! {
        <Section title="The search">
            <div class="settings">
                { field("Memory limit, MB", Number::Megabytes) }
                <Checkbox label="Make random runs, where a search is too big to finish" checked={settings.is_random}
                    on_toggle={on_change.reform(move |()| toggled.clone())} />
                if settings.is_random {
                    { field("Runs", Number::Runs) }
                    { field("Seed", Number::Seed) }
                }
            </div>
        </Section>
    }
}
