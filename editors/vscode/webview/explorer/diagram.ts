// Turns the unfolded part of a graph into boxes and links.
import type { Location, Span } from "../../src/protocol";
import { type Extent, groupsOf } from "./folding";
import { keyOf } from "./folds";
import {
  childrenOf,
  type GraphFamily,
  type GraphNode,
  isToken,
  signatureOf,
  spanOf,
  terminalOf,
  wordOf,
} from "./graph";
import { lengthOf, Sentence } from "./sentence";

export interface Box {
  /** The same when the picture is drawn again. */
  key: string;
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
  sentence: Sentence;
  readingOf?: (signature: string) => number | undefined;
}

const MOST_LABEL_CHARACTERS = 40;
const MOST_DETAIL_CHARACTERS = 28;

class Builder {
  readonly diagram: Diagram;
  private readonly boxes = new Map<GraphNode, Box>();

  constructor(
    private readonly extent: Extent,
    private readonly context: Context,
  ) {
    this.diagram = { style: context.style, boxes: [], links: [] };
    const { root, top } = extent;
    const [parent] = top === root ? [] : top.parents;
    if (!parent) {
      this.boxFor(top);
      return;
    }
    const unfold = () => extent.unfold?.(parent);
    const tooltip = "Show the rule above";
    this.link(
      this.add({ key: keyOf(parent), kind: "folded", label: "…", tooltip, span: parent.span, unfold }),
      this.boxFor(top),
    );
  }

  private add(box: Box): Box {
    const added = { ...box, label: new Sentence(box.label).excerpt([0, lengthOf(box.label)], MOST_LABEL_CHARACTERS) };
    this.diagram.boxes.push(added);
    return added;
  }

  private phrase(span: Span): string {
    return this.context.sentence.excerpt(span, MOST_DETAIL_CHARACTERS) || "ε";
  }

  private link(from: Box, to: Box) {
    this.diagram.links.push({ from, to });
  }

  /** Recurses only as deep as the picture is. */
  private boxFor(node: GraphNode): Box {
    const known = this.boxes.get(node);
    if (known) return known;
    const box = this.add({ ...this.describe(node), key: keyOf(node), span: node.span, marked: node.marked });
    this.boxes.set(node, box);
    if (box.kind === "rule") this.addFamilies(node, box);
    return box;
  }

  private describe(node: GraphNode): Omit<Box, "key" | "span"> {
    const { symbol, families } = node;
    if (isToken(node)) return { kind: "token", label: wordOf(node), detail: terminalOf(node), tooltip: symbol };
    const phrase = this.phrase(node.span);
    const isLeaf = !node.marked && this.context.style === "forest" && childrenOf(node).every(isToken);
    if (families.length === 0 || !(this.extent.widthOf(node) > 0 || isLeaf)) {
      const folded = { kind: "folded", label: symbol, detail: phrase } as const;
      if (families.length === 0) return { ...folded, tooltip: "Select its words to see more of it" };
      return { ...folded, tooltip: "Unfold", unfold: () => this.extent.unfold?.(node) };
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
      this.link(box, this.add({ key: `${box.key} more`, kind: "folded", label: "…", tooltip, span: node.span }));
    }
  }

  private addChoice(node: GraphNode, family: GraphFamily): Box {
    const { alternative, location, ways = 1 } = family;
    const signature = signatureOf(node, family);
    return this.add({
      key: signature,
      kind: "choice",
      label: alternative || "ε",
      detail: ways > 1 ? `in ${ways} ways` : undefined,
      tooltip: `${node.symbol} → ${alternative}`,
      span: node.span,
      reading: this.context.readingOf?.(signature),
      location,
    });
  }

  private addChildren(node: GraphNode, family: GraphFamily, parent: Box) {
    const isTree = this.context.style === "tree";
    if (isTree && family.children.length === 0) {
      this.link(
        parent,
        this.add({ key: `${parent.key} ε`, kind: "empty", label: "ε", tooltip: "Empty", span: node.span }),
      );
    }
    for (const group of groupsOf(family.children, this.extent.widthOf(node))) {
      if (!isTree && group.every(isToken)) continue;
      const [child] = group;
      this.link(parent, child && group.length === 1 ? this.boxFor(child) : this.addRun(node, group));
    }
  }

  private addRun(parent: GraphNode, run: GraphNode[]): Box {
    const span = spanOf(run);
    const unfold = () => this.extent.unfold?.(parent);
    const label = `${run.length} more`;
    // Its first child takes its place.
    const key = keyOf(run[0] ?? parent);
    return this.add({ key, kind: "folded", label, detail: this.phrase(span), tooltip: "Unfold", span, unfold });
  }
}

export function diagramOf(extent: Extent, context: Context): Diagram {
  return new Builder(extent, context).diagram;
}
