/** Asks z3. A claim is proved only if its negation is `unsat`: any answer but that or `sat` is an error. */
import { afterAll } from "vitest";
import { init, killThreads } from "z3-solver";
import { assertion } from "./smt.ts";

/** In z3's own steps and not in seconds, so that a slow machine gets the same answers. */
const RESOURCE_LIMIT = 20_000_000;
const SIMPLIFY = "simplify propagate-values solve-eqs (using-params simplify :mul2concat true)";
const TACTIC = `(then ${SIMPLIFY} fpa2bv simplify bit-blast sat)`;

const { Z3, em } = await init();
const context = Z3.mk_context(Z3.mk_config());
afterAll(() => killThreads(em));

// The package's asynchronous wrapper lets the text be overwritten while z3 is still reading it.
const send = (text) => em.ccall("Z3_eval_smtlib2_string", "string", ["number", "string"], [context, text]).trim();

/** Values for which a formula holds, as text, or undefined if there are none. */
export function findModel(formula, limit = RESOURCE_LIMIT) {
  try {
    const answer = send(`(push)(set-option :rlimit ${limit})${assertion(formula)}(check-sat-using ${TACTIC})`);
    if (answer === "unsat") return undefined;
    if (answer !== "sat") throw new Error(`z3 gave no verdict: ${answer}`);
    const values = send("(get-model)").matchAll(/define-fun (\S+)\.\d+ .*\s+(\S+)\)/g);
    return Array.from(values, ([, name, value]) => `${name} = ${value}`).join(", ");
  } finally {
    send("(set-option :rlimit 0)(pop)");
  }
}

const proved = new Set();

/** Takes pairs of a description and a claim, and throws for the first claim that does not always hold. */
export function prove(claims) {
  if (claims.length === 0) throw new Error("there is nothing to prove");
  for (const [description, claim] of claims) {
    if (proved.has(claim)) continue;
    const counterexample = findModel(claim.not());
    if (counterexample !== undefined) throw new Error(`refuted: ${description}\n${counterexample}`);
    proved.add(claim);
  }
}
