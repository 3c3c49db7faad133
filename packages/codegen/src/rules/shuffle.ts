/** The shuffles that a machine does in one instruction, as data for both its rules and the expansion of the others. */
import { Opcode, Type } from "@rucc/ir";
import { ANY_BYTE, joinLanes, VECTOR_BYTES } from "@rucc/ir/internal";
import { type Input, lanes, type Rule, type Step } from "./rule.ts";
import { RuleList, Terms } from "./rule-list.ts";

export interface Shuffle {
  /** The instruction. It takes the first operand, the second unless it has just one, and an immediate if it has choices. */
  readonly name: string;
  readonly operands: "one" | "two" | "swapped";
  /** By immediate, the mask. */
  readonly masks: readonly (readonly number[])[];
}

/** `source` gives each lane's place among those of both operands, or -1 if the instruction puts something else there. */
export function shuffleOf(
  name: string,
  operands: Shuffle["operands"],
  laneSize: number,
  source: (lane: number, choice: number) => number,
  choices = 1,
): Shuffle {
  const mask = (choice: number): number[] =>
    Array.from({ length: VECTOR_BYTES }, (_, byte) => {
      const lane = source(Math.floor(byte / laneSize), choice);
      return lane === -1 ? ANY_BYTE : lane * laneSize + (byte % laneSize);
    });
  return { name, operands, masks: Array.from({ length: choices }, (_, choice) => mask(choice)) };
}

/** Takes lanes from each operand in turn, starting at the bottom or half way up. */
export function interleaving(name: string, laneSize: number, half: number): Shuffle {
  const count = VECTOR_BYTES / laneSize;
  return shuffleOf(name, "two", laneSize, (lane) => (lane % 2) * count + (half * count) / 2 + (lane >> 1));
}

export function shuffleRules(shuffles: readonly Shuffle[], step: (name: string, ...inputs: Input[]) => Step): Rule[] {
  const { rule, rules } = new RuleList();
  const { x, y, ir } = new Terms(Type.I8x16);
  for (const { name, operands, masks } of shuffles) {
    const mask = lanes(
      Type.I8x16,
      masks.map((bytes) => joinLanes(Type.I8x16, bytes)),
    );
    const inputs = { one: [x], two: [x, y], swapped: [y, x] }[operands];
    rule(name, ir(Opcode.Shuffle, x, y, mask), step(name, ...inputs, ...(masks.length > 1 ? [mask] : [])));
  }
  return rules;
}
