/** Makes a failing function smaller, a piece at a time, for as long as it still fails and can still be allocated. */
import { classOfReg, def, detailOf, isDef, maskOfReg, type PhysReg, Policy, policyOf, use } from "@rucc/base/internal";
import { check } from "./checker.ts";
import { AllocationError, Environment, regsOfMask, type VReg } from "./function.ts";
import { LinearScanAllocator } from "./linear-scan/linear-scan.ts";
import { type PlainBlock, type PlainEdge, PlainFunction, type PlainInst, type PlainOperand } from "./plain-function.ts";
import { printable, type RandomCase } from "./random-function.ts";
import { validate } from "./validate.ts";

interface Draft {
  readonly blocks: readonly PlainBlock[];
  readonly registers: readonly PhysReg[];
  readonly calleeSaved: readonly PhysReg[];
  readonly returnsTwice: boolean;
}

type Blocks = Draft["blocks"];
/** Gives every draft that is one step smaller in some way, each when it is asked for. */
type Step = (draft: Draft) => (() => Partial<Draft>)[];

const replacing = (blocks: Blocks, at: number, part: Partial<PlainBlock>): Blocks =>
  blocks.with(at, { ...blocks[at], ...part });
const definedBy = ({ operands }: PlainInst): VReg[] =>
  operands.filter(({ constraint }) => isDef(constraint)).map(({ vreg }) => vreg);

/** For each instruction, some changes of it. */
const ofInsts =
  (changes: (inst: PlainInst) => PlainInst[]): Step =>
  ({ blocks }) =>
    blocks.flatMap(({ insts }, at) =>
      insts.flatMap((inst, index) =>
        changes(inst).map((changed) => () => ({
          blocks: replacing(blocks, at, { insts: insts.with(index, changed) }),
        })),
      ),
    );

/** Those that take away most come first. */
const STEPS: readonly Step[] = [
  ({ blocks }) =>
    blocks.flatMap(({ edges }, at) =>
      edges.map((_, edge) => () => ({ blocks: reachable(replacing(blocks, at, { edges: edges.toSpliced(edge, 1) })) })),
    ),
  ({ blocks }) =>
    blocks.flatMap(({ insts }, at) =>
      insts.slice(0, -1).map((inst, index) => () => ({
        blocks: withoutValues(replacing(blocks, at, { insts: insts.toSpliced(index, 1) }), definedBy(inst)),
      })),
    ),
  ({ blocks }) =>
    blocks
      .flatMap(({ params, insts }) => [...params, ...insts.flatMap(definedBy)])
      .map((vreg) => () => ({ blocks: withoutValues(blocks, [vreg]) })),
  ({ blocks }) => {
    const targets = blocks.flatMap(({ edges }) => edges.map(({ target }) => target));
    const isAlone = ({ target }: PlainEdge): boolean => targets.indexOf(target) === targets.lastIndexOf(target);
    return blocks.flatMap(({ edges }, at) =>
      edges.length === 1 && isAlone(edges[0]) ? () => ({ blocks: joined(blocks, at) }) : [],
    );
  },
  ofInsts((inst) =>
    inst.operands
      .filter(({ constraint }) => !isDef(constraint))
      .map((operand) => keeping(inst, (each) => each !== operand)),
  ),
  ofInsts(({ clobbers, ...rest }) =>
    clobbers === undefined
      ? []
      : [rest, ...clobbers.map((_, index) => ({ ...rest, clobbers: clobbers.toSpliced(index, 1) }))],
  ),
  ofInsts((inst) =>
    inst.operands.flatMap(({ vreg, constraint }, index) => {
      const plain = isDef(constraint) ? def() : use();
      return constraint === plain ? [] : { ...inst, operands: inst.operands.with(index, { vreg, constraint: plain }) };
    }),
  ),
  ({ registers }) => registers.map((_, index) => () => ({ registers: registers.toSpliced(index, 1) })),
  ({ calleeSaved }) => (calleeSaved.length === 0 ? [] : [() => ({ calleeSaved: [] })]),
  ({ returnsTwice }) => (returnsTwice ? [() => ({ returnsTwice: false })] : []),
  ({ blocks }) =>
    blocks.flatMap(({ frequency = 1 }, at) =>
      frequency === 1 ? [] : () => ({ blocks: replacing(blocks, at, { frequency: 1 }) }),
    ),
];

/** `fails` must be true of the case that is given. */
export function shrink(failing: RandomCase, fails: (candidate: RandomCase) => boolean): RandomCase {
  const { func, environment } = failing;
  const registers = [...environment.allocatable].flatMap((mask, regClass) => regsOfMask(regClass, mask));
  const calleeSaved = registers.filter((reg) => (environment.preferred[classOfReg(reg)] & maskOfReg(reg)) === 0);
  let draft: Draft = { blocks: func.blocks, registers, calleeSaved, returnsTwice: func.returnsTwice };
  let smallest = failing;
  for (let before: RandomCase | undefined; before !== smallest;) {
    before = smallest;
    for (const step of STEPS) {
      // Last first, since what comes later depends on what comes earlier.
      for (let options = step(draft), index = options.length - 1; index >= 0; index--) {
        const next = { ...draft, ...options[index]() };
        const candidate = build(next, func);
        if (
          !passes(() => {
            validate(candidate.func, candidate.environment);
          }) ||
          !fails(candidate) ||
          !isAllocatable(candidate)
        )
          continue;
        [draft, smallest, options] = [next, candidate, step(next)];
        index = Math.min(index, options.length);
      }
    }
  }
  return smallest;
}

function passes(work: () => void): boolean {
  try {
    work();
    return true;
  } catch (error) {
    if (error instanceof AllocationError) return false;
    throw error;
  }
}

/** With fewer registers than an instruction has operands and clobbers, a simple allocator could fail and not be wrong. */
function isAllocatable({ func, environment }: RandomCase): boolean {
  const fits = ({ operands, clobbers = [] }: PlainInst): boolean =>
    [...environment.allocatable.keys()].every((regClass) => {
      const own = operands.filter(({ vreg }) => func.classOf(vreg) === regClass).map(({ constraint }) => constraint);
      const fixed = own.filter((constraint) => policyOf(constraint) === Policy.Fixed).map(detailOf);
      const named = new Set([...fixed, ...clobbers.filter((reg) => classOfReg(reg) === regClass)]);
      const others = own.filter((constraint) => ![Policy.Fixed, Policy.Reuse].includes(policyOf(constraint)));
      return named.size + others.length <= environment.registers(regClass).length;
    });
  return (
    func.blocks.every(({ insts }) => insts.every(fits)) &&
    passes(() => {
      check(func, environment, new LinearScanAllocator().run(func, environment));
    })
  );
}

/** The values are numbered afresh. */
function build({ blocks, registers, calleeSaved, returnsTwice }: Draft, original: PlainFunction): RandomCase {
  const numbers = new Map<VReg, VReg>();
  const renumbered = renamed(blocks, (vreg) => numbers.get(vreg) ?? numbers.set(vreg, numbers.size).size - 1);
  const func = new PlainFunction(
    renumbered,
    Array.from(numbers.keys(), (vreg) => original.classOf(vreg)),
  );
  func.returnsTwice = returnsTwice;
  return printable(func, new Environment(registers, calleeSaved));
}

function renamed(blocks: Blocks, rename: (vreg: VReg) => VReg): PlainBlock[] {
  return blocks.map(({ params, insts, edges, frequency }) => ({
    params: params.map(rename),
    insts: insts.map((inst) => ({
      ...inst,
      operands: inst.operands.map((operand) => ({ ...operand, vreg: rename(operand.vreg) })),
    })),
    edges: edges.map(({ target, args }) => ({ target, args: args.map(rename) })),
    frequency,
  }));
}

function reachable(blocks: Blocks): Blocks {
  const reached = new Set([0]);
  for (const block of reached) for (const { target } of blocks[block].edges) reached.add(target);
  const kept = [...reached].sort((left, right) => left - right);
  return kept.map((at) => ({
    ...blocks[at],
    edges: blocks[at].edges.map(({ target, args }) => ({ target: kept.indexOf(target), args })),
  }));
}

/** A block goes on with the code of a successor that is its only one, and has no other predecessor. */
function joined(blocks: Blocks, at: number): Blocks {
  const [{ target, args }] = blocks[at].edges;
  const next = blocks[target];
  const whole = reachable(
    replacing(blocks, at, { insts: [...blocks[at].insts.slice(0, -1), ...next.insts], edges: next.edges }),
  );
  return renamed(whole, (vreg) => (next.params.includes(vreg) ? args[next.params.indexOf(vreg)] : vreg));
}

/** A parameter goes too if any of its arguments does. */
function withoutValues(blocks: Blocks, vregs: readonly VReg[]): Blocks {
  const gone = new Set(vregs);
  const edges = blocks.flatMap((block) => block.edges);
  for (const vreg of gone)
    for (const { target, args } of edges)
      args.forEach((arg, index) => arg === vreg && gone.add(blocks[target].params[index]));
  return blocks.map(({ params, insts, edges, frequency }) => ({
    params: params.filter((param) => !gone.has(param)),
    insts: insts.map((inst) => keeping(inst, ({ vreg }) => !gone.has(vreg))),
    edges: edges.map(({ target, args }) => ({
      target,
      args: args.filter((_, index) => !gone.has(blocks[target].params[index])),
    })),
    frequency,
  }));
}

/** A definition that reused an operand which goes becomes an ordinary one. */
function keeping(inst: PlainInst, keeps: (operand: PlainOperand) => boolean): PlainInst {
  const kept = inst.operands.filter(keeps);
  const operands = kept.map((operand) => {
    if (policyOf(operand.constraint) !== Policy.Reuse) return operand;
    const index = kept.indexOf(inst.operands[detailOf(operand.constraint)]);
    return { ...operand, constraint: index < 0 ? def() : def(Policy.Reuse, index) };
  });
  return { ...inst, operands, recomputable: inst.recomputable === true && operands.length === 1 };
}
