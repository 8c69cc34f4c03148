//! The run under two designs, side by side.

use offerlab_explain::compare::Outcome;
use offerlab_explain::floods::stretches;
use offerlab_explain::story::{Shape, row, why};
use offerlab_explain::{Tone, design};
use offerlab_model::Design;
use offerlab_scenario::History;
use yew::prelude::*;

use crate::state::{CompareMsg, Comparing, Msg};
use crate::view::View;
use crate::view::controls::Dispatch;
use crate::view::icon::Icon;
use crate::view::markup::{
    Attributes, bold, class_list, code, count, div, fragment, group, heading, link, list,
    paragraph, section, span, tag, text,
};

const STEPS_PER_PAGE: usize = 20;
/// Beyond so many rows, those that are alike are left out first.
const MOST_OUTCOMES: usize = 40;
const MOST_SKIPPED: usize = 5;

struct Sides<'a> {
    send: &'a Dispatch,
    it: &'a Comparing,
    /// That of the run in the playground.
    own: Design,
}

impl View<'_> {
    #[inline(never)]
    pub(super) fn comparison(&self) -> Html {
        let Some(it) = &self.state.comparing else { return Html::default() };
        let sides = Sides { send: self.send, it, own: self.state.run.cluster().design };
        let pair = |part: &dyn Fn(usize) -> Html| div("pair", &[part(0), part(1)]);
        let is_chosen = it.design(0) != it.design(1);
        let verdict = match is_chosen {
            true => it.comparison.verdict(),
            false => "Both sides have the same design. Choose another for one of them.".to_owned(),
        };
        let run = &it.sides[0].run;
        let scope = match run.branches().len() {
            1 => "at the end of the run".to_owned(),
            _ => format!("at the end of branch {}", run.branch().name),
        };
        let details = is_chosen.then(|| {
            let parting = it
                .comparison
                .parting
                .map(|_| section("Where they part", "", pair(&|side| sides.parting(side))));
            fragment(&[
                section("Outcome", &scope, sides.outcomes()),
                list(parting),
                section("Steps", "", pair(&|side| sides.steps(side))),
            ])
        });
        div(
            "compare",
            &[
                pair(&|side| sides.picker(side)),
                paragraph("verdict", &verdict).attr("role", "status"),
                list(details),
                sides.rivals(),
            ],
        )
    }
}

impl Sides<'_> {
    fn history(&self, side: usize) -> &History {
        self.it.sides[side].run.branch().moments()
    }

    fn parting_step(&self, side: usize) -> Option<usize> {
        self.it.comparison.parting?[side]
    }

    fn picker(&self, side: usize) -> Html {
        let current = self.it.design(side);
        let pick = |design| Msg::Compare(CompareMsg::Pick(side, design));
        let mut options = vec![("Shipped Mesos".to_owned(), pick(Design::SHIPPED))];
        if self.own != Design::SHIPPED {
            options.push(("As in the playground".to_owned(), pick(self.own)));
        }
        for (switch, other) in design::neighbours(current) {
            options.push((design::setting_title(other, switch), pick(other)));
        }
        let name = ["First design", "Second design"][side];
        let select = self.send.select("field", name, bold(&design::title(current)), options, None);
        div("", &[span("muted small", name), select])
    }

    fn outcomes(&self) -> Html {
        let all = &self.it.comparison.outcomes;
        let most = MOST_OUTCOMES * (1 + self.it.extra_pages);
        let shown: Vec<_> =
            all.iter().filter(|row| all.len() <= most || row.differs()).take(most).collect();
        let more = (shown.len() < all.len())
            .then(|| self.more(&count(all.len() - shown.len(), "more row"), CompareMsg::ShowMore));
        let names = ["What", &design::title(self.it.design(0)), &design::title(self.it.design(1))]
            .map(|name| tag("th", "", &[text(name)]).attr("scope", "col"));
        let head = tag("thead", "", &[tag("tr", "", &names)]);
        let body = tag("tbody", "", &[list(shown.into_iter().map(outcome))]);
        fragment(&[tag("table", "outcomes", &[head, body]), list(more)])
    }

    fn parting(&self, side: usize) -> Html {
        let (history, step) = (self.history(side), self.parting_step(side));
        let words = match step {
            Some(step) => fragment(&[
                div("line", &[step_line(&history[..=step])]),
                paragraph("", &why(&history[..=step]).text),
                paragraph("muted small", &self.it.comparison.sent_only[side]),
            ]),
            None => paragraph("", "Nothing more happens."),
        };
        let step = step.unwrap_or(history.len() - 1);
        div("parting", &[words, self.play(side, step)])
    }

    fn play(&self, side: usize, step: usize) -> Html {
        self.send.named_button(
            "btn sm action",
            &format!("Open at step {step}: {}", design::title(self.it.design(side))),
            text(&format!("Open at step {step}")),
            Some(Msg::Compare(CompareMsg::Play(side, step))),
        )
    }

    fn steps(&self, side: usize) -> Html {
        let (history, parting) = (self.history(side), self.parting_step(side));
        let split = parting.unwrap_or(history.len()).max(1);
        let (mut rows, mut items) = (Vec::new(), Vec::new());
        if self.it.shows_start {
            rows = stretches(history, 1..split, &[]);
        } else if split > 1 {
            let label = format!("{} in common", count(split - 1, "step"));
            items.push(tag("li", "", &[self.more(&label, CompareMsg::ShowStart)]));
        }
        let rest = (split + 1).min(history.len());
        rows.extend(stretches(history, split..rest, &[]));
        rows.extend(stretches(history, rest..history.len(), &[]));
        let most = STEPS_PER_PAGE * (1 + usize::from(self.it.shows_start) + self.it.extra_pages);
        for stretch in rows.iter().take(most) {
            let content = match &stretch.summary {
                Some(summary) => fragment(&[
                    span("no", &format!("{}–{}", stretch.first, stretch.last)),
                    bold(summary),
                ]),
                None => step_line(&history[..=stretch.first]),
            };
            let class = class_list("line", &[(parting == Some(stretch.first), "parts")]);
            items.push(tag("li", &class, &[content]));
        }
        if let Some(next) = rows.get(most) {
            let label = count(history.len() - next.first, "more step");
            items.push(tag("li", "", &[self.more(&label, CompareMsg::ShowMore)]));
        }
        let play = self.it.comparison.parting.is_none().then(|| self.play(side, history.len() - 1));
        div("steps", &[tag("ol", "", &items), self.skipped(side), list(play)])
    }

    fn skipped(&self, side: usize) -> Html {
        let side = &self.it.sides[side];
        let all = &side.skipped[side.run.branch_index()];
        let shown = all.iter().take(MOST_SKIPPED).map(|(after, step)| {
            let words = text(&format!("Skipped after step {after}, as not possible: "));
            tag("p", "", &[words, code(step.to_string().lines().next().unwrap_or_default())])
        });
        let more = (all.len() > MOST_SKIPPED)
            .then(|| paragraph("", &format!("And {} more.", all.len() - MOST_SKIPPED)));
        div("skipped warn small", &[list(shown), list(more)])
    }

    fn more(&self, label: &str, message: CompareMsg) -> Html {
        self.send.button("link small", label, Msg::Compare(message))
    }

    fn rivals(&self) -> Html {
        let Some(rivals) = &self.it.rivals else {
            let find = Msg::Compare(CompareMsg::FindRivals);
            let button = self.send.button("btn", "Find settings that change this run", find);
            return div(
                "",
                &[button, paragraph("muted small", "It is replayed once for each setting.")],
            );
        };
        let groups = [
            (true, "Settings that change the outcome"),
            (false, "Settings that change only the steps"),
        ];
        let groups = groups.map(|(ends_differently, title)| {
            let rivals = rivals.iter().filter(|rival| rival.ends_differently == ends_differently);
            let buttons: Vec<_> = rivals
                .map(|rival| {
                    let title = design::setting_title(rival.design, rival.switch);
                    let pick = Msg::Compare(CompareMsg::Pick(1, rival.design));
                    self.send.tab(text(&title), rival.design == self.it.design(1), pick)
                })
                .collect();
            list(
                (!buttons.is_empty())
                    .then(|| fragment(&[heading(title), div("choices", &buttons)])),
            )
        });
        let rest = match self.it.untried.len() {
            0 if rivals.is_empty() => elsewhere(),
            0 => Html::default(),
            left => paragraph("muted", &format!("{} left to try.", count(left, "setting"))),
        };
        div("rivals", &[group("", groups), rest])
    }
}

/// The way on from a run that no setting changes.
fn elsewhere() -> Html {
    let runs = [
        ("A counter against a UUID", "prediction-misses-failure"),
        ("A launch that overtakes its RESERVE", "launch-overtakes-reserve"),
        ("A driver that forgets, and is flooded", "driver-flood"),
    ];
    let runs = runs.map(|(words, name)| tag("p", "", &[super::design::example(words, name)]));
    let words = "No single setting changes this run. Most of them matter only after a fault, so \
                 inject one, or open a run in which they do and compare there.";
    fragment(&[
        paragraph("muted", words),
        fragment(&runs),
        tag("p", "", &[link("What was debated, and what shipped", "#guide/designs")]),
    ])
}

fn outcome(row: &Outcome) -> Html {
    let mark = row.differs().then(|| span("differs-tag", "differs"));
    let label = tag("th", "", &[text(&row.label), list(mark)]).attr("scope", "row");
    let [left, right] = [0, 1].map(|side| tag("td", "", &[text(&row.values[side])]));
    let class = if row.differs() { "differs" } else { "" };
    tag("tr", class, &[label.attr("title", &row.detail), left, right])
}

/// The last step of `history`, in words.
fn step_line(history: &History) -> Html {
    let row = row(history);
    let (label, place) = match &row.shape {
        _ if history.len() == 1 => ("Start", String::new()),
        Shape::Arrow { link, label, lost, .. } => {
            (&**label, format!(" {} → {}{}", link.from, link.to, if *lost { ", lost" } else { "" }))
        }
        Shape::Act { label } | Shape::Fault { label } => (&**label, format!(" at {}", row.actor)),
    };
    let effect = (!row.effect.is_empty()).then(|| {
        let is_wrong = row.tone != Tone::Plain;
        let icon = is_wrong.then(|| Icon::WARN.small());
        tag("span", if is_wrong { "did warn" } else { "did" }, &[list(icon), text(&row.effect)])
    });
    fragment(&[
        span("no", &(history.len() - 1).to_string()),
        tag("span", "", &[code(label), span("place muted", &place), list(effect)]),
    ])
}
