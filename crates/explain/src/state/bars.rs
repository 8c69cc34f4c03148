//! One row of a card: its segments, its capsules and its caption.

use offerlab_resources::{Name, Resource, Resources, Scalar};

use super::belief::{JudgedRow, Row, Usage, reserved};
use crate::amount;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bar {
    /// `cpus`, or `disk p1` where there is more than one such row.
    pub name: String,
    pub is_owner: bool,
    pub is_tracked: bool,
    pub caption: String,
    /// For a narrow card: `60/100`.
    pub brief: String,
    pub is_wrong: bool,
    pub segments: Vec<Segment>,
    pub tasks: Vec<Capsule>,
}

/// `at` and `width` are percentages of the row's scale, which all cards share.
#[derive(Clone, Debug, PartialEq)]
pub struct Segment {
    pub kind: SegmentKind,
    pub at: f32,
    pub width: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SegmentKind {
    Reserved,
    Speculated,
    False,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Capsule {
    pub name: Name,
    pub at: f32,
    pub width: f32,
    pub is_running: bool,
}

impl Bar {
    /// Draws a tracked row. `scale` is the amount that fills it.
    pub(super) fn fill(&mut self, row: Row, judged: &JudgedRow, tasks: &[Usage], scale: Scalar) {
        let percent = |amount: Scalar| {
            (amount.min(scale).to_f64() * 100.0 / scale.to_f64().max(0.001)) as f32
        };
        let mut draw = |kind, from: Scalar, amount: Scalar| {
            let (at, end) = (percent(from), percent(from + amount));
            if end > at {
                self.segments.push(Segment { kind, at, width: end - at });
            }
            from + amount
        };
        let solid = draw(SegmentKind::Reserved, Scalar::ZERO, row.amount(&judged.confirmed));
        let sound = draw(SegmentKind::Speculated, solid, row.amount(&judged.speculated));
        let free = draw(SegmentKind::False, sound, row.amount(&judged.imagined));
        let end = draw(SegmentKind::False, free, judged.overlooked);
        let end = draw(SegmentKind::Speculated, end, judged.released.min(judged.capacity - end));
        if let Some(real) = judged.real_capacity {
            let from = real.min(judged.capacity).max(end);
            draw(SegmentKind::False, from, real.max(judged.capacity) - from);
        }

        // A capsule lies on the part that has its kind of resource, behind earlier ones.
        let parts = [&judged.confirmed, &judged.speculated, &judged.imagined];
        let mut next = [Scalar::ZERO, solid, sound, free];
        for task in tasks {
            for resource in task.resources.iter().filter(|resource| Row::of(resource) == row) {
                let kind = reserved(&Resources::from(resource));
                let has = |part: &&Resources| !part.intersection(&kind).is_empty();
                let part = parts.iter().position(has).unwrap_or(3);
                let size = resource.quantity();
                let from = next[part].min(scale - size);
                next[part..].iter_mut().for_each(|next| *next = (from + size).max(*next));
                let (name, is_running, at) = (task.name, task.is_running, percent(from));
                self.tasks.push(Capsule { name, at, width: percent(from + size) - at, is_running });
            }
        }
        (self.is_tracked, self.is_wrong) = (true, judged.is_wrong());
        (self.caption, self.brief) = words(row, judged, scale);
    }
}

/// The caption and its brief form. They say the most alarming thing.
fn words(row: Row, judged: &JudgedRow, scale: Scalar) -> (String, String) {
    let volumes = |part: &Resources| row.amount(&part.filter(|r: &Resource| r.volume.is_some()));
    let JudgedRow { confirmed, speculated, imagined, .. } = judged;
    let capacity = judged.capacity.min(scale);
    let size = |amount| amount::size(&row.name, amount);
    let hidden = if judged.overlooks_volume { row.amount(imagined) } else { Scalar::ZERO };
    let stale =
        judged.real_capacity.map(|real| format!("{}, but really {}", size(capacity), size(real)));
    let unless_stale = |amount| if stale.is_some() { Scalar::ZERO } else { amount };
    // Each with whether the amount is given as a share of the capacity.
    let candidates = [
        (volumes(imagined), false, "volume does not exist"),
        (hidden, false, "volume is still there"),
        (row.amount(imagined), true, "falsely reserved"),
        (judged.overlooked, true, "falsely free"),
        (unless_stale(volumes(speculated)), false, "volume speculated"),
        (unless_stale(row.amount(speculated)), true, "speculated"),
        (unless_stale(judged.released), true, "speculated free"),
        (unless_stale(row.amount(confirmed)), true, "reserved"),
    ];
    let Some(&(part, is_share, what)) = candidates.iter().find(|(part, ..)| !part.is_zero()) else {
        let caption = stale.unwrap_or_else(|| format!("{} unreserved", size(capacity)));
        let (part, whole, _) = share(row, Scalar::ZERO, capacity);
        return (caption, format!("{part}/{whole}"));
    };
    let (some, whole, unit) = share(row, part.min(capacity), capacity);
    let caption = match what {
        "reserved" if volumes(confirmed) == part => format!("{some} of {whole}{unit} in volumes"),
        _ if is_share => format!("{some} of {whole}{unit} {what}"),
        _ => format!("{} {what}", size(part)),
    };
    (caption, format!("{some}/{whole}"))
}

/// Two amounts in one unit.
fn share(row: Row, part: Scalar, whole: Scalar) -> (Scalar, Scalar, &'static str) {
    match (amount::gigabytes(part), amount::gigabytes(whole)) {
        _ if !amount::is_bytes(&row.name) => (part, whole, ""),
        (Some(part), Some(whole)) if whole >= Scalar::whole(1) => (part, whole, " GB"),
        _ => (part, whole, " MB"),
    }
}
