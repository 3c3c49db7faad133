/* Linkage, sections and constructors, with overrides.c. */
#include <stdint.h>
#include <stdio.h>

#define WEAK __attribute__((weak))
#define OPAQUE(value) ({ volatile __typeof__(value) opaque = (value); opaque; })

int before = 1;
WEAK int keptData = 2, replacedData = -1;
WEAK int kept(void) { return 3; }
WEAK int replaced(void) { return -1; }
WEAK int absent(void), present(void);
extern WEAK int absentData;
int (*const table[])(void) = {kept, replaced, absent};
int *inside = &keptData + 1;
int fromOutside(void);

__attribute__((common)) char odd;
__attribute__((common, aligned(64))) int merged;
static int twice(int n) { return 2 * n; }
int doubled(int) __attribute__((alias("twice")));
extern int synonym __attribute__((alias("before")));
int firm(void) __attribute__((alias("replaced")));
extern int firmData __attribute__((alias("replacedData")));
int soft(int) __attribute__((weak, alias("twice")));
int mangled __asm__("?name@@3HA") = 8;
static char zeros[1 << 24];
_Alignas(4096) static char page[2] = "a";

__attribute__((section("plugins$c"))) int last = 30;
__attribute__((section("plugins$a"))) int first = 10;
__attribute__((section(".text$a_long_section_name"), aligned(64))) int placed(void) { return 9; }

__attribute__((constructor)) static void c3(void) { puts("constructor a"); }
__attribute__((constructor)) static void c4(void) { puts("constructor b"); }
__attribute__((constructor(300))) static void c2(void) { puts("constructor 300"); }
__attribute__((constructor(200))) static void c1(void) { puts("constructor 200"); }
__attribute__((destructor(200))) static void d4(void) { puts("destructor 200"); }
__attribute__((destructor(300))) static void d3(void) { puts("destructor 300"); }
__attribute__((destructor)) static void d2(void) { puts("destructor a"); }
__attribute__((destructor)) static void d1(void) { puts("destructor b"); }

int main(void) {
  merged = 7, zeros[OPAQUE(12345678)]++;
  printf("weak %d %d %d %d %d\n", keptData, kept(), replacedData, replaced(), present());
  printf("absent %d %d\n", absent ? absent() : -1, &absentData == NULL);
  printf("data %d %d %d %d\n", OPAQUE(&table[0])[0](), OPAQUE(&table[0])[1](), !OPAQUE(&table[0])[2], inside[-1]);
  printf("names %d %d %d %d\n", fromOutside(), doubled(4), synonym, mangled);
  printf("aliases %d %d\n", firm(), firmData);
  printf("sections %d %d %d\n", OPAQUE(&first)[1], OPAQUE(&first)[2], zeros[12345678]);
  printf("aligned %d\n", !((uintptr_t)OPAQUE(&merged) % 64 + (uintptr_t)OPAQUE(&page) % 4096 + (uintptr_t)OPAQUE(&placed) % 64));
}
