/**
 * The x86-64 instruction table: the baseline instruction set, and the extensions that cpus.ts lists.
 *
 * A name is the operation, the operands (r a register, m memory, i an immediate, the destination first) and the width.
 */
import { Flow, InstructionSet, Purity } from "../instruction-set.ts";
import { Cond, COND_NAMES } from "./cond.ts";
import { Field, type FormOptions, type ImmediateSpec, Kind, MEMORY, NONE, type OperandSpec, read } from "./form.ts";
import { signedImmediate, update, write, X64Form, XMM } from "./form.ts";
import { R11, RAX, RCX, RDI, RDX, REGS, RSI } from "./registers.ts";
import { addVectorRows } from "./vectors.ts";

const { Reg, Rm, Implied } = Field;
const LOCK = 0xf0;
const SUFFIXES: Record<number, string> = { 8: "b", 16: "w", 32: "l", 64: "q" };
const IMMEDIATES: Record<number, ImmediateSpec> = {
  8: signedImmediate(8),
  16: signedImmediate(16),
  32: signedImmediate(32),
  64: signedImmediate(32),
};
const COUNT: ImmediateSpec = { kind: "immediate", bytes: 1, range: { min: 0n, max: 63n } };

const PURE = { purity: Purity.Value };
const LOAD = { purity: Purity.Load };

const forms: X64Form[] = [];

function form(name: string, mnemonic: string, opcode: number, specs: OperandSpec[], options: FormOptions = {}): void {
  forms.push(new X64Form(forms.length, name, mnemonic, opcode, specs, options));
}

/** A general-register instruction of one width. */
function sized(
  bits: number,
  op: string,
  shape: string,
  opcode: number,
  specs: OperandSpec[],
  options?: FormOptions,
): void {
  const lock = options?.prefix === LOCK ? "lock " : "";
  form(`${op}_${shape}_${bits}`, `${lock}${op}${SUFFIXES[bits]}`, opcode, specs, { bits, ...options });
}

/** An instruction whose last operand is a register or memory, in both shapes. */
function withSource(
  name: string,
  width: string,
  mnemonic: string,
  opcode: number,
  [first, source]: [OperandSpec, number],
  options?: FormOptions,
): void {
  form(`${name}_rr_${width}`, mnemonic, opcode, [first, read(source, Rm)], options);
  form(`${name}_rm_${width}`, mnemonic, opcode, [first, MEMORY], { ...options, kind: Kind.Other });
}

// In most opcodes the lowest bit chooses between a byte and the full operand size.
for (const bits of [8, 16, 32, 64]) {
  const w = bits === 8 ? 0 : 1;
  const immediate = IMMEDIATES[bits];

  sized(bits, "mov", "rm", 0x8a + w, [write(bits, Reg), MEMORY], LOAD);
  sized(bits, "mov", "mr", 0x88 + w, [MEMORY, read(bits, Reg)]);
  sized(bits, "mov", "mi", 0xc6 + w, [MEMORY, immediate]);

  for (const [digit, op] of ["add", "or", "adc", "sbb", "and", "sub", "xor", "cmp"].entries()) {
    if (op === "adc" || op === "sbb") continue;
    const base = digit * 8 + w;
    const first = op === "cmp" ? read : update;
    const kind = op === "cmp" ? Kind.Compare : bits >= 32 ? Kind.Arithmetic : Kind.Other;
    const withImmediate = { flags: "write", digit, byteImmediateOpcode: bits === 8 ? NONE : 0x83 } as const;
    sized(bits, op, "rr", base, [first(bits, Rm), read(bits, Reg)], { flags: "write", kind });
    sized(bits, op, "rm", base + 2, [first(bits, Reg), MEMORY], {
      flags: "write",
      kind: op === "cmp" ? Kind.Other : kind,
    });
    sized(bits, op, "mr", base, [MEMORY, read(bits, Reg)], { flags: "write" });
    sized(bits, op, "ri", 0x80 + w, [first(bits, Rm), immediate], {
      ...withImmediate,
      accumulatorOpcode: base + 4,
      kind,
    });
    sized(bits, op, "mi", 0x80 + w, [MEMORY, immediate], withImmediate);
  }

  const masking = { flags: "write", kind: bits === 8 ? Kind.Other : Kind.TestImmediate } as const;
  sized(bits, "test", "rr", 0x84 + w, [read(bits, Rm), read(bits, Reg)], { flags: "write", kind: Kind.Compare });
  sized(bits, "test", "ri", 0xf6 + w, [read(bits, Rm), immediate], { ...masking, accumulatorOpcode: 0xa8 + w });
  sized(bits, "test", "mi", 0xf6 + w, [MEMORY, immediate], masking);

  for (const [digit, op] of ["inc", "dec"].entries()) {
    sized(bits, op, "m", 0xfe + w, [MEMORY], { flags: "write", digit });
    if (bits >= 32) sized(bits, op, "r", 0xff, [update(bits, Rm)], { flags: "write", digit, kind: Kind.Arithmetic });
  }

  for (const [op, digit] of Object.entries({ rol: 0, ror: 1, shl: 4, shr: 5, sar: 7 })) {
    sized(bits, op, "ri", 0xc0 + w, [update(bits, Rm), COUNT], { flags: "write", digit, onceOpcode: 0xd0 + w });
    sized(bits, op, "rr", 0xd2 + w, [update(bits, Rm), read(8, Field.Written, RCX)], { flags: "write", digit });
  }

  // An exchange with memory is locked without a prefix.
  sized(bits, "xchg", "mr", 0x86 + w, [MEMORY, update(bits, Reg)]);
  sized(bits, "xadd", "mr", 0x0fc0 + w, [MEMORY, update(bits, Reg)], { flags: "write", prefix: LOCK });
  const expected = [write(bits, Implied, RAX), read(bits, Implied, RAX)];
  sized(bits, "cmpxchg", "mr", 0x0fb0 + w, [...expected, MEMORY, read(bits, Reg)], { flags: "write", prefix: LOCK });
}

for (const bits of [32, 64]) {
  const suffix = SUFFIXES[bits];
  const flags = "write";
  sized(bits, "mov", "rr", 0x89, [write(bits, Rm), read(bits, Reg)]);
  sized(bits, "lea", "rm", 0x8d, [write(bits, Reg), MEMORY], { ...PURE, kind: Kind.Lea });
  sized(bits, "not", "r", 0xf7, [update(bits, Rm)], { digit: 2 });
  sized(bits, "neg", "r", 0xf7, [update(bits, Rm)], { digit: 3, flags, kind: Kind.Arithmetic });
  sized(bits, "bswap", "r", 0x0fc8, [update(bits, Field.Opcode)]);
  sized(bits, "bt", "rr", 0x0fa3, [read(bits, Rm), read(bits, Reg)], { flags });
  sized(bits, "bsr", "rr", 0x0fbd, [write(bits, Reg), read(bits, Rm)], { flags });
  // Processors without tzcnt run it as bsf, which agrees with it on everything but 0.
  sized(bits, "tzcnt", "rr", 0x0fbc, [write(bits, Reg), read(bits, Rm)], { flags, prefix: 0xf3 });

  withSource("imul", `${bits}`, `imul${suffix}`, 0x0faf, [update(bits, Reg), bits], { bits, flags });
  const product = [write(bits, Reg), read(bits, Rm), IMMEDIATES[bits]];
  sized(bits, "imul", "rri", 0x69, product, { flags, byteImmediateOpcode: 0x6b });

  // These give rax and rdx: the low and high halves of a product, or a quotient and a remainder.
  const doubleWidth = [write(bits, Implied, RAX), write(bits, Implied, RDX), read(bits, Implied, RAX)];
  sized(bits, "mul", "r", 0xf7, [...doubleWidth, read(bits, Rm)], { flags, digit: 4 });
  sized(bits, "imul", "r", 0xf7, [...doubleWidth, read(bits, Rm)], { flags, digit: 5 });
  sized(bits, "div", "r", 0xf7, [...doubleWidth, read(bits, Implied, RDX), read(bits, Rm)], { flags, digit: 6 });
  sized(bits, "idiv", "r", 0xf7, [...doubleWidth, read(bits, Implied, RDX), read(bits, Rm)], { flags, digit: 7 });
  const sign = [write(bits, Implied, RDX), read(bits, Implied, RAX)];
  form(`sign_${bits}`, bits === 32 ? "cltd" : "cqto", 0x99, sign, { bits });

  for (const from of [8, 16]) {
    const w = from === 8 ? 0 : 1;
    const widths = `${SUFFIXES[from]}${suffix}`;
    withSource("movsx", `${from}_${bits}`, `movs${widths}`, 0x0fbe + w, [write(bits, Reg), from], { bits });
    // Writing 32 bits clears the upper 32, so one width of zero extension is enough.
    if (bits === 32) withSource("movzx", `${from}`, `movz${widths}`, 0x0fb6 + w, [write(bits, Reg), from]);
  }
}
withSource("movsx", "32_64", "movslq", 0x63, [write(64, Reg), 32], { bits: 64 });

sized(32, "mov", "ri", 0xb8, [write(32, Field.Opcode), IMMEDIATES[32]], { ...PURE, kind: Kind.MoveImmediate });
sized(64, "mov", "ri", 0xc7, [write(64, Rm), IMMEDIATES[64]], PURE);
sized(64, "movabs", "ri", 0xb8, [write(64, Field.Opcode), signedImmediate(64)], PURE);
form("zero", "xorl", 0x31, [write(32, Field.RegAndRm)], { flags: "write" });

for (const [cond, name] of COND_NAMES.entries()) {
  form(`jcc_${name}`, `j${name}`, NONE, [], { flags: "read", flow: Flow.Branch, cond });
  if (cond >= (Cond.EAndNp as number)) continue;
  form(`set_${name}`, `set${name}`, 0x0f90 + cond, [write(8, Rm)], { flags: "read", cond });
  form(`set_low_${name}`, `set${name}`, 0x0f90 + cond, [update(8, Rm)], { flags: "read", cond });
  for (const bits of [32, 64]) {
    const specs = [update(bits, Reg), read(bits, Rm)];
    form(`cmov_${name}_${bits}`, `cmov${name}${SUFFIXES[bits]}`, 0x0f40 + cond, specs, { bits, flags: "read", cond });
  }
}

for (const [bits, s, prefix] of [
  [32, "s", 0xf3],
  [64, "d", 0xf2],
] as const) {
  const width = `${bits}`;
  form(`fmov_rm_${bits}`, `movs${s}`, 0x0f10, [write(XMM, Reg), MEMORY], { prefix, ...LOAD });
  form(`fmov_mr_${bits}`, `movs${s}`, 0x0f11, [MEMORY, read(XMM, Reg)], { prefix });
  for (const [op, opcode] of Object.entries({
    add: 0x0f58,
    mul: 0x0f59,
    sub: 0x0f5c,
    min: 0x0f5d,
    div: 0x0f5e,
    max: 0x0f5f,
  })) {
    withSource(`f${op}`, width, `${op}s${s}`, opcode, [update(XMM, Reg), XMM], { prefix });
  }
  const comparing = { prefix: bits === 64 ? 0x66 : 0, flags: "write", kind: Kind.Compare } as const;
  withSource("ucomi", width, `ucomis${s}`, 0x0f2e, [read(XMM, Reg), XMM], comparing);
  // The immediate is the predicate, and the result is all ones or all zeros.
  form(`fcmp_rri_${bits}`, `cmps${s}`, 0x0fc2, [update(XMM, Reg), read(XMM, Rm), COUNT], { prefix });

  // These keep the rest of their destination and so wait for it. Making it an input lets selection choose it.
  const merging = [update(XMM, Reg), read(XMM, Rm)];
  form(`sqrt_rr_${bits}`, `sqrts${s}`, 0x0f51, merging, { prefix });
  form(`fconvert_rr_${bits}`, bits === 32 ? "cvtss2sd" : "cvtsd2ss", 0x0f5a, merging, { prefix });
  for (const int of [32, 64]) {
    const options = { prefix, bits: int };
    form(`sitof_${int}_${bits}`, `cvtsi2s${s}${SUFFIXES[int]}`, 0x0f2a, [update(XMM, Reg), read(int, Rm)], options);
    form(`ftosi_${bits}_${int}`, `cvtts${s}2si`, 0x0f2c, [write(int, Reg), read(XMM, Rm)], options);
  }

  const transfer = bits === 32 ? "movd" : "movq";
  form(`to_xmm_${bits}`, transfer, 0x0f6e, [write(XMM, Reg), read(bits, Rm)], { prefix: 0x66, bits });
  form(`from_xmm_${bits}`, transfer, 0x0f7e, [write(bits, Rm), read(XMM, Reg)], { prefix: 0x66, bits });
}

form("fmov_rr", "movaps", 0x0f28, [write(XMM, Reg), read(XMM, Rm)]);
form("fmov_rm_128", "movups", 0x0f10, [write(XMM, Reg), MEMORY], LOAD);
form("fmov_mr_128", "movups", 0x0f11, [MEMORY, read(XMM, Reg)]);
form("fconcat_rr", "movlhps", 0x0f16, [update(XMM, Reg), read(XMM, Rm)]);
form("fzero", "xorps", 0x0f57, [write(XMM, Field.RegAndRm)], PURE);
for (const [op, opcode] of Object.entries({ and: 0x0f54, or: 0x0f56, xor: 0x0f57 })) {
  form(`f${op}_rr`, `${op}ps`, opcode, [update(XMM, Reg), read(XMM, Rm)]);
}

// The x87 instructions work on a stack of their own, which the allocator does not see. It is empty between operations.
for (const [name, mnemonic, opcode, digit] of [
  ["fld_m_32", "flds", 0xd9, 0],
  ["fld_m_64", "fldl", 0xdd, 0],
  ["fld_m_80", "fldt", 0xdb, 5],
  ["fstp_m_32", "fstps", 0xd9, 3],
  ["fstp_m_64", "fstpl", 0xdd, 3],
  ["fstp_m_80", "fstpt", 0xdb, 7],
  ["fild_m_32", "fildl", 0xdb, 0],
  ["fild_m_64", "fildll", 0xdf, 5],
  ["fistp_m_64", "fistpll", 0xdf, 7],
  ["fldcw", "fldcw", 0xd9, 5],
  ["fnstcw", "fnstcw", 0xd9, 7],
] as const) {
  form(name, mnemonic, opcode, [MEMORY], { digit });
}
form("faddp", "faddp", 0xdec1, []);
form("fmulp", "fmulp", 0xdec9, []);
// AT&T syntax has these two and their reversed forms the wrong way round.
form("fsubp", "fsubrp", 0xdee9, []);
form("fdivp", "fdivrp", 0xdef9, []);
form("fsqrt", "fsqrt", 0xd9fa, []);
form("fucomip", "fucomip", 0xdfe9, [], { flags: "write" });
form("fpop", "fstp\t%st(0)", 0xddd8, []);

form("nop", "nop", 0x90, []);
form("push_64", "pushq", 0x50, [read(64, Field.Opcode)]);
form("pop_64", "popq", 0x58, [write(64, Field.Opcode)]);
form("prefetch", "prefetcht0", 0x0f18, [MEMORY], { digit: 1 });
const COPY_REGISTERS = [write, read].flatMap((access) => [RDI, RSI, RCX].map((reg) => access(64, Implied, reg)));
form("copy_bytes", "rep movsb", 0xa4, COPY_REGISTERS, { prefix: 0xf3 });
form("mfence", "mfence", 0x0faef0, []);
form("pause", "pause", 0x90, [], { prefix: 0xf3 });
form("int3", "int3", 0xcc, []);

const POPPED_BYTES = { kind: "immediate", bytes: 2, range: { min: 0n, max: 0xffffn } } as const;
const CALL = { flow: Flow.Call, variadic: true, flags: "write" } as const;
form("call", "call", 0xe8, [], { ...CALL, hasSymbol: true });
form("call_r", "call", 0xff, [read(64, Rm)], { ...CALL, digit: 2 });
/** Gives a thread-local's address in rax. Linkers rewrite its two instructions, so nothing may come between them. */
form("call_tls", "call", 0xe8, [], { ...CALL, hasSymbol: true });
form("jmp", "jmp", NONE, [], { flow: Flow.Jump });
form("jmp_r", "jmp", 0xff, [read(64, Rm)], { flow: Flow.Indirect, digit: 4 });
form("ret", "ret", 0xc3, [], { flow: Flow.Return, variadic: true });
form("ret_i", "ret", 0xc2, [POPPED_BYTES], { flow: Flow.Return, variadic: true });
// These leave the function after its epilogue, so the target must be in a register that it does not restore.
const TAIL_CALL = { flow: Flow.Return, variadic: true } as const;
form("tail_call", "{disp32} jmp", 0xe9, [], { ...TAIL_CALL, hasSymbol: true });
// REX.W changes nothing here, but is how Windows' unwinder tells the end of an epilogue from a jump through a table.
form("tail_call_r", "rex64 jmp", 0xff, [read(64, Rm, R11)], { ...TAIL_CALL, digit: 4, bits: 64 });
form("ud2", "ud2", 0x0f0b, [], { flow: Flow.Stop });
/** Takes no bytes. Layout makes it `ud2` where the function would otherwise end before a call's return address. */
form("unreachable", "", NONE, [], { flow: Flow.Stop });

/** Defines all the arguments at once, so that no move can land between two of them. */
form("args", "", NONE, [], { variadic: true });
/** Moves the stack pointer so that the area of `alloca` starts at the operand, and probes the stack there. */
form("set_stack", "", NONE, [read(64, Implied)], { pseudo: true, flags: "write" });

for (const bits of [32, 64]) {
  const flags = "write";
  const counting = [write(bits, Reg), read(bits, Rm)];
  sized(bits, "popcnt", "rr", 0x0fb8, counting, { flags, prefix: 0xf3 });
  sized(bits, "lzcnt", "rr", 0x0fbd, counting, { flags, prefix: 0xf3 });
  sized(bits, "andn", "rrr", 0x0f38f2, [write(bits, Reg), read(bits, Field.Vex), read(bits, Rm)], { flags, vex: true });
  sized(bits, "blsr", "rr", 0x0f38f3, [write(bits, Field.Vex), read(bits, Rm)], { flags, vex: true, digit: 1 });
  for (const [op, prefix] of Object.entries({ shlx: 0x66, shrx: 0xf2, sarx: 0xf3 }))
    sized(bits, op, "rrr", 0x0f38f7, [...counting, read(bits, Field.Vex)], { prefix, vex: true });
}
for (const bits of [8, 16, 32, 64]) {
  const specs = [update(Math.max(bits, 32), Reg), read(bits, Rm)];
  sized(bits, "crc32", "rr", bits === 8 ? 0x0f38f0 : 0x0f38f1, specs, { prefix: 0xf2 });
}
addVectorRows(form);

export const INSTRUCTIONS = new InstructionSet("x64", REGS, forms);

for (const row of forms) {
  const shape = row.defCount === 0 ? row.name.replace("_ri_", "_mi_") : row.name;
  const other = INSTRUCTIONS.find(shape.replace("_rr_", "_rm_"));
  if (other !== row) row.memoryForm = other;
}
