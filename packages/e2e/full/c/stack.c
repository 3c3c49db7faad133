/* Variable-length arrays, alloca, and frames that are large or strongly aligned. */
#include <alloca.h>
#include "check.h"

NOINLINE static long sum(int rows, int columns, long grid[rows][columns]) {
  long total = 0;
  for (int r = 0; r < rows; r++)
    for (int c = 0; c < columns; c++) total += grid[r][c] * (c + 1);
  return total;
}

NOINLINE static void fill(void *memory, int byte, size_t size) { memset(OPAQUE(memory), byte, size); }
NOINLINE static int misalignment(void *pointer, int alignment) { return (uintptr_t)OPAQUE(pointer) % alignment; }

NOINLINE static long many(long a, long b, long c, long d, long e, long f, long g, long h) {
  return OPAQUE(a) + b + c + d + e + f + g * 100 + h * 1000;
}

NOINLINE static void aligned(int size) {
  _Alignas(64) char fixed[100];
  char variable[size];
  char *wide = __builtin_alloca_with_align(size, 8 * 256);
  fill(fixed, 1, sizeof fixed), fill(variable, 2, size), fill(wide, 3, size);
  printf("%d %d %ld\n", misalignment(fixed, 64), misalignment(wide, 256),
         many(fixed[99], variable[0], wide[size - 1], OPAQUE(4), OPAQUE(5), OPAQUE(6), size, fixed[0]));
}

NOINLINE static int large(void) {
  char pages[300000];
  fill(pages, 7, sizeof pages);
  return pages[0] + pages[sizeof pages - 1];
}

int main(void) {
  /* Without its stack being restored, this loop would need gigabytes. */
  for (int round = 0; round < 40000; round++) {
    int rows = OPAQUE(round % 3 + 1);
    char ballast[OPAQUE(100000)];
    long grid[rows][rows + 2];
    fill(ballast, round, 1);
    for (int r = 0; r < rows; r++)
      for (int c = 0; c < rows + 2; c++) grid[r][c] = r * round + c;
    mix(sum(rows, rows + 2, grid) + sizeof grid + ballast[0]);
  }
  report("arrays");

  struct Node { struct Node *next; int value; } *list = NULL;
  for (int i = 0; i < OPAQUE(5); i++) {
    struct Node *node = alloca(sizeof *node);
    *node = (struct Node){list, i * i};
    list = node;
  }
  for (; list != NULL; list = list->next) printf("%d ", list->value);
  aligned(OPAQUE(1)), aligned(OPAQUE(9001));
  printf("%d\n", large());
}
