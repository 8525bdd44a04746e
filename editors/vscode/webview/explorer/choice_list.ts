// The choices that are open, and the decisions so far.
import type { ExploredResult, OpenChoice, ShownChoice, ShownDecision } from "../../src/protocol";
import { button, classes, html, onKeys, signButton } from "../dom";
import { itemsIn, makeNavigable, refill } from "../focus";
import { type Actions, standFor } from "./actions";

function bracketed({ label, words, alternative }: ShownChoice): HTMLElement {
  return html(
    "span",
    { class: "bracketed" },
    html("span", { class: "bracket" }, `[${label} `),
    words,
    html("span", { class: "bracket" }, "]"),
    alternative && html("span", { class: "faint" }, ` by ${alternative}`),
  );
}

function percentage(share: number): string {
  return share < 0.01 ? "under 1%" : share > 0.99 ? "over 99%" : `${Math.round(share * 100)}%`;
}

export class ChoiceList {
  private readonly heading = html("h2", {});
  private readonly columnName = html("span", { class: "faint column" }, "readings left");
  private readonly list = html("div", { class: "choices", role: "list" });
  private readonly note = html("p", { class: "faint" });
  private readonly decided = html("div", { class: "decisions", role: "group", "aria-label": "Decisions" });
  private readonly clear: HTMLButtonElement;
  readonly element: HTMLElement;

  constructor(private readonly actions: Actions) {
    this.clear = button({}, actions.retractAll, "Start over");
    const keys = html("p", { class: "faint keys" }, "Enter keeps · X rules out · S selects its words · U undoes");
    const bar = html("nav", {}, this.heading, this.clear, this.columnName);
    this.element = html("section", { class: "deciding" }, bar, this.list, keys, this.note, this.decided);
    makeNavigable(this.list);
    makeNavigable(this.decided);
  }

  show(
    { choices, choicesLeftOut, decisions, message, parses, remaining }: ExploredResult,
    length: number,
    hasSelection: boolean,
  ) {
    // A message may say why there are no choices.
    this.element.hidden = choices.length + decisions.length === 0 && (parses === "1" || message !== undefined);
    this.heading.textContent = hasSelection && choices.length > 0 ? "Choices at the selection" : "Choices";
    this.clear.hidden = decisions.length === 0;
    this.columnName.hidden = choices.length === 0;
    refill(this.list, ...choices.map((choice) => this.rowOf(choice, length)));
    refill(this.decided, ...decisions.map((decision) => this.chipOf(decision)));

    let note = "";
    if (choicesLeftOut > 0)
      note = `${choicesLeftOut.toLocaleString("en")} more show as you decide these, or select their words.`;
    else if (choices.length === 0 && remaining !== "1") {
      note = hasSelection ? "The readings agree on these words." : "No choice tells the rest apart. Page through them.";
    }
    this.note.textContent = note;
  }

  focus() {
    itemsIn(this.list)[0]?.focus();
  }

  private rowOf(open: OpenChoice, length: number): HTMLElement {
    const { choice, leaves, share, taken, location } = open;
    const track = html("span", { class: "track" });
    track.style.setProperty("--start", String(choice.span[0] / (length || 1)));
    track.style.setProperty("--end", String(choice.span[1] / (length || 1)));
    const title = `Keep only the readings that have this${share === undefined ? "" : `: ${percentage(share)} of them`}`;
    const keep = button(
      { class: "keep", "data-key": JSON.stringify(choice), title },
      () => this.actions.decide(choice, true),
      html("span", { class: "taken", title: taken ? "The first tree below has this" : undefined }, taken ? "●" : ""),
      bracketed(open),
      html("span", { class: "leaves" }, leaves),
      track,
    );
    const ruleOut = () => this.actions.decide(choice, false);
    const cross = signButton("✕", "Rule out the readings that have this", ruleOut);
    cross.tabIndex = -1;
    const row = html("div", { class: "choice", role: "listitem" }, keep, cross);
    standFor(row, choice.span, this.actions);
    onKeys(row, { x: ruleOut, Delete: ruleOut, g: location && (() => this.actions.reveal(location)) });
    return row;
  }

  private chipOf(decision: ShownDecision): HTMLElement {
    const { choice, keep, applies } = decision;
    const chip = button(
      {
        class: classes({ decision: true, kept: keep, "passed-over": !applies }),
        "data-key": JSON.stringify(choice),
        title: applies ? "Take this back" : "Passed over, since it would leave no reading. Take this back",
      },
      () => this.actions.retract(choice),
      html("span", { class: "verdict", "aria-label": keep ? "Kept" : "Ruled out" }, keep ? "✓" : "✕"),
      bracketed(decision),
    );
    standFor(chip, choice.span, this.actions);
    return chip;
  }
}
