/* What the generated callers and callees share with runner.c. */
#include "harness.h"

typedef void *pointer;
typedef int vector __attribute__((vector_size(16)));

/* One compiler's functions for one case. Any of the first three may be missing. */
struct entry {
  void *caller, *callee;
  /* A caller that goes straight to a callee in its own module, which may be inlined. */
  void *whole;
  /* The harness for the callers' own convention. */
  void *watch;
};

extern void *sent[], *received[];
/* The harness for the callees' convention. */
extern void *watcher;

void scribble(void *copy, int size, int align);
void carry(int first, int count);
