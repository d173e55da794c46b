//! The scene as SVG markup, for the page's canvas and for a standalone file alike.
//!
//! Colours are presentation attributes for a light page, which any stylesheet overrides by class.

use std::fmt::{self, Display};

use super::geometry::Step;
use super::routing::{ARROW, DOT_RADIUS};
use super::{Edge, EdgeKind, Label, Line, Path, Point, Rect, Scene, StateBox, Style};
use crate::fsm::Fsm;

const MARGIN: f64 = 24.0;
const INK: &str = "#1b2030";
const MUTED: &str = "#596175";
const LINE: &str = "#7b8499";
const FAULT: &str = "#c62f3b";

/// A standalone SVG document.
pub fn to_svg(fsm: &Fsm) -> String {
    let scene = Scene::of(fsm);
    let page = scene.bounds.grown(MARGIN);
    let (x, y, width, height) =
        (Px(page.min.x), Px(page.min.y), Px(page.size().x), Px(page.size().y));
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="{x} {y} {width} {height}" role="img" font-family="Inter, Helvetica, Arial, sans-serif" text-anchor="middle">"#
        ),
        title(&fsm.contract_name),
        rect("page", page, 0.0, r##"fill="#fff""##),
    ];
    parts.extend(scene.edges.iter().map(line));
    parts.extend(scene.states.iter().map(state));
    parts.extend(scene.edges.iter().filter_map(|edge| {
        let shown = edge.label.as_ref()?;
        Some(format!("<g>{}{}</g>", title(&shown.description), label(shown, edge.kind)))
    }));
    parts.push("</svg>\n".into());
    parts.join("\n")
}

pub fn state(state: &StateBox) -> String {
    let paint = format!(r##"fill="#fff" stroke="{LINE}" stroke-width="1.5""##);
    let shadow = state.rect.grown(1.0).moved(Point::DOWN * 2.0);
    let mut markup = rect("shadow", shadow, 11.0, r##"fill="#1b2030" fill-opacity=".09""##);
    markup += &rect("box", state.rect, 10.0, &paint);
    if state.is_final {
        markup += &rect("ring", state.rect.grown(-4.0), 6.5, &paint);
    }
    markup + &text(&state.lines, state.rect)
}

pub fn label(label: &Label, kind: EdgeKind) -> String {
    let stroke = if kind == EdgeKind::Dangling { FAULT } else { "#d5d9e3" };
    let paint = format!(r##"fill="#f2f4f8" stroke="{stroke}""##);
    let radius = if label.lines.len() == 1 { 13.0 } else { 9.0 };
    rect("box", label.rect, radius, &paint) + &text(&label.lines, label.rect)
}

/// The tooltip and accessible name of the element that holds it.
pub fn title(text: &str) -> String {
    format!("<title>{}</title>", Escaped(text))
}

/// An edge without its label.
pub fn line(edge: &Edge) -> String {
    let circle = |class: &str, at: Point, paint: String| {
        format!(
            r#"<circle class="{class}" cx="{}" cy="{}" r="{}" {paint}/>"#,
            Px(at.x),
            Px(at.y),
            Px(DOT_RADIUS)
        )
    };
    match edge.kind {
        EdgeKind::Transition => arrow(&edge.path),
        EdgeKind::Entry => {
            arrow(&edge.path) + &circle("dot", edge.path.start, format!(r#"fill="{INK}""#))
        }
        EdgeKind::Dangling => {
            let paint = format!(
                r##"fill="#fff" stroke="{FAULT}" stroke-width="1.5" stroke-dasharray="3 2.5""##
            );
            let ring = circle("missing", edge.path.end() + edge.path.heading() * DOT_RADIUS, paint);
            arrow(&edge.path) + &ring
        }
    }
}

pub fn arrow(path: &Path) -> String {
    let (tip, heading) = (path.end(), path.heading());
    let (base, wing) = (tip - heading * ARROW, heading.across() * 4.5);
    let mut data = format!("M{}", path.start);
    for (index, step) in path.steps.iter().enumerate() {
        // The line stops inside the arrowhead, so that its width does not blunt the tip.
        let short = heading * if index + 1 == path.steps.len() { 3.0 } else { 0.0 };
        data += &match *step {
            Step::Line(end) => format!("L{}", end - short),
            Step::Curve(a, b, end) => format!("C{a} {b} {}", end - short),
        };
    }
    format!(
        r#"<path class="line" d="{data}" fill="none" stroke="{LINE}" stroke-width="1.5"/><path class="head" d="M{tip}L{}L{}Z" fill="{LINE}"/>"#,
        base + wing,
        base - wing
    )
}

/// A rounded box for the page's stylesheet to paint.
pub fn outline(class: &str, around: Rect) -> String {
    rect(class, around, 14.0, r#"fill="none""#)
}

fn rect(class: &str, rect: Rect, radius: f64, paint: &str) -> String {
    let [x, y, width, height, radius] =
        [rect.min.x, rect.min.y, rect.size().x, rect.size().y, radius].map(Px);
    format!(
        r#"<rect class="{class}" x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}" {paint}/>"#
    )
}

/// Each line with the middle of its baseline, when the lines are centred in a box.
pub fn baselines(lines: &[Line], within: Rect) -> impl Iterator<Item = (&Line, Point)> {
    let centre = within.centre();
    let mut top = centre.y - lines.iter().map(|line| line.style.line_height()).sum::<f64>() / 2.0;
    lines.iter().map(move |line| {
        let baseline = top + line.style.line_height() / 2.0 + line.style.font_size() * 0.36;
        top += line.style.line_height();
        (line, Point::new(centre.x, baseline))
    })
}

fn text(lines: &[Line], within: Rect) -> String {
    let elements = baselines(lines, within).map(|(Line { text, style, width }, at)| {
        let (class, weight, fill) = match style {
            Style::StateName | Style::Action => ("name", 600, INK),
            Style::Detail => ("detail", 400, MUTED),
        };
        // Beyond ASCII the font is unknown and the width an estimate, so the text is held to it.
        let held = if text.is_ascii() {
            String::new()
        } else {
            format!(r#" textLength="{width}" lengthAdjust="spacingAndGlyphs""#)
        };
        let [x, y, size] = [at.x, at.y, style.font_size()].map(Px);
        format!(
            r#"<text class="{class}" x="{x}" y="{y}" font-size="{size}" font-weight="{weight}" fill="{fill}"{held}>{}</text>"#,
            Escaped(text)
        )
    });
    elements.collect()
}

/// A length to a tenth of a pixel. Whole numbers print several times faster than floats.
struct Px(f64);

impl Display for Px {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let tenths = (self.0 * 10.0).round() as i64;
        let (sign, size) = (if tenths < 0 { "-" } else { "" }, tenths.unsigned_abs());
        match size % 10 {
            0 => write!(formatter, "{sign}{}", size / 10),
            fraction => write!(formatter, "{sign}{}.{fraction}", size / 10),
        }
    }
}

impl Display for Point {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}", Px(self.x), Px(self.y))
    }
}

/// Text for an XML element or attribute. Characters that XML forbids become spaces.
pub struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '&' => formatter.write_str("&amp;"),
            '<' => formatter.write_str("&lt;"),
            '>' => formatter.write_str("&gt;"),
            '"' => formatter.write_str("&quot;"),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => formatter.write_str(" "),
            other => fmt::Write::write_char(formatter, other),
        })
    }
}
