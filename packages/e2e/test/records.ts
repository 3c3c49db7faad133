/** Functions that take a record of bytes and change it, run natively and in the interpreter. */
import fs from "node:fs";
import path from "node:path";
import { run } from "./native.ts";

export const FIELD_SIZE = 16;

export const HOST = { target: undefined, compiler: "gcc", emulator: [] };
/** It has every extension, whatever the host has. */
export const EMULATED_X86_64 = { ...HOST, target: "x86_64-linux-gnu", emulator: ["qemu-x86_64", "-cpu", "max"] };
export const EMULATED_AARCH64 = {
  target: "aarch64-linux-gnu",
  compiler: "aarch64-linux-gnu-gcc",
  emulator: ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"],
};
export const EMULATED_RISCV64 = {
  target: "riscv64-linux-gnu",
  compiler: "riscv64-linux-gnu-gcc",
  emulator: ["qemu-riscv64", "-L", "/usr/riscv64-linux-gnu"],
};

/** The record after each of the calls, which name a function of the object by its `number` among `names`. */
export function runRecords({ compiler, emulator }, folder, names, object, calls) {
  const size = calls[0].record.length;
  const [table, code, program] = ["table.c", "code.o", "program"].map((name) => path.join(folder, name));
  fs.writeFileSync(table, `typedef void f(void);\nf ${names};\nf *const patterns[] = { ${names} };\n`);
  fs.writeFileSync(code, object);
  const runner = path.join(import.meta.dirname, "records.c");
  run([compiler, `-DFIELD_COUNT=${size / FIELD_SIZE}`, runner, table, code, "-lm", "-o", program]);
  const input = Buffer.concat(
    calls.flatMap(({ number, record }) => [Buffer.from(Uint32Array.of(number).buffer), record]),
  );
  const output = run([...emulator, program], { input, encoding: undefined });
  return calls.map((_, index) => output.subarray(index * size, (index + 1) * size));
}

/** The record afterwards, or undefined if the behaviour is undefined. A trap zeroes it. */
export function interpretRecord(interpreter, name, record) {
  const { memory } = interpreter;
  const address = memory.allocate(record.length);
  memory.write(address, record);
  try {
    interpreter.call(name, [address]);
    return Buffer.from(memory.read(address, record.length));
  } catch (error) {
    if (error.name !== "ExecutionError") throw error;
    return error.reason === "trap" ? Buffer.alloc(record.length) : undefined;
  } finally {
    memory.free(address);
  }
}
