/* Short loops over small arrays of words: a cipher, a checksum and a product of 4 by 4 matrices. */
#include "common.h"

static uint32_t rotate(uint32_t word, int by) { return word << by | word >> (32 - by); }

static void quarter(uint32_t *s, int a, int b, int c, int d) {
  static const int turns[] = {16, 12, 8, 7};
  for (int i = 0; i < 4; i += 2) {
    s[a] += s[b], s[d] = rotate(s[d] ^ s[a], turns[i]);
    s[c] += s[d], s[b] = rotate(s[b] ^ s[c], turns[i + 1]);
  }
}

static void scramble(uint32_t *block) {
  uint32_t s[16];
  for (int i = 0; i < 16; i++) s[i] = block[i];
  for (int round = 0; round < 10; round++) {
    for (int i = 0; i < 4; i++) quarter(s, i, 4 + i, 8 + i, 12 + i);
    for (int i = 0; i < 4; i++) quarter(s, i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4);
  }
  for (int i = 0; i < 16; i++) block[i] += s[i];
}

static uint32_t checksum(uint32_t crc, const uint8_t *bytes, int n) {
  for (int i = 0; i < n; i++) {
    crc ^= bytes[i];
    for (int bit = 0; bit < 8; bit++) crc = crc & 1 ? crc >> 1 ^ 0xedb88320 : crc >> 1;
  }
  return crc;
}

typedef struct { float at[4][4]; } Matrix;

static Matrix times(Matrix a, Matrix b) {
  Matrix c = {0};
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 4; j++)
      for (int k = 0; k < 4; k++) c.at[i][j] += a.at[i][k] * b.at[k][j];
  return c;
}

int main(void) {
  uint32_t block[16], crc = 0;
  Matrix turn = {{{0, hidden(1), 0, 0}, {hidden(-1), 0, 0, 0}, {0, 0, 0, hidden(1)}, {0, 0, hidden(1), 0}}}, all;
  for (int i = 0; i < 16; i++) block[i] = draw(), all.at[i / 4][i % 4] = i;
  for (int n = hidden(400000); n > 0; n--) {
    scramble(block);
    crc = checksum(crc, (uint8_t *)block, 16);
    for (int i = 0; i < 9; i++) all = times(all, turn);
  }
  return report(crc + (int)all.at[1][2]);
}
