//! Takes an edit of the printed text back into the machine, if it lies inside one body.

use super::text::snippet::dedented;
use super::text::tokens::Tokens;
use super::{HoleKind, Part, Printed, Role, plan};
use crate::fsm::{Constructor, Edit, Element, Fsm, Function};
use crate::text::Span;

/// The stretch of a source in which a body is typed.
#[derive(Clone, Debug, PartialEq)]
pub struct BodyPlace {
    /// A function, or `Element::Contract` for the constructor.
    element: Element,
    /// With the blank space around the body, so that there is room even for an empty one.
    span: Span,
    /// The printer's own lines within it, trimmed: emits, or else a hole's mark and revert.
    printed: Vec<String>,
    is_hole: bool,
    /// The body as it was printed from.
    original: Option<String>,
}

/// A person's edit inside a body.
#[derive(Clone, Debug, PartialEq)]
pub struct Retyped {
    pub edit: Edit,
    /// The text as it was typed, with the parts moved along, to take the next keystroke.
    pub printed: Printed,
}

impl Printed {
    pub(super) fn place_bodies(&mut self, fsm: &Fsm) {
        let mut places: Vec<BodyPlace> = Vec::new();
        // Parts are in order, so each function's own follow its declaration.
        for &Part { span, element, role } in &self.parts {
            let original = match (element, role) {
                (Element::Function(index), Role::Declaration) => fsm.functions[index].body.clone(),
                (_, Role::Constructor) => fsm.constructor.as_ref().map(|it| it.body.clone()),
                (_, Role::Body | Role::ConstructorBody) => {
                    if let Some(place) = places.last_mut().filter(|it| it.element == element) {
                        place.span = self.with_blanks(span);
                    }
                    continue;
                }
                (_, Role::Emit) => {
                    let is_within = |it: &&mut BodyPlace| {
                        it.span.start <= span.start && span.end <= it.span.end
                    };
                    if let Some(place) = places
                        .last_mut()
                        .filter(is_within)
                        .filter(|_| matches!(element, Element::Event(_) | Element::Contract))
                    {
                        let start = self.source[..span.start].rfind('\n').unwrap_or(0);
                        place.printed.push(squeezed(&self.source[start..span.end]));
                    }
                    continue;
                }
                _ => continue,
            };
            let span = self.with_blanks(Span::new(span.end - 1, span.end - 1));
            places.push(BodyPlace { element, span, printed: Vec::new(), is_hole: false, original });
        }
        for hole in self.holes.iter().filter(|hole| hole.kind == HoleKind::Body) {
            let at = places.partition_point(|place| place.span.end < hole.span.end);
            if let Some(place) = places.get_mut(at).filter(|it| it.span.start <= hole.span.start) {
                let text = self.source[place.span.within(&self.source)].trim();
                let mark = self.source[hole.span.within(&self.source)].lines();
                place.printed = mark.chain(text.lines().last()).map(squeezed).collect();
                place.is_hole = true;
            }
        }
        self.bodies = places;
    }

    fn with_blanks(&self, span: Span) -> Span {
        let after = self.source[span.end..].trim_start().len();
        Span::new(self.source[..span.start].trim_end().len(), self.source.len() - after)
    }

    /// Reads `text` as this source with one body changed. `None` means that something else changed.
    pub fn retype(&self, fsm: &Fsm, text: &str) -> Option<Retyped> {
        let (old, new) = (self.source.as_bytes(), text.as_bytes());
        let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let tail = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
        let place = self.bodies.iter().find(|BodyPlace { span, .. }| {
            let after = old.len() - span.end;
            span.start <= head && after <= tail && span.start + after <= new.len()
        })?;
        let body =
            place.read(text.get(place.span.start..new.len() + place.span.end - old.len())?)?;
        let edit = match place.element {
            Element::Function(index) => {
                Edit::ReplaceFunction(index, Function { body, ..fsm.functions.get(index)?.clone() })
            }
            _ => {
                let constructor = plan::completed(fsm).constructor.unwrap_or_default();
                let constructor = Constructor { body: body.unwrap_or_default(), ..constructor };
                Edit::SetConstructor(Some(constructor).filter(|it| *it != Constructor::default()))
            }
        };
        Some(Retyped { edit, printed: self.moved_along(text, place.span, head) })
    }

    /// `changed` is the place that was typed in, and `head` the length that stayed the same.
    fn moved_along(&self, text: &str, changed: Span, head: usize) -> Self {
        let along = |at: usize| (at + text.len()).saturating_sub(self.source.len());
        let mut moved = Self { source: text.into(), ..self.clone() };
        let is_inside = |span: Span| changed.start <= span.start && span.end <= changed.end;
        moved.holes.retain(|hole| !is_inside(hole.span));
        moved.parts.retain(|part| !is_inside(part.span) || part.span.end <= head);
        let spans = (moved.parts.iter_mut().map(|it| &mut it.span))
            .chain(moved.holes.iter_mut().map(|it| &mut it.span))
            .chain(moved.bodies.iter_mut().map(|it| &mut it.span));
        for span in spans {
            if *span == changed || span.end > changed.end {
                span.end = along(span.end);
            }
            if span.start > changed.end {
                span.start = along(span.start);
            }
        }
        moved
    }
}

impl BodyPlace {
    /// The body in the typed text: `Some(None)` for one that is still a hole, and `None` if a line
    /// of the printer's was changed.
    fn read(&self, typed: &str) -> Option<Option<String>> {
        let mut lines: Vec<_> = typed.lines().collect();
        let mut is_last_intact = false;
        for printed in &self.printed {
            let found =
                (0..lines.len()).find_map(|first| Some(first..end_of(&lines, first, printed)?));
            is_last_intact = found.is_some();
            match found {
                Some(found) => drop(lines.drain(found)),
                None if self.is_hole => {}
                None => return None,
            }
        }
        let body = dedented(&lines.join("\n"));
        // A comment or a blank line does not fill a hole; deleting its revert does.
        let is_still_open = self.is_hole && is_last_intact && Tokens::new(&body).all().is_empty();
        let is_still_absent = !self.is_hole && self.original.is_none() && body.is_empty();
        Some(if is_still_open || is_still_absent { self.original.clone() } else { Some(body) })
    }
}

/// The end of the lines from `first` on that spell `wanted`, if they do.
fn end_of(lines: &[&str], first: usize, wanted: &str) -> Option<usize> {
    let mut rest = wanted;
    for (index, line) in lines.iter().enumerate().skip(first) {
        let line = Some(squeezed(line)).filter(|it| !it.is_empty())?;
        rest = rest.strip_prefix(&line)?;
        if rest.is_empty() {
            return Some(index + 1);
        }
    }
    None
}

fn squeezed(text: &str) -> String {
    text.replace(char::is_whitespace, "")
}
