/** Inline assembly without instructions, which C uses to hide values and memory from the optimiser. */
import { Opcode, Type, type Value } from "@rucc/ir";
import type { Body } from "../context.ts";
import { Keyword } from "../keyword.ts";
import { type Operand, operandOf, partsOf } from "../locals.ts";
import { store } from "../lower/memory.ts";
import type { Prototype } from "../prototype.ts";
import { Char } from "../scanner.ts";
import { Kind } from "../type.ts";
import { SEPARATE_ASSEMBLY } from "../ways-out.ts";
import { type CrcInstruction, crcInstruction } from "./crc-asm.ts";

/** Consumes what follows `asm`, up to the arguments. The constraints are those that are not clobbers. */
export function readAsm(body: Body): { crc: CrcInstruction | undefined; constraints: string[] } {
  const { scanner } = body;
  while ([Keyword.AsmOption, Keyword.Unwind, Keyword.UnsupportedFunctionAttribute].includes(scanner.keyword())) {
    scanner.advance();
  }
  const text = scanner.readText().trim();
  const crc = crcInstruction(text);
  if (text !== "" && crc === undefined) throw body.refuse("inline assembly", SEPARATE_ASSEMBLY);
  scanner.expect(Char.Comma);
  const constraints = scanner.readText().split(",");
  return { crc, constraints: constraints.filter((constraint) => constraint !== "" && !constraint.startsWith("~")) };
}

/**
 * Emits a barrier, and gives each output the input that is tied to it. Each input is made opaque first, so that it is
 * computed, what it points to escapes, and nothing is known of the output.
 */
export function emitEmptyAsm(
  body: Body,
  constraints: readonly string[],
  prototype: Prototype,
  args: readonly Operand[],
): void {
  const { result, types } = prototype;
  // An output is part of the result, unless a star makes it a pointer argument.
  const isResult = (constraint: string): boolean => constraint.startsWith("=") && !constraint.includes("*");
  const resultCount = constraints.filter(isResult).length;
  const resultTypes = resultCount > 1 ? result.fields : result.kind === Kind.Void ? [] : [result];
  if (resultTypes.length !== resultCount || constraints.length !== resultCount + args.length) {
    throw body.error("the constraints do not match the operands");
  }
  const tiedArgs = new Map<number, number>();
  for (const [arg, constraint] of constraints.filter((constraint) => !isResult(constraint)).entries()) {
    if (/^\d/.test(constraint)) tiedArgs.set(parseInt(constraint), arg);
  }

  const inputs = args.map((arg) => partsOf(arg).map((part) => body.builder.unary(Opcode.Opaque, part)));

  const parts: Value[] = [];
  let resultsSeen = 0;
  for (const [index, constraint] of constraints.entries()) {
    const tied = tiedArgs.get(index);
    if (isResult(constraint)) {
      if (tied === undefined || types[tied] !== resultTypes[resultsSeen++]) {
        throw body.refuse("an inline assembly output that is not tied to an input of its type", SEPARATE_ASSEMBLY);
      }
      parts.push(...inputs[tied]);
    } else if (tied !== undefined) {
      const pointer = index - resultsSeen;
      if (types[pointer].kind !== Kind.Pointer) throw body.error("the constraints do not match the operands");
      store(body, types[tied], inputs[tied], inputs[pointer][0], false);
    }
  }
  body.builder.inst(Opcode.Barrier, Type.Void);
  if (resultCount > 0) body.define(result, operandOf(result, parts));
}
