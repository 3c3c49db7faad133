/** `@rucc/ir` with no back end: reads a function, finds what is wrong with another, and runs the first. */
import { CompileError, Source } from "@rucc/base";
import { Interpreter, parseModule, verifyModule } from "@rucc/ir";

const text = `
func @factorial(i64) -> i64 {
entry(%n: i64):
    jump loop(%n, 1)
loop(%left: i64, %product: i64):
    %next = mul %product, %left
    %rest = sub %left, 1
    %more = icmp sgt %rest, 1
    br_if %more, loop(%rest, %next), done
done:
    return %next
}`;

const module = parseModule(new Source("factorial.rir", text));
verifyModule(module);
console.log(`20! = ${new Interpreter(module).call("factorial", [20n])[0]}`);

try {
  verifyModule(parseModule(new Source("broken.rir", text.replace("loop(%rest, %next)", "loop(%rest)"))));
} catch (error) {
  if (!(error instanceof CompileError)) throw error;
  console.log(error.format());
}
