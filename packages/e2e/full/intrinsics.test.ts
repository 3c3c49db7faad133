/** The functions of clang's headers for SSE and NEON do what they do in clang's own build, or are refused. */
import fs from "node:fs";
import path from "node:path";
import { CompileError, Source } from "@rucc/base";
import { importLlvm } from "@rucc/llvm";
import { beforeAll, describe, expect, test } from "vitest";
import { RUCC, run, scratchFolder } from "../test/native.ts";
import { EMULATED_AARCH64, EMULATED_X86_64 } from "../test/records.ts";
import { functionsOf, macrosOf, programOf } from "./intrinsics/headers.ts";

const SOURCES = path.join(import.meta.dirname, "intrinsics");
const cwd = scratchFolder();
const STRING_MODES = "0/1/2/4/5/7/8/9/12/13/16/24/48/56/61/68/72/76/77/120";

const SSE = {
  ...EMULATED_X86_64,
  name: "sse",
  header: "nmmintrin.h",
  flags: ["-msse4.2", "-mpopcnt"],
  // The first have no one right result, and the rest are for the kernel or are MMX's.
  names: /^_mm_(?!undefined|rcp|rsqrt|malloc|free|monitor|mwait|empty)/,
  isWanted: ({ result, params }) => ![result, ...params].some((type) => type.includes("__m64")),
  macros: `
    _mm_shuffle_ps __m128 __m128 __m128 27/141; _mm_shuffle_pd __m128d __m128d __m128d 1/2
    _mm_shuffle_epi32 __m128i __m128i 27/0; _mm_shufflelo_epi16 __m128i __m128i 57; _mm_shufflehi_epi16 __m128i __m128i 57
    _mm_slli_si128 __m128i __m128i 3/16; _mm_srli_si128 __m128i __m128i 5/16; _mm_alignr_epi8 __m128i __m128i __m128i 5/19
    _mm_extract_epi8 int __m128i 9; _mm_extract_epi16 int __m128i 7; _mm_extract_ps int __m128 2
    _mm_insert_epi8 __m128i __m128i int 9; _mm_insert_epi32 __m128i __m128i int 2; _mm_insert_ps __m128 __m128 __m128 0/153/230
    _mm_blend_epi16 __m128i __m128i __m128i 165; _mm_blend_ps __m128 __m128 __m128 6
    _mm_round_ps __m128 __m128 0/1/2/3/4/9; _mm_round_pd __m128d __m128d 0/1/2/3
    _mm_round_ss __m128 __m128 __m128 1/8; _mm_round_sd __m128d __m128d __m128d 2/3
    _mm_dp_ps __m128 __m128 __m128 255/113/90; _mm_dp_pd __m128d __m128d __m128d 51/18
    _mm_mpsadbw_epu8 __m128i __m128i __m128i 0/3/6
    _mm_cmpistrm __m128i __m128i __m128i ${STRING_MODES}; _mm_cmpestrm __m128i __m128i int __m128i int ${STRING_MODES}
    ${Array.from("iacosz", (flag) => `_mm_cmpistr${flag} int __m128i __m128i 0/12/25/68; _mm_cmpestr${flag} int __m128i int __m128i int 0/12/25/68`).join("\n")}`,
};

const NEON = {
  ...EMULATED_AARCH64,
  name: "neon",
  header: "arm_neon.h",
  flags: [],
  names: /^v\w+_[suf](8|16|32|64)$/,
  isWanted: ({ name, result, params }) =>
    !/^v(reinterpret|dot|usdot|mmla|usmmla|cadd|cmla|sha|sm\d|aes|eor3|bcax|rax|rnd\d\d|qrdml)/.test(name) &&
    !/float16|poly|bfloat/.test(`${result} ${params}`),
  macros: `
    vshrq_n_u8 uint8x16_t uint8x16_t 3/8; vshrq_n_s32 int32x4_t int32x4_t 1/32; vshlq_n_u16 uint16x8_t uint16x8_t 5
    vrshrq_n_u16 uint16x8_t uint16x8_t 4/16; vrshrq_n_s16 int16x8_t int16x8_t 4/16; vsraq_n_u32 uint32x4_t uint32x4_t uint32x4_t 7
    vshrn_n_u16 uint8x8_t uint16x8_t 4; vrshrn_n_u16 uint8x8_t uint16x8_t 1/8; vshll_n_u8 uint16x8_t uint8x8_t 8
    vqshrn_n_s32 int16x4_t int32x4_t 3/16; vqrshrn_n_u32 uint16x4_t uint32x4_t 3; vqrshrun_n_s16 uint8x8_t int16x8_t 1/6
    vqshrun_n_s64 uint32x2_t int64x2_t 9; vsliq_n_u32 uint32x4_t uint32x4_t uint32x4_t 0/12; vsriq_n_u8 uint8x16_t uint8x16_t uint8x16_t 3/8
    vextq_u8 uint8x16_t uint8x16_t uint8x16_t 5; vgetq_lane_u16 uint16_t uint16x8_t 3; vsetq_lane_s8 int8x16_t int8_t int8x16_t 9
    vdupq_laneq_f32 float32x4_t float32x4_t 2; vfmaq_laneq_f32 float32x4_t float32x4_t float32x4_t float32x4_t 1
    vld1q_u8 uint8x16_t void*; vld1q_u16_x2 uint16x8x2_t void*; vld2q_s16 int16x8x2_t void*; vld3q_u8 uint8x16x3_t void*
    vld4_u8 uint8x8x4_t void*; vld4q_f32 float32x4x4_t void*; vld1q_dup_u32 uint32x4_t void*
    vst1q_u8 void void* uint8x16_t; vst2q_u16 void void* uint16x8x2_t; vst3q_u8 void void* uint8x16x3_t; vst4_u8 void void* uint8x8x4_t`,
};

describe.each([SSE, NEON])("$name", ({ name, header, flags, names, isWanted, macros, target, compiler, emulator }) => {
  const clang = ["clang-19", `--target=${target}`, "-w", "-fPIE", `-I${SOURCES}`, ...flags];
  const refused = new Set();
  let expected;

  const write = (functions) => fs.writeFileSync(path.join(cwd, "test.c"), programOf(header, functions));
  const makeIr = (...more) => run([...clang, ...more, "-S", "-emit-llvm", "test.c", "-o", "test.ll"], { cwd });
  const output = () => {
    run([compiler, "-O1", "-fno-strict-aliasing", "test.o", path.join(SOURCES, "probe.c"), "-lm", "-o", "test"], {
      cwd,
    });
    return run([...emulator, "./test"], { cwd }).split("\n");
  };

  beforeAll(() => {
    const all = [...functionsOf(clang, header, names).filter(isWanted), ...macrosOf(macros)];
    write(all);
    makeIr("-O0");
    const module = importLlvm(new Source("test.ll", fs.readFileSync(path.join(cwd, "test.ll"))));
    for (const { symbol, load } of module.functions) {
      try {
        load();
      } catch (error) {
        if (!(error instanceof CompileError)) throw error;
        refused.add(all[module.names.text(symbol.name).slice("test".length)].name);
      }
    }
    write(all.filter((each) => !refused.has(each.name)));
    run([...clang, "-O0", "-c", "test.c"], { cwd });
    expected = output();
  });

  test("these are refused", async () => {
    await expect(
      [...refused]
        .sort()
        .join(" ")
        .replace(/(.{1,119})( |$)/g, "$1\n"),
    ).toMatchFileSnapshot(path.join(SOURCES, `${name}-refused.txt`));
  });

  const variants = [
    ["-O0", "-O2"],
    ["-O2", "-O2"],
    ["-O0", "-O0"],
    ["-O2", "-O0"],
  ];
  test.each(variants.slice(0, process.env.RUCC_SHORT ? 1 : undefined))(
    "the others, from clang's %s at %s",
    (theirs, ours) => {
      makeIr(theirs);
      run([...RUCC, ours, "--verify", "-c", "test.ll"], { cwd });
      const lines = output();
      expect(lines.length).toBeGreaterThan(400);
      expect(
        expected
          .filter((line, index) => line !== lines[index])
          .map((line) => line.replace(/ *\w+$/, ""))
          .join(", "),
      ).toBe("");
    },
  );
});
