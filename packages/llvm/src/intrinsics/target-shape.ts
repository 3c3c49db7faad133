/**
 * The types of a processor's intrinsics. Each is a letter:
 *
 *     b w d q   16 bytes of i8, i16, i32, i64       s f   of float, double       c h i l   i8, i16, i32, i64
 *     p  ptr     v  void
 *     I F A     8 or 16 bytes of integers, of floats, of either: the same wherever it appears
 *     B H       likewise, of bytes, and of integers that can be widened
 *     N         as many lanes of half the width                 L   half as many of twice the width
 *     M         as many integers of the same width              x   its lane       n   i32 or i64
 *     2 3 4     a struct of that many of it
 */
import { isHeld, isMask } from "../lower/vectors.ts";
import type { Prototype } from "../prototype.ts";
import { Kind, type LlvmType } from "../type.ts";
import type { TypeTable } from "../type-table.ts";

/** The vector that the capital letters are about. */
function mainType(letters: string, actual: readonly LlvmType[]): LlvmType {
  const type = actual[Math.max(letters.search(/[IFABH234]/), 0)];
  return type.fields.at(0) ?? type;
}

export function hasTargetShape(types: TypeTable, shape: string, prototype: Prototype): boolean {
  const letters = shape.replace(":", "");
  const actual = [prototype.result, ...prototype.types];
  if (actual.length !== letters.length) return false;
  const main = mainType(letters, actual);
  const { count, element } = main;
  if (/[IFABH234]/.test(letters) && (!isHeld(main) || isMask(main) || (main.bits !== 64 && main.bits !== 128)))
    return false;
  const integers = (lanes: number, bits: number): LlvmType => types.sequence(Kind.Vector, lanes, types.integer(bits));
  const matches = (type: LlvmType, index: number): boolean => {
    const letter = letters[index];
    if ("bwdq".includes(letter)) return type === integers(16 >> "bwdq".indexOf(letter), 8 << "bwdq".indexOf(letter));
    if ("chil".includes(letter)) return type === types.integer(8 << "chil".indexOf(letter));
    if ("234".includes(letter))
      return type.fields.length === Number(letter) && type.fields.every((field) => field === main);
    // prettier-ignore
    switch (letter) {
      case "s": return type === types.sequence(Kind.Vector, 4, types.float);
      case "f": return type === types.sequence(Kind.Vector, 2, types.double);
      case "p": return type === types.ptr;
      case "v": return type === types.void;
      case "I": return type === main && element.kind === Kind.Integer;
      case "F": return type === main && element.kind === Kind.Float;
      case "A": return type === main;
      case "N": return isHeld(type) && element.bits > 8 && type === integers(count, element.bits / 2);
      case "B": return type === main && element === types.i8;
      case "H": return type === main && element.kind === Kind.Integer && element.bits < 64;
      case "L": return element.bits < 64 && count > 2 && type === integers(count / 2, element.bits * 2);
      case "M": return type === integers(count, element.bits);
      case "x": return type === element;
      default: return type === types.i32 || type === types.i64;
    }
  };
  return actual.every(matches);
}
