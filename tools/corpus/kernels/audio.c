/* Shorts: a filter, a mixer that clips, and a peak meter. */
#include "common.h"

enum { TAPS = 32 };

static void filter(int16_t *to, const int16_t *from, const int16_t *taps, int n) {
  for (int i = 0; i + TAPS <= n; i++) {
    int32_t sum = 0;
    for (int t = 0; t < TAPS; t++) sum += from[i + t] * taps[t];
    to[i] = sum >> 12;
  }
}

static void mix(int16_t *to, const int16_t *from, int n) {
  for (int i = 0; i < n; i++) {
    int sum = to[i] + from[i];
    to[i] = sum > 32767 ? 32767 : sum < -32768 ? -32768 : sum;
  }
}

static int peak(const int16_t *samples, int n) {
  int most = 0;
  for (int i = 0; i < n; i++)
    if (samples[i] > most) most = samples[i];
  return most;
}

int main(void) {
  int n = hidden(8000);
  int16_t *in = malloc(2 * n), *out = calloc(n, 2), taps[TAPS];
  for (int i = 0; i < n; i++) in[i] = draw();
  uint64_t sum = 0;
  for (int turn = 0; turn < 5000; turn++) {
    for (int t = 0; t < TAPS; t++) taps[t] = draw() % 200 - 100;
    filter(out, in, taps, n);
    sum += peak(out, n);
    mix(out, in, n);
    sum += out[turn];
  }
  return report(sum);
}
