/** The short way in: from a function with names to an allocation with names. */
import {
  type Constraint,
  def,
  MAX_REG_CLASSES,
  type PhysReg,
  physReg,
  Policy,
  throughout,
  use,
} from "@rucc/base/internal";
import { type Allocation, type Allocator, isSlot, type Location, slotIndex } from "./allocation.ts";
import { AllocationError, type Case, Environment, located, type Names, namesOf, NONE, type VReg } from "./function.ts";
import { LinearScanAllocator } from "./linear-scan/linear-scan.ts";
import {
  checkNamed,
  type NamedBlock,
  type NamedInst,
  type NamedMachine,
  type NamedOperand,
  spelledOut,
} from "./named.ts";
import { type PlainBlock, PlainFunction, type PlainInst, splitCriticalEdges } from "./plain-function.ts";
import { toSsa } from "./ssa.ts";
import { runChecked } from "./trial.ts";
import { validate } from "./validate.ts";

/** A register's name, or the number of a spill slot. */
export type Place = string | number;

export type Step<Inst> =
  | { readonly inst: Inst; readonly defs: readonly Place[]; readonly uses: readonly Place[] }
  | { readonly inst?: undefined; readonly from: Place; readonly to: Place };

export interface Allocated<Inst> {
  /** The blocks that were given, and after them any that split an edge. */
  readonly blocks: readonly {
    readonly name: string;
    readonly steps: readonly Step<Inst>[];
    readonly successors: readonly string[];
  }[];
  readonly slotCount: number;
}

/** Validates the function, allocates it and checks the result. The first block is the entry. */
export function allocate<Inst extends NamedInst>(
  machine: NamedMachine,
  blocks: readonly NamedBlock<Inst>[],
  allocator: Allocator = new LinearScanAllocator(),
): Allocated<Inst> {
  const named = new NamedFunction(machine, blocks);
  return named.describe(runChecked(named, allocator));
}

/** The function as an allocator sees it, in SSA form and with its critical edges split. It keeps its names. */
export function caseOf<Inst extends NamedInst>(machine: NamedMachine, blocks: readonly NamedBlock<Inst>[]): Case {
  const { func, environment } = new NamedFunction(machine, blocks);
  return { func, environment };
}

function find<T>(table: ReadonlyMap<string, T>, name: string, what: string): T {
  const found = table.get(name);
  if (found === undefined) throw new AllocationError(`there is no ${what} named ${name}`);
  return found;
}

function refuseRepeats(defs: readonly NamedOperand[], by: string): void {
  const names = defs.map((operand) => spelledOut(operand).value);
  const twice = names.find((name, index) => names.indexOf(name) !== index);
  if (twice !== undefined) throw new AllocationError(`${twice} is defined twice by ${by}`);
}

class NamedFunction<Inst extends NamedInst> implements Case {
  readonly func: PlainFunction;
  readonly environment: Environment;
  private readonly blocks: readonly NamedBlock<Inst>[];
  private readonly registers = new Map<string, PhysReg>();
  private readonly values = new Map<string, VReg>();

  constructor(machine: NamedMachine, blocks: readonly NamedBlock<Inst>[]) {
    checkNamed(machine, blocks);
    const { registers, calleeSaved = [] } = machine;
    this.blocks = blocks;
    const classes = new Map(Object.keys(registers).map((name, regClass) => [name, regClass]));
    Object.values(registers).forEach((names, regClass) => {
      if (regClass >= MAX_REG_CLASSES || names.length > 32)
        throw new AllocationError("a machine has at most 4 classes of 32 registers");
      names.forEach((name, index) => this.registers.set(name, physReg(regClass, index)));
    });
    this.environment = new Environment(
      [...this.registers.values()],
      calleeSaved.map((name) => this.register(name)),
    );

    const defined = blocks
      .flatMap(({ params = [], insts }) => [...params, ...insts.flatMap(({ defs = [] }) => defs)])
      .map(spelledOut);
    for (const { value } of defined) this.values.set(value, this.values.get(value) ?? this.values.size);
    const indexes = new Map(blocks.map(({ name }, index) => [name, index]));
    if (indexes.size !== blocks.length || blocks.length === 0)
      throw new AllocationError("a function needs blocks with different names");
    const plain = blocks.map(({ name, params = [], insts, successors = [], frequency }): PlainBlock => {
      const edges = successors.map(({ to, args = [] }) => {
        const target = find(indexes, to, "block");
        if (args.length !== (blocks[target].params?.length ?? 0))
          throw new AllocationError(`${name} passes ${to} the wrong number of arguments`);
        return { target, args: args.map((arg) => this.value(arg)) };
      });
      refuseRepeats(params, `the parameters of ${name}`);
      const end = successors.length < 2 || insts.length === 0 ? [{ operands: [] }] : [];
      return {
        params: params.map((param) => this.value(param)),
        insts: [...insts.map((inst) => this.inst(inst)), ...end],
        edges,
        frequency,
      };
    });
    const classOf = new Map<string, string>();
    for (const { value, class: name } of defined) {
      if (name !== undefined && (classOf.get(value) ?? name) !== name)
        throw new AllocationError(`${value} is defined in two classes`);
      if (name !== undefined) classOf.set(value, name);
    }

    const { blocks: ssa, variables } = toSsa(plain, this.values.size);
    const valueNames = [...this.values.keys()];
    const regClasses = valueNames.map((name) =>
      classOf.has(name) ? find(classes, classOf.get(name) as string, "class") : 0,
    );
    this.func = new PlainFunction(
      splitCriticalEdges(ssa),
      variables.map((variable) => regClasses[variable]),
    );
    this.func.names = this.namesFor(variables.map((variable) => valueNames[variable]));
    try {
      validate(this.func, this.environment);
    } catch (error) {
      throw error instanceof AllocationError ? located(this.func, error) : error;
    }
  }

  private namesFor(values: readonly string[]): Names {
    const { func, blocks } = this;
    const registers = new Map(Array.from(this.registers, ([name, reg]) => [reg, name]));
    const taken = new Set(blocks.map(({ name }) => name));
    const blockNames = func.blocks.map((_, block) => {
      let name = blocks.at(block)?.name ?? `edge${block - blocks.length}`;
      while (block >= blocks.length && taken.has(name)) name += "_";
      return name;
    });
    const ops = func.blocks.flatMap(({ insts, edges }, block) =>
      insts.map((_, index) => {
        const inst: { readonly op?: unknown } & NamedInst = blocks.at(block)?.insts.at(index) ?? {
          op: edges.length === 0 ? "end" : "jump",
        };
        return typeof inst.op === "string" ? inst.op : "op";
      }),
    );
    return {
      value: (vreg) => values[vreg],
      register: (reg) => registers.get(reg) ?? `register ${reg}, which the machine does not have`,
      block: (block) => blockNames[block],
      inst: (inst) => ops[inst],
    };
  }

  private register(name: string): PhysReg {
    return find(this.registers, name, "register");
  }

  private value(operand: NamedOperand): VReg {
    return find(this.values, spelledOut(operand).value, "value");
  }

  /** Uses come first, so that the index of a use is that of its operand. */
  private inst({ defs = [], uses = [], clobbers }: Inst): PlainInst {
    refuseRepeats(defs, "one instruction");
    const operands = [
      ...uses.map((operand) => ({ vreg: this.value(operand), constraint: this.constraint(operand, use) })),
      ...defs.map((operand) => ({ vreg: this.value(operand), constraint: this.constraint(operand, def) })),
    ];
    return clobbers === undefined ? { operands } : { operands, clobbers: clobbers.map((name) => this.register(name)) };
  }

  private constraint(operand: NamedOperand, role: typeof use): Constraint {
    const { in: place, reuse, throughout: lasts } = spelledOut(operand);
    let constraint = role();
    if (reuse !== undefined) constraint = role(Policy.Reuse, reuse);
    else if (place === "anywhere" || place === "stack")
      constraint = role(place === "stack" ? Policy.Stack : Policy.Anywhere);
    else if (place !== undefined) constraint = role(Policy.Fixed, this.register(place));
    return lasts === true ? throughout(constraint) : constraint;
  }

  describe(allocation: Allocation): Allocated<Inst> {
    const { func, blocks } = this;
    const names = namesOf(func);
    const place = (location: Location): Place => (isSlot(location) ? slotIndex(location) : names.register(location));
    let edit = 0;
    const described = func.blocks.map(({ edges }, block) => {
      const steps: Step<Inst>[] = [];
      for (let at = func.firstInst(block); at !== NONE; at = func.nextInst(at)) {
        for (; edit < allocation.editCount && allocation.editBefore(edit) === at; edit++) {
          steps.push({ from: place(allocation.editFrom(edit)), to: place(allocation.editTo(edit)) });
        }
        const inst = blocks.at(block)?.insts.at(at - func.firstInst(block));
        if (inst === undefined) continue;
        const uses = Array.from({ length: func.operandCount(at) }, (_, index) =>
          place(allocation.location(func.firstOperand(at) + index)),
        );
        steps.push({ inst, defs: uses.splice(inst.uses?.length ?? 0), uses });
      }
      return { name: names.block(block), steps, successors: edges.map(({ target }) => names.block(target)) };
    });
    return { blocks: described, slotCount: allocation.slotCount };
  }
}
