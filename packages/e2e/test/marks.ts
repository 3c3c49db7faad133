/** A program that uses the names that an ELF linker defines. */
const ORDER = ["__ehdr_start", "main", "__etext", "__data_start", "one", "_edata", "__bss_start", "none", "_end"];
const OWN = ["main", "one", "none"];

/** What it prints if they are in order. */
export const IN_ORDER = "1 ".repeat(ORDER.length - 1);

/** The `others` need only be defined. */
export function usingMarks(others) {
  const declared = [...ORDER, ...others].filter((name) => !OWN.includes(name)).map((name) => `declare data @${name}`);
  const compares = ORDER.slice(1).map(
    (name, index) => `%in${index} = icmp ule @${ORDER[index]}, @${name}
      %n${index} = zext %in${index} to i32
      call @printf(@format, %n${index})`,
  );
  return `${declared.join("\n")}
    declare func @printf(ptr, ...) -> i32
    const @format = { "%d \\00" }
    data @one = { i32 1 }
    data @none = { zero 4 }
    thread_local data @each = { i32 1 }
    data @others = { ptr ${others.map((name) => `@${name}`).join(", ")} }
    func @main() -> i32 {\nentry:\n${compares.join("\n")}\nreturn 0\n}\n`;
}
