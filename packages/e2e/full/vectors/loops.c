// Loops and straight code that clang's vectorisers turn into vectors, and GCC's vector extensions.
#include <stdint.h>
#include <stdio.h>

#define N 203
#define EACH for (int i = 0; i < n; i++)
#define KERNEL __attribute__((noinline))

uint8_t bytes[N], other[N];
int16_t shorts[N];
int32_t ints[2 * N], order[N];
float floats[N];
struct Node { struct Node *next; long key; } nodes[N], *links[N];

typedef uint8_t Bytes __attribute__((vector_size(16)));
typedef _Bool Flags __attribute__((ext_vector_type(12)));
typedef float Float3 __attribute__((ext_vector_type(3)));
Bytes table = {9, 8, 7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10};
Flags flags = {1, 0, 0, 1, 1, 0, 1, 0, 0, 1, 0, 1};

KERNEL int distance(int n) { int sum = 0; EACH sum += __builtin_abs(bytes[i] - other[i]); return sum; }
KERNEL int least(int n) { int16_t low = 32767; EACH low = shorts[i] < low ? shorts[i] : low; return low; }
KERNEL int any(int n) { int found = 0; EACH if (ints[i] > 1000000) found = 1; return found; }
KERNEL void saturate(int n) { EACH bytes[i] = bytes[i] + other[i] > 255 ? 255 : bytes[i] + other[i]; }
KERNEL void reverse(int n) { EACH other[i] = bytes[n - 1 - i]; }
KERNEL void fill(int n, int16_t value) { EACH shorts[i] = value; }
KERNEL void swap(int n) { EACH { int first = ints[2 * i]; ints[2 * i] = ints[2 * i + 1]; ints[2 * i + 1] = first; } }
KERNEL void gather(int n) { EACH floats[i] += ints[order[i]] * 0.5f; }
KERNEL void sometimes(int n, int *restrict to) { EACH if (order[i] & 1) to[i] = order[i]; }
KERNEL void point(int n) { EACH links[i] = &nodes[i]; }
KERNEL Float3 scale(Float3 v, float by) { return v.zxy * by; }
KERNEL Bytes mix(Bytes v, int at) { v[at] = table[15 - at]; return (v > table) ^ __builtin_shufflevector(v, table, 1, 17, 3, 19, 5, 21, 7, 23, 0, 0, 0, 0, 12, 13, 14, 15); }

static void show(const void *data, int size) {
  uint32_t hash = 0;
  for (int i = 0; i < size; i++) hash = hash * 31 + ((const uint8_t *)data)[i];
  printf("%08x\n", hash);
}

int main(void) {
  for (int n = N; n > 0; n -= 67) {
    EACH bytes[i] = i * 37 + n, other[i] = i * i, shorts[i] = i * 991, ints[i] = i * i * 41, order[i] = i * 7 % n;
    printf("%d %d %d\n", distance(n), least(n), any(n));
    saturate(n), reverse(n), fill(n, -n), swap(n), gather(n), sometimes(n, ints), point(n);
    show(other, sizeof other), show(shorts, sizeof shorts), show(ints, sizeof ints), show(floats, sizeof floats);
    Float3 v = scale((Float3){1, 2, n}, 1.5f);
    table = mix(table + (uint8_t)n, n % 16);
    flags = ~flags;
    printf("%td %g %g %g %d %d\n", links[n - 1] - nodes, v.x, v.y, v.z, flags[n % 12], flags[9]);
    show(&table, sizeof table);
  }
}
