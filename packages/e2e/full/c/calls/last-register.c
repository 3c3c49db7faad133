/*
 * With one register left, an __int128 goes wholly to the stack and the next argument takes the register.
 * Build it once with -DCALLEE and once without. The reference is gcc: clang 19 does not follow the convention here.
 */
#include <stdio.h>

void split(long a, long b, long c, long d, long e, __int128 wide, long last);

#ifdef CALLEE
void split(long a, long b, long c, long d, long e, __int128 wide, long last) {
  printf("%ld %lx %lx %ld\n", a + b + c + d + e, (long)(wide >> 64), (long)wide, last);
}
#else
int main(void) { split(1, 2, 3, 4, 5, (__int128)0xabc << 64 | 0xdef, 6); }
#endif
