/** The metadata that speaks for a whole module. A flag that is not known to be harmless is refused. */
import { Char, isDigit, type Scanner } from "./scanner.ts";
import { DROP_THE_OPTION } from "./ways-out.ts";

/** Each matches `name=value`. */
const HARMLESS = new RegExp(
  `^(${[
    // Checks between modules, and what only debuggers, profilers and LLVM's own passes read.
    "(wchar_size|min_enum_size|SDK Version|openmp|Dwarf Version|DWARF64|Debug Info Version|CodeView|CodeViewGHash)=.*",
    "(debug-info-assignment-tracking|ProfileSummary|CSProfileSummary|CG Profile|ThinLTO|EnableSplitLTOUnit)=.*",
    "(UnifiedLTO|Virtual Function Elim|MaxTLSAlign|Large Data Threshold|StrictVTablePointers(Requirement)?)=.*",
    // Our code always suits these, or each symbol and function says the same for itself.
    "(PIC Level|PIE Level|RtLibUseGOT|SemanticInterposition|direct-access-external-data|uwtable|frame-pointer)=.*",
    "(probe-stack|stack-probe-size)=.*",
    "Code Model=[01]",
    // A feature that is turned off.
    "(cf-protection-.*|branch-.*|sign-return-address.*|guarded-control-stack|ptrauth-.*)=0",
  ].join("|")})$`,
);

/** Lists of what the linker is to do. */
const LINKER_LISTS = ["!llvm.linker.options", "!llvm.dependent-libraries"];
/** Lists of what is to go in a section of its own. */
const SECTION_LISTS = ["!llvm.commandline", "!llvm.stats"];
const FLAG_LIST = "!llvm.module.flags";
const DISTINCT = "distinct ";

export class ModuleFlags {
  private readonly scanner: Scanner;
  /** Where the list of flags is, and the nodes that start as a flag does, by number. */
  private list: number | undefined = undefined;
  private readonly candidates = new Map<number, number>();

  constructor(scanner: Scanner) {
    this.scanner = scanner;
  }

  /** Looks at a line that defines metadata, and consumes nothing. */
  noteDefinition(): void {
    const { scanner } = this;
    const { bytes, position } = scanner;
    let at = position + 1;
    let number = 0;
    for (; isDigit(bytes[at]); at++) number = number * 10 + bytes[at] - Char.Zero;
    if (at === position + 1) {
      this.noteList();
      return;
    }
    while (bytes[at] === Char.Space || bytes[at] === Char.Tab || bytes[at] === Char.Equals) at++;
    // `llvm-link` makes a flag distinct when it merges lists.
    if (bytes[at] === Char.LowerD) at += DISTINCT.length;
    if (bytes[at + 1] !== Char.OpenBrace) return;
    const start = at;
    for (at += 2; bytes[at] === Char.Space;) at++;
    if (bytes[at] === Char.LowerI) this.candidates.set(number, start);
  }

  private noteList(): void {
    const { scanner } = this;
    const { position } = scanner;
    if (scanner.startsWith(FLAG_LIST)) this.list = position;
    const name = [...LINKER_LISTS, ...SECTION_LISTS].find((list) => scanner.startsWith(list));
    if (name === undefined) return;
    const wayOut = LINKER_LISTS.includes(name) ? "name the libraries when you link" : DROP_THE_OPTION;
    if (this.readList(position).length > 0) throw scanner.refuse(name, position, wayOut);
    scanner.moveTo(position);
  }

  /** The numbers in `!name = !{!0, !1}`. */
  private readList(position: number): number[] {
    const { scanner } = this;
    const numbers: number[] = [];
    scanner.moveTo(position);
    scanner.skipMetadata();
    scanner.expect(Char.Equals);
    this.openNode();
    while (!scanner.at(Char.CloseBrace)) {
      if (numbers.length > 0) scanner.expect(Char.Comma);
      scanner.expect(Char.Bang);
      numbers.push(scanner.readUnsigned());
    }
    return numbers;
  }

  private openNode(): void {
    this.scanner.expect(Char.Bang);
    this.scanner.expect(Char.OpenBrace);
  }

  /** Ends the first scan. `suited` matches the flags that are harmless on this target alone. */
  check(suited: RegExp | undefined): void {
    if (this.list === undefined) return;
    for (const number of new Set(this.readList(this.list))) {
      const position = this.candidates.get(number);
      if (position === undefined) throw this.scanner.error(`!${number} is not a module flag`, this.list);
      this.checkFlag(position, suited);
    }
  }

  /** A flag is `!{i32 1, !"name", value}`, where the number says how modules merge. */
  private checkFlag(position: number, suited: RegExp | undefined): void {
    const { scanner } = this;
    scanner.moveTo(position);
    this.openNode();
    scanner.advance();
    scanner.readUnsigned();
    scanner.expect(Char.Comma);
    scanner.expect(Char.Bang);
    const name = scanner.readText();
    scanner.expect(Char.Comma);
    const isText = scanner.startsWith('!"');
    if (isText) scanner.expect(Char.Bang);
    else scanner.advance();
    const flag = `${name}=${isText ? scanner.readText() : scanner.text()}`;
    if (HARMLESS.test(flag) || suited?.test(flag) === true) return;
    const wayOut = name.startsWith("cf-protection") ? "compile with -fcf-protection=none" : DROP_THE_OPTION;
    throw scanner.refuse(`the module flag ${JSON.stringify(name)}`, position, wayOut);
  }
}
