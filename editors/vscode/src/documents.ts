import * as vscode from "vscode";

const LANGUAGES = ["grammar", "lark", "antlr", "yacc", "bnf", "ebnf"];
const EXTENSIONS = "g,lark,g4,y,yy,ypp,bnf,ebnf,pcfg";

/** By name as well as by language, since other extensions give these files languages of their own. */
export const GRAMMAR_SELECTOR = [
  ...LANGUAGES.flatMap((language) => ["file", "untitled"].map((scheme) => ({ language, scheme }))),
  { scheme: "file", pattern: `**/*.{${EXTENSIONS}}` },
];

/** Every file that may be a grammar. */
export const GRAMMAR_GLOB = `**/*.{${EXTENSIONS},cfg}`;

export function isGrammar(document: vscode.TextDocument): boolean {
  return vscode.languages.match(GRAMMAR_SELECTOR, document) > 0;
}

/** Most .cfg files hold settings. One of NLTK's starts with a rule or with %start. */
export function isNltkGrammar(document: vscode.TextDocument): boolean {
  if (!document.fileName.endsWith(".cfg")) return false;
  const firstLine = /^[ \t]*[^#\s].*/m.exec(document.getText())?.[0] ?? "";
  return /^\s*[^\s=]+\s*->|^%\s*start\s/.test(firstLine);
}
