/**
 * Calls between JavaScript and native code.
 *
 * Values cross in a frame of memory, and small adapters that rucc compiles move them to and from the places that the
 * calling convention wants. A gate calls native code for JavaScript, and a thunk calls JavaScript for native code. So
 * koffi, which never frees a type and has few callbacks, needs one type each way and one callback.
 *
 * A gate calls `_setjmp`. If JavaScript throws under a thunk, the thunk jumps back to the innermost gate, and koffi
 * throws the exception again when that returns.
 */
import { type Dynamic, type FunctionBuilder, Program, type Type, type Value } from "@rucc/builder";
import { compileForHost } from "./compile.ts";
import { host } from "./host.ts";
import { Image } from "./image.ts";
import { findSymbol } from "./libraries.ts";
import { SLOT } from "./scalars.ts";
import type { Shape } from "./shape.ts";
import { Streams } from "./streams.ts";

/** Enough for a `jmp_buf` on any Linux. */
const JUMP_BUFFER_WORDS = 128;

/** Memory that both sides can reach. */
class Shared {
  readonly bytes: DataView;
  readonly address: bigint;

  constructor(size: number) {
    this.bytes = new DataView(new ArrayBuffer(size));
    this.address = host().koffi.address(this.bytes);
  }
}

/** The result replaces the first argument. */
function slotCount({ params }: Shape): number {
  return Math.max(params.length, 1);
}

export interface Gate {
  /** Its arguments are read before the call and its result is written after, so calls may nest. */
  readonly frame: DataView;
  readonly enter: (target: bigint) => void;
}

export interface Thunk {
  readonly address: bigint;
  readonly frame: DataView;
  /** Those of its shape that are free. */
  readonly pool: Thunk[];
  /** Reads the arguments from the frame, and writes the result there. */
  handler: ((frame: DataView) => void) | undefined;
}

class Boundary {
  /** Counts the calls from native code to JavaScript. */
  clock = 0;
  readonly streams = new Streams();
  /** The clock at the innermost such call that is in progress, or 0. */
  private suspendedAt = 0;
  /** The arguments of the calls in progress, which must not be collected while native code has their addresses. */
  private readonly calls: unknown[] = [];
  private readonly deferred: (() => void)[] = [];
  private readonly gates = new Map<string, Gate>();
  private readonly thunks: Thunk[] = [];
  private readonly pools = new Map<string, Thunk[]>();
  /** The address of the innermost gate's jump buffer, or null. */
  private readonly escape = new Shared(8);
  private readonly gateType = host().koffi.proto("void", ["void *"]);
  private relayAddress: bigint | undefined = undefined;

  gate(shape: Shape): Gate {
    let gate = this.gates.get(shape.key);
    if (gate === undefined) this.gates.set(shape.key, (gate = this.makeGate(shape)));
    return gate;
  }

  call(gate: Gate, target: bigint, args: unknown): void {
    this.calls.push(args);
    this.streams.toNative();
    try {
      gate.enter(target);
    } finally {
      this.streams.toJavaScript();
      this.calls.pop();
    }
  }

  /**
   * Runs `release` once no native frame can belong to code that was loaded when the clock read `loadedAt`. Frames that
   * have been suspended since before then cannot.
   */
  whenOffStack(loadedAt: number, release: () => void): void {
    if (this.suspendedAt <= loadedAt) release();
    else this.deferred.push(release);
  }

  /** Runs what `whenOffStack` put off, if no native code is on the stack now. */
  settle(): void {
    while (this.deferred.length > 0 && this.suspendedAt === 0) this.deferred.shift()?.();
  }

  takeThunk(shape: Shape, handler: (frame: DataView) => void): Thunk {
    let pool = this.pools.get(shape.key);
    if (pool === undefined) this.pools.set(shape.key, (pool = []));
    const thunk = pool.pop() ?? this.makeThunk(shape, pool);
    thunk.handler = handler;
    return thunk;
  }

  returnThunk(thunk: Thunk): void {
    thunk.handler = undefined;
    thunk.pool.push(thunk);
  }

  private makeGate(shape: Shape): Gate {
    const shared = new Shared(slotCount(shape) * SLOT);
    const program = new Program();
    const [frame, escape] = [program.importData("frame"), program.importData("escape")];
    const setJump = program.import("_setjmp", ["ptr"], "i32");
    program.function("adapter", ["ptr"], "void", (f, target) => {
      // What is needed after the second return is kept in memory.
      const [outer, buffer] = [f.slot("ptr"), f.slot("u64", JUMP_BUFFER_WORDS)];
      f.store(f.load("ptr", escape), outer);
      f.store(buffer, escape);
      f.if(f.eq(f.call(setJump, buffer), 0), () => {
        const args = shape.type.params.map((type, index) => f.load(type, frame, index * SLOT));
        const result = f.callPointer<Dynamic>(shape.type, target, ...args) as Value<Type>;
        if (shape.result !== undefined) f.store(result, frame);
      });
      f.store(f.load("ptr", outer), escape);
    });
    const address = loadAdapter(program, { frame: shared.address, escape: this.escape.address });
    return { frame: shared.bytes, enter: host().koffi.decode(address, this.gateType) as Gate["enter"] };
  }

  private makeThunk(shape: Shape, pool: Thunk[]): Thunk {
    const { params, result, convention } = shape.type;
    const program = new Program();
    const escape = program.importData("escape");
    const relay = program.import("relay", ["u32", "ptr"], "bool");
    const longJump = program.import("_longjmp", ["ptr", "i32"], "void");
    const body = (f: FunctionBuilder, ...args: Value<Type>[]): void => {
      // Any thread may call, so the frame is on the stack.
      const frame = f.slot("u128", slotCount(shape));
      for (const [index, arg] of args.entries()) f.store(arg, frame, index * SLOT);
      f.if(f.not(f.call(relay, this.thunks.length, frame)), () => {
        const buffer = f.load("ptr", escape);
        f.if(f.ne(buffer, null), () => {
          f.call(longJump, buffer, 1);
        });
        // The process is exiting, and JavaScript no longer runs.
        f.fill(frame, 0, SLOT);
      });
      if (result === "void") f.return();
      else f.return(f.load(result, frame));
    };
    program.function<Dynamic[], Dynamic>("adapter", [...params], result, body, { convention });
    const address = loadAdapter(program, { escape: this.escape.address, relay: this.registerRelay() });
    const frame = new DataView(new ArrayBuffer(slotCount(shape) * SLOT));
    const thunk = { address, frame, pool, handler: undefined };
    this.thunks.push(thunk);
    return thunk;
  }

  private registerRelay(): bigint {
    const { koffi } = host();
    return (this.relayAddress ??= koffi.register(
      this.relay,
      koffi.pointer(koffi.proto("bool", ["uint32_t", "void *"])),
    ));
  }

  /** If this throws, koffi returns false for it. */
  private readonly relay = (index: number, address: bigint): boolean => {
    const { memcpy } = host();
    const { frame, handler = calledAfterDisposal } = this.thunks[index];
    const outer = this.suspendedAt;
    this.suspendedAt = ++this.clock;
    this.streams.toJavaScript();
    try {
      memcpy(frame, address, frame.byteLength);
      handler(frame);
    } catch (error) {
      if (this.calls.length > 0) throw error;
      // The call came from another thread, by way of the event loop, and there is no gate to go back to.
      new Uint8Array(frame.buffer).fill(0);
      process.nextTick(() => {
        throw error;
      });
    } finally {
      this.suspendedAt = outer;
      if (this.calls.length > 0) this.streams.toNative();
    }
    memcpy(address, frame, SLOT);
    return true;
  };
}

function calledAfterDisposal(): never {
  throw new Error("native code called a callback whose code has been disposed");
}

/** Adapters are shared by every module, and stay loaded. */
function loadAdapter(program: Program, addresses: Partial<Record<string, bigint>>): bigint {
  const image = new Image(compileForHost(program.module, { level: 0 }), (name) => addresses[name] ?? findSymbol(name));
  return image.address(image.object.symbol(program.module.names.intern("adapter")));
}

let instance: Boundary | undefined;

export function boundary(): Boundary {
  return (instance ??= new Boundary());
}
