/**
 * The `try` statements that code is being added inside.
 *
 * A call in one catches, and branches to its handler. The code of a `finally` is added once: each way out notes its number
 * and jumps there, and a switch at its end goes on the way that was noted.
 */
import { type Block, type Builder, type Inst, Opcode, Type, type Value } from "@rucc/ir";

/** Where code is being added. */
interface Body {
  readonly builder: Builder;
  readonly isReachable: boolean;
  terminate(targets: readonly Block[], emit: () => void): void;
  jump(target: Block): void;
  moveTo(block: Block): void;
}

export interface Guard {
  /** It takes the word. */
  readonly handler: Block;
  readonly cleanup?: Cleanup;
}

export interface Cleanup {
  readonly entry: Block;
  /** The slot for the number of the way out, and the code that goes on with each. */
  readonly way: Value;
  readonly exits: (() => void)[];
}

export class Guards {
  /** The innermost is last. */
  readonly open: Guard[] = [];
  private readonly body: Body;

  constructor(body: Body) {
    this.body = body;
  }

  hasCleanup(depth = 0): boolean {
    return this.open.slice(depth).some(({ cleanup }) => cleanup !== undefined);
  }

  /** Runs each `finally` until only `depth` guards are left, and then does what `exit` adds, which must end the block. */
  leave(depth: number, exit: () => void): void {
    const cleanup = this.open.findLast((guard, index) => index >= depth && guard.cleanup !== undefined)?.cleanup;
    if (cleanup === undefined || !this.body.isReachable) exit();
    else
      this.enter(cleanup, () => {
        this.leave(depth, exit);
      });
  }

  /** `next` is called once the cleanup's own guard has been closed. */
  enter({ entry, way, exits }: Cleanup, next: () => void): void {
    const { body } = this;
    if (body.isReachable) body.builder.store(body.builder.int(Type.I32, exits.push(next) - 1), way);
    body.jump(entry);
  }

  /** Ends the block. The word is an i64. */
  throw(word: Value): void {
    const { body } = this;
    const block = this.open.at(-1)?.handler;
    body.terminate(block === undefined ? [] : [block], () => {
      if (block === undefined) body.builder.inst(Opcode.Throw, Type.Void, [word]);
      else body.builder.jump({ block, args: [word] });
    });
  }

  /** Follows a call that catches. */
  branchOn(call: Inst): void {
    const { body } = this;
    const { builder } = body;
    const [threw, next] = [builder.func.threw(call), builder.createBlock()];
    const { handler } = this.open[this.open.length - 1];
    body.terminate([handler, next], () => {
      builder.brIfRarely(threw, { block: handler, args: [(threw + 1) as Value] }, next);
    });
    body.moveTo(next);
  }
}
