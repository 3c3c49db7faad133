/* Branches on data: quicksort, a heap, a binary search and an edit distance. */
#include "common.h"

static void swap(int *a, int *b) {
  int held = *a;
  *a = *b, *b = held;
}

static void quicksort(int *items, int low, int high) {
  if (low >= high) return;
  int split = low;
  for (int i = low; i < high; i++)
    if (items[i] < items[high]) swap(&items[i], &items[split++]);
  swap(&items[split], &items[high]);
  quicksort(items, low, split - 1);
  quicksort(items, split + 1, high);
}

static void sift(int *heap, int at, int n) {
  for (int child; (child = 2 * at + 1) < n; at = child) {
    if (child + 1 < n && heap[child + 1] > heap[child]) child++;
    if (heap[at] >= heap[child]) return;
    swap(&heap[at], &heap[child]);
  }
}

static int search(const int *items, int n, int wanted) {
  int low = 0;
  for (int high = n; low < high;) {
    int middle = (low + high) / 2;
    if (items[middle] < wanted) low = middle + 1;
    else high = middle;
  }
  return low;
}

static int least(int a, int b) { return a < b ? a : b; }

static int edits(const int *a, const int *b, int n) {
  int *row = malloc((n + 1) * sizeof *row);
  for (int j = 0; j <= n; j++) row[j] = j;
  for (int i = 1; i <= n; i++) {
    int corner = row[0];
    row[0] = i;
    for (int j = 1; j <= n; j++) {
      int best = least(least(row[j], row[j - 1]) + 1, corner + ((a[i - 1] ^ b[j - 1]) % 4 != 0));
      corner = row[j], row[j] = best;
    }
  }
  return row[n];
}

int main(void) {
  int n = hidden(400000), *a = malloc(n * sizeof *a), *b = malloc(n * sizeof *b);
  for (int i = 0; i < n; i++) a[i] = draw(), b[i] = draw();
  uint64_t sum = edits(a, b, hidden(5000));
  quicksort(a, 0, n - 1);
  for (int i = 0; i < n; i++) sum += search(a, n, b[i]);
  for (int i = n / 2; i >= 0; i--) sift(b, i, n);
  for (int end = n - 1; end > 0; end--) swap(&b[0], &b[end]), sift(b, 0, end);
  return report(sum + b[n / 2]);
}
