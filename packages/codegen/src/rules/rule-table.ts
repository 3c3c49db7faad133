/**
 * Rules, flattened into the form that the matcher runs.
 *
 * A pattern becomes a list of tests in preorder, and a replacement a list of instructions in order. Both refer to
 * values by place: place 0 is the root, test `n` looks at place `n + 1`, and the instructions' results come after.
 */
import { type Func, type Inst, Opcode, Type, type Value } from "@rucc/ir";
import { isVector, OPCODES, sizeOf, Trait, TYPES } from "@rucc/ir/internal";
import type { InstForm } from "@rucc/target";
import { guardOf } from "./immediates.ts";
import type { Choices, Fits, Leaf, Operation, Output, Pattern, Rule, Step } from "./rule.ts";
import { Transform } from "./rule.ts";

export const NONE = -1;

export enum TestKind {
  Register,
  Address,
  Flags,
  FreshFlags,
  Constant,
  Lanes,
  /** The value is the one that an earlier test saw. */
  Same,
  /** The value is an operation that can be folded into its user. */
  Operation,
}

/** All tests have every field, so that V8 sees one shape. */
export class Test {
  readonly kind: TestKind;
  /** It looks at this operand of the operation at this place. */
  readonly parent: number;
  readonly arg: number;
  /** For a register, a constant or an operation. */
  type = Type.Void;
  /** For a register: if not 0, only these bits are read. */
  mask = 0;
  /** For an address, the bytes that are accessed. */
  size = 0;
  guard: Fits | undefined = undefined;
  choices: Choices | undefined = undefined;
  /** For Same, the other place. */
  twin = NONE;
  /** For an operation. */
  opcode = Opcode.Const;
  variant = NONE;

  constructor(kind: TestKind, parent: number, arg: number) {
    this.kind = kind;
    this.parent = parent;
    this.arg = arg;
  }
}

export interface Emission {
  readonly forms: readonly InstForm[];
  /** The place of its first result. */
  readonly place: number;
  readonly uses: number[];
  /** The place of the constant that its immediate comes from, or NONE if `immediate` is the value. */
  constant: number;
  transform: Transform;
  choices: Choices | undefined;
  immediate: number;
  /** The bits that it addresses. If it has an address and no literal, the address is the pattern's. */
  literal: bigint | undefined;
}

export class FlatRule {
  readonly rule: Rule;
  readonly variant: number;
  readonly conds: readonly number[] | undefined;
  readonly tests: Test[] = [];
  /** The opcodes that the first two operands must have, or NONE. Most rules fail on these alone. */
  readonly leftOpcode: number;
  readonly rightOpcode: number;
  readonly emissions: Emission[] = [];
  /** The places of the root's results. */
  readonly results: number[];
  placeCount: number;
  /** If two register operands could change places: that of the one which is overwritten, and of the other. */
  readonly tied: number = NONE;
  readonly untied: number = NONE;
  private readonly places = new Map<Leaf | Step, number>();

  constructor(rule: Rule, pattern: Operation) {
    this.rule = rule;
    this.variant = pattern.variant ?? NONE;
    this.conds = rule.conds;
    this.leftOpcode = requiredOpcode(pattern.args.at(0));
    this.rightOpcode = requiredOpcode(pattern.args.at(1));
    this.addTests(pattern, 0);
    this.placeCount = this.tests.length + 1;
    this.results = rule.replacement.map((output) => this.addOutput(output));
    const count = pattern.args.length;
    if (count < 2 || this.tests.length !== count || pattern.args.slice(-2).some(({ kind }) => kind !== "register"))
      return;
    if (COMMUTATIVE.has(pattern.opcode)) [this.tied, this.untied] = [1, 2];
    else if (pattern.args[0].kind === "flags") [this.tied, this.untied] = [3, 2];
  }

  private addTests(operation: Operation, parent: number): void {
    operation.args.forEach((pattern, arg) => {
      const test = (kind: TestKind, fields: Partial<Test> = {}): number =>
        this.tests.push(Object.assign(new Test(kind, parent, arg), fields));
      if (pattern.kind === "operation") {
        const { type, opcode, variant = NONE } = pattern;
        this.addTests(pattern, test(TestKind.Operation, { type, opcode, variant }));
        return;
      }
      const earlier = this.places.get(pattern);
      if (earlier !== undefined) test(TestKind.Same, { twin: earlier });
      else if (pattern.kind === "register") test(TestKind.Register, { type: pattern.type, mask: pattern.mask });
      else if (pattern.kind === "address") test(TestKind.Address, { size: sizeOf(operation.type) });
      else if (pattern.kind === "flags") test(pattern.fresh ? TestKind.FreshFlags : TestKind.Flags);
      else if (pattern.kind === "lanes") test(TestKind.Lanes, { choices: pattern.choices });
      else test(TestKind.Constant, { type: pattern.type, guard: guardOf(pattern) });
      this.places.set(pattern, earlier ?? this.tests.length);
    });
  }

  private addOutput(output: Output): number {
    return output.kind === "second" ? this.addStep(output.step) + 1 : this.addStep(output);
  }

  private addStep(step: Step): number {
    const known = this.places.get(step);
    if (known !== undefined) return known;
    const { forms } = step;
    const place = this.placeCount;
    this.placeCount += forms[0].defCount;
    this.places.set(step, place);
    const emission: Emission = {
      forms,
      place,
      uses: [],
      constant: NONE,
      transform: Transform.None,
      choices: undefined,
      immediate: 0,
      literal: undefined,
    };
    for (const input of step.inputs) {
      if (typeof input === "number") emission.immediate = input;
      else if (input.kind === "literal") emission.literal = input.bits;
      else if (input.kind === "register") emission.uses.push(this.placeOf(input));
      else if (input.kind === "immediate") emission.constant = this.placeOf(input);
      else if (input.kind === "lanes") {
        emission.constant = this.placeOf(input);
        emission.choices = input.choices;
      } else if (input.kind === "derived") {
        emission.constant = this.placeOf(input.leaf);
        emission.transform = input.transform;
      } else if (input.kind === "step" || input.kind === "second") {
        const result = this.addOutput(input);
        if (input.kind === "second" || input.forms[0].defCount > 0) emission.uses.push(result);
      }
    }
    if (emission.uses.length !== forms[0].operands.length - forms[0].defCount) {
      throw new Error(`rule ${this.rule.name} gives ${forms[0].name} the wrong number of registers`);
    }
    this.emissions.push(emission);
    return place;
  }

  private placeOf(leaf: Leaf): number {
    const place = this.places.get(leaf);
    if (place === undefined) throw new Error(`rule ${this.rule.name} uses a leaf that its pattern does not bind`);
    return place;
  }
}

function requiredOpcode(pattern: Pattern | undefined): number {
  return pattern?.kind === "operation" ? pattern.opcode : pattern?.kind === "immediate" ? Opcode.Const : NONE;
}

const COMMUTATIVE = new Set([
  Opcode.Add,
  Opcode.Mul,
  Opcode.And,
  Opcode.Or,
  Opcode.Xor,
  Opcode.SMin,
  Opcode.SMax,
  Opcode.UMin,
  Opcode.UMax,
  Opcode.FAdd,
  Opcode.FMul,
]);

/** The pattern with the operands of its commutative operations in every order that can make a difference. */
function orders<P extends Pattern>(pattern: P): P[] {
  if (pattern.kind !== "operation") return [pattern];
  let lists: Pattern[][] = [[]];
  for (const arg of pattern.args) lists = orders(arg).flatMap((order) => lists.map((list) => [...list, order]));
  if (COMMUTATIVE.has(pattern.opcode) && pattern.args[0].kind !== pattern.args[1].kind) {
    lists = [...lists, ...lists.map((list) => list.toReversed())];
  }
  return lists.map((args) => ({ ...pattern, args }));
}

/** The type that a pattern states for an operation. */
export function patternType(func: Func, node: Inst | Value): Type {
  let type = func.type(node);
  if (func.is(node, Trait.TypedByOperand)) type = func.type(func.arg(node, 0));
  return plainType(type);
}

/** Rules by the opcode and type of their root. A list is flattened when first needed, which keeps start-up short. */
export class RuleTable {
  private readonly rules = new Map<number, Rule[]>();
  private readonly typeCount = TYPES.length;
  private readonly flattened = new Array<FlatRule[] | undefined>(OPCODES.length * TYPES.length).fill(undefined);

  private vectorRules: (() => readonly Rule[]) | undefined;

  constructor(rules: readonly Rule[], vectorRules?: () => readonly Rule[]) {
    this.vectorRules = vectorRules;
    this.add(rules);
  }

  private add(rules: readonly Rule[]): void {
    for (const rule of rules) {
      const key = rule.pattern.opcode * this.typeCount + rule.pattern.type;
      const list = this.rules.get(key) ?? [];
      list.push(rule);
      this.rules.set(key, list);
    }
  }

  candidates(opcode: Opcode, type: Type): readonly FlatRule[] {
    const key = opcode * this.typeCount + type;
    return this.flattened[key] ?? this.flatten(key);
  }

  private flatten(key: number): FlatRule[] {
    if (this.vectorRules !== undefined && isVector(key % this.typeCount)) {
      this.add(this.vectorRules());
      this.vectorRules = undefined;
    }
    const rules = this.rules.get(key) ?? [];
    return (this.flattened[key] = rules.flatMap((rule) =>
      orders(rule.pattern).map((order) => new FlatRule(rule, order)),
    ));
  }
}

/** To the rules, a pointer or a reference is an i64. */
export function plainType(type: Type): Type {
  return type === Type.Ptr || type === Type.Ref ? Type.I64 : type;
}
