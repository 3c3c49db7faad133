/** The editor, its colouring and its marks. */
import { javascript } from "@codemirror/lang-javascript";
import { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { Compartment, EditorState, type Extension, Prec } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { basicSetup } from "codemirror";
import type { Fault, Language } from "./protocol.ts";

/** The three kinds of IR are spelt enough alike. The first that matches is taken. */
const TOKENS: readonly (readonly [RegExp, string])[] = [
  [/^;.*/, "comment"],
  [/^c?"[^"]*"?/, "string"],
  [/^[%$][\w.]+/, "variableName.local"],
  [/^@[\w.]+/, "className"],
  [/^-?\d[\w.]*/, "number"],
  [/^([iuf]\d+(x\d+)?|ptr|ref|void|float|double)\b/, "typeName"],
  [/^[\w.]+(?=[:(])/, "labelName"],
  [/^[\w.]+/, "keyword"],
];

const IR = StreamLanguage.define({
  token(stream) {
    const found = TOKENS.find(([pattern]) => stream.match(pattern));
    if (found === undefined) stream.next();
    return found?.[1] ?? null;
  },
  languageData: { commentTokens: { line: ";" } },
});

export class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension;
  private readonly language = new Compartment();
  private colouring: Language | undefined = undefined;

  constructor(parent: HTMLElement, onChange: () => void, onRun: () => void) {
    const run = (): boolean => (onRun(), true);
    this.extensions = [
      Prec.highest(keymap.of([{ key: "Mod-Enter", run }])),
      basicSetup,
      lintGutter(),
      EditorView.lineWrapping,
      syntaxHighlighting(classHighlighter),
      this.language.of(IR),
      EditorView.contentAttributes.of({ "aria-label": "The program" }),
      EditorView.updateListener.of(({ docChanged }) => {
        if (docChanged) onChange();
      }),
    ];
    this.view = new EditorView({ parent, extensions: this.extensions });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** It has no history, so that undo cannot bring back a link's script as if it were the user's own. */
  replace(doc: string): void {
    this.view.setState(EditorState.create({ doc, extensions: this.extensions }));
    this.colouring = undefined;
  }

  colourAs(language: Language): void {
    if (language === this.colouring) return;
    this.colouring = language;
    this.view.dispatch({
      effects: this.language.reconfigure(language === "ts" ? javascript({ typescript: true }) : IR),
    });
  }

  /** With a column it marks the word there, and otherwise the line. */
  mark(fault: Fault | undefined): void {
    const { state } = this.view;
    const marks = [];
    if (fault?.line !== undefined && fault.line >= 1) {
      const { from: start, text } = state.doc.line(Math.min(fault.line, state.doc.lines));
      const offset = Math.min(
        fault.column === undefined ? text.length - text.trimStart().length : fault.column - 1,
        text.length,
      );
      const length =
        fault.column === undefined ? text.length - offset : (/^\S?[\w.]*/.exec(text.slice(offset))?.[0].length ?? 0);
      marks.push({
        from: start + offset,
        to: start + offset + length,
        severity: "error",
        message: fault.message,
      } as const);
    }
    this.view.dispatch(setDiagnostics(state, marks));
  }
}
