// CodeMirror's look, from the page's tokens, which are inherited into the shadow root.
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.modifier, tags.propertyName], color: "var(--code-keyword)" },
  { tag: tags.string, color: "var(--code-string)" },
  { tag: [tags.number, tags.bool, tags.null, tags.atom], color: "var(--code-number)" },
  { tag: [tags.typeName, tags.function(tags.variableName)], color: "var(--code-type)" },
  { tag: [tags.comment, tags.meta, tags.punctuation], color: "var(--text-muted)" },
]);

const control = {
  background: "var(--surface)",
  color: "var(--text)",
  border: "1px solid var(--border-strong)",
  borderRadius: "var(--radius-s)",
  font: "var(--text-s) var(--font-sans)",
};

const frame = EditorView.theme({
  "&": { height: "100%", color: "var(--text)", background: "var(--surface)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "var(--text-s) / 1.65 var(--font-mono)", fontVariantLigatures: "none" },
  ".cm-content": { padding: "var(--space-2) 0", caretColor: "var(--text)" },
  ".cm-gutters": { background: "var(--surface)", color: "var(--text-muted)", border: "none" },
  ".cm-lineNumbers .cm-gutterElement": { padding: "0 var(--space-1) 0 var(--space-2)" },
  ".cm-gutter-lint": { width: "1.2em" },
  ".cm-lint-marker": { width: "0.8em", height: "0.8em", marginTop: "0.25em" },
  ".cm-revealed": { background: "var(--accent-soft)", boxShadow: "inset 2px 0 var(--accent)" },
  ".cm-note": { padding: "1px 6px", font: "500 var(--text-xs) / 1.6 var(--font-sans)", color: "var(--text-muted)" },
  ".cm-note span": { display: "inline-block", maxWidth: "320px", whiteSpace: "normal", verticalAlign: "top" },
  ".cm-note.success": { color: "var(--success)" },
  ".cm-note.danger": { color: "var(--danger)" },
  "&.cm-focused .cm-matchingBracket": { background: "var(--border-strong)" },
  ".cm-searchMatch": { background: "var(--warning-soft)", outline: "1px solid var(--warning)" },
  ".cm-panels": { background: "var(--surface-sunken)", color: "var(--text)" },
  ".cm-panels-bottom": { borderTop: "1px solid var(--border)" },
  ".cm-panel.cm-search [name=close]": { color: "var(--text)" },
  ".cm-textfield, .cm-button": control,
  ".cm-tooltip": { ...control, boxShadow: "var(--shadow-l)", maxWidth: "360px" },
  ".cm-diagnostic": { padding: "var(--space-2)" },
  ".cm-diagnosticAction": { ...control, display: "block", margin: "var(--space-2) 0 0" },
  "&.cm-merge-b .cm-changedLine": { background: "var(--success-soft)" },
  ".cm-deletedChunk": { background: "var(--danger-soft)" },
  "&.cm-merge-b .cm-deletedChunk .cm-deletedText": { background: "none" },
  ".cm-deletedChunk del": { textDecoration: "line-through 1px var(--danger)" },
  // The library's own ornament is missing from many fonts.
  ".cm-collapsedLines:before, .cm-collapsedLines:after": { display: "none" },
  ".cm-collapsedLines": { background: "var(--surface-sunken)", color: "var(--text-muted)" },
});

/** A wrapped line goes on further in than a transition's keys, so the nesting stays clear. */
export const hangingIndent: Extension = EditorView.theme({
  ".cm-content .cm-line, .cm-deletedLine": { textIndent: "12ch hanging" },
});

export const theme: Extension = [frame, syntaxHighlighting(colours)];
