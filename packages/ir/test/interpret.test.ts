import { expect, test } from "vitest";
import { Interpreter, Type } from "../src/index.ts";
import { errorsOf, parse, read } from "./cases.ts";

const programs = parse(read("interpret/programs.rir"));
const imports = {
  supplied: Uint8Array.of(1, 2),
  apply: ([callee, arg], interpreter) => interpreter.call(callee, [arg]),
};
const run = (name, args = [], options = {}) => new Interpreter(programs, { imports, ...options }).call(name, args);

const operations = read("interpret/operations.txt")
  .split("\n")
  .filter((line) => line.includes(" => "));

test.each(operations)("%s", (line) => {
  const [operation, results] = line.split(" => ");
  const names = results.split(", ").map((_, index) => `%${index}`);
  const stores = names.map(
    (name, index) => `store ${results.split(", ")[index].split(" ")[0]} ${name}, @actual+${16 * index}`,
  );
  const module = parse(`
    data @actual = { zero 32 }
    const @expected = { ${results.replace("?", "0").replace(/, .*/, "")}, zero 16 }
    const @second = { ${results.split(", ")[1] ?? "i8 0"}, zero 16 }
    func @f() { entry:
        ${names.join(", ")} = ${operation}
        ${stores.join("\n")}
        return
    }`);
  const [one, other] = [0x00, 0xff].map((junk) => {
    const interpreter = new Interpreter(module, { junk });
    interpreter.call("f");
    const bytes = (name, size) => [...interpreter.memory.read(interpreter.address(name), size)];
    return { actual: bytes("actual", 32), expected: [...bytes("expected", 16), ...bytes("second", 16)] };
  });
  if (results.includes("?")) expect(one.actual).not.toEqual(other.actual);
  else expect([one.actual, other.actual]).toEqual([one.expected, one.expected]);
});

test("each condition holds for the right pairs", () => {
  const truths = (compare, pairs, conditions) =>
    Object.fromEntries(
      Object.keys(conditions).map((condition) => {
        const results = pairs.map((pair) => {
          const module = parse(`func @f() -> i1 { entry: %c = ${compare} ${condition} ${pair}\nreturn %c }`);
          return new Interpreter(module).call("f");
        });
        return [condition, results.join("")];
      }),
    );
  const integers = {
    eq: "10000",
    ne: "01111",
    slt: "01010",
    sle: "11010",
    sgt: "00101",
    sge: "10101",
    ult: "01001",
    ule: "11001",
    ugt: "00110",
    uge: "10110",
  };
  expect(truths("icmp", ["i8 1, 1", "i8 1, 2", "i8 2, 1", "i8 -1, 1", "i8 1, -1"], integers)).toEqual(integers);
  const floats = {
    oeq: "0100",
    one: "1010",
    olt: "1000",
    ole: "1100",
    ogt: "0010",
    oge: "0110",
    ord: "1110",
    ueq: "0101",
    une: "1011",
    ult: "1001",
    ule: "1101",
    ugt: "0011",
    uge: "0111",
    uno: "0001",
  };
  expect(truths("fcmp", ["f32 1, 2", "f32 0, -0.0", "f32 2, 1", "f32 1, nan"], floats)).toEqual(floats);
});

test("data has its contents, addresses, aliases and imports", () => {
  expect(run("globals")).toEqual([30n, 20n, 0n, 2n]);
});

test("block arguments are passed all at once", () => {
  expect([run("swap", [2]), run("swap", [3])]).toEqual([
    [1n, 2n],
    [2n, 1n],
  ]);
});

test("a computed goto follows a table of differences between labels", () => {
  expect(run("threaded", [3])).toEqual([192n]);
});

test("memory is little-endian, keeps NaN payloads, and has bulk and atomic operations", () => {
  expect(run("bytes")).toEqual([0x08070605030201ffn, 0x7f800001n, -2n, 1n, 5n]);
});

test("each lifetime marker on a slot forgets its contents, and one on another pointer does nothing", () => {
  const module = parse(`
    func @f() -> i8, i8, i8, i8 {
        $scoped = slot 1 align 1
        $unstarted = slot 1 align 1
    entry:
        lifetime_start $scoped
        store i8 1, $scoped
        lifetime_start $scoped
        %restarted = load i8 $scoped
        store i8 2, $scoped
        %copy = ptradd $scoped, 0
        lifetime_end %copy
        %kept = load i8 $scoped
        lifetime_end $scoped
        %ended = load i8 $scoped
        lifetime_end $unstarted
        store i8 3, $unstarted
        %stored = load i8 $unstarted
        return %restarted, %kept, %ended, %stored
    }`);
  expect(new Interpreter(module, { junk: 9 }).call("f")).toEqual([9n, 2n, 9n, 3n]);
});

test("a memory parameter is a copy", () => {
  expect(run("by_value")).toEqual([10n, (20n << 32n) | 1n]);
});

test.each(["sysv", "win64"])("va_arg reads past the registers of %s", (convention) => {
  expect(run("many", [], { convention })).toEqual([167.5]);
});

test("a System V va_list is laid out as the ABI says", () => {
  expect(run("layout")).toEqual([32n, 64n, 3n, 10n, 2n]);
});

test("longjmp leaves the program's frames and the host's, and never gives 0", () => {
  expect([run("catch", [7]), run("catch", [0])]).toEqual([[114n], [101n]]);
});

test("recursion is as deep as the interpreter's own limit, which it survives", () => {
  const interpreter = new Interpreter(programs);
  expect(() => interpreter.call("depth", [-1])).toThrow(expect.objectContaining({ reason: "limit" }));
  expect(interpreter.call("depth", [50_000])).toEqual([50_000n]);
});

test("constructors run in order of priority, and destructors in the opposite order", () => {
  const interpreter = new Interpreter(programs);
  interpreter.runInitializers("constructor");
  interpreter.runInitializers("destructor");
  expect(interpreter.memory.load(Type.I32, interpreter.address("log"))).toBe(2112n);
});

test("host functions get typed arguments and checked memory", () => {
  const module = parse(`
    declare func @copy(ptr, ...) -> ptr
    declare func @free(ptr)
    const @text = { "hi\\00" }
    func @main() {
    entry:
        %p = call @copy(@text, i8 -1, f32 0.5)
        %last = ptradd %p, 1
        %byte = load i8 %last
        call @copy(@text, %byte)
        call @free(%p)
        call @free(%p)
        return
    }`);
  const seen = [];
  const copy = ([text, ...rest], { memory }) => {
    seen.push(rest);
    const bytes = memory.readString(text);
    const address = memory.allocate(bytes.length);
    memory.write(address, bytes);
    return address;
  };
  const interpreter = new Interpreter(module, {
    imports: { copy, free: ([address], { memory }) => memory.free(address) },
  });
  expect(() => interpreter.call("main")).toThrow(
    expect.objectContaining({ reason: "undefined", location: expect.objectContaining({ line: 12 }) }),
  );
  expect(seen).toEqual([[-1n, 0.5], [105n]]);
});

test("a caller's own mistakes are type errors", () => {
  expect(() => run("nothing")).toThrow(new TypeError("the module has no symbol named nothing"));
  expect(() => run("numbers")).toThrow(new TypeError("the callee is not a function of the module"));
  expect(() => run("depth")).toThrow(new TypeError("@depth takes 1 argument, not 0"));
});

test("each way that a program stops is reported where it happens", async () => {
  const errors = errorsOf("interpret/errors.rir", (text) => {
    const interpreter = new Interpreter(parse(text), { maxSteps: 1000 });
    return () => interpreter.call("main");
  });
  await expect(errors).toMatchFileSnapshot("interpret/errors.txt");
});
