/* An interpreter with a switch, and registers that have a tag. */
#include "common.h"

enum { SET, MOVE, ADD, SUB, MUL, MOD, LESS, BRANCH, JUMP, STOP };
typedef struct { uint8_t op, a, b, c; } Instruction;
typedef struct { int isNumber; int64_t bits; } Value;

static int64_t number(Value value) {
  if (!value.isNumber) abort();
  return value.bits;
}

static int64_t run(const Instruction *code, Value *r) {
  for (const Instruction *pc = code;;) {
    Instruction i = *pc++;
    switch (i.op) {
    case SET: r[i.a] = (Value){1, i.b}; break;
    case MOVE: r[i.a] = r[i.b]; break;
    case ADD: r[i.a] = (Value){1, number(r[i.b]) + number(r[i.c])}; break;
    case SUB: r[i.a] = (Value){1, number(r[i.b]) - number(r[i.c])}; break;
    case MUL: r[i.a] = (Value){1, number(r[i.b]) * number(r[i.c])}; break;
    case MOD: r[i.a] = (Value){1, number(r[i.b]) & number(r[i.c])}; break;
    case LESS: r[i.a] = (Value){0, number(r[i.b]) < number(r[i.c])}; break;
    case BRANCH: if (r[i.a].bits) pc = code + i.b; break;
    case JUMP: pc = code + i.b; break;
    case STOP: return r[i.a].bits;
    }
  }
}

int main(void) {
  Instruction code[] = {
    {SET, 1, 0}, {SET, 2, 1}, {SET, 3, 255}, {SET, 4, 0}, {MUL, 5, 1, 1}, {MOD, 5, 5, 3}, {ADD, 4, 4, 5}, {JUMP, 0, 8},
    {SUB, 4, 4, 2}, {ADD, 1, 1, 2}, {LESS, 6, 1, 0}, {BRANCH, 6, 4}, {MOVE, 7, 4}, {STOP, hidden(7)},
  };
  Value registers[8] = {{1, hidden(12000000)}};
  return report(run(code, registers));
}
