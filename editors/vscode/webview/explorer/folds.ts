import type { Span } from "../../src/protocol";
import type { Shift } from "./sentence";

export interface Phrase {
  symbol: string;
  span: Span;
}

export function keyOf({ symbol, span }: Phrase): string {
  return `${span[0]} ${span[1]} ${symbol}`;
}

/** What the reader has opened and closed. It goes by rule and words, so it holds in other readings and after edits. */
export class Folds {
  private entries = new Map<string, Phrase & { level: number }>();

  /** 0 for closed, and one more for each batch of children in view. Nothing where the reader has not said. */
  levelOf(phrase: Phrase): number | undefined {
    return this.entries.get(keyOf(phrase))?.level;
  }

  set({ symbol, span }: Phrase, level: number) {
    this.entries.set(keyOf({ symbol, span }), { symbol, span, level });
  }

  get openSpans(): Span[] {
    return [...this.entries.values()].filter(({ level }) => level > 0).map(({ span }) => span);
  }

  shift(shift: Shift) {
    const old = [...this.entries.values()];
    this.entries = new Map();
    for (const entry of old) {
      const span = shift(entry.span);
      if (span) this.set({ ...entry, span }, entry.level);
    }
  }
}
