/** The rows for NEON. A name is the mnemonic and the lanes of its input, as in `add_4s`. */
import type { Row } from "./form.ts";

/** By the size field: how a whole register's lanes are written, and how half of one's are. */
const WHOLE = ["16b", "8h", "4s", "2d"];
const HALF = ["8b", "4h", "2s"];
const [Q, U] = [1 << 30, 1 << 29];
/** For floats the size field has one bit, and the other is part of the opcode. */
const A = 1 << 23;

const ofTwo = (code: number): number => 0x4e20_0400 + (code << 11);
const ofOne = (code: number): number => 0x4e20_0800 + (code << 12);
const permute = (code: number): number => 0x4e00_0800 + (code << 12);

/** Each opcode, and the largest size that it has. */
// prettier-ignore
const BINARY: Readonly<Record<string, readonly [number, number]>> = {
  add: [ofTwo(0x10), 3], sub: [U + ofTwo(0x10), 3], mul: [ofTwo(0x13), 2], addp: [ofTwo(0x17), 3],
  cmeq: [U + ofTwo(0x11), 3], cmgt: [ofTwo(6), 3], cmge: [ofTwo(7), 3], cmhi: [U + ofTwo(6), 3], cmhs: [U + ofTwo(7), 3],
  smax: [ofTwo(0xc), 2], smin: [ofTwo(0xd), 2], umax: [U + ofTwo(0xc), 2], umin: [U + ofTwo(0xd), 2],
  sqadd: [ofTwo(1), 3], uqadd: [U + ofTwo(1), 3], sqsub: [ofTwo(5), 3], uqsub: [U + ofTwo(5), 3],
  urhadd: [U + ofTwo(2), 1], sshl: [ofTwo(8), 3], ushl: [U + ofTwo(8), 3],
  uzp1: [permute(1), 2], trn1: [permute(2), 2], zip1: [permute(3), 3],
  uzp2: [permute(5), 2], trn2: [permute(6), 2], zip2: [permute(7), 3],
  and: [0x4e20_1c00, 0], bic: [0x4e60_1c00, 0], orr: [0x4ea0_1c00, 0], eor: [0x6e20_1c00, 0],
};
// prettier-ignore
const UNARY: Readonly<Record<string, readonly [number, number]>> = {
  neg: [U + ofOne(0xb), 3], abs: [ofOne(0xb), 3], clz: [U + ofOne(4), 2], cnt: [ofOne(5), 0], mvn: [U + ofOne(5), 0],
  rev64: [ofOne(0), 2], rev32: [U + ofOne(0), 1], rev16: [ofOne(1), 0],
};
// prettier-ignore
const FLOAT_BINARY = {
  fadd: ofTwo(0x1a), fsub: A + ofTwo(0x1a), fmul: U + ofTwo(0x1b), fdiv: U + ofTwo(0x1f),
  fcmeq: ofTwo(0x1c), fcmge: U + ofTwo(0x1c), fcmgt: U + A + ofTwo(0x1c),
};
// prettier-ignore
const FLOAT_UNARY = {
  fabs: A + ofOne(0xf), fneg: U + A + ofOne(0xf), fsqrt: U + A + ofOne(0x1f),
  frintp: A + ofOne(0x18), frintm: ofOne(0x19), frintz: A + ofOne(0x19), frinti: U + A + ofOne(0x19),
  scvtf: ofOne(0x1d), ucvtf: U + ofOne(0x1d), fcvtzs: A + ofOne(0x1b), fcvtzu: U + A + ofOne(0x1b),
};

export function addVectorRows(form: Row): void {
  for (const [size, t] of WHOLE.entries()) {
    for (const [op, [opcode, largest]] of Object.entries(BINARY))
      if (size <= largest) form(`${op}_${t}`, `${op} Vd.${t}, Vn.${t}, Vm.${t}`, opcode + (size << 22));
    for (const [op, [opcode, largest]] of Object.entries(UNARY))
      if (size <= largest) form(`${op}_${t}`, `${op} Vd.${t}, Vn.${t}`, opcode + (size << 22));
    addShifts(form, size);
    addLaneMoves(form, size);
    if (size < 3) addResizing(form, size);
    if (size >= 2) addFloats(form, size);
  }
  form("bsl_16b", "bsl Vu.16b, Vn.16b, Vm.16b", 0x6e60_1c00);
  form("ext_16b", "ext Vd.16b, Vn.16b, Vm.16b, #byte", 0x6e00_0000);
  form("tbl_16b", "tbl Vd.16b, {Vn.16b}, Vm.16b", 0x4e00_0000);
  form("fcvtl_4s", "fcvtl Vd.2d, Vn.2s", 0x0e61_7800);
  form("fcvtl2_4s", "fcvtl2 Vd.2d, Vn.4s", 0x4e61_7800);
  form("fcvtn_2d", "fcvtn Vd.2s, Vn.2d", 0x0e61_6800);
  form("fcvtn2_2d", "fcvtn2 Vu.4s, Vn.2d", 0x4e61_6800);
}

/** The highest bit of the count's field gives the width of the lanes. */
function addShifts(form: Row, size: number): void {
  const t = WHOLE[size];
  const [letter, width] = [t.slice(-1).toUpperCase(), 8 << (size + 16)];
  form(`shl_${t}`, `shl Vd.${t}, Vn.${t}, #up${letter}`, 0x4f00_5400 + width);
  form(`sshr_${t}`, `sshr Vd.${t}, Vn.${t}, #down${letter}`, 0x4f00_0400 + width);
  form(`ushr_${t}`, `ushr Vd.${t}, Vn.${t}, #down${letter}`, 0x6f00_0400 + width);
}

/** The lowest bit of the lane's field gives its width. */
function addLaneMoves(form: Row, size: number): void {
  const t = WHOLE[size];
  const s = t.slice(-1);
  const [lane, width, r] = [`${s}[#lane${s.toUpperCase()}]`, 1 << (size + 16), size === 3 ? "X" : "W"];
  form(`dup_r_${t}`, `dup Vd.${t}, ${r}n`, 0x4e00_0c00 + width);
  form(`dup_${t}`, `dup Vd.${t}, Vn.${lane}`, 0x4e00_0400 + width);
  form(`ins_r_${t}`, `ins Vu.${lane}, ${r}n`, 0x4e00_1c00 + width);
  form(`umov_${t}`, `umov ${r}d, Vn.${lane}`, 0x0e00_3c00 + width + (size === 3 ? Q : 0));
  if (size < 2) return;
  form(`ins_${t}`, `ins Vu.${lane}, Vn.${s}[0]`, 0x6e00_0400 + width);
  form(`dup_scalar_${t}`, `dup ${s.toUpperCase()}d, Vn.${lane}`, 0x5e00_0400 + width);
}

/** Those that end in 2 have the narrow lanes in the upper half. */
function addResizing(form: Row, size: number): void {
  const [t, half, wide] = [WHOLE[size], HALF[size], WHOLE[size + 1]];
  for (const [two, narrow, q] of [
    ["", half, 0],
    ["2", t, Q],
  ] as const) {
    for (const [sign, u] of Object.entries({ s: 0, u: U })) {
      form(
        `${sign}xtl${two}_${t}`,
        `${sign}xtl${two} Vd.${wide}, Vn.${narrow}`,
        0x0f00_a400 + q + u + (8 << (size + 16)),
      );
      form(
        `${sign}mull${two}_${t}`,
        `${sign}mull${two} Vd.${wide}, Vn.${narrow}, Vm.${narrow}`,
        0x0e20_c000 + q + u + (size << 22),
      );
    }
    for (const [op, opcode] of Object.entries({ sqxtn: ofOne(0x14), sqxtun: U + ofOne(0x12) }))
      form(
        `${op}${two}_${wide}`,
        `${op}${two} V${q === 0 ? "d" : "u"}.${narrow}, Vn.${wide}`,
        opcode - Q + q + (size << 22),
      );
  }
}

function addFloats(form: Row, size: number): void {
  const t = WHOLE[size];
  const double = (size - 2) << 22;
  for (const [op, opcode] of Object.entries(FLOAT_BINARY))
    form(`${op}_${t}`, `${op} Vd.${t}, Vn.${t}, Vm.${t}`, opcode + double);
  for (const [op, opcode] of Object.entries(FLOAT_UNARY)) form(`${op}_${t}`, `${op} Vd.${t}, Vn.${t}`, opcode + double);
  form(`fmla_${t}`, `fmla Vu.${t}, Vn.${t}, Vm.${t}`, ofTwo(0x19) + double);
}
