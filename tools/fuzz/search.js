// The reducer's search, which is delta debugging over edits.
//
// A format has `open(text)`, which gives a draft with a `size()` and a `print()`; `isValid(text)`; and `kinds`, each a
// generator of the edits that a draft allows. An edit is a function that changes its draft. A step is taken only if it
// lowers the size, which is a natural number, so the search ends.
import { createHash } from "node:crypto";

/** Yields ever smaller texts, each valid and interesting, until no single edit gives another. */
export function* shrink(format, original, isInteresting) {
  let text = original;
  const tried = new Set();

  function edited(kind, start, count) {
    const draft = format.open(text);
    const size = draft.size();
    for (const edit of [...kind(draft)].slice(start, start + count)) edit();
    const candidate = draft.print();
    const digest = createHash("sha256").update(candidate).digest("base64");
    if (tried.has(digest)) return undefined;
    tried.add(digest);
    const isStep = format.isValid(candidate) && format.open(candidate).size() < size && isInteresting(candidate);
    return isStep ? candidate : undefined;
  }

  /** Tries all of a kind's edits, in runs of this length. */
  function* sweep(kind, run) {
    const countEdits = () => [...kind(format.open(text))].length;
    // From the end, where uses are, so that what they kept alive can go in the same sweep.
    for (let end = countEdits(); end > 0; end -= run) {
      const start = Math.max(end - run, 0);
      const smaller = edited(kind, start, end - start);
      if (smaller === undefined) continue;
      yield (text = smaller);
      end = Math.min(end, countEdits() + run);
    }
  }

  // Every kind has its turn at long runs before any is tried one edit at a time.
  let before;
  do {
    before = text;
    for (let parts = 1, longest = Infinity; longest > 1; parts *= 2) {
      longest = 0;
      for (const kind of format.kinds) {
        const run = Math.ceil([...kind(format.open(text))].length / parts);
        longest = Math.max(longest, run);
        yield* sweep(kind, run);
      }
    }
  } while (text !== before);
}
