/*
 * Each KIND is a kind of fault that a back end can have. NAME.c tests the functions of NAME.rir for it, and in both
 * files CC stands for the convention under test. What is particular to an architecture is in its own kinds/ folder.
 */
#include "harness.h"
#include <stdint.h>
#include <string.h>

typedef long long i64;

/* How many tail calls make a long chain: the program's argument, a multiple of 4. */
extern int chain_length;

void enlist(const char *name, void (*kind)(void));
void check(int ok, const char *file, int line, const char *text);

#define CHECK(ok) check(ok, __FILE__, __LINE__, #ok)
#define KIND(name) KIND_AT(name, __LINE__)
#define KIND_AT(name, line) KIND_NAMED(name, line)
#define KIND_NAMED(name, line) \
  static void kind##line(void); \
  __attribute__((constructor)) static void enlist##line(void) { enlist(name, kind##line); } \
  static void kind##line(void)

static inline void *hidden(void *pointer) {
  void *volatile copy = pointer;
  return copy;
}

/* A function behind the harness, for the test itself to call, and for a watched function to call. */
#define WATCHED(function) (watch_targets[0] = function, (__typeof__(&function))hidden(WATCH))
#define WATCHED_INSIDE(function) (watch_targets[1] = function, (void *)WATCH)
