#include "record.h"

struct record got;

CC i64 gives_junk(i64 junk) { return junk; }
CC i64 record(struct record *out, i64 a, i64 b, i64 c, i64 d, i64 e, i64 f, i64 g) {
  *out = (struct record){{a, b, c, d, e, f, g}};
  return -1;
}

CC void takes_narrow(i64, i64, i64, i64, struct record *, i64, i64, i64), gets_narrow(struct record *, i64);

KIND("a bool or narrow argument or result has junk above its width") {
  takes_narrow(JUNK | 0x1280, JUNK | 0x128001, JUNK | 0x1200, JUNK | 7, &got, JUNK | 0x1200, JUNK | 0x1281, JUNK | 0x128000);
  CHECK(GOT(-128, 0x8001, 0, 7, 20, 0x81, -0x8000));
  gets_narrow(&got, JUNK | 0x128000);
  CHECK(GOT(0, -0x8000, 20, 0x128000));
}

CC void extends_arguments(void *, struct record *, i64);
CC int signed_result(i64), unsigned_result(i64);
static CC void takes_ints(struct record *out, int a, int b, int c, int d, int e, int f, int g) { record(out, a, b, c, d, e, f, g); }

KIND("an extension is asked for and ignored") {
  extends_arguments(takes_ints, &got, JUNK | 0x128183);
  CHECK(GOT(-0x7d, 0x8183, 1, 0x83, -0x7e7d, -0x7d, 1));
  CHECK(signed_result(JUNK | 0x1280) == -128);
  CHECK(unsigned_result(-1) == 0xffff);
}

CC void after_named(struct record *, struct reversed, float, struct triple, double, ...), reads_mixed(struct mixed *, i64, ...);

KIND("va_start comes after named struct or float arguments") {
  after_named(&got, (struct reversed){1, 2}, 3, (struct triple){{4, 5, 6}}, 7, 8LL, 9.0, 10LL);
  CHECK(GOT(8, 9, 10));
}

KIND("a struct of float and integer halves is read as a vararg") {
  struct mixed in[6] = {{1, 2}, {3, 4}, {5, 6}, {7, 8}, {9, 10}, {11, 12}}, out[6];
  reads_mixed(out, 6, in[0], in[1], in[2], in[3], in[4], in[5]);
  CHECK(memcmp(in, out, sizeof in) == 0);
}

CC void passes_unpromoted(struct record *);

KIND("a vararg of a type that C would promote is misread") {
  passes_unpromoted(&got);
  CHECK(GOT(42, 1, -2, 0xfffd, 0xfc, -5, 0));
}

CC i64 busy_call(void *, i64, i64, i64, i64, i64, struct block *);

static CC i64 takes_block(i64 a, i64 b, i64 c, i64 d, i64 e, i64 f, struct block block, ...) {
  return record(&got, a, b, c, d, e, f, block.bytes[999]);
}

KIND("the target of an indirect call is overwritten while the arguments are set up") {
  CHECK(busy_call(takes_block, 1, 2, 3, 4, 5, &(struct block){.bytes[999] = 8}) == 0);
  CHECK(GOT(5, 1, 4, 2, 3, 9, 8));
}
