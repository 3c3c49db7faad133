/** A module loaded into memory: what a linker and a loader would do. */
import type { Func } from "../func.ts";
import type { FunctionDefinition, Module } from "../module.ts";
import type { GlobalSymbol } from "../symbol.ts";
import { Type } from "../type.ts";
import { verifyFunc } from "../verify/func.ts";
import { verifyDeclarations } from "../verify/module.ts";
import { Fault } from "./error.ts";
import type { AddressSpace } from "./memory.ts";

/** What the host has under a name: the bytes of data, a function, or nothing. */
export type ImportResolver = (symbol: GlobalSymbol) => Uint8Array | "function" | undefined;

export class Image {
  private readonly module: Module;
  private readonly memory: AddressSpace;
  private readonly resolveImport: ImportResolver;
  private readonly addresses = new Map<GlobalSymbol, bigint>();
  private readonly callees = new Map<bigint, GlobalSymbol>();
  private readonly definitions: Map<GlobalSymbol, FunctionDefinition>;
  private readonly bodies = new Map<GlobalSymbol, Func>();

  constructor(module: Module, memory: AddressSpace, resolveImport: ImportResolver) {
    verifyDeclarations(module);
    this.module = module;
    this.memory = memory;
    this.resolveImport = resolveImport;
    this.definitions = new Map(module.functions.map((definition) => [definition.symbol, definition]));

    const objects = module.data.map(({ symbol, size, align, bytes }) => {
      const object = memory.create(size, align, module.describe(symbol));
      object.bytes.set(bytes);
      this.addresses.set(symbol, object.address);
      return object;
    });
    for (const { symbol, target, offset } of module.aliases) {
      this.addresses.set(symbol, this.address(target) + BigInt(offset));
    }
    for (const [index, { relocations, constant }] of module.data.entries()) {
      for (const { offset, size, symbol, addend, base } of relocations) {
        const value = this.address(symbol) + BigInt(addend) - (base === undefined ? 0n : this.address(base));
        if (size === 4 && value !== BigInt.asIntN(32, value)) {
          throw new Fault("limit", `a difference in ${objects[index].description} does not fit in 32 bits`);
        }
        memory.storeBits(size === 4 ? Type.I32 : Type.I64, objects[index].address + BigInt(offset), value);
      }
      objects[index].writable = !constant;
    }
  }

  /** Code and imports get an address when first asked, so that one the host lacks matters only if it is used. */
  address(symbol: GlobalSymbol): bigint {
    let address = this.addresses.get(symbol);
    if (address === undefined) this.addresses.set(symbol, (address = this.place(symbol)));
    return address;
  }

  /** The function, defined or imported, that starts at an address. */
  callee(address: bigint): GlobalSymbol | undefined {
    return this.callees.get(address);
  }

  /** The verified body of a function, unless it is an import. */
  body(symbol: GlobalSymbol): Func | undefined {
    if (this.bodies.has(symbol)) return this.bodies.get(symbol);
    const func = this.definitions.get(symbol)?.load();
    if (func === undefined) return undefined;
    verifyFunc(func, this.module.names);
    this.bodies.set(symbol, func);
    return func;
  }

  private place(symbol: GlobalSymbol): bigint {
    const name = this.module.describe(symbol);
    const supplied = symbol.defined ? "function" : this.resolveImport(symbol);
    if (supplied === undefined && symbol.linkage === "weak") return 0n;
    if (supplied instanceof Uint8Array) {
      const object = this.memory.create(supplied.length, 16, name);
      object.bytes.set(supplied);
      return object.address;
    }
    const { address } = this.memory.create(0, 16, supplied === undefined ? `the missing import ${name}` : name);
    if (symbol.kind !== "label") this.callees.set(address, symbol);
    return address;
  }
}
