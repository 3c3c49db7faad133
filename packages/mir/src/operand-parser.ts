/** Reads registers, operands and addresses for the parser, and checks each against what its instruction allows. */
import type { Interner } from "@rucc/base";
import { classOfReg, type Constraint, def, detailOf, isDef, type Lexer, Policy, policyOf } from "@rucc/base/internal";
import { throughout, Token, use } from "@rucc/base/internal";
import { type InstForm, type PhysReg } from "@rucc/target";
import { Flow, RegClass } from "@rucc/target/internal";
import { Address, ADDRESS_WORDS, AddressKind, INDEX_WORDS, isInFrame, isStandalone } from "./address.ts";
import type { Reg, VReg } from "./insts.ts";
import type { MachineFunc } from "./machine-func.ts";

/** A register as it is written. A virtual one gets its class from where it stands. */
export interface WrittenReg {
  readonly name: string;
  readonly position: number;
}

export interface WrittenOperand extends WrittenReg {
  readonly constraint: Constraint;
}

const INT32_MAX = 0x7fff_ffff;
/** Half the range of a displacement is kept for the frame's own offsets. */
const FRAME_DISPLACEMENT_MAX = 0x3fff_ffff;

export class OperandParser {
  private readonly lexer: Lexer;
  private readonly names: Interner;
  private readonly func: MachineFunc;
  private readonly vregs = new Map<string, VReg>();

  constructor(lexer: Lexer, names: Interner, func: MachineFunc) {
    this.lexer = lexer;
    this.names = names;
    this.func = func;
  }

  atOperand(): boolean {
    const { lexer } = this;
    return lexer.is(Token.Local) || lexer.is(Token.Dollar) || lexer.at("early") || lexer.at("late");
  }

  readReg(): WrittenReg {
    const { lexer } = this;
    const { position } = lexer;
    if (this.func.allocated && lexer.is(Token.Local)) {
      throw lexer.error("a function with virtual registers must start with the line 'virtual'");
    }
    const name = this.func.allocated
      ? lexer.read(Token.Dollar, "a register")
      : lexer.read(Token.Local, "a virtual register");
    return { name, position };
  }

  readOperand(isResult: boolean): WrittenOperand {
    const { lexer } = this;
    const lasting = lexer.accept(isResult ? "early" : "late");
    const reg = this.readReg();
    const constrain = isResult ? def : use;
    let constraint = constrain();
    if (lexer.accept("(")) {
      if (lexer.accept("reuse")) constraint = constrain(Policy.Reuse, lexer.readInteger(0, 255));
      else if (!isResult && !lasting && !this.func.allocated && lexer.accept("stack")) constraint = use(Policy.Stack);
      else constraint = constrain(Policy.Fixed, this.physical(lexer.position, lexer.read(Token.Dollar, "a register")));
      lexer.expect(")");
    }
    return { ...reg, constraint: lasting ? throughout(constraint) : constraint };
  }

  /** The register that was written, which must be of this class. */
  resolve({ name, position }: WrittenReg, regClass: RegClass): Reg {
    const { func } = this;
    const reg = func.allocated ? this.physical(position, name) : (this.vregs.get(name) ?? func.createVReg(regClass));
    this.vregs.set(name, reg);
    if ((func.allocated ? classOfReg(reg) : func.classOf(reg)) !== (regClass as number)) {
      throw this.lexer.error(
        `expected a register of class ${func.instructions.registers.classes[regClass].name}`,
        position,
      );
    }
    return reg;
  }

  /** Adds the operands to the newest instruction. Constraints that the form gives need not have been written. */
  addOperands(form: InstForm, written: readonly WrittenOperand[], position: number): void {
    const { func, lexer } = this;
    const extra = written.length - form.operands.length;
    if (extra < 0 || (extra > 0 && !form.variadic)) {
      throw lexer.error(`${form.name} has ${form.operands.length} register operands, not ${written.length}`, position);
    }
    // A call's roots are its first operands, though the text puts its results before them.
    const isRoot = ({ constraint }: WrittenOperand): boolean =>
      form.flow === Flow.Call && constraint === use(Policy.Stack);
    const roots = written.filter(isRoot);
    [...roots, ...written.filter((operand) => !isRoot(operand))].forEach((operand, index) => {
      const fault = (message: string): Error => lexer.error(message, operand.position);
      if (index < Math.min(roots.length, extra)) {
        const root = this.resolve(operand, RegClass.Int);
        func.markReference(root);
        func.addOperand(root, operand.constraint);
        return;
      }
      if (index < extra && policyOf(operand.constraint) !== Policy.Fixed)
        throw fault("this operand needs a fixed register");
      const { constraint, regClass } =
        index < extra
          ? { constraint: operand.constraint, regClass: classOfReg(detailOf(operand.constraint)) }
          : form.operands[index - extra];
      if (operand.constraint !== constraint && operand.constraint !== (isDef(constraint) ? def() : use())) {
        throw fault(`${form.name} has no such operand here`);
      }
      const reg = this.resolve(operand, regClass);
      if (func.allocated && policyOf(constraint) === Policy.Fixed && reg !== detailOf(constraint)) {
        throw fault(`this operand must be $${func.instructions.registers.name(detailOf(constraint))}`);
      }
      if (
        func.allocated &&
        policyOf(constraint) === Policy.Reuse &&
        operand.name !== written[detailOf(constraint)].name
      ) {
        throw fault(`this result must be in $${written[detailOf(constraint)].name}, which it overwrites`);
      }
      func.addOperand(reg, constraint);
    });
  }

  readAddress(): Address {
    const { lexer } = this;
    lexer.expect("[");
    const { position } = lexer;
    const address = this.readBase();
    const inFrame = isInFrame(address.kind);
    if (inFrame && this.func.allocated)
      throw lexer.error("after allocation the frame is reached by registers", position);
    const max = inFrame ? FRAME_DISPLACEMENT_MAX : INT32_MAX;
    let plus = lexer.accept("+");
    const extension =
      plus && this.func.instructions.extendsIndexes
        ? INDEX_WORDS.findLastIndex((word) => word !== "" && lexer.accept(word))
        : -1;
    if (extension !== -1 || (plus && this.atOperand())) {
      address.indexWidth = Math.max(extension, 0);
      if (isStandalone(address.kind)) throw lexer.error("this kind of address cannot have an index");
      address.index = this.resolve(this.readReg(), RegClass.Int);
      lexer.expect("*");
      if (!["1", "2", "4", "8"].includes(lexer.text)) throw lexer.expected("a scale of 1, 2, 4 or 8");
      address.scale = lexer.readInteger(1, 8);
      plus = lexer.accept("+");
    }
    const displacementAt = lexer.position;
    address.displacement = plus ? lexer.readInteger(-max - 1, max) : lexer.readOffset(-max - 1, max);
    if (address.displacement !== 0 && isStandalone(address.kind) && address.kind !== AddressKind.Symbol) {
      throw lexer.error("this kind of address cannot have a displacement", displacementAt);
    }
    lexer.expect("]");
    return address;
  }

  private readBase(): Address {
    const { lexer, func } = this;
    const address = new Address();
    if (this.atOperand()) return address.set(AddressKind.Register, this.resolve(this.readReg(), RegClass.Int));
    if (lexer.is(Token.Global)) return address.set(AddressKind.Symbol, lexer.readGlobal(this.names));
    const { position } = lexer;
    const word = lexer.read(Token.Word, "an address");
    const slot = Number(/^slot(\d+)$/.exec(word)?.[1]);
    if (slot < func.slots.length) return address.set(AddressKind.Slot, slot);
    const kind = [...ADDRESS_WORDS].find(([, text]) => text === word)?.[0];
    if (kind === undefined) throw lexer.error(`'${word}' is not a declared slot or a kind of address`, position);
    if (kind === AddressKind.Got || kind === AddressKind.Tls) return address.set(kind, lexer.readGlobal(this.names));
    if (kind === AddressKind.Frame) func.framePointer = true;
    if (kind !== AddressKind.Literal) return address.set(kind);
    const bits = lexer.readBigInt();
    if (BigInt.asUintN(128, bits) !== bits) throw lexer.error("a literal is an unsigned 128-bit integer", position);
    return address.set(kind, func.createLiteral(bits));
  }

  physical(position: number, name: string): PhysReg {
    const reg = this.func.instructions.registers.find(name);
    if (reg === undefined) throw this.lexer.error(`there is no register $${name}`, position);
    return reg;
  }
}
