/** Runs the instructions that go on to the next: all but calls and terminators. */
import { has, mnemonic, Trait } from "../form.ts";
import { Opcode } from "../opcode.ts";
import { bitsOf, isFloat, isVector, scalarName, sizeOf, Type } from "../type.ts";
import { checksum, compareFloats, compareIntegers, convert, floatOperation, fusedMultiplyAdd } from "./arithmetic.ts";
import { integerOperation, modify, overflowOperation } from "./arithmetic.ts";
import { undefinedBehaviour } from "./error.ts";
import type { AddressSpace } from "./memory.ts";
import type { Stack } from "./stack.ts";
import { type DefaultConvention, vaListOf } from "./va-list.ts";
import { vectorOperation } from "./vectors.ts";

export interface Environment {
  readonly memory: AddressSpace;
  readonly stack: Stack;
  /** That of a signature that names none. */
  readonly convention: DefaultConvention;
  /** The bits of every unspecified value. */
  readonly junk: bigint;
}

/** Runs the top frame's instruction on these operands. The results are not yet wrapped to their types. */
export function execute(environment: Environment, args: readonly bigint[]): bigint[] {
  const { stack, junk } = environment;
  const { func, inst, objects } = stack.top;
  const opcode = func.opcode(inst);
  const type = args.length === 0 ? Type.Void : func.type(func.arg(inst, 0));
  const width = bitsOf(type);
  const [a, b, c] = args;
  if (has(opcode, Trait.Lanes) || (isVector(type) && has(opcode, Trait.Arithmetic | Trait.Converts)))
    return [vectorOperation(opcode, type, func.type(inst), func.immediateA(inst), junk, args)];
  if (has(opcode, Trait.Arithmetic) && opcode !== Opcode.Fma) {
    if (isFloat(type)) return [floatOperation(opcode, type, junk, a, b)];
    return func.resultCount(inst) === 1
      ? [integerOperation(opcode, width, junk, a, b)]
      : overflowOperation(opcode, width, a, b);
  }
  if (has(opcode, Trait.Converts)) return [convert(opcode, type, func.type(inst), junk, a)];
  // prettier-ignore
  switch (opcode) {
    case Opcode.Fma: return [fusedMultiplyAdd(type, junk, args)];
    case Opcode.Icmp: return [BigInt(compareIntegers(func.intCond(inst), width, a, b))];
    case Opcode.Fcmp: return [BigInt(compareFloats(func.floatCond(inst), type, a, b))];
    case Opcode.Select: return [a === 1n ? b : c];
    case Opcode.PtrAdd: return [a + b];
    case Opcode.Concat: return [a | (b << 64n)];
    case Opcode.Split: return [a, a >> 64n];
    case Opcode.ObjectSize: return [-1n];
    case Opcode.Crc32:
    case Opcode.Crc32c: return [checksum(opcode, bitsOf(func.type(func.arg(inst, 1))), a, b)];
    // Any number will do that tells types apart, since no personality runs here.
    case Opcode.SelectorOf:
    case Opcode.ToRef:
    case Opcode.FromRef:
    case Opcode.Freeze:
    case Opcode.Opaque: return [a];
    case Opcode.FrameAddress: return [objects[0].address];
    // Instructions have no addresses here, so this is one that is not null and cannot be read.
    case Opcode.ReturnAddress: return [objects[0].address - 1n];
    case Opcode.Alloca: return [stack.allocate(Number(a), func.allocaAlign(inst), "an alloca")];
    // Every access is checked here, so the guard need be no secret.
    case Opcode.StackGuard: return [0n];
    case Opcode.StackSave: return [stack.save()];
    case Opcode.Fence:
    case Opcode.Barrier:
    case Opcode.Breakpoint:
    case Opcode.Pause:
    case Opcode.Prefetch: return [];
    case Opcode.AtomicLoad:
    case Opcode.AtomicStore:
    case Opcode.AtomicRmw:
    case Opcode.CmpXchg: return accessAtomically(environment, args);
    default: return access(environment, args);
  }
}

function access({ memory, stack, convention }: Environment, [a, b, c]: readonly bigint[]): bigint[] {
  const frame = stack.top;
  const { func, inst } = frame;
  const opcode = func.opcode(inst);
  const vaList = vaListOf(func.signature, convention);
  switch (opcode) {
    case Opcode.Load:
    case Opcode.VolatileLoad:
      return [memory.loadBits(func.type(inst), a, func.facts(inst))];
    case Opcode.Store:
    case Opcode.VolatileStore:
      memory.storeBits(func.type(func.arg(inst, 0)), b, a, func.facts(inst));
      return [];
    case Opcode.MemCopy:
    case Opcode.MemMove:
      memory.write(a, memory.read(b, Number(c)));
      if (opcode === Opcode.MemCopy && a !== b && a < b + c && b < a + c) {
        throw undefinedBehaviour("the ranges of this memcpy overlap; use memmove");
      }
      return [];
    case Opcode.MemSet:
      memory.access(a, Number(c), "write").fill(Number(b));
      return [];
    case Opcode.LifetimeStart:
    case Opcode.LifetimeEnd: {
      const address = func.arg(inst, 0);
      if (func.opcode(address) === Opcode.SlotAddr) stack.mark(func.slotOf(address), opcode === Opcode.LifetimeStart);
      return [];
    }
    case Opcode.StackRestore:
      stack.restore(a);
      return [];
    case Opcode.VaStart:
      for (const [index, word] of frame.vaList.entries()) memory.storeBits(Type.I64, a + BigInt(8 * index), word);
      return [];
    case Opcode.VaCopy:
      memory.write(a, memory.read(b, vaList.size));
      return [];
    case Opcode.VaArg:
      return [memory.loadBits(func.type(inst), vaList.next(memory, a, scalarName(func.type(inst)))[0].address)];
    case Opcode.VaStruct:
      for (const { address, offset, size } of vaList.next(memory, a, func.layout(inst))) {
        memory.write(b + BigInt(offset), memory.read(address, size));
      }
      return [];
    default:
      throw new Error(`the interpreter has no case for ${mnemonic(opcode)}`);
  }
}

/** There is one thread, so the orderings change nothing. */
function accessAtomically({ memory, stack }: Environment, [a, b, c]: readonly bigint[]): bigint[] {
  const { func, inst } = stack.top;
  const opcode = func.opcode(inst);
  const [type, address] = opcode === Opcode.AtomicStore ? [func.type(func.arg(inst, 0)), b] : [func.type(inst), a];
  if (address % BigInt(sizeOf(type)) !== 0n) {
    throw undefinedBehaviour(`the address of this ${mnemonic(opcode)} is not a multiple of ${sizeOf(type)}`);
  }
  if (opcode === Opcode.AtomicStore) {
    memory.storeBits(type, address, a);
    return [];
  }
  const old = memory.loadBits(type, address);
  if (opcode === Opcode.CmpXchg) {
    memory.storeBits(type, address, old === b ? c : old);
    return [old, BigInt(old === b)];
  }
  if (opcode === Opcode.AtomicRmw) memory.storeBits(type, address, modify(func.rmwOp(inst), bitsOf(type), old, b));
  return [old];
}
