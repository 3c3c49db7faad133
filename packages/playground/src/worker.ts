/** Compiles and interprets, where the page can end it at any time. */
import { Killed, runMain, type Surroundings } from "@rucc/driver/libc";
import { compileModule, type CompileOptions } from "@rucc/module";
import { traceModule } from "@rucc/module/internal";
import { formatFunctions } from "@rucc/viewer/internal";
import type { Input, Reply, Request } from "./protocol.ts";
import { faultOf, readModule } from "./read.ts";

/** An endless loop that prints must not flood the page. */
const MAX_OUTPUT = 50_000;
/** The builder's own frames come before the script's. */
Error.stackTraceLimit = 100;

function reply(message: Reply): void {
  postMessage(message);
}

function optionsOf({ target, level, regalloc, compareRegalloc }: Input): CompileOptions {
  const chosen = { regalloc: regalloc || undefined, compareRegalloc: compareRegalloc || undefined };
  return { target, level: Number(level) as CompileOptions["level"], ...chosen };
}

const ignore = (): void => undefined;

function compile(input: Input): Reply {
  const [module, options] = [readModule(input, ignore), optionsOf(input)];
  const began = performance.now();
  const assembly = compileModule(module, { ...options, emit: "assembly" });
  const milliseconds = performance.now() - began;
  return { kind: "compiled", assembly, milliseconds, viewer: formatFunctions(traceModule(module, options)) };
}

function link(input: Input): Reply {
  const bytes = compileModule(readModule(input, ignore), { ...optionsOf(input), emit: "executable" });
  return { kind: "linked", bytes: bytes.slice() };
}

function run(input: Input): Reply {
  let printed = 0;
  const print = (text: string): void => {
    if (printed > MAX_OUTPUT) return;
    const room = MAX_OUTPUT - printed;
    printed += text.length;
    reply({ kind: "output", text: printed > MAX_OUTPUT ? `${text.slice(0, room)}\n[The rest is not shown.]\n` : text });
  };
  const decoder = new TextDecoder();
  const terminal: Surroundings = {
    environment: () => [],
    shortName: (name) => name,
    isTerminal: () => true,
    write(_, bytes) {
      print(decoder.decode(bytes, { stream: true }));
      return bytes.length;
    },
    read: () => 0,
  };
  try {
    return { kind: "ended", how: `Exited with ${runMain(readModule(input, print), ["the program"], terminal)}.` };
  } catch (error) {
    if (error instanceof Killed) return { kind: "ended", how: `Ended by ${error.signal}.` };
    throw error;
  }
}

addEventListener("message", ({ data: { task, input } }: MessageEvent<Request>) => {
  try {
    reply({ compile, link, run }[task](input));
  } catch (error) {
    reply({ kind: "failed", fault: faultOf(error) });
  }
});
