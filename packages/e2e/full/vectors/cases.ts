/**
 * Writes LLVM IR that applies every vector operation to vectors of many shapes. A case is a few instructions that make
 * `%r` from the random operands `%a`, `%b` and `%c`, the mask `%m` and the index `%i`. print.c shows each result.
 */
const BITS = { float: 32, double: 64, ptr: 64 };
const bitsOf = (lane) => BITS[lane] ?? Number(lane.slice(1));
const INTEGER_SHAPES = "1 i32,2 i64,3 i32,4 i32,8 i32,4 i8,16 i8,7 i16,8 i1,19 i1,5 i3,4 i24,2 i128";
const FLOAT_SHAPES = "1 double,2 float,3 float,4 float,2 double,5 double";
const maskOf = (count) => `<${count} x i1>`;

class Shape {
  cases = [];

  constructor(text) {
    const [count, lane] = text.split(" ");
    Object.assign(this, { count: Number(count), lane, type: `<${count} x ${lane}>`, bits: bitsOf(lane) });
    this.isFloat = !lane.startsWith("i");
    this.suffix = `v${count}${this.isFloat ? "f" : "i"}${this.bits}`;
  }

  of(lane, count = this.count) {
    return `<${count} x ${lane}>`;
  }

  constant(lane, valueOf, count = this.count) {
    return `${this.of(lane, count)} <${Array.from({ length: count }, (_, index) => `${lane} ${valueOf(index)}`)}>`;
  }

  /** The last line gives the result. */
  add(type, ...lines) {
    this.cases.push({ shape: this, type, lines: [...lines.slice(0, -1), `%r = ${lines.at(-1)}`] });
  }

  /** Each argument is a type, a space and a value. */
  call(result, name, ...args) {
    const callee = `${result} @llvm.${name}`;
    declarations.add(`declare ${callee}(${args.map((arg) => arg.replace(/ \S+$/, ""))})`);
    return `call ${callee}(${args.join(", ")})`;
  }
}

const declarations = new Set();

function movements(s) {
  const { type, lane, count, suffix } = s;
  const [a, b, m] = [`${type} %a`, `${type} %b`, `${maskOf(count)} %m`];
  s.add(type, `select ${m}, ${a}, ${b}`);
  s.add(type, `store ${a}, ptr %scratch, align 1`, `load ${type}, ptr %scratch, align 1`);
  s.add(lane, `extractelement ${a}, i32 %i`);
  s.add(type, `%x = extractelement ${b}, i32 0`, `insertelement ${a}, ${lane} %x, i32 %i`);
  for (const length of [count, 2 * count + 1]) {
    for (const pick of [() => 0, (n) => n + 1, (n) => n * 5 + 3]) {
      s.add(s.of(lane, length), `shufflevector ${a}, ${b}, ${s.constant("i32", (n) => pick(n) % (2 * count), length)}`);
    }
  }
  s.add(type, `select ${m}, ${a}, ${type} splat (${lane} ${s.isFloat ? "1.5" : "1"})`);
  s.add(type, s.call(type, `vector.reverse.${suffix}`, a));
  for (const index of [-1, count - 1]) s.add(type, s.call(type, `vector.splice.${suffix}`, a, b, `i32 ${index}`));
  for (const width of [1, 3, 8, 32, 64, s.bits * count]) {
    const lanes = (s.bits * count) / width;
    if (Number.isInteger(lanes) && width <= 128)
      s.add(s.of(`i${width}`, lanes), `bitcast ${a} to ${s.of(`i${width}`, lanes)}`);
  }
}

function memory(s) {
  const { type, lane, count, suffix } = s;
  const [a, b, m] = [`${type} %a`, `${type} %b`, `${maskOf(count)} %m`];
  const pointers = s.of("ptr");
  const read = `load ${type}, ptr %scratch, align 1`;
  // The lanes that are off have null pointers.
  const addresses = (base) => [
    `%all = getelementptr { i8, [2 x ${lane}] }, ptr ${base}, i32 0, i32 1, ${s.constant("i16", (n) => (n * 3) % count)}`,
    `%back = getelementptr i8, ${pointers} %all, i8 -1`,
    `%p = select ${m}, ${pointers} %back, ${pointers} zeroinitializer`,
  ];
  const p = `${pointers} %p`;
  s.add(type, s.call(type, `masked.load.${suffix}.p0`, "ptr %in", "i32 1", m, b));
  s.add(type, s.call(type, `masked.expandload.${suffix}`, "ptr %in", m, b));
  s.add(type, ...addresses("%in"), s.call(type, `masked.gather.${suffix}.v${count}p0`, p, "i32 1", m, b));
  s.add(type, s.call("void", `masked.store.${suffix}.p0`, a, "ptr %scratch", "i32 1", m), read);
  s.add(type, s.call("void", `masked.compressstore.${suffix}`, a, "ptr %scratch", m), read);
  s.add(type, ...addresses("%scratch"), s.call("void", `masked.scatter.${suffix}.v${count}p0`, a, p, "i32 1", m), read);
  // A vector keeps what it loaded, whatever is stored there before it is used.
  s.add(
    type,
    `store ${a}, ptr %scratch, align 1`,
    `%old = ${read}`,
    `store ${b}, ptr %scratch, align 1`,
    `freeze ${type} %old`,
  );
}

function integers(s) {
  const { type, lane, count, suffix, bits } = s;
  const [a, b, c] = ["%a", "%b", "%c"].map((name) => `${type} ${name}`);
  const mask = maskOf(count);
  for (const op of ["add", "sub", "mul", "and", "or", "xor"]) s.add(type, `${op} ${a}, %b`);
  for (const cond of ["eq", "slt", "uge"]) s.add(mask, `icmp ${cond} ${a}, %b`);
  for (const op of "add mul and or xor smin smax umin umax".split(" "))
    s.add(lane, s.call(lane, `vector.reduce.${op}.${suffix}`, a));
  if (bits < 64) for (const op of ["zext", "sext"]) s.add(s.of("i64"), `${op} ${a} to ${s.of("i64")}`);
  for (const op of ["sitofp", "uitofp"]) s.add(s.of("double"), `${op} ${a} to ${s.of("double")}`);
  if (bits === 1) return;
  s.add(mask, `trunc ${a} to ${mask}`);
  const small = `%s = urem ${b}, splat (${lane} ${bits})`;
  for (const op of ["shl", "lshr", "ashr"]) s.add(type, small, `${op} ${a}, %s`);
  const positive = [`%h = lshr ${b}, splat (${lane} 1)`, `%d = or ${type} %h, splat (${lane} 1)`];
  for (const op of ["sdiv", "udiv", "srem", "urem"]) s.add(type, ...positive, `${op} ${a}, %d`);
  for (const op of ["smin", "umax", "sadd.sat", "usub.sat"]) s.add(type, s.call(type, `${op}.${suffix}`, a, b));
  for (const op of ["ctpop", "bitreverse"]) s.add(type, s.call(type, `${op}.${suffix}`, a));
  for (const op of ["abs", "ctlz", "cttz"]) s.add(type, s.call(type, `${op}.${suffix}`, a, "i1 false"));
  s.add(type, s.call(type, `fshl.${suffix}`, a, b, c));
  const pair = `{ ${type}, ${mask} }`;
  for (const [field, result] of [type, mask].entries()) {
    s.add(result, `%o = ${s.call(pair, `sadd.with.overflow.${suffix}`, a, b)}`, `extractvalue ${pair} %o, ${field}`);
  }
}

function floats(s) {
  const { type, lane, count, suffix } = s;
  const [a, b, c] = ["%a", "%b", "%c"].map((name) => `${type} ${name}`);
  for (const op of ["fadd", "fsub", "fmul", "fdiv", "frem"]) s.add(type, `${op} ${a}, %b`);
  s.add(type, `fneg ${a}`);
  s.add(maskOf(count), `fcmp olt ${a}, %b`);
  s.add(s.of("i32"), `fptosi ${a} to ${s.of("i32")}`);
  for (const op of ["fabs", "floor", "round"]) s.add(type, s.call(type, `${op}.${suffix}`, a));
  for (const op of ["copysign", "minnum", "minimum", "maximum"]) s.add(type, s.call(type, `${op}.${suffix}`, a, b));
  for (const op of ["fma", "fmuladd"]) s.add(type, s.call(type, `${op}.${suffix}`, a, b, c));
  const withSpecial = (name, first, second) =>
    `${name} = select ${maskOf(count)} %m, ${type} splat (${lane} ${first}), ${type} splat (${lane} ${second})`;
  for (const op of ["minimum", "maximum"]) {
    const result = s.call(type, `${op}.${suffix}`, `${type} %x`, `${type} %y`);
    s.add(type, withSpecial("%x", "0.0", "-0.0"), withSpecial("%y", "-0.0", "0.0"), result);
    const nan = "0x7FF8000000000000";
    s.add(
      maskOf(count),
      withSpecial("%x", nan, "1.0"),
      withSpecial("%y", "2.0", nan),
      `%z = ${result}`,
      `fcmp uno ${type} %z, %a`,
    );
  }
  for (const op of ["fadd", "fmul"]) s.add(lane, s.call(lane, `vector.reduce.${op}.${suffix}`, `${lane} 0.75`, a));
  for (const op of ["fmin", "fmax", "fminimum", "fmaximum"])
    s.add(lane, s.call(lane, `vector.reduce.${op}.${suffix}`, a));
}

/** Through functions of the other module, which is always clang's. */
function calls(s, peer) {
  const { type, suffix } = s;
  const head = `${type} @pick.${suffix}(${type} %a, i32 %i, ${type} %b)`;
  declarations.add(`declare ${head}`);
  peer.push(`define ${head} {\n  %r = ${s.isFloat ? "fsub" : "sub"} ${type} %a, %b\n  ret ${type} %r\n}`);
  s.add(type, `call ${head}`);
}

function parts(s) {
  const { type, lane, count, suffix } = s;
  const half = s.of(lane, count / 2);
  const halfSuffix = suffix.replace(/^v\d+/, `v${count / 2}`);
  const upper = `%u = ${s.call(half, `vector.extract.${halfSuffix}.${suffix}`, `${type} %a`, `i64 ${count / 2}`)}`;
  const pair = `%p = ${s.call(`{ ${half}, ${half} }`, `vector.deinterleave2.${suffix}`, `${type} %b`)}`;
  const odd = `%o = extractvalue { ${half}, ${half} } %p, 1`;
  s.add(type, upper, s.call(type, `vector.insert.${suffix}.${halfSuffix}`, `${type} %b`, `${half} %u`, "i64 0"));
  s.add(type, upper, pair, odd, s.call(type, `vector.interleave2.${suffix}`, `${half} %u`, `${half} %o`));
}

/** A type that ends within a byte may be loaded only from where it was stored. */
function read(name, type, bits, address) {
  if (bits % 8 === 0) return [`${name} = load ${type}, ptr ${address}, align 1`];
  return [
    `${name}.word = load i32, ptr ${address}, align 1`,
    `${name}.bits = trunc i32 ${name}.word to i${bits}`,
    `${name} = bitcast i${bits} ${name}.bits to ${type}`,
  ];
}

function define({ shape, type, lines }, number) {
  const { count, isFloat } = shape;
  const operand = (name, index) => {
    const address = `%at${index} = getelementptr i8, ptr ${isFloat ? `@${shape.lane}s` : "%in"}, i64 ${index * 64}`;
    return [address, ...read(name, shape.type, shape.bits * count, `%at${index}`)];
  };
  const [, lanes = "1", lane] = /^(?:<(\d+) x )?(\w+)/.exec(type);
  const text = `${shape.type}: ${lines.at(-1)}`.slice(0, 100);
  const body = [
    ...["%a", "%b", "%c"].flatMap(operand),
    ...read("%m", maskOf(count), count, "@mask"),
    "%any = load i32, ptr @mask, align 1",
    `%i = urem i32 %any, ${count}`,
    ...lines,
    `store ${type} %r, ptr %out, align 1`,
    `call void @show(ptr @name${number}, ptr %out, i32 ${Number(lanes) * bitsOf(lane)})`,
    "ret void",
  ];
  const name = `@name${number} = constant [${text.length + 1} x i8] c"${text}\\00"`;
  return `${name}\ndefine void @case${number}(ptr %in, ptr %scratch, ptr %out) {\n  ${body.join("\n  ")}\n}`;
}

/** The module under test, and the one that it calls. */
export function writeModules() {
  const peer = [];
  const cases = `${INTEGER_SHAPES},${FLOAT_SHAPES}`.split(",").flatMap((text) => {
    const s = new Shape(text);
    const isStandard = [8, 16, 32, 64].includes(s.bits);
    movements(s);
    (s.isFloat ? floats : integers)(s);
    if (isStandard) memory(s);
    // LLVM 19 cannot compile these when a half is under 16 bytes.
    if (isStandard && s.count % 4 === 0 && s.bits * s.count >= 256) parts(s);
    if (isStandard && s.bits * s.count <= 128) calls(s, peer);
    return s.cases;
  });
  const header = 'target triple = "x86_64-unknown-linux-gnu"';
  const main = [
    header,
    ...["mask", "floats", "doubles"].map((name) => `@${name} = external global [512 x i8]`),
    `@cases = constant [${cases.length + 1} x ptr] [${cases.map((_, number) => `ptr @case${number}`)}, ptr null]`,
    "declare void @show(ptr, ptr, i32)",
    ...declarations,
    ...cases.map(define),
  ];
  return { main: main.join("\n") + "\n", peer: [header, ...peer, ""].join("\n") };
}
