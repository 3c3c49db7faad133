/** `rucc --server` and `rucc --stop-server`. The client holds no compiler: it does the command's input and output. */
import net from "node:net";
import v8 from "node:v8";
import { writeMessage } from "../files.ts";
import { type Outcome, perform, type Request } from "../io.ts";
import { childProcess } from "../child-process.ts";
import { Channel, type Order, type Question } from "./channel.ts";
import { Registry, type ServerRecord } from "./registry.ts";
import { share } from "./shared-file.ts";

/** What the launcher knows of the build. */
export interface Installation {
  readonly stamp: string;
  /** The script that calls `serve` with that stamp. */
  readonly server: string;
  /** Does a command in this process. */
  readonly execute: (args: readonly string[], delegate: (request: Request) => Outcome) => number | Promise<number>;
}

/** How long a server may take to start, or to answer a greeting. */
const PATIENCE_MS = 10_000;
/** What connecting says if nothing listens there any more. */
const DEAD = ["ENOENT", "ECONNREFUSED"];

/** Whatever goes wrong with the server, the command is done here. */
export async function runThroughServer(args: readonly string[], installation: Installation): Promise<number> {
  const outcomes: (Outcome | undefined)[] = [];
  const exitCode = await askServer(args, installation, outcomes).catch(() => undefined);
  // The command makes the same requests again. Those that were done are not repeated: input may be a pipe, and output seen.
  return exitCode ?? installation.execute(args, (request) => outcomes.shift() ?? perform(request));
}

async function askServer(
  args: readonly string[],
  installation: Installation,
  outcomes: (Outcome | undefined)[],
): Promise<number | undefined> {
  const connection = await connectOrStart(installation);
  if (connection === undefined) return undefined;
  const { socket, channel } = connection;
  try {
    channel.send(v8.serialize({ args } satisfies Order));
    for (let frame = await channel.receive(); frame !== undefined; frame = await channel.receive()) {
      const message = v8.deserialize(frame) as Question | number;
      if (typeof message === "number") return message;
      const { request, isRepeat } = message;
      if (isRepeat) outcomes.pop();
      const file = isRepeat ? undefined : share(request);
      outcomes.push(file === undefined ? perform(request) : undefined);
      channel.send(v8.serialize(file ?? outcomes.at(-1)));
    }
    return undefined;
  } finally {
    socket.destroy();
  }
}

/** Ends the user's servers, of any version, and waits until they have gone. */
export async function stopServers(args: readonly string[]): Promise<number> {
  if (args.length > 0) {
    writeMessage("rucc: error: --stop-server takes no arguments\n");
    return 1;
  }
  const registry = new Registry();
  for (const record of registry.list()) {
    const channel = (await connect(registry, record))?.channel;
    channel?.send(v8.serialize("stop" satisfies Order));
    await channel?.receive();
  }
  return 0;
}

interface Connection {
  readonly socket: net.Socket;
  readonly channel: Channel;
}

async function connectOrStart({ stamp, server }: Installation): Promise<Connection | undefined> {
  const registry = new Registry();
  const connectToAny = async (): Promise<Connection | undefined> => {
    for (const record of registry.list()) {
      const connection = record.stamp === stamp ? await connect(registry, record) : undefined;
      if (connection !== undefined) return connection;
    }
    return undefined;
  };
  const connection = await connectToAny();
  if (connection !== undefined) return connection;
  registry.create();
  if (!registry.isUsable()) return undefined;
  await start(server);
  return connectToAny();
}

/** The server keeps none of the client's streams, or else a reader of its output would wait for the server to end. */
function start(script: string): Promise<void> {
  const child = childProcess().spawn(process.execPath, [script], {
    stdio: ["ignore", "pipe", "ignore"],
    detached: true,
    windowsHide: true,
  });
  return new Promise((resolve) => {
    const stopWaiting = (): void => {
      clearTimeout(timer);
      child.stdout.destroy();
      child.unref();
      resolve();
    };
    const timer = setTimeout(stopWaiting, PATIENCE_MS);
    child.on("error", stopWaiting).stdout.on("data", stopWaiting).on("close", stopWaiting);
  });
}

async function connect(registry: Registry, record: ServerRecord): Promise<Connection | undefined> {
  const socket = net.connect(registry.addressOf(record)).setTimeout(PATIENCE_MS, () => {
    registry.remove(record);
    socket.destroy();
  });
  socket.on("error", ({ code, syscall }: NodeJS.ErrnoException) => {
    if (syscall === "connect" && DEAD.includes(code ?? "")) registry.remove(record);
  });
  const channel = new Channel(socket);
  channel.send(Buffer.from(record.greeting));
  const answer = await channel.receive();
  if (answer !== undefined && Buffer.from(record.answer).equals(answer))
    return { socket: socket.setTimeout(0), channel };
  socket.destroy();
  return undefined;
}
