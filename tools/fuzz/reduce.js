// `pnpm reduce`: shrinks an IR file for as long as a command finds it interesting. See docs/fuzzing.md.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { Command } from "commander";
import { CompileError, importLlvm, parseModule, printModule, Source, verifyModule } from "rucc";
import { LLVM } from "./llvm-edits.js";
import { RIR } from "./rir-edits.js";
import { shrink } from "./search.js";

// pnpm starts a script in the project's root, and the user's paths are from where they stood.
process.chdir(process.env.INIT_CWD ?? ".");

const command = new Command("pnpm reduce")
  .usage("[options] FILE -- COMMAND...")
  .description("Shrinks an IR file, and writes the result beside it as NAME.reduced.rir or NAME.reduced.ll.")
  .argument("<FILE>", "a .rir or .ll file")
  .argument("<COMMAND...>", "is given a candidate's path as its last argument, and exits with 0 if that is interesting")
  .option("--timeout <seconds>", "a command that takes longer has said no", Number, 10)
  .parse();
const [input, test] = command.processedArgs;
const { timeout } = command.opts();
const { dir, name, ext } = path.parse(input);
const fail = (message) => command.error(`error: ${message}`);

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "rucc-reduce-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true, force: true }));

function isInteresting(format, text, stdio = "ignore") {
  const candidate = path.join(scratch, `candidate${format.extension}`);
  fs.writeFileSync(candidate, text);
  // Unlike Node's own limit, `timeout` also ends what the command has started, such as a program that now loops.
  return spawnSync("timeout", ["--signal=KILL", String(timeout), ...test, candidate], { stdio }).status === 0;
}

/** rucc's own IR is the better to shrink, so LLVM's is kept only if the fault is lost on the way. */
function chooseFormat(text) {
  if (ext === RIR.extension) {
    verifyModule(parseModule(new Source(input, text)));
    return [RIR, text];
  }
  let imported;
  try {
    imported = printModule(importLlvm(new Source(input, text)));
  } catch {
    // This may be the very fault.
  }
  if (imported !== undefined && RIR.isValid(imported) && isInteresting(RIR, imported)) return [RIR, imported];
  if (!LLVM.isValid(text)) fail(`${input} must stay LLVM IR to be interesting, and llvm-as-19 does not accept it`);
  return [LLVM, text];
}

function reduce() {
  const given = [RIR, LLVM].find(({ extension }) => extension === ext) ?? fail(`${input} is neither .rir nor .ll`);
  if (!(timeout > 0)) fail("--timeout takes a number of seconds above zero");
  const original = new TextDecoder().decode(fs.readFileSync(input));
  if (!isInteresting(given, original, ["ignore", "inherit", "inherit"]))
    fail(`${input} is not interesting to begin with: the command must exit with 0 within ${timeout} s`);

  const [format, start] = chooseFormat(original);
  const output = path.join(dir, `${name}.reduced${format.extension}`);
  if (fs.existsSync(output) && fs.realpathSync(output) === fs.realpathSync(input)) fail(`${output} is the input`);
  // Each step is saved whole, so the search can be stopped at any time.
  const save = (text) => {
    const draft = `${output}.${process.pid}`;
    fs.writeFileSync(draft, text);
    fs.renameSync(draft, output);
    console.log(`${output}: ${text.trimEnd().split("\n").length} lines, ${Buffer.byteLength(text)} bytes`);
  };
  save(start);
  for (const text of shrink(format, start, (candidate) => isInteresting(format, candidate))) save(text);
}

try {
  reduce();
} catch (error) {
  if (error instanceof CompileError) command.error(error.format());
  if (error.syscall !== undefined) fail(error.message);
  throw error;
}
