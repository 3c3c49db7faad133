/** Every RISC-V form, written as an object and as text. GNU as must make the same bytes and relocations of the text. */
import { Interner, Source } from "@rucc/base";
import { detailOf, Policy, policyOf, Random } from "@rucc/base/internal";
import { Address, MachineFunc, parseFunc } from "@rucc/mir";
import { AddressKind } from "@rucc/mir/internal";
import { riscv64 } from "@rucc/target";
import { Flow, RegClass, rv } from "@rucc/target/internal";
import { expect, test } from "vitest";
import { bothWays, facts } from "../../asm/test/assemble.ts";

const machine = { instructions: riscv64.instructions(), convention: riscv64.LP64D };
const { forms } = machine.instructions;
const names = new Interner();
const [SYMBOL, THREAD_LOCAL] = ["symbol", "local"].map((name) => names.intern(name));
const range = (count) => Array.from({ length: count }, (_, index) => index);
const ROUNDS = 400;

/** Half are among the eight that most compressed instructions can name. */
const REGISTERS = {
  [RegClass.Int]: [
    [...rv.AS.slice(0, 6), ...rv.SS.slice(0, 2)],
    [...rv.AS, ...rv.TS, ...rv.SS, rv.RA, rv.SCRATCH],
  ],
  [RegClass.Float]: [
    [...rv.FAS.slice(0, 6), ...rv.FSS.slice(0, 2)],
    [...rv.FAS, ...rv.FTS, ...rv.FSS],
  ],
};
const register = (random, regClass) => random.pick(random.pick(REGISTERS[regClass]));

/** On both sides of each limit of a compressed instruction. */
const EDGES = [0, 32, 64, 128, 256, 512, 1024, 2048, 0xf_ffe0, 0x10_0000].flatMap((edge) =>
  [-16, -8, -4, -1, 0, 1, 4].flatMap((step) => [edge + step, step - edge]),
);

function number(random, { min, max }) {
  const edges = EDGES.filter((value) => value >= min && value <= max);
  return random.chance(0.5) ? random.pick(edges) : Math.min(random.below(64) << random.below(4), max);
}

const fieldOf = (form, kind) => form.words.flatMap(({ pieces }) => pieces).find((piece) => piece.kind === kind);

function randomAddress(random, func, form) {
  if (fieldOf(form, "high") === undefined) {
    const base = random.chance(0.3) ? rv.SP : register(random, RegClass.Int);
    return new Address().set(AddressKind.Register, base, number(random, { min: -2048, max: 2047 }));
  }
  const entries =
    form.name === "ld_near"
      ? [
          [AddressKind.Got, SYMBOL],
          [AddressKind.Tls, THREAD_LOCAL],
        ]
      : [];
  return new Address().set(...random.pick([[AddressKind.Symbol, SYMBOL, random.below(9999) - 99], ...entries]));
}

function add(func, form, random) {
  const inst = func.createInst(form);
  const first =
    form.name === "lea" && random.chance(0.3) ? rv.SP : register(random, form.operands[0]?.regClass ?? RegClass.Int);
  const regs = form.operands.map(({ regClass, constraint }, index) => {
    if (policyOf(constraint) === Policy.Fixed) return detailOf(constraint);
    const repeats = regClass === form.operands[0].regClass && random.chance(0.4);
    return index === 0 || repeats ? first : register(random, regClass);
  });
  form.operands.forEach(({ constraint }, index) =>
    func.addOperand(regs[policyOf(constraint) === Policy.Reuse ? detailOf(constraint) : index], constraint),
  );
  if (form.hasAddress) func.addAddress(randomAddress(random, func, form));
  if (form.hasSymbol) func.setSymbol(inst, form.name === "call_tls" ? THREAD_LOCAL : SYMBOL);
  if (form.immediate) func.setImmediate(inst, number(random, fieldOf(form, "immediate").immediate));
  func.insertInst(inst, func.entry);
}

/** The bytes and the relocations. GNU as also has one for each branch, names its labels in its own way, and pads the end. */
function essence(dump) {
  const bytes = [...dump.replace(/.*\tc\.(unimp|addi\tzero,0)\n$/, "").matchAll(/^ +(\w+):\t(\w+) +\t(\S+)/gm)].map(
    (match) => match.slice(1).join(" "),
  );
  const relocations = [...dump.matchAll(/\t(\w+): R_RISCV_(\w+)\t(\S+)/g)]
    .filter(([, , , symbol]) => !symbol.startsWith(".L"))
    .map((match) => match.slice(1).join(" "));
  const lowParts = dump.match(/\w+: R_RISCV_PCREL_LO12_\w/g) ?? [];
  return [...bytes, ...relocations, ...lowParts];
}

function expectSame(func, atLeast) {
  const write = (emitter) => emitter.addFunction(func, { symbol: facts(names, "f") });
  const { ours, theirs } = bothWays(write, ["-drz", "-Mno-aliases"], names, "riscv64-linux-gnu");
  const [left, right] = [ours, theirs].map(essence);
  const first = left.findIndex((line, index) => line !== right[index]);
  expect(left[first]).toBe(right[first]);
  expect(left.length).toBe(right.length);
  expect(left.length).toBeGreaterThan(atLeast);
  return ours;
}

const parse = (text) => parseFunc(new Source("f.mir", `mfunc @f {\n${text}\nrv.ret\n}`), names, machine);

test("every form, with random registers and addresses and with edge immediates", () => {
  const random = new Random(1);
  const func = new MachineFunc(names.intern("f"), machine.instructions, machine.convention);
  func.allocated = true;
  func.placeBlock(func.createBlock());
  const encodable = forms.filter(({ words, flow }) => words.length > 0 && flow !== Flow.Jump && flow !== Flow.Branch);
  for (const form of encodable) range(ROUNDS).forEach(() => add(func, form, random));
  const compressed = new Set(expectSame(func, encodable.length * ROUNDS).match(/\tc\.\w+/g));
  // RV64C has 38 with c.unimp. Jumps and padding are below.
  expect(compressed.size).toBe(36);
});

// GNU as leaves the far `jump` to the linker, so emulated.test.ts runs that.
test.each([100, 3000])("every branch, forward and back, among %i blocks", (count) => {
  const random = new Random(count);
  const branches = forms.filter(({ flow }) => flow === Flow.Branch);
  const blocks = range(count).map((block) => {
    const { name, operands } = branches[block % branches.length];
    const inputs = operands.map(() => `$${riscv64.REGS.name(register(random, RegClass.Int))}`);
    const other = random.chance(0.7) ? block + 1 : random.below(count);
    const branch = `rv.${name} ${[...inputs, `b${random.below(count)}`, `b${other}`].join(", ")}`;
    return `b${block}:\n${random.chance(0.2) ? `rv.j b${other}` : branch}\n`;
  });
  expectSame(parse(`${blocks.join("")}b${count}:`), 0.8 * count);
});

test.each([
  ["$a0 = rv.addi $a1, 2048", "addi cannot hold this immediate"],
  ["$a0 = rv.slliw $a1, 32", "slliw cannot hold this immediate"],
  ["$a0 = rv.ld [$a1 + 2048]", "ld cannot hold this address"],
  ["$a0 = rv.ld [$a1 + $a2*4]", "ld cannot hold this address"],
  ["$a0 = rv.ld [@f]", "ld cannot hold this address"],
  [`rv.beqz $a0, far, next\nnext:\n${"rv.fence\n".repeat(2 ** 18)}rv.j far\nfar:`, "cannot reach its target"],
])("what an instruction cannot hold is refused (%#)", (line, message) => {
  expect(() => expectSame(parse(`b:\n${line}`), 0)).toThrow(message);
});
