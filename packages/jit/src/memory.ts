/** From addresses to what is there. */
import { Frame, SLOT_SIZE } from "@rucc/module/internal";
import { mistyped, refuseSurplus } from "./arguments.ts";
import { host } from "./host.ts";

/** The native memory at an address, not a copy. As in C, it must exist for as long as it is used. */
export function memoryAt(address: bigint, size: number, ...surplus: []): ArrayBuffer {
  refuseSurplus("memoryAt", 2, surplus);
  if (typeof size !== "number") throw mistyped("the size", "a number", size);
  if (!Number.isSafeInteger(size) || size < 0) throw new RangeError(`${size} is not a size`);
  const { glue, native } = host().bridge;
  glue.frame.setBigUint64(Frame.Slots, readable(address), true);
  glue.frame.setBigUint64(Frame.Slots + SLOT_SIZE, BigInt(size), true);
  const view = size === 0 ? new ArrayBuffer(0) : native.view();
  if (view === undefined) throw new Error("this JavaScript engine gives no buffer over native memory");
  return view;
}

/** The UTF-8 text at an address, up to its zero byte. */
export function stringAt(address: bigint): string {
  const { bridge } = host();
  const bytes = Buffer.allocUnsafe(Number(bridge.measure(readable(address))));
  bridge.copy(bytes, address, bytes.length);
  return bytes.toString();
}

export function copyAt(address: bigint, size: number): ArrayBuffer {
  const copy = new Uint8Array(size);
  host().bridge.copy(copy, address, size);
  return copy.buffer;
}

function readable(address: bigint): bigint {
  if (typeof address !== "bigint") throw mistyped("the address", "a bigint", address);
  if (address === 0n) throw new RangeError("the address is null");
  return host().bridge.glue.addressOf(address, "the address") as bigint;
}
