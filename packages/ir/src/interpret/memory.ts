/**
 * The interpreter's memory: separate objects with gaps between them. No address is used twice, so an access past an
 * object's end, or after its life, finds no object.
 */
import { alignUp } from "@rucc/base/internal";
import { areApart, Fact, formatFacts, PLACE } from "../facts.ts";
import { bitsOf, Type } from "../type.ts";
import { counted } from "../wording.ts";
import { Fault, undefinedBehaviour } from "./error.ts";
import { fromScalar, type Scalar, toScalar } from "./scalar.ts";

/** What host functions see of memory. Every access is checked. */
export interface Memory {
  load(type: Type, address: bigint): Scalar;
  store(type: Type, address: bigint, value: Scalar): void;
  /** A copy of some bytes. */
  read(address: bigint, size: number): Uint8Array;
  write(address: bigint, bytes: Uint8Array): void;
  /** The bytes before the next zero. */
  readString(address: bigint): Uint8Array;
  /** A new object of zeros. */
  allocate(size: number, align?: number): bigint;
  /** Ends the life of an object that `allocate` made. */
  free(address: bigint): void;
}

export interface MemoryObject {
  readonly address: bigint;
  readonly bytes: Uint8Array;
  /** How messages refer to it. */
  readonly description: string;
  writable: boolean;
  /** False for a stack slot outside its lifetime. */
  live: boolean;
  /** By byte: the region that it was written in, and whether it has been read as immutable. */
  facts?: Int32Array | undefined;
}

const HEAP = "a heap object";
const GAP = 4096;
const MAX_OBJECT_SIZE = 2 ** 31;

/** An access to an f80 leaves its six bytes of padding alone. */
function accessSize(type: Type): number {
  return Math.ceil(bitsOf(type) / 8);
}

export function bytesOf(type: Type, bits: bigint): Uint8Array {
  const bytes = new Uint8Array(accessSize(type));
  for (let index = 0; index < bytes.length; index++) bytes[index] = Number((bits >> BigInt(8 * index)) & 0xffn);
  return bytes;
}

export class AddressSpace implements Memory {
  /** The live objects, in order of address. */
  private readonly objects: MemoryObject[] = [];
  private next = 0x10000;

  create(size: number, align: number, description: string): MemoryObject {
    if (size > MAX_OBJECT_SIZE) throw new Fault("limit", `${description} is over the interpreter's limit of 2 GiB`);
    const address = alignUp(this.next, align);
    const object = { address: BigInt(address), bytes: new Uint8Array(size), description, writable: true, live: true };
    this.next = address + size + GAP;
    this.objects.push(object);
    return object;
  }

  destroy(object: MemoryObject): void {
    this.objects.splice(this.search(object.address), 1);
  }

  allocate(size: number, align = 16): bigint {
    return this.create(size, align, HEAP).address;
  }

  free(address: bigint): void {
    const object = this.objectNear(address);
    if (object?.address !== address || object.description !== HEAP) {
      throw undefinedBehaviour("freeing what is not a live heap object");
    }
    this.destroy(object);
  }

  /** The bytes themselves, after checking the access. */
  access(address: bigint, size: number, kind: "read" | "write"): Uint8Array {
    if (size === 0) return new Uint8Array();
    const object = this.objectNear(address);
    const what = (): string => `a ${kind} of ${counted(size, "byte")}`;
    if (object === undefined) {
      throw undefinedBehaviour(
        `${what()} at ${address === 0n ? "null" : `0x${address.toString(16)}`}, in no live object`,
      );
    }
    const { bytes, description } = object;
    const offset = Number(address - object.address);
    if (offset + size > bytes.length) {
      throw undefinedBehaviour(`${what()} at offset ${offset} of ${description}, which has ${bytes.length}`);
    }
    if (kind === "write" && !object.writable)
      throw undefinedBehaviour(`${what()} to ${description}, which is constant`);
    if (kind === "write" && !object.live) throw undefinedBehaviour(`${what()} to ${description} outside its lifetime`);
    if (kind === "write" && object.facts !== undefined) {
      const facts = object.facts.subarray(offset, offset + size);
      if (facts.some((each) => (each & Fact.Immutable) !== 0))
        throw undefinedBehaviour(`${what()} at offset ${offset} of ${description}, which has been read as immutable`);
      facts.fill(Fact.None);
    }
    return bytes.subarray(offset, offset + size);
  }

  loadBits(type: Type, address: bigint, facts = Fact.None): bigint {
    const bytes = this.access(address, accessSize(type), "read");
    if (facts !== Fact.None) {
      this.factsAt(address, bytes.length).forEach((known, index, all) => {
        if (areApart(known, facts))
          throw undefinedBehaviour(
            `a load in${formatFacts(facts & PLACE)} of what was stored in${formatFacts(known & PLACE)}`,
          );
        all[index] |= facts & Fact.Immutable;
      });
    }
    if (type === Type.I1 && bytes[0] > 1) throw undefinedBehaviour(`loading an i1 from a byte that holds ${bytes[0]}`);
    return bytes.reduceRight((high, byte) => (high << 8n) | BigInt(byte), 0n);
  }

  storeBits(type: Type, address: bigint, bits: bigint, facts = Fact.None): void {
    this.write(address, bytesOf(type, bits));
    if (facts !== Fact.None) this.factsAt(address, accessSize(type)).fill(facts);
  }

  load(type: Type, address: bigint): Scalar {
    return toScalar(type, this.loadBits(type, address));
  }

  store(type: Type, address: bigint, value: Scalar): void {
    this.storeBits(type, address, fromScalar(type, value));
  }

  read(address: bigint, size: number): Uint8Array {
    return this.access(address, size, "read").slice();
  }

  write(address: bigint, bytes: Uint8Array): void {
    this.access(address, bytes.length, "write").set(bytes);
  }

  readString(address: bigint): Uint8Array {
    let length = 0;
    while (this.access(address + BigInt(length), 1, "read")[0] !== 0) length++;
    return this.read(address, length);
  }

  /** For an access that has been checked. */
  private factsAt(address: bigint, size: number): Int32Array {
    const object = this.objectNear(address) as MemoryObject;
    const offset = Number(address - object.address);
    return (object.facts ??= new Int32Array(object.bytes.length)).subarray(offset, offset + size);
  }

  /** The object that holds an address, or that the address is just past. */
  private objectNear(address: bigint): MemoryObject | undefined {
    const index = this.search(address);
    if (index === -1) return undefined;
    const object = this.objects[index];
    return address - object.address < object.bytes.length + GAP ? object : undefined;
  }

  /** The index of the last object that starts at or before an address, or -1. */
  private search(address: bigint): number {
    let low = 0;
    let high = this.objects.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.objects[middle].address <= address) low = middle + 1;
      else high = middle;
    }
    return low - 1;
  }
}
