/** What all of a thread's modules share as control passes between JavaScript and native code. */
import { Frame, type Owner, type Site, type Sites } from "@rucc/module/internal";
import { BridgeSite, Request } from "./bridge/relay.ts";
import { NativeError } from "./fault.ts";
import { host } from "./host.ts";
import { Streams } from "./streams.ts";

/** A callback in its three steps. Only the first may read the frame, and only the last may write it. */
export interface Handler {
  read(): unknown[];
  run(args: unknown[]): unknown;
  /** With no results, it writes zeros. */
  write(args: unknown[], results?: unknown): void;
}

const BRIDGE_SITES = new Map<number, Site>([
  [
    BridgeSite.Stale,
    { reason: "undefined", what: "native code called a callback whose code has been disposed", where: "" },
  ],
  [
    BridgeSite.OtherStack,
    {
      reason: "unsupported",
      what: "native code called JavaScript from another stack than the thread's own, where that cannot run",
      where: "",
    },
  ],
]);
/** The number of a site is an i32. */
const MAX_FIRST_SITE = 2 ** 30;

class Boundary implements Owner {
  isWatching = false;
  /** Counts the calls from native code to JavaScript. */
  clock = 0;
  /** Those of each loaded module. */
  readonly sites = new Set<Sites>();
  private nextSite = 1;
  private readonly streams = new Streams();
  /** The clock at the innermost such call that is in progress, or 0. */
  private suspendedAt = 0;
  private readonly deferred: (() => void)[] = [];
  private readonly handlers: (Handler | undefined)[] = [];
  private readonly spareNumbers: number[] = [];
  private listenerAddress: bigint | undefined = undefined;

  before(): void {
    this.streams.toNative();
  }

  after(): void {
    this.streams.toJavaScript();
    while (this.deferred.length > 0 && this.suspendedAt === 0) this.deferred.shift()?.();
    this.updateWatching();
  }

  site(number: number): Site | undefined {
    const holder = [...this.sites].findLast(({ first, end }) => number >= first && number < end);
    return BRIDGE_SITES.get(number) ?? holder?.find(number);
  }

  error(site: Site, message: string, thrown: bigint | undefined): Error {
    return new NativeError(site, message, thrown);
  }

  get firstFreeSite(): number {
    return this.nextSite;
  }

  addSites(sites: Sites): void {
    this.sites.add(sites);
    this.nextSite = sites.end < MAX_FIRST_SITE ? sites.end : 1;
  }

  countStreamUser(change: 1 | -1): void {
    this.streams.users += change;
    this.updateWatching();
  }

  /**
   * Runs `release` once no native frame can belong to code that was loaded when the clock read `loadedAt`. Frames that
   * have been suspended since before then cannot.
   */
  whenOffStack(loadedAt: number, release: () => void): void {
    if (this.suspendedAt <= loadedAt) release();
    else this.deferred.push(release);
    this.updateWatching();
  }

  /** A number for a callback. */
  takeNumber(): number {
    return this.spareNumbers.pop() ?? this.handlers.push(undefined) - 1;
  }

  returnNumber(number: number): void {
    this.spareNumbers.push(number);
  }

  setHandler(number: number, handler: Handler | undefined): void {
    this.handlers[number] = handler;
  }

  /** What a thunk gives to the relay. */
  listener(): bigint {
    if (this.listenerAddress !== undefined) return this.listenerAddress;
    const { native, glue } = host().bridge;
    native.listen(this.answer);
    return (this.listenerAddress = glue.frame.getBigUint64(Frame.Slots, true));
  }

  private updateWatching(): void {
    this.isWatching = this.streams.users > 0 || this.deferred.length > 0;
  }

  private readonly answer = (): void => {
    const { frame } = host().bridge.glue;
    const isNested = frame.getInt32(Request.IsNested, true) !== 0;
    const handler = this.handlers[frame.getInt32(Request.Callback, true)];
    const outer = this.suspendedAt;
    const args = handler?.read() ?? [];
    let results: unknown;
    this.suspendedAt = ++this.clock;
    try {
      this.streams.toJavaScript();
      // Another thread may have asked before the callback was disposed of.
      if (handler === undefined) throw new Error(BRIDGE_SITES.get(BridgeSite.Stale)?.what);
      results = handler.run(args);
    } catch (error) {
      if (isNested) throw error;
      // There is no call to go back to.
      process.nextTick(() => {
        throw error;
      });
    } finally {
      this.suspendedAt = outer;
      if (isNested) this.streams.toNative();
    }
    if (handler === undefined) new Uint8Array(frame.buffer).fill(0);
    handler?.write(args, results);
  };
}

let instance: Boundary | undefined;

export function boundary(): Boundary {
  return (instance ??= new Boundary());
}
