#include "check.h"
#include <math.h>

uint64_t compare(double, double), payload(int), f32_to_u64(float), f64_to_u64(double);
uint32_t f32_to_u32(float), f64_to_u32(double);
float u32_to_f32(uint32_t), u64_to_f32(uint64_t);
double u32_to_f64(uint32_t), u64_to_f64(uint64_t);
void narrow(unsigned, unsigned, uint8_t *), vector_constants(uint64_t *);
int guarded_division(int, int), swapped_compare(int);

static uint64_t expected_compare(double a, double b) {
  int nan = a != a || b != b, ordered[] = {a == b, a < b || a > b, a < b, a <= b, a > b, a >= b};
  uint64_t bits = 0;
  for (int i = 0; i < 6; i++) bits = bits << 3 | ordered[i] * 7;
  bits = bits << 3 | !nan * 7;
  for (int i = 0; i < 6; i++) bits = bits << 3 | (nan || ordered[i]) * 7;
  return bits << 3 | nan * 7;
}

void checks(void) {
  double floats[] = {NAN, -INFINITY, -1, -0.0, 0.0, 1e-320, 1, INFINITY};
  for (int i = 0; i < COUNT(floats); i++)
    for (int j = 0; j < COUNT(floats); j++) CHECK(compare(floats[i], floats[j]) == expected_compare(floats[i], floats[j]));

  /* The top half of the range, and values where rounding twice would differ from rounding once. */
  volatile uint64_t integers[] = {0, 1, 0x7fffffff, 0x80000000, 0xffffff00, 0xffffffff, 0x20000000000001, 0x7fffffffffffffff,
                                  0x8000000000000000, 0x8000000000000401, 0x8000008000000001, 0xffffff0000000000, -1};
  for (int i = 0; i < COUNT(integers); i++) {
    uint64_t x = integers[i];
    CHECK(u64_to_f64(x) == (double)x && u64_to_f32(x) == (float)x);
    CHECK(u32_to_f64(x) == (double)(uint32_t)x && u32_to_f32(x) == (float)(uint32_t)x);
    if (x != -1) CHECK(f64_to_u64(x) == (uint64_t)(double)x && f32_to_u64(x) == (uint64_t)(float)x);
    if (x < 0xffffffff) CHECK(f64_to_u32(x + 0.5) == x && f32_to_u32(x) == (uint32_t)(float)x);
  }
  CHECK(payload(0xff) == 0xfff0000000abcdef && payload(0xfe) == 0);

  for (unsigned a = 0; a < 256; a++) {
    for (unsigned b = 1; b < 8; b++) {
      int8_t s = a;
      uint8_t got[9], wanted[] = {a << b, a >> b, s >> b, a << b | a >> (8 - b), a >> b | a << (8 - b), s / (int)b, a / b, s % (int)b, a % b};
      narrow(a | 0xa5a5a500, b | 0x5a5a5a00, got);
      CHECK(memcmp(got, wanted, 9) == 0);
    }
  }
  uint64_t words[4];
  vector_constants(words);
  CHECK(words[0] == 1 && words[1] == 2 && words[2] == 3 && words[3] == 0);
  CHECK(guarded_division(7, 0) == -1 && guarded_division(-7, 2) == -3);
  CHECK(swapped_compare(6) == 0 && swapped_compare(5) == 101 && swapped_compare(-9) == 101);
}
