// The shared forest as a graph, where it is small enough to be read or a part of it is selected.
import type { Forest } from "../../src/protocol";
import { html, scrollerOf } from "../dom";
import { itemsIn, makeNavigable, refill } from "../focus";
import type { Actions } from "./actions";
import { type Context, diagramOf } from "./diagram";
import { Folding } from "./folding";
import { keyOf } from "./folds";
import { type GraphNode, graphOf, signatureOf } from "./graph";
import { type Direction, layOut, layOutTowards } from "./layout";
import { draw, PictureFont } from "./picture";
import type { Progress } from "./progress";

const MOST_AMBIGUOUS_NODES = 6;

/** Tells which of two trees alone uses a family. */
function readingFinder(trees: GraphNode[][]): Context["readingOf"] {
  const used = trees.map((nodes) => new Set(nodes.flatMap((node) => node.families.map((f) => signatureOf(node, f)))));
  return (signature) => {
    const users = used.flatMap((signatures, index) => (signatures.has(signature) ? [index] : []));
    return users.length === 1 ? users[0] : undefined;
  };
}

export class ForestGraph {
  private readonly heading = html("h2", {});
  private readonly note = html("span", { class: "faint" });
  private readonly hint = html(
    "p",
    { class: "faint" },
    "It is too large to read whole. Select words in the sentence to see their part of it.",
  );
  /** It holds the picture, with the margins that keep an unfolded node in its place. */
  private readonly frame = html("div", { class: "frame" });
  private readonly canvas = html("div", { class: "canvas forest" }, this.frame);
  readonly element = html("section", {}, html("nav", {}, this.heading, this.note), this.hint, this.canvas);
  /** Of the root on show. While that stays, so do the direction and the margins. */
  private rootKey = "";
  private direction?: Direction;

  constructor(
    private readonly view: HTMLElement,
    private readonly actions: Actions,
  ) {
    makeNavigable(this.canvas);
  }

  show(forest: Forest, trees: GraphNode[][], progress: Progress) {
    const nodes = graphOf(forest.nodes);
    const [root] = nodes;
    const count = nodes.filter((node) => node.marked).length;
    this.element.hidden = count === 0;
    this.heading.textContent = progress.selection ? "Shared forest of the selection" : "Shared forest";
    this.note.textContent = `${count}${forest.truncated ? " or more" : ""} ambiguous node${count === 1 && !forest.truncated ? "" : "s"}`;
    this.canvas.hidden = count > MOST_AMBIGUOUS_NODES && !progress.selection;
    this.hint.hidden = !this.canvas.hidden;
    if (!root || this.element.hidden || this.canvas.hidden) return;

    const isNew = keyOf(root) !== this.rootKey;
    this.rootKey = keyOf(root);
    if (isNew) this.forgetPlace();
    this.draw(root, progress, readingFinder(trees));
    if (isNew) this.centreOnMark();
  }

  /** The next picture is laid out for the room that there is then. */
  forgetPlace() {
    this.direction = undefined;
    this.frame.style.padding = this.frame.style.margin = "";
  }

  private draw(root: GraphNode, progress: Progress, readingOf: Context["readingOf"]) {
    const font = new PictureFont(this.view);
    const folding = new Folding(root, progress.forestFolds);
    const diagram = diagramOf(folding, { style: "forest", sentence: progress.sentence, readingOf });
    const layout = this.direction
      ? layOutTowards(this.direction, diagram, font.sizeOf)
      : layOut(diagram, font.sizeOf, this.canvas.clientWidth);
    this.direction = layout.direction;
    const picture = draw(layout, font, this.actions, ({ key }) => {
      this.keepingInPlace(key, () => this.draw(root, progress, readingOf));
    });
    refill(this.frame, picture);
  }

  private centreOf(element: Element | null | undefined): DOMPoint | undefined {
    const box = element?.getBoundingClientRect();
    return box && new DOMPoint(box.left + box.width / 2, box.top + box.height / 2);
  }

  /** Moves the new picture so that the box with this key has not moved on the screen. */
  private keepingInPlace(key: string, redraw: () => void) {
    const place = () => this.centreOf(itemsIn(this.frame).find((item) => item.dataset.key === key));
    const before = place();
    const page = scrollerOf(this.view);
    const pageOffset = page.scrollTop;
    redraw();
    // With room on all sides, scrolling can take it anywhere.
    this.frame.style.margin = "0";
    this.frame.style.padding = `0 ${this.canvas.clientWidth}px ${window.innerHeight / 2}px 0`;
    this.canvas.scrollLeft = 0;
    page.scrollTop = pageOffset;
    const after = place();
    if (!before || !after) return;
    const [right, down] = [before.x - after.x, before.y - after.y];
    this.frame.style.margin = `${Math.max(0, down)}px 0 0 ${Math.max(0, right)}px`;
    this.canvas.scrollLeft = -right;
    page.scrollTop += Math.max(0, -down);
  }

  private centreOnMark() {
    const [mark, middle] = [this.centreOf(this.frame.querySelector(".marked.box")), this.centreOf(this.canvas)];
    if (mark && middle) this.canvas.scrollLeft += mark.x - middle.x;
  }
}
