import type { ChoiceId, Decision, ForestParams, ForestResult, Span, Target } from "../../src/protocol";
import { Folds } from "./folds";
import { Sentence } from "./sentence";

export const READINGS_ASKED = 2;

/** Digits, "infinite" or "unknown" as a number to compare with. */
export function countOf(parses: string): number {
  return /^\d+$/.test(parses) ? Number(parses) : Infinity;
}

/** Where the reader has got to in one sentence. The server keeps none of this. */
export class Progress {
  sentence = new Sentence("");
  decisions: Decision[] = [];
  selection?: Span;
  /** The first reading on show. */
  first = 0;
  readonly treeFolds = new Folds();
  readonly forestFolds = new Folds();

  constructor(public target: Target) {}

  isAbout({ uri, id, rule, position }: Target): boolean {
    return !position && uri === this.target.uri && id === this.target.id && rule === this.target.rule;
  }

  get params(): ForestParams {
    const { target, first, decisions, selection } = this;
    return { target, first, count: READINGS_ASKED, decisions, selection, unfolded: this.treeFolds.openSpans };
  }

  /** A second word on a choice replaces the first. */
  decide(choice: ChoiceId, keep: boolean) {
    this.retract(choice);
    this.decisions.push({ choice, keep });
  }

  retract(choice: ChoiceId) {
    this.decisions = this.decisions.filter((decision) => JSON.stringify(decision.choice) !== JSON.stringify(choice));
    this.first = 0;
  }

  retractAll() {
    this.decisions = [];
    this.first = 0;
  }

  /** Takes in a result. False if an edit has made its request outdated, so that the server must be asked again. */
  accept(result: ForestResult): boolean {
    const asked = JSON.stringify({ ...this.params, target: undefined });
    this.target = result.target;
    if (result.sentence !== this.sentence.text) this.moveTo(new Sentence(result.sentence));
    if ("remaining" in result) this.first = Math.min(this.first, countOf(result.remaining) - 1);
    return asked === JSON.stringify({ ...this.params, target: undefined });
  }

  private moveTo(edited: Sentence) {
    const shift = this.sentence.shiftTo(edited);
    this.decisions = this.decisions.flatMap(({ choice, keep }) => {
      const span = shift(choice.span);
      return span ? [{ choice: { ...choice, span }, keep }] : [];
    });
    this.selection &&= shift(this.selection);
    this.treeFolds.shift(shift);
    this.forestFolds.shift(shift);
    this.sentence = edited;
  }
}
