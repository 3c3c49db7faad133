// The edits that shrink rucc's own IR. search.js says what a format is.
import { CompileError, ir, parseModule, printModule, Source, verifyModule } from "rucc";

const { Builder, NO_BLOCK, NO_INST, Opcode, Type } = ir;

class Draft {
  /** The functions that have lost an edge. What only that reached goes with it. */
  cut = new Set();

  constructor(text) {
    this.module = parseModule(new Source("candidate", text));
    this.funcs = this.module.functions.map((definition, index) => {
      const func = definition.load();
      this.module.functions[index] = { ...definition, load: () => func };
      return func;
    });
  }

  *blocks() {
    for (const func of this.funcs) for (const block of blocksOf(func)) yield [func, block];
  }

  *insts() {
    for (const [func, block] of this.blocks()) for (const inst of instsOf(func, block)) yield [func, inst];
  }

  size() {
    const { symbols, data, functions, aliases, initializers } = this.module;
    let size = symbols.length + data.length + functions.length + aliases.length + initializers.length;
    for (const { bytes, relocations } of data) size += bytes.filter(Boolean).length + relocations.length;
    for (const func of this.funcs) size += func.slots.length;
    for (const [func, block] of this.blocks()) size += func.paramCount(block) + func.successorCount(block);
    for (const [func, inst] of this.insts())
      size += 1 + operandsOf(func, inst).filter(({ value }) => value !== zero(func, func.type(value))).length;
    return size;
  }

  print() {
    for (const func of this.cut) for (const block of unreachableBlocks(func)) removeBlock(func, block);
    for (const func of this.funcs) func.resolveAliases();
    return printModule(this.module);
  }
}

function blocksOf(func) {
  const blocks = [];
  for (let block = func.entry; block !== NO_BLOCK; block = func.nextBlock(block)) blocks.push(block);
  return blocks;
}

function instsOf(func, block) {
  const insts = [];
  for (let inst = func.firstInst(block); inst !== NO_INST; inst = func.nextInst(inst)) insts.push(inst);
  return insts;
}

const listOf = (length, at) => Array.from({ length }, (_, index) => at(index));
const edgesOf = (func, block) => listOf(func.successorCount(block), (index) => func.edge(func.lastInst(block), index));
const isTerminator = (func, inst) => func.nextInst(inst) === NO_INST;
const zero = (func, type) => func.constantFromBits(type, 0n);

function removeWhere(list, matches) {
  const index = list.findIndex(matches);
  if (index >= 0) list.splice(index, 1);
}

/** With the arguments of its edges. */
function operandsOf(func, inst) {
  const edges = isTerminator(func, inst) ? edgesOf(func, func.blockOf(inst)) : [];
  return [
    ...listOf(func.argCount(inst), (index) => ({
      value: func.arg(inst, index),
      set: (to) => func.setArg(inst, index, to),
    })),
    ...edges.flatMap((edge) =>
      func.edgeArgs(edge).map((value, index) => ({ value, set: (to) => func.setEdgeArg(edge, index, to) })),
    ),
  ];
}

function edgesInto(func) {
  const incoming = listOf(func.blockCount, () => []);
  for (const block of blocksOf(func))
    for (const edge of edgesOf(func, block)) incoming[func.edgeTarget(edge)].push(edge);
  return incoming;
}

function unreachableBlocks(func) {
  const reached = new Set([func.entry]);
  for (const block of reached) for (const edge of edgesOf(func, block)) reached.add(func.edgeTarget(edge));
  return blocksOf(func).filter((block) => !reached.has(block));
}

/** Unreachable code may define a value by itself, and then zero stands in. */
function replace(func, value, replacement) {
  func.replace(value, func.resolve(replacement) === value ? zero(func, func.type(value)) : replacement);
}

function removeBlock(func, block) {
  // Data may still hold the block's address, so its label lives on as an import.
  if (func.labels.has(block)) Object.assign(func.labels.get(block), { kind: "data", linkage: "external" });
  func.removeBlock(block);
}

function returnZero(func, block) {
  func.removeInst(func.lastInst(block));
  const builder = new Builder(func);
  builder.moveTo(block);
  builder.ret(func.signature.results.map(({ type }) => zero(func, type)));
}

function undefine({ module }, symbol) {
  for (const list of [module.functions, module.data, module.aliases])
    removeWhere(list, (item) => item.symbol === symbol);
  Object.assign(symbol, { linkage: "external", comdat: false, used: false, dll: undefined });
}

function* removeUnusedSymbols(draft) {
  const { symbols, data, aliases, initializers } = draft.module;
  const used = new Set([
    ...draft.funcs.flatMap((func) => func.mentionedSymbols()),
    ...data.flatMap(({ relocations }) => relocations.flatMap(({ symbol, base }) => [symbol, base])),
    ...aliases.map(({ target }) => target),
    ...initializers.map(({ symbol }) => symbol),
  ]);
  for (const initializer of initializers) yield () => removeWhere(initializers, (other) => other === initializer);
  for (const symbol of symbols) {
    if (used.has(symbol) || symbol.kind === "label") continue;
    yield () => {
      undefine(draft, symbol);
      removeWhere(symbols, (other) => other === symbol);
    };
  }
}

function* emptyFunctions({ funcs }) {
  for (const func of funcs) {
    yield () => {
      for (const block of blocksOf(func).slice(1)) removeBlock(func, block);
      for (const inst of instsOf(func, func.entry).slice(0, -1)) func.removeInst(inst);
      returnZero(func, func.entry);
    };
  }
}

function* importInstead(draft) {
  const { functions, data, aliases } = draft.module;
  for (const { symbol } of [...functions, ...data, ...aliases]) yield () => undefine(draft, symbol);
}

function* clearData({ module: { data } }) {
  for (const definition of data) {
    if (definition.relocations.length > 0 || definition.bytes.some(Boolean))
      yield () => Object.assign(definition, { bytes: new Uint8Array(0), relocations: [] });
  }
}

function* returnEarly(draft) {
  for (const [func, block] of draft.blocks()) {
    if (func.successorCount(block) === 0) continue;
    yield () => {
      returnZero(func, block);
      draft.cut.add(func);
    };
  }
}

/** `choose` picks among a branch's edges. */
const takeEdge = (choose) =>
  function* (draft) {
    for (const [func, block] of draft.blocks()) {
      if (func.successorCount(block) < 2) continue;
      for (const edge of choose(edgesOf(func, block))) {
        yield () => {
          func.keepOnlyEdge(func.lastInst(block), edge);
          draft.cut.add(func);
        };
      }
    }
  };
const takeFirstEdge = takeEdge((edges) => edges.slice(0, 1));
const takeLaterEdge = takeEdge((edges) => edges.slice(1));

function* removeUnreachableBlocks({ funcs }) {
  for (const func of funcs) for (const block of unreachableBlocks(func)) yield () => removeBlock(func, block);
}

function* mergeBlocks({ funcs }) {
  for (const func of funcs) {
    const incoming = edgesInto(func);
    for (const jump of blocksOf(func).map((block) => func.lastInst(block))) {
      if (func.opcode(jump) !== Opcode.Jump) continue;
      const edge = func.edge(jump, 0);
      const target = func.edgeTarget(edge);
      if (incoming[target].length > 1) continue;
      yield () => {
        const block = func.blockOf(jump);
        if (block === target) return;
        func.params(target).forEach((param, index) => replace(func, param, func.edgeArg(edge, index)));
        func.removeInst(jump);
        for (const inst of instsOf(func, target)) {
          func.removeInst(inst);
          func.insertInst(inst, block, NO_INST);
        }
        removeBlock(func, target);
      };
    }
  }
}

/** Removes instructions, and gives their results these bits. */
const foldTo = (bits) =>
  function* (draft) {
    for (const [func, inst] of draft.insts()) {
      const results = listOf(func.resultCount(inst), (index) => func.result(inst, index));
      if (isTerminator(func, inst) || (bits !== 0n && (results.length === 0 || func.type(inst) === Type.Ptr))) continue;
      yield () => {
        func.removeInst(inst);
        for (const result of results) func.replace(result, func.constantFromBits(func.type(result), bits));
      };
    }
  };

const forwardOperand = (index) =>
  function* (draft) {
    for (const [func, inst] of draft.insts()) {
      if (func.resultCount(inst) !== 1 || func.argCount(inst) <= index) continue;
      if (func.type(func.arg(inst, index)) !== func.type(inst)) continue;
      yield () => {
        func.removeInst(inst);
        replace(func, inst, func.arg(inst, index));
      };
    }
  };

function* removeBlockParams({ funcs }) {
  for (const func of funcs) {
    const incoming = edgesInto(func);
    for (const block of blocksOf(func).slice(1)) {
      for (const param of func.params(block)) {
        yield () => {
          const removed = func.params(block).indexOf(param);
          for (const edge of incoming[block]) {
            const kept = func.edgeArgs(edge).toSpliced(removed, 1);
            func.resizeEdgeArgs(edge, kept.length);
            kept.forEach((value, index) => func.setEdgeArg(edge, index, value));
          }
          func.replace(param, zero(func, func.type(param)));
          func.removeReplacedParams(block);
        };
      }
    }
  }
}

function* zeroOperands(draft) {
  for (const [func, inst] of draft.insts()) {
    for (const { value, set } of operandsOf(func, inst)) {
      const replacement = zero(func, func.type(value));
      if (value !== replacement) yield () => set(replacement);
    }
  }
}

function* removeUnusedSlots({ funcs }) {
  for (const func of funcs) {
    const insts = blocksOf(func).flatMap((block) => instsOf(func, block));
    const used = new Set(insts.flatMap((inst) => operandsOf(func, inst).map(({ value }) => value)));
    for (const slot of func.slots)
      if (!used.has(slot.address)) yield () => removeWhere(func.slots, (other) => other === slot);
  }
}

export const RIR = {
  extension: ".rir",
  open: (text) => new Draft(text),
  isValid(text) {
    try {
      verifyModule(parseModule(new Source("candidate", text)));
      return true;
    } catch (error) {
      if (error instanceof CompileError) return false;
      throw error;
    }
  },
  // Those that remove most come first.
  kinds: [
    ...[emptyFunctions, removeUnusedSymbols, returnEarly, takeFirstEdge, takeLaterEdge, removeUnreachableBlocks],
    ...[mergeBlocks, foldTo(0n), foldTo(1n), forwardOperand(0), forwardOperand(1), removeBlockParams],
    ...[removeUnusedSlots, clearData, importInstead, zeroOperands],
  ],
};
