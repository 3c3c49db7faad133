/** Compiles a module for the viewer, and keeps what each pass did to each function. */
import { formatGlobal } from "@rucc/base/internal";
import { type AllocatorName, compile, type Flags, type PassReport, Workspace } from "@rucc/codegen";
import { defaultAllocator } from "@rucc/codegen/internal";
import { type Block, Func, type GlobalSymbol, type Module, NO_BLOCK, NO_INST, printFunc, type Value } from "@rucc/ir";
import { verifyDeclarations } from "@rucc/ir/internal";
import { optimiseFunctions } from "@rucc/opt";
import { type AllocationView, drawGraph, type FunctionView, mark, Stages } from "@rucc/viewer/internal";
import { countInstructions } from "./statistics.ts";
import { flagsFor, optimisationFor } from "./module-compiler.ts";
import type { CompileOptions } from "./options.ts";
import { chooseTarget, type Target } from "./target.ts";
import { rewriting, viewOf } from "./view.ts";

/** Once a page has this many characters, the remaining functions leave out the optimiser's passes. */
const MAX_DETAIL = 2 ** 25;
/** The text shows what these two have decided only after `finish`. */
const SILENT_PASSES = ["allocate", "frame"];
const DROPPED = "Nothing calls this function once others have been optimised, so it has no code.";

export function traceModule(module: Module, options: CompileOptions): FunctionView[] {
  const target = chooseTarget(module, options.target);
  verifyDeclarations(module);
  const traces = new Map<GlobalSymbol, Trace>();
  const traceOf = ({ symbol }: Func): Trace => traces.get(symbol) as Trace;
  const functions = rewriting(
    module,
    () => true,
    (func) => traces.set(func.symbol, new Trace(func, module)),
  );

  const flags = flagsFor(module, target, options);
  const first = options.regalloc ?? defaultAllocator(options.level ?? 0);
  const second = options.compareRegalloc ?? (first === "fast" ? "greedy" : "fast");
  const workspace = new Workspace(target.machine);
  let size = 0;
  const take = (func: Func): void => {
    const trace = traceOf(func);
    trace.catchUp(func);
    const copy = new Func(func.symbol).copyFrom(func);
    trace.compile(func, target, { ...flags, regalloc: first }, workspace);
    trace.compile(copy, target, { ...flags, regalloc: second }, workspace);
    size += trace.stages.size;
  };
  const afterPass = (pass: string, func: Func): void => {
    if (size + traceOf(func).stages.size < MAX_DETAIL) traceOf(func).showPass(pass, func);
  };
  const optimising = optimisationFor(module, options);
  if (optimising === undefined) for (const definition of functions) take(definition.load());
  else
    optimiseFunctions(viewOf(module, { functions }), { ...optimising, afterPass }, (_, body) => {
      take(body);
    });
  // Reading a body may have shown that the module is for another target.
  chooseTarget(module, target.info.triple.text);
  return module.functions.map(({ symbol }) => traces.get(symbol) as Trace);
}

/**
 * The optimiser numbers values afresh as it copies a function, but keeps their names. So each value is given a name, and
 * is known by that.
 */
class Trace implements FunctionView {
  readonly name: string;
  readonly inputGraph: string;
  readonly stages = new Stages();
  readonly allocations: AllocationView[] = [];
  note: string | undefined = DROPPED;
  code: string[] = [];
  blockNames: string[] = [];
  private readonly module: Module;
  private readonly ids = new Map<string, number>();
  /** By value, its name when the IR was last printed. */
  private readonly names = new Map<number, string>();
  private nextName = 0;

  constructor(input: Func, module: Module) {
    this.module = module;
    this.name = formatGlobal(module.names, input.symbol.name);
    const blocks = blocksOf(input);
    const numbers = new Map(blocks.map((block, index) => [block, index]));
    const successorsOf = (block: Block): number[] =>
      Array.from(
        { length: input.successorCount(block) },
        (_, edge) => numbers.get(input.successor(block, edge)) as number,
      );
    this.inputGraph = drawGraph(
      blocks.map((block, index) => ({ name: `block${index}`, successors: successorsOf(block) })),
    );
    this.stages.add("input", "ir", this.print(input));
  }

  showPass(pass: string, func: Func): void {
    this.stages.add(pass, "ir", this.print(func), true);
  }

  /** For passes that were not shown. */
  catchUp(func: Func): void {
    const text = this.print(func);
    if (!this.stages.endsWith(text)) this.stages.add("optimiser", "ir", text);
  }

  /** The passes are shown only for the first allocator. */
  compile(func: Func, { machine }: Target, flags: Flags, workspace: Workspace): void {
    const isFirst = this.allocations.length === 0;
    let view: Omit<AllocationView, "instructions"> | undefined;
    const afterPass = (report: PassReport): void => {
      const { pass } = report;
      if (pass === "allocate")
        view = this.viewOf(report, flags.regalloc as AllocatorName, (reg) => machine.instructions.registers.name(reg));
      if (report.isIr) {
        const text = this.print(func);
        if (isFirst) this.stages.add(pass, "ir", text);
      } else if (isFirst && !SILENT_PASSES.includes(pass)) {
        this.stages.add(
          pass === "finish" ? [...SILENT_PASSES, pass].join(", ") : pass,
          "mir",
          this.printMachine(report),
        );
      }
    };
    const { nextName } = this;
    const compiled = compile(func, this.module.names, machine, { ...flags, afterPass }, workspace);
    // The other allocator's copy is expanded alike, and its new values must get the same names.
    this.nextName = nextName;
    this.allocations.push({ ...(view as AllocationView), instructions: countInstructions(compiled) });
    this.note = undefined;
  }

  private viewOf(
    report: PassReport,
    name: string,
    nameOf: (register: number) => string,
  ): Omit<AllocationView, "instructions"> {
    const timeline = report.timeline();
    const lines = this.printMachine(report).split("\n");
    const body = lines.slice(lines.findIndex((line) => line.startsWith("block")));
    // Beside the charts there is no room for each instruction's prefix, nor need to say what reuses what.
    this.code = body.flatMap((line) =>
      /^ +(?! |label )/.test(line) ? line.trim().replace(/\(reuse \d+\)|(?<=^|= )[a-z]\w*\.(?=[a-z])/g, "") : [],
    );
    this.blockNames = timeline.blocks.map((_, block) => `block${block}`);
    // The report does not outlast its pass.
    const vregs = [...timeline.stays, ...timeline.edits].map(({ vreg }) => vreg);
    const ids = new Map(vregs.map((vreg) => [vreg, this.idOfValue(report.idOf(vreg))]));
    return { name, timeline, counts: report.editCounts(), nameOf, idOf: (vreg) => ids.get(vreg) as number };
  }

  private printMachine(report: PassReport): string {
    return report.text((value, name) => mark(this.idOfValue(value), name));
  }

  private print(func: Func): string {
    const taken = new Set(func.valueNames.values());
    const name = (value: Value): void => {
      while (!func.valueNames.has(value)) {
        const fresh = `t${this.nextName++}`;
        if (!taken.has(fresh)) func.valueNames.set(value, fresh);
      }
    };
    for (const { address } of func.slots) name(address);
    for (const block of blocksOf(func)) {
      func.params(block).forEach(name);
      for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst))
        for (let index = 0; index < func.resultCount(inst); index++) name(func.result(inst, index));
    }
    this.names.clear();
    return printFunc(func, this.module.names, (value, text) => {
      this.names.set(value, text);
      return mark(this.idOfValue(value), text);
    });
  }

  private idOfValue(value: number): number {
    const { ids } = this;
    const key = this.names.get(value) ?? String(value);
    return ids.get(key) ?? ids.set(key, ids.size).size - 1;
  }
}

function blocksOf(func: Func): Block[] {
  const blocks: Block[] = [];
  for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) blocks.push(block);
  return blocks;
}
