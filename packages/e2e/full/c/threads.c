#include <pthread.h>
#include <stdatomic.h>
#include "check.h"

enum { THREADS = 4, ROUNDS = 20000 };

static atomic_long total;
static atomic_uchar bytes;
static atomic_ushort toggled;
static _Atomic double real;
static _Atomic float single;
static _Atomic unsigned product = 1;
static atomic_flag lock = ATOMIC_FLAG_INIT;
static long guarded;
static struct Node { struct Node *next; } nodes[THREADS], *_Atomic list;

_Thread_local int calls = 5;
static _Thread_local struct { char tag; long history[4]; } mine;

static void *work(void *argument) {
  long id = (long)argument;
  for (int i = 0; i < ROUNDS; i++) {
    atomic_fetch_add_explicit(&total, i, memory_order_relaxed);
    bytes -= 3, toggled ^= i + id, real += 0.5, single -= 1, product *= 3;
    while (atomic_flag_test_and_set_explicit(&lock, memory_order_acquire)) sched_yield();
    guarded += id;
    atomic_flag_clear_explicit(&lock, memory_order_release);
    calls++, mine.history[i & 3] += id;
  }
  struct Node *head = atomic_load(&list);
  do nodes[id].next = head;
  while (!atomic_compare_exchange_weak(&list, &head, &nodes[id]));
  return (void *)(calls + mine.history[2]);
}

#define OLD_VALUES(T) {                                                                \
    static T cell = 0x5a;                                                              \
    T expected = 1;                                                                    \
    mix(__atomic_fetch_and(&cell, 0x3c, __ATOMIC_ACQUIRE));                            \
    mix(__atomic_fetch_or(&cell, 0x81, __ATOMIC_RELEASE));                             \
    mix(__atomic_nand_fetch(&cell, 0xf0, __ATOMIC_ACQ_REL));                           \
    mix(__atomic_exchange_n(&cell, -9, __ATOMIC_SEQ_CST));                             \
    mix(__atomic_compare_exchange_n(&cell, &expected, 4, 0, __ATOMIC_SEQ_CST, __ATOMIC_ACQUIRE)); \
    mix(expected), mix(__sync_val_compare_and_swap(&cell, -9, 6)), mix(__sync_sub_and_fetch(&cell, 8)); \
    __atomic_store_n(&cell, 3, __ATOMIC_SEQ_CST);                                      \
    mix(__atomic_load_n(&cell, __ATOMIC_RELAXED));                                     \
    report(#T);                                                                        \
  }

int main(void) {
  pthread_t threads[THREADS];
  for (long id = 0; id < THREADS; id++) pthread_create(&threads[id], NULL, work, (void *)id);
  for (int id = 0; id < THREADS; id++) {
    void *result;
    pthread_join(threads[id], &result);
    printf("%ld\n", (long)result);
  }
  atomic_thread_fence(memory_order_seq_cst);
  atomic_signal_fence(memory_order_seq_cst);
  int length = 0;
  for (struct Node *node = list; node != NULL; node = node->next) length++;
  printf("%ld %d %d %g %g %u %ld %d %d\n", total, bytes, toggled, (double)real, (double)single, product, guarded, length, calls);
  OLD_VALUES(int8_t) OLD_VALUES(uint16_t) OLD_VALUES(int32_t) OLD_VALUES(int64_t)
}
