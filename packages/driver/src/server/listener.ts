/** The resident compiler's main thread. It gives each client a thread, carries their messages, and ends when idle. */
import { randomUUID } from "node:crypto";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import v8 from "node:v8";
import { Channel, type Order } from "./channel.ts";
import { CompileThread } from "./compile-thread.ts";
import { Registry, type ServerRecord } from "./registry.ts";

const DEFAULT_IDLE_SECONDS = 600;
/** The longest that a timer can be set for. */
const MAX_DELAY_MS = 2 ** 31 - 1;

/** Says on standard output when clients can connect. `script` is what a thread runs, and calls `work`. */
export function serve(stamp: string, script: string): void {
  new Listener(stamp, script).listen();
}

class Listener {
  private readonly registry = new Registry();
  private readonly record: ServerRecord;
  private readonly script: string;
  private readonly server = net.createServer((socket) => void this.attend(socket));
  /** The last to finish comes last. It is the warmest, so it is the first to be used again. */
  private readonly idleThreads: CompileThread[] = [];
  private clientCount = 0;
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(stamp: string, script: string) {
    const name = `${Date.now().toString(36)}-${randomUUID().slice(0, 8)}`;
    this.record = { name, stamp, pid: process.pid, greeting: randomUUID(), answer: randomUUID() };
    this.script = script;
  }

  listen(): void {
    const { registry, record } = this;
    // Its first client's folder may be one that the user wants to remove or unmount.
    process.chdir(path.parse(registry.folder).root);
    process.on("exit", () => {
      registry.remove(record);
    });
    process.on("SIGTERM", () => process.exit());
    this.server.listen(registry.addressOf(record), () => {
      registry.add(record);
      this.waitForClients();
      process.stdout.on("error", () => undefined).write("ready\n");
    });
  }

  private waitForClients(): void {
    const { registry, record } = this;
    const oldest = registry.list().find(({ stamp }) => stamp === record.stamp);
    if (oldest?.name !== record.name) process.exit();
    const asked = Number(process.env.RUCC_SERVER_IDLE);
    const seconds = asked > 0 ? asked : DEFAULT_IDLE_SECONDS;
    this.idleTimer = setTimeout(() => process.exit(), Math.min(1000 * seconds, MAX_DELAY_MS));
  }

  private async attend(socket: net.Socket): Promise<void> {
    clearTimeout(this.idleTimer);
    this.clientCount++;
    const channel = new Channel(socket);
    const greeting = await channel.receive();
    if (greeting !== undefined && Buffer.from(this.record.greeting).equals(greeting)) {
      channel.send(Buffer.from(this.record.answer));
      const frame = await channel.receive();
      const order = frame && (v8.deserialize(frame) as Order);
      if (order === "stop") process.exit();
      if (order !== undefined) await this.runCommand(order.args, channel);
    }
    socket.destroySoon();
    if (--this.clientCount === 0) this.waitForClients();
  }

  /** There is no queue, since one client may be waiting for another's output. */
  private async runCommand(args: readonly string[], client: Channel): Promise<void> {
    const thread = this.idleThreads.pop() ?? new CompileThread(this.script);
    if (await thread.run(args, client)) this.idleThreads.push(thread);
    else thread.stop();
    if (this.idleThreads.length > os.availableParallelism()) this.idleThreads.shift()?.stop();
  }
}
