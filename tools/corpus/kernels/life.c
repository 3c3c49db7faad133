/* Fixed-size arrays of bytes: the game of life. */
#include "common.h"

enum { SIDE = 258 };
static uint8_t cells[SIDE][SIDE], next[SIDE][SIDE];

static void step(void) {
  for (int y = 1; y < SIDE - 1; y++)
    for (int x = 1; x < SIDE - 1; x++) {
      int around = -cells[y][x];
      for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) around += cells[y + dy][x + dx];
      next[y][x] = around == 3 || (around == 2 && cells[y][x]);
    }
  memcpy(cells, next, sizeof cells);
}

int main(void) {
  for (int y = 1; y < SIDE - 1; y++)
    for (int x = 1; x < SIDE - 1; x++) cells[y][x] = draw() % 3 == 0;
  for (int turn = hidden(1000); turn > 0; turn--) step();
  uint64_t sum = 0;
  for (int y = 0; y < SIDE; y++)
    for (int x = 0; x < SIDE; x++) sum = sum * 3 + cells[y][x];
  return report(sum);
}
