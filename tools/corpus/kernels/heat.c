/* Rows of doubles behind pointers: a stencil. */
#include "common.h"

static double **grid(int n) {
  double **rows = malloc(n * sizeof *rows);
  for (int i = 0; i < n; i++) rows[i] = calloc(n, sizeof **rows);
  return rows;
}

static void relax(double **to, double **from, int n) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++) to[i][j] = 0.25 * (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]);
}

int main(void) {
  int n = hidden(120);
  double **a = grid(n), **b = grid(n), sum = 0;
  for (int j = 0; j < n; j++) a[0][j] = b[0][j] = 100;
  for (int turn = 0; turn < 10000; turn++) relax(b, a, n), relax(a, b, n);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) sum += a[i][j];
  return report(sum);
}
