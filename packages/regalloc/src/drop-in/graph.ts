/** Turns a client's blocks into a function for the allocator: phis become parameters, and critical edges are split. */
import { def, type PhysReg } from "@rucc/base/internal";
import { AllocationError, NONE, type VReg } from "../function.ts";
import {
  type PlainEdge,
  PlainFunction,
  type PlainInst,
  type PlainOperand,
  splitCriticalEdges,
} from "../plain-function.ts";
import type { Declaration } from "./declarations.ts";
import type { Block, Instruction } from "./types.ts";

interface DraftBlock {
  readonly params: VReg[];
  readonly insts: PlainInst[];
  readonly edges: PlainEdge[];
}

const JUMP: PlainInst = { operands: [] };

/** Block 0 is a new entry, the client's blocks follow in order, and then those that split edges. */
export class ClientGraph {
  readonly func: PlainFunction;
  /** By instruction: the client's, if it stands for one, and the client's block. Operands go inputs, temporaries, output. */
  readonly origins: (Instruction | undefined)[] = [undefined];
  private readonly homes: Block[];

  private readonly declarations: ReadonlyMap<string, Declaration>;
  private readonly allRegisters: readonly PhysReg[];
  private readonly values = new Map<string, VReg>();
  private readonly indexes = new Map<string, number>();
  private readonly blocks: readonly Block[];
  private readonly params: VReg[][] = [];
  /** The result of each instruction that has one, in order, and how many have been read. */
  private readonly results: VReg[] = [];
  private resultsRead = 0;
  /** By phi, what the block being read passes to it. */
  private readonly passed: Int32Array;
  private vregCount = 0;

  constructor(
    blocks: readonly Block[],
    declarations: ReadonlyMap<string, Declaration>,
    allRegisters: readonly PhysReg[],
  ) {
    this.declarations = declarations;
    this.allRegisters = allRegisters;
    this.homes = [blocks[0]];
    this.blocks = blocks;
    for (const block of blocks) this.declareNames(block);
    this.passed = new Int32Array(this.vregCount).fill(NONE);
    const early = blocks[0].instructions.find(({ type }) => type === "phi");
    if (early !== undefined) throw fault(blocks[0], early, "is in the first block, where it has no value at the start");

    const drafts = blocks.map((block, index) => this.readBlock(block, index));
    const entry = { params: [], insts: [JUMP], edges: [{ target: 1, args: [] }] };
    this.func = new PlainFunction(splitCriticalEdges([entry, ...drafts]), new Array<number>(this.vregCount).fill(0));
    this.func.names = { value: (vreg) => [...this.values].find(([, each]) => each === vreg)?.[0] ?? "a value" };
  }

  /** The same error, in the client's terms. */
  explain({ message, inst }: AllocationError): AllocationError {
    const block = this.homes.at(inst) ?? this.homes[0];
    const origin = this.origins.at(inst);
    return origin === undefined
      ? new AllocationError(`block ${block.id}: ${message}`)
      : fault(block, origin, `cannot be allocated: ${message}`);
  }

  private declareNames(block: Block): void {
    if (this.indexes.has(block.id)) throw new AllocationError(`there are two blocks named ${block.id}`);
    this.indexes.set(block.id, this.indexes.size);
    const params: VReg[] = [];
    this.params.push(params);
    for (const instruction of block.instructions) {
      const { id, type } = instruction;
      if (type === "to_phi" || (type !== "phi" && this.declarationOf(block, instruction).output === undefined))
        continue;
      const vreg = this.vregCount++;
      (type === "phi" ? params : this.results).push(vreg);
      if (id === undefined || id === null) continue;
      if (this.values.size === this.values.set(id, vreg).size)
        throw fault(block, instruction, "has the id of another instruction");
    }
  }

  private declarationOf(block: Block, instruction: Instruction): Declaration {
    const declaration = this.declarations.get(instruction.type);
    if (declaration === undefined) throw fault(block, instruction, "is of a type that the config does not declare");
    return declaration;
  }

  private readBlock(block: Block, index: number): DraftBlock {
    const { instructions, successors = [] } = block;
    const draft: DraftBlock = { params: this.params[index], insts: [], edges: [] };
    const toPhis: Instruction[] = [];
    for (const instruction of instructions) {
      if (instruction.type === "to_phi") toPhis.push(instruction);
      else if (instruction.type !== "phi") this.addInstruction(draft, block, instruction);
    }
    if (successors.length < 2 || draft.insts.length === 0) this.push(draft, block, undefined, JUMP);

    const { passed } = this;
    const targets = toPhis.map((toPhi) => this.input(block, toPhi, 0));
    for (let at = 0; at < toPhis.length; at++) passed[targets[at]] = this.input(block, toPhis[at], 1);
    for (const name of successors) draft.edges.push(this.edge(block, name));
    // What the successors' phis leave behind was meant for some other value.
    for (const { target } of draft.edges) for (const param of this.params[target - 1]) passed[param] = NONE;
    const stray = targets.findIndex((target) => passed[target] !== NONE);
    if (stray !== -1) throw fault(block, toPhis[stray], "names no phi of a successor");
    return draft;
  }

  private edge(block: Block, name: string): PlainEdge {
    const target = this.indexes.get(name);
    if (target === undefined) throw new AllocationError(`block ${block.id} leads to ${name}, which does not exist`);
    const args = this.params[target].map((param) => this.passed[param]);
    if (!args.includes(NONE)) return { target: target + 1, args };
    const phi = this.blocks[target].instructions.filter(({ type }) => type === "phi")[args.indexOf(NONE)];
    throw new AllocationError(`phi ${phi.id ?? ""} in block ${name} has no to_phi in block ${block.id}`);
  }

  private addInstruction(draft: DraftBlock, block: Block, instruction: Instruction): void {
    const { inputs, temporaries, output, isCall } = this.declarationOf(block, instruction);
    const given = instruction.inputs ?? [];
    if (given.length > inputs.length)
      throw fault(block, instruction, `has ${given.length} inputs, and ${inputs.length} are declared`);
    // Sized ahead: an array that grows by pushing starts with room for 17.
    let count = temporaries.length + (output === undefined ? 0 : 1);
    for (const { type } of given) if (type !== "js") count++;
    const operands = new Array<PlainOperand>(count);
    count = 0;
    for (let index = 0; index < given.length; index++) {
      if (given[index].type === "js") continue;
      const constraint = inputs[index];
      if (constraint === undefined) throw fault(block, instruction, `needs a js value as input ${index}`);
      operands[count++] = { vreg: this.input(block, instruction, index), constraint };
    }
    for (const constraint of temporaries) {
      const vreg = this.vregCount++;
      if (isCall) this.push(draft, block, undefined, { operands: [{ vreg, constraint: def() }] });
      operands[count++] = { vreg, constraint };
    }
    if (output !== undefined) operands[count] = { vreg: this.results[this.resultsRead++], constraint: output };
    this.push(draft, block, instruction, isCall ? { operands, clobbers: this.allRegisters } : { operands });
  }

  private push(draft: DraftBlock, block: Block, origin: Instruction | undefined, inst: PlainInst): void {
    draft.insts.push(inst);
    this.origins.push(origin);
    this.homes.push(block);
  }

  private input(block: Block, instruction: Instruction, index: number): VReg {
    const input = instruction.inputs?.at(index);
    const vreg = input?.type === "instruction" ? this.values.get(input.id) : undefined;
    if (vreg === undefined) throw fault(block, instruction, `needs the result of an instruction as input ${index}`);
    return vreg;
  }
}

function fault(block: Block, instruction: Instruction, message: string): AllocationError {
  const name = instruction.id ?? `number ${block.instructions.indexOf(instruction)}`;
  return new AllocationError(`instruction ${name} (${instruction.type}) in block ${block.id} ${message}`);
}
