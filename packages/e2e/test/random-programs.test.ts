/** Seeded random programs, through the text form, the interpreter and the host's back end. */
import { Source } from "@rucc/base";
import { Opcode, parseModule, printModule, Type, verifyModule } from "@rucc/ir";
import { conversionFault, formOf, has, Trait, mnemonic, typeName } from "@rucc/ir/internal";
import { describe, expect, test } from "vitest";
import { batchesOf, interpret, testNatively } from "./random/agreement.ts";
import { TYPES } from "./random/constants.ts";
import { range } from "./random/operations.ts";
import { randomModule } from "./random/program.ts";

const QUICK_SEEDS = 40;

describe.each(batchesOf(QUICK_SEEDS))("seeds $from to $to", ({ from, to }) => {
  const seeds = range(from, to);
  let checksums;
  const expected = () => (checksums ??= interpret(randomModule(seeds), seeds));

  test("the text round-trips, and the result does not depend on junk, addresses or the va_list", () => {
    const module = randomModule(seeds.toReversed());
    verifyModule(module);
    const text = printModule(module);
    const copy = parseModule(new Source("random.rir", text));
    expect(printModule(copy) === text).toBe(true);
    for (const convention of ["win64", "aapcs64"])
      expect(interpret(copy, seeds, { junk: 0x5a, convention })).toEqual(expected());
  });

  testNatively({ compiler: "cc", launcher: [] }, seeds, expected);
});

/** An operation, and the types of its operands and first result. */
const shape = (opcode, operands, result = Type.Void) =>
  `${mnemonic(opcode)} ${operands.map(typeName).join(", ")} -> ${typeName(result)}`;

/** The shapes that the table of forms allows, less the conversions that go the wrong way. */
function legalShapes(opcode) {
  const { operands, results, T, R } = formOf(opcode);
  const choices = (typeClass) => (typeClass === undefined ? [Type.Void] : TYPES.filter(typeClass.has));
  return choices(T).flatMap((from) =>
    choices(R)
      .filter((to) => !has(opcode, Trait.Converts) || conversionFault(opcode, from, to) === undefined)
      .map((to) => {
        const resolve = (pattern) => ({ T: from, R: to })[pattern] ?? pattern;
        return shape(opcode, operands.map(resolve), resolve(results[0]));
      }),
  );
}

/** The first two have no one right value, a breakpoint ends the program, and the signature generator has structs. */
const NOT_RANDOM = [Opcode.StackGuard, Opcode.ObjectSize, Opcode.Breakpoint, Opcode.VaStruct];
/** random-handlers.test.ts has references and exceptions. */
NOT_RANDOM.push(Opcode.ToRef, Opcode.FromRef, Opcode.Throw, Opcode.SelectorOf);
/** full/proofs/vectors.test.ts has the operations on vectors. */
const isRandom = (opcode) => !NOT_RANDOM.includes(opcode) && !has(opcode, Trait.Lanes);

test("the quick seeds hold every operation at every legal type", () => {
  const missing = new Set(range(Opcode.Add, Opcode.Unreachable).filter(isRandom).flatMap(legalShapes));
  expect(missing.size).toBeGreaterThan(400);
  for (const definition of randomModule(range(0, QUICK_SEEDS - 1)).functions) {
    const func = definition.load();
    for (let node = 0; node < func.nodeCount; node++) {
      const operands = range(0, formOf(func.opcode(node)).operands.length - 1).map((index) =>
        func.type(func.arg(node, index)),
      );
      if (func.opcode(node) >= Opcode.Add) missing.delete(shape(func.opcode(node), operands, func.type(node)));
    }
  }
  expect([...missing]).toEqual([]);
});
