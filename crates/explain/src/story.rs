//! What happened in each step, and why.
//!
//! Each step is matched to one `Line`: two fixed texts with `{slots}` for names and amounts.
//! That keeps the prose in tables, where it can be read as prose.

#[macro_use]
mod scene;

mod accept;
mod agent;
mod arrow;
mod belief;
mod calls;
mod crash;
mod designs;
mod driver;
mod faults;
mod hindsight;
mod ignored;
mod launch;
mod line;
mod loss;
mod master;
mod orders;
mod preview;
mod provider;
mod refusal;
mod releases;
mod rules;
mod scheduler;
mod source;
mod step;
mod timers;

use offerlab_model::{Actor, Link};
use offerlab_scenario::History;

pub use preview::{Notice, OperationPreview, Preview, preview};
pub use refusal::{differences, refusal};
pub use source::{SourceLink, Topic};

use crate::Tone;
use line::Mood;

/// One line of the sequence diagram.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub shape: Shape,
    /// Who moved.
    pub actor: Actor,
    /// The note at the arrow's head. It may be empty.
    pub effect: String,
    pub tone: Tone,
    /// An injected fault or a drop, which is never folded away.
    pub is_fault: bool,
    /// It changed no belief, and may be folded away.
    pub is_quiet: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Arrow { link: Link, label: String, detail: String, wire_name: &'static str, lost: bool },
    Act { label: String },
    Fault { label: String },
}

/// What a step did and why it matters, in at most two sentences.
#[derive(Clone, Debug, PartialEq)]
pub struct Why {
    pub text: String,
    pub actor: Actor,
    pub source: Option<SourceLink>,
    pub topic: Topic,
}

/// The row of the last step. Only the last two moments are read.
pub fn row(history: &History) -> Row {
    let Some((lead, twist)) = step::beats(history) else {
        let (shape, effect) = (Shape::Act { label: String::new() }, String::new());
        let (actor, tone) = (Actor::Master, Tone::Plain);
        return Row { shape, actor, effect, tone, is_fault: false, is_quiet: true };
    };
    let (shape, effect) = match (arrow::of(&lead.scene), &twist) {
        (Some(arrow), _) => (arrow, twist.as_ref().unwrap_or(&lead).effect()),
        (None, twist) => {
            let label = lead.effect();
            let is_fault = lead.line.mood == Mood::Injected;
            let effect = twist.as_ref().map(step::Beat::effect).filter(|effect| *effect != label);
            let shape = if is_fault { Shape::Fault { label } } else { Shape::Act { label } };
            let aside = if lead.scene.jumps_timers() { "ahead of an earlier timer" } else { "" };
            (shape, effect.unwrap_or_else(|| aside.to_owned()))
        }
    };
    let mood = twist.as_ref().unwrap_or(&lead).line.mood;
    let is_fault = lead.line.mood == Mood::Injected || mood == Mood::Injected;
    let is_fault = is_fault || lead.scene.jumps_queue();
    let tone = match mood {
        Mood::Plain | Mood::Quiet => Tone::Plain,
        Mood::Wrong => Tone::Wrong,
        Mood::Injected => Tone::Injected,
    };
    let is_quiet = mood == Mood::Quiet && !is_fault;
    Row { shape, actor: lead.scene.actor, effect, tone, is_fault, is_quiet }
}

/// Why the last step went as it did, or at the start how things stand.
pub fn why(history: &History) -> Why {
    let Some((lead, twist)) = step::beats(history) else {
        let (actor, topic) = (Actor::Master, Topic::Offers);
        return Why { text: String::new(), actor, source: None, topic };
    };
    let step::Beat { scene, line } = twist.unwrap_or(lead);
    if let Some(cause) = releases::cause(&scene) {
        return releases::why(&scene, line, scene.before.design().release, cause);
    }
    Why {
        text: scene.slots.fill(line.why),
        actor: scene.actor,
        source: line.site.link(),
        topic: line.site.topic,
    }
}
