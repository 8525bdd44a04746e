// The readings on show: as pictures where those fit, and otherwise as outlines.
import type { ExploredResult, Tree } from "../../src/protocol";
import { button, html, signButton } from "../dom";
import { makeNavigable, refill } from "../focus";
import type { Actions } from "./actions";
import { diagramOf } from "./diagram";
import { wholeOf } from "./folding";
import { type GraphNode, graphOf } from "./graph";
import { type Layout, layOutTowards } from "./layout";
import { drawOutline } from "./outline_view";
import { draw, PictureFont } from "./picture";
import { countOf, type Progress, READINGS_ASKED } from "./progress";

/** A larger tree is not tried as a picture unasked, and past the second size not at all. */
const MOST_NODES_TRIED = 60;
const MOST_NODES_DRAWN = 400;
/** In ems. */
const OUTLINE_WIDTH = 34;
/** A taller picture is mostly chains of rules, which an outline has on one row. */
const TALLEST_PICTURE = 36;
const GAP = 1;

/** One reading's place. It lasts, so that its scrolling and its focus do. */
class Figure {
  private readonly caption = html("figcaption", {});
  private readonly above = html("nav", { class: "above", "aria-label": "The rules above" });
  private readonly canvas = html("div", { class: "canvas" });
  readonly record: HTMLButtonElement;
  readonly element: HTMLElement;
  private number = 0;

  constructor(
    index: number,
    private readonly actions: Actions,
  ) {
    this.record = button({ class: "record" }, () => actions.record(this.number));
    this.element = html("figure", { class: `reading-${index}` }, this.caption, this.record, this.above, this.canvas);
    makeNavigable(this.canvas);
  }

  describe(
    { reading, standing, above = [], recorded }: Tree,
    number: number,
    { canRecord, remaining }: ExploredResult,
  ) {
    this.number = number;
    this.caption.hidden = !reading && !standing;
    this.caption.replaceChildren(
      html("span", {}, reading),
      standing ? html("span", { class: "standing" }, standing) : "",
    );
    this.record.hidden = !canRecord;
    this.record.textContent = recorded ? "✓ This is the sample's @tree" : "Record as @tree";
    this.record.classList.toggle("primary", !recorded && remaining === "1" && reading !== undefined);
    this.above.replaceChildren(
      ...above.map(({ symbol, span }) =>
        button({ title: "Select its words" }, () => this.actions.select(span), symbol),
      ),
    );
  }

  fill(content: Element) {
    refill(this.canvas, content);
  }
}

export class ReadingList {
  private readonly heading = html("h2", {});
  private readonly previous: HTMLButtonElement;
  private readonly next: HTMLButtonElement;
  private readonly switcher = button({}, () => this.switchStyle());
  private readonly figures: Figure[];
  private readonly grid: HTMLElement;
  readonly element: HTMLElement;
  /** What the reader has asked for. Otherwise the room decides. */
  private wantsPictures?: boolean;
  private hasPictures = false;
  private shown?: { result: ExploredResult; progress: Progress };

  constructor(
    private readonly view: HTMLElement,
    private readonly actions: Actions,
  ) {
    const turn = (step: number) => () => actions.turnTo((this.shown?.progress.first ?? 0) + step);
    this.previous = signButton("‹", "Previous reading", turn(-1));
    this.next = signButton("›", "Next reading", turn(1));
    this.figures = Array.from({ length: READINGS_ASKED }, (_, index) => new Figure(index, actions));
    this.grid = html("div", { class: "readings" }, ...this.figures.map(({ element }) => element));
    this.element = html(
      "section",
      {},
      html("nav", {}, this.heading, this.switcher, this.previous, this.next),
      this.grid,
    );
  }

  /** Returns the trees that it shows. */
  show(result: ExploredResult, progress: Progress): GraphNode[][] {
    this.shown = { result, progress };
    const font = new PictureFont(this.view);
    const room = this.grid.clientWidth;
    const trees = result.readings.map(({ nodes }) => graphOf(nodes));
    const canDraw = trees.every((nodes) => nodes.length <= MOST_NODES_DRAWN && !nodes.some((node) => node.truncated));
    const layouts = canDraw ? this.layOut(trees, progress, font, room) : undefined;
    this.hasPictures = layouts !== undefined;
    const width = layouts ? Math.max(...layouts.map((layout) => layout.width)) : OUTLINE_WIDTH * font.size;
    // One below the other, long trees could not be compared anyway.
    const isShort = this.hasPictures || progress.selection !== undefined;
    const fitsTwo = 2 * width + GAP * font.size <= room || (isShort && result.remaining === "2");
    const count = Math.min(trees.length, fitsTwo ? READINGS_ASKED : 1);
    this.grid.style.setProperty("--width", `${width}px`);

    this.figures.forEach((figure, index) => {
      const [reading, root, layout] = [result.readings[index], trees[index]?.[0], layouts?.[index]];
      figure.element.hidden = index >= count;
      if (!reading || !root || index >= count) return;
      figure.describe(reading, progress.first + index, result);
      const context = { sentence: progress.sentence, folds: progress.treeFolds, actions: this.actions };
      const redraw = () => void this.show(result, progress);
      figure.fill(layout ? draw(layout, font, this.actions) : drawOutline(root, { ...context, redraw }));
    });
    this.showBar(result, progress.first, count, canDraw);
    return trees.slice(0, count);
  }

  /** For when the last choice is gone from under the focus. */
  focusRecord() {
    this.figures[0]?.record.focus({ preventScroll: true });
  }

  /** Nothing if outlines are to be shown. */
  private layOut(trees: GraphNode[][], { sentence }: Progress, font: PictureFont, room: number): Layout[] | undefined {
    if (!(this.wantsPictures ?? trees.every((nodes) => nodes.length <= MOST_NODES_TRIED))) return undefined;
    const layouts = trees.flatMap(([root]) =>
      root ? [layOutTowards("TB", diagramOf(wholeOf(root), { style: "tree", sentence }), font.sizeOf)] : [],
    );
    const fits = ({ width, height }: Layout) => width <= room && height <= TALLEST_PICTURE * font.size;
    return (this.wantsPictures ?? layouts.every(fits)) ? layouts : undefined;
  }

  private showBar({ remaining, parses }: ExploredResult, first: number, count: number, canDraw: boolean) {
    const left = countOf(remaining);
    const several = count > 1 ? `Readings ${first + 1} and ${first + 2}` : `Reading ${first + 1}`;
    this.heading.textContent = parses === "1" ? "Tree" : left === 1 ? "The reading that is left" : several;
    this.switcher.hidden = !canDraw;
    this.switcher.textContent = this.hasPictures ? "Show as outline" : "Show as picture";
    const focused = document.activeElement;
    this.previous.hidden = this.next.hidden = first === 0 && left <= count;
    this.previous.disabled = first === 0;
    this.next.disabled = first + count >= left || count === 0;
    if (focused === this.next && this.next.disabled) this.previous.focus();
    if (focused === this.previous && this.previous.disabled) this.next.focus();
  }

  private switchStyle() {
    this.wantsPictures = !this.hasPictures;
    if (this.shown) this.show(this.shown.result, this.shown.progress);
  }
}
