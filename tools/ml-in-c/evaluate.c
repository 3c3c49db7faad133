#include <setjmp.h>
#include "heap.h"

enum { NUMBER, VARIABLE, ADD, MULTIPLY, DIVIDE, LET };
typedef struct term { header header; union { struct { struct term *left, *right; }; long value; }; } term;
static jmp_buf handler;

static term *grow(long depth, long seed) {
  term *left = 0, *right = 0;
  if (depth > 0) {
    long following = (seed * 1103 + 12345) % 65521;
    left = grow(depth - 1, following);
    KEEP(left);
    right = grow(depth - 1, following + 1);
    TAKE(left);
  }
  term *made = ALLOCATE(term, left, right);
  int kind = seed % 8 == 0 ? DIVIDE : seed % 8 == 1 ? LET : seed % 8 < 4 ? MULTIPLY : ADD;
  if (depth > 0) *made = (term){HEADER(term, kind, 2), {{left, right}}};
  else if (seed % 3 == 0) *made = (term){HEADER(term, NUMBER, 0), .value = seed % 97 + 1};
  else *made = (term){HEADER(term, VARIABLE, 0), .value = seed % 2};
  return made;
}

static long nth(list *at, long index) {
  if (!at) longjmp(handler, 2);
  return index == 0 ? at->head : nth(at->rest, index - 1);
}

#define LEFT() (KEEP(at->right), KEEP(variables), first = evaluate(at->left, variables), TAKE(variables))

static long evaluate(term *at, list *variables) {
  term *right;
  long first, second;
  switch (at->header.tag >> 1) {
  case NUMBER: return at->value;
  case VARIABLE: return nth(variables, at->value);
  case ADD: return LEFT(), (first + evaluate(TAKE(right), variables)) % 10007;
  case MULTIPLY: return LEFT(), first * evaluate(TAKE(right), variables) % 10007;
  case DIVIDE:
    LEFT(), second = evaluate(TAKE(right), variables);
    if (second == 0) longjmp(handler, 1);
    return first / second + 1;
  case LET: return LEFT(), variables = cons(first, variables), evaluate(TAKE(right), variables);
  }
  abort();
}

static long attempt(long x) {
  if (_setjmp(handler)) return top = roots + 1, 1000000000;
  list *variables = cons(x, cons(x + 1, 0));
  return evaluate(roots[0], variables);
}

int main(int count, char **words) {
  long total = 0;
  term *whole = grow(7, 5);
  KEEP(whole);
  for (long x = ARGUMENT(20); x >= 0; x--) total += attempt(x);
  printf("total: %ld\n", total);
}
