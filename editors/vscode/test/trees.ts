import type { Span, Tree } from "../src/protocol";
import { type GraphNode, graphOf } from "../webview/explorer/graph";

/** A rule with its children, or a word. A name that ends in "!" is marked, and one that ends in "…" came folded. */
export type Sketch = string | [string, ...Sketch[]];

const location = { uri: "", range: { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } } };

export function treeOf(sketch: Sketch): GraphNode {
  const nodes: Tree["nodes"] = [];
  let offset = 0;
  const add = (part: Sketch): number => {
    const id = nodes.length;
    const span: Span = [offset, offset];
    if (typeof part === "string") {
      nodes.push({ symbol: part, text: part, span });
      offset += part.length + 1;
    } else {
      const [name, ...below] = part;
      const base = { symbol: name.replace(/[!…]$/, ""), span, differs: name.endsWith("!") || undefined };
      const children: number[] = [];
      nodes.push(name.endsWith("…") ? { ...base, folded: true } : { ...base, alternative: "", location, children });
      children.push(...below.map(add));
    }
    span[1] = offset - 1;
    return id;
  };
  add(sketch);
  return graphOf(nodes)[0] as GraphNode;
}
