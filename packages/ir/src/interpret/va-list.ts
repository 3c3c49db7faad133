/**
 * Variadic arguments, laid out in memory as a target does it: a C front end reads a `va_list` with plain loads, so the
 * interpreter cannot keep them in a form of its own.
 */
import { alignUp } from "@rucc/base/internal";
import type { Param, Signature } from "../signature.ts";
import { bitsOf, isFloat, sizeOf, Type, typeName } from "../type.ts";
import { Fault } from "./error.ts";
import type { AddressSpace } from "./memory.ts";

export interface VariadicCall {
  readonly signature: Signature;
  readonly args: readonly bigint[];
}

export interface VaListLayout {
  readonly size: number;
  /** Lays out a call's arguments in memory from `allocate`, and returns the list's first state, 8 bytes at a time. */
  spill(memory: AddressSpace, call: VariadicCall, allocate: (size: number, align: number) => bigint): bigint[];
  /** Steps over the next argument, and returns its address. */
  next(memory: AddressSpace, list: bigint, type: Type): bigint;
}

const INTEGER_AREA_END = 6 * 8;
const FLOAT_AREA_END = INTEGER_AREA_END + 8 * 16;

/** A list is the offsets of the next integer and float registers, the next stack argument, and the saved registers. */
const SYSV_X86_64: VaListLayout = {
  size: 24,

  spill(memory, { signature, args }, allocate) {
    const next = { integer: 0, float: INTEGER_AREA_END, stack: 0 };
    let stackAlign = 16;
    const assign = (param: Param): { inRegister: boolean; offset: number } => {
      const [size, align] =
        param.kind === "memory" ? [param.size, param.align] : [sizeOf(param.type), sizeOf(param.type)];
      const bank = isFloat(param.type) || param.type === Type.V128 ? "float" : "integer";
      const [step, end] = bank === "float" ? [16, FLOAT_AREA_END] : [alignUp(size, 8), INTEGER_AREA_END];
      const inRegister = param.kind !== "memory" && next[bank] + step <= end;
      const offset = inRegister ? next[bank] : alignUp(next.stack, align);
      if (inRegister) next[bank] += step;
      else next.stack = offset + alignUp(size, 8);
      stackAlign = Math.max(stackAlign, align);
      return { inRegister, offset };
    };

    const { params, namedCount = 0 } = signature;
    params.slice(0, namedCount).forEach(assign);
    const first = { ...next };
    const places = params.slice(namedCount).map(assign);
    const registers = allocate(FLOAT_AREA_END, 16);
    const stack = allocate(next.stack, stackAlign);
    for (const [index, { inRegister, offset }] of places.entries()) {
      const address = (inRegister ? registers : stack) + BigInt(offset);
      storeArgument(memory, address, params[namedCount + index], args[namedCount + index]);
    }
    return [BigInt(first.integer) | (BigInt(first.float) << 32n), stack + BigInt(first.stack), registers];
  },

  next(memory, list, type) {
    const [field, step, end] = isFloat(type) ? [list + 4n, 16n, FLOAT_AREA_END] : [list, 8n, INTEGER_AREA_END];
    const offset = memory.loadBits(Type.I32, field);
    if (offset >= end) return takeSlot(memory, list + 8n);
    memory.storeBits(Type.I32, field, offset + step);
    return memory.loadBits(Type.Ptr, list + 16n) + offset;
  },
};

/** A list points into an array with 8 bytes for each argument. */
const WIN64: VaListLayout = {
  size: 8,

  spill(memory, { signature, args }, allocate) {
    const { params, namedCount = 0 } = signature;
    const slots = allocate(8 * (params.length - namedCount), 8);
    for (const [index, param] of params.slice(namedCount).entries()) {
      if (param.kind === "memory" || sizeOf(param.type) > 8) {
        const what = param.kind === "memory" ? "memory" : typeName(param.type);
        throw new Fault("unsupported", `an unnamed ${what} argument has no Win64 slot; pass a pointer to it`);
      }
      storeArgument(memory, slots + BigInt(8 * index), param, args[namedCount + index]);
    }
    return [slots];
  },

  next: takeSlot,
};

export const VA_LIST_LAYOUTS = { "sysv-x86-64": SYSV_X86_64, win64: WIN64 };

function takeSlot(memory: AddressSpace, cursor: bigint): bigint {
  const slot = memory.loadBits(Type.Ptr, cursor);
  memory.storeBits(Type.Ptr, cursor, slot + 8n);
  return slot;
}

function storeArgument(memory: AddressSpace, address: bigint, param: Param, bits: bigint): void {
  const width = bitsOf(param.type);
  if (param.kind === "memory") memory.write(address, memory.read(bits, param.size));
  else if (param.kind === "scalar" && param.extension !== "none" && width < 32) {
    memory.storeBits(Type.I32, address, param.extension === "sext" ? BigInt.asIntN(width, bits) : bits);
  } else memory.storeBits(param.type, address, bits);
}
