#include "check.h"
#include <pthread.h>

int far_load(uintptr_t), summed_offsets(uintptr_t), rip_with_immediate(void), load_before_store(int *, int *);
int load_before_call(int *, void (*)(int *)), compare_used_twice(int *);
uintptr_t far_symbol(void);
uint64_t wide_constants(uint64_t, uint64_t *);
_Bool high_bits(uint64_t);
long through_tables(void);

long imported[] = {0, 300};
_Thread_local long theirs = 40;

static void change(int *p) { *p = 2; }
static void *in_thread(void *unused) { return (void *)through_tables(); }

void checks(void) {
  int cell = 77, one;
  CHECK(far_load((uintptr_t)&cell - 0x100000004) == 77);
  CHECK(summed_offsets((uintptr_t)&cell - 0x100000004) == 77);
  CHECK(*(int *)(far_symbol() - 0xfffffffe) == 1);
  uint64_t stored;
  CHECK(wide_constants(0x700000002, &stored) == 0x20000080000003 && stored == 0x80000000);
  CHECK(high_bits(0x100000000) && !high_bits(0xffffffff));
  CHECK(rip_with_immediate() == 9);

  CHECK(through_tables() == 346);
  CHECK(through_tables() == 340);
  pthread_t thread;
  void *result;
  pthread_create(&thread, 0, in_thread, 0);
  pthread_join(thread, &result);
  CHECK((long)result == 346);

  CHECK((one = 1, load_before_store(&one, &one)) == 2 && one == 2);
  CHECK((one = 1, load_before_call(&one, change)) == 1);
  CHECK((one = 1, compare_used_twice(&one)) == 10);
}
