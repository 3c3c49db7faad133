export const range = (length) => Array.from({ length }, (_, index) => index);

/** Every way to take one item from each list. */
export function product(lists) {
  return lists.reduce((rows, list) => rows.flatMap((row) => list.map((item) => [...row, item])), [[]]);
}
