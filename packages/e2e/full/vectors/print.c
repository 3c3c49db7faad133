// Runs each function that cases.ts writes on several sets of random operands, and prints its results.
#include <stdio.h>
#include <string.h>

typedef void Case(unsigned char *in, unsigned char *scratch, unsigned char *out);
extern Case *const cases[];
unsigned char mask[512];
float floats[128];
double doubles[64];

static unsigned next(void) {
  static unsigned long long state = 1;
  state = state * 6364136223846793005 + 1442695040888963407;
  return state >> 33;
}

// The bits that pad a value to whole bytes are unspecified.
void show(const char *name, unsigned char *out, int bits) {
  if (bits % 8) out[bits / 8] &= (1 << bits % 8) - 1;
  printf("%s ", name);
  for (int i = 0; i < (bits + 7) / 8 + 4; i++) printf("%02x", out[i]);
  printf("\n");
}

int main(void) {
  for (int round = 0; round < 4; round++) {
    unsigned char in[512], scratch[512], out[512];
    for (int i = 0; i < 512; i++) in[i] = next() % 4 ? next() : -(next() % 2), mask[i] = next();
    for (int i = 0; i < 128; i++) floats[i] = doubles[i / 2] = ((int)next() - (1 << 30)) / 1e6;
    for (Case *const *run = cases; *run; run++) {
      memset(scratch, 0x33, sizeof scratch);
      memset(out, 0x55, sizeof out);
      (*run)(in, scratch, out);
    }
  }
}
