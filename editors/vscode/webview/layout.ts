// Places a diagram with dagre: the words in one row at the bottom, and every level in the order of the sentence.
import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from "@dagrejs/dagre";
import type { Box, Diagram } from "./diagram";

export interface Size {
  width: number;
  height: number;
}

export interface Layout extends Size {
  boxes: ({ box: Box } & Point & Size)[];
  links: { from: Box; to: Box; points: Point[] }[];
}

type LayoutGraph = Graph<GraphLabel, NodeLabel, EdgeLabel>;

/** Replaces dagre's own ordering, which would swap children to save a crossing. */
function orderBySentence(graph: LayoutGraph, boxes: Box[]) {
  const placeOf = (id: string) => boxes[Number(id)]?.place ?? 0;
  const entries = graph.nodes().map((id) => {
    const node = graph.node(id);
    // A bend of a link stands where the link leads.
    const { v: from, w: to } = node.edgeObj ?? { v: id, w: id };
    return { node, place: placeOf(to), index: Number(to), source: placeOf(from) };
  });
  entries.sort((a, b) => a.place - b.place || a.index - b.index || a.source - b.source);
  const counts = new Map<number | undefined, number>();
  for (const { node } of entries) {
    node.order = counts.get(node.rank) ?? 0;
    counts.set(node.rank, node.order + 1);
  }
}

export function layOut({ boxes, links }: Diagram, sizeOf: (box: Box) => Size): Layout {
  const graph: LayoutGraph = new Graph({ multigraph: true });
  graph.setGraph({
    ranker: "longest-path",
    rankalign: "top",
    ranksep: 28,
    nodesep: 12,
    edgesep: 8,
    marginx: 6,
    marginy: 6,
  });
  const ids = new Map(boxes.map((box, index) => [box, String(index)]));
  const edges = links.map((link, index) => {
    return { link, edge: { v: ids.get(link.from) ?? "", w: ids.get(link.to) ?? "", name: String(index) } };
  });
  for (const [box, id] of ids) graph.setNode(id, { ...sizeOf(box) });
  for (const { edge } of edges) graph.setEdge(edge, {});
  layout(graph, { customOrder: (layered) => orderBySentence(layered, boxes) });

  return {
    width: graph.graph().width ?? 0,
    height: graph.graph().height ?? 0,
    boxes: [...ids].map(([box, id]) => {
      const { x = 0, y = 0, width, height } = graph.node(id);
      return { box, x, y, width, height };
    }),
    links: edges.map(({ link, edge }) => ({ ...link, points: graph.edge(edge).points ?? [] })),
  };
}
