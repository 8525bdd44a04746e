// The whole sentence, wrapped. It shows which words are selected and which are pointed at, and words are selected in it.
import type { Span } from "../../src/protocol";
import { classes, html, onKeys } from "../dom";
import type { Actions } from "./actions";
import { lengthOf, Sentence } from "./sentence";

/** A longer text is shown around its marks, since it is laid out again at each move of the pointer. */
const MOST_CHARACTERS = 60_000;

export class SentenceView {
  readonly element = html("p", {
    class: "sentence",
    tabindex: 0,
    role: "group",
    "aria-label": "The sentence. The left and right arrows select a word, and with Shift more words.",
  });
  private sentence = new Sentence("");
  private selection?: Span;
  private windowStart = 0;

  constructor(private readonly actions: Actions) {
    const step = (direction: -1 | 1) => (event: KeyboardEvent) =>
      actions.select(this.sentence.stepped(this.selection, direction, event.shiftKey));
    onKeys(this.element, { ArrowLeft: step(-1), ArrowRight: step(1) });
    this.element.addEventListener("pointerdown", () => {
      window.addEventListener("pointerup", () => this.takeDrag(), { once: true });
    });
  }

  show(sentence: Sentence, selection: Span | undefined) {
    if (sentence === this.sentence && selection === this.selection) return;
    this.sentence = sentence;
    this.selection = selection;
    this.point(undefined);
    this.scrollTo(".selected");
  }

  point(pointed: Span | undefined) {
    const { selection, sentence } = this;
    const anchor = (pointed ?? selection)?.[0];
    if (this.windowStart > sentence.length) this.windowStart = 0;
    if (anchor !== undefined && (anchor < this.windowStart || anchor > this.windowStart + MOST_CHARACTERS)) {
      this.windowStart = Math.max(0, anchor - MOST_CHARACTERS / 2);
    }
    const [start, end] = [this.windowStart, Math.min(sentence.length, this.windowStart + MOST_CHARACTERS)];
    const inner = [...(selection ?? []), ...(pointed ?? [])].filter((cut) => start < cut && cut < end);
    const cuts = [...new Set([start, end, ...inner])].sort((one, other) => one - other);
    const pieces = cuts.slice(1).map((to, index) => {
      const from = cuts[index] ?? start;
      const isIn = (span?: Span) => span && span[0] <= from && to <= span[1];
      const marks = classes({ selected: isIn(selection), pointed: isIn(pointed) });
      return marks ? html("mark", { class: marks }, sentence.phrase([from, to])) : sentence.phrase([from, to]);
    });
    this.element.className = classes({ sentence: true, "cut-before": start > 0, "cut-after": end < sentence.length });
    this.element.replaceChildren(...pieces);
    this.scrollTo(".pointed");
  }

  /** Unlike scrollIntoView, it leaves the page where it is. */
  private scrollTo(selector: string) {
    const mark = this.element.querySelector(selector)?.getBoundingClientRect();
    const view = this.element.getBoundingClientRect();
    if (!mark || (mark.top >= view.top && mark.top < view.bottom - view.height / 4)) return;
    this.element.scrollTop += mark.top - view.top - view.height / 4;
  }

  private takeDrag() {
    const dragged = window.getSelection();
    if (!dragged?.rangeCount || !this.element.contains(dragged.anchorNode)) return;
    const range = dragged.getRangeAt(0);
    const lengthUpTo = (node: Node, offset: number) => {
      const before = document.createRange();
      before.selectNodeContents(this.element);
      before.setEnd(node, offset);
      return Math.min(this.sentence.length, this.windowStart + lengthOf(before.toString()));
    };
    const span = this.sentence.selectionAt([
      lengthUpTo(range.startContainer, range.startOffset),
      lengthUpTo(range.endContainer, range.endOffset),
    ]);
    dragged.removeAllRanges();
    this.actions.select(span?.join() === this.selection?.join() ? undefined : span);
  }
}
