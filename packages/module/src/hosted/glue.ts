/**
 * The JavaScript that checks values and moves them through the frame. It is text, since an addon must carry it.
 *
 * `GLUE` handles any value by its description. `callerText` adds, for one shape, the straight code for usual values.
 */
import { Frame, MAX_VIEWS, SLOT_SIZE, slotsOf } from "./frame.ts";
import { type Crossing, isStruct, type Shape } from "./shape.ts";
import type { Site } from "./sites.ts";

/** What the JIT, or an addon, does around its calls. */
export interface Owner {
  /** Whether to call `before` and `after`. It may become true during a call. */
  readonly isWatching: boolean;
  before(): void;
  after(): void;
  site(number: number): Site | undefined;
  error(site: Site, message: string, thrown: bigint | undefined): Error;
}

/** What takes values from JavaScript. */
export interface Receiver {
  /** The address of a callback, or undefined for any other value. */
  readonly addressOfCallback?: (value: unknown, what: string) => bigint | undefined;
}

/** A native function. */
export interface Target extends Receiver {
  readonly name: string;
  readonly shape: Omit<Shape, "signature">;
  readonly owner: Owner;
  /** 0 once the function is gone. */
  gate: number;
  readonly address: number;
}

export interface Glue {
  readonly frame: DataView;
  /** Checks a value, and gives what `write` takes. `what` names it in an error. */
  accept(of: Crossing, value: unknown, what: string, receiver: Receiver): unknown;
  write(of: Crossing, view: DataView, offset: number, accepted: unknown): void;
  read(of: Crossing, view: DataView, offset: number): unknown;
  /** The address that a value stands for by itself, if it does. */
  addressOf(value: unknown, what: string): bigint | undefined;
}

/** `callerText` gives the body of one. */
export type CallerFactory = (glue: Glue, target: Target) => (...args: unknown[]) => unknown;

/** An expression, which takes the addon's native functions and gives a `Glue`. */
export const GLUE = `({ frame: buffer, enter, enterWithViews, locate }) => {
  const frame = new DataView(buffer);
  const { isView } = ArrayBuffer;
  const encoder = new TextEncoder();
  const tagOf = (value) => Object.prototype.toString.call(value).slice(8, -1);
  const isBuffer = (value) => /^(Shared)?ArrayBuffer$/.test(tagOf(value)) && typeof value.byteLength === "number";

  function describe(value) {
    if (typeof value === "string") return JSON.stringify(value);
    if (typeof value === "bigint") return value + "n";
    if (typeof value === "function") return "a JavaScript function";
    if (typeof value !== "object" || value === null) return String(value);
    const kind = tagOf(value).replace(/^(Array|Object)$/, (tag) => tag.toLowerCase());
    return (/^[aeio]/i.test(kind) ? "an " : "a ") + kind;
  }
  const mistyped = (what, wanted, value) => new TypeError(what + " must be " + wanted + ", not " + describe(value));

  function integer(bits, isSigned, method) {
    const half = 1n << BigInt(bits - 1);
    const accept = (value, what, isSignless) => {
      if (typeof value !== "number" && (bits <= 32 || typeof value !== "bigint"))
        throw mistyped(what, bits <= 32 ? "a number" : "a bigint", value);
      if (bits > 32 && typeof value === "number" && !Number.isSafeInteger(value))
        throw new RangeError(what + " must be a bigint or a safe integer, not " + value);
      const [min, max] = [isSigned || isSignless ? -half : 0n, (isSigned && !isSignless ? half : 2n * half) - 1n];
      if ((typeof value === "number" && !Number.isInteger(value)) || value < min || value > max)
        throw new RangeError(what + " must be an integer from " + min + " to " + max + ", not " + value);
      return bits <= 32 ? value : BigInt(value);
    };
    const plain = scalar(bits / 8, method, accept);
    const get = (view, at) => (plain.get(view, at + 8) << 64n) | view.getBigUint64(at, true);
    const set = (view, at, value) => (plain.set(view, at, value), plain.set(view, at + 8, value >> 64n));
    return bits === 128 ? { ...plain, get, set } : plain;
  }

  function scalar(size, method, accept) {
    const [getter, setter] = [DataView.prototype["get" + method], DataView.prototype["set" + method]];
    return { size, accept, get: (view, at) => getter.call(view, at, true), set: (view, at, value) => setter.call(view, at, value, true) };
  }

  const ofType = (name) => (value, what) => {
    if (typeof value !== name) throw mistyped(what, "a " + name, value);
    return value;
  };

  const SCALARS = {
    f32: scalar(4, "Float32", ofType("number")),
    f64: scalar(8, "Float64", ofType("number")),
    bool: { ...scalar(1, "Uint8", ofType("boolean")), get: (view, at) => (view.getUint8(at) & 1) === 1 },
    ptr: scalar(8, "BigUint64"),
  };
  for (const bits of [8, 16, 32, 64, 128]) {
    SCALARS["i" + bits] = integer(bits, true, bits <= 32 ? "Int" + bits : "BigInt64");
    SCALARS["u" + bits] = integer(bits, false, bits <= 32 ? "Uint" + bits : "BigUint64");
  }
  const sizeOf = (of) => of.size ?? SCALARS[of.type].size;

  function addressOf(value, what) {
    if (value === null) return 0n;
    if (typeof value === "bigint") {
      if (BigInt.asUintN(64, value) === value) return value;
      throw new RangeError(what + " must fit in 64 bits without a sign, and " + describe(value) + " does not");
    }
    if (!isView(value) && !isBuffer(value)) return undefined;
    locate(isView(value) ? value : new Uint8Array(value));
    return frame.getBigUint64(${Frame.Slots}, true);
  }

  function pointer(value, what, receiver) {
    const address = addressOf(value, what) ?? receiver.addressOfCallback?.(value, what);
    if (address !== undefined) return address;
    if (typeof value === "string") throw new TypeError(what + " is a string, whose bytes nothing would keep alive");
    const callback = receiver.addressOfCallback === undefined ? "" : ", a callback()";
    throw mistyped(what, "a typed array, a buffer, a string, a bigint" + callback + " or null", value);
  }

  function list(value, count, what) {
    if (!Array.isArray(value) && !(isView(value) && "length" in value)) throw mistyped(what, "an array", value);
    if (value.length !== count) throw new RangeError(what + " must have " + count + " elements, not " + value.length);
    return value;
  }

  // What it gives has a value for each field. Whatever a pointer points to is added to "kept".
  function accept(of, value, what, receiver, kept) {
    if (of.type === "ptr") return kept?.push(value), pointer(value, what, receiver);
    if (of.type !== "struct") return SCALARS[of.type].accept(value, what, of.isSignless);
    if (of.fields[0]?.name === undefined) list(value, of.fields.length, what);
    else if (typeof value !== "object" || value === null) throw mistyped(what, "an object", value);
    return of.fields.map(({ name, of, count }, index) => {
      const [given, field] = [value[name ?? index], "field " + (name ?? index) + " of " + what];
      if (count === undefined) return accept(of, given, field, receiver, kept);
      return Array.from(list(given, count, field), (each, at) => accept(of, each, "element " + at + " of " + field, receiver, kept));
    });
  }

  function write(of, view, at, value) {
    if (of.type !== "struct") return SCALARS[of.type].set(view, at, value);
    of.fields.forEach(({ of, offset, count }, index) => {
      if (count === undefined) write(of, view, at + offset, value[index]);
      else value[index].forEach((each, place) => write(of, view, at + offset + place * sizeOf(of), each));
    });
  }

  function read(of, view, at) {
    if (of.type !== "struct") return SCALARS[of.type].get(view, at);
    const values = of.fields.map(({ of, offset, count }) =>
      count === undefined
        ? read(of, view, at + offset)
        : Array.from({ length: count }, (_, place) => read(of, view, at + offset + place * sizeOf(of))),
    );
    return of.fields[0]?.name === undefined ? values : Object.fromEntries(of.fields.map(({ name }, index) => [name, values[index]]));
  }

  const room = ({ size }) => new DataView(new ArrayBuffer(size));

  // A pointer or a struct becomes a view where it can, so that the call keeps its memory alive.
  function argument(target, index, value) {
    const of = target.shape.params[index];
    const what = "parameter " + (index + 1) + " (" + of.type + ") of " + target.name;
    if (of.type === "struct") {
      const view = Object.assign(room(of), { kept: [] });
      write(of, view, 0, accept(of, value, what, target, view.kept));
      return view;
    }
    if (of.type === "ptr" && typeof value === "string") {
      if (!value.isWellFormed()) throw new TypeError(what + " has half of a surrogate pair, which UTF-8 cannot hold");
      return encoder.encode(value + "\\0");
    }
    return of.type === "ptr" && isBuffer(value) ? new Uint8Array(value) : accept(of, value, what, target);
  }

  function miscounted({ name, shape: { text, params } }, given) {
    const wanted = params.length + (params.length === 1 ? " argument" : " arguments");
    return new TypeError(name + " " + text + " takes " + wanted + ", and was given " + given);
  }

  function fault(owner) {
    const thrown = frame.getInt32(${Frame.Threw}, true) === 0 ? undefined : frame.getBigInt64(${Frame.Word}, true);
    const unknown = thrown === undefined ? { reason: "trap", what: "fault" } : { reason: "exception", what: "uncaught exception" };
    const site = owner.site(frame.getInt32(${Frame.Site}, true)) ?? { ...unknown, where: "" };
    return owner.error(site, site.what + (thrown === undefined ? "" : " " + thrown) + site.where, thrown);
  }

  const arrays = {
    i8: new Int8Array(buffer), u8: new Uint8Array(buffer), i16: new Int16Array(buffer), u16: new Uint16Array(buffer),
    i32: new Int32Array(buffer), u32: new Uint32Array(buffer), i64: new BigInt64Array(buffer), u64: new BigUint64Array(buffer),
    f32: new Float32Array(buffer), f64: new Float64Array(buffer),
  };
  return { ...arrays, frame, enter, enterWithViews, isView, accept, write, read, addressOf, room, argument, miscounted, fault };
}`;

/** How the usual values of one type are told, stored and loaded. `at` is an offset in the frame. */
interface StraightPath {
  isUsual(value: string): string;
  store(value: string, at: number): string;
  load(at: number): string;
}

function inArray(array: string, size: number, isUsual: (value: string) => string): StraightPath {
  return {
    isUsual,
    store: (value, at) => `${array}[${at / size}] = ${value};`,
    load: (at) => `${array}[${at / size}]`,
  };
}

const isNumber = (value: string): string => `typeof ${value} === "number"`;

function narrow(type: string, bits: number, shift: string): StraightPath {
  const spare = 32 - bits;
  return inArray(
    type,
    bits / 8,
    (value) => `${isNumber(value)} && ${value} << ${spare} ${shift} ${spare} === ${value}`,
  );
}

/** A small number is stored in halves, since making a bigint of it would cost more than the call. */
function wide(type: string, wrap: string): StraightPath {
  const isSmall = (value: string): string => `${isNumber(value)} && ${value} >>> 0 === ${value}`;
  const path = inArray(type, 8, (value) => {
    return `${isSmall(value)} || (typeof ${value} === "bigint" && BigInt.${wrap}(64, ${value}) === ${value})`;
  });
  const halves = (value: string, at: number): string => `{ u32[${at / 4}] = ${value}; u32[${at / 4 + 1}] = 0; }`;
  return {
    ...path,
    store: (value, at) => `if (${isNumber(value)}) ${halves(value, at)} else ${path.store(value, at)}`,
  };
}

function straightPaths(): Partial<Record<string, StraightPath>> {
  const isAddress = (value: string): string =>
    `typeof ${value} === "bigint" && BigInt.asUintN(64, ${value}) === ${value}`;
  return {
    ...Object.fromEntries([8, 16, 32].map((bits) => [`i${bits}`, narrow(`i${bits}`, bits, ">>")])),
    ...Object.fromEntries([8, 16, 32].map((bits) => [`u${bits}`, narrow(`u${bits}`, bits, ">>>")])),
    i64: wide("i64", "asIntN"),
    u64: wide("u64", "asUintN"),
    f32: inArray("f32", 4, isNumber),
    f64: inArray("f64", 8, isNumber),
    bool: { ...inArray("u8", 1, (value) => `typeof ${value} === "boolean"`), load: (at) => `(u8[${at}] & 1) === 1` },
    ptr: inArray("u64", 8, (value) => `isView(${value}) || (${isAddress(value)})`),
  };
}

/** Checking a value can run any JavaScript, and so other calls. Nothing goes in the frame until all are checked. */
export function callerText({ params, results, isList, signature }: Shape): string {
  const paths = straightPaths();
  const offsetOf = (slot: number): number => Frame.Slots + slot * SLOT_SIZE;
  const names = params.map((_, index) => `a${index}`);
  const checks = params.map(({ type }, index) => {
    const convert = `a${index} = glue.argument(target, ${index}, a${index});`;
    return paths[type] === undefined ? convert : `if (!(${paths[type].isUsual(names[index])})) ${convert}`;
  });
  const returnsStruct = isStruct(results.at(0));
  if (returnsStruct) checks.push("const result = glue.room(results[0]);");

  const views: string[] = [];
  const stores = slotsOf(signature).map((slot, place) => {
    const index = returnsStruct ? place - 1 : place;
    const [value, type, at] = [names[index] ?? "result", (params[index] ?? results[0]).type, offsetOf(slot)];
    if (type !== "ptr" && type !== "struct")
      return paths[type]?.store(value, at) ?? `glue.write(params[${index}], frame, ${at}, ${value});`;
    views.push(value);
    if (slot < MAX_VIEWS) return `if (typeof ${value} === "bigint") u64[${at / 8}] = ${value};`;
    checks.push(`const address${slot} = glue.addressOf(${value});`);
    return `u64[${at / 8}] = address${slot};`;
  });
  const loads = results.map(({ type }, index) =>
    returnsStruct
      ? "glue.read(results[0], result, 0)"
      : (paths[type]?.load(offsetOf(index)) ?? `glue.read(results[${index}], frame, ${offsetOf(index)})`),
  );

  return `
  "use strict";
  const { frame, enter, enterWithViews, isView, i8, u8, i16, u16, i32, u32, i64, u64, f32, f64 } = glue;
  const { owner, address, shape: { params, results } } = target;
  return function (${names.join(", ")}) {
    if (arguments.length !== ${params.length}) throw glue.miscounted(target, arguments.length);
    ${checks.join("\n    ")}
    if (target.gate === 0) throw new Error(target.name + " was called after its code was disposed");
    if (owner.isWatching) owner.before();
    try {
      f64[${Frame.Gate / 8}] = target.gate;
      f64[${Frame.Target / 8}] = address;
      ${stores.join("\n      ")}
      if (${views.length === 0 ? "enter()" : `enterWithViews(${views.join(", ")})`} === true) throw glue.fault(owner);
      return ${isList ? `[${loads.join(", ")}]` : loads.join()};
    } finally {
      if (owner.isWatching) owner.after();
    }
  };`;
}
