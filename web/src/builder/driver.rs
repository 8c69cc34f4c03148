//! What the Calls panel has only for a V0 driver.

use offerlab_model::{Fault, SchedulerFault};
use offerlab_scenario::Step;
use yew::prelude::*;

use super::calls::Caller;

const CONTROLS: [(&str, SchedulerFault); 5] = [
    ("Re-register", SchedulerFault::Redetect),
    ("Lose the master", SchedulerFault::LoseMaster),
    ("abort", SchedulerFault::Abort),
    ("stop", SchedulerFault::Stop { failover: false }),
    ("stop with failover", SchedulerFault::Stop { failover: true }),
];

pub(super) fn driver_controls(caller: &Caller) -> Html {
    let buttons = CONTROLS.map(|(label, fault)| {
        caller.button(
            label,
            Step::Fault { fault: Fault::Scheduler(caller.framework, fault), operation: None },
        )
    });
    html! {
        <div class="settings">
            <div class="calls">{ for buttons }</div>
            <p class="muted small">{ "While it is disconnected it takes calls, and sends nothing. It has no operation feedback." }</p>
        </div>
    }
}
