/** The `.cfi` directives, from which an assembler makes its unwind table. */
import type { CompiledFunction, FrameStep } from "../compiled-function.ts";
import type { InstructionWriter } from "../instruction-writer.ts";
import { CallFrames, type UnwindSink } from "./call-frames.ts";

/** Writes one function's unwind directives. */
export interface FrameDirectives {
  readonly steps: readonly FrameStep[];
  describe(step: FrameStep): void;
  end(): void;
}

export function beginCallFrame(
  { frame, bytes, poppedSize }: CompiledFunction,
  architecture: InstructionWriter,
  line: (text: string) => void,
): FrameDirectives {
  const directive =
    (name: string) =>
    (...operands: number[]): void => {
      line(`.cfi_${name} ${operands.join(", ")}`.trimEnd());
    };
  const sink: UnwindSink = {
    defineCfa: directive("def_cfa"),
    defineCfaRegister: directive("def_cfa_register"),
    defineCfaOffset: directive("def_cfa_offset"),
    restored: directive("restore"),
    rememberState: directive("remember_state"),
    restoreState: directive("restore_state"),
    saved: (reg, depth) => {
      directive("offset")(reg, -depth);
    },
  };
  directive("startproc")();
  const frames = new CallFrames(sink, architecture, poppedSize);
  return {
    steps: frame.filter(({ end }) => end < bytes.length),
    describe: (step) => {
      frames.describe(step);
    },
    end: directive("endproc"),
  };
}
