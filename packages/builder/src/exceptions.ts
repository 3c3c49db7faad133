import { checkOptions, type OptionRules } from "@rucc/base/internal";
import { Opcode, Type as Width, type Value as Id } from "@rucc/ir";
import { ControlBuilder } from "./control.ts";
import type { Guard } from "./guards.ts";
import { infoOf } from "./types.ts";
import type { Operand, Value } from "./values.ts";

/** At least one is needed. */
export interface Handlers {
  /** Runs if the body throws, and is given the word. To pass it on, it throws it again. */
  readonly catch?: ((word: Value) => void) | undefined;
  /** Runs however the body and `catch` are left: by their ends, `return`, `break`, `continue`, `goto` or a throw. */
  readonly finally?: (() => void) | undefined;
}

const RULES: OptionRules<Handlers> = { catch: "function", finally: "function" };

/** Exceptions. What is thrown is one word, whose type is the program's `thrown`. They cost nothing until then. */
export class ExceptionBuilder extends ControlBuilder {
  /** Goes to the innermost `try` that is under way, in this function or in any caller. With none, the program ends. */
  throw(word: Operand): void {
    const { body } = this;
    body.begin("throw");
    body.guards.throw(body.toWord(body.operand(word, body.context.thrown, "the word")));
    body.leave();
  }

  /** Variables have their latest values in the handlers. */
  try(attempt: () => void, handlers: Handlers): void {
    this.body.begin("try");
    checkOptions("the handlers of try()", handlers, RULES, "field");
    const { catch: handle, finally: cleanUp } = (handlers as Handlers | undefined) ?? {};
    if (handle === undefined && cleanUp === undefined) throw this.body.fault('the handlers need "catch" or "finally"');
    this.requireCallback(attempt, "the body");
    const caught = (): void => {
      if (handle !== undefined) this.withCatch(attempt, handle);
    };
    if (cleanUp === undefined) caught();
    else this.withFinally(handle === undefined ? attempt : caught, cleanUp);
  }

  private withCatch(attempt: () => void, handle: (word: Value) => unknown): void {
    const { body } = this;
    const [handler, join] = [body.builder.createBlock([Width.I64]), body.builder.createBlock()];
    this.guarded({ handler }, () => {
      this.part(attempt, join);
    });
    body.moveTo(handler);
    this.part(() => handle(body.value(body.context.thrown, this.received(handler))), join);
    body.moveTo(join);
  }

  private withFinally(attempt: () => void, cleanUp: () => void): void {
    const { body } = this;
    const { builder: b, guards } = body;
    const [handler, end, entry, dispatch, join] = [[Width.I64], [], [], [], []].map((params) => b.createBlock(params));
    const cleanup = { entry, way: b.slotFor(Width.I32), exits: [] as (() => void)[] };
    const { ir: type } = infoOf(body.context.thrown);
    const held = b.slotFor(type);
    // An earlier exception must not seem to be needed on the ways that have none.
    b.store(b.int(type, 0), held);
    this.guarded({ handler, cleanup }, () => {
      this.part(attempt, end);
    });
    body.moveTo(end);
    guards.enter(cleanup, () => {
      body.jump(join);
    });
    body.moveTo(handler);
    b.store(this.received(handler), held);
    guards.enter(cleanup, () => {
      guards.throw(body.toWord(b.load(type, held)));
    });
    body.moveTo(entry);
    this.part(cleanUp, dispatch);

    body.moveTo(dispatch);
    const targets = cleanup.exits.map(() => b.createBlock());
    const cases = targets.map((_, edge) => ({ value: BigInt(edge), edge })).slice(1);
    body.terminate(targets, () => {
      if (targets.length === 0) b.inst(Opcode.Unreachable, Width.Void);
      else b.switch(b.load(Width.I32, cleanup.way), targets, cases);
    });
    cleanup.exits.forEach((exit, index) => {
      body.moveTo(targets[index]);
      exit();
    });
    body.moveTo(join);
  }

  private guarded(guard: Guard, build: () => void): void {
    this.body.guards.open.push(guard);
    build();
    this.body.guards.open.pop();
  }

  private received(handler: Guard["handler"]): Id {
    const { body } = this;
    return body.fromWord(body.builder.func.firstParam(handler), infoOf(body.context.thrown).ir);
  }
}
