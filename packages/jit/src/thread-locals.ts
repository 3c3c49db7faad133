/** Gathers a module's thread-locals into one block, which each function that uses any asks the bridge for as it starts. */
import { CompileError } from "@rucc/base";
import { alignUp, ByteBuffer } from "@rucc/base/internal";
import { Builder, CallFlag, type DataDefinition, type DataRelocation, type Func, type GlobalSymbol } from "@rucc/ir";
import { type Module, Opcode, signature, Type, type Value } from "@rucc/ir";
import { mapUses } from "@rucc/ir/internal";
import { addedData, rewriting, runtimeFunction, viewOf } from "@rucc/module/internal";
import { THREAD_BLOCK, ThreadRecord } from "./bridge/thread-blocks.ts";
import { host } from "./host.ts";
import type { Image } from "./image.ts";

const FINDS_BLOCK = signature([Type.Ptr], [Type.Ptr]);

export class ThreadLocals {
  /** Where each is in the block. */
  private readonly places = new Map<GlobalSymbol, { offset: number; size: number }>();
  private recordName: string | undefined = undefined;
  private record = 0n;

  /** A view of the module that has none. */
  replaceIn(module: Module): Module {
    const own = module.data.filter(({ symbol }) => symbol.threadLocal);
    if (own.length === 0) return module;
    const [record, template] = this.layOut(module, own);
    this.recordName = module.names.text(record.symbol.name);
    for (const { symbol, target, offset } of module.aliases) {
      const place = this.places.get(target);
      if (place !== undefined) this.places.set(symbol, { offset: place.offset + offset, size: place.size - offset });
    }
    const finder = runtimeFunction(module, THREAD_BLOCK, FINDS_BLOCK);
    return viewOf(module, {
      data: [...module.data.filter(({ symbol }) => !symbol.threadLocal), record, template],
      aliases: module.aliases.filter(({ symbol }) => !symbol.threadLocal),
      functions: rewriting(
        module,
        (func) => func.mentionedSymbols().some((symbol) => this.places.has(symbol)),
        (func) => {
          this.rewrite(func, finder, record.symbol);
        },
      ),
    });
  }

  start(image: Image): void {
    if (this.recordName === undefined) return;
    const { bridge } = host();
    const record = (this.record = image.addressOf(this.recordName));
    if (!bridge.startThreadBlocks(record))
      throw new CompileError("the system has no room for another module with thread-locals; dispose of some");
    image.mapping.beforeUnmapping = () => {
      bridge.freeThreadBlocks(record);
    };
  }

  /** This thread's copy. */
  find(symbol: GlobalSymbol): { address: bigint; size: number } | undefined {
    const place = this.places.get(symbol);
    return place && { address: host().bridge.threadBlock(this.record) + BigInt(place.offset), size: place.size };
  }

  private layOut(module: Module, own: readonly DataDefinition[]): [record: DataDefinition, template: DataDefinition] {
    const isZero = ({ bytes, relocations }: DataDefinition): number => Number(bytes.length + relocations.length === 0);
    const contents = new ByteBuffer();
    const relocations: DataRelocation[] = [];
    let [size, filled, align] = [0, 0, 1];
    // Zeros go last, where the template need not have them.
    for (const data of own.toSorted((left, right) => isZero(left) - isZero(right))) {
      const offset = alignUp(size, data.align);
      this.places.set(data.symbol, { offset, size: data.size });
      [size, align] = [offset + data.size, Math.max(align, data.align)];
      if (isZero(data) === 1) continue;
      filled = size;
      contents.repeat(0, offset - contents.length);
      contents.append(data.bytes);
      for (const relocation of data.relocations)
        relocations.push({ ...relocation, offset: offset + relocation.offset });
    }
    const template = addedData(module, "__rucc_thread_template");
    const fields = new DataView(new ArrayBuffer(ThreadRecord.End));
    fields.setBigUint64(ThreadRecord.Size, BigInt(size), true);
    fields.setBigUint64(ThreadRecord.Align, BigInt(align), true);
    fields.setBigUint64(ThreadRecord.Filled, BigInt(filled), true);
    return [
      {
        ...{ symbol: addedData(module, "__rucc_thread_record"), size: ThreadRecord.End, align: 8, constant: false },
        bytes: new Uint8Array(fields.buffer),
        relocations: [{ offset: ThreadRecord.Template, size: 8, symbol: template, addend: 0 }],
      },
      { symbol: template, size: filled, align: 8, constant: true, bytes: contents.view(), relocations },
    ];
  }

  private rewrite(func: Func, finder: GlobalSymbol, record: GlobalSymbol): void {
    const b = new Builder(func);
    b.moveBefore(func.firstInst(func.entry));
    const [block] = b.call(finder, [b.address(record)], CallFlag.NoCollect);
    const addresses = new Map<Value, Value>();
    mapUses(func, (value) => {
      const place = func.opcode(value) === Opcode.SymbolAddr ? this.places.get(func.symbolOf(value)) : undefined;
      if (place === undefined) return value;
      if (!addresses.has(value)) addresses.set(value, b.offset(block, place.offset + func.symbolOffset(value)));
      return addresses.get(value) as Value;
    });
  }
}
