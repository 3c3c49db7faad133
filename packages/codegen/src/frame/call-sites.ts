/**
 * The `call-sites` pass: finishes the calls that an unwinder must know of.
 *
 * A safepoint's operands on the stack become its stack map. A call that catches gets its landing pad. The allocator saw
 * such a call return and then branch, and may have put moves between the two, so the pad repeats them.
 */
import { Policy, policyOf } from "@rucc/base/internal";
import type { Block, Inst, MachineFunc } from "@rucc/mir";
import { NO_BLOCK, NO_INST, Role, type StackMap } from "@rucc/mir/internal";
import { slotIndex } from "@rucc/regalloc";
import type { InstForm } from "@rucc/target";
import { RegClass } from "@rucc/target/internal";
import type { TargetFrame } from "../backend.ts";
import { FrameWriter } from "../context/frame-writer.ts";
import type { Frame } from "./frame.ts";

const WORD = 8;

export function finishCallSites(func: MachineFunc, frame: Frame, target: TargetFrame, jump: InstForm): void {
  const writer = new FrameWriter(func, frame);
  const slots = func.slots.flatMap(({ size, holdsRoots }, slot): StackMap["runs"] =>
    holdsRoots ? [[writer.displacement(frame.slotDepth(slot)), size / WORD]] : [],
  );
  for (let block = func.lastBlock; block !== NO_BLOCK; block = func.prevBlock(block)) {
    for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) {
      if (isIdleCopy(func, target, inst)) func.removeInst(inst, block);
      if (!func.collects(inst) && !func.landings.has(inst)) continue;
      if (func.collects(inst))
        func.safepoints.set(inst, { base: frame.base, runs: [...takeRoots(writer, frame, inst), ...slots] });
      if (func.landings.has(inst)) addPad(writer, target, jump, block, inst);
      writer.moveTo(block, func.nextInst(inst), Role.Body);
      if (target.afterListedCall !== undefined) writer.emit(target.afterListedCall);
    }
  }
}

/** What is left of a `to_ref` or a `from_ref` whose two values got one register. */
function isIdleCopy(func: MachineFunc, target: TargetFrame, inst: Inst): boolean {
  const first = func.firstOperand(inst);
  return func.form(inst) === target.copy[RegClass.Int] && func.reg(first) === func.reg(first + 1);
}

function takeRoots(writer: FrameWriter, frame: Frame, call: Inst): StackMap["runs"] {
  const { func } = writer;
  const displacements = new Set<number>();
  while (func.operandCount(call) > 0 && policyOf(func.constraint(func.firstOperand(call))) === Policy.Stack) {
    displacements.add(writer.displacement(frame.spillDepth(slotIndex(func.reg(func.firstOperand(call))))));
    func.dropFirstOperand(call);
  }
  return [...displacements].sort((left, right) => left - right).map((displacement) => [displacement, 1]);
}

function addPad(writer: FrameWriter, target: TargetFrame, jump: InstForm, block: Block, call: Inst): void {
  const { func } = writer;
  const pad = func.createBlock();
  func.placeBlock(pad);
  writer.moveTo(pad, NO_INST, Role.Body);
  target.landingRegisters.forEach((reg, index) =>
    writer.emit(target.copy[RegClass.Int], reg, target.exceptionRegisters[index]),
  );
  for (let inst = func.nextInst(call); inst !== func.lastInst(block); inst = func.nextInst(inst))
    func.insertInst(func.cloneInst(inst), pad);
  writer.emit(jump);
  func.addEdge(pad, func.successor(block, 1));
  func.setSuccessor(block, 1, pad);
}
