/**
 * Prints the module level of `.rir` and `.mir`.
 *
 * The text keeps four orders, since any may show in an object file: of symbols, data, functions and aliases. Items go
 * in the order of their symbols. A definition whose turn has not come by then leaves a `forward` line in its place.
 */
import type { Interner } from "@rucc/base";
import { DEFAULT_PRIORITY, encodeUtf8, formatGlobal, formatOffset, quote } from "@rucc/base/internal";
import type { FunctionDefinition, Module } from "../module.ts";
import type { Signature } from "../signature.ts";
import type { GlobalSymbol } from "../symbol.ts";
import { formatContents } from "./data.ts";
import { PlacePrinter } from "./debug.ts";
import { type Dialect, FORMAT_VERSION } from "./dialect.ts";
import { formatHeader } from "./signature.ts";

export interface BodyPrinter extends Dialect {
  /** The text from the function's place, or else from `{`, through `}` and a newline. */
  printBody(definition: FunctionDefinition, places: PlacePrinter): string;
}

/** A definition's text, and the queue of its kind, in which the next to print is last. */
interface Item {
  readonly text: string;
  readonly queue: GlobalSymbol[];
}

export function printDeclarations(module: Module, printer: BodyPrinter): string {
  const places = new PlacePrinter();
  const items = formatDefinitions(module, printer, places);
  const lines = [`${printer.format} ${FORMAT_VERSION}`];
  if (module.triple !== undefined) lines.push(`target ${quote(encodeUtf8(module.triple))}`);
  lines.push("");

  const separate = (): void => {
    if (lines.at(-1) !== "") lines.push("");
  };
  const reached = new Set<GlobalSymbol>();
  for (const symbol of module.symbols) {
    reached.add(symbol);
    const queue = items.get(symbol)?.queue;
    if (queue === undefined) lines.push(formatImport(symbol, module));
    else if (queue.at(-1) !== symbol) lines.push(`forward ${module.describe(symbol)}`);
    else {
      while (reached.has(queue[queue.length - 1])) {
        const { text } = items.get(queue.pop() as GlobalSymbol) as Item;
        if (text.endsWith("\n")) {
          separate();
          lines.push(text.slice(0, -1), "");
        } else lines.push(text);
      }
    }
  }

  separate();
  for (const { kind, symbol, priority, group } of module.initializers) {
    const line = `${kind} ${module.describe(symbol)}${priority === DEFAULT_PRIORITY ? "" : ` priority ${priority}`}`;
    lines.push(group === undefined ? line : `${line} group(${formatGlobal(module.names, group)})`);
  }
  separate();
  for (const line of places.definitions()) lines.push(line);
  separate();
  return lines.join("\n");
}

function formatDefinitions(module: Module, printer: BodyPrinter, places: PlacePrinter): Map<GlobalSymbol, Item> {
  const items = new Map<GlobalSymbol, Item>();
  const add = <T extends { symbol: GlobalSymbol }>(definitions: T[], format: (definition: T) => string): void => {
    const queue: GlobalSymbol[] = [];
    for (const definition of definitions) {
      items.set(definition.symbol, {
        text: formatAttributes(definition.symbol, module.names) + format(definition),
        queue,
      });
      queue.push(definition.symbol);
    }
    queue.reverse();
  };

  // Functions come first because loading a body may add to the module.
  add(module.functions, (definition) => {
    const body = printer.printBody(definition, places);
    const signature = printer.keyword === "func" ? definition.symbol.signature : undefined;
    const name = formatName(definition.symbol, signature, module);
    return `${printer.keyword} ${name}${formatPlacement(definition)} ${body}`;
  });
  add(module.data, (data) => {
    const head = `${data.constant ? "const" : "data"} ${module.describe(data.symbol)}${formatPlacement(data)}`;
    const place = printer.format === "rir" ? places.format(data.symbol.source, data.symbol.position, true) : "";
    return `${head}${place} = ${formatContents(data, module)}`;
  });
  add(module.aliases, ({ symbol, target, offset }) => {
    return `alias ${formatBodiless(symbol, module)} = ${module.describe(target)}${formatOffset(offset)}`;
  });
  return items;
}

function formatImport(symbol: GlobalSymbol, module: Module): string {
  return `declare ${formatAttributes(symbol, module.names)}${formatBodiless(symbol, module)}`;
}

function formatBodiless(symbol: GlobalSymbol, module: Module): string {
  if (symbol.kind !== "function") return `${symbol.kind} ${module.describe(symbol)}`;
  return `func ${formatName(symbol, symbol.signature, module)}`;
}

function formatName(symbol: GlobalSymbol, signature: Signature | undefined, module: Module): string {
  return signature === undefined ? module.describe(symbol) : formatHeader(module.describe(symbol), signature);
}

/** The words that differ from the defaults, each followed by a space. */
export function formatAttributes(symbol: GlobalSymbol, names: Interner): string {
  const { kind, linkage, visibility, dsoLocal, dll, comdat, threadLocal, inlining, cold, used } = symbol;
  let text = linkage === (kind === "label" ? "private" : "external") ? "" : `${linkage} `;
  if (comdat) text += symbol.group === undefined ? "comdat " : `comdat(${formatGlobal(names, symbol.group)}) `;
  if (visibility !== "default") text += `${visibility} `;
  if (dsoLocal) text += "dso_local ";
  if (dll !== undefined) text += `dll${dll} `;
  if (threadLocal) text += "thread_local ";
  if (symbol.initialExec) text += "initial_exec ";
  if (used) text += "used ";
  if (symbol.retained) text += "retained ";
  if (inlining !== "default") text += `inline_${inlining} `;
  if (symbol.stackProtector !== undefined) text += `protect_${symbol.stackProtector} `;
  if (symbol.framePointer !== undefined) text += `frame_pointer_${symbol.framePointer} `;
  if (symbol.readOnly) text += "read_only ";
  if (symbol.noBuiltins) text += "no_builtins ";
  if (symbol.features !== undefined) text += `features ${quote(encodeUtf8(symbol.features.join()))} `;
  return cold ? `${text}cold ` : text;
}

function formatPlacement({ align, section }: Pick<FunctionDefinition, "align" | "section">): string {
  const text = align === undefined ? "" : ` align ${align}`;
  return section === undefined ? text : `${text} section ${quote(encodeUtf8(section))}`;
}
