#include "probe.h"
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

_Alignas(16) unsigned char inputs[MAX_INPUTS][INPUT_SIZE], output[INPUT_SIZE];
static uint64_t state;

static uint32_t draw(void) { return (state = state * 6364136223846793005u + 1442695040888963407u) >> 32; }

static void fill(unsigned char *bytes, int float_size) {
  static const double FLOATS[] = {0, -0.0, 1, -1, 0.5, 1.5, 2.5, -2.5, 3e9, -3e9, 5e9, 1e19, -1e19, INFINITY, -INFINITY, NAN};
  int size = float_size ? float_size : 1 << draw() % 4, style = draw() % 5;
  for (int at = 0; at < INPUT_SIZE; at += size) {
    uint64_t top = 1ull << (8 * size - 1), noise = (uint64_t)draw() << 32 | state >> 13;
    uint64_t edges[] = {0, 1, -1, top, top - 1, top + 1, noise, draw() % 70, -(uint64_t)(draw() % 70)};
    uint64_t bits = style == 0 ? noise : style == 1 ? draw() % 18 : style == 2 ? 'a' + draw() % 3 : edges[draw() % 9];
    double wide = draw() % 3 ? (int)(draw() % 4001 - 2000) / 8.0 : FLOATS[draw() % 16];
    float narrow = wide;
    memcpy(bytes + at, float_size == 8 ? (void *)&wide : float_size ? (void *)&narrow : &bits, size);
  }
}

void probe(const char *name, void (*test)(void), const char *floats) {
  uint64_t hash = 0;
  state = 1;
  for (int round = 0; round < 200; round++) {
    for (int input = 0; input < MAX_INPUTS; input++) fill(inputs[input], floats[1 + input]);
    if (round % 8 == 0 && floats[1] == floats[2]) memcpy(inputs[1], inputs[0], INPUT_SIZE);
    memset(output, 0, sizeof output);
    test();
    /* Which NaN comes out is unspecified. */
    for (int at = 0; floats[0] && at < INPUT_SIZE; at += floats[0])
      if (floats[0] == 4 ? isnan(*(float *)(output + at)) : isnan(*(double *)(output + at))) memset(output + at, -1, floats[0]);
    for (int at = 0; at < INPUT_SIZE; at++) hash = (hash ^ output[at] ^ inputs[0][at] << 8) * 1099511628211u;
  }
  printf("%s %llx\n", name, (unsigned long long)hash);
}
