/** The misuses that show only once a function is whole. */
import { CompileError } from "@rucc/base";
import { CallFlag, type Func, type Inst, NO_BLOCK, Opcode, Type, type Value } from "@rucc/ir";
import { DominanceVerifier, liveAcrossCalls } from "@rucc/ir/internal";
import type { Body } from "./body.ts";
import { instructionsOf, Uses } from "./pointer-flow.ts";

/** A tail call ends the frame before its callee runs, and a return ends the structs that the builder put there. */
export function refuseDanglingPointers(func: Func, body: Body): void {
  const structs = new Set(func.params(func.entry).filter((_, index) => func.signature.params[index].kind === "struct"));
  const baseOf = (pointer: Value): Value => {
    let base = pointer;
    while (func.opcode(base) === Opcode.PtrAdd) base = func.arg(base, 0);
    return base;
  };
  const refuse = (inst: Inst, method: string, message: string): never => {
    body.builder.position = func.position(inst);
    throw body.faultIn(method, `${message} points into this function's frame, which is gone by then`);
  };
  const insts = [...instructionsOf(func)];
  for (const call of insts.filter((inst) => func.opcode(inst) === Opcode.Call && !func.isTailCall(inst)))
    if (func.callSignature(call).params.at(0)?.kind === "sret") structs.add(func.arg(call, 1));
  for (const inst of insts) {
    for (let index = 0; func.opcode(inst) === Opcode.Return && index < func.argCount(inst); index++)
      if (structs.has(baseOf(func.arg(inst, index)))) refuse(inst, "return", "the result");
    if (!func.isTailCall(inst)) continue;
    const { params } = func.callSignature(inst);
    params.forEach(({ kind }, index) => {
      const base = baseOf(func.arg(inst, index + 1));
      const isInFrame = structs.has(base) || [Opcode.SlotAddr, Opcode.Alloca].includes(func.opcode(base));
      if (kind === "scalar" && isInFrame)
        refuse(inst, "tailCall", `argument ${params[0].kind === "sret" ? index : index + 1}`);
    });
  }
}

export function refuseSkippedValues(func: Func, body: Body): void {
  const fault = (): CompileError =>
    body.faultIn("goto", "a jump skips the making of a value that is used after its label; carry it in a variable");
  for (const inst of instructionsOf(func)) {
    body.builder.position = func.position(inst);
    for (let index = 0; index < func.argCount(inst); index++) {
      const block = func.blockOf(func.arg(inst, index));
      if (block !== NO_BLOCK && !func.isPlaced(block)) throw fault();
    }
  }
  try {
    new DominanceVerifier(body.context.module.names).run(func);
  } catch (error) {
    throw error instanceof CompileError ? new CompileError(fault().message, error.location) : error;
  }
}

/** A collection would leave such a pointer behind, in the object's old place. */
export function refuseStalePointers(func: Func, body: Body): void {
  const derived = new Set<Value>();
  for (const inst of instructionsOf(func))
    if (
      func.type(inst) === Type.Ptr &&
      func.opcode(inst) === Opcode.Bitcast &&
      func.opcode(func.arg(inst, 0)) === Opcode.FromRef
    )
      derived.add(func.result(inst));
  const { users, receivers } = new Uses(func);
  // The loop also visits what it adds.
  for (const pointer of derived) {
    for (const param of receivers.get(pointer) ?? []) derived.add(param);
    for (const { inst } of users.get(pointer) ?? [])
      if (func.opcode(inst) === Opcode.PtrAdd || func.opcode(inst) === Opcode.Select) derived.add(func.result(inst));
  }
  for (const call of liveAcrossCalls(func, (value) => derived.has(value)).keys()) {
    if ((func.callFlags(call) & CallFlag.NoCollect) !== 0) continue;
    body.builder.position = func.position(call);
    const advice = "keep the ref and make the ptr again, or give the callee collects: false";
    throw body.faultIn(
      "call",
      `a ptr that was made from a ref is used after this call, which may move its object; ${advice}`,
    );
  }
}
