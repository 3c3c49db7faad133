/**
 * Shares the standard streams between JavaScript and C.
 *
 * Node makes a pipe, a socket or a terminal non-blocking when JavaScript first touches it, and so may any process that
 * shares it. C takes a read or a write that would block for a failure, and drops the data. Each side also holds output
 * back, in a buffer or a queue, and the other would overtake it. So whenever control passes between the two:
 *
 * - Into native code, the streams are made blocking.
 * - Into JavaScript, C's buffers are flushed, and the input is given back as it was, since the event loop must not block.
 *
 * That takes system calls, so it is done only while some loaded module imports something that could use a stream.
 */
import { FAULT, NOTE_THROW, POLL } from "@rucc/module/internal";
import { THREAD_BLOCK } from "./bridge/thread-blocks.ts";
import { host } from "./host.ts";

const [STDIN, STDOUT, STDERR] = [0, 1, 2];
const UNCHANGED = -1;

const MATHEMATICS = [
  ...["acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt", "ceil", "copysign", "cos", "cosh", "erf"],
  ...["erfc", "exp", "exp2", "expm1", "fabs", "floor", "fma", "fmax", "fmin", "fmod", "frexp", "hypot", "ldexp"],
  ...["llrint", "llround", "log", "log10", "log1p", "log2", "lrint", "lround", "modf", "nearbyint", "pow", "rint"],
  ...["round", "roundeven", "sin", "sinh", "sqrt", "tan", "tanh", "trunc"],
];

/** Functions of the C library and the runtime that use no stream. */
const SILENT: ReadonlySet<string> = new Set([
  ...MATHEMATICS.flatMap((name) => [name, `${name}f`, `${name}l`]),
  ...["memchr", "memcmp", "memcpy", "memmove", "memset", "strchr", "strcmp", "strcpy", "strlen", "strncmp"],
  ...["malloc", "calloc", "realloc", "aligned_alloc", "free", "qsort", "bsearch", "snprintf"],
  ...["setjmp", "_setjmp", "longjmp", "_longjmp", "__stack_chk_fail"],
  ...[FAULT, NOTE_THROW, POLL, THREAD_BLOCK, "__divti3", "__udivti3", "__modti3", "__umodti3"],
]);

export function isSilent(name: string): boolean {
  return SILENT.has(name);
}

/**
 * Node queues what a full pipe does not take, and only the event loop empties that queue. It is too late to prevent that
 * at the first call, so this runs when the JIT is imported. A stream with no handle, as for a file, never queues.
 */
export function writeWithoutQueueing(): void {
  for (const stream of [process.stdout, process.stderr])
    (stream as { _handle?: { setBlocking?: (blocking: boolean) => void } })._handle?.setBlocking?.(true);
}

export class Streams {
  /** How many loaded modules may use them. Any other can reach those through a pointer. */
  users = 0;
  /** What the input's flags were. */
  private inputFlags = UNCHANGED;

  toNative(): void {
    if (this.users === 0) return;
    const { bridge } = host();
    const flags = bridge.blockStream(STDIN);
    if (flags !== UNCHANGED) this.inputFlags = flags;
    bridge.blockStream(STDOUT);
    bridge.blockStream(STDERR);
  }

  toJavaScript(): void {
    if (this.users === 0) return;
    host().bridge.flushStreams(this.inputFlags);
    this.inputFlags = UNCHANGED;
  }
}
