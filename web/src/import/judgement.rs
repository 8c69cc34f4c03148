//! Whether Mesos would take a paste, in one line.

use offerlab_wire::{ImportReport, Pasted, Reading, Totals};

pub(super) struct Judgement {
    /// `None` if that is not known.
    pub(super) is_taken: Option<bool>,
    pub(super) words: String,
}

impl Judgement {
    pub(super) fn of_reading(reading: &Reading) -> Option<Self> {
        if let Pasted::Mesos { report, .. } = &reading.pasted {
            Some(Self::of(report))
        } else {
            None
        }
    }

    pub(super) fn of(report: &ImportReport) -> Self {
        let (all, Totals { refused, failed, unknown, .. }) = (report.verdicts.total, report.totals);
        let of_all = |some| {
            if all == 1 {
                "the operation".to_owned()
            } else {
                format!("{some} of {all} operations")
            }
        };
        let (is_taken, words) = if report.objections.total > 0 {
            (Some(false), "Mesos would not take this as it stands".to_owned())
        } else if refused > 0 {
            (Some(false), format!("Mesos would refuse {}", of_all(refused)))
        } else if failed > 0 {
            (Some(false), format!("The master takes this, and {} would then fail", of_all(failed)))
        } else if unknown > 0 {
            (None, format!("The paste says too little to judge {}", of_all(unknown)))
        } else if all == 0 && report.answers.total > 0 {
            (None, "There is no operation to judge. See the answers".to_owned())
        } else if all == 0 {
            (None, "There is no operation for Mesos to judge".to_owned())
        } else {
            (Some(true), "Mesos would take this".to_owned())
        };
        Self { is_taken, words }
    }
}
