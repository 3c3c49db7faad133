/** Makes a C program that calls the functions of an intrinsics header, and prints a hash of what each gives. */
import { run } from "../../test/native.ts";

/** The inline functions whose names match, as calls of the inputs `a`, `b` and so on. */
export function functionsOf(clang, header, names) {
  const text = run([...clang, "-E", "-P", "-x", "c", "-"], { input: `#include <${header}>` });
  const bare = text.replace(/__attribute__\(\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)\)|__inline__/g, "");
  return [...bare.matchAll(/^static\s+([\w\s*]+?)\s*\b(\w+)\s*\(([^(){};]*)\)\s*\{/gm)]
    .filter(([, , name]) => names.test(name))
    .map(([, result, name, list]) => {
      const params = list.trim() === "void" ? [] : list.split(",").map((param) => param.replace(/\w+\s*$/, "").trim());
      return { name, result: result.trim(), params };
    });
}

/** Each macro is its name, its result, its parameters and, if it has one, the values of an immediate, parted by slashes. */
export function macrosOf(text) {
  return text
    .trim()
    .split(/\s*[\n;]\s*/)
    .flatMap((line) => {
      const [name, result, ...params] = line.split(" ");
      return /^\d/.test(params.at(-1))
        ? params
            .pop()
            .split("/")
            .map((immediate) => ({ name, result, params, immediate }))
        : [{ name, result, params }];
    });
}

/** The size of the floats in a type, or 0. */
function floatSizeOf(type) {
  return /__m128d|double|float64/.test(type) ? 8 : /__m128\b|__m128_u|float/.test(type) ? 4 : 0;
}

export function programOf(header, functions) {
  const tests = functions.map(({ name, result, params, immediate }, index) => {
    const args = params.map((type, at) =>
      type.includes("*") ? `(${type})inputs[${at}]` : `*(${type} *)inputs[${at}]`,
    );
    const call = `${name}(${[...args, immediate ?? []].flat().join(", ")})`;
    const body = result === "void" ? `${call};` : `*(${result} *)output = ${call};`;
    const sizes = [result, ...params].map(floatSizeOf);
    return {
      definition: `void test${index}(void) { ${body} }`,
      call: `probe("${name} ${immediate ?? ""}", test${index}, (char[MAX_INPUTS + 1]){${sizes}});`,
    };
  });
  return `#include <${header}>
#include "probe.h"
${tests.map(({ definition }) => definition).join("\n")}
int main(void) {\n${tests.map(({ call }) => call).join("\n")}\n}\n`;
}
