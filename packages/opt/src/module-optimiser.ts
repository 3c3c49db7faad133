/**
 * Takes a module's functions through the pipeline: callees first, and only those that something still refers to.
 *
 * Bodies are read on demand, and kept only while they may be inlined. The exception is level 2, which reads every body
 * once it has one to optimise, to learn which functions have only one call.
 */
import { Func, type FunctionDefinition, type GlobalSymbol, type Inst, type Module, verifyFunc } from "@rucc/ir";
import { costOfFunc } from "./analysis/cost.ts";
import { calleeOf, Globals } from "./analysis/globals.ts";
import { surveyCalls } from "./census.ts";
import { Copier } from "./edit/copier.ts";
import {
  type Callee,
  type Callees,
  canInline,
  isReadOnly,
  readsVaList,
  type Unwinding,
  unwindingOf,
} from "./inline/callee.ts";
import { MAX_OPTIONAL_COST } from "./inline/inliner.ts";
import { type OptimiseOptions, passesOf } from "./options.ts";
import { Pipeline } from "./pipeline.ts";

enum State {
  Unread,
  Read,
  /** Waiting for its callees. */
  Open,
  Optimised,
  /** Given out, and no longer kept. */
  Released,
}

class Entry {
  readonly definition: FunctionDefinition;
  state = State.Unread;
  body: Func | undefined = undefined;
  /** Unknown until the body has been read. No pass allows for a second return, after which slots and values differ. */
  returnsTwice: boolean | undefined = undefined;
  /** Whether anything but the module's code refers to it. */
  isRoot: boolean;
  isNeeded = false;
  /** Whether its turn came when nothing needed it. */
  wasPassedOver = false;
  callCount = 0;
  isInlinable = false;
  readsVaList = false;
  unwinding: Unwinding | undefined = undefined;
  cost = 0;
  height = 0;

  constructor(definition: FunctionDefinition) {
    const { symbol, section } = definition;
    this.definition = definition;
    this.isRoot = !symbol.isLocal() || symbol.used || symbol.retained || section !== undefined;
  }
}

export class ModuleOptimiser implements Callees {
  private readonly module: Module;
  private readonly options: OptimiseOptions;
  private readonly inlines: boolean;
  private readonly entries = new Map<GlobalSymbol, Entry>();
  private readonly copier = new Copier();
  private readonly globals: Globals;
  private pipeline: Pipeline | undefined = undefined;
  private hasReadAll = false;
  /** Storage that nothing is using. */
  private spare: Func | undefined = undefined;
  /** Those that were passed over and have turned out to be needed. */
  private readonly overdue: Entry[] = [];

  constructor(module: Module, options: OptimiseOptions) {
    this.module = module;
    this.options = options;
    this.globals = new Globals(module, options.isTaken);
    this.inlines = passesOf(options).has("inline");
    for (const definition of module.functions) this.entries.set(definition.symbol, new Entry(definition));
    for (const { relocations } of module.data) {
      for (const { symbol, base } of relocations) {
        this.makeRoot(symbol);
        if (base !== undefined) this.makeRoot(base);
      }
    }
    for (const { target } of module.aliases) this.makeRoot(target);
    for (const { symbol } of module.initializers) this.makeRoot(symbol);
  }

  /** `take` may change each body, and must be done with it when it returns. */
  run(take: (definition: FunctionDefinition, body: Func) => void): void {
    for (const entry of this.entries.values()) {
      if (entry.isRoot || entry.isNeeded) this.deliver(entry, take);
      else entry.wasPassedOver = true;
    }
    for (const entry of this.entries.values()) {
      if (entry.isNeeded) continue;
      // A fault is reported even in a function that is dropped, and the address of a label may be held anywhere.
      if (this.bodyOf(entry).labels.size > 0) this.deliver(entry, take);
    }
  }

  find(caller: Func, call: Inst): Callee | undefined {
    const symbol = calleeOf(caller, call);
    const entry = symbol && this.entries.get(symbol);
    if (entry?.isInlinable !== true) return undefined;
    const { body, cost, height, isRoot, isNeeded, callCount, readsVaList } = entry;
    const unwinding = (entry.unwinding ??= unwindingOf(body as Func));
    const hasOneUse = !isRoot && !isNeeded && callCount === 1;
    return { body: body as Func, cost, height, readsVaList, unwinding, hasOneUse };
  }

  nameOf({ symbol }: Func): string {
    return this.module.names.text(symbol.name);
  }

  noteInlined(caller: Func, { body, height, hasOneUse }: Callee): void {
    const entry = this.entries.get(caller.symbol) as Entry;
    entry.height = Math.max(entry.height, height + 1);
    if (!hasOneUse) for (const symbol of body.mentionedSymbols()) this.countCall(symbol);
  }

  private makeRoot(symbol: GlobalSymbol): void {
    const entry = this.entries.get(symbol);
    if (entry !== undefined) entry.isRoot = true;
  }

  private readonly countCall = (callee: GlobalSymbol): void => {
    const entry = this.entries.get(callee);
    if (entry !== undefined) entry.callCount++;
  };

  private deliver(first: Entry, take: (definition: FunctionDefinition, body: Func) => void): void {
    for (let entry: Entry | undefined = first; entry !== undefined; entry = this.overdue.pop()) {
      entry.isNeeded = true;
      let body = this.bodyOf(entry);
      if (entry.state === State.Read && this.needsWork(entry)) body = this.optimiseWithCallees(entry);
      else if (entry.state === State.Read && body.hasSplitVectors && entry.returnsTwice === false) {
        this.getPipeline().tidyLanes(body);
      }
      const isUnfinished = entry.state === State.Optimised && entry.returnsTwice === false && this.options.level !== 1;
      for (const symbol of body.mentionedSymbols()) this.need(this.entries.get(symbol));
      if (entry.isInlinable) body = this.copier.copyFunc(body, this.takeSpare(body.symbol));
      else {
        entry.state = State.Released;
        entry.body = undefined;
      }
      if (isUnfinished) this.getPipeline().finish(body);
      take(entry.definition, body);
      this.spare ??= body;
    }
  }

  private need(entry: Entry | undefined): void {
    if (entry === undefined || entry.isNeeded) return;
    entry.isNeeded = true;
    if (entry.wasPassedOver) this.overdue.push(entry);
  }

  private takeSpare(symbol: GlobalSymbol): Func {
    const func = this.spare ?? new Func(symbol);
    this.spare = undefined;
    return func;
  }

  private bodyOf(entry: Entry): Func {
    if (entry.body !== undefined) return entry.body;
    const { definition } = entry;
    const storage = this.takeSpare(definition.symbol);
    const loaded = this.timed("read", () => definition.load(storage));
    if (definition.verified !== true || this.options.verify === true) {
      this.timed("verify", () => {
        verifyFunc(loaded, this.module.names);
      });
    }
    // A body that the module holds is not ours to change.
    entry.body = loaded === storage ? storage : this.copier.copyFunc(loaded, storage);
    entry.state = State.Read;
    entry.returnsTwice ??= surveyCalls(entry.body, this.countCall);
    return entry.body;
  }

  private needsWork({ returnsTwice, body }: Entry): boolean {
    if (returnsTwice === true) return false;
    if (this.options.mayBeOptimised !== true) return true;
    return (body as Func).mentionedSymbols().some((symbol) => symbol.inlining === "always" && symbol.defined);
  }

  private mayInline({ definition: { symbol, section } }: Entry): boolean {
    if (!this.inlines || symbol.linkage === "weak" || symbol.inlining === "never") return false;
    return symbol.inlining === "always" || (this.options.level !== 1 && section === undefined);
  }

  /** A depth-first walk. A function that is met again while it is open is on a cycle, and is not inlined there. */
  private optimiseWithCallees(root: Entry): Func {
    if (this.inlines && this.options.level !== 1 && !this.hasReadAll) {
      this.hasReadAll = true;
      for (const entry of this.entries.values()) if (entry.state === State.Unread) this.bodyOf(entry);
    }
    // Whether a callee writes to memory is worth knowing even if it stays a call.
    const visitsAll = this.hasReadAll && this.options.mayBeOptimised !== true;
    root.state = State.Open;
    const stack = [{ entry: root, next: 0 }];
    for (let top = stack.at(-1); top !== undefined; top = stack.at(-1)) {
      const symbol = this.bodyOf(top.entry).mentionedSymbols().at(top.next++);
      if (symbol === undefined) {
        this.optimise(top.entry);
        stack.pop();
        continue;
      }
      const callee = this.entries.get(symbol);
      if (callee === undefined || callee.state > State.Read || !(visitsAll || this.mayInline(callee))) continue;
      this.bodyOf(callee);
      callee.state = State.Open;
      stack.push({ entry: callee, next: 0 });
    }
    return root.body as Func;
  }

  private optimise(entry: Entry): void {
    const func = entry.body as Func;
    if (entry.returnsTwice === false) this.getPipeline().optimise(func);
    const body = (entry.body = this.timed("compact", () => this.copier.copyFunc(func, new Func(func.symbol))));
    this.spare = func;
    entry.state = State.Optimised;
    entry.cost = costOfFunc(body);
    if (func.symbol.linkage !== "weak" && isReadOnly(body, this.globals)) this.globals.readOnly.add(func.symbol);
    const isSmall = entry.cost <= MAX_OPTIONAL_COST || func.symbol.inlining === "always";
    entry.isInlinable = isSmall && this.mayInline(entry) && canInline(body);
    entry.readsVaList = entry.isInlinable && readsVaList(body);
  }

  private getPipeline(): Pipeline {
    return (this.pipeline ??= new Pipeline(this.module.names, this.globals, this, this.options));
  }

  private timed<T>(phase: string, work: () => T): T {
    const { onTime } = this.options;
    if (onTime === undefined) return work();
    const began = performance.now();
    const result = work();
    onTime(phase, performance.now() - began);
    return result;
  }
}
