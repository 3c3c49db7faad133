/** The list of loaded code, in the form of gdb's JIT interface. gdb finds the list by name, and stops in a function to read it. */
import { type FunctionRef, type Program, struct } from "@rucc/builder";
import { locked, native } from "./system.ts";

const [DESCRIPTOR, NOTIFY] = ["__jit_debug_descriptor", "__jit_debug_register_code"];
export const IMAGE_SYMBOLS = [DESCRIPTOR, NOTIFY];
const VERSION = 1;
const [REGISTERED, UNREGISTERED] = [1, 2];

/** Returns a function that says whether an address is in any image. */
export function defineImages(program: Program): FunctionRef<readonly ["ptr"], "bool"> {
  const list = struct({ version: "u32", action: "u32", changed: "ptr", first: "ptr" }).offsets;
  // gdb knows the first four fields. The object file follows the entry.
  const entry = struct({ next: "ptr", previous: "ptr", file: "ptr", fileSize: "u64", start: "ptr", size: "u64" });
  const at = entry.offsets;
  const descriptor = program.global(Uint32Array.of(VERSION, 0, 0, 0, 0, 0), { name: DESCRIPTOR, align: 8 });
  // Node may have these names too.
  descriptor.symbol.visibility = "protected";
  const lock = program.global(4);

  const notify = native(program.declare(NOTIFY, [], "void", { inline: "never" }));
  program.define(notify, (f) => {
    f.fence();
  });

  program.function("addImage", ["ptr", "u64", "ptr", "u64"], "ptr", (f, start, size, file, fileSize) => {
    const added = f.call(program.import("calloc", ["u64", "u64"], "ptr"), 1, f.add(fileSize, entry.size));
    f.if(f.eq(added, null), () => {
      f.return(null);
    });
    f.copy(f.offset(added, entry.size), file, fileSize);
    f.store(f.offset(added, entry.size), added, at.file);
    f.store(fileSize, added, at.fileSize);
    f.store(start, added, at.start);
    f.store(size, added, at.size);
    locked(f, lock, () => {
      const next = f.load("ptr", descriptor, list.first);
      f.store(next, added, at.next);
      f.if(f.ne(next, null), () => {
        f.store(added, next, at.previous);
      });
      f.store(added, descriptor, list.first);
      f.store(added, descriptor, list.changed);
      f.store(f.const("u32", REGISTERED), descriptor, list.action);
      f.call(notify);
    });
    f.return(added);
  });

  program.function("removeImage", ["ptr"], "void", (f, removed) => {
    locked(f, lock, () => {
      const [next, previous] = [at.next, at.previous].map((offset) => f.load("ptr", removed, offset));
      f.store(next, f.select(f.eq(previous, null), f.offset(descriptor, list.first), f.offset(previous, at.next)));
      f.if(f.ne(next, null), () => {
        f.store(previous, next, at.previous);
      });
      f.store(removed, descriptor, list.changed);
      f.store(f.const("u32", UNREGISTERED), descriptor, list.action);
      f.call(notify);
    });
    f.call(program.import("free", ["ptr"], "void"), removed);
  });

  const find = program.declare("findImage", ["ptr"], "bool", { local: true });
  program.define(find, (f, address) => {
    const isFound = f.variable("bool", false);
    locked(f, lock, () => {
      const each = f.variable("ptr", f.load("ptr", descriptor, list.first));
      f.while(
        () => f.and(f.ne(each.get(), null), f.not(isFound.get())),
        () => {
          const offset = f.convert(f.difference(address, f.load("ptr", each.get(), at.start)), "u64");
          isFound.set(f.lt(offset, f.load("u64", each.get(), at.size)));
          each.set(f.load("ptr", each.get(), at.next));
        },
      );
    });
    f.return(isFound.get());
  });
  return find;
}
