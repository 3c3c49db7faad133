/** `<stdlib.h>` but for its conversions, with `<assert.h>` and `<errno.h>`. */
import { ExecutionError, signature, Type } from "@rucc/ir";
import { undefinedBehaviour } from "@rucc/ir/internal";
import { inUtf8 } from "./bytes.ts";
import { Errno, Exit, type Process } from "./process.ts";
import type { Functions } from "./prototype.ts";
import { Killed } from "./surroundings.ts";

export function generalFunctions(program: Process): Functions {
  const abs = (value: bigint): bigint => (value < 0n ? -value : value);
  return {
    ...allocation(program),
    ...sorting(program),
    ...ending(program),
    "int abs(int)": abs,
    "long labs(long)": abs,
    "llong llabs(llong)": abs,
    "ptr __errno_location|__error|_errno()": () => program.errno,
  };
}

function allocation(program: Process): Functions {
  const sizes = new Map<bigint, bigint>();
  const allocate = (size: bigint, align = 16n): bigint => {
    try {
      const address = program.memory.allocate(Number(size), Number(align));
      sizes.set(address, size);
      return address;
    } catch (error) {
      if (!(error instanceof ExecutionError || error instanceof RangeError)) throw error;
      program.setErrno(Errno.NoMemory);
      return 0n;
    }
  };
  const sizeAt = (address: bigint): bigint => {
    const size = sizes.get(address);
    if (size === undefined) throw undefinedBehaviour("freeing what is not a live heap object");
    return size;
  };
  const free = (address: bigint): void => {
    if (address === 0n) return;
    sizeAt(address);
    sizes.delete(address);
    program.memory.free(address);
  };
  const duplicate = (source: bigint, limit?: bigint): bigint => {
    const text = program.string(source, limit);
    const copy = allocate(BigInt(text.length + 1));
    if (copy !== 0n) program.write(copy, text);
    return copy;
  };
  return {
    "ptr malloc(size)": allocate,
    "ptr calloc(size, size)": (count: bigint, size: bigint) => allocate(count * size),
    "ptr aligned_alloc(size, size)": (align: bigint, size: bigint) => {
      if (align > 0n && align <= 2 ** 31 && (align & (align - 1n)) === 0n) return allocate(size, align);
      program.setErrno(Errno.Invalid);
      return 0n;
    },
    "ptr realloc(ptr, size)": (old: bigint, size: bigint) => {
      if (old === 0n) return allocate(size);
      const kept = program.memory.read(old, Math.min(Number(sizeAt(old)), Number(size)));
      const moved = size === 0n ? 0n : allocate(size);
      if (moved === 0n && size > 0n) return 0n;
      program.memory.write(moved, kept);
      free(old);
      return moved;
    },
    "void free(ptr)": free,
    "ptr strdup|_strdup(ptr)": duplicate,
    "ptr strndup(ptr, size)": duplicate,
  };
}

function sorting(program: Process): Functions {
  const comparison = signature([Type.Ptr, Type.Ptr], [Type.I32]);
  const compare = (comparator: bigint, a: bigint, b: bigint): number =>
    Number(program.interpreter.callBack(comparator, comparison, [a, b])[0]);
  return {
    // It is stable, as glibc's merge sort is.
    "void qsort(ptr, size, size, ptr)": (base: bigint, count: bigint, size: bigint, comparator: bigint) => {
      if (program.read(base, count * size) === "") return;
      const elements = Array.from({ length: Number(count) }, (_, index) => base + BigInt(index) * size);
      elements.sort((a, b) => compare(comparator, a, b));
      program.write(base, elements.map((element) => program.read(element, size)).join(""));
    },
    "ptr bsearch(ptr, ptr, size, size, ptr)": (
      key: bigint,
      base: bigint,
      count: bigint,
      size: bigint,
      comparator: bigint,
    ) => {
      for (let low = 0n, high = count; low < high;) {
        const middle = (low + high) / 2n;
        const order = compare(comparator, key, base + middle * size);
        if (order === 0) return base + middle * size;
        if (order < 0) high = middle;
        else low = middle + 1n;
      }
      return 0n;
    },
  };
}

function ending(program: Process): Functions {
  const abort = (): never => {
    throw new Killed("SIGABRT");
  };
  const failAssertion = (condition: bigint, file: bigint, line: bigint, func = 0n): never => {
    const name = inUtf8(program.name);
    const place = [name, `${program.string(file)}:${line}`, ...(func === 0n ? [] : [program.string(func)])];
    program.stderr.write(`${place.join(": ")}: Assertion \`${program.string(condition)}' failed.\n`);
    return abort();
  };
  return {
    "void exit(int)": (status: bigint) => program.exit(status),
    "void _Exit|_exit(int)": (status: bigint) => {
      throw new Exit(status);
    },
    "int atexit(ptr)": (handler: bigint) => {
      program.exitHandlers.push(handler);
      return 0;
    },
    "void abort()": abort,
    "void __assert_fail(ptr, ptr, int, ptr)": failAssertion,
    "void __assert_rtn(ptr, ptr, int, ptr)": (func: bigint, file: bigint, line: bigint, condition: bigint) =>
      failAssertion(condition, file, line, func),
    "void _assert(ptr, ptr, int)": failAssertion,
  };
}
