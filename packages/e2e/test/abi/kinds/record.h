/* What the tests of calls pass, and where a callee notes what it got. */
#include "kinds.h"

struct pair { i64 low, high; };
struct doubles { double first, second; };
struct mixed { double real; i64 integer; };
struct reversed { i64 integer; double real; };
struct triple { i64 values[3]; };
struct record { i64 values[7]; };
struct block { char bytes[1000]; };

extern struct record got;
#define GOT(...) (memcmp(&got, &(struct record){{__VA_ARGS__}}, sizeof got) == 0)
#define JUNK 0x5a5a5a5a00000000

CC i64 record(struct record *out, i64 a, i64 b, i64 c, i64 d, i64 e, i64 f, i64 g);
