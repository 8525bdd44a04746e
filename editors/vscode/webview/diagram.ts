// Turns the unfolded part of a graph into boxes and links.
import type { Location, Span } from "../src/protocol";
import type { Folding } from "./folding";
import { childrenOf, type GraphFamily, type GraphNode, isToken, signatureOf } from "./graph";

export interface Box {
  kind: "rule" | "token" | "empty" | "choice" | "folded";
  label: string;
  /** A second, fainter line. */
  detail?: string;
  tooltip: string;
  span: Span;
  marked?: boolean;
  /** The reading, of those on show, that alone makes this choice. */
  reading?: number;
  location?: Location;
  unfold?: () => void;
}

/** A tree ends in a row of tokens. A forest would drown in links to them, so its nodes show their phrases. */
export type Style = "tree" | "forest";

export interface Diagram {
  style: Style;
  boxes: Box[];
  links: { from: Box; to: Box }[];
}

export interface Context {
  style: Style;
  phrase(span: Span): string;
  readingOf?: (signature: string) => number | undefined;
}

const MOST_LABEL_CHARACTERS = 40;
const MOST_DETAIL_CHARACTERS = 20;

/** Cuts out the middle, at blanks if there are any. */
function shorten(text: string, most: number): string {
  const characters = Array.from(text.replace(/\s+/g, " "));
  if (characters.length <= most) return characters.join("");
  const head = characters.slice(0, most / 2).join("");
  const tail = characters.slice(-most / 2).join("");
  return `${head.replace(/ \S*$/, " ")}…${tail.replace(/^\S* /, " ")}`;
}

function spanOf(nodes: GraphNode[]): Span {
  return [nodes[0]?.span[0] ?? 0, nodes.at(-1)?.span[1] ?? 0];
}

class Builder {
  readonly diagram: Diagram;
  private readonly boxes = new Map<GraphNode, Box>();

  constructor(
    private readonly folding: Folding,
    private readonly context: Context,
  ) {
    this.diagram = { style: context.style, boxes: [], links: [] };
    const top = this.boxFor(folding.top);
    if (folding.top === folding.root) return;
    const tooltip = "Show the rule above";
    const above = this.add({ kind: "folded", label: "…", tooltip, span: folding.root.span });
    above.unfold = () => folding.raiseTop();
    this.link(above, top);
  }

  private add(box: Box): Box {
    const detail = box.detail && shorten(box.detail, MOST_DETAIL_CHARACTERS);
    const added = { ...box, label: shorten(box.label, MOST_LABEL_CHARACTERS), detail };
    this.diagram.boxes.push(added);
    return added;
  }

  private link(from: Box, to: Box) {
    this.diagram.links.push({ from, to });
  }

  /** Recurses only as deep as the picture is. */
  private boxFor(node: GraphNode): Box {
    const known = this.boxes.get(node);
    if (known) return known;
    const box = this.add({ ...this.describe(node), span: node.span, marked: node.marked });
    this.boxes.set(node, box);
    if (box.kind === "rule") this.addFamilies(node, box);
    return box;
  }

  private describe(node: GraphNode): Omit<Box, "span"> {
    const { symbol, text, families } = node;
    if (text !== undefined) {
      const isSpelledOut = [text, `"${text}"`, `'${text}'`].includes(symbol) || /^["']/.test(symbol);
      const label = /^\s+$/.test(text) ? JSON.stringify(text) : text || symbol;
      return { kind: "token", label, detail: isSpelledOut || !text ? undefined : symbol, tooltip: symbol };
    }
    const phrase = this.context.phrase(node.span) || "ε";
    const isLeaf = !node.marked && this.context.style === "forest" && childrenOf(node).every(isToken);
    if (families.length === 0 || !(this.folding.isOpen(node) || isLeaf)) {
      const folded = { kind: "folded", label: symbol, detail: phrase } as const;
      if (families.length === 0) return { ...folded, tooltip: "The forest is too large to show more of it" };
      return { ...folded, tooltip: "Unfold", unfold: () => this.folding.unfold(node) };
    }
    const tooltip = families.map(({ alternative }) => `${symbol} → ${alternative}`).join("\n");
    const detail = this.context.style === "forest" ? phrase : undefined;
    return { kind: "rule", label: symbol, detail, tooltip, location: families[0]?.location };
  }

  private addFamilies(node: GraphNode, box: Box) {
    const offersChoice = node.truncated || node.families.length > 1 || (node.families[0]?.ways ?? 1) > 1;
    for (const family of node.families) {
      const parent = offersChoice ? this.addChoice(node, family) : box;
      if (offersChoice) this.link(box, parent);
      this.addChildren(node, family, parent);
    }
    if (node.truncated) {
      const tooltip = "There are more ways than are shown";
      this.link(box, this.add({ kind: "folded", label: "…", tooltip, span: node.span }));
    }
  }

  private addChoice(node: GraphNode, family: GraphFamily): Box {
    const { alternative, location, ways = 1 } = family;
    return this.add({
      kind: "choice",
      label: alternative || "ε",
      detail: ways > 1 ? `in ${ways} ways` : undefined,
      tooltip: `${node.symbol} → ${alternative}`,
      span: node.span,
      reading: this.context.readingOf?.(signatureOf(node, family)),
      location,
    });
  }

  private addChildren(node: GraphNode, family: GraphFamily, parent: Box) {
    const isTree = this.context.style === "tree";
    if (isTree && family.children.length === 0) {
      this.link(parent, this.add({ kind: "empty", label: "ε", tooltip: "Empty", span: node.span }));
    }
    for (const group of this.folding.groups(node, family.children)) {
      if (!isTree && group.every(isToken)) continue;
      const [child] = group;
      this.link(parent, child && group.length === 1 ? this.boxFor(child) : this.addRun(node, group));
    }
  }

  private addRun(parent: GraphNode, run: GraphNode[]): Box {
    const span = spanOf(run);
    const unfold = () => this.folding.unfold(parent);
    const label = `${run.length} more`;
    return this.add({ kind: "folded", label, detail: this.context.phrase(span), tooltip: "Unfold", span, unfold });
  }
}

export function diagramOf(folding: Folding, context: Context): Diagram {
  return new Builder(folding, context).diagram;
}
