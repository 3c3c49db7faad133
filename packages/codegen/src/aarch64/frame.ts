/**
 * Prologues, epilogues and stack probes.
 *
 * Registers are saved in pairs, and the first store lowers the stack for them all. The frame record is lowest, so the
 * frame pointer is the stack pointer after that. Slots are reached from the stack pointer wherever it holds still, since
 * an instruction has far more room for a positive offset.
 */
import { alignUp, classOfReg } from "@rucc/base/internal";
import type { Inst, MachineFunc } from "@rucc/mir";
import { type PhysReg } from "@rucc/target";
import { a64, RegClass } from "@rucc/target/internal";
import type { TargetFrame } from "../backend.ts";
import type { FrameWriter, SavedRegister } from "../context/frame-writer.ts";
import { form } from "./forms.ts";

const WORD = 8;
/** A call stores nothing, so a caller and its leaf may each go this far untouched, and a guard page still holds. */
const MAX_UNPROBED = 1024;
const PROBE_STEP = 2048;
const MAX_UNROLLED_PROBES = 8;
/** The most that one `add` can take. */
const MAX_STEP = 0xfff_000;

/** The first is the deepest. Of a float register only the low half is kept. */
function placeSaved(func: MachineFunc, registers: readonly PhysReg[], into: SavedRegister[]): number {
  const own = func.framePointer ? [a64.FP, a64.LR] : func.hasCalls ? [a64.LR] : [];
  const all = [...own, ...registers];
  const size = alignUp(all.length * WORD, func.convention.stackAlign);
  all.forEach((reg, index) => into.push({ reg, depth: size - index * WORD }));
  return size;
}

/** The saved registers in ones and twos, each of one class. */
function groups(saved: readonly SavedRegister[]): SavedRegister[][] {
  const result: SavedRegister[][] = [];
  for (const each of saved) {
    const last = result.at(-1);
    if (last?.length === 1 && classOfReg(last[0].reg) === classOfReg(each.reg)) last.push(each);
    else result.push([each]);
  }
  return result;
}

/** Stores or loads a group. The deepest moves the stack pointer too. */
function transfer(writer: FrameWriter, group: readonly SavedRegister[], isStore: boolean): void {
  const { func, frame } = writer;
  const [{ reg, depth }] = group;
  const suffix = classOfReg(reg) === (RegClass.Int as number) ? "64" : "f64";
  const second = group.at(1)?.reg;
  if (depth === frame.savedDepth) {
    const name = `${isStore ? "push" : "pop"}${second === undefined ? "" : "_pair"}_${suffix}`;
    func.setImmediate(writer.emit(form(name), reg, second), isStore ? -depth : depth);
  } else {
    const name = `${isStore ? "st" : "ld"}${second === undefined ? "r" : "p"}_${suffix}`;
    writer.access(form(name), reg, a64.SP, frame.savedDepth - depth, second);
  }
}

function moveStack(writer: FrameWriter, bytes: number): void {
  for (let rest = Math.abs(bytes); rest > 0;) {
    const step = rest < 0x1000 ? rest : Math.min(rest & ~0xfff, MAX_STEP);
    writer.access(form("lea"), a64.SP, a64.SP, Math.sign(bytes) * step);
    rest -= step;
  }
}

function probeNext(writer: FrameWriter, bytes: number): void {
  moveStack(writer, -bytes);
  writer.emit(form("probe"));
}

function prologue(writer: FrameWriter): void {
  const { func, frame } = writer;
  const size = frame.depth - frame.savedDepth;
  const steps = Math.floor(size / PROBE_STEP);
  const loops = func.framePointer && steps > MAX_UNROLLED_PROBES;
  if (loops) writer.prependBlock();
  for (const group of groups(frame.saved)) transfer(writer, group, true);
  if (func.framePointer) writer.access(form("lea"), a64.FP, a64.SP, 0);
  if (loops) probeInLoop(writer, steps);
  else for (let step = 0; step < steps; step++) probeNext(writer, PROBE_STEP);
  if (size % PROBE_STEP > MAX_UNPROBED) probeNext(writer, size % PROBE_STEP);
  else moveStack(writer, -(size % PROBE_STEP));
}

function probeInLoop(writer: FrameWriter, steps: number): void {
  const { func } = writer;
  func.setImmediate(writer.emit(form("mov_i_32"), a64.SCRATCH), steps);
  writer.loop(form("b"), () => {
    probeNext(writer, PROBE_STEP);
    func.setImmediate(writer.emit(form("sub_ri_32"), a64.SCRATCH), 1);
    writer.emit(form("cbnz_32"), a64.SCRATCH);
  });
}

function epilogue(writer: FrameWriter): void {
  const { func, frame } = writer;
  const size = frame.depth - frame.savedDepth;
  if (func.framePointer && (size > 0 || func.dynamicStack)) writer.access(form("lea"), a64.SP, a64.FP, 0);
  else moveStack(writer, size);
  for (const group of groups(frame.saved).reverse()) transfer(writer, group, false);
  if (func.form(writer.before) === form("ret")) moveStack(writer, func.poppedSize);
}

/** All that the frame keeps is read before the arguments go over it, and the frame pointer last. */
function stagedEpilogue(writer: FrameWriter, size: number): void {
  const { func, frame } = writer;
  const [destination, via] = a64.XS.slice(10);
  writer.accessFrame(form("lea"), destination, size - func.poppedSize);
  for (const { reg, depth } of frame.saved.toReversed())
    writer.accessFrame(form(classOfReg(reg) === (RegClass.Int as number) ? "ldr_64" : "ldr_f64"), reg, depth);
  writer.raiseArguments(size, a64.SP, destination, via, form("ldr_64"), form("str_64"));
  writer.access(form("lea"), a64.SP, destination, 0);
}

/** `set_stack` is the only pseudo-instruction. The outgoing area stays below whatever `alloca` has taken. */
function expandPseudo(writer: FrameWriter, inst: Inst): void {
  const { func, frame } = writer;
  writer.access(form("lea"), a64.SP, func.reg(func.firstOperand(inst)), -frame.outgoingSize);
  writer.emit(form("probe"));
}

export function createFrame(): TargetFrame {
  return {
    stackPointer: a64.SP,
    framePointer: a64.FP,
    copy: [form("mov_r_64"), form("fmov_r")],
    load: [form("ldr_64"), form("ldr_128")],
    store: [form("str_64"), form("str_128")],
    framePointerDepth: ({ savedDepth }) => savedDepth,
    maxSpillsWithoutFramePointer: Infinity,
    placeSaved,
    alignsLeaf: () => true,
    prefersFramePointer: (func) => func.dynamicStack,
    prologue,
    epilogue,
    stagedEpilogue,
    exceptionRegisters: a64.XS.slice(0, 2),
    landingRegisters: a64.XS.slice(9, 11),
    expandPseudo,
  };
}
