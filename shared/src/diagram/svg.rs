//! The scene as SVG markup, for the page's canvas and for a standalone file alike.
//!
//! Shapes carry only a class. The page paints them from its stylesheet, and a file by attributes.

use std::fmt::{self, Display};

use super::geometry::Step;
use super::routing::{ARROW, DOT_RADIUS};
use super::{Edge, EdgeKind, Label, Line, Path, Point, Rect, Scene, StateBox, Style};
use crate::fsm::Fsm;

const MARGIN: f64 = 24.0;
const PNG_SCALE: f64 = 2.0;
/// The largest canvas that every browser draws. A larger picture is scaled down to fit.
const MAX_PNG_SIDE: f64 = 16_000.0;
const MAX_PNG_PIXELS: f64 = 16_000_000.0;

/// What each class stands for in a file, where a stylesheet might be ignored or forbidden.
const PAINTS: [(&str, &str); 12] = [
    ("page", r##"fill="#fff""##),
    ("shadow", r##"fill="#1b2030" fill-opacity=".09""##),
    ("box", r##"fill="#fff" stroke="#7b8499" stroke-width="1.5""##),
    ("ring", r##"fill="none" stroke="#7b8499" stroke-width="1.5""##),
    ("box pill", r##"fill="#f2f4f8" stroke="#d5d9e3""##),
    ("line", r##"fill="none" stroke="#7b8499" stroke-width="1.5""##),
    ("head", r##"fill="#7b8499""##),
    ("dot", r##"fill="#1b2030""##),
    ("missing", r##"fill="#fff" stroke="#c62f3b" stroke-width="1.5" stroke-dasharray="3 2.5""##),
    ("name", r##"font-size="15" font-weight="600" fill="#1b2030""##),
    ("action", r##"font-size="13" font-weight="600" fill="#1b2030""##),
    ("detail", r##"font-size="12" fill="#596175""##),
];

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
        rect("page", page, 0.0),
    ];
    parts.extend(scene.edges.iter().map(line));
    parts.extend(scene.states.iter().map(state));
    parts.extend(scene.edges.iter().filter_map(|edge| {
        let shown = edge.label.as_ref()?;
        Some(format!("<g>{}{}</g>", title(&shown.description), label(shown)))
    }));
    parts.push("</svg>\n".into());
    // Text cannot be mistaken for a class, since its quotes are escaped.
    PAINTS.iter().fold(parts.join("\n"), |markup, (class, paint)| {
        markup.replace(&format!(r#"class="{class}""#), &format!(r#"class="{class}" {paint}"#))
    })
}

/// The pixels of a PNG made from an SVG of this size.
pub fn png_size(width: f64, height: f64) -> (u32, u32) {
    let scale = PNG_SCALE
        .min(MAX_PNG_SIDE / width.max(height))
        .min((MAX_PNG_PIXELS / (width * height)).sqrt());
    let pixels = |side: f64| (side * scale).floor().max(1.0) as u32;
    (pixels(width), pixels(height))
}

pub fn state(state: &StateBox) -> String {
    let mut markup = rect("shadow", state.rect.grown(1.0).moved(Point::DOWN * 2.0), 11.0);
    markup += &rect("box", state.rect, 10.0);
    if state.is_final {
        markup += &rect("ring", state.rect.grown(-4.0), 6.5);
    }
    markup + &text(&state.lines, state.rect)
}

pub fn label(label: &Label) -> String {
    let radius = if label.lines.len() == 1 { 13.0 } else { 9.0 };
    rect("box pill", label.rect, radius) + &text(&label.lines, label.rect)
}

/// The tooltip and accessible name of the element that holds it.
pub fn title(text: &str) -> String {
    format!("<title>{}</title>", Escaped(text))
}

/// An edge without its label.
pub fn line(edge: &Edge) -> String {
    let Edge { kind, path, .. } = edge;
    let (class, at) = match kind {
        EdgeKind::Transition => return arrow(path),
        EdgeKind::Entry => ("dot", path.start),
        EdgeKind::Dangling => ("missing", path.end() + path.heading() * DOT_RADIUS),
    };
    let [x, y, radius] = [at.x, at.y, DOT_RADIUS].map(Px);
    arrow(path) + &format!(r#"<circle class="{class}" cx="{x}" cy="{y}" r="{radius}"/>"#)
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
        r#"<path class="line" d="{data}"/><path class="head" d="M{tip}L{}L{}Z"/>"#,
        base + wing,
        base - wing
    )
}

/// A rounded box for the page's stylesheet to paint.
pub fn outline(class: &str, around: Rect) -> String {
    rect(class, around, 14.0)
}

fn rect(class: &str, rect: Rect, radius: f64) -> String {
    let [x, y, width, height, radius] =
        [rect.min.x, rect.min.y, rect.size().x, rect.size().y, radius].map(Px);
    format!(
        r#"<rect class="{class}" x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}"/>"#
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
        let class = match style {
            Style::StateName => "name",
            Style::Action => "action",
            Style::Detail => "detail",
        };
        // Beyond ASCII the font is unknown and the width an estimate, so the text is held to it.
        let held = if text.is_ascii() {
            String::new()
        } else {
            format!(r#" textLength="{width}" lengthAdjust="spacingAndGlyphs""#)
        };
        let [x, y] = [at.x, at.y].map(Px);
        format!(r#"<text class="{class}" x="{x}" y="{y}"{held}>{}</text>"#, Escaped(text))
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

#[cfg(test)]
mod tests {
    use super::png_size;

    #[test]
    fn a_png_is_doubled_until_it_meets_a_limit() {
        assert_eq!(png_size(300.0, 500.0), (600, 1000));
        assert_eq!(png_size(100.0, 32_000.0), (50, 16_000));
        assert_eq!(png_size(8000.0, 8000.0), (4000, 4000));
    }
}
