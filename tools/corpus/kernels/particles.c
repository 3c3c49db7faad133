/* Arrays of structs, and arrays of floats: motion, a histogram and a transposition. */
#include "common.h"

typedef struct { double x, y, dx, dy; } Particle;
typedef struct { float *values; int rows, columns; } Table;

static void move(Particle *all, int n, double time) {
  for (Particle *p = all; p < all + n; p++) {
    p->dx -= p->x * time, p->dy -= p->y * time;
    p->x += p->dx * time, p->y += p->dy * time;
  }
}

static void transpose(Table *to, const Table *from) {
  for (int i = 0; i < from->rows; i++)
    for (int j = 0; j < from->columns; j++) to->values[j * to->columns + i] = from->values[i * from->columns + j];
}

static void rectify(Table *table, float slope) {
  for (int i = 0; i < table->rows; i++)
    for (int j = 0; j < table->columns; j++) {
      float *value = &table->values[i * table->columns + j];
      *value = *value > 0 ? *value * slope + (j & 3) : 0;
    }
}

static void interleave(float *to, const float *left, const float *right, int n) {
  for (int i = 0; i < n; i++) to[2 * i] = left[i] - 1, to[2 * i + 1] = right[i] * 0.5f;
}

int main(void) {
  int n = hidden(1000), side = hidden(50);
  Particle *all = malloc(n * sizeof *all);
  Table a = {calloc(side * side, 4), side, side}, b = {calloc(side * side, 4), side, side};
  for (int i = 0; i < n; i++) all[i] = (Particle){i % 17, i % 13, 1, 0};
  for (int i = 0; i < side * side; i++) a.values[i] = draw() % 100 - 20.0;
  for (int turn = 0; turn < 40000; turn++) {
    move(all, n, 0.01);
    transpose(&b, &a);
    rectify(&b, 0.5f);
    interleave(a.values, b.values, b.values + side * side / 2, side * side / 2);
  }
  uint64_t sum = 0;
  for (int i = 0; i < n; i++) sum += fabs(all[i].x) + fabsf(a.values[i]);
  return report(sum);
}
