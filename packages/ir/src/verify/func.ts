/**
 * Checks one function against spec/01-ir.md, in sweeps that each rely on the one before: the shape of the
 * control-flow graph, then that operands exist, dominance, and types. Linear, apart from building the dominator tree.
 */
import type { CompileError, Interner } from "@rucc/base";
import { Fact } from "../facts.ts";
import { has, isValueType, mnemonic, Trait } from "../form.ts";
import type { Func } from "../func.ts";
import { type Block, type Inst, NO_BLOCK, NO_INST, NO_VALUE, type Value } from "../nodes.ts";
import { Opcode } from "../opcode.ts";
import { Reporter } from "../reporter.ts";
import type { GlobalSymbol } from "../symbol.ts";
import { bitsOf, Type, typeName } from "../type.ts";
import { counted } from "../wording.ts";
import { DominanceVerifier } from "./dominance.ts";
import { verifyInstruction } from "./instruction.ts";
import { extentFault, signatureFault } from "./signature.ts";

/** Throws a CompileError at the first fault. */
export function verifyFunc(func: Func, names: Interner): void {
  const report = new Reporter(func, names);
  verifyHeader(func, report);
  for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) verifyBlock(func, block, report);
  verifyLabels(func, report);
  verifyUses(func, report);
  verifyPersonality(func, report);
  new DominanceVerifier(names).run(func);
  for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
    for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) {
      verifyInstruction(func, inst, report);
    }
  }
}

function verifyHeader(func: Func, report: Reporter): void {
  const fault = signatureFault(func.signature, "function");
  if (fault !== undefined) throw report.error(NO_INST, fault);
  for (const { address, size, align, holdsRoots } of func.slots) {
    const isWords = !holdsRoots || (size % 8 === 0 && align === 8);
    const fault = isWords ? extentFault(size, align) : "holds roots, so it must be whole words with alignment 8";
    if (fault !== undefined) throw report.error(address, `${report.value(address)} ${fault}`);
  }
  if (func.entry === NO_BLOCK)
    throw report.error(NO_INST, "the function has no blocks; give it one, or only declare it");
  const expected = func.signature.params.map((param) => typeName(param.type)).join(", ");
  const actual = func
    .params(func.entry)
    .map((param) => typeName(func.type(param)))
    .join(", ");
  if (actual !== expected) {
    throw report.error(NO_INST, `the entry block takes (${actual}), but the function's parameters are (${expected})`);
  }
}

function verifyBlock(func: Func, block: Block, report: Reporter): void {
  for (let param = func.firstParam(block); param !== NO_VALUE; param = func.nextParam(param)) {
    if (!isValueType(func.type(param))) throw report.error(param, `a parameter of ${report.block(block)} is void`);
    const allowed = block === func.entry && func.type(param) === Type.Ptr ? Fact.NoAlias : Fact.None;
    if ((func.facts(param) & ~allowed) !== 0)
      throw report.error(param, "a parameter can only be noalias, and only if it is a ptr of the entry block");
  }
  const last = func.lastInst(block);
  for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) {
    const opcode = func.opcode(inst);
    if (!has(opcode, Trait.Instruction)) {
      throw report.error(
        inst,
        `${report.block(block)} holds something that is not an instruction; remove what you replace`,
      );
    }
    if (inst !== last && has(opcode, Trait.Terminator)) {
      throw report.error(func.nextInst(inst), `nothing can follow ${mnemonic(opcode)}; start a new block`);
    }
  }
  if (last === NO_INST || !func.is(last, Trait.Terminator)) {
    const subject = last === NO_INST ? report.block(block) : "this block";
    throw report.error(last, `${subject} has no terminator; end it with one such as jump or return`);
  }
  verifyEdges(func, last, report);
}

function verifyEdges(func: Func, terminator: Inst, report: Reporter): void {
  const opcode = func.opcode(terminator);
  const count = func.edgeCount(terminator);
  if (opcode === Opcode.Switch) {
    if (count === 0) throw report.error(terminator, "a switch needs a default target");
  } else if (opcode !== Opcode.BrIndirect) {
    const expected = opcode === Opcode.Jump ? 1 : opcode === Opcode.BrIf ? 2 : 0;
    if (count !== expected) {
      throw report.error(terminator, `${mnemonic(opcode)} takes ${counted(expected, "target")}, but has ${count}`);
    }
  }
  for (let index = 0; index < count; index++) {
    const edge = func.edge(terminator, index);
    const target = func.edgeTarget(edge);
    if (!isInLayout(func, target)) {
      throw report.error(terminator, `this ${mnemonic(opcode)} leads to a block that is not in the layout; place it`);
    }
    if (target === func.entry) {
      throw report.error(terminator, "nothing can branch to the entry block; put a new block in front of it");
    }
    if (func.edgeWeight(edge) < 0) {
      throw report.error(terminator, `the edge to ${report.block(target)} has a weight outside 0 to 2^31 - 1`);
    }
    if (func.edgeArgCount(edge) !== func.paramCount(target)) {
      const takes = `${report.block(target)} takes ${counted(func.paramCount(target), "argument")}`;
      throw report.error(terminator, `${takes}, but this ${mnemonic(opcode)} passes ${func.edgeArgCount(edge)}`);
    }
  }
}

function verifyLabels(func: Func, report: Reporter): void {
  const seen = new Set<GlobalSymbol>();
  for (const [block, label] of func.labels) {
    const fail = (node: Inst, message: string): CompileError =>
      report.error(node, `${report.symbol(label)} ${message}`);
    if (!isInLayout(func, block)) throw fail(NO_INST, "labels a block that is not in the layout");
    const first = func.firstInst(block);
    if (label.kind !== "label") throw fail(first, "is not a label; declare it with 'declare label'");
    if (block === func.entry) throw fail(first, "cannot label the entry block; put a new block in front of it");
    if (seen.has(label)) throw fail(first, "labels two blocks");
    seen.add(label);
  }
}

/** A function has one table for its unwinder, in the format of one personality. */
function verifyPersonality(func: Func, report: Reporter): void {
  const foreign = func.callLandings().find(({ personality }) => personality !== undefined)?.personality;
  if (foreign === undefined) return;
  const other = func.callLandings().some(({ personality }) => personality !== foreign);
  if (!other && !func.hasReferences() && !func.slots.some(({ holdsRoots }) => holdsRoots)) return;
  const conflict = other ? "calls that catch in another way" : "references";
  throw report.error(NO_INST, `a function that catches with ${report.symbol(foreign)} cannot have ${conflict}`);
}

function verifyUses(func: Func, report: Reporter): void {
  const verifyUse = (value: Value, user: Inst): void => {
    if (!(value >= 0 && value < func.nodeCount))
      throw report.error(user, "an operand is missing, or is another function's");
    const opcode = func.opcode(value);
    const type = func.type(value);
    if (!isValueType(type)) throw report.error(user, "an operand has no type; its instruction gives no result");
    if (opcode === Opcode.Const && bitsOf(type) > 64) {
      throw report.error(user, `make constants of type ${typeName(type)} with constantFromBits`);
    }
    if (has(opcode, Trait.Constant)) return;
    if (opcode === Opcode.Alias) {
      throw report.error(user, "an operand is a placeholder or was replaced; call replace and then resolveAliases");
    }
    if (!isInLayout(func, func.blockOf(value))) {
      throw report.error(user, "an operand's definition was removed, or is not in the layout");
    }
  };

  for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
    for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) {
      for (let index = 0; index < func.argCount(inst); index++) verifyUse(func.arg(inst, index), inst);
    }
    const terminator = func.lastInst(block);
    for (let index = 0; index < func.edgeCount(terminator); index++) {
      const edge = func.edge(terminator, index);
      for (let arg = 0; arg < func.edgeArgCount(edge); arg++) verifyUse(func.edgeArg(edge, arg), terminator);
    }
  }
}

function isInLayout(func: Func, block: Block): boolean {
  return block >= 0 && block < func.blockCount && func.isPlaced(block);
}
