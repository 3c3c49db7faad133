#include <stdint.h>
#include <stdio.h>
#include <string.h>

static int checked;
#define CHECK(ok) (checked++, (ok) || printf("%s:%d: failed: %s\n", __FILE__, __LINE__, #ok))
#define COUNT(array) (sizeof(array) / sizeof *(array))

void checks(void);

int main(void) {
  checks();
  printf("%d checks\n", checked);
}
