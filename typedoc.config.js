import { Application, Converter } from "typedoc";

/** Names each entry as users import it, and not by its path. */
function importNames(application) {
  application.converter.on(Converter.EVENT_RESOLVE_BEGIN, ({ project }) => {
    for (const entry of project.children) {
      entry.name = entry.name.replace(/^(\w+)\/src/, "@rucc/$1").replace(/^@rucc\/bundle(\/node)?/, "rucc");
    }
  });
}

/** What exported declarations are made from, and users have no need to name. */
const UNEXPORTED = {
  "@rucc/base": ["ByteBuffer", "Graph", "Predecessors"],
  "@rucc/builder": [
    "AnyFunctionType",
    "Floats",
    "Index",
    "Integers",
    "ItemType",
    "Numbers",
    "Operands",
    "Results",
    "Typed",
  ],
  "@rucc/codegen": ["ALLOCATOR_CLASSES"],
  "@rucc/ir": ["DefaultConvention", "Nodes"],
  "@rucc/jit": ["Fields", "Handler", "MaybeDisposable", "Narrow", "Wide"],
  "@rucc/mir": ["Insts", "Span", "Whereabouts"],
  "@rucc/object": ["Locate"],
  "@rucc/regalloc": ["Advice", "BlockLocalAllocator", "RegisterState", "Scan"],
  "@rucc/target": ["A64Form", "COMMON_TYPES", "RvForm", "X64Form"],
  "@rucc/tree": ["BINARY_OPS", "COMPARISONS", "Node", "None", "UNARY_OPS"],
};

/** Warns of any other type that is mentioned and not exported. TypeDoc's own check misses those of the siblings. */
function checkExports(application) {
  const visit = (node) => {
    if (typeof node !== "object" || node === null) return;
    const owner = node.type === "reference" && !node.refersToTypeParameter ? node.target?.packageName : undefined;
    if (owner?.startsWith("@rucc/") && !UNEXPORTED[owner]?.includes(node.name))
      application.logger.validationWarning(`${owner} does not export ${node.name}, which the API mentions`);
    Object.values(node).forEach(visit);
  };
  application.on(Application.EVENT_VALIDATE_PROJECT, (project) => {
    visit(application.serializer.projectToObject(project, process.cwd()));
  });
}

export default {
  name: "rucc",
  entryPoints: [
    "packages/bundle/src/{node,jit}.ts",
    "packages/!(bundle|playground)/src/index.ts",
    "packages/regalloc/src/linearscan.ts",
  ],
  plugin: [importNames, checkExports],
  readme: "none",
  out: "api",
  excludeInternal: true,
  disableSources: true,
  treatWarningsAsErrors: true,
};
