/** The `va_list` of the System V x86-64 ABI. */
import type { Field } from "@rucc/base";
import { alignOfMember, alignUp, sizeOfMember } from "@rucc/base/internal";
import type { Param } from "../../signature.ts";
import { scalarName, Type } from "../../type.ts";
import { isReturnedInMemory, type RegisterPart, registerParts } from "./eightbytes.ts";
import { bytesOfArgument, type Piece, type VaListLayout } from "./layout.ts";

const BANKS = {
  integer: { field: 0n, step: 8, end: 6 * 8 },
  float: { field: 4n, step: 16, end: 6 * 8 + 8 * 16 },
};

/** Offsets into the saved registers, and the offset or the address of the next argument on the stack. */
interface Cursor {
  integer: number;
  float: number;
  stack: number;
}

/** What System V needs to know of an argument. */
interface Shape {
  readonly size: number;
  readonly align: number;
  readonly parts: readonly RegisterPart[] | undefined;
}

function shapeOf(type: Field["type"]): Shape {
  return { size: sizeOfMember(type), align: alignOfMember(type), parts: registerParts(type) };
}

function shapeOfParam(param: Param): Shape {
  if (param.kind === "memory") return { ...param, parts: undefined };
  if (param.kind === "struct") return shapeOf(param.layout);
  const isPassed = param.kind === "scalar" || param.layout === undefined || isReturnedInMemory(param.layout);
  return isPassed ? shapeOf(scalarName(param.type)) : { size: 0, align: 1, parts: [] };
}

/** Takes registers for all the parts of an argument, or else the stack for the whole. */
function advance(cursor: Cursor, { size, align, parts }: Shape): { onStack: boolean; pieces: Piece[] } {
  const after = { ...cursor };
  const pieces = parts?.map(({ bank, offset, size }) => {
    const address = BigInt(after[bank]);
    after[bank] += BANKS[bank].step;
    return { address, offset, size };
  });
  if (pieces !== undefined && after.integer <= BANKS.integer.end && after.float <= BANKS.float.end) {
    Object.assign(cursor, after);
    return { onStack: false, pieces };
  }
  const address = alignUp(cursor.stack, align);
  cursor.stack = address + alignUp(size, 8);
  return { onStack: true, pieces: [{ address: BigInt(address), offset: 0, size }] };
}

/** A list is the offsets of the next integer and float registers, the next stack argument, and the saved registers. */
export const SYSV: VaListLayout = {
  size: 24,

  spill(memory, { params, namedCount = 0 }, args, allocate) {
    const cursor = { integer: 0, float: BANKS.integer.end, stack: 0 };
    const shapes = params.map(shapeOfParam);
    for (const shape of shapes.slice(0, namedCount)) advance(cursor, shape);
    const first = { ...cursor };
    const places = shapes.slice(namedCount).map((shape) => advance(cursor, shape));
    const registers = allocate(BANKS.float.end, 16);
    const stack = allocate(
      cursor.stack,
      shapes.reduce((most, { align }) => Math.max(most, align), 16),
    );
    for (const [index, { onStack, pieces }] of places.entries()) {
      const bytes = bytesOfArgument(params[namedCount + index], args[namedCount + index]);
      for (const { address, offset, size } of pieces) {
        // An extended integer has more bytes than its type.
        const end = params[namedCount + index].kind === "scalar" && size < 4 ? bytes.length : offset + size;
        memory.write((onStack ? stack : registers) + address, bytes.subarray(offset, end));
      }
    }
    return [BigInt(first.integer) | (BigInt(first.float) << 32n), stack + BigInt(first.stack), registers];
  },

  next(memory, list, type) {
    const fields = [
      ["integer", Type.I32, list + BANKS.integer.field],
      ["float", Type.I32, list + BANKS.float.field],
      ["stack", Type.Ptr, list + 8n],
    ] as const;
    const cursor = { integer: 0, float: 0, stack: 0 };
    for (const [name, type, address] of fields) cursor[name] = Number(memory.loadBits(type, address));
    const { onStack, pieces } = advance(cursor, shapeOf(type));
    for (const [name, type, address] of fields) memory.storeBits(type, address, BigInt(cursor[name]));
    const base = onStack ? 0n : memory.loadBits(Type.Ptr, list + 16n);
    return pieces.map((piece) => ({ ...piece, address: base + piece.address }));
  },
};
