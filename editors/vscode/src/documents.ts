import * as vscode from "vscode";
import { contributes } from "../package.json";

const LANGUAGES = contributes.languages.map(({ id }) => id);
const EXTENSIONS = contributes.languages.flatMap(({ extensions }) => extensions.map((name) => name.slice(1))).join(",");

/** By name as well as by language, since other extensions give these files languages of their own. */
export const GRAMMAR_SELECTOR = [
  ...LANGUAGES.flatMap((language) => ["file", "untitled"].map((scheme) => ({ language, scheme }))),
  { scheme: "file", pattern: `**/*.{${EXTENSIONS}}` },
];

/** Every file that may be a grammar. */
export const GRAMMAR_GLOB = `**/*.{${EXTENSIONS},cfg}`;

export function mayBeGrammar({ path }: vscode.Uri): boolean {
  return languageOf(path) !== undefined || path.endsWith(".cfg");
}

/** The grammar language that a file's name stands for, if any. */
export function languageOf(name: string): string | undefined {
  return contributes.languages.find(({ extensions }) => extensions.some((extension) => name.endsWith(extension)))?.id;
}

export function isGrammar(document: vscode.TextDocument): boolean {
  return vscode.languages.match(GRAMMAR_SELECTOR, document) > 0;
}

/** Most .cfg files hold settings. One of NLTK's starts with a rule or with %start. */
export function isNltkGrammar(document: vscode.TextDocument): boolean {
  if (!document.fileName.endsWith(".cfg")) return false;
  const firstLine = /^[ \t]*[^#\s].*/m.exec(document.getText())?.[0] ?? "";
  return /^\s*[^\s=]+\s*->|^%\s*start\s/.test(firstLine);
}
