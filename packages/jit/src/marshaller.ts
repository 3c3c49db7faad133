/** Makes native functions callable from JavaScript and the other way round, for one module. */
import {
  type CallTarget,
  type Crossing,
  Frame,
  isStruct,
  type Receiver,
  type Shape,
  SLOT_SIZE,
  slotsOf,
} from "@rucc/module/internal";
import { Adapters, type Thunk } from "./adapters.ts";
import { mistyped } from "./arguments.ts";
import { boundary, type Handler } from "./boundary.ts";
import { host } from "./host.ts";
import { copyAt } from "./memory.ts";
import { Stub } from "./stubs.ts";
import { Callback } from "./types.ts";

const POINTER: Crossing = { type: "ptr" };

export class Marshaller implements Receiver {
  private readonly held: Adapters[] = [];
  private readonly targets: CallTarget[] = [];
  private readonly callbacks = new Map<Callback, { adapters: Adapters; thunk: Thunk; stub: Stub }>();
  private isReleased = false;

  caller(name: string, shape: Shape, address: bigint): (...args: unknown[]) => unknown {
    const { gate, factory } = this.hold(shape).caller();
    const { addressOfCallback } = this;
    const target = { name, shape, owner: boundary(), gate, address: Number(address), addressOfCallback };
    this.targets.push(target);
    return factory(host().bridge.glue, target);
  }

  readonly addressOfCallback = (value: unknown, what: string): bigint | undefined => {
    if (typeof value === "function") throw new TypeError(`${what} is a function with no type; wrap it in callback()`);
    return value instanceof Callback ? this.bind(value, value.shape, "a callback") : undefined;
  };

  /** A native function that calls back. It lasts until `release`. */
  bind(callback: Callback, shape: Shape, name: string): bigint {
    // The call that this is an argument of is about to be refused.
    if (this.isReleased) return 0n;
    const known = this.callbacks.get(callback);
    if (known !== undefined) return known.stub.address;
    const adapters = this.hold(shape);
    const thunk = adapters.takeThunk(handlerOf(callback, name, this));
    const stub = new Stub(thunk.address);
    this.callbacks.set(callback, { adapters, thunk, stub });
    return stub.address;
  }

  /** Makes the callers so far refuse their calls. */
  close(): void {
    for (const target of this.targets.splice(0)) target.gate = 0;
  }

  release(): void {
    this.close();
    this.isReleased = true;
    for (const { adapters, thunk, stub } of this.callbacks.values()) {
      stub.retire();
      adapters.returnThunk(thunk);
    }
    this.callbacks.clear();
    for (const adapters of this.held.splice(0)) adapters.release();
  }

  private hold(shape: Shape): Adapters {
    const adapters = Adapters.hold(shape);
    this.held.push(adapters);
    return adapters;
  }
}

function handlerOf({ shape, handler }: Callback, name: string, receiver: Receiver): Handler {
  const { bridge } = host();
  const { glue } = bridge;
  const { params, results, isList } = shape;
  const offsets = slotsOf(shape.signature).map((slot) => Frame.Slots + slot * SLOT_SIZE);
  const struct = results.find(isStruct);
  // A struct is known by its address, and that of a result comes first.
  const inSlots = [...(struct === undefined ? [] : [struct]), ...params].map((of) => (isStruct(of) ? POINTER : of));
  const labels = results.map(
    ({ type }, index) => `${isList ? `result ${index + 1}` : "the result"} (${type}) of ${name}`,
  );
  return {
    read: () => inSlots.map((of, index) => glue.read(of, glue.frame, offsets[index])),
    run(words) {
      const args = params.map((of, index) => {
        const word = words[struct === undefined ? index : index + 1];
        return isStruct(of) ? glue.read(of, new DataView(copyAt(word as bigint, of.size)), 0) : word;
      });
      const given = handler(...args);
      if (isList && !(Array.isArray(given) && given.length === results.length))
        throw mistyped(`the results of ${name}`, `an array of ${results.length}`, given);
      return results.map((of, index) =>
        glue.accept(of, isList ? (given as unknown[])[index] : given, labels[index], receiver),
      );
    },
    write(words, accepted) {
      const values = accepted as unknown[] | undefined;
      if (struct !== undefined) {
        const bytes = new DataView(new ArrayBuffer(struct.size));
        if (values !== undefined) glue.write(struct, bytes, 0, values[0]);
        bridge.copy(words[0] as bigint, bytes, struct.size);
      } else if (values === undefined) {
        new Uint8Array(glue.frame.buffer).fill(0);
      } else {
        for (const [index, of] of results.entries())
          glue.write(of, glue.frame, Frame.Slots + index * SLOT_SIZE, values[index]);
      }
    },
  };
}
