/**
 * An esbuild plugin that replaces calls to one-line accessors with their bodies, and constants with their values.
 *
 * The arenas hide behind accessors, which make up three quarters of all calls. V8 inlines them too, but only in its
 * top tier, and a compile is half over before most code gets there.
 *
 * A call is replaced only where that cannot change anything. The callee is known and is one expression, which mentions
 * nothing but its parameters, `this` and constants. Neither that nor any argument has an effect, except that a setter
 * may be one assignment. So it does not matter in what order, or how often, they are evaluated.
 */
import path from "node:path";
import ts from "typescript";

/** `implementations` names, for an interface, the one class that stands behind it in this bundle. */
export function inlineAccessors(entries, tsconfig, implementations = {}) {
  const { options } = ts.getParsedCommandLineOfConfigFile(tsconfig, {}, ts.sys);
  const program = ts.createProgram(
    entries.map((entry) => path.resolve(entry)),
    options,
  );
  const inliner = new Inliner(program, implementations);
  const rewritten = new Map();
  return {
    name: "inline-accessors",
    setup(build) {
      build.onLoad({ filter: /\.ts$/ }, (file) => {
        const source = program.getSourceFile(file.path);
        if (source === undefined) return undefined;
        if (!rewritten.has(file.path)) rewritten.set(file.path, inliner.rewrite(source));
        return { contents: rewritten.get(file.path), loader: "ts" };
      });
    },
  };
}

const isAssignment = (node) =>
  ts.isBinaryExpression(node) &&
  node.operatorToken.kind >= ts.SyntaxKind.FirstAssignment &&
  node.operatorToken.kind <= ts.SyntaxKind.LastAssignment;

const isOperand = (node) => ts.isBinaryExpression(node.parent) || ts.isConditionalExpression(node.parent);

/** The node's text, with each child replaced by what `map` gives for it; or undefined if that is for any. */
function mapChildren(node, map) {
  const { text } = node.getSourceFile();
  let result = "";
  let copied = ts.isSourceFile(node) ? 0 : node.getStart();
  const failed = ts.forEachChild(node, (child) => {
    const replacement = map(child);
    if (replacement === undefined) return true;
    result += text.slice(copied, child.getStart()) + replacement;
    copied = child.end;
  });
  return failed ? undefined : result + text.slice(copied, node.end);
}

class Inliner {
  constructor(program, implementations) {
    this.checker = program.getTypeChecker();
    this.implementations = implementations;
    const ours = program.getSourceFiles().filter((file) => !file.isDeclarationFile);
    this.classes = ours.flatMap((file) => file.statements.filter(ts.isClassDeclaration));
    /** The names of methods that a subclass defines again, whose calls have no one known callee. */
    this.overridden = new Set(
      this.classes
        .flatMap(({ members }) => [...members])
        .filter((member) => ts.getCombinedModifierFlags(member) & ts.ModifierFlags.Override)
        .map((member) => member.name.getText()),
    );
    this.expanding = new Set();
  }

  rewrite(node) {
    let inlined;
    if (ts.isCallExpression(node)) inlined = this.inline(node, undefined);
    else if (ts.isIdentifier(node) && isOperand(node)) inlined = this.constant(node);
    return inlined ?? mapChildren(node, (child) => this.rewrite(child));
  }

  /** The text that stands for a call, or undefined. Inside a callee, `scope` gives the text of its parameters. */
  inline(call, scope) {
    const callee = this.calleeOf(call);
    if (callee?.body?.statements.length !== 1 || this.expanding.has(callee) || ts.isOptionalChain(call))
      return undefined;
    const [statement] = callee.body.statements;
    const isSetter = ts.isExpressionStatement(statement) && isAssignment(statement.expression);
    if (isSetter ? !ts.isExpressionStatement(call.parent) : !ts.isReturnStatement(statement)) return undefined;

    const inner = new Map();
    if (ts.isMethodDeclaration(callee)) inner.set("this", this.pure(call.expression.expression, scope));
    for (const [index, { name, initializer, dotDotDotToken }] of callee.parameters.entries()) {
      const argument = call.arguments[index];
      if (!ts.isIdentifier(name) || dotDotDotToken) return undefined;
      // An argument that may be undefined would take the default at run time.
      if (argument && initializer && !this.isNumber(argument)) return undefined;
      inner.set(name.text, argument ? this.pure(argument, scope) : initializer && this.pure(initializer, new Map()));
    }
    if ([...inner.values()].includes(undefined)) return undefined;

    this.expanding.add(callee);
    const expand = (child) =>
      child === statement.expression.operatorToken ? child.getText() : this.pure(child, inner);
    const text = isSetter ? mapChildren(statement.expression, expand) : this.pure(statement.expression, inner);
    this.expanding.delete(callee);
    return text && `(${text})`;
  }

  calleeOf({ expression }) {
    const { checker } = this;
    if (!ts.isPropertyAccessExpression(expression)) {
      return ts.isIdentifier(expression)
        ? this.symbolAt(expression)?.declarations?.find(ts.isFunctionDeclaration)
        : undefined;
    }
    if (this.overridden.has(expression.name.text)) return undefined;
    let type = checker.getApparentType(checker.getTypeAtLocation(expression.expression));
    const implementation = this.classes.find(({ name }) => name.text === this.implementations[type.symbol?.name]);
    if (implementation) type = checker.getTypeAtLocation(implementation);
    const declarations = type.getProperty(expression.name.text)?.declarations;
    return declarations?.length === 1 && ts.isMethodDeclaration(declarations[0]) ? declarations[0] : undefined;
  }

  /** The text of an expression that has no effect, with its own calls inlined; or undefined. */
  pure(node, scope) {
    const { SyntaxKind } = ts;
    switch (node.kind) {
      case SyntaxKind.NumericLiteral:
      case SyntaxKind.StringLiteral:
      case SyntaxKind.TrueKeyword:
      case SyntaxKind.FalseKeyword:
        return node.getText();
      case SyntaxKind.ThisKeyword:
      case SyntaxKind.Identifier:
        if (scope === undefined || node.getText() === "undefined") return node.getText();
        return scope.has(node.getText()) ? `(${scope.get(node.getText())})` : this.constant(node);
      case SyntaxKind.AsExpression:
      case SyntaxKind.ParenthesizedExpression:
        return this.wrap(this.pure(node.expression, scope), "(", ")");
      case SyntaxKind.PropertyAccessExpression:
        if (ts.isOptionalChain(node)) return undefined;
        return this.constant(node.name) ?? this.wrap(this.pure(node.expression, scope), "", `.${node.name.text}`);
      case SyntaxKind.CallExpression:
        return this.inline(node, scope);
      case SyntaxKind.PrefixUnaryExpression:
      case SyntaxKind.BinaryExpression:
      case SyntaxKind.ConditionalExpression:
      case SyntaxKind.ElementAccessExpression: {
        const changes =
          [SyntaxKind.PlusPlusToken, SyntaxKind.MinusMinusToken].includes(node.operator) || isAssignment(node);
        const isOperator = (child) =>
          child.kind >= SyntaxKind.FirstPunctuation && child.kind <= SyntaxKind.LastPunctuation;
        return changes
          ? undefined
          : mapChildren(node, (child) => (isOperator(child) ? child.getText() : this.pure(child, scope)));
      }
      default:
        return undefined;
    }
  }

  wrap(text, before, after) {
    return text && before + text + after;
  }

  /** The value of an enum's member or of a top-level constant, which means the same in any file. */
  constant(name) {
    const declaration = this.symbolAt(name)?.valueDeclaration;
    if (declaration && ts.isEnumMember(declaration))
      return `(${JSON.stringify(this.checker.getConstantValue(declaration))})`;
    const isConstant =
      declaration && ts.isVariableDeclaration(declaration) && declaration.parent.flags & ts.NodeFlags.Const;
    const text = isConstant && declaration.initializer && this.pure(declaration.initializer, new Map());
    return text && /^[-\d()]+$/.test(text) ? `(${text})` : undefined;
  }

  symbolAt(node) {
    const symbol = this.checker.getSymbolAtLocation(node);
    return symbol?.flags & ts.SymbolFlags.Alias ? this.checker.getAliasedSymbol(symbol) : symbol;
  }

  isNumber(node) {
    return this.checker.isTypeAssignableTo(this.checker.getTypeAtLocation(node), this.checker.getNumberType());
  }
}
