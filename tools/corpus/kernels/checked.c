/* What a safe language emits: every index and every sum is checked. */
#include "common.h"

typedef struct { int64_t length, *items; } Array;

static _Noreturn void panic(const char *why) {
  puts(why);
  exit(1);
}

static int64_t *at(Array *array, int64_t index) {
  if (index < 0 || index >= array->length) panic("index");
  return &array->items[index];
}

static int64_t add(int64_t a, int64_t b) {
  int64_t sum;
  if (__builtin_add_overflow(a, b, &sum)) panic("overflow");
  return sum;
}

static Array *make(int64_t length) {
  Array *array = malloc(sizeof *array);
  *array = (Array){length, calloc(length, 8)};
  return array;
}

static int64_t knapsack(Array *weights, Array *values, int64_t room) {
  Array *best = make(add(room, 1));
  for (int64_t i = 0; i < weights->length; i = add(i, 1))
    for (int64_t w = room; w >= *at(weights, i); w = add(w, -1)) {
      int64_t with = add(*at(best, add(w, -*at(weights, i))), *at(values, i));
      if (with > *at(best, w)) *at(best, w) = with;
    }
  return *at(best, room);
}

static void sort(Array *array) {
  for (int64_t i = 1; i < array->length; i = add(i, 1)) {
    int64_t item = *at(array, i), j = i;
    for (; j > 0 && *at(array, add(j, -1)) > item; j = add(j, -1)) *at(array, j) = *at(array, add(j, -1));
    *at(array, j) = item;
  }
}

int main(void) {
  Array *weights = make(hidden(3000)), *values = make(hidden(20000));
  for (int64_t i = 0; i < weights->length; i++) *at(weights, i) = 1 + draw() % 100;
  for (int64_t i = 0; i < values->length; i++) *at(values, i) = draw() % 1000;
  int64_t best = knapsack(weights, values, hidden(20000));
  sort(values);
  return report(best + *at(values, 777));
}
