#include "heap.h"

typedef struct closure { header header; long (*code)(struct closure *, long, long); long captured; } closure;

static long fold(closure *f, long total, list *at) {
  for (; at; at = at->rest) {
    KEEP(f), KEEP(at);
    total = f->code(f, total, at->head);
    TAKE(at), TAKE(f);
  }
  return total;
}

static list *map(closure *f, list *at) {
  if (!at) return 0;
  KEEP(f), KEEP(at);
  long head = f->code(f, at->head, 0);
  TAKE(at), TAKE(f);
  return cons(head, map(f, at->rest));
}

static list *filter(closure *keeps, list *at) {
  if (!at) return 0;
  KEEP(keeps), KEEP(at);
  long head = at->head, is_kept = keeps->code(keeps, head, 0);
  TAKE(at), TAKE(keeps);
  return is_kept ? cons(head, filter(keeps, at->rest)) : filter(keeps, at->rest);
}

static list *range(long from, long to) {
  list *all = 0;
  for (; to >= from; to--) all = cons(to, all);
  return all;
}

static long scale(closure *self, long x, long unused) { return x * self->captured % 1009; }
static long is_even(closure *self, long x, long unused) { return x % 2 == 0; }
static long mix(closure *self, long total, long x) { return (total * 31 + x) % 1000003; }
static const closure EVEN = {HEADER(closure, 0, 0), is_even}, MIX = {HEADER(closure, 0, 0), mix};

static long one_round(long seed) {
  void *none = 0;
  closure *scaler = ALLOCATE(closure, none, none);
  *scaler = (closure){HEADER(closure, 0, 0), scale, seed};
  KEEP(scaler);
  list *numbers = range(1, 200);
  return fold((closure *)&MIX, seed, filter((closure *)&EVEN, map(TAKE(scaler), numbers)));
}

int main(int count, char **words) {
  long seed = 1;
  for (long left = ARGUMENT(2); left > 0; left--) seed = one_round(seed) + left;
  printf("checksum: %ld\n", seed);
}
