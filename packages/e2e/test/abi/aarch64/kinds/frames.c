#include "../../kinds/kinds.h"
#include <pthread.h>

typedef i64 far(i64, i64, i64, i64, i64, i64, i64, i64, i64, double);
far past_32_kib, past_16_mib, past_16_mib_dynamic;

/* The last argument of each is on the stack, above all of the frame. */
#define ADDS_UP(function) CHECK(WATCHED(function)(1, 20, 300, 0, 0, 0, 0, 0, 4000, 50000) == 454322)

KIND("offsets in a frame are too large for any load or store") { ADDS_UP(past_32_kib); }

static void *on_large_stack(void *unused) {
  ADDS_UP(past_16_mib);
  ADDS_UP(past_16_mib_dynamic);
  return 0;
}

KIND("offsets in a frame are too large for any two additions") {
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 64 << 20);
  if (pthread_create(&thread, &attributes, on_large_stack, 0) == 0) pthread_join(thread, 0);
}
