// Draws a diagram as SVG. Its looks are in panel.css.
import type { Point } from "@dagrejs/dagre";
import type { Box, Diagram } from "./diagram";
import { svg } from "./dom";
import { type Layout, layOut, type Size } from "./layout";

export interface Handlers {
  activate: (box: Box) => void;
  point: (box: Box | undefined) => void;
}

const LABEL_SIZE = 13;
const SMALL_SIZE = 11;
const LINE_HEIGHT = 22;
const DETAIL_HEIGHT = 13;
const PADDING = 8;

const ruler = document.createElement("canvas").getContext("2d");

function labelSize(box: Box): number {
  return box.kind === "choice" ? SMALL_SIZE : LABEL_SIZE;
}

function measurer(): (box: Box) => Size {
  const family = getComputedStyle(document.body).getPropertyValue("--vscode-editor-font-family");
  const widthOf = (text: string, size: number) => {
    if (!ruler) return text.length * size;
    ruler.font = `${size}px ${family}`;
    return ruler.measureText(text).width;
  };
  return (box) => ({
    width: Math.max(widthOf(box.label, labelSize(box)), widthOf(box.detail ?? "", SMALL_SIZE)) + 2 * PADDING,
    height: LINE_HEIGHT + (box.detail ? DETAIL_HEIGHT : 0),
  });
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

function drawBox({ box, x, y, width, height }: Layout["boxes"][number], handlers: Handlers): SVGElement {
  const top = y - height / 2;
  const group = svg(
    "g",
    { class: `box ${box.kind} ${box.marked ? "marked" : ""} ${readingClass(box.reading)}` },
    svg("title", {}, box.tooltip),
    svg("rect", { x: x - width / 2, y: top, width, height, rx: box.kind === "choice" ? LINE_HEIGHT / 2 : 4 }),
    svg("text", { x, y: top + LINE_HEIGHT / 2, "font-size": labelSize(box) }, box.label),
  );
  if (box.detail) {
    group.append(svg("text", { class: "detail", x, y: top + LINE_HEIGHT + 3, "font-size": SMALL_SIZE }, box.detail));
  }
  group.addEventListener("pointerenter", () => handlers.point(box));
  group.addEventListener("pointerleave", () => handlers.point(undefined));
  if (box.location ?? box.unfold) {
    group.setAttribute("tabindex", "0");
    group.setAttribute("role", "button");
    group.addEventListener("click", () => handlers.activate(box));
    group.addEventListener("keydown", ({ key }) => {
      if (key === "Enter") handlers.activate(box);
    });
  }
  return group;
}

export function draw(diagram: Diagram, handlers: Handlers): SVGSVGElement {
  const { width, height, boxes, links } = layOut(diagram, measurer());
  const lines = links.map((link) => ({ ...link, element: drawLink(link) }));
  const point = (box: Box | undefined) => {
    for (const { from, to, element } of lines) element.classList.toggle("pointed", from === box || to === box);
    handlers.point(box);
  };
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}` },
    ...lines.map(({ element }) => element),
    ...boxes.map((box) => drawBox(box, { ...handlers, point })),
  );
  picture.style.setProperty("--width", `${width}px`);
  return picture;
}
