/**
 * Seeded random machines and functions, for testing allocators against the checker.
 *
 * The graphs have irreducible loops, and blocks in an order unrelated to dominance. Every instruction can be
 * allocated: in each class, its register operands and its clobbers together fit the machine.
 */
import { def, Dominators, type PhysReg, physReg, Policy, Random, throughout, use } from "@rucc/base/internal";
import { formatCase } from "./format.ts";
import { type Case, Environment, type VReg } from "./function.ts";
import { type PlainBlock, PlainFunction, type PlainInst, type PlainOperand } from "./plain-function.ts";

/** It prints as `formatCase` does. */
export interface RandomCase extends Case {
  readonly func: PlainFunction;
  toString(): string;
}

export function randomFunction(seed: number): RandomCase {
  return new Generator(new Random(seed)).generate();
}

export function printable(func: PlainFunction, environment: Environment): RandomCase {
  return Object.defineProperty({ func, environment }, "toString", { value: () => formatCase({ func, environment }) });
}

const range = (length: number): number[] => Array.from({ length }, (_, index) => index);

class Generator {
  private readonly random: Random;
  /** The registers of each class. */
  private readonly registers: PhysReg[][];
  private readonly classes: number[] = [];

  constructor(random: Random) {
    this.random = random;
    this.registers = range(1 + random.below(3)).map((regClass) => {
      const indexes = random.shuffled(range(32)).slice(0, random.pick([3, 3, 4, 5, 8, 16, 32]));
      return indexes.map((index) => physReg(regClass, index));
    });
  }

  generate(): RandomCase {
    const { random } = this;
    const successors = this.graph(1 + random.below(random.pick([3, 10, 30])));
    const dominators = new Dominators().run({
      blockCount: successors.length,
      entry: 0,
      successorCount: (block) => successors[block].length,
      successor: (block, index) => successors[block][index],
    });
    const params = successors.map((_, block) => range(block === 0 ? 0 : random.below(6)).map(() => this.createValue()));

    const order = [0, ...random.shuffled(range(successors.length).slice(1))];
    const blocks: PlainBlock[] = [];
    const visibleAtEnd: VReg[][] = [];
    for (const block of dominators.search.preorder.toArray()) {
      const visible = [...(block === 0 ? [] : visibleAtEnd[dominators.parent(block)]), ...params[block]];
      const insts = block === 0 ? this.registers.map((_, regClass) => this.seedValue(regClass, visible)) : [];
      for (let count = random.below(random.pick([2, 8, 25])); count > 0; count--) {
        insts.push(random.chance(0.1) ? this.constant(visible) : this.inst(visible, true));
      }
      const isJump = successors[block].length === 1;
      insts.push(isJump ? { operands: [] } : this.inst(visible, false));
      const edges = successors[block].map((target) => ({
        target: order.indexOf(target),
        args: params[target].map((param) => this.pickValue(visible, this.classes[param])),
      }));
      blocks[order.indexOf(block)] = { params: params[block], insts, edges, frequency: 1 << random.below(8) };
      visibleAtEnd[block] = visible;
    }

    const all = this.registers.flat();
    const func = new PlainFunction(blocks, this.classes);
    func.returnsTwice = random.chance(0.05);
    return printable(func, new Environment(all, random.shuffled(all).slice(random.below(all.length + 1))));
  }

  /** The successors of each block: a tree, so that all are reachable, and then any edges, with critical ones split. */
  private graph(count: number): number[][] {
    const { random } = this;
    const successors = range(count).map((): number[] => []);
    for (let block = 1; block < count; block++) successors[block - 1 - random.below(Math.min(block, 3))].push(block);
    for (let extra = random.below(count); extra > 0; extra--) random.pick(successors).push(1 + random.below(count - 1));
    const targets = successors.flat();
    for (const edges of successors.filter((edges) => edges.length > 1)) {
      edges.forEach((target, index) => {
        if (targets.indexOf(target) !== targets.lastIndexOf(target)) edges[index] = successors.push([target]) - 1;
      });
    }
    return successors;
  }

  private createValue(regClass = this.random.below(this.registers.length)): VReg {
    return this.classes.push(regClass) - 1;
  }

  /** Defines a value of the class in the entry block, so that there is always one to use. */
  private seedValue(regClass: number, visible: VReg[]): PlainInst {
    const vreg = this.createValue(regClass);
    visible.push(vreg);
    return { operands: [{ vreg, constraint: def() }] };
  }

  private constant(visible: VReg[]): PlainInst {
    return { ...this.seedValue(this.random.below(this.registers.length), visible), recomputable: true };
  }

  private pickValue(visible: readonly VReg[], regClass: number): VReg {
    const candidates = visible.filter((vreg) => this.classes[vreg] === regClass);
    return this.random.pick(this.random.chance(0.6) ? candidates.slice(-6) : candidates);
  }

  private inst(visible: VReg[], mayDefine: boolean): PlainInst {
    const { random } = this;
    const operands: PlainOperand[] = [];
    const results: VReg[] = [];
    const clobbers: PhysReg[] = [];
    const isCall = random.chance(0.15);
    const mostlyPlain = random.chance(0.5);

    this.registers.forEach((registers, regClass) => {
      // Each turn of the loop takes one register from `spare`, whether or not it names it.
      const spare = random.shuffled(registers);
      const addUse = (constraint: number, foldable = false): number =>
        operands.push({ vreg: this.pickValue(visible, regClass), constraint, foldable });
      const addDef = (constraint: number): void => {
        if (!mayDefine) return;
        results.push(this.createValue(regClass));
        operands.push({ vreg: results[results.length - 1], constraint });
      };
      const timed = (constraint: number): number => (random.chance(0.2) ? throughout(constraint) : constraint);

      for (const reg of spare.splice(0, random.below(Math.min(spare.length, isCall ? 7 : 4) + 1))) {
        const unfixed = random.pick([Policy.Register, Policy.Anywhere, Policy.Stack]);
        const kind = random.below(mostlyPlain && random.chance(0.7) ? 2 : 8);
        if (kind === 0) addUse(use(), random.chance(0.3));
        else if (kind === 1) addDef(def());
        else if (kind === 2) addUse(timed(use(unfixed)));
        else if (kind === 3) addDef(timed(def(unfixed)));
        else if (kind === 4) addUse(timed(use(Policy.Fixed, reg)));
        else if (kind === 5) addDef(timed(def(Policy.Fixed, reg)));
        else if (kind === 6) addDef(def(Policy.Reuse, addUse(use()) - 1));
        else {
          // An argument register, which may hold a result too.
          addUse(use(Policy.Fixed, reg));
          if (random.chance(0.5)) addDef(def(Policy.Fixed, reg));
          if (isCall) clobbers.push(reg);
        }
      }
      if (isCall) clobbers.push(...spare.slice(random.below(3)));
    });

    visible.push(...results);
    return isCall ? { operands, clobbers } : { operands };
  }
}
