/** Prologues, epilogues and stack probes. */
import { Address, AddressKind, type Inst, NO_BLOCK, NO_INST, Role } from "@rucc/mir";
import { RegClass } from "@rucc/target";
import { Cond, R11, RBP, RSP } from "@rucc/target/internal";
import { PAGE_SIZE } from "../expand/memory.ts";
import type { Finisher, TargetFrame } from "../frame/finish.ts";
import { BRANCHES, form, JUMP, LEA, LOAD_WORD, STORE_WORD } from "./forms.ts";

const PUSH = form("push_64");
const POP = form("pop_64");
const ADD = form("add_ri_64");
const SUB = form("sub_ri_64");
const COPY = [form("mov_rr_64"), form("fmov_rr")];
const LOAD = [LOAD_WORD, form("fmov_rm_128")];
const STORE = [STORE_WORD, form("fmov_mr_128")];
/** Below the return address. */
const FRAME_POINTER_DEPTH = 16;
const MAX_UNROLLED_PROBES = 4;

function prologue(finisher: Finisher): void {
  const { func, frame } = finisher;
  const size = frame.depth - frame.pushedDepth;
  const pages = Math.floor(size / PAGE_SIZE);
  const loops = func.framePointer && pages > MAX_UNROLLED_PROBES;
  const body = func.entry;
  if (loops) {
    func.placeBlock(func.createBlock(), NO_BLOCK);
    func.setFrequency(func.entry, func.frequency(body));
    finisher.moveTo(func.entry, NO_INST, Role.Prologue);
  }

  if (func.framePointer) {
    finisher.emit(PUSH, RBP);
    finisher.emit(COPY[RegClass.Int], RBP, RSP);
  }
  for (const reg of frame.pushed) finisher.emit(PUSH, reg);

  if (loops) {
    probeInLoop(finisher, pages);
    finisher.moveTo(body, func.firstInst(body), Role.Prologue);
  } else {
    for (let page = 0; page < pages; page++) probeNextPage(finisher);
  }
  // Less than a page, so the push of the next call, or the next frame's first probe, cannot miss a guard.
  if (size % PAGE_SIZE !== 0) func.setImmediate(finisher.emit(SUB, RSP), size % PAGE_SIZE);
  for (const { reg, slot } of frame.stored) finisher.accessFrame(STORE[RegClass.Float], reg, frame.slotDepth(slot));
}

/** Ends the new entry block with a loop that leads to the old one. No convention has an argument in r11. */
function probeInLoop(finisher: Finisher, pages: number): void {
  const { func } = finisher;
  const body = func.nextBlock(func.entry);
  const loop = func.createBlock();
  func.placeBlock(loop, func.entry);
  func.setImmediate(finisher.emit(form("mov_ri_32"), R11), pages);
  finisher.emit(JUMP);
  func.addEdge(func.entry, loop);

  finisher.moveTo(loop, NO_INST, Role.Prologue);
  probeNextPage(finisher);
  func.setImmediate(finisher.emit(form("sub_ri_32"), R11), 1);
  finisher.emit(BRANCHES[Cond.Ne]);
  func.addEdge(loop, loop);
  func.addEdge(loop, body);
}

function probeNextPage(finisher: Finisher): void {
  finisher.func.setImmediate(finisher.emit(SUB, RSP), PAGE_SIZE);
  probe(finisher);
}

/** Reads the top of the stack, which is enough to hit a guard page. */
function probe(finisher: Finisher): void {
  finisher.func.setImmediate(finisher.emit(form("test_mi_8")), 0);
  finisher.func.addAddress(new Address().set(AddressKind.Fixed, RSP));
}

function epilogue(finisher: Finisher): void {
  const { func, frame } = finisher;
  const size = frame.depth - frame.pushedDepth;
  for (const { reg, slot } of frame.stored) finisher.accessFrame(LOAD[RegClass.Float], reg, frame.slotDepth(slot));
  if (func.dynamicStack) finisher.accessFrame(LEA, RSP, frame.pushedDepth);
  else if (size > 0) func.setImmediate(finisher.emit(ADD, RSP), size);
  for (let index = frame.pushed.length - 1; index >= 0; index--) finisher.emit(POP, frame.pushed[index]);
  if (func.framePointer) finisher.emit(POP, RBP);
}

/** `set_stack` is the only pseudo-instruction. The outgoing area stays below whatever `alloca` has taken. */
function expandPseudo(finisher: Finisher, inst: Inst): void {
  const { func, frame } = finisher;
  finisher.access(LEA, RSP, func.reg(func.firstOperand(inst)), -frame.outgoingSize);
  probe(finisher);
}

export const FRAME: TargetFrame = {
  stackPointer: RSP,
  framePointer: RBP,
  framePointerDepth: FRAME_POINTER_DEPTH,
  copy: COPY,
  load: LOAD,
  store: STORE,
  prologue,
  epilogue,
  expandPseudo,
};
