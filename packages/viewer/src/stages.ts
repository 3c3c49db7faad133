/** A function's text after each pass that changed it, with the changes marked. */
import { diffArrays } from "diff";
import { essenceOf, withValues } from "./markup.ts";

/** Beyond so many changed lines, finding them is slow and marking them tells nothing. */
const MAX_EDITS = 1000;
/** A function that is longer than this may have the lines that are far from any change folded away. */
const LONG = 300;
const CONTEXT = 3;

export interface Column {
  readonly title: string;
  /** How many lines were added and removed. */
  readonly change: string;
  readonly html: string;
}

const plain = (lines: readonly string[]): string => lines.map((line) => `${withValues(line)}\n`).join("");

export class Stages {
  readonly columns: Column[] = [];
  /** The characters of all the columns. */
  size = 0;
  private readonly idle = new Set<string>();
  private text = "";
  private language = "";

  /** The passes that ran, and never changed anything. */
  get unchanged(): string[] {
    return [...this.idle].filter((pass) => !this.columns.some(({ title }) => title === pass));
  }

  /** Whether this is the text of the last column. */
  endsWith(text: string): boolean {
    return text === this.text;
  }

  /** `text` is marked. It is compared with the last only if that was in the same language. */
  add(title: string, language: string, text: string, mayFold = false): void {
    if (text === this.text && language === this.language) {
      this.idle.add(title);
      return;
    }
    const [before, after] = [this.text, text].map((each) => each.trimEnd().split("\n"));
    const column = (language === this.language ? compare(before, after, mayFold) : undefined) ?? {
      change: "",
      html: plain(after),
    };
    this.columns.push({ title, ...column });
    this.size += column.html.length;
    [this.text, this.language] = [text, language];
  }
}

function compare(
  before: readonly string[],
  after: readonly string[],
  mayFold: boolean,
): Omit<Column, "title"> | undefined {
  const changes = diffArrays(before.map(essenceOf), after.map(essenceOf), { maxEditLength: MAX_EDITS });
  if (changes === undefined) return undefined;
  let [old, now, additions, removals] = [0, 0, 0, 0];
  const parts = changes.map(({ added, removed, count }) => {
    const lines = removed ? before.slice(old, old + count) : after.slice(now, now + count);
    if (!added) old += count;
    if (!removed) now += count;
    if (added) additions += count;
    if (removed) removals += count;
    if (added || removed) return added ? `<ins>${plain(lines)}</ins>` : `<del>${plain(lines)}</del>`;
    if (!mayFold || after.length <= LONG || count <= 3 * CONTEXT) return plain(lines);
    const fold = `<i class="fold">${count - 2 * CONTEXT} lines as before</i>`;
    return plain(lines.slice(0, CONTEXT)) + fold + plain(lines.slice(-CONTEXT));
  });
  return { change: `+${additions} \u2212${removals}`, html: parts.join("") };
}
