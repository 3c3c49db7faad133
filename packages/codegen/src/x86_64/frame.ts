/**
 * Prologues, epilogues and stack probes.
 *
 * Windows unwinds by a description of the prologue, which must be under 256 bytes of straight code, and recognises an
 * epilogue by its instructions. So there the frame pointer is set after the registers have their places, and whatever
 * comes after it is free.
 */
import { alignUp, classOfReg } from "@rucc/base/internal";
import { Address, AddressKind, type Inst, type MachineFunc, NO_BLOCK, NO_INST, Role } from "@rucc/mir";
import { Flow, type InstForm, type PhysReg, RegClass } from "@rucc/target";
import { Cond, R11, RBP, RSP } from "@rucc/target/internal";
import { PAGE_SIZE } from "../expand/memory.ts";
import type { Finisher, TargetFrame } from "../frame/finish.ts";
import type { SavedRegister } from "../frame/frame.ts";
import { BRANCHES, form, JUMP, LEA, LOAD_WORD, STORE_WORD } from "./forms.ts";
import { isWindows } from "./windows.ts";

const PUSH = form("push_64");
const POP = form("pop_64");
const ADD = form("add_ri_64");
const NOP = form("nop");
const SUB = form("sub_ri_64");
const COPY = [form("mov_rr_64"), form("fmov_rr")];
const LOAD = [LOAD_WORD, form("fmov_rm_128")];
const STORE = [STORE_WORD, form("fmov_mr_128")];
const WORD = 8;
/** Below the return address. */
const FRAME_POINTER_DEPTH = 16;
const MAX_UNROLLED_PROBES = 4;
/** With the slots, at most 13 pages, whose probes fit in a Windows prologue. */
const MAX_WINDOWS_SPILLS = 2048;

const isPushed = ({ reg }: SavedRegister): boolean => classOfReg(reg) === (RegClass.Int as number);

/** Integer registers are pushed, after any frame pointer, and float registers are stored below them. */
function placeSaved(func: MachineFunc, registers: readonly PhysReg[], into: SavedRegister[]): number {
  let depth = func.framePointer ? FRAME_POINTER_DEPTH : WORD;
  for (const reg of registers) {
    const { size } = func.instructions.registers.classes[classOfReg(reg)];
    into.push({ reg, depth: (depth = alignUp(depth + size, size)) });
  }
  return depth;
}

function pushedDepth({ func, frame }: Finisher): number {
  return frame.saved.findLast(isPushed)?.depth ?? (func.framePointer ? FRAME_POINTER_DEPTH : WORD);
}

function prologue(finisher: Finisher): void {
  const { func, frame } = finisher;
  const windows = isWindows(func);
  const savesFirst = windows && func.framePointer;
  const size = frame.depth - (savesFirst ? frame.savedDepth : pushedDepth(finisher));
  const pages = Math.floor(size / PAGE_SIZE);
  const loops = func.framePointer && pages > MAX_UNROLLED_PROBES;
  const body = func.entry;
  if (loops) {
    func.placeBlock(func.createBlock(), NO_BLOCK);
    func.setFrequency(func.entry, func.frequency(body));
    finisher.moveTo(func.entry, NO_INST, Role.Prologue);
  }

  if (func.framePointer) finisher.emit(PUSH, RBP);
  if (func.framePointer && !windows) finisher.emit(COPY[RegClass.Int], RBP, RSP);
  for (const { reg } of frame.saved.filter(isPushed)) finisher.emit(PUSH, reg);
  if (savesFirst) {
    lowerStack(finisher, frame.savedDepth - pushedDepth(finisher));
    finisher.emit(COPY[RegClass.Int], RBP, RSP);
    moveFloats(finisher, STORE);
  }

  // What is left after the probes is under a page, so the next call's push cannot miss a guard.
  if (loops) {
    probeInLoop(finisher, pages);
    finisher.moveTo(body, func.firstInst(body), Role.Prologue);
    lowerStack(finisher, size % PAGE_SIZE);
  } else if (windows) {
    for (let page = 1; page <= pages; page++) probe(finisher, -page * PAGE_SIZE);
    lowerStack(finisher, size);
  } else {
    for (let page = 0; page < pages; page++) probeNextPage(finisher);
    lowerStack(finisher, size % PAGE_SIZE);
  }
  if (!savesFirst) moveFloats(finisher, STORE);
}

function lowerStack(finisher: Finisher, bytes: number): void {
  if (bytes > 0) finisher.func.setImmediate(finisher.emit(SUB, RSP), bytes);
}

function moveFloats(finisher: Finisher, moves: readonly InstForm[]): void {
  for (const { reg, depth } of finisher.frame.saved.filter((saved) => !isPushed(saved)))
    finisher.accessFrame(moves[RegClass.Float], reg, depth);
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
  lowerStack(finisher, PAGE_SIZE);
  probe(finisher, 0);
}

/** Reading is enough to hit a guard page. */
function probe(finisher: Finisher, offset: number): void {
  finisher.func.setImmediate(finisher.emit(form("test_mi_8")), 0);
  finisher.func.addAddress(new Address().set(AddressKind.Fixed, RSP, offset));
}

function epilogue(finisher: Finisher): void {
  const { func, frame } = finisher;
  const size = frame.depth - pushedDepth(finisher);
  const windows = isWindows(func);
  if (windows && frame.saved.every(isPushed) && mayFollowCall(finisher)) finisher.emit(NOP);
  moveFloats(finisher, LOAD);
  if (func.dynamicStack || (windows && func.framePointer)) finisher.accessFrame(LEA, RSP, pushedDepth(finisher));
  else if (size > 0) func.setImmediate(finisher.emit(ADD, RSP), size);
  for (const { reg } of frame.saved.filter(isPushed).reverse()) finisher.emit(POP, reg);
  if (func.framePointer) finisher.emit(POP, RBP);
}

/** Windows would take a return address at the start of an epilogue to mean that the function was already leaving. */
function mayFollowCall({ func, before }: Finisher): boolean {
  const previous = func.prevInst(before);
  return previous === NO_INST ? func.hasCalls : func.form(previous).flow === Flow.Call;
}

/** `set_stack` is the only pseudo-instruction. The outgoing area stays below whatever `alloca` has taken. */
function expandPseudo(finisher: Finisher, inst: Inst): void {
  const { func, frame } = finisher;
  finisher.access(LEA, RSP, func.reg(func.firstOperand(inst)), -frame.outgoingSize);
  probe(finisher, 0);
}

export const FRAME: TargetFrame = {
  stackPointer: RSP,
  framePointer: RBP,
  copy: COPY,
  load: LOAD,
  store: STORE,
  framePointerDepth: (func, frame) => (isWindows(func) ? frame.savedDepth : FRAME_POINTER_DEPTH),
  maxSpillsWithoutFramePointer: (func) => (isWindows(func) ? MAX_WINDOWS_SPILLS : Infinity),
  placeSaved,
  // Windows describes a saved float register by an aligned offset from the stack pointer.
  alignsLeaf: (saved) => !saved.every(isPushed),
  prefersFramePointer: () => true,
  prologue,
  epilogue,
  expandPseudo,
};
