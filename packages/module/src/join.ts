/** Makes one module of several, so that the optimiser can inline from one into another. */
import { CompileError, type Name } from "@rucc/base";
import { checkOptions, type OptionRules } from "@rucc/base/internal";
import { Func, GlobalSymbol, type Inst, Module, NO_BLOCK, NO_INST, Opcode } from "@rucc/ir";
import { PLACE, requireModule } from "@rucc/ir/internal";
import { parseTriple } from "@rucc/target";
import { machineBodyOf } from "./machine-module.ts";

export interface JoinOptions {
  /** The only definitions that anything outside may use, such as `main`. The optimiser drops the others if it can. */
  readonly exports?: readonly string[] | undefined;
}

const RULES: OptionRules<JoinOptions> = {
  exports: {
    wanted: "an array of names",
    accepts: (list) => Array.isArray(list) && list.every((name) => typeof name === "string"),
  },
};

/** A definition replaces any of lower strength, as in a linker. */
const STRENGTHS = { weak: 1, common: 2, external: 3, internal: 3, private: 3 };

/**
 * Names mean what they would to a linker. The modules are left as they are.
 *
 * @throws CompileError for a name that is defined twice, and for modules that were written for different targets.
 */
export function joinModules(modules: readonly Module[], options: JoinOptions = {}): Module {
  checkOptions("joinModules()", options, RULES);
  const given: unknown = modules;
  if (!Array.isArray(given)) throw new TypeError("joinModules(): the modules must be in an array");
  for (const module of modules) requireModule("joinModules()", module);
  return new Joiner().run(modules, options.exports);
}

class Joiner {
  private readonly joined = new Module();
  /** What each symbol of the modules has become. */
  private readonly symbols = new Map<GlobalSymbol, GlobalSymbol>();
  /** For each global name, the symbol whose facts it takes, and that one's module. */
  private readonly winners = new Map<Name, readonly [GlobalSymbol, Module]>();
  /** By the name of a group, the module whose copy is kept. */
  private readonly groups = new Map<Name, Module>();
  private readonly commonSizes = new Map<GlobalSymbol, number>();

  run(modules: readonly Module[], exports: readonly string[] | undefined): Module {
    const { joined, winners } = this;
    // Reading a body may declare more symbols, and give its module a triple.
    const bodies = modules.map((module) =>
      module.functions.map((definition) => {
        if (machineBodyOf(definition) !== undefined)
          throw new CompileError("machine IR cannot be joined with other modules");
        return new Func(definition.symbol).copyFrom(definition.load());
      }),
    );
    for (const module of modules) {
      this.takeTriple(module);
      for (const { symbol, size } of module.data) if (symbol.linkage === "common") this.commonSizes.set(symbol, size);
      for (const symbol of module.symbols) if (!symbol.isLocal()) this.compete(symbol, module);
    }
    for (const [name, [symbol, module]] of winners) this.declare(name, symbol, module);
    for (const module of modules) for (const symbol of module.symbols) this.map(symbol, module);
    // Each module numbers its own regions, so those of only one can stay.
    const first = bodies.findIndex((funcs) =>
      funcs.some((func) => accessesOf(func).some((inst) => (func.facts(inst) & PLACE) !== 0)),
    );
    for (const func of first === -1 ? [] : bodies.slice(first + 1).flat())
      for (const inst of accessesOf(func)) func.setFacts(inst, func.facts(inst) & ~PLACE);
    modules.forEach((module, index) => {
      this.addDefinitions(module, bodies[index]);
    });
    if (exports !== undefined) this.keepOnly(exports);
    return joined;
  }

  private takeTriple({ triple, tripleLocation }: Module): void {
    const { joined } = this;
    if (triple === undefined) return;
    const [own, known] = [triple, joined.triple ?? triple].map((text) => parseTriple(text)?.canonical ?? text);
    if (own !== known)
      throw new CompileError(`one module is for ${joined.triple ?? ""}, and another for ${triple}`, tripleLocation);
    joined.triple ??= triple;
    joined.tripleLocation ??= tripleLocation;
  }

  private nameOf(name: Name, { names }: Module): Name {
    const bytes = names.bytes(name);
    return this.joined.names.internBytes(bytes, 0, bytes.length);
  }

  private isDiscarded(group: Name, module: Module): boolean {
    const name = this.nameOf(group, module);
    if (!this.groups.has(name)) this.groups.set(name, module);
    return this.groups.get(name) !== module;
  }

  /** Of declarations, one that needs a definition beats one that can do without. */
  private strengthOf(symbol: GlobalSymbol, module: Module): number {
    if (!symbol.defined) return symbol.linkage === "weak" ? -1 : 0;
    return symbol.comdat && this.isDiscarded(symbol.group ?? symbol.name, module) ? 0 : STRENGTHS[symbol.linkage];
  }

  private compete(symbol: GlobalSymbol, module: Module): void {
    const name = this.nameOf(symbol.name, module);
    const [other, owner] = this.winners.get(name) ?? [symbol, module];
    const [own, known] = [this.strengthOf(symbol, module), this.strengthOf(other, owner)];
    const refuse = (fault: string): CompileError => {
      const first = other.locate();
      return new CompileError(
        `${module.describe(symbol)} ${fault}${first ? `, first at ${first.file}:${first.line}` : ""}`,
        symbol.locate(),
      );
    };
    if (other.threadLocal !== symbol.threadLocal) throw refuse("is thread-local in only some of the modules");
    if (this.winners.has(name) && own === STRENGTHS.external && known === own) throw refuse("is defined twice");
    const isLarger = (this.commonSizes.get(symbol) ?? 0) > (this.commonSizes.get(other) ?? Infinity);
    if (other === symbol || own > known || isLarger) this.winners.set(name, [symbol, module]);
  }

  private declare(name: Name, from: GlobalSymbol, module: Module): GlobalSymbol {
    const symbol = this.joined.declare(name, from.kind);
    const group = from.comdat ? this.nameOf(from.group ?? from.name, module) : undefined;
    return Object.assign(symbol, from, { name, group: group === name ? undefined : group, defined: symbol.defined });
  }

  /** A local symbol keeps its name if no other has it. */
  private map(symbol: GlobalSymbol, module: Module): void {
    const { joined } = this;
    let name = this.nameOf(symbol.name, module);
    if (!symbol.isLocal()) {
      const global = joined.lookup(name) as GlobalSymbol;
      if (symbol.visibility === "hidden") global.visibility = "hidden";
      this.symbols.set(symbol, global);
      return;
    }
    for (let count = joined.symbols.length; joined.lookup(name) !== undefined; count++)
      name = joined.names.intern(`${module.names.text(symbol.name)}.${count}`);
    this.symbols.set(symbol, this.declare(name, symbol, module));
  }

  private addDefinitions(module: Module, bodies: readonly Func[]): void {
    const { joined } = this;
    const mapped = (symbol: GlobalSymbol): GlobalSymbol => {
      const known = this.symbols.get(symbol);
      if (known === undefined) throw new CompileError("a module uses a symbol of another module; declare it in each");
      return known;
    };
    const wins = (symbol: GlobalSymbol): boolean =>
      symbol.isLocal() || this.winners.get(mapped(symbol).name)?.[0] === symbol;
    /** A definition that has lost stays as a local one, for any label or alias that is in it. */
    const losers = new Map<GlobalSymbol, GlobalSymbol>();
    const home = (symbol: GlobalSymbol): GlobalSymbol => {
      if (wins(symbol)) return mapped(symbol);
      const loser = losers.get(symbol) ?? this.declareLoser(symbol, module);
      losers.set(symbol, loser);
      return loser;
    };
    const aliases = module.aliases.filter(({ symbol }) => wins(symbol));
    const isKept = (symbol: GlobalSymbol): boolean => wins(symbol) || aliases.some(({ target }) => target === symbol);

    module.functions.forEach(({ symbol, align, section }, index) => {
      const body = bodies[index];
      if (!isKept(symbol) && body.labels.size === 0) return;
      body.rename(home(symbol), mapped);
      joined.addFunction({ symbol: body.symbol, align, section, load: () => body });
    });
    for (const data of module.data.filter(({ symbol }) => isKept(symbol))) {
      const relocations = data.relocations.map((each) => ({
        ...each,
        symbol: mapped(each.symbol),
        base: each.base && mapped(each.base),
      }));
      joined.addData({ ...data, symbol: home(data.symbol), relocations });
    }
    for (const { symbol, target, offset } of aliases)
      joined.addAlias({ symbol: mapped(symbol), target: home(target), offset });
    for (const { group, ...initializer } of module.initializers) {
      if (group !== undefined && this.isDiscarded(group, module)) continue;
      joined.initializers.push({
        ...initializer,
        symbol: mapped(initializer.symbol),
        group: group === undefined ? group : this.nameOf(group, module),
      });
    }
  }

  private declareLoser(symbol: GlobalSymbol, module: Module): GlobalSymbol {
    const local = Object.assign(new GlobalSymbol(symbol.name, symbol.kind), symbol);
    makeInternal(local);
    this.map(local, module);
    return this.symbols.get(local) as GlobalSymbol;
  }

  private keepOnly(exports: readonly string[]): void {
    const { joined } = this;
    const kept = new Set(exports.map((name) => joined.lookup(name)));
    const absent = exports.find((name) => joined.lookup(name)?.defined !== true);
    if (absent !== undefined) throw new CompileError(`no module defines ${absent}, which is to be exported`);
    for (const symbol of joined.symbols)
      if (symbol.defined && !symbol.isLocal() && !kept.has(symbol) && symbol.dll !== "export") makeInternal(symbol);
  }
}

function accessesOf(func: Func): Inst[] {
  const insts: Inst[] = [];
  for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block))
    for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) insts.push(inst);
  return insts.filter((inst) => func.opcode(inst) === Opcode.Load || func.opcode(inst) === Opcode.Store);
}

function makeInternal(symbol: GlobalSymbol): void {
  Object.assign(symbol, {
    linkage: "internal",
    visibility: "default",
    dll: undefined,
    comdat: false,
    group: undefined,
  });
}
