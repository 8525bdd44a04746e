// Makes elements. Strings among the children become text nodes, so grammar text is never read as markup.

/** What is undefined is left out. */
type Attributes = Record<string, string | number | boolean | undefined>;
type Child = Node | string | undefined;

function fill<Made extends Element>(element: Made, attributes: Attributes, children: Child[]): Made {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, String(value));
  }
  element.append(...children.filter((child) => child !== undefined));
  return element;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, attributes: Attributes, ...children: Child[]) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(tag: Tag, attributes: Attributes, ...children: Child[]) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(attributes: Attributes, onClick: () => void, ...children: Child[]): HTMLButtonElement {
  const element = html("button", attributes, ...children);
  element.addEventListener("click", onClick);
  return element;
}

/** One that shows only a sign. */
export function signButton(sign: string, name: string, onClick: () => void): HTMLButtonElement {
  return button({ class: "sign", title: name, "aria-label": name }, onClick, sign);
}

export function classes(flags: Record<string, boolean | undefined>): string {
  return Object.keys(flags)
    .filter((name) => flags[name])
    .join(" ");
}

/** By `KeyboardEvent.key`. Keys with Ctrl, Alt or Meta are left to the editor. */
export function onKeys(
  element: HTMLElement | SVGElement,
  actions: Record<string, ((event: KeyboardEvent) => void) | undefined>,
) {
  (element as HTMLElement).addEventListener("keydown", (event) => {
    const action = actions[event.key];
    if (!action || event.ctrlKey || event.altKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    action(event);
  });
}

/** Calls `redraw` when the element has got another width, and has kept it for a moment. */
export function onNewWidth(element: HTMLElement, redraw: () => void) {
  const SETTLE_MS = 100;
  let width = element.clientWidth;
  let timer: number | undefined;
  new ResizeObserver(() => {
    if (element.clientWidth === width || element.clientWidth === 0) return;
    width = element.clientWidth;
    clearTimeout(timer);
    timer = setTimeout(redraw, SETTLE_MS);
  }).observe(element);
}

/** What scrolls the view: a box around it, or else the page. */
export function scrollerOf(view: Element): Element {
  const scrolls = /auto|scroll/.test(getComputedStyle(view).overflowY) && view !== document.body;
  return scrolls || !view.parentElement ? view : scrollerOf(view.parentElement);
}
