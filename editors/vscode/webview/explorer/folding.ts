// Chooses what to draw of a graph that is too large to read whole. What is marked goes first.
import type { Folds } from "./folds";
import { childrenOf, type GraphNode } from "./graph";

const MOST_LINKS = 36;
/** Past this, what leads to no mark is folded. */
const MOST_LINKS_WITH_SHARED_PARTS = 18;
const MOST_CHILDREN = 12;

/** Each group is drawn as one: a child, or a run of children that there is no room for. The first mark is in view. */
export function groupsOf(children: GraphNode[], width: number): GraphNode[][] {
  const firstMark = children.findIndex((child) => child.leadsToMark);
  const start = Math.max(0, Math.min(firstMark - Math.floor(width / 2), children.length - width));
  const shown = children.slice(start, start + width).map((child) => [child]);
  return [children.slice(0, start), ...shown, children.slice(start + width)].filter((group) => group.length > 0);
}

/** What is drawn of a graph. */
export interface Extent {
  root: GraphNode;
  /** The node at the top of the picture. */
  top: GraphNode;
  /** How many of its children are drawn in each family. 0 if it is folded. */
  widthOf: (node: GraphNode) => number;
  /** Shows a node's children, or more of them. */
  unfold?: (node: GraphNode) => void;
}

export function wholeOf(root: GraphNode): Extent {
  return { root, top: root, widthOf: () => Number.MAX_SAFE_INTEGER };
}

/** As much as can be read at a glance, and what the reader has unfolded. */
export class Folding implements Extent {
  top: GraphNode;
  private readonly opened = new Set<GraphNode>();

  constructor(
    readonly root: GraphNode,
    private readonly folds: Folds,
  ) {
    this.top = root;
    const fitsWhole = this.fill(root.leadsToMark ? MOST_LINKS_WITH_SHARED_PARTS : MOST_LINKS, () => true);
    const leadsToMark = (node: GraphNode) => node.leadsToMark;
    if (fitsWhole || !root.leadsToMark || this.fill(MOST_LINKS_WITH_SHARED_PARTS, leadsToMark)) return;
    const way = wayToAllMarks(root);
    this.top = way.pop() ?? root;
    this.fill(MOST_LINKS, leadsToMark);
    for (const above of way.reverse()) {
      if (!folds.levelOf(above)) break;
      this.top = above;
    }
  }

  widthOf(node: GraphNode): number {
    return MOST_CHILDREN * (this.folds.levelOf(node) ?? Number(this.opened.has(node)));
  }

  unfold(node: GraphNode) {
    this.folds.set(node, this.widthOf(node) / MOST_CHILDREN + 1);
  }

  /** Opens the wanted nodes, breadth first, while there is room. Returns whether there was room for all. */
  private fill(mostLinks: number, isWanted: (node: GraphNode) => boolean): boolean {
    this.opened.clear();
    const reached = new Set([this.top]);
    let links = 0;
    for (const node of reached) {
      if (!isWanted(node)) continue;
      const groups = node.families.flatMap((family) => groupsOf(family.children, MOST_CHILDREN));
      if (links > 0 && links + groups.length > mostLinks) return false;
      links += groups.length;
      this.opened.add(node);
      for (const child of groups.filter((group) => group.length === 1).flat()) reached.add(child);
    }
    return true;
  }
}

/** From the root to the lowest node that is above all marks. */
function wayToAllMarks(root: GraphNode): GraphNode[] {
  const way = new Set([root]);
  for (const node of way) {
    const [only, ...others] = childrenOf(node).filter((child) => child.leadsToMark);
    if (!node.marked && only && !only.marked && others.length === 0) way.add(only);
  }
  return [...way];
}
