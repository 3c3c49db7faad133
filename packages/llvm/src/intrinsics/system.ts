/** The intrinsics for memory, the stack and variadic arguments, and those that only talk to the optimiser. */
import { IntCond, NO_VALUE, Opcode, Type, type Value } from "@rucc/ir";
import { declareVariable } from "../declarations.ts";
import { expect } from "../expectation.ts";
import { caughtType } from "../instructions/exceptions.ts";
import { bulk, bulkInline, type BulkOpcode } from "../lower/bulk.ts";
import { constant, reinterpret, resize } from "../lower/integer.ts";
import type { Intrinsic, IntrinsicTable, Use } from "./intrinsic.ts";

/** The value of an argument that LLVM requires to be a constant. */
export function immediate({ body, args }: Use, index: number): number {
  if (!body.func.isInt32(args[index])) throw body.error(`argument ${index + 1} of this intrinsic must be a constant`);
  return body.func.constantLow(args[index]);
}

function dropped(shape: string): Intrinsic {
  return { shape, lower: () => undefined };
}

function identity(shape: string): Intrinsic {
  return { shape, lower: ({ args }) => args[0] };
}

/** An instruction that takes the first `argCount` arguments. */
function instruction(shape: string, opcode: Opcode, argCount: number): Intrinsic {
  return {
    shape,
    lower({ builder, result, args }) {
      const inst = builder.inst(opcode, result.scalar, args.slice(0, argCount));
      return result.scalar === Type.Void ? undefined : builder.func.result(inst);
    },
  };
}

function bulkIntrinsic(shape: string, opcode: BulkOpcode, emit = bulk): Intrinsic {
  return {
    shape,
    lower(use) {
      const { body, builder, args } = use;
      emit(body, opcode, args[0], args[1], resize(builder, args[2], Type.I64), immediate(use, 3) !== 0);
      return undefined;
    },
  };
}

function answer(shape: string, value: number): Intrinsic {
  return { shape, lower: ({ builder, result }) => builder.int(result.scalar, value) };
}

function lifetimeMarker(opcode: Opcode.LifetimeStart | Opcode.LifetimeEnd): Intrinsic {
  return {
    shape: "v:np",
    lower({ body, builder, args }) {
      body.context.lifetimes.mark(builder, opcode, args[1], args[0]);
      return undefined;
    },
  };
}

/** From LLVM 22 a marker has no size. */
function wholeLifetimeMarker(opcode: Opcode.LifetimeStart | Opcode.LifetimeEnd): Intrinsic {
  return {
    shape: "v:p",
    lower({ body, builder, args }) {
      body.context.lifetimes.mark(builder, opcode, args[0]);
      return undefined;
    },
  };
}

function ofThisFrame(opcode: Opcode): Intrinsic {
  return {
    shape: "p:w",
    lower(use) {
      if (immediate(use, 0) !== 0) throw use.body.refuse("the frame or return address of a caller", "use backtrace()");
      return use.builder.func.result(use.builder.inst(opcode, Type.Ptr));
    },
  };
}

/** In the IR a trap ends its block, so what follows the call goes in a block that nothing reaches. */
function trap({ builder }: Use): undefined {
  builder.inst(Opcode.Trap, Type.Void);
  builder.moveTo(builder.createBlock());
}

function vaStart({ body, builder, args }: Use): undefined {
  if (body.prototype.namedCount === -1) throw body.error("va_start needs a variadic function");
  builder.inst(Opcode.VaStart, Type.Void, args);
}

function loadRelative({ builder, args: [table, offset] }: Use): Value {
  const add = (distance: Value): Value =>
    builder.binary(Opcode.PtrAdd, table, resize(builder, distance, Type.I64, Opcode.SExt));
  return add(builder.load(Type.I32, add(offset)));
}

/** What is unknown is the greatest size, or zero if the least is asked for. */
function objectSize(use: Use): Value {
  const { builder, result, args } = use;
  const size = builder.convert(Opcode.ObjectSize, Type.I64, args[0]);
  const limit = builder.int(Type.I64, BigInt.asUintN(Math.min(result.bits, 64), -1n));
  const unknown = constant(builder, result, immediate(use, 1) === 0 ? -1n : 0n);
  if (result.bits === 64 && immediate(use, 1) === 0) return size;
  return builder.select(builder.icmp(IntCond.Uge, size, limit), unknown, resize(builder, size, result.scalar));
}

function maskPointer({ builder, args: [pointer, mask] }: Use): Value {
  const bits = builder.binary(Opcode.And, reinterpret(builder, pointer, Type.I64), resize(builder, mask, Type.I64));
  return reinterpret(builder, bits, Type.Ptr);
}

const declares = (shape: string, hasAddress: boolean): Intrinsic => ({
  shape,
  lower: ({ body, builder, args: [address] }) => {
    declareVariable(body, builder.position, hasAddress ? address : NO_VALUE);
    return undefined;
  },
});

export const SYSTEM_INTRINSICS: IntrinsicTable = {
  memcpy: bulkIntrinsic("v:ppnb", Opcode.MemCopy),
  "memcpy.inline": bulkIntrinsic("v:ppnb", Opcode.MemCopy, bulkInline),
  memmove: bulkIntrinsic("v:ppnb", Opcode.MemMove),
  memset: bulkIntrinsic("v:pcnb", Opcode.MemSet),
  "memset.inline": bulkIntrinsic("v:pcnb", Opcode.MemSet, bulkInline),
  prefetch: instruction("v:pwww", Opcode.Prefetch, 1),
  "load.relative": { shape: "p:pn", lower: loadRelative },
  ptrmask: { shape: "p:pn", lower: maskPointer },
  "threadlocal.address": identity("p:p"),

  stacksave: instruction("p:", Opcode.StackSave, 0),
  stackrestore: instruction("v:p", Opcode.StackRestore, 1),
  frameaddress: ofThisFrame(Opcode.FrameAddress),
  returnaddress: ofThisFrame(Opcode.ReturnAddress),
  va_start: { shape: "v:p", lower: vaStart },
  va_copy: instruction("v:pp", Opcode.VaCopy, 2),
  va_end: dropped("v:p"),

  trap: { shape: "v:", lower: trap },
  debugtrap: instruction("v:", Opcode.Breakpoint, 0),
  ubsantrap: { shape: "v:c", lower: trap },

  "lifetime.start": lifetimeMarker(Opcode.LifetimeStart),
  "lifetime.end": lifetimeMarker(Opcode.LifetimeEnd),
  "lifetime.start.whole": wholeLifetimeMarker(Opcode.LifetimeStart),
  "lifetime.end.whole": wholeLifetimeMarker(Opcode.LifetimeEnd),
  assume: dropped("v:b"),
  donothing: dropped("v:"),
  sideeffect: dropped("v:"),
  "experimental.noalias.scope.decl": dropped("v:m"),
  "invariant.start": answer("p:np", 0),
  "invariant.end": dropped("v:pnp"),
  "launder.invariant.group": identity("p:p"),
  "strip.invariant.group": identity("p:p"),
  "ssa.copy": identity("t:t"),
  "arithmetic.fence": identity("f:f"),
  "experimental.widenable.condition": answer("b:", 1),
  "allow.ubsan.check": answer("b:c", 1),
  "allow.runtime.check": answer("b:m", 1),
  // Its result goes only to `assume`, unlike that of `type.test`, which may guard a call.
  "public.type.test": answer("b:pm", 1),
  "fake.use": dropped("v:a"),
  pcmarker: dropped("v:w"),
  pseudoprobe: dropped("v:nnwn"),
  "codeview.annotation": dropped("v:m"),
  "dbg.addr": declares("v:mmm", false),
  "dbg.declare": declares("v:mmm", true),
  "dbg.value": declares("v:mmm", false),
  "dbg.assign": declares("v:mmmmmm", false),
  "eh.typeid.for": {
    shape: "w:p",
    lower: ({ body, builder, args: [type] }) => {
      caughtType(body, type);
      return builder.convert(Opcode.SelectorOf, Type.I32, type);
    },
  },
  "dbg.label": dropped("v:m"),
  "var.annotation": dropped("v:pppwp"),
  "ptr.annotation": identity("p:pppwp"),
  annotation: identity("i:ippw"),
  expect: { shape: "i:ii", lower: expect },
  "expect.with.probability": { shape: "i:iid", lower: expect },
  objectsize: { shape: "n:pbbb", lower: objectSize },
  "is.constant": answer("b:a", 0),
};
