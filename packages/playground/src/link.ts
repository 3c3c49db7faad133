/** A link holds the whole input, compressed, after its `#`. No server sees that part. */
import type { Input } from "./protocol.ts";

const MAX_SIZE = 2 ** 22;

export async function encodeLink(input: Input): Promise<string> {
  const packed = new Blob([JSON.stringify(input)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
}

/** Rejects one that is damaged or too large. Its fields may be anything. */
export async function decodeLink(fragment: string): Promise<Partial<Record<keyof Input, unknown>>> {
  const bytes = Uint8Array.from(atob(fragment.replaceAll("-", "+").replaceAll("_", "/")), (character) =>
    character.charCodeAt(0),
  );
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      if ((size += chunk.length) > MAX_SIZE) throw new RangeError("the link is too large");
      controller.enqueue(chunk);
    },
  });
  const text = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit);
  return { ...((await new Response(text).json()) as object) };
}
