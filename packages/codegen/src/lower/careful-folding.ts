/** Selection's judgement from level 1, which knows loops, frequencies, and how each value is used. */
import type { DepthFirst } from "@rucc/base/internal";
import { type Block, NO_BLOCK, NO_INST, Opcode, type Slot, type Value } from "@rucc/ir";
import type { ControlFlow } from "../analysis/control-flow.ts";
import { SlotSharing } from "../analysis/slot-sharing.ts";
import type { Survey } from "../analysis/survey.ts";
import { SignBits, ZeroBits } from "../analysis/upper-bits.ts";
import type { Backend } from "../backend.ts";
import type { Cursor } from "../context/cursor.ts";
import { Folding } from "../context/folding.ts";
import type { Ties } from "./ties.ts";

export class CarefulFolding extends Folding {
  override readonly optimises = true;
  readonly flow: ControlFlow;
  /** It asks which values are wanted, so it is given once they can be. */
  ties!: Ties;
  /** Only `greedy` can take a constant back into its loop. */
  hoists = false;
  private readonly survey: Survey;
  private readonly zeros: ZeroBits;
  private readonly signs: SignBits | undefined;
  private readonly sharing = new SlotSharing();

  /** `flow` must have been run on each function before it comes here. */
  constructor(cursor: Cursor, survey: Survey, flow: ControlFlow, { leavesZeros, leavesSigns }: Backend) {
    super(cursor);
    this.survey = survey;
    this.flow = flow;
    const trustsCalls = cursor.out.platform.extendsToWords === true;
    this.zeros = new ZeroBits(leavesZeros, trustsCalls);
    this.signs = leavesSigns && new SignBits(leavesSigns, trustsCalls);
  }

  override begin(): DepthFirst<Block> {
    const { func } = this.cursor;
    this.zeros.begin(func);
    this.signs?.begin(func);
    this.ties.begin(func);
    this.sharing.run(func);
    return this.flow.dominators.search;
  }

  override takesApart(sum: Value, addsConstant: boolean): boolean {
    const { survey } = this;
    const { func } = this.cursor;
    // A pointer that steps on should take over the register of the one before it.
    if (survey.isArgument(sum) && func.opcode(func.arg(sum, 0)) === Opcode.Param) return false;
    return super.takesApart(sum, addsConstant) || (survey.isOnlyAddress(sum) && this.isNoHotterThan(sum));
  }

  /** The address of a field of a slot or a parameter is as cheap to make as to copy, and needs no register till then. */
  override remakes(sum: Value): boolean {
    const { func, root, rootBlock } = this.cursor;
    const base = func.arg(sum, 0);
    const isLasting =
      func.opcode(base) === Opcode.SlotAddr ||
      (func.opcode(base) === Opcode.Param && func.blockOf(base) === func.entry);
    if (!isLasting || !func.isInt32(func.arg(sum, 1)) || root === NO_INST) return false;
    return func.opcode(root) === Opcode.Call || (func.blockOf(sum) !== rootBlock && this.isNoHotterThan(sum));
  }

  override isZeroExtended(value: Value): boolean {
    return this.zeros.isClean(value);
  }

  override isSignExtended(value: Value): boolean {
    return this.signs?.isClean(value) === true;
  }

  override prefers(value: Value, other: Value): boolean {
    return this.ties.prefers(value, other);
  }

  override mayOverwrite(value: Value): boolean {
    return this.ties.mayOverwrite(value);
  }

  override hoistingPlace(constant: Value): Block {
    const { func, rootBlock } = this.cursor;
    if (!this.hoists) return NO_BLOCK;
    // Each handler of a threaded interpreter ends by reading the table of labels.
    const isTable =
      func.labels.size > 0 &&
      func.opcode(constant) === Opcode.SymbolAddr &&
      func.successorCount(rootBlock) === 1 &&
      func.opcode(func.lastInst(func.successor(rootBlock, 0))) === Opcode.BrIndirect;
    return this.flow.hoistingPlace(rootBlock, isTable);
  }

  override representative(slot: Slot): Slot {
    return this.sharing.representative(slot);
  }

  override alignOf(representative: Slot): number {
    return this.sharing.align(representative);
  }

  private isNoHotterThan(value: Value): boolean {
    const { frequencies } = this.flow;
    return frequencies.block(this.cursor.rootBlock) <= frequencies.block(this.cursor.func.blockOf(value));
  }
}
