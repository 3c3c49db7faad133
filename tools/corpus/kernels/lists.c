/* What a functional language emits: recursion over lists and trees of tagged words. */
#include "common.h"

typedef intptr_t Word;
static Word *heap, *top;

static Word tag(intptr_t number) { return 2 * number + 1; }
static intptr_t untag(Word word) { return word >> 1; }
static int isNil(Word word) { return word & 1; }
static Word head(Word list) { return ((Word *)list)[0]; }
static Word tail(Word list) { return ((Word *)list)[1]; }

static Word cons(Word first, Word rest) {
  top += 2;
  top[0] = first, top[1] = rest;
  return (Word)top;
}

static Word range(Word n, Word list) { return n == tag(0) ? list : range(tag(untag(n) - 1), cons(n, list)); }
static Word length(Word list) { return isNil(list) ? tag(0) : tag(1 + untag(length(tail(list)))); }
static Word map(Word (*f)(Word), Word list) { return isNil(list) ? list : cons(f(head(list)), map(f, tail(list))); }
static Word fold(Word (*f)(Word, Word), Word total, Word list) {
  return isNil(list) ? total : fold(f, f(total, head(list)), tail(list));
}
static Word square(Word n) { return tag(untag(n) * untag(n)); }
static Word plus(Word a, Word b) { return tag(untag(a) + untag(b)); }
static long ackermann(long m, long n) { return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1)); }

int main(void) {
  heap = malloc(1 << 20);
  uint64_t sum = ackermann(hidden(3), 8);
  for (int turn = 0; turn < 60000; turn++) {
    top = heap;
    Word list = map(square, range(tag(hidden(200)), tag(0)));
    sum += untag(fold(plus, length(list), list));
  }
  return report(sum);
}
