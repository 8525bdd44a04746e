// The forest panel's page: the sentence, two readings side by side, and the forest that they share.
import { type FromPanel, READINGS_SHOWN, type ToPanel } from "../src/messages";
import type { ForestResult, Span } from "../src/protocol";
import { type Context, diagramOf } from "./diagram";
import { button, html } from "./dom";
import { Folding } from "./folding";
import { type GraphNode, graphOf, signatureOf } from "./graph";
import { draw } from "./picture";

declare function acquireVsCodeApi(): { postMessage(message: FromPanel): void };
const extension = acquireVsCodeApi();

const ZOOM = { step: 1.25, least: 0.25, most: 4, perWheelUnit: 0.002 };
/** Around the part of a long sentence that is pointed at. */
const CONTEXT_CHARACTERS = 200;

let zoom = 1;
let firstReading = 0;
let sentence: string[] = [];
let lastMessage = "";

const title = html("h1", {});
const sentenceLine = html("p", { class: "sentence" });
const notice = html("p", { class: "notice", role: "status" });
const zoomLevel = button("100%", "Reset zoom", () => setZoom(1));
const readingsTitle = html("h2", {});
const previous = button("‹", "Previous reading", () => turn(-1));
const next = button("›", "Next reading", () => turn(1));
const readings = html("div", { class: "readings" });
const forestNote = html("span", { class: "note" });
const forest = html("div", { class: "forest" });
const forestSection = html("section", {}, html("nav", {}, html("h2", {}, "Shared forest"), forestNote), forest);
const main = html(
  "main",
  {},
  html("section", {}, html("nav", {}, readingsTitle, previous, next), readings),
  forestSection,
);

function setZoom(wanted: number) {
  zoom = Math.min(ZOOM.most, Math.max(ZOOM.least, wanted));
  main.style.setProperty("--zoom", String(zoom));
  zoomLevel.textContent = `${Math.round(zoom * 100)}%`;
}

function turn(step: number) {
  extension.postMessage({ kind: "turn", firstReading: Math.max(0, firstReading + step) });
}

function phrase([start, end]: Span): string {
  return sentence.slice(start, end).join("");
}

function showSentence([start, end]: Span = [0, 0]) {
  const marked = html("mark", {}, phrase([start, Math.min(end, start + CONTEXT_CHARACTERS)]));
  const before = phrase([Math.max(0, start - CONTEXT_CHARACTERS), start]);
  sentenceLine.replaceChildren(before, marked, phrase([end, end + CONTEXT_CHARACTERS]));
}

function canvasFor([root]: GraphNode[], context: Context): HTMLElement {
  const canvas = html("div", { class: "canvas" });
  if (!root) return canvas;
  const folding = new Folding(root);
  const redraw = () => {
    const picture = draw(diagramOf(folding, context), {
      point: (box) => showSentence(box?.span),
      activate: ({ location, unfold }) => {
        if (location) extension.postMessage({ kind: "reveal", location });
        if (!unfold) return;
        unfold();
        redraw();
      },
    });
    canvas.replaceChildren(picture);
  };
  redraw();
  return canvas;
}

function centreOnMark(canvas: Element) {
  const centreOf = (element: Element) => {
    const { left, right } = element.getBoundingClientRect();
    return (left + right) / 2;
  };
  const box = canvas.querySelector(".box.marked") ?? canvas.querySelector(".box");
  if (box) canvas.scrollLeft += centreOf(box) - centreOf(canvas);
}

/** Tells which of the trees alone uses a family. */
function readingFinder(trees: GraphNode[][]): Context["readingOf"] {
  const used = trees.map((nodes) => new Set(nodes.flatMap((node) => node.families.map((f) => signatureOf(node, f)))));
  return (signature) => {
    const users = used.flatMap((signatures, index) => (signatures.has(signature) ? [index] : []));
    return users.length === 1 ? users[0] : undefined;
  };
}

function showPictures(result: ForestResult) {
  const trees = (result.readings ?? []).map((tree) => ({ ...tree, nodes: graphOf(tree.nodes) }));
  const isAmbiguous = result.parses !== "1";
  const numbers = trees.map((_, index) => firstReading + index + 1);
  readingsTitle.textContent = isAmbiguous ? `Readings ${numbers.join(" and ")}` : "Tree";
  previous.hidden = next.hidden = Number(result.parses) <= READINGS_SHOWN;
  previous.disabled = firstReading === 0;
  next.disabled = firstReading + READINGS_SHOWN >= Number(result.parses) || trees.length < READINGS_SHOWN;
  readings.replaceChildren(
    ...trees.map(({ nodes, reading, standing }, index) => {
      const badge = standing ? [html("span", { class: "standing" }, standing)] : [];
      const caption = reading ? [html("figcaption", {}, reading, ...badge)] : [];
      return html("figure", { class: `reading-${index}` }, ...caption, canvasFor(nodes, { style: "tree", phrase }));
    }),
  );
  const widths = [...readings.querySelectorAll("svg")].map((picture) => picture.viewBox.baseVal.width);
  readings.style.setProperty("--width", `${Math.max(0, ...widths)}px`);

  forestSection.hidden = !isAmbiguous;
  if (!isAmbiguous || !result.forest) return;
  const nodes = graphOf(result.forest.nodes);
  const count = nodes.filter((node) => node.marked).length;
  const note = `${count} ambiguous node${count === 1 ? "" : "s"}`;
  forestNote.textContent = result.forest.truncated ? "too large to show whole" : note;
  forest.replaceChildren(
    canvasFor(nodes, { style: "forest", phrase, readingOf: readingFinder(trees.map((tree) => tree.nodes)) }),
  );
}

/** While a sample is half typed, the last pictures stay, faded, so that the panel does not jump. */
function show(message: ToPanel) {
  const result = message.kind === "result" ? message.result : undefined;
  notice.textContent = message.kind === "notice" ? message.text : (result?.message ?? "");
  main.classList.toggle("stale", !result?.forest);
  main.inert = !result?.forest;
  if (message.kind === "notice") return;
  title.textContent = message.result.title;
  sentence = Array.from(message.result.sentence);
  showSentence();
  if (!message.result.forest) return;
  firstReading = message.firstReading;
  main.hidden = false;
  showPictures(message.result);
  for (const canvas of main.querySelectorAll(".canvas")) centreOnMark(canvas);
}

window.addEventListener("message", ({ data }: MessageEvent<ToPanel>) => {
  // Most updates change nothing here, and drawing again would undo what the user has unfolded.
  const message = JSON.stringify(data);
  if (message !== lastMessage) show(data);
  lastMessage = message;
});

window.addEventListener(
  "wheel",
  (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    setZoom(zoom * Math.exp(-event.deltaY * ZOOM.perWheelUnit));
  },
  { passive: false },
);

const zoomOut = button("−", "Zoom out", () => setZoom(zoom / ZOOM.step));
const zoomIn = button("+", "Zoom in", () => setZoom(zoom * ZOOM.step));
main.hidden = true;
document.body.append(
  html("header", {}, html("nav", {}, title, zoomOut, zoomLevel, zoomIn), sentenceLine, notice),
  main,
);
extension.postMessage({ kind: "ready" });
