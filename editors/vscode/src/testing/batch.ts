const PAUSE_MS = 300;

/** Gathers things until none has come for a moment, and then hands them over, each once. */
export class Batch<Thing> {
  private readonly things = new Set<Thing>();
  private timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly handle: (things: Thing[]) => unknown) {}

  add(thing: Thing) {
    this.things.add(thing);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      const all = [...this.things];
      this.things.clear();
      this.handle(all);
    }, PAUSE_MS);
  }

  dispose() {
    clearTimeout(this.timer);
  }
}
