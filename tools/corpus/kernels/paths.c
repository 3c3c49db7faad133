/* Rows behind pointers: all shortest paths. */
#include "common.h"

static void shorten(int **distance, int n) {
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++) {
        int through = distance[i][k] + distance[k][j];
        distance[i][j] = through < distance[i][j] ? through : distance[i][j];
      }
}

int main(void) {
  int n = hidden(600), **distance = malloc(n * sizeof *distance);
  for (int i = 0; i < n; i++) {
    distance[i] = malloc(n * sizeof **distance);
    for (int j = 0; j < n; j++) distance[i][j] = i == j ? 0 : 1 + draw() % 1000;
  }
  shorten(distance, n);
  uint64_t sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) sum += distance[i][j];
  return report(sum);
}
