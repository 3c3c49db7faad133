/* Bytes that are widened and narrowed: blending, brightening and comparing images. */
#include "common.h"

static void blend(uint8_t *to, const uint8_t *a, const uint8_t *b, int weight, size_t n) {
  for (size_t i = 0; i < n; i++) to[i] = (a[i] * weight + b[i] * (256 - weight)) >> 8;
}

static void brighten(uint8_t *image, int by, size_t n) {
  for (size_t i = 0; i < n; i++) image[i] = image[i] + by > 255 ? 255 : image[i] + by;
}

static unsigned difference(const uint8_t *a, const uint8_t *b, size_t n) {
  unsigned sum = 0;
  for (size_t i = 0; i < n; i++) sum += abs(a[i] - b[i]);
  return sum;
}

int main(void) {
  size_t n = hidden(40001);
  uint8_t *a = malloc(n), *b = malloc(n), *c = malloc(n);
  for (size_t i = 0; i < n; i++) a[i] = draw(), b[i] = draw();
  uint64_t sum = 0;
  for (int turn = 0; turn < 5000; turn++) {
    blend(c, a, b, turn & 255, n);
    brighten(c, turn & 31, n);
    sum += difference(c, a, n);
  }
  return report(sum);
}
