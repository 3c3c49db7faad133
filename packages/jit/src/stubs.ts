/**
 * The addresses of callbacks. Each is a jump through a word of its own, and is never given out twice, so one that native
 * code has kept too long cannot reach another callback. It leads to an error, and much later to no memory at all.
 */
import { alignUp, ByteBuffer } from "@rucc/base/internal";
import { PATCHERS } from "@rucc/object/internal";
import { STALE_CALLBACK } from "./bridge/relay.ts";
import { host } from "./host.ts";
import { findSymbol } from "./libraries.ts";
import { Mapping } from "./mapping.ts";
import { Protection } from "./protection.ts";

const STUBS_IN_BLOCK = 2048;
/** How many blocks with no live stub still give the error. */
const MAX_RETIRED = 32;
const WORD = 8;

class Block {
  readonly mapping: Mapping;
  readonly size: number;
  given = 0;
  live = 0;
  private readonly stubSize: number;
  private readonly codeSize: number;

  constructor() {
    const { triple, pageSize, bridge } = host();
    const patcher = PATCHERS[triple.arch];
    this.stubSize = patcher.stubSize;
    this.codeSize = alignUp(STUBS_IN_BLOCK * this.stubSize, pageSize);
    this.size = this.codeSize + STUBS_IN_BLOCK * WORD;
    this.mapping = new Mapping(this.size, pageSize);
    const base = Number(this.mapping.base);
    const code = new ByteBuffer();
    for (let index = 0; index < STUBS_IN_BLOCK; index++)
      patcher.writeStub(code, base + index * this.stubSize, base + this.codeSize + index * WORD);
    bridge.copy(this.mapping.base, code.view(), code.length);
    this.mapping.protect(0, this.codeSize, Protection.Executable);
  }

  address(index: number): bigint {
    return this.mapping.base + BigInt(index * this.stubSize);
  }

  lead(index: number, target: bigint): void {
    host().bridge.copy(this.mapping.base + BigInt(this.codeSize + index * WORD), BigUint64Array.of(target), WORD);
  }
}

let current: Block | undefined;
let stale: bigint | undefined;
const retired: Block[] = [];

export class Stub {
  readonly address: bigint;
  private readonly block: Block;
  private readonly index: number;

  constructor(target: bigint) {
    if (current === undefined || current.given === STUBS_IN_BLOCK) current = new Block();
    this.block = current;
    this.index = current.given++;
    this.address = current.address(this.index);
    current.live++;
    current.lead(this.index, target);
  }

  retire(): void {
    const { block } = this;
    block.lead(this.index, (stale ??= findSymbol(STALE_CALLBACK) as bigint));
    if (--block.live > 0 || block.given < STUBS_IN_BLOCK || retired.push(block) <= MAX_RETIRED) return;
    const { mapping, size } = retired.shift() as Block;
    host().bridge.discard(mapping.base, size);
  }
}
