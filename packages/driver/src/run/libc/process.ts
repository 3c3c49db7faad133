/**
 * The state that the C library keeps for one program. Throughout this folder a C string is a JavaScript string with
 * one character for each byte.
 */
import { type Interpreter, type Memory, type Module, signature, Type } from "@rucc/ir";
import { TargetInfo } from "@rucc/target";
import { TRIPLES } from "@rucc/target/internal";
import { bytesOf, stringOf } from "./bytes.ts";
import { InputStream, OutputStream } from "./stream.ts";
import type { Surroundings } from "./surroundings.ts";

const C_TYPES: Record<string, Type> = { i32: Type.I32, i64: Type.I64, f64: Type.F64, f80: Type.F80, f128: Type.F128 };

export enum Errno {
  NoMemory = 12,
  Invalid = 22,
  Domain = 33,
  Range = 34,
}

/** Thrown through the interpreter when the program has exited. */
export class Exit extends Error {
  readonly code: number;

  constructor(status: bigint) {
    super(`the program exited with ${status & 0xffn}`);
    this.code = Number(status & 0xffn);
  }
}

export class Process {
  readonly name: string;
  /** Whether an argument of over 8 bytes is passed by its address. */
  readonly largeByReference: boolean;
  /** C's `long`. */
  readonly long: Type;
  readonly longDouble: Type;
  /** These are there once `attach` has been called. */
  interpreter!: Interpreter;
  memory!: Memory;
  errno = 0n;
  readonly stdin: InputStream;
  readonly stdout: OutputStream;
  readonly stderr: OutputStream;
  readonly exitHandlers: bigint[] = [];
  private isDestroying = false;

  constructor(module: Module, name: string, system: Surroundings) {
    this.name = system.shortName(name);
    this.stdin = new InputStream(system, 0);
    this.stdout = new OutputStream(system, 1);
    this.stderr = new OutputStream(system, 2);
    const target = TargetInfo.find(module.triple ?? TRIPLES[0]);
    this.largeByReference = target?.convention?.largeByReference ?? false;
    this.longDouble = C_TYPES[target?.scalarOf("long double") ?? "f80"];
    this.long = C_TYPES[target?.scalarOf("long") ?? "i64"];
  }

  attach(interpreter: Interpreter): void {
    this.interpreter = interpreter;
    this.memory = interpreter.memory;
    this.errno = this.memory.allocate(4);
  }

  setErrno(errno: Errno): void {
    this.memory.store(Type.I32, this.errno, errno);
  }

  byte(address: bigint): number {
    return this.memory.read(address, 1)[0];
  }

  read(address: bigint, size: bigint): string {
    return stringOf(this.memory.read(address, Number(size)));
  }

  write(address: bigint, text: string): void {
    this.memory.write(address, bytesOf(text));
  }

  /** The bytes before the next zero, but no more than `limit`. */
  string(address: bigint, limit: bigint | number = Infinity): string {
    return this.readWhile(address, () => true, limit);
  }

  /** Reads no further than it must, so a search costs only what it passes, and an array need not end in a zero. */
  readWhile(address: bigint, accepts: (character: string) => boolean, limit: bigint | number = Infinity): string {
    let length = 0n;
    for (; length < limit; length++) {
      const byte = this.byte(address + length);
      if (byte === 0 || !accepts(String.fromCharCode(byte))) break;
    }
    return this.read(address, length);
  }

  newString(text: string): bigint {
    const address = this.memory.allocate(text.length + 1);
    this.write(address, text);
    return address;
  }

  exit(status: bigint): never {
    for (let handler; (handler = this.exitHandlers.pop()) !== undefined;) {
      this.interpreter.callBack(handler, signature([]), []);
    }
    // A destructor may call exit too.
    if (!this.isDestroying) {
      this.isDestroying = true;
      this.interpreter.runInitializers("destructor");
    }
    this.stdout.flush();
    throw new Exit(status);
  }
}
