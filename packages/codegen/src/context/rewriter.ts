/** A builder for expansions, which rewrite an instruction in place, and the shape of an expansion. */
import type { Interner, Name } from "@rucc/base";
import { type Block, Builder, type Func, type GlobalSymbol, type Inst, NO_INST, Opcode, Type } from "@rucc/ir";
import { bitsOf } from "@rucc/ir/internal";
import type { Signature, Target, Value } from "@rucc/ir";
import type { Convention } from "@rucc/target";
import { Unsupported } from "../errors.ts";
import type { Flags } from "../options.ts";
import type { Platform } from "./platform.ts";
import { Temporaries } from "./temporaries.ts";

/** The instruction being expanded. */
export interface Site {
  readonly inst: Inst;
  readonly opcode: Opcode;
  /** The type of its first result. */
  readonly type: Type;
  readonly args: readonly Value[];
}

/** Emits the replacement in front of the instruction and returns its results, or undefined to keep it. */
export type Expand = (b: Rewriter, site: Site) => Value | readonly Value[] | undefined;

export interface Expansion {
  readonly opcodes: readonly Opcode[];
  /** It applies if the first operand, or a result other than `icmp`'s, has one of these types. By default, unless it computes on vectors. */
  readonly types?: readonly Type[] | undefined;
  readonly expand: Expand;
}

export class Rewriter extends Builder {
  /** The function's own. */
  readonly convention: Convention;
  readonly names: Interner;
  readonly platform: Platform;
  private readonly lookup: Flags["lookup"];
  private ownSymbols: Map<Name, GlobalSymbol> | undefined = undefined;
  private spare: Temporaries | undefined = undefined;

  constructor(func: Func, names: Interner, platform: Platform, lookup: Flags["lookup"]) {
    super(func);
    this.names = names;
    this.platform = platform;
    this.lookup = lookup;
    this.convention = this.conventionOf(func.signature);
  }

  releaseTemporaries(): void {
    this.spare?.releaseAll();
  }

  get temporaries(): Temporaries {
    return (this.spare ??= new Temporaries(this.func));
  }

  conventionOf(of: Signature): Convention {
    if (!this.platform.knows(of))
      throw this.unsupported(NO_INST, `the ${of.convention ?? ""} convention on this architecture`);
    return this.platform.conventionOf(of);
  }

  argsOf(inst: Inst): Value[] {
    const { func } = this;
    const args: Value[] = [];
    for (let index = 0; index < func.argCount(inst); index++) args.push(func.resolve(func.arg(inst, index)));
    return args;
  }

  resultsOf(inst: Inst): Value[] {
    return Array.from({ length: this.func.resultCount(inst) }, (_, index) => this.func.result(inst, index));
  }

  /** The same 16 bytes as another type, by way of memory. */
  reinterpret(value: Value, type: Type): Value {
    if (this.typeOf(value) === type) return value;
    const slot = this.temporaries.take(16, 16);
    this.store(value, slot);
    return this.load(type, slot);
  }

  typeOf(value: Value): Type {
    return this.func.type(value);
  }

  /** An operation with a constant right operand. */
  withConstant(opcode: Opcode, left: Value, right: number | bigint): Value {
    return this.binary(opcode, left, this.int(this.typeOf(left), right));
  }

  /** A constant stays a constant. */
  extend(value: Value, type: Type, signed: boolean): Value {
    const { func } = this;
    if (func.opcode(value) !== Opcode.Const) return this.convert(signed ? Opcode.SExt : Opcode.ZExt, type, value);
    const low = func.constantLow(value);
    // The usual constant needs no bigint.
    if (func.isInt32(value) && low >= 0 && func.type(value) !== Type.I1) return this.int(type, low);
    const bits = func.constantBits(value);
    return this.int(type, signed ? BigInt.asIntN(bitsOf(func.type(value)), bits) : bits);
  }

  /** Returns the branch. */
  weightedBrIf(condition: Value, ifTrue: Target, ifFalse: Target, trueWeight: number, falseWeight: number): Inst {
    const { func } = this;
    this.brIf(condition, ifTrue, ifFalse);
    const branch = func.lastInst(this.block);
    func.setEdgeWeight(func.edge(branch, 0), Math.ceil(Math.max(trueWeight, 0)));
    func.setEdgeWeight(func.edge(branch, 1), Math.ceil(Math.max(falseWeight, 0)));
    return branch;
  }

  /** What the program has by this name, if anything. */
  programSymbol(text: string): GlobalSymbol | undefined {
    const { func, lookup } = this;
    const name = this.names.intern(text);
    if (lookup !== undefined) return lookup(name);
    this.ownSymbols ??= new Map([func.symbol, ...func.mentionedSymbols()].map((symbol) => [symbol.name, symbol]));
    return this.ownSymbols.get(name);
  }

  /** Makes a block and places it after the current one. */
  blockAfter(paramTypes: readonly Type[] = []): Block {
    const block = this.createBlock(paramTypes);
    this.func.placeBlock(block, this.block);
    return block;
  }

  /** Cuts the block in front of the instruction, moves to the open end of the first part, and returns the second. */
  cut(inst: Inst): Block {
    const head = this.func.blockOf(inst);
    const tail = this.func.splitBlock(inst);
    this.moveTo(head);
    return tail;
  }

  unsupported(inst: Inst, construct: string): Unsupported {
    return new Unsupported(this.names, this.func.symbol.name, construct, this.func.locate(inst));
  }
}
