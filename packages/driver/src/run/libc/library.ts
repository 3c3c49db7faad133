import type { InterpreterOptions } from "@rucc/ir";
import { characterFunctions } from "./ctype.ts";
import { mathsFunctions } from "./math.ts";
import { numberFunctions } from "./numbers.ts";
import type { Process } from "./process.ts";
import { hostFunctions } from "./prototype.ts";
import { STREAM_VARIABLES, streamFunctions } from "./stdio.ts";
import { generalFunctions } from "./stdlib.ts";
import { stringFunctions } from "./string.ts";

const HEADERS = [
  characterFunctions,
  generalFunctions,
  mathsFunctions,
  numberFunctions,
  streamFunctions,
  stringFunctions,
];

export type Imports = NonNullable<InterpreterOptions["imports"]>;

export function cLibrary(program: Process): Imports {
  return {
    ...STREAM_VARIABLES,
    ...Object.fromEntries(HEADERS.flatMap((header) => hostFunctions(header(program), program.long))),
  };
}
