//! Code that is built in pieces and laid out once, so that nothing else counts spaces or offsets.

use crate::fsm::Element;
use crate::print::{Hole, Part, Role};
use crate::text::Span;

pub const INDENT: &str = "    ";
/// The width at which comments and lists are broken.
pub const WIDTH: usize = 100;

#[derive(Clone, Default)]
pub struct Code(Vec<Piece>);

#[derive(Clone)]
enum Piece {
    /// It may hold line breaks.
    Text(String),
    Indented(Code),
    Part(Vec<Element>, Role, Code),
    Hole(Hole, Code),
}

/// Joins texts and code.
macro_rules! code {
    ($($piece:expr),* $(,)?) => {
        [$($crate::print::text::code::Code::from($piece)),*].into_iter().collect::<$crate::print::text::code::Code>()
    };
}
pub(crate) use code;

impl<T: AsRef<str>> From<T> for Code {
    fn from(text: T) -> Self {
        let text = Some(text.as_ref()).filter(|text| !text.is_empty());
        Self(text.map(|text| Piece::Text(text.into())).into_iter().collect())
    }
}

impl FromIterator<Code> for Code {
    fn from_iter<I: IntoIterator<Item = Code>>(codes: I) -> Self {
        Self(codes.into_iter().flat_map(|code| code.0).collect())
    }
}

impl Code {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Those that are not empty, with `separator` between them.
    pub fn join(codes: impl IntoIterator<Item = impl Into<Code>>, separator: &str) -> Self {
        let mut joined = Self::default();
        for code in codes.into_iter().map(Into::into).filter(|code| !code.is_empty()) {
            if !joined.is_empty() {
                joined.0.push(Piece::Text(separator.into()));
            }
            joined.0.extend(code.0);
        }
        joined
    }

    pub fn lines(codes: impl IntoIterator<Item = impl Into<Code>>) -> Self {
        Self::join(codes, "\n")
    }

    /// Between braces, on lines of its own.
    pub fn block(self) -> Self {
        if self.is_empty() { "{}".into() } else { code!["{", self.on_own_lines(), "}"] }
    }

    pub fn on_own_lines(self) -> Self {
        code![Self(vec![Piece::Indented(code!["\n", self])]), "\n"]
    }

    /// A list with commas: on one line if that fits beside `taken` columns, or else one a line.
    pub fn list(entries: Vec<Code>, taken: usize) -> Self {
        let width: usize = entries.iter().map(|entry| entry.width() + 2).sum();
        if entries.is_empty() || taken + width <= WIDTH {
            Self::join(entries, ", ")
        } else {
            Self::join(entries, ",\n").on_own_lines()
        }
    }

    pub fn width(&self) -> usize {
        let width = |piece: &Piece| match piece {
            Piece::Text(text) => text.len(),
            Piece::Indented(code) | Piece::Part(_, _, code) | Piece::Hole(_, code) => code.width(),
        };
        self.0.iter().map(width).sum()
    }

    pub fn part(self, element: Element, role: Role) -> Self {
        self.shared_part(&[element], role)
    }

    pub fn shared_part(self, elements: &[Element], role: Role) -> Self {
        if self.is_empty() { self } else { Self(vec![Piece::Part(elements.into(), role, self)]) }
    }

    pub fn marking(self, hole: Hole) -> Self {
        Self(vec![Piece::Hole(hole, self)])
    }

    pub fn lay_out(self) -> Layout {
        let mut layout = Layout::default();
        layout.add(self, 0);
        layout
    }
}

#[derive(Default)]
pub struct Layout {
    pub source: String,
    pub parts: Vec<Part>,
    pub holes: Vec<Hole>,
}

impl Layout {
    fn add(&mut self, code: Code, depth: usize) {
        for piece in code.0 {
            match piece {
                Piece::Text(text) => {
                    for line in text.split_inclusive('\n') {
                        if line != "\n" {
                            self.indent(depth);
                        }
                        self.source.push_str(line);
                    }
                }
                Piece::Indented(code) => self.add(code, depth + 1),
                Piece::Part(elements, role, code) => {
                    let own = self.parts.len()..self.parts.len() + elements.len();
                    let part = |element| Part { span: Span::default(), element, role };
                    self.parts.extend(elements.into_iter().map(part));
                    let span = self.measure(code, depth);
                    self.parts[own].iter_mut().for_each(|part| part.span = span);
                }
                Piece::Hole(hole, code) => {
                    let span = self.measure(code, depth);
                    self.holes.push(Hole { span, ..hole });
                }
            }
        }
    }

    fn measure(&mut self, code: Code, depth: usize) -> Span {
        self.indent(depth);
        let start = self.source.len();
        self.add(code, depth);
        Span::new(start, self.source.len())
    }

    fn indent(&mut self, depth: usize) {
        if self.source.ends_with('\n') {
            self.source.push_str(&INDENT.repeat(depth));
        }
    }
}
