/** What prologues and epilogues are made of on every system. linux.ts and windows.ts put them together. */
import { alignUp, classOfReg } from "@rucc/base/internal";
import { Address, type Inst, type MachineFunc } from "@rucc/mir";
import { AddressKind } from "@rucc/mir/internal";
import { type PhysReg } from "@rucc/target";
import { Cond, R10, R11, RAX, RBP, RDX, RegClass, RSP, XMMS } from "@rucc/target/internal";
import type { TargetFrame } from "../backend.ts";
import type { FrameWriter, SavedRegister } from "../context/frame-writer.ts";
import { PAGE_SIZE } from "../context/platform.ts";
import { BRANCHES, form, JUMP, LEA, LOAD_WORD, STORE_WORD } from "./forms.ts";

const PUSH = form("push_64");
const POP = form("pop_64");
const ADD = form("add_ri_64");
const SUB = form("sub_ri_64");
const COPY = [form("mov_rr_64"), form("fmov_rr")];
const LOAD = [LOAD_WORD, form("fmov_rm_128")];
const STORE = [STORE_WORD, form("fmov_mr_128")];
const WORD = 8;
/** Below the return address. */
export const FRAME_POINTER_DEPTH = 16;
const MAX_UNROLLED_PROBES = 4;

export const isPushed = ({ reg }: SavedRegister): boolean => classOfReg(reg) === (RegClass.Int as number);

/** Integer registers are pushed, after any frame pointer, and float registers are stored below them. */
function placeSaved(func: MachineFunc, registers: readonly PhysReg[], into: SavedRegister[]): number {
  let depth = func.framePointer ? FRAME_POINTER_DEPTH : WORD;
  for (const reg of registers) {
    const { size } = func.instructions.registers.classes[classOfReg(reg)];
    into.push({ reg, depth: (depth = alignUp(depth + size, size)) });
  }
  return depth;
}

export function pushedDepth({ func, frame }: FrameWriter): number {
  return frame.saved.findLast(isPushed)?.depth ?? (func.framePointer ? FRAME_POINTER_DEPTH : WORD);
}

/** What is left after the probes is under a page, so the next call's push cannot miss a guard. */
export function probesInLoop({ func }: FrameWriter, size: number): boolean {
  return func.framePointer && Math.floor(size / PAGE_SIZE) > MAX_UNROLLED_PROBES;
}

export function pushIntegers(writer: FrameWriter): void {
  for (const { reg } of writer.frame.saved.filter(isPushed)) writer.emit(PUSH, reg);
}

export function popIntegers(writer: FrameWriter): void {
  for (const { reg } of writer.frame.saved.filter(isPushed).reverse()) writer.emit(POP, reg);
  const { func, before: exit } = writer;
  if (func.framePointer) writer.emit(POP, RBP);
  if (func.poppedSize === 0 || func.form(exit) !== form("ret")) return;
  func.setForm(exit, form("ret_i"));
  func.setImmediate(exit, func.poppedSize);
}

/** All that the frame keeps is read before the arguments go over it. The tail convention has none in rax, r10 or xmm15. */
function stagedEpilogue(writer: FrameWriter, size: number): void {
  const { func, frame } = writer;
  writer.accessFrame(LEA, R10, size - func.poppedSize);
  writer.accessFrame(LOAD_WORD, RAX, WORD);
  for (const { reg, depth } of frame.saved) writer.accessFrame(LOAD[classOfReg(reg)], reg, depth);
  if (func.framePointer) writer.accessFrame(LOAD_WORD, RBP, FRAME_POINTER_DEPTH);
  writer.raiseArguments(size, RSP, R10, XMMS[15], form("fmov_rm_64"), form("fmov_mr_64"));
  writer.access(LEA, RSP, R10, -WORD);
  writer.access(STORE_WORD, RAX, RSP, 0);
}

export function pushFramePointer(writer: FrameWriter): void {
  writer.emit(PUSH, RBP);
}

export function setFramePointer(writer: FrameWriter): void {
  writer.emit(COPY[RegClass.Int], RBP, RSP);
}

/** Brings the stack pointer back to the pushed registers. */
export function raiseStack(writer: FrameWriter, fromFramePointer: boolean): void {
  const size = writer.frame.depth - pushedDepth(writer);
  if (fromFramePointer) writer.accessFrame(LEA, RSP, pushedDepth(writer));
  else if (size > 0) writer.func.setImmediate(writer.emit(ADD, RSP), size);
}

export function lowerStack(writer: FrameWriter, bytes: number): void {
  if (bytes > 0) writer.func.setImmediate(writer.emit(SUB, RSP), bytes);
}

export function moveFloats(writer: FrameWriter, direction: "store" | "load"): void {
  for (const { reg, depth } of writer.frame.saved.filter((saved) => !isPushed(saved)))
    writer.accessFrame(FRAME[direction][RegClass.Float], reg, depth);
}

/** It must be in a block from `prependBlock`. No convention has an argument in r11. */
export function lowerStackInLoop(writer: FrameWriter, bytes: number): void {
  const { func } = writer;
  func.setImmediate(writer.emit(form("mov_ri_32"), R11), Math.floor(bytes / PAGE_SIZE));
  writer.loop(JUMP, () => {
    probeNextPage(writer);
    func.setImmediate(writer.emit(form("sub_ri_32"), R11), 1);
    writer.emit(BRANCHES[Cond.Ne]);
  });
  lowerStack(writer, bytes % PAGE_SIZE);
}

export function probeNextPage(writer: FrameWriter): void {
  lowerStack(writer, PAGE_SIZE);
  probe(writer, 0);
}

/** Reading is enough to hit a guard page. */
export function probe(writer: FrameWriter, offset: number): void {
  writer.func.setImmediate(writer.emit(form("test_mi_8")), 0);
  writer.func.addAddress(new Address().set(AddressKind.Fixed, RSP, offset));
}

/** `set_stack` is the only pseudo-instruction. The outgoing area stays below whatever `alloca` has taken. */
function expandPseudo(writer: FrameWriter, inst: Inst): void {
  const { func, frame } = writer;
  writer.access(LEA, RSP, func.reg(func.firstOperand(inst)), -frame.outgoingSize);
  probe(writer, 0);
}

export const FRAME: Omit<TargetFrame, "prologue" | "epilogue" | "framePointerDepth" | "maxSpillsWithoutFramePointer"> =
  {
    stackPointer: RSP,
    framePointer: RBP,
    copy: COPY,
    load: LOAD,
    store: STORE,
    exceptionRegisters: [RAX, RDX],
    landingRegisters: [R10, R11],
    placeSaved,
    stagedEpilogue,
    // Windows describes a saved float register by an aligned offset from the stack pointer.
    alignsLeaf: (saved) => !saved.every(isPushed),
    prefersFramePointer: () => true,
    expandPseudo,
  };
