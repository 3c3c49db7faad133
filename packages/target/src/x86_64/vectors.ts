/**
 * The rows for packed data, from SSE2 to SSE4.2. Each is named by its mnemonic. None takes memory, which they would need
 * to be aligned.
 */
import { Field, type FormOptions, type ImmediateSpec, type OperandSpec, read, type Row, update } from "./form.ts";
import { write, XMM } from "./form.ts";

const { Reg, Rm } = Field;
const PACKED = { prefix: 0x66 };
export const BYTE: ImmediateSpec = { kind: "immediate", bytes: 1, range: { min: 0n, max: 255n } };

/** Opcodes that follow 0f. Those that start with 38 or 3a came after SSE2. */
// prettier-ignore
const BINARY = {
  paddb: 0xfc, paddw: 0xfd, paddd: 0xfe, paddq: 0xd4, psubb: 0xf8, psubw: 0xf9, psubd: 0xfa, psubq: 0xfb,
  paddsb: 0xec, paddsw: 0xed, paddusb: 0xdc, paddusw: 0xdd, psubsb: 0xe8, psubsw: 0xe9, psubusb: 0xd8, psubusw: 0xd9,
  pmullw: 0xd5, pmulhw: 0xe5, pmulhuw: 0xe4, pmuludq: 0xf4, pmaddwd: 0xf5, pmulld: 0x3840, pavgb: 0xe0, pavgw: 0xe3,
  pand: 0xdb, pandn: 0xdf, por: 0xeb, pxor: 0xef, pshufb: 0x3800,
  pcmpeqb: 0x74, pcmpeqw: 0x75, pcmpeqd: 0x76, pcmpeqq: 0x3829,
  pcmpgtb: 0x64, pcmpgtw: 0x65, pcmpgtd: 0x66, pcmpgtq: 0x3837,
  pminub: 0xda, pminuw: 0x383a, pminud: 0x383b, pminsb: 0x3838, pminsw: 0xea, pminsd: 0x3839,
  pmaxub: 0xde, pmaxuw: 0x383e, pmaxud: 0x383f, pmaxsb: 0x383c, pmaxsw: 0xee, pmaxsd: 0x383d,
  packsswb: 0x63, packssdw: 0x6b, packuswb: 0x67, packusdw: 0x382b,
  punpcklbw: 0x60, punpcklwd: 0x61, punpckldq: 0x62, punpcklqdq: 0x6c,
  punpckhbw: 0x68, punpckhwd: 0x69, punpckhdq: 0x6a, punpckhqdq: 0x6d,
  psllw: 0xf1, pslld: 0xf2, psllq: 0xf3, psrlw: 0xd1, psrld: 0xd2, psrlq: 0xd3, psraw: 0xe1, psrad: 0xe2,
};
// prettier-ignore
const UNARY = {
  pmovsxbw: 0x3820, pmovsxwd: 0x3823, pmovsxdq: 0x3825, pmovzxbw: 0x3830, pmovzxwd: 0x3833, pmovzxdq: 0x3835,
  pabsb: 0x381c, pabsw: 0x381d, pabsd: 0x381e,
};
/** By an immediate: the opcode, and its digit. */
// prettier-ignore
const SHIFTS = {
  psllw: [0x71, 6], pslld: [0x72, 6], psllq: [0x73, 6], psrlw: [0x71, 2], psrld: [0x72, 2], psrlq: [0x73, 2],
  psraw: [0x71, 4], psrad: [0x72, 4], pslldq: [0x73, 7], psrldq: [0x73, 3],
};
/** The prefix, and the opcode. */
// prettier-ignore
const CONVERSIONS = {
  cvtdq2ps: [0, 0x5b], cvttps2dq: [0xf3, 0x5b], cvtdq2pd: [0xf3, 0xe6], cvtps2pd: [0, 0x5a], cvtpd2ps: [0x66, 0x5a],
};

export function addVectorRows(form: Row): void {
  const row = (name: string, opcode: number, specs: OperandSpec[], options: FormOptions = PACKED): void => {
    form(name, name.replace(/_.*/, ""), (opcode > 0xff ? 0x0f_0000 : 0x0f00) + opcode, specs, options);
  };
  const binary = [update(XMM, Reg), read(XMM, Rm)];
  const unary = [write(XMM, Reg), read(XMM, Rm)];
  for (const [name, opcode] of Object.entries(BINARY)) row(name, opcode, binary);
  for (const [name, opcode] of Object.entries(UNARY)) row(name, opcode, unary);
  for (const [name, [prefix, opcode]] of Object.entries(CONVERSIONS)) row(name, opcode, unary, { prefix });
  for (const [name, [opcode, digit]] of Object.entries(SHIFTS))
    row(`${name}_i`, opcode, [update(XMM, Rm), BYTE], { ...PACKED, digit });
  for (const [name, prefix] of Object.entries({ pshufd: 0x66, pshuflw: 0xf2, pshufhw: 0xf3 }))
    row(name, 0x70, [...unary, BYTE], { prefix });
  row("palignr", 0x3a0f, [...binary, BYTE]);
  row("pblendw", 0x3a0e, [...binary, BYTE]);
  row("insertps", 0x3a21, [...binary, BYTE]);
  row("pmovmskb", 0xd7, [write(32, Reg), read(XMM, Rm)]);
  row("pextrw", 0xc5, [write(32, Reg), read(XMM, Rm), BYTE]);
  for (const [name, opcode, bits] of [
    ["pinsrb", 0x3a20, 32],
    ["pinsrw", 0xc4, 32],
    ["pinsrd", 0x3a22, 32],
    ["pinsrq", 0x3a22, 64],
  ] as const)
    row(name, opcode, [update(XMM, Reg), read(bits, Rm), BYTE], { ...PACKED, bits });

  for (const [s, prefix, scalar, rounding] of [
    ["s", 0, 0xf3, 0x3a08],
    ["d", 0x66, 0xf2, 0x3a09],
  ] as const) {
    for (const [op, opcode] of Object.entries({ add: 0x58, mul: 0x59, sub: 0x5c, min: 0x5d, div: 0x5e, max: 0x5f }))
      row(`${op}p${s}`, opcode, binary, { prefix });
    row(`sqrtp${s}`, 0x51, unary, { prefix });
    row(`cmpp${s}`, 0xc2, [...binary, BYTE], { prefix });
    row(`shufp${s}`, 0xc6, [...binary, BYTE], { prefix });
    row(`movmskp${s}`, 0x50, [write(32, Reg), read(XMM, Rm)], { prefix });
    row(`movs${s}_low`, 0x10, binary, { prefix: scalar });
    row(`roundp${s}`, rounding, [...unary, BYTE]);
    row(`rounds${s}`, rounding + 2, [...binary, BYTE]);
    // The product is of the last two operands.
    const fused = [update(XMM, Reg), read(XMM, Field.Vex), read(XMM, Rm)];
    const options = { ...PACKED, vex: true, bits: s === "d" ? 64 : 32 };
    row(`vfmadd231p${s}`, 0x38b8, fused, options);
    row(`vfmadd231s${s}`, 0x38b9, fused, options);
  }
}
