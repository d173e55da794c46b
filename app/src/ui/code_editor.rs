//! The code editor: CodeMirror, through the adapter in `app/js/code-mirror.ts`.

use leptos::{html, prelude::*};
use serde_json::json;
use shared::text::{LineIndex, Span};
use wasm_bindgen::prelude::*;

use super::Tone;

#[wasm_bindgen(js_namespace = adapters)]
extern "C" {
    type CodeMirror;
    #[wasm_bindgen(constructor)]
    fn new(
        host: &web_sys::HtmlElement,
        label: &str,
        language: &str,
        own_history: bool,
        change: JsValue,
        cursor: JsValue,
        action: JsValue,
    ) -> CodeMirror;
    #[wasm_bindgen(method, js_name = setText)]
    fn set_text(this: &CodeMirror, text: &str, follow_end: bool);
    #[wasm_bindgen(method, js_name = setReadOnly)]
    fn set_read_only(this: &CodeMirror, read_only: bool);
    #[wasm_bindgen(method, js_name = setOriginal)]
    fn set_original(this: &CodeMirror, original: Option<&str>);
    #[wasm_bindgen(method, js_name = setMarks)]
    fn set_marks(this: &CodeMirror, marks_json: &str);
    #[wasm_bindgen(method, js_name = setNotes)]
    fn set_notes(this: &CodeMirror, notes_json: &str);
    #[wasm_bindgen(method)]
    fn reveal(this: &CodeMirror, ranges: &[usize]);
    #[wasm_bindgen(method)]
    fn destroy(this: &CodeMirror);
}

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Json,
    Solidity,
    Plain,
}

/// A diagnostic, shown in place.
#[derive(Clone, PartialEq)]
pub struct CodeMark {
    pub span: Span,
    /// `Danger` is an error and `Warning` a warning; the rest are notes.
    pub tone: Tone,
    pub message: String,
    /// The name of a button, which calls `on_action` with this mark's index.
    pub action: Option<String>,
}

/// Words that stand above the line that holds the offset `at`.
#[derive(Clone, PartialEq)]
pub struct CodeNote {
    pub at: usize,
    pub tone: Tone,
    pub text: String,
}

/// Fills its parent. Every offset, in and out, is in bytes of `text`.
#[component]
pub fn CodeEditor(
    /// The editor's name, for screen readers.
    label: &'static str,
    language: Language,
    #[prop(into)] text: Signal<String>,
    #[prop(optional, into)] read_only: Signal<bool>,
    #[prop(optional, into)] marks: Signal<Vec<CodeMark>>,
    #[prop(optional, into)] notes: Signal<Vec<CodeNote>>,
    /// Lines to highlight and scroll to.
    #[prop(optional, into)]
    reveal: Signal<Option<Span>>,
    /// The same for several places, while there is nothing to `reveal`.
    #[prop(optional, into)]
    highlight: Signal<Vec<Span>>,
    /// Keeps the end in view as the text grows.
    #[prop(optional, into)]
    follow_end: Signal<bool>,
    /// Shows `text` as a change to this.
    #[prop(optional, into)]
    original: Signal<Option<String>>,
    /// Leaves undo and redo to the page, instead of keeping a history in the editor.
    #[prop(optional)]
    page_history: bool,
    /// Called for the person's edits, never for changes to `text`.
    #[prop(optional, into)]
    on_change: Option<Callback<String>>,
    #[prop(optional, into)] on_cursor: Option<Callback<usize>>,
    #[prop(optional, into)] on_action: Option<Callback<usize>>,
) -> impl IntoView {
    let host = NodeRef::<html::Div>::new();
    let editor = StoredValue::new_local(None::<CodeMirror>);
    let mount = move |host: &web_sys::HtmlElement| {
        let language = match language {
            Language::Json => "json",
            Language::Solidity => "solidity",
            Language::Plain => "plain",
        };
        let cursor = move |offset| {
            let byte = text.try_with_untracked(|text| LineIndex::new(text).byte_offset(offset));
            on_cursor.zip(byte).map(|(listener, byte)| listener.try_run(byte));
        };
        let change = move |text| _ = on_change.map(|listener| listener.try_run(text));
        let action = move |index| _ = on_action.map(|listener| listener.try_run(index));
        CodeMirror::new(
            host,
            label,
            language,
            !page_history,
            Closure::<dyn Fn(String)>::new(change).into_js_value(),
            Closure::<dyn Fn(usize)>::new(cursor).into_js_value(),
            Closure::<dyn Fn(usize)>::new(action).into_js_value(),
        )
    };
    on_cleanup(move || {
        _ = editor.try_with_value(|editor| editor.as_ref().map(CodeMirror::destroy))
    });

    // One effect, so that marks and highlights are never placed in an older text.
    Effect::new(move |before: Option<Option<Shown>>| {
        let host = host.get()?;
        let before = before.flatten().unwrap_or_default();
        let (text, marks, notes) = (text.get(), marks.get(), notes.get());
        let now = Shown {
            read_only: read_only.get(),
            original: original.get(),
            reveal: reveal.get().map_or_else(|| highlight.get(), |span| vec![span]),
            has_marks: !marks.is_empty(),
            has_notes: !notes.is_empty(),
        };
        let mut editor = editor.write_value();
        let editor = editor.get_or_insert_with(|| mount(&host));
        editor.set_text(&text, follow_end.get_untracked());
        if now.read_only != before.read_only {
            editor.set_read_only(now.read_only);
        }
        if now.original != before.original {
            editor.set_original(now.original.as_deref());
        }
        let index = LineIndex::new(&text);
        if now.has_marks || before.has_marks {
            editor.set_marks(&marks_json(&marks, &index));
        }
        if now.has_notes || before.has_notes {
            editor.set_notes(&notes_json(&notes, &index));
        }
        if now.reveal != before.reveal {
            let ends =
                now.reveal.iter().flat_map(|span| <[_; 2]>::from(utf16_range(*span, &index)));
            editor.reveal(&ends.collect::<Vec<_>>());
        }
        Some(now)
    });
    view! { <div node_ref=host class="code-editor" data-page-history=page_history></div> }
}

/// What the editor was last told, where telling it again would disturb the reader.
#[derive(Default)]
struct Shown {
    read_only: bool,
    original: Option<String>,
    reveal: Vec<Span>,
    has_marks: bool,
    has_notes: bool,
}

fn utf16_range(span: Span, index: &LineIndex) -> (usize, usize) {
    (index.utf16_offset(span.start), index.utf16_offset(span.end.max(span.start)))
}

fn marks_json(marks: &[CodeMark], index: &LineIndex) -> String {
    let mark = |mark: &CodeMark| {
        let (from, to) = utf16_range(mark.span, index);
        let severity = match mark.tone {
            Tone::Danger => "error",
            Tone::Warning => "warning",
            _ => "info",
        };
        json!({ "from": from, "to": to, "severity": severity, "message": mark.message, "action": mark.action })
    };
    marks.iter().map(mark).collect::<serde_json::Value>().to_string()
}

fn notes_json(notes: &[CodeNote], index: &LineIndex) -> String {
    let note = |CodeNote { at, tone, text }: &CodeNote| json!({ "at": index.utf16_offset(*at), "tone": tone.class(), "text": text });
    notes.iter().map(note).collect::<serde_json::Value>().to_string()
}
