/** Random LLVM function types, each with a caller and a callee that copy its values from one variable to another. */
import { Random } from "@rucc/base/internal";

const INTEGERS = [1, 8, 16, 24, 32, 32, 40, 64, 64, 64, 72, 128].map((bits) => `i${bits}`);
const VECTORS = "2 x float,2 x i32,4 x i16,8 x i8,4 x float,2 x double,16 x i8,2 x ptr,1 x double,1 x i64";
/** What only x86-64 passes, and `<3 x float>`, which llc for AArch64 copies from the stack as 16 bytes. */
const X64_VECTORS = "3 x float,2 x i8,4 x i8,2 x i16,3 x i16,5 x i8,9 x i8,1 x float,1 x i32";

const vectorsOf = (list) => list.split(",").map((shape) => `<${shape}>`);
const hex = (random, digits) => Array.from({ length: digits }, () => random.below(16).toString(16)).join("");

/** A type is its text, a function that makes a constant of it, and its scalars and vectors in order. */
function leaf(text) {
  const [, count, lane] = /^<(\d+) x (\w+)>$/.exec(text) ?? [];
  const constant = (random) => {
    if (lane !== undefined)
      return `<${Array.from({ length: count }, () => `${lane} ${leaf(lane).constant(random)}`).join(", ")}>`;
    if (text === "ptr") return `inttoptr (i64 u0x${hex(random, 16)} to ptr)`;
    if (text === "float" || text === "double") return `${random.below(2000) - 1000}.25`;
    if (text === "fp128") return `0xL${hex(random, 16)}400${hex(random, 13)}`;
    if (text === "x86_fp80") return `0xK400${hex(random, 1)}8${hex(random, 15)}`;
    return String(BigInt.asIntN(Number(text.slice(1)), BigInt(`0x${hex(random, 64)}`)));
  };
  // These go lane by lane.
  return { text, constant, pieces: /3 x i16|5 x i8/.test(text) ? new Array(Number(count)).fill(lane) : [text] };
}

function aggregate(text, [open, close], members) {
  const constant = (random) => open + members.map((type) => `${type.text} ${type.constant(random)}`).join(", ") + close;
  return { text, constant, pieces: members.flatMap(({ pieces }) => pieces) };
}

function randomType(random, leaves, depth) {
  if (depth === 0 || random.chance(0.4)) return leaf(random.pick(leaves));
  if (random.chance(0.5)) {
    const element = randomType(random, leaves, depth - 1);
    const count = 1 + random.below(5);
    return aggregate(`[${count} x ${element.text}]`, ["[", "]"], new Array(count).fill(element));
  }
  const members = Array.from({ length: random.below(6) }, () => randomType(random, leaves, depth - 1));
  const [open, close] = random.chance(0.2) ? ["<{", "}>"] : ["{", "}"];
  return aggregate(open + members.map(({ text }) => text).join(", ") + close, [open, close], members);
}

/** Whether an i128 finds one integer register left, where LLVM 19 departs from the System V ABI. */
function splitsLastRegister(args, used) {
  for (const piece of args.flatMap(({ type, byval }) => (byval ? [] : type.pieces))) {
    const isPair = piece === "i72" || piece === "i128";
    if (isPair && used === 5) return true;
    if (/^(<1 x )?(i\d|ptr)/.test(piece)) used += isPair ? 2 : 1;
  }
  return false;
}

/** With `isScalar` there are no vectors and no `byval`. */
function randomSignature(random, traits) {
  const { isX64, isScalar, conventions } = traits;
  const [keyword, abi] = random.pick(conventions);
  const floats = ["float", "float", "double", "double", "fp128", ...(isX64 ? ["x86_fp80"] : [])];
  const vectors = isScalar ? [] : [...vectorsOf(VECTORS), ...(isX64 ? vectorsOf(X64_VECTORS) : [])];
  const integers = [...INTEGERS, "ptr"];
  // Most signatures keep to one class, so that they run out of its registers.
  const leaves = random.pick([integers, floats, [...floats, ...vectors], [...integers, ...floats, ...vectors]]);
  const passable = leaves.filter((text) => abi !== "win64" || text !== "fp128");
  const args = Array.from({ length: random.below(12) }, () => {
    const type = randomType(random, passable, random.below(3));
    if (!isScalar && type.pieces.length > 0 && random.chance(0.08))
      return { type, byval: true, attributes: `byval(${type.text}) align ${random.pick([8, 16])}` };
    if (/^i(1|8|16|24)$/.test(type.text)) return { type, attributes: random.pick(["", "signext", "zeroext"]) };
    const isAligned = type.text.startsWith("[") && random.chance(0.4);
    return { type, attributes: isAligned ? `alignstack(${random.pick([8, 16])})` : "" };
  });
  const result = randomType(random, random.chance(0.1) ? ["i8", "i192", "i200"] : leaves, 1 + random.below(2));
  const isRefused =
    /^i(192|200)$/.test(result.text) || (abi === "win64" && /^(fp128|x86_fp80)$/.test(result.pieces.join()));
  // A hidden pointer may take the first register.
  const departs = abi === "sysv" && (splitsLastRegister(args, 0) || splitsLastRegister(args, 1));
  return isRefused || departs ? randomSignature(random, traits) : { keyword, args, result };
}

function describe(seed, platform) {
  const random = new Random(seed);
  const { keyword, args, result } = randomSignature(random, platform);
  const values = [...args.map(({ type }) => type), result];
  const [sent, got] = ["sent", "got"].map((role) => (index) => `@${role}.${seed}.${index}`);
  const each = (line) => args.map((arg, index) => line(arg, index));
  const params = (name) =>
    each(({ type, byval, attributes }, n) => `${byval ? "ptr" : type.text} ${attributes} ${name(n)}`);
  const header = `${keyword} ${result.text} @callee.${seed}`;
  const signature = `${header}(${params(() => "").join(", ")})`;
  const imports = values.map(({ text }, n) =>
    [sent(n), got(n)].map((name) => `${name} = external global ${text}, align 16`),
  );
  const last = args.length;
  // A `byval` copy may have less alignment than its type.
  const load = (type, name, from) => `  ${name} = load ${type.text}, ptr ${from}, align 1`;
  return {
    signature,
    callee: [
      ...imports.flat(),
      `define ${header}(${params((n) => `%a${n}`).join(", ")}) {`,
      ...each(({ type, byval }, n) =>
        [
          byval ? load(type, `%v${n}`, `%a${n}`) : "",
          `  store ${type.text} %${byval ? "v" : "a"}${n}, ptr ${got(n)}`,
        ].join("\n"),
      ),
      load(result, "%r", sent(last)),
      `  ret ${result.text} %r\n}`,
    ],
    caller: [
      ...imports.flat(),
      `declare ${signature}`,
      `define void @caller.${seed}() {`,
      ...each(({ type, byval }, n) => (byval ? "" : load(type, `%a${n}`, sent(n)))),
      `  %r = call ${header}(${params((n) => (args[n].byval ? sent(n) : `%a${n}`)).join(", ")})`,
      `  store ${result.text} %r, ptr ${got(last)}`,
      "  ret void\n}",
    ],
    data: [
      `declare void @caller.${seed}()`,
      ...values.flatMap((type, n) => [
        `${sent(n)} = global ${type.text} ${type.constant(random)}, align 16`,
        `${got(n)} = global ${type.text} zeroinitializer, align 16`,
      ]),
    ],
    checks: [
      `  call void @caller.${seed}()`,
      ...values.map(({ text }, n) => {
        const size = `ptrtoint (ptr getelementptr (${text}, ptr null, i32 1) to i64)`;
        return `  call void @check(i32 ${seed}, i32 ${n}, ptr ${sent(n)}, ptr ${got(n)}, i64 ${size})`;
      }),
    ],
  };
}

/** Prints `seed index` for each value that did not arrive, the result being the last, and then `done`. */
const RUNNER = `
@line = constant [7 x i8] c"%d %d\\0A\\00"
@done = constant [5 x i8] c"done\\00"
declare i32 @memcmp(ptr, ptr, i64)
declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)
define void @check(i32 %seed, i32 %index, ptr %sent, ptr %got, i64 %size) {
  %order = call i32 @memcmp(ptr %sent, ptr %got, i64 %size)
  %differs = icmp ne i32 %order, 0
  br i1 %differs, label %report, label %end
report:
  call i32 (ptr, ...) @printf(ptr @line, i32 %seed, i32 %index)
  br label %end
end:
  ret void
}`;

export function generate(seeds, platform) {
  const cases = seeds.map((seed) => describe(seed, platform));
  const all = (part) => cases.flatMap((own) => own[part]).join("\n");
  return {
    signatures: new Map(seeds.map((seed, index) => [seed, cases[index].signature])),
    caller: all("caller"),
    callee: all("callee"),
    main: `${RUNNER}\n${all("data")}\ndefine i32 @main() {\n${all("checks")}\n  call i32 @puts(ptr @done)\n  ret i32 0\n}`,
  };
}
