// Draws a diagram as SVG. Its looks are in explorer.css.
import type { Point } from "@dagrejs/dagre";
import { onKeys, svg } from "../dom";
import { type Actions, standFor } from "./actions";
import type { Box } from "./diagram";
import type { Layout, Size } from "./layout";

// In ems.
const LINE_HEIGHT = 1.7;
const DETAIL_HEIGHT = 1.2;
const PADDING = 0.5;

const ruler = document.createElement("canvas").getContext("2d");

/** The font of the pictures, at no zoom. All their text has its size. */
export class PictureFont {
  readonly size: number;
  private readonly family: string;

  /** `view` is the explorer's element. */
  constructor(view: Element) {
    const style = getComputedStyle(view);
    this.size = parseFloat(style.fontSize);
    this.family = style.getPropertyValue("--earley-code-font");
  }

  readonly sizeOf = ({ label, detail }: Box): Size => ({
    width: Math.max(this.widthOf(label), this.widthOf(detail ?? "")) + 2 * PADDING * this.size,
    height: (LINE_HEIGHT + (detail ? DETAIL_HEIGHT : 0)) * this.size,
  });

  private widthOf(text: string): number {
    if (!ruler) return text.length * this.size;
    ruler.font = `${this.size}px ${this.family}`;
    return ruler.measureText(text).width;
  }
}

/** A smooth line from the first point to the last, drawn towards those between. */
function curveThrough(points: Point[]): string {
  return points
    .map((point, index) => {
      const next = points[index + 1];
      if (index === 0 || !next) return `${index === 0 ? "M" : "L"}${point.x},${point.y}`;
      const end = index + 2 === points.length ? next : { x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 };
      return `Q${point.x},${point.y} ${end.x},${end.y}`;
    })
    .join("");
}

function readingClass(reading: number | undefined): string {
  return reading === undefined ? "" : `reading-${reading}`;
}

function drawLink({ from, to, points }: Layout["links"][number]): SVGElement {
  const marked = from.marked && (to.marked || to.kind === "choice") ? "marked" : "";
  return svg("path", { class: `link ${marked} ${readingClass(from.reading ?? to.reading)}`, d: curveThrough(points) });
}

function drawBox({ box, x, y, width, height }: Layout["boxes"][number], em: number): SVGElement {
  const top = y - height / 2;
  const line = LINE_HEIGHT * em;
  return svg(
    "g",
    {
      class: `box ${box.kind} ${box.marked ? "marked" : ""} ${readingClass(box.reading)}`,
      "data-key": box.key,
      role: (box.location ?? box.unfold) ? "button" : "img",
    },
    svg("title", {}, box.tooltip),
    svg("rect", { x: x - width / 2, y: top, width, height, rx: box.kind === "choice" ? line / 2 : 4 }),
    svg("text", { x, y: top + line / 2 }, box.label),
    box.detail && svg("text", { class: "detail", x, y: top + line / 2 + DETAIL_HEIGHT * em }, box.detail),
  );
}

/** `onUnfolded` is called once a box has changed what is unfolded. */
export function draw(
  layout: Layout,
  font: PictureFont,
  actions: Actions,
  onUnfolded?: (box: Box) => void,
): SVGSVGElement {
  const lines = layout.links.map((link) => ({ ...link, element: drawLink(link) }));
  const boxes = layout.boxes.map((placed) => {
    const { box } = placed;
    const element = drawBox(placed, font.size);
    const point: Actions["point"] = (span) => {
      for (const line of lines) line.element.classList.toggle("pointed", !!span && [line.from, line.to].includes(box));
      actions.point(span);
    };
    const activate = () => {
      if (box.location) actions.reveal(box.location);
      box.unfold?.();
      if (box.unfold) onUnfolded?.(box);
    };
    standFor(element, box.span, { ...actions, point });
    element.addEventListener("click", activate);
    onKeys(element, { Enter: activate, " ": activate });
    return element;
  });
  const { width, height } = layout;
  const attributes = { viewBox: `0 0 ${width} ${height}`, "font-size": font.size };
  const picture = svg("svg", attributes, ...lines.map(({ element }) => element), ...boxes);
  picture.style.setProperty("--width", `${width}px`);
  return picture;
}
