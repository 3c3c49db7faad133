/** Whole `.mir` files: the declarations and data of `.rir`, around machine functions. */
import { CompileError, type Name, type Source } from "@rucc/base";
import { formatGlobal } from "@rucc/base/internal";
import type { FunctionDefinition, Module } from "@rucc/ir";
import { parseDeclarations, printDeclarations } from "@rucc/ir/internal";
import type { MachineFunc } from "@rucc/mir";
import { parseBody, printBody } from "@rucc/mir/internal";
import { chooseTarget } from "./target.ts";

const DIALECT = { format: "mir", keyword: "mfunc" } as const;

interface MachineDefinition extends FunctionDefinition {
  readonly machineBody: MachineFunc;
}

/** The body of a function that was read from machine IR. */
export function machineBodyOf(definition: FunctionDefinition | MachineDefinition): MachineFunc | undefined {
  return "machineBody" in definition ? definition.machineBody : undefined;
}

/** Reads a `.mir` file. `compileModule` takes the result on from wherever each function has got to. */
export function parseMachineModule(source: Source, target?: string): Module {
  const placed = new Set<Name>();
  return parseDeclarations(source, {
    ...DIALECT,
    readBody(lexer, into, header) {
      const machineBody = parseBody(lexer, header.symbol.name, into.names, chooseTarget(into, target).machine);
      const fault = (message: string): CompileError => new CompileError(message, machineBody.locate());
      for (const label of [...machineBody.labels.values()].flat()) {
        if (into.lookup(label)?.kind !== "label" || placed.has(label)) {
          throw fault(`${formatGlobal(into.names, label)} must be declared as a label, and label one block`);
        }
        placed.add(label);
      }
      const load = (): never => {
        throw fault("machine IR cannot be turned back into IR");
      };
      const definition: MachineDefinition = { ...header, machineBody, load };
      into.addFunction(definition);
    },
  });
}

export function printMachineModule(module: Module, compile: (definition: FunctionDefinition) => MachineFunc): string {
  return printDeclarations(module, {
    ...DIALECT,
    printBody: (definition) => printBody(compile(definition), module.names),
  });
}
