/** Builds the callers and callees of cases in the IR. */
import { Builder, byValue, CallFlag, Module, Opcode, scalar, signature, structResult, Type } from "@rucc/ir";
import { storedType } from "./cases.ts";
import { alignOf, isAggregate, isNarrow, sizeOf } from "./types.ts";

const WORD = 8;
/** Room for the `va_list` of any convention. */
const VA_LIST_SIZE = 32;

const typeOf = ({ ir }) => Type[ir[0].toUpperCase() + ir.slice(1)];
const paramOf = (type) => (isAggregate(type) ? byValue(type.ir) : scalar(typeOf(type), type.extension));
const watchOf = (convention = "native") => `watch_${convention}`;
const returnsStruct = ({ result }) => result !== undefined && isAggregate(result.type);

function signatureOf(own, args, convention) {
  const hidden = returnsStruct(own) ? [structResult(own.result.type.ir)] : [];
  const results = own.result === undefined || returnsStruct(own) ? [] : [paramOf(own.result.type)];
  const namedCount = own.isVariadic ? hidden.length + own.named.length : undefined;
  return { ...signature([...hidden, ...args.map(({ type }) => paramOf(type))], results, namedCount), convention };
}

class Body extends Builder {
  constructor(module, name, own) {
    const symbol = module.declareFunction(name, own);
    symbol.linkage = "internal";
    super(module.defineFunction(symbol));
    this.module = module;
    this.params = this.begin();
  }

  cell(table, { cell }) {
    return this.load(Type.Ptr, this.address(this.module.lookup(table), cell * WORD));
  }

  send(value) {
    const source = this.cell("sent", value);
    if (isAggregate(value.type)) return source;
    const stored = this.load(typeOf(storedType(value.type)), source, true);
    return isNarrow(value.type) ? this.convert(Opcode.Trunc, typeOf(value.type), stored) : stored;
  }

  receive(value, from) {
    const { type } = value;
    if (isAggregate(type)) return this.copy(this.cell("received", value), from, type);
    const widen = type.extension === "sext" ? Opcode.SExt : Opcode.ZExt;
    this.store(isNarrow(type) ? this.convert(widen, Type.I32, from) : from, this.cell("received", value), true);
  }

  copy(to, from, type) {
    this.bulk(Opcode.MemCopy, to, from, this.int(Type.I64, sizeOf(type)));
  }

  /** Loads the bystanders, and puts the first few in the frame. Returns what delivers them. */
  hold({ frame, bystanders }) {
    const homes = [];
    if (frame.includes("aligned")) homes.push(this.slot(16, 128));
    if (frame.includes("dynamic")) homes.push(this.alloca(this.int(Type.I64, 24), 16));
    if (frame === "large") homes.push(this.offset(this.slot(30_000, 16), 20_000));
    for (const home of homes) this.store(this.int(Type.I64, -1), home, true);
    const held = bystanders.map((value, index) => {
      const sent = this.send(value);
      if (index >= homes.length) return () => sent;
      this.store(sent, homes[index], true);
      return () => this.load(typeOf(value.type), homes[index], true);
    });
    return () => bystanders.forEach((value, index) => this.receive(value, held[index]()));
  }

  /** Spoils the callee's copy of a struct, which the caller must not notice. */
  spoil(copy, type, isLeaf) {
    if (isLeaf) {
      const last = this.offset(copy, sizeOf(type) - 1);
      this.store(this.withBitsFlipped(this.load(Type.I8, last)), last, true);
    } else {
      const facts = [sizeOf(type), alignOf(type)].map((number) => this.int(Type.I32, number));
      this.call(this.module.lookup("scribble"), [copy, ...facts]);
    }
  }

  withBitsFlipped(byte) {
    return this.binary(Opcode.Xor, byte, this.int(Type.I8, -1));
  }

  nextVararg(list, value) {
    if (isAggregate(value.type)) this.vaStruct(value.type.ir, list, this.cell("received", value));
    else this.receive(value, this.convert(Opcode.VaArg, typeOf(value.type), list));
  }

  resultsOf(call) {
    return this.func.callSignature(call).results.map((_, index) => this.func.result(call, index));
  }
}

function callee(module, own, convention) {
  const b = new Body(module, `callee${own.seed}`, signatureOf(own, own.named, convention));
  const params = b.params.slice(returnsStruct(own) ? 1 : 0);
  const deliver = b.hold(own.callee);
  own.named.forEach((arg, index) => {
    b.receive(arg, params[index]);
    if (isAggregate(arg.type)) b.spoil(params[index], arg.type, own.callee.isLeaf);
  });
  if (own.isVariadic) {
    const [list, copy] = [b.slot(VA_LIST_SIZE, WORD), b.slot(VA_LIST_SIZE, WORD)];
    b.inst(Opcode.VaStart, Type.Void, [list]);
    for (const arg of own.unnamed) {
      if (arg === own.again[0]?.copyOf) b.inst(Opcode.VaCopy, Type.Void, [copy, list]);
      b.nextVararg(list, arg);
    }
    for (const arg of own.again) b.nextVararg(copy, arg);
  }
  deliver();
  if (returnsStruct(own)) b.copy(b.params[0], b.send(own.result), own.result.type);
  b.ret(own.result === undefined || returnsStruct(own) ? [] : [b.send(own.result)]);
  return b.func.symbol;
}

/** Passes its own arguments on in a tail call. */
function forwarder(module, own, target) {
  const b = new Body(module, `forwarder${own.seed}`, target.signature);
  b.ret(b.resultsOf(b.callAddress(target.signature, b.address(target), b.params, CallFlag.Tail)));
  return b.func.symbol;
}

function caller(module, own, convention, name, target) {
  const b = new Body(module, name, { ...signature([]), convention: own.caller.convention });
  const address = target.kind === "data" ? b.load(Type.Ptr, b.address(target)) : b.address(target);
  const deliver = b.hold(own.caller);
  const args = [...(returnsStruct(own) ? [b.cell("received", own.result)] : []), ...own.args.map((arg) => b.send(arg))];
  for (const result of b.resultsOf(b.callAddress(signatureOf(own, own.args, convention), address, args)))
    b.receive(own.result, result);
  deliver();
  b.ret();
  return b.func.symbol;
}

/** A module that defines `name` as a table of runner.h's entries. */
export function irSide(name, cases, { convention, conventions, canForward }) {
  const module = new Module();
  for (const data of ["sent", "received", "watcher"]) module.declare(data, "data");
  module.declareFunction("scribble", signature([Type.Ptr, Type.I32, Type.I32]));
  for (const each of conventions) module.declare(watchOf(each), "function");
  const symbols = cases.flatMap((own) => {
    const body = callee(module, own, convention);
    body.inlining = "always";
    const watcher = module.lookup(own.caller.isIndirect ? "watcher" : watchOf(convention));
    const entry = own.callee.isForwarded && canForward(own) ? forwarder(module, own, body) : body;
    return [
      caller(module, own, convention, `caller${own.seed}`, watcher),
      entry,
      caller(module, own, convention, `whole${own.seed}`, entry),
      module.lookup(watchOf(own.caller.convention)),
    ];
  });
  module.addData({
    symbol: module.declare(name, "data"),
    size: symbols.length * WORD,
    align: WORD,
    constant: false,
    bytes: new Uint8Array(),
    relocations: symbols.map((symbol, index) => ({ offset: index * WORD, size: WORD, symbol, addend: 0 })),
  });
  return module;
}
