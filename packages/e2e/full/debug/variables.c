#include <stdbool.h>
#include <string.h>

enum colour { RED, GREEN = 5, BLUE = -2 };
typedef struct node { int key; struct node *next; } node;
struct flags { unsigned low : 3; int signed_part : 5; unsigned char whole; };
union word { unsigned bits; float real; };
struct large { long items[5]; double scale; };
struct pair { int first; float second; };

int counter = 3;
static const char *greeting = "hello";
node last = {9, 0};
short grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
_Thread_local long ticket = 77;

__attribute__((noinline)) void stop(long tag) { counter += tag != 0; ticket++; __asm__ volatile("" ::: "memory"); }

__attribute__((always_inline)) static inline int scaled(int value, int factor) {
  int product = value * factor;
  stop(product);
  return product + value;
}

__attribute__((noinline)) long by_value(struct large big, struct pair small, char letter, long a, long b, long c, long d, long seventh, double ratio) {
  stop(1);
  seventh += big.items[1];
  stop(2);
  return seventh + small.first + letter + a + b + c + d + ratio;
}

__attribute__((noinline)) int locals(int count, const char *text, node *list) {
  static int calls = 40;
  enum colour shade = BLUE;
  struct flags packed = {5, -3, 200};
  union word both = {.real = 1.0f};
  bool yes = true;
  unsigned long long huge = -1;
  long double wide = 2.5;
  __int128 wider = (__int128)1 << 70;
  char name[6];
  int (*action)(int, const char *, node *) = locals;
  int total = 0;
  strcpy(name, text);
  calls++;
  for (int index = 0; index < count; index++) {
    int total = index * 10;
    stop(total);
  }
  {
    int squares[count];
    for (int at = 0; at < count; at++) squares[at] = at * at;
    total += scaled(squares[count - 1] + 6, list->key);
  }
  count = -1;
  stop(3);
  return total + shade + packed.low + both.bits % 7 + yes + huge + wide + (wider > 0) + name[0] + (action != 0) + calls;
}

int main(void) {
  node first = {4, &last};
  by_value((struct large){{1, 2, 3, 4, 5}, 0.5}, (struct pair){6, 7.5f}, 'q', 11, 12, 13, 14, 15, 0.25);
  return locals(2, greeting, &first) == 0;
}
