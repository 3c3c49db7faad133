/** Calls of functions that are small enough to inline, with arguments that are often constant. */
import { type GlobalSymbol, IntCond, Opcode, signature } from "@rucc/ir";
import { Body } from "./body.ts";
import { WORDS } from "./idioms.ts";
import type { Program } from "./program.ts";
import { declareVariable } from "./variables.ts";

/** Takes a mode, which is small, and two values. */
export interface SmallCallee {
  readonly symbol: GlobalSymbol;
  readonly cost: number;
}

const MODES = 4;

export function defineSmallCallee(program: Program): SmallCallee {
  const { random } = program;
  const type = random.pick(WORDS);
  const symbol = program.declareFunction("small", signature([type, type, type], [type]));
  if (random.chance(0.8)) symbol.linkage = "internal";
  const body = new Body(program, program.module.defineFunction(symbol));
  const { b } = body;
  const [mode, x, y] = b.begin();
  program.enterGlobals(body);
  const [early, rest] = [b.createBlock(), b.createBlock()];
  b.brIf(b.icmp(IntCond.Eq, mode, b.int(type, 0)), early, rest);
  b.moveTo(early);
  b.ret([random.pick([x, y, b.int(type, 7)])]);

  b.moveTo(rest);
  const result = random.pick([
    // Inlined with a mode of 0, this divides by a constant 0 in code that never runs.
    () => b.binary(random.pick([Opcode.SDiv, Opcode.URem]), x, mode),
    () => b.binary(Opcode.Sub, b.binary(Opcode.Shl, x, mode), y),
    () => {
      const args = [b.binary(Opcode.Sub, mode, b.int(type, 1)), y, b.binary(Opcode.Add, x, y)];
      const [inner] = b.call(symbol, args);
      return random.chance(0.5) ? inner : b.binary(Opcode.Xor, inner, x);
    },
    () => {
      if (program.smallCallees.length === 0) return y;
      const inner = random.pick(program.smallCallees);
      body.cost += inner.cost;
      return inner.symbol.signature.results[0].type === type ? b.call(inner.symbol, [mode, y, x])[0] : x;
    },
    () =>
      body.scope(() => {
        body.add(x, y);
        const { address } = declareVariable(body, type);
        body.statements(random.below(3));
        return b.load(type, address);
      }),
  ])();
  b.ret([result]);
  return { symbol, cost: body.cost + MODES };
}

export function callSmall(body: Body): void {
  const { b, program, random } = body;
  const affordable = program.smallCallees.filter(({ cost }) => body.affords(cost));
  if (affordable.length === 0) return;
  const { symbol, cost } = random.pick(affordable);
  const { type } = symbol.signature.results[0];
  for (let count = 1 + random.below(2); count > 0; count--) {
    body.cost += body.frequency * cost;
    const mode = random.chance(0.7) ? b.int(type, random.below(MODES)) : body.resize(body.index(MODES - 1), type);
    body.add(...b.call(symbol, [mode, body.operand(type), body.operand(type)]));
  }
}
