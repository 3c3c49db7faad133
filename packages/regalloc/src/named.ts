/** A machine and a function as a user writes them: plain objects, with names for values, blocks and registers. */
import { checkOptions, describe, isRecord, type OptionRule, type OptionRules, WHOLE_NUMBER } from "@rucc/base/internal";
import { AllocationError } from "./function.ts";

export interface NamedMachine {
  /** The registers of each class. A value is of the first class unless it says otherwise. */
  readonly registers: Readonly<Record<string, readonly string[]>>;
  /** Those that cost a save, and so are used last. */
  readonly calleeSaved?: readonly string[];
}

/** A value's name alone asks for any register. */
export type NamedOperand =
  | string
  | {
      readonly value: string;
      /** Its class, said at any of its definitions. */
      readonly class?: string;
      /** A register's name, `anywhere` or `stack`. */
      readonly in?: string;
      /** For a definition, the index of the use whose register it overwrites. */
      readonly reuse?: number;
      /** Makes a definition early, or a use late. */
      readonly throughout?: boolean;
    };

/** If it has an `op` that is a string, printouts and drawings show that. */
export interface NamedInst {
  readonly defs?: readonly NamedOperand[];
  readonly uses?: readonly NamedOperand[];
  readonly clobbers?: readonly string[];
}

export interface NamedBlock<Inst extends NamedInst> {
  readonly name: string;
  readonly params?: readonly NamedOperand[];
  /** With several successors, the last is the branch. With one, the jump is implied. */
  readonly insts: readonly Inst[];
  readonly successors?: readonly { readonly to: string; readonly args?: readonly string[] }[];
  /** About how often it runs beside the others, from 1, which is the default, to 2^30. */
  readonly frequency?: number;
}

export const spelledOut = (operand: NamedOperand): Exclude<NamedOperand, string> =>
  typeof operand === "string" ? { value: operand } : operand;

const LIST: OptionRule = { wanted: "an array", accepts: Array.isArray };
const isNames = (list: unknown): boolean => Array.isArray(list) && list.every((name) => typeof name === "string");
const NAMES: OptionRule = { wanted: "an array of names", accepts: isNames };
const MACHINE_RULES: OptionRules<NamedMachine> = {
  registers: {
    wanted: "an object with an array of names for each class",
    accepts: (classes) => isRecord(classes) && Object.values(classes).every(isNames),
  },
  calleeSaved: NAMES,
};
const BLOCK_RULES: OptionRules<NamedBlock<NamedInst>> = {
  name: "string",
  params: LIST,
  insts: LIST,
  successors: LIST,
  frequency: {
    wanted: "from 1 to 2^30",
    accepts: (count) => typeof count === "number" && count >= 1 && count <= 2 ** 30,
  },
};
const INST_RULES: OptionRules<NamedInst> = { defs: LIST, uses: LIST, clobbers: NAMES };
const USE_RULES = { value: "string", in: "string", throughout: "boolean" } as const;
const DEF_RULES: OptionRules<Exclude<NamedOperand, string>> = { ...USE_RULES, class: "string", reuse: WHOLE_NUMBER };
const PARAM_RULES = { value: "string", class: "string" } as const;

/** An instruction may have fields of the caller's own. Nothing else may, since a misspelt constraint would be dropped. */
export function checkNamed(machine: NamedMachine, blocks: readonly NamedBlock<NamedInst>[]): void {
  const check = (what: string, thing: unknown, rules: Record<string, OptionRule>, ...needed: string[]): void => {
    checkOptions(what, thing ?? null, rules, "field");
    const missing = needed.find((field) => (thing as Record<string, unknown>)[field] === undefined);
    if (missing !== undefined) throw new TypeError(`${what} needs "${missing}"`);
  };
  const checkOperands = (what: string, rules: Record<string, OptionRule>, list: readonly NamedOperand[] = []): void => {
    for (const operand of list.map(spelledOut)) {
      check(what, operand, rules, "value");
      if (operand.in !== undefined && operand.reuse !== undefined)
        throw new TypeError(`${what} cannot have both "in" and "reuse"`);
    }
  };
  check("the machine", machine, MACHINE_RULES, "registers");
  const registers = Object.values(machine.registers).flat();
  const twice = registers.find((name, index) => registers.indexOf(name) !== index);
  if (twice !== undefined) throw new AllocationError(`the machine has two registers named ${twice}`);
  const given: unknown = blocks;
  if (!Array.isArray(given)) throw new TypeError(`the blocks must be an array, not ${describe(blocks)}`);
  blocks.forEach((block, index) => {
    check(`block ${index}`, block, BLOCK_RULES, "name", "insts");
    const { name, params, insts, successors = [] } = block;
    checkOperands(`a parameter of ${name}`, PARAM_RULES, params);
    for (const edge of successors) check(`a successor of ${name}`, edge, { to: "string", args: NAMES }, "to");
    insts.forEach((inst: unknown, at) => {
      const what = `instruction ${at} of ${name}`;
      if (!isRecord(inst)) throw new TypeError(`${what} must be an object, not ${describe(inst)}`);
      const { defs, uses, clobbers } = inst as NamedInst;
      check(what, { defs, uses, clobbers }, INST_RULES);
      checkOperands(`a use in ${what}`, USE_RULES, uses);
      checkOperands(`a definition in ${what}`, DEF_RULES, defs);
    });
  });
}
