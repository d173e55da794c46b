//! Prints a remark about a source text with the lines that it concerns, as compilers do.

use std::path::Path;

pub use annotate_snippets::Level;
use annotate_snippets::{AnnotationKind, Group, Renderer, Snippet};
use shared::text::Span;

pub struct Remark<'a> {
    pub level: Level<'a>,
    /// The rule's name, or nothing.
    pub code: &'a str,
    pub message: &'a str,
    pub span: Option<Span>,
    /// Lines under the source, such as `(Level::HELP, "...")`.
    pub footers: Vec<(Level<'a>, &'a str)>,
}

impl Remark<'_> {
    /// The text has colours, so write it through `anstream`, which drops them where it must.
    pub fn render(&self, path: &Path, source: &str) -> String {
        let mut title = self.level.clone().primary_title(self.message);
        if !self.code.is_empty() {
            title = title.id(self.code);
        }
        let name = display_name(path);
        let snippet = self.span.map(|span| {
            let mark = AnnotationKind::Primary.span(span.within(source));
            Snippet::source(source).path(&name).annotation(mark)
        });
        let footers = self.footers.iter().map(|(level, text)| level.clone().message(inert(text)));
        Renderer::styled().render(&[Group::with_title(title).elements(snippet).elements(footers)])
    }
}

pub fn display_name(path: &Path) -> String {
    if path == Path::new("-") { "<stdin>".into() } else { inert(&path.to_string_lossy()) }
}

/// Text from a file, made unable to move the cursor or restyle the terminal.
pub fn inert(text: &str) -> String {
    text.replace(|character: char| character.is_control() && character != '\n', "\u{fffd}")
}
