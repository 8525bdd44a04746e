// Draws the rows of an outline.
import { classes, html, onKeys } from "../dom";
import { type Actions, standFor } from "./actions";
import type { Folds } from "./folds";
import { childrenOf, type GraphNode, isToken, terminalOf, wordOf } from "./graph";
import { namedIn, type NodeRow, outlineOf, type Row, type RunRow } from "./outline";
import type { Sentence } from "./sentence";

const MOST_CHARACTERS = 160;
const END_CHARACTERS = 14;

export interface OutlineContext {
  sentence: Sentence;
  folds: Folds;
  actions: Actions;
  redraw: () => void;
}

function clickable(element: HTMLElement, onClick: () => void): HTMLElement {
  element.addEventListener("click", onClick);
  return element;
}

function rowElement(
  row: Row,
  isOpen: boolean | undefined,
  toggle: () => void,
  ...content: (Node | undefined)[]
): HTMLElement {
  const sign = isOpen === undefined ? "" : isOpen ? "▾" : "▸";
  const attributes = { class: "row", role: "treeitem", "data-key": row.key, "aria-level": row.depth + 1 };
  const twisty = clickable(html("span", { class: "twisty", "aria-hidden": true }, sign), toggle);
  const element = html("div", { ...attributes, "aria-expanded": isOpen }, twisty, ...content);
  element.style.setProperty("--depth", String(row.depth));
  return element;
}

/** Where there is no room it is the middle that goes, since rules that start alike differ in their ends. */
function wordsOf({ span }: Row, { sentence, actions }: OutlineContext): HTMLElement {
  const text = sentence.excerpt(span, MOST_CHARACTERS) || "ε";
  const cut = text.length > 2 * END_CHARACTERS ? text.indexOf(" ", text.length - END_CHARACTERS) : -1;
  const parts = cut < 0 ? [text] : [text.slice(0, cut), text.slice(cut)];
  const words = html(
    "span",
    { class: "words", title: "Select these words" },
    ...parts.map((part) => html("span", {}, part)),
  );
  return clickable(words, () => actions.select(span));
}

function nameOf(node: GraphNode, { actions }: OutlineContext): HTMLElement {
  const [family] = node.families;
  const title = family && `${node.symbol} → ${family.alternative}`;
  const name = html("span", { class: classes({ name: true, marked: node.marked }), title }, node.symbol || "…");
  return clickable(name, () => family?.location && actions.reveal(family.location));
}

function tokenRow(row: NodeRow): HTMLElement {
  const { node } = row;
  const word = html("span", { class: classes({ token: true, marked: node.marked }) }, wordOf(node));
  return rowElement(row, undefined, () => undefined, word, html("span", { class: "faint" }, terminalOf(node)));
}

function ruleRow(row: NodeRow, context: OutlineContext): HTMLElement {
  const { chain, node, level } = row;
  const { folds, actions, redraw } = context;
  const [top = node] = chain;
  const setLevel = (wanted: number) => {
    // Where the server has no more room to open it, it becomes the top of the tree.
    if (node.truncated && (!node.symbol || folds.levelOf(top))) {
      actions.select(row.span);
      return;
    }
    folds.set(top, wanted);
    if (node.truncated) actions.fetchMore();
    else redraw();
  };
  const location = node.families[0]?.location;
  const reveal = () => location && actions.reveal(location);
  const toggle = () => (level === undefined ? reveal() : setLevel(level > 0 ? 0 : 1));

  const names = namedIn(chain).flatMap((named, index) => [
    index > 0 ? " › " : "",
    named ? nameOf(named, context) : "…",
  ]);
  const label = html("span", { class: "names", title: chain.map(({ symbol }) => symbol).join(" › ") }, ...names);
  const [token] = level === undefined ? childrenOf(node) : [];
  const terminal = token && html("span", { class: "faint" }, terminalOf(token));
  const element = rowElement(
    row,
    level === undefined ? undefined : level > 0,
    toggle,
    label,
    wordsOf(row, context),
    terminal,
  );
  onKeys(element, {
    Enter: location ? reveal : toggle,
    " ": toggle,
    ArrowRight: level === 0 ? toggle : undefined,
    ArrowLeft: level ? toggle : undefined,
  });
  return element;
}

function runRow(row: RunRow, context: OutlineContext): HTMLElement {
  const { chain, node, level = 0 } = row.parent;
  const showMore = () => {
    context.folds.set(chain[0] ?? node, level + 1);
    context.redraw();
  };
  const label = clickable(html("span", { class: "name" }, `${row.count} more`), showMore);
  const element = rowElement(row, false, showMore, label, wordsOf(row, context));
  onKeys(element, { Enter: showMore, " ": showMore, ArrowRight: showMore });
  return element;
}

export function drawOutline(root: GraphNode, context: OutlineContext): HTMLElement {
  const rows = outlineOf(root, context.folds).map((row) => {
    const element = "count" in row ? runRow(row, context) : isToken(row.node) ? tokenRow(row) : ruleRow(row, context);
    standFor(element, row.span, context.actions);
    return element;
  });
  return html("div", { class: "outline", role: "tree" }, ...rows);
}
