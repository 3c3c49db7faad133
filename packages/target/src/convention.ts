/** Calling conventions as tables, and the pure functions that place arguments and results by them. */
import { alignUp, type PhysReg } from "@rucc/base/internal";

export interface Convention {
  readonly name: string;
  readonly intArgs: readonly PhysReg[];
  readonly floatArgs: readonly PhysReg[];
  /** Whether the nth argument takes the nth register of its class, whatever class those before it had. */
  readonly positional: boolean;
  /** Whether arguments over 8 bytes are passed as a pointer to a copy. */
  readonly largeByReference: boolean;
  readonly intResults: readonly PhysReg[];
  readonly floatResults: readonly PhysReg[];
  /** Where a function gives back its hidden result pointer, if it must. */
  readonly sretResult: PhysReg | undefined;
  /** Where a variadic call says how many float registers it uses, if it must. */
  readonly floatCount: PhysReg | undefined;
  readonly calleeSaved: readonly PhysReg[];
  /** What a call destroys: a mask for each register class. */
  readonly clobbers: Int32Array;
  /** The bytes that a caller leaves below the stack arguments for the callee's use. */
  readonly homeSize: number;
  /** The bytes below the stack pointer that signal handlers leave alone. */
  readonly redZone: number;
  /** The stack pointer's alignment at a call. */
  readonly stackAlign: number;
}

/** A value as a convention sees it. A `pair` is two integer words that stay together. */
export interface Shape {
  readonly kind: "int" | "float" | "pair" | "memory";
  readonly size: number;
  readonly align: number;
}

export interface Place {
  /** The registers that hold the value, the low part first. None if it is on the stack. */
  readonly registers: readonly PhysReg[];
  /** On the stack, its distance above the stack pointer at the call. */
  readonly offset: number;
}

export interface Placement {
  readonly places: readonly Place[];
  /** How many registers of each class are taken. */
  readonly intCount: number;
  readonly floatCount: number;
  /** The size of the argument area, with the home area. */
  readonly stackSize: number;
}

const WORD = 8;
const ON_STACK: readonly PhysReg[] = [];

/** Where arguments go. Those that the convention passes by reference must already be pointers. */
export function placeArguments(convention: Convention, shapes: readonly Shape[]): Placement {
  return place(shapes, convention.intArgs, convention.floatArgs, convention.positional, convention.homeSize);
}

/** Where results go, or undefined if they do not all fit in registers. */
export function placeResults(convention: Convention, shapes: readonly Shape[]): Placement | undefined {
  const placement = place(shapes, convention.intResults, convention.floatResults, false, 0);
  return placement.stackSize === 0 ? placement : undefined;
}

function place(
  shapes: readonly Shape[],
  ints: readonly PhysReg[],
  floats: readonly PhysReg[],
  positional: boolean,
  homeSize: number,
): Placement {
  const places: Place[] = [];
  let intCount = 0;
  let floatCount = 0;
  let stackSize = homeSize;
  for (const { kind, size, align } of shapes) {
    if (positional) intCount = floatCount = Math.min(places.length, ints.length);
    if (kind === "int" && intCount < ints.length) {
      places.push({ registers: [ints[intCount++]], offset: 0 });
    } else if (kind === "float" && floatCount < floats.length) {
      places.push({ registers: [floats[floatCount++]], offset: 0 });
    } else if (kind === "pair" && intCount + 2 <= ints.length) {
      places.push({ registers: [ints[intCount++], ints[intCount++]], offset: 0 });
    } else {
      // A pair that finds one register left goes wholly here, and leaves that register for a later argument.
      const offset = alignUp(stackSize, Math.max(align, WORD));
      places.push({ registers: ON_STACK, offset });
      stackSize = offset + alignUp(size, WORD);
    }
  }
  return { places, intCount, floatCount, stackSize };
}
