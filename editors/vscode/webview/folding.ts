// Chooses what to draw of a graph that is too large to read whole. What is marked goes first.
import { childrenOf, type GraphNode } from "./graph";

const MOST_LINKS = 36;
/** Past this, what leads to no mark is folded. */
const MOST_LINKS_WITH_SHARED_PARTS = 18;
const MOST_CHILDREN = 12;

export class Folding {
  /** The node at the top of the picture. */
  top: GraphNode;
  /** The nodes whose children are drawn, and how many of those in each family. */
  private readonly widths = new Map<GraphNode, number>();

  constructor(readonly root: GraphNode) {
    this.top = root;
    if (this.fill(root.leadsToMark ? MOST_LINKS_WITH_SHARED_PARTS : MOST_LINKS, () => true) || !root.leadsToMark)
      return;
    const leadsToMark = (node: GraphNode) => node.leadsToMark;
    if (this.fill(MOST_LINKS_WITH_SHARED_PARTS, leadsToMark)) return;
    this.top = lowestAboveAllMarks(root);
    this.fill(MOST_LINKS, leadsToMark);
  }

  isOpen(node: GraphNode): boolean {
    return this.widths.has(node);
  }

  /** Shows a node's children, or more of them. */
  unfold(node: GraphNode) {
    this.widths.set(node, (this.widths.get(node) ?? 0) + MOST_CHILDREN);
  }

  raiseTop() {
    this.top = this.top.parents[0] ?? this.root;
    this.unfold(this.top);
  }

  /** Each group is drawn as one box: a child, or a run of children that there is no room for. */
  groups(node: GraphNode, children: GraphNode[]): GraphNode[][] {
    const width = this.widths.get(node) ?? MOST_CHILDREN;
    const firstMark = children.findIndex((child) => child.leadsToMark);
    const start = Math.max(0, Math.min(firstMark - Math.floor(width / 2), children.length - width));
    const shown = children.slice(start, start + width).map((child) => [child]);
    return [children.slice(0, start), ...shown, children.slice(start + width)].filter((group) => group.length > 0);
  }

  /** Opens the wanted nodes, breadth first, while there is room. Returns whether there was room for all. */
  private fill(mostLinks: number, isWanted: (node: GraphNode) => boolean): boolean {
    this.widths.clear();
    const reached = new Set([this.top]);
    let links = 0;
    for (const node of reached) {
      if (!isWanted(node)) continue;
      const groups = node.families.flatMap((family) => this.groups(node, family.children));
      if (links > 0 && links + groups.length > mostLinks) return false;
      links += groups.length;
      this.unfold(node);
      for (const child of groups.filter((group) => group.length === 1).flat()) reached.add(child);
    }
    return true;
  }
}

function lowestAboveAllMarks(root: GraphNode): GraphNode {
  const path = new Set([root]);
  let lowest = root;
  for (lowest of path) {
    const [only, ...others] = childrenOf(lowest).filter((child) => child.leadsToMark);
    if (!lowest.marked && only && !only.marked && others.length === 0) path.add(only);
  }
  return lowest;
}
