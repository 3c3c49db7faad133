/**
 * The code that the functions of one shape share: a gate and its caller, by which JavaScript calls them, and thunks, by
 * which native code calls JavaScript. It is made when first needed, and only a few unused ones are kept.
 */
import vm from "node:vm";
import { Builder, type Func, type GlobalSymbol, Module, type Signature, signature, Type } from "@rucc/ir";
import {
  buildGate,
  type CallerFactory,
  callerText,
  GATE,
  keyOf,
  type Shape,
  SLOT_SIZE,
  slotsOf,
} from "@rucc/module/internal";
import { boundary, type Handler } from "./boundary.ts";
import { RELAY } from "./bridge/relay.ts";
import { compileForHost } from "./compile.ts";
import { Image } from "./image.ts";
import { findSymbol } from "./libraries.ts";

const MAX_IDLE = 64;
/** Thunks are compiled in batches, each as large as all before it, up to this. */
const MAX_BATCH = 256;
const RELAYS = signature([Type.Ptr, Type.I32, Type.Ptr, Type.I64]);

export interface Thunk {
  readonly address: bigint;
  /** What the relay knows it by. */
  readonly number: number;
}

const byKey = new Map<string, Adapters>();
/** Oldest first. */
const idle = new Set<Adapters>();

export class Adapters {
  private readonly key: string;
  private readonly shape: Shape;
  private readonly images: Image[] = [];
  private entry: { readonly gate: number; readonly factory: CallerFactory } | undefined = undefined;
  private readonly thunks: Thunk[] = [];
  private readonly spare: Thunk[] = [];
  private holders = 0;

  private constructor(key: string, shape: Shape) {
    this.key = key;
    this.shape = shape;
  }

  /** They last until `release`. */
  static hold(shape: Shape): Adapters {
    const key = keyOf(shape);
    const adapters = byKey.get(key) ?? new Adapters(key, shape);
    byKey.set(key, adapters);
    idle.delete(adapters);
    adapters.holders++;
    return adapters;
  }

  release(): void {
    if (--this.holders > 0) return;
    if (this.thunks.length > MAX_BATCH) this.free();
    else idle.add(this);
    if (idle.size > MAX_IDLE) idle.values().next().value?.free();
  }

  caller(): { readonly gate: number; readonly factory: CallerFactory } {
    if (this.entry !== undefined) return this.entry;
    const module = new Module();
    buildGate(module.defineFunction(module.declareFunction("gate", GATE)), this.shape.signature);
    const gate = Number(this.load(module).addressOf("gate"));
    return (this.entry = { gate, factory: compileFactory(callerText(this.shape)) });
  }

  takeThunk(handler: Handler): Thunk {
    if (this.spare.length === 0) this.addThunks();
    const thunk = this.spare.pop() as Thunk;
    boundary().setHandler(thunk.number, handler);
    return thunk;
  }

  returnThunk(thunk: Thunk): void {
    boundary().setHandler(thunk.number, undefined);
    this.spare.push(thunk);
  }

  private addThunks(): void {
    const module = new Module();
    const count = Math.min(Math.max(this.thunks.length, 1), MAX_BATCH);
    const numbers = Array.from({ length: count }, () => boundary().takeNumber());
    module.declareFunction(RELAY, RELAYS);
    for (const number of numbers)
      buildThunk(
        module,
        module.defineFunction(module.declareFunction(`callback.${number}`, this.shape.signature)),
        number,
      );
    const image = this.load(module);
    const added = numbers.map((number) => ({ number, address: image.addressOf(`callback.${number}`) }));
    this.thunks.push(...added);
    this.spare.push(...added);
  }

  private load(module: Module): Image {
    const image = Image.load(compileForHost(module, { level: 1 }), findSymbol);
    this.images.push(image);
    return image;
  }

  private free(): void {
    idle.delete(this);
    byKey.delete(this.key);
    for (const { number } of this.thunks) boundary().returnNumber(number);
    for (const image of this.images) image.release();
  }
}

/** V8 keeps what `vm` compiles long after it is unused, so that is only for a process that forbids `eval`. */
function compileFactory(body: string): CallerFactory {
  const params = ["glue", "target"];
  try {
    // eslint-disable-next-line @typescript-eslint/no-implied-eval -- the text has nothing of the user's in it
    return new Function(...params, body) as CallerFactory;
  } catch (error) {
    if ((error as Error).name !== "EvalError") throw error;
    return vm.compileFunction(body, params) as CallerFactory;
  }
}

function slotCount({ params, results }: Signature): number {
  return Math.max(params.length, results.length, 1);
}

/** Any thread may call it, so its slots are on the stack. */
function buildThunk(module: Module, func: Func, number: number): void {
  const { results } = func.signature;
  const size = slotCount(func.signature) * SLOT_SIZE;
  const b = new Builder(func);
  const [args, slots] = [b.begin(), b.slot(size, SLOT_SIZE)];
  slotsOf(func.signature).forEach((slot, index) => b.store(args[index], b.offset(slots, slot * SLOT_SIZE)));
  const words = [b.int(Type.Ptr, boundary().listener()), b.int(Type.I32, number), slots, b.int(Type.I64, size)];
  b.call(module.lookup(RELAY) as GlobalSymbol, words);
  b.ret(results.map(({ type }, index) => b.load(type, b.offset(slots, index * SLOT_SIZE))));
}
