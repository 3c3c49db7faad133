/** Writes an allocation back as the client's blocks, with places for operands and gaps for moves. */
import { isDef, isThroughout } from "@rucc/base/internal";
import { type Allocation, isSlot, type Location, slotIndex } from "../allocation.ts";
import { NONE } from "../function.ts";
import type { ClientGraph } from "./graph.ts";
import type {
  AllocatedBlock,
  AllocatedInstruction,
  Block,
  Config,
  Instruction,
  JsValue,
  Move,
  Place,
} from "./types.ts";

export class OutputWriter {
  private readonly registers: readonly Place[];
  private readonly graph: ClientGraph;
  private readonly allocation: Allocation;
  private readonly saysScratch: boolean;
  private edit = 0;

  constructor(config: Config, graph: ClientGraph, allocation: Allocation) {
    this.registers = config.registers.map((id) => ({ type: "register", id }));
    this.graph = graph;
    this.allocation = allocation;
    this.saysScratch = Object.values(config.instructions).some((declared) => declared?.scratch !== undefined);
  }

  /** A block that splits an edge appears only if it has moves, under a name of its own, after the edge's source. */
  write(blocks: readonly Block[]): AllocatedBlock[] {
    const { func } = this.graph;
    const bodies = func.blocks.map((_, block) => this.body(block));
    const result: AllocatedBlock[] = [];
    let names: Set<string> | undefined;
    blocks.forEach(({ id, successors = [] }, index) => {
      const targets = successors.slice();
      result.push({ id, instructions: bodies[index + 1], successors: targets });
      for (let edge = 0; edge < targets.length; edge++) {
        const middle = func.successor(index + 1, edge);
        if (middle <= blocks.length || bodies[middle].length === 0) continue;
        names ??= new Set(blocks.map((block) => block.id));
        targets[edge] = `${id}_${successors[edge]}`;
        while (names.has(targets[edge])) targets[edge] += "_";
        names.add(targets[edge]);
        result.push({ id: targets[edge], instructions: bodies[middle], successors: [successors[edge]] });
      }
    });
    return result;
  }

  private body(block: number): AllocatedInstruction[] {
    const { func, origins } = this.graph;
    const instructions: AllocatedInstruction[] = [];
    for (let inst = func.firstInst(block); inst !== NONE; inst = func.nextInst(inst)) {
      if (this.hasEditBefore(inst)) this.addGap(instructions, inst);
      const origin = origins[inst];
      if (origin !== undefined) instructions.push(this.instruction(origin, inst));
    }
    return instructions;
  }

  private create(
    id: string | null,
    type: string,
    inputs: (Place | JsValue)[],
    output: Place | null,
  ): AllocatedInstruction {
    const temporary: Place[] = [];
    return this.saysScratch
      ? { id, type, inputs, moves: null, temporary, scratch: temporary, output }
      : { id, type, inputs, moves: null, temporary, output };
  }

  private instruction({ id = null, type, inputs = [], astId, ast }: Instruction, inst: number): AllocatedInstruction {
    const { allocation } = this;
    const { func } = this.graph;
    let operand = func.firstOperand(inst);
    let end = operand + func.operandCount(inst);
    const hasOutput = end > operand && isDef(func.constraint(end - 1)) && !isThroughout(func.constraint(end - 1));
    const output = hasOutput ? this.place(allocation.location(--end)) : null;
    const places = new Array<Place | JsValue>(inputs.length);
    for (let index = 0; index < inputs.length; index++) {
      const input = inputs[index];
      places[index] = input.type === "js" ? input : this.place(allocation.location(operand++));
    }
    const result = this.create(id, type, places, output);
    while (operand < end) result.temporary.push(this.place(allocation.location(operand++)));
    if (astId !== undefined && astId !== null) result.astId = astId;
    if (ast !== undefined && ast !== null) result.ast = ast;
    return result;
  }

  private hasEditBefore(inst: number): boolean {
    return this.edit < this.allocation.editCount && this.allocation.editBefore(this.edit) === inst;
  }

  private addGap(instructions: AllocatedInstruction[], inst: number): void {
    if (!instructions.at(-1)?.moves) instructions.push(this.create(null, "gap", [], null));
    const moves = (instructions[instructions.length - 1].moves ??= []);
    for (; this.hasEditBefore(inst); this.edit++) {
      const close = this.endOfCycle(this.edit);
      if (close === NONE) moves.push(this.move("move", this.edit));
      else while (++this.edit < close) moves.push(this.move("swap", this.edit));
    }
  }

  /** If this edit opens a cycle of registers by saving one, the edit that closes it. Those between can be swaps. */
  private endOfCycle(open: number): number {
    const { allocation } = this;
    if (allocation.editVReg(open) !== NONE || isSlot(allocation.editFrom(open))) return NONE;
    let edit = open + 1;
    for (let vacated = allocation.editFrom(open); edit < allocation.editCount; edit++) {
      if (allocation.editTo(edit) !== vacated || allocation.editBefore(edit) !== allocation.editBefore(open)) break;
      vacated = allocation.editFrom(edit);
      if (allocation.editVReg(edit) === NONE) return vacated === allocation.editTo(open) ? edit : NONE;
      if (isSlot(vacated)) break;
    }
    return NONE;
  }

  private move(type: Move["type"], edit: number): Move {
    return { type, from: this.place(this.allocation.editFrom(edit)), to: this.place(this.allocation.editTo(edit)) };
  }

  private place(location: Location): Place {
    return isSlot(location) ? { type: "stack", id: slotIndex(location) } : this.registers[location];
  }
}
