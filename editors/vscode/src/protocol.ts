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
  parses: string;
  ok: boolean;
  summary: string;
  failures: { message: string; location: Location }[];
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
export type TreeNode = NodeBase & Family;
export type ForestNode = NodeBase & { ambiguous: boolean; families: Family[]; truncated?: true; below?: number[] };

export interface Tree {
  nodes: (TokenNode | TreeNode)[];
  reading?: string;
  /** Such as "bison's reading", on the tree that the grammar's own tool builds. */
  standing?: string;
}

export interface Forest {
  nodes: (TokenNode | ForestNode)[];
  truncated: boolean;
}

export interface ForestResult {
  target: Target;
  title: string;
  sentence: string;
  parses: string;
  message?: string;
  forest?: Forest;
  readings?: Tree[];
}

export interface Requests {
  "earley/samples": { params: { uri: string }; result: Sample[] };
  "earley/forest": { params: { target: Target; first?: number; count?: number }; result: ForestResult | null };
  "workspace/executeCommand": { params: { command: string; arguments: unknown[] }; result: unknown };
}
