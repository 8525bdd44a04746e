// Turns the unfolded part of a graph into boxes and links.
import type { Location, Span } from "../src/protocol";
import type { Folding } from "./folding";
import { type GraphFamily, type GraphNode, signatureOf } from "./graph";

export interface Box {
  kind: "rule" | "token" | "empty" | "choice" | "folded";
  label: string;
  /** A second, fainter line. */
  detail?: string;
  tooltip: string;
  span: Span;
  /** Boxes on one level are sorted by it. */
  place: number;
  marked?: boolean;
  /** The reading, of those on show, that alone makes this choice. */
  reading?: number;
  location?: Location;
  unfold?: () => void;
}

export interface Diagram {
  boxes: Box[];
  links: { from: Box; to: Box }[];
}

export interface Context {
  phrase(span: Span): string;
  readingOf?: (signature: string) => number | undefined;
}

const MOST_LABEL_CHARACTERS = 28;

function shorten(text: string): string {
  const characters = Array.from(text.replace(/\s+/g, " "));
  const half = MOST_LABEL_CHARACTERS / 2;
  if (characters.length <= MOST_LABEL_CHARACTERS) return characters.join("");
  return `${characters.slice(0, half).join("")}…${characters.slice(1 - half).join("")}`;
}

function middle([start, end]: Span): number {
  return (start + end) / 2;
}

function spanOf(nodes: GraphNode[]): Span {
  return [nodes[0]?.span[0] ?? 0, nodes.at(-1)?.span[1] ?? 0];
}

class Builder {
  readonly diagram: Diagram = { boxes: [], links: [] };
  private readonly boxes = new Map<GraphNode, Box>();

  constructor(
    private readonly folding: Folding,
    private readonly context: Context,
  ) {
    const top = this.boxFor(folding.top);
    if (folding.top === folding.root) return;
    const tooltip = "Show the rule above";
    const above = this.add({ kind: "folded", label: "…", tooltip, span: folding.root.span });
    above.unfold = () => folding.raiseTop();
    this.link(above, top);
  }

  private add(box: Omit<Box, "place">, place = middle(box.span)): Box {
    const added = { ...box, label: shorten(box.label), detail: box.detail && shorten(box.detail), place };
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

  private describe(node: GraphNode): Omit<Box, "place" | "span"> {
    const { symbol, text, families } = node;
    if (text !== undefined) {
      const isSpelledOut = [text, `"${text}"`, `'${text}'`].includes(symbol) || /^["']/.test(symbol);
      const label = text.trim() ? text : JSON.stringify(text);
      return { kind: "token", label, detail: isSpelledOut || !text ? undefined : symbol, tooltip: symbol };
    }
    if (families.length === 0 || !this.folding.isOpen(node)) {
      const folded = { kind: "folded", label: symbol, detail: this.context.phrase(node.span) || "ε" } as const;
      if (families.length === 0) return { ...folded, tooltip: "The forest is too large to show more of it" };
      return { ...folded, tooltip: "Unfold", unfold: () => this.folding.unfold(node) };
    }
    const tooltip = families.map(({ alternative }) => `${symbol} → ${alternative}`).join("\n");
    return { kind: "rule", label: symbol, tooltip, location: families[0]?.location };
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
      this.link(box, this.add({ kind: "folded", label: "…", tooltip, span: node.span }, node.span[1]));
    }
  }

  private addChoice(node: GraphNode, family: GraphFamily): Box {
    const { alternative, location, ways = 1, children } = family;
    const phrases = children.filter((child) => child.text === undefined);
    // A choice stands over its longest part, which keeps its links from crossing those of the others.
    const longest = phrases.sort((a, b) => b.span[1] - b.span[0] - (a.span[1] - a.span[0]))[0] ?? node;
    const choice = {
      kind: "choice",
      label: alternative || "ε",
      detail: ways > 1 ? `in ${ways} ways` : undefined,
      tooltip: `${node.symbol} → ${alternative}`,
      span: node.span,
      reading: this.context.readingOf?.(signatureOf(node, family)),
      location,
    } as const;
    return this.add(choice, middle(longest.span));
  }

  private addChildren(node: GraphNode, family: GraphFamily, parent: Box) {
    if (family.children.length === 0) {
      this.link(parent, this.add({ kind: "empty", label: "ε", tooltip: "Empty", span: node.span }));
    }
    for (const group of this.folding.groups(node, family.children)) {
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
