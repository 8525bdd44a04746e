// The explorer: a sentence, the choices that tell its readings apart, the readings that are left, and their forest.
import { messageOf } from "../../src/errors";
import { type ExploredResult, type ForestResult, RECORD_COMMAND, type Target } from "../../src/protocol";
import { coalesced } from "../coalesced";
import { button, html, onKeys, onNewWidth, signButton } from "../dom";
import type { Host, View } from "../host";
import type { Actions } from "./actions";
import { ChoiceList } from "./choice_list";
import { ForestGraph } from "./forest_graph";
import { Progress } from "./progress";
import { ReadingList } from "./reading_list";
import { Sentence } from "./sentence";
import { SentenceView } from "./sentence_view";

/** It never goes below the size of the editor's text. */
const ZOOM = { step: 1.25, least: 1, most: 4, perWheelUnit: 0.002 };

class Explorer implements View {
  private progress?: Progress;
  private result?: ExploredResult;
  /** Most refreshes change nothing, and then nothing is drawn. */
  private drawn = "";
  private zoom = 1;

  private readonly actions: Actions = {
    decide: (choice, keep) => this.change((progress) => progress.decide(choice, keep)),
    retract: (choice) => this.change((progress) => progress.retract(choice)),
    retractAll: () => this.change((progress) => progress.retractAll()),
    select: (span) => this.change((progress) => (progress.selection = span)),
    point: (span) => this.sentence.point(span),
    turnTo: (first) => this.change((progress) => (progress.first = Math.max(0, first))),
    record: (reading) => void this.record(reading),
    reveal: (location) => this.host.reveal(location),
    fetchMore: () => this.refresh(),
  };

  private readonly title = html("h1", { "aria-live": "polite" });
  private readonly notice = html("p", { class: "notice", role: "status" });
  private readonly deselect = button({ title: "Escape" }, () => this.actions.select(undefined), "Whole sentence");
  private readonly zoomOut = signButton("−", "Zoom out", () => this.setZoom(this.zoom / ZOOM.step));
  private readonly zoomLevel = signButton("100%", "Reset zoom", () => this.setZoom(1));
  private readonly sentence = new SentenceView(this.actions);
  private readonly choices = new ChoiceList(this.actions);
  private readonly readings: ReadingList;
  private readonly forest: ForestGraph;
  private readonly main: HTMLElement;

  constructor(
    element: HTMLElement,
    private readonly host: Host,
  ) {
    this.readings = new ReadingList(element, this.actions);
    this.forest = new ForestGraph(element, this.actions);
    const pictures = html("div", { class: "pictures" }, this.readings.element, this.forest.element);
    this.main = html("main", { hidden: "" }, this.choices.element, pictures);
    const zoomIn = signButton("+", "Zoom in", () => this.setZoom(this.zoom * ZOOM.step));
    const bar = html(
      "nav",
      {},
      this.title,
      this.deselect,
      html("span", { class: "zoom" }, this.zoomOut, this.zoomLevel, zoomIn),
    );
    this.deselect.hidden = true;
    element.classList.add("earley-view", "explorer");
    element.append(html("header", {}, bar, this.sentence.element, this.notice), this.main);

    onKeys(element, { Escape: () => this.actions.select(undefined), u: () => this.undo() });
    element.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    onNewWidth(element, () => {
      this.forest.forgetPlace();
      this.draw();
    });
    this.setZoom(1);
  }

  show(target: Target) {
    if (!this.progress?.isAbout(target)) this.progress = new Progress(target);
    this.refresh();
  }

  move(uri: string) {
    this.change((progress) => (progress.target = { ...progress.target, uri }));
  }

  readonly refresh = coalesced(async (isOutdated) => {
    const { progress } = this;
    if (!progress) return;
    const result = await this.host.request("earley/forest", progress.params).catch(messageOf);
    if (isOutdated()) return;
    if (result === null || typeof result === "string")
      this.showNothing(result ?? "The sample, or its grammar, is gone.");
    else if (progress.accept(result)) this.showResult(result, progress);
    else this.refresh();
  });

  private change(alter: (progress: Progress) => unknown) {
    if (!this.progress) return;
    alter(this.progress);
    this.sentence.show(this.progress.sentence, this.progress.selection);
    this.refresh();
  }

  private undo() {
    const last = this.progress?.decisions.at(-1);
    if (last) this.actions.retract(last.choice);
  }

  private async record(first: number) {
    const params = { ...this.progress?.params, first };
    try {
      await this.host.request("workspace/executeCommand", { command: RECORD_COMMAND, arguments: [params] });
    } catch (error) {
      this.notice.textContent = messageOf(error);
    }
  }

  private showNothing(reason: string) {
    this.title.textContent = "No result";
    this.notice.textContent = reason;
    this.sentence.show(new Sentence(""), undefined);
    this.main.hidden = this.deselect.hidden = true;
    this.result = undefined;
    this.drawn = "";
  }

  /** While a sample is half typed, the last pictures stay, faded, so that the panel does not jump. */
  private showResult(result: ForestResult, progress: Progress) {
    this.title.textContent = result.title;
    this.notice.textContent = result.message ?? "";
    this.sentence.show(progress.sentence, progress.selection);
    this.deselect.hidden = !progress.selection;
    this.main.inert = !("forest" in result);
    this.result = "forest" in result ? result : undefined;
    const content = JSON.stringify([result, progress.selection]);
    if (content !== this.drawn) this.draw();
    this.drawn = content;
  }

  private draw() {
    const { result, progress } = this;
    if (!result || !progress) return;
    const hadFocus = this.main.contains(document.activeElement);
    this.main.hidden = false;
    this.sentence.point(undefined);
    this.choices.show(result, progress.sentence.length, progress.selection !== undefined);
    this.forest.show(result.forest, this.readings.show(result, progress), progress);

    // What had the focus may be gone. It goes to what comes next: a choice, or the button that records the tree.
    const hasFocus = () => this.main.contains(document.activeElement) && document.activeElement?.checkVisibility();
    if (hadFocus && !hasFocus()) this.choices.focus();
    if (hadFocus && !hasFocus()) this.readings.focusRecord();
    if (hadFocus && !hasFocus()) this.sentence.element.focus();
  }

  private onWheel(event: WheelEvent) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    this.setZoom(this.zoom * Math.exp(-event.deltaY * ZOOM.perWheelUnit));
  }

  private setZoom(wanted: number) {
    this.zoom = Math.min(ZOOM.most, Math.max(ZOOM.least, wanted));
    this.main.style.setProperty("--zoom", String(this.zoom));
    this.zoomLevel.textContent = `${Math.round(this.zoom * 100)}%`;
    this.zoomOut.ariaDisabled = String(this.zoom === ZOOM.least);
  }
}

/** Fills an empty element. */
export function mountExplorer(element: HTMLElement, host: Host): View {
  return new Explorer(element, host);
}
