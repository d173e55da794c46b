// Notes that stand above lines of code without being part of the text.
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";

interface Note {
  at: number;
  tone: string;
  text: string;
}

class NoteWidget extends WidgetType {
  readonly #note: Note;
  readonly #indent: number;

  constructor(note: Note, indent: number) {
    super();
    this.#note = note;
    this.#indent = indent;
  }

  toDOM(view: EditorView): HTMLElement {
    const [line, words] = [document.createElement("div"), document.createElement("span")];
    line.className = `cm-note ${this.#note.tone}`;
    words.textContent = this.#note.text;
    words.style.marginLeft = `${this.#indent * view.defaultCharacterWidth}px`;
    line.append(words);
    return line;
  }
}

export const showNotes = StateEffect.define<Note[]>();

export const noteField = StateField.define({
  create: () => Decoration.none,
  update(shown, { effects, changes, newDoc }) {
    const notes = effects.find((effect) => effect.is(showNotes))?.value as Note[] | undefined;
    const widgets = notes?.map((note) => {
      const { from } = newDoc.lineAt(note.at);
      const widget = new NoteWidget(note, note.at - from);
      return Decoration.widget({ widget, block: true, side: -1 }).range(from);
    });
    return widgets ? Decoration.set(widgets, true) : shown.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});
