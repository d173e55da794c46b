//! Reads a machine from text.

use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::{CollectOptions, ParseOptions, ast, parse_to_ast};

use super::conform::Conformer;
use super::reply::{machine_span, skip_trivia};
use super::shape::{MACHINE, Shape};
use super::{MAX_BYTES, MAX_VALUES, Places};
use crate::check::Diagnostic;
use crate::fsm::Fsm;
use crate::text::Span;

/// What a text holds. Spans count bytes in that text, exactly as it was given.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    /// There is a machine only if every value could be read, so it never says less than the text.
    pub fsm: Option<Fsm>,
    pub places: Places,
    pub diagnostics: Vec<Diagnostic>,
}

impl Document {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    fn refused(diagnostic: Diagnostic) -> Self {
        Self { diagnostics: vec![diagnostic], ..Self::default() }
    }
}

/// Reads JSON with comments and the like. A fence or prose may stand around it.
pub fn read(text: &str) -> Document {
    let document = read_what_fits(text);
    if document.has_errors() {
        return Document { diagnostics: document.diagnostics, ..Document::default() };
    }
    document
}

/// As `read`, but a value with a fault is left out of the machine.
pub(super) fn read_what_fits(text: &str) -> Document {
    if text.len() > MAX_BYTES {
        return too_large(format!("the text is larger than {} MiB", MAX_BYTES >> 20));
    }
    let start = skip_trivia(text, 0);
    let is_json = text[start..].starts_with(['{', '[']);
    let whole = Span::new(start, text.len());
    let span = if is_json { Some(whole) } else { machine_span(text) };
    let no_machine = || {
        let help = "a machine is a JSON object with `initialState` and `states`";
        Document::refused(Diagnostic::error("no-machine", "there is no machine in this text", help))
    };
    let Some(span) = span else { return no_machine() };
    let json = &text[span.start..span.end];
    let root = match parse_to_ast(json, &CollectOptions::default(), &ParseOptions::default()) {
        Ok(parsed) => parsed.value,
        Err(error) => return Document::refused(syntax_error(&error, text, span.start)),
    };
    let Some(root) = root else { return no_machine() };
    if count_values(&root) > MAX_VALUES {
        return too_large(format!("the text holds more than {MAX_VALUES} values"));
    }

    let mut conformer = Conformer::new(span.start);
    let (value, root) = conformer.conform(unwrapped(&root), Shape::Object(&MACHINE));
    let fsm = match value.map(serde_json::from_value::<Fsm>).transpose() {
        Ok(fsm) => fsm,
        Err(error) => {
            let help = "compare the text with the JSON Schema";
            return Document::refused(Diagnostic::error("wrong-type", error.to_string(), help));
        }
    };
    if let Some(Err(excess)) = fsm.as_ref().map(Fsm::within_limits) {
        return too_large(excess.to_string());
    }
    Document {
        fsm,
        places: Places { root: Some(root) },
        diagnostics: conformer.diagnostics.finish(),
    }
}

fn too_large(message: String) -> Document {
    Document::refused(Diagnostic::error("too-large", message, "split it into several contracts"))
}

/// The parser bounds the depth of this recursion.
fn count_values(value: &ast::Value) -> usize {
    1 + match value {
        ast::Value::Array(list) => list.elements.iter().map(count_values).sum(),
        ast::Value::Object(it) => it.properties.iter().map(|it| count_values(&it.value)).sum(),
        _ => 0,
    }
}

/// Models like to wrap their answer, as in `{ "StateMachine": { ... } }`.
fn unwrapped<'a>(root: &'a ast::Value<'a>) -> &'a ast::Value<'a> {
    match root.as_object().map(|object| object.properties.as_slice()) {
        Some([only]) if only.value.as_object().is_some_and(|it| it.get("states").is_some()) => {
            &only.value
        }
        _ => root,
    }
}

fn syntax_error(error: &ParseError, text: &str, offset: usize) -> Diagnostic {
    let range = Span::new(offset + error.range().start, offset + error.range().end).within(text);
    let help = match error.kind() {
        ParseErrorKind::NestingDepthExceeded => "flatten it",
        ParseErrorKind::UnterminatedArray | ParseErrorKind::UnterminatedObject => {
            "a closing bracket is missing, or the text was cut off"
        }
        ParseErrorKind::String(_) => {
            r#"close the string on its line; inside it, write \n, \" and \\"#
        }
        ParseErrorKind::MultipleRootJsonValues => "look for a closing brace that comes too early",
        _ if text[range.start..].starts_with(['“', '”', '‘', '’']) => {
            "use straight quotes: \""
        }
        ParseErrorKind::UnexpectedWord | ParseErrorKind::UnexpectedToken => {
            "names and expressions go in double quotes"
        }
        _ => "look for a missing or extra bracket, colon, comma or quote just before this",
    };
    let message = format!("this is not valid JSON: {}", error.kind().to_string().to_lowercase());
    Diagnostic::error("syntax", message, help).at(Span::new(range.start, range.end))
}
