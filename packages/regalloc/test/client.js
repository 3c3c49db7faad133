// A made-up client of the linearscan API: its config, random graphs, and machines that run a graph and its allocation.
// It imports nothing, so that the benchmark can use it too.

const register = { type: "register" };
const any = { type: "any" };
const fixed = (id) => ({ type: "register", id });

export const CONFIG = {
  registers: ["rax", "rbx", "rcx", "rdx"],
  instructions: {
    literal: { inputs: [{ type: "js" }] },
    add: { output: register, inputs: [register, any] },
    mix: { output: register, inputs: [register, register], scratch: [register] },
    call: { output: fixed("rax"), inputs: [fixed("rbx"), fixed("rcx")], call: true },
    branch: { output: null, inputs: [register] },
    ret: { output: null, inputs: [fixed("rax")] },
  },
};

/** The linearscan package fails an assertion on nearly every graph that must spill, so it is compared on this. */
export const ROOMY_CONFIG = {
  registers: [...CONFIG.registers, "rsi", "rdi", "r8", "r9"],
  instructions: { ...CONFIG.instructions, call: { output: register, inputs: [register, register] } },
};

const OPERATIONS = {
  literal: (x) => x,
  add: (x, y) => (x + y) | 0,
  mix: (x, y) => Math.imul(x, 31) ^ y,
  call: (x, y) => Math.imul(x, y | 1) + 7,
};

/** A graph of about `size` instructions: straight code, diamonds and loops, over a few variables. */
export function randomGraph(below, size) {
  const blocks = [];
  let count = 0;
  let block;
  const open = () => blocks[blocks.push((block = { id: `B${blocks.length}`, instructions: [], successors: [] })) - 1];
  const refer = (id) => ({ type: "instruction", id });
  const emit = (type, ...inputs) => {
    const id = CONFIG.instructions[type]?.output === null || type === "to_phi" ? null : `v${count}`;
    block.instructions.push({ id, type, inputs });
    count++;
    return id;
  };
  const literal = (value) => emit("literal", { type: "js", value });
  const pass = (from, phis, values) => {
    from.instructions.push(
      ...phis.map((phi, index) => ({ id: null, type: "to_phi", inputs: [refer(phi), refer(values[index])] })),
    );
    count += phis.length;
  };
  const enter = (...sources) => {
    const target = open();
    for (const source of sources) source.successors.push(target.id);
    return target;
  };

  open();
  let variables = [1, 2, 3, 4, 5].map(literal);
  const pick = () => refer(variables[below(variables.length)]);
  function code(depth) {
    for (let length = 2 + below(8); length > 0; length--) {
      variables = variables.with(
        below(variables.length),
        emit(["add", "add", "add", "mix", "mix", "call"][below(6)], pick(), pick()),
      );
    }
    const shape = depth < 2 ? below(3) : 0;
    if (shape === 1) diamond(depth);
    if (shape === 2) loop(depth);
  }
  function diamond(depth) {
    emit("branch", pick());
    const [head, before] = [block, variables];
    const arms = [0, 1].map(() => {
      enter(head);
      variables = before;
      code(depth + 1);
      return { end: block, values: variables };
    });
    enter(...arms.map(({ end }) => end));
    const differing = before
      .map((_, index) => index)
      .filter((index) => arms[0].values[index] !== arms[1].values[index]);
    const phis = differing.map(() => emit("phi"));
    for (const { end, values } of arms)
      pass(
        end,
        phis,
        differing.map((index) => values[index]),
      );
    variables = variables.map((value, index) => phis[differing.indexOf(index)] ?? value);
  }
  function loop(depth) {
    const [initial, before] = [[...variables, literal(3)], block];
    const head = enter(before);
    const phis = initial.map(() => emit("phi"));
    pass(before, phis, initial);
    emit("branch", refer(phis.at(-1)));
    enter(head);
    variables = phis.slice(0, -1);
    code(depth + 1);
    // Rotating the variables makes cycles of moves.
    const next = [...variables.slice(1), variables[0], emit("add", refer(phis.at(-1)), refer(literal(-1)))];
    pass(block, phis, next);
    block.successors.push(head.id);
    enter(head);
    variables = phis.slice(0, -1);
  }
  while (count < size) code(0);
  emit("ret", refer(variables.reduce((sum, value) => emit("mix", refer(sum), refer(value)))));
  return blocks;
}

function execute(blocks, step, leave = () => undefined) {
  const byId = new Map(blocks.map((block) => [block.id, block]));
  for (let block = blocks[0], steps = 0; steps < 1e6; steps++) {
    let taken = 0;
    for (const instruction of block.instructions) {
      const value = step(instruction);
      if (instruction.type === "ret") return value;
      if (instruction.type === "branch") taken = value > 0 ? 0 : 1;
    }
    leave();
    block = byId.get(block.successors[taken]);
  }
  return "no end";
}

const apply = (type, inputs) => (type in OPERATIONS ? OPERATIONS[type](...inputs) : inputs[0]);

export function runGraph(blocks) {
  const values = new Map();
  const passed = [];
  const read = (input) => (input.type === "js" ? input.value : values.get(input.id));
  const step = ({ id, type, inputs }) => {
    if (type === "to_phi") passed.push([inputs[0].id, read(inputs[1])]);
    else if (type !== "phi") values.set(id, apply(type, inputs.map(read)));
    return values.get(id);
  };
  return execute(blocks, step, () => passed.splice(0).forEach(([id, value]) => values.set(id, value)));
}

/** Calls and scratch places really destroy what they may, and reading what is destroyed throws. */
export function runAllocation(blocks, config = CONFIG) {
  const places = new Map();
  const read = (input) => {
    if (input.type !== "js" && places.get(input.id) === undefined) throw new Error(`${input.id} holds nothing`);
    return input.type === "js" ? input.value : places.get(input.id);
  };
  return execute(blocks, ({ type, inputs, output, moves, scratch }) => {
    for (const { type: kind, from, to } of moves ?? []) {
      const old = places.get(to.id);
      places.set(to.id, places.get(from.id));
      if (kind === "swap") places.set(from.id, old);
    }
    for (const { id } of scratch) places.delete(id);
    const value = apply(type, inputs.map(read));
    if (config.instructions[type]?.call) for (const id of config.registers) places.delete(id);
    if (output) places.set(output.id, value);
    return value;
  });
}

/** linearscan leaves some moves as `to_phi` instructions. */
export function countMoves(blocks) {
  const all = blocks.flatMap(({ instructions }) => instructions);
  return all.reduce((sum, { type, moves }) => sum + (moves?.length ?? 0) + Number(type === "to_phi"), 0);
}
