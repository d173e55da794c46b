//! Prints a remark about a source text with the lines that it concerns, as compilers do.

use std::io::{self, Write};
use std::path::Path;

pub use annotate_snippets::Level;
use annotate_snippets::{AnnotationKind, Element, Group, Origin, Renderer, Snippet};
use serde_json::Value;
use shared::text::Span;

/// Each snippet costs a pass over the file, and nobody reads more. `--json` has them all.
const MAX_SNIPPETS: usize = 100;
/// Rendering is slow on a line as long as a minified file.
const MAX_EXCERPT_BYTES: usize = 16 << 10;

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
        let place = self.span.map(|span| excerpt(&name, source, span));
        let footers = self.footers.iter().map(|(level, text)| level.clone().message(inert(text)));
        Renderer::styled().render(&[Group::with_title(title).elements(place).elements(footers)])
    }
}

/// The lines around a span, or only its position if they are too long to show.
fn excerpt<'a>(name: &'a str, source: &'a str, span: Span) -> Element<'a> {
    let marked = span.within(source);
    let start = source[..marked.start].rfind('\n').map_or(0, |at| at + 1);
    let end = source[marked.end..].find('\n').map_or(source.len(), |at| marked.end + at + 1);
    let line = source[..start].matches('\n').count() + 1;
    if end - start > MAX_EXCERPT_BYTES {
        let column = source[start..marked.start].chars().count() + 1;
        return Origin::path(name).line(line).char_column(column).into();
    }
    let mark = AnnotationKind::Primary.span(marked.start - start..marked.end - start);
    Snippet::source(&source[start..end]).line_start(line).path(name).annotation(mark).into()
}

pub fn print_remarks<'a>(
    out: &mut dyn Write,
    remarks: impl Iterator<Item = Remark<'a>>,
    path: &Path,
    source: &str,
) -> io::Result<()> {
    print_placed_remarks(out, remarks.map(|remark| (remark, path, source)))
}

/// Each remark comes with the path and the text of its file.
pub fn print_placed_remarks<'a, 'b>(
    out: &mut dyn Write,
    mut remarks: impl Iterator<Item = (Remark<'a>, &'b Path, &'b str)>,
) -> io::Result<()> {
    for (remark, path, source) in remarks.by_ref().take(MAX_SNIPPETS) {
        writeln!(out, "{}\n", remark.render(path, source))?;
    }
    match remarks.count() {
        0 => Ok(()),
        more => writeln!(out, "{more} more are not shown; --json lists them all.\n"),
    }
}

/// Writes a command's result to stdout: the JSON if there is any, else the text for people.
pub fn print_report(
    json: Option<Value>,
    for_people: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let printed = match json {
        Some(json) => writeln!(io::stdout(), "{json:#}"),
        None => for_people(&mut anstream::stdout().lock()),
    };
    // A reader such as `head` has seen enough, and the verdict stands.
    printed.or_else(|error| (error.kind() == io::ErrorKind::BrokenPipe).then_some(()).ok_or(error))
}

pub fn display_name(path: &Path) -> String {
    if path == Path::new("-") { "<stdin>".into() } else { inert(&path.to_string_lossy()) }
}

/// Text from a file, made unable to move the cursor or restyle the terminal.
pub fn inert(text: &str) -> String {
    text.replace(|character: char| character.is_control() && character != '\n', "\u{fffd}")
}
