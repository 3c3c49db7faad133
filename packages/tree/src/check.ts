/** Checks all that the passes assume of a program. */
import { CompileError } from "@rucc/base";
import { FUNCTION_TOO_LARGE, MAX_FUNCTION_SIZE } from "@rucc/base/internal";
import { type FieldKind, fieldOf, formOf, MAX_NATURAL } from "./forms.ts";
import { MAX_DEPTH, type Procedure, type Program, type Tree, WORD } from "./tree.ts";

const NAME = /^[\w.\u0080-\uffff]+$/;

export function checkProgram(program: Program): void {
  const names = new Set<string>();
  for (const item of [...program.variables, ...program.procedures]) {
    const fault = (message: string): CompileError => faultAt(program, item.position, `${item.name} ${message}`);
    if (!NAME.test(item.name)) throw fault("is not a name");
    if (names.has(item.name)) throw fault("is defined twice");
    names.add(item.name);
    if ("size" in item) {
      if (!isValid(item.size, "natural") || item.size < (item.bytes?.length ?? 0))
        throw fault("is too small for its contents");
    } else if (
      ![item.paramCount, item.frameSize].every((n) => isValid(n, "natural")) ||
      item.frameSize < item.paramCount * WORD
    ) {
      throw fault(`needs a frame of at least ${WORD} bytes for each parameter`);
    }
  }
  const arities = new Map(program.procedures.map(({ name, paramCount }) => [name, paramCount]));
  for (const procedure of program.procedures) new ProcedureChecker(program, procedure, arities).run();
}

function faultAt({ source }: Program, position: number | undefined, message: string): CompileError {
  return new CompileError(message, position === undefined ? undefined : source?.locate(position));
}

function isValid(value: unknown, kind: FieldKind): boolean {
  if (kind === "word") return typeof value === "bigint" && value >= -(2n ** 63n) && value < 2n ** 64n;
  if (kind === "natural")
    return typeof value === "number" && Number.isInteger(value) && value >= 0 && value <= MAX_NATURAL;
  return typeof value === "string" && (kind === "name" ? NAME.test(value) : kind.includes(value));
}

class ProcedureChecker {
  private readonly program: Program;
  private readonly procedure: Procedure;
  private readonly arities: ReadonlyMap<string, number>;
  private readonly labels = new Set<string>();
  private readonly jumps: (Tree & { readonly label: string })[] = [];
  /** The temporaries defined since the last label or unconditional jump. */
  private readonly temps = new Set<number>();
  /** How many ARGs are waiting for their CALL. */
  private argCount = 0;
  /** The parameters, and the nodes so far. */
  private size = 0;

  constructor(program: Program, procedure: Procedure, arities: ReadonlyMap<string, number>) {
    this.program = program;
    this.procedure = procedure;
    this.arities = arities;
  }

  run(): void {
    const { body, paramCount } = this.procedure;
    this.grow(paramCount);
    for (const tree of body) this.check(tree, "s", 1, false);
    if (this.argCount > 0) throw this.fault(body[body.length - 1], "leaves an ARG with no CALL");
    for (const jump of this.jumps)
      if (!this.labels.has(jump.label)) throw this.fault(jump, `goes to ${jump.label}, which is no label`);
  }

  private grow(count: number): void {
    this.size += count;
    if (this.size > MAX_FUNCTION_SIZE) throw faultAt(this.program, this.procedure.position, FUNCTION_TOO_LARGE);
  }

  private check(tree: Tree, role: string, depth: number, inExpression: boolean): void {
    this.grow(1);
    if (depth > MAX_DEPTH) throw this.fault(tree, `is more than ${MAX_DEPTH} deep in its tree`);
    const form = formOf(tree.op);
    if (form === undefined) throw this.fault(tree, "is not an operator");
    if (form.role !== "either" && form.role[0] !== role) {
      throw this.fault(
        tree,
        `is ${role === "e" ? "a statement, and an expression" : "an expression, and a statement"} is needed here`,
      );
    }
    for (const [field, kind] of Object.entries(form.fields)) {
      const choices = typeof kind === "string" ? "" : `; it is one of ${kind.join(", ")}`;
      if (!isValid(fieldOf(tree, field), kind))
        throw this.fault(tree, `cannot have the ${field} ${String(fieldOf(tree, field))}${choices}`);
    }
    const repeats = form.operands.endsWith("*");
    if (!repeats && tree.args.length !== form.operands.length) {
      throw this.fault(tree, `takes ${form.operands.length} operands, not ${tree.args.length}`);
    }
    // A flattened call is a statement or the value of a DEFTEMP, and no effect may come between it and its ARGs.
    const continuesCall = ["ARG", "CALL", "SEQ", "DEFTEMP"].includes(tree.op);
    if (this.argCount > 0 && role === "s" && !continuesCall)
      throw this.fault(tree, "comes between an ARG and its CALL");
    tree.args.forEach((arg, index) => {
      const isCaptured = tree.op === "DEFTEMP" && arg.op === "CALL";
      this.check(
        arg,
        form.operands[repeats ? 0 : index],
        depth + 1,
        inExpression || (tree.op !== "SEQ" && !isCaptured),
      );
    });
    this.checkMeaning(tree, inExpression);
  }

  private checkMeaning(tree: Tree, inExpression: boolean): void {
    if (inExpression && ("label" in tree || tree.op === "RESULTW" || tree.op === "ARG"))
      throw this.fault(tree, "cannot be inside an expression");
    if (tree.op === "LOCAL" && tree.offset > this.procedure.frameSize) throw this.fault(tree, "is outside the frame");
    if (tree.op === "TEMP" && !this.temps.has(tree.temp))
      throw this.fault(tree, `${tree.temp} has no DEFTEMP since the last label`);
    if (tree.op === "DEFTEMP" && this.temps.size === this.temps.add(tree.temp).size)
      throw this.fault(tree, `${tree.temp} is defined twice`);
    if (tree.op === "LABEL" && this.labels.size === this.labels.add(tree.label).size)
      throw this.fault(tree, `${tree.label} is defined twice`);
    if (tree.op === "LABEL" || tree.op === "JUMP" || tree.op === "RESULTW") this.temps.clear();
    if (tree.op === "JUMP" || tree.op === "JUMPC") this.jumps.push(tree);
    if (tree.op === "ARG" && tree.index !== this.argCount++)
      throw this.fault(tree, "is out of order; they count from 0");
    if (tree.op !== "CALL") return;

    if (this.argCount > 0 && (inExpression || tree.args.length > 1))
      throw this.fault(tree, "comes between an ARG and its CALL");
    if (tree.args.length === 0 || tree.args.length - 1 + this.argCount !== tree.count) {
      throw this.fault(tree, `needs a callee and ${tree.count} arguments`);
    }
    const [callee] = tree.args;
    const arity = callee.op === "GLOBAL" ? this.arities.get(callee.name) : undefined;
    if (arity !== undefined && arity !== tree.count)
      throw this.fault(tree, `passes ${tree.count} arguments to a procedure of ${arity}`);
    this.argCount = 0;
  }

  private fault(tree: Tree, message: string): CompileError {
    return faultAt(this.program, tree.position, `in ${this.procedure.name}: ${tree.op} ${message}`);
  }
}
