/** Turns a client's blocks into a function for the allocator: phis become parameters, and critical edges are split. */
import { def, type PhysReg } from "@rucc/base/internal";
import { AllocationError, type VReg } from "../function.ts";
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
  private readonly phis: Instruction[][];
  private vregCount = 0;

  constructor(
    blocks: readonly Block[],
    declarations: ReadonlyMap<string, Declaration>,
    allRegisters: readonly PhysReg[],
  ) {
    this.declarations = declarations;
    this.allRegisters = allRegisters;
    this.homes = [blocks[0]];
    this.phis = blocks.map(({ instructions }) => instructions.filter(({ type }) => type === "phi"));
    for (const block of blocks) this.declareNames(block);
    if (this.phis[0].length > 0)
      throw fault(blocks[0], this.phis[0][0], "is in the first block, where it has no value at the start");

    const drafts = blocks.map((block, index) => this.readBlock(block, index));
    const entry = { params: [], insts: [{ operands: [] }], edges: [{ target: 1, args: [] }] };
    this.func = new PlainFunction(splitCriticalEdges([entry, ...drafts]), new Array<number>(this.vregCount).fill(0));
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
    for (const instruction of block.instructions) {
      const { id, type } = instruction;
      if (id === undefined || id === null || type === "to_phi") continue;
      if (type !== "phi" && this.declarationOf(block, instruction).output === undefined) continue;
      if (this.values.has(id)) throw fault(block, instruction, "has the id of another instruction");
      this.values.set(id, this.vregCount++);
    }
  }

  private declarationOf(block: Block, instruction: Instruction): Declaration {
    const declaration = this.declarations.get(instruction.type);
    if (declaration === undefined) throw fault(block, instruction, "is of a type that the config does not declare");
    return declaration;
  }

  private readBlock(block: Block, index: number): DraftBlock {
    const { instructions, successors = [] } = block;
    const draft: DraftBlock = { params: this.phis[index].map((phi) => this.resultOf(phi)), insts: [], edges: [] };
    const passed = new Map<VReg, { readonly arg: VReg; readonly toPhi: Instruction }>();
    for (const instruction of instructions) {
      if (instruction.type === "to_phi") {
        passed.set(this.input(block, instruction, 0), { arg: this.input(block, instruction, 1), toPhi: instruction });
      } else if (instruction.type !== "phi") {
        this.addInstruction(draft, block, instruction);
      }
    }
    if (successors.length < 2 || draft.insts.length === 0) this.push(draft, block, undefined, { operands: [] });

    const unclaimed = new Map(passed);
    for (const name of successors) {
      const target = this.indexes.get(name);
      if (target === undefined) throw new AllocationError(`block ${block.id} leads to ${name}, which does not exist`);
      const args = this.phis[target].map((phi) => {
        const entry = passed.get(this.resultOf(phi));
        if (entry === undefined)
          throw new AllocationError(`phi ${phi.id ?? ""} in block ${name} has no to_phi in block ${block.id}`);
        unclaimed.delete(this.resultOf(phi));
        return entry.arg;
      });
      draft.edges.push({ target: target + 1, args });
    }
    for (const { toPhi } of unclaimed.values()) throw fault(block, toPhi, "names no phi of a successor");
    return draft;
  }

  private addInstruction(draft: DraftBlock, block: Block, instruction: Instruction): void {
    const { inputs, temporaries, output, isCall } = this.declarationOf(block, instruction);
    const given = instruction.inputs ?? [];
    if (given.length > inputs.length)
      throw fault(block, instruction, `has ${given.length} inputs, and ${inputs.length} are declared`);
    const operands: PlainOperand[] = [];
    given.forEach(({ type }, index) => {
      if (type === "js") return;
      const constraint = inputs[index];
      if (constraint === undefined) throw fault(block, instruction, `needs a js value as input ${index}`);
      operands.push({ vreg: this.input(block, instruction, index), constraint });
    });
    for (const constraint of temporaries) {
      const vreg = this.vregCount++;
      if (isCall) this.push(draft, block, undefined, { operands: [{ vreg, constraint: def() }] });
      operands.push({ vreg, constraint });
    }
    if (output !== undefined) operands.push({ vreg: this.resultOf(instruction), constraint: output });
    this.push(draft, block, instruction, isCall ? { operands, clobbers: this.allRegisters } : { operands });
  }

  private push(draft: DraftBlock, block: Block, origin: Instruction | undefined, inst: PlainInst): void {
    draft.insts.push(inst);
    this.origins.push(origin);
    this.homes.push(block);
  }

  private resultOf({ id }: Instruction): VReg {
    return (id === undefined || id === null ? undefined : this.values.get(id)) ?? this.vregCount++;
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
