/**
 * Random programs whose result is fully specified, so that any two correct implementations agree on it.
 *
 * A program is a few functions and their data, and its entry returns a checksum of all that it computed. It depends on
 * its seed alone, and its symbols start with `seed` and the number, so that many programs can share a module.
 */
import { Random } from "@rucc/base/internal";
import { Builder, type GlobalSymbol, Module, Opcode, type Signature, signature, type SymbolKind, Type } from "@rucc/ir";
import { Body, type Region, type Statement } from "./body.ts";
import { call, type Callee, callOnce, defineCallee, pressure } from "./calls.ts";
import { bytesOf, randomBytes } from "./constants.ts";
import { guard, longJump, loop, tangle } from "./control.ts";
import { alloca, atomics, bulk, hint, inspectAddresses, load, loadThenUse, slot, store } from "./memory.ts";
import { combine, compute, probe, probeShare, select } from "./operations.ts";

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
]);
const ARENA_SIZE = 320;

/** The name of a program's entry, which takes nothing and returns an i64. It may be called once. */
export function entryName(seed: number): string {
  return `seed${seed}`;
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
  readonly checksum: GlobalSymbol;
  /** Writable data that holds the constants that the compiler must not see. */
  readonly secrets: GlobalSymbol;
  /** A function that adds 1 to the byte at an address. */
  readonly increment: GlobalSymbol;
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

    this.increment = this.declareFunction("increment", signature([Type.Ptr]));
    const b = new Builder(module.defineFunction(this.increment));
    const [address] = b.begin();
    b.store(b.binary(Opcode.Add, b.load(Type.I8, address), b.int(Type.I8, 1)), address);
    b.ret();
  }

  write(): void {
    const { module, random } = this;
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
    return Object.assign(this.declare(role, "function"), { signature });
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

  private data(role: string, fields): GlobalSymbol {
    const symbol = this.declare(role, "data");
    this.module.addData({ symbol, constant: false, bytes: new Uint8Array(), relocations: [], ...fields });
    return symbol;
  }
}
