/*
 * The collector of examples/ml, for the same programs written in C. Its heap grows by the same rule. Integers have no tags,
 * so an object's pointers come first and its header counts them. Code keeps its pointers on a stack of roots across calls.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* `tag` is odd, unlike the new address that replaces the header. */
typedef union { struct { uint16_t tag, pointers; uint32_t size; }; void *moved; } header;
#define HEADER(type, number, count) {{2 * (number) + 1, count, sizeof(type)}}

static char *next, *limit, *space, *spare;
static size_t space_size, spare_size;
static void *roots[1 << 16], **top = roots;
#define KEEP(pointer) (*top++ = (pointer))
#define TAKE(pointer) ((pointer) = *--top)

static inline void forward(void **field) {
  header *object = *field;
  if ((size_t)((char *)object - space) >= space_size) return;
  if (object->tag & 1) {
    uint64_t *copy = (uint64_t *)next;
    size_t size = object->size;
    for (size_t at = 0; at < size / 8; at++) copy[at] = ((uint64_t *)object)[at];
    next += size;
    object->moved = copy;
  }
  *field = object->moved;
}

static size_t room(size_t live, size_t wanted) { return (3 * live > 1 << 20 ? 3 * live : 1 << 20) + wanted; }

__attribute__((noinline)) static void collect(size_t wanted) {
  char *from = space;
  size_t from_size = space_size, needed = room(next - from, wanted);
  if (spare_size < needed) free(spare), spare = malloc(spare_size = 2 * needed);
  char *to = next = spare;
  for (void **root = roots; root < top; root++) forward(root);
  for (char *scan = to; scan < next; scan += ((header *)scan)->size)
    for (int index = 1; index <= ((header *)scan)->pointers; index++) forward((void **)scan + index);
  limit = to + room(next - to, wanted);
  space = to, space_size = spare_size, spare = from, spare_size = from_size;
}

/* The two pointers are those that the caller still needs. */
#define ALLOCATE(type, first, second)                                                           \
  ({                                                                                            \
    if (__builtin_expect(next + sizeof(type) > limit, 0))                                       \
      KEEP(first), KEEP(second), collect(sizeof(type)), TAKE(second), TAKE(first);              \
    next += sizeof(type);                                                                       \
    (type *)next - 1;                                                                           \
  })

typedef struct list { header header; struct list *rest; long head; } list;

static inline list *cons(long head, list *rest) {
  void *none = 0;
  list *cell = ALLOCATE(list, rest, none);
  *cell = (list){HEADER(list, 1, 1), rest, head};
  return cell;
}

#define ARGUMENT(otherwise) (count > 1 ? atoi(words[1]) : (otherwise))
