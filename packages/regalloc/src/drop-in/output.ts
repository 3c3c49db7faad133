/** Writes an allocation back as the client's blocks, with places for operands and gaps for moves. */
import { type Allocation, isSlot, type Location, slotIndex } from "../allocation.ts";
import { NONE } from "../function.ts";
import type { ClientGraph } from "./graph.ts";
import type { AllocatedBlock, AllocatedInstruction, Block, Config, Instruction, Move, Place } from "./types.ts";

export class OutputWriter {
  private readonly config: Config;
  private readonly graph: ClientGraph;
  private readonly allocation: Allocation;
  private readonly saysScratch: boolean;
  private edit = 0;

  constructor(config: Config, graph: ClientGraph, allocation: Allocation) {
    this.config = config;
    this.graph = graph;
    this.allocation = allocation;
    this.saysScratch = Object.values(config.instructions).some((declared) => declared?.scratch !== undefined);
  }

  /** A block that splits an edge appears only if it has moves, under a name of its own, after the edge's source. */
  write(blocks: readonly Block[]): AllocatedBlock[] {
    const { func } = this.graph;
    const bodies = func.blocks.map((_, block) => this.body(block));
    const names = new Set(blocks.map(({ id }) => id));
    return blocks.flatMap(({ id, successors = [] }, index) => {
      const added: AllocatedBlock[] = [];
      const targets = successors.map((successor, edge) => {
        const middle = func.successor(index + 1, edge);
        if (middle <= blocks.length || bodies[middle].length === 0) return successor;
        let name = `${id}_${successor}`;
        while (names.has(name)) name += "_";
        names.add(name);
        added.push({ id: name, instructions: bodies[middle], successors: [successor] });
        return name;
      });
      return [{ id, instructions: bodies[index + 1], successors: targets }, ...added];
    });
  }

  private body(block: number): AllocatedInstruction[] {
    const { func, origins } = this.graph;
    const instructions: AllocatedInstruction[] = [];
    for (let inst = func.firstInst(block); inst !== NONE; inst = func.nextInst(inst)) {
      const moves = this.movesBefore(inst);
      const gap = instructions.at(-1)?.moves;
      if (gap) gap.push(...moves);
      else if (moves.length > 0) instructions.push({ ...this.blank(null, "gap", []), moves });
      const origin = origins.at(inst);
      if (origin !== undefined) instructions.push(this.instruction(origin, inst));
    }
    return instructions;
  }

  private blank(id: string | null, type: string, temporary: Place[]): AllocatedInstruction {
    const result: AllocatedInstruction = { id, type, inputs: [], moves: null, temporary, output: null };
    if (this.saysScratch) result.scratch = temporary;
    return result;
  }

  private instruction({ id = null, type, inputs = [], astId, ast }: Instruction, inst: number): AllocatedInstruction {
    const { func } = this.graph;
    let operand = func.firstOperand(inst);
    const hasOutput = this.config.instructions[type]?.output !== null;
    const end = operand + func.operandCount(inst) - Number(hasOutput);
    const next = (): Place => this.place(this.allocation.location(operand++));
    const result = this.blank(id, type, []);
    result.inputs = inputs.map((input) => (input.type === "js" ? input : next()));
    while (operand < end) result.temporary.push(next());
    if (hasOutput) result.output = next();
    if (astId !== undefined && astId !== null) result.astId = astId;
    if (ast !== undefined && ast !== null) result.ast = ast;
    return result;
  }

  private movesBefore(inst: number): Move[] {
    const { allocation } = this;
    const moves: Move[] = [];
    while (this.edit < allocation.editCount && allocation.editBefore(this.edit) === inst) {
      const close = this.endOfCycle(this.edit);
      if (close === NONE) moves.push(this.move("move", this.edit));
      else while (++this.edit < close) moves.push(this.move("swap", this.edit));
      this.edit++;
    }
    return moves;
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
    return isSlot(location)
      ? { type: "stack", id: slotIndex(location) }
      : { type: "register", id: this.config.registers[location] };
  }
}
