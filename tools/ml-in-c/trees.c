#include "heap.h"

typedef struct tree { header header; struct tree *left, *right; } tree;

static tree *node(tree *left, tree *right) {
  tree *made = ALLOCATE(tree, left, right);
  *made = (tree){HEADER(tree, 1, 2), left, right};
  return made;
}

static tree *make(long depth) {
  if (depth == 0) return node(0, 0);
  tree *left = make(depth - 1);
  KEEP(left);
  tree *right = make(depth - 1);
  return node(TAKE(left), right);
}

static long size(tree *at) { return at ? 1 + size(at->left) + size(at->right) : 0; }

int main(int count, char **words) {
  long n = ARGUMENT(4), total = 0;
  tree *kept = make(n);
  KEEP(kept);
  for (long round = 0; round < n * n; round++) total += size(make(n));
  printf("made: %ld\nkept: %ld\n", total, size(TAKE(kept)));
}
