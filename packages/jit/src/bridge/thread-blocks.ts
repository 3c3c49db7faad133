/**
 * Each thread's copy of a module's thread-locals. Only the system's loader can give out real ones.
 *
 * A module has a key, and a list of its blocks. A thread that ends leaves its block for the next, so that none is freed
 * before the module is, and the list needs no lock.
 */
import { type Program, struct } from "@rucc/builder";
import { native, type System } from "./system.ts";

/** Takes a module's record, and gives this thread's memory. */
export const THREAD_BLOCK = "__rucc_thread_block";
/** The record. A block starts as the `filled` bytes of the template, and then zeros. */
export const ThreadRecord = { Key: 0, Blocks: 8, Size: 16, Align: 24, Filled: 32, Template: 40, End: 48 } as const;

export function defineThreadBlocks(program: Program, system: System): void {
  const block = struct({ next: "ptr", isTaken: "u32", memory: "ptr" });
  const at = block.offsets;
  const { keyFunctions } = system;

  const vacate = program.declare("vacateBlock", ["ptr"], "void", { local: true });
  program.define(vacate, (f, own) => {
    f.atomicStore(f.const("u32", 0), f.offset(own, at.isTaken), "release");
  });

  const take = program.declare("takeBlock", ["ptr"], "ptr", { local: true, cold: true });
  program.define(take, (f, record) => {
    const first = f.offset(record, ThreadRecord.Blocks);
    const each = f.variable("ptr", f.atomicLoad("ptr", first));
    f.while(
      () => f.ne(each.get(), null),
      () => {
        f.if(f.eq(f.atomic("exchange", f.offset(each.get(), at.isTaken), f.const("u32", 1)), 0), () => {
          f.return(each.get());
        });
        each.set(f.load("ptr", each.get(), at.next));
      },
    );
    const align = f.load("u64", record, ThreadRecord.Align);
    const size = f.add(f.add(f.load("u64", record, ThreadRecord.Size), align), block.size);
    const added = f.call(program.import("calloc", ["u64", "u64"], "ptr"), 1, size);
    f.if(f.eq(added, null), () => {
      f.call(program.import("abort", [], "void", { noReturn: true }));
    });
    const after = f.offset(added, block.size);
    f.store(f.offset(after, f.and(f.sub(align, f.convert(after, "u64")), f.sub(align, 1))), added, at.memory);
    f.store(f.const("u32", 1), added, at.isTaken);
    f.loop(() => {
      const next = f.atomicLoad("ptr", first);
      f.store(next, added, at.next);
      f.if(f.compareExchange(first, next, added)[1], () => {
        f.return(added);
      });
    });
  });

  const find = native(program.declare(THREAD_BLOCK, ["ptr"], "ptr"));
  program.define(find, (f, record) => {
    const key = f.load("u64", record, ThreadRecord.Key);
    const known = f.call(program.import(keyFunctions.get, ["u64"], "ptr"), key);
    f.if(f.likely(f.ne(known, null)), () => {
      f.return(f.load("ptr", known, at.memory));
    });
    const taken = f.call(take, record);
    const memory = f.load("ptr", taken, at.memory);
    f.fill(memory, 0, f.load("u64", record, ThreadRecord.Size));
    f.copy(memory, f.load("ptr", record, ThreadRecord.Template), f.load("u64", record, ThreadRecord.Filled));
    f.call(program.import(keyFunctions.set, ["u64", "ptr"], "i32"), key, taken);
    f.return(memory);
  });

  program.function("threadBlock", ["ptr"], "ptr", (f, record) => {
    f.return(f.call(find, record));
  });

  program.function("startThreadBlocks", ["ptr"], "bool", (f, record) => {
    f.return(system.createKey(f, program, f.offset(record, ThreadRecord.Key), vacate));
  });

  program.function("freeThreadBlocks", ["ptr"], "void", (f, record) => {
    f.call(program.import(keyFunctions.delete, ["u64"], "i32"), f.load("u64", record, ThreadRecord.Key));
    const each = f.variable("ptr", f.load("ptr", record, ThreadRecord.Blocks));
    f.while(
      () => f.ne(each.get(), null),
      () => {
        const next = f.load("ptr", each.get(), at.next);
        f.call(program.import("free", ["ptr"], "void"), each.get());
        each.set(next);
      },
    );
  });
}
