/** What the shared passes need from an architecture, from each system that it runs, and from each of its conventions. */
import type { Layout, ScalarName } from "@rucc/base";
import type { GlobalSymbol, Inst, Type, Value } from "@rucc/ir";
import type { Address, Block, Inst as MachineInst, MachineFunc, VReg } from "@rucc/mir";
import type { Convention, InstForm, Os, PhysReg, Placement } from "@rucc/target";
import { type InstructionSet } from "@rucc/target/internal";
import type { Leaves } from "./analysis/upper-bits.ts";
import type { Cursor } from "./context/cursor.ts";
import type { FrameLayout, FrameWriter, SavedRegister } from "./context/frame-writer.ts";
import type { Platform } from "./context/platform.ts";
import type { Expansion, Rewriter } from "./context/rewriter.ts";
import type { Selection } from "./context/selection.ts";
import type { ConstantMaker } from "./context/values.ts";
import type { Rule, Rules } from "./rules/rule.ts";
import type { Shuffle } from "./rules/shuffle.ts";

export interface Backend {
  readonly instructions: InstructionSet;
  readonly conventions: readonly Convention[];
  /** By the name of each convention. */
  readonly varargs: Readonly<Record<string, Varargs>>;
  readonly systems: Readonly<Partial<Record<Os, SystemLowering>>>;
  /** The registers that may be allocated when there is no frame pointer. */
  readonly allocatable: readonly PhysReg[];
  readonly jump: InstForm;
  readonly trap: InstForm;
  /** What a hot loop is aligned to. */
  readonly loopAlign: number;
  readonly leavesZeros: Leaves;
  /** For a machine whose narrow constants, and some of its narrow results, are sign-extended. */
  readonly leavesSigns?: Leaves;
  /** Both may depend on the target's features. */
  readonly expansions: (platform: Platform, optimises: boolean) => readonly Expansion[];
  readonly rules: (platform: Platform) => Rules;
  /** Those whose pattern has a vector type, and the shuffles that they cover. Few programs need them made. A target without vectors has none. */
  readonly vectorRules: (platform: Platform) => readonly Rule[];
  readonly shuffles: (platform: Platform) => readonly Shuffle[];
  readonly createSelection: (selection: Selection, system: SystemLowering) => TargetSelection;
  readonly createPeepholes?: () => PeepholePass;
  /** Once the layout is fixed, rewrites whatever is too far or too large for its instruction. */
  readonly legalise?: (func: MachineFunc) => void;
  readonly negateBranch: (branch: InstForm) => InstForm;
}

/** What one system asks of one architecture's code, whichever convention a function has. */
export interface SystemLowering {
  /** Whether a symbol's distance from the code is fixed at link time. */
  isNear(symbol: GlobalSymbol): boolean;
  /** Whether a function must be called through its address. */
  isOutOfReach(callee: GlobalSymbol): boolean;
  /** The address of this thread's copy. If `isInitialExec`, the symbol is not in a library that is loaded late. */
  threadLocal(cursor: Cursor, symbol: GlobalSymbol, isInitialExec: boolean): VReg;
  /** Loads the stack protector's secret into a register. Without this, it is in a variable of the C library. */
  readonly stackGuard?: (cursor: Cursor, result: VReg) => void;
  /** Whether its unwind tables cannot say that a callee removes arguments, so that the caller must find its own frame. */
  readonly hidesPops?: true;
  readonly frame: TargetFrame;
}

/** Where some bytes of an argument are. */
export interface Piece {
  readonly address: Value;
  readonly offset: number;
  readonly size: number;
}

/** What a variadic function keeps for `va_arg`. */
export interface SaveArea {
  readonly registers: readonly { readonly reg: PhysReg; readonly place: Address }[];
  /** What `va_start` stores at each offset of a `va_list`: an address in the frame, or an i32. */
  readonly fields: readonly (readonly [offset: number, value: Address | number])[];
}

export interface Varargs {
  /** Steps over one argument. The two halves of an i128 must be side by side. */
  readonly next: (b: Rewriter, list: Value, type: ScalarName | Layout) => Piece[];
  /** Finds places for the argument registers that the named parameters have left. */
  readonly save: (out: MachineFunc, named: Placement) => SaveArea;
  /** Whatever else a variadic call must pass, and in which registers. */
  readonly announce?: (selection: Selection, call: Inst, placement: Placement) => (readonly [VReg, PhysReg])[];
}

/** The parts of selection that an architecture writes by hand. */
export interface TargetSelection {
  readonly calls: CallLowering;
  readonly constants: ConstantMaker;
  /** Starts on a function. */
  begin?(): void;
  /** Fills in the addressing mode that reaches a pointer, for an access of this many bytes. */
  address(pointer: Value, into: Address, size: number): void;
  /** Selects an operation that has no rules, and says whether it could. */
  select(inst: Inst): boolean;
  /** The same for rare operations. It is asked after the rules, so that common ones do not pay for it. */
  selectUnmatched?(inst: Inst): boolean;
}

/** What an architecture adds to calls and returns. */
export interface CallLowering {
  readonly forms: CallForms;
  /** A narrow integer as 32 bits, or as a whole word where the convention asks that. */
  extend(vreg: VReg, type: Type, signed: boolean): VReg;
  afterCall?(call: Inst): void;
  beforeReturn?(ret: Inst): void;
}

/** The instructions that calls are made of. */
export interface CallForms {
  readonly call: InstForm;
  readonly callIndirect: InstForm;
  readonly tailCall: InstForm;
  readonly tailCallIndirect: InstForm;
  readonly return: InstForm;
  readonly args: InstForm;
  readonly setStack: InstForm;
  /** Computes an address. */
  readonly address: InstForm;
  /** These two are of 64 bits. */
  readonly andImmediate: InstForm;
  readonly subtract: InstForm;
  readonly copy: InstForm;
  /** Takes a destination, a source and a count of bytes, and destroys all three. */
  readonly copyBytes: InstForm;
  load(type: Type): InstForm;
  store(type: Type): InstForm;
}

export interface TargetFrame {
  readonly stackPointer: PhysReg;
  readonly framePointer: PhysReg;
  /** For each register class, the instructions that move a whole register. None may change the flags. */
  readonly copy: readonly InstForm[];
  readonly load: readonly InstForm[];
  readonly store: readonly InstForm[];
  /** Whether the frame pointer always leads to a chain of callers. Only a leaf may then go without, and leaves it alone. */
  readonly keepsFrameChain?: true;
  /** The two registers that an unwinder fills for a landing pad, and two that no call has results in, to take them. */
  readonly exceptionRegisters: readonly PhysReg[];
  readonly landingRegisters: readonly PhysReg[];
  /** What must follow a call for the unwinder to see that it is in the body. */
  readonly afterListedCall?: InstForm;
  /** With more spill slots than this, a function needs a frame pointer. */
  readonly maxSpillsWithoutFramePointer: number;
  /** Gives the registers their depths, with any that the architecture adds, and returns the depth that they reach. */
  placeSaved(func: MachineFunc, registers: readonly PhysReg[], into: SavedRegister[]): number;
  /** Whether the stack pointer must be aligned even though the function calls nothing. */
  alignsLeaf(saved: readonly SavedRegister[]): boolean;
  /** Whether a function that has a frame pointer reaches its slots from it. */
  prefersFramePointer(func: MachineFunc): boolean;
  /** The depth that the frame pointer points at. */
  framePointerDepth(frame: FrameLayout): number;
  /** Each of these writes at the place where the writer is. */
  prologue(writer: FrameWriter): void;
  epilogue(writer: FrameWriter): void;
  /** In place of that, before a tail call: moves `size` bytes of outgoing arguments up to end where the incoming ones did. */
  stagedEpilogue(writer: FrameWriter, size: number): void;
  expandPseudo(writer: FrameWriter, inst: MachineInst): void;
}

/** Tidies one block of finished code. */
export interface PeepholePass {
  run(func: MachineFunc, block: Block): void;
}
