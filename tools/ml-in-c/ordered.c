#include "heap.h"

enum { RED, BLACK };
typedef struct set { header header; struct set *left, *right; long colour, key; } set;

static inline set *tree(long colour, set *left, long key, set *right) {
  set *made = ALLOCATE(set, left, right);
  *made = (set){HEADER(set, 1, 2), left, right, colour, key};
  return made;
}

static inline int is_red(set *at) { return at && at->colour == RED; }

static inline set *rotate(set *a, long x, set *b, long y, set *c, long z, set *d) {
  KEEP(c), KEEP(d);
  set *left = tree(BLACK, a, x, b);
  TAKE(d), TAKE(c), KEEP(left);
  set *right = tree(BLACK, c, z, d);
  return tree(RED, TAKE(left), y, right);
}

static set *lean_left(set *at, long z, set *d) {
  if (is_red(at) && is_red(at->left)) return rotate(at->left->left, at->left->key, at->left->right, at->key, at->right, z, d);
  if (is_red(at) && is_red(at->right)) return rotate(at->left, at->key, at->right->left, at->right->key, at->right->right, z, d);
  return tree(BLACK, at, z, d);
}

static set *lean_right(set *a, long x, set *at) {
  if (is_red(at) && is_red(at->left)) return rotate(a, x, at->left->left, at->left->key, at->left->right, at->key, at->right);
  if (is_red(at) && is_red(at->right)) return rotate(a, x, at->left, at->key, at->right->left, at->right->key, at->right->right);
  return tree(BLACK, a, x, at);
}

static set *add(set *at, long key) {
  if (!at) return tree(RED, 0, key, 0);
  long here = at->key, colour = at->colour;
  if (key == here) return at;
  set *other = key < here ? at->right : at->left;
  KEEP(other);
  set *changed = add(key < here ? at->left : at->right, key);
  TAKE(other);
  if (key < here) return colour == RED ? tree(RED, changed, here, other) : lean_left(changed, here, other);
  return colour == RED ? tree(RED, other, here, changed) : lean_right(other, here, changed);
}

static long weigh(set *at, long depth) { return at ? weigh(at->left, depth + 1) + depth * at->key + weigh(at->right, depth + 1) : 0; }

int main(int count, char **words) {
  set *all = 0;
  for (long left = ARGUMENT(60), seed = 1; left > 0; left--, seed = seed * 48271 % 2147483647) {
    all = add(all, seed % 20011);
    all = tree(BLACK, all->left, all->key, all->right);
  }
  printf("weight: %ld\n", weigh(all, 1));
}
