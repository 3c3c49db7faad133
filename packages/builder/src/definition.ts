/**
 * Turns the code that a front end added into the function that is compiled.
 *
 * Two things depend on the rest of the program, and so wait until the function is loaded: whether a call through a pointer
 * can be one of `setjmp`, and whether a callee keeps the address of a struct result.
 */
import { CallFlag, Func, type GlobalSymbol, type Inst } from "@rucc/ir";
import { SsaBuilder } from "@rucc/opt/internal";
import type { Body, Context } from "./body.ts";
import { KEEPS_NO_POINTER } from "./c-library.ts";
import { Uses } from "./pointer-flow.ts";
import { refuseDanglingPointers, refuseSkippedValues, refuseStalePointers } from "./refusals.ts";
import { demoteAcrossSecondReturns } from "./second-return.ts";
import { placeStructResults } from "./struct-results.ts";

/** Shared by every program, so that a JIT which makes one for each function does not make its tables again. */
let ssaBuilder: SsaBuilder | undefined;
/** The last body that was built and copied, whose storage the next one takes. */
let spare: Func | undefined;

/** Where the code of a body goes. */
export function emptyFunc(symbol: GlobalSymbol): Func {
  const func = spare?.reset(symbol) ?? new Func(symbol);
  spare = undefined;
  return func;
}

export class Definition {
  private readonly context: Context;
  private readonly siblings: ReadonlyMap<GlobalSymbol, Definition>;
  private readonly hasStructResults: boolean;
  private readonly hasLabels: boolean;
  private func: Func;
  /** The function with its variables still in slots, while its calls through pointers are taken to return once. */
  private unpromoted: { readonly func: Func; readonly calls: readonly Inst[] } | undefined = undefined;
  private uses: Uses | undefined = undefined;
  private placed: Func | undefined = undefined;

  constructor(body: Body, siblings: ReadonlyMap<GlobalSymbol, Definition>) {
    const { context, builder, pointerCalls } = body;
    this.context = context;
    this.siblings = siblings;
    this.hasStructResults = body.hasStructResults;
    this.func = builder.func;
    this.hasLabels = body.hasLabels;
    body.dropUnreachableCode();
    if (body.hasLabels) refuseSkippedValues(this.func, body);
    // No edge shows where a second return comes from, so variables and slots must stay in memory to have their last values.
    if (!body.hasSecondReturn) {
      if (pointerCalls.length > 0)
        this.unpromoted = { func: new Func(this.func.symbol).copyFrom(this.func), calls: pointerCalls };
      this.func = (ssaBuilder ??= new SsaBuilder()).run(this.func);
      spare = builder.func;
    } else if (pointerCalls.length > 0) {
      this.unpromoted = { func: this.func, calls: pointerCalls };
    }
    if (body.mayLeaveFrame) refuseDanglingPointers(this.func, body);
    if (this.func.hasReferences()) refuseStalePointers(this.func, body);
    if (body.hasSecondReturn) demoteAcrossSecondReturns(this.func, this.hasLabels);
  }

  load(): Func {
    this.markPointerCalls();
    if (!this.hasStructResults) return this.func;
    const name = this.context.module.describe(this.func.symbol);
    return (this.placed ??= placeStructResults(this.analysed(), (symbol) => this.callee(symbol), name, this.hasLabels));
  }

  private markPointerCalls(): void {
    if (this.unpromoted === undefined || !this.context.hasPointerToSetjmp) return;
    const { func, calls } = this.unpromoted;
    for (const call of calls)
      func.setCall(call, func.callSignature(call), func.callFlags(call) | CallFlag.ReturnsTwice);
    demoteAcrossSecondReturns(func, this.hasLabels);
    this.func = func;
    this.unpromoted = this.uses = this.placed = undefined;
  }

  private analysed(): Uses {
    return (this.uses ??= new Uses(this.func));
  }

  private callee(symbol: GlobalSymbol): Uses | "borrows" | undefined {
    const { imports, module } = this.context;
    if (symbol.defined) return symbol.linkage === "weak" ? undefined : this.siblings.get(symbol)?.analysed();
    const name = module.names.text(symbol.name);
    return imports.has(name) && KEEPS_NO_POINTER.has(name) ? "borrows" : undefined;
  }
}
