/** The names by which a program finds the bounds of its own parts, as GNU ld and the C library's start files give them. */
import type { ObjectFile } from "../../object-file.ts";
import { type Layout, type Placement, Region } from "../../link/layout.ts";

type Locate = (layout: Layout) => number;

const tableStart = (name: string): Locate => {
  return ({ sections }) => sections.find((section) => section.name === name)?.address ?? 0;
};
const textEnd: Locate = (layout) => layout.extent(Region.Code)?.end ?? 0;
const end: Locate = (layout) => layout.extent(Region.Relro, Region.Data, Region.Zeros)?.end ?? 0;
const dataStart: Locate = (layout) => layout.extent(Region.Data, Region.Zeros)?.start ?? end(layout);
const dataEnd: Locate = (layout) => layout.extent(Region.Data)?.end ?? dataStart(layout);

const COMMON: Readonly<Record<string, Locate>> = {
  ...{ __executable_start: () => 0, __ehdr_start: () => 0, etext: textEnd, _etext: textEnd, __etext: textEnd },
  ...{ __data_start: dataStart, data_start: dataStart, edata: dataEnd, _edata: dataEnd, __bss_start: dataEnd },
  ...{ end, _end: end, _DYNAMIC: tableStart(".dynamic"), _GLOBAL_OFFSET_TABLE_: tableStart(".got") },
  __GNU_EH_FRAME_HDR: tableStart(".eh_frame_hdr"),
  __tdata_start: (layout) => layout.extent(Region.ThreadData, Region.ThreadZeros, Region.Relro)?.start ?? 0,
};

const MARKS: Readonly<Record<ObjectFile["arch"], Readonly<Record<string, Locate>>>> = {
  x86_64: COMMON,
  aarch64: { ...COMMON, __bss_start__: dataEnd, _bss_end__: end, __bss_end__: end, __end__: end },
  riscv64: { ...COMMON, __BSS_END__: end, __DATA_BEGIN__: dataStart },
};

/** Each file has its own of these, so a library must not be given the program's. */
const UNSHARED = new Set(["__ehdr_start", "_DYNAMIC", "_GLOBAL_OFFSET_TABLE_", "__GNU_EH_FRAME_HDR", "__tdata_start"]);
/** A function of such a name is the program's own, and it is better missed than sent into the data. */
const ORDINARY_WORDS = new Set(["end", "edata", "data_start"]);

export class Marks {
  private readonly layout: Layout;
  private readonly marks: Readonly<Record<string, Locate>>;
  /** The sections whose names C can spell. They are all kept. */
  private readonly named: ReadonlySet<string>;

  constructor(layout: Layout, arch: ObjectFile["arch"], named: ReadonlySet<string>) {
    this.layout = layout;
    this.marks = MARKS[arch];
    this.named = named;
  }

  /** Those that a library may ask for, as a garbage collector does to find its roots. */
  sharedNames(): string[] {
    const bounds = [...this.named].flatMap((name) => [`__start_${name}`, `__stop_${name}`]);
    return [...Object.keys(this.marks).filter((name) => !UNSHARED.has(name)), ...bounds];
  }

  isUnshared(name: string): boolean {
    return UNSHARED.has(name);
  }

  find(name: string, isFunction: boolean): (() => Placement) | undefined {
    const { layout, marks } = this;
    const bound = /^__(start|stop)_(\w+)$/.exec(name);
    const array = /^__((?:preinit|init|fini)_array)_(start|end)$/.exec(name);
    if (bound !== null) return this.named.has(bound[2]) ? () => this.bound(bound[2], bound[1]) : undefined;
    if (array !== null) return () => this.bound(`.${array[1]}`, array[2]);
    if (!Object.hasOwn(marks, name) || (isFunction && ORDINARY_WORDS.has(name))) return undefined;
    return () => layout.at(() => marks[name](layout));
  }

  private bound(section: string, side: string): Placement {
    const { layout } = this;
    const output = layout.named(section);
    return output === undefined
      ? layout.at(() => dataStart(layout))
      : { output, offset: side === "start" ? 0 : output.size };
  }
}
