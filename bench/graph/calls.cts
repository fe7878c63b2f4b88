// Print the compiler's answers for a random sample of the calls in the files named on stdin.
import * as fs from "node:fs";
import * as path from "node:path";
import * as ts from "typescript";

type Place = { File: string; Line: number };

const [wanted, seed]: number[] = process.argv.slice(1).map(Number);
const files: string[] = fs.readFileSync(0, "utf8").split("\n").map((file) => path.resolve(file));

function options(): ts.CompilerOptions {
  const config = ts.readConfigFile("tsconfig.json", ts.sys.readFile).config ?? {};
  const own = ts.parseJsonConfigFileContent(config, ts.sys, process.cwd()).options;
  return { ...own, module: ts.ModuleKind.ESNext, moduleResolution: ts.ModuleResolutionKind.Bundler, target: ts.ScriptTarget.ESNext, jsx: ts.JsxEmit.Preserve };
}

const program: ts.Program = ts.createProgram(files, options());
const checker: ts.TypeChecker = program.getTypeChecker();

function place(node: ts.Node): Place {
  const file = node.getSourceFile();
  return { File: path.relative(".", file.fileName), Line: file.getLineAndCharacterOfPosition(node.getStart()).line + 1 };
}

// A function, method or class, however it is written, or a variable at the top level.
function isDefinition(d: ts.Declaration): boolean {
  if (!files.includes(path.resolve(d.getSourceFile().fileName))) return false;
  if (ts.isVariableDeclaration(d) && ts.isSourceFile(d.parent.parent.parent)) return true;
  const holds = ts.isVariableDeclaration(d) || ts.isPropertyAssignment(d) || ts.isPropertyDeclaration(d);
  const value: ts.Node = (holds && d.initializer) || d;
  return ts.isFunctionLike(value) || ts.isClassLike(value);
}

const names: ts.MemberName[] = [];
function collect(node: ts.Node): void {
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) {
    const callee = ts.isPropertyAccessExpression(node.expression) ? node.expression.name : node.expression;
    if (ts.isMemberName(callee)) names.push(callee);
  }
  ts.forEachChild(node, collect);
}
for (const file of files) collect(program.getSourceFile(file)!);

let state: number = seed;
function random(below: number): number {
  state = (state * 48271) % 2147483647;
  return state % below;
}

const answers: object[] = [];
for (let found = 0; found < wanted && names.length > 0; ) {
  const [name] = names.splice(random(names.length), 1);
  let symbol = checker.getSymbolAtLocation(name);
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  if (!symbol?.declarations?.length) continue; // the compiler has no answer
  const Targets: Place[] = symbol.declarations.filter(isDefinition).map((d) => place(ts.getNameOfDeclaration(d) ?? d));
  answers.push({ ...place(name), Name: name.text, Targets });
  if (Targets.length > 0) found++;
}
console.log(JSON.stringify(answers));
