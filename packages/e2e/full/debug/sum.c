#include <stdio.h>
static int square(int x) {
  return x * x;
}
__attribute__((noinline)) int sum(int n) {
  int total = 0;
  for (int i = 0; i < n; i++) {
    total += square(i);
    printf("%d\n", total);
  }
  return total;
}
int main(int argc, char **argv) {
  int r = sum(argc + 2);
  printf("%d\n", r);
  return 0;
}
