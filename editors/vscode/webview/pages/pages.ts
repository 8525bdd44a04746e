// A small browser for the pages that the server draws: railroad diagrams, and the parser's states and tables.
import { messageOf } from "../../src/errors";
import type { Picture, PictureTarget, Target } from "../../src/protocol";
import { coalesced } from "../coalesced";
import { button, html, onKeys, onNewWidth, scrollerOf, signButton } from "../dom";
import type { Host, View } from "../host";
import { Trail } from "./trail";

/** In ems, in a font of fixed pitch. */
const CHARACTER_WIDTH = 0.6;

class Pages implements View {
  private trail?: Trail;
  private page?: Picture;
  private cursor?: Target;
  /** Whether the cursor has moved since its page was last asked for. */
  private hasCursorMoved = false;
  private readonly sheet = new CSSStyleSheet();

  private readonly back = signButton("←", "Back (Backspace)", () => this.navigate((trail) => trail.goBack()));
  private readonly tabs = { diagram: this.tab("diagram", "Diagram"), table: this.tab("table", "Tables") };
  private readonly title = html("h1", { "aria-live": "polite" });
  private readonly notice = html("p", { class: "notice", role: "status" });
  private readonly main = html("main", { tabindex: -1 });

  constructor(
    private readonly element: HTMLElement,
    private readonly host: Host,
  ) {
    const bar = html("nav", {}, this.back, this.title, ...Object.values(this.tabs));
    element.classList.add("earley-view", "pages");
    element.append(html("header", {}, bar, this.notice), this.main);
    document.adoptedStyleSheets.push(this.sheet);
    this.main.addEventListener("click", (event) => this.onClick(event));
    onKeys(element, { Backspace: () => this.back.click() });
    onNewWidth(element, this.refresh);
  }

  /** A target with no `view` gets the one on show. */
  show(target: Target) {
    const wanted = { view: this.trail?.target.view ?? "diagram", ...target };
    this.cursor = { uri: target.uri, position: target.position };
    // A cursor that is in no rule leaves the first page on show.
    this.trail = new Trail(target.position ? { uri: wanted.uri, view: wanted.view } : wanted);
    this.hasCursorMoved = target.position !== undefined;
    this.refresh();
  }

  follow(target: Target) {
    this.cursor = target;
    this.hasCursorMoved = true;
    this.refresh();
  }

  move(uri: string) {
    this.cursor &&= { ...this.cursor, uri };
    this.navigate((trail) => trail.move(uri));
  }

  readonly refresh = coalesced(async (isOutdated) => {
    const { trail, cursor } = this;
    if (!trail) return;
    try {
      const atCursor = this.hasCursorMoved && cursor && (await this.ask({ ...cursor, view: trail.target.view }));
      if (isOutdated()) return;
      this.hasCursorMoved = false;
      const page = atCursor && trail.follow(atCursor) ? atCursor : await this.ask(trail.target);
      if (isOutdated()) return;
      if (page) trail.target = page.target;
      this.draw(trail, page ?? "This rule is gone. Put the cursor in another one.");
    } catch (error) {
      this.draw(trail, messageOf(error));
    }
  });

  private ask(target: PictureTarget): Promise<Picture | null> {
    const columns = this.main.clientWidth / (CHARACTER_WIDTH * parseFloat(getComputedStyle(this.main).fontSize));
    return this.host.request("earley/picture", { target, columns: Math.floor(columns) || undefined });
  }

  private tab(view: PictureTarget["view"], name: string): HTMLButtonElement {
    const switchView = (trail: Trail) => {
      trail.goTo({ uri: trail.target.uri, view });
      this.hasCursorMoved = true;
    };
    return button({ class: "tab" }, () => this.trail?.target.view !== view && this.navigate(switchView), name);
  }

  private navigate(step: (trail: Trail) => void) {
    if (this.trail) step(this.trail);
    this.refresh();
  }

  /** A link leads to its page. With Ctrl, Alt or Meta, or if it has none, it shows its place in the grammar. */
  private onClick(event: MouseEvent) {
    const anchor = (event.target as Element).closest("[data-link]");
    const link = this.page?.links[Number(anchor?.getAttribute("data-link") ?? NaN)];
    if (!link) return;
    event.preventDefault();
    event.stopPropagation();
    const { target, location } = link;
    if (location && (!target || event.ctrlKey || event.altKey || event.metaKey)) this.host.reveal(location);
    else if (target) this.navigate((trail) => trail.goTo(target));
  }

  /** A string is why there is no page. The last one then stays, faded. */
  private draw(trail: Trail, page: Picture | string) {
    this.back.ariaDisabled = String(!trail.canGoBack);
    for (const [view, tab] of Object.entries(this.tabs)) tab.ariaPressed = String(view === trail.target.view);
    this.notice.textContent = typeof page === "string" ? page : "";
    this.main.inert = typeof page === "string";
    if (typeof page === "string") return;

    const last = this.page;
    this.page = page;
    this.title.textContent = page.title;
    if (page.style !== last?.style) this.sheet.replaceSync(page.style ?? "");
    if (page.content === last?.content) return;
    const hadFocus = this.main.contains(document.activeElement);
    // The server has made the grammar's text harmless, and a parsed document runs no script.
    this.main.replaceChildren(...new DOMParser().parseFromString(page.content, "text/html").body.childNodes);
    if (hadFocus) this.main.focus({ preventScroll: true });
    if (page.title !== last?.title) scrollerOf(this.element).scrollTop = 0;
  }
}

/** Fills an empty element. */
export function mountPages(element: HTMLElement, host: Host): View {
  return new Pages(element, host);
}
