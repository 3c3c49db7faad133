/** Where gcc 12 or clang 19 departs from the ABI, and so sits a case out. spec/06-c-abi.md explains each. */
import { x86_64 } from "@rucc/target";
import { alignOf, isAggregate, scalarsOf, sizeOf } from "../types.ts";

const { SYSV } = x86_64;

const valuesOf = ({ args, result }) => (result === undefined ? args : [...args, result]);

/** Each argument, with the registers that it needs and those that are left when its turn comes. */
function withRegisters({ args, result, named }) {
  let intsLeft = SYSV.intArgs.length - (result && SYSV.classify(result.type.ir, "result") === "reference" ? 1 : 0);
  let floatsLeft = SYSV.floatArgs.length;
  return args.map(({ type }, index) => {
    const passing = SYSV.classify(type.ir, "argument");
    const parts = passing === "memory" ? [] : passing;
    const ints = parts.filter((part) => part.type === "i64").length;
    const floats = parts.length - ints;
    const inRegisters = parts.length > 0 && ints <= intsLeft && floats <= floatsLeft;
    const place = { type, isNamed: index < named.length, ints, floats, intsLeft, floatsLeft, inRegisters };
    if (inRegisters) [intsLeft, floatsLeft] = [intsLeft - ints, floatsLeft - floats];
    return place;
  });
}

/** A type with each union cut down to the member that clang stores it as: the most aligned, and of those the largest. */
function asClangStores(type) {
  if (!isAggregate(type)) return type;
  const members = type.members.map((member) => ({ ...member, type: asClangStores(member.type) }));
  const bytes = (member) => member.count * sizeOf(member.type);
  const ranked = members.toSorted(
    (left, right) => alignOf(right.type) - alignOf(left.type) || bytes(right) - bytes(left),
  );
  return { ...type, members: type.keyword === "union" ? ranked.slice(0, 1) : members };
}

const covers = (type, byte) =>
  scalarsOf(type).some((leaf) => leaf.offset <= byte && byte < leaf.offset + sizeOf(leaf.type));

function losesHalfAnEightbyte({ type }) {
  const passing = SYSV.classify(type.ir, "argument");
  if (passing === "memory") return false;
  const stored = asClangStores(type);
  return passing.some(
    ({ type: part, offset }) =>
      part === "f64" && covers(type, offset + 4) && covers(stored, offset) && !covers(stored, offset + 4),
  );
}

function splitsFloat128({ type }) {
  const [low] = SYSV.classify(type.ir, "argument");
  return low.type === "f64" && scalarsOf(asClangStores(type))[0].type.ir === "f128";
}

/** The members of a type at every depth, and the type itself, that are not aligned. */
function misaligned(type, offset = 0, isInFirstElement = true) {
  const inner = (type.members ?? []).flatMap(({ type: member, count }, index) =>
    Array.from({ length: count }, (_, element) =>
      misaligned(
        member,
        offset + type.ir.fields[index].offset + element * sizeOf(member),
        isInFirstElement && element === 0,
      ),
    ).flat(),
  );
  return offset % alignOf(type) === 0 ? inner : [{ type, isInFirstElement }, ...inner];
}

function hidesMisalignment({ type }) {
  const faults = sizeOf(type) <= 16 ? misaligned(type) : [];
  return faults.length > 0 && faults.every((member) => isAggregate(member.type) || !member.isInFirstElement);
}

export const SYSV_DEPARTURES = [
  {
    compiler: "clang",
    name: "an __int128 that finds one register left does not leave it for a later argument",
    applies: (own) =>
      withRegisters(own).some(
        ({ type, intsLeft }, index, all) =>
          type.ir === "i128" &&
          intsLeft === 1 &&
          all.slice(index).some((later) => later.inRegisters && later.ints === 1),
      ),
  },
  {
    compiler: "clang",
    name: "a union loses the bytes after a float that its largest member has as padding",
    applies: (own) => valuesOf(own).some(losesHalfAnEightbyte),
  },
  {
    compiler: "clang",
    name: "a union that shares a __float128 between two registers has the second read from beyond its end",
    applies: (own) => valuesOf(own).some(splitsFloat128),
  },
  {
    compiler: "gcc",
    name: "a misaligned member is overlooked if it is a struct, or is in an array past the first element",
    applies: (own) => valuesOf(own).some(hidesMisalignment),
  },
  {
    compiler: "gcc",
    name: "va_arg takes a 16-aligned aggregate in two integer registers to be aligned in the save area",
    applies: (own, role) =>
      role === "callee" &&
      withRegisters(own).some(
        ({ type, isNamed, inRegisters, ints, intsLeft }) =>
          !isNamed && inRegisters && isAggregate(type) && alignOf(type) === 16 && ints === 2 && intsLeft % 2 === 1,
      ),
  },
];

export const WIN64_DEPARTURES = [
  {
    compiler: "clang",
    name: "a __float128 goes in an xmm register",
    applies: (own) => valuesOf(own).some(({ type }) => type.ir === "f128"),
  },
];

export const MS_ABI_DEPARTURES = [
  ...WIN64_DEPARTURES,
  {
    compiler: "clang",
    name: "off Windows, a long double is returned on the x87 stack",
    applies: ({ result }) => result?.type.ir === "f80",
  },
];
