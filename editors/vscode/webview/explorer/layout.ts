// Places the boxes and links of a diagram, with dagre.
import {
  type Edge,
  type EdgeLabel,
  Graph,
  type GraphLabel,
  layout,
  type NodeLabel,
  type OrderConstraint,
  type Point,
} from "@dagrejs/dagre";
import type { Box, Diagram } from "./diagram";

export interface Size {
  width: number;
  height: number;
}

/** From the top down, or from left to right. */
export type Direction = "TB" | "LR";

export interface Layout extends Size {
  direction: Direction;
  boxes: ({ box: Box } & Point & Size)[];
  links: { from: Box; to: Box; points: Point[] }[];
}

type LayoutGraph = Graph<GraphLabel, NodeLabel, EdgeLabel>;

const SPACING = { ranksep: 32, nodesep: 10, edgesep: 8, marginx: 4, marginy: 4 };
/** Keeps a choice next to its node. */
const CHOICE_PULL = 8;

/** dagre aims a link at the middle of its box, and so behind the box's neighbours. This joins the facing sides. */
function routeOf(graph: LayoutGraph, edge: Edge): Point[] {
  const bends = graph.edge(edge).points?.slice(1, -1) ?? [];
  const sideOf = ({ x = 0, y = 0, width, height }: NodeLabel, facing: Point = { x, y }): Point =>
    graph.graph().rankdir === "TB"
      ? { x, y: y + (Math.sign(facing.y - y) * height) / 2 }
      : { x: x + (Math.sign(facing.x - x) * width) / 2, y };
  return [sideOf(graph.node(edge.v), bends[0]), ...bends, sideOf(graph.node(edge.w), bends.at(-1))];
}

/** Without this dagre would swap phrases to save a crossing. */
function sentenceOrder(ids: Map<Box, string>): OrderConstraint[] {
  const phrases = [...ids].filter(([box]) => box.kind !== "choice");
  const place = ({ span: [start, end] }: Box) => start + end;
  return phrases.flatMap(([box, left]) =>
    phrases.filter(([other]) => place(box) < place(other)).map(([, right]) => ({ left, right })),
  );
}

export function layOutTowards(
  rankdir: Direction,
  { style, boxes, links }: Diagram,
  sizeOf: (box: Box) => Size,
): Layout {
  const graph: LayoutGraph = new Graph({ multigraph: true });
  // Ranking by the longest path puts all the leaves in the bottom row.
  graph.setGraph({ ...SPACING, rankdir, ...(style === "tree" ? { ranker: "longest-path", rankalign: "top" } : {}) });
  const ids = new Map(boxes.map((box, index) => [box, String(index)]));
  const edges = links.map((link, index) => {
    return { link, edge: { v: ids.get(link.from) ?? "", w: ids.get(link.to) ?? "", name: String(index) } };
  });
  for (const [box, id] of ids) graph.setNode(id, { ...sizeOf(box) });
  for (const { link, edge } of edges) graph.setEdge(edge, { weight: link.to.kind === "choice" ? CHOICE_PULL : 1 });
  // dagre starts from the order of the links, in which a tree has no crossing to remove.
  const sharesNothing = links.length < boxes.length;
  layout(graph, sharesNothing ? { disableOptimalOrderHeuristic: true } : { constraints: sentenceOrder(ids) });

  return {
    direction: rankdir,
    width: graph.graph().width ?? 0,
    height: graph.graph().height ?? 0,
    boxes: [...ids].map(([box, id]) => {
      const { x = 0, y = 0, width, height } = graph.node(id);
      return { box, x, y, width, height };
    }),
    links: edges.map(({ link, edge }) => ({ ...link, points: routeOf(graph, edge) })),
  };
}

/** A forest that is too wide from the top down grows to the right, if that is narrower: a panel has height to spare. */
export function layOut(diagram: Diagram, sizeOf: (box: Box) => Size, room: number): Layout {
  const downwards = layOutTowards("TB", diagram, sizeOf);
  if (diagram.style === "tree" || downwards.width <= room) return downwards;
  const sideways = layOutTowards("LR", diagram, sizeOf);
  return sideways.width < downwards.width ? sideways : downwards;
}
