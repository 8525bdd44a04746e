// A tree and a forest in one form: a tree is a forest whose nodes have one family each.
import type { Family, Forest, Span, Tree } from "../../src/protocol";

export interface GraphFamily extends Omit<Family, "children" | "location"> {
  /** Missing where the family stands for levels that are left out. */
  location?: Family["location"];
  children: GraphNode[];
}

export interface GraphNode {
  symbol: string;
  span: Span;
  /** Only a token has it. */
  text?: string;
  families: GraphFamily[];
  /** The server has left out some or all of what is below it. */
  truncated: boolean;
  /** Ambiguous in a forest; in a tree, where it differs from its competitor. */
  marked: boolean;
  leadsToMark: boolean;
  parents: GraphNode[];
}

type WireNode = Tree["nodes"][number] | Forest["nodes"][number];

function familiesOf(node: WireNode): Family[] {
  if ("families" in node) return node.families;
  return "children" in node ? [node] : [];
}

/** The root comes first. */
export function graphOf(wireNodes: WireNode[]): GraphNode[] {
  const pairs = wireNodes.map((wire): [WireNode, GraphNode] => [
    wire,
    {
      symbol: wire.symbol,
      span: wire.span,
      text: "text" in wire ? wire.text : undefined,
      families: [],
      truncated: "truncated" in wire || "folded" in wire,
      marked: "ambiguous" in wire ? wire.ambiguous : wire.differs === true,
      leadsToMark: false,
      parents: [],
    },
  ]);
  const nodes = pairs.map(([, node]) => node);
  for (const [wire, node] of pairs) {
    node.families = familiesOf(wire).map(({ alternative, location, ways, children }) => {
      return { alternative, location, ways, children: children.flatMap((id) => nodes[id] ?? []) };
    });
    if ("below" in wire && wire.below) {
      node.families.push({ alternative: "…", children: wire.below.flatMap((id) => nodes[id] ?? []) });
    }
    for (const child of childrenOf(node)) child.parents.push(node);
  }
  // A set's iterator also visits what is added on the way.
  const leading = new Set(nodes.filter((node) => node.marked));
  for (const node of leading) {
    node.leadsToMark = true;
    for (const parent of node.parents) leading.add(parent);
  }
  return nodes;
}

export function isToken(node: GraphNode): boolean {
  return node.text !== undefined;
}

/** Its terminal, if that says more than its text: NUMBER does, "+" does not. */
export function terminalOf({ symbol, text = "" }: GraphNode): string | undefined {
  return !text || text === symbol || /^["']/.test(symbol) ? undefined : symbol;
}

/** A token's text, made visible. */
export function wordOf({ symbol, text = "" }: GraphNode): string {
  return /^\s+$/.test(text) ? JSON.stringify(text) : text || symbol;
}

export function spanOf(nodes: GraphNode[]): Span {
  return [nodes[0]?.span[0] ?? 0, nodes.at(-1)?.span[1] ?? 0];
}

export function childrenOf(node: GraphNode): GraphNode[] {
  return node.families.flatMap((family) => family.children);
}

/** The same for a family of the forest and for a tree's node that uses it. */
export function signatureOf(node: GraphNode, family: GraphFamily): string {
  const children = family.children.map(({ symbol, span }) => [symbol, span]);
  return JSON.stringify([node.symbol, node.span, family.location?.range.start, children]);
}
