// A sentence, in the code points that the server counts in.
import type { Span } from "../../src/protocol";

const WORD = /[\p{L}\p{M}\p{N}_]+|\S/gu;

export function lengthOf(text: string): number {
  return Array.from(text).length;
}

/** Where a span is after an edit, or nothing if the edit took one of its ends. */
export type Shift = (span: Span) => Span | undefined;

export class Sentence {
  private readonly characters: string[];
  private knownWords?: Span[];

  constructor(readonly text: string) {
    this.characters = Array.from(text);
  }

  get length(): number {
    return this.characters.length;
  }

  phrase([start, end]: Span): string {
    return this.characters.slice(start, end).join("");
  }

  /** On one line. Past `most` characters its middle is left out. */
  excerpt([start, end]: Span, most: number): string {
    const flat = (span: Span) => this.phrase(span).replace(/\s+/g, " ");
    if (end - start <= most) return flat([start, end]);
    const half = Math.floor(most / 2);
    const head = flat([start, start + half]).replace(/ \S*$/, " ");
    const tail = flat([end - half, end]).replace(/^\S* /, " ");
    return `${head}…${tail}`;
  }

  private get words(): Span[] {
    if (this.knownWords) return this.knownWords;
    let offset = 0;
    let position = 0;
    const advanceTo = (next: number) => {
      position += lengthOf(this.text.slice(offset, next));
      offset = next;
      return position;
    };
    const spans = Array.from(this.text.matchAll(WORD), ({ 0: word, index }): Span => [
      advanceTo(index),
      advanceTo(index + word.length),
    ]);
    return (this.knownWords = spans);
  }

  /** What a drag over `span` selects. A click selects its word. */
  selectionAt([start, end]: Span): Span | undefined {
    if (start === end)
      return (
        this.words.find((word) => word[0] <= start && start < word[1]) ?? this.words.find((word) => word[1] === start)
      );
    const touched = this.words.filter((word) => word[1] > start && word[0] < end);
    const [first, last] = [touched[0], touched.at(-1)];
    return first && last && [Math.max(start, first[0]), Math.min(end, last[1])];
  }

  /** An arrow key moves to the next word. With Shift it moves only the selection's end. */
  stepped(selection: Span | undefined, direction: -1 | 1, movesEnd: boolean): Span | undefined {
    if (!selection) return this.words.at(direction > 0 ? 0 : -1);
    const [start, end] = selection;
    if (direction > 0) {
      const next = this.words.find((word) => word[1] > end);
      return next ? [movesEnd ? start : next[0], next[1]] : selection;
    }
    if (!movesEnd) return this.words.findLast((word) => word[0] < start) ?? selection;
    return [start, this.words.findLast((word) => word[1] < end && word[1] > start)?.[1] ?? end];
  }

  /** Takes all that differs for one edit. */
  shiftTo(edited: Sentence): Shift {
    const shortest = Math.min(this.length, edited.length);
    let head = 0;
    while (head < shortest && this.characters[head] === edited.characters[head]) head++;
    let tail = 0;
    while (head + tail < shortest && this.characters.at(-1 - tail) === edited.characters.at(-1 - tail)) tail++;
    const editEnd = this.length - tail;
    const growth = edited.length - this.length;
    return ([start, end]) => {
      if (end <= head) return [start, end];
      if (start >= editEnd) return [start + growth, end + growth];
      return start <= head && end >= editEnd ? [start, end + growth] : undefined;
    };
  }
}
