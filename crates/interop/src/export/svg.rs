//! The sequence diagram as one SVG file, with no script, style sheet or font to fetch.

use offerlab_explain::story::{Row, Shape};
use offerlab_explain::{Tone, title};
use offerlab_model::Actor;

use super::diagram::{Diagram, visible};

const MARGIN: i32 = 24;
const NUMBERS_WIDTH: i32 = 36;
const HEAD_HEIGHT: i32 = 32;
const ROW_HEIGHT: i32 = 46;
const LEAST_GAP: i32 = 150;
const PADDING: i32 = 12;
/// Longer text is cut, so that one long name cannot stretch the whole picture.
const MOST_CHARACTERS: usize = 90;

const INK: &str = "#1c2330";
const MUTED: &str = "#5b6575";
const RULE: &str = "#c9cfd9";
const PAPER: &str = "#ffffff";
const PANEL: &str = "#f1f3f7";

#[derive(Clone, Copy)]
struct Font {
    size: i32,
    weight: i32,
}

const TITLE: Font = Font { size: 18, weight: 700 };
const LABEL: Font = Font { size: 13, weight: 600 };
const PROSE: Font = Font { size: 13, weight: 400 };
const DETAIL: Font = Font { size: 11, weight: 400 };

impl Font {
    /// On the generous side, since the reader's font is not known.
    fn width(self, text: &str) -> i32 {
        let hundredths = |c: char| match c {
            'm' | 'w' | 'M' | 'W' | '@' | '%' | '\u{1100}'.. => 100,
            'A'..='Z' | '&' | '<' | '>' | '#' => 72,
            ' ' | 'i' | 'j' | 'l' | 'f' | 't' | 'r' | '.' | ',' | ':' | '\'' => 38,
            _ => 62,
        };
        let boldness = if self.weight > PROSE.weight { 112 } else { 100 };
        cut(text).map(hundredths).sum::<i32>() * self.size * boldness / 10_000
    }

    fn text(self, (x, y): (i32, i32), anchor: &str, colour: &str, text: &str) -> String {
        let Self { size, weight } = self;
        match text {
            "" => String::new(),
            _ => format!(
                "<text x=\"{x}\" y=\"{y}\" text-anchor=\"{anchor}\" font-size=\"{size}\" \
                 font-weight=\"{weight}\" fill=\"{colour}\">{}</text>\n",
                escaped(text)
            ),
        }
    }
}

/// Where the lifelines are, and the column of effects to their right.
struct Columns {
    lanes: Vec<i32>,
    effects: i32,
    width: i32,
}

impl Columns {
    fn of(diagram: &Diagram) -> Self {
        let heads: Vec<_> = diagram.lanes.iter().map(|&actor| box_width(&title(actor))).collect();
        // The widest box on each lifeline, and the room that arrows need to its left.
        let (mut boxes, mut gaps) = (heads.clone(), vec![LEAST_GAP; heads.len()]);
        for row in &diagram.rows {
            let (widths, lane, width) = match &row.shape {
                Shape::Arrow { link, label, detail, .. } => {
                    let right = diagram.lane(link.from).max(diagram.lane(link.to));
                    (&mut gaps, right, LABEL.width(label).max(DETAIL.width(detail)) + 3 * PADDING)
                }
                Shape::Act { label } | Shape::Fault { label } => {
                    (&mut boxes, diagram.lane(row.actor), box_width(label))
                }
            };
            widths[lane] = widths[lane].max(width);
        }
        let (mut lanes, mut right) = (Vec::<i32>::new(), 0);
        for (lane, width) in boxes.iter().enumerate() {
            let after_last = lanes.last().map_or(0, |last| {
                last + gaps[lane].max((heads[lane - 1] + heads[lane]) / 2 + PADDING)
            });
            let x = after_last.max(MARGIN + NUMBERS_WIDTH + width / 2);
            right = right.max(x + width / 2);
            lanes.push(x);
        }
        let effects = right + MARGIN;
        let longest = diagram.rows.iter().map(|row| PROSE.width(&effect(row))).max();
        let heading = MARGIN + TITLE.width(diagram.title.unwrap_or_default());
        Self { lanes, effects, width: heading.max(effects + longest.unwrap_or(0)) + MARGIN }
    }
}

pub(super) fn write(diagram: &Diagram) -> String {
    let columns = Columns::of(diagram);
    let heads = MARGIN + diagram.title.map_or(0, |_| TITLE.size + MARGIN);
    let top = |row: usize| heads + HEAD_HEIGHT + PADDING + ROW_HEIGHT * row as i32;
    let bottom = top(diagram.rows.len());
    let (width, height) = (columns.width, bottom + MARGIN);
    let mut out = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" role=\"img\" \
         font-family=\"system-ui, 'Segoe UI', Helvetica, Arial, sans-serif\">\n\
         <title>{}</title>\n",
        escaped(diagram.title.unwrap_or("Sequence diagram"))
    );
    out += &rectangle((0, 0), (width, height), PAPER, "none");
    out += &TITLE.text((MARGIN, MARGIN + TITLE.size), "start", INK, diagram.title.unwrap_or(""));
    for (at, row) in diagram.rows.iter().enumerate().filter(|(_, row)| row.tone != Tone::Plain) {
        let size = (width - MARGIN, ROW_HEIGHT - 2);
        out += &rectangle((MARGIN / 2, top(at) + 1), size, colours(row.tone).1, "none");
    }
    for (&actor, &x) in diagram.lanes.iter().zip(&columns.lanes) {
        out += &format!("<path d=\"M{x} {heads}V{bottom}\" stroke=\"{RULE}\"/>\n");
        out += &boxed((x, heads + HEAD_HEIGHT / 2), HEAD_HEIGHT, INK, PANEL, &title(actor));
    }
    for (at, row) in diagram.rows.iter().enumerate() {
        let y = top(at) + ROW_HEIGHT / 2;
        out += &DETAIL.text((MARGIN + 20, y + 4), "end", MUTED, &(at + 1).to_string());
        out += &shape(row, y, &|actor| columns.lanes[diagram.lane(actor)]);
        let colour = if row.tone == Tone::Plain { MUTED } else { colours(row.tone).0 };
        out += &PROSE.text((columns.effects, y + 4), "start", colour, &effect(row));
    }
    out + "</svg>\n"
}

fn shape(row: &Row, y: i32, x_of: &dyn Fn(Actor) -> i32) -> String {
    let (ink, _) = colours(row.tone);
    match &row.shape {
        Shape::Act { label } | Shape::Fault { label } => {
            boxed((x_of(row.actor), y), 26, ink, PAPER, label)
        }
        Shape::Arrow { link, label, detail, lost, .. } => {
            let (from, to) = (x_of(link.from), x_of(link.to));
            let (middle, back) = ((from + to) / 2, (from - to).signum());
            let stroke = format!("stroke=\"{ink}\" stroke-width=\"1.5\"");
            let line = if *lost {
                let end = to + back * 2 * PADDING;
                format!(
                    "<path d=\"M{from} {y}H{end}\" {stroke} stroke-dasharray=\"5 4\"/>\n\
                     <path d=\"M{end} {y}m-5 -5l10 10m0 -10l-10 10\" {stroke}/>\n"
                )
            } else {
                let (neck, length) = (to + back * 8, back * 9);
                format!(
                    "<path d=\"M{from} {y}H{neck}\" {stroke}/>\n\
                     <path d=\"M{to} {y}l{length} -4.5v9z\" fill=\"{ink}\"/>\n"
                )
            };
            line + &LABEL.text((middle, y - 6), "middle", ink, label)
                + &DETAIL.text((middle, y + 14), "middle", MUTED, detail)
        }
    }
}

/// It stands apart from its arrow, so it says who. The mark is there for those who see no colour.
fn effect(row: &Row) -> String {
    let mark = if row.tone == Tone::Wrong { "✕ " } else { "" };
    match row.shape {
        _ if row.effect.is_empty() => String::new(),
        Shape::Arrow { link, lost: false, .. } => format!("{mark}{}: {}", link.to, row.effect),
        _ => format!("{mark}{}", row.effect),
    }
}

/// For lines and text, and for the band behind them.
fn colours(tone: Tone) -> (&'static str, &'static str) {
    match tone {
        Tone::Plain => (INK, PAPER),
        Tone::Wrong => ("#b42318", "#fef3f2"),
        Tone::Injected => ("#93480a", "#fff6e0"),
    }
}

fn box_width(text: &str) -> i32 {
    LABEL.width(text) + 2 * PADDING
}

fn boxed((x, y): (i32, i32), height: i32, ink: &str, fill: &str, text: &str) -> String {
    let (width, edge) = (box_width(text), if ink == INK { RULE } else { ink });
    rectangle((x - width / 2, y - height / 2), (width, height), fill, edge)
        + &LABEL.text((x, y + 4), "middle", ink, text)
}

fn rectangle((x, y): (i32, i32), (width, height): (i32, i32), fill: &str, edge: &str) -> String {
    format!(
        "<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" rx=\"6\" \
         fill=\"{fill}\" stroke=\"{edge}\"/>\n"
    )
}

fn cut(text: &str) -> impl Iterator<Item = char> {
    visible(text).take(MOST_CHARACTERS).chain(text.chars().nth(MOST_CHARACTERS).map(|_| '…'))
}

/// For an element's content. No text of a user's goes into an attribute.
fn escaped(text: &str) -> String {
    cut(text).collect::<String>().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
