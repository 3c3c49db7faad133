/**
 * Prologues, epilogues and stack probes.
 *
 * At the top are the registers that a variadic function stores for `va_arg`. The frame pointer points just below those, at the
 * end of the return address and the caller's frame pointer. The stack is lowered once if compressed stores can then reach the
 * saved registers, and otherwise first by just their size.
 */
import { alignUp, classOfReg } from "@rucc/base/internal";
import type { Inst, MachineFunc } from "@rucc/mir";
import { AddressKind } from "@rucc/mir/internal";
import type { InstForm, PhysReg } from "@rucc/target";
import { RegClass, rv } from "@rucc/target/internal";
import type { TargetFrame } from "../backend.ts";
import type { FrameLayout, FrameWriter, SavedRegister } from "../context/frame-writer.ts";
import { form } from "./forms.ts";

const WORD = 8;
const MAX_SINGLE_STEP = 496;
/** The most that one `addi` can take either way, with the stack left aligned. */
const MAX_STEP = 2032;
/** A call stores nothing, so a caller and its leaf may each go this far untouched, and a guard page still holds. */
const MAX_UNPROBED = 1024;
const MAX_UNROLLED_PROBES = 8;

/** It is read from the code, so that stored machine IR has it too. */
function variadicSize(func: MachineFunc): number {
  let size = 0;
  for (let inst = 0 as Inst; inst < func.instCount; inst++)
    if (func.addressKind(inst) === AddressKind.Incoming) size = Math.max(size, -func.displacement(inst));
  return size;
}

function placeSaved(func: MachineFunc, registers: readonly PhysReg[], into: SavedRegister[]): number {
  const own = func.framePointer ? [rv.RA, rv.FP] : func.hasCalls ? [rv.RA] : [];
  let depth = variadicSize(func);
  for (const reg of [...own, ...registers]) into.push({ reg, depth: (depth += WORD) });
  return depth;
}

function framePointerDepth({ saved }: FrameLayout): number {
  return saved[0].depth - WORD;
}

/** The depth of the stack pointer while registers are saved or restored. */
function firstStep({ func, frame }: FrameWriter): number {
  return frame.depth <= MAX_SINGLE_STEP ? frame.depth : alignUp(frame.savedDepth, func.convention.stackAlign);
}

const isInteger = (reg: PhysReg): boolean => classOfReg(reg) === (RegClass.Int as number);
const loadOf = (reg: PhysReg): InstForm => form(isInteger(reg) ? "ld" : "fld");

function moveStack(writer: FrameWriter, bytes: number): void {
  for (let rest = Math.abs(bytes); rest > 0; rest -= MAX_STEP)
    writer.access(form("lea"), rv.SP, rv.SP, Math.sign(bytes) * Math.min(rest, MAX_STEP));
}

function probeNext(writer: FrameWriter, bytes: number): void {
  moveStack(writer, -bytes);
  writer.emit(form("probe"));
}

function prologue(writer: FrameWriter): void {
  const { func, frame } = writer;
  const first = firstStep(writer);
  const size = frame.depth - first;
  const steps = Math.floor(size / MAX_STEP);
  const loops = func.framePointer && steps > MAX_UNROLLED_PROBES;
  if (loops) writer.prependBlock();
  moveStack(writer, -first);
  for (const { reg, depth } of frame.saved)
    writer.access(form(isInteger(reg) ? "sd" : "fsd"), reg, rv.SP, first - depth);
  if (func.framePointer) writer.access(form("lea"), rv.FP, rv.SP, first - framePointerDepth(frame));
  if (loops) probeInLoop(writer, steps);
  else for (let step = 0; step < steps; step++) probeNext(writer, MAX_STEP);
  if (size % MAX_STEP > MAX_UNPROBED) probeNext(writer, size % MAX_STEP);
  else moveStack(writer, -(size % MAX_STEP));
}

/** No temporary holds anything yet. */
function probeInLoop(writer: FrameWriter, steps: number): void {
  const { func } = writer;
  const [counter] = rv.TS;
  func.setImmediate(writer.emit(form("li"), counter), steps);
  writer.loop(form("j"), () => {
    probeNext(writer, MAX_STEP);
    func.setImmediate(writer.emit(form("addi"), counter), -1);
    writer.emit(form("bnez"), counter);
  });
}

function epilogue(writer: FrameWriter): void {
  const { func, frame } = writer;
  const first = firstStep(writer);
  if (func.framePointer && (frame.depth > first || func.dynamicStack))
    writer.access(form("lea"), rv.SP, rv.FP, framePointerDepth(frame) - first);
  else moveStack(writer, frame.depth - first);
  for (const { reg, depth } of frame.saved) writer.access(loadOf(reg), reg, rv.SP, first - depth);
  moveStack(writer, first + (func.form(writer.before) === form("ret") ? func.poppedSize : 0));
}

/** All that the frame keeps is read before the arguments go over it, and the frame pointer last. */
function stagedEpilogue(writer: FrameWriter, size: number): void {
  const { func, frame } = writer;
  const [, destination, via] = rv.TS;
  writer.accessFrame(form("lea"), destination, size - func.poppedSize);
  for (const { reg, depth } of frame.saved.toSorted((a, b) => Number(a.reg === rv.FP) - Number(b.reg === rv.FP)))
    writer.accessFrame(loadOf(reg), reg, depth);
  writer.raiseArguments(size, rv.SP, destination, via, form("ld"), form("sd"));
  writer.access(form("lea"), rv.SP, destination, 0);
}

/** `set_stack` is the only pseudo-instruction. The outgoing area stays below whatever `alloca` has taken. */
function expandPseudo(writer: FrameWriter, inst: Inst): void {
  const { func, frame } = writer;
  writer.access(form("lea"), rv.SP, func.reg(func.firstOperand(inst)), -frame.outgoingSize);
  writer.emit(form("probe"));
}

export function createFrame(): TargetFrame {
  return {
    stackPointer: rv.SP,
    framePointer: rv.FP,
    copy: [form("mv"), form("fmv")],
    load: [form("ld"), form("fld")],
    store: [form("sd"), form("fsd")],
    framePointerDepth,
    maxSpillsWithoutFramePointer: Infinity,
    placeSaved,
    alignsLeaf: () => true,
    prefersFramePointer: (func) => func.dynamicStack,
    prologue,
    epilogue,
    stagedEpilogue,
    exceptionRegisters: rv.AS.slice(0, 2),
    landingRegisters: rv.TS.slice(0, 2),
    expandPseudo,
  };
}
