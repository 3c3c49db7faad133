/** Modules, as text, that grow in one way. Each gives several passes work in proportion to `n`. */
const repeat = (n, line) => Array.from({ length: n }, (_, i) => line(i, i + 1)).join("\n");

const func = (slots, body) => `
declare func @keep(ptr)
internal func @helper(i32) -> i32 {
entry(%x: i32):
  %zero = icmp eq %x, 0
  br_if %zero, yes, no
yes:
  return 1
no:
  return %x
}
func @f(i32, ptr) -> i32 {
  $v = slot 4 align 4
  ${slots}
entry(%x: i32, %p: ptr):
  store %x, $v
  ${body}
  %result = load i32 $v
  return %result
}`;

const update = (name, operand) =>
  `%old${name} = load i32 $v\n%new${name} = xor %old${name}, ${operand}\nstore %new${name}, $v`;

export const accessesInOneBlock = (n) =>
  func(
    "",
    repeat(
      n,
      (i) => `%at${i} = ptradd %p, ${4 * i + 4}\nstore %x, %at${i}\n%y${i} = load i32 %p\n${update(i, `%y${i}`)}`,
    ),
  );

export const callsInOneBlock = (n) =>
  func(
    "",
    repeat(n, (i) => `%a${i} = load i32 $v\n%y${i} = call @helper(%a${i})\n${update(i, `%y${i}`)}`),
  );

export const diamondsWithAVariableEach = (n) =>
  func(
    repeat(n, (i) => `$s${i} = slot 4 align 4`),
    repeat(n, (i) => `store i32 ${i}, $s${i}`) +
      "\n" +
      repeat(
        n,
        (i) => `%c${i} = icmp eq %x, ${i}\nbr_if %c${i}, t${i}, j${i}\nt${i}:\nstore %x, $s${i}\njump j${i}\nj${i}:`,
      ) +
      "\n" +
      repeat(n, (i) => `%y${i} = load i32 $s${i}\n${update(i, `%y${i}`)}`),
  );

export const loopsInARow = (n) =>
  func(
    "",
    repeat(
      n,
      (i) => `jump h${i}\nh${i}:\n%m${i} = mul %x, ${2 * i + 3}\n%y${i} = load i32 $v\n%c${i} = icmp ult %y${i}, %m${i}
        br_if %c${i}, b${i}, e${i}\nb${i}:\ncall @keep(%p)\n${update(i, `%m${i}`)}\njump h${i}\ne${i}:`,
    ),
  );

export const nestedLoops = (n) =>
  func(
    "",
    repeat(n, (i) => `jump h${i}\nh${i}:\n%m${i} = mul %x, ${2 * i + 3}\n${update(i, `%m${i}`)}`) +
      "\n" +
      repeat(n, (i) => `%c${i} = volatile_load i1 %p\nbr_if %c${i}, h${n - 1 - i}, e${i}\ne${i}:`),
  );

export const exitsToOneTest = (n) =>
  func(
    "",
    `${repeat(n, (i) => `%c${i} = volatile_load i1 %p\n${update(i, i)}\nbr_if %c${i}, join(${i}), n${i}\nn${i}:`)}
    jump join(%x)\njoin(%k: i32):
    switch %k, default: exit, ${repeat(n, (i) => `${i > 0 ? "," : ""} [${i}]: case${i}`).replaceAll("\n", "")}
    ${repeat(n, (i) => `case${i}:\nvolatile_store i32 ${i}, %p\njump exit`)}\nexit:`,
  );

export const emptyBlocks = (n) =>
  func(
    "",
    `${repeat(n, (i) => `%c${i} = volatile_load i1 %p\nbr_if %c${i}, b${i}, n${i}\nn${i}:`)}\n${repeat(n, (i) => `jump b${i}\nb${i}:`)}`,
  );

export const depthOfCalls = (n) =>
  `${repeat(
    n,
    (i, next) => `${i > 0 ? "internal inline_always" : ""} func @f${i}(ptr) {\nentry(%p: ptr):
      volatile_store i32 ${i}, %p\ncall @f${next}(%p)\nreturn\n}`,
  )}\ndeclare func @f${n}(ptr)`;

const variables = (n) => repeat(n, (i) => `$s${i} = slot 4 align 4`);
const foldVariables = (n) => repeat(n, (i) => `%y${i} = load i32 $s${i}\n${update(i, `%y${i}`)}`);

export const variablesAndExitsToOneLabel = (n) =>
  func(
    variables(n),
    `${repeat(n, (i) => `store i32 0, $s${i}`)}
    ${repeat(n, (i) => `%c${i} = icmp eq %x, ${i}\nstore i32 ${i * i}, $s${i}\nbr_if %c${i}, out, n${i}\nn${i}:`)}
    jump out\nout:\n${foldVariables(n)}`,
  );

export const variablesAndCases = (n) =>
  func(
    variables(n),
    `${repeat(n, (i) => `store i32 0, $s${i}`)}
    jump loop(%x)\nloop(%k: i32):\n%next = sub %k, 3
    switch %k, default: out${repeat(n, (i) => `, [${i}]: case${i}`).replaceAll("\n", "")}
    ${repeat(n, (i) => `case${i}:\n%a${i} = load i32 $s${(i + 3) % n}\n%b${i} = add %a${i}, %k\nstore %b${i}, $s${i}\njump loop(%next)`)}
    out:\n${foldVariables(n)}`,
  );

export const exitsThroughOneTestWithArguments = (n) => {
  const list = (item) => repeat(n, item).replaceAll("\n", ", ");
  return func(
    "",
    `${repeat(n, (i) => `%v${i} = volatile_load i32 %p\n%c${i} = icmp eq %v${i}, 0\nbr_if %c${i}, test(1), n${i}\nn${i}:`)}
    jump test(0)\ntest(%t: i1):\nbr_if %t, out(${list((i) => i)}), out(${list(() => "%x")})
    out(${list((i) => `%a${i}: i32`)}):\n${repeat(n, (i) => update(i, `%a${i}`))}`,
  );
};

/** Each is counted, checked and can be vectorised. */
export const arrayLoopsInARow = (n) =>
  func(
    "",
    `%n = sext %x to i64\n${repeat(
      n,
      (i) => `jump h${i}(0)\nh${i}(%i${i}: i32):\n%w${i} = sext %i${i} to i64\n%k${i} = icmp ult %w${i}, %n
        br_if %k${i}, b${i}, f${i}\nf${i}:\ntrap\nb${i}:\n%o${i} = shl %w${i}, 2\n%at${i} = ptradd %p, %o${i}
        %y${i} = load i32 %at${i}\n${i % 2 === 0 ? "" : "volatile_"}store %i${i}, %at${i}\n${update(i, `%y${i}`)}
        %j${i} = add %i${i}, 1 nsw\n%c${i} = icmp slt %j${i}, ${i % 3 === 0 ? 3 : "%x"}\nbr_if %c${i}, h${i}(%j${i}), e${i}\ne${i}:`,
    )}`,
  );

export const boundsOfOneValue = (n) =>
  func(
    "",
    `${repeat(n, (i) => `%c${i} = icmp sgt %x, ${3 * i}\nbr_if %c${i}, n${i}, out\nn${i}:\nvolatile_store %x, %p`)}\njump out\nout:`,
  );
