/** Text in which each value is marked with a number that it keeps from pass to pass. */
import type { Mark } from "@rucc/base";

const [OPEN, CLOSE] = ["\u0001", "\u0002"];
const MARKED = new RegExp(`${OPEN}(\\d+) (.*?)${CLOSE}`, "g");

export const mark: Mark = (id, name) => `${OPEN}${id} ${name}${CLOSE}`;

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Escapes the text, and makes each value in it an element that knows its number. */
export function withValues(marked: string): string {
  return escapeHtml(marked).replace(MARKED, '<b data-value="$1">$2</b>');
}

export function withoutMarks(marked: string): string {
  return marked.replace(MARKED, "$2");
}

/** What a line is, whatever its values and blocks happen to be called. */
export function essenceOf(line: string): string {
  return line.replace(MARKED, "%$1").replace(/\bblock\d+/g, "block");
}
