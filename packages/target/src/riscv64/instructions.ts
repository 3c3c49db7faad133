/** The RISC-V instruction table: RV64GC. form.ts has the notation. A row of one instruction has its mnemonic for a name. */
import { Flow, InstructionSet, Purity } from "../instruction-set.ts";
import type { SpelledOptions } from "../spelled-form.ts";
import { Major, opcode, rd, rs1, rs2 } from "./encoding.ts";
import { RvForm } from "./form.ts";
import { REGS, TS } from "./registers.ts";

type Row = (name: string, text: string, opcodes: number | readonly number[], options?: SpelledOptions) => void;

/** The numbers of the registers that rows name outright. */
const [RA, SP, TP, T0, T1, T2, A0, T3] = [1, 2, 4, 5, 6, 7, 10, 28];
const PURE = { purity: Purity.Value };
const ADDI = opcode(Major.Immediate);
const immediate = (value: number): number => value << 20;

function integers(form: Row): void {
  // prettier-ignore
  const both: Record<string, [funct3: number, funct7?: number]> = {
    add: [0], sub: [0, 0x20], sll: [1], srl: [5], sra: [5, 0x20],
    mul: [0, 1], div: [4, 1], divu: [5, 1], rem: [6, 1], remu: [7, 1],
  };
  // prettier-ignore
  const whole: typeof both = { slt: [2], sltu: [3], xor: [4], or: [6], and: [7], mulh: [1, 1], mulhu: [3, 1] };
  for (const [name, functs] of Object.entries({ ...both, ...whole })) {
    form(name, `${name} Xd, Xn, Xm`, opcode(Major.Register, ...functs));
    if (name in both) form(`${name}w`, `${name}w Xd, Xn, Xm`, opcode(Major.Register32, ...functs));
  }
  for (const [name, funct3] of Object.entries({ addi: 0, slti: 2, sltiu: 3, xori: 4, ori: 6, andi: 7 }))
    form(name, `${name} Xd, Xn, #small`, opcode(Major.Immediate, funct3));
  form("addiw", "addiw Xd, Xn, #small", opcode(Major.Immediate32));
  for (const name of ["sll", "srl", "sra"]) {
    form(`${name}i`, `${name}i Xd, Xn, #shift`, opcode(Major.Immediate, ...both[name]));
    form(`${name}iw`, `${name}iw Xd, Xn, #shiftw`, opcode(Major.Immediate32, ...both[name]));
  }
  form("mv", "mv Xd, Xn", ADDI);
  form("sext_w", "sext.w Xd, Xn", opcode(Major.Immediate32));
  form("neg", "neg Xd, Xm", opcode(Major.Register, ...both.sub));
  form("negw", "negw Xd, Xm", opcode(Major.Register32, ...both.sub));
  form("seqz", "seqz Xd, Xn", opcode(Major.Immediate, 3) | immediate(1));
  form("snez", "snez Xd, Xm", opcode(Major.Register, ...whole.sltu));
  form("sgtz", "sgtz Xd, Xm", opcode(Major.Register, ...whole.slt));
  // Any constant, until layout has split those that take several instructions.
  form("li", "li Xd, #small", ADDI, PURE);
  form("lui", "lui Xd, #upper", Major.Lui);
  form("add_tp", "add Xd, Xn, tp", opcode(Major.Register) | rs2(TP));
}

/** The rounding modes: toward zero, and the one in force. An exact conversion has 0. */
const [TRUNCATE, DYNAMIC] = [1, 7];

function floats(form: Row, letter: "s" | "d"): void {
  const format = Number(letter === "d");
  const row = (name: string, operands: string, funct5: number, funct3: number, selector = 0, options = {}): void => {
    const mnemonic = name.replace("*", letter);
    const bits = opcode(Major.Float, funct3, (funct5 << 2) | format) | rs2(selector);
    form(mnemonic.replaceAll(".", "_"), `${mnemonic} ${operands}`, bits, options);
  };
  for (const [funct5, name] of ["fadd", "fsub", "fmul", "fdiv"].entries())
    row(`${name}.*`, "Fd, Fn, Fm", funct5, DYNAMIC);
  row("fsqrt.*", "Fd, Fn", 0x0b, DYNAMIC);
  for (const [funct3, name] of ["fsgnj", "fsgnjn", "fsgnjx"].entries()) row(`${name}.*`, "Fd, Fn, Fm", 0x04, funct3);
  for (const [funct3, name] of ["fle", "flt", "feq"].entries()) row(`${name}.*`, "Xd, Fn, Fm", 0x14, funct3);
  row(letter === "d" ? "fcvt.d.s" : "fcvt.s.d", "Fd, Fn", 0x08, letter === "d" ? 0 : DYNAMIC, 1 - format);
  for (const [selector, int] of ["w", "wu", "l", "lu"].entries()) {
    row(`fcvt.${int}.*`, "Xd, Fn, rtz", 0x18, TRUNCATE, selector);
    row(`fcvt.*.${int}`, "Fd, Xn", 0x1a, letter === "d" && int.startsWith("w") ? 0 : DYNAMIC, selector);
  }
  const width = letter === "d" ? "d" : "w";
  row(`fmv.x.${width}`, "Xd, Fn", 0x1c, 0);
  row(`fmv.${width}.x`, "Fd, Xn", 0x1e, 0);
  form(`fzero_${letter}`, `fmv.${width}.x Fd, zero`, opcode(Major.Float, 0, 0x78 | format), PURE);
  form(`fmadd_${letter}`, `fmadd.${letter} Fd, Fn, Fm, Fa`, opcode(Major.MultiplyAdd, DYNAMIC, format));
}

const FMV = opcode(Major.Float, 0, 0x11);

/** Layout gives an access of a symbol or a literal its `near` row, which first finds the high part of the distance. */
function accesses(form: Row): void {
  const viaScratch = [Major.Auipc | rd(T0), rs1(T0)];
  for (const [name, funct3] of Object.entries({ lb: 0, lh: 1, lw: 2, ld: 3, lbu: 4, lhu: 5, lwu: 6 })) {
    const options = { access: 1 << (funct3 & 3), purity: Purity.Load };
    const load = opcode(Major.Load, funct3);
    form(name, `${name} Xd, <load>`, load, options);
    form(`${name}_near`, `auipc Xd, <high>; ${name} Xd, <low>(Xd@15)`, [Major.Auipc, load], options);
  }
  const pair = (name: string, text: string, bits: number, options: SpelledOptions): void => {
    form(name, text, bits, options);
    const near = `auipc t0, <high>; ${text.replace(/<\w+>/, "<low>(t0)")}`;
    form(`${name}_near`, near, [viaScratch[0], bits | viaScratch[1]], options);
  };
  for (const [funct3, letter] of Array.from("bhwd").entries()) {
    const access = 1 << funct3;
    pair(`s${letter}`, `s${letter} Xm, <store>`, opcode(Major.Store, funct3), { access });
    pair(`s${letter}_zero`, `s${letter} zero, <store>`, opcode(Major.Store, funct3), { access });
    if (access < 4) continue;
    pair(`fl${letter}`, `fl${letter} Fd, <load>`, opcode(Major.LoadFloat, funct3), { access, purity: Purity.Load });
    pair(`fs${letter}`, `fs${letter} Fm, <store>`, opcode(Major.StoreFloat, funct3), { access });
  }
  form("lea", "addi Xd, <sum>", ADDI, PURE);
  form("lea_near", "auipc Xd, <high>; addi Xd, Xd@15, <low>", [Major.Auipc, ADDI], PURE);
}

const FENCE = Major.Fence | immediate(0x33);
const BNE = opcode(Major.Branch, 1);

/** Whatever is not relaxed is strong enough for every ordering, by the psABI's mappings. */
function atomics(form: Row): void {
  form("fence", "fence rw, rw", FENCE);
  for (const [funct3, letter] of Array.from("bhwd").entries()) {
    const [load, store] = [opcode(Major.Load, funct3), opcode(Major.Store, funct3)];
    const [acquire, release] = [Major.Fence | immediate(0x23), Major.Fence | immediate(0x31)];
    form(`l${letter}_atomic`, `fence rw, rw; l${letter} Xd, 0(Xn); fence r, rw`, [FENCE, load, acquire]);
    form(`s${letter}_atomic`, `fence rw, w; s${letter} Xm, 0(Xn); fence rw, rw`, [release, store, FENCE]);
    if (funct3 < 2) continue;
    const atomic = (funct5: number, order = 3): number => opcode(Major.Atomic, funct3, (funct5 << 2) | order);
    const operations = { add: 0, swap: 1, xor: 4, or: 8, and: 12, min: 16, max: 20, minu: 24, maxu: 28 };
    for (const [name, funct5] of Object.entries(operations))
      form(`amo${name}_${letter}`, `amo${name}.${letter}.aqrl Xd, Xm, (Xn)`, atomic(funct5));
    // A store-conditional may fail for ever if a spill comes between it and its load, so the loop is one row.
    form(
      `compare_swap_${letter}`,
      `lr.${letter}.aqrl Xd, (Xn); bne Xd@15, Xm, <to4>; sc.${letter}.rl t0, Xa@20, (Xn); bnez t0, <to0>`,
      [atomic(2), BNE, atomic(3, 1) | rd(T0), BNE | rs1(T0)],
      { early: true },
    );
  }
}

/** In pairs, each with its negation: the name, the operands and the bits. */
const CONDITIONS: readonly (readonly [string, string, number])[] = [
  ...Object.entries({ eq: 0, ne: 1, lt: 4, ge: 5, ltu: 6, geu: 7 }).map(
    ([name, funct3]) => [name, "Xn, Xm", funct3] as const,
  ),
  ...Object.entries({ eqz: 0, nez: 1, ltz: 4, gez: 5 }).map(([name, funct3]) => [name, "Xn", funct3] as const),
  ...Object.entries({ gtz: 4, lez: 5 }).map(([name, funct3]) => [name, "Xm", funct3] as const),
];

function branches(form: Row): void {
  CONDITIONS.forEach(([name, operands, funct3], index) => {
    const branch = opcode(Major.Branch, funct3);
    form(`b${name}`, `b${name} ${operands}, <label>`, branch, {
      flow: Flow.Branch,
      negation: `b${CONDITIONS[index ^ 1][0]}`,
    });
    // There is no conditional move. These keep their first input if the condition holds, and otherwise give their second.
    form(`keep_${name}`, `b${name} ${operands}, <to2>; mv Xu, Xt`, [branch, ADDI]);
    form(`fkeep_${name}`, `b${name} ${operands}, <to2>; fsgnj.d Fu, Ft, Ft@20`, [branch, FMV]);
  });
  const far = (via: number, link: number): number[] => [Major.Auipc | rd(via), Major.Jalr | rd(link) | rs1(via)];
  form("j", "j <label>", Major.Jal, { flow: Flow.Jump });
  form("jump", "jump <label>, t0", far(T0, 0), { flow: Flow.Jump });
  form("jr", "jr Xn", Major.Jalr, { flow: Flow.Indirect });
  const CALL = { flow: Flow.Call, variadic: true };
  form("call", "call <callee>", far(RA, RA), CALL);
  form("jalr", "jalr Xn", Major.Jalr | rd(RA), CALL);
  // Gives a thread-local's address in a0.
  const lookUp = [Major.Auipc | rd(A0), ADDI | rd(A0) | rs1(A0), ...far(RA, RA)];
  form("call_tls", "auipc a0, <index>; addi a0, a0, <low>; call <helper>", lookUp, CALL);
  const LEAVE = { flow: Flow.Return, variadic: true };
  form("ret", "ret", Major.Jalr | rs1(RA), LEAVE);
  form("tail", "tail <callee>", far(T1, 0), LEAVE);
  // It comes after the epilogue, so the target must be in a register that is not restored and holds no argument.
  form("tail_r", "jr t1", Major.Jalr | rs1(T1), { ...LEAVE, fixed: { results: [], inputs: TS.slice(0, 1) } });
}

function others(form: Row): void {
  form("fmv", "fsgnj.d Fd, Fn, Fn@20", FMV);
  // A write to the cycle counter, which is read-only.
  form("unimp", "unimp", opcode(Major.System, 1) | immediate(0xc00), { flow: Flow.Stop });
  form("unreachable", "", [], { flow: Flow.Stop });
  form("args", "", [], { variadic: true });
  form("set_stack", "Xn", [], { pseudo: true });
  form("ebreak", "ebreak", Major.System | immediate(1));
  // A fence that orders nothing, which a processor with Zihintpause takes for `pause`.
  form("pause", ".insn i 0x0f, 0, zero, zero, 0x10", Major.Fence | immediate(0x10));
  form("probe", "ld t0, 0(sp)", opcode(Major.Load, 3) | rd(T0) | rs1(SP));
  const step = (code: number, by: number): number => ADDI | rd(code) | rs1(code) | immediate(by);
  const [load, store] = [opcode(Major.Load, 4) | rd(T0) | rs1(T2), Major.Store | rs1(T1) | rs2(T0)];
  form(
    "copy_bytes",
    "lbu t0, 0(t2); sb t0, 0(t1); addi t1, t1, 1; addi t2, t2, 1; addi t3, t3, -1; bnez t3, <to0>",
    [load, store, step(T1, 1), step(T2, 1), step(T3, -1), BNE | rs1(T3)],
    { fixed: { results: TS.slice(0, 3), inputs: TS.slice(0, 3) } },
  );
}

let table: InstructionSet<RvForm> | undefined;

/** It is made when first wanted, so that other targets do not wait for it. */
export function instructions(): InstructionSet<RvForm> {
  if (table !== undefined) return table;
  const forms: RvForm[] = [];
  const form: Row = (name, text, opcodes, options = {}) => {
    forms.push(new RvForm(forms.length, name, text, [opcodes].flat(), options));
  };
  for (const letter of ["s", "d"] as const) floats(form, letter);
  for (const group of [integers, accesses, atomics, branches, others]) group(form);
  return (table = new InstructionSet("rv", REGS, forms));
}
