// Functions with about `size` of something, in the shapes on which selection and layout could go quadratic.
const lines = (size, line) => Array.from({ length: size }, (_, n) => line(n)).join("\n");
const func = (body, before = "") => `${before}\nfunc @f(i64, ptr) -> i64 {\n${body}\n}`;
const ENTRY = "entry(%a: i64, %p: ptr):";

export const chainedSums = (size) =>
  func(`${ENTRY}\n%q0 = ptradd %p, %a
    ${lines(size, (n) => `%q${n + 1} = ptradd %q${n}, 8\n%v${n} = load i64 %q${n}\n%w${n} = sdiv %v${n}, 7\nstore %w${n}, %p`)}
    return %a`);

/** Every level can leave the whole nest. */
export const nestedLoops = (size) =>
  func(`${ENTRY}\n%c = icmp eq %a, 1\njump head0(%a)
    ${lines(size, (n) => `head${n}(%i${n}: i64):\n%j${n} = mul %i${n}, 0x123456789\nbr_if %c, head${n + 1}(%j${n}), done`)}
    head${size}(%last: i64):\njump latch${size - 1}
    ${lines(size, (n) => `latch${n}:\nbr_if %c, head${n}(%j${n}), ${n === 0 ? "done" : `latch${n - 1}`}`)}
    done:\nreturn %a`);

export const sparseCases = (size) =>
  func(`${ENTRY}\nswitch %a, default: done(0), ${lines(size, (n) => `[${n * n * 100}]: case${n}${n + 1 < size ? "," : ""}`)}
    ${lines(size, (n) => `case${n}:\njump done(${n})`)}
    done(%r: i64):\nreturn %r`);

/** The value is found not to be zero-extended only at the last block, which is laid out first. */
export const chainedParameters = (size) =>
  func(`${ENTRY}\n%t = trunc %a to i32\njump b${size}(%t)
    b0(%x: i32):\n%r = zext %x to i64\nreturn %r
    ${lines(size, (n) => `b${n + 1}(%x${n}: i32):\nstore %x${n}, %p\njump b${n}(%x${n})`)}`);

export const labels = (size) =>
  func(
    `${ENTRY}\njump dispatch(%p)
    dispatch(%at: ptr):\n%to = load ptr %at\nbr_indirect %to, ${lines(size, (n) => `op${n},`)} done
    ${lines(size, (n) => `op${n} label @op${n}:\n%next${n} = ptradd %at, ${n}\njump dispatch(%next${n})`)}
    done label @done:\nreturn %a`,
    `declare label @done\n${lines(size, (n) => `declare label @op${n}`)}`,
  );
