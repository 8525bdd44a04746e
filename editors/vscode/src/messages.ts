// What the extension and the forest panel's page say to each other.
import type { ForestResult, Location } from "./protocol";

export const READINGS_SHOWN = 2;

export type ToPanel = { kind: "result"; result: ForestResult; firstReading: number } | { kind: "notice"; text: string };

export type FromPanel =
  { kind: "ready" } | { kind: "turn"; firstReading: number } | { kind: "reveal"; location: Location };
