/** How the arguments of a call reach the callee's frame. */
import { copiedExtent, sameSignature, type Signature } from "../signature.ts";
import type { Environment } from "./execute.ts";
import { type DefaultConvention, vaListOf } from "./va-list.ts";
import type { Argument } from "./va-list/layout.ts";

/** C calls a function with no prototype as if it were variadic, so only a variadic callee minds where `...` is. */
export function canCall(call: Signature, callee: Signature, byDefault: DefaultConvention): boolean {
  if ((call.convention ?? byDefault) !== (callee.convention ?? byDefault)) return false;
  const namedCount = callee.namedCount === undefined ? undefined : call.namedCount;
  const params = call.params.slice(0, namedCount);
  return sameSignature({ params, results: call.results, namedCount, convention: callee.convention }, callee);
}

/** The caller's half: it takes the contents of what is passed by copy. */
export function sendArguments(
  { memory, junk }: Environment,
  { params }: Signature,
  args: readonly bigint[],
): Argument[] {
  const passed = params.map((param, index) => {
    const copied = copiedExtent(param);
    return copied === undefined ? args[index] : memory.read(args[index], copied.size);
  });
  // A struct that is returned in registers is built elsewhere, so the callee cannot count on what was here.
  const first = params.at(0);
  if (first?.kind === "sret" && first.layout !== undefined) {
    memory.access(args[0], first.layout.size, "write").fill(Number(junk & 0xffn));
  }
  return passed;
}

/** The callee's half, in the top frame. `signature` is that of the call. */
export function receiveArguments(environment: Environment, signature: Signature, args: readonly Argument[]): void {
  const { memory, stack } = environment;
  const frame = stack.top;
  const { func, values } = frame;
  for (const [index, value] of func.params(func.entry).entries()) {
    const arg = args[index];
    if (typeof arg === "bigint") values[value] = arg;
    else {
      values[value] = stack.allocate(arg.length, copiedExtent(signature.params[index])?.align ?? 1, "an argument");
      memory.write(values[value], arg);
    }
  }
  if (func.signature.namedCount === undefined) return;
  const vaList = vaListOf(signature, environment.convention);
  frame.vaList = vaList.spill(memory, signature, args, (size, align) =>
    stack.allocate(size, align, "the variadic arguments"),
  );
}
