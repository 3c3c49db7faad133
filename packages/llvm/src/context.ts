/** What the parts of the importer share. */
import type { ClauseOf, Source } from "@rucc/base";
import {
  type Block,
  Builder,
  type Edge,
  type Func,
  type GlobalSymbol,
  type Inst,
  Module,
  NO_BLOCK,
  type Value,
} from "@rucc/ir";
import { DominanceVerifier, type Vector } from "@rucc/ir/internal";
import { AttributeGroups } from "./attributes.ts";
import { BranchWeights } from "./branch-weights.ts";
import { DebugLocations } from "./debug-locations.ts";
import { Edges } from "./edges.ts";
import { type Global, Globals } from "./globals.ts";
import type { Insertions } from "./insertions.ts";
import { Lifetimes } from "./lifetimes.ts";
import { type LocalKey, Locals, type Operand, type Tuple, UNNAMED } from "./locals.ts";
import { isHeld, Vectors } from "./lower/vectors.ts";
import { type Prototype, Prototypes } from "./prototype.ts";
import { Regions } from "./regions.ts";
import { Scanner } from "./scanner.ts";
import type { Lowered } from "./signature-plan.ts";
import { Signatures } from "./signatures.ts";
import { Target } from "./target.ts";
import type { LlvmType } from "./type.ts";
import { TypeTable } from "./type-table.ts";
import { Line } from "./usual/line.ts";

/** A block that an `invoke` unwinds to. */
export interface Pad {
  readonly landing: {
    readonly personality: GlobalSymbol;
    cleanup: boolean;
    readonly clauses: ClauseOf<GlobalSymbol>[];
  };
  /** Where it was first named. */
  readonly position: number;
  readonly edges: Map<Edge, readonly Value[]>;
  /** Placeholders, once its `landingpad` has been read. */
  thrown: readonly Value[] | undefined;
}

/** What the first scan learned of a definition. */
export interface FunctionText {
  readonly global: Global;
  readonly symbol: GlobalSymbol;
  readonly prototype: Prototype;
  readonly personality: GlobalSymbol | undefined;
  readonly paramKeys: readonly LocalKey[];
  /** The numbers of the parameters that are `noalias`. */
  readonly unaliased: readonly number[];
  /** The positions of `define`, of the first token of the body, and of the closing brace. */
  readonly start: number;
  readonly bodyStart: number;
  readonly bodyEnd: number;
}

/** What an `llvm.expect` said. */
export interface Expectation {
  readonly block: Block;
  readonly value: Value;
  readonly bits: bigint;
  /** Undefined for "nearly always". */
  readonly probability: number | undefined;
}

/** The tables of one module. */
export class Context {
  readonly module = new Module();
  /** Reading checks all else that the verifier would. */
  readonly dominance = new DominanceVerifier(this.module.names);
  readonly target = new Target(this.module, () => this.scanner.source.locate(this.scanner.position));
  readonly scanner: Scanner;
  readonly types: TypeTable;
  readonly prototypes: Prototypes;
  readonly signatures: Signatures;
  readonly attributeGroups: AttributeGroups;
  readonly locals: Locals;
  readonly line: Line;
  readonly edges: Edges;
  readonly globals: Globals;
  readonly branchWeights: BranchWeights;
  readonly regions: Regions;
  readonly locations: DebugLocations;
  readonly lifetimes = new Lifetimes();
  /** The function or variable being read. */
  subject: Global | undefined = undefined;

  constructor(source: Source) {
    const scanner = (this.scanner = new Scanner(source));
    this.types = new TypeTable(scanner);
    this.prototypes = new Prototypes(scanner, this.types);
    this.signatures = new Signatures(scanner, this.types, this.prototypes, this.target);
    this.attributeGroups = new AttributeGroups(scanner);
    this.locals = new Locals(scanner, this.types);
    this.line = new Line(scanner, this.types, this.locals);
    this.edges = new Edges(scanner, this.locals);
    this.locations = new DebugLocations(source);
    this.globals = new Globals(scanner, this.module, this.locals, this.target, this.locations);
    this.branchWeights = new BranchWeights(scanner);
    this.regions = new Regions(scanner);
    scanner.describeSubject = () => (this.subject === undefined ? "this module" : this.globals.describe(this.subject));
  }
}

/** The state of reading one function's body. */
export class Body {
  readonly context: Context;
  readonly scanner: Scanner;
  readonly types: TypeTable;
  readonly locals: Locals;
  readonly func: Func;
  /** Its position is the start of the instruction being read. */
  readonly builder: Builder;
  readonly text: FunctionText;
  readonly owner: Global;
  readonly prototype: Prototype;
  readonly lowered: Lowered;

  /** The block that the last label began. The builder moves past it when an instruction expands to several blocks. */
  labelled: Block = NO_BLOCK;
  /** Whether that block is not the entry, and has had only phis so far. */
  allowsPhis = false;
  /** The name of the instruction being read. */
  resultKey = UNNAMED;
  /** The constant expressions among the inputs of phis, by their text. */
  hoisted: Map<string, Operand> | undefined = undefined;
  /** What the latest `llvm.expect` said, until a branch takes it. */
  expectation: Expectation | undefined = undefined;
  insertions: Insertions | undefined = undefined;
  pads: Map<Block, Pad> | undefined = undefined;
  readonly markedTail: Inst[] = [];
  hasSecondReturn = false;
  private ownVectors: Vectors | undefined = undefined;

  constructor(context: Context, func: Func, text: FunctionText) {
    this.context = context;
    this.scanner = context.scanner;
    this.types = context.types;
    this.locals = context.locals;
    this.func = func;
    this.builder = new Builder(func);
    this.text = text;
    this.owner = text.global;
    this.prototype = text.prototype;
    this.lowered = context.signatures.of(text.prototype, text.start);
  }

  get vectors(): Vectors {
    return (this.ownVectors ??= new Vectors(this.builder));
  }

  /** Gives the instruction being read its result. */
  define(type: LlvmType, operand: Operand): void {
    this.defineHeld(type, typeof operand === "number" ? operand : this.hold(type, operand));
  }

  defineVector(type: LlvmType, vector: Vector): void {
    this.defineHeld(type, this.vectors.hold(type, vector));
  }

  defineHeld(type: LlvmType, held: Operand): void {
    const { locals } = this;
    locals.define(this.func, locals.claim(this.resultKey), type, held, this.builder.position);
    this.resultKey = UNNAMED;
  }

  /** What a name holds for an operand. */
  hold(type: LlvmType, operand: Operand): Operand {
    return isHeld(type) ? this.vectors.hold(type, this.vectors.fromLanes(type, operand as Tuple)) : operand;
  }

  /** An error in the instruction being read, as a whole. */
  error(message: string): Error {
    return this.scanner.error(message, this.builder.position);
  }

  refuse(construct: string, wayOut?: string): Error {
    return this.scanner.refuse(construct, this.builder.position, wayOut);
  }
}
