/**
 * The one compile unit of an object: its files, its functions with their scopes, its variables and their types. A debugger
 * finds the line table through it. It has no working directory, so that the output depends only on the input.
 */
import type { DebugScope, DebugVariable, Place } from "@rucc/base";
import type { SymbolFacts } from "@rucc/object";
import type { CodePoint, FunctionLines, FunctionVariable } from "../compiled-function.ts";
import type { EmitterContext } from "../emitter.ts";
import { ADDRESS_SIZE, DebugSection } from "./debug-section.ts";
import { encodeUnit, Entry, nameBytes, type Value } from "./entries.ts";
import { locationOf, pathOf } from "./locations.ts";
import { type ScopeNode, scopeTreeOf } from "./scopes.ts";
import { TypeEntries } from "./types.ts";

export const LINE_SECTION = ".debug_line";

/** It chooses the syntax of the debugger's expressions. */
const LANGUAGE_C99 = 0x0c;
const WAS_INLINED = 1;

export class CompileUnit<Address> {
  /** The names of the files, which are numbered from 1. */
  readonly files: Uint8Array[] = [];
  private readonly context: EmitterContext;
  private readonly fileNumbers = new Map<string, number>();
  private readonly entries: Entry<Address>[] = [];
  private readonly types = new TypeEntries<Address>();
  private readonly ranges = new DebugSection<Address>(".debug_ranges");
  private readonly locations = new DebugSection<Address>(".debug_loc");
  private readonly code: (readonly Address[])[] = [];
  /** By scope: its entries, for the data that is declared in it, and for an inlined function the entry that names it. */
  private readonly homes = new Map<DebugScope | undefined, Entry<Address>[]>();
  private readonly origins = new Map<DebugScope | undefined, Entry<Address>>();
  private addressOf!: (point: CodePoint) => Address;

  constructor(context: EmitterContext) {
    this.context = context;
  }

  get isEmpty(): boolean {
    return this.entries.length === 0;
  }

  fileNumber({ file }: Place): number {
    let number = this.fileNumbers.get(file);
    if (number === undefined) {
      // An empty name would end the list.
      number = this.files.push(nameBytes(file || "<unnamed>"));
      this.fileNumbers.set(file, number);
    }
    return number;
  }

  addFunction(symbol: SymbolFacts, lines: FunctionLines, addressOf: (point: CodePoint) => Address): void {
    const { place } = lines;
    const scope = place.scope?.kind === "function" ? place.scope : undefined;
    const [start, end] = [addressOf({ ...lines.end, offset: 0 }), addressOf(lines.end)];
    const entry = new Entry<Address>("subprogram", {
      name: scope?.name ?? this.context.names.bytes(symbol.name),
      isExternal: isExternal(symbol),
      file: this.fileNumber(place),
      line: place.line,
      type: this.types.of(scope?.result),
      start: { address: start },
      end: { address: end },
    });
    this.addressOf = addressOf;
    this.code.push([start, end]);
    this.entries.push(entry);
    this.fill(entry, scopeTreeOf(lines));
  }

  /** Functions must come first. Common data has no address yet. */
  addData(symbol: SymbolFacts, address: Address | undefined): void {
    const { place, variable } = symbol.declared?.() ?? {};
    if (place === undefined || variable === undefined) return;
    const from = symbol.threadLocal ? undefined : address;
    // Given no location, a debugger looks an external variable up by name. Only in ELF does that find a thread's copy.
    const isFound =
      variable.name === this.context.names.text(symbol.name) &&
      (!symbol.threadLocal || this.context.target.objectFormat === "elf");
    const entry = new Entry<Address>("variable", {
      name: variable.name,
      type: this.types.of(variable.type),
      isExternal: from === undefined ? isFound : isExternal(symbol),
      location: from === undefined ? undefined : { expression: pathOf(variable), from },
    });
    this.fileNumber(place);
    if (place.scope === undefined) this.entries.push(entry);
    for (const home of (place.scope && this.homes.get(place.scope)) ?? []) home.children.push(entry);
  }

  /** All but the line table, which an assembler makes for itself. */
  sections(): DebugSection<Address>[] {
    const unit = new Entry<Address>("unit", {
      producer: "rucc",
      language: LANGUAGE_C99,
      name: this.files[0],
      lines: { section: LINE_SECTION, within: 0 },
      // Lists of ranges count from this address.
      start: { address: undefined },
      ranges: this.addRanges(this.code),
    });
    for (const entry of [...this.entries, ...this.types.finish()]) unit.children.push(entry);
    return [...encodeUnit(unit), this.ranges, this.locations].filter(({ out }) => out.length > 0);
  }

  private fill(entry: Entry<Address>, { scope, variables, children }: ScopeNode): void {
    if (this.homes.get(scope)?.push(entry) === undefined) this.homes.set(scope, [entry]);
    // A variable may be declared many times: by each copy of its code, and as one that the function has.
    const best = new Map<DebugVariable, FunctionVariable>();
    for (const each of variables) if (!best.has(each.variable) || hasLocation(each)) best.set(each.variable, each);
    const rank = ({ variable }: FunctionVariable): number => variable.parameter ?? Number.MAX_SAFE_INTEGER;
    for (const each of [...best.values()].sort((a, b) => rank(a) - rank(b))) entry.children.push(this.variable(each));
    for (const child of children.values()) {
      if (child.ranges.length === 0) continue;
      const inner = this.scope(child);
      entry.children.push(inner);
      this.fill(inner, child);
    }
  }

  private scope({ scope, call, ranges: points }: ScopeNode): Entry<Address> {
    const ranges = this.addRanges(points.map((range) => range.map(this.addressOf)));
    if (call === undefined) return new Entry("block", { ranges });
    let origin = this.origins.get(scope);
    if (origin === undefined) {
      const { name = "<inlined>", result } = scope?.kind === "function" ? scope : {};
      origin = new Entry("subprogram", { name, type: this.types.of(result), inline: WAS_INLINED });
      this.origins.set(scope, origin);
      this.entries.push(origin);
    }
    const { line: callLine, column: callColumn } = call;
    return new Entry("inlined", { origin, ranges, callFile: this.fileNumber(call), callLine, callColumn });
  }

  private variable(each: FunctionVariable): Entry<Address> {
    const { name, type, parameter } = each.variable;
    const location = hasLocation(each) ? this.location(each) : undefined;
    return new Entry(parameter === undefined ? "variable" : "parameter", { name, type: this.types.of(type), location });
  }

  private location({ variable, places }: FunctionVariable): Value<Address> {
    const { locations } = this;
    const { registers } = this.context.architecture;
    if ("reg" in places) return { expression: locationOf(places, variable, registers) };
    const within = locations.out.length;
    for (const { from, to, where } of places) {
      const expression = locationOf(where, variable, registers);
      for (const point of [from, to]) locations.address(this.addressOf(point));
      locations.out.u16(expression.length);
      locations.out.append(expression);
    }
    locations.out.repeat(0, 2 * ADDRESS_SIZE);
    return { section: locations.name, within };
  }

  private addRanges(list: readonly (readonly Address[])[]): Value<Address> {
    const { ranges } = this;
    const within = ranges.out.length;
    for (const range of list) for (const address of range) ranges.address(address);
    ranges.out.repeat(0, 2 * ADDRESS_SIZE);
    return { section: ranges.name, within };
  }
}

function isExternal({ linkage }: SymbolFacts): boolean {
  return linkage !== "internal" && linkage !== "private";
}

function hasLocation({ places }: FunctionVariable): boolean {
  return "reg" in places || places.length > 0;
}
