/* Initialisers, linkage, aliases, sections and constructors. */
#include <stddef.h>
#include <wchar.h>
#include "check.h"

struct Entry { const char *name; short weights[3]; struct Entry *next; int (*action)(int); double scale; };
static int twice(int n) { return 2 * n; }
struct Entry ring[] = {{"first" + 1, {1, -2}, &ring[1], twice, 0.1}, {"second", {[2] = 7}, ring, abs, -0.0}};
short *const inside = &ring[1].weights[2];
uintptr_t asInteger = (uintptr_t)&ring[1] + 8;
static int sparse[100000] = {[3] = 1, [99999] = 2};
static char zeros[1 << 26];
union { char c; long l; float f; } variants[] = {{.c = 'x'}, {.l = -5}, {.f = 1.25f}};
struct { int count; char items[]; } flexible = {3, {7, 8, 9}};
const wchar_t *wideText = L"h\u00e9";
_Alignas(4096) static char page[10] = "a\0\"\\\n\xff";

int merged __attribute__((common));
int replaceable __attribute__((weak)) = 11;
__attribute__((weak)) int fallback(void) { return 12; }
extern int absent(void) __attribute__((weak));
extern int absentData __attribute__((weak));
int original = 13;
extern int synonym __attribute__((alias("original")));
int doubled(int) __attribute__((alias("twice")));
__attribute__((visibility("hidden"))) int concealed = 14;
int renamed __asm__("odd.name$1") = 15;
extern char **environ;

__attribute__((section("plugins"), used)) static int pluginA = 20;
__attribute__((section("plugins"), used)) static int pluginB = 22;
extern int __start_plugins[], __stop_plugins[];
__attribute__((section(".text.special"), aligned(64))) NOINLINE static int placed(void) { return OPAQUE(16); }

__attribute__((constructor)) static void third(void) { puts("constructor"); }
__attribute__((constructor(300))) static void second(void) { puts("constructor 300"); }
__attribute__((constructor(200))) static void first(void) { puts("constructor 200"); }
__attribute__((destructor(200))) static void last(void) { puts("destructor 200"); }
__attribute__((destructor)) static void after(void) { puts("destructor"); }

NOINLINE static int counter(void) { static int count = 100; return count++; }

int main(void) {
  struct Entry *entry = OPAQUE(&ring[0]);
  for (int i = 0; i < 3; i++, entry = entry->next)
    printf("%s %d %d %g\n", entry->name, entry->weights[1], entry->action(-4), entry->scale);
  zeros[OPAQUE(12345678)]++, sparse[OPAQUE(4)]++, merged += 10, *OPAQUE(&synonym) += 100;
  printf("%d %td %d %d\n", *OPAQUE(inside), (char *)asInteger - (char *)ring, sparse[OPAQUE(99999)], zeros[12345678]);
  printf("%c %ld %g %d %x\n", variants[0].c, variants[1].l, variants[2].f, flexible.items[2], wideText[1]);
  for (int i = 0; i < 7; i++) printf("%d ", OPAQUE(&page[0])[i]);
  printf("%d %d\n", (int)((uintptr_t)OPAQUE(&page[0]) % 4096), (int)((uintptr_t)OPAQUE(&placed) % 64));
  printf("%d %d %d %d %d\n", merged, replaceable, fallback(), absent ? absent() : -1, &absentData == NULL);
  printf("%d %d %d %d %d %d\n", *OPAQUE(&original), doubled(4), concealed, renamed, placed(), environ != NULL);
  int sum = 0;
  for (int *plugin = __start_plugins; plugin < __stop_plugins; plugin++) sum += *plugin;
  counter();
  printf("%d %d %d\n", sum, counter(), OPAQUE(&puts) == puts);
}
