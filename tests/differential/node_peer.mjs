// nearley and Jison, for the Python tests. Each line of input is a question in JSON, and gets a line of JSON back.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import process from "node:process";
import { createInterface } from "node:readline";
import { runInNewContext, Script } from "node:vm";

const require = createRequire(import.meta.url);
const jison = require("jison");
const nearley = require("nearley");
const compile = require("nearley/lib/compile.js");
const generate = require("nearley/lib/generate.js");
const notation = require("nearley/lib/nearley-language-bootstrapped.js");

// Both tools can go round for ever.
const TIMEOUT = 5000;
const quiet = { log() {}, warn() {}, error() {} };
jison.Jison.print = quiet.log;

/** Runs generated code, which can import moo and nothing else. */
function load(source) {
  const module = { exports: {} };
  const imports = (name) => (name === "moo" ? require(name) : {});
  runInNewContext(source, { module, exports: module.exports, require: imports, console: quiet }, { timeout: TIMEOUT });
  return module.exports;
}

const runWork = new Script("work()");

/** Null where it throws. */
function attempt(work) {
  try {
    return runWork.runInNewContext({ work }, { timeout: TIMEOUT });
  } catch {
    return null;
  }
}

function buildNearley(path) {
  const reader = new nearley.Parser(nearley.Grammar.fromCompiled(notation));
  reader.feed(readFileSync(path, "utf8")).feed("\n");
  const grammar = load(generate(compile(reader.results[0], { args: [path] }), "grammar"));
  // What a postprocessor throws is about the meaning of a text.
  for (const rule of grammar.ParserRules) {
    const own = rule.postprocess ?? ((parts) => parts);
    rule.postprocess = (...all) => {
      try {
        return own(...all);
      } catch {
        return null;
      }
    };
  }
  const parse = (text) => {
    const parser = new nearley.Parser(nearley.Grammar.fromCompiled(grammar)).feed(text);
    const tokens = [];
    const lexer = grammar.Lexer?.reset(text);
    for (let token; (token = lexer?.next());) tokens.push([token.offset, token.offset + token.text.length]);
    return { parses: parser.results.length, tokens: lexer ? tokens : null };
  };
  return { parse };
}

function buildJison(path) {
  const generator = jison.Generator(require("ebnf-parser").parse(readFileSync(path, "utf8")), {});
  const { parser } = load(generator.generateCommonJSModule());
  // What an action throws is about the meaning of a text.
  const parserAction = parser.performAction;
  parser.performAction = function (...all) {
    try {
      return parserAction.apply(this, all);
    } catch {
      return undefined;
    }
  };
  const parse = (text) => {
    const tokens = [];
    const lexer = Object.create(Object.getPrototypeOf(parser.lexer), Object.getOwnPropertyDescriptors(parser.lexer));
    const fresh = Object.assign(Object.create(parser), { lexer });
    lexer.lex = function () {
      let token;
      while (!(token = this.next()));
      const end = text.length - this._input.length;
      if (token !== this.EOF) tokens.push([parser.terminals_[token] ?? token, end - this.match.length, end]);
      return token;
    };
    // A text that needs recovery counts as rejected.
    fresh.yy = {
      parseError(message) {
        throw new Error(message);
      },
    };
    fresh.parse(text);
    return { parses: 1, tokens };
  };
  return { parse, conflicts: generator.conflicts };
}

let built;
const questions = {
  build(path) {
    try {
      built = path.endsWith(".ne") ? buildNearley(path) : buildJison(path);
      return { refusal: "", conflicts: built.conflicts };
    } catch (error) {
      return { refusal: String(error).slice(0, 300) };
    }
  },
  parse: (texts) => texts.map((text) => attempt(() => built.parse(text)) ?? { parses: 0 }),
};

for await (const line of createInterface({ input: process.stdin })) {
  const [name, argument] = JSON.parse(line);
  process.stdout.write(JSON.stringify(questions[name](argument)) + "\n");
}
