#include "check.h"

extern void *dead_labels[], *empty_labels[];
int after_dead_goto(void *), through_empty_blocks(_Bool, void *);

void checks(void) {
  CHECK(after_dead_goto(dead_labels[0]) == 1 && after_dead_goto(dead_labels[1]) == 2);
  CHECK(empty_labels[0] != empty_labels[1]);
  CHECK(through_empty_blocks(0, empty_labels[0]) == 0 && through_empty_blocks(1, 0) == 0);
}
