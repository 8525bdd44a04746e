import type { Picture, PictureTarget } from "../../src/protocol";

const LONGEST_TRAIL = 100;

/** The page on show, and the way back from it. */
export class Trail {
  private earlier: PictureTarget[] = [];
  /** The title of the page for where the cursor was last. */
  private followed?: string;

  constructor(public target: PictureTarget) {}

  get canGoBack(): boolean {
    return this.earlier.length > 0;
  }

  goTo(target: PictureTarget) {
    this.earlier = [...this.earlier, this.target].slice(-LONGEST_TRAIL);
    this.target = target;
  }

  goBack() {
    this.target = this.earlier.pop() ?? this.target;
  }

  /** Takes the page at the cursor, unless the cursor has only moved inside its rule. Returns whether it did. */
  follow({ target, title }: Pick<Picture, "target" | "title">): boolean {
    const page = JSON.stringify([target.uri, target.view, title]);
    if (page === this.followed) return false;
    this.followed = page;
    if (JSON.stringify(target) !== JSON.stringify(this.target)) this.goTo(target);
    return true;
  }

  move(uri: string) {
    const moved = (target: PictureTarget) => (target.uri === this.target.uri ? { ...target, uri } : target);
    this.earlier = this.earlier.map(moved);
    this.target = moved(this.target);
  }
}
