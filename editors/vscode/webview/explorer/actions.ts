import type { ChoiceId, Location, Span } from "../../src/protocol";
import { onKeys } from "../dom";

/** What the parts of the explorer can set off. */
export interface Actions {
  decide: (choice: ChoiceId, keep: boolean) => void;
  retract: (choice: ChoiceId) => void;
  retractAll: () => void;
  /** Narrows the choices, the trees and the graph to some words. */
  select: (span: Span | undefined) => void;
  /** Marks some words in the sentence for now. */
  point: (span: Span | undefined) => void;
  turnTo: (first: number) => void;
  /** The number of a reading among those that are left. */
  record: (reading: number) => void;
  reveal: (location: Location) => void;
  /** Asks for the nodes below one that came folded. */
  fetchMore: () => void;
}

/** The element marks its words while it is pointed at or has the focus. S selects them. */
export function standFor(element: HTMLElement | SVGElement, span: Span, actions: Pick<Actions, "point" | "select">) {
  for (const event of ["pointerenter", "focusin"]) element.addEventListener(event, () => actions.point(span));
  element.addEventListener("focusout", () => actions.point(undefined));
  element.addEventListener("pointerleave", () => actions.point(undefined));
  onKeys(element, { s: () => actions.select(span) });
}
