// A thin adapter to CodeMirror for app/src/ui/code_editor.rs. Offsets here are UTF-16 units.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { bracketMatching, indentOnInput, indentUnit, StreamLanguage } from "@codemirror/language";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { diff, unifiedMergeView } from "@codemirror/merge";
import { searchKeymap } from "@codemirror/search";
import { Annotation, Compartment, EditorState, type Extension } from "@codemirror/state";
import { StateEffect, StateField, Transaction } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers, type ViewUpdate } from "@codemirror/view";
import { noteField, showNotes } from "./code-notes.ts";
import { parser } from "@replit/codemirror-lang-solidity";
import { hangingIndent, theme } from "./code-theme.ts";

// The library reads a NatSpec line as code.
const solidity = StreamLanguage.define({
  ...parser,
  token: (stream, state) => (stream.match(/^\/\/\/.*/) ? "comment" : parser.token(stream, state)),
});

const languages: Record<string, Extension> = {
  json: [json(), EditorView.lineWrapping, hangingIndent],
  solidity: [solidity, indentUnit.of("    ")],
  plain: EditorView.lineWrapping,
};

const fromProgram = Annotation.define<boolean>();
const reveal = StateEffect.define<number[]>();
const revealedLine = Decoration.line({ class: "cm-revealed" });
const revealedLines = StateField.define({
  create: () => Decoration.none,
  update(lines, { effects, changes }) {
    const starts = effects.find((effect) => effect.is(reveal))?.value as number[] | undefined;
    return starts ? Decoration.set(starts.map((at) => revealedLine.range(at))) : lines.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

interface Listeners {
  change: (text: string) => void;
  cursor: (offset: number) => void;
  action: (index: number) => void;
}

export class CodeMirror {
  readonly #view: EditorView;
  readonly #listeners: Listeners;
  readonly #access = new Compartment();
  readonly #comparison = new Compartment();

  constructor(
    host: HTMLElement,
    label: string,
    language: string,
    ownHistory: boolean,
    change: Listeners["change"],
    cursor: Listeners["cursor"],
    action: Listeners["action"],
  ) {
    this.#listeners = { change, cursor, action };
    // In a shadow root CodeMirror adopts style sheets instead of writing <style>, which the
    // Content-Security-Policy forbids. Leptos may hand us the element of an earlier editor.
    const root = host.shadowRoot ?? host.attachShadow({ mode: "open" });
    const extensions = [
      [theme, lineNumbers(), lintGutter(), bracketMatching(), indentOnInput(), revealedLines],
      [languages[language], noteField, this.#access.of([]), this.#comparison.of([])],
      // Tab is left unbound, so that it moves the focus on.
      keymap.of([...defaultKeymap, ...searchKeymap]),
      ownHistory ? [history(), keymap.of(historyKeymap)] : [],
      // A carriage return in the program's text must keep its offset; a pasted one must go.
      EditorState.lineSeparator.of("\n"),
      EditorView.clipboardInputFilter.of((text) => text.replace(/\r\n?/g, "\n")),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      EditorView.updateListener.of((update) => this.#report(update)),
    ];
    this.#view = new EditorView({ root, parent: root, extensions });
  }

  #report(update: ViewUpdate): void {
    if (update.transactions.some((step) => step.annotation(fromProgram))) return;
    if (update.docChanged) this.#listeners.change(update.state.doc.toString());
    if (update.docChanged || update.selectionSet) {
      this.#listeners.cursor(update.state.selection.main.head);
    }
  }

  /** Applies only the differences, so that the cursor and the scroll position stay. */
  setText(text: string, followEnd: boolean): void {
    const current = this.#view.state.doc.toString();
    if (current === text) return;
    const changes = diff(current, text, { scanLimit: 200, timeout: 4 }).map((change) => ({
      from: change.fromA,
      to: change.toA,
      insert: text.slice(change.fromB, change.toB),
    }));
    const effects = followEnd ? EditorView.scrollIntoView(text.length) : [];
    // Undo in the editor takes back the person's typing, never what the program put there.
    const annotations = [fromProgram.of(true), Transaction.addToHistory.of(false)];
    this.#view.dispatch({ changes, effects, annotations });
  }

  setReadOnly(readOnly: boolean): void {
    this.#view.dispatch({ effects: this.#access.reconfigure(EditorState.readOnly.of(readOnly)) });
  }

  setOriginal(original: string | undefined): void {
    // The merge view keeps its first original for as long as it stays configured.
    this.#view.dispatch({ effects: this.#comparison.reconfigure([]) });
    if (original === undefined) return;
    const merge = unifiedMergeView({ original, mergeControls: false, collapseUnchanged: {} });
    this.#view.dispatch({ effects: this.#comparison.reconfigure(merge) });
  }

  setMarks(marksJson: string): void {
    const marks: (Diagnostic & { action: string | null })[] = JSON.parse(marksJson);
    const diagnostics = marks.map(({ action, ...mark }, index) => ({
      ...mark,
      actions: action ? [{ name: action, apply: () => this.#listeners.action(index) }] : [],
    }));
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }

  setNotes(notesJson: string): void {
    this.#view.dispatch({ effects: showNotes.of(JSON.parse(notesJson)) });
  }

  /** Marks the lines of ranges, given by their ends, and scrolls to them unless the person is typing. */
  reveal(ends: Uint32Array): void {
    const { doc } = this.#view.state;
    const lines = new Set<number>();
    for (let at = 0; at < ends.length; at += 2) {
      const last = doc.lineAt(ends[at + 1]).number;
      for (let line = doc.lineAt(ends[at]).number; line <= last; line++) lines.add(line);
    }
    const starts = [...lines].sort((a, b) => a - b).map((line) => doc.line(line).from);
    const effects: StateEffect<unknown>[] = [reveal.of(starts)];
    if (starts.length > 0 && !this.#view.hasFocus) {
      effects.push(EditorView.scrollIntoView(starts[0], { y: "start", yMargin: 80 }));
    }
    this.#view.dispatch({ effects });
  }

  destroy(): void {
    this.#view.destroy();
  }
}
