//! Cuts an import down to what the page can show quickly.

use offerlab_interop::import::{Import, Understood};
use offerlab_wire::OperationOutcome::{Failed, Refused, Unknown};
use offerlab_wire::{ImportReport, OperationVerdict, Rows, Totals, UnderstoodRow};

/// What the page shows of a list at first. No refusal may hide below that.
const ROWS_AT_A_GLANCE: usize = 6;
/// The page gets no more of any list, so that a long log stays quick.
const MOST_ROWS: usize = 500;
/// Nor more characters of one message's JSON.
const LONGEST_JSON: usize = 20_000;

pub(super) fn of(import: &Import) -> ImportReport {
    let mut verdicts: Vec<_> = import.verdicts.iter().collect();
    let has_trouble_first = verdicts.iter().skip(ROWS_AT_A_GLANCE).any(|it| is_trouble(it));
    if has_trouble_first {
        verdicts.sort_by_key(|it| !is_trouble(it));
    }
    let with_outcome = |outcome| verdicts.iter().filter(|it| it.outcome == outcome).count();
    ImportReport {
        answers: rows(&import.answers, Clone::clone),
        forms: import.forms.clone(),
        understood: rows(&import.understood, understood),
        repairs: rows(&import.repairs, Clone::clone),
        skips: rows(&import.skips, Clone::clone),
        objections: rows(&import.objections, Clone::clone),
        assumptions: rows(&import.assumptions, Clone::clone),
        verdicts: rows(&verdicts, |&verdict| verdict.clone()),
        has_trouble_first,
        totals: Totals {
            refused: with_outcome(Refused),
            failed: with_outcome(Failed),
            unknown: with_outcome(Unknown),
            at_odds: verdicts.iter().filter(|it| it.agrees == Some(false)).count(),
        },
    }
}

fn is_trouble(verdict: &OperationVerdict) -> bool {
    matches!(verdict.outcome, Refused | Failed) || verdict.agrees == Some(false)
}

fn rows<T, Row>(all: &[T], row: impl Fn(&T) -> Row) -> Rows<Row> {
    Rows { first: all.iter().take(MOST_ROWS).map(row).collect(), total: all.len() }
}

fn understood(it: &Understood) -> UnderstoodRow {
    let mut json = format!("{:#}", it.json);
    if let Some((end, _)) = json.char_indices().nth(LONGEST_JSON) {
        json.replace_range(end.., "\n… offerlab import --json prints the rest.");
    }
    UnderstoodRow { line: it.line, summary: it.summary.clone(), kind: it.kind.to_owned(), json }
}
