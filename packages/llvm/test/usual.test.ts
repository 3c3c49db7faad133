/** The straight path must mean what the general reader does. It takes no line that is spaced otherwise than by LLVM. */
import { CompileError } from "@rucc/base";
import { Random } from "@rucc/base/internal";
import { printModule } from "@rucc/ir";
import { expect, test } from "vitest";
import { importAll } from "./import.ts";

const BODY = `  %a = alloca %struct.pair, align 8
  %2 = alloca i32, align 4
  store i32 %0, ptr %2, align 4, !tbaa !2
  store ptr null, ptr %a, align 8
  %3 = load i32, ptr %2, align 4, !tbaa !2
  %4 = getelementptr inbounds nuw %struct.pair, ptr %a, i32 0, i32 1
  %5 = getelementptr inbounds i32, ptr %4, i32 %3
  %6 = getelementptr i8, ptr %5, i64 -3
  %7 = sext i32 %3 to i64
  %8 = icmp slt i64 %7, -128
  br i1 %8, label %loop, label %14

loop:
  %10 = phi i32 [ 0, %1 ], [ %11, %loop ]
  %11 = add nuw nsw i32 %10, 255
  %12 = trunc i32 %11 to i8
  %narrow = zext nneg i8 %12 to i16
  store i16 %narrow, ptr %6, align 2
  %13 = icmp eq ptr %6, null
  br i1 %13, label %14, label %loop

14:
  br label %15

15:
  ret i32 %3`;

const moduleWith = (body) => `%struct.pair = type { ptr, i32 }
define i32 @f(i32 %0) {
${body}
}
!0 = !{!"Simple C/C++ TBAA"}
!1 = !{!"omnipotent char", !0, i64 0}
!2 = !{!3, !3, i64 0}
!3 = !{!"int", !1, i64 0}
`;

function outcomeOf(body) {
  try {
    return printModule(importAll(moduleWith(body)));
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    return `refused at line ${error.location?.line}: ${error.message}`;
  }
}

test("with any word changed, it gives the same function or the same error", () => {
  const tokens = BODY.split(/( |\n|,)/);
  const places = [...tokens.keys()].filter((index) => /^\S/.test(tokens[index]));
  const others =
    "0 1 3 32 256 4294967296 007 1.5 -0 i1 i7 i128 float undef poison true volatile exact @f %99 %9999999999 * ptr* 4x";
  const words = [...new Set(places.map((index) => tokens[index])), ...others.split(" "), "", "addrspace(1)"];
  const random = new Random(1);
  let accepted = 0;
  for (let round = 0; round < 3000; round++) {
    const [place, word] = [random.pick(places), random.pick(words)];
    const body = tokens.with(place, round % 4 === 0 ? `${tokens[place]} ${word}` : word).join("");
    const outcome = outcomeOf(body);
    expect(outcome, body).toBe(outcomeOf(body.replace(/ (?!!)/g, "\t")));
    if (!outcome.startsWith("refused")) accepted++;
  }
  expect(accepted).toBeGreaterThan(80);
});
