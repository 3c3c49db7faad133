/**
 * The AArch64 instruction table: ARMv8.0, with its optional CRC instructions. form.ts has the notation.
 *
 * A name is the operation, the inputs (r a register, i an immediate, z the zero register) and the width.
 */
import { Flow, InstructionSet, Purity } from "../instruction-set.ts";
import { COND_NAMES } from "./cond.ts";
import { A64Form, type FormOptions, type Row } from "./form.ts";
import { REGS } from "./registers.ts";
import { addVectorRows } from "./vectors.ts";

const PURE = { purity: Purity.Value };
const SETS = { flags: "write" } as const;
const READS = { flags: "read" } as const;
const EFFECT = { hasEffect: true };
const BRANCH = { flow: Flow.Branch, reach: 19 };
const SF = 2 ** 31;

/** The zero register in each field. */
enum Zr {
  D = 31,
  N = 31 << 5,
  A = 31 << 10,
  M = 31 << 16,
}

function integers(form: Row, bits: number): void {
  const isWide = bits === 64;
  /** In the text, R is a register of this width. */
  const sized = (name: string, text: string, opcode: number, options?: FormOptions): void => {
    const spelled = text.replace(/\bR(?=[a-z]\b)/g, isWide ? "X" : "W").replace(/\bP(?=[a-z]\b)/g, isWide ? "P" : "W");
    form(`${name}_${bits}`, spelled.replaceAll("rzr", isWide ? "xzr" : "wzr"), opcode + (isWide ? SF : 0), options);
  };
  /** Bit-field instructions state their width twice. */
  const n = isWide ? 1 << 22 : 0;

  const binary = { add: 0x0b00_0000, sub: 0x4b00_0000, and: 0x0a00_0000, orr: 0x2a00_0000, eor: 0x4a00_0000 };
  for (const [op, opcode] of Object.entries(binary)) {
    sized(`${op}_rr`, `${op} Rd, Rn, Rm`, opcode);
    for (const [index, shift] of ["lsl", "lsr", "asr"].entries())
      sized(`${op}_${shift}`, `${op} Rd, Rn, Rm, ${shift} #shift`, opcode + (index << 22));
  }
  for (const [op, opcode] of Object.entries({ bic: 0x0a20_0000, orn: 0x2a20_0000 }))
    sized(`${op}_rr`, `${op} Rd, Rn, Rm`, opcode);
  for (const [op, opcode] of Object.entries({ add: 0x0b20_0000, sub: 0x4b20_0000 })) {
    for (const [extension, option] of Object.entries({ uxtb: 0, uxth: 1, uxtw: 2, sxtb: 4, sxth: 5, sxtw: 6 })) {
      if (isWide || !extension.endsWith("w"))
        sized(`${op}_${extension}`, `${op} Pd, Pn, Wm, ${extension} #extend`, opcode + (option << 13));
    }
  }
  sized("add_ri", "add Pd, Pn, #arith", 0x1100_0000);
  sized("sub_ri", "sub Pd, Pn, #arith", 0x5100_0000);
  for (const [op, opcode] of Object.entries({ and: 0x1200_0000, orr: 0x3200_0000, eor: 0x5200_0000 }))
    sized(`${op}_ri`, `${op} Rd, Rn, #logical`, opcode);
  sized("adds_rr", "adds Rd, Rn, Rm", 0x2b00_0000, SETS);
  sized("subs_rr", "subs Rd, Rn, Rm", 0x6b00_0000, SETS);
  sized("cmp_rr", "cmp Rn, Rm", 0x6b00_0000 + Zr.D, SETS);
  sized("cmp_ri", "cmp Pn, #arith", 0x7100_0000 + Zr.D, SETS);
  sized("tst_rr", "tst Rn, Rm", 0x6a00_0000 + Zr.D, SETS);
  sized("tst_ri", "tst Rn, #logical", 0x7200_0000 + Zr.D, SETS);
  sized("neg_r", "neg Rd, Rm", 0x4b00_0000 + Zr.N);
  sized("mvn_r", "mvn Rd, Rm", 0x2a20_0000 + Zr.N);
  sized("mov_r", "mov Rd, Rm", 0x2a00_0000 + Zr.N);
  // Any constant, until layout has split those that take several instructions.
  sized("mov_i", "mov Rd, #move", 0, PURE);
  for (let index = 0; index < bits / 16; index++)
    sized(`movk${index}`, `movk Ru, #half, lsl #${16 * index}`, 0x7280_0000 + (index << 21));

  sized("mul_rr", "mul Rd, Rn, Rm", 0x1b00_0000 + Zr.A);
  sized("madd", "madd Rd, Rn, Rm, Ra", 0x1b00_0000);
  sized("msub", "msub Rd, Rn, Rm, Ra", 0x1b00_8000);
  for (const [op, code] of Object.entries({ udiv: 2, sdiv: 3, lsl: 8, lsr: 9, asr: 10, ror: 11 }))
    sized(`${op}_rr`, `${op} Rd, Rn, Rm`, 0x1ac0_0000 + (code << 10));
  for (const [op, code] of Object.entries({ rbit: 0, rev16: 1, rev: isWide ? 3 : 2, clz: 4 }))
    sized(`${op}_r`, `${op} Rd, Rn`, 0x5ac0_0000 + (code << 10));
  sized("lsl_ri", "lsl Rd, Rn, #left", 0x5300_0000 + n);
  sized("lsr_ri", "lsr Rd, Rn, #right", 0x5300_0000 + n);
  sized("asr_ri", "asr Rd, Rn, #right", 0x1300_0000 + n);
  sized("extr", "extr Rd, Rn, Rm, #shift", 0x1380_0000 + n);
  sized("ubfx", "ubfx Rd, Rn, #field", 0x5300_0000 + n);
  sized("sbfx", "sbfx Rd, Rn, #field", 0x1300_0000 + n);
  for (const [suffix, from] of Object.entries({ b: 8, h: 16, w: 32 })) {
    if (from < bits) sized(`sxt${suffix}`, `sxt${suffix} Rd, Wn`, 0x1300_0000 + n + ((from - 1) << 10));
    // Writing 32 bits clears the upper 32, so one width of zero extension is enough.
    if (from < 32 && !isWide) sized(`uxt${suffix}`, `uxt${suffix} Wd, Wn`, 0x5300_0000 + ((from - 1) << 10));
  }

  for (const [cond, name] of COND_NAMES.entries()) {
    sized(`csel_rr_${name}`, `csel Rd, Rn, Rm, ${name}`, 0x1a80_0000 + (cond << 12), READS);
    sized(`csel_rz_${name}`, `csel Rd, Rn, rzr, ${name}`, 0x1a80_0000 + (cond << 12) + Zr.M, READS);
    sized(`csel_zr_${name}`, `csel Rd, rzr, Rm, ${name}`, 0x1a80_0000 + (cond << 12) + Zr.N, READS);
    const ofZeros = ((cond ^ 1) << 12) + Zr.N + Zr.M;
    sized(`csetm_${name}`, `csetm Rd, ${name}`, 0x5a80_0000 + ofZeros, READS);
    if (!isWide) form(`cset_${name}`, `cset Wd, ${name}`, 0x1a80_0400 + ofZeros, READS);
  }
  sized("cbz", "cbz Rt, <label>", 0x3400_0000, { ...BRANCH, negation: `cbnz_${bits}` });
  sized("cbnz", "cbnz Rt, <label>", 0x3500_0000, { ...BRANCH, negation: `cbz_${bits}` });
}

function longMultiplies(form: Row): void {
  for (const [sign, opcode] of Object.entries({ s: 0x9b20_0000, u: 0x9ba0_0000 })) {
    form(`${sign}mull`, `${sign}mull Xd, Wn, Wm`, opcode + Zr.A);
    form(`${sign}maddl`, `${sign}maddl Xd, Wn, Wm, Xa`, opcode);
    form(`${sign}mulh`, `${sign}mulh Xd, Xn, Xm`, opcode + 0x20_0000 + Zr.A);
  }
}

function floats(form: Row, bits: number): void {
  const sized = (name: string, text: string, opcode: number, options?: FormOptions): void => {
    form(
      `${name}_${bits}`,
      text.replace(/\bF(?=[a-z]\b)/g, bits === 64 ? "D" : "S"),
      opcode + (bits === 64 ? 1 << 22 : 0),
      options,
    );
  };
  for (const [index, op] of ["fmul", "fdiv", "fadd", "fsub"].entries())
    sized(op, `${op} Fd, Fn, Fm`, 0x1e20_0800 + (index << 12));
  for (const [op, code] of Object.entries({
    fabs: 1,
    fneg: 2,
    fsqrt: 3,
    frintp: 9,
    frintm: 10,
    frintz: 11,
    frinti: 15,
  }))
    sized(op, `${op} Fd, Fn`, 0x1e20_4000 + (code << 15));
  sized("fmadd", "fmadd Fd, Fn, Fm, Fa", 0x1f00_0000);
  sized("fcvt", `fcvt ${bits === 64 ? "S" : "D"}d, Fn`, bits === 64 ? 0x1e22_4000 : 0x1e22_c000);
  sized("fcmp_rr", "fcmp Fn, Fm", 0x1e20_2000, SETS);
  sized("fcmp_rz", "fcmp Fn, #0.0", 0x1e20_2008, SETS);
  sized("fmov_i", "fmov Fd, #float", 0x1e20_1000, PURE);
  for (const [cond, name] of COND_NAMES.entries())
    sized(`fcsel_${name}`, `fcsel Fd, Fn, Fm, ${name}`, 0x1e20_0c00 + (cond << 12), READS);
  for (const [int, width, sf] of [
    [32, "W", 0],
    [64, "X", SF],
  ] as const) {
    sized(`scvtf_${int}`, `scvtf Fd, ${width}n`, 0x1e22_0000 + sf);
    sized(`ucvtf_${int}`, `ucvtf Fd, ${width}n`, 0x1e23_0000 + sf);
    sized(`fcvtzs_${int}`, `fcvtzs ${width}d, Fn`, 0x1e38_0000 + sf);
    sized(`fcvtzu_${int}`, `fcvtzu ${width}d, Fn`, 0x1e39_0000 + sf);
    if (int !== bits) continue;
    sized("from_fpr", `fmov ${width}d, Fn`, 0x1e26_0000 + sf);
    sized("to_fpr", `fmov Fd, ${width}n`, 0x1e27_0000 + sf);
  }
}

/** The opcodes are those for an unscaled offset. The encoder makes the other addressing modes from them. */
function accesses(form: Row): void {
  const kinds = [
    ...([
      ["8", "b", "W", 1],
      ["16", "h", "W", 2],
      ["32", "", "W", 4],
      ["64", "", "X", 8],
    ] as const),
    ...([
      ["f32", "", "S", 4],
      ["f64", "", "D", 8],
      ["128", "", "Q", 16],
    ] as const),
  ];
  for (const [name, suffix, width, access] of kinds) {
    const isInt = width === "W" || width === "X";
    const size = (Math.log2(access) % 4) * 2 ** 30;
    const store = size + (isInt ? 0x3800_0000 : access === 16 ? 0x3c80_0000 : 0x3c00_0000);
    const load = store + 0x40_0000;
    const paired = (op: string): FormOptions => (access < 4 ? { access } : { access, pair: `${op}_${name}` });
    form(`ldr_${name}`, `ldr${suffix} ${width}d, <address>`, load, { ...paired("ldp"), purity: Purity.Load });
    form(`str_${name}`, `str${suffix} ${width}t, <address>`, store, paired("stp"));
    form(`ldr_volatile_${name}`, `ldr${suffix} ${width}d, <address>`, load, { access, ...EFFECT });
    form(`str_volatile_${name}`, `str${suffix} ${width}t, <address>`, store, { access, ...EFFECT });
    if (isInt) form(`str_z_${name}`, `str${suffix} ${width.toLowerCase()}zr, <address>`, store + Zr.D, paired("stp_z"));
    if (access < 8 && isInt)
      form(`ldrs_${name}_64`, `ldrs${suffix || "w"} Xd, <address>`, store + 0x80_0000, { access });
    if (access < 4) form(`ldrs_${name}_32`, `ldrs${suffix} Wd, <address>`, store + 0xc0_0000, { access });
    if (isInt) exclusives(form, name, suffix, width, size);
    if (access < 4) continue;

    const pair = isInt ? 0x2900_0000 + (access === 8 ? SF : 0) : 0x2d00_0000 + (Math.log2(access) - 2) * 2 ** 30;
    form(`ldp_${name}`, `ldp ${width}d, ${width}e, <pair>`, pair + 0x40_0000, { access });
    form(`stp_${name}`, `stp ${width}t, ${width}a, <pair>`, pair, { access });
    if (isInt)
      form(`stp_z_${name}`, `stp ${width.toLowerCase()}zr, ${width.toLowerCase()}zr, <pair>`, pair + Zr.D + Zr.A, {
        access,
      });
    if (access !== 8) continue;
    const stepping = { access, movesStack: true };
    form(`push_${name}`, `str ${width}t, [sp, #step]!`, store + 0xc00 + Zr.N, stepping);
    form(`pop_${name}`, `ldr ${width}d, [sp], #step`, load + 0x400 + Zr.N, stepping);
    form(`push_pair_${name}`, `stp ${width}t, ${width}a, [sp, #pairStep]!`, pair + 0x80_0000 + Zr.N, stepping);
    form(`pop_pair_${name}`, `ldp ${width}d, ${width}e, [sp], #pairStep`, pair - 0x40_0000 + Zr.N, stepping);
  }
  form("prfm", "prfm pldl1keep, <address>", 0xf880_0000, { access: 8 });
}

/** A store-exclusive fails if a spill comes between it and its load, so each loop is one row. */
function exclusives(form: Row, name: string, suffix: string, r: string, size: number): void {
  const sf = r === "X" ? SF : 0;
  const load = [`ldaxr${suffix} ${r}d, [Pn]`, size + 0x085f_fc00] as const;
  const store = (value: string, field: number): readonly [string, number] => [
    `stlxr${suffix} w17, ${value}, [Pn]`,
    size + 0x0811_fc00 + field,
  ];
  const retry = (back: number): readonly [string, number] => [
    `cbnz w17, .-${4 * back}`,
    0x3500_0011 + ((-back & 0x7ffff) << 5),
  ];
  const loop = (op: string, options: FormOptions, ...lines: (readonly [string, number])[]): void => {
    form(
      `${op}_${name}`,
      lines.map(([text]) => text).join("; "),
      lines.map(([, opcode]) => opcode),
      { early: true, ...EFFECT, ...options },
    );
  };
  const scratch = `${r.toLowerCase()}16`;
  form(`ldar_${name}`, `ldar${suffix} ${r}d, [Pn]`, size + 0x08df_fc00, EFFECT);
  form(`stlr_${name}`, `stlr${suffix} ${r}t, [Pn]`, size + 0x089f_fc00, EFFECT);
  loop("swap", {}, load, store(`${r}m@0`, 0), retry(2));
  loop("fetch_add", {}, load, [`add ${scratch}, ${r}d@5, ${r}m`, sf + 0x0b00_0010], store(scratch, 16), retry(3));
  const compare =
    suffix === ""
      ? ([`cmp ${r}d@5, ${r}m`, sf + 0x6b00_001f] as const)
      : ([`cmp Wd@5, Wm, uxt${suffix}`, suffix === "b" ? 0x6b20_001f : 0x6b20_201f] as const);
  loop("compare_swap", SETS, load, compare, ["b.ne .+12", 0x5400_0061], store(`${r}a@0`, 0), retry(4));
}

function addresses(form: Row): void {
  const LOAD = { purity: Purity.Load, access: 8 };
  form("lea", "add Pd, <sum>", 0x9100_0000, PURE);
  form("add_to_sp", "add Pd, Pn, Xm, uxtx", 0x8b20_6000);
  form("address", "adrp Xd, <page>; add Xd, Xd@5, <offset>", [0x9000_0000, 0x9100_0000], PURE);
  form("ldr_entry", "adrp Xd, <page>; ldr Xd, [Xd@5, <offset>]", [0x9000_0000, 0xf940_0000], LOAD);
  form("ldr_literal", "adrp x16, <page>; ldr Dd, [x16, <offset>]", [0x9000_0010, 0xfd40_0200], LOAD);
  // A load of 16 bytes can take the offset itself only if they are aligned.
  const vector = "adrp x16, <page>; add x16, x16, <offset>; ldr Qd, [x16]";
  form("ldr_vector", vector, [0x9000_0010, 0x9100_0210, 0x3dc0_0200], { purity: Purity.Load });
  form("thread_pointer", "mrs Xd, tpidr_el0", 0xd53b_d040);
}

function control(form: Row): void {
  for (const [cond, name] of COND_NAMES.entries())
    form(`b_${name}`, `b.${name} <label>`, 0x5400_0000 + cond, {
      ...READS,
      ...BRANCH,
      negation: `b_${COND_NAMES[cond ^ 1]}`,
    });
  form("tbz", "tbz Xt, #bit, <label>", 0x3600_0000, { ...BRANCH, reach: 14, negation: "tbnz" });
  form("tbnz", "tbnz Xt, #bit, <label>", 0x3700_0000, { ...BRANCH, reach: 14, negation: "tbz" });
  form("b", "b <label>", 0x1400_0000, { flow: Flow.Jump, reach: 26 });
  form("br", "br Xn", 0xd61f_0000, { flow: Flow.Indirect });
  const CALL = { flow: Flow.Call, variadic: true, ...SETS };
  form("bl", "bl <callee>", 0x9400_0000, CALL);
  form("blr", "blr Xn", 0xd63f_0000, CALL);
  // Gives a thread-local's distance from the thread pointer in x0, by way of its descriptor.
  const lookUp = "adrp x0, <callee>; ldr x1, [x0, <callee>]; add x0, x0, <callee>; blr x1";
  form("call_tls", lookUp, [0x9000_0000, 0xf940_0001, 0x9100_0000, 0xd63f_0020], { ...CALL, callsDescriptor: true });
  // On macOS a descriptor, here in x0, starts with a function that gives the thread-local's address.
  form("call_tlv", "ldr x16, [x0]; blr x16", [0xf940_0010, 0xd63f_0200], CALL);
  const LEAVE = { flow: Flow.Return, variadic: true };
  form("ret", "ret", 0xd65f_03c0, LEAVE);
  form("tail_call", "b <callee>", 0x1400_0000, LEAVE);
  // It comes after the epilogue, so the target must be in a register that is not restored and holds no argument.
  form("tail_call_r", "br x9", 0xd61f_0120, { ...LEAVE, fixed: { results: [], inputs: [9] } });
  form("udf", "udf #0", 0, { flow: Flow.Stop });
  form("unreachable", "", [], { flow: Flow.Stop });
  form("args", "", [], { variadic: true });
  form("set_stack", "Xn", [], { pseudo: true });
}

function others(form: Row): void {
  form("fmov_r", "orr Vd.16b, Vn.16b, Vn@16.16b", 0x4ea0_1c00);
  form("fzero", "movi Vd.2d, #0", 0x6f00_e400, PURE);
  form("insert_high", "mov Vu.d[1], Xn", 0x4e18_1c00);
  for (const [size, letter] of Array.from("bhwx").entries()) {
    const [data, opcode] = [letter === "x" ? "Xm" : "Wm", 0x1ac0_4000 + (size << 10) + (letter === "x" ? SF : 0)];
    form(`crc32_${8 << size}`, `crc32${letter} Wd, Wn, ${data}`, opcode, { extension: "crc" });
    form(`crc32c_${8 << size}`, `crc32c${letter} Wd, Wn, ${data}`, opcode + 0x1000, { extension: "crc" });
  }
  form("brk", "brk #0xf000", 0xd43e_0000);
  form("isb", "isb", 0xd503_3fdf);
  form("dmb", "dmb ish", 0xd503_3bbf);
  form("probe", "ldr xzr, [sp]", 0xf940_03ff);
  const copy = "ldrb w16, [x10], #1; strb w16, [x9], #1; sub x11, x11, #1; cbnz x11, .-12";
  form("copy_bytes", copy, [0x3840_1550, 0x3800_1530, 0xd100_056b, 0xb5ff_ffab], {
    ...EFFECT,
    fixed: { results: [9, 10, 11], inputs: [9, 10, 11] },
  });
}

let table: InstructionSet<A64Form> | undefined;

/** It is made when first wanted, so that other targets do not wait for it. */
export function instructions(): InstructionSet<A64Form> {
  if (table !== undefined) return table;
  const forms: A64Form[] = [];
  const form: Row = (name, text, opcode, options = {}) => {
    forms.push(new A64Form(forms.length, name, text, [opcode].flat(), options));
  };
  for (const bits of [32, 64]) for (const group of [integers, floats]) group(form, bits);
  for (const group of [longMultiplies, accesses, addresses, control, others, addVectorRows]) group(form);
  return (table = new InstructionSet("a64", REGS, forms, true));
}
