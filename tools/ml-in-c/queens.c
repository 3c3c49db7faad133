#include "heap.h"

static int safe(long row, long distance, list *placed) {
  for (; placed; placed = placed->rest, distance++)
    if (placed->head == row || placed->head == row + distance || placed->head == row - distance) return 0;
  return 1;
}

static long place(long n, long left, list *placed) {
  long total = 0;
  if (left == 0) return 1;
  for (long row = 1; row <= n; row++) {
    if (!safe(row, 1, placed)) continue;
    KEEP(placed);
    total += place(n, left - 1, cons(row, placed));
    TAKE(placed);
  }
  return total;
}

int main(int count, char **words) { printf("answers: %ld\n", place(ARGUMENT(6), ARGUMENT(6), 0)); }
