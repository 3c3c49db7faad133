/** The C extension: many instructions have an encoding of two bytes. Where there is a choice, it is that of GNU as. */
import { rvFields } from "@rucc/object/internal";
import { rv } from "@rucc/target/internal";

export const UNCOMPRESSED = -1;

const { Major } = rv;
const { move } = rvFields;
const [ZERO, RA, SP] = [0, 1, 2];
const [EBREAK, UNIMP] = [0x0010_0073, 0xc000_1073 | 0];

/** Whether a field of three bits can name it. */
const isPopular = (reg: number): boolean => reg >= 8 && reg < 16;
const fitsSixBits = (value: number): boolean => value >= -32 && value < 32;
const sixBits = (value: number): number => move(value, 5, 1, 12) | move(value, 0, 5, 2);

/** Takes anything but a branch or a jump to a label. */
export function compress(word: number): number {
  const rd = (word >> 7) & 31;
  const funct3 = (word >> 12) & 7;
  const rs1 = (word >> 15) & 31;
  const rs2 = (word >> 20) & 31;
  const immediate = word >> 20;
  switch ((word & 0x7f) as rv.Major) {
    case Major.Immediate:
      return funct3 === 0
        ? addImmediate(rd, rs1, immediate)
        : rd === rs1
          ? inPlace(funct3, rd, immediate)
          : UNCOMPRESSED;
    case Major.Immediate32:
      return funct3 === 0 && rd === rs1 && fitsSixBits(immediate)
        ? 0x2001 | (rd << 7) | sixBits(immediate)
        : UNCOMPRESSED;
    case Major.Lui:
      return rd !== SP && word >> 12 !== 0 && fitsSixBits(word >> 12)
        ? 0x6001 | (rd << 7) | sixBits(word >> 12)
        : UNCOMPRESSED;
    case Major.Register:
    case Major.Register32:
      return twoRegisters(word & 0xfe00_707f, rd, rs1, rs2);
    case Major.Load:
    case Major.LoadFloat:
      return access(word, false, rd, rs1, immediate);
    case Major.Store:
    case Major.StoreFloat:
      return access(word, true, rs2, rs1, (immediate & ~31) | rd);
    case Major.Jalr:
      return rd <= RA && immediate === 0 ? 0x8002 | (rd << 12) | (rs1 << 7) : UNCOMPRESSED;
    case Major.System:
      return word === EBREAK ? 0x9002 : word === UNIMP ? 0 : UNCOMPRESSED;
    default:
      return UNCOMPRESSED;
  }
}

function addImmediate(rd: number, rs1: number, value: number): number {
  if (rs1 === ZERO) return fitsSixBits(value) ? 0x4001 | (rd << 7) | sixBits(value) : UNCOMPRESSED;
  if (value === 0) return 0x8002 | (rd << 7) | (rs1 << 2);
  if (rd === rs1 && fitsSixBits(value)) return 0x0001 | (rd << 7) | sixBits(value);
  if (rs1 === SP && rd === SP && value % 16 === 0 && value >= -512 && value < 512)
    return (
      0x6101 |
      move(value, 9, 1, 12) |
      move(value, 4, 1, 6) |
      move(value, 6, 1, 5) |
      move(value, 7, 2, 3) |
      move(value, 5, 1, 2)
    );
  if (rs1 === SP && isPopular(rd) && value % 4 === 0 && value > 0 && value < 1024)
    return move(value, 4, 2, 11) | move(value, 6, 4, 7) | move(value, 2, 1, 6) | move(value, 3, 1, 5) | ((rd - 8) << 2);
  return UNCOMPRESSED;
}

/** `slli`, `srli`, `srai` and `andi`. */
function inPlace(funct3: number, reg: number, value: number): number {
  if (funct3 === 1 && value !== 0) return 0x0002 | (reg << 7) | sixBits(value);
  if (!isPopular(reg)) return UNCOMPRESSED;
  if (funct3 === 5 && (value & 63) !== 0) return 0x8001 | (value & 0x400) | ((reg - 8) << 7) | sixBits(value);
  return funct3 === 7 && fitsSixBits(value) ? 0x8801 | ((reg - 8) << 7) | sixBits(value) : UNCOMPRESSED;
}

const [ADD, SUB, SUBW] = [0x33, 0x4000_0033, 0x4000_003b];
/** By full encoding: `sub`, `xor`, `or`, `and`, `subw` and `addw`. */
const ARITHMETIC = new Map([[SUB, 0x8c01], [0x4033, 0x8c21], [0x6033, 0x8c41], [0x7033, 0x8c61], [SUBW, 0x9c01], [0x3b, 0x9c21]]); // prettier-ignore

function twoRegisters(operation: number, rd: number, rs1: number, rs2: number): number {
  const other = rd === rs1 ? rs2 : rd === rs2 && operation !== SUB && operation !== SUBW ? rs1 : ZERO;
  if (other === ZERO) return UNCOMPRESSED;
  if (operation === ADD) return 0x9002 | (rd << 7) | (other << 2);
  const short = ARITHMETIC.get(operation);
  return short !== undefined && isPopular(rd) && isPopular(other)
    ? short | ((rd - 8) << 7) | ((other - 8) << 2)
    : UNCOMPRESSED;
}

/** Of an integer of 4 or 8 bytes, or a float of 8. */
function access(word: number, isStore: boolean, reg: number, base: number, offset: number): number {
  const log2 = (word >> 12) & 7;
  const isFloat = (word & 4) !== 0;
  if ((log2 !== 3 && (log2 !== 2 || isFloat)) || offset < 0 || offset % (1 << log2) !== 0) return UNCOMPRESSED;
  const operation = ((isFloat ? 1 : log2) | (isStore ? 4 : 0)) << 13;
  // The high bits of the offset take the place of its low ones, which are zero.
  const folded = (offset & 63) | (offset >> 6);
  if (base === SP && offset < 64 << log2)
    return operation | 2 | (isStore ? (folded << 7) | (reg << 2) : (reg << 7) | sixBits(folded));
  if (!isPopular(reg) || !isPopular(base) || offset >= 32 << log2) return UNCOMPRESSED;
  const low = log2 === 3 ? move(offset, 6, 2, 5) : move(offset, 2, 1, 6) | move(offset, 6, 1, 5);
  return operation | move(offset, 3, 3, 10) | ((base - 8) << 7) | low | ((reg - 8) << 2);
}

/** `beqz` or `bnez`, with no distance yet. */
export function compressBranch(word: number): number {
  const rs1 = (word >> 15) & 31;
  const isOfZero = (word & 0x01f0_6000) === 0;
  return isOfZero && isPopular(rs1) ? 0xc001 | ((word & 0x1000) << 1) | ((rs1 - 8) << 7) : UNCOMPRESSED;
}
