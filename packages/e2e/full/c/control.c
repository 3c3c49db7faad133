#include "check.h"

NOINLINE const char *name(int n) {
  switch (n) {
    case 0: return "zero";
    case 1: return "one";
    case 2: return "two";
    case 3: return "three";
    case 5: return "five";
    default: return "many";
  }
}

NOINLINE int sparse(int64_t n) {
  int total = 0;
  switch (n) {
    case INT64_MIN: total += 1; /* falls through */
    case -129: total += 2; break;
    case 0 ... 3: total += n; break;
    case 0x7fff: case 0x8000: case 0xffffffff: return printf("[%ld]", n);
    case 0x123456789abcdef0: total = 77; /* falls through */
    default: total -= 5;
  }
  return total;
}

NOINLINE int narrow(unsigned char c) {
  switch (c & 7) {
    case 0: return printf("a");
    case 1: case 6: return printf("bb");
    case 2: return putchar('c');
    case 7: return puts("d") >= 0;
    default: return c;
  }
}

NOINLINE void duff(char *to, const char *from, int count) {
  int rounds = (count + 3) / 4;
  switch (count % 4) {
    case 0: do { *to++ = *from++;
    case 3: *to++ = *from++;
    case 2: *to++ = *from++;
    case 1: *to++ = *from++;
    } while (--rounds > 0);
  }
}

NOINLINE unsigned rotate(unsigned a, unsigned b, unsigned c, int steps) {
  if (steps & 1) goto middle;
  while (steps-- > 0) {
    unsigned first = a;
    a = b, b = c, c = first;
  middle:
    a += steps;
  }
  return a * 10000 + b * 100 + c;
}

static int ackermann(int m, int n) { return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1)); }
static int descending(const void *a, const void *b) { return *(const int *)b - *(const int *)a; }
static void announce(int *value) { printf("left with %d\n", *value); }

int main(void) {
  for (int i = -1; i < 7; i++) printf("%s ", name(OPAQUE(i)));
  for (int i = 0; i < COUNT(EDGES); i++) mix(sparse(EDGES[i])), mix(narrow(EDGES[i]));
  report("switches");
  for (int count = 1; count < 10; count++) {
    char text[12] = "";
    duff(text, "abcdefghijk", count);
    printf("%s %u\n", text, rotate(1, 2, 3, count));
  }
  int numbers[] = {3, 9, -4, 7, 0};
  qsort(numbers, COUNT(numbers), sizeof *numbers, descending);
  int last __attribute__((cleanup(announce))) = ackermann(OPAQUE(2), numbers[2]);
}
