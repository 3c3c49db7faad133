/** Between bytes and strings that have one character for each. */
import { encodeUtf8 } from "@rucc/base/internal";

/** A call takes only so many arguments. */
const CHUNK = 8192;

export function stringOf(bytes: Uint8Array): string {
  let text = "";
  for (let at = 0; at < bytes.length; at += CHUNK) text += String.fromCharCode(...bytes.subarray(at, at + CHUNK));
  return text;
}

export function bytesOf(text: string): Uint8Array {
  return new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
}

export function inUtf8(text: string): string {
  return stringOf(encodeUtf8(text));
}
