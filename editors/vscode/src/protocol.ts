// The parts of docs/protocol.md and docs/command-line.md that the extension uses.

export interface Position {
  line: number;
  character: number;
}

export interface Range {
  start: Position;
  end: Position;
}

export interface Location {
  uri: string;
  range: Range;
}

/** The server's own targets have other keys, which go back to it as they came. */
export interface Target {
  uri: string;
  position?: Position;
  id?: string;
  rule?: string;
}

export interface Status {
  uri: string;
  version: number;
  lexer?: string;
  verdict: "ambiguous" | "unambiguous" | "resolved" | "unknown";
  tool?: { builds: boolean | null };
  searching: boolean;
  failedSamples: number;
  text: string;
}

export interface ShownText {
  name: string;
  text: string;
  line: number;
}

export interface Sample {
  id: string;
  label: string;
  range: Range;
  outcome: "passed" | "failed" | "error" | "unknown";
  summary: string;
  failures: { message: string; location: Location }[];
}

export interface Tests {
  samples: Sample[];
  files: string[];
  patterns: { start: string; end: string }[];
}

/** In code points of the sentence. */
export type Span = [start: number, end: number];

export interface Family {
  alternative: string;
  location: Location;
  children: number[];
  ways?: number;
}

interface NodeBase {
  symbol: string;
  span: Span;
  differs?: true;
}

export type TokenNode = NodeBase & { text: string };
export type FoldedNode = NodeBase & { folded: true };
export type TreeNode = NodeBase & Family;
export type ForestNode = NodeBase & { ambiguous: boolean; families: Family[]; truncated?: true; below?: number[] };

export interface Tree {
  nodes: (TokenNode | TreeNode | FoldedNode)[];
  reading?: string;
  /** Its probability, or that it is the tree that the grammar's own tool builds. */
  standing?: string;
  above?: { symbol: string; span: Span }[];
  recorded?: true;
}

export interface Forest {
  nodes: (TokenNode | ForestNode)[];
  truncated: boolean;
}

/** Its other keys go back to the server as they came. */
export interface ChoiceId {
  symbol: string;
  span: Span;
}

export interface Decision {
  choice: ChoiceId;
  keep: boolean;
}

export interface ShownChoice {
  choice: ChoiceId;
  label: string;
  words: string;
  alternative?: string;
  location?: Location;
}

export type OpenChoice = ShownChoice & { leaves: string; share?: number; taken: boolean };
export type ShownDecision = ShownChoice & { keep: boolean; applies: boolean };

export interface ForestParams {
  target: Target;
  first?: number;
  count?: number;
  choices?: number;
  decisions?: Decision[];
  selection?: Span;
  unfolded?: Span[];
}

export interface SentenceResult {
  target: Target;
  title: string;
  sentence: string;
  parses: string;
  message?: string;
}

/** The result for a sentence that has a forest. */
export interface ExploredResult extends SentenceResult {
  remaining: string;
  canRecord: boolean;
  decisions: ShownDecision[];
  choices: OpenChoice[];
  choicesLeftOut: number;
  forest: Forest;
  readings: Tree[];
}

export type ForestResult = SentenceResult | ExploredResult;

export interface PictureTarget extends Target {
  view: "diagram" | "table";
}

export interface Picture {
  target: PictureTarget;
  title: string;
  content: string;
  style?: string;
  links: { target?: PictureTarget; location?: Location }[];
}

export const RECORD_COMMAND = "earley.recordTree";

export interface Requests {
  "earley/tests": {
    params: { uri: string; fresh?: boolean; unsaved?: { uri: string; text: string }[] };
    result: Tests;
  };
  "earley/forest": { params: ForestParams; result: ForestResult | null };
  "earley/picture": { params: { target: PictureTarget; columns?: number }; result: Picture | null };
  "workspace/executeCommand": { params: { command: string; arguments: unknown[] }; result: unknown };
}

export type Request = <Method extends keyof Requests>(
  method: Method,
  params: Requests[Method]["params"],
) => Promise<Requests[Method]["result"]>;
