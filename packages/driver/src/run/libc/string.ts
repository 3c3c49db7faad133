/** `<string.h>`. A comparison gives the difference of the first bytes that differ, as glibc's does on x86-64. */
import { undefinedBehaviour } from "@rucc/ir/internal";
import type { Process } from "./process.ts";
import type { Functions } from "./prototype.ts";

export function stringFunctions(program: Process): Functions {
  const length = (text: bigint, limit?: bigint): bigint => BigInt(program.string(text, limit).length);
  const move = (to: bigint, from: bigint, size: bigint): bigint => {
    program.memory.write(to, program.memory.read(from, Number(size)));
    return to;
  };
  const copy = (to: bigint, from: bigint, size: bigint): bigint => {
    if (to !== from && to < from + size && from < to + size)
      throw undefinedBehaviour("copying between bytes that overlap");
    return move(to, from, size);
  };
  const fill = (to: bigint, byte: bigint, size: bigint): bigint => {
    program.memory.write(to, program.memory.read(to, Number(size)).fill(Number(byte & 0xffn)));
    return to;
  };
  const append = (to: bigint, from: bigint, limit?: bigint): bigint => {
    program.write(to + length(to), `${program.string(from, limit)}\0`);
    return to;
  };
  const compare = (a: bigint, b: bigint, limit: bigint | number, endsAtZero: boolean): number => {
    for (let offset = 0n; offset < limit; offset++) {
      const [left, right] = [program.byte(a + offset), program.byte(b + offset)];
      if (left !== right || (endsAtZero && left === 0)) return left - right;
    }
    return 0;
  };
  const find = (start: bigint, wanted: bigint, limit: bigint | number, endsAtZero: boolean): bigint => {
    for (let offset = 0n; offset < limit; offset++) {
      const byte = program.byte(start + offset);
      if (byte === Number(wanted & 0xffn)) return start + offset;
      if (endsAtZero && byte === 0) break;
    }
    return 0n;
  };
  /** How many bytes at the start are in the set, or how many are not. */
  const span = (text: bigint, set: bigint, inside: boolean): bigint => {
    const members = program.string(set);
    return BigInt(program.readWhile(text, (character) => members.includes(character) === inside).length);
  };
  let nextToken = 0n;

  return {
    "ptr memcpy(ptr, ptr, size)": copy,
    "ptr memmove(ptr, ptr, size)": move,
    "ptr memset(ptr, int, size)": fill,
    "int memcmp|bcmp(ptr, ptr, size)": (a: bigint, b: bigint, size: bigint) => compare(a, b, size, false),
    "ptr memchr(ptr, int, size)": (start: bigint, byte: bigint, size: bigint) => find(start, byte, size, false),

    "size strlen(ptr)": length,
    "size strnlen(ptr, size)": length,
    "int strcmp(ptr, ptr)": (a: bigint, b: bigint) => compare(a, b, Infinity, true),
    "int strncmp(ptr, ptr, size)": (a: bigint, b: bigint, limit: bigint) => compare(a, b, limit, true),
    "ptr strcpy(ptr, ptr)": (to: bigint, from: bigint) => copy(to, from, length(from) + 1n),
    "ptr stpcpy(ptr, ptr)": (to: bigint, from: bigint) => copy(to, from, length(from) + 1n) + length(from),
    "ptr strncpy(ptr, ptr, size)": (to: bigint, from: bigint, size: bigint) => {
      const copied = length(from, size);
      fill(to + copied, 0n, size - copied);
      return copy(to, from, copied);
    },
    "ptr strcat(ptr, ptr)": append,
    "ptr strncat(ptr, ptr, size)": append,

    "ptr strchr(ptr, int)": (text: bigint, byte: bigint) => find(text, byte, Infinity, true),
    "ptr strrchr(ptr, int)": (text: bigint, byte: bigint) => {
      const index = `${program.string(text)}\0`.lastIndexOf(String.fromCharCode(Number(byte & 0xffn)));
      return index === -1 ? 0n : text + BigInt(index);
    },
    "ptr strstr(ptr, ptr)": (text: bigint, wanted: bigint) => {
      const size = length(wanted);
      for (let at = text; ; at++) {
        if (compare(at, wanted, size, true) === 0) return at;
        if (program.byte(at) === 0) return 0n;
      }
    },
    "size strspn(ptr, ptr)": (text: bigint, set: bigint) => span(text, set, true),
    "size strcspn(ptr, ptr)": (text: bigint, set: bigint) => span(text, set, false),
    "ptr strpbrk(ptr, ptr)": (text: bigint, set: bigint) => {
      const found = text + span(text, set, false);
      return program.byte(found) === 0 ? 0n : found;
    },
    "ptr strtok(ptr, ptr)": (text: bigint, separators: bigint) => {
      const from = text === 0n ? nextToken : text;
      const start = from + span(from, separators, true);
      nextToken = start + span(start, separators, false);
      if (nextToken === start) return 0n;
      if (program.byte(nextToken) !== 0) program.write(nextToken++, "\0");
      return start;
    },
  };
}
