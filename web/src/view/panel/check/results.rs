//! A search's progress, its bounds and its verdicts.

use std::rc::Rc;

use yew::prelude::*;

use super::part;
use crate::search::{Finding, Report, Verdict, Witness};
use crate::state::{CheckMsg, Job, Lead, Msg, Status};
use crate::view::View;
use crate::view::icon::Icon;
use crate::view::markup::{
    Attributes, count, div, fragment, list, notice, paragraph, span, tag, text,
};

const APART: &str = "These are about Mesos, so they do not count against your scheduler. They get \
                     only a short search. One that holds here may break with other calls or faults.";

impl View<'_> {
    pub(super) fn outcome(&self) -> Html {
        let Some(job) = &self.state.checking.job else { return div("outcome", &[]) };
        let (report, is_stale) = (&job.report, self.state.has_stale_results());
        let stale = is_stale.then(|| {
            let back = self.send.button("link", "Go back to that", Msg::Check(CheckMsg::Restore));
            let words = "These results are of the scenario as it was, or of another step. ";
            div("boxed", &[notice("Out of date.", words, back)])
        });
        let is_idle = report.is_done
            && !report.findings.iter().any(|it| it.counts)
            && report.has_all_endings.is_none();
        let idle = is_idle.then(|| {
            paragraph("small", "Nothing of yours was checked. Pick a strategy, or add a property.")
        });
        let parts = [
            list(stale),
            self.progress(job),
            list(idle),
            self.endings(report),
            self.tallied(job, true),
        ];
        div(if is_stale { "outcome stale" } else { "outcome" }, &parts)
    }

    /// The findings that count, or else those about Mesos itself.
    pub(super) fn tallied(&self, job: &Job, counts: bool) -> Html {
        let tally = tally(&mut job.report.findings.iter().filter(|it| it.counts == counts));
        if tally.is_empty() {
            return Html::default();
        }
        let about = list((!counts).then(|| paragraph("muted small about", APART)));
        let title = if counts { "Properties" } else { "Mesos itself" };
        part(title, "", span("muted small push", &tally), &[about, self.findings(job, counts)])
    }

    pub(in crate::view) fn progress(&self, job: &Job) -> Html {
        let report = &job.report;
        let headline = match job.status {
            Status::Running if report.bounds.is_empty() => "Starting",
            Status::Running => "Searching",
            Status::Done => "Search ended",
            Status::Stopped => "Stopped",
            Status::Failed(_) => "Failed",
        };
        let mut figures = format!("{} states", thousands(report.states));
        figures += &match job.request.runs {
            0 => format!(", depth {}", report.depth),
            _ => format!(", seed {}", job.request.seed),
        };
        let tally = match job.status {
            Status::Running => String::new(),
            _ => [". ", &tally(&mut report.findings.iter().filter(|it| it.counts))].concat(),
        };
        let status = tag("span", "", &[text(headline), span("unseen", &tally)]);
        let head =
            [tag("h3", "", &[status.attr("role", "status")]), span("muted small push", &figures)];
        // How many states there are is known only at the end.
        let bar = (job.status == Status::Running).then(|| {
            div("working", &[]).attr("role", "progressbar").attr("aria-label", "Searching")
        });
        let failure = match &job.status {
            Status::Failed(why) => notice("The search failed.", why, Html::default()),
            _ => Html::default(),
        };
        let bounds = (!report.bounds.is_empty()).then(|| {
            let words = format!("From step {}. Bounds: {}", job.start.position(), report.bounds);
            paragraph("muted small bounds", &words)
        });
        let failure = div("boxed", &[failure]).attr("role", "alert");
        tag("section", "progress", &[div("head", &head), list(bar), failure, list(bounds)])
    }

    pub(in crate::view) fn findings(&self, job: &Job, counts: bool) -> Html {
        let row = |finding: &Finding| {
            let (class, icon) = match finding.verdict {
                Verdict::Holds => ("holds", Icon::DONE),
                Verdict::Unfinished => ("unfinished", Icon::DASHED),
                Verdict::Violated => ("violated", Icon::WARN),
            };
            let is_left = finding.summary == "Not started" && job.status != Status::Running;
            let summary = if is_left { "Not finished: never started" } else { &finding.summary };
            let is_violation = finding.verdict == Verdict::Violated;
            // "No" to "can this happen?" is an answer, and no alarm.
            let is_no = is_violation && finding.name.starts_with("possible ");
            let (class, icon) = if is_no { ("", Icon::CLOSE) } else { (class, icon) };
            let lead = lead(&finding.title, is_violation, &finding.witness);
            self.verdict_row(class, icon, &finding.title, summary, lead)
        };
        let rows = job.report.findings.iter().filter(|finding| finding.counts == counts).map(row);
        tag("ul", "verdicts", &[list(rows)])
    }

    fn endings(&self, report: &Report) -> Html {
        let Some(is_complete) = report.has_all_endings else { return Html::default() };
        let about = match (report.endings.len(), is_complete) {
            (0, true) => "No ACCEPT has been sent, so there are none.",
            (_, true) => "All of them within the bounds, as the scheduler sees them.",
            _ => "Not finished: there may be more.",
        };
        let rows = report.endings.iter().enumerate().map(|(index, (lines, witness))| {
            let name = format!("Ending {}", index + 1);
            self.verdict_row("", Icon::TO, &lines.join("\n"), &name, lead(&name, false, witness))
        });
        let found = span("muted small push", &count(report.endings.len(), "way"));
        let content =
            [paragraph("muted small about", about), tag("ul", "verdicts endings", &[list(rows)])];
        part("How the ACCEPT can end", "", found, &content)
    }

    fn verdict_row(
        &self,
        class: &str,
        icon: Icon,
        title: &str,
        summary: &str,
        lead: Option<Lead>,
    ) -> Html {
        let shown = self.state.lead();
        let is_shown =
            lead.as_ref().zip(shown).is_some_and(|(own, shown)| own.witness == shown.witness);
        let open = lead.map(|lead| {
            let label = match lead.is_violation {
                _ if is_shown => fragment(&[text("Shown here"), Icon::TO.small()]),
                true => text("Open counterexample"),
                false => text("Open the run"),
            };
            let name = fragment(&[label, span("unseen", &format!(": {title}"))]);
            self.send.button("link push", name, Msg::Check(CheckMsg::Open(lead)))
        });
        let parts = [
            icon.html(),
            paragraph("", title),
            div("row small", &[span("summary", summary), list(open)]),
        ];
        tag("li", class, &parts).attr("aria-current", if is_shown { "true" } else { "" })
    }
}

fn lead(title: &str, is_violation: bool, witness: &Option<Rc<Witness>>) -> Option<Lead> {
    Some(Lead { title: title.to_owned(), is_violation, witness: witness.clone()? })
}

fn tally(findings: &mut dyn Iterator<Item = &Finding>) -> String {
    let mut counts = [0; 4];
    for finding in findings {
        let is_answer = finding.name.starts_with("possible ");
        counts[match finding.verdict {
            Verdict::Unfinished => 3,
            _ if is_answer => 2,
            Verdict::Holds => 1,
            Verdict::Violated => 0,
        }] += 1;
    }
    let words =
        ["violated", if counts[1] == 1 { "holds" } else { "hold" }, "answered", "not finished"];
    let parts = counts.iter().zip(words).filter(|(count, _)| **count > 0);
    parts.map(|(count, word)| format!("{count} {word}")).collect::<Vec<_>>().join(", ")
}

fn thousands(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}
