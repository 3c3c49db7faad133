/**
 * Random programs whose result is fully specified, so that any two correct implementations agree on it.
 *
 * A program is a few functions and their data, and its entry returns a checksum of all that it computed. It depends on
 * its seed alone, and its symbols start with `seed` and the number, so that many programs can share a module.
 */
import { Random } from "@rucc/base/internal";
import {
  Builder,
  type Func,
  type GlobalSymbol,
  Module,
  NO_BLOCK,
  Opcode,
  type Signature,
  signature,
  type SymbolKind,
  Type,
  type Value,
} from "@rucc/ir";
import { escape, reload } from "./aliasing.ts";
import { Body, type Region, type Statement } from "./body.ts";
import { classify, diamond, distantUses, guardedArm, threadable } from "./branches.ts";
import { call, type Callee, callOnce, defineCallee, pressure } from "./calls.ts";
import { bytesOf, randomBytes } from "./constants.ts";
import { guard, longJump, loop, tangle } from "./control.ts";
import { changeWidths, divideByConstant, multiplyByConstant } from "./idioms.ts";
import { callSmall, defineSmallCallee, type SmallCallee } from "./inlinable.ts";
import { crowdedLoop, invariants } from "./loops.ts";
import { alloca, atomics, bulk, hint, inspectAddresses, load, loadThenUse, slot, store } from "./memory.ts";
import { combine, compute, probe, probeShare, select } from "./operations.ts";
import { assign, maybeInitialised, scopes, secondLife, structs } from "./variables.ts";

const WEIGHTS = new Map<Statement, number>([
  [compute, 24],
  [probe, 11],
  [combine, 6],
  [select, 5],
  [load, 5],
  [store, 6],
  [loadThenUse, 6],
  [atomics, 4],
  [bulk, 3],
  [slot, 2],
  [alloca, 1],
  [inspectAddresses, 1],
  [hint, 1],
  [loop, 3],
  [tangle, 4],
  [guard, 1],
  [longJump, 1],
  [call, 4],
  [pressure, 1],
  [callSmall, 4],
  [assign, 10],
  [maybeInitialised, 1],
  [structs, 3],
  [scopes, 1],
  [secondLife, 1],
  [reload, 2],
  [escape, 2],
  [divideByConstant, 4],
  [multiplyByConstant, 3],
  [changeWidths, 7],
  [diamond, 5],
  [guardedArm, 2],
  [threadable, 2],
  [classify, 2],
  [distantUses, 2],
  [invariants, 3],
  [crowdedLoop, 1],
]);
const ARENA_SIZE = 320;

/** The name of a program's entry, which takes nothing and returns an i64. It may be called once. */
export function entryName(seed: number): string {
  return `program${seed}`;
}

export function randomModule(seeds: readonly number[]): Module {
  const module = new Module();
  module.declareFunction("_setjmp", signature([Type.Ptr], [Type.I32]));
  module.declareFunction("_longjmp", signature([Type.Ptr, Type.I32]));
  for (const seed of seeds) new Program(module, seed).write();
  return module;
}

export class Program {
  readonly module: Module;
  readonly random: Random;
  /** Each kind of statement, as often as its weight. */
  readonly statements: Statement[];
  readonly callees: Callee[] = [];
  readonly smallCallees: SmallCallee[] = [];
  readonly checksum: GlobalSymbol;
  /** Writable data that holds the constants that the compiler must not see. */
  readonly secrets: GlobalSymbol;
  /** A function that adds 1 to the byte at an address. */
  readonly increment: GlobalSymbol;
  /** A global that holds a real address, and a function that adds 1 to the byte at an offset from that. */
  readonly pointerCell: GlobalSymbol;
  readonly incrementThroughCell: GlobalSymbol;
  readonly setjmp: GlobalSymbol;
  readonly longjmp: GlobalSymbol;

  private readonly seed: number;
  private readonly secretBytes: number[] = [];
  private readonly identities = new Map<Type, GlobalSymbol>();
  private readonly globals: { symbol: GlobalSymbol; size: number; align: number }[] = [];
  private readonly noiseSymbol: GlobalSymbol;
  private symbolCount = 0;

  constructor(module: Module, seed: number) {
    const random = (this.random = new Random(seed));
    this.module = module;
    this.seed = seed;
    // Leaving kinds out lets the others meet, and gives functions with no alloca or setjmp to constrain their frames.
    this.statements = [...WEIGHTS].flatMap(([statement, weight]) =>
      weight > 10 || random.chance(0.7) ? Array(weight).fill(statement) : [],
    );
    this.setjmp = module.lookup("_setjmp");
    this.longjmp = module.lookup("_longjmp");
    this.secrets = this.declare("secrets", "data");
    this.checksum = this.data("checksum", { size: 8, align: 8, bytes: randomBytes(random, 8) });
    this.noiseSymbol = this.data("noise", {
      size: ARENA_SIZE,
      align: 1,
      constant: true,
      bytes: randomBytes(random, ARENA_SIZE),
    });
    for (const [size, align, threadLocal] of [
      [ARENA_SIZE, 64, false],
      [24, 8, false],
      [40, 16, true],
      [9, 4, true],
    ]) {
      const symbol = this.data("global", {
        size,
        align,
        bytes: randomBytes(random, random.pick([0, size >> 1, size])),
      });
      symbol.threadLocal = threadLocal;
      this.globals.push({ symbol, size, align });
    }

    this.pointerCell = this.data("cell", { size: 8, align: 8 });
    this.increment = this.defineIncrement(Type.Ptr, (_, address) => address);
    this.incrementThroughCell = this.defineIncrement(Type.I64, (b, offset) =>
      b.binary(Opcode.PtrAdd, b.load(Type.Ptr, b.address(this.pointerCell)), offset),
    );
  }

  write(): void {
    const { module, random } = this;
    const firstFunction = module.functions.length;
    for (let count = 1 + random.below(3); count > 0; count--) this.smallCallees.push(defineSmallCallee(this));
    for (let count = 2 + random.below(4); count > 0; count--) this.callees.push(defineCallee(this));
    const body = new Body(
      this,
      module.defineFunction(module.declareFunction(entryName(this.seed), signature([], [Type.I64]))),
    );
    const { b } = body;
    b.begin();
    body.scope(() => {
      this.enterGlobals(body);
      probeShare(body, this.seed);
      for (const callee of this.callees) {
        body.statements(5 + random.below(12));
        callOnce(body, callee);
      }
    });
    b.ret([b.load(Type.I64, b.address(this.checksum))]);
    for (const definition of module.functions.slice(firstFunction)) this.weighEdges(definition.load());
    const bytes = Uint8Array.from(this.secretBytes);
    module.addData({ symbol: this.secrets, size: bytes.length, align: 1, constant: false, bytes, relocations: [] });
  }

  /** Linkage decides how code reaches a symbol, so it varies. */
  declare(role: string, kind: SymbolKind): GlobalSymbol {
    const symbol = this.module.declare(`${entryName(this.seed)}.${role}${this.symbolCount++}`, kind);
    if (kind === "label") return symbol;
    symbol.linkage = this.random.pick(["internal", "internal", "private", "external", "external", "weak"]);
    symbol.dsoLocal = symbol.linkage === "external" && this.random.chance(0.5);
    return symbol;
  }

  declareFunction(role: string, signature: Signature): GlobalSymbol {
    const inlining = this.random.pick(["default", "default", "default", "hint", "always", "never", "never"]);
    return Object.assign(this.declare(role, "function"), { signature, inlining, cold: this.random.chance(0.15) });
  }

  /** Adds a value to the secrets, and returns its offset. */
  hide(bits: bigint, size: number): number {
    return this.secretBytes.push(...bytesOf(bits, size)) - size;
  }

  /** A function that returns its parameter. */
  identity(type: Type): GlobalSymbol {
    if (!this.identities.has(type)) {
      this.identities.set(type, this.declareFunction("identity", signature([type], [type])));
      const b = new Builder(this.module.defineFunction(this.identities.get(type)));
      b.ret(b.begin());
    }
    return this.identities.get(type);
  }

  /** A constant array of addresses, or of 32-bit distances from `base`. */
  table(symbols: readonly GlobalSymbol[], base?: GlobalSymbol): GlobalSymbol {
    const size = base === undefined ? 8 : 4;
    const relocations = symbols.map((symbol, index) => ({ offset: index * size, size, symbol, addend: 0, base }));
    return this.data("table", { size: size * symbols.length, align: size, constant: true, relocations });
  }

  /** Constant random bytes, as many as the largest region has. */
  noise(body: Body): Region {
    return { base: body.b.address(this.noiseSymbol), size: ARENA_SIZE, align: 1 };
  }

  enterGlobals(body: Body): void {
    for (const { symbol, size, align } of this.globals)
      body.regions.push({ base: body.b.address(symbol), size, align });
  }

  private defineIncrement(type: Type, addressFrom: (b: Builder, param: Value) => Value): GlobalSymbol {
    const symbol = this.declareFunction("increment", signature([type]));
    const b = new Builder(this.module.defineFunction(symbol));
    const address = addressFrom(b, b.begin()[0]);
    b.store(b.binary(Opcode.Add, b.load(Type.I8, address), b.int(Type.I8, 1)), address);
    b.ret();
    return symbol;
  }

  /** The weights have nothing to do with the truth, so an edge that they call impossible may be the one that is taken. */
  private weighEdges(func: Func): void {
    const { random } = this;
    for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) {
      if (random.chance(0.7)) continue;
      const branch = func.lastInst(block);
      for (let index = 0; index < func.edgeCount(branch); index++) {
        func.setEdgeWeight(func.edge(branch, index), random.pick([0, 1, 1, 7, 2000, 2 ** 31 - 1]));
      }
    }
  }

  private data(role: string, fields): GlobalSymbol {
    const symbol = this.declare(role, "data");
    this.module.addData({ symbol, constant: false, bytes: new Uint8Array(), relocations: [], ...fields });
    return symbol;
  }
}
