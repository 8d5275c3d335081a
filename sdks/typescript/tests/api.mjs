// Prints the declaration of every public name, without comments. `npm run api` saves that as api.txt.
import ts from "typescript";

const entry = process.argv[2];
const program = ts.createProgram([entry], { module: ts.ModuleKind.Preserve, types: [] });
const checker = program.getTypeChecker();
const printer = ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed });
const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)));

for (const symbol of exported.sort((one, other) => (one.name < other.name ? -1 : 1))) {
  const { declarations } = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  for (const node of declarations) console.log(printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile()));
}
