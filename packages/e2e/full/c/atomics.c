// Atomics that no single instruction does: floats, 16 bytes, structs and misaligned objects.
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

typedef unsigned __int128 u128;
struct Triple { long a, b, c; };
struct __attribute__((packed)) Odd { char tag; int count; };

static u128 wide;
static _Atomic float single;
static _Atomic double twice;
static _Atomic long double extended;
static _Atomic struct Triple triple;
static _Alignas(8) struct Odd odd;

static void show(u128 value) { printf("%016lx%016lx\n", (long)(value >> 64), (long)value); }

static void *count(void *unused) {
  for (int round = 0; round < 20000; round++) {
    __atomic_fetch_add(&wide, (u128)3 << 62, __ATOMIC_RELAXED);
    __atomic_fetch_sub(&odd.count, 1, __ATOMIC_ACQ_REL);
    single += 1;
    twice -= 0.5;
  }
  return unused;
}

int main(void) {
  pthread_t other;
  pthread_create(&other, NULL, count, NULL);
  count(NULL);
  pthread_join(other, NULL);
  show(__atomic_load_n(&wide, __ATOMIC_ACQUIRE));
  printf("%d %g %g\n", __atomic_load_n(&odd.count, __ATOMIC_SEQ_CST), (double)atomic_load(&single), atomic_load(&twice));

  u128 pattern = (u128)0x0123456789abcdef << 64 | 0xfedcba9876543210, expected = 1;
  __atomic_store_n(&wide, pattern, __ATOMIC_RELEASE);
  show(__atomic_fetch_nand(&wide, pattern >> 7, __ATOMIC_SEQ_CST));
  show(__atomic_fetch_and(&wide, ~(pattern >> 33), __ATOMIC_RELEASE));
  show(__atomic_or_fetch(&wide, pattern << 70, __ATOMIC_ACQUIRE));
  show(__atomic_xor_fetch(&wide, pattern, __ATOMIC_SEQ_CST));
  show(__atomic_exchange_n(&wide, pattern, __ATOMIC_SEQ_CST));
  for (int attempt = 0; attempt < 2; attempt++) {
    printf("%d ", __atomic_compare_exchange_n(&wide, &expected, 7, 0, __ATOMIC_RELEASE, __ATOMIC_RELAXED));
    show(expected ^ wide);
  }

  extended = 1.25L;
  printf("%Lg\n", (long double)extended);
  atomic_store(&triple, ((struct Triple){1, 2, 3}));
  struct Triple old = atomic_exchange(&triple, ((struct Triple){4, 5, 6})), now = triple;
  printf("%ld %ld\n", old.c, now.a);
}
