//! Back, Step, Play, the clock, the scrubber and the branches.

use offerlab_explain::state::clock;
use offerlab_scenario::{Step, Verb};
use yew::prelude::*;

use crate::state::{Msg, Overlay};
use crate::view::controls::on_text;
use crate::view::icon::Icon;
use crate::view::markup::{Attributes, div, fragment, group, span, tag};
use crate::view::{Suggestion, View};

/// Past this many steps the scrubber marks only faults and branches.
const MOST_TICKS: usize = 40;

impl View<'_> {
    pub(in crate::view) fn transport(&self) -> Html {
        let (run, send) = (&self.state.run, self.send);
        let can_step = self.state.next_step().is_some();
        let button = |class, icon: Icon, label, message: Msg, enabled: bool| {
            send.named_button(class, "", icon.with(label), enabled.then_some(message))
        };
        let (icon, play) =
            if self.state.playing { (Icon::PAUSE, "Pause") } else { (Icon::PLAY, "Play") };
        let time = clock(run.now().clock.now);
        let position = match run.branch().len() {
            end if end == run.position() => format!("Step {end}"),
            end => format!("Step {} of {end}", run.position()),
        };
        let branch = fragment(&[
            Icon::BRANCH.with(&format!("Branch {}", run.branch().name)),
            Icon::DOWN.small(),
        ]);
        let step_class =
            if self.suggestion == Suggestion::Step && can_step { "btn next" } else { "btn" };
        let buttons = [
            button("btn", Icon::BACK, "Back", Msg::Back, run.position() > 0),
            button(step_class, Icon::STEP, "Step", Msg::Step, can_step),
            button("btn play", icon, play, Msg::TogglePlay, can_step),
            button("btn", Icon::END, "Run to end", Msg::RunToEnd, run.next_step().is_some()),
        ];
        let (name, timers) =
            (format!("{time} on the clock: jump to a timer"), Msg::Open(Overlay::Timers));
        let parts = [
            div("buttons", &buttons),
            send.named_button(
                if self.suggests_wait() { "btn next clock" } else { "btn quiet clock" },
                &name,
                Icon::CLOCK.with(&time),
                Some(timers),
            ),
            self.scrubber(),
            span("position", &position),
            send.button("btn wide-only", branch, Msg::Open(Overlay::Branches)),
        ];
        div("transport", &parts)
    }

    fn scrubber(&self) -> Html {
        let run = &self.state.run;
        let (moments, end) = (run.branch().moments(), run.branch().len());
        let at = |step: usize| format!("--at:{step}");
        let ticks = (0..=end).filter(|_| end <= MOST_TICKS).map(|step| {
            tag("i", if step <= run.position() { "tick" } else { "tick ahead" }, &[])
                .attr("style", &at(step))
        });
        let is_fault = |step: &usize| {
            matches!(
                moments[*step].step,
                Some(Step::Fault { .. } | Step::Message { verb: Verb::Drop | Verb::Delay, .. })
            )
        };
        let faults = (0..=end).rev().filter(is_fault).take(MOST_TICKS);
        let faults =
            faults.map(|step| tag("span", "mark", &[Icon::BOLT.small()]).attr("style", &at(step)));
        let to_step = on_text(|text| Msg::GoTo(text.parse().unwrap_or(0)));
        let (max, value, oninput) =
            (end.to_string(), run.position().to_string(), self.send.typing(to_step));
        let parts = [
            tag("i", "done", &[]).attr("style", &at(run.position())),
            group("", ticks.chain(faults)),
            html! { <input type="range" aria-label="Step" min="0" {max} {value} {oninput} /> },
            tag("i", "thumb", &[]).attr("style", &at(run.position())),
            div("", &[self.forks()]),
        ];
        div("scrub", &parts).attr("style", &format!("--len:{}", end.max(1)))
    }

    /// A letter where each other branch parts from this one.
    fn forks(&self) -> Html {
        let run = &self.state.run;
        let mut steps = Vec::new();
        let others =
            run.branches().iter().enumerate().filter(|(index, _)| *index != run.branch_index());
        let forks = others.take(MOST_TICKS).map(|(index, branch)| {
            let pairs = branch.moments().iter().zip(run.branch().moments());
            let step =
                pairs.take_while(|(a, b)| std::rc::Rc::ptr_eq(a, b)).count().saturating_sub(1);
            // Letters that would overprint stand side by side, and beyond a few only the menu has them.
            let is_near = |other: usize| other.abs_diff(step) * 8 < run.branch().len().max(1);
            let at = steps.iter().copied().find(|&other| is_near(other)).unwrap_or(step);
            let nth = steps.iter().filter(|&&other| other == at).count();
            steps.push(at);
            if nth >= 2 {
                return Html::default();
            }
            let style = format!("--at:{at};--nth:{nth}");
            let name = format!("Branch {} leaves after step {step}", branch.name);
            tag(
                "span",
                "fork",
                &[self.send.named_button(
                    "",
                    &name,
                    branch.name.as_str().into(),
                    Some(Msg::GoToBranch(index)),
                )],
            )
            .attr("style", &style)
        });
        forks.collect()
    }
}
