#include <float.h>
#include <math.h>
#include <stdio.h>

#define SHOW(type, least, most)                                                                       \
  for (int sign = -1; sign < 2; sign += 2) {                                                          \
    volatile type values[] = {0, least / 2, least, 1, most, INFINITY, NAN};                           \
    for (int i = 0; i < 7; i++) {                                                                     \
      type value = sign < 0 ? -values[i] : values[i];                                                 \
      printf("%x %d %d, ", fpclassify(value), isnan(value) != 0, signbit(value) != 0);                \
    }                                                                                                 \
  }

int main(void) {
  SHOW(float, FLT_MIN, FLT_MAX)
  SHOW(double, DBL_MIN, DBL_MAX)
  SHOW(long double, LDBL_MIN, LDBL_MAX)
}
