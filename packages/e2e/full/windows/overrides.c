#include <stdio.h>

int replacedData = 4;
int replaced(void) { return 5; }
int present(void) { return 6; }
__attribute__((weak)) int kept(void) { return 3; }
/* GNU ld does not let an ordinary declaration find a weak definition in another object. */
extern __attribute__((weak)) int keptData;
__attribute__((common)) int merged;
__attribute__((weak)) int soft(int);
int fromOutside(void) { return soft(3000) + 100 * merged + 10 * kept() + keptData; }

__attribute__((section("plugins$b"))) int middle = 20;
__attribute__((constructor(250))) static void between(void) { puts("constructor 250"); }
