/** The parts of rucc's runtime that go in the very object that needs them, so that any linker will do. */
import { PERSONALITY } from "@rucc/asm/internal";
import { CompileError, Source } from "@rucc/base";
import type { Machine } from "@rucc/codegen";
import { THROW } from "@rucc/codegen/internal";
import { type DataDefinition, type Func, GlobalSymbol, type Module, parseModule } from "@rucc/ir";
import { VISIT_ROOTS } from "@rucc/ir/internal";
import { itaniumUnwinding, WINDOWS_UNWINDING } from "./unwinding.ts";

export const RUNTIME_ENTRIES = [THROW, PERSONALITY, VISIT_ROOTS];

/** The definitions of the names and of all that they need, in the names of `user`. They are not added to that. */
export function embeddedRuntime(
  user: Module,
  machine: Machine,
  wanted: readonly string[],
): { funcs: Func[]; data: DataDefinition[] } {
  const { framePointer, exceptionRegisters } = machine.system.frame;
  const [frame, exception] = [framePointer, exceptionRegisters[0]].map((reg) =>
    machine.instructions.registers.dwarfNumber(reg),
  );
  const texts =
    machine.platform.target.objectFormat === "coff" ? WINDOWS_UNWINDING : itaniumUnwinding(frame, exception);
  const items: string[] = [];
  // The loop also visits what it adds.
  const reached = new Set(wanted);
  for (const name of reached) {
    const own = user.lookup(name);
    if (own !== undefined && (own.defined || own.kind !== "function"))
      throw new CompileError(
        `exceptions and stack maps need the library's ${name}; give this symbol another name`,
        own.locate(),
      );
    const [, kind = "func", text = ""] =
      /^(?:(const) )?(.*)$/s.exec(Object.hasOwn(texts, name) ? texts[name] : "") ?? [];
    items.push(text === "" ? `declare func @${name}` : `weak comdat hidden ${kind} @${name} ${text}`);
    for (const [, used] of text.matchAll(/@(\w+)/g)) reached.add(used);
  }
  const runtime = parseModule(new Source("<runtime>", items.join("\n")));
  const moved = new Map(
    runtime.symbols.map((symbol) => {
      const name = user.names.intern(runtime.names.text(symbol.name));
      return [symbol, Object.assign(new GlobalSymbol(name, symbol.kind), symbol, { name })];
    }),
  );
  const move = (symbol: GlobalSymbol): GlobalSymbol => moved.get(symbol) as GlobalSymbol;
  const funcs = runtime.functions.map((definition) => definition.load());
  for (const func of funcs) {
    func.rename(move(func.symbol), move);
    // A debugger has no text to show for it.
    func.source = undefined;
  }
  return { funcs, data: runtime.data.map((data) => ({ ...data, symbol: move(data.symbol) })) };
}
