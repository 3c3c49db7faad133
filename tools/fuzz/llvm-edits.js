// The edits that shrink LLVM IR, for a fault in the importer. search.js says what a format is.
//
// rucc may be unable to read such a file, so the edits work on its lines, as LLVM prints them, and llvm-as judges them.
import { spawnSync } from "node:child_process";

const NAME = String.raw`(?:[-\w$.]+|"[^"]*")`;
const LOCAL = new RegExp(`%${NAME}`, "g");
const REFERENCE = new RegExp(`[%@!#$]${NAME}`, "g");
const LABEL = new RegExp(`^(${NAME}):`);
const TARGET = new RegExp(`(?<=label )%${NAME}`, "g");
const INCOMING = new RegExp(String.raw`\[ (?:(?! \], \[ ).)*?, (%${NAME}) \]`, "g");
const RESULT = new RegExp(`^\\s*(%${NAME}) =`);

/** Items have a `line`, and functions have `blocks` too. A block has a `label`, but for the entry, and `insts`. */
class Draft {
  items = [];

  constructor(text) {
    // Joins the lines of a switch.
    const lines = text.replace(/\[\r?\n[^\]]*\]/g, (cases) => cases.replace(/\s+/g, " ")).split(/\r?\n/);
    let blocks;
    for (const line of lines) {
      if (/^\s*(;|$)/.test(line)) continue;
      const label = LABEL.exec(line.trim())?.[1];
      if (blocks === undefined) {
        if (/^\s*define\b/.test(line)) blocks = [];
        this.items.push({ line, blocks });
      } else if (line.trim() === "}") blocks = undefined;
      else if (label !== undefined) blocks.push({ label, insts: [] });
      else if (blocks.length === 0) blocks.push({ insts: [{ line }] });
      else blocks.at(-1).insts.push({ line });
    }
  }

  get functions() {
    return this.items.filter(({ blocks }) => blocks !== undefined);
  }

  size() {
    return this.print().match(/[\n%@]/g).length;
  }

  print() {
    const lines = this.items.flatMap(({ line, blocks, removed }) => {
      if (removed) return [];
      return blocks === undefined ? [line] : [line, ...printBody(blocks), "}"];
    });
    return `${lines.join("\n")}\n`;
  }
}

const targetsOf = (block) => block.insts.at(-1)?.line.match(TARGET) ?? [];

/** Uses of a removed instruction become zero, and a phi keeps one entry for each edge that is left. */
function printBody(blocks) {
  const removed = blocks.flatMap(({ insts }) => insts.filter((inst) => inst.removed));
  const gone = new Set(removed.map(({ line }) => RESULT.exec(line)?.[1]));
  const byName = new Map(blocks.map((block) => [`%${block.label}`, block]));

  function repairPhi(line, block) {
    const seen = [];
    const entries = [...line.matchAll(INCOMING)];
    const kept = entries.filter(([, name]) => {
      // Only an entry without a label has a name that the text does not give.
      const from = byName.get(name) ?? blocks[0];
      const edges = from.removed ? [] : targetsOf(from).filter((target) => target === `%${block.label}`);
      seen.push(name);
      return seen.filter((other) => other === name).length <= edges.length;
    });
    return line.slice(0, entries[0]?.index) + kept.map(([entry]) => entry).join(", ");
  }

  return blocks.flatMap((block) => {
    if (block.removed) return [];
    const lines = block.insts
      .filter((inst) => !inst.removed)
      .map(({ line }) => (/= phi /.test(line) ? repairPhi(line, block) : line))
      .map((line) => line.replace(LOCAL, (name) => (gone.has(name) ? "zeroinitializer" : name)));
    return block.label === undefined ? lines : [`${block.label}:`, ...lines];
  });
}

const remove = (part) => (part.removed = true);

function* removeUnusedItems(draft) {
  const mentions = new Map();
  for (const name of draft.print().match(REFERENCE) ?? []) mentions.set(name, (mentions.get(name) ?? 0) + 1);
  for (const item of draft.items) {
    const names = item.line.match(REFERENCE) ?? [];
    const name = /^\s*(define|declare)\b/.test(item.line) ? names.find((name) => name.startsWith("@")) : names[0];
    // A loop's metadata names itself.
    const ownMentions = names.filter((other) => other === name).length;
    if (name === undefined || mentions.get(name) === ownMentions) yield () => remove(item);
  }
}

function* declareInstead({ functions }) {
  for (const func of functions) {
    const head = func.line.slice(0, func.line.lastIndexOf(")") + 1);
    const line = head.replace(/define( (internal|private|weak\w*|linkonce\w*))?/, "declare");
    yield () => Object.assign(func, { line, blocks: undefined });
  }
}

/** `choose` takes a block's successors, and gives the terminators to try in place of its own. */
const endBlocks = (choose) =>
  function* ({ functions }) {
    for (const block of functions.flatMap(({ blocks }) => blocks)) {
      const targets = targetsOf(block);
      for (const terminator of choose(targets)) yield () => (block.insts.at(-1).line = `  ${terminator}`);
    }
  };

function* removeUnreachableBlocks({ functions }) {
  for (const { blocks } of functions) {
    const byName = new Map(blocks.map((block) => [`%${block.label}`, block]));
    const reached = new Set([blocks[0]]);
    for (const block of reached) for (const name of targetsOf(block)) reached.add(byName.get(name));
    for (const block of blocks) if (!reached.has(block)) yield () => remove(block);
  }
}

/** Gives a block's edges to the one that it jumps to, if it does nothing else. */
function* skipEmptyBlocks({ functions }) {
  for (const { blocks } of functions) {
    for (const block of blocks.slice(1)) {
      if (block.insts.length > 1 || targetsOf(block).length !== 1) continue;
      yield () => {
        const [next] = targetsOf(block);
        for (const last of blocks.map(({ insts }) => insts.at(-1)))
          last.line = last.line.replace(TARGET, (name) => (name === `%${block.label}` ? next : name));
        remove(block);
      };
    }
  }
}

function* removeInstructions({ functions }) {
  for (const { insts } of functions.flatMap(({ blocks }) => blocks))
    for (const inst of insts.slice(0, -1)) yield () => remove(inst);
}

export const LLVM = {
  extension: ".ll",
  open: (text) => new Draft(text),
  isValid(text) {
    const { status, error } = spawnSync("llvm-as-19", ["--disable-output"], { input: text });
    if (error?.code === "ENOENT") throw error;
    return status === 0;
  },
  kinds: [
    declareInstead,
    removeUnusedItems,
    endBlocks((targets) => (targets.length > 1 ? [`br label ${targets[0]}`] : [])),
    endBlocks((targets) => targets.slice(1).map((target) => `br label ${target}`)),
    endBlocks((targets) => (targets.length > 0 ? ["unreachable"] : [])),
    removeUnreachableBlocks,
    removeInstructions,
    skipEmptyBlocks,
  ],
};
