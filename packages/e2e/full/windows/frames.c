/* Every kind of frame, each calling the next. The last one calls back into the harness. */
#define NOINLINE __attribute__((noinline))
#define TEN(f, n) f(n##0) f(n##1) f(n##2) f(n##3) f(n##4) f(n##5) f(n##6) f(n##7) f(n##8) f(n##9)
#define HUNDRED(f, n) TEN(f, n##0) TEN(f, n##1) TEN(f, n##2) TEN(f, n##3) TEN(f, n##4) \
                      TEN(f, n##5) TEN(f, n##6) TEN(f, n##7) TEN(f, n##8) TEN(f, n##9)
#define THOUSAND(f, n) HUNDRED(f, n##0) HUNDRED(f, n##1) HUNDRED(f, n##2) HUNDRED(f, n##3) HUNDRED(f, n##4) \
                       HUNDRED(f, n##5) HUNDRED(f, n##6) HUNDRED(f, n##7) HUNDRED(f, n##8) HUNDRED(f, n##9)

volatile long long integer = 1;
volatile double real = 1;
int bottom(int);

#define TAKE(n) long long i##n = integer; double d##n = real;
#define GIVE(n) integer = i##n, real = d##n;
#define TAKE_ONE(n) long long i##n = integer;
#define GIVE_ONE(n) integer = i##n;
#define ARRAY(size) volatile char array[size]; array[0] = 1;
/* Has values live across the call, so that registers of both kinds are saved. */
#define BUSY(call) TEN(TAKE, 1) int result = call; TEN(GIVE, 1) return result;

NOINLINE int leaf(int n) { return n + 1; }
NOINLINE int busyLeaf(int n) { BUSY(n) }
NOINLINE int plain(int n) { return bottom(busyLeaf(leaf(n))) + 1; }
NOINLINE void endsInCall(int n) { plain(n); __asm__ volatile("" ::: "memory"); }
NOINLINE int saves(int n) { BUSY((endsInCall(n), n)) }
NOINLINE int dynamic(int n) { ARRAY(n * 3000) BUSY(saves(n) + array[0]) }
NOINLINE int pages(int n) { ARRAY(9000) BUSY(dynamic(n) + array[0]) }
NOINLINE int huge(int n) { ARRAY(600000) BUSY(pages(n) + array[0]) }
NOINLINE int aligned(int n) { _Alignas(256) ARRAY(8) return huge(n) + array[0]; }
NOINLINE __attribute__((sysv_abi)) int sysv(int n) { BUSY(aligned(n)) }
NOINLINE int callsSysv(int n) { return sysv(n) + 1; }
NOINLINE int spills(int n) { THOUSAND(TAKE_ONE, 1) int result = callsSysv(n); THOUSAND(GIVE_ONE, 1) return result; }

NOINLINE int manySpills(int n) {
  THOUSAND(TAKE_ONE, 1) THOUSAND(TAKE_ONE, 2) HUNDRED(TAKE_ONE, 3)
  int result = spills(n);
  THOUSAND(GIVE_ONE, 1) THOUSAND(GIVE_ONE, 2) HUNDRED(GIVE_ONE, 3)
  return result;
}

NOINLINE int variadic(int n, ...) {
  __builtin_va_list list;
  __builtin_va_start(list, n);
  return manySpills(n) + __builtin_va_arg(list, int);
}

NOINLINE int exits(int n) {
  switch (n) {
  case 1: return leaf(n) + 1;
  case 2: return n;
  case 3: return variadic(n, 4, 5.0, 6, 7) + 2;
  case 4: return plain(n) * 3;
  case 5: return saves(n) - 1;
  default: return 0;
  }
}

NOINLINE int top(int n) { integer = exits(1) + exits(2); __attribute__((musttail)) return exits(n); }
