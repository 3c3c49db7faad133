/* Runs every KIND, and prints "ok" and its name if it made checks and all of them held. */
#include "kinds.h"
#include <stdio.h>
#include <stdlib.h>

static struct {
  const char *name;
  void (*run)(void);
} kinds[64];
static int kind_count, passed, failed;
int chain_length;

void enlist(const char *name, void (*kind)(void)) {
  kinds[kind_count].name = name;
  kinds[kind_count++].run = kind;
}

void check(int ok, const char *file, int line, const char *text) {
  if (ok) passed++;
  else failed++, printf("%s:%d: failed: %s\n", file, line, text);
}

int main(int argc, char **argv) {
  chain_length = atoi(argv[1]);
  for (int index = 0; index < kind_count; index++) {
    passed = failed = 0;
    kinds[index].run();
    const char *fault = watch_verdict();
    if (fault) printf("%s: %s\n", kinds[index].name, fault);
    else if (passed > 0 && failed == 0) printf("ok %s\n", kinds[index].name);
    fflush(stdout);
  }
}
