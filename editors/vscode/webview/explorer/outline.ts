// A tree as indented rows. Unlike a picture it grows only downwards, so it suits any sentence and any panel.
import type { Span } from "../../src/protocol";
import { groupsOf } from "./folding";
import { type Folds, keyOf } from "./folds";
import { childrenOf, type GraphNode, isToken, spanOf } from "./graph";

const ROWS_AT_FIRST = 48;
/** The way to the marks may take this many. */
const ROWS_WITH_MARKS = 120;
const CHILDREN_PER_BATCH = 40;
const MOST_NAMES = 3;

interface RowBase {
  key: string;
  depth: number;
  span: Span;
}

/** A rule, with the rules below it that have the same words; or a token. */
export interface NodeRow extends RowBase {
  chain: GraphNode[];
  /** The last of the chain. */
  node: GraphNode;
  /** As in Folds. Nothing if there is nothing below it. */
  level?: number;
}

/** Children that there is no room for. */
export interface RunRow extends RowBase {
  count: number;
  parent: NodeRow;
}

export type Row = NodeRow | RunRow;

function chainFrom(top: GraphNode): { chain: GraphNode[]; node: GraphNode } {
  const chain = [top];
  for (let node = top; ; chain.push(node)) {
    const [only, ...others] = childrenOf(node);
    if (!only || others.length > 0 || isToken(only)) return { chain, node };
    node = only;
  }
}

/** A rule with one plain token is a row by itself. */
function hasRowsBelow(node: GraphNode): boolean {
  const children = childrenOf(node);
  return node.truncated || children.length > 1 || children.some((child) => child.marked);
}

/** Breadth first, while there is room: what leads to a mark, and then the rest. */
function openedAtFirst(root: GraphNode): Set<GraphNode> {
  const opened = new Set<GraphNode>();
  let rows = 1;
  for (const [most, needsMark] of [
    [ROWS_WITH_MARKS, true],
    [ROWS_AT_FIRST, false],
  ] as const) {
    const queue = [root];
    for (const top of queue) {
      const { node } = chainFrom(top);
      const groups = groupsOf(childrenOf(node), CHILDREN_PER_BATCH);
      if (!opened.has(node)) {
        if (!hasRowsBelow(node) || (top !== root && (rows + groups.length > most || (needsMark && !top.leadsToMark))))
          continue;
        opened.add(node);
        rows += groups.length;
      }
      queue.push(...groups.filter((group) => group.length === 1).flat());
    }
  }
  return opened;
}

export function outlineOf(root: GraphNode, folds: Folds): Row[] {
  const opened = openedAtFirst(root);
  const rows: Row[] = [];
  const add = (top: GraphNode, depth: number) => {
    const { chain, node } = chainFrom(top);
    const level = node.truncated ? 0 : (folds.levelOf(top) ?? Number(opened.has(node)));
    const row: NodeRow = { key: keyOf(top), depth, span: top.span, chain, node };
    if (hasRowsBelow(node)) row.level = level;
    rows.push(row);
    if (!row.level) return;
    for (const group of groupsOf(childrenOf(node), level * CHILDREN_PER_BATCH)) {
      const [first = node] = group;
      if (group.length === 1) add(first, depth + 1);
      else rows.push({ key: keyOf(first), depth: depth + 1, span: spanOf(group), count: group.length, parent: row });
    }
  };
  add(root, 0);
  return rows;
}

/** Of a long chain: its ends and what is marked, with a gap as undefined. */
export function namedIn(chain: GraphNode[]): (GraphNode | undefined)[] {
  const isNamed = (index: number) =>
    chain.length <= MOST_NAMES || index === 0 || index === chain.length - 1 || chain[index]?.marked === true;
  return chain.flatMap((node, index) => (isNamed(index) ? [node] : isNamed(index - 1) ? [undefined] : []));
}
