//! Writes the diagram as a standalone LaTeX document, with the same positions and routes.

use crate::diagram::svg::baselines;
use crate::diagram::{Edge, EdgeKind, Line, Point, Rect, Scene, Step, Style};
use crate::fsm::Fsm;

/// A pixel of the diagram, in points. Text then comes out near the size of a paper's.
const PIXEL: f64 = 0.75;
/// The longer side, in points. TeX cannot hold a length above 16383.
const MAX_SIDE: f64 = 14_000.0;

const STYLES: &str = r"  state/.style={draw, thick, fill=white, rounded corners=6pt},
  ring/.style={draw, rounded corners=4pt},
  tag/.style={draw=black!20, fill=black!4, rounded corners=5pt},
  transition/.style={draw=black!70, semithick, -{Stealth[length=6pt]}},
  entry/.style={transition, {Circle[length=6pt]}-{Stealth[length=6pt]}},
  dangling/.style={transition, dashed, red},
  every node/.style={inner sep=0, anchor=base}";

pub fn export(fsm: &Fsm) -> String {
    let scene = Scene::of(fsm);
    let size = scene.bounds.size();
    let page = Page { origin: scene.bounds.min, unit: PIXEL.min(MAX_SIDE / size.x.max(size.y)) };
    let mut picture: String = scene.edges.iter().map(|edge| page.edge(edge)).collect();
    for state in &scene.states {
        picture += &page.rect("state", state.rect);
        if state.is_final {
            picture += &page.rect("ring", state.rect.grown(-4.0));
        }
        picture += &page.text(&state.lines, state.rect);
    }
    for label in scene.edges.iter().filter_map(|edge| edge.label.as_ref()) {
        picture += &(page.rect("tag", label.rect) + &page.text(&label.lines, label.rect));
    }
    format!(
        "{}\\usetikzlibrary{{arrows.meta}}\n\\begin{{document}}\n\
         \\begin{{tikzpicture}}[x=1pt, y=-1pt,\n{STYLES}]\n\\sffamily\n{picture}\
         \\end{{tikzpicture}}\n\\end{{document}}\n",
        preamble(picture.chars().all(is_latin))
    )
}

fn preamble(is_latin: bool) -> &'static str {
    if is_latin {
        r"% Compile with pdflatex.
\documentclass[tikz, border=8pt]{standalone}
\usepackage[T1]{fontenc}
\usepackage{lmodern}
"
    } else {
        r"% Some text is not Latin: compile with lualatex or xelatex, and name a font that has it below.
% A character that the font lacks is left blank, with a line in the log.
\documentclass[tikz, border=8pt]{standalone}
\usepackage{fontspec}
\IfFontExistsTF{Noto Sans CJK SC}{\setsansfont{Noto Sans CJK SC}}{}
"
    }
}

/// What pdflatex can set with no further packages.
fn is_latin(c: char) -> bool {
    c <= '\u{ff}' || "…–—‘’“”€ŒœŠšŽžŁł".contains(c)
}

struct Page {
    origin: Point,
    /// Points to a pixel.
    unit: f64,
}

impl Page {
    fn at(&self, point: Point) -> String {
        let Point { x, y } = (point - self.origin) * self.unit;
        format!("({x:.1},{y:.1})")
    }

    fn rect(&self, style: &str, rect: Rect) -> String {
        format!("\\path[{style}] {} rectangle {};\n", self.at(rect.min), self.at(rect.max))
    }

    fn edge(&self, Edge { kind, path, .. }: &Edge) -> String {
        let style = match kind {
            EdgeKind::Transition => "transition",
            EdgeKind::Entry => "entry",
            EdgeKind::Dangling => "dangling",
        };
        let steps = path.steps.iter().map(|step| match *step {
            Step::Line(end) => format!(" -- {}", self.at(end)),
            Step::Curve(a, b, end) => {
                format!(" .. controls {} and {} .. {}", self.at(a), self.at(b), self.at(end))
            }
        });
        format!("\\path[{style}] {}{};\n", self.at(path.start), steps.collect::<String>())
    }

    fn text(&self, lines: &[Line], within: Rect) -> String {
        let nodes = baselines(lines, within).map(|(Line { text, style, .. }, baseline)| {
            let size = style.font_size() * self.unit;
            let weight = if *style == Style::Detail { "" } else { "\\bfseries" };
            let font = format!("\\fontsize{{{size:.1}}}{{{size:.1}}}\\selectfont{weight}");
            format!("\\node[font={font}] at {} {{{}}};\n", self.at(baseline), escape(text))
        });
        nodes.collect()
    }
}

fn escape(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => r"\textbackslash{}".to_owned(),
        '^' => r"\textasciicircum{}".to_owned(),
        '~' => r"\textasciitilde{}".to_owned(),
        '"' => r"\textquotedbl{}".to_owned(),
        '`' => r"\textasciigrave{}".to_owned(),
        '\'' => r"\textquotesingle{}".to_owned(),
        // Two of these in a row would join into one glyph.
        '-' | '<' | '>' => format!("{c}{{}}"),
        _ if c.is_control() => " ".to_owned(),
        _ => c.to_string(),
    });
    escaped.collect()
}
