export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Printed text has no control characters but newlines, so these cannot be mistaken. */
const [OPEN, CLOSE] = ["\u0001", "\u0002"];
const MARKED = new RegExp(`${OPEN}(\\d+) (.*?)${CLOSE}`, "g");

/** Escapes a function's text, and makes each value in it an element that knows its id. */
export function withValues(print: (mark: (id: number, name: string) => string) => string): string {
  return escapeHtml(print((id, name) => `${OPEN}${id} ${name}${CLOSE}`)).replace(MARKED, '<b data-value="$1">$2</b>');
}
